/* The filters that programs scale pictures with. */
#include "verify/framing/scaler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double triangle(double x) {
    return 1 - x;
}

static double catmull_rom(double x) {
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
}

static double lanczos(double x) {
    return x == 0 ? 1 : 3 * sin(M_PI * x) * sin(M_PI * x / 3) / (M_PI * M_PI * x * x);
}

static const struct {
    const char *name;
    int32_t radius;
    double (*weight)(double distance);
} filters[] = {
    [BLITREF_SCALER_NEAREST] = {"nearest", 0, NULL},
    [BLITREF_SCALER_BILINEAR] = {"bilinear", 1, triangle},
    [BLITREF_SCALER_BICUBIC] = {"bicubic", 2, catmull_rom},
    [BLITREF_SCALER_LANCZOS] = {"lanczos", 3, lanczos},
    [BLITREF_SCALER_AREA] = {"area", 0, NULL},
};

const char *blitref_scaler_name(blitref_scaler scaler) {
    return (size_t)scaler < BLITREF_COUNT(filters) ? filters[scaler].name : "unknown";
}

static int32_t scale_down(int32_t at, int32_t from, int32_t to) {
    return (int32_t)((int64_t)at * to / from);
}

static int32_t scale_up(int32_t at, int32_t from, int32_t to) {
    return (int32_t)(((int64_t)at * to + from - 1) / from);
}

blitref_box blitref_box_rescale(blitref_box box, int32_t from_width, int32_t from_height, int32_t to_width,
                                int32_t to_height) {
    return blitref_box_between(scale_down(box.x, from_width, to_width),
                               scale_down(box.y, from_height, to_height),
                               scale_up(box.x + box.width, from_width, to_width),
                               scale_up(box.y + box.height, from_height, to_height));
}

/* A filter widens when it shrinks a picture. */
int32_t blitref_scaler_reach(blitref_scaler scaler, int32_t from, int32_t to) {
    return filters[scaler].radius * scale_up(1, to, from);
}

int32_t blitref_scaler_slack(blitref_scaler scaler) {
    return 2 * blitref_max(filters[scaler].radius, 1);
}

/* The source pixels of one scaled pixel, along one axis. */
typedef struct taps {
    int32_t first, count;
    float *weights; /* NULL for `nearest` */
    float doubt;    /* the share of the contrast among them by which programs differ */
} taps;

static taps nearest_taps(int32_t at, int32_t from, int32_t to) {
    const int64_t centre = (2 * (int64_t)at + 1) * from, unit = 2 * (int64_t)to;
    const bool tie = centre % unit == 0;
    return (taps){(int32_t)(centre / unit) - tie, 1 + tie, NULL, 0};
}

static taps weighted_taps(blitref_scaler scaler, int32_t at, int32_t from, int32_t to, float *weights) {
    const double step = (double)from / to, centre = (at + 0.5) * step;
    const int32_t reach = blitref_scaler_reach(scaler, from, to);
    const int32_t first = blitref_max(scale_down(at, to, from) - reach, 0);
    const int32_t count = blitref_min(scale_up(at + 1, to, from) + reach, from) - first;
    float total = 0;
    for (int32_t i = 0; i < count; i++) {
        const double left = first + i, distance = fabs(left + 0.5 - centre) / fmax(step, 1);
        if (scaler == BLITREF_SCALER_AREA)
            weights[i] = (float)(fmin(left + 1, (at + 1) * step) - fmax(left, at * step));
        else
            weights[i] = distance < filters[scaler].radius ? (float)filters[scaler].weight(distance) : 0;
        total += weights[i];
    }
    for (int32_t i = 0; i < count; i++)
        weights[i] /= total;
    return (taps){first, count, weights, filters[scaler].radius > 1 ? 0.1F : 0};
}

