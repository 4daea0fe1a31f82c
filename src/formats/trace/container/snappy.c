#include "formats/trace/container/snappy.h"

#include "base/reader.h"

/* No element of the format gives more than 64 bytes for 3. */
enum { MAX_EXPANSION = 22, LITERAL = 0, SHORT_COPY = 1, COPY = 2, LONGEST_INLINE_LITERAL = 60 };

enum { WORD = 16, LONGEST_COPY = 64, SLACK = LONGEST_COPY + 2 * WORD };

/* False for an element that does not fit. */
static bool decode_element(blitref_reader *in, blitref_buffer *out, size_t room) {
    const size_t tag = blitref_read_uint(in, 1), kind = tag & 3;
    size_t length = (tag >> 2) + 1;
    if (kind == LITERAL) {
        if (length > LONGEST_INLINE_LITERAL)
            length = (size_t)blitref_read_uint(in, length - LONGEST_INLINE_LITERAL) + 1;
        const size_t left = in->overrun ? 0 : in->size - in->pos, held = length < left ? length : left;
        if (held > room - out->size)
            return false;
        memcpy(out->data + out->size, in->data + in->pos, held);
        out->size += held;
        blitref_take(in, length);
        return true;
    }
    size_t distance = blitref_read_uint(in, kind == SHORT_COPY ? 1 : kind == COPY ? 2 : 4);
    if (kind == SHORT_COPY) {
        distance |= tag >> 5 << 8;
        length = (tag >> 2 & 7) + 4;
    }
    if (in->overrun)
        return true;
    if (distance == 0 || distance > out->size || length > room - out->size)
        return false;
    char *to = out->data + out->size;
    const char *from = to - distance;
    for (size_t i = 0; i < length; i++)
        to[i] = from[i];
    out->size += length;
    return true;
}

/* Decodes elements while both ends are far enough away for whole words to be copied past them. It stops
 * before any element that needs care. */
static void decode_quickly(blitref_reader *in, blitref_buffer *out, size_t room) {
    if (in->overrun || in->size - in->pos < SLACK || room - out->size < SLACK)
        return;
    const uint8_t *from = in->data + in->pos, *last_from = in->data + in->size - SLACK;
    char *const start = out->data, *to = start + out->size, *const last_to = start + room - SLACK;
    while (from <= last_from && to <= last_to) {
        const size_t tag = from[0], kind = tag & 3;
        size_t length = (tag >> 2) + 1;
        if (kind == LITERAL) {
            if (length > LONGEST_INLINE_LITERAL)
                break;
            memcpy(to, from + 1, WORD);
            if (length > WORD)
                memcpy(to + WORD, from + 1 + WORD, LONGEST_COPY - WORD);
            from += 1 + length;
            to += length;
            continue;
        }
        const size_t distance = from[1] | (kind == SHORT_COPY ? tag >> 5 : from[2]) << 8;
        length = kind == SHORT_COPY ? (tag >> 2 & 7) + 4 : length;
        if (kind > COPY || distance - 1 >= (size_t)(to - start))
            break;
        /* A pattern that is shorter than a word doubles with each move. */
        const char *source = to - distance;
        for (char *at = to; at < to + length;) {
            const size_t step = at - source < WORD ? (size_t)(at - source) : WORD;
            memmove(at, source, WORD);
            at += step;
            source += step == WORD ? WORD : 0;
        }
        from += 1 + kind;
        to += length;
    }
    in->pos = (size_t)(from - in->data);
    out->size = (size_t)(to - start);
}

blitref_status blitref_snappy_decode(const uint8_t *data, size_t size, bool cut, blitref_buffer *out,
                                     blitref_error *err) {
    blitref_reader in = {data, size};
    uint64_t declared = 0;
    for (size_t shift = 0, byte = 0x80; byte & 0x80 && shift < 35; shift += 7) {
        byte = blitref_read_uint(&in, 1);
        declared |= (uint64_t)(byte & 0x7f) << shift;
    }
    const size_t room = declared < size * MAX_EXPANSION ? (size_t)declared : size * MAX_EXPANSION;
    BLITREF_TRY(BLITREF_RESERVE(out->data, out->capacity, room + 1, err));
    out->size = 0;
    bool sound = true;
    while (sound && !in.overrun && in.pos < size) {
        decode_quickly(&in, out, room);
        sound = decode_element(&in, out, room);
    }
    if (!sound || (!cut && (in.overrun || out->size != declared)))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the Snappy data is damaged");
    return BLITREF_OK;
}
