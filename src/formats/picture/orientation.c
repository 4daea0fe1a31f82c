#include "formats/picture/orientation.h"

#include "base/image.h"
#include "base/reader.h"
#include "formats/picture/jpeg.h"

#include <stdlib.h>
#include <string.h>

enum { ORIENTATION_TAG = 0x112 };

/* Whether the stored columns, and the stored rows, are taken from the last to the first. */
static bool reverses_x(int32_t orientation) {
    return orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
}

static bool reverses_y(int32_t orientation) {
    return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

static inline void gather(uint8_t *to, const uint8_t *from, ptrdiff_t step, int32_t count, size_t bytes) {
    for (int32_t i = 0; i < count; i++)
        memcpy(to + (size_t)i * bytes, from + i * step, bytes);
}

blitref_grid blitref_orient(blitref_grid from, int32_t orientation, uint8_t *to) {
    const ptrdiff_t bytes = (ptrdiff_t)from.bytes, right = reverses_x(orientation) ? -bytes : bytes,
                    down = reverses_y(orientation) ? -from.stride : from.stride;
    const uint8_t *corner = from.data + (reverses_x(orientation) ? (from.width - 1) * bytes : 0) +
                            (reverses_y(orientation) ? (from.height - 1) * from.stride : 0);
    const bool transposes = blitref_orientation_transposes(orientation);
    const int32_t width = transposes ? from.height : from.width,
                  height = transposes ? from.width : from.height;
    for (int32_t y = 0; y < height; y++) {
        const uint8_t *first = corner + y * (transposes ? right : down);
        const ptrdiff_t step = transposes ? down : right;
        uint8_t *row = to + y * bytes * width;
        /* A copy of a known size is one move. */
        if (bytes == 1)
            gather(row, first, step, width, 1);
        else if (bytes == 4)
            gather(row, first, step, width, 4);
        else
            gather(row, first, step, width, from.bytes);
    }
    return (blitref_grid){to, bytes * width, width, height, from.bytes};
}

/* Mirroring a block negates its odd frequencies. */
static void orient_block(int16_t *block, int32_t orientation) {
    int16_t stored[BLITREF_BLOCK_SIZE];
    memcpy(stored, block, sizeof stored);
    for (int32_t v = 0; v < BLITREF_BLOCK_SIDE; v++)
        for (int32_t u = 0; u < BLITREF_BLOCK_SIDE; u++) {
            const bool negated = (reverses_x(orientation) && u % 2) != (reverses_y(orientation) && v % 2);
            const int16_t value = stored[v * BLITREF_BLOCK_SIDE + u];
            block[blitref_orientation_transposes(orientation) ? u * BLITREF_BLOCK_SIDE + v
                                                              : v * BLITREF_BLOCK_SIDE + u] =
                (int16_t)(negated ? -value : value);
        }
}

static void exchange(int32_t *a, int32_t *b) {
    const int32_t first = *a;
    *a = *b;
    *b = first;
}

/* Orients packed samples in their own memory. */
static blitref_status orient_packed(void *samples, int32_t *width, int32_t *height, size_t bytes,
                                    int32_t orientation, blitref_error *err) {
    const size_t row = bytes * (size_t)*width, size = row * (size_t)*height;
    uint8_t *stored = malloc(size);
    if (!stored)
        return blitref_fail_memory(err);
    memcpy(stored, samples, size);
    const blitref_grid shown =
        blitref_orient((blitref_grid){stored, (ptrdiff_t)row, *width, *height, bytes}, orientation, samples);
    *width = shown.width;
    *height = shown.height;
    free(stored);
    return BLITREF_OK;
}

static blitref_status orient_spectrum(blitref_spectrum *spectrum, int32_t orientation, blitref_error *err) {
    const bool transposes = blitref_orientation_transposes(orientation);
    if (transposes)
        exchange(&spectrum->unit_width, &spectrum->unit_height);
    for (size_t c = 0; c < 3; c++) {
        blitref_spectrum_plane *plane = &spectrum->planes[c];
        BLITREF_TRY(orient_packed(plane->blocks, &plane->across, &plane->down,
                                  sizeof(int16_t[BLITREF_BLOCK_SIZE]), orientation, err));
        for (ptrdiff_t i = 0; i < (ptrdiff_t)plane->across * plane->down; i++)
            orient_block(plane->blocks + i * BLITREF_BLOCK_SIZE, orientation);
        if (transposes) {
            exchange(&plane->sample_width, &plane->sample_height);
            orient_block((int16_t *)plane->steps, 5);
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_picture_orient(blitref_picture *picture, int32_t orientation, blitref_error *err) {
    blitref_image *image = &picture->image;
    blitref_spectrum *spectrum = picture->lossy;
    if (orientation < 2)
        return BLITREF_OK;
    /* A spectrum's blocks start at the top left corner, so it cannot say that a part of one comes first. */
    if (spectrum && ((reverses_x(orientation) && image->width % spectrum->unit_width) ||
                     (reverses_y(orientation) && image->height % spectrum->unit_height))) {
        free(spectrum);
        picture->lossy = NULL;
    } else if (spectrum) {
        BLITREF_TRY(orient_spectrum(spectrum, orientation, err));
    }
    if (picture->indices)
        BLITREF_TRY(orient_packed(picture->indices, &(int32_t){image->width}, &(int32_t){image->height}, 1,
                                  orientation, err));
    BLITREF_TRY(orient_packed(image->pixels, &image->width, &image->height, 4, orientation, err));
    image->stride = 4 * (ptrdiff_t)image->width;
    return BLITREF_OK;
}

uint16_t blitref_tiff_field(const uint8_t *data, size_t size, uint16_t wanted) {
    if (size >= 6 && memcmp(data, "Exif\0", 6) == 0)
        data += 6, size -= 6;
    blitref_reader r = {.data = data, .size = size, .big_endian = size && data[0] == 'M'};
    blitref_take(&r, 2);
    const bool is_tiff = blitref_read_u16(&r) == 42;
    const uint32_t directory = blitref_read_u32(&r);
    r.pos = 0;
    blitref_take(&r, directory);
    for (uint32_t left = blitref_read_u16(&r); is_tiff && left > 0 && !r.overrun; left--) {
        const uint16_t tag = blitref_read_u16(&r);
        blitref_take(&r, 6); /* its type and count */
        const uint16_t value = blitref_read_u16(&r);
        blitref_take(&r, 2);
        if (tag == wanted)
            return value;
    }
    return 0;
}

int32_t blitref_exif_orientation(const uint8_t *data, size_t size) {
    const uint16_t value = blitref_tiff_field(data, size, ORIENTATION_TAG);
    return value <= 8 ? value : 0;
}
