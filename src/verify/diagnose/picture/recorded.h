/* Why a recording of the port differs from a recording of the original. */
#ifndef BLITREF_VERIFY_DIAGNOSE_PICTURE_RECORDED_H
#define BLITREF_VERIFY_DIAGNOSE_PICTURE_RECORDED_H

#include "verify/check/recorded_regions.h"

/* region_timing.c. How the time that a region shows goes with that of the rest of the screen. */
typedef enum blitref_region_clock {
    BLITREF_REGION_ON_TIME, /* or no time accounts for it */
    BLITREF_REGION_SHIFTED,
    BLITREF_REGION_FROZEN,
    BLITREF_REGION_STEPS,
    BLITREF_REGION_ASTRAY, /* most frames show some time of the original there, but by none of those laws */
} blitref_region_clock;

typedef struct blitref_region_timing {
    blitref_region_clock clock;
    int32_t ticks; /* by which it is ahead, at which it stands, or for which it holds a picture at most */
    blitref_frame_span span; /* from the first frame in which it is wrong to the last */
    bool in_part;            /* the span is only where the law holds, and it is wrong in other frames too */
} blitref_region_timing;

blitref_status blitref_find_region_timing(blitref_recorded_pair *pair,
                                          const blitref_recorded_regions *regions, blitref_box box,
                                          blitref_region_timing *timing);

/* recorded.c. Puts the tones of a frame that shows them well into the pair, and gives their causes. */
blitref_status blitref_propose_recorded_tones(blitref_recorded_pair *pair, blitref_causes *causes);

/* Appends the causes of one region, and gives the frames that they are of. */
blitref_status blitref_diagnose_recorded_region(blitref_recorded_pair *pair,
                                                const blitref_recorded_regions *regions, blitref_box box,
                                                blitref_causes *causes, blitref_frame_span *span);

#endif
