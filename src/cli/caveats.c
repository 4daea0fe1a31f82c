/* Saying what a result rests on, and what was left out of it. */
#include "cli/evidence.h"
#include "report/scene.h"
#include "scene/assumptions.h"

#include <string.h>

static void print_caveat(const blitref_scene *scene, const blitref_caveat *caveat, size_t others) {
    const blitref_element_desc *element = scene ? blitref_scene_element(scene, caveat->element) : NULL;
    const bool unknown = caveat->kind == BLITREF_CAVEAT_UNKNOWN;
    const bool skipped = unknown && caveat->value && strcmp(caveat->value, "skip") == 0;
    char more[40] = "";
    if (element && others)
        snprintf(more, sizeof more, " and %zu more", others);
    cli_print(stderr, "%s %s%s%s: %s%s%s%s%s\n", unknown ? "unknown" : "assumed", caveat->name,
              caveat->value ? "=" : "", caveat->value ? caveat->value : "", element ? element->name : "",
              more, element ? ": " : "", skipped ? "not drawn: " : "", caveat->text);
}

/* BLITREF_ASSUMPTION_COUNT for a caveat that needs a line of its own. */
static blitref_assumption_id shared_line(const blitref_caveat *caveat, const blitref_caveat *const *first) {
    const blitref_assumption_id id = blitref_assumption_named(caveat->name);
    const blitref_assumption *known = blitref_assumption_at(id);
    const bool direct3d =
        blitref_assumption_is_direct3d(id) && (!first[id] || strcmp(first[id]->text, caveat->text) == 0);
    const bool shared =
        known &&
        (direct3d || (caveat->kind == BLITREF_CAVEAT_ASSUMPTION && strcmp(known->text, caveat->text) == 0));
    return shared ? id : BLITREF_ASSUMPTION_COUNT;
}

void cli_print_caveats(const blitref_scene *scene, const blitref_caveats *caveats) {
    const blitref_caveat *first[BLITREF_ASSUMPTION_COUNT + 1] = {0};
    size_t others[BLITREF_ASSUMPTION_COUNT + 1] = {0};
    fflush(stdout);
    for (const blitref_caveat *caveat = caveats->items; caveat < caveats->items + caveats->count; caveat++) {
        const blitref_assumption_id id = shared_line(caveat, first);
        others[id] += first[id] != NULL;
        first[id] = first[id] ? first[id] : caveat;
        if (id == BLITREF_ASSUMPTION_COUNT)
            print_caveat(scene, caveat, 0);
    }
    for (size_t id = 0; id < BLITREF_ASSUMPTION_COUNT; id++)
        if (first[id])
            print_caveat(scene, first[id], others[id]);
}

void cli_print_assumed(const blitref_readings *assumed) {
    fflush(stdout);
    for (blitref_assumption_id id = 0; id < BLITREF_ASSUMPTION_COUNT; id++) {
        const blitref_caveat caveat = blitref_assumed(assumed, id, 0);
        if (assumed->chosen[id])
            print_caveat(NULL, &caveat, 0);
    }
}

blitref_status cli_report_caveats_in(const blitref_scene *scene, blitref_frames frames,
                                     const blitref_caveat_scope *scope, json_t *result,
                                     blitref_verdict *verdict, blitref_error *err) {
    blitref_caveats caveats;
    BLITREF_TRY(blitref_scene_caveats(scene, frames, scope, &caveats, err));
    if (caveats.undetermined)
        *verdict = BLITREF_UNDETERMINED;
    const bool stored =
        !result || json_object_set_new(result, "caveats", blitref_caveats_json(scene, &caveats)) == 0;
    if (!result)
        cli_print_caveats(scene, &caveats);
    blitref_caveats_free(&caveats);
    return stored ? BLITREF_OK : blitref_fail_memory(err);
}

blitref_status cli_report_caveats(const blitref_scene *scene, blitref_frames frames, json_t *result,
                                  blitref_verdict *verdict, blitref_error *err) {
    return cli_report_caveats_in(scene, frames, NULL, result, verdict, err);
}

blitref_status cli_scene_result_in(const cli_args *args, const blitref_scene *scene, blitref_frames frames,
                                   const blitref_caveat_scope *scope, json_t *result,
                                   blitref_verdict *verdict, blitref_error *err) {
    const blitref_status status =
        result ? cli_report_caveats_in(scene, frames, scope, result, verdict, err) : BLITREF_OK;
    if (status == BLITREF_OK)
        return cli_result(args, result, err);
    json_decref(result);
    return status;
}

blitref_status cli_scene_result(const cli_args *args, const blitref_scene *scene, blitref_frames frames,
                                json_t *result, blitref_verdict *verdict, blitref_error *err) {
    return cli_scene_result_in(args, scene, frames, NULL, result, verdict, err);
}

blitref_status cli_report_problems(const blitref_problems *problems, blitref_error *err) {
    if (problems->count == 0)
        return BLITREF_OK;
    for (size_t i = 0; i + 1 < problems->count; i++)
        cli_print(stderr, "blitref: %s\n", problems->lines[i]);
    return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", problems->lines[problems->count - 1]);
}
