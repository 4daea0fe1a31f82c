/* The "elements" of a scene file, and their keys. */
#include "base/names.h"
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"

#include <stdlib.h>

static const char *const element_fields[] = {
    "name",    "sprite", "fill",  "children", "blend",   "premultiply", "filter", "pivot",    "loop", "keys",
    "follows", "zoom",   "clock", "counter",  "caveats", "states",      "z",      "specular", NULL};
static const char *const drawing_fields[] = {"blend", "premultiply", "filter", NULL};
static const char *const key_fields[] = {"t",     "x",    "y",   "scale", "rotate",
                                         "alpha", "tint", "yaw", "pitch", NULL};

/* Far past anything that can be seen, and past any 32-bit number that a game's file holds. */
static const double most = 1e10;

static blitref_status read_scale(const blitref_node *key, blitref_pose *pose, blitref_error *err) {
    const blitref_node node = blitref_node_field(key, "scale");
    double scale[2] = {pose->scale_x, pose->scale_y};
    const bool pair = json_is_array(node.value) || !node.value;
    BLITREF_TRY(pair ? blitref_node_numbers(&node, 2, -most, most, scale, err)
                     : blitref_node_number(&node, -most, most, scale, err));
    pose->scale_x = scale[0];
    pose->scale_y = scale[pair ? 1 : 0];
    return BLITREF_OK;
}

/* `key` holds the previous key, whose values stay where a field is left out. */
static blitref_status read_key(const blitref_node *node, blitref_key *key, blitref_error *err) {
    blitref_pose *pose = &key->pose;
    int64_t alpha = pose->color.a;
    BLITREF_TRY(blitref_node_object(node, key_fields, err));
    BLITREF_TRY(blitref_node_require(node, "t", err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "t", -BLITREF_MAX_TICK, BLITREF_MAX_TICK, &key->t, err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "x", -most, most, &pose->x, err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "y", -most, most, &pose->y, err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "rotate", -most, most, &pose->rotate, err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "yaw", -most, most, &key->yaw, err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "pitch", -most, most, &key->pitch, err));
    BLITREF_TRY(BLITREF_FIELD(integer, node, "alpha", 0, 255, &alpha, err));
    BLITREF_TRY(BLITREF_FIELD(color, node, "tint", &pose->color, err));
    pose->color.a = (uint8_t)alpha;
    return read_scale(node, pose, err);
}

static blitref_status find_sprite(const blitref_scene_reader *reader, const blitref_node *element,
                                  uint32_t *id, blitref_error *err) {
    const blitref_node node = blitref_node_field(element, "sprite");
    blitref_nearest nearest = {0};
    BLITREF_TRY(blitref_node_string(&node, &nearest.typed, err));
    *id = (uint32_t)json_integer_value(json_object_get(reader->sprite_ids, nearest.typed));
    if (*id)
        return BLITREF_OK;
    for (uint32_t other = 1; other <= blitref_scene_sprite_count(reader->scene); other++)
        blitref_nearest_offer(&nearest, blitref_scene_sprite(reader->scene, other)->name);
    return blitref_node_locate(&node, blitref_fail_unknown(err, BLITREF_ERR_FORMAT, "sprite", &nearest), err);
}

static blitref_status read_content(const blitref_scene_reader *reader, const blitref_node *node,
                                   blitref_element_desc *desc, blitref_error *err) {
    const bool sprite = json_object_get(node->value, "sprite"), fill = json_object_get(node->value, "fill");
    const bool group = json_object_get(node->value, "children");
    if (sprite + fill + group != 1)
        return blitref_node_fail(node, err,
                                 "an element needs exactly one of \"sprite\", \"fill\" and \"children\"");
    desc->kind = sprite ? BLITREF_ELEMENT_SPRITE : fill ? BLITREF_ELEMENT_FILL : BLITREF_ELEMENT_GROUP;
    for (const char *const *field = drawing_fields; group && *field; field++)
        if (json_object_get(node->value, *field))
            return blitref_node_fail(
                node, err,
                "\"%s\" has no effect on a group, which draws nothing itself; put it on the children",
                *field);
    double size[2] = {0, 0};
    BLITREF_TRY(BLITREF_FIELD(numbers, node, "fill", 2, 0, BLITREF_MAX_COORDINATE, size, err));
    desc->width = size[0];
    desc->height = size[1];
    return sprite ? find_sprite(reader, node, &desc->sprite, err) : BLITREF_OK;
}

/* An element's blend replaces its sprite's, but a sprite's stated "premultiply" describes its pixels, and
 * stays. */
