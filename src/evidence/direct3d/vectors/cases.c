/* Which cases the exported set holds. Their results come from the pipeline, in set.c. */
#include "evidence/direct3d/vectors/sketch.h"
#include "evidence/direct3d/vectors/vector.h"
#include "scene/direct3d/states.h"

#include <stdio.h>
#include <string.h>

static const uint32_t alphas[] = {0, 1, 64, 127, 128, 255};

static blitref_sketch with(blitref_sketch s, const char *name, uint32_t value) {
    size_t i = 0;
    while (s.states[i].name && strcmp(s.states[i].name, name) != 0)
        i++;
    s.states[i] = (blitref_setting){name, value};
    return s;
}

static blitref_sketch blended(blitref_sketch s) {
    s.tolerance = 2;
    return with(with(with(s, "ALPHABLENDENABLE", 1), "SRCBLEND", BLITREF_FACTOR_SRC_ALPHA), "DESTBLEND",
                BLITREF_FACTOR_INV_SRC_ALPHA);
}

static blitref_sketch tested(blitref_sketch s, blitref_compare compare, uint32_t reference) {
    return with(with(with(s, "ALPHATESTENABLE", 1), "ALPHAFUNC", compare), "ALPHAREF", reference);
}

/* The ways to see what became of a fragment: its colour, its depth, and its alpha, roughly and exactly. */
static void add_views(json_t **cases, blitref_sketch s, uint32_t alpha, const char *name) {
    s = with(s, "ZENABLE", 1);
    blitref_sketch_add(cases, s, "%s", name);
    blitref_sketch_add(cases, blended(s), "%s-blend", name);
    blitref_sketch_add(cases, tested(s, BLITREF_COMPARE_EQUAL, alpha), "%s-equal", name);
    s.behind = true;
    blitref_sketch_add(cases, blended(s), "%s-blend", name);
}

static void add_palette_pairs(json_t **cases, blitref_d3d_api api, bool alpha_palette, bool key_on) {
    for (size_t i = 0; i < BLITREF_COUNT(alphas); i++) {
        for (uint32_t index = BLITREF_KEY_ENTRY; index <= BLITREF_TWIN_ENTRY; index++) {
            const blitref_rule_id open = index == BLITREF_KEY_ENTRY ? BLITREF_RULE_ALPHA_PALETTE_KEY
                                                                    : BLITREF_RULE_ALPHA_PALETTE_NON_KEY;
            const blitref_sketch s = {api,
                                      key_on          ? alpha_palette ? open : BLITREF_RULE_KEY_INDEX
                                      : alpha_palette ? BLITREF_RULE_ALPHA_PALETTE
                                                      : BLITREF_RULE_ORDINARY_PALETTE,
                                      .format = "P8",
                                      .texel = index,
                                      .fourth_byte = alphas[i],
                                      .palette_alpha = alpha_palette,
                                      .keyed = true,
                                      .key = BLITREF_KEY_ENTRY,
                                      .states = {{"COLORKEYENABLE", key_on}}};
            char name[64];
            snprintf(name, sizeof name, "%s-%s-a%u-index%u", key_on ? "pair" : "keyoff",
                     alpha_palette ? "alpha" : "ordinary", alphas[i], index);
            add_views(cases, s, alpha_palette ? alphas[i] : 255, name);
        }
    }
}

