/* One thread's part of a scan: a band is drawn and prefiltered, and the pixels left in doubt get their
 * bounds. */
#ifndef BLITREF_VERIFY_CHECK_TRIAL_RENDERER_H
#define BLITREF_VERIFY_CHECK_TRIAL_RENDERER_H

#include "verify/check/layer_stack.h"
#include "verify/check/tally.h"

enum {
    BLITREF_BAND_PIXELS = 2 * BLITREF_MAX_SIDE, /* a band and its frame stay in the second cache */
};

/* It starts zeroed. */
typedef struct blitref_trial_renderer {
    blitref_layer_stack band, patch;
    uint8_t *drawn, *seen, *rounded;
    uint32_t *doubtful;
    blitref_arithmetic likelier;
    uint32_t futile_bands; /* since a truncated drawing last cleared too few pixels to pay */
    blitref_tally tally;
} blitref_trial_renderer;

/* Allocates what it lacks. */
blitref_status blitref_trial_renderer_reserve(blitref_trial_renderer *renderer, const blitref_scene *scene,
                                              blitref_error *err);
void blitref_trial_renderer_free(blitref_trial_renderer *renderer);

/* A band of the frame, with four bytes a pixel. */
blitref_image blitref_trial_renderer_view(blitref_trial_renderer *renderer, const blitref_image *frame,
                                          blitref_box band);

/* Adds that band of `frame` to the renderer's tally. */
blitref_status blitref_trial_renderer_scan(blitref_trial_renderer *renderer, blitref_cpu cpu,
                                           const blitref_scan *scan, const blitref_image *frame,
                                           blitref_box band, blitref_error *err);

#endif
