#include "formats/text/json.h"

#include "base/array.h"
#include "base/image.h"
#include "base/names.h"
#include "blitref/files.h"
#include "formats/files/file.h"
#include "formats/files/path.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A value of three bytes can take hundreds in memory, so they are counted before any is made. */
static size_t count_values(const char *text, size_t size) {
    size_t count = 1;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        quoted ^= text[i] == '"';
        count += !quoted && (text[i] == ',' || text[i] == '[' || text[i] == '{');
        i += text[i] == '\\';
    }
    return count;
}

blitref_status blitref_json_parse(const char *text, size_t size, json_t **root, blitref_error *err) {
    *root = NULL;
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "line 1: the text is UTF-16; save it as UTF-8");
    const size_t mark = blitref_mark_bytes(text, size);
    if (size >= BLITREF_MAX_JSON_VALUES && count_values(text, size) > BLITREF_MAX_JSON_VALUES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d JSON values",
                            BLITREF_MAX_JSON_VALUES);
    json_error_t error;
    errno = 0;
    *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    if (*root)
        return BLITREF_OK;
    if (errno == ENOMEM) /* Jansson reports it as bad text, or not at all */
        return blitref_fail_memory(err);
    return blitref_fail(err, BLITREF_ERR_FORMAT, "line %d, column %d: not valid JSON: %s%s", error.line,
                        error.column, error.text,
                        json_error_code(&error) == json_error_invalid_utf8 ? "; save the file as UTF-8" : "");
}

bool blitref_meant_as_json(const char *path, const uint8_t *data, size_t size) {
    size_t start = blitref_mark_bytes(data, size);
    while (start < size && data[start] && strchr(" \t\r\n", data[start]))
        start++;
    return blitref_path_has_extension(path, ".json") || (start < size && data[start] == '{');
}

blitref_status blitref_json_load(const char *path, json_t **root, blitref_error *err) {
    *root = NULL;
    blitref_buffer text;
    BLITREF_TRY(blitref_file_read(path, BLITREF_MAX_JSON_BYTES, &text, err));
    const blitref_status status = blitref_json_parse(text.data, text.size, root, err);
    free(text.data);
    return blitref_locate(err, status, "%s", path);
}

blitref_node blitref_node_field(const blitref_node *object, const char *field) {
    return (blitref_node){json_object_get(object->value, field), object, field, 0};
}

blitref_node blitref_node_item(const blitref_node *array, size_t index) {
    return (blitref_node){json_array_get(array->value, index), array, NULL, index};
}

static void append_place(blitref_buffer *place, const blitref_node *node) {
    if (!node->parent)
        return;
    append_place(place, node->parent);
    if (node->field)
        blitref_appendf(place, "%s%.100s", place->size ? "." : "", node->field);
    else
        blitref_appendf(place, "[%zu]", node->index);
}

/* People find an item of a long list by its name, not by counting. */
static const char *nearest_name(const blitref_node *node) {
    for (; node->parent; node = node->parent) {
        const char *name = json_string_value(json_object_get(node->value, "name"));
        if (name && !node->field)
            return name;
    }
    return NULL;
}

blitref_status blitref_node_locate(const blitref_node *node, blitref_status status, blitref_error *err) {
    if (status == BLITREF_OK)
        return status;
    status = status == BLITREF_ERR_ARGUMENT ? BLITREF_ERR_FORMAT : status;
    if (err)
        err->status = status;
    blitref_buffer place = {0};
    append_place(&place, node);
    const char *name = nearest_name(node);
    if (name)
        blitref_appendf(&place, " (in \"%.100s\")", name);
    if (place.data)
        blitref_error_prefix(err, "%s", place.data);
    free(place.data);
    return status;
}

