/* An element's own values, from the pixels of a recording. */
#ifndef BLITREF_VERIFY_FIT_RECOVER_H
#define BLITREF_VERIFY_FIT_RECOVER_H

#include "blitref/recording.h"

/* NaN where the pixels do not say: the element is hidden, or too faint to be placed. */
typedef struct blitref_recovered {
    float alpha, x, y;
} blitref_recovered;

typedef struct blitref_recovery {
    blitref_recording recording;
    uint32_t *elements;
    size_t element_count;
    blitref_recovered *values; /* for each frame, one for each element */
} blitref_recovery;

/* Verifies the recording, and fits in each frame the alpha and the position of a sprite or fill, or with an
 * `element` of 0 of each in turn. Its other values, and the other elements, are taken to be as declared. */
blitref_status blitref_recover_poses(const blitref_scene *scene, uint32_t element, blitref_source *source,
                                     const blitref_recording_options *options, blitref_recovery *recovery,
                                     blitref_error *err);
void blitref_recovery_free(blitref_recovery *recovery);

#endif
