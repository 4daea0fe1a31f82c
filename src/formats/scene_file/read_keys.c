/* The "keys" and "tracks" of an element. */
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"
#include "scene/curves.h"
#include "scene/scene.h"

#include <stdlib.h>

enum { FIELD_T = BLITREF_FIELDS_ALL + 1, FIELD_CURVE = 2 * FIELD_T };

/* A list of keys in the file, and how far it has been read. */
typedef struct track {
    blitref_node array;
    uint32_t fields;
    size_t count, taken;
    blitref_key *keys;
} track;

static blitref_status read_scale(const blitref_node *node, blitref_pose *pose, blitref_error *err) {
    double scale[2] = {1, 1};
    const bool pair = json_is_array(node->value);
    BLITREF_TRY(pair ? blitref_node_amounts(node, 2, scale, err) : blitref_node_amount(node, scale, err));
    pose->scale_x = scale[0];
    pose->scale_y = scale[pair ? 1 : 0];
    return BLITREF_OK;
}

static blitref_status read_curve(const blitref_node *key, blitref_easing *easing, blitref_error *err) {
    const blitref_node node = blitref_node_field(key, "curve");
    if (json_is_string(node.value))
        return blitref_node_locate(&node,
                                   blitref_easing_from_name(json_string_value(node.value), easing, err), err);
    if (json_is_object(node.value))
        BLITREF_TRY(blitref_node_object(&node, (const char *const[]){"bezier", "hermite", NULL}, err));
    if (json_object_size(node.value) != 1)
        return blitref_node_expected(
            &node, "a name, {\"bezier\": [x1, y1, x2, y2]} or {\"hermite\": [slope, slope]}", err);
    BLITREF_TRY(BLITREF_FIELD(amounts, &node, "bezier", 4, easing->values, err));
    BLITREF_TRY(BLITREF_FIELD(amounts, &node, "hermite", 2, easing->values, err));
    easing->curve = blitref_node_has(&node, "bezier") ? BLITREF_CURVE_BEZIER : BLITREF_CURVE_HERMITE;
    return blitref_node_locate(&node, blitref_easing_check(easing, err), err);
}

static blitref_status read_alpha(const blitref_node *node, blitref_color *color, blitref_error *err) {
    int64_t alpha = 0;
    BLITREF_TRY(blitref_node_integer(node, 0, 255, &alpha, err));
    color->a = (uint8_t)alpha;
    return BLITREF_OK;
}

static blitref_status read_field(const blitref_scene_reader *reader, const blitref_node *node, uint32_t field,
                                 blitref_key *key, blitref_error *err) {
    switch (field) {
    case BLITREF_FIELD_X:
        return blitref_node_amount(node, &key->pose.x, err);
    case BLITREF_FIELD_Y:
        return blitref_node_amount(node, &key->pose.y, err);
    case BLITREF_FIELD_SCALE:
        return read_scale(node, &key->pose, err);
    case BLITREF_FIELD_ROTATE:
        return blitref_node_amount(node, &key->pose.rotate, err);
    case BLITREF_FIELD_YAW:
        return blitref_node_amount(node, &key->yaw, err);
    case BLITREF_FIELD_PITCH:
        return blitref_node_amount(node, &key->pitch, err);
    case BLITREF_FIELD_ALPHA:
        return read_alpha(node, &key->pose.color, err);
    case BLITREF_FIELD_TINT:
        return blitref_node_color(node, &key->pose.color, err);
    case BLITREF_FIELD_SIZE:
        return blitref_node_numbers(node, 2, 0, BLITREF_MAX_COORDINATE, key->size, err);
    case BLITREF_FIELD_SPRITE:
        return blitref_read_sprite_name(reader, node->parent, &key->sprite, err);
    case BLITREF_FIELD_UV_OFFSET:
        return blitref_node_amounts(node, 2, key->uv_offset, err);
    case BLITREF_FIELD_UV_SCALE:
        return blitref_node_amounts(node, 2, key->uv_scale, err);
    case FIELD_CURVE:
        return read_curve(node->parent, &key->easing, err);
    default:
        return blitref_node_number(node, -BLITREF_MAX_TICK, BLITREF_MAX_TICK, &key->t, err);
    }
}

/* `key` holds the previous key, whose values stay where a field is left out. A scene may have millions, so
 * this goes by the few fields that are there, and gathers them in `named`. */