static blitref_status read_state(const blitref_scene_reader *reader, const blitref_node *node,
                                 blitref_element_desc *desc, blitref_error *err) {
    blitref_state *state = &desc->state;
    const blitref_sprite_desc *sprite = blitref_scene_sprite(reader->scene, desc->sprite);
    if (sprite)
        state->blend = sprite->blend;
    BLITREF_TRY(blitref_read_blend(node, &state->blend, err));
    if (sprite && !json_object_get(node->value, "premultiply")) {
        const blitref_node declared = blitref_node_field(&reader->sprites, sprite->name);
        BLITREF_TRY(BLITREF_FIELD(bool, &declared, "premultiply", &state->blend.premultiply, err));
    }
    size_t filter = BLITREF_FILTER_DEFAULT;
    BLITREF_TRY(BLITREF_FIELD(choice, node, "filter", blitref_filter_names,
                              BLITREF_COUNT(blitref_filter_names), &filter, err));
    state->filter = (blitref_filter)filter;
    return BLITREF_OK;
}

static blitref_status read_motion(const blitref_node *node, blitref_element_desc *desc, blitref_error *err) {
    double pivot[2] = {0, 0}, zoom[2] = {1, 1};
    size_t counter = 0;
    BLITREF_TRY(BLITREF_FIELD(numbers, node, "zoom", 2, 1 / most, most, zoom, err));
    BLITREF_TRY(BLITREF_FIELD(choice, node, "counter", blitref_counter_names,
                              BLITREF_COUNT(blitref_counter_names), &counter, err));
    BLITREF_TRY(blitref_read_clock(node, &desc->clock, err));
    desc->on_loop_clock = counter;
    desc->zoom_x = zoom[0];
    desc->zoom_y = zoom[1];
    BLITREF_TRY(BLITREF_FIELD(numbers, node, "pivot", 2, -most, most, pivot, err));
    desc->pivot_x = pivot[0];
    desc->pivot_y = pivot[1];
    return BLITREF_FIELD(number, node, "loop", 0.001, BLITREF_MAX_TICK, &desc->loop, err);
}

static blitref_status add_with_keys(blitref_scene *scene, const blitref_node *node, blitref_element_desc desc,
                                    uint32_t *id, blitref_error *err) {
    const blitref_node array = blitref_node_field(node, "keys");
    BLITREF_TRY(blitref_node_array(&array, &desc.key_count, err));
    if (desc.key_count > BLITREF_MAX_KEYS)
        return blitref_node_fail(&array, err, "more than the limit of %d keys", BLITREF_MAX_KEYS);
    blitref_key *keys = calloc(desc.key_count + 1, sizeof *keys);
    blitref_status status = keys ? BLITREF_OK : blitref_fail_memory(err);
    for (size_t i = 0; status == BLITREF_OK && i < desc.key_count; i++) {
        const blitref_node item = blitref_node_item(&array, i);
        keys[i] = i ? keys[i - 1] : (blitref_key){.pose = blitref_pose_default()};
        status = read_key(&item, &keys[i], err);
    }
    desc.keys = keys;
    if (status == BLITREF_OK)
        status = blitref_node_locate(node, blitref_scene_add_element(scene, &desc, id, err), err);
    free(keys);
    return status;
}

static blitref_status read_element(blitref_scene_reader *reader, const blitref_node *node, uint32_t parent,
                                   blitref_error *err) {
    blitref_element_desc desc = {.parent = parent};
    uint32_t id = 0;
    BLITREF_TRY(blitref_node_object(node, element_fields, err));
    BLITREF_TRY(blitref_node_require(node, "name", err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "name", &desc.name, err));
    BLITREF_TRY(read_content(reader, node, &desc, err));
    BLITREF_TRY(read_state(reader, node, &desc, err));
    blitref_d3d_states states;
    BLITREF_TRY(blitref_read_states(reader, node, &states, &desc, err));
    BLITREF_TRY(read_motion(node, &desc, err));
    BLITREF_TRY(add_with_keys(reader->scene, node, desc, &id, err));
    BLITREF_TRY(blitref_read_caveats(reader->scene, node, id, err));
    const blitref_node children = blitref_node_field(node, "children");
    return blitref_read_elements(reader, &children, id, err);
}

blitref_status blitref_read_elements(blitref_scene_reader *reader, const blitref_node *array, uint32_t parent,
                                     blitref_error *err) {
    size_t count = 0;
    BLITREF_TRY(blitref_node_array(array, &count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(array, i);
        BLITREF_TRY(read_element(reader, &item, parent, err));
    }
    return blitref_read_followers(reader->scene, array, parent, err);
}
