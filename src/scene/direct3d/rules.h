/* The rows of the contract, by name. */
#ifndef BLITREF_SCENE_DIRECT3D_RULES_H
#define BLITREF_SCENE_DIRECT3D_RULES_H

#include "blitref/direct3d.h"

typedef enum blitref_rule_id {
    BLITREF_RULE_NONE,
#define RULE(id, ...) BLITREF_RULE_##id,
#include "scene/direct3d/rules.def"
#undef RULE
    BLITREF_RULE_END,
} blitref_rule_id;

/* NULL for BLITREF_RULE_NONE. */
const blitref_d3d_rule *blitref_d3d_rule_of(blitref_rule_id id);

extern const char *const blitref_d3d_api_names[BLITREF_D3D_API_COUNT];

#endif
