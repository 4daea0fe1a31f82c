/* An element's keys. A field that repeats the previous key's is left out. */
#include "base/image.h"
#include "formats/scene_file/author.h"
#include "formats/scene_file/names.h"
#include "scene/curves.h"

static json_t *curve_entry(const blitref_easing *easing) {
    if (easing->curve < BLITREF_NAMED_CURVES)
        return json_string(easing->curve == BLITREF_CURVE_STEP ? "step" : blitref_curves[easing->curve].name);
    const bool bezier = easing->curve == BLITREF_CURVE_BEZIER;
    return json_pack("{so}", bezier ? "bezier" : "hermite", numbers(easing->values, bezier ? 4 : 2));
}

static json_t *field_value(const author *a, const blitref_key *key, uint32_t field) {
    const blitref_pose *pose = &key->pose;
    switch (field) {
    case BLITREF_FIELD_X:
        return blitref_number_json(pose->x);
    case BLITREF_FIELD_Y:
        return blitref_number_json(pose->y);
    case BLITREF_FIELD_SCALE:
        return pose->scale_x == pose->scale_y ? blitref_number_json(pose->scale_x)
                                              : pair(pose->scale_x, pose->scale_y);
    case BLITREF_FIELD_ROTATE:
        return blitref_number_json(pose->rotate);
    case BLITREF_FIELD_YAW:
        return blitref_number_json(key->yaw);
    case BLITREF_FIELD_PITCH:
        return blitref_number_json(key->pitch);
    case BLITREF_FIELD_ALPHA:
        return json_integer(pose->color.a);
    case BLITREF_FIELD_TINT:
        return blitref_rgb_json(pose->color);
    case BLITREF_FIELD_SIZE:
        return numbers(key->size, 2);
    case BLITREF_FIELD_UV_OFFSET:
        return numbers(key->uv_offset, 2);
    case BLITREF_FIELD_UV_SCALE:
        return numbers(key->uv_scale, 2);
    default:
        return json_string(a->sprite_names[key->sprite - 1]);
    }
}

static bool pair_differs(const double a[2], const double b[2]) {
    return a[0] != b[0] || a[1] != b[1];
}

static uint32_t changed_fields(const blitref_key *key, const blitref_key *before) {
    const blitref_pose *pose = &key->pose, *old = &before->pose;
    const bool changed[BLITREF_KEY_FIELDS] = {pose->x != old->x,
                                              pose->y != old->y,
                                              pose->scale_x != old->scale_x || pose->scale_y != old->scale_y,
                                              pose->rotate != old->rotate,
                                              key->yaw != before->yaw,
                                              key->pitch != before->pitch,
                                              pose->color.a != old->color.a,
                                              blitref_color_rgb(pose->color) != blitref_color_rgb(old->color),
                                              pair_differs(key->size, before->size),
                                              key->sprite != before->sprite,
                                              pair_differs(key->uv_offset, before->uv_offset),
                                              pair_differs(key->uv_scale, before->uv_scale)};
    uint32_t fields = 0;
    for (size_t bit = 0; bit < BLITREF_COUNT(changed); bit++)
        fields |= (uint32_t)changed[bit] << bit;
    return fields;
}

/* The first key names the `stated` fields even where they have their defaults, since a track is known by its
 * fields. */
static json_t *track_entry(author *a, const blitref_element *element, blitref_track track, uint32_t stated) {
    const blitref_key start = blitref_key_default(element->desc.sprite, element->size);
    json_t *array = json_array();
    for (const blitref_key *key = track.keys; key < track.keys + track.count; key++) {
        const uint32_t fields =
            blitref_key_fields(key) &
            (key == track.keys ? stated | changed_fields(key, &start) : changed_fields(key, key - 1));
        json_t *entry = json_pack("{so}", "t", blitref_number_json(key->t));
        for (size_t bit = 0; bit < BLITREF_KEY_FIELDS; bit++)
            if (fields >> bit & 1)
                put(a, entry, blitref_key_field_names[bit], field_value(a, key, 1U << bit));
        if (key->easing.curve)
            put(a, entry, "curve", curve_entry(&key->easing));
        array = blitref_json_push(array, entry);
    }
    return array;
}

void blitref_write_keys(author *a, json_t *entry, const blitref_element *element) {
    const blitref_tracks *tracks = &element->tracks;
    const blitref_track all = {element->desc.keys, element->desc.key_count};
    for (size_t i = 0; i < tracks->count; i++)
        push(a, entry, "tracks", track_entry(a, element, tracks->items[i], BLITREF_FIELDS_ALL));
    if (tracks->count || !all.count)
        return;
    if (~tracks->fields & BLITREF_FIELDS_POSE)
        push(a, entry, "tracks", track_entry(a, element, all, BLITREF_FIELDS_ALL));
    else
        put(a, entry, "keys", track_entry(a, element, all, ~(uint32_t)BLITREF_FIELDS_POSE));
}
