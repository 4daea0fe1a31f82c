/* The plain state, and the stacks that save it. */
#include "formats/trace/opengl/context.h"

#include <math.h>

void blitref_gl_state_init(gl_context *c) {
    gl_state *s = &c->state;
    s->enables = blitref_gl_capability_bit(GL_MULTISAMPLE);
    for (size_t i = 0; i < ARRAYS; i++)
        for (size_t k = 0; k < 4; k++)
            s->current.values[i][k] = k == 3 || i == BLITREF_ATTRIBUTE_COLOR;
    memcpy(s->current.raster_color, s->current.values[BLITREF_ATTRIBUTE_COLOR],
           sizeof s->current.raster_color);
    s->color.blend.color = s->color.blend.alpha =
        (blitref_equation){BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO, BLITREF_OP_ADD};
    s->color.alpha_function = s->stencil_function = GL_ALWAYS;
    s->color.window_buffer = GL_BACK;
    s->depth.function = GL_LESS;
    s->depth.writes = true;
    s->depth.clear = s->viewport[5] = s->zoom[0] = s->zoom[1] = s->line_width = s->point_size = 1;
    s->scissor[2] = s->scissor[3] = BLITREF_MAX_SIDE;
    s->polygon.cull = GL_BACK;
    s->polygon.front = GL_CCW;
    s->polygon.mode = GL_FILL;
    s->shade_model = GL_SMOOTH;
    s->matrix_mode = GL_MODELVIEW;
    for (size_t i = 0; i < UNITS; i++)
        s->texture.units[i] = (gl_unit){.mode = GL_MODULATE,
                                        .combiners = {{GL_MODULATE,
                                                       {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT},
                                                       {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA},
                                                       1},
                                                      {GL_MODULATE,
                                                       {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT},
                                                       {GL_SRC_ALPHA, GL_SRC_ALPHA, GL_SRC_ALPHA},
                                                       1}}};
    c->client.unpack.alignment = 4;
}

/* DEFAULT for one that is not modelled. */
static blitref_factor factor_of(uint32_t factor) {
    static const uint32_t factors[] = {[BLITREF_FACTOR_ZERO] = GL_ZERO,
                                       GL_ONE,
                                       GL_SRC_COLOR,
                                       GL_ONE_MINUS_SRC_COLOR,
                                       GL_SRC_ALPHA,
                                       GL_ONE_MINUS_SRC_ALPHA,
                                       GL_DST_ALPHA,
                                       GL_ONE_MINUS_DST_ALPHA,
                                       GL_DST_COLOR,
                                       GL_ONE_MINUS_DST_COLOR,
                                       GL_SRC_ALPHA_SATURATE,
                                       [BLITREF_FACTOR_CONSTANT] = GL_CONSTANT_COLOR,
                                       GL_ONE_MINUS_CONSTANT_COLOR,
                                       GL_CONSTANT_ALPHA,
                                       GL_ONE_MINUS_CONSTANT_ALPHA};
    for (blitref_factor f = BLITREF_FACTOR_ZERO; f < BLITREF_COUNT(factors); f++)
        if (factors[f] == factor)
            return f;
    return BLITREF_FACTOR_DEFAULT;
}

static void blend_function(gl_context *c, const blitref_call *call) {
    blitref_blend *blend = &c->state.color.blend;
    const size_t alpha = call->count > 2 ? 2 : 0;
    blend->color.source = factor_of(blitref_arg_u32(call, 0));
    blend->color.destination = factor_of(blitref_arg_u32(call, 1));
    blend->alpha.source = factor_of(blitref_arg_u32(call, alpha));
    blend->alpha.destination = factor_of(blitref_arg_u32(call, alpha + 1));
}

