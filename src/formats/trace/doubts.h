/* What a trace's frames rest on that is not known, as caveats. */
#ifndef BLITREF_FORMATS_TRACE_DOUBTS_H
#define BLITREF_FORMATS_TRACE_DOUBTS_H

#include "formats/trace/frame/image.h"

enum { BLITREF_MAX_DOUBTS = 16 }; /* reasons that are listed */

/* It starts zeroed. */
typedef struct blitref_doubts {
    struct blitref_listed_doubt {
        blitref_doubt doubt;
        uint64_t call;
        int64_t frame;
        double checked; /* the share of that frame */
    } items[BLITREF_MAX_DOUBTS];
    size_t count;
    uint64_t assumed;
} blitref_doubts;

/* Adds those of a frame, if they touch `box`. */
void blitref_doubts_gather(blitref_replay *replay, blitref_doubts *doubts, blitref_traced_image *frame,
                           int64_t number, blitref_box box);

/* `note` (may be NULL) is one more caveat. */
blitref_status blitref_doubts_as_caveats(blitref_replay *replay, const blitref_doubts *doubts,
                                         const blitref_readings *assume, const blitref_caveat *note,
                                         blitref_caveats *caveats, blitref_error *err);

#endif
