/* The calls that give vertices: current values, glBegin and glEnd, array pointers, and draws from arrays. */
#include "formats/trace/opengl/context.h"

/* Which attribute a name such as glColor4f or glColorPointer is about; generic ones give ARRAYS. */
static uint32_t attribute_named(const char *name, uint32_t unit) {
    switch (name[2]) {
    case 'C':
        return BLITREF_ATTRIBUTE_COLOR;
    case 'S':
        return BLITREF_ATTRIBUTE_SPECULAR;
    case 'N':
        return BLITREF_ATTRIBUTE_NORMAL;
    case 'V':
        return name[8] == 'A' ? ARRAYS : BLITREF_ATTRIBUTE_VERTEX;
    default:
        return BLITREF_ATTRIBUTE_TEXTURE + unit % FIXED_UNITS;
    }
}

static void add_vertex(gl_context *c) {
    const size_t size = sizeof c->state.current.values;
    if (blitref_block_own(blitref_gl_heap(c), &c->begun, ((uint64_t)c->begun_count + 1) * size))
        memcpy((char *)c->begun + c->begun_count++ * size, c->state.current.values, size);
}

static void set_current(gl_context *c, const blitref_call *call) {
    const char *name = call->signature->name;
    const uint32_t variant = call->signature->variant, first = blitref_arg_u32(call, 0);
    uint32_t index = attribute_named(name, name[2] == 'M' ? first - GL_TEXTURE0 : 0);
    const bool indexed = index == ARRAYS || name[2] == 'M';
    const bool normalized = variant & VARIANT_NORMALIZED ||
                            (index >= BLITREF_ATTRIBUTE_NORMAL && index <= BLITREF_ATTRIBUTE_SPECULAR);
    index = index == ARRAYS ? first % BLITREF_ATTRIBUTE_VERTEX : index;
    double values[4] = {0, 0, 0, 1};
    const size_t count = blitref_arg_numbers(call, indexed, values, 4);
    for (size_t i = 0; i < 4; i++)
        c->state.current.values[index][i] =
            (float)(normalized && i < count
                        ? blitref_number_normalize(values[i], variant >> VARIANT_TYPE_SHIFT)
                        : values[i]);
    c->has_texture_q |= index >= BLITREF_ATTRIBUTE_TEXTURE && values[3] != 1;
    if (index != 0 && index != BLITREF_ATTRIBUTE_VERTEX)
        return;
    /* The position and the first generic attribute are one. */
    memcpy(c->state.current.values[BLITREF_ATTRIBUTE_VERTEX - index], c->state.current.values[index],
           4 * sizeof(float));
    if (c->has_begun)
        add_vertex(c);
}

static void begin(gl_context *c, const blitref_call *call) {
    if (c->has_begun)
        return;
    c->has_begun = true;
    c->begun_mode = blitref_arg_u32(call, 0);
    c->begun_count = 0;
}

static void end(gl_context *c, const blitref_call *call) {
    (void)call;
    if (c->has_begun)
        blitref_gl_draw(c, &(gl_vertices){.count = c->begun_count, .mode = c->begun_mode, .instances = 1});
    c->has_begun = false;
}

static void rectangle(gl_context *c, const blitref_call *call) {
    double sides[4] = {0};
    blitref_arg_numbers(call, 0, sides, 4);
    c->begun_count = 0;
    for (size_t i = 0; i < 4; i++) {
        const float corner[] = {(float)sides[i == 1 || i == 2 ? 2 : 0], (float)sides[i < 2 ? 1 : 3], 0, 1};
        memcpy(c->state.current.values[BLITREF_ATTRIBUTE_VERTEX], corner, sizeof corner);
        memcpy(c->state.current.values[0], corner, sizeof corner);
        add_vertex(c);
    }
    blitref_gl_draw(
        c, &(gl_vertices){.count = c->begun_count, .mode = BLITREF_TOPOLOGY_POLYGON, .instances = 1});
}

