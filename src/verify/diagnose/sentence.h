/* Putting a mistake into words. */
#ifndef BLITREF_VERIFY_DIAGNOSE_SENTENCE_H
#define BLITREF_VERIFY_DIAGNOSE_SENTENCE_H

#include "verify/diagnose/regions.h"

/* Fills in a zeroed cause but for its group, share and box. The trial scene lacks the mistake. */
blitref_status blitref_describe_mistake(blitref_trial_scene *trial_scene, const blitref_mistake *mistake,
                                        blitref_cause *cause, blitref_error *err);

blitref_status blitref_describe_convention(const blitref_trial_scene *trial_scene, blitref_cause_kind kind,
                                           const blitref_blame *blame, blitref_cause *cause,
                                           blitref_error *err);

/* `lead` may be NULL. */
blitref_status blitref_describe_region(blitref_trial_scene *trial_scene, const blitref_wrong_region *region,
                                       const blitref_mistake *lead, blitref_cause *cause, blitref_error *err);

#endif
