/* glEnable, and which draws each capability puts in doubt. */
#include "formats/trace/opengl/context.h"

#include <math.h>

typedef enum reach {
    NOTHING,
    ALL,
    FIXED_VERTICES,
    SHADED_VERTICES,
    FIXED_FRAGMENTS,
    POINTS,
    LINES,
    POLYGONS
} reach;

typedef struct capability {
    uint32_t first, count; /* of neighbouring enums */
    uint32_t group;        /* of glPushAttrib */
    reach reach;
    blitref_doubt doubt;
} capability;

static const capability capabilities[] = {
    {GL_BLEND, 1, GL_COLOR_BUFFER_BIT},
    {GL_ALPHA_TEST, 1, GL_COLOR_BUFFER_BIT},
    {GL_FRAMEBUFFER_SRGB, 1, GL_COLOR_BUFFER_BIT},
    {GL_DEPTH_TEST, 1, GL_DEPTH_BUFFER_BIT},
    {GL_SCISSOR_TEST, 1, GL_SCISSOR_BIT},
    {GL_STENCIL_TEST, 1, GL_STENCIL_BUFFER_BIT},
    {GL_CULL_FACE, 1, GL_POLYGON_BIT},
    {GL_POLYGON_OFFSET_FILL, 1, GL_POLYGON_BIT},
    {GL_MULTISAMPLE, 1, GL_MULTISAMPLE_BIT},
    {GL_DEPTH_CLAMP, 1, GL_TRANSFORM_BIT},
    {GL_POINT_SPRITE, 1, GL_POINT_BIT},
    {GL_PROGRAM_POINT_SIZE, 1},
    {GL_RASTERIZER_DISCARD, 1},
    {GL_PRIMITIVE_RESTART, 1},
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, 1},
    {GL_LIGHTING, 1, GL_LIGHTING_BIT, FIXED_VERTICES, "lighting"},
    {GL_FOG, 1, GL_FOG_BIT, FIXED_FRAGMENTS, "fog"},
    {GL_COLOR_SUM, 1, GL_FOG_BIT, FIXED_FRAGMENTS, "a secondary colour"},
    {GL_FRAGMENT_PROGRAM_ARB, 1, 0, FIXED_FRAGMENTS, "a fragment program in assembly"},
    {GL_CLIP_PLANE0, BLITREF_CLIP_PLANES, GL_TRANSFORM_BIT, SHADED_VERTICES, "a shader's clip plane"},
    {GL_COLOR_LOGIC_OP, 1, GL_COLOR_BUFFER_BIT, ALL, "a logic operation"},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, 1, GL_MULTISAMPLE_BIT, ALL, "alpha to coverage"},
    {GL_POINT_SMOOTH, 1, GL_POINT_BIT},
    {GL_LINE_STIPPLE, 1, GL_LINE_BIT, LINES, "a stippled line"},
    {GL_LINE_SMOOTH, 1, GL_LINE_BIT},
    {GL_POLYGON_STIPPLE, 1, GL_POLYGON_BIT, POLYGONS, "a stippled polygon"},
    {GL_POLYGON_SMOOTH, 1, GL_POLYGON_BIT},
};

/* They may move or change any pixel. All others matter only to what is not modelled anyway, or are no
 * capability, which is a common slip and only an error. Dithering changes no 8-bit target. */
static const char far_reaching[] =
    "GL_VERTEX_PROGRAM_ARB GL_VERTEX_PROGRAM_NV GL_SAMPLE_COVERAGE GL_SAMPLE_MASK GL_SAMPLE_ALPHA_TO_ONE "
    "GL_COLOR_TABLE "
    "GL_POST_* GL_CONVOLUTION_* GL_FRAGMENT_SHADER_ATI GL_FRAGMENT_PROGRAM_NV GL_REGISTER_COMBINERS* "
    "GL_TEXTURE_SHADER* "
    "GL_DEPTH_BOUNDS* GL_CONSERVATIVE* GL_MATRIX_PALETTE* GL_VERTEX_BLEND* GL_TEXTURE_EXTERNAL* "
    "GL_SHARED_TEXTURE_PALETTE* GL_PRIMITIVE_RESTART_NV";

uint64_t blitref_gl_capability_bit(uint32_t wanted) {
    uint32_t bit = 0;
    for (size_t i = 0; i < BLITREF_COUNT(capabilities); bit += capabilities[i++].count)
        if (wanted - capabilities[i].first < capabilities[i].count)
            return (uint64_t)1 << (bit + wanted - capabilities[i].first);
    return 0;
}

