/* Knowing a file by its first four bytes. */
#ifndef BLITREF_FORMATS_SYLPHEED_MAGIC_H
#define BLITREF_FORMATS_SYLPHEED_MAGIC_H

#include "base/reader.h"
#include "blitref/sylpheed.h"
#include "formats/sylpheed/fields.h"

#include <string.h>

enum { BLITREF_MAGIC_BYTES = 4, BLITREF_OLD_WIDTH = 640, BLITREF_OLD_HEIGHT = 480 };

static inline bool blitref_has_magic(const uint8_t *data, size_t size, const char *magic) {
    return size >= BLITREF_MAGIC_BYTES && memcmp(data, magic, BLITREF_MAGIC_BYTES) == 0;
}

static inline bool blitref_is_archive(const uint8_t *data, size_t size) {
    return blitref_has_magic(data, size, "IPFB");
}

static inline bool blitref_is_table(const uint8_t *data, size_t size) {
    return blitref_has_magic(data, size, "IDXD") || blitref_has_magic(data, size, "IXUD");
}

static inline bool blitref_is_font(const uint8_t *data, size_t size) {
    return blitref_has_magic(data, size, "LSTA");
}

static inline bool blitref_is_layout(const uint8_t *data, size_t size) {
    return blitref_has_magic(data, size, "RATC") || blitref_has_magic(data, size, "RATB") ||
           blitref_has_magic(data, size, "RAT@");
}

bool blitref_is_bitmap(const uint8_t *data, size_t size);

#define blitref_fail_at(err, offset, format, ...) \
    blitref_fail((err), BLITREF_ERR_FORMAT, "byte %zu: " format, (size_t)(offset), __VA_ARGS__)

static inline blitref_status blitref_fail_magic(blitref_error *err, const char *what) {
    return blitref_fail_at(err, 0, "this is not the magic of %s", what);
}

/* Reads a count of things that take at least `each` bytes, and refuses one that the data cannot hold. */
static inline blitref_status blitref_read_count(blitref_reader *r, size_t each, size_t limit,
                                                const char *what, size_t *count, blitref_error *err) {
    const size_t at = r->pos, stated = blitref_read_u32(r);
    BLITREF_TRY(blitref_reader_check(r, "a count", err));
    if (stated > blitref_remaining(r) / each)
        return blitref_fail_at(err, at, "%zu %s do not fit; the data ends at byte %zu", stated, what,
                               r->size);
    if (stated > limit)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "byte %zu: %zu %s; the limit is %zu", at, stated, what,
                            limit);
    *count = stated;
    return BLITREF_OK;
}

/* A size, then that many bytes. */
static inline blitref_embedded blitref_read_embedded(blitref_reader *r) {
    const size_t size = blitref_read_u32(r), offset = r->pos;
    return (blitref_embedded){blitref_take(r, size), offset, size};
}

#endif
