/* How much a part of a capture looks like one of the references: the correlation of their brightness, at some
 * of the references' cells. A fade or a wrong gamma hardly changes it. */
#ifndef BLITREF_VERIFY_FRAMING_RESEMBLANCE_H
#define BLITREF_VERIFY_FRAMING_RESEMBLANCE_H

#include "verify/framing/references.h"
#include "verify/framing/summed_area.h"

enum { BLITREF_MAX_SAMPLED_CELLS = 4096 };

typedef struct blitref_sampled_cells {
    const blitref_summed_area *capture;
    const blitref_references *references;
    bool upside_down, mirrored; /* the capture is taken to show the screen so */
    bool whole_pixels;          /* quicker, and good enough to tell places that are several pixels apart */
    size_t count;
    blitref_box cells[BLITREF_MAX_SAMPLED_CELLS];
    uint8_t levels[BLITREF_MAX_REFERENCES][BLITREF_MAX_SAMPLED_CELLS];
    double sums[BLITREF_MAX_REFERENCES], spreads[BLITREF_MAX_REFERENCES];
} blitref_sampled_cells;

/* Takes up to `count` cells from all over the screen. `capture` and `references` are set. */
void blitref_sample_cells(blitref_sampled_cells *sampled, size_t count, bool whole_pixels);

typedef struct blitref_resemblance {
    double correlation; /* with the reference that has the most; 1 if both are flat */
    double contrast;    /* of the capture, as a share of that of the reference that has the most */
    size_t reference;   /* that of the correlation */
} blitref_resemblance;

blitref_resemblance blitref_resemblance_at(const blitref_sampled_cells *sampled, blitref_box viewport);

#endif
