/* Pixels in the program's memory, or in a pixel buffer, to RGBA. */
#include "formats/trace/opengl/context.h"

#include "base/reader.h"
#include "base/wide.h"

typedef struct layout {
    const char *channels;  /* in memory: of "RGBA", and "L" for the three colours */
    const uint8_t *fields; /* of a packed type: each channel's bits; else NULL */
    bool from_low_bit;
    uint32_t type, count, bytes; /* of a pixel */
} layout;

static bool find_layout(uint32_t format, uint32_t type, layout *found) {
    static const struct {
        uint32_t format;
        const char *channels;
    } formats[] = {{GL_RGBA, "RGBA"},     {GL_RGB, "RGB"},         {GL_BGRA, "BGRA"},
                   {GL_BGR, "BGR"},       {GL_RED, "R"},           {GL_RG, "RG"},
                   {GL_ALPHA, "A"},       {GL_LUMINANCE, "L"},     {GL_LUMINANCE_ALPHA, "LA"},
                   {GL_ABGR_EXT, "ABGR"}, {GL_SRGB_ALPHA, "RGBA"}, {GL_SRGB, "RGB"}};
    static const struct {
        uint32_t type, bytes;
        uint8_t fields[4];
        bool from_low_bit;
    } packed[] = {{GL_UNSIGNED_INT_8_8_8_8, 4, {8, 8, 8, 8}},
                  {GL_UNSIGNED_INT_8_8_8_8_REV, 4, {8, 8, 8, 8}, true},
                  {GL_UNSIGNED_SHORT_5_6_5, 2, {5, 6, 5}},
                  {GL_UNSIGNED_SHORT_5_6_5_REV, 2, {5, 6, 5}, true},
                  {GL_UNSIGNED_SHORT_4_4_4_4, 2, {4, 4, 4, 4}},
                  {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, {4, 4, 4, 4}, true},
                  {GL_UNSIGNED_SHORT_5_5_5_1, 2, {5, 5, 5, 1}},
                  {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, {5, 5, 5, 1}, true},
                  {GL_UNSIGNED_BYTE_3_3_2, 1, {3, 3, 2}},
                  {GL_UNSIGNED_INT_2_10_10_10_REV, 4, {10, 10, 10, 2}, true}};
    *found = (layout){"", .type = type};
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++)
        found->channels = formats[i].format == format ? formats[i].channels : found->channels;
    found->count = (uint32_t)strlen(found->channels);
    found->bytes = found->count * blitref_number_bytes(type);
    for (size_t i = 0; i < BLITREF_COUNT(packed); i++)
        if (packed[i].type == type && found->count == 3U + (packed[i].fields[3] != 0))
            *found = (layout){found->channels, packed[i].fields, packed[i].from_low_bit, type,
                              found->count,    packed[i].bytes};
    if (type == GL_UNSIGNED_INT_8_8_8_8_REV && found->fields)
        *found = (layout){found->channels, .type = GL_UNSIGNED_BYTE, .count = 4, .bytes = 4};
    return found->bytes > 0;
}

/* False for a value that eight bits from 0 to 1 cannot hold. */
static bool convert_row(const layout *l, const uint8_t *from, int32_t width, uint8_t *to) {
    bool fits = true;
    for (int32_t x = 0; x < width; x++)
        memcpy(to + 4 * x, (uint8_t[]){0, 0, 0, 255}, 4);
    for (uint32_t i = 0, used = 0; i < l->count; used += l->fields ? l->fields[i] : 0, i++) {
        const bool grey = l->channels[i] == 'L';
        uint8_t *out = to + (grey ? 0 : strcspn("RGBA", (char[]){l->channels[i], '\0'}));
        for (const uint8_t *in = from; in < from + (size_t)width * l->bytes; in += l->bytes, out += 4) {
            if (l->type == GL_UNSIGNED_BYTE) {
                *out = in[i];
            } else if (l->fields) {
                const uint32_t most = (1U << l->fields[i]) - 1,
                               shift = l->from_low_bit ? used : 8 * l->bytes - used - l->fields[i];
                *out = blitref_level_of((double)(blitref_unpack(in, l->bytes, false) >> shift & most) / most);
            } else {
                const double value = blitref_number_read(in + i * (l->bytes / l->count), l->type, true);
                fits &= value >= 0 && value <= 1;
                *out = blitref_level_of(value);
            }
            if (grey)
                out[1] = out[2] = *out;
        }
    }
    return fits;
}

