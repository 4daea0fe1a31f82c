/* The page of `verify` on a recording. */
#include "report/page/frame_budget.h"

#include "base/box.h"
#include "formats/files/guard.h"
#include "formats/source/source.h"
#include "raster/state.h"
#include "verify/framing/capture.h"
#include "verify/framing/native.h"

#include <math.h>
#include <stdlib.h>

enum {
    MEASURED_PIXELS = 15000000,
    FEWEST_MEASURED = 12,
    MAX_TICKS_LISTED = 72000,
    EVENTS_KEPT = 2,
    KEPT_IN_A_CASE = 2
};

static double error_at(const void *recording, int64_t frame) {
    const blitref_recorded_frame *f = &((const blitref_recording *)recording)->frames[frame];
    return f->outside ? NAN : f->error;
}

static double shown_at(const void *recording, int64_t frame) {
    const blitref_recorded_frame *f = &((const blitref_recording *)recording)->frames[frame];
    return f->outside ? NAN : f->t;
}

static double due_at(const void *recording, int64_t frame) {
    const blitref_recording *r = recording;
    return r->timing.offset +
           r->timing.rate / r->timing.speed * (r->frames[frame].seconds - r->frames[0].seconds);
}

/* Whether the cause is in the recording's clock as a whole, and so has no mistake to put in. */
static bool is_of_the_clock(const blitref_recording *r, const blitref_cause *cause) {
    const bool of_a_region =
        r->pair.pictures && blitref_box_area(cause->box) < blitref_box_area(r->pair.screen);
    return !cause->mistake && !of_a_region &&
           (cause->kind == BLITREF_CAUSE_CLOCK || cause->kind == BLITREF_CAUSE_STEPS);
}

static size_t clock_causes(const blitref_recording *r) {
    size_t count = 0;
    for (size_t i = 0; i < r->causes.count; i++)
        count += is_of_the_clock(r, &r->causes.items[i]);
    return count;
}

/* The tick that a frame should show. Drops and repeats belong to the capture, so this is the port's own clock
 * unless that is at fault. */
static double declared_tick(const blitref_recording *r, int64_t frame) {
    return clock_causes(r) ? round(due_at(r, frame) * 1e6) / 1e6 : r->frames[frame].t;
}

/* Sets `held` for each frame in which the scene declares the picture of the frame before. */
static blitref_status find_holds(const blitref_recording_report *report, bool *held, blitref_error *err) {
    const blitref_recording *r = report->result;
    const double length = (double)blitref_scene_describe(report->scene).length;
    const bool own_clock = !clock_causes(r);
    blitref_draw_list lists[2] = {{0}, {0}};
    blitref_status status = BLITREF_OK;
    for (int64_t i = 1; status == BLITREF_OK && i < r->frame_count; i++) {
        const blitref_recorded_frame *f = &r->frames[i];
        const double t = declared_tick(r, i), step = due_at(r, i) - due_at(r, i - 1);
        if (f->outside || f[-1].outside || t < step - 1e-6 || t >= length ||
            (own_clock && (f->changed || f->repeated)))
            continue;
        status = blitref_scene_draw_list(report->scene, fmax(t - step, 0), &lists[0], err);
        if (status == BLITREF_OK)
            status = blitref_scene_draw_list(report->scene, t, &lists[1], err);
        held[i] = status == BLITREF_OK && blitref_lists_alike(&lists[0], &lists[1]);
    }
    blitref_draw_list_free(&lists[0]);
    blitref_draw_list_free(&lists[1]);
    return status;
}

static json_t *marks_json(blitref_page *page, const blitref_recording *r, const bool *held) {
    json_t *holds = blitref_marks_json("Declared hold", "hold"),
           *outside = blitref_marks_json("Outside the scene", "frozen");
    json_t *wrong = blitref_marks_json("Wrong", "fault"), *drops = blitref_marks_json("Dropped", "drop");
    json_t *repeats = blitref_marks_json("Repeated", "repeat");
    for (int64_t i = 0; i < r->frame_count; i++) {
        const blitref_recorded_frame *f = &r->frames[i];
        const double x = (double)(r->first_index + i);
        if (f->outside)
            blitref_marks_extend(page, outside, x, x);
        else if (held[i])
            blitref_marks_extend(page, holds, x - 1, x);
        if (f->wrong && !f->outside)
            blitref_marks_extend(page, wrong, x, x);
        if (f->dropped)
            blitref_marks_add(page, drops, x, x);
        if (f->repeated)
            blitref_marks_add(page, repeats, x, x);
    }
    return json_pack("[ooooo]", holds, outside, wrong, drops, repeats);
}