/* For `count` scaled pixels from `first` on, in one allocation. NULL without memory. */
static taps *axis_taps(blitref_scaler scaler, int32_t first, int32_t count, int32_t from, int32_t to) {
    const size_t most =
        (size_t)scale_up(1, to, from) + 1 + 2 * (size_t)blitref_scaler_reach(scaler, from, to);
    taps *axis = calloc((size_t)count, sizeof *axis + most * sizeof(float));
    for (int32_t i = 0; axis && i < count; i++)
        axis[i] =
            scaler == BLITREF_SCALER_NEAREST
                ? nearest_taps(first + i, from, to)
                : weighted_taps(scaler, first + i, from, to, (float *)(axis + count) + (size_t)i * most);
    return axis;
}

/* `first` is the first tap's pixel, and `pitch` the bytes from one to the next. */
static inline void mix(const uint8_t *first, ptrdiff_t pitch, const taps *source, blitref_end end,
                       uint8_t *out) {
    if (source->count == 1) {
        memcpy(out, first, 4);
    } else if (!source->weights) {
        for (int32_t c = 0; c < 4; c++)
            out[c] = (first[c] < first[pitch + c]) == (end == BLITREF_END_LOW) ? first[c] : first[pitch + c];
    } else {
        float sums[4] = {0.5F, 0.5F, 0.5F, 0.5F}, least[4] = {255, 255, 255, 255}, most[4] = {0};
        for (int32_t i = 0; i < source->count; i++) {
            for (int32_t c = 0; c < 4; c++) {
                const float value = first[i * pitch + c];
                sums[c] += source->weights[i] * value;
                least[c] = value < least[c] ? value : least[c];
                most[c] = value > most[c] ? value : most[c];
            }
        }
        const float doubt = (float)end * source->doubt;
        for (int32_t c = 0; c < 4; c++)
            out[c] = (uint8_t)blitref_clamp((int32_t)(sums[c] + doubt * (most[c] - least[c])), 0, 255);
    }
}

static blitref_status scale_twice(const blitref_image *image, const taps *columns, const taps *rows,
                                  blitref_end end, const blitref_image *part, blitref_error *err) {
    const int32_t top = rows[0].first, bottom = rows[part->height - 1].first + rows[part->height - 1].count;
    const ptrdiff_t pitch = 4 * (ptrdiff_t)part->width;
    uint8_t *wide = malloc((size_t)pitch * (size_t)blitref_max(bottom - top, 1));
    if (!wide)
        return blitref_fail_memory(err);
    for (int32_t y = top; y < bottom; y++) {
        const uint8_t *in = blitref_image_at(image, 0, y);
        for (int32_t x = 0; x < part->width; x++)
            mix(in + 4 * columns[x].first, 4, &columns[x], end, wide + (y - top) * pitch + 4 * x);
    }
    for (int32_t y = 0; y < part->height; y++) {
        const uint8_t *in = wide + (rows[y].first - top) * pitch;
        uint8_t *out = blitref_image_at(part, 0, y);
        if (rows[y].count == 1)
            memcpy(out, in, (size_t)pitch);
        else
            for (int32_t x = 0; x < part->width; x++)
                mix(in + 4 * x, pitch, &rows[y], end, out + 4 * x);
    }
    free(wide);
    return BLITREF_OK;
}

blitref_status blitref_scale(const blitref_image *image, const blitref_scaling *scaling,
                             const blitref_image *part, blitref_error *err) {
    if (scaling->width == image->width && scaling->height == image->height) {
        const blitref_image same =
            blitref_image_part(image, (blitref_box){scaling->x, scaling->y, part->width, part->height});
        blitref_image_convert(part, &same);
        return BLITREF_OK;
    }
    taps *columns = axis_taps(scaling->scaler, scaling->x, part->width, image->width, scaling->width);
    taps *rows = axis_taps(scaling->scaler, scaling->y, part->height, image->height, scaling->height);
    blitref_status status = BLITREF_ERR_MEMORY;
    if (columns && rows)
        status = scale_twice(image, columns, rows, scaling->end, part, err);
    else
        (void)blitref_fail_memory(err);
    free(columns);
    free(rows);
    return status;
}
