/* Growing arrays and strings. */
#ifndef BLITREF_BASE_ARRAY_H
#define BLITREF_BASE_ARRAY_H

#include "base/text.h"

/* Makes room for `needed` items in the array that the pointer at `items_at` holds. On failure it is kept. */
blitref_status blitref_reserve(void *items_at, size_t item_size, size_t *capacity, size_t needed,
                               blitref_error *err);

#define BLITREF_RESERVE(items, capacity, needed, err)                                                \
    blitref_reserve(&(items), sizeof *(items) /* NOLINT(bugprone-sizeof-expression) */, &(capacity), \
                    (needed), (err))

/* A copy for the caller to free, also of no bytes. NULL without memory. */
void *blitref_duplicate(const void *bytes, size_t size);

/* Puts `item` into an array that is in order and keeps only its first `room`. It goes before those whose
 * `field` it has `beaten`, which is a comparison such as `<`. */
#define BLITREF_RANK(items, count, room, item, field, beaten)                        \
    do {                                                                             \
        size_t place_ = (count);                                                     \
        (count) += place_ < (room);                                                  \
        for (; place_ > 0 && (item).field beaten(items)[place_ - 1].field; place_--) \
            if (place_ < (room))                                                     \
                (items)[place_] = (items)[place_ - 1];                               \
        if (place_ < (room))                                                         \
            (items)[place_] = (item);                                                \
    } while (0)

/* Bytes or text that grow at the end. It starts zeroed and is released with free(data).
 * A failed allocation sticks in `failed`, so a writer checks once, at the end. */
typedef struct blitref_buffer {
    char *data; /* followed by a NUL, once anything has been appended */
    size_t size, capacity;
    bool failed;
} blitref_buffer;

void blitref_append(blitref_buffer *buffer, const void *bytes, size_t size);
void blitref_appendf(blitref_buffer *buffer, const char *format, ...) BLITREF_PRINTF(2, 3);
void blitref_vappendf(blitref_buffer *buffer, const char *format, va_list args) BLITREF_PRINTF(2, 0);

/* A new string for the caller to free, or NULL without memory. */
char *blitref_format(const char *format, ...) BLITREF_PRINTF(1, 2);

#endif
