/* .pal files: Microsoft's RIFF form, Paint Shop Pro's text form, and bare entries. */
#include "base/reader.h"
#include "blitref/files.h"
#include "formats/load.h"

#include <string.h>

static bool starts_with(const blitref_reader *r, const char *text) {
    return blitref_remaining(r) >= strlen(text) && memcmp(r->data + r->pos, text, strlen(text)) == 0;
}

static blitref_status check_count(uint32_t count, blitref_error *err) {
    if (count < 1 || count > 256)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the palette has %u entries; it needs 1 to 256", count);
    return BLITREF_OK;
}

static blitref_status read_entries(blitref_reader *r, uint32_t count, size_t entry_bytes,
                                   blitref_palette *palette, blitref_error *err) {
    const uint8_t *bytes = blitref_take(r, count * entry_bytes);
    BLITREF_TRY(blitref_reader_check(r, "the palette", err));
    BLITREF_TRY(check_count(count, err));
    palette->size = (int32_t)count;
    for (; count > 0 && bytes; count--) {
        const uint8_t *entry = bytes + (count - 1) * entry_bytes;
        palette->entries[count - 1] =
            (blitref_color){entry[0], entry[1], entry[2], entry_bytes == 4 ? entry[3] : 255};
    }
    return BLITREF_OK;
}

static blitref_status read_riff(blitref_reader *r, blitref_palette *palette, blitref_error *err) {
    blitref_seek(r, 8);
    if (!starts_with(r, "PAL "))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "byte 8: a RIFF file, but not a palette");
    blitref_take(r, 4);
    while (!r->overrun && !starts_with(r, "data")) {
        blitref_take(r, 4);
        const uint32_t size = blitref_read_u32(r);
        blitref_take(r, size);
        blitref_take(r, size % 2);
    }
    blitref_take(r, 10); /* the chunk's name and size, and LOGPALETTE's version */
    return read_entries(r, blitref_read_u16(r), 4, palette, err);
}

typedef struct text_line {
    uint32_t number; /* from 1 */
    uint32_t values[4];
    size_t count; /* SIZE_MAX: it holds something else than up to four small numbers */
} text_line;

/* Reads the next line that is not blank; at the end of the text, the count is 0. */
static void next_line(blitref_reader *r, text_line *line) {
    line->count = 0;
    while (line->count == 0 && blitref_remaining(r)) {
        line->number++;
        bool in_number = false;
        while (blitref_remaining(r)) {
            const uint8_t c = blitref_read_u8(r);
            if (c == '\n' || (c == '\r' && !starts_with(r, "\n")))
                break;
            const bool digit = c >= '0' && c <= '9';
            if (digit && !in_number && line->count < 4)
                line->values[line->count++] = c - '0';
            else if (digit && in_number && line->count <= 4 && line->values[line->count - 1] < 1000)
                line->values[line->count - 1] = 10 * line->values[line->count - 1] + (c - '0');
            else if (c != ' ' && c != '\t' && c != '\r' && c != 0x1a) /* DOS ends text with 0x1a */
                line->count = SIZE_MAX;
            in_number = digit;
        }
    }
}

static blitref_status read_jasc(blitref_reader *r, blitref_palette *palette, blitref_error *err) {
    blitref_take(r, strlen("JASC-PAL"));
    text_line line = {0};
    for (size_t i = 0; i < 2; i++) {
        next_line(r, &line);
        if (line.count != 1)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "line %u: expected the %s", line.number,
                                i ? "number of entries" : "version, 0100");
    }
    BLITREF_TRY(check_count(line.values[0], err));
    palette->size = (int32_t)line.values[0];
    for (int32_t i = 0; i < palette->size; i++) {
        line.values[3] = 255;
        next_line(r, &line);
        const uint32_t *v = line.values;
        if (line.count < 3 || line.count > 4 || (v[0] | v[1] | v[2] | v[3]) > 255)
            return blitref_fail(err, BLITREF_ERR_FORMAT,
                                "line %u: expected entry %d of %d, as three or four numbers from 0 to 255",
                                line.number + (line.count == 0), i + 1, palette->size);
        palette->entries[i] = (blitref_color){(uint8_t)v[0], (uint8_t)v[1], (uint8_t)v[2], (uint8_t)v[3]};
    }
    next_line(r, &line);
    if (line.count)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "line %u: more than the %d entries that the file declares", line.number,
                            palette->size);
    return BLITREF_OK;
}

static blitref_status read_bare(blitref_reader *r, blitref_palette *palette, blitref_error *err) {
    uint8_t all_bits = 0;
    for (size_t i = 0; r->size == 768 && i < r->size; i++)
        all_bits |= r->data[i];
    if (all_bits && all_bits < 64)
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "no value is above 63, so this may be a 6-bit VGA palette; save it in the RIFF or JASC form");
    for (uint32_t bits = 1; bits <= 8; bits *= 2)
        for (size_t entry_bytes = 3; entry_bytes <= 4; entry_bytes++)
            if (r->size == entry_bytes << bits)
                return read_entries(r, 1U << bits, entry_bytes, palette, err);
    return blitref_fail(
        err, BLITREF_ERR_FORMAT,
        "byte 0: not a palette: neither RIFF nor JASC-PAL text, and its %zu bytes are not 2, 4, 16 or "
        "256 entries of 3 or 4",
        r->size);
}

blitref_status blitref_palette_decode(const uint8_t *data, size_t size, blitref_palette *palette,
                                      blitref_error *err) {
    *palette = (blitref_palette){0};
    blitref_reader r = {data, size};
    if (starts_with(&r, "RIFF"))
        return read_riff(&r, palette, err);
    if (starts_with(&r, "\xef\xbb\xbfJASC-PAL"))
        blitref_take(&r, 3);
    if (size >= 4 && (memcmp(data, "\xff\xfeJ\0", 4) == 0 || memcmp(data, "\xfe\xff\0J", 4) == 0))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "line 1: the text is UTF-16; save it as UTF-8");
    return starts_with(&r, "JASC-PAL") ? read_jasc(&r, palette, err) : read_bare(&r, palette, err);
}