static void add_palettes(json_t **cases) {
    static const char *const formats[] = {"P1", "P2", "P4", "P8"};
    for (blitref_d3d_api api = BLITREF_DX6; api <= BLITREF_DX7; api++)
        for (int32_t variant = 0; variant < 4; variant++)
            add_palette_pairs(cases, api, variant % 2, variant < 2);
    for (blitref_d3d_api api = BLITREF_DX5; api <= BLITREF_DX7; api++) {
        blitref_sketch s = {api, BLITREF_RULE_KEY_INDEX, .keyed = true, .key = 1,
                            .states = {{"COLORKEYENABLE", 1}}};
        for (size_t i = 0; i < 2 * BLITREF_COUNT(formats); i++) {
            s.format = formats[i / 2];
            s.texel = i % 2;
            blitref_sketch_add(cases, s, "%s-key1-index%u", s.format, s.texel);
        }
        s.key = BLITREF_KEY_ENTRY;
        s.texel = BLITREF_DECOY_ENTRY;
        blitref_sketch_add(cases, s, "P8-rgb-equals-key-number");
    }
    for (size_t i = 0; i < 4 * BLITREF_COUNT(alphas); i++) {
        const uint32_t alpha = alphas[i / 4];
        const bool cap = i % 2, own = i & 2;
        const blitref_sketch s = {BLITREF_D3D9,
                                  own   ? BLITREF_RULE_A8P8
                                  : cap ? BLITREF_RULE_DEVICE_PALETTE
                                        : BLITREF_RULE_DEVICE_PALETTE_OPAQUE,
                                  .format = own ? "A8P8" : "P8",
                                  .texel = (own ? alpha << 8 : 0) | BLITREF_KEY_ENTRY,
                                  .fourth_byte = own ? 192 : alpha,
                                  .palette_alpha = cap};
        char name[64];
        snprintf(name, sizeof name, "%s-%s-a%u", s.format, cap ? "alphapalette" : "noalphapalette", alpha);
        add_views(cases, s, own || cap ? alpha : 255, name);
    }
}

static void add_true_color(json_t **cases) {
    static const struct {
        const char *format;
        uint32_t texel;
        int32_t tolerance; /* how 5 and 6 bits widen is not known */
    } samples[] = {{"R8G8B8", 0xc83264},  {"A8R8G8B8", 0x40c83264}, {"X8R8G8B8", 0x40c83264},
                   {"R5G6B5", 0xc98c, 1}, {"X1R5G5B5", 0x64cc, 1},  {"A1R5G5B5", 0x64cc, 1},
                   {"A4R4G4B4", 0x4c36},  {"X4R4G4B4", 0x4c36}};
    for (size_t i = 0; i < BLITREF_COUNT(samples); i++) {
        blitref_sketch s = {BLITREF_DX7,
                            samples[i].format[0] == 'A' ? BLITREF_RULE_LAYOUT : BLITREF_RULE_NO_ALPHA,
                            samples[i].tolerance, .format = samples[i].format, .texel = samples[i].texel};
        blitref_sketch_add(cases, s, "%s", s.format);
        blitref_sketch_add(cases, blended(s), "%s-blend", s.format);
        s = with(with(s, "COLORKEYENABLE", 1), "ZENABLE", 1);
        s.keyed = true;
        for (uint32_t step = 0; step < 2; step++) {
            s.rule = step ? BLITREF_RULE_KEY_MISS : BLITREF_RULE_KEY_RAW;
            s.key = s.texel + step;
            blitref_sketch_add(cases, s, "%s-key-%s", s.format, step ? "one-step-away" : "match");
        }
    }
    for (size_t i = 0; i < BLITREF_COUNT(alphas); i++) {
        char name[64];
        snprintf(name, sizeof name, "A8R8G8B8-key-miss-a%u", alphas[i]);
        add_views(cases,
                  (blitref_sketch){BLITREF_DX7, BLITREF_RULE_KEY_MISS, .format = "A8R8G8B8",
                                   .texel = alphas[i] << 24 | BLITREF_SHARED_RGB, .keyed = true,
                                   .key = 0xffff00ff, .states = {{"COLORKEYENABLE", 1}}},
                  alphas[i], name);
    }
}

