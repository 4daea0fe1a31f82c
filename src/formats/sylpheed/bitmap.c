/* Sprites and TBM bitmaps: a header, then tiles of linear pixels. */
#include "base/image.h"
#include "formats/sylpheed/assumptions.h"
#include "formats/sylpheed/magic.h"

#include <inttypes.h>

typedef enum texel_format { ARGB_8888, ARGB_4444, ARGB_1555, RGB_888, RGB_565, STATED } texel_format;

typedef struct bitmap_kind {
    const char *magic;
    texel_format format; /* STATED: a TBM, whose header gives the bits and whose pixels are little-endian */
    uint8_t header_size;
    bool big_endian;
} bitmap_kind;

static const bitmap_kind kinds[] = {
    {"T8aD", ARGB_8888, 0x2C, true},  {"T4aD", ARGB_4444, 0x2C, true},  {"T1aD", ARGB_1555, 0x2C, true},
    {"T8aC", ARGB_8888, 0x2C, true},  {"T4aC", ARGB_4444, 0x2C, true},  {"T1aC", ARGB_1555, 0x2C, true},
    {"T8aB", ARGB_8888, 0x24, false}, {"T4aB", ARGB_4444, 0x24, false}, {"T1aB", ARGB_1555, 0x24, false},
    {"T32 ", ARGB_8888, 0x20, false}, {"4444", ARGB_4444, 0x20, false}, {"1555", ARGB_1555, 0x20, false},
    {"TBMD", STATED, 0x34, true},     {"TBMC", STATED, 0x34, true},     {"TBMB", STATED, 0x2C, false},
    {"TBM ", STATED, 0x28, false},
};

enum { ADDITIVE_BIT = 0x02, AT_WIDTH = 0x14, AT_TILES = 0x1C, AT_BITS = 0x20, AT_PALETTES = 0x24 };

typedef struct decoder {
    blitref_reader r;
    texel_format format;
    bool big_endian_texels, padded_rows;
    uint8_t low_bits;          /* a mask for the bits that widening adds */
    size_t unread;             /* pixel bytes that the file can still hold */
    const blitref_image *into; /* NULL: only check */
} decoder;

static const bitmap_kind *kind_of(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < BLITREF_COUNT(kinds); i++)
        if (blitref_has_magic(data, size, kinds[i].magic))
            return &kinds[i];
    return NULL;
}

bool blitref_is_bitmap(const uint8_t *data, size_t size) {
    return kind_of(data, size) != NULL;
}

static size_t texel_bytes(texel_format format) {
    return format == ARGB_8888 ? 4 : format == RGB_888 ? 3 : 2;
}

static uint8_t widen(uint32_t texel, int shift, int bits, uint8_t low_bits) {
    const uint32_t value = texel >> shift & ((1U << bits) - 1);
    return (uint8_t)(value << (8 - bits) | (value >> (2 * bits - 8) & low_bits));
}

static inline blitref_color expand(uint32_t texel, texel_format format, uint8_t low) {
    switch (format) {
    case ARGB_4444:
        return (blitref_color){widen(texel, 8, 4, 0xFF), widen(texel, 4, 4, 0xFF), widen(texel, 0, 4, 0xFF),
                               widen(texel, 12, 4, 0xFF)};
    case ARGB_1555:
        return (blitref_color){widen(texel, 10, 5, low), widen(texel, 5, 5, low), widen(texel, 0, 5, low),
                               texel >> 15 ? 255 : 0};
    case RGB_565:
        return (blitref_color){widen(texel, 11, 5, low), widen(texel, 5, 6, low), widen(texel, 0, 5, low),
                               255};
    default:
        return blitref_color_from_argb(format == RGB_888 ? texel | 0xFF000000 : texel);
    }
}

static inline void expand_row(uint8_t *out, const uint8_t *in, size_t count, texel_format format,
                              bool big_endian, uint8_t low_bits) {
    const size_t bytes = texel_bytes(format);
    for (size_t x = 0; x < count; x++)
        blitref_pixel_write(out + 4 * x, BLITREF_RGBA,
                            expand(blitref_unpack(in + bytes * x, bytes, big_endian), format, low_bits));
}

