/* A context's state to a batch. */
#include "formats/trace/opengl/context.h"

#include <math.h>

static const char fixed_vertex_shader[] =
    "void main() {\n"
    "    gl_Position = ftransform();\n"
    "    gl_FrontColor = gl_Color;\n"
    "    gl_FrontSecondaryColor = gl_SecondaryColor;\n"
    "#define SET(n) gl_TexCoord[n] = gl_TextureMatrix[n] * gl_MultiTexCoord##n;\n"
    "    SET(0) SET(1) SET(2) SET(3) SET(4) SET(5) SET(6) SET(7)\n"
    "}\n";

static bool read_attribute(const gl_vertices *v, uint32_t location, uint32_t component, int64_t vertex,
                           double *value) {
    const gl_array *array = &v->arrays->at[location];
    if (!array->enabled && (location == 0 || location == BLITREF_ATTRIBUTE_VERTEX))
        array = &v->arrays->at[BLITREF_ATTRIBUTE_VERTEX - location];
    const bool reversed = array->size == GL_BGRA;
    const uint32_t size = reversed ? 4 : array->size, bytes = blitref_number_bytes(array->type);
    if (!array->enabled || component >= size) {
        *value =
            array->enabled ? (float)(component == 3) : v->context->state.current.values[location][component];
        return true;
    }
    const uint64_t index = array->divisor ? v->instance / array->divisor : (uint64_t)vertex;
    const uint8_t *at =
        blitref_gl_buffer_bytes(array->buffer,
                                array->offset + index * (array->stride ? array->stride : size * bytes) +
                                    (reversed && component < 3 ? 2 - component : component) * bytes,
                                bytes);
    *value = at && bytes ? blitref_number_read(at, array->type, array->normalized) : 0;
    return at && bytes;
}

static blitref_fetched fetch(const void *context, uint32_t index, const blitref_tape *tape, double *inputs) {
    const gl_vertices *v = context;
    int64_t vertex = (int64_t)(v->first & UINT32_MAX) + index;
    if (v->index_type) {
        const uint32_t bytes = blitref_number_bytes(v->index_type);
        const uint8_t *at = blitref_gl_buffer_bytes(v->indices, v->first + (uint64_t)index * bytes, bytes);
        if (!at || !bytes)
            return BLITREF_FETCHED_NOTHING;
        vertex = blitref_whole(blitref_number_read(at, v->index_type, false));
        if (vertex == v->restart)
            return BLITREF_FETCHED_RESTART;
        vertex += v->base;
    }
    for (uint32_t i = 0; i < tape->input_count; i++) {
        const uint32_t input = tape->inputs[i];
        const int64_t location = v->locations[input / 4];
        if (location < 0 || location >= BLITREF_ATTRIBUTES)
            return BLITREF_FETCHED_NOTHING;
        if (location >= ARRAYS)
            inputs[input] = location == BLITREF_ATTRIBUTE_VERTEX_ID ? (double)vertex : v->instance;
        else if (!v->arrays)
            inputs[input] = v->context->begun[((size_t)index * ARRAYS + (size_t)location) * 4 + input % 4];
        else if (!read_attribute(v, (uint32_t)location, input % 4, vertex, &inputs[input]))
            return BLITREF_FETCHED_NOTHING;
    }
    return BLITREF_FETCHED;
}

static double uniform(const void *context, uint32_t index) {
    const gl_context *c = ((const gl_vertices *)context)->context;
    if (index < BLITREF_UNIFORM_POINT_SIZE)
        return blitref_gl_matrix(c, index / 16)[index % 16];
    if (index == BLITREF_UNIFORM_TARGET_HEIGHT)
        return ((const gl_vertices *)context)->target_height;
    if (index < BLITREF_STATE_UNIFORMS)
        return index == BLITREF_UNIFORM_POINT_SIZE ? c->state.point_size
                                                   : c->es || blitref_gl_enabled(c, GL_PROGRAM_POINT_SIZE);
    if (!c->program || index >= c->program->linked.scalar_count)
        return 0;
    const blitref_glsl_scalar *scalar = &c->program->linked.scalars[index];
    if (!scalar->block)
        return scalar->value;
    const size_t binding = (size_t)c->program->linked.symbols[scalar->block - 1].location % UNIFORM_BINDINGS;
    const uint8_t *at =
        blitref_gl_buffer_bytes(c->uniform_buffers[binding].buffer,
                                c->uniform_buffers[binding].offset + scalar->offset, sizeof(float));
    return at ? blitref_number_read(at, scalar->is_float ? BLITREF_FLOAT32 : BLITREF_INT32, false) : 0;
}

static void bind(const void *context, uint32_t unit, blitref_binding *binding) {
    blitref_gl_bind_unit(((const gl_vertices *)context)->context, unit, binding);
}