static void point_at(gl_context *c, uint32_t index, gl_array given, const blitref_value *pointer) {
    gl_array *array = &c->client.arrays->at[index];
    const bool own_memory = pointer->kind == BLITREF_VALUE_BYTES;
    blitref_replace(&array->buffer,
                    own_memory ? blitref_gl_buffer_of(c, pointer) : blitref_hold(c->client.vertex_buffer));
    given.buffer = array->buffer;
    given.offset += (uint64_t)blitref_integer(pointer);
    given.enabled |= array->enabled;
    given.divisor = array->divisor;
    *array = given;
    c->has_texture_q |= index >= BLITREF_ATTRIBUTE_TEXTURE && given.size == 4;
}

static void set_pointer(gl_context *c, const blitref_call *call) {
    const uint32_t index = attribute_named(call->signature->name, c->client.active_unit);
    const bool generic = index == ARRAYS, normal = index == BLITREF_ATTRIBUTE_NORMAL;
    const gl_array given = {.size = normal ? 3 : blitref_arg_u32(call, generic),
                            .type = blitref_arg_u32(call, generic ? 2 : !normal),
                            .stride = blitref_arg_u32(call, generic  ? call->count - 2
                                                            : normal ? 1
                                                                     : 2),
                            .normalized = generic ? call->count == 6 && blitref_arg_u32(call, 3)
                                                  : index >= BLITREF_ATTRIBUTE_NORMAL &&
                                                        index <= BLITREF_ATTRIBUTE_SPECULAR};
    point_at(c, generic ? blitref_arg_u32(call, 0) % BLITREF_ATTRIBUTE_VERTEX : index, given,
             blitref_arg(call, call->count - 1));
}

/* The format's name, such as GL_T2F_C4UB_V3F, says the layout. */
static void interleave(gl_context *c, const blitref_call *call) {
    const char *format = blitref_enumerator(blitref_arg(call, 0));
    gl_array parts[4] = {0};
    const uint32_t indices[] = {BLITREF_ATTRIBUTE_TEXTURE + c->client.active_unit, BLITREF_ATTRIBUTE_COLOR,
                                BLITREF_ATTRIBUTE_NORMAL, BLITREF_ATTRIBUTE_VERTEX};
    uint32_t size = 0;
    for (size_t i = 0; i < 4; i++) {
        const char *part = strstr(format, (char[]){'_', "TCNV"[i], '\0'});
        if (part && part[2] >= '2' && part[2] <= '4')
            parts[i] = (gl_array){NULL,
                                  size,
                                  (uint32_t)(part[2] - '0'),
                                  part[3] == 'U' ? GL_UNSIGNED_BYTE : GL_FLOAT,
                                  .normalized = true,
                                  .enabled = true};
        size += parts[i].size * blitref_number_bytes(parts[i].type);
    }
    for (size_t i = 0; i < 4; i++) {
        parts[i].stride = blitref_arg_u32(call, 1) ? blitref_arg_u32(call, 1) : size;
        c->client.arrays->at[indices[i]].enabled = false;
        if (parts[i].enabled)
            point_at(c, indices[i], parts[i], blitref_arg(call, 2));
    }
}

static void enable_array(gl_context *c, const blitref_call *call) {
    const uint32_t wanted = blitref_arg_u32(call, 0);
    const uint32_t index = blitref_gl_named(call, "Attrib")     ? wanted % BLITREF_ATTRIBUTE_VERTEX
                           : wanted == GL_VERTEX_ARRAY          ? BLITREF_ATTRIBUTE_VERTEX
                           : wanted == GL_NORMAL_ARRAY          ? BLITREF_ATTRIBUTE_NORMAL
                           : wanted == GL_COLOR_ARRAY           ? BLITREF_ATTRIBUTE_COLOR
                           : wanted == GL_SECONDARY_COLOR_ARRAY ? BLITREF_ATTRIBUTE_SPECULAR
                           : wanted == GL_TEXTURE_COORD_ARRAY
                               ? BLITREF_ATTRIBUTE_TEXTURE + c->client.active_unit
                               : ARRAYS;
    if (index < ARRAYS)
        c->client.arrays->at[index].enabled = call->signature->name[2] == 'E';
}

