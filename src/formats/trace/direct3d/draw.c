/* The calls that draw. */
#include "formats/trace/direct3d/device.h"

enum { CULL_CLOCKWISE = 2, CULL_COUNTER_CLOCKWISE, FLAT = 1, INDEX32 = 102 };

typedef struct bytes {
    const uint8_t *data;
    uint64_t size;
} bytes;

typedef struct vertices {
    blitref_d3d *d;
    d3d_layout layout;
    bytes streams[STREAMS], indices;
    uint64_t offsets[STREAMS], strides[STREAMS];
    uint32_t index_bytes; /* 0: they are in order */
    uint64_t first;       /* index */
    int64_t base;         /* vertex */
    blitref_keying keying;
} vertices;

static const uint8_t *bytes_at(bytes from, uint64_t offset, uint64_t size) {
    return size && from.data && offset <= from.size && size <= from.size - offset ? from.data + offset : NULL;
}

static blitref_fetched fetch(const void *context, uint32_t index, const blitref_tape *tape, double *inputs) {
    const vertices *v = context;
    const uint8_t *stored = bytes_at(v->indices, (v->first + index) * v->index_bytes, v->index_bytes);
    if (v->index_bytes && !stored)
        return BLITREF_FETCHED_NOTHING;
    if (stored)
        index = (uint32_t)blitref_number_read(stored, v->index_bytes == 2 ? BLITREF_UINT16 : BLITREF_UINT32,
                                              false);
    for (uint32_t i = 0; i < tape->input_count; i++) {
        const uint32_t input = tape->inputs[i], component = input % 4;
        const d3d_element *e = &v->layout.slots[input / 4];
        const uint32_t size = blitref_number_bytes(e->type);
        const uint8_t *at =
            bytes_at(v->streams[e->stream],
                     v->offsets[e->stream] + (uint64_t)(v->base + index) * v->strides[e->stream] + e->offset +
                         size * (e->reversed && component < 3 ? 2 - component : component),
                     size);
        if (component < e->count && !at)
            return BLITREF_FETCHED_NOTHING;
        inputs[input] =
            component < e->count ? blitref_number_read(at, e->type, e->normalized) : component == 3;
    }
    return BLITREF_FETCHED;
}

static double uniform(const void *context, uint32_t index) {
    return ((const vertices *)context)->d->state->numbers[AT_CONSTANTS + index];
}

static void bind(const void *context, uint32_t unit, blitref_binding *binding) {
    const vertices *v = context;
    blitref_d3d_bind(v->d, unit, binding);
    binding->keying = v->keying;
}

static bytes buffer_bytes(const d3d_object *buffer) {
    return buffer && buffer->resource && !buffer->resource->width
               ? (bytes){buffer->resource->levels[0], buffer->resource->size}
               : (bytes){0};
}

static bytes blob_bytes(const blitref_value *blob) {
    return blob->kind == BLITREF_VALUE_BYTES ? (bytes){blob->bytes, blob->count} : (bytes){0};
}

static uint32_t parameter(const blitref_call *call, const char *names) {
    return (uint32_t)blitref_integer(blitref_d3d_parameter(call, names));
}

/* Direct3D 7 counts vertices, and gives them, or their buffer, with the call. */
static uint32_t find_old_vertices(blitref_d3d *d, const blitref_call *call, vertices *v) {
    const d3d_object *buffer = blitref_d3d_is(call, "DrawPrimitiveVB DrawIndexedPrimitiveVB")
                                   ? blitref_d3d_object(d, call, 2)
                                   : NULL;
    v->layout = buffer ? buffer->layout : blitref_d3d_fvf_layout(blitref_arg_u32(call, 2));
    v->streams[0] = buffer ? buffer_bytes(buffer) : blob_bytes(blitref_arg(call, 3));
    v->strides[0] = v->layout.stride;
    v->base = buffer ? blitref_arg_u32(call, 3) : 0;
    v->indices = blob_bytes(blitref_arg(call, 5));
    v->index_bytes = blitref_d3d_is(call, "DrawIndexed*") ? 2 : 0;
    return blitref_arg_u32(call, v->index_bytes ? 6 : 4);
}

