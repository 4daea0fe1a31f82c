#include "verify/framing/thumbnail.h"

#include "base/box.h"
#include "base/wide.h"
#include "verify/framing/area.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

blitref_thumbnail_layout blitref_thumbnail_layout_of(int32_t width, int32_t height, int32_t matrix) {
    blitref_thumbnail_layout layout = {width, height, (width + BLITREF_CELL - 1) / BLITREF_CELL,
                                       (height + BLITREF_CELL - 1) / BLITREF_CELL};
    layout.block_columns = (layout.columns + 1) / 2;
    layout.block_rows = (layout.rows + 1) / 2;
    layout.cells = (size_t)layout.columns * (size_t)layout.rows;
    layout.blocks = (size_t)layout.block_columns * (size_t)layout.block_rows;
    layout.bytes = layout.cells + 3 * layout.blocks;
    layout.matrix = matrix ? matrix : 601;
    return layout;
}

static blitref_status means(const blitref_thumbnail_layout *layout, blitref_sample_rows from,
                            blitref_box view, int32_t side, const blitref_stored_plane *plane, uint8_t *to,
                            blitref_error *err) {
    return blitref_area_means(
        from, blitref_intervals_of(view.x, view.width, layout->width, side, plane->shift_x),
        blitref_intervals_of(view.y, view.height, layout->height, side, plane->shift_y), to, err);
}

/* From a plane of cells to one of blocks. A block at an odd edge has its cells twice. */
BLITREF_WIDE void halve(const blitref_thumbnail_layout *layout, const uint8_t *restrict cells,
                        uint8_t *restrict blocks) {
    const int32_t columns = layout->columns, rows = layout->rows, across = layout->block_columns;
    for (int32_t y = 0; y < rows; y += 2, blocks += across) {
        const uint8_t *top = cells + (ptrdiff_t)y * columns, *bottom = y + 1 < rows ? top + columns : top;
        for (int32_t x = 0; x < columns / 2; x++)
            blocks[x] = (uint8_t)((top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1] + 2) / 4);
        if (columns % 2)
            blocks[across - 1] = (uint8_t)((top[columns - 1] + bottom[columns - 1] + 1) / 2);
    }
}

static inline void mix_pixels(const uint8_t *restrict pixels, size_t count, size_t channels,
                              const int32_t weights[4], uint8_t *restrict to) {
    const int32_t first = weights[0], second = weights[1], third = weights[2], offset = weights[3];
    for (size_t i = 0; i < count; i++) {
        const uint8_t *p = pixels + channels * i;
        to[i] = (uint8_t)blitref_min((first * p[0] + second * p[1] + third * p[2] + offset) >> 16, 255);
    }
}

/* One row of a colour transform, applied to packed pixels. */
BLITREF_WIDE void mix(const uint8_t *pixels, size_t count, blitref_pixel_format format, const float row[4],
                      uint8_t *to) {
    const bool swapped = format == BLITREF_BGRA;
    const int32_t weights[] = {(int32_t)(65536 * row[swapped ? 2 : 0]), (int32_t)(65536 * row[1]),
                               (int32_t)(65536 * row[swapped ? 0 : 2]), (int32_t)(65536 * (row[3] + 0.5F))};
    if (format == BLITREF_RGB)
        mix_pixels(pixels, count, 3, weights, to);
    else
        mix_pixels(pixels, count, 4, weights, to);
}

blitref_status blitref_thumbnail_of_image(const blitref_thumbnail_layout *layout, const blitref_image *image,
                                          blitref_box viewport, uint8_t *thumbnail, blitref_error *err) {
    uint8_t *colors = malloc(5 * layout->cells + 1);
    if (!colors)
        return blitref_fail_memory(err);
    const blitref_sample_rows from = {image->pixels, blitref_image_stride(image),
                                      (int32_t)blitref_pixel_bytes(image->format)};
    const blitref_status status =
        means(layout, from, viewport, BLITREF_CELL, &(blitref_stored_plane){0}, colors, err);
    const blitref_color_transform transform = blitref_to_ycbcr((blitref_color_coding){layout->matrix, true});
    for (int32_t channel = 0; channel < 3 && status == BLITREF_OK; channel++) {
        uint8_t *cells = channel ? colors + 4 * layout->cells : thumbnail;
        mix(colors, layout->cells, image->format, transform.m[channel], cells);
        halve(layout, cells, thumbnail + blitref_block_plane(layout, channel));
    }
    free(colors);
    return status;
}

static void copy_rows(uint8_t *to, int32_t to_width, const uint8_t *from, int32_t width, int32_t rows) {
    for (ptrdiff_t y = 0; y < rows; y++)
        memcpy(to + y * to_width, from + y * width, (size_t)width);
}

