/* libswscale is used only for RGB that it merely has to rearrange. For the rest it rounds differently from
 * one version and CPU to the next, lacks YCgCo, and misreads deep samples by a level. */
#include "formats/libav/pixels.h"

#include "base/wide.h"

#include <libswscale/swscale.h>

enum {
    SPECIAL_FLAGS = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT,
    ROW_ALIGNMENT = 64,
    SAMPLED_ROWS = 64, /* of a frame, that are enough to tell how its samples were widened */
};

void blitref_av_pixels_free(blitref_av_pixels *pixels) {
    av_frame_free(&pixels->planes);
    av_frame_free(&pixels->converted);
    av_freep(&pixels->rows);
    sws_freeContext(pixels->scaler);
}

/* Its samples are whole numbers that stand for grey, RGB or Y'CbCr. */
static bool is_ordinary(const AVPixFmtDescriptor *layout) {
    return !(layout->flags & (SPECIAL_FLAGS | AV_PIX_FMT_FLAG_BITSTREAM)) && layout->comp[0].depth >= 8 &&
           layout->comp[0].depth <= 16 && strncmp(layout->name, "xyz", 3) != 0;
}

static bool is_ycbcr(const AVPixFmtDescriptor *layout) {
    return is_ordinary(layout) && !(layout->flags & AV_PIX_FMT_FLAG_RGB) && layout->nb_components > 2;
}

/* A converter from RGB may leave that tag on its Y'CbCr. */
bool blitref_av_has_matrix_tag(const AVFrame *frame) {
    return frame->colorspace != AVCOL_SPC_UNSPECIFIED && frame->colorspace != AVCOL_SPC_RESERVED &&
           frame->colorspace != AVCOL_SPC_RGB;
}

blitref_status blitref_av_coding(const AVFrame *frame, int32_t untagged, blitref_color_coding *coding,
                                 blitref_error *err) {
    static const int32_t matrices[AVCOL_SPC_NB] = {
        [AVCOL_SPC_BT709] = 709,      [AVCOL_SPC_FCC] = BLITREF_MATRIX_FCC,
        [AVCOL_SPC_BT470BG] = 601,    [AVCOL_SPC_SMPTE170M] = 601,
        [AVCOL_SPC_SMPTE240M] = 240,  [AVCOL_SPC_YCGCO] = BLITREF_MATRIX_YCGCO,
        [AVCOL_SPC_BT2020_NCL] = 2020};
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    *coding = (blitref_color_coding){0};
    if (!is_ycbcr(layout))
        return BLITREF_OK;
    coding->full_range = frame->color_range == AVCOL_RANGE_JPEG || strncmp(layout->name, "yuvj", 4) == 0;
    coding->matrix = !blitref_av_has_matrix_tag(frame)            ? untagged
                     : (unsigned)frame->colorspace < AVCOL_SPC_NB ? matrices[frame->colorspace]
                                                                  : 0;
    if (coding->matrix)
        return BLITREF_OK;
    const char *name = av_color_space_name(frame->colorspace);
    return blitref_fail(err, BLITREF_ERR_FORMAT, "its colour matrix, %s, is not supported; record in BT.709",
                        name ? name : "unknown");
}

static int32_t shift_x(const AVPixFmtDescriptor *layout, int c) {
    return c == 1 || c == 2 ? layout->log2_chroma_w : 0;
}

static int32_t shift_y(const AVPixFmtDescriptor *layout, int c) {
    return c == 1 || c == 2 ? layout->log2_chroma_h : 0;
}

/* One component of a frame, and what turns its samples into 8-bit levels. */
typedef struct component {
    const AVFrame *frame;
    const AVPixFmtDescriptor *layout;
    int index;
    int32_t width, height;
    float gain, offset;
} component;

static component component_of(const AVFrame *frame, int index, bool full_range) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const int32_t depth = layout->comp[index].depth;
    const float gain = full_range ? blitref_scaled_gain(depth) : blitref_shifted_gain(depth);
    const bool is_chroma = is_ycbcr(layout) && (index == 1 || index == 2);
    return (component){frame,
                       layout,
                       index,
                       AV_CEIL_RSHIFT(frame->width, shift_x(layout, index)),
                       AV_CEIL_RSHIFT(frame->height, shift_y(layout, index)),
                       gain,
                       is_chroma ? 128 - (float)(1 << (depth - 1)) * gain : 0};
}

