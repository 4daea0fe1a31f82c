/* Setting states, and state blocks. */
#include "formats/trace/direct3d/device.h"

#include "formats/trace/frame/matrix.h"

enum {
    FLOAT_ONE = 0x3f800000,
    BLOCK_OF_ALL = 1,
    POINT = 1,
    TSS_ADDRESS = 12,
    TSS_ADDRESSU,
    TSS_MAXANISOTROPY = 21
};

static void destroy_state(void *block) {
    for (size_t i = 0; i < OBJECTS; i++)
        blitref_drop(((d3d_state *)block)->objects[i]);
}

static d3d_state *new_state(blitref_d3d *d) {
    return blitref_block(&d->replay->heap, sizeof(d3d_state), destroy_state);
}

/* A new target sets the viewport and the scissor to all of itself. */
void blitref_d3d_cover_target(blitref_d3d *d) {
    const blitref_box box =
        d->target && d->target->resource ? blitref_d3d_level_box(d->target->resource, 0) : (blitref_box){0};
    const double whole[] = {0, 0, box.width, box.height, 0, 1, 0, 0, box.width, box.height};
    memcpy(&d->state->numbers[AT_VIEWPORT], whole, sizeof whole);
}

void blitref_d3d_reset_state(blitref_d3d *d) {
    static const uint32_t defaults[][2] = {{RS_FILLMODE, 3},
                                           {RS_SHADEMODE, 2},
                                           {RS_ZWRITEENABLE, 1},
                                           {RS_LASTPIXEL, 1},
                                           {RS_SRCBLEND, BLITREF_FACTOR_ONE},
                                           {RS_DESTBLEND, BLITREF_FACTOR_ZERO},
                                           {RS_CULLMODE, 3},
                                           {RS_ZFUNC, BLITREF_COMPARE_LESS_EQUAL},
                                           {RS_ALPHAFUNC, BLITREF_COMPARE_ALWAYS},
                                           {RS_STENCILFUNC, BLITREF_COMPARE_ALWAYS},
                                           {RS_TEXTUREFACTOR, UINT32_MAX},
                                           {RS_LIGHTING, 1},
                                           {RS_POINTSIZE, FLOAT_ONE},
                                           {RS_COLORWRITEENABLE, BLITREF_ALL_CHANNELS},
                                           {RS_BLENDOP, BLITREF_OP_ADD},
                                           {RS_BLENDFACTOR, UINT32_MAX},
                                           {RS_SRCBLENDALPHA, BLITREF_FACTOR_ONE},
                                           {RS_DESTBLENDALPHA, BLITREF_FACTOR_ZERO},
                                           {RS_BLENDOPALPHA, BLITREF_OP_ADD}};
    d3d_state *state = new_state(d);
    if (!state)
        return;
    blitref_replace(&d->state, state);
    for (size_t i = 0; i < BLITREF_COUNT(defaults); i++)
        state->numbers[AT_RENDER + defaults[i][0]] = defaults[i][1];
    state->numbers[AT_RENDER + RS_ZENABLE] = d->has_depth;
    for (uint32_t i = 0; i < STAGES; i++) {
        double *stage = &state->numbers[AT_STAGES + i * STAGE_STATES];
        stage[TSS_COLOROP] = i ? BLITREF_STAGE_DISABLE : BLITREF_STAGE_MODULATE;
        stage[TSS_ALPHAOP] = i ? BLITREF_STAGE_DISABLE : BLITREF_STAGE_SELECT_ARG1;
        stage[TSS_COLORARG1] = stage[TSS_ALPHAARG1] = BLITREF_ARG_TEXTURE;
        stage[TSS_COLORARG2] = stage[TSS_ALPHAARG2] = stage[TSS_COLORARG0] = stage[TSS_ALPHAARG0] =
            stage[TSS_RESULTARG] = BLITREF_ARG_CURRENT;
        stage[TSS_TEXCOORDINDEX] = i;
    }
    for (size_t i = 0; i < SAMPLERS; i++) {
        double *sampler = &state->numbers[AT_SAMPLERS + 16 * i];
        sampler[SAMP_ADDRESSU] = sampler[SAMP_ADDRESSV] = sampler[SAMP_MAGFILTER] = sampler[SAMP_MINFILTER] =
            POINT;
    }
    for (size_t at = AT_MATRICES; at < AT_VIEWPORT; at += 16)
        blitref_matrix_identity(&state->numbers[at]);
    blitref_d3d_cover_target(d);
}

void blitref_d3d_set_number(blitref_d3d *d, size_t at, double value) {
    d3d_state *state = d->recording ? d->recording : d->state;
    state->numbers[at] = value;
    state->recorded[at] = true;
}

void blitref_d3d_set_object(blitref_d3d *d, size_t at, d3d_object *object) {
    d3d_state *state = d->recording ? d->recording : d->state;
    blitref_replace(&state->objects[at], blitref_hold(object));
    state->recorded[NUMBERS + at] = true;
}

