#include "scene/parts.h"

#include <stdio.h>

/* A long text repeats its name for each glyph, so the name is cut there. */
enum { MOST_NAME_BYTES = 128, MOST_SUFFIX_BYTES = 64 };

blitref_parts blitref_parts_begin(blitref_scene *scene, const blitref_element_desc *whole, const double *size,
                                  blitref_error *err) {
    blitref_parts parts = {scene, *scene, *whole, .err = err};
    blitref_element_desc group = *whole;
    group.kind = BLITREF_ELEMENT_GROUP;
    group.sprite = 0;
    group.states = NULL;
    group.shaded = false;
    parts.status = blitref_scene_add_sized(scene, &group, size, &parts.group, err);
    return parts;
}

void blitref_parts_add(blitref_parts *parts, const char *suffix, uint32_t sprite, double x, double y) {
    if (parts->status != BLITREF_OK)
        return;
    const char *whole = parts->scene->elements[parts->group - 1].desc.name;
    char name[MOST_NAME_BYTES + MOST_SUFFIX_BYTES];
    size_t length = strnlen(whole, MOST_NAME_BYTES);
    while (length && ((uint8_t)whole[length] & 0xc0) == 0x80)
        length--;
    snprintf(name, sizeof name, "%.*s%s", (int)length, whole, suffix);
    blitref_key key = {.pose = blitref_pose_default()};
    key.pose.x = x;
    key.pose.y = y;
    blitref_element_desc part = {.name = name,
                                 .sprite = sprite,
                                 .parent = parts->group,
                                 .keys = &key,
                                 .key_count = x != 0 || y != 0,
                                 .state = parts->whole.state,
                                 .z = parts->whole.z,
                                 .states = parts->whole.states,
                                 .shaded = parts->whole.shaded};
    memcpy(part.corners, parts->whole.corners, sizeof part.corners);
    parts->status = blitref_scene_add_element(parts->scene, &part, NULL, parts->err);
}

blitref_status blitref_parts_end(blitref_parts *parts, uint32_t *id) {
    if (parts->status != BLITREF_OK) {
        blitref_scene_truncate(parts->scene, &parts->before);
        return parts->status;
    }
    parts->scene->elements[parts->group - 1].has_parts = true;
    if (id)
        *id = parts->group;
    return BLITREF_OK;
}
