/* The fields that a game's layout needs: clocks, followers, assumptions and caveats. */
#include "base/names.h"
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"
#include "scene/assumptions.h"

#include <string.h>

blitref_status blitref_read_clock(const blitref_node *owner, blitref_clock *clock, blitref_error *err) {
    static const char *const fields[] = {"rate", "repeats", "loop", "wait", "end", NULL};
    const blitref_node node = blitref_node_field(owner, "clock");
    if (!node.value)
        return BLITREF_OK;
    /* The scene's own clock has the scene's rate, and does not repeat. */
    BLITREF_TRY(blitref_node_object(&node, owner->parent ? fields : fields + 2, err));
    BLITREF_TRY(blitref_node_require(&node, "end", err));
    BLITREF_TRY(BLITREF_FIELD(number, &node, "end", 0.001, BLITREF_MAX_TICK, &clock->end, err));
    clock->wait = clock->end;
    BLITREF_TRY(BLITREF_FIELD(number, &node, "wait", 0, BLITREF_MAX_TICK, &clock->wait, err));
    BLITREF_TRY(BLITREF_FIELD(number, &node, "rate", 0.001, 1e6, &clock->rate, err));
    BLITREF_TRY(BLITREF_FIELD(number, &node, "loop", 0.001, UINT32_MAX, &clock->loop, err));
    return BLITREF_FIELD(bool, &node, "repeats", &clock->repeats, err);
}

blitref_status blitref_read_readings(const blitref_node *owner, blitref_readings *readings,
                                     blitref_error *err) {
    const blitref_node node = blitref_node_field(owner, "assume");
    if (node.value && !json_is_object(node.value))
        return blitref_node_expected(&node, "an object with a reading for each assumption", err);
    for (void *at = json_object_iter(node.value); at; at = json_object_iter_next(node.value, at)) {
        const blitref_node field = blitref_node_field(&node, json_object_iter_key(at));
        const char *reading = "";
        BLITREF_TRY(blitref_node_string(&field, &reading, err));
        BLITREF_TRY(
            blitref_node_locate(&field, blitref_readings_choose(readings, field.field, reading, err), err));
    }
    return BLITREF_OK;
}

blitref_status blitref_read_timeline(const blitref_node *root, const blitref_load_options *options,
                                     blitref_scene_desc *desc, blitref_error *err) {
    size_t interpolation = BLITREF_INTERPOLATE_EXACT;
    int64_t hold = 0;
    BLITREF_TRY(BLITREF_FIELD(choice, root, "interpolation", blitref_interpolation_names,
                              BLITREF_COUNT(blitref_interpolation_names), &interpolation, err));
    BLITREF_TRY(BLITREF_FIELD(integer, root, "hold", 0, BLITREF_MAX_TICK, &hold, err));
    BLITREF_TRY(blitref_read_clock(root, &desc->clock, err));
    BLITREF_TRY(blitref_read_readings(root, &desc->assume, err));
    for (size_t id = 0; id < BLITREF_MAX_ASSUMPTIONS; id++)
        if (options->assume.chosen[id])
            desc->assume.chosen[id] = options->assume.chosen[id];
    desc->interpolation = (blitref_interpolation)interpolation;
    desc->hold = options->hold ? options->hold : (int32_t)hold;
    desc->length += desc->length && desc->length > hold ? desc->hold - hold : 0;
    desc->at_rest = options->at_rest;
    return BLITREF_OK;
}

static blitref_status read_caveat(blitref_scene *scene, const blitref_node *node, uint32_t element,
                                  blitref_error *err) {
    blitref_caveat caveat = {.name = "", .element = element};
    bool unknown = false;
    BLITREF_TRY(
        blitref_node_object(node, (const char *const[]){"name", "value", "text", "unknown", NULL}, err));
    BLITREF_TRY(blitref_node_require(node, "name", err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "name", &caveat.name, err));
    const blitref_assumption_id id = blitref_assumption_named(caveat.name);
    const blitref_assumption *known = blitref_assumption_at(id);
    const blitref_readings assume = blitref_scene_describe(scene).assume;
    if (known)
        caveat = blitref_assumed(&(blitref_readings){{0}}, id, element);
    else
        BLITREF_TRY(blitref_node_require(node, "text", err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "value", &caveat.value, err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "text", &caveat.text, err));
    BLITREF_TRY(BLITREF_FIELD(bool, node, "unknown", &unknown, err));
    if (known && known->on_reading && assume.chosen[id] && !blitref_reading_is(&assume, id, caveat.value))
        return blitref_node_fail(node, err,
                                 "this scene was exported with %s=%s; for %s, use the game's own file",
                                 caveat.name, caveat.value, blitref_reading(&assume, id));
    caveat.kind = unknown ? BLITREF_CAVEAT_UNKNOWN : BLITREF_CAVEAT_ASSUMPTION;
    return blitref_scene_add_caveat(scene, &caveat, err);
}

blitref_status blitref_read_caveats(blitref_scene *scene, const blitref_node *owner, uint32_t element,
                                    blitref_error *err) {
    const blitref_node array = blitref_node_field(owner, "caveats");
    size_t count = 0;
    BLITREF_TRY(blitref_node_array(&array, &count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(&array, i);
        BLITREF_TRY(read_caveat(scene, &item, element, err));
    }
    return BLITREF_OK;
}

/* `ids` holds each sibling's id by its name, and 0 for a name that two of them have. */
static blitref_status follow(blitref_scene *scene, const blitref_node *element, uint32_t id, json_t *ids,
                             blitref_error *err) {
    const blitref_node node = blitref_node_field(element, "follows");
    blitref_nearest nearest = {0};
    BLITREF_TRY(blitref_node_string(&node, &nearest.typed, err));
    if (!nearest.typed)
        return BLITREF_OK;
    const json_t *leader = json_object_get(ids, nearest.typed);
    for (void *at = json_object_iter(ids); !leader && at; at = json_object_iter_next(ids, at))
        blitref_nearest_offer(&nearest, json_object_iter_key(at));
    if (!leader)
        return blitref_node_locate(&node, blitref_fail_unknown(err, BLITREF_ERR_FORMAT, "sibling", &nearest),
                                   err);
    if (!json_integer_value(leader))
        return blitref_node_fail(&node, err, "two elements are named \"%.200s\"", nearest.typed);
    return blitref_node_locate(
        &node, blitref_scene_follow(scene, id, (uint32_t)json_integer_value(leader), err), err);
}

static uint32_t next_child(const blitref_scene *scene, uint32_t parent, uint32_t id) {
    do
        id++;
    while (blitref_scene_element(scene, id)->parent != parent);
    return id;
}

blitref_status blitref_read_followers(blitref_scene *scene, const blitref_node *array, uint32_t parent,
                                      blitref_error *err) {
    const size_t count = json_array_size(array->value);
    json_t *ids = json_object();
    blitref_status status = BLITREF_OK;
    for (uint32_t i = 0, id = parent; status == BLITREF_OK && i < count; i++) {
        id = next_child(scene, parent, id);
        const char *name = blitref_scene_element(scene, id)->name;
        if (json_object_set_new(ids, name, json_integer(json_object_get(ids, name) ? 0 : id)) != 0)
            status = blitref_fail_memory(err);
    }
    for (uint32_t i = 0, id = parent; status == BLITREF_OK && i < count; i++) {
        const blitref_node element = blitref_node_item(array, i);
        id = next_child(scene, parent, id);
        status = follow(scene, &element, id, ids, err);
    }
    json_decref(ids);
    return status;
}
