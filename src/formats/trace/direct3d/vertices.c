/* The layouts of vertices, and the fixed vertex function. */
#include "formats/trace/direct3d/device.h"

#include "formats/trace/frame/matrix.h"

enum {
    FVF_POSITION = 0xe,
    FVF_XYZ = 2,
    FVF_XYZRHW = 4,
    FVF_W = 0x4000,
    FVF_NORMAL = 0x10,
    FVF_SIZE = 0x20,
    FVF_COLOR = 0x40,
    FVF_SPECULAR = 0x80
};
enum { USAGE_POSITION, USAGE_NORMAL = 3, USAGE_SIZE, USAGE_TEXTURE, USAGE_TRANSFORMED = 9, USAGE_COLOR };

static void add(d3d_layout *layout, uint32_t slot, uint32_t floats) {
    layout->slots[slot] = floats ? (d3d_element){0, layout->stride, floats, BLITREF_FLOAT32}
                                 : (d3d_element){0, layout->stride, 4, BLITREF_UINT8, true, true};
    layout->stride += 4 * (floats ? floats : 1);
}

d3d_layout blitref_d3d_fvf_layout(uint32_t fvf) {
    static const uint32_t set_sizes[] = {2, 3, 4, 1};
    const uint32_t position = fvf & FVF_POSITION;
    d3d_layout layout = {.transformed = position == FVF_XYZRHW};
    add(&layout, SLOT_POSITION, layout.transformed || fvf & FVF_W ? 4 : 3);
    layout.stride += position > FVF_XYZRHW ? 2 * (position - FVF_XYZRHW) : 0; /* blend weights */
    if (fvf & FVF_NORMAL)
        add(&layout, SLOT_NORMAL, 3);
    if (fvf & FVF_SIZE)
        add(&layout, SLOT_SIZE, 1);
    if (fvf & FVF_COLOR)
        add(&layout, SLOT_COLOR, 0);
    if (fvf & FVF_SPECULAR)
        add(&layout, SLOT_SPECULAR, 0);
    for (uint32_t i = 0; i < (fvf >> 8 & 15) && i < STAGES; i++)
        add(&layout, SLOT_TEXTURE + i, set_sizes[fvf >> (16 + 2 * i) & 3]);
    return layout;
}

uint32_t blitref_d3d_slot_of(uint32_t usage, uint32_t index) {
    if (usage == USAGE_TEXTURE || usage == USAGE_COLOR)
        return usage == USAGE_TEXTURE && index < STAGES ? SLOT_TEXTURE + index
               : usage == USAGE_COLOR && index < 2      ? SLOT_COLOR + index
                                                        : SLOTS;
    if (index > 0)
        return SLOTS;
    return usage == USAGE_POSITION || usage == USAGE_TRANSFORMED ? SLOT_POSITION
           : usage == USAGE_NORMAL                               ? SLOT_NORMAL
           : usage == USAGE_SIZE                                 ? SLOT_SIZE
                                                                 : SLOTS;
}

void blitref_d3d_declare(blitref_d3d *d, const blitref_call *call) {
    /* By D3DDECLTYPE. The two packed ones have no type, so that they cannot be read. */
    static const d3d_element types[] = {{0, 0, 1, BLITREF_FLOAT32},
                                        {0, 0, 2, BLITREF_FLOAT32},
                                        {0, 0, 3, BLITREF_FLOAT32},
                                        {0, 0, 4, BLITREF_FLOAT32},
                                        {0, 0, 4, BLITREF_UINT8, true, true},
                                        {0, 0, 4, BLITREF_UINT8},
                                        {0, 0, 2, BLITREF_INT16},
                                        {0, 0, 4, BLITREF_INT16},
                                        {0, 0, 4, BLITREF_UINT8, true},
                                        {0, 0, 2, BLITREF_INT16, true},
                                        {0, 0, 4, BLITREF_INT16, true},
                                        {0, 0, 2, BLITREF_UINT16, true},
                                        {0, 0, 4, BLITREF_UINT16, true},
                                        {0, 0, 3},
                                        {0, 0, 3},
                                        {0, 0, 2, BLITREF_FLOAT16},
                                        {0, 0, 4, BLITREF_FLOAT16}};
    d3d_object *declaration = blitref_d3d_hand_out(d, blitref_arg(call, 2), blitref_d3d_new_object(d, NULL));
    const blitref_value *elements = blitref_arg(call, 1);
    for (size_t i = 0; declaration && elements->kind == BLITREF_VALUE_LIST && i < elements->count; i++) {
        const blitref_value *given = &elements->items[i];
        const uint32_t usage = blitref_member_u32(given, "Usage"), type = blitref_member_u32(given, "Type"),
                       slot = blitref_d3d_slot_of(usage, blitref_member_u32(given, "UsageIndex"));
        if (slot == SLOTS || type >= BLITREF_COUNT(types))
            continue;
        d3d_element *element = &declaration->layout.slots[slot];
        *element = types[type];
        element->stream = blitref_member_u32(given, "Stream") % STREAMS;
        element->offset = blitref_member_u32(given, "Offset");
        declaration->layout.transformed |= usage == USAGE_TRANSFORMED;
    }
}