/* The common layouts have loops of their own, since libav's reader takes one sample at a time. */
static inline void read_samples(const component *c, int32_t y, uint16_t *restrict samples) {
    const AVComponentDescriptor *stored = &c->layout->comp[c->index];
    const uint8_t *row =
        c->frame->data[stored->plane] + (ptrdiff_t)y * c->frame->linesize[stored->plane] + stored->offset;
    const int32_t width = c->width, step = stored->step, shift = stored->shift,
                  mask = (1 << stored->depth) - 1;
    const bool little_endian = !(c->layout->flags & AV_PIX_FMT_FLAG_BE);
    if (stored->depth == 8 && step == 1)
        for (int32_t x = 0; x < width; x++)
            samples[x] = row[x];
    else if (stored->depth == 8 && c->frame->format != AV_PIX_FMT_UYYVYY411)
        for (int32_t x = 0; x < width; x++)
            samples[x] = row[x * step];
    else if (little_endian && stored->depth > 8 && step == 2)
        for (int32_t x = 0; x < width; x++)
            samples[x] = (uint16_t)((row[2 * x] | row[2 * x + 1] << 8) >> shift & mask);
    else
        av_read_image_line2(
            samples,
            (const uint8_t *[]){c->frame->data[0], c->frame->data[1], c->frame->data[2], c->frame->data[3]},
            c->frame->linesize, c->layout, 0, y, c->index, width, 0, sizeof *samples);
}

/* Room for one row of the frame at each step. */
typedef struct rows {
    float *levels[4], *stored;
    uint16_t *samples[2];
} rows;

static blitref_status reserve_rows(blitref_av_pixels *pixels, int32_t width, rows *r, blitref_error *err) {
    const size_t length = (size_t)FFALIGN(width + 8, ROW_ALIGNMENT), size = 6 * length * sizeof(float);
    if (pixels->rows_size < size) {
        av_freep(&pixels->rows);
        pixels->rows = av_malloc(size);
        pixels->rows_size = pixels->rows ? size : 0;
    }
    float *first = pixels->rows;
    if (!first)
        return blitref_fail_memory(err);
    uint16_t *samples = (uint16_t *)(void *)(first + 5 * length);
    *r = (rows){{first, first + length, first + 2 * length, first + 3 * length},
                first + 4 * length,
                {samples, samples + length}};
    return BLITREF_OK;
}

/* Gives `*buffer` the size of `like`, in `format`. */
static blitref_status reserve_frame(AVFrame **buffer, const AVFrame *like, enum AVPixelFormat format,
                                    blitref_error *err) {
    if (!*buffer && !(*buffer = av_frame_alloc()))
        return blitref_fail_memory(err);
    AVFrame *frame = *buffer;
    if (frame->data[0] && frame->width == like->width && frame->height == like->height)
        return BLITREF_OK;
    av_frame_unref(frame);
    frame->width = like->width;
    frame->height = like->height;
    frame->format = format;
    return blitref_av_check(av_frame_get_buffer(frame, 0), "cannot convert", err);
}

BLITREF_WIDE void narrow_plane(const component *c, uint16_t *restrict samples, uint8_t *restrict to,
                               ptrdiff_t stride) {
    const int32_t width = c->width;
    const float gain = c->gain, offset = c->offset;
    for (int32_t y = 0; y < c->height; y++, to += stride) {
        read_samples(c, y, samples);
        for (int32_t x = 0; x < width; x++)
            to[x] = blitref_nearest_level((float)samples[x] * gain + offset);
    }
}

static blitref_status view_plane(blitref_av_pixels *pixels, const component *c, blitref_stored_plane *plane,
                                 blitref_error *err) {
    const AVComponentDescriptor *stored = &c->layout->comp[c->index];
    *plane = (blitref_stored_plane){c->frame->data[stored->plane], c->frame->linesize[stored->plane],
                                    shift_x(c->layout, c->index), shift_y(c->layout, c->index)};
    if (stored->step == 1)
        return BLITREF_OK;
    rows r;
    BLITREF_TRY(reserve_rows(pixels, c->frame->width, &r, err));
    BLITREF_TRY(reserve_frame(&pixels->planes, c->frame, AV_PIX_FMT_YUV444P, err));
    plane->data = pixels->planes->data[c->index];
    plane->stride = pixels->planes->linesize[c->index];
    narrow_plane(c, r.samples[0], pixels->planes->data[c->index], plane->stride);
    return BLITREF_OK;
}

