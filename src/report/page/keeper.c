#include "report/page/keeper.h"

#include "base/engine.h"
#include "base/image.h"
#include "evidence/receipt/receipt.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FEWEST_TRIED = 8, WINDOW_WIDTH = 1920, WINDOW_HEIGHT = 1080 };

void blitref_keeper_start(blitref_keeper *keeper, const blitref_source_info *source, int64_t first,
                          int64_t frames, double bytes_per_pixel) {
    const double fit = BLITREF_MAX_PAGE_BYTES / (bytes_per_pixel * source->width * source->height);
    *keeper = (blitref_keeper){.most = (size_t)blitref_clamp((int64_t)fit, FEWEST_TRIED, BLITREF_MAX_KEPT),
                               .first = first,
                               .frames = frames};
}

static struct blitref_kept *find(blitref_keeper *keeper, int64_t frame) {
    for (size_t i = 0; i < keeper->count; i++)
        if (keeper->items[i].frame == frame)
            return &keeper->items[i];
    return NULL;
}

void blitref_keeper_want(blitref_keeper *keeper, int64_t frame, const char *why) {
    const bool inside = frame >= keeper->first && frame < keeper->first + keeper->frames;
    if (inside && keeper->count < keeper->most && !find(keeper, frame))
        keeper->items[keeper->count++] = (struct blitref_kept){frame, why};
}

blitref_box blitref_keeper_window(const blitref_image *frame, blitref_box focus) {
    if ((int64_t)frame->width * frame->height <= (int64_t)WINDOW_WIDTH * WINDOW_HEIGHT)
        return blitref_image_box(frame);
    focus = blitref_box_empty(focus) ? blitref_image_box(frame) : focus;
    const int32_t width = blitref_min(frame->width, WINDOW_WIDTH),
                  height = blitref_min(frame->height, WINDOW_HEIGHT);
    return (blitref_box){blitref_clamp(focus.x + (focus.width - width) / 2, 0, frame->width - width),
                         blitref_clamp(focus.y + (focus.height - height) / 2, 0, frame->height - height),
                         width, height};
}

blitref_status blitref_source_reopen(const char *path, const blitref_source_options *options,
                                     blitref_source **source, blitref_error *err) {
    *source = NULL;
    return path && blitref_input_check(path, NULL) == BLITREF_OK
               ? blitref_source_open(path, options, source, err)
               : BLITREF_OK;
}

blitref_status blitref_page_spares_source(const char *path, const char *source, blitref_error *err) {
    return source ? blitref_input_spared(path, source, err) : BLITREF_OK;
}

void blitref_page_add_source(blitref_page *page, const char *name, const blitref_source_info *source) {
    if (source->rate_assumed)
        blitref_page_push(
            page, "notes",
            blitref_phrase("`%s` has no timestamps; %g frames a second are assumed.", name, source->rate));
    if (source->matrix_assumed)
        blitref_page_push(page, "notes",
                          blitref_phrase("`%s` has no colour tags; BT.%d is assumed.", name, source->matrix));
    if (source->cut_off)
        blitref_page_push(page, "notes",
                          blitref_phrase("`%s` is cut off or damaged; this covers what it has.", name));
}

/* Halves, then quarters, and so on, so that those dropped for want of room leave the rest even. */
static void fill_gaps(blitref_keeper *keeper) {
    for (int64_t parts = 2; parts <= 4 * (int64_t)BLITREF_MAX_KEPT; parts *= 2) {
        for (int64_t part = 1; part < parts; part += 2)
            blitref_keeper_want(keeper, keeper->first + keeper->frames * part / parts, NULL);
        blitref_keeper_want(keeper, keeper->first, NULL);
        blitref_keeper_want(keeper, keeper->first + keeper->frames - 1, NULL);
    }
}

static blitref_status read_views(blitref_keeper *keeper, const blitref_progress *progress,
                                 blitref_source *source, blitref_view_maker make, const void *context,
                                 blitref_error *err) {
    for (size_t left = keeper->count; left;) {
        blitref_frame frame;
        BLITREF_TRY(blitref_source_read(source, &frame, err));
        if (!frame.image.pixels)
            break;
        BLITREF_TRY(blitref_progress_report(progress, frame.index - keeper->first, keeper->frames, err));
        struct blitref_kept *kept = find(keeper, frame.index);
        if (!kept)
            continue;
        left--;
        BLITREF_TRY(make(context, &frame, &kept->view, err));
        if (kept->view &&
            json_object_update_new(
                kept->view,
                blitref_json_optional(
                    json_pack("{sI ss?}", "frame", (json_int_t)frame.index, "why", kept->why), "why")))
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

static int by_frame(const void *left, const void *right) {
    const int64_t a = ((const struct blitref_kept *)left)->frame,
                  b = ((const struct blitref_kept *)right)->frame;
    return (a > b) - (a < b);
}

static void add_views(blitref_keeper *keeper, blitref_page *page, bool readable) {
    size_t room = blitref_page_room(page), count = 0;
    for (struct blitref_kept *kept = keeper->items; kept < keeper->items + keeper->count; kept++) {
        const size_t cost = blitref_page_cost(kept->view);
        if (kept->view && cost <= room) {
            room -= cost;
            count++;
        } else {
            json_decref(kept->view);
            kept->view = NULL;
        }
    }
    qsort(keeper->items, keeper->count, sizeof *keeper->items, by_frame);
    json_t *marks = blitref_marks_json("Picture kept", "kept");
    for (const struct blitref_kept *kept = keeper->items; kept < keeper->items + keeper->count; kept++) {
        if (kept->view)
            blitref_page_push(page, "views", json_incref(kept->view));
        if (kept->view && (int64_t)count < keeper->frames)
            blitref_marks_add(page, marks, (double)kept->frame, (double)kept->frame);
    }
    json_t *timeline = json_object_get(page->data, "timeline");
    json_t *note =
        !readable ? json_string("A stream cannot be read twice, so this page has no pictures.")
        : (int64_t)count == keeper->frames
            ? json_null()
            : blitref_phrase("To keep this file small it holds the pictures of %zu of the %" PRId64
                             " frames, marked "
                             "below; between them the nearest is shown. The charts cover every frame.",
                             count, keeper->frames);
    page->failed |= json_object_set_new(timeline, "note", note) != 0;
    page->failed |=
        json_array_append_new(
            json_object_get(json_array_get(json_object_get(timeline, "charts"), 0), "marks"), marks) != 0;
}

blitref_status blitref_keeper_read(blitref_keeper *keeper, blitref_page *page, blitref_source *source,
                                   blitref_view_maker make, const void *context, blitref_error *err) {
    fill_gaps(keeper);
    const blitref_status status =
        source ? read_views(keeper, page->progress, source, make, context, err) : BLITREF_OK;
    if (status == BLITREF_OK)
        add_views(keeper, page, source != NULL);
    blitref_source_free(source);
    for (size_t i = 0; i < keeper->count; i++)
        json_decref(keeper->items[i].view);
    return status;
}