static void add_stages(json_t **cases) {
    blitref_sketch s = {BLITREF_DX6, .format = "A8R8G8B8", .diffuse = 0xb060c090};
    for (uint32_t i = 0; i < 3 * BLITREF_LEGACY_ADD; i++) {
        const uint32_t mode = 1 + i / 3;
        s.rule = mode == BLITREF_LEGACY_MODULATE ? BLITREF_RULE_LEGACY_MODULATE : BLITREF_RULE_LEGACY;
        s.format = i % 3 == 2 ? "X8R8G8B8" : "A8R8G8B8";
        s.texel = (0x50 + i % 3) << 24 | BLITREF_SHARED_RGB;
        blitref_sketch_add(cases, with(blended(s), "TEXTUREMAPBLEND", mode), "mapblend%u-%s-%08x", mode,
                           s.format, s.texel);
    }
    s = (blitref_sketch){BLITREF_D3D9,
                         BLITREF_RULE_STAGE_OPS,
                         3,
                         .format = "A8R8G8B8",
                         .texel = 0x99c8b264,
                         .diffuse = 0x55309070,
                         .states = {{"TEXTUREFACTOR", 0xdd9a7338}}};
    for (uint32_t op = BLITREF_STAGE_DISABLE; op <= BLITREF_STAGE_LERP; op++) {
        blitref_d3d_states scratch = {0};
        if (blitref_d3d_set(&scratch, "S0_COLOROP", op, NULL) != BLITREF_OK)
            continue;
        const blitref_sketch color = with(with(s, "S0_COLOROP", op), "S0_COLORARG2", BLITREF_ARG_TFACTOR);
        blitref_sketch_add(cases, color, "colorop%u", op);
        blitref_sketch_add(cases, with(color, "S0_COLORARG1", BLITREF_ARG_TEXTURE | BLITREF_ARG_COMPLEMENT),
                           "colorop%u-complement", op);
        if (op == BLITREF_STAGE_DISABLE || op > BLITREF_STAGE_BLEND_CURRENT_ALPHA)
            continue;
        blitref_sketch alpha = blended(with(with(s, "S0_ALPHAOP", op), "S0_ALPHAARG2", BLITREF_ARG_DIFFUSE));
        alpha.tolerance = 3;
        blitref_sketch_add(cases, alpha, "alphaop%u", op);
    }
}

static void add_tests(json_t **cases) {
    for (blitref_compare compare = BLITREF_COMPARE_NEVER; compare <= BLITREF_COMPARE_ALWAYS; compare++) {
        for (uint32_t reference = 0x7f; reference <= 0x81; reference++) {
            const blitref_sketch s = {BLITREF_D3D9, BLITREF_RULE_ALPHA_TEST,
                                      .diffuse = 0x80000000 | BLITREF_SHARED_RGB, .states = {{"ZENABLE", 1}}};
            blitref_sketch_add(cases, tested(s, compare, reference), "alphafunc%u-ref%x", compare, reference);
        }
        const blitref_sketch s = {BLITREF_D3D9, BLITREF_RULE_DEPTH,
                                  .states = {{"ZENABLE", 1}, {"ZFUNC", compare}}};
        blitref_sketch_add(cases, s, "zfunc%u", compare);
    }
    blitref_sketch_add(cases,
                       tested((blitref_sketch){BLITREF_DX7, BLITREF_RULE_ALPHA_TEST,
                                               .diffuse = 0x80000000 | BLITREF_SHARED_RGB},
                              BLITREF_COMPARE_GREATER, 0xff70),
                       "alpharef-low-byte");
    for (uint32_t i = 0; i < 4; i++) {
        const blitref_sketch s = {BLITREF_D3D9, i / 2 ? BLITREF_RULE_DEPTH : BLITREF_RULE_DEPTH_OFF,
                                  .states = {{"ZENABLE", i / 2}, {"ZWRITEENABLE", i % 2}}, .behind = true};
        blitref_sketch_add(cases, s, "zenable%u-zwrite%u", i / 2, i % 2);
    }
}