blitref_status blitref_av_view(blitref_av_pixels *pixels, const AVFrame *frame, blitref_stored_frame *stored,
                               blitref_error *err) {
    blitref_image *image = &stored->frame.image;
    *image = (blitref_image){frame->data[0], frame->width, frame->height, frame->linesize[0], BLITREF_BGRA};
    if (frame->format == AV_PIX_FMT_RGBA || frame->format == AV_PIX_FMT_RGB0)
        image->format = BLITREF_RGBA;
    else if (frame->format == AV_PIX_FMT_RGB24)
        image->format = BLITREF_RGB;
    else if (frame->format != AV_PIX_FMT_BGRA && frame->format != AV_PIX_FMT_BGR0)
        image->pixels = NULL;
    for (int i = 0; i < 3; i++)
        if (stored->coding.matrix) {
            const component c = component_of(frame, i, stored->coding.full_range);
            BLITREF_TRY(view_plane(pixels, &c, &stored->planes[i], err));
        } else if (frame->format == AV_PIX_FMT_GBRP || frame->format == AV_PIX_FMT_GBRAP) {
            stored->planes[i] = (blitref_stored_plane){frame->data[i], frame->linesize[i]};
        }
    return BLITREF_OK;
}

/* Where the centre of pixel `i` lies among samples that each cover 2^shift pixels, plus one: the caller has
 * put a copy of the first sample before it. */
static inline float sample_position(int32_t i, int32_t shift) {
    return ((float)i + 0.5F) / (float)(1 << shift) + 0.5F;
}

/* The component's level at each pixel of row `y`. Subsampled chroma is interpolated linearly. */
static inline void read_levels(const component *c, int32_t y, const rows *r, float *restrict levels) {
    const int32_t across = shift_x(c->layout, c->index), width = c->width;
    const float position = sample_position(y, shift_y(c->layout, c->index));
    const int32_t lower = (int32_t)position;
    const float below = (position - (float)lower) * c->gain, above = c->gain - below, offset = c->offset;
    const uint16_t *top = r->samples[0], *bottom = r->samples[below > 0];
    read_samples(c, FFMAX(lower - 1, 0), r->samples[0]);
    if (below > 0)
        read_samples(c, FFMIN(lower, c->height - 1), r->samples[1]);
    float *row = across ? r->stored + 1 : levels;
    for (int32_t x = 0; x < width; x++)
        row[x] = (float)top[x] * above + (float)bottom[x] * below + offset;
    if (!across)
        return;
    row[-1] = row[0];
    row[width] = row[width - 1];
    if (across == 1)
        for (int32_t x = 0; x < width; x++) {
            levels[2 * x] = 0.75F * row[x] + 0.25F * row[x - 1];
            levels[2 * x + 1] = 0.75F * row[x] + 0.25F * row[x + 1];
        }
    else
        for (int32_t x = 0; x < c->frame->width; x++) {
            const float at = sample_position(x, across);
            const int32_t right = (int32_t)at;
            levels[x] = row[right - 1] + (at - (float)right) * (row[right] - row[right - 1]);
        }
}

/* Compilers vectorise a pixel that is made as one word, and not one that is stored a byte at a time. */
static inline uint32_t in_byte(uint32_t level, int32_t byte) {
    return level << 8 * (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? byte : 3 - byte);
}

static inline uint32_t channel_at(const float *weights, float a, float b, float c, int32_t byte) {
    const int32_t level = (int32_t)(weights[0] * a + weights[1] * b + weights[2] * c + (weights[3] + 0.5F));
    return in_byte((uint32_t)FFMIN(FFMAX(level, 0), 255), byte);
}

/* `count` components, of which an even number ends with alpha. */
BLITREF_WIDE void convert_rows(const component *components, int count, blitref_color_transform transform,
                               const rows *r, const AVFrame *to) {
    const int32_t width = to->width;
    const float *a = r->levels[0], *b = r->levels[count > 2], *c = r->levels[count > 2 ? 2 : 0];
    for (int32_t y = 0; y < to->height; y++) {
        uint8_t *restrict row = to->data[0] + (ptrdiff_t)y * to->linesize[0];
        for (int i = 0; i < count; i++)
            read_levels(&components[i], y, r, r->levels[i]);
        for (int32_t x = 0; x < width; x++) {
            const uint32_t pixel = channel_at(transform.m[2], a[x], b[x], c[x], 0) |
                                   channel_at(transform.m[1], a[x], b[x], c[x], 1) |
                                   channel_at(transform.m[0], a[x], b[x], c[x], 2) | in_byte(255, 3);
            memcpy(row + 4 * x, &pixel, sizeof pixel);
        }
        for (int32_t x = 0; count % 2 == 0 && x < width; x++)
            row[4 * x + 3] = blitref_nearest_level(r->levels[count - 1][x]);
    }
}