static void set_numbers(blitref_d3d *d, size_t at, size_t room, const blitref_value *values) {
    double numbers[4 * CONSTANTS];
    size_t count = values->kind == BLITREF_VALUE_BYTES ? 0 : blitref_numbers(values, 1, numbers, room);
    for (; values->kind == BLITREF_VALUE_BYTES && count < room && 4 * count + 4 <= values->count; count++)
        numbers[count] = blitref_number_read(values->bytes + 4 * count, BLITREF_FLOAT32, false);
    for (size_t i = 0; i < count; i++)
        blitref_d3d_set_number(d, at + i, numbers[i]);
}

/* The tracer shows some states as the floats whose bits they are. */
static uint32_t state_value(const blitref_call *call) {
    const blitref_value *value = blitref_arg(call, call->count - 1);
    const float real = (float)blitref_real(value);
    uint32_t bits = (uint32_t)blitref_integer(value);
    if (value->kind == BLITREF_VALUE_REAL)
        memcpy(&bits, &real, sizeof bits);
    return bits;
}

static void set_render_state(blitref_d3d *d, const blitref_call *call) {
    if (blitref_arg_u32(call, 1) < AT_STAGES)
        blitref_d3d_set_number(d, AT_RENDER + blitref_arg_u32(call, 1), state_value(call));
}

static void set_sampler_state(blitref_d3d *d, const blitref_call *call) {
    if (blitref_arg_u32(call, 1) < SAMPLERS && blitref_arg_u32(call, 2) < 16)
        blitref_d3d_set_number(d, AT_SAMPLERS + 16 * blitref_arg_u32(call, 1) + blitref_arg_u32(call, 2),
                               state_value(call));
}

/* Before Direct3D 9 a stage holds its sampler's states too, and Direct3D 7 numbers the mip filters from 1. */
static void set_stage_state(blitref_d3d *d, const blitref_call *call) {
    const uint32_t stage = blitref_arg_u32(call, 1), name = blitref_arg_u32(call, 2),
                   value = state_value(call);
    if (stage >= STAGES || name >= STAGE_STATES)
        return;
    blitref_d3d_set_number(d, AT_STAGES + stage * STAGE_STATES + name, value);
    if (d->api == BLITREF_D3D9 || name < TSS_ADDRESS || name > TSS_MAXANISOTROPY)
        return;
    const size_t sampler = AT_SAMPLERS + 16 * stage, own = name - TSS_ADDRESS + (name > TSS_ADDRESSU + 1);
    blitref_d3d_set_number(d, sampler + (own ? own : SAMP_ADDRESSU),
                           own == SAMP_MIPFILTER && d->api == BLITREF_DX7 && value ? value - 1 : value);
    if (name == TSS_ADDRESS)
        blitref_d3d_set_number(d, sampler + SAMP_ADDRESSV, value);
}

static void set_transform(blitref_d3d *d, const blitref_call *call) {
    enum { OLD_WORLD = 1, PROJECTION = 3, FIRST_TEXTURE = 16, WORLD = 256 };
    const uint32_t name = blitref_arg_u32(call, 1) == WORLD ? OLD_WORLD : blitref_arg_u32(call, 1);
    if ((name < OLD_WORLD || name > PROJECTION) && name - FIRST_TEXTURE >= STAGES)
        return;
    const size_t at = AT_MATRICES + 16 * (name <= PROJECTION ? name - OLD_WORLD : name - FIRST_TEXTURE + 3);
    double matrix[16], given[16] = {0};
    memcpy(matrix, &d->state->numbers[at], sizeof matrix);
    blitref_arg_numbers(call, 2, given, 16);
    blitref_matrix_multiply(matrix, given);
    for (size_t i = 0; i < 16; i++)
        blitref_d3d_set_number(d, at + i, blitref_d3d_is(call, "MultiplyTransform") ? matrix[i] : given[i]);
}

static void set_rectangle(blitref_d3d *d, const blitref_call *call) {
    const bool viewport = blitref_d3d_is(call, "SetViewport");
    set_numbers(d, viewport ? AT_VIEWPORT : AT_SCISSOR, viewport ? 6 : 4, blitref_arg(call, 1));
}

static void set_constants(blitref_d3d *d, const blitref_call *call) {
    const uint32_t first = blitref_arg_u32(call, 1) % CONSTANTS;
    set_numbers(d, AT_CONSTANTS + 4 * (first + (blitref_d3d_is(call, "SetPixel*") ? CONSTANTS : 0)),
                4 * (CONSTANTS - first), blitref_arg(call, 2));
}

static void set_texture(blitref_d3d *d, const blitref_call *call) {
    d3d_object *texture = blitref_d3d_object(d, call, 2);
    if (blitref_arg_handle(call, 2) && !texture)
        blitref_d3d_give_up(d, call);
    if (blitref_arg_u32(call, 1) < SAMPLERS)
        blitref_d3d_set_object(d, TEXTURES + blitref_arg_u32(call, 1), texture);
}