/* Chooses the two stages, each the program's or the fixed one. */
static void choose_tapes(gl_context *c, gl_vertices *v, blitref_batch *batch) {
    const blitref_glsl_program *linked = c->program ? &c->program->linked : NULL;
    const blitref_glsl_program *vertex = linked && linked->vertex.count ? linked : &c->fixed;
    if (vertex == &c->fixed && (!c->fixed.vertex.count || c->fixed.vertex.doubt)) {
        blitref_glsl_program_free(&c->fixed);
        blitref_glsl_compile(c->replay, &c->fixed, false, false, (const char *[]){fixed_vertex_shader}, 1);
    }
    batch->vertex = &vertex->vertex;
    for (uint32_t i = 0; i < vertex->symbol_count; i++) {
        const blitref_glsl_symbol *symbol = &vertex->symbols[i];
        for (uint32_t k = 0; symbol->role == BLITREF_GLSL_ATTRIBUTE && k < symbol->length; k++)
            if (symbol->first / 4 + k < BLITREF_COUNT(v->locations))
                v->locations[symbol->first / 4 + k] = symbol->location < 0 ? -1 : symbol->location + k;
    }
    if (linked && linked->fragment.count) {
        batch->fragment = &linked->fragment;
        memcpy(batch->flat, linked->flat, sizeof batch->flat);
    } else {
        blitref_gl_fixed_fragment(c, batch);
    }
    if (c->state.shade_model == GL_FLAT)
        batch->flat[0] |= 0xffU << BLITREF_VARYING_COLOR;
}

/* About where the draw lands, as well as what it leaves there. */
static blitref_doubt doubt_of_all(gl_context *c, const gl_vertices *v) {
    for (size_t i = 0; i < UNKNOWN_CAPABILITIES; i++)
        if (c->state.unknown_enables[i])
            return blitref_replay_text(c->replay, "the capability 0x%04x", c->state.unknown_enables[i]);
    if (c->program && c->program->doubt)
        return c->program->doubt;
    if (c->has_point_parameters && v->mode == BLITREF_TOPOLOGY_POINTS)
        return "a point whose size or origin is not the default";
    return v->mode > BLITREF_TOPOLOGY_POLYGON ? "a primitive with neighbours, or a patch," : NULL;
}

static blitref_box around_viewport(const gl_state *s, double margin) {
    const double *v = s->viewport;
    return blitref_box_on_canvas(v[0] - margin, v[1] - margin, v[0] + v[2] + margin, v[1] + v[3] + margin);
}

static void add_planes(const gl_context *c, double planes[BLITREF_CLIP_PLANES][4], blitref_batch *batch) {
    const uint64_t enabled = c->state.enables / blitref_gl_capability_bit(GL_CLIP_PLANE0);
    batch->planes = (const double(*)[4])planes;
    for (size_t i = 0; i < BLITREF_CLIP_PLANES && !batch->doubt; i++) {
        if (!(enabled >> i & 1))
            continue;
        double *plane = memcpy(planes[batch->plane_count], c->state.planes[i], sizeof *planes);
        if (blitref_matrix_move_plane(blitref_gl_matrix(c, 1), plane) &&
            isfinite(plane[0] + plane[1] + plane[2] + plane[3]))
            batch->plane_count++;
        else
            batch->doubt = "a clip plane under a matrix with no inverse";
    }
}

void blitref_gl_draw(gl_context *c, gl_vertices *v) {
    const gl_state *s = &c->state;
    blitref_batch batch = {.topology = v->mode,
                           .count = v->count,
                           .fetch = fetch,
                           .uniform = uniform,
                           .bind = bind,
                           .context = v};
    if (v->count == 0 || !blitref_gl_aim(c, &batch))
        return;
    v->context = c;
    v->target_height = (*batch.target)->height;
    v->restart = blitref_gl_enabled(c, GL_PRIMITIVE_RESTART_FIXED_INDEX)
                     ? blitref_whole(ldexp(1, 8 * (int32_t)blitref_number_bytes(v->index_type))) - 1
                 : blitref_gl_enabled(c, GL_PRIMITIVE_RESTART) ? (int64_t)c->restart_index
                                                               : -1;
    for (size_t axis = 0; axis < 2; axis++) {
        batch.scale[axis] = s->viewport[2 + axis] / 2;
        batch.offset[axis] = s->viewport[axis] + batch.scale[axis];
    }
    batch.scale[2] = (s->viewport[5] - s->viewport[4]) / (c->depth_from_zero ? 1 : 2);
    batch.offset[2] = s->viewport[4] + (c->depth_from_zero ? 0 : batch.scale[2]);
    batch.depth_clip = blitref_gl_enabled(c, GL_DEPTH_CLAMP) ? BLITREF_CLIP_NO_DEPTH : c->depth_from_zero;
    const double width = fmax(s->line_width, s->point_size);
    batch.overhang_clip =
        blitref_box_intersect(batch.clip, around_viewport(s, width / 2 + BLITREF_SMOOTH_REACH));
    batch.clip = blitref_box_intersect(batch.clip, around_viewport(s, 0));
    batch.front_is_positive = s->polygon.front == GL_CCW;
    batch.culls[0] = blitref_gl_enabled(c, GL_CULL_FACE) && s->polygon.cull != GL_FRONT;
    batch.culls[1] = blitref_gl_enabled(c, GL_CULL_FACE) && s->polygon.cull != GL_BACK;
    batch.first_decides = c->first_provokes;
    blitref_gl_capability_doubts(c, &batch);
    double planes[BLITREF_CLIP_PLANES][4];
    add_planes(c, planes, &batch);
    batch.line_width = fmin(fmax(batch.smooth ? s->line_width : round(s->line_width), 1), 255);
    const blitref_doubt doubt = doubt_of_all(c, v);
    if (doubt || c->doubt) {
        blitref_batch_doubt(c->replay, &batch, batch.clip, doubt ? doubt : c->doubt);
        return;
    }
    choose_tapes(c, v, &batch);
    for (v->instance = 0; v->instance < v->instances; v->instance++) {
        blitref_batch_draw(c->replay, &batch);
        if (!blitref_replay_spend(c->replay, 256)) {
            blitref_batch_doubt(c->replay, &batch, batch.clip, "a frame with so much work");
            return;
        }
    }
}
