#include "verify/motion/blocks.h"

#include "base/image.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { STRIP = 1024 }; /* samples of a row that are worked on at a time */

typedef struct channel {
    const uint8_t *data;
    ptrdiff_t stride, step;
    int32_t width, height;
} channel;

static channel channel_of(const blitref_stored_frame *frame, int index, blitref_box region) {
    const blitref_stored_plane *plane = &frame->planes[index];
    const blitref_image *image = &frame->frame.image;
    if (!plane->data)
        return (channel){blitref_image_at(image, region.x, region.y) +
                             (image->format == BLITREF_BGRA ? 2 - index : index),
                         blitref_image_stride(image), (ptrdiff_t)blitref_pixel_bytes(image->format),
                         region.width, region.height};
    const int32_t left = region.x >> plane->shift_x, top = region.y >> plane->shift_y;
    return (channel){plane->data + top * plane->stride + left, plane->stride, 1,
                     ((region.x + region.width - 1) >> plane->shift_x) - left + 1,
                     ((region.y + region.height - 1) >> plane->shift_y) - top + 1};
}

/* A whole pixel at a time, which compilers turn into vectors. */
static void opaque_row(uint8_t *to, const uint8_t *from, size_t count, blitref_pixel_format format) {
    uint32_t alpha, green, pixel = 0;
    memcpy(&alpha, (const uint8_t[]){0, 0, 0, 255}, sizeof alpha);
    memcpy(&green, (const uint8_t[]){0, 255, 0, 0}, sizeof green);
    if (format == BLITREF_RGB) {
        for (size_t i = 0; i + 1 < count; i++) {
            memcpy(&pixel, from + 3 * i, sizeof pixel);
            pixel |= alpha;
            memcpy(to + 4 * i, &pixel, sizeof pixel);
        }
        blitref_pixel_write(to + 4 * (count - 1), BLITREF_RGBA,
                            blitref_pixel_read(from + 3 * (count - 1), format));
        return;
    }
    const uint32_t kept = format == BLITREF_BGRA ? green : ~alpha, exchanged = ~(kept | alpha);
    for (size_t i = 0; i < count; i++) {
        memcpy(&pixel, from + 4 * i, sizeof pixel);
        pixel = alpha | (pixel & kept) | ((pixel << 16 | pixel >> 16) & exchanged);
        memcpy(to + 4 * i, &pixel, sizeof pixel);
    }
}

static void hash_pixels(XXH3_state_t *state, const blitref_image *image) {
    uint8_t strip[4 * STRIP];
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x += STRIP) {
            const size_t count = (size_t)blitref_min(STRIP, image->width - x);
            opaque_row(strip, blitref_image_at(image, x, y), count, image->format);
            XXH3_64bits_update(state, strip, 4 * count);
        }
}

uint64_t blitref_frame_hash(const blitref_stored_frame *frame, blitref_box region) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    if (!frame->planes[0].data) {
        const blitref_image part = blitref_image_part(&frame->frame.image, region);
        hash_pixels(&state, &part);
        return XXH3_64bits_digest(&state);
    }
    for (int index = 0; index < 3; index++) {
        const channel c = channel_of(frame, index, region);
        for (int32_t y = 0; y < c.height; y++)
            XXH3_64bits_update(&state, c.data + y * c.stride, (size_t)c.width);
    }
    return XXH3_64bits_digest(&state);
}

/* A block at an edge is smaller. Its sum is divided as a whole block's is, so that it is no noisier. */
static void measure_strip(const channel *c, int32_t left, int32_t top, float *means) {
    uint16_t sums[STRIP] = {0};
    const int32_t width = blitref_min(STRIP, c->width - left);
    for (int32_t y = top; y < blitref_min(top + BLITREF_BLOCK, c->height); y++) {
        const uint8_t *row = c->data + y * c->stride + left * c->step;
        if (c->step == 1)
            for (int32_t x = 0; x < width; x++)
                sums[x] = (uint16_t)(sums[x] + row[x]);
        else
            for (int32_t x = 0; x < width; x++)
                sums[x] = (uint16_t)(sums[x] + row[x * c->step]);
    }
    const float area = (float)(blitref_min(BLITREF_BLOCK, c->width) * blitref_min(BLITREF_BLOCK, c->height));
    for (int32_t block = 0; block * BLITREF_BLOCK < width; block++) {
        int32_t sum = 0;
        for (int32_t x = 0; x < BLITREF_BLOCK; x++)
            sum += sums[block * BLITREF_BLOCK + x];
        means[block] = (float)sum * (1 / area);
    }
}

blitref_status blitref_blocks_measure(blitref_blocks *blocks, const blitref_stored_frame *frame,
                                      blitref_box region, blitref_error *err) {
    channel channels[3];
    size_t count = 0;
    for (int i = 0; i < 3; i++) {
        channels[i] = channel_of(frame, i, region);
        blocks->columns[i] = (channels[i].width + BLITREF_BLOCK - 1) / BLITREF_BLOCK;
        blocks->rows[i] = (channels[i].height + BLITREF_BLOCK - 1) / BLITREF_BLOCK;
        count += (size_t)(blocks->columns[i] * blocks->rows[i]);
    }
    if (blocks->means && count != blocks->count)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the video changes its pixel format in the middle");
    blocks->count = count;
    if (!blocks->means && !(blocks->means = malloc(count * sizeof *blocks->means)))
        return blitref_fail_memory(err);
    float *means = blocks->means;
    for (int i = 0; i < 3; i++)
        for (int32_t top = 0; top < channels[i].height; top += BLITREF_BLOCK, means += blocks->columns[i])
            for (int32_t left = 0; left < channels[i].width; left += STRIP)
                measure_strip(&channels[i], left, top, means + left / BLITREF_BLOCK);
    return BLITREF_OK;
}

float blitref_blocks_change(const blitref_blocks *a, const blitref_blocks *b) {
    float small = 0, large = 0;
#pragma omp simd reduction(max : small)
    for (size_t i = 0; i < a->count; i++) {
        const float change = fabsf(a->means[i] - b->means[i]);
        small = change > small ? change : small;
    }
    const float *p = a->means, *q = b->means;
    for (int c = 0; c < 3 && small > 0; c++) {
        const int32_t columns = a->columns[c], rows = a->rows[c];
        const int32_t right = columns > 1, down = rows > 1 ? columns : 0, end = columns - right;
        for (int32_t y = 0; y < rows - (rows > 1); y++) {
#pragma omp simd reduction(max : large)
            for (int32_t i = y * columns; i < y * columns + end; i++) {
                const float change = fabsf(p[i] - q[i] + p[i + right] - q[i + right] + p[i + down] -
                                           q[i + down] + p[i + down + right] - q[i + down + right]);
                large = change > large ? change : large;
            }
        }
        p += columns * rows;
        q += columns * rows;
    }
    return fmaxf(large / 4, small / BLITREF_SMALL_BLOCK_NOISE);
}