static void set_divisor(gl_context *c, const blitref_call *call) {
    c->client.arrays->at[blitref_arg_u32(call, 0) % BLITREF_ATTRIBUTE_VERTEX].divisor =
        blitref_arg_u32(call, 1);
}

static void client_unit(gl_context *c, const blitref_call *call) {
    c->client.active_unit = (blitref_arg_u32(call, 0) - GL_TEXTURE0) % FIXED_UNITS;
}

/* The argument that has one of these names; of a multi-draw, its item for this draw. */
static const blitref_value *parameter(const blitref_call *call, const char *names, size_t draw) {
    size_t index = 0;
    while (index < call->count && !blitref_name_among(call->signature->members[index], names))
        index++;
    const blitref_value *value = blitref_arg(call, index);
    return value->kind == BLITREF_VALUE_LIST ? blitref_item(value, draw) : value;
}

static void draw_from_arrays(gl_context *c, const blitref_call *call) {
    const bool multiple = blitref_gl_named(call, "Multi"), indexed = blitref_gl_named(call, "Elements");
    const gl_arrays *arrays = c->list_arrays ? c->list_arrays : c->client.arrays;
    for (size_t i = 0; i < (multiple ? blitref_arg(call, indexed ? 1 : 2)->count : 1); i++) {
        const blitref_value *indices = parameter(call, "indices", i);
        gl_buffer *own = blitref_gl_buffer_of(c, indices);
        const int32_t count = (int32_t)blitref_integer(parameter(call, "count", i));
        gl_vertices vertices = {
            .arrays = arrays,
            .indices = own ? own : arrays->indices,
            .first = (uint64_t)blitref_integer(indexed ? indices : parameter(call, "first start", i)),
            .index_type = indexed ? (uint32_t)blitref_integer(parameter(call, "type", i)) : 0,
            .count = (uint32_t)blitref_max(count, 0),
            .mode = blitref_arg_u32(call, 0),
            .instances = blitref_gl_named(call, "Instanced")
                             ? (uint32_t)blitref_max(
                                   (int32_t)blitref_integer(parameter(call, "instancecount primcount", i)), 0)
                             : 1,
            .base = (int32_t)blitref_integer(parameter(call, "basevertex", i))};
        blitref_gl_draw(c, &vertices);
        blitref_drop(own);
    }
}

const gl_function blitref_gl_vertex_functions[] = {
    {"glVertex glColor glSecondaryColor glNormal glTexCoord glMultiTexCoord glVertexAttrib glVertexAttribI",
     set_current, TYPED},
    {"glBegin", begin},
    {"glEnd", end},
    {"glRect", rectangle, TYPED},
    {"glVertexPointer glColorPointer glSecondaryColorPointer glNormalPointer glTexCoordPointer "
     "glVertexAttribPointer "
     "glVertexAttribIPointer",
     set_pointer, UNLISTED},
    {"glInterleavedArrays", interleave, UNLISTED},
    {"glEnableClientState glDisableClientState glEnableVertexAttribArray glDisableVertexAttribArray",
     enable_array, UNLISTED},
    {"glVertexAttribDivisor", set_divisor, UNLISTED},
    {"glClientActiveTexture", client_unit, UNLISTED},
    {"glDrawArrays glDrawArraysInstanced glDrawElements glDrawElementsInstanced glDrawElementsBaseVertex "
     "glDrawElementsInstancedBaseVertex glDrawRangeElements glDrawRangeElementsBaseVertex glMultiDrawArrays "
     "glMultiDrawElements glMultiDrawElementsBaseVertex",
     draw_from_arrays, DRAWS_ARRAYS},
    {0}};
