#include "evidence/direct3d/vectors/sketch.h"

#include <stdio.h>
#include <string.h>

static json_t *hex(uint32_t value) {
    return json_sprintf("%08x", value);
}

static json_t *palette_json(const blitref_sketch *s, uint32_t index) {
    const uint32_t indices[] = {index, s->keyed ? s->key : index};
    json_t *palette = json_object();
    for (size_t i = 0; i < 2; i++) {
        char name[16];
        snprintf(name, sizeof name, "%u", indices[i]);
        palette = blitref_json_set(
            palette, name,
            hex(s->fourth_byte << 24 |
                (indices[i] == BLITREF_DECOY_ENTRY ? BLITREF_KEY_ENTRY : BLITREF_SHARED_RGB)));
    }
    return palette;
}

static json_t *draw_json(const blitref_sketch *s, double z) {
    json_t *states = json_object();
    for (const blitref_setting *at = s->states; at->name; at++) {
        const bool color = strstr(at->name, "FACTOR") != NULL;
        states = blitref_json_set(states, at->name, color ? hex(at->value) : json_integer(at->value));
    }
    const bool indexed = s->format && strchr(s->format, 'P');
    return json_pack("{ss?sososbsososfso}", "format", s->format, "texel",
                     s->format ? hex(s->texel) : json_null(), "palette",
                     indexed ? palette_json(s, s->texel & 255) : json_null(), "palette_alpha",
                     s->palette_alpha, "key", s->keyed ? hex(s->key) : json_null(), "diffuse",
                     hex(s->diffuse ? s->diffuse : 0xffffffff), "z", z, "states", states);
}

void blitref_sketch_add(json_t **cases, blitref_sketch s, const char *id_format, ...) {
    char id[128];
    va_list args;
    va_start(args, id_format);
    vsnprintf(id, sizeof id, id_format, args);
    va_end(args);
    const blitref_sketch farther = {.diffuse = 0xff00ffff, .states = {{"ZENABLE", 1}}};
    const char *api = blitref_d3d_api_name(s.api);
    json_t *draws = s.behind ? json_pack("[oo]", draw_json(&s, 0.25), draw_json(&farther, 0.75))
                             : json_pack("[o]", draw_json(&s, 0.25));
    json_t *made = json_pack("{sosssssssssosisnsns[]}", "id",
                             json_sprintf("%s-%s%s", api, id, s.behind ? "-behind" : ""), "api", api, "rule",
                             blitref_d3d_rule_of(s.rule)->name, "target",
                             s.target_alpha ? "A8R8G8B8" : "X8R8G8B8", "background", "60209ad0", "draws",
                             draws, "tolerance", s.tolerance, "rgb", "depth_written", "alternatives");
    *cases = blitref_json_push(*cases, made);
}