blitref_status blitref_node_expected(const blitref_node *node, const char *what, blitref_error *err) {
    char *found = json_dumps(node->value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    blitref_error_set(err, BLITREF_ERR_FORMAT, "expected %s, found %.60s%s", what, found ? found : "nothing",
                      found && strlen(found) > 60 ? "..." : "");
    free(found);
    return blitref_node_locate(node, BLITREF_ERR_FORMAT, err);
}

blitref_status blitref_node_object(const blitref_node *node, const char *const *fields, blitref_error *err) {
    if (!json_is_object(node->value))
        return blitref_node_expected(node, "an object", err);
    for (void *at = json_object_iter(node->value); at; at = json_object_iter_next(node->value, at)) {
        blitref_nearest nearest = {.typed = json_object_iter_key(at)};
        const char *const *known = fields;
        while (*known && strcmp(*known, nearest.typed) != 0)
            known++;
        if (*known)
            continue;
        for (known = fields; *known; known++)
            blitref_nearest_offer(&nearest, *known);
        return blitref_node_locate(node, blitref_fail_unknown(err, BLITREF_ERR_FORMAT, "field", &nearest),
                                   err);
    }
    return BLITREF_OK;
}

blitref_status blitref_node_require(const blitref_node *object, const char *field, blitref_error *err) {
    if (!json_object_get(object->value, field))
        return blitref_node_fail(object, err, "the field \"%s\" is required", field);
    return BLITREF_OK;
}

blitref_status blitref_node_array(const blitref_node *node, size_t *count, blitref_error *err) {
    if (!node->value)
        return BLITREF_OK;
    if (!json_is_array(node->value))
        return blitref_node_expected(node, "an array", err);
    *count = json_array_size(node->value);
    return BLITREF_OK;
}

blitref_status blitref_node_string(const blitref_node *node, const char **text, blitref_error *err) {
    if (!node->value)
        return BLITREF_OK;
    if (!json_is_string(node->value))
        return blitref_node_expected(node, "a string", err);
    *text = json_string_value(node->value);
    return BLITREF_OK;
}

blitref_status blitref_node_bool(const blitref_node *node, bool *flag, blitref_error *err) {
    if (!node->value)
        return BLITREF_OK;
    if (!json_is_boolean(node->value))
        return blitref_node_expected(node, "true or false", err);
    *flag = json_is_true(node->value);
    return BLITREF_OK;
}

static blitref_status read_number(const blitref_node *node, double low, double high, bool whole,
                                  double *number, blitref_error *err) {
    const double value = json_number_value(node->value);
    if (json_is_number(node->value) && value >= low && value <= high && (!whole || value == floor(value))) {
        *number = value;
        return BLITREF_OK;
    }
    char *what = blitref_format("a %snumber from %.15g to %.15g", whole ? "whole " : "", low, high);
    const blitref_status status = what ? blitref_node_expected(node, what, err) : blitref_fail_memory(err);
    free(what);
    return status;
}

blitref_status blitref_node_number(const blitref_node *node, double low, double high, double *number,
                                   blitref_error *err) {
    return node->value ? read_number(node, low, high, false, number, err) : BLITREF_OK;
}

blitref_status blitref_node_integer(const blitref_node *node, int64_t low, int64_t high, int64_t *integer,
                                    blitref_error *err) {
    if (!node->value)
        return BLITREF_OK;
    const double exact = 0x1p53; /* beyond this a double skips whole numbers */
    double number = 0;
    BLITREF_TRY(read_number(node, fmax((double)low, -exact), fmin((double)high, exact), true, &number, err));
    *integer = (int64_t)number;
    return BLITREF_OK;
}

static blitref_status check_length(const blitref_node *node, size_t count, blitref_error *err) {
    if (!node->value || json_array_size(node->value) == count)
        return BLITREF_OK;
    char what[64];
    snprintf(what, sizeof what, "an array of %zu numbers", count);
    return blitref_node_expected(node, what, err);
}

blitref_status blitref_node_numbers(const blitref_node *node, size_t count, double low, double high,
                                    double *numbers, blitref_error *err) {
    BLITREF_TRY(check_length(node, count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(node, i);
        BLITREF_TRY(blitref_node_number(&item, low, high, &numbers[i], err));
    }
    return BLITREF_OK;
}

blitref_status blitref_node_integers(const blitref_node *node, size_t count, int64_t low, int64_t high,
                                     int64_t *integers, blitref_error *err) {
    BLITREF_TRY(check_length(node, count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(node, i);
        BLITREF_TRY(blitref_node_integer(&item, low, high, &integers[i], err));
    }
    return BLITREF_OK;
}

blitref_status blitref_node_color(const blitref_node *node, blitref_color *color, blitref_error *err) {
    if (!node->value)
        return BLITREF_OK;
    const char *text = json_string_value(node->value);
    if (!text || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7] != '\0')
        return blitref_node_expected(node, "a colour as \"#rrggbb\"", err);
    *color = blitref_color_from_argb((uint32_t)color->a << 24 | (uint32_t)strtoul(text + 1, NULL, 16));
    return BLITREF_OK;
}

blitref_status blitref_node_choice(const blitref_node *node, const char *const *names, size_t count,
                                   size_t *index, blitref_error *err) {
    const char *text = NULL;
    BLITREF_TRY(blitref_node_string(node, &text, err));
    return text ? blitref_node_locate(node, blitref_name_lookup(text, names, count, "value", index, err), err)
                : BLITREF_OK;
}
