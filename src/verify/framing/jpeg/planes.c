#include "verify/framing/jpeg/planes.h"

#include <math.h>
#include <string.h>

enum { SIDE = BLITREF_BLOCK_SIDE, WIDEST = 4 * SIDE, LANES = 4 };

typedef int32_t ints __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef float floats __attribute__((vector_size(LANES * sizeof(float))));

static const float to_ycbcr[3][3] = {
    {0.299F, 0.587F, 0.114F}, {-0.168736F, -0.331264F, 0.5F}, {0.5F, -0.418688F, -0.081312F}};
static const float from_ycbcr[3][3] = {{1, 1, 1}, {0, -0.344136F, 1.772F}, {1.402F, -0.714136F, 0}};
static const float identity[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

blitref_plane_view blitref_plane_view_of(const blitref_spectrum *spectrum, int32_t index,
                                         const blitref_saved_range *range) {
    if (!spectrum->ycbcr)
        return (blitref_plane_view){&spectrum->planes[index], range, identity[index], identity[index], 128};
    return (blitref_plane_view){&spectrum->planes[index], range, to_ycbcr[index], from_ycbcr[index],
                                index ? 0 : 128};
}

/* Of LANES pixels. */
static inline floats channel_of(const uint8_t *pixels, int32_t channel) {
    ints words;
    memcpy(&words, pixels, sizeof words);
    const int32_t place = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? channel : 3 - channel;
    return __builtin_convertvector(words >> 8 * place & 255, floats);
}

/* A block that lies wholly in the picture. Inlined, so that the usual sizes of a sample get their own loops.
 */
static inline __attribute__((always_inline)) void gather_inside(const blitref_plane_view *view,
                                                                blitref_box pixels, int32_t width,
                                                                int32_t height, blitref_block *middle,
                                                                blitref_block *radius) {
    const float share = 0.5F / (float)(width * height);
    for (int32_t y = 0; y < SIDE; y++) {
        floats sums[WIDEST / LANES] = {0}, spans[WIDEST / LANES] = {0};
        for (int32_t i = 0; i < width * SIDE / LANES; i++) {
            floats sum = {0}, span = {0};
            for (int32_t line = pixels.y + y * height; line < pixels.y + (y + 1) * height; line++) {
                const ptrdiff_t at = 4 * ((ptrdiff_t)line * view->range->box.width + pixels.x + i * LANES);
                for (int32_t c = 0; c < 3; c++) {
                    const floats low = channel_of(view->range->low.pixels + at, c);
                    const floats high = channel_of(view->range->high.pixels + at, c);
                    sum += view->from_rgb[c] * (high + low);
                    span += fabsf(view->from_rgb[c]) * (high - low);
                }
            }
            sums[i] = sum * share;
            spans[i] = span * share;
        }
        for (int32_t x = 0; x < SIDE; x++) {
            float sum = -view->offset, span = 0;
            for (int32_t i = x * width; i < (x + 1) * width; i++) {
                sum += sums[i / LANES][i % LANES];
                span += spans[i / LANES][i % LANES];
            }
            middle->at[y * SIDE + x] = sum;
            radius->at[y * SIDE + x] = span;
        }
    }
}

/* Encoders fill what lies past the picture's edge from the last pixels or from the last sample. So a sample
 * that is not wholly inside may have the value of any pixel in the nearest that is partly so. */
static void gather_sample(const blitref_plane_view *view, blitref_box cell, float *middle, float *radius) {
    const blitref_saved_range *range = view->range;
    const blitref_box all = blitref_image_box(&range->low);
    const bool inside = blitref_box_contains(all, cell);
    cell.x = blitref_min(cell.x, (all.width - 1) / cell.width * cell.width);
    cell.y = blitref_min(cell.y, (all.height - 1) / cell.height * cell.height);
    cell = blitref_box_intersect(cell, all);
    const float share = inside ? 0.5F / (float)blitref_box_area(cell) : 0.5F;
    *middle = -view->offset;
    *radius = 0;
    for (int32_t c = 0; c < 3; c++) {
        int32_t low = inside ? 0 : 255, high = 0;
        for (int32_t y = cell.y; y < cell.y + cell.height; y++) {
            for (int32_t x = cell.x; x < cell.x + cell.width; x++) {
                const int32_t least = blitref_image_at(&range->low, x, y)[c],
                              most = blitref_image_at(&range->high, x, y)[c];
                low = inside ? low + least : blitref_min(low, least);
                high = inside ? high + most : blitref_max(high, most);
            }
        }
        *middle += share * view->from_rgb[c] * (float)(high + low);
        *radius += share * fabsf(view->from_rgb[c]) * (float)(high - low);
    }
}

static blitref_box pixels_of(const blitref_plane_view *view, int32_t column, int32_t row) {
    const int32_t width = SIDE * view->plane->sample_width, height = SIDE * view->plane->sample_height;
    return (blitref_box){column * width, row * height, width, height};
}

void blitref_plane_gather(const blitref_plane_view *view, int32_t column, int32_t row, blitref_block *middle,
                          blitref_block *radius) {
    const int32_t width = view->plane->sample_width, height = view->plane->sample_height;
    const blitref_box pixels = pixels_of(view, column, row);
    if (!blitref_box_contains(blitref_image_box(&view->range->low), pixels))
        for (int32_t i = 0; i < BLITREF_BLOCK_SIZE; i++)
            gather_sample(
                view, (blitref_box){pixels.x + i % SIDE * width, pixels.y + i / SIDE * height, width, height},
                &middle->at[i], &radius->at[i]);
    else if (width == 1 && height == 1)
        gather_inside(view, pixels, 1, 1, middle, radius);
    else if (width == 2 && height == 2)
        gather_inside(view, pixels, 2, 2, middle, radius);
    else
        gather_inside(view, pixels, width, height, middle, radius);
}

void blitref_plane_spread(const blitref_plane_view *view, int32_t column, int32_t row,
                          const blitref_block *change, blitref_excess *excess) {
    const int32_t width = view->plane->sample_width, height = view->plane->sample_height;
    int16_t parts[3][BLITREF_BLOCK_SIZE];
    for (int32_t c = 0; c < 3; c++) {
        for (int32_t i = 0; i < BLITREF_BLOCK_SIZE; i++) {
            const float part = change->at[i] * view->to_rgb[c],
                        most = 1024; /* only a forged file gives more */
            const float below = part < most ? part : most, within = below > -most ? below : -most;
            parts[c][i] = (int16_t)((int32_t)(within + most + 0.5F) - (int32_t)most);
        }
    }
    const blitref_box box =
        blitref_box_intersect(pixels_of(view, column, row), blitref_image_box(&view->range->low));
    for (int32_t y = 0; y < box.height; y++) {
        blitref_excess *line = excess + (size_t)(box.y + y) * (size_t)view->range->box.width + box.x;
        for (int32_t x = 0, sample = y / height * SIDE; x < box.width; sample++)
            for (const int32_t end = blitref_min(x + width, box.width); x < end; x++)
                for (int32_t c = 0; c < 3; c++)
                    line[x].rgb[c] = (int16_t)(line[x].rgb[c] + parts[c][sample]);
    }
}