static void set_stream(blitref_d3d *d, const blitref_call *call) {
    const uint32_t stream = blitref_arg_u32(call, 1) % STREAMS;
    blitref_d3d_set_object(d, BUFFERS + stream, blitref_d3d_object(d, call, 2));
    blitref_d3d_set_number(d, AT_STREAMS + 2 * stream, call->count > 4 ? blitref_arg_u32(call, 3) : 0);
    blitref_d3d_set_number(d, AT_STREAMS + 2 * stream + 1, blitref_arg_u32(call, call->count - 1));
}

static void set_other(blitref_d3d *d, const blitref_call *call) {
    if (blitref_d3d_is(call, "SetCurrentTexturePalette")) {
        blitref_d3d_set_number(d, AT_PALETTE, blitref_arg_u32(call, 1));
    } else if (blitref_d3d_is(call, "SetIndices")) {
        blitref_d3d_set_object(d, INDICES, blitref_d3d_object(d, call, 1));
        blitref_d3d_set_number(d, AT_BASE_VERTEX, blitref_arg_u32(call, 2));
    } else if (blitref_d3d_is(call, "SetStreamSourceFreq")) {
        if (blitref_arg_u32(call, 2) != 1)
            blitref_d3d_give_up(d, call);
    } else {
        const bool fvf = blitref_d3d_is(call, "SetFVF");
        blitref_d3d_set_object(d, DECLARATION, fvf ? NULL : blitref_d3d_object(d, call, 1));
        blitref_d3d_set_number(d, AT_FVF, fvf ? blitref_arg_u32(call, 1) : 0);
    }
}

static void transfer(const d3d_state *block, const d3d_state *from, d3d_state *to) {
    for (size_t i = 0; i < NUMBERS; i++)
        to->numbers[i] = block->recorded[i] ? from->numbers[i] : to->numbers[i];
    for (size_t i = 0; i < OBJECTS; i++)
        if (block->recorded[NUMBERS + i])
            blitref_replace(&to->objects[i], blitref_hold(from->objects[i]));
}

static void begin_block(blitref_d3d *d, const blitref_call *call) {
    (void)call;
    blitref_replace(&d->recording, new_state(d));
}

/* A block is an object in Direct3D 9, and a number before. */
static void end_block(blitref_d3d *d, const blitref_call *call) {
    const bool whole = blitref_d3d_is(call, "CreateStateBlock");
    d3d_state *block = whole ? new_state(d) : d->recording;
    d->recording = whole ? d->recording : NULL;
    if (block && whole) {
        memset(block->recorded, true, sizeof block->recorded);
        transfer(block, d->state, block);
        block->partial = blitref_arg_u32(call, 1) != BLOCK_OF_ALL;
    }
    blitref_handles_put(&d->replay->heap, &d->state_blocks, blitref_arg_handle(call, call->count - 1), block);
}

static void use_block(blitref_d3d *d, const blitref_call *call) {
    const uint64_t handle = blitref_arg_handle(call, call->count - 1);
    d3d_state *block = blitref_handles_get(&d->state_blocks, handle);
    if (blitref_d3d_is(call, "Delete*") ||
        (blitref_d3d_is(call, "Release") && blitref_integer(&call->result) == 0))
        blitref_handles_put(&d->replay->heap, &d->state_blocks, handle, NULL);
    else if (blitref_d3d_is(call, "Apply*") && (!block || block->partial))
        blitref_d3d_give_up(d, call);
    else if (blitref_d3d_is(call, "Apply*"))
        transfer(block, block, d->state);
    else if (blitref_d3d_is(call, "Capture*") && block)
        transfer(block, d->state, block);
}

const d3d_method blitref_d3d_state_methods[] = {
    {DEVICES, "SetRenderState", set_render_state},
    {DEVICES, "SetSamplerState", set_sampler_state},
    {DEVICES, "SetTextureStageState", set_stage_state},
    {DEVICES, "SetTransform MultiplyTransform", set_transform},
    {DEVICES, "SetViewport SetScissorRect", set_rectangle},
    {DEVICES,
     "SetVertexShaderConstant SetVertexShaderConstantF SetPixelShaderConstant SetPixelShaderConstantF",
     set_constants},
    {DEVICES, "SetTexture", set_texture},
    {DEVICES, "SetStreamSource", set_stream},
    {DEVICES, "SetCurrentTexturePalette SetIndices SetStreamSourceFreq SetFVF SetVertexDeclaration",
     set_other},
    {DEVICES, "BeginStateBlock", begin_block},
    {DEVICES, "EndStateBlock CreateStateBlock", end_block},
    {DEVICES, "ApplyStateBlock CaptureStateBlock DeleteStateBlock", use_block},
    {"IDirect3DStateBlock9*", "Apply Capture Release", use_block},
    {0}};