static void add_blends(json_t **cases) {
    blitref_sketch s = blended((blitref_sketch){BLITREF_D3D9, BLITREF_RULE_BLEND, .target_alpha = true,
                                                .diffuse = 0xb0000000 | BLITREF_SHARED_RGB,
                                                .states = {{"BLENDFACTOR", 0x30e08040}}});
    for (uint32_t source = BLITREF_FACTOR_ZERO; source <= BLITREF_FACTOR_INV_CONSTANT; source++)
        for (uint32_t destination = BLITREF_FACTOR_ZERO; destination <= BLITREF_FACTOR_INV_CONSTANT;
             destination++)
            if (destination < BLITREF_FACTOR_SRC_ALPHA_SAT || destination >= BLITREF_FACTOR_CONSTANT)
                blitref_sketch_add(cases, with(with(s, "SRCBLEND", source), "DESTBLEND", destination),
                                   "blend%u-%u", source, destination);
    for (uint32_t op = BLITREF_OP_ADD; op <= BLITREF_OP_MAX; op++)
        blitref_sketch_add(cases, with(s, "BLENDOP", op), "blendop%u", op);
    s.target_alpha = false;
    s.rule = BLITREF_RULE_TARGET_ALPHA;
    blitref_sketch_add(
        cases,
        with(with(s, "SRCBLEND", BLITREF_FACTOR_DEST_ALPHA), "DESTBLEND", BLITREF_FACTOR_INV_DEST_ALPHA),
        "destalpha-without-alpha");
}

static void add_other_unknowns(json_t **cases) {
    const blitref_sketch indexed = blended((blitref_sketch){.format = "P8",
                                                            .texel = BLITREF_KEY_ENTRY,
                                                            .fourth_byte = 64,
                                                            .palette_alpha = true,
                                                            .diffuse = 0xc0ffffff});
    const blitref_sketch plain =
        blended((blitref_sketch){.format = "A8R8G8B8", .texel = 0x40f0e0a0, .diffuse = 0xc0d0d0d0});
    const struct {
        blitref_d3d_api api;
        blitref_rule_id rule;
        blitref_sketch draw;
    } cells[] = {
        {BLITREF_DX5, BLITREF_RULE_DX5_PALETTE_ALPHA, with(indexed, "TEXTUREMAPBLEND", BLITREF_LEGACY_DECAL)},
        {BLITREF_DX6, BLITREF_RULE_ALPHA_PALETTE_MODULATE,
         with(indexed, "TEXTUREMAPBLEND", BLITREF_LEGACY_MODULATE)},
        {BLITREF_DX7,
         BLITREF_RULE_KEY_X_BITS,
         {.format = "X8R8G8B8",
          .texel = 0xff000000 | BLITREF_SHARED_RGB,
          .keyed = true,
          .key = BLITREF_SHARED_RGB,
          .states = {{"COLORKEYENABLE", 1}}}},
        {BLITREF_DX7, BLITREF_RULE_ALPHA_DISABLED, with(plain, "S0_ALPHAOP", BLITREF_STAGE_DISABLE)},
        {BLITREF_DX7, BLITREF_RULE_DOT3, with(plain, "S0_COLOROP", BLITREF_STAGE_DOT_PRODUCT3)},
        {BLITREF_D3D8, BLITREF_RULE_D3D8_DOT3, with(plain, "S0_COLOROP", BLITREF_STAGE_DOT_PRODUCT3)},
        {BLITREF_D3D9, BLITREF_RULE_DOT3, with(plain, "S0_COLOROP", BLITREF_STAGE_DOT_PRODUCT3)},
    };
    for (size_t i = 0; i < BLITREF_COUNT(cells); i++) {
        blitref_sketch s = cells[i].draw;
        s.api = cells[i].api;
        s.rule = cells[i].rule;
        s.tolerance = 3;
        blitref_sketch_add(cases, s, "cell-%s", blitref_d3d_rule_of(s.rule)->name);
    }
}

json_t *blitref_vector_cases(void) {
    json_t *cases = json_array();
    add_palettes(&cases);
    add_true_color(&cases);
    add_stages(&cases);
    add_tests(&cases);
    add_blends(&cases);
    add_other_unknowns(&cases);
    return cases;
}
