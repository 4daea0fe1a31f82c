#include "verify/locate/search.h"

#include "base/engine.h"
#include "scene/scene.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 64 };

/* About 10 seconds of one core each. They bound the search by work, so that every machine gives one answer.
 */
static const int64_t most_drawing = INT64_C(6000000000), most_scanning = INT64_C(10000000000);

bool blitref_search_exhausted(blitref_sprite_search *search) {
    const bool exhausted = search->composite.work > most_drawing || search->scan_work > most_scanning;
    search->cut_short |= exhausted;
    return exhausted || search->composite.status != BLITREF_OK;
}

static blitref_status find_points(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const blitref_sprite_search *search = context;
    return blitref_sprite_points_find(search->scene->sprites[index].texture, &search->points[index], err);
}

/* Says whether any pixel is wrong. */
static bool update_remainder(blitref_sprite_search *search) {
    blitref_composite *composite = &search->composite;
    const blitref_sampling all = blitref_sampling_of(blitref_image_box(&composite->screenshot), true);
    blitref_composite_draw(composite, NULL, &all, 0);
    blitref_remainder_update(&search->remainder, &composite->screenshot, &composite->canvases[0],
                             composite->tolerance);
    composite->work += 40 * blitref_box_area(all.box);
    return blitref_box_sum(&search->remainder.wrong, all.box) > 0;
}

static blitref_status take_draws(blitref_sprite_search *search, double t, blitref_error *err) {
    const blitref_scene *scene = search->scene;
    blitref_composite *composite = &search->composite;
    blitref_draw_list list = {0};
    const blitref_status status = blitref_scene_draw_list(scene, t, &list, err);
    composite->frame.background = list.background;
    composite->frame.arithmetic = list.arithmetic;
    for (size_t i = 0; status == BLITREF_OK && i < list.count; i++) {
        const blitref_quad *quad = &list.quads[i];
        uint32_t sprite = blitref_scene_element(scene, quad->element)->sprite;
        blitref_instance instance = {.size = {quad->width, quad->height}, .settled_cost = -1};
        if (sprite && quad->texture)
            instance = blitref_instance_of(scene, sprite);
        instance.quad = *quad;
        instance.element = quad->element;
        blitref_composite_insert(composite, composite->count, &instance);
    }
    blitref_draw_list_free(&list);
    return status;
}

static void settle(blitref_sprite_search *search, bool finally) {
    blitref_composite *composite = &search->composite;
    const bool declared = blitref_scene_element_count(search->scene) > 0;
    blitref_fit_background(composite, declared);
    if (!declared)
        blitref_fit_arithmetic(composite);
    blitref_improve_instances(search, finally);
}

static blitref_status run_rounds(blitref_sprite_search *search, const blitref_progress *progress,
                                 blitref_proposals *proposals, blitref_error *err) {
    blitref_search_stage stage = 0;
    for (int32_t round = 0; stage < BLITREF_SEARCH_STAGES && !blitref_search_exhausted(search);) {
        BLITREF_TRY(blitref_progress_report(progress, (int64_t)search->composite.count, 0, err));
        if (stage == 0 && !update_remainder(search))
            break;
        BLITREF_TRY(blitref_propose_matches(search, stage, proposals, err));
        bool changed = false;
        for (size_t i = 0; i < proposals->count && !blitref_search_exhausted(search); i++)
            changed |= blitref_try_match(search, &proposals->items[i]);
        if (!changed && stage == 0)
            changed = blitref_fit_order(&search->composite, &search->remainder);
        if (!changed && stage == BLITREF_SEARCH_MIRRORED)
            changed = blitref_fit_bars(search);
        stage = changed ? 0 : stage + 1;
        if (changed)
            settle(search, false);
        round += changed;
        if (round == MOST_ROUNDS) {
            search->cut_short = true;
            break;
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_search_sprites(blitref_sprite_search *search, double t,
                                      const blitref_progress *progress, blitref_error *err) {
    blitref_composite *composite = &search->composite;
    search->points = calloc(search->sprite_count + 1, sizeof *search->points);
    search->rejected = json_object();
    if (!search->points || !search->rejected)
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_parallel_for(search->sprite_count, search->threads, find_points, search, NULL, err));
    BLITREF_TRY(
        blitref_remainder_create(composite->frame.width, composite->frame.height, &search->remainder, err));

    /* While the composite is empty, all of the screenshot is there to be matched. */
    if (blitref_scene_element_count(search->scene) > 0)
        update_remainder(search);
    BLITREF_TRY(take_draws(search, t, err));
    blitref_correct_positions(search);
    settle(search, false);

    blitref_proposals proposals = {0};
    const blitref_status status = run_rounds(search, progress, &proposals, err);
    free(proposals.items);
    BLITREF_TRY(status);
    /* An instance may have owed its support to one that goes. */
    for (size_t count = SIZE_MAX; composite->count < count;) {
        count = composite->count;
        settle(search, true);
    }
    return composite->status;
}

void blitref_sprite_search_free(blitref_sprite_search *search) {
    for (size_t i = 0; search->points && i < search->sprite_count; i++)
        blitref_sprite_points_free(&search->points[i]);
    free(search->points);
    for (size_t stage = 0; stage < BLITREF_SEARCH_STAGES; stage++)
        free(search->tiles_seen[stage]);
    json_decref(search->rejected);
    blitref_remainder_free(&search->remainder);
    blitref_composite_free(&search->composite);
}
