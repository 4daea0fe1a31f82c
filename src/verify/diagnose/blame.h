/* Which elements a set of wrong pixels points to, and what the error looks like there. */
#ifndef BLITREF_VERIFY_DIAGNOSE_BLAME_H
#define BLITREF_VERIFY_DIAGNOSE_BLAME_H

#include "verify/diagnose/residual.h"

enum { BLITREF_MAX_BLAMED = 8 };

typedef struct blitref_blamed {
    uint32_t id;
    double share;   /* of the wrong pixels, where it shows */
    double density; /* of the pixels where it shows, those that are wrong */
    double score;
} blitref_blamed;

typedef struct blitref_blame {
    blitref_blamed items[BLITREF_MAX_BLAMED]; /* the likeliest first */
    size_t count;
    blitref_lanes bias; /* the mean of the frame less the scene, over the wrong pixels */
} blitref_blame;

/* For the pixels of `box` that are set in `wrong`, which has a byte for each of the frame's. Unless
 * `convention` is 0, only elements on which it bears count. */
void blitref_blame_find(const blitref_residual *residual, const uint8_t *wrong, blitref_box box,
                        blitref_cause_set convention, blitref_blame *blame);

/* How the frame relates to an element's picture, over the pixels of `box` where the element shows. */
typedef struct blitref_likeness {
    double correlation; /* of their levels; 1 if the picture is flat */
    double contrast;    /* the frame's, as a share of the picture's */
    double bias;        /* levels by which the frame's mean is off, in the worst channel */
    double absent;      /* the share of pixels that look as they would without the element */
} blitref_likeness;

blitref_likeness blitref_likeness_of(const blitref_residual *residual, uint32_t id, blitref_box box);

/* Whether the error goes both ways, as a change of colour does not, and does not follow the picture's detail,
 * as a blur or a sharpening does. */
bool blitref_error_is_noise(const blitref_residual *residual);

#endif
