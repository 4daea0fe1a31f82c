#include "formats/text/json_values.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *blitref_text_json(const char *text) {
    if (!text)
        return json_null();
    errno = 0;
    json_t *string = json_string(text);
    char *ascii = string || errno == ENOMEM ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *c = ascii; *c; c++)
        if ((uint8_t)*c >= 0x80)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *blitref_vphrase(const char *format, va_list args) {
    blitref_buffer text = {0};
    blitref_vappendf(&text, format, args);
    json_t *phrase = text.failed ? NULL : blitref_text_json(text.data);
    free(text.data);
    return phrase;
}

json_t *blitref_phrase(const char *format, ...) {
    va_list args;
    va_start(args, format);
    json_t *phrase = blitref_vphrase(format, args);
    va_end(args);
    return phrase;
}

bool blitref_is_utf8(const char *text) {
    errno = 0;
    json_t *string = json_string(text);
    const bool valid = string || errno == ENOMEM;
    json_decref(string);
    return valid;
}

json_t *blitref_number_json(double number) {
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

json_t *blitref_rgb_json(blitref_color color) {
    return json_sprintf("#%02x%02x%02x", color.r, color.g, color.b);
}

json_t *blitref_rgba_json(blitref_color color) {
    return json_pack("[iiii]", color.r, color.g, color.b, color.a);
}

json_t *blitref_box_json(blitref_box box) {
    return json_pack("[iiii]", box.x, box.y, box.width, box.height);
}

json_t *blitref_json_push(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *blitref_json_set(json_t *object, const char *field, json_t *value) {
    if (json_object_set_new(object, field, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *blitref_json_merge(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* Not json_object_update_missing, which ignores a failed allocation. */
json_t *blitref_json_fill(json_t *object, json_t *more) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_object_del(more, json_object_iter_key(at));
    return blitref_json_merge(object, more);
}

json_t *blitref_json_optional(json_t *object, const char *field) {
    if (json_is_null(json_object_get(object, field)))
        json_object_del(object, field);
    return object;
}

blitref_status blitref_json_write(FILE *stream, json_t *value, size_t flags, blitref_error *err) {
    const bool whole = value && (json_dumpf(value, stream, flags) == 0 || ferror(stream));
    json_decref(value);
    return whole ? BLITREF_OK : blitref_fail_memory(err);
}

static int append_text(const char *text, size_t size, void *buffer) {
    blitref_append(buffer, text, size);
    return 0;
}

void blitref_append_json(blitref_buffer *text, const json_t *value, size_t flags) {
    if (json_dump_callback(value, append_text, text, JSON_ENCODE_ANY | flags) != 0)
        text->failed = true;
}
