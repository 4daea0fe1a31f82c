#include "scene/direct3d/rules.h"

#include "base/error.h"

static const blitref_d3d_rule rules[] = {
#define RULE(id, name, apis, subject, result, status, source, limit, assumption) \
    {name, apis, subject, result, BLITREF_D3D_##status, source, limit, assumption},
#include "scene/direct3d/rules.def"
#undef RULE
};

const char *const blitref_d3d_api_names[BLITREF_D3D_API_COUNT] = {NULL, "dx5", "dx6", "dx7", "d3d8", "d3d9"};

const blitref_d3d_rule *blitref_d3d_rule_at(size_t index) {
    return index < BLITREF_COUNT(rules) ? &rules[index] : NULL;
}

const blitref_d3d_rule *blitref_d3d_rule_of(blitref_rule_id id) {
    return id == BLITREF_RULE_NONE ? NULL : &rules[id - 1];
}

const char *blitref_d3d_api_name(blitref_d3d_api api) {
    return (size_t)api < BLITREF_D3D_API_COUNT ? blitref_d3d_api_names[api] : NULL;
}

const char *blitref_d3d_status_name(blitref_d3d_status status) {
    static const char *const names[] = {"native-tested", "documented", "vendor note",
                                        "implementations disagree", "unknown"};
    return (size_t)status < BLITREF_COUNT(names) ? names[status] : NULL;
}
