/* The tests of one region in which two pictures differ. No layers are known, so each test predicts the port's
 * pixels, or its edges, from the original's. */
#ifndef BLITREF_VERIFY_DIAGNOSE_PICTURE_REGION_H
#define BLITREF_VERIFY_DIAGNOSE_PICTURE_REGION_H

#include "verify/diagnose/picture/pair.h"

typedef struct blitref_pair_regions {
    const blitref_picture_pair *pair;
    blitref_area_table expected, port; /* of brightness */
    const blitref_difference *difference;
    uint32_t taken; /* a bit for each region that has its cause */
} blitref_pair_regions;

/* How far the port is off at a pixel that is wrong, and 0 at any other. */
static inline int32_t blitref_pair_error(const blitref_picture_pair *pair, int32_t x, int32_t y) {
    const uint8_t *expected = blitref_image_at(&pair->expected, x, y);
    const bool wrong = blitref_rgb_distance(expected, blitref_image_at(&pair->judged, x, y)) > 0;
    return wrong && blitref_scope_sees(&pair->scope, x, y)
               ? blitref_rgb_distance(expected, blitref_image_at(&pair->port, x, y))
               : 0;
}

/* Pixels of a box are visited this far apart, so that a large region costs no more than a small one. */
static inline int32_t blitref_region_step(blitref_box box, int32_t most_pixels) {
    int32_t step = 1;
    while (blitref_box_area(box) > (int64_t)most_pixels * step * step)
        step += 2;
    return step;
}

/* A point (x, y) of the original lies at scale * (x, y) + shift in the port. */
typedef struct blitref_region_move {
    blitref_cause_kind kind; /* offset, flip or scale */
    double scale[2], shift[2];
    uint32_t regions; /* a bit for each that it accounts for */
    bool suspected;   /* some move fits a part of the region, though none may hold */
} blitref_region_move;

/* moves.c. False if nothing in region `index` has moved. */
bool blitref_find_region_move(const blitref_pair_regions *regions, size_t index, blitref_region_move *move);

/* looks.c. Each fills the kind, the amounts, the hint and `what`: the words that follow the region's place.
 */
typedef struct blitref_region_finding {
    blitref_cause cause;
    char what[160];
} blitref_region_finding;

/* `in_place`: it is known to have moved by under a pixel. */
bool blitref_find_other_sharpness(const blitref_pair_regions *regions, blitref_box box, bool in_place,
                                  blitref_region_finding *finding);

/* Gives one finding, or two that give the same pixels. It is `unexplained` if nothing else. */
size_t blitref_find_other_look(const blitref_pair_regions *regions, blitref_box box, bool may_have_moved,
                               blitref_region_finding findings[2]);

#endif
