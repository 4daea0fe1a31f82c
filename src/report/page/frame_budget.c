#include "report/page/frame_budget.h"

#include "base/engine.h"
#include "base/image.h"
#include "evidence/receipt/receipt.h"

#include <inttypes.h>
#include <stdlib.h>

/* Making a view takes far longer than checking its frame, so their pixels are limited as well as their bytes.
 */
enum { MOST_PIXELS = 60000000, FEWEST_TRIED = 8, WINDOW_WIDTH = 1920, WINDOW_HEIGHT = 1080 };

void blitref_frame_budget_start(blitref_frame_budget *budget, const blitref_source_info *source,
                                int64_t first, int64_t frames) {
    const int32_t fit = MOST_PIXELS / (source->width * source->height);
    *budget = (blitref_frame_budget){
        .most = (size_t)blitref_clamp(fit, FEWEST_TRIED, BLITREF_MAX_KEPT), .first = first, .frames = frames};
}

static struct blitref_kept *find(blitref_frame_budget *budget, int64_t frame) {
    for (size_t i = 0; i < budget->count; i++)
        if (budget->items[i].frame == frame)
            return &budget->items[i];
    return NULL;
}

void blitref_frame_budget_want(blitref_frame_budget *budget, int64_t frame, const char *why) {
    const bool inside = frame >= budget->first && frame < budget->first + budget->frames;
    if (inside && budget->count < budget->most && !find(budget, frame))
        budget->items[budget->count++] = (struct blitref_kept){frame, why};
}

/* The middle, then the quarters, and so on, so that those given up for want of room leave the rest even. */
void blitref_frame_budget_want_each(blitref_frame_budget *budget, blitref_frame_test matters,
                                    const void *context) {
    int64_t total = 0, chosen[BLITREF_MAX_KEPT], count = 0;
    for (int64_t i = 0; i < budget->frames; i++)
        total += !matters || matters(context, i);
    const int64_t most = total < (int64_t)budget->most ? total : (int64_t)budget->most;
    for (int64_t i = 0, seen = 0; i < budget->frames && count < most; i++)
        if ((!matters || matters(context, i)) && seen++ * (most - 1) >= count * (total - 1))
            chosen[count++] = budget->first + i;
    for (int64_t parts = 2; count > 0 && parts < 4 * count; parts *= 2) {
        for (int64_t part = 1; part < parts; part += 2)
            blitref_frame_budget_want(budget, chosen[count * part / parts], NULL);
        blitref_frame_budget_want(budget, chosen[0], NULL);
        blitref_frame_budget_want(budget, chosen[count - 1], NULL);
    }
}

blitref_box blitref_frame_budget_window(const blitref_image *frame, blitref_box focus) {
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

static blitref_status add_view(struct blitref_kept *kept, const blitref_frame *frame, blitref_view_maker make,
                               const void *context, blitref_error *err) {
    BLITREF_TRY(make(context, frame, &kept->view, err));
    json_t *place = json_pack("{sI ss*}", "frame", (json_int_t)frame->index, "why", kept->why);
    const bool placed = !kept->view || json_object_update(kept->view, place) == 0;
    json_decref(place);
    kept->bytes = blitref_page_cost(kept->view);
    return placed ? BLITREF_OK : blitref_fail_memory(err);
}

/* Gives up the frames that matter least until the rest will fit. One that is yet to come is taken to be of
 * the mean size, and is spared while it could fit at half of that, so that little is made in vain. */
static void trim(blitref_frame_budget *budget, size_t room, int64_t frame) {
    size_t bytes = 0, made = 0;
    for (size_t i = 0; i < budget->count; i++) {
        bytes += budget->items[i].bytes;
        made += budget->items[i].view != NULL;
    }
    size_t planned = 0, fitting = 0;
    for (; fitting < budget->count; fitting++) {
        const struct blitref_kept *kept = &budget->items[fitting];
        planned += kept->frame > frame && made ? bytes / made / 2 : kept->bytes;
        if (planned > room && fitting > 0)
            break;
    }
    while (budget->count > fitting)
        json_decref(budget->items[--budget->count].view);
}

static int64_t last_wanted(const blitref_frame_budget *budget) {
    int64_t last = -1;
    for (size_t i = 0; i < budget->count; i++)
        last = budget->items[i].frame > last ? budget->items[i].frame : last;
    return last;
}

static blitref_status read_views(blitref_frame_budget *budget, const blitref_page *page,
                                 blitref_source *source, blitref_view_maker make, const void *context,
                                 blitref_error *err) {
    const size_t room = blitref_page_room(page);
    for (blitref_frame frame = {.index = -1}; frame.index < last_wanted(budget);) {
        BLITREF_TRY(blitref_source_read(source, &frame, err));
        if (!frame.image.pixels)
            break;
        BLITREF_TRY(
            blitref_progress_report(page->progress, frame.index - budget->first, budget->frames, err));
        struct blitref_kept *kept = find(budget, frame.index);
        if (kept) {
            BLITREF_TRY(add_view(kept, &frame, make, context, err));
            trim(budget, room, frame.index);
        }
    }
    return BLITREF_OK;
}

static int by_frame(const void *left, const void *right) {
    const int64_t a = ((const struct blitref_kept *)left)->frame,
                  b = ((const struct blitref_kept *)right)->frame;
    return (a > b) - (a < b);
}

static void add_views(blitref_frame_budget *budget, blitref_page *page, bool readable) {
    size_t count = 0;
    for (size_t i = 0; i < budget->count; i++)
        count += budget->items[i].view != NULL;
    qsort(budget->items, budget->count, sizeof *budget->items, by_frame);
    json_t *marks = blitref_marks_json("Picture kept", "kept");
    for (const struct blitref_kept *kept = budget->items; kept < budget->items + budget->count; kept++) {
        if (kept->view)
            blitref_page_push(page, "views", json_incref(kept->view));
        if (kept->view && (int64_t)count < budget->frames)
            blitref_marks_add(page, marks, (double)kept->frame, (double)kept->frame);
    }
    json_t *timeline = json_object_get(page->data, "timeline");
    json_t *note = !readable ? json_string("A stream cannot be read twice, so this page has no pictures.")
                   : (int64_t)count == budget->frames
                       ? json_null()
                       : blitref_phrase("This page holds the pictures of %zu of the %" PRId64
                                        " frames, marked below; between them the nearest is shown. "
                                        "The charts cover every frame.",
                                        count, budget->frames);
    page->failed |= json_object_set_new(timeline, "note", note) != 0;
    page->failed |=
        json_array_append_new(
            json_object_get(json_array_get(json_object_get(timeline, "charts"), 0), "marks"), marks) != 0;
}

blitref_status blitref_frame_budget_read(blitref_frame_budget *budget, blitref_page *page,
                                         blitref_source *source, blitref_view_maker make, const void *context,
                                         blitref_error *err) {
    blitref_frame_budget_want_each(budget, NULL, NULL);
    const blitref_status status = source ? read_views(budget, page, source, make, context, err) : BLITREF_OK;
    if (status == BLITREF_OK)
        add_views(budget, page, source != NULL);
    blitref_source_free(source);
    for (size_t i = 0; i < budget->count; i++)
        json_decref(budget->items[i].view);
    return status;
}
