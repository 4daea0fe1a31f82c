/* Building JSON. A value that is returned is new, for the caller to release, and NULL without memory. */
#ifndef BLITREF_FORMATS_TEXT_JSON_VALUES_H
#define BLITREF_FORMATS_TEXT_JSON_VALUES_H

#include "base/array.h"
#include "base/text.h"

#include <jansson.h>
#include <string.h>

/* null for NULL. Bytes that are not UTF-8, as a path may hold, become '?'. */
json_t *blitref_text_json(const char *text);

/* The same for formatted text. */
json_t *blitref_phrase(const char *format, ...) BLITREF_PRINTF(1, 2);
json_t *blitref_vphrase(const char *format, va_list args) BLITREF_PRINTF(1, 0);

/* False only if it is known not to be, which takes memory to find out. */
bool blitref_is_utf8(const char *text);

/* An integer if it is whole; null if it is not finite. */
json_t *blitref_number_json(double number);

/* "#rrggbb". */
json_t *blitref_rgb_json(blitref_color color);

/* [r, g, b, a]. */
json_t *blitref_rgba_json(blitref_color color);

/* [x, y, width, height]. */
json_t *blitref_box_json(blitref_box box);

/* Appends `item` and gives the array. If either is NULL, or the append fails, releases both and gives NULL.
 */
json_t *blitref_json_push(json_t *array, json_t *item);

/* The same for a field of an object. */
json_t *blitref_json_set(json_t *object, const char *field, json_t *value);

/* The same for the fields of the object `more`. */
json_t *blitref_json_merge(json_t *object, json_t *more);

/* The same for those that `object` lacks. */
json_t *blitref_json_fill(json_t *object, json_t *more);

/* Takes `field` out if it is null, and gives the object. Not json_pack's '*', which also leaves out a value
 * that there was no memory for. */
json_t *blitref_json_optional(json_t *object, const char *field);

/* Reading a field of an object that blitref made. One that is absent or null gives NULL, 0 or false. */
static inline const char *blitref_text_at(const json_t *object, const char *field) {
    return json_string_value(json_object_get(object, field));
}

static inline double blitref_number_at(const json_t *object, const char *field) {
    return json_number_value(json_object_get(object, field));
}

static inline bool blitref_true_at(const json_t *object, const char *field) {
    return json_is_true(json_object_get(object, field));
}

static inline bool blitref_text_is(const json_t *object, const char *field, const char *text) {
    const char *found = blitref_text_at(object, field);
    return found && strcmp(found, text) == 0;
}

/* Item `index` of the array in `field`; NULL past the last. */
static inline json_t *blitref_item_at(const json_t *object, const char *field, size_t index) {
    return json_array_get(json_object_get(object, field), index);
}

/* Writes `value` under Jansson's `flags`, and releases it. A failed write is left in the stream. */
blitref_status blitref_json_write(FILE *stream, json_t *value, size_t flags, blitref_error *err);

/* The value's text, under Jansson's `flags`. */
void blitref_append_json(blitref_buffer *text, const json_t *value, size_t flags);

#endif
