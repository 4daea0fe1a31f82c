/* The page of `suite`. The cases that get pictures are run again, one at a time. */
#include "report/page/frame_budget.h"

#include "formats/files/guard.h"
#include "report/json/json.h"
#include "verify/compare/compare.h"
#include "verify/compare/pair.h"
#include "verify/suite/case.h"

#include <stdlib.h>

static int rank_of(blitref_case_outcome outcome) {
    static const int ranks[] = {
        [BLITREF_CASE_UNDETERMINED] = 1, [BLITREF_CASE_EXPECTED] = 2, [BLITREF_CASE_PASSED] = 3};
    return outcome >= BLITREF_CASE_FAILED ? 0 : ranks[outcome];
}

/* Among failures, a case that could not be measured comes before any error. */
static int worst_first(const void *left, const void *right) {
    const blitref_case_result *a = *(const blitref_case_result *const *)left,
                              *b = *(const blitref_case_result *const *)right;
    const int order[] = {rank_of(a->outcome) - rank_of(b->outcome), a->measured - b->measured,
                         (a->rmse < b->rmse) - (a->rmse > b->rmse), (a > b) - (a < b)};
    size_t i = 0;
    while (i + 1 < BLITREF_COUNT(order) && !order[i])
        i++;
    return order[i];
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

static json_t *finding_json(const blitref_case_result *c) {
    const blitref_finding *cause = c->causes.count ? c->causes.items : NULL;
    if (cause && c->note)
        return blitref_phrase("%s (%s)", cause->text, c->note);
    return blitref_text_json(cause ? cause->text : c->note);
}

typedef struct ranking {
    const char *path;
    const blitref_case_result **order;
    blitref_engine engine;
} ranking;

static blitref_status build_case(const void *context, size_t row, blitref_page *page, json_t *thumbnails,
                                 blitref_error *err) {
    const ranking *r = context;
    const blitref_case_result *c = r->order[row];
    blitref_case given = *c->given;
    onlooker o = {r->path, &given, page, thumbnails, {r->engine.cpu, 1}};
    if (c->outcome < BLITREF_CASE_MISSING && given.scene) {
        blitref_suite_result again;
        BLITREF_TRY(blitref_suite_run(&(blitref_suite){&given, 1},
                                      &(blitref_suite_options){.observer = {see, &o}, .engine = o.engine},
                                      &again, err));
        blitref_suite_result_free(&again);
    } else if (c->outcome < BLITREF_CASE_MISSING && !c->moving) {
        BLITREF_TRY(show_pair(&o, err));
    }
    if (!json_object_get(page->data, "headline"))
        blitref_page_verdict_as_is(page, c->verdict, NULL,
                                   c->note || c->causes.count ? finding_json(c)
                                                              : blitref_text_json(given.name));
    else if (c->note && c->outcome != BLITREF_CASE_UNDETERMINED)
        blitref_page_push(page, "notes", blitref_text_json(c->note));
    if (c->outcome > BLITREF_CASE_FAILED)
        blitref_page_verdict_as_is(page, BLITREF_DIFFERS, blitref_case_outcome_name(c->outcome),
                                   json_incref(json_object_get(page->data, "headline")));
    if (given.reason)
        blitref_page_push(
            page, "notes",
            blitref_phrase(c->outcome == BLITREF_CASE_EXPECTED || c->outcome == BLITREF_CASE_PASSED
                               ? "The suite expects this: %s"
                               : "The suite expected something else: %s",
                           given.reason));
    return BLITREF_OK;
}

static json_t *row_json(const blitref_case_result *c, size_t rank) {
    const blitref_verdict tone = c->outcome >= BLITREF_CASE_FAILED         ? BLITREF_DIFFERS
                                 : c->outcome == BLITREF_CASE_UNDETERMINED ? BLITREF_UNDETERMINED
                                                                           : BLITREF_MATCH;
    /* clang-format off */
    return json_pack("[o n o o s? o o]",
        blitref_text_json(c->given->name),
        blitref_verdict_cell_json(tone, blitref_case_outcome_name(c->outcome), rank),
        finding_json(c),
        c->measured && c->spread != BLITREF_SPREAD_NONE ? blitref_spread_name(c->spread) : NULL,
        c->measured ? blitref_number_json(c->rmse) : json_null(),
        c->given->scene && c->verdict != BLITREF_DIFFERS ? json_integer((json_int_t)c->blind_spots.count) : json_null());
    /* clang-format on */
}

static void add_summary(blitref_page *page, const blitref_suite_result *result) {
    const size_t count = result->count, worst = result->failed ? result->failed : result->undetermined;
    blitref_page_verdict(page, result->verdict,
                         worst ? blitref_phrase("%zu of %zu case%s %s.", worst, count,
                                                blitref_plural((int64_t)count),
                                                result->failed ? "failed" : "could not be decided")
                               : blitref_phrase("Every case passed, %zu in all.", count));
    blitref_page_fact(page, "Passed", json_integer((json_int_t)result->passed));
    blitref_page_fact(page, "Failed", json_integer((json_int_t)result->failed));
    blitref_page_fact(page, "Undetermined", json_integer((json_int_t)result->undetermined));
    if (result->suite->stray_count)
        blitref_page_push(page, "notes",
                          blitref_phrase("No screen has the name of %zu capture%s, such as `%s`.",
                                         result->suite->stray_count,
                                         blitref_plural((int64_t)result->suite->stray_count),
                                         result->suite->strays[0]));
}

blitref_status blitref_report_suite(const char *path, const blitref_suite_result *result, const char *name,
                                    const blitref_engine *engine, const blitref_progress *progress,
                                    blitref_error *err) {
    for (const blitref_case_result *c = result->cases; c < result->cases + result->count; c++) {
        const char *inputs[] = {c->given->scene, c->given->reference, c->given->capture, c->given->mask};
        for (size_t i = 0; i < BLITREF_COUNT(inputs); i++)
            BLITREF_TRY(blitref_page_spares_source(path, inputs[i], err));
    }
    const ranking r = {path, calloc(result->count + 1, sizeof(const blitref_case_result *)),
                       engine ? *engine : (blitref_engine){0}};
    if (!r.order)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < result->count; i++)
        r.order[i] = &result->cases[i];
    qsort(r.order, result->count, sizeof(const blitref_case_result *), worst_first);
    blitref_page page = blitref_page_start("suite");
    page.progress = progress;
    blitref_page_subject(&page, "suite", name);
    blitref_page_add_result(&page, blitref_suite_json(result));
    add_summary(&page, result);
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++)
        rows = blitref_json_push(rows, row_json(r.order[i], i));
    json_t *columns = json_pack("[sssssss]", "Case", "Reference, capture, heat map", "Outcome", "First cause",
                                "Spread", "RMSE", "Blind spots");
    const blitref_status status = blitref_page_add_cases(&page, columns, rows, build_case, &r, engine, err);
    free(r.order);
    return blitref_page_write(&page, status, path, err);
}
