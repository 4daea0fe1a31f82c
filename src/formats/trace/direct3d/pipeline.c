/* A device's states to the pipeline's, through the contract. */
#include "formats/trace/direct3d/device.h"

#include "base/image.h"
#include "raster/state.h"
#include "scene/assumptions.h"
#include "scene/direct3d/lower.h"
#include "scene/direct3d/states.h"

#include <math.h>

enum { POINT = 1, LINEAR = 2, BORDER = 4, SOLID = 3, ARG_SOURCE = 15 };

static uint32_t render_state(const blitref_d3d *d, uint32_t name) {
    return blitref_d3d_number(d, AT_RENDER + name);
}

static uint32_t stage_state(const blitref_d3d *d, uint32_t stage, uint32_t name) {
    return blitref_d3d_number(d, AT_STAGES + stage * STAGE_STATES + name);
}

blitref_box blitref_d3d_clip(const blitref_d3d *d) {
    const double *view = &d->state->numbers[AT_VIEWPORT], *scissor = &d->state->numbers[AT_SCISSOR];
    const blitref_box box = blitref_box_on_canvas(view[0], view[1], view[0] + view[2], view[1] + view[3]);
    return render_state(d, RS_SCISSORTESTENABLE)
               ? blitref_box_intersect(box,
                                       blitref_box_on_canvas(scissor[0], scissor[1], scissor[2], scissor[3]))
               : box;
}

void blitref_d3d_bind(blitref_d3d *d, uint32_t unit, blitref_binding *binding) {
    static const blitref_wrap_mode wraps[] = {0, BLITREF_WRAP_REPEAT, BLITREF_WRAP_MIRROR, BLITREF_WRAP_CLAMP,
                                              BLITREF_WRAP_BORDER};
    const size_t at = AT_SAMPLERS + 16 * (unit % SAMPLERS);
    uint32_t s[16];
    for (size_t i = 0; i < 16; i++)
        s[i] = blitref_d3d_number(d, at + i);
    const d3d_object *texture = d->state->objects[TEXTURES + unit % SAMPLERS];
    binding->image = blitref_d3d_image(d, texture);
    if (!binding->image)
        return;
    const bool has_levels = texture->resource->level_count > 1 || texture->resource->generates_mipmaps;
    const blitref_filter shrinking =
        s[SAMP_MINFILTER] > POINT ? BLITREF_FILTER_BILINEAR : BLITREF_FILTER_NEAREST;
    binding->filter = s[SAMP_MAGFILTER] > POINT ? BLITREF_FILTER_BILINEAR : BLITREF_FILTER_NEAREST;
    binding->sampler = (blitref_sampler_state){
        wraps[s[SAMP_ADDRESSU] <= BORDER ? s[SAMP_ADDRESSU] : 0],
        wraps[s[SAMP_ADDRESSV] <= BORDER ? s[SAMP_ADDRESSV] : 0],
        blitref_color_from_argb(s[SAMP_BORDERCOLOR]),
        shrinking == binding->filter ? BLITREF_FILTER_DEFAULT : shrinking,
        has_levels ? (s[SAMP_MIPFILTER] < LINEAR ? s[SAMP_MIPFILTER] : LINEAR) : BLITREF_MIP_NONE,
        (float)fmin(fmax(blitref_d3d_float(d, at + SAMP_MIPMAPLODBIAS), -16), 16)};
    binding->srgb = s[SAMP_SRGBTEXTURE];
    binding->sampler.anisotropy = s[SAMP_MINFILTER] > LINEAR ? 16 : 0;
    if (!binding->sampler.wrap_u || !binding->sampler.wrap_v)
        binding->doubt = "a texture that is mirrored once";
    if (has_levels && (s[SAMP_MAXMIPLEVEL] ||
                       (s[SAMP_MIPFILTER] && (texture->resource->drawn || texture->resource->key.kind) &&
                        !texture->resource->generates_mipmaps)))
        binding->doubt = "that use of mipmaps";
}

