/* The page of a trace that was compared draw by draw. Its frames and its draws are the capture's. */
#include "report/page/frame_budget.h"

#include "formats/files/guard.h"
#include "formats/source/source.h"

typedef struct painter {
    const blitref_draws_report *report;
    const blitref_scene *reference; /* at the capture's size */
} painter;

static blitref_status make_view(const void *context, const blitref_frame *frame, json_t **view,
                                blitref_error *err) {
    const painter *p = context;
    const blitref_scene *capture = p->report->scenes[1];
    const int64_t tick = frame->index - p->report->result->offset;
    blitref_image reference;
    blitref_draw_list list = {0};
    BLITREF_TRY(blitref_image_create(frame->image.width, frame->image.height, BLITREF_RGBA, &reference, err));
    const blitref_view_desc desc = {
        &reference, &frame->image,
        .window = blitref_frame_budget_window(&reference, p->report->result->differences->box)};
    blitref_status status = blitref_scene_draw_list(p->reference, (double)tick, &list, err);
    if (status == BLITREF_OK)
        status = blitref_draw(&list, &reference, &(blitref_draw_options){.engine = p->report->engine}, err);
    if (status == BLITREF_OK)
        status = blitref_scene_draw_list(capture, (double)frame->index, &list, err);
    if (status == BLITREF_OK)
        status = blitref_view_make(&desc, view, NULL, err);
    if (status == BLITREF_OK) {
        *view = blitref_json_merge(blitref_json_set(*view, "reference_frame", json_integer(tick)),
                                   blitref_draws_json(capture, &list));
        status = *view ? BLITREF_OK : blitref_fail_memory(err);
    }
    blitref_draw_list_free(&list);
    blitref_image_free(&reference);
    return status;
}

static void add_timeline(blitref_page *page, const blitref_draws_report *report,
                         blitref_frame_budget *budget) {
    const blitref_draw_comparison *found = report->result;
    json_t *marks = blitref_marks_json("A draw differs", "fault");
    for (const blitref_draw_difference *d = found->differences;
         d < found->differences + found->difference_count; d++) {
        const int64_t frame = d->first + found->offset;
        blitref_page_push(page, "cause_ids", d->draw ? json_pack("[I]", (json_int_t)d->draw) : json_array());
        blitref_page_push(page, "cause_frames", json_integer(frame));
        blitref_marks_add(page, marks, (double)frame, (double)(d->last + found->offset));
        blitref_frame_budget_want(budget, frame, d->cause);
    }
    /* clang-format off */
    blitref_page_set(page, "timeline", json_pack("{sI sI sI sf s[{ss ss si s[] s[o]}]}",
        "first", (json_int_t)budget->first,
        "last", (json_int_t)(budget->first + budget->frames - 1),
        "start", (json_int_t)(budget->count ? budget->items[0].frame : budget->first + budget->frames / 2),
        "rate", blitref_scene_describe(report->scenes[1]).rate,
        "charts", "title", "Frames that were compared", "unit", "frame", "height", 70, "series", "marks", marks));
    /* clang-format on */
}

static blitref_status add_frames(blitref_page *page, const blitref_draws_report *report, blitref_error *err) {
    const blitref_draw_comparison *found = report->result;
    const blitref_scene_desc own = blitref_scene_describe(report->scenes[0]),
                             size = blitref_scene_describe(report->scenes[1]);
    blitref_scene *resized = NULL;
    if (own.width != size.width || own.height != size.height)
        BLITREF_TRY(blitref_scene_at_size(report->scenes[0], size.width, size.height, &resized, err));
    blitref_frame_budget budget;
    blitref_frame_budget_start(&budget, &(blitref_source_info){.width = size.width, .height = size.height},
                               found->first + found->offset, found->count);
    add_timeline(page, report, &budget);
    blitref_page_add_elements(page, report->scenes[1]);
    blitref_page_set_up_views(page, size.width, size.height, "Error in levels");
    const blitref_source_options options = {.frames = {(double)budget.first, budget.frames},
                                            .engine = report->engine};
    blitref_source *source = NULL;
    blitref_status status = blitref_source_from_scene(report->scenes[1], &options, &source, err);
    if (status == BLITREF_OK)
        status = blitref_frame_budget_read(&budget, page, source, make_view,
                                           &(painter){report, resized ? resized : report->scenes[0]}, err);
    blitref_scene_free(resized);
    return status;
}

blitref_status blitref_report_draws(const char *path, const blitref_draws_report *report,
                                    blitref_error *err) {
    for (size_t i = 0; i < 2; i++)
        BLITREF_TRY(blitref_output_check_scene(path, report->scenes[i], err));
    blitref_page page = blitref_page_start("draws");
    blitref_page_subject(&page, "reference", report->names[0]);
    blitref_page_subject(&page, "capture", report->names[1]);
    blitref_page_add_result(&page, blitref_draws_result(report->scenes, report->result));
    return blitref_page_write(&page, report->result->count ? add_frames(&page, report, err) : BLITREF_OK,
                              path, err);
}