/* The sum of the inputs, each times a number of one row of the matrix. */
static blitref_node transformed(blitref_tape *tape, const double *row, const blitref_node *inputs) {
    blitref_node sum = BLITREF_NODE_ZERO;
    for (size_t i = 0; i < 4; i++)
        sum = blitref_tape_apply(tape, BLITREF_DO_ADD, sum,
                                 blitref_tape_apply(tape, BLITREF_DO_MULTIPLY, inputs[i],
                                                    blitref_tape_constant(tape, row[4 * i])));
    return sum;
}

static void inputs_of(blitref_tape *tape, uint32_t slot, blitref_node *nodes) {
    for (uint32_t i = 0; i < 4; i++)
        nodes[i] = blitref_tape_input(tape, 4 * slot + i);
}

static void fixed_position(blitref_d3d *d, const d3d_layout *layout) {
    blitref_tape *tape = &d->vertex;
    blitref_node position[4];
    inputs_of(tape, SLOT_POSITION, position);
    double matrix[16];
    blitref_matrix_identity(matrix);
    for (size_t i = 3; !layout->transformed && i-- > 0;)
        blitref_matrix_multiply(matrix, &d->state->numbers[AT_MATRICES + 16 * i]);
    if (layout->transformed) { /* back to clip space; many programs leave the reciprocal of w at 0 */
        const blitref_node usable = blitref_tape_apply(tape, BLITREF_DO_LESS, BLITREF_NODE_ZERO, position[3]);
        const blitref_node reciprocal = blitref_tape_select(tape, usable, position[3], BLITREF_NODE_ONE);
        position[3] = BLITREF_NODE_ONE;
        for (size_t i = 0; i < 4; i++)
            position[i] = blitref_tape_apply(tape, BLITREF_DO_DIVIDE, position[i], reciprocal);
        matrix[5] = -1;
    }
    for (size_t i = 0; i < 4; i++)
        tape->outputs[i] = transformed(tape, matrix + i, position);
}

static void fixed_coordinates(blitref_d3d *d, const d3d_layout *layout, uint32_t stage) {
    blitref_tape *tape = &d->vertex;
    const size_t states = AT_STAGES + stage * STAGE_STATES;
    const uint32_t set = d->state->objects[PIXEL_SHADER] && layout->transformed
                             ? stage
                             : blitref_d3d_number(d, states + TSS_TEXCOORDINDEX);
    const uint32_t flags =
        layout->transformed ? 0 : blitref_d3d_number(d, states + TSS_TEXTURETRANSFORMFLAGS);
    blitref_node *out = &tape->outputs[BLITREF_VARYING_TEXTURE + 4 * stage], given[4];
    inputs_of(tape, SLOT_TEXTURE + set % STAGES, given);
    const uint32_t count = layout->slots[SLOT_TEXTURE + set % STAGES].count;
    for (uint32_t i = count; flags && i < 4; i++) /* a 1 follows the coordinates */
        given[i] = i == count ? BLITREF_NODE_ONE : BLITREF_NODE_ZERO;
    for (uint32_t i = 0; i < 4; i++)
        out[i] = set >= STAGES || flags > 4
                     ? blitref_tape_unknown(tape, "a generated or projected texture coordinate")
                 : flags ? transformed(tape, &d->state->numbers[AT_MATRICES + 16 * (3 + stage) + i], given)
                         : given[i];
}

void blitref_d3d_fixed_vertex(blitref_d3d *d, const d3d_layout *layout, blitref_batch *batch) {
    blitref_tape *tape = &d->vertex;
    blitref_tape_reset(tape, &d->replay->heap, BLITREF_MAX_TAPE_INPUTS);
    fixed_position(d, layout);
    tape->outputs[BLITREF_OUTPUT_POINT_SIZE] =
        layout->slots[SLOT_SIZE].count
            ? blitref_tape_input(tape, 4 * SLOT_SIZE)
            : blitref_tape_constant(tape, blitref_d3d_float(d, AT_RENDER + RS_POINTSIZE));
    inputs_of(tape, SLOT_COLOR, &tape->outputs[BLITREF_VARYING_COLOR]);
    inputs_of(tape, SLOT_SPECULAR, &tape->outputs[BLITREF_VARYING_SPECULAR]);
    for (size_t i = 0; !layout->slots[SLOT_COLOR].count && i < 4; i++)
        tape->outputs[BLITREF_VARYING_COLOR + i] = BLITREF_NODE_ONE;
    for (uint32_t stage = 0; stage < (d->state->objects[PIXEL_SHADER] ? STAGES : 1); stage++)
        fixed_coordinates(d, layout, stage);
    if (!layout->transformed && blitref_d3d_number(d, AT_RENDER + RS_LIGHTING))
        batch->doubt = "lighting";
    if (!layout->transformed && blitref_d3d_number(d, AT_RENDER + RS_VERTEXBLEND))
        tape->outputs[0] = blitref_tape_unknown(tape, "vertex blending");
    batch->vertex = tape;
}