static bool gather_render_states(const blitref_d3d *d, blitref_d3d_states *states) {
    static const struct {
        blitref_d3d_state_id id;
        uint32_t name, only_with;
    } rows[] = {{BLITREF_RS_ZWRITEENABLE, RS_ZWRITEENABLE},
                {BLITREF_RS_ZFUNC, RS_ZFUNC, RS_ZENABLE},
                {BLITREF_RS_COLORKEYENABLE, RS_COLORKEYENABLE},
                {BLITREF_RS_ALPHATESTENABLE, RS_ALPHATESTENABLE},
                {BLITREF_RS_ALPHAFUNC, RS_ALPHAFUNC, RS_ALPHATESTENABLE},
                {BLITREF_RS_ALPHAREF, RS_ALPHAREF, RS_ALPHATESTENABLE},
                {BLITREF_RS_ALPHABLENDENABLE, RS_ALPHABLENDENABLE},
                {BLITREF_RS_SRCBLEND, RS_SRCBLEND, RS_ALPHABLENDENABLE},
                {BLITREF_RS_DESTBLEND, RS_DESTBLEND, RS_ALPHABLENDENABLE},
                {BLITREF_RS_BLENDOP, RS_BLENDOP, RS_ALPHABLENDENABLE},
                {BLITREF_RS_SEPARATEALPHABLENDENABLE, RS_SEPARATEALPHABLENDENABLE},
                {BLITREF_RS_SRCBLENDALPHA, RS_SRCBLENDALPHA, RS_SEPARATEALPHABLENDENABLE},
                {BLITREF_RS_DESTBLENDALPHA, RS_DESTBLENDALPHA, RS_SEPARATEALPHABLENDENABLE},
                {BLITREF_RS_BLENDOPALPHA, RS_BLENDOPALPHA, RS_SEPARATEALPHABLENDENABLE},
                {BLITREF_RS_BLENDFACTOR, RS_BLENDFACTOR},
                {BLITREF_RS_TEXTUREFACTOR, RS_TEXTUREFACTOR}};
    bool known = blitref_d3d_store(states, BLITREF_RS_ZENABLE, d->has_depth && render_state(d, RS_ZENABLE),
                                   NULL) == BLITREF_OK;
    for (size_t i = 0; i < BLITREF_COUNT(rows); i++)
        if (!rows[i].only_with || render_state(d, rows[i].only_with))
            known &= blitref_d3d_store(states, rows[i].id, render_state(d, rows[i].name), NULL) == BLITREF_OK;
    return known;
}

static bool reads(const blitref_d3d *d, uint32_t stage, uint32_t source) {
    bool found = false;
    for (uint32_t op = TSS_COLOROP; op <= TSS_ALPHAOP; op += TSS_ALPHAOP - TSS_COLOROP) {
        const uint32_t operation = stage_state(d, stage, op);
        for (uint32_t arg = 1; operation != BLITREF_STAGE_DISABLE && arg <= 2; arg++)
            found |= operation != (arg == 1 ? BLITREF_STAGE_SELECT_ARG2 : BLITREF_STAGE_SELECT_ARG1) &&
                     (stage_state(d, stage, op + arg) & ARG_SOURCE) == source;
    }
    return found;
}

static blitref_doubt gather_stages(const blitref_d3d *d, blitref_d3d_states *states) {
    static const uint32_t names[BLITREF_STAGE_STATES] = {TSS_COLOROP,   TSS_COLORARG0, TSS_COLORARG1,
                                                         TSS_COLORARG2, TSS_ALPHAOP,   TSS_ALPHAARG0,
                                                         TSS_ALPHAARG1, TSS_ALPHAARG2};
    for (uint32_t stage = 0; stage < STAGES; stage++) {
        const bool disabled = stage_state(d, stage, TSS_COLOROP) == BLITREF_STAGE_DISABLE;
        if (disabled && stage > 0)
            break;
        if (stage > 1 || (stage == 1 && d->state->objects[TEXTURES + 1] && reads(d, 1, BLITREF_ARG_TEXTURE)))
            return "a second texture or a third stage";
        bool known = stage_state(d, stage, TSS_RESULTARG) == BLITREF_ARG_CURRENT &&
                     !reads(d, stage, BLITREF_ARG_SPECULAR);
        for (uint32_t i = 0; i < (disabled ? 1 : BLITREF_STAGE_STATES); i++)
            known &= blitref_d3d_store(states, BLITREF_RS_FIRST_STAGE + stage * BLITREF_STAGE_STATES + i,
                                       stage_state(d, stage, names[i]), NULL) == BLITREF_OK;
        if (!known || disabled)
            return known ? NULL : "a stage state that the contract lacks";
    }
    return NULL;
}

/* The stages are the pipeline's own, so the tape only hands them the texel and the vertex colour. */
static void fixed_fragment(blitref_d3d *d, bool textured, blitref_batch *batch) {
    blitref_tape *tape = &d->fragment;
    blitref_tape_reset(tape, &d->replay->heap, BLITREF_FRAGMENT_OUTPUTS);
    blitref_node texel[4] = {BLITREF_NODE_ONE, BLITREF_NODE_ONE, BLITREF_NODE_ONE, BLITREF_NODE_ONE};
    const blitref_node where[4] = {0, blitref_tape_input(tape, BLITREF_VARYING_TEXTURE),
                                   blitref_tape_input(tape, BLITREF_VARYING_TEXTURE + 1)};
    if (textured)
        blitref_tape_sample(tape, BLITREF_SAMPLE_BIASED, where, texel);
    for (uint32_t i = 0; i < 4; i++)
        tape->outputs[i] = blitref_tape_apply(tape, BLITREF_DO_MULTIPLY, texel[i],
                                              blitref_tape_input(tape, BLITREF_VARYING_COLOR + i));
    batch->fragment = tape;
}

