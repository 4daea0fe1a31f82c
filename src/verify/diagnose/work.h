/* How much work a search may do. It is counted and not timed, so that the answer is the same on every
 * machine. A unit is the bounds of one layer at one pixel, and takes about 45 ns. A limit can leave something
 * unexplained, or list a blind spot too many, and the result then says so; it passes or fails nothing. */
#ifndef BLITREF_VERIFY_DIAGNOSE_WORK_H
#define BLITREF_VERIFY_DIAGNOSE_WORK_H

enum {
    /* Enough for every form of every cause on the likely elements, in under half a second. */
    BLITREF_WORK_FOR_SEARCH = 10000000,
    /* Once one mistake has mended a third of the error, a second is likely, and takes several searches. */
    BLITREF_WORK_AFTER_PROGRESS = 24000000,
    /* The usual forms, for a mistake's rivals. */
    BLITREF_WORK_FOR_ALTERNATIVES = 2000000,
    /* The same for a mistake that a convention may be hiding. Snapping hides fitted amounts too. */
    BLITREF_WORK_FOR_CONVENTION = 1000000,
    BLITREF_WORK_FOR_SNAPPING = 3000000,
    /* To draw hidden mistakes in full; as much again goes to other times. */
    BLITREF_WORK_FOR_BLIND_SPOTS = 6000000,
    /* One trial is given up after the work of a search and this much a pixel, which a usual frame needs. */
    BLITREF_TRIAL_WORK_A_PIXEL = 8,
    /* With more wrong pixels, a search has work for only a few trials. It then looks at one pixel in this
     * many, which is prime so that it keeps step with no pattern. */
    BLITREF_MOST_WRONG_FOR_FULL_SEARCH = 200000,
    BLITREF_SPARSE_STEP = 17,
};

#endif
