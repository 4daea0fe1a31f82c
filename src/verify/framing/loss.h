/* The loss of a frame that was scaled or encoded, measured from the pictures. No codec is asked what it did:
 * the noise is what the frame's thumbnail has that the reference's has not, and each sample is allowed that
 * noise, with more where there is contrast. */
#ifndef BLITREF_VERIFY_FRAMING_LOSS_H
#define BLITREF_VERIFY_FRAMING_LOSS_H

#include "blitref/verify.h"
#include "verify/compare/scope.h"
#include "verify/framing/thumbnail.h"

/* What holds for every frame of a capture. */
typedef struct blitref_loss_model {
    blitref_thumbnail_layout layout;
    bool encoded;    /* it may have an encoder's noise */
    bool resampled;  /* it has not the screen's size */
    bool surrounded; /* what lies around the screen may have bled into it */
    uint8_t *least;  /* a thumbnail of the user's tolerance, with 255 where pixels are left out */
} blitref_loss_model;

blitref_status blitref_loss_model_create(blitref_loss_model *model, const blitref_scope *scope,
                                         int32_t matrix, blitref_error *err);
void blitref_loss_model_free(blitref_loss_model *model);

/* A frame's thumbnail, and the levels by which each of its samples may be off. */
typedef struct blitref_measured_frame {
    const blitref_loss_model *model;
    uint8_t *thumbnail, *allowance;
    bool lossy; /* the allowance is that of blitref_allow_noise */
    double noise;
    int32_t flat; /* the allowance of a block with no contrast around it, without the user's tolerance */
} blitref_measured_frame;

/* Whether the frame's loss is a matter of chance, and not of rounding alone. Never for a lossless frame. */
static inline bool blitref_is_noisy(const blitref_measured_frame *frame) {
    return frame->lossy && (frame->model->encoded || frame->model->resampled);
}

/* Release it with free(thumbnail). */
blitref_status blitref_measured_frame_create(blitref_measured_frame *frame, const blitref_loss_model *model,
                                             blitref_error *err);

/* The noise in levels, against a thumbnail that shows about the same. A wrong alpha, tint or gamma does not
 * count as noise, nor does an element that is missing. */
double blitref_measure_noise(const blitref_measured_frame *frame, const uint8_t *reference);

/* Sets the allowance of a lossy frame for that noise, or that of a lossless one to so many levels. */
blitref_status blitref_allow_noise(blitref_measured_frame *frame, double noise, blitref_error *err);
void blitref_allow_levels(blitref_measured_frame *frame, int32_t levels);

/* Two sums over the samples, in levels: how far they lie beyond their allowance, and how far apart. */
typedef struct blitref_misfit {
    int64_t beyond, apart;
} blitref_misfit;

/* It may stop once `beyond` has passed `limit`. */
blitref_misfit blitref_misfit_of(const blitref_measured_frame *frame, const uint8_t *reference,
                                 int64_t limit);

/* The pixels of the blocks that have a sample beyond its allowance. */
blitref_box blitref_misfit_box(const blitref_measured_frame *frame, const uint8_t *reference);

/* The greatest difference of any sample, as a multiple of its allowance. */
double blitref_worst_ratio(const blitref_measured_frame *frame, const uint8_t *reference);

/* Strain is how far the samples lie beyond half their allowance, summed, as a multiple of half that of a flat
 * block. A saving seldom leaves much of it for long, so it is a reason to look closer. */
double blitref_strain_of(const blitref_measured_frame *frame, const uint8_t *reference);

/* For that closer look. blitref_allow_noise takes it back. */
void blitref_halve_allowance(blitref_measured_frame *frame);

/* For the checker. It borrows the frame. */
blitref_loss blitref_loss_of(blitref_measured_frame *frame);

#endif
