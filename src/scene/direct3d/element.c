#include "scene/direct3d/element.h"

#include "scene/assumptions.h"
#include "scene/direct3d/lower.h"
#include "scene/direct3d/states.h"
#include "scene/scene.h"

#include <stdio.h>

blitref_status blitref_d3d_element_check(const blitref_scene *scene, const blitref_element_desc *desc,
                                         blitref_error *err) {
    if (!desc->states)
        return BLITREF_OK;
    if (!scene->desc.api)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "states need the scene's \"api\", since their rules differ by version");
    if (desc->kind == BLITREF_ELEMENT_GROUP)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a group draws nothing; give the states to its children");
    return blitref_d3d_states_check(desc->states, scene->desc.api, err);
}

static blitref_status add_caveat(blitref_scene *scene, const blitref_d3d_lowered *lowered,
                                 blitref_rule_id rule, blitref_error *err) {
    const blitref_assumption_id id = blitref_assumption_named(blitref_d3d_rule_of(rule)->assumption);
    blitref_caveat caveat = blitref_assumed(&scene->desc.assume, id, (uint32_t)scene->element_count);
    caveat.value = blitref_d3d_reading(&scene->desc, lowered, rule);
    const blitref_d3d_contract *contract = &scene->desc.contract;
    const bool asks_contract = id == BLITREF_ASSUME_ALPHA_PALETTE_KEY && contract->bound[0];
    char text[1024];
    if (asks_contract && lowered->by_contract) {
        snprintf(text, sizeof text, "as the probe found on %.*s; no other driver is bound by it",
                 (int)sizeof contract->bound, contract->bound);
        caveat.text = text;
    } else if (!caveat.value) {
        snprintf(text, sizeof text, "%s. %sIt is not drawn; --assume %s=READING draws it", caveat.text,
                 asks_contract ? "The contract does not cover this API and format. " : "", caveat.name);
        caveat.kind = BLITREF_CAVEAT_UNKNOWN;
        caveat.text = text;
    }
    return blitref_scene_add_caveat(scene, &caveat, err);
}

blitref_status blitref_d3d_element_lower(blitref_scene *scene, bool names_blend, blitref_error *err) {
    blitref_element *element = &scene->elements[scene->element_count - 1];
    blitref_element_desc *desc = &element->desc;
    if (!scene->desc.api || desc->kind == BLITREF_ELEMENT_GROUP)
        return BLITREF_OK;
    /* From here on, the states decide the blend exactly when they hold this one. */
    if (element->states && !names_blend && !blitref_d3d_given(element->states, BLITREF_RS_ALPHABLENDENABLE))
        BLITREF_TRY(blitref_d3d_store(element->states, BLITREF_RS_ALPHABLENDENABLE, 0, err));
    const blitref_d3d_lowered lowered = blitref_d3d_lower(
        &(blitref_d3d_draw){&scene->desc, desc->sprite ? &scene->sprites[desc->sprite - 1].direct3d : NULL,
                            desc->states, desc->state});
    const size_t caveats_before = scene->caveat_count;
    blitref_status status = BLITREF_OK;
    for (blitref_rule_id rule = 0; status == BLITREF_OK && rule < BLITREF_RULE_END; rule++)
        status = lowered.open[rule] ? add_caveat(scene, &lowered, rule, err) : BLITREF_OK;
    while (status != BLITREF_OK && scene->caveat_count > caveats_before)
        blitref_scene_release(scene->caveats[--scene->caveat_count].name);
    desc->state = lowered.state;
    element->withheld = lowered.undetermined;
    element->unknown_step = lowered.unknown_step;
    for (size_t step = 0; step < BLITREF_D3D_STEP_COUNT; step++)
        element->rules[step] = (uint8_t)lowered.steps[step];
    return status;
}

const blitref_d3d_rule *blitref_scene_rule(const blitref_scene *scene, uint32_t element,
                                           const blitref_fragment *fragment, blitref_d3d_step step) {
    if (!blitref_scene_element(scene, element) || (size_t)step >= BLITREF_D3D_STEP_COUNT)
        return NULL;
    const blitref_rule_id rule = scene->elements[element - 1].rules[step];
    if (fragment && !fragment->is_key && rule == BLITREF_RULE_KEY_RAW)
        return blitref_d3d_rule_of(BLITREF_RULE_KEY_MISS);
    if (fragment && !fragment->is_key && rule == BLITREF_RULE_ALPHA_PALETTE_KEY)
        return blitref_d3d_rule_of(BLITREF_RULE_ALPHA_PALETTE_NON_KEY);
    return blitref_d3d_rule_of(rule);
}