static blitref_blend_op operation_of(uint32_t equation) {
    static const uint32_t equations[] = {
        [BLITREF_OP_ADD] = GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    for (blitref_blend_op op = BLITREF_OP_ADD; op <= BLITREF_OP_MAX; op++)
        if (equations[op] == equation)
            return op;
    return BLITREF_OP_DEFAULT;
}

static void blend_equation(gl_context *c, const blitref_call *call) {
    c->state.color.blend.color.op = operation_of(blitref_arg_u32(call, 0));
    c->state.color.blend.alpha.op = operation_of(blitref_arg_u32(call, call->count - 1));
}

static void blend_color(gl_context *c, const blitref_call *call) {
    double color[4] = {0};
    blitref_arg_numbers(call, 0, color, 4);
    c->state.color.blend.constant = blitref_color_of(color);
}

static void color_mask(gl_context *c, const blitref_call *call) {
    c->state.color.unwritten = 0;
    for (size_t i = 0; i < 4; i++)
        c->state.color.unwritten |= (uint8_t)(blitref_arg_u32(call, i) ? 0 : 1U << i);
}

/* A comparison that is none is an error, and changes nothing. */
static void set_comparison(uint32_t *comparison, uint32_t value) {
    *comparison = value >= GL_NEVER && value <= GL_ALWAYS ? value : *comparison;
}

static void alpha_function(gl_context *c, const blitref_call *call) {
    set_comparison(&c->state.color.alpha_function, blitref_arg_u32(call, 0));
    c->state.color.alpha_reference = blitref_real(blitref_arg(call, 1));
}

static void set_numbers(gl_context *c, const blitref_call *call) {
    gl_state *s = &c->state;
    const struct {
        const char *name;
        double *numbers;
        size_t count;
    } places[] = {{"ClearColor", s->color.clear, 4},
                  {"ClearDepth", &s->depth.clear, 1},
                  {"Viewport", s->viewport, 4},
                  {"DepthRange", s->viewport + 4, 2},
                  {"Scissor", s->scissor, 4},
                  {"PixelZoom", s->zoom, 2},
                  {"LineWidth", &s->line_width, 1},
                  {"PointSize", &s->point_size, 1},
                  {"PolygonOffset", s->polygon.offset, 2}};
    for (size_t i = 0; i < BLITREF_COUNT(places); i++)
        if (blitref_gl_named(call, places[i].name))
            blitref_arg_numbers(call, 0, places[i].numbers, places[i].count);
    if (blitref_gl_named(call, "Viewport"))
        blitref_gl_fit_window(c, call, s->viewport);
}

static void set_enum(gl_context *c, const blitref_call *call) {
    gl_state *s = &c->state;
    const struct {
        const char *name;
        uint32_t *value;
    } places[] = {{"CullFace", &s->polygon.cull},      {"FrontFace", &s->polygon.front},
                  {"ShadeModel", &s->shade_model},     {"MatrixMode", &s->matrix_mode},
                  {"RestartIndex", &c->restart_index}, {"ListBase", &c->list_base}};
    const uint32_t value = blitref_arg_u32(call, 0);
    for (size_t i = 0; i < BLITREF_COUNT(places); i++)
        if (blitref_gl_named(call, places[i].name))
            *places[i].value = value;
    if (blitref_gl_named(call, "DepthFunc"))
        set_comparison(&s->depth.function, value);
    if (blitref_gl_named(call, "DepthMask"))
        s->depth.writes = value;
    if (blitref_gl_named(call, "Provoking"))
        c->first_provokes = value == GL_FIRST_VERTEX_CONVENTION;
}

/* The modes of the two faces are not kept apart: both count as filled only if that was last said of both. */
static void set_for_faces(gl_context *c, const blitref_call *call) {
    const bool stencil = blitref_gl_named(call, "Stencil"),
               faced = !stencil || blitref_gl_named(call, "Separate");
    const uint32_t value = blitref_arg_u32(call, faced), plain = stencil ? GL_ALWAYS : GL_FILL;
    uint32_t *place = stencil ? &c->state.stencil_function : &c->state.polygon.mode;
    if (value != plain || !faced || blitref_arg_u32(call, 0) == GL_FRONT_AND_BACK)
        *place = value;
}

static void clip_plane(gl_context *c, const blitref_call *call) {
    const uint32_t index = blitref_arg_u32(call, 0) - GL_CLIP_PLANE0;
    if (index >= BLITREF_CLIP_PLANES)
        return;
    blitref_arg_numbers(call, 1, c->state.planes[index], 4);
    if (!blitref_matrix_move_plane(blitref_gl_matrix(c, 0), c->state.planes[index]))
        c->state.planes[index][0] = NAN;
}

static void clip_control(gl_context *c, const blitref_call *call) {
    c->depth_from_zero = blitref_arg_u32(call, 1) == GL_ZERO_TO_ONE;
    if (blitref_arg_u32(call, 0) != GL_LOWER_LEFT)
        blitref_gl_give_up(c, call);
}

static void pixel_store(gl_context *c, const blitref_call *call) {
    gl_pixel_store *unpack = &c->client.unpack;
    const uint32_t name = blitref_arg_u32(call, 0), value = blitref_arg_u32(call, 1);
    if (name == GL_UNPACK_ALIGNMENT && (value == 1 || value == 2 || value == 4 || value == 8))
        unpack->alignment = value;
    unpack->row_length = name == GL_UNPACK_ROW_LENGTH ? value : unpack->row_length;
    unpack->skip_rows = name == GL_UNPACK_SKIP_ROWS ? value : unpack->skip_rows;
    unpack->skip_pixels = name == GL_UNPACK_SKIP_PIXELS ? value : unpack->skip_pixels;
    unpack->swaps_bytes = name == GL_UNPACK_SWAP_BYTES ? value != 0 : unpack->swaps_bytes;
    unpack->low_bit_first = name == GL_UNPACK_LSB_FIRST ? value != 0 : unpack->low_bit_first;
}

/* State that is modelled only at its default. */
static void expect_default(gl_context *c, const blitref_call *call) {
    const char *name = blitref_enumerator(blitref_arg(call, 0));
    double values[3] = {0};
    blitref_arg_numbers(call, call->count - 1, values, 3);
    bool is_default = values[0] == (strstr(name, "_SCALE") != NULL);
    if (blitref_gl_named(call, "Point"))
        is_default = strstr(name, "ATTENUATION") ? values[0] == 1 && values[1] == 0 && values[2] == 0
                                                 : values[0] != GL_LOWER_LEFT;
    if (blitref_gl_named(call, "RenderMode"))
        c->selects = values[0] != GL_RENDER;
    else if (blitref_gl_named(call, "Point"))
        c->has_point_parameters |= !is_default;
    else if (!is_default)
        blitref_gl_give_up(c, call);
}

static void push_attributes(gl_context *c, const blitref_call *call) {
    if (c->saved_count == ATTRIBUTE_DEPTH)
        return;
    c->saved[c->saved_count].groups = blitref_arg_u32(call, 0);
    c->saved[c->saved_count++].state = c->state;
}

#define GROUP(bits, member) \
    { bits, offsetof(gl_state, member), sizeof((gl_state){0}.member) }

static void pop_attributes(gl_context *c, const blitref_call *call) {
    static const struct {
        uint32_t bits;
        size_t offset, size;
    } parts[] = {GROUP(GL_ENABLE_BIT, unknown_enables), GROUP(GL_ENABLE_BIT | GL_TEXTURE_BIT, unit_enables),
                 GROUP(GL_CURRENT_BIT, current),        GROUP(GL_COLOR_BUFFER_BIT, color),
                 GROUP(GL_DEPTH_BUFFER_BIT, depth),     GROUP(GL_VIEWPORT_BIT, viewport),
                 GROUP(GL_SCISSOR_BIT, scissor),        GROUP(GL_PIXEL_MODE_BIT, zoom),
                 GROUP(GL_TEXTURE_BIT, texture),        GROUP(GL_POLYGON_BIT, polygon),
                 GROUP(GL_LINE_BIT, line_width),        GROUP(GL_POINT_BIT, point_size),
                 GROUP(GL_LIGHTING_BIT, shade_model),   GROUP(GL_TRANSFORM_BIT, matrix_mode),
                 GROUP(GL_TRANSFORM_BIT, planes),       GROUP(GL_STENCIL_BUFFER_BIT, stencil_function)};
    (void)call;
    if (c->saved_count == 0)
        return;
    const uint32_t groups = c->saved[--c->saved_count].groups;
    const gl_state *saved = &c->saved[c->saved_count].state;
    const uint64_t restored = blitref_gl_enables_in(groups);
    c->state.enables = (c->state.enables & ~restored) | (saved->enables & restored);
    for (size_t i = 0; i < BLITREF_COUNT(parts); i++)
        if (groups & parts[i].bits)
            memcpy((char *)&c->state + parts[i].offset, (const char *)saved + parts[i].offset, parts[i].size);
}

static void push_client_attributes(gl_context *c, const blitref_call *call) {
    if (c->saved_client_count == ATTRIBUTE_DEPTH)
        return;
    c->saved_client[c->saved_client_count].groups = blitref_arg_u32(call, 0);
    c->saved_client[c->saved_client_count++].state =
        (gl_client_state){c->client.unpack, blitref_gl_arrays_copy(c, c->client.arrays, false),
                          blitref_hold(c->client.vertex_buffer), c->client.active_unit};
}

static void pop_client_attributes(gl_context *c, const blitref_call *call) {
    (void)call;
    if (c->saved_client_count == 0)
        return;
    const uint32_t groups = c->saved_client[--c->saved_client_count].groups;
    const gl_client_state *saved = &c->saved_client[c->saved_client_count].state;
    if (groups & GL_CLIENT_PIXEL_STORE_BIT)
        c->client.unpack = saved->unpack;
    if (groups & GL_CLIENT_VERTEX_ARRAY_BIT) {
        blitref_gl_arrays_set(c->client.arrays, saved->arrays);
        blitref_replace(&c->client.vertex_buffer, blitref_hold(saved->vertex_buffer));
        c->client.active_unit = saved->active_unit;
    }
    blitref_drop(saved->arrays);
    blitref_drop(saved->vertex_buffer);
}

const gl_function blitref_gl_state_functions[] = {
    {"glEnable glDisable glEnablei glDisablei", blitref_gl_enable},
    {"glBlendFunc glBlendFuncSeparate", blend_function},
    {"glBlendEquation glBlendEquationSeparate", blend_equation},
    {"glBlendColor", blend_color},
    {"glColorMask", color_mask},
    {"glAlphaFunc", alpha_function},
    {"glClearColor glClearDepth glClearDepthf glViewport glDepthRange glDepthRangef glScissor glPixelZoom "
     "glLineWidth "
     "glPointSize glPolygonOffset glPolygonOffsetClamp",
     set_numbers},
    {"glCullFace glFrontFace glShadeModel glMatrixMode glPrimitiveRestartIndex glListBase glDepthFunc "
     "glDepthMask "
     "glProvokingVertex",
     set_enum},
    {"glPolygonMode glStencilFunc glStencilFuncSeparate", set_for_faces},
    {"glClipPlane glClipPlanef", clip_plane},
    {"glClipControl", clip_control},
    {"glPixelStore", pixel_store, TYPED | UNLISTED},
    {"glPixelTransfer glPointParameter glRenderMode", expect_default, TYPED},
    {"glTexEnv", blitref_gl_environment, TYPED},
    {"glPushAttrib", push_attributes},
    {"glPopAttrib", pop_attributes},
    {"glPushClientAttrib", push_client_attributes, UNLISTED},
    {"glPopClientAttrib", pop_client_attributes, UNLISTED},
    {0}};
