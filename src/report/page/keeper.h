/* Keeping the frames of a recording that matter, as many as the page has room for. */
#ifndef BLITREF_REPORT_PAGE_KEEPER_H
#define BLITREF_REPORT_PAGE_KEEPER_H

#include "report/page/page.h"

enum { BLITREF_MAX_KEPT = 300 };

typedef struct blitref_keeper {
    struct blitref_kept {
        int64_t frame;
        const char *why; /* NULL: it only fills a gap */
        json_t *view;
    } items[BLITREF_MAX_KEPT]; /* those that matter most first */
    size_t count, most;
    int64_t first, frames; /* of the recording */
} blitref_keeper;

/* `bytes_per_pixel` is the room to plan for each view. If they take more, fewer are kept. */
void blitref_keeper_start(blitref_keeper *keeper, const blitref_source_info *source, int64_t first,
                          int64_t frames, double bytes_per_pixel);

/* A frame outside the recording, or wanted already, is passed over. */
void blitref_keeper_want(blitref_keeper *keeper, int64_t frame, const char *why);

/* The part of a frame to keep: all of it up to 1920x1080, and beyond that so much around `focus`. */
blitref_box blitref_keeper_window(const blitref_image *frame, blitref_box focus);

/* Opens a recording again. `source` is NULL for a stream, which cannot be, and for a `path` of NULL. */
blitref_status blitref_source_reopen(const char *path, const blitref_source_options *options,
                                     blitref_source **source, blitref_error *err);

/* An error if `path` is the recording `source`, which may be NULL, or one of its pictures. */
blitref_status blitref_page_spares_source(const char *path, const char *source, blitref_error *err);

/* Notes on what was assumed about a source, and on one that is cut off. */
void blitref_page_add_source(blitref_page *page, const char *name, const blitref_source_info *source);

/* It may leave `view` NULL, for a frame with nothing to show. */
typedef blitref_status (*blitref_view_maker)(const void *context, const blitref_frame *frame, json_t **view,
                                             blitref_error *err);

/* Fills the gaps evenly, reads and frees `source` (which may be NULL), and adds the views to the page. The
 * page has its timeline already; that gets a note on what was kept, and marks on its first chart. */
blitref_status blitref_keeper_read(blitref_keeper *keeper, blitref_page *page, blitref_source *source,
                                   blitref_view_maker make, const void *context, blitref_error *err);

#endif
