/* The tests of one region in which two pictures differ. No layers are known, so each test predicts the port's
 * pixels, or its edges, from the original's. */
#ifndef BLITREF_VERIFY_DIAGNOSE_PICTURE_REGION_H
#define BLITREF_VERIFY_DIAGNOSE_PICTURE_REGION_H

#include "verify/diagnose/picture/evidence.h"

enum { BLITREF_MOST_RIVALS = 3, BLITREF_MOVE_KINDS = 3 };

/* A point (x, y) of the original lies at scale * (x, y) + shift in the port. */
typedef struct blitref_region_move {
    blitref_cause_kind kind; /* offset, flip or scale */
    float scale[2], shift[2];
} blitref_region_move;

/* How far a move accounts for a region. */
typedef struct blitref_move_fit {
    double edges[BLITREF_SIDES]; /* the changed edges of each picture that were tested... */
    double found[BLITREF_SIDES]; /* ...and those that the other has where the move puts them */
    double error, removed;       /* of the wrong pixels; and of those that came or went by the move */
} blitref_move_fit;

/* move_fit.c. It reads the first `samples` of the evidence. */
blitref_move_fit blitref_fit_move(const blitref_region_evidence *evidence, const blitref_region_move *move,
                                  int32_t samples);

/* From 0 to 1, for ranking moves. */
double blitref_move_merit(const blitref_move_fit *fit);

/* move_search.c. The best offset, flip and scale for region `index`. The others are where it may have gone.
 */
blitref_status blitref_search_moves(const blitref_region_evidence *regions, size_t count, size_t index,
                                    blitref_region_move moves[BLITREF_MOVE_KINDS], blitref_error *err);

/* The port's pixel is the original's with its channels in that order, times the gains. What lies behind all
 * else may have changed by `behind`, and then any share of that shows through. */
typedef struct blitref_pixel_law {
    blitref_lanes gains, behind;
    int32_t order;
} blitref_pixel_law;

/* The share of a region's error that such a law must remove. */
#define BLITREF_PIXEL_LAW_HOLDS 0.85

/* What is said of a region: one cause, or rivals that give the same pixels. `what` follows its place. */
typedef struct blitref_region_findings {
    blitref_cause causes[BLITREF_MOST_RIVALS];
    char what[BLITREF_MOST_RIVALS][160];
    size_t count;
    blitref_pixel_law law; /* of the first; of an alpha, its gain on edges */
} blitref_region_findings;

/* Does nothing if there is no room. */
void blitref_add_finding(blitref_region_findings *findings, blitref_cause cause, const char *format, ...)
    BLITREF_PRINTF(3, 4);

/* pixel_law.c. From 0 to 1: how well the law predicts one pixel, and the share of the error that it removes.
 */
float blitref_pixel_law_closeness(const blitref_picture_pair *pair, const blitref_pixel_law *law,
                                  const blitref_wrong_pixel *pixel);
double blitref_pixel_law_share(const blitref_region_evidence *evidence, const blitref_pixel_law *law);

/* Adds `channel-swap` if the port's pixels are the original's with their channels in another order. */
bool blitref_test_channel_order(const blitref_region_evidence *evidence, blitref_region_findings *findings);

/* Adds `background` if one flat colour has become another, out to three borders of the screen. */
bool blitref_test_background(const blitref_region_evidence *evidence, blitref_region_findings *findings);

/* sharpness.c. Adds `filter` if the region is only softer or sharper. */
bool blitref_test_sharpness(const blitref_region_evidence *evidence, blitref_region_findings *findings);

/* outline.c. How the two pictures go on from just outside the region's outline to just inside it. */
typedef struct blitref_region_outline {
    int32_t samples;
    double smooth[BLITREF_SIDES]; /* the share along which only that picture goes on as it was */
    double step;                  /* the mean error just inside, in levels */
    double angle;                 /* the arctangent of the port's step over the original's, as a rule... */
    double angle_share;           /* ...and the share along which it is about that */
    double inside[BLITREF_SIDES]; /* the mean energy of the edges inside that the other picture lacks */
    double around;                /* that of the edges around it */
} blitref_region_outline;

blitref_status blitref_measure_outline(const blitref_region_evidence *evidence,
                                       blitref_region_outline *outline, blitref_error *err);

/* looks.c. For a region that has not moved. It adds at least `unexplained`. `lead` is NULL, or a move that
 * accounts for a part of it. */
blitref_status blitref_test_looks(const blitref_region_evidence *evidence, const blitref_region_move *lead,
                                  blitref_region_findings *findings, blitref_error *err);

#endif