static uint32_t find_vertices(blitref_d3d *d, const blitref_call *call, blitref_topology topology,
                              vertices *v) {
    d3d_object *const *objects = d->state->objects;
    const bool indexed = blitref_d3d_is(call, "DrawIndexed*");
    v->layout = objects[DECLARATION] ? objects[DECLARATION]->layout
                                     : blitref_d3d_fvf_layout(blitref_d3d_number(d, AT_FVF));
    for (size_t i = 0; i < STREAMS; i++) {
        v->streams[i] = buffer_bytes(objects[BUFFERS + i]);
        v->offsets[i] = blitref_d3d_number(d, AT_STREAMS + 2 * i);
        v->strides[i] = blitref_d3d_number(d, AT_STREAMS + 2 * i + 1);
    }
    if (blitref_d3d_is(call, "DrawPrimitiveUP DrawIndexedPrimitiveUP")) {
        v->streams[0] = blob_bytes(blitref_arg(call, call->count - 2));
        v->offsets[0] = 0;
        v->strides[0] = blitref_arg_u32(call, call->count - 1);
        v->indices = blob_bytes(blitref_arg(call, 5));
        v->index_bytes = !indexed ? 0 : blitref_arg_u32(call, 6) == INDEX32 ? 4 : 2;
    } else if (indexed) {
        v->indices = buffer_bytes(objects[INDICES]);
        v->index_bytes = v->indices.data ? objects[INDICES]->resource->format.bits / 8 : 2;
        v->first = blitref_arg_u32(call, call->count - 2);
        v->base = d->api == BLITREF_D3D9 ? blitref_arg_i32(call, 2)
                                         : (int64_t)blitref_d3d_number(d, AT_BASE_VERTEX);
    } else {
        v->base = blitref_arg_u32(call, 2);
    }
    const uint32_t count = parameter(call, "PrimitiveCount primCount");
    if (topology == BLITREF_TOPOLOGY_LINES || topology == BLITREF_TOPOLOGY_TRIANGLES)
        return count * (topology == BLITREF_TOPOLOGY_LINES ? 2 : 3);
    return count + (topology == BLITREF_TOPOLOGY_POINTS || count == 0 ? 0
                    : topology == BLITREF_TOPOLOGY_LINE_STRIP         ? 1
                                                                      : 2);
}

/* Direct3D's pixel centres are at whole numbers, and ours half a pixel further. */
static void set_viewport(const blitref_d3d *d, bool transformed, blitref_batch *batch) {
    const double *view = &d->state->numbers[AT_VIEWPORT];
    for (size_t axis = 0; axis < 2; axis++) {
        batch->scale[axis] = (transformed ? 1 : view[2 + axis] / 2) * (axis ? -1 : 1);
        batch->offset[axis] = (transformed ? 0 : view[axis] + view[2 + axis] / 2) + 0.5;
    }
    batch->scale[2] = transformed ? 1 : view[5] - view[4];
    batch->offset[2] = transformed ? 0 : view[4];
    batch->depth_clip = transformed ? BLITREF_CLIP_NO_DEPTH : BLITREF_CLIP_FROM_ZERO;
}

static void draw(blitref_d3d *d, const blitref_call *call) {
    static const blitref_topology topologies[] = {
        BLITREF_TOPOLOGY_POINTS,    BLITREF_TOPOLOGY_LINES,          BLITREF_TOPOLOGY_LINE_STRIP,
        BLITREF_TOPOLOGY_TRIANGLES, BLITREF_TOPOLOGY_TRIANGLE_STRIP, BLITREF_TOPOLOGY_TRIANGLE_FAN};
    vertices v = {d};
    const uint32_t kind = blitref_arg_u32(call, 1) - 1, cull = blitref_d3d_number(d, AT_RENDER + RS_CULLMODE);
    blitref_batch batch = {blitref_d3d_draw_into(d, d->target),
                           .fetch = fetch,
                           .uniform = uniform,
                           .bind = bind,
                           .context = &v,
                           .first_decides = true,
                           .clip = blitref_d3d_clip(d),
                           .front_is_positive = true,
                           .culls = {cull == CULL_COUNTER_CLOCKWISE, cull == CULL_CLOCKWISE},
                           .line_width = 1};
    if (!batch.target || kind >= BLITREF_COUNT(topologies))
        return;
    batch.topology = topologies[kind];
    batch.count =
        d->api == BLITREF_DX7 ? find_old_vertices(d, call, &v) : find_vertices(d, call, batch.topology, &v);
    set_viewport(d, v.layout.transformed, &batch);
    if (d->state->objects[VERTEX_SHADER] && !v.layout.transformed)
        batch.vertex = &d->state->objects[VERTEX_SHADER]->tape;
    else
        blitref_d3d_fixed_vertex(d, &v.layout, &batch);
    blitref_d3d_pipeline(d, &v.layout, &batch, &v.keying);
    batch.flat[0] =
        blitref_d3d_number(d, AT_RENDER + RS_SHADEMODE) == FLAT ? 0xffU << BLITREF_VARYING_COLOR : 0;
    batch.multisampled = d->target->resource->multisampled;
    batch.smooth = kind > 0 && batch.topology > BLITREF_TOPOLOGY_POINTS &&
                   batch.topology < BLITREF_TOPOLOGY_TRIANGLES &&
                   blitref_d3d_number(d, AT_RENDER + RS_ANTIALIASEDLINEENABLE);
    blitref_batch_draw(d->replay, &batch);
}

const d3d_method blitref_d3d_draw_methods[] = {{DEVICES, "DrawPrimitive* DrawIndexedPrimitive*", draw}, {0}};
