/* The keys to fit against, from text or from an element. */
#include "scene/keys.h"
#include "base/array.h"
#include "base/names.h"
#include "blitref/fit.h"
#include "formats/text/number.h"
#include "verify/fit/keys.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS ",; \t\r\n"

static const char *const fields[BLITREF_POSE_FIELDS] = {"alpha",  "x",   "y",     "scale_x", "scale_y",
                                                        "rotate", "red", "green", "blue"};

static blitref_status read_keys(const char *text, blitref_fit_keys *keys, blitref_error *err) {
    size_t capacity = 0;
    for (const char *at = text; *(at += strspn(at, SEPARATORS));) {
        blitref_fit_key key;
        const char *colon = blitref_read_number(at, &key.t), *end = NULL;
        if (colon && colon[strspn(colon, " ")] == ':')
            end = blitref_read_number(colon + strspn(colon, " ") + 1, &key.value);
        if (!end || !strchr(SEPARATORS, *end))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "key %zu: expected TICK:VALUE, found \"%.*s\"",
                                keys->count + 1, (int)strcspn(at, ",;\r\n"), at);
        BLITREF_TRY(BLITREF_RESERVE(keys->items, capacity, keys->count + 1, err));
        keys->items[keys->count++] = key;
        at = end;
    }
    return BLITREF_OK;
}

blitref_status blitref_fit_keys_parse(const char *text, blitref_fit_keys *keys, blitref_error *err) {
    *keys = (blitref_fit_keys){0};
    const blitref_status status = read_keys(text, keys, err);
    if (status != BLITREF_OK)
        blitref_fit_keys_free(keys);
    return status;
}

static blitref_status changing_field(const blitref_element_desc *element, size_t *field, blitref_error *err) {
    size_t found = 0;
    for (size_t f = 0; f < BLITREF_COUNT(fields); f++) {
        if (!blitref_keys_change(element, f))
            continue;
        if (found++)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "the keys of \"%s\" change both %s and %s; choose with --field",
                                element->name, fields[*field], fields[f]);
        *field = f;
    }
    return found
               ? BLITREF_OK
               : blitref_fail(err, BLITREF_ERR_ARGUMENT, "the keys of \"%s\" change nothing", element->name);
}

blitref_status blitref_fit_keys_of(const blitref_scene *scene, uint32_t element, const char *field,
                                   blitref_fit_keys *keys, blitref_error *err) {
    *keys = (blitref_fit_keys){0};
    const blitref_element_desc *desc = blitref_scene_element(scene, element);
    if (!desc)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the scene has no element %u", element);
    size_t index = 0;
    BLITREF_TRY(field ? blitref_name_lookup(field, fields, BLITREF_COUNT(fields), "field", &index, err)
                      : changing_field(desc, &index, err));
    keys->items = calloc(desc->key_count + 1, sizeof *keys->items);
    if (!keys->items)
        return blitref_fail_memory(err);
    for (const blitref_key *key = desc->keys; key && key < desc->keys + desc->key_count; key++)
        if (blitref_key_sets(key, index))
            keys->items[keys->count++] = (blitref_fit_key){key->t, blitref_pose_field(&key->pose, index)};
    return BLITREF_OK;
}

void blitref_fit_keys_free(blitref_fit_keys *keys) {
    if (!keys)
        return;
    free(keys->items);
    *keys = (blitref_fit_keys){0};
}