/* The usual layouts: three or four bytes, with red or blue first. */
BLITREF_WIDE void convert_bytes(const uint8_t *from, size_t width, uint32_t bytes, bool blue_first,
                                uint32_t *restrict to) {
    for (size_t x = 0; bytes == 3 && x < width; x++)
        to[x] = from[3 * x] | (uint32_t)from[3 * x + 1] << 8 | (uint32_t)from[3 * x + 2] << 16 | 0xff000000;
    if (bytes == 4)
        memcpy(to, from, 4 * width);
    for (size_t x = 0; blue_first && x < width; x++)
        to[x] = (to[x] & 0xff00ff00) | (to[x] >> 16 & 0xff) | (to[x] & 0xff) << 16;
}

static void convert_bits(const uint8_t *from, const gl_pixel_store *store, int32_t width, uint8_t *to) {
    for (size_t x = 0; x < (size_t)width; x++) {
        const size_t bit = store->skip_pixels + x;
        const bool set = from[bit / 8] >> (store->low_bit_first ? bit % 8 : 7 - bit % 8) & 1;
        memcpy(to + 4 * x, (uint8_t[]){255, 255, 255, set ? 255 : 0}, 4);
    }
}

uint8_t *blitref_gl_unpack(gl_context *c, blitref_box size, uint32_t format, uint32_t type,
                           const blitref_value *pixels, blitref_doubt *doubt) {
    const gl_pixel_store *store = &c->client.unpack;
    const bool bitmap = type == GL_BITMAP && format == GL_ALPHA,
               own_memory = pixels->kind == BLITREF_VALUE_BYTES;
    const bool swaps_words =
        store->swaps_bytes && (type == GL_UNSIGNED_INT_8_8_8_8 || type == GL_UNSIGNED_INT_8_8_8_8_REV);
    if (swaps_words)
        type = type == GL_UNSIGNED_INT_8_8_8_8 ? GL_UNSIGNED_INT_8_8_8_8_REV : GL_UNSIGNED_INT_8_8_8_8;
    layout l = {0};
    if (!bitmap && (!find_layout(format, type, &l) ||
                    (store->swaps_bytes && !swaps_words && type != GL_UNSIGNED_BYTE))) {
        *doubt = blitref_replay_text(c->replay, "the pixel format 0x%04x with the type 0x%04x", format, type);
        return NULL;
    }
    const uint64_t bits = bitmap ? 1 : 8 * l.bytes,
                   length = store->row_length ? store->row_length : (uint64_t)size.width;
    const uint64_t stride =
        ((length * bits + 7) / 8 + store->alignment - 1) / store->alignment * store->alignment;
    const uint64_t rows = (uint64_t)store->skip_rows + (uint64_t)size.height - 1,
                   last_row = (((uint64_t)store->skip_pixels + (uint64_t)size.width) * bits + 7) / 8;
    const gl_buffer given = {own_memory ? pixels->bytes : NULL, pixels->count};
    const uint8_t *from = (rows | stride) >> 31
                              ? NULL
                              : blitref_gl_buffer_bytes(
                                    own_memory ? &given : blitref_gl_bound_buffer(c, GL_PIXEL_UNPACK_BUFFER),
                                    (uint64_t)blitref_integer(pixels), rows * stride + last_row);
    if (from && own_memory && format == GL_RGBA && l.type == GL_UNSIGNED_BYTE &&
        rows * stride + last_row == 4 * (uint64_t)blitref_box_area(size) && stride == last_row)
        return blitref_hold(pixels->bytes);
    uint8_t *texels =
        from ? blitref_block(blitref_gl_heap(c), 4 * (uint64_t)blitref_box_area(size), NULL) : NULL;
    bool fits = true;
    for (size_t y = 0; texels && y < (size_t)size.height; y++) {
        const uint8_t *row = from + (store->skip_rows + y) * stride;
        uint8_t *to = texels + 4 * y * (size_t)size.width;
        if (bitmap)
            convert_bits(row, store, size.width, to);
        else if (l.type == GL_UNSIGNED_BYTE && l.count >= 3 && l.channels[1] == 'G')
            convert_bytes(row + (size_t)store->skip_pixels * l.bytes, (size_t)size.width, l.bytes,
                          l.channels[0] == 'B', (uint32_t *)to);
        else
            fits &= convert_row(&l, row + (size_t)store->skip_pixels * l.bytes, size.width, to);
    }
    if (!texels || !fits) {
        *doubt = fits ? "a picture that the trace does not hold" : "a texel outside 0 to 1";
        blitref_replace(&texels, NULL);
    }
    return texels;
}
