/* Building JSON. A value that is returned is new, for the caller to release, and NULL without memory. */
#ifndef BLITREF_FORMATS_TEXT_JSON_VALUES_H
#define BLITREF_FORMATS_TEXT_JSON_VALUES_H

#include "base/array.h"

#include <jansson.h>

/* null for NULL. Bytes that are not UTF-8, as a path may hold, become '?'. */
json_t *blitref_text_json(const char *text);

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

/* Writes `value` under Jansson's `flags`, and releases it. A failed write is left in the stream. */
blitref_status blitref_json_write(FILE *stream, json_t *value, size_t flags, blitref_error *err);

/* The value's text, under Jansson's `flags`. */
void blitref_append_json(blitref_buffer *text, const json_t *value, size_t flags);

#endif
