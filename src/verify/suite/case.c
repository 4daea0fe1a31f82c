#include "verify/suite/case.h"

#include "base/array.h"
#include "formats/files/walk.h"
#include "formats/source/source.h"
#include "verify/compare/pair.h"
#include "verify/compare/recordings.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_case_note(blitref_case_result *result, char *text, blitref_error *err) {
    free(result->note);
    result->note = text;
    if (!text)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

static blitref_status note_if(blitref_case_result *result, const char *text, blitref_error *err) {
    return text ? blitref_case_note(result, strdup(text), err) : BLITREF_OK;
}

static void free_findings(blitref_findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->items[i].element);
        free(findings->items[i].text);
    }
    free(findings->items);
}

void blitref_case_result_free(blitref_case_result *result) {
    free(result->note);
    free_findings(&result->causes);
    free_findings(&result->blind_spots);
    free_findings(&result->assumptions);
    *result = (blitref_case_result){.given = result->given};
}

/* Gathers findings. A failed allocation sticks in `failed`. */
typedef struct collector {
    const blitref_scene *scene;
    blitref_findings *findings;
    bool failed;
} collector;

static void begin(collector *into, blitref_findings *findings, size_t count) {
    into->findings = findings;
    findings->items = count ? calloc(count, sizeof *findings->items) : NULL;
    into->failed |= count && !findings->items;
}

static void collect(collector *into, blitref_cause_kind kind, uint32_t id, char *text) {
    const blitref_element_desc *element = blitref_scene_element(into->scene, id);
    blitref_finding finding = {.kind = kind, .element = element ? strdup(element->name) : NULL};
    finding.text = text;
    into->findings->items[into->findings->count++] = finding;
    into->failed |= !text || (element && !finding.element);
}

