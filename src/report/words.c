#include "report/words.h"

#include "formats/scene_file/names.h"
#include "raster/state.h"
#include "scene/assumptions.h"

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
