/* Changing one instance until the composite is nearest to the screenshot. */
#ifndef BLITREF_VERIFY_LOCATE_FIT_H
#define BLITREF_VERIFY_LOCATE_FIT_H

#include "verify/locate/composite.h"

/* The best trial so far. The instance is not in the composite. */
typedef struct blitref_instance_fit {
    blitref_composite *composite;
    blitref_sampling sampling;
    blitref_insertion best;
    int64_t cost;
} blitref_instance_fit;

/* fit.c. The instance may move by `margin` pixels. */
blitref_instance_fit blitref_instance_fit_start(blitref_composite *composite, const blitref_insertion *start,
                                                int32_t margin);

/* Keeps the trial if it costs less. One that is `simpler` may cost a little more: rounding decides nothing.
 */
bool blitref_instance_fit_offer(blitref_instance_fit *fit, const blitref_insertion *trial, bool simpler);

void blitref_fit_depth(blitref_instance_fit *fit);

/* fit_color.c: the blend, the alpha and the tint, at its own depth, on top and at the bottom. */
void blitref_fit_color(blitref_instance_fit *fit);
/* To the last level. */
void blitref_polish_color(blitref_instance_fit *fit);

/* fit_pose.c: tries round positions and scales within `reach` pixels, and both filters. */
void blitref_snap_pose(blitref_instance_fit *fit, double reach);
/* Moves it, and with `resize` its edges too, by `step` pixels and then by ever less, down to `finest`. */
void blitref_polish_pose(blitref_instance_fit *fit, double step, double finest, bool resize);
/* A flat sprite fits at many scales. Takes its own size, or else one scale both ways, if that does as well.
 */
void blitref_prefer_plain_scale(blitref_instance_fit *fit);
void blitref_fit_filter(blitref_instance_fit *fit);
void blitref_fit_mirroring(blitref_instance_fit *fit);

#endif
