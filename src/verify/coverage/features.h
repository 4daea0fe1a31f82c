/* The features that an element can declare, each with the mistake of getting it wrong. */
#ifndef BLITREF_VERIFY_COVERAGE_FEATURES_H
#define BLITREF_VERIFY_COVERAGE_FEATURES_H

#include "verify/coverage/substitute.h"

typedef struct blitref_blind_feature {
    bool (*declared)(const blitref_trial_scene *trial_scene, uint32_t id);
    blitref_form form; /* its sentence is the blind spot's text */
    blitref_cause_kind kind;
    bool implied; /* by the scene's defaults, so that hiding it everywhere leaves the verdict alone */
    blitref_substitute_maker *make; /* for the edit `substitute` */
} blitref_blind_feature;

enum { BLITREF_BLIND_FEATURES = 40 };

/* Those with the same `kind` and `declared` are side by side, and make one blind spot. */
extern const blitref_blind_feature blitref_blind_features[BLITREF_BLIND_FEATURES];

/* The two spots may come from different mistakes, but in one feature. */
bool blitref_same_blind_feature(const blitref_blind_spot *a, const blitref_blind_spot *b);

#endif
