/* From Direct3D's states to the renderer's, by the rules of the contract. */
#ifndef BLITREF_SCENE_DIRECT3D_LOWER_H
#define BLITREF_SCENE_DIRECT3D_LOWER_H

#include "scene/direct3d/rules.h"
#include "scene/direct3d/sprite.h"

typedef struct blitref_d3d_draw {
    const blitref_scene_desc *scene;
    const blitref_d3d_facts *texture; /* NULL: none */
    const blitref_d3d_states *states; /* NULL: `state` is drawn as it is, but for what is unknown */
    blitref_state state;              /* the element's own, with its blend; the filter may be the default */
} blitref_d3d_draw;

typedef struct blitref_d3d_lowered {
    blitref_state state;
    blitref_rule_id steps[BLITREF_D3D_STEP_COUNT]; /* the rule of each step; NONE if it has none */
    bool open[BLITREF_RULE_END];                   /* the rules that were reached and need a reading */
    bool by_contract;                              /* the alpha palette's key is the contract's reading */
    bool undetermined;                             /* an open rule has no reading */
    blitref_d3d_step unknown_step;                 /* the first step with such a rule */
} blitref_d3d_lowered;

blitref_d3d_lowered blitref_d3d_lower(const blitref_d3d_draw *draw);

/* The reading in force for an open rule; NULL if there is none. */
const char *blitref_d3d_reading(const blitref_scene_desc *scene, const blitref_d3d_lowered *lowered,
                                blitref_rule_id rule);

#endif