static void add_timeline(blitref_page *page, const blitref_recording *r, const bool *held, int64_t start) {
    const double first = (double)r->first_index;
    json_t *shown = blitref_series_json("Shown", "dots", first, r->frame_count, shown_at, r);
    json_t *ticks = r->frame_count <= MAX_TICKS_LISTED ? json_object_get(shown, "y") : NULL;
    /* clang-format off */
    blitref_page_set(page, "timeline", json_pack("{sI sI sI sf sO* s[{ss ss sb s[o] so} {ss ss s[oo]}]}",
        "first", (json_int_t)r->first_index,
        "last", (json_int_t)(r->first_index + r->frame_count - 1),
        "start", (json_int_t)start,
        "rate", r->source.rate,
        "ticks", ticks,
        "charts",
            "title", "Error in each frame", "unit", "frame", "from_zero", true,
            "series", blitref_series_json("Mean levels", "area", first, r->frame_count, error_at, r),
            "marks", marks_json(page, r, held),
            "title", "The scene's tick", "unit", "frame",
            "series", blitref_series_json("At the declared rate", "line", first, r->frame_count, due_at, r), shown));
    /* clang-format on */
}

/* Counted from the first frame that was read. A frame that fails comes before any that passes. */
static int64_t worst_in(const blitref_recording *r, blitref_frame_span span) {
    int64_t worst = span.first;
    for (int64_t i = span.first; i <= span.last && i < r->frame_count; i++) {
        const blitref_recorded_frame *f = &r->frames[i], *best = &r->frames[worst];
        if (!f->outside && (best->outside || (f->wrong != best->wrong ? f->wrong : f->error > best->error)))
            worst = i;
    }
    return r->frames[worst].error > 0 ? worst : (span.first + span.last) / 2;
}

/* A fault of the clock shows where the scene moves and the recording is furthest from it. */
static int64_t furthest_off(const blitref_recording_report *report, const bool *held,
                            blitref_frame_span span) {
    const blitref_recording *r = report->result;
    const double length = (double)blitref_scene_describe(report->scene).length;
    int64_t worst = span.first;
    double furthest = 0;
    for (int64_t i = span.first; i <= span.last && i < r->frame_count; i++) {
        const double t = declared_tick(r, i), off = fabs(t - r->frames[i].t);
        if (!held[i] && !r->frames[i].outside && t < length && off > furthest + 0.01) {
            furthest = off;
            worst = i;
        }
    }
    return worst;
}

static bool is_wrong(const void *recording, int64_t frame) {
    const blitref_recorded_frame *f = &((const blitref_recording *)recording)->frames[frame];
    return f->wrong && !f->outside;
}

static bool is_moving(const void *held, int64_t frame) {
    return !((const bool *)held)[frame];
}

static void choose_frames(blitref_page *page, const blitref_recording_report *report, const bool *held,
                          blitref_frame_budget *budget) {
    const blitref_recording *r = report->result;
    for (size_t i = 0; i < r->causes.count; i++) {
        const int64_t frame = r->first_index + (is_of_the_clock(r, &r->causes.items[i])
                                                    ? furthest_off(report, held, r->spans[i])
                                                    : worst_in(r, r->spans[i]));
        blitref_page_push(page, "cause_frames", json_integer(frame));
        blitref_frame_budget_want(budget, frame, blitref_cause_name(r->causes.items[i].kind));
    }
    const int64_t worst = worst_in(r, (blitref_frame_span){0, r->frame_count - 1});
    blitref_frame_budget_want(budget, r->first_index + worst,
                              r->frames[worst].error > 0 ? "largest error" : NULL);
    for (int64_t i = 0, drops = 0, repeats = 0; i < r->frame_count; i++) {
        if (r->frames[i].dropped && drops++ < EVENTS_KEPT)
            blitref_frame_budget_want(budget, r->first_index + i, "after a drop");
        if (r->frames[i].repeated && repeats++ < EVENTS_KEPT)
            blitref_frame_budget_want(budget, r->first_index + i, "repeat");
    }
    blitref_frame_budget_want_each(budget, is_wrong, r);
    blitref_frame_budget_want_each(budget, is_moving, held);
}

