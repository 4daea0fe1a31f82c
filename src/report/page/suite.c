/* The page of `suite`. The cases that get pictures are run again, one at a time. */
#include "report/page/frame_budget.h"

#include "formats/files/guard.h"
#include "verify/compare/pair.h"

#include <stdlib.h>

/* Among failures, a case that could not be measured comes before any error. */
static int32_t rank_of(const blitref_case_result *c) {
    static const int32_t ranks[] = {
        [BLITREF_CASE_UNDETERMINED] = 1, [BLITREF_CASE_EXPECTED] = 2, [BLITREF_CASE_PASSED] = 3};
    return 2 * (c->outcome >= BLITREF_CASE_FAILED ? 0 : ranks[c->outcome]) + c->measured;
}

typedef struct onlooker {
    const char *path; /* of the page */
    const blitref_case *given;
    blitref_page *page;
    json_t *thumbnails;
    blitref_engine engine;
} onlooker;

static blitref_status see(void *context, size_t index, const blitref_case_view *view, blitref_error *err) {
    (void)index;
    const onlooker *o = context;
    const blitref_case *c = o->given;
    BLITREF_TRY(view->scene ? blitref_output_check_scene(o->path, view->scene, err) : BLITREF_OK);
    if (view->verification) {
        const blitref_verify_options options = {c->exact, *view->compare, c->saved, o->engine};
        const blitref_still_report still = {view->scene,        view->picture, &options,
                                            view->verification, c->scene,      c->capture};
        return blitref_still_page(o->page, &still, o->thumbnails, err);
    }
    if (!view->recording)
        return BLITREF_OK;
    const blitref_scene_desc scene = blitref_scene_describe(view->scene);
    const blitref_source_options source = {c->rate, scene.rate, .engine = o->engine};
    const blitref_recording_options options = {c->exact, *view->compare, c->saved, o->engine};
    const blitref_recording_report report = {view->scene, c->capture,      &source,
                                             &options,    view->recording, c->scene};
    return blitref_recording_page(o->page, &report, o->thumbnails, err);
}

/* Of two folders, the pair that the case's note names stands for it. */
static blitref_status show_pair(const onlooker *o, blitref_error *err) {
    const blitref_case *c = o->given;
    blitref_picture mask = {0};
    BLITREF_TRY(c->mask ? blitref_picture_load(c->mask, &mask, err) : BLITREF_OK);
    blitref_diff_options options = {c->compare, c->undo, c->saved, .engine = o->engine};
    options.compare.mask = c->mask ? mask.image : c->compare.mask;
    blitref_diff_result result;
    blitref_status status = blitref_diff(c->reference, c->capture, &options, &result, err);
    if (status == BLITREF_OK) {
        status = blitref_pair_page(o->page, blitref_worst_pair(&result), &options, o->thumbnails, err);
        blitref_diff_result_free(&result);
    }
    blitref_picture_free(&mask);
    return status;
}

typedef struct suite_page {
    const char *path;
    const blitref_suite_report *report;
} suite_page;

static blitref_status build_case(const void *context, size_t index, blitref_page *page, json_t *thumbnails,
                                 blitref_error *err) {
    const suite_page *s = context;
    const blitref_case_result *c = &s->report->found->cases[index];
    blitref_case given = *c->given;
    onlooker o = {s->path, &given, page, thumbnails, {s->report->engine.cpu, 1}};
    if (c->outcome < BLITREF_CASE_MISSING && given.scene) {
        blitref_suite_result again;
        BLITREF_TRY(blitref_suite_run(&(blitref_suite){&given, 1},
                                      &(blitref_suite_options){.observer = {see, &o}, .engine = o.engine},
                                      &again, err));
        blitref_suite_result_free(&again);
    } else if (c->outcome < BLITREF_CASE_MISSING && !c->moving) {
        BLITREF_TRY(show_pair(&o, err));
    }
    if (!json_object_get(page->data, "result"))
        blitref_page_add_result(page, json_incref(blitref_item_at(s->report->result, "cases", index)));
    return BLITREF_OK;
}

blitref_status blitref_report_suite(const char *path, const blitref_suite_report *report,
                                    blitref_error *err) {
    const blitref_suite_result *found = report->found;
    for (const blitref_case_result *c = found->cases; c < found->cases + found->count; c++) {
        const char *inputs[] = {c->given->scene, c->given->reference, c->given->capture, c->given->mask};
        for (size_t i = 0; i < BLITREF_COUNT(inputs); i++)
            BLITREF_TRY(blitref_page_spares_source(path, inputs[i], err));
    }
    blitref_ranked_case *cases = calloc(found->count + 1, sizeof *cases);
    if (!cases)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < found->count; i++)
        cases[i] = (blitref_ranked_case){i, rank_of(&found->cases[i]), found->cases[i].rmse};
    blitref_page page = blitref_page_start("suite");
    page.progress = report->progress;
    blitref_page_subject(&page, "suite", report->name);
    const blitref_status status = blitref_page_add_cases(&page, report->result, cases, build_case,
                                                         &(suite_page){path, report}, &report->engine, err);
    free(cases);
    return blitref_page_write(&page, status, path, err);
}
