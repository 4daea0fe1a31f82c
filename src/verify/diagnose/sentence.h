/* Putting a mistake into words. */
#ifndef BLITREF_VERIFY_DIAGNOSE_SENTENCE_H
#define BLITREF_VERIFY_DIAGNOSE_SENTENCE_H

#include "verify/diagnose/trial_scene.h"

/* Fills in a zeroed cause but for its group, share and box. The trial scene lacks the mistake. */
blitref_status blitref_describe_mistake(blitref_trial_scene *trial_scene, const blitref_mistake *mistake,
                                        blitref_cause *cause, blitref_error *err);

/* Likewise for wrong pixels that no mistake explains. */
blitref_status blitref_describe_unexplained(const blitref_trial_scene *trial_scene, blitref_box box,
                                            int64_t pixels, blitref_cause *cause, blitref_error *err);

#endif