static blitref_status read_key(const blitref_scene_reader *reader, const blitref_node *node, blitref_key *key,
                               uint32_t *named, blitref_error *err) {
    key->easing = (blitref_easing){0};
    for (void *at = json_object_iter(node->value); at; at = json_object_iter_next(node->value, at)) {
        const blitref_node field = {json_object_iter_value(at), node, json_object_iter_key(at)};
        size_t bit = 0;
        while (blitref_key_field_names[bit] && strcmp(blitref_key_field_names[bit], field.field) != 0)
            bit++;
        if (!blitref_key_field_names[bit])
            return blitref_node_object(node, blitref_key_field_names, err);
        BLITREF_TRY(read_field(reader, &field, 1U << bit, key, err));
        *named |= 1U << bit;
    }
    if (*named & FIELD_T)
        return BLITREF_OK;
    BLITREF_TRY(blitref_node_object(node, blitref_key_field_names, err));
    return blitref_node_require(node, "t", err);
}

/* `claimed` are the fields of the tracks before this one. */
static blitref_status read_track(const blitref_scene_reader *reader, const blitref_key *start,
                                 uint32_t claimed, track *into, blitref_error *err) {
    for (size_t i = 0; i < into->count; i++) {
        const blitref_node item = blitref_node_item(&into->array, i);
        blitref_key *key = &into->keys[i];
        uint32_t named = 0;
        *key = i ? key[-1] : *start;
        BLITREF_TRY(read_key(reader, &item, key, &named, err));
        if (named & claimed)
            return blitref_node_fail(&item, err, "\"%s\" is set by another track too; keep it in one",
                                     blitref_key_field_names[__builtin_ctz(named & claimed)]);
        if (i && key->t < key[-1].t)
            return blitref_node_fail(&item, err, "t is %g, after a key at %g; keys must ascend", key->t,
                                     key[-1].t);
        into->fields |= named & BLITREF_FIELDS_ALL;
    }
    return BLITREF_OK;
}

static void merge(track *tracks, size_t count, blitref_key *merged) {
    for (;; merged++) {
        track *next = NULL;
        for (track *t = tracks; t < tracks + count; t++)
            if (t->taken < t->count && (!next || t->keys[t->taken].t < next->keys[next->taken].t))
                next = t;
        if (!next)
            return;
        *merged = next->keys[next->taken++];
    }
}

/* The element's "keys" are the first track. They also take the part of the pose that no other track sets. */
static blitref_status read_tracks(const blitref_scene_reader *reader, const blitref_key *start, track *tracks,
                                  size_t count, blitref_key *room, blitref_error *err) {
    uint32_t claimed = 0;
    for (track *t = tracks; t < tracks + count; room += t++->count) {
        t->keys = room;
        BLITREF_TRY(read_track(reader, start, claimed, t, err));
        if (count > 1 && t->count && !t->fields)
            return blitref_node_fail(&t->array, err, "these keys set no field");
        claimed |= t->fields;
    }
    tracks[0].fields |= BLITREF_FIELDS_POSE & ~claimed;
    for (const track *t = tracks; t < tracks + count; t++)
        for (size_t i = 0; i < t->count; i++)
            t->keys[i].fields = t->fields;
    return BLITREF_OK;
}

static blitref_status read_all(const blitref_scene_reader *reader, const blitref_element_desc *desc,
                               track *tracks, size_t count, blitref_key **keys, blitref_error *err) {
    double size[2];
    blitref_natural_size(reader->scene, desc, size);
    const blitref_key start = blitref_key_default(desc->sprite, size);
    /* Several tracks are read into the second half, and merged into the first. */
    const size_t first = count > 1 ? desc->key_count : 0;
    *keys = malloc((first + desc->key_count + 1) * sizeof **keys);
    if (!*keys)
        return blitref_fail_memory(err);
    BLITREF_TRY(read_tracks(reader, &start, tracks, count, *keys + first, err));
    if (count > 1)
        merge(tracks, count, *keys);
    return BLITREF_OK;
}

blitref_status blitref_read_keys(const blitref_scene_reader *reader, const blitref_node *element,
                                 blitref_element_desc *desc, blitref_key **keys, blitref_error *err) {
    const blitref_node list = blitref_node_field(element, "tracks");
    track tracks[1 + BLITREF_KEY_FIELDS];
    size_t more = 0;
    BLITREF_TRY(blitref_node_array(&list, &more, err));
    if (more >= BLITREF_COUNT(tracks))
        return blitref_node_fail(&list, err, "there are more tracks than fields for them to set");
    for (size_t i = 0; i <= more; i++) {
        tracks[i] = (track){i ? blitref_node_item(&list, i - 1) : blitref_node_field(element, "keys")};
        BLITREF_TRY(blitref_node_array(&tracks[i].array, &tracks[i].count, err));
        desc->key_count += tracks[i].count;
        if (desc->key_count > BLITREF_MAX_KEYS)
            return blitref_node_fail(&tracks[i].array, err, "more than the limit of %d keys",
                                     BLITREF_MAX_KEYS);
    }
    const blitref_status status = read_all(reader, desc, tracks, more + 1, keys, err);
    desc->keys = *keys;
    return status;
}
