/* Which frames of a recording a page shows: those that matter most, as many as there is room and time for. */
#ifndef BLITREF_REPORT_PAGE_FRAME_BUDGET_H
#define BLITREF_REPORT_PAGE_FRAME_BUDGET_H

#include "report/page/page.h"

enum { BLITREF_MAX_KEPT = 300 };

typedef struct blitref_frame_budget {
    struct blitref_kept {
        int64_t frame;
        const char *why; /* NULL: it only fills a gap */
        json_t *view;
        size_t bytes;
    } items[BLITREF_MAX_KEPT]; /* those that matter most first */
    size_t count, most;
    int64_t first, frames; /* of the recording */
} blitref_frame_budget;

void blitref_frame_budget_start(blitref_frame_budget *budget, const blitref_source_info *source,
                                int64_t first, int64_t frames);

/* A frame outside the recording, or wanted already, is passed over. */
void blitref_frame_budget_want(blitref_frame_budget *budget, int64_t frame, const char *why);

/* Wants each frame that `matters`, or as many as may be kept, spread evenly. It is asked by the frame's place
 * in the recording, from 0; NULL: every frame matters. */
typedef bool (*blitref_frame_test)(const void *context, int64_t index);
void blitref_frame_budget_want_each(blitref_frame_budget *budget, blitref_frame_test matters,
                                    const void *context);

/* The part of a frame to keep: all of it up to 1920x1080, and beyond that so much around `focus`. */
blitref_box blitref_frame_budget_window(const blitref_image *frame, blitref_box focus);

/* Opens a recording again. `source` is NULL for a stream, which cannot be, and for a `path` of NULL. */
blitref_status blitref_source_reopen(const char *path, const blitref_source_options *options,
                                     blitref_source **source, blitref_error *err);

/* An error if `path` is the recording `source`, which may be NULL, or one of its pictures. */
blitref_status blitref_page_spares_source(const char *path, const char *source, blitref_error *err);

/* It may leave `view` NULL, for a frame with nothing to show. */
typedef blitref_status (*blitref_view_maker)(const void *context, const blitref_frame *frame, json_t **view,
                                             blitref_error *err);

/* Fills the gaps evenly, reads and frees `source` (which may be NULL), and adds the views to the page. The
 * page has its timeline already; that gets a note on what was kept, and marks on its first chart. */
blitref_status blitref_frame_budget_read(blitref_frame_budget *budget, blitref_page *page,
                                         blitref_source *source, blitref_view_maker make, const void *context,
                                         blitref_error *err);

#endif