static uint64_t bits_of(const capability *row) {
    return blitref_gl_capability_bit(row->first) * ((1U << row->count) - 1);
}

bool blitref_gl_enabled(const gl_context *c, uint32_t wanted) {
    return c->state.enables & blitref_gl_capability_bit(wanted);
}

uint64_t blitref_gl_enables_in(uint32_t groups) {
    uint64_t bits = 0;
    for (size_t i = 0; i < BLITREF_COUNT(capabilities); i++)
        bits |= groups & (capabilities[i].group | GL_ENABLE_BIT) ? bits_of(&capabilities[i]) : 0;
    return bits;
}

static uint16_t unit_bit_of(uint32_t wanted) {
    static const uint32_t of_units[] = {GL_TEXTURE_2D,   GL_TEXTURE_RECTANGLE, GL_TEXTURE_1D,
                                        GL_TEXTURE_3D,   GL_TEXTURE_CUBE_MAP,  GL_TEXTURE_GEN_S,
                                        GL_TEXTURE_GEN_T};
    for (size_t i = 0; i < BLITREF_COUNT(of_units); i++)
        if (of_units[i] == wanted)
            return (uint16_t)(1U << i);
    return 0;
}

void blitref_gl_enable(gl_context *c, const blitref_call *call) {
    const uint32_t wanted = blitref_arg_u32(call, 0);
    const bool on = call->signature->name[2] == 'E';
    gl_state *state = &c->state;
    const uint64_t bit = blitref_gl_capability_bit(wanted);
    const uint16_t unit_bit = unit_bit_of(wanted);
    uint16_t *unit = &state->unit_enables[state->texture.active];
    if (blitref_arg_u32(call, 1) != 0) /* of another target or viewport than the first */
        return;
    state->enables = on ? state->enables | bit : state->enables & ~bit;
    *unit = (uint16_t)(on ? *unit | unit_bit : *unit & ~unit_bit);
    uint32_t *unknown = &state->unknown_enables[wanted % UNKNOWN_CAPABILITIES];
    if (!on && *unknown == wanted)
        *unknown = 0;
    if (on && !bit && !unit_bit && blitref_name_among(blitref_enumerator(blitref_arg(call, 0)), far_reaching))
        *unknown = wanted;
}

static bool reaches(const gl_context *c, reach r, blitref_topology topology) {
    const blitref_glsl_program *linked = c->program ? &c->program->linked : NULL;
    if (r == SHADED_VERTICES)
        return linked && linked->vertex.count;
    if (r == FIXED_VERTICES || r == FIXED_FRAGMENTS)
        return !linked || !(r == FIXED_VERTICES ? linked->vertex.count : linked->fragment.count);
    return r == ALL || r == (topology == BLITREF_TOPOLOGY_POINTS     ? POINTS
                             : topology < BLITREF_TOPOLOGY_TRIANGLES ? LINES
                                                                     : POLYGONS);
}

void blitref_gl_capability_doubts(const gl_context *c, blitref_batch *batch) {
    uint64_t enables = c->state.enables;
    for (const capability *row = capabilities; enables; enables >>= row++->count)
        if (row->doubt && enables & ((1U << row->count) - 1) && reaches(c, row->reach, batch->topology))
            batch->doubt = row->doubt;
    batch->smooth = reaches(c, POINTS, batch->topology)
                        ? blitref_gl_enabled(c, GL_POINT_SMOOTH) && !blitref_gl_enabled(c, GL_POINT_SPRITE)
                        : reaches(c, LINES, batch->topology) && blitref_gl_enabled(c, GL_LINE_SMOOTH);
    batch->smooth_polygons =
        reaches(c, POLYGONS, batch->topology) && blitref_gl_enabled(c, GL_POLYGON_SMOOTH);
    if (batch->state.depth_test && blitref_gl_enabled(c, GL_POLYGON_OFFSET_FILL) &&
        (c->state.polygon.offset[0] != 0 || c->state.polygon.offset[1] != 0))
        batch->doubt = "a polygon offset";
    if (c->state.polygon.mode != GL_FILL && reaches(c, POLYGONS, batch->topology)) {
        batch->doubt = "a polygon that is drawn as lines or points";
        batch->doubt_margin = fmax(c->state.line_width, c->state.point_size) / 2 + BLITREF_SMOOTH_REACH;
    }
}