typedef struct painter {
    const blitref_recording_report *report;
    const blitref_sized_scene *sized;
    int64_t chief; /* the frame that the thumbnails show */
    json_t *thumbnails;
} painter;

/* Beside a fault of the pixels, the reference keeps to the port's clock, so that this alone shows. */
static double tick_beside(const blitref_recording *r, int64_t frame) {
    return clock_causes(r) == r->causes.count ? declared_tick(r, frame) : r->frames[frame].t;
}

static blitref_status make_pair_view(const void *context, const blitref_frame *frame, json_t **view,
                                     blitref_error *err) {
    const painter *p = context;
    const blitref_recording_report *report = p->report;
    const blitref_recording *r = report->result;
    const blitref_pair_view_desc desc = {report->scene,
                                         tick_beside(r, frame->index - r->first_index),
                                         &frame->image,
                                         &r->pair,
                                         &r->traits,
                                         &report->options->compare,
                                         report->options->exact,
                                         &r->causes,
                                         true};
    return blitref_pair_view_make(&desc, view, frame->index == p->chief ? p->thumbnails : NULL, err);
}

static blitref_status make_view(const void *context, const blitref_frame *frame, json_t **view,
                                blitref_error *err) {
    const painter *p = context;
    const blitref_recording_report *report = p->report;
    const blitref_recording *r = report->result;
    const blitref_scene_desc scene = blitref_scene_describe(p->sized->scene);
    const blitref_picture picture = {.image = frame->image};
    blitref_capture *capture = NULL;
    BLITREF_TRY(blitref_capture_open_framed(&(blitref_capture_desc){&picture, scene.width, scene.height},
                                            &r->traits, &capture, err));

    const blitref_verify_options options = {report->options->exact, p->sized->compare,
                                            .engine = report->options->engine};
    const blitref_scene_view_desc desc = {
        p->sized->scene,
        tick_beside(r, frame->index - r->first_index),
        capture,
        (int32_t)ceil(r->allowance),
        &options,
        r->causes.items,
        r->causes.count,
        blitref_frame_budget_window(blitref_capture_image(capture),
                                    r->causes.count ? r->causes.items->box : (blitref_box){0}),
        &frame->image};
    const blitref_status status =
        blitref_scene_view_make(&desc, view, frame->index == p->chief ? p->thumbnails : NULL, err);
    blitref_capture_free(capture);
    return status;
}

/* A fault of timing has been proved on every frame, so the result says where each element is. After any
 * other, only the pixels do. */
static bool poses_are_known(const blitref_recording *r) {
    bool known = r->verdict != BLITREF_UNDETERMINED;
    for (const blitref_cause *cause = r->causes.items; cause < r->causes.items + r->causes.count; cause++)
        known &= cause->kind == BLITREF_CAUSE_CLOCK || cause->kind == BLITREF_CAUSE_STEPS ||
                 cause->kind == BLITREF_CAUSE_HOLD || cause->kind == BLITREF_CAUSE_EASING;
    return known;
}

/* The first sprite or fill that a cause names. Any other would be measured against pixels that are not its
 * own. */
static uint32_t element_to_measure(const blitref_scene *scene, const blitref_causes *causes) {
    for (size_t i = 0; i < causes->count; i++)
        if (causes->items[i].element &&
            blitref_scene_element(scene, causes->items[i].element)->kind != BLITREF_ELEMENT_GROUP)
            return causes->items[i].element;
    return 0;
}

static blitref_frames frames_around(const blitref_recording *r, int64_t centre, int32_t most) {
    const int64_t count = r->frame_count < most ? r->frame_count : most, first = centre - count / 2;
    return (blitref_frames){
        fmin(fmax((double)first, (double)r->first_index), (double)(r->first_index + r->frame_count - count)),
        count};
}

