/* The still picture of a screen, by the assumption "rest". */
#include "formats/sylpheed/rules.h"

#include "formats/sylpheed/assumptions.h"
#include "scene/clock.h"
#include "scene/keys.h"
#include "scene/scene.h"

static bool same_key(const blitref_key *a, const blitref_key *b) {
    return blitref_pose_equal(&a->pose, &b->pose) && a->yaw == b->yaw && a->pitch == b->pitch;
}

/* Two neighbouring keys are alike, or the screen waits outside the keys, where the nearer one holds. */
static bool has_held_stretch(const blitref_scene *scene, const blitref_element_desc *desc) {
    if (desc->key_count < 2)
        return true;
    for (const blitref_key *key = desc->keys + 1; key < desc->keys + desc->key_count; key++)
        if (key->t > key[-1].t && same_key(key, key - 1))
            return true;
    const blitref_clock *clock = blitref_clock_around(scene, desc->parent);
    return !desc->on_loop_clock && !clock->repeats &&
           (clock->wait < desc->keys[0].t || clock->wait > desc->keys[desc->key_count - 1].t);
}

void blitref_sylpheed_rest_key(const blitref_scene *scene, uint32_t id, blitref_key *key) {
    const blitref_element_desc *desc = &scene->elements[id - 1].desc;
    if (blitref_sylpheed_reads(&scene->desc.assume, BLITREF_SYLPHEED_REST, "wait") ||
        has_held_stretch(scene, desc))
        return;
    if (blitref_sylpheed_reads(&scene->desc.assume, BLITREF_SYLPHEED_REST, "last"))
        *key = desc->keys[desc->key_count - 1];
    else
        key->pose.color.a = 0;
}

/* The reading "nothing" differs from any pose that can be seen, and agrees with any that cannot. */
bool blitref_sylpheed_rest_disputed(const blitref_scene *scene, uint32_t id, const blitref_posed *posed) {
    const blitref_element_desc *desc = blitref_scene_element(scene, id);
    return !has_held_stretch(scene, desc) &&
           (posed->pose.color.a > 0 || desc->keys[desc->key_count - 1].pose.color.a > 0);
}
