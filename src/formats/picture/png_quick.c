/* Screenshots are nearly all 8-bit RGB or RGBA, and checking one is mostly waiting for it to decode.
 * libdeflate and one pass in place take well under half of libpng's time. */
#include "base/image.h"
#include "formats/picture/png.h"
#include "formats/picture/png_chunks.h"
#include "formats/picture/png_unfilter.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* The filtered rows are unpacked to the end of the pixels' own memory, which has some rows more, and a byte
 * more for each. After it comes a row of zeros, which lies above the first. */
static bool unpack(const blitref_png_outline *outline, const blitref_buffer *packed, uint8_t *pixels) {
    const size_t width = (size_t)outline->width, height = (size_t)outline->height;
    const size_t channels = outline->color_type == BLITREF_PNG_RGB ? 3 : 4, row_bytes = 1 + channels * width;
    uint8_t *end = pixels + (4 * width + 1) * (height + BLITREF_UNFILTER_ROWS),
            *row = end - row_bytes * height;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool sound = inflater && libdeflate_zlib_decompress(inflater, packed->data, packed->size, row,
                                                              row_bytes * height, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    memset(end, 0, 4 * width);
    return sound &&
           blitref_png_unfilter(row, channels, &(blitref_image){pixels, outline->width, outline->height});
}

bool blitref_png_decode_quickly(const uint8_t *data, size_t size, blitref_picture *picture) {
    blitref_png_outline outline;
    blitref_buffer packed = {0};
    uint8_t *pixels = NULL;
    if (blitref_png_intact(data, size, &outline, &packed) && !packed.failed && outline.depth == 8 &&
        !outline.interlaced && !outline.keyed &&
        (outline.color_type == BLITREF_PNG_RGB || outline.color_type == BLITREF_PNG_RGBA))
        pixels =
            malloc((4 * (size_t)outline.width + 1) * ((size_t)outline.height + BLITREF_UNFILTER_ROWS + 1));
    const bool decoded = pixels && unpack(&outline, &packed, pixels);
    free(packed.data);
    if (decoded)
        *picture = (blitref_picture){
            .image = {pixels, outline.width, outline.height, 4 * outline.width, BLITREF_RGBA}};
    else
        free(pixels);
    return decoded;
}
