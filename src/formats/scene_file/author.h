/* The state of a scene file's writer, and small steps that its parts share. */
#ifndef BLITREF_FORMATS_SCENE_FILE_AUTHOR_H
#define BLITREF_FORMATS_SCENE_FILE_AUTHOR_H

#include "formats/text/json_values.h"
#include "scene/scene.h"

typedef struct author {
    const blitref_scene *scene;
    json_t **owners; /* by element id, and 0 for the scene; each is held by the one around it */
    char **sprite_names, **font_names; /* made unique, as the keys of an object must be */
    bool failed;                       /* it sticks: memory ran out, or a name is not UTF-8 */
} author;

static inline void put(author *a, json_t *object, const char *field, json_t *value) {
    a->failed |= json_object_set_new(object, field, value) != 0;
}

/* Appends to the array `field`, which is made if need be. */
static inline void push(author *a, json_t *object, const char *field, json_t *item) {
    if (!json_object_get(object, field))
        put(a, object, field, json_array());
    a->failed |= json_array_append_new(json_object_get(object, field), item) != 0;
}

static inline json_t *numbers(const double *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = blitref_json_push(array, blitref_number_json(values[i]));
    return array;
}

static inline json_t *pair(double x, double y) {
    return numbers((const double[]){x, y}, 2);
}

static inline void put_changed(author *a, json_t *object, const char *field, double value, double otherwise) {
    if (value != otherwise)
        put(a, object, field, blitref_number_json(value));
}

/* The element's "keys", or its "tracks". */
void blitref_write_keys(author *a, json_t *entry, const blitref_element *element);

/* Its corner colours, mesh, sampler and light. */
void blitref_write_shape(author *a, json_t *entry, const blitref_element_desc *desc);

/* The scene's "fonts", each as a table of the sprites that it has. */
void blitref_write_fonts(author *a, json_t *root);
void blitref_write_text(author *a, json_t *entry, const blitref_text_desc *text);

#endif
