/* Whether a sprite is really there. A tinted sprite fits any flat area, so what counts is its own edges. */
#ifndef BLITREF_VERIFY_LOCATE_SUPPORT_H
#define BLITREF_VERIFY_LOCATE_SUPPORT_H

#include "verify/locate/composite.h"

/* Counts of the pixels that the instance changes. */
typedef struct blitref_support {
    double shown, right;
    double near; /* wrong by only a little, as all over a sprite that merely resembles the right one */
    double edges, confirmed; /* those beside a texel of another colour, and of them those that are right */
    double by_axis[2];       /* the confirmed ones, by the direction in which the edge is crossed */
    double contradicted;     /* those that nothing in front of it could account for */
    double corners;          /* those that are confirmed in both directions */
    double inner;            /* the confirmed ones between two of its opaque texels */
    double open; /* where the screenshot goes on, flat, past its outline; what lies behind could account for
                    that */
    double evidence; /* confirmed edges, in multiples of the fewest that could place it */
    bool off_grid, tinted_and_faded, tinted_and_stretched;
} blitref_support;

blitref_support blitref_support_measure(blitref_composite *composite, const blitref_insertion *trial);

/* Enough to go on with, while what covers it may yet be found. */
bool blitref_support_promising(const blitref_support *support);

/* Enough to be written into the scene. */
bool blitref_support_convincing(const blitref_support *support);

#endif