blitref_status blitref_thumbnail_update(const blitref_thumbnail_layout *layout, const blitref_image *image,
                                        blitref_box box, uint8_t *thumbnail, blitref_error *err) {
    if (blitref_box_empty(box))
        return BLITREF_OK;
    const int32_t left = box.x / BLITREF_BLOCK, top = box.y / BLITREF_BLOCK, last = BLITREF_BLOCK - 1;
    box = blitref_box_intersect(blitref_box_between(left * BLITREF_BLOCK, top * BLITREF_BLOCK,
                                                    (box.x + box.width + last) & ~last,
                                                    (box.y + box.height + last) & ~last),
                                blitref_image_box(image));
    const blitref_thumbnail_layout part = blitref_thumbnail_layout_of(box.width, box.height, layout->matrix);
    uint8_t *own = malloc(part.bytes + 1);
    if (!own)
        return blitref_fail_memory(err);
    const blitref_status status = blitref_thumbnail_of_image(&part, image, box, own, err);
    if (status == BLITREF_OK)
        copy_rows(thumbnail + 2 * ((ptrdiff_t)top * layout->columns + left), layout->columns, own,
                  part.columns, part.rows);
    for (int32_t channel = 0; channel < 3 && status == BLITREF_OK; channel++)
        copy_rows(thumbnail + blitref_block_plane(layout, channel) + (ptrdiff_t)top * layout->block_columns +
                      left,
                  layout->block_columns, own + blitref_block_plane(&part, channel), part.block_columns,
                  part.block_rows);
    free(own);
    return status;
}

/* Stretches the levels about `fixed`, which moves to `target`, by 255 / `range`. */
BLITREF_WIDE void stretch(uint8_t *levels, size_t count, int32_t fixed, int32_t target, int32_t range) {
    const int32_t gain = (255 << 16) / range, offset = (target << 16) + (1 << 15) - fixed * gain;
    for (size_t i = 0; i < count; i++)
        levels[i] = (uint8_t)(blitref_min(blitref_max(levels[i] * gain + offset, 0), 255 << 16) >> 16);
}

blitref_status blitref_thumbnail_of_planes(const blitref_thumbnail_layout *layout,
                                           const blitref_stored_frame *frame, blitref_box viewport,
                                           uint8_t *thumbnail, blitref_error *err) {
    for (int32_t channel = 0; channel < 3; channel++) {
        const blitref_stored_plane *plane = &frame->planes[channel];
        BLITREF_TRY(means(layout, (blitref_sample_rows){plane->data, plane->stride, 1}, viewport,
                          channel ? BLITREF_BLOCK : BLITREF_CELL, plane,
                          thumbnail + (channel ? blitref_block_plane(layout, channel) : 0), err));
    }
    if (!frame->coding.full_range) {
        /* The coding says how many levels each channel spans. */
        const blitref_color_transform limited = blitref_to_ycbcr(frame->coding);
        const blitref_color_transform full = blitref_to_ycbcr((blitref_color_coding){layout->matrix, true});
        stretch(thumbnail, layout->cells, 16, 0, 219);
        stretch(thumbnail + blitref_block_plane(layout, 1), 2 * layout->blocks, 128, 128,
                (int32_t)lroundf(255 * limited.m[1][2] / full.m[1][2]));
    }
    halve(layout, thumbnail, thumbnail + blitref_block_plane(layout, 0));
    return BLITREF_OK;
}

typedef struct moments {
    int64_t a, b, aa, ab, bb;
} moments;

BLITREF_WIDE moments moments_of(const uint8_t *a, const uint8_t *b, size_t count) {
    moments sums = {0};
    for (size_t i = 0; i < count; i++) {
        sums.a += a[i];
        sums.b += b[i];
        sums.aa += a[i] * a[i];
        sums.ab += a[i] * b[i];
        sums.bb += b[i] * b[i];
    }
    return sums;
}

double blitref_thumbnail_correlation(const blitref_thumbnail_layout *layout, const uint8_t *a,
                                     const uint8_t *b) {
    const moments m = moments_of(a + layout->cells, b + layout->cells, layout->blocks);
    const double n = (double)layout->blocks, sum_a = (double)m.a, sum_b = (double)m.b;
    const double spread = (n * (double)m.aa - sum_a * sum_a) * (n * (double)m.bb - sum_b * sum_b);
    return spread > 0 ? (n * (double)m.ab - sum_a * sum_b) / sqrt(spread) : 0;
}

bool blitref_thumbnail_flat(const blitref_thumbnail_layout *layout, const uint8_t *thumbnail, int32_t noise) {
    for (int32_t channel = 0; channel < 3; channel++) {
        const uint8_t *plane = thumbnail + blitref_block_plane(layout, channel);
        const int32_t middle =
            plane[layout->block_rows / 2 * layout->block_columns + layout->block_columns / 2];
        for (size_t i = 0; i < layout->blocks; i++)
            if (abs(plane[i] - middle) > noise)
                return false;
    }
    return true;
}