static blitref_doubt doubt_in_states(const blitref_d3d *d, const d3d_layout *layout,
                                     blitref_topology topology) {
    static const struct {
        uint32_t name;
        blitref_doubt doubt;
    } rows[] = {{RS_FOGENABLE, "fog"},
                {RS_CLIPPLANEENABLE, "a clip plane"},
                {RS_WRAP0, "cylindrical wrapping"},
                {RS_COLORKEYBLENDENABLE, "a blended key"},
                {RS_EDGEANTIALIAS, "a smooth edge"}};
    for (size_t i = 0; i < BLITREF_COUNT(rows); i++)
        if (render_state(d, rows[i].name))
            return rows[i].doubt;
    if (render_state(d, RS_SPECULARENABLE) &&
        (layout->slots[SLOT_SPECULAR].count || d->state->objects[VERTEX_SHADER]))
        return "a secondary colour";
    if (render_state(d, RS_STENCILENABLE) && render_state(d, RS_STENCILFUNC) != BLITREF_COMPARE_ALWAYS)
        return "a stencil test";
    if (d->has_depth && render_state(d, RS_ZENABLE) &&
        (render_state(d, RS_ZBIAS) || render_state(d, RS_DEPTHBIAS)))
        return "a depth bias";
    if (topology == BLITREF_TOPOLOGY_POINTS &&
        (render_state(d, RS_POINTSPRITEENABLE) || render_state(d, RS_POINTSCALEENABLE)))
        return "a point sprite";
    return render_state(d, RS_FILLMODE) != SOLID ? "a polygon that is drawn as lines or points" : NULL;
}

static blitref_doubt note_open_rules(blitref_d3d *d, const blitref_scene_desc *rules,
                                     const blitref_d3d_lowered *lowered, blitref_batch *batch) {
    blitref_doubt doubt = NULL;
    for (blitref_rule_id rule = 0; rule < BLITREF_RULE_END; rule++) {
        const char *name = lowered->open[rule] ? blitref_d3d_rule_of(rule)->assumption : NULL;
        if (name && blitref_d3d_reading(rules, lowered, rule))
            batch->assumed |= (uint64_t)1 << blitref_assumption_named(name);
        else if (name)
            doubt = blitref_replay_text(
                d->replay, "what the contract does not know, and `--assume %s=READING` settles,", name);
    }
    return doubt;
}

/* Fills in the fragment tape and all that follows it. */
void blitref_d3d_pipeline(blitref_d3d *d, const d3d_layout *layout, blitref_batch *batch,
                          blitref_keying *keying) {
    const d3d_object *shader = d->state->objects[PIXEL_SHADER];
    blitref_binding binding = {0};
    if (!shader && stage_state(d, 0, TSS_COLOROP) != BLITREF_STAGE_DISABLE)
        blitref_d3d_bind(d, 0, &binding);
    blitref_d3d_states states = {0};
    const blitref_doubt in_stages = shader ? NULL : gather_stages(d, &states);
    const bool known = gather_render_states(d, &states);
    blitref_scene_desc rules = d->replay->rules;
    rules.api = d->api;
    rules.target_alpha = (*batch->target)->has_alpha;
    const blitref_d3d_lowered lowered = blitref_d3d_lower(
        &(blitref_d3d_draw){&rules,
                            binding.image ? &d->state->objects[TEXTURES]->resource->facts : NULL,
                            &states,
                            {binding.filter}});
    blitref_state *state = &batch->state, resolved = *state = lowered.state;
    blitref_state_resolve(&resolved, NULL);
    if (shader || blitref_state_modulates(&resolved))
        memset(state->stages, 0, sizeof state->stages);
    *keying = state->keying;
    state->unwritten = (uint8_t)(~render_state(d, RS_COLORWRITEENABLE) & BLITREF_ALL_CHANNELS);
    state->srgb.target = render_state(d, RS_SRGBWRITEENABLE);
    if (shader)
        batch->fragment = &shader->tape;
    else
        fixed_fragment(d, binding.image != NULL, batch);
    const blitref_doubt doubts[] = {
        in_stages,
        known ? NULL : "a render state that the contract lacks",
        note_open_rules(d, &rules, &lowered, batch),
        doubt_in_states(d, layout, batch->topology),
        (state->srgb.target || binding.srgb) && state->stages[0].color.op ? "sRGB with those stages" : NULL,
        render_state(d, RS_DITHERENABLE) && (*batch->target)->bits.r ? "dithering" : NULL};
    for (size_t i = 0; i < BLITREF_COUNT(doubts); i++)
        batch->doubt = batch->doubt ? batch->doubt : doubts[i];
}