/* For RGB and grey. All frames so far count, since a plain one may fit both grids. */
static void settle_gain(blitref_av_pixels *pixels, component *components, int count, const rows *r) {
    const int32_t depth = components->layout->comp[0].depth, height = components->height;
    for (int i = 0; i < count && depth > 8; i++)
        for (int32_t y = 0; y < height; y += 1 + height / SAMPLED_ROWS) {
            read_samples(&components[i], y, r->samples[0]);
            blitref_widening_add(&pixels->widening, r->samples[0], (size_t)components->width, depth);
        }
    for (int i = 0; i < count; i++)
        components[i].gain = blitref_narrowing_gain(pixels->widening, depth);
}

static blitref_status convert_components(blitref_av_pixels *pixels, const AVFrame *frame,
                                         blitref_color_coding coding, blitref_error *err) {
    const int count = av_pix_fmt_desc_get(frame->format)->nb_components, colors = count > 2 ? 3 : 1;
    rows r;
    BLITREF_TRY(reserve_rows(pixels, frame->width, &r, err));
    component components[4];
    for (int i = 0; i < 4; i++)
        components[i] = component_of(frame, FFMIN(i, count - 1), coding.full_range || i == colors);
    blitref_color_transform transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (coding.matrix) {
        transform = blitref_to_rgb(coding);
    } else if (colors == 1 && frame->color_range == AVCOL_RANGE_MPEG) {
        components->gain *= 255.0F / 219;
        components->offset = -16 * 255.0F / 219;
    } else {
        settle_gain(pixels, components, colors, &r);
    }
    convert_rows(components, count, transform, &r, pixels->converted);
    return BLITREF_OK;
}

/* Lossless H.264 decodes to planes, which libswscale packs a byte at a time. */
BLITREF_WIDE void pack_row(const uint8_t *green, const uint8_t *blue, const uint8_t *red, size_t width,
                           uint8_t *restrict row) {
    for (size_t x = 0; x < width; x++) {
        const uint32_t pixel =
            in_byte(blue[x], 0) | in_byte(green[x], 1) | in_byte(red[x], 2) | in_byte(255, 3);
        memcpy(row + 4 * x, &pixel, sizeof pixel);
    }
}

static blitref_status rearrange(blitref_av_pixels *pixels, const AVFrame *from, blitref_error *err) {
    AVFrame *to = pixels->converted;
    if (from->format == AV_PIX_FMT_GBRP) {
        for (ptrdiff_t y = 0; y < to->height; y++)
            pack_row(from->data[0] + y * from->linesize[0], from->data[1] + y * from->linesize[1],
                     from->data[2] + y * from->linesize[2], (size_t)to->width,
                     to->data[0] + y * to->linesize[0]);
        return BLITREF_OK;
    }
    pixels->scaler = sws_getCachedContext(
        pixels->scaler, from->width, from->height, from->format, to->width, to->height, to->format,
        SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_BITEXACT, NULL, NULL, NULL);
    if (!pixels->scaler)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "cannot convert %s to RGB",
                            av_get_pix_fmt_name(from->format));
    return blitref_av_check(sws_scale(pixels->scaler, (const uint8_t *const *)from->data, from->linesize, 0,
                                      from->height, to->data, to->linesize),
                            "cannot convert", err);
}

blitref_status blitref_av_convert(blitref_av_pixels *pixels, const AVFrame *frame,
                                  blitref_color_coding coding, blitref_image *image, blitref_error *err) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    BLITREF_TRY(reserve_frame(&pixels->converted, frame, AV_PIX_FMT_BGRA, err));
    const AVFrame *to = pixels->converted;
    *image = (blitref_image){to->data[0], to->width, to->height, to->linesize[0], BLITREF_BGRA};
    const bool plain_rgb = layout->flags & AV_PIX_FMT_FLAG_RGB && layout->comp[0].depth == 8 &&
                           frame->format != AV_PIX_FMT_GBRAP;
    return is_ordinary(layout) && !plain_rgb ? convert_components(pixels, frame, coding, err)
                                             : rearrange(pixels, frame, err);
}
