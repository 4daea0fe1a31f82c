/* The page of `motion`. */
#include "report/page/frame_budget.h"

#include "base/box.h"
#include "formats/files/guard.h"
#include "formats/source/source.h"

#include <math.h>
#include <stdlib.h>

static double change_at(const void *motion, int64_t frame) {
    return ((const blitref_motion *)motion)->each[frame].change;
}

/* Which of its pictures the scene shows at the time of one of the capture's frames; -1 outside the scene. */
static int64_t declared_state(const blitref_motion *scene, const blitref_motion_row *capture, int64_t frame) {
    const blitref_motion_frame *each = capture->motion->each;
    const double tick =
        capture->stretches->offset + (each[frame].seconds - each[0].seconds) * scene->source.rate;
    const int64_t index = llround(tick) - scene->first_index;
    return index >= 0 && index < scene->frames ? (int64_t)scene->each[index].state : -1;
}

static double count_at(const void *counts, int64_t frame) {
    return ((const double *)counts)[frame];
}

/* Each source numbers its pictures in its own way, so what can be held side by side is how often they have
 * changed. With a `scene` it is that scene's count, at the row's frame times. */
static json_t *changes_json(const char *name, const char *style, const blitref_motion_row *row,
                            const blitref_motion *scene) {
    const blitref_motion *motion = row->motion;
    double *counts = malloc(((size_t)motion->frames + 1) * sizeof *counts);
    if (!counts)
        return NULL;
    for (int64_t i = 0, changes = 0, before = -1; i < motion->frames; i++) {
        const int64_t state = scene ? declared_state(scene, row, i) : (int64_t)motion->each[i].state;
        changes += before >= 0 && state >= 0 && state != before;
        before = state;
        counts[i] = state >= 0 ? (double)changes : NAN;
    }
    json_t *series =
        blitref_series_json(name, style, (double)motion->first_index, motion->frames, count_at, counts);
    free(counts);
    return series;
}

static json_t *frozen_marks_json(blitref_page *page, const blitref_motion_row *row) {
    const blitref_motion *motion = row->motion;
    json_t *holds = blitref_marks_json("Declared hold", "hold"),
           *frozen = blitref_marks_json("Frozen", "frozen");
    size_t next = 0;
    for (size_t i = 0; i < motion->frozen_count; i++) {
        bool declared = row->scene && !row->stretches;
        for (; row->stretches && next < row->stretches->count &&
               row->stretches->items[next].frozen <= (int64_t)i;
             next++) {
            const blitref_stretch *stretch = &row->stretches->items[next];
            declared |= stretch->hold && stretch->right && stretch->frozen == (int64_t)i;
        }
        const double first = (double)(motion->first_index + motion->frozen[i].first);
        blitref_marks_add(page, declared ? holds : frozen, first,
                          first + (double)(motion->frozen[i].count - 1));
    }
    return json_pack("[oo]", holds, frozen);
}

/* `scene` is what the row's stretches were found against. */
static json_t *states_chart_json(blitref_page *page, const blitref_motion_row *row,
                                 const blitref_motion *scene) {
    const bool against = row->stretches && scene;
    json_t *declared =
        against ? changes_json("Declared", "line", row, scene) : blitref_points_json("Declared", "line");
    /* clang-format off */
    return json_pack("{so ss sb si s[oo] so}",
        "title", blitref_phrase("Changes of picture in `%s` so far", row->name),
        "unit", "frame", "from_zero", true, "height", 150,
        "series", declared, changes_json("Shown", against ? "dots" : "line", row, NULL),
        "marks", frozen_marks_json(page, row));
    /* clang-format on */
}

/* The middle of the first stretch that is wrong, or else of the source. */
static int64_t opening_frame(const blitref_motion_row *row, const blitref_motion *scene) {
    const blitref_motion *motion = row->motion;
    for (size_t i = 0; row->stretches && scene && i < row->stretches->count; i++) {
        const blitref_stretch *s = &row->stretches->items[i];
        const double seconds = ((s->first + s->last) / 2 - row->stretches->offset) / scene->source.rate;
        if (!s->right)
            return motion->first_index +
                   blitref_clamp(llround(seconds * motion->source.rate), 0, (int32_t)motion->frames - 1);
    }
    return motion->first_index + motion->frames / 2;
}