/* Measuring takes far longer than checking, so it is done for one element, in the frames nearest `centre`. */
static blitref_status add_curves(blitref_page *page, const blitref_recording_report *report, int64_t centre,
                                 blitref_error *err) {
    const blitref_recording *r = report->result;
    const bool known = poses_are_known(r);
    const uint32_t element = known ? 0 : element_to_measure(report->scene, &r->causes);
    const int32_t affordable = MEASURED_PIXELS / (r->source.width * r->source.height);
    blitref_source_options options = *report->source_options;
    options.frames =
        frames_around(r, centre, blitref_clamp(affordable, FEWEST_MEASURED, BLITREF_CURVE_SAMPLES));
    blitref_source *source = NULL;
    BLITREF_TRY(element ? blitref_source_reopen(report->capture, &options, &source, err) : BLITREF_OK);
    blitref_recovery recovery = {0};
    blitref_status status =
        source ? blitref_recover_poses(report->scene, element, source, report->options, &recovery, err)
               : BLITREF_OK;
    blitref_source_free(source);
    double ticks[BLITREF_CURVE_SAMPLES];
    const blitref_curves_desc desc = {report->scene, frames_around(r, centre, BLITREF_CURVE_SAMPLES), ticks,
                                      &recovery, known ? r : NULL};
    for (int64_t i = 0; i < desc.frames.count; i++)
        ticks[i] = declared_tick(r, (int64_t)desc.frames.first - r->first_index + i);
    if (status == BLITREF_OK)
        status = blitref_page_add_curves(page, &desc, err);
    blitref_recovery_free(&recovery);
    return status;
}

static blitref_status fill_page(blitref_page *page, const blitref_recording_report *report,
                                const blitref_sized_scene *sized, json_t *thumbnails, blitref_error *err) {
    const blitref_recording *r = report->result;
    const blitref_scene_desc scene = blitref_scene_describe(sized->scene);
    blitref_page_subject(page, "scene", report->scene_name);
    blitref_page_subject(page, "recording", report->capture);
    blitref_page_add_result(page, blitref_recording_result(report->scene, r));
    blitref_frame_budget budget;
    blitref_frame_budget_start(&budget, &r->source, r->first_index, r->frame_count);
    budget.most = thumbnails ? KEPT_IN_A_CASE : budget.most;
    bool *held = calloc((size_t)r->frame_count, sizeof *held);
    if (!held)
        return blitref_fail_memory(err);
    const blitref_status status = find_holds(report, held, err);
    choose_frames(page, report, held, &budget);
    add_timeline(page, r, held, budget.items[0].frame);
    free(held);
    BLITREF_TRY(status);
    blitref_page_link_findings(page, &r->causes, &r->blind_spots, &r->caveats);
    blitref_page_add_elements(page, report->scene);
    const blitref_box screen =
        r->pair.pictures ? r->pair.screen : (blitref_box){0, 0, scene.width, scene.height};
    blitref_page_set_up_views(page, screen.width, screen.height,
                              r->source.lossy ? "Levels beyond the allowance, with the encoder's noise"
                                              : "Levels beyond the allowance");
    if (!r->pair.pictures)
        BLITREF_TRY(add_curves(page, report, budget.items[0].frame, err));
    blitref_source *source = NULL;
    BLITREF_TRY(blitref_source_reopen(report->capture, report->source_options, &source, err));
    /* With no colour tags, the frames are shown by the matrix that the check settled on. */
    if (source && r->source.matrix != blitref_source_describe(source).matrix)
        blitref_source_restart(source, r->source.matrix);
    return blitref_frame_budget_read(&budget, page, source, r->pair.pictures ? make_pair_view : make_view,
                                     &(painter){report, sized, budget.items[0].frame, thumbnails}, err);
}

blitref_status blitref_recording_page(blitref_page *page, const blitref_recording_report *report,
                                      json_t *thumbnails, blitref_error *err) {
    blitref_sized_scene sized;
    blitref_status status = blitref_sized_scene_open(&sized, report->scene, &report->options->compare,
                                                     &report->result->traits, err);
    if (status == BLITREF_OK)
        status = fill_page(page, report, &sized, thumbnails, err);
    blitref_sized_scene_free(&sized);
    return status;
}

blitref_status blitref_report_recording(const char *path, const blitref_recording_report *report,
                                        blitref_error *err) {
    BLITREF_TRY(blitref_output_check_scene(path, report->scene, err));
    BLITREF_TRY(blitref_page_spares_source(path, report->capture, err));
    const blitref_source_options source_defaults = {.rate = 0};
    const blitref_recording_options defaults = {.exact = false};
    blitref_recording_report given = *report;
    given.source_options = given.source_options ? given.source_options : &source_defaults;
    given.options = given.options ? given.options : &defaults;
    blitref_page page = blitref_page_start("verify");
    page.progress = &given.options->progress;
    return blitref_page_write(&page, blitref_recording_page(&page, &given, NULL, err), path, err);
}
