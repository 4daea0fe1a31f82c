/* Reading JSON documents that people write. Every error names its place, as in `elements[3].keys[0].alpha`.
 */
#ifndef BLITREF_FORMATS_TEXT_JSON_H
#define BLITREF_FORMATS_TEXT_JSON_H

#include "base/error.h"

#include <jansson.h>

/* A byte-order mark is skipped, and a key that stands twice is an error. The caller releases `root`. */
blitref_status blitref_json_parse(const char *text, size_t size, json_t **root, blitref_error *err);

/* The file was meant as a JSON object, by its name or by its start, so the parser's error is the one to give.
 */
bool blitref_meant_as_json(const char *path, const uint8_t *data, size_t size);

/* blitref_json_parse for a file, whose path the error names. */
blitref_status blitref_json_load(const char *path, json_t **root, blitref_error *err);

/* A value and the way to it. The root is (blitref_node){.value = root}. */
typedef struct blitref_node {
    json_t *value;                     /* NULL: the field is absent */
    const struct blitref_node *parent; /* must outlive this node */
    const char *field;                 /* NULL for an item of an array */
    size_t index;
} blitref_node;

blitref_node blitref_node_field(const blitref_node *object, const char *field);
blitref_node blitref_node_item(const blitref_node *array, size_t index);

/* Puts the node's place before the message if `status` is a failure. Returns it, with a wrong argument
 * turned into BLITREF_ERR_FORMAT, since it came from the file. */
blitref_status blitref_node_locate(const blitref_node *node, blitref_status status, blitref_error *err);

#define blitref_node_fail(node, err, ...)                                                      \
    (blitref_node_locate((node), blitref_fail((err), BLITREF_ERR_FORMAT, __VA_ARGS__), (err)), \
     BLITREF_ERR_FORMAT)

/* "expected WHAT, found ...". Always returns BLITREF_ERR_FORMAT. */
blitref_status blitref_node_expected(const blitref_node *node, const char *what, blitref_error *err);

/* The node is an object with no field outside `fields`, a list that ends with NULL. */
blitref_status blitref_node_object(const blitref_node *node, const char *const *fields, blitref_error *err);
blitref_status blitref_node_require(const blitref_node *object, const char *field, blitref_error *err);

/* Each of these leaves its result alone if the node is absent. */
blitref_status blitref_node_array(const blitref_node *node, size_t *count, blitref_error *err);
blitref_status blitref_node_string(const blitref_node *node, const char **text, blitref_error *err);
blitref_status blitref_node_bool(const blitref_node *node, bool *flag, blitref_error *err);
blitref_status blitref_node_number(const blitref_node *node, double low, double high, double *number,
                                   blitref_error *err);
blitref_status blitref_node_integer(const blitref_node *node, int64_t low, int64_t high, int64_t *integer,
                                    blitref_error *err);
/* An array of exactly `count` values. */
blitref_status blitref_node_numbers(const blitref_node *node, size_t count, double low, double high,
                                    double *numbers, blitref_error *err);
blitref_status blitref_node_integers(const blitref_node *node, size_t count, int64_t low, int64_t high,
                                     int64_t *integers, blitref_error *err);
/* "#rrggbb"; the colour's alpha is kept. */
blitref_status blitref_node_color(const blitref_node *node, blitref_color *color, blitref_error *err);
/* One of `names`, as blitref_name_lookup finds it. */
blitref_status blitref_node_choice(const blitref_node *node, const char *const *names, size_t count,
                                   size_t *index, blitref_error *err);

/* The same, on a field of an object: BLITREF_FIELD(number, object, "rate", 0, 1000, &rate, err). */
#define BLITREF_FIELD(type, object, field, ...) \
    blitref_node_##type((const blitref_node[]){blitref_node_field((object), (field))}, __VA_ARGS__)

#endif