static void add_timeline(blitref_page *page, const blitref_motion_row *row, const blitref_motion *scene) {
    const blitref_motion *motion = row->motion;
    const int64_t first = motion->first_index;
    json_t *changes = json_pack("{ss ss sb si s[o]}", "title", "Change from the frame before", "unit",
                                "frame", "from_zero", true, "height", 96, "series",
                                blitref_series_json(motion->threshold > 0 ? "Levels" : "Changed", "area",
                                                    (double)first, motion->frames, change_at, motion));
    blitref_page_set(page, "timeline",
                     json_pack("{sI sI sI sf s[oo]}", "first", (json_int_t)first, "last",
                               (json_int_t)(first + motion->frames - 1), "start",
                               (json_int_t)opening_frame(row, scene), "rate", motion->source.rate, "charts",
                               states_chart_json(page, row, scene), changes));
}

static blitref_status make_view(const void *context, const blitref_frame *frame, json_t **view,
                                blitref_error *err) {
    (void)context;
    *view = json_pack("{so}", "reference",
                      blitref_picture_json(
                          &frame->image, blitref_frame_budget_window(&frame->image, (blitref_box){0}), NULL));
    return *view ? BLITREF_OK : blitref_fail_memory(err);
}

static bool changes_at(const void *motion, int64_t frame) {
    const blitref_motion_frame *each = ((const blitref_motion *)motion)->each;
    return frame == 0 || each[frame].state != each[frame - 1].state;
}

blitref_status blitref_report_motion(const char *path, const blitref_motion_report *report,
                                     blitref_error *err) {
    for (size_t i = 0; i < report->count; i++)
        BLITREF_TRY(report->rows[i].scene ? blitref_output_check_scene(path, report->rows[i].scene, err)
                                          : blitref_page_spares_source(path, report->rows[i].name, err));
    const size_t worst = blitref_motion_worst_row(report->rows, report->count);
    const blitref_motion_row *shown = &report->rows[worst];
    const blitref_motion *motion = shown->motion;
    blitref_page page = blitref_page_start("motion");
    page.progress = &report->progress;
    blitref_page_subject(&page, "source", shown->name);
    json_t *result = blitref_motion_result(report->rows, report->count);
    const json_t *item = report->count > 1 ? blitref_item_at(result, "sources", worst) : result;
    const char *verdict = blitref_text_at(json_object_get(item, "against_scene"), "verdict");
    if (verdict)
        blitref_page_set(&page, "motion_verdict", json_string(verdict));
    blitref_page_add_result_and_tables(&page, result);
    const blitref_motion *scene = NULL;
    for (size_t i = report->count; i-- > 0;)
        scene = report->rows[i].scene ? report->rows[i].motion : scene;
    add_timeline(&page, shown, scene);
    for (const blitref_motion_row *row = report->rows; row < report->rows + report->count; row++) {
        if (row != shown && row->motion != scene)
            blitref_page_push(&page, "charts", states_chart_json(&page, row, scene));
    }
    blitref_page_set(&page, "size", json_pack("[ii]", motion->source.width, motion->source.height));
    blitref_page_set(&page, "labels", json_pack("[s]", shown->scene ? "Reference" : "Capture"));
    blitref_frame_budget budget;
    blitref_frame_budget_start(&budget, &motion->source, motion->first_index, motion->frames);
    for (size_t i = 0; i < motion->frozen_count && !budget.count; i++)
        if (motion->frozen[i].seconds == motion->longest_frozen_seconds)
            blitref_frame_budget_want(&budget, motion->first_index + motion->frozen[i].first,
                                      "longest frozen");
    blitref_frame_budget_want_each(&budget, changes_at, motion);
    blitref_source *source = NULL;
    blitref_status status =
        shown->scene ? blitref_source_from_scene(shown->scene, report->source_options, &source, err)
                     : blitref_source_reopen(shown->name, report->source_options, &source, err);
    if (status == BLITREF_OK)
        status = blitref_frame_budget_read(&budget, &page, source, make_view, NULL, err);
    return blitref_page_write(&page, status, path, err);
}
