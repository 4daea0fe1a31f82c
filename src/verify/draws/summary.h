/* A draw in terms that do not depend on the API, the batch or the atlas that it came from. */
#ifndef BLITREF_VERIFY_DRAWS_SUMMARY_H
#define BLITREF_VERIFY_DRAWS_SUMMARY_H

#include "verify/draws/draws.h"

enum { BLITREF_MAX_COMPARED_DRAWS = 1 << 22 }; /* in all the frames of one timeline */

typedef struct blitref_draw_summary {
    uint32_t element;
    int32_t partner; /* in the other timeline's frame, or -1 */
    uint64_t call;
    uint64_t content;    /* a hash of the texels that it shows; 0: one colour, which is in `colors` */
    float corners[3][2]; /* where the content's top-left, top-right and bottom-left land */
    blitref_color colors[4];
    blitref_blend blend;
    blitref_box box, unclipped;
    blitref_filter filter; /* DEFAULT where it cannot matter */
    uint16_t alpha_test;   /* the comparison and the reference; 0 where it cannot matter */
    bool visible;
    bool plain; /* these fields say all there is; otherwise only its pixels can be compared */
} blitref_draw_summary;

typedef struct blitref_frame_summary {
    blitref_draw_summary *draws;
    size_t count;
    blitref_color background;
} blitref_frame_summary;

typedef struct blitref_timeline_summary {
    blitref_frame_summary *frames;
    int64_t count;
} blitref_timeline_summary;

/* Release the summary after a failure too. */
blitref_status blitref_summarize(const blitref_scene *scene, blitref_frames frames,
                                 blitref_timeline_summary *summary, blitref_error *err);
void blitref_timeline_summary_free(blitref_timeline_summary *summary);

/* How many fields can differ, and whether one does. For draws with the same content. */
enum { BLITREF_DRAW_FIELDS = 8 };
bool blitref_field_differs(size_t field, const blitref_draw_summary *a, const blitref_draw_summary *b);
bool blitref_summaries_equal(const blitref_draw_summary *a, const blitref_draw_summary *b);

/* Fills in the cause, the field and both values. */
void blitref_field_describe(size_t field, const blitref_draw_summary *expected,
                            const blitref_draw_summary *found, blitref_draw_difference *difference);

#endif
