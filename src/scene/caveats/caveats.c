/* What a scene's picture rests on that is not known, and when that touches a result. */
#include "scene/caveats/touch.h"
#include "scene/scene.h"

#include <stdlib.h>

/* The scene's own caveats, and one for each element that tilts, with the readings that are in force. */
static size_t list_all(const blitref_scene *scene, blitref_caveat *all) {
    const blitref_readings *assume = &scene->desc.assume;
    size_t count = 0;
    for (; count < scene->caveat_count; count++) {
        all[count] = scene->caveats[count];
        const blitref_assumption_id id = blitref_assumption_named(all[count].name);
        if (id != BLITREF_NO_ASSUMPTION && assume->chosen[id] && !blitref_assumption_at(id)->on_reading)
            all[count].value = blitref_reading(assume, id);
    }
    for (uint32_t id = 1; scene->game && id <= scene->element_count; id++)
        if (scene->elements[id - 1].tilts && !(scene->elements[id - 1].desc.perspective > 0))
            all[count++] = scene->game->tilt_caveat(&scene->desc, id);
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

static blitref_status find_touched(blitref_moment *moment, blitref_frames frames, const blitref_caveats *all,
                                   candidate *candidates, blitref_error *err) {
    size_t left = all->count;
    for (size_t i = 0; i < all->count; i++)
        candidates[i] = (candidate){blitref_assumption_named(all->items[i].name), false};
    for (int64_t step = 0; left > 0 && step < frames.count; step++) {
        BLITREF_TRY(blitref_moment_set(moment, frames.first + (double)step, err));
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

blitref_status blitref_scene_caveats(const blitref_scene *scene, blitref_frames frames,
                                     const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                     blitref_error *err) {
    if (blitref_scene_is_recorded(scene))
        return blitref_recorded_caveats(scene, frames, scope, caveats, err);
    BLITREF_TRY(blitref_scene_all_caveats(scene, caveats, err));
    const blitref_caveats all = *caveats;
    candidate *candidates = calloc(all.count + 1, sizeof *candidates);
    blitref_moment moment = {.scene = scene};
    if (scope)
        moment.scope = *scope;
    const blitref_status status =
        candidates ? find_touched(&moment, blitref_frames_resolve(scene, frames), &all, candidates, err)
                   : blitref_fail_memory(err);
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

void blitref_caveats_free(blitref_caveats *caveats) {
    if (!caveats)
        return;
    free(caveats->items);
    *caveats = (blitref_caveats){0};
}
