#include "base/array.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_reserve(void *items_at, size_t item_size, size_t *capacity, size_t needed,
                               blitref_error *err) {
    if (needed <= *capacity)
        return BLITREF_OK;
    if (needed > SIZE_MAX / 2 / item_size)
        return blitref_fail_memory(err);
    const size_t grown = needed > *capacity * 2 ? needed : *capacity * 2;
    void *items;
    memcpy(&items, items_at, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items)
        return blitref_fail_memory(err);
    memcpy(items_at, &items, sizeof items);
    *capacity = grown;
    return BLITREF_OK;
}

/* The place for `size` more bytes, already ended by a NUL. */
static char *extend(blitref_buffer *buffer, size_t size) {
    if (buffer->failed ||
        BLITREF_RESERVE(buffer->data, buffer->capacity, buffer->size + size + 1, NULL) != BLITREF_OK) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void *blitref_duplicate(const void *bytes, size_t size) {
    void *copy = malloc(size + !size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

void blitref_append(blitref_buffer *buffer, const void *bytes, size_t size) {
    char *end = extend(buffer, size);
    if (end && size)
        memcpy(end, bytes, size);
}

void blitref_vappendf(blitref_buffer *buffer, const char *format, va_list args) {
    va_list measured;
    va_copy(measured, args);
    const int length = blitref_vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    buffer->failed |= length < 0;
    char *end = extend(buffer, (size_t)length);
    if (end)
        blitref_vsnprintf(end, (size_t)length + 1, format, args);
}

void blitref_appendf(blitref_buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    blitref_vappendf(buffer, format, args);
    va_end(args);
}

char *blitref_format(const char *format, ...) {
    blitref_buffer buffer = {0};
    va_list args;
    va_start(args, format);
    blitref_vappendf(&buffer, format, args);
    va_end(args);
    return buffer.data;
}
