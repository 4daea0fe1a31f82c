/* The checked byte reader of every binary format. Failure sticks: a parser reads a whole header, gets
 * zeros past the end, and tests `overrun` once before it trusts any field. */
#ifndef BLITREF_BASE_READER_H
#define BLITREF_BASE_READER_H

#include "base/error.h"

typedef struct blitref_reader {
    const uint8_t *data;
    size_t size, pos; /* after an overrun, `pos` is where the failed read began */
    bool big_endian;
    bool overrun;
} blitref_reader;

static inline size_t blitref_remaining(const blitref_reader *r) {
    return r->overrun ? 0 : r->size - r->pos;
}

static inline const uint8_t *blitref_take(blitref_reader *r, size_t count) {
    if (r->overrun || count > r->size - r->pos) {
        r->overrun = true;
        return NULL;
    }
    r->pos += count;
    return r->data + (r->pos - count);
}

static inline void blitref_seek(blitref_reader *r, size_t pos) {
    if (r->overrun)
        return;
    r->overrun = pos > r->size;
    r->pos = pos;
}

/* An unsigned integer of one to four bytes. */
static inline uint32_t blitref_unpack(const uint8_t *bytes, size_t count, bool big_endian) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    return value;
}

static inline uint32_t blitref_read_uint(blitref_reader *r, size_t count) {
    const uint8_t *bytes = blitref_take(r, count);
    return bytes ? blitref_unpack(bytes, count, r->big_endian) : 0;
}

static inline uint8_t blitref_read_u8(blitref_reader *r) {
    return (uint8_t)blitref_read_uint(r, 1);
}

static inline uint16_t blitref_read_u16(blitref_reader *r) {
    return (uint16_t)blitref_read_uint(r, 2);
}

static inline uint32_t blitref_read_u32(blitref_reader *r) {
    return blitref_read_uint(r, 4);
}

static inline int32_t blitref_read_i32(blitref_reader *r) {
    return (int32_t)blitref_read_uint(r, 4);
}

/* An error if the reader ran out while it read `what`. */
static inline blitref_status blitref_reader_check(const blitref_reader *r, const char *what,
                                                  blitref_error *err) {
    if (r->overrun)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "byte %zu: %s is cut off; the data ends at byte %zu",
                            r->pos, what, r->size);
    return BLITREF_OK;
}

#endif