static void decode_row(const decoder *d, uint8_t *out, const uint8_t *in, size_t count) {
    /* Constant arguments give the usual format a loop of its own. */
    if (d->format == ARGB_8888 && d->big_endian_texels)
        expand_row(out, in, count, ARGB_8888, true, 0);
    else
        expand_row(out, in, count, d->format, d->big_endian_texels, d->low_bits);
}

static blitref_status read_pixels(decoder *d, blitref_box tile, blitref_error *err) {
    const size_t at = d->r.pos, bytes = texel_bytes(d->format);
    const uint64_t row =
        ((uint64_t)tile.width * bytes + (d->padded_rows ? 3 : 0)) & ~(d->padded_rows ? 3ULL : 0);
    const uint64_t size = row * (uint64_t)tile.height;
    if (size > blitref_remaining(&d->r))
        return blitref_fail_at(err, at,
                               "%" PRId32 "x%" PRId32 " pixels are cut off; the data ends at byte %zu",
                               tile.width, tile.height, d->r.size);
    /* Without this, many tiles could each name the same large run of bytes. */
    if (size > d->unread)
        return blitref_fail_at(err, at, "%s", "the tiles share their bytes");
    d->unread -= (size_t)size;
    if (!d->into)
        return BLITREF_OK;
    const blitref_box seen =
        blitref_box_between(blitref_max(tile.x, 0), blitref_max(tile.y, 0),
                            blitref_clamp((int64_t)tile.x + tile.width, 0, d->into->width),
                            blitref_clamp((int64_t)tile.y + tile.height, 0, d->into->height));
    for (int32_t y = seen.y; y < seen.y + seen.height; y++)
        decode_row(d, blitref_image_at(d->into, seen.x, y),
                   d->r.data + at + (size_t)(y - tile.y) * (size_t)row + (size_t)(seen.x - tile.x) * bytes,
                   (size_t)seen.width);
    return BLITREF_OK;
}

static blitref_status read_tile(decoder *d, size_t offset, blitref_error *err) {
    blitref_seek(&d->r, offset);
    blitref_box tile;
    tile.x = blitref_read_i32(&d->r);
    tile.y = blitref_read_i32(&d->r);
    tile.width = blitref_read_i32(&d->r);
    tile.height = blitref_read_i32(&d->r);
    BLITREF_TRY(blitref_reader_check(&d->r, "a tile's header", err));
    if (tile.width < 0 || tile.height < 0)
        return blitref_fail_at(err, offset + 8, "a tile is %" PRId32 "x%" PRId32, tile.width, tile.height);
    return read_pixels(d, tile, err);
}

static blitref_status read_tiles(decoder d, const blitref_bitmap *bitmap, blitref_error *err) {
    if (bitmap->tiles == 0 && d.r.big_endian)
        return read_pixels(&d, (blitref_box){0, 0, bitmap->width, bitmap->height}, err);
    if (bitmap->tiles == 0 || bitmap->tiles > blitref_remaining(&d.r) / 4)
        return blitref_fail_at(err, AT_TILES, "there cannot be %" PRIu32 " tiles in %zu bytes", bitmap->tiles,
                               d.r.size);
    blitref_reader offsets = d.r;
    const size_t table = offsets.pos, table_end = table + 4 * (size_t)bitmap->tiles;
    size_t first = SIZE_MAX;
    while (offsets.pos < table_end) {
        const size_t offset = blitref_read_u32(&offsets);
        if (offset < table_end)
            return blitref_fail_at(err, offsets.pos - 4, "a tile at byte %zu would lie in the header",
                                   offset);
        BLITREF_TRY(read_tile(&d, offset, err));
        first = offset < first ? offset : first;
    }
    if (bitmap->magic[3] != 'D' && first != table_end)
        return blitref_fail_at(err, table,
                               "the first tile is at byte %zu, not %zu: this is not \"%s\" as it is known",
                               first, table_end, bitmap->magic);
    return BLITREF_OK;
}

