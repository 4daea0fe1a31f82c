/* Two timelines, draw by draw. Where the capture is a trace nothing need be inferred from pixels. */
#ifndef BLITREF_VERIFY_DRAWS_DRAWS_H
#define BLITREF_VERIFY_DRAWS_DRAWS_H

#include "blitref/scene.h"

enum { BLITREF_MAX_DRAW_DIFFERENCES = 100 }; /* that are listed */

/* One field of one element, at the first tick where it differs. */
typedef struct blitref_draw_difference {
    const char *cause; /* a name of docs/causes.md */
    const char *field;
    uint32_t element; /* the reference's, or 0 */
    uint32_t draw;    /* the capture's, or 0 */
    uint64_t call;    /* with `draw` */
    char expected[96], found[96];
    int64_t first, last, ticks; /* of the reference, in which it differs */
    blitref_box box;
} blitref_draw_difference;

typedef struct blitref_draw_comparison {
    blitref_verdict verdict;
    const char *doubt;    /* why it is undetermined; else NULL */
    int64_t first, count; /* the reference's ticks that were compared */
    int64_t offset;       /* tick N is the capture's frame N + offset */
    int64_t draws;        /* of the reference in those ticks */
    blitref_draw_difference differences[BLITREF_MAX_DRAW_DIFFERENCES];
    size_t difference_count;
    blitref_caveats caveats[2]; /* the reference's, then the capture's */
} blitref_draw_comparison;

/* `ticks` are the reference's. Release the result after a failure too. */
blitref_status blitref_compare_draws(const blitref_scene *reference, const blitref_scene *capture,
                                     blitref_frames ticks, const blitref_engine *engine,
                                     blitref_draw_comparison *result, blitref_error *err);
void blitref_draw_comparison_free(blitref_draw_comparison *result);

#endif
