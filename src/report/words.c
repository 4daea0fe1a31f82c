#include "report/words.h"

#include "formats/scene_file/names.h"
#include "raster/state.h"
#include "scene/assumptions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

blitref_blend_label blitref_blend_label_of(const blitref_blend *blend) {
    blitref_blend_label label;
    const blitref_blend_kind kind = blitref_blend_classify(blend);
    const blitref_equation color = blitref_blend_resolve(*blend).color;
    const bool adds = color.op == BLITREF_OP_ADD;
    if (kind != BLITREF_BLEND_OTHER)
        snprintf(label.text, sizeof label.text, "%s", blitref_blend_names[kind]);
    else
        snprintf(label.text, sizeof label.text, "%s, %s%s%s%s", blitref_factor_names[color.source],
                 blitref_factor_names[color.destination], adds ? "" : ", ",
                 adds ? "" : blitref_blend_op_names[color.op], blend->premultiply ? ", premultiplied" : "");
    return label;
}

const char *const *blitref_d3d_rule_readings(const blitref_d3d_rule *rule) {
    static const char *const none[] = {NULL};
    if (!rule->assumption)
        return none;
    const char *const *readings = blitref_assumption_at(blitref_assumption_named(rule->assumption))->readings;
    return readings + (strcmp(readings[0], "unknown") == 0);
}

const char *blitref_reading_verdict_word(blitref_verdict verdict) {
    return verdict == BLITREF_MATCH ? "agrees" : blitref_verdict_name(verdict);
}

bool blitref_lost_in_saving(const blitref_capture_traits *traits) {
    return !traits->exact;
}

double blitref_cause_percent(const blitref_cause *cause) {
    return floor(cause->explained * 1000 + 1e-6) / 10;
}

blitref_stretches_summary blitref_stretches_summarise(const blitref_stretches *stretches) {
    bool holds = false, ramps = false, wrong_hold = false, wrong_ramp = false;
    for (size_t i = 0; i < stretches->count; i++) {
        const blitref_stretch *stretch = &stretches->items[i];
        holds |= stretch->hold;
        ramps |= !stretch->hold;
        wrong_hold |= stretch->hold && !stretch->right;
        wrong_ramp |= !stretch->hold && !stretch->right;
    }
    return (blitref_stretches_summary){wrong_hold || wrong_ramp ? BLITREF_DIFFERS
                                       : ramps                  ? BLITREF_MATCH
                                                                : BLITREF_UNDETERMINED,
                                       !holds       ? "it spans no hold"
                                       : wrong_hold ? "a hold is not as declared"
                                                    : "the holds are right",
                                       !ramps       ? "it spans no ramp"
                                       : wrong_ramp ? "the ramps lack states"
                                                    : "the ramps have their states"};
}

void blitref_append_conventions(blitref_buffer *text, blitref_cause_set set) {
    for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
        if (set & BLITREF_CAUSE_BIT(kind))
            blitref_appendf(text, "%s%s", blitref_cause_name(kind), set >> kind > 1 ? "," : "");
}

const char *blitref_accept_advice(const blitref_causes *causes) {
    int32_t last_group = -1;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *cause = &causes->items[i];
        /* A group that was met before: this one is only its rival. */
        if (cause->group <= last_group)
            continue;
        if (!blitref_cause_is_convention(cause->kind))
            return "to see only the other causes, add";
        last_group = cause->group;
    }
    return "this port passes with";
}

blitref_allowance_words blitref_pair_allowance(const blitref_pair_terms *pair) {
    blitref_allowance_words words;
    snprintf(words.text, sizeof words.text,
             pair->lossy
                 ? "%d levels in the mean of 8x8 pixels, and more on edges, since a picture was scaled or "
                   "encoded. That could hide another filter, a shift of a pixel, or a faint sprite."
                 : "%d levels, and lone pixels, as between two GPUs. That could hide a slightly "
                   "wrong alpha or tint.",
             pair->allowance);
    return words;
}
