/* What a scene's picture rests on that is not known, and when that touches a result. */
#include "base/array.h"
#include "scene/scene.h"
#include "scene/touch.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_scene_add_caveat(blitref_scene *scene, const blitref_caveat *caveat,
                                        blitref_error *err) {
    if (!caveat->name || !caveat->text || caveat->element > scene->element_count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a caveat needs a name, a text, and 0 or an element of the scene");
    BLITREF_TRY(BLITREF_RESERVE(scene->caveats, scene->caveat_capacity, scene->caveat_count + 1, err));
    /* The three strings share one allocation, which the name owns. */
    blitref_caveat copy = *caveat;
    copy.name =
        blitref_format("%s%c%s%c%s", caveat->name, 0, caveat->text, 0, caveat->value ? caveat->value : "");
    if (!copy.name)
        return blitref_fail_memory(err);
    copy.text = copy.name + strlen(copy.name) + 1;
    copy.value = caveat->value ? copy.text + strlen(copy.text) + 1 : NULL;
    scene->caveats[scene->caveat_count++] = copy;
    return BLITREF_OK;
}

/* The scene's own caveats, and one for each element that tilts, with the readings that are in force. */
static size_t list_all(const blitref_scene *scene, blitref_caveat *all) {
    const blitref_readings *assume = &scene->desc.assume;
    size_t count = 0;
    for (; count < scene->caveat_count; count++) {
        all[count] = scene->caveats[count];
        const blitref_assumption_id id = blitref_assumption_named(all[count].name);
        if (id < BLITREF_ASSUMPTION_COUNT && assume->chosen[id] && !blitref_assumption_at(id)->on_reading)
            all[count].value = blitref_reading(assume, id);
    }
    for (uint32_t id = 1; id <= scene->element_count; id++) {
        if (!scene->elements[id - 1].tilts)
            continue;
        all[count] = blitref_assumed(assume, BLITREF_ASSUME_TILT, id);
        if (blitref_reading_is(assume, BLITREF_ASSUME_TILT, "skip"))
            all[count].kind = BLITREF_CAVEAT_UNKNOWN;
        count++;
    }
    return count;
}

blitref_status blitref_scene_all_caveats(const blitref_scene *scene, blitref_caveats *caveats,
                                         blitref_error *err) {
    size_t most = scene->caveat_count + 1;
    for (size_t i = 0; i < scene->element_count; i++)
        most += scene->elements[i].tilts;
    *caveats = (blitref_caveats){.items = malloc(most * sizeof *caveats->items)};
    if (!caveats->items)
        return blitref_fail_memory(err);
    caveats->count = list_all(scene, caveats->items);
    for (size_t i = 0; i < caveats->count; i++)
        caveats->undetermined |= caveats->items[i].kind == BLITREF_CAVEAT_UNKNOWN;
    return BLITREF_OK;
}

typedef struct candidate {
    blitref_assumption_id id;
    bool touched;
} candidate;

static blitref_status find_touched(blitref_moment *moment, double first, double last,
                                   const blitref_caveats *all, candidate *candidates, blitref_error *err) {
    size_t left = all->count;
    for (size_t i = 0; i < all->count; i++)
        candidates[i] = (candidate){blitref_assumption_named(all->items[i].name), false};
    for (int64_t step = 0; left > 0 && first + (double)step <= last; step++) {
        BLITREF_TRY(blitref_moment_set(moment, first + (double)step, err));
        for (size_t i = 0; i < all->count; i++) {
            if (candidates[i].touched)
                continue;
            BLITREF_TRY(blitref_touches(moment, candidates[i].id, &all->items[i].element,
                                        &candidates[i].touched, err));
            left -= candidates[i].touched;
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_scene_caveats_in(const blitref_scene *scene, double first, double last,
                                        const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                        blitref_error *err) {
    BLITREF_TRY(blitref_scene_all_caveats(scene, caveats, err));
    const blitref_caveats all = *caveats;
    candidate *candidates = calloc(all.count + 1, sizeof *candidates);
    blitref_moment moment = {.scene = scene};
    if (scope)
        moment.scope = *scope;
    const blitref_status status =
        candidates ? find_touched(&moment, first, last, &all, candidates, err) : blitref_fail_memory(err);
    *caveats = (blitref_caveats){all.items};
    for (size_t i = 0; status == BLITREF_OK && i < all.count; i++) {
        if (!candidates[i].touched)
            continue;
        caveats->undetermined |= all.items[i].kind == BLITREF_CAVEAT_UNKNOWN;
        caveats->items[caveats->count++] = all.items[i];
    }
    blitref_moment_free(&moment);
    free(candidates);
    if (status != BLITREF_OK)
        blitref_caveats_free(caveats);
    return status;
}

blitref_status blitref_scene_caveats(const blitref_scene *scene, double first, double last,
                                     blitref_caveats *caveats, blitref_error *err) {
    return blitref_scene_caveats_in(scene, first, last, NULL, caveats, err);
}

void blitref_caveats_free(blitref_caveats *caveats) {
    if (!caveats)
        return;
    free(caveats->items);
    *caveats = (blitref_caveats){0};
}