static blitref_status keep_findings(const blitref_scene *scene, const blitref_causes *causes,
                                    const blitref_blind_spots *spots, const blitref_caveats *caveats,
                                    blitref_case_result *result, blitref_error *err) {
    collector into = {.scene = scene};
    begin(&into, &result->causes, causes->count);
    for (size_t i = 0; !into.failed && i < causes->count; i++)
        collect(&into, causes->items[i].kind, causes->items[i].element, strdup(causes->items[i].sentence));
    begin(&into, &result->blind_spots, spots->count);
    for (size_t i = 0; !into.failed && i < spots->count; i++)
        collect(&into, spots->items[i].kind, spots->items[i].element, strdup(spots->items[i].text));
    begin(&into, &result->assumptions, caveats->count);
    for (size_t i = 0; !into.failed && i < caveats->count; i++) {
        const blitref_caveat *caveat = &caveats->items[i];
        collect(&into, BLITREF_CAUSE_UNEXPLAINED, caveat->element,
                blitref_format("%s%s%s", caveat->name, caveat->value ? "=" : "",
                               caveat->value ? caveat->value : ""));
    }
    if (into.failed)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

static void keep_figures(blitref_case_result *result, int64_t differing_pixels, int32_t max_error,
                         double rmse, blitref_spread spread) {
    result->measured = true;
    result->differing_pixels = differing_pixels;
    result->max_error = max_error;
    result->rmse = rmse;
    result->spread = spread;
}

/* A case with its mask loaded. */
typedef struct measuring {
    blitref_case_run *run;
    const blitref_case *item;
    blitref_compare_options compare;
    blitref_case_result *result;
} measuring;

static blitref_status show(const measuring *job, blitref_case_view view, blitref_error *err) {
    const blitref_case_observer observer = job->run->observer;
    view.scene = job->run->scene;
    view.compare = &job->compare;
    const blitref_status status =
        observer.see ? observer.see(observer.context, job->run->index, &view, err) : BLITREF_OK;
    if (status != BLITREF_OK)
        job->run->observer_failed = true;
    return status;
}

static blitref_status verify_picture(const measuring *job, const blitref_picture *picture,
                                     blitref_error *err) {
    const blitref_case *item = job->item;
    const blitref_scene *scene = job->run->scene;
    const double time = item->load.at_rest ? blitref_scene_describe(scene).rest : item->time;
    const blitref_verify_options options = {
        .exact = item->exact, .compare = job->compare, .capture = item->saved, .engine = job->run->engine};
    blitref_verification found;
    blitref_status status = blitref_verify(
        scene, picture, item->has_time || item->load.at_rest ? &time : NULL, &options, &found, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", item->capture));
    blitref_case_result *result = job->result;
    result->verdict = found.verdict;
    result->has_time = true;
    result->time = found.moment.t;
    result->traits = found.traits;
    keep_figures(result, found.difference.differing_pixels, found.difference.max_error, found.difference.rmse,
                 found.difference.spread);
    status = keep_findings(scene, &found.causes, &found.blind_spots, &found.caveats, result, err);
    if (status == BLITREF_OK)
        status = note_if(result, found.doubt, err);
    if (status == BLITREF_OK)
        status = show(job, (blitref_case_view){.picture = picture, .verification = &found}, err);
    blitref_verification_free(&found);
    return status;
}

static blitref_status verify_still(const measuring *job, blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_load(job->item->capture, &picture, err));
    const blitref_status status = verify_picture(job, &picture, err);
    blitref_picture_free(&picture);
    return status;
}

static blitref_source_options source_options(const measuring *job) {
    const blitref_scene *scene = job->run->scene;
    return (blitref_source_options){.rate = job->item->rate,
                                    .assumed_rate = scene ? blitref_scene_describe(scene).rate : 0,
                                    .engine = job->run->engine};
}

static blitref_recording_options recording_options(const measuring *job) {
    return (blitref_recording_options){.exact = job->item->exact,
                                       .compare = job->compare,
                                       .capture = job->item->saved,
                                       .engine = job->run->engine,
                                       .ticks = job->item->ticks};
}

/* What the recording lacks travels with any verdict. */
static blitref_status note_coverage(const blitref_recording *found, blitref_case_result *result,
                                    blitref_error *err) {
    blitref_buffer note = {0};
    if (found->doubt || found->source.cut_off)
        blitref_appendf(&note, "%s", found->doubt ? found->doubt : "The file is cut off or damaged.");
    for (size_t i = 0; i < found->unseen_count; i++)
        blitref_appendf(&note, "%sTicks %.10g to %.10g are not in the recording.", note.size ? " " : "",
                        found->unseen[i][0], found->unseen[i][1]);
    result->cut_off = found->source.cut_off;
    result->unseen_count = found->unseen_count;
    memcpy(result->unseen, found->unseen, sizeof result->unseen);
    if (note.failed)
        free(note.data);
    return note.failed || note.data ? blitref_case_note(result, note.failed ? NULL : note.data, err)
                                    : BLITREF_OK;
}

static blitref_status verify_moving(const measuring *job, blitref_error *err) {
    const blitref_source_options reading = source_options(job);
    const blitref_recording_options options = recording_options(job);
    blitref_source *source = NULL;
    BLITREF_TRY(blitref_source_open(job->item->capture, &reading, &source, err));
    blitref_recording found;
    blitref_status status = blitref_verify_recording(job->run->scene, source, &options, &found, err);
    blitref_source_free(source);
    BLITREF_TRY(status);
    blitref_case_result *result = job->result;
    result->verdict = found.verdict;
    result->traits = found.traits;
    status = keep_findings(job->run->scene, &found.causes, &found.blind_spots, &found.caveats, result, err);
    if (status == BLITREF_OK)
        status = note_coverage(&found, result, err);
    if (status == BLITREF_OK)
        status = show(job, (blitref_case_view){.recording = &found}, err);
    blitref_recording_free(&found);
    return status;
}

static blitref_status diff_moving(const measuring *job, blitref_error *err) {
    const blitref_source_options reading = source_options(job);
    const blitref_recording_options options = recording_options(job);
    blitref_recording_difference found;
    BLITREF_TRY(
        blitref_diff_recordings(job->item->reference, job->item->capture, &reading, &options, &found, err));
    job->result->verdict = found.verdict;
    job->result->cut_off = found.reference.cut_off || found.capture.cut_off;
    keep_figures(job->result, found.differing_pixels, found.max_error, found.rmse,
                 found.worst_difference.spread);
    const blitref_status status = note_if(job->result, found.reason, err);
    blitref_recording_difference_free(&found);
    return status;
}

static blitref_status show_pair(void *context, size_t index, const blitref_pair *pair,
                                const blitref_image *reference, const blitref_image *capture,
                                blitref_error *err) {
    (void)index;
    (void)pair;
    return show(context, (blitref_case_view){.reference = reference, .capture = capture}, err);
}

static blitref_status keep_diff(const blitref_diff_result *found, blitref_case_result *result,
                                blitref_error *err) {
    const blitref_pair *worst = blitref_worst_pair(found);
    for (const blitref_pair *pair = found->pairs; pair < found->pairs + found->count; pair++) {
        if (pair->state == BLITREF_PAIR_UNREADABLE)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", pair->problem);
        if (pair->state == BLITREF_PAIR_MISSING)
            return blitref_fail(err, BLITREF_ERR_IO, "%s: %s", pair->name, pair->problem);
    }
    result->verdict = found->verdict;
    result->traits = worst->traits;
    if (found->compared_pixels)
        keep_figures(result, found->differing_pixels, found->max_error, found->rmse,
                     worst->difference.spread);
    if (found->verdict == BLITREF_UNDETERMINED)
        return note_if(result, "no picture could have failed under these options", err);
    if (found->folders && found->failed)
        return blitref_case_note(
            result,
            blitref_format("%zu of %zu pairs differ, %s most", found->failed, found->count, worst->name),
            err);
    return note_if(result, worst->problem, err);
}

static blitref_status diff_stills(measuring *job, blitref_error *err) {
    const blitref_diff_options options = {.compare = job->compare,
                                          .undo = job->item->undo,
                                          .capture = job->item->saved,
                                          .observer = {job->run->observer.see ? show_pair : NULL, job},
                                          .engine = job->run->engine};
    blitref_diff_result found;
    BLITREF_TRY(blitref_diff(job->item->reference, job->item->capture, &options, &found, err));
    const blitref_status status = keep_diff(&found, job->result, err);
    blitref_diff_result_free(&found);
    return status;
}

blitref_status blitref_case_measure(blitref_case_run *run, blitref_case_result *result, blitref_error *err) {
    const blitref_case *item = result->given;
    measuring job = {run, item, item->compare, result};
    blitref_picture mask = {0};
    if (item->mask) {
        BLITREF_TRY(blitref_picture_load(item->mask, &mask, err));
        job.compare.mask = mask.image;
    }
    blitref_status status;
    if (item->scene) {
        job.compare.alpha = false;
        result->moving = blitref_path_moves(item->capture);
        status = result->moving ? verify_moving(&job, err) : verify_still(&job, err);
    } else {
        result->moving = blitref_pair_moves(item->reference, item->capture, false);
        status = result->moving ? diff_moving(&job, err) : diff_stills(&job, err);
    }
    blitref_picture_free(&mask);
    return status;
}