static blitref_status read_header(decoder *d, const bitmap_kind *kind, blitref_bitmap *bitmap,
                                  blitref_error *err) {
    blitref_reader *r = &d->r;
    const bool tbm = kind->format == STATED;
    bitmap->status = blitref_read_u32(r);
    bitmap->priority = blitref_read_u32(r);
    bitmap->x = blitref_read_i32(r);
    bitmap->y = blitref_read_i32(r);
    bitmap->width = blitref_read_i32(r);
    bitmap->height = blitref_read_i32(r);
    bitmap->tiles = blitref_read_u32(r);
    bitmap->bits = tbm ? blitref_read_u32(r) : 8 * (uint32_t)texel_bytes(kind->format);
    const uint32_t palettes = tbm ? blitref_read_u32(r) : 0;
    bitmap->placement = r->pos < kind->header_size ? blitref_read_u32(r) : 0;
    bitmap->standard_width = r->pos < kind->header_size ? blitref_read_i32(r) : BLITREF_OLD_WIDTH;
    bitmap->standard_height = r->pos < kind->header_size ? blitref_read_i32(r) : BLITREF_OLD_HEIGHT;
    BLITREF_TRY(blitref_reader_check(r, "the header", err));
    if (palettes || bitmap->bits <= 8)
        return blitref_fail_at(err, palettes ? AT_PALETTES : AT_BITS, "%s",
                               "the bitmap uses a palette, and the layout of one is not known");
    if (bitmap->bits != 16 && bitmap->bits != 24 && bitmap->bits != 32)
        return blitref_fail_at(err, AT_BITS, "%" PRIu32 " bits a pixel; 16, 24 and 32 are known",
                               bitmap->bits);
    d->format = !tbm ? kind->format : bitmap->bits == 16 ? RGB_565 : bitmap->bits == 24 ? RGB_888 : ARGB_8888;
    d->big_endian_texels = kind->big_endian && !tbm;
    d->padded_rows = kind->big_endian || !tbm;
    bitmap->additive = bitmap->status & ADDITIVE_BIT;
    bitmap->widened = d->format == ARGB_1555 || d->format == RGB_565;
    bitmap->variant = kind->magic[3] != 'D' || d->format == RGB_565 || bitmap->tiles == 0;
    const blitref_status status = blitref_size_check(bitmap->width, bitmap->height, "picture", err);
    if (status == BLITREF_ERR_ARGUMENT)
        return blitref_fail_at(err, AT_WIDTH, "the picture is %" PRId32 "x%" PRId32, bitmap->width,
                               bitmap->height);
    return blitref_locate(err, status, "byte %d", AT_WIDTH);
}

blitref_status blitref_bitmap_read(const uint8_t *data, size_t size, const blitref_readings *assume,
                                   blitref_bitmap *bitmap, blitref_picture *picture, blitref_error *err) {
    *bitmap = (blitref_bitmap){0};
    if (picture)
        *picture = (blitref_picture){0};
    const bitmap_kind *kind = kind_of(data, size);
    if (!kind)
        return blitref_fail_magic(err, "a sprite or a bitmap");
    memcpy(bitmap->magic, data, BLITREF_MAGIC_BYTES);
    decoder d = {.r = {data, size, BLITREF_MAGIC_BYTES, kind->big_endian},
                 .low_bits =
                     assume && blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_WIDENING, "shift") ? 0 : 0xFF,
                 .unread = size};
    BLITREF_TRY(read_header(&d, kind, bitmap, err));
    BLITREF_TRY(read_tiles(d, bitmap, err));
    if (!picture)
        return BLITREF_OK;
    BLITREF_TRY(blitref_picture_create(bitmap->width, bitmap->height, false, picture, err));
    d.into = &picture->image;
    return read_tiles(d, bitmap, err);
}
