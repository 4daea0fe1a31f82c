#include "scene/tracks.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* Adds `fields` to the different sets that are known, unless it overlaps one of them. */
static bool note_fields(uint32_t fields, uint32_t known[BLITREF_KEY_FIELDS], size_t *count) {
    for (size_t i = 0; i < *count; i++)
        if (known[i] & fields)
            return known[i] == fields;
    known[(*count)++] = fields;
    return true;
}

blitref_status blitref_tracks_check(const blitref_key *keys, size_t count, blitref_error *err) {
    uint32_t known[BLITREF_KEY_FIELDS];
    size_t tracks = 0;
    for (size_t i = 0; i < count; i++)
        if (keys[i].fields > BLITREF_FIELDS_ALL || !note_fields(blitref_key_fields(&keys[i]), known, &tracks))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "keys[%zu]: two keys must set the same fields, or none in common", i);
    return BLITREF_OK;
}

static void copy_fields(blitref_key *to, const blitref_key *from, uint32_t fields) {
    blitref_pose *pose = &to->pose;
    const blitref_color tint = fields & BLITREF_FIELD_TINT ? from->pose.color : pose->color;
    pose->color = (blitref_color){tint.r, tint.g, tint.b,
                                  fields & BLITREF_FIELD_ALPHA ? from->pose.color.a : pose->color.a};
    pose->x = fields & BLITREF_FIELD_X ? from->pose.x : pose->x;
    pose->y = fields & BLITREF_FIELD_Y ? from->pose.y : pose->y;
    pose->scale_x = fields & BLITREF_FIELD_SCALE ? from->pose.scale_x : pose->scale_x;
    pose->scale_y = fields & BLITREF_FIELD_SCALE ? from->pose.scale_y : pose->scale_y;
    pose->rotate = fields & BLITREF_FIELD_ROTATE ? from->pose.rotate : pose->rotate;
    to->yaw = fields & BLITREF_FIELD_YAW ? from->yaw : to->yaw;
    to->pitch = fields & BLITREF_FIELD_PITCH ? from->pitch : to->pitch;
    to->sprite = fields & BLITREF_FIELD_SPRITE ? from->sprite : to->sprite;
    if (fields & BLITREF_FIELD_SIZE)
        memcpy(to->size, from->size, sizeof to->size);
    if (fields & BLITREF_FIELD_UV_OFFSET)
        memcpy(to->uv_offset, from->uv_offset, sizeof to->uv_offset);
    if (fields & BLITREF_FIELD_UV_SCALE)
        memcpy(to->uv_scale, from->uv_scale, sizeof to->uv_scale);
}

blitref_key blitref_tracks_at(const blitref_tracks *tracks, double t, const blitref_way *way) {
    blitref_key key = tracks->sorted[0];
    for (const blitref_track *track = tracks->items; track < tracks->items + tracks->count; track++) {
        const blitref_key part = blitref_key_at(track->keys, track->count, t, way);
        copy_fields(&key, &part, blitref_key_fields(track->keys));
    }
    return key;
}

blitref_track blitref_track_of(const blitref_tracks *tracks, blitref_track all, uint32_t field) {
    for (size_t i = 0; i < tracks->count; i++)
        if (blitref_key_fields(tracks->items[i].keys) & field)
            return tracks->items[i];
    return tracks->fields & field ? all : (blitref_track){0};
}

static void sort_keys(const blitref_key *keys, size_t count, const uint32_t *fields, blitref_tracks *tracks) {
    blitref_key *next = tracks->sorted;
    for (size_t track = 0; track < tracks->count; track++) {
        const blitref_key *first = next;
        for (size_t i = 0; i < count; i++)
            if (blitref_key_fields(&keys[i]) == fields[track])
                *next++ = keys[i];
        tracks->items[track] = (blitref_track){first, (size_t)(next - first)};
    }
}

blitref_status blitref_tracks_create(blitref_key *keys, size_t count, const blitref_key *unset,
                                     blitref_tracks *tracks, blitref_error *err) {
    uint32_t fields[BLITREF_KEY_FIELDS];
    size_t found = 0;
    *tracks = (blitref_tracks){0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t own = blitref_key_fields(&keys[i]);
        note_fields(own, fields, &found);
        copy_fields(&keys[i], unset, ~own);
        tracks->fields |= own;
    }
    if (found < 2)
        return BLITREF_OK;
    tracks->count = found;
    tracks->items = malloc(found * sizeof *tracks->items);
    tracks->sorted = malloc(count * sizeof *keys);
    if (!tracks->items || !tracks->sorted)
        return blitref_fail_memory(err);
    sort_keys(keys, count, fields, tracks);
    for (size_t i = 0; i < count; i++) {
        const blitref_key whole = blitref_tracks_at(tracks, keys[i].t, &(blitref_way){0});
        copy_fields(&keys[i], &whole, ~blitref_key_fields(&keys[i]));
    }
    return BLITREF_OK;
}

void blitref_tracks_free(const blitref_tracks *tracks) {
    free(tracks->items);
    free(tracks->sorted);
}
