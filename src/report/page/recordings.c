/* The page of `diff` on two recordings. Its frames are the capture's. */
#include "report/page/frame_budget.h"

/* The first pair at or after a frame of the capture; some frames may have none. */
static const blitref_frame_pair *pair_from(const blitref_recording_difference *d, int64_t frame) {
    int64_t low = 0, high = d->pair_count - 1;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (d->pairs[middle].capture < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return &d->pairs[low];
}

static double error_at(const void *difference, int64_t index) {
    const blitref_recording_difference *d = difference;
    return pair_from(d, d->pairs[0].capture + index)->rmse;
}

static bool differs_at(const void *difference, int64_t index) {
    return error_at(difference, index) > 0;
}

static void add_timeline(blitref_page *page, const blitref_recording_difference *d,
                         blitref_frame_budget *budget) {
    json_t *wrong = blitref_marks_json("Differs", "fault"), *drops = blitref_marks_json("Dropped", "drop");
    json_t *repeats = blitref_marks_json("Repeated", "repeat");
    blitref_frame_budget_want(budget, d->pairs[d->worst].capture, d->max_error ? "largest error" : NULL);
    bool differed = false, dropped = false;
    for (const blitref_frame_pair *pair = d->pairs; pair < d->pairs + d->pair_count; pair++) {
        const double x = (double)pair->capture;
        if (pair->differing_pixels)
            blitref_marks_extend(page, wrong, x, x);
        if (pair->dropped)
            blitref_marks_add(page, drops, x, x);
        if (pair->repeated)
            blitref_marks_add(page, repeats, x, x);
        if ((pair->differing_pixels && !differed) || (pair->dropped && !dropped))
            blitref_frame_budget_want(budget, pair->capture,
                                      pair->differing_pixels && !differed ? "first to differ"
                                                                          : "after a drop");
        differed |= pair->differing_pixels != 0;
        dropped |= pair->dropped != 0;
    }
    blitref_frame_budget_want_each(budget, differs_at, d);
    /* clang-format off */
    blitref_page_set(page, "timeline", json_pack("{sI sI sI sf s[{ss ss sb s[o] s[ooo]}]}",
        "first", (json_int_t)budget->first,
        "last", (json_int_t)(budget->first + budget->frames - 1),
        "start", (json_int_t)d->pairs[d->worst].capture,
        "rate", d->capture.rate,
        "charts", "title", "Error in each frame", "unit", "frame", "from_zero", true,
            "series", blitref_series_json("RMSE", "area", (double)budget->first, budget->frames, error_at, d),
            "marks", wrong, drops, repeats));
    /* clang-format on */
}

typedef struct follower {
    const blitref_recordings_report *report;
    blitref_source *source; /* the reference */
    blitref_frame *frame;   /* the one that was read last */
} follower;

static blitref_status make_view(const void *context, const blitref_frame *frame, json_t **view,
                                blitref_error *err) {
    const follower *f = context;
    const blitref_recording_difference *d = f->report->result;
    const blitref_frame_pair *pair = pair_from(d, frame->index);
    while (f->frame->image.pixels && f->frame->index < pair->reference)
        BLITREF_TRY(blitref_source_read(f->source, f->frame, err));
    if (pair->capture != frame->index || !f->frame->image.pixels || f->frame->index != pair->reference)
        return BLITREF_OK;
    const blitref_view_desc desc = {
        &f->frame->image, &frame->image, .compare = f->report->options ? &f->report->options->compare : NULL,
        .window = blitref_frame_budget_window(&frame->image, d->worst_difference.regions[0].box)};
    BLITREF_TRY(blitref_view_make(&desc, view, NULL, err));
    return json_object_set_new(*view, "reference_frame", json_integer(pair->reference)) == 0
               ? BLITREF_OK
               : blitref_fail_memory(err);
}

static blitref_status add_frames(blitref_page *page, const blitref_recordings_report *report,
                                 blitref_error *err) {
    const blitref_recording_difference *d = report->result;
    const int64_t first = d->pairs[0].capture;
    blitref_frame_budget budget;
    blitref_frame_budget_start(&budget, &d->capture, first, d->pairs[d->pair_count - 1].capture - first + 1);
    add_timeline(page, d, &budget);
    blitref_page_set_up_views(page, d->reference.width, d->reference.height, "Error in levels");
    blitref_frame frame = {0};
    follower f = {report, .frame = &frame};
    blitref_source *capture = NULL;
    blitref_status status = blitref_source_reopen(report->reference, report->source_options, &f.source, err);
    if (status == BLITREF_OK && f.source)
        status = blitref_source_read(f.source, &frame, err);
    if (status == BLITREF_OK && f.source)
        status = blitref_source_reopen(report->capture, report->source_options, &capture, err);
    if (status == BLITREF_OK)
        status = blitref_frame_budget_read(&budget, page, capture, make_view, &f, err);
    blitref_source_free(f.source);
    return status;
}

blitref_status blitref_report_recordings(const char *path, const blitref_recordings_report *report,
                                         blitref_error *err) {
    const blitref_recording_difference *d = report->result;
    BLITREF_TRY(blitref_page_spares_source(path, report->reference, err));
    BLITREF_TRY(blitref_page_spares_source(path, report->capture, err));
    blitref_page page = blitref_page_start("diff");
    page.progress = report->options ? &report->options->progress : NULL;
    blitref_page_subject(&page, "reference", report->reference);
    blitref_page_subject(&page, "capture", report->capture);
    blitref_page_add_result(&page, blitref_recordings_result(d));
    return blitref_page_write(&page, d->pair_count ? add_frames(&page, report, err) : BLITREF_OK, path, err);
}
