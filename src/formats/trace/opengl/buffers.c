/* Buffers, their mappings, and vertex arrays. */
#include "formats/trace/opengl/context.h"

static void destroy_buffer(void *block) {
    blitref_drop(((gl_buffer *)block)->bytes);
}

static gl_buffer *new_buffer(gl_context *c, uint8_t *bytes, uint64_t size) {
    gl_buffer *buffer = blitref_block(blitref_gl_heap(c), sizeof *buffer, destroy_buffer);
    if (buffer)
        *buffer = (gl_buffer){blitref_hold(bytes), size};
    return buffer;
}

/* A new buffer for a blob in the program's own memory; NULL for any other value. */
gl_buffer *blitref_gl_buffer_of(gl_context *c, const blitref_value *blob) {
    return blob->kind == BLITREF_VALUE_BYTES ? new_buffer(c, blob->bytes, blob->count) : NULL;
}

/* NULL unless all of them were written. */
const uint8_t *blitref_gl_buffer_bytes(const gl_buffer *buffer, uint64_t offset, uint64_t size) {
    return buffer && buffer->bytes && offset <= buffer->size && size <= buffer->size - offset
               ? buffer->bytes + offset
               : NULL;
}

static gl_buffer *named_buffer(gl_context *c, uint64_t name) {
    return name ? blitref_handles_make(blitref_gl_heap(c), &c->shared->buffers, name, sizeof(gl_buffer),
                                       destroy_buffer)
                : NULL;
}

gl_buffer *blitref_gl_bound_buffer(const gl_context *c, uint32_t target) {
    if (target == GL_ARRAY_BUFFER || target == GL_ELEMENT_ARRAY_BUFFER)
        return target == GL_ARRAY_BUFFER ? c->client.vertex_buffer : c->client.arrays->indices;
    return blitref_handles_get(&c->buffer_bindings, target);
}

static gl_buffer *buffer_in(gl_context *c, const blitref_call *call, size_t index) {
    return blitref_gl_named(call, "Named") ? named_buffer(c, blitref_arg_u32(call, index))
                                           : blitref_gl_bound_buffer(c, blitref_arg_u32(call, index));
}

static void bind(gl_context *c, const blitref_call *call) {
    const uint32_t target = blitref_arg_u32(call, 0), index = blitref_arg_u32(call, 1);
    gl_buffer *buffer = blitref_hold(named_buffer(c, call->count > 2 ? blitref_arg_u32(call, 2) : index));
    if (call->count > 2 && target == GL_UNIFORM_BUFFER && index < UNIFORM_BINDINGS) {
        blitref_replace(&c->uniform_buffers[index].buffer, blitref_hold(buffer));
        c->uniform_buffers[index].offset = blitref_arg_handle(call, 3);
    }
    if (target == GL_ARRAY_BUFFER || target == GL_ELEMENT_ARRAY_BUFFER)
        blitref_replace(target == GL_ARRAY_BUFFER ? &c->client.vertex_buffer : &c->client.arrays->indices,
                        buffer);
    else
        blitref_handles_put(blitref_gl_heap(c), &c->buffer_bindings, target, buffer);
}

static void delete_buffers(gl_context *c, const blitref_call *call) {
    const blitref_value *names = blitref_arg(call, 1);
    for (size_t i = 0; names->kind == BLITREF_VALUE_LIST && i < names->count; i++) {
        const gl_buffer *buffer =
            blitref_handles_get(&c->shared->buffers, (uint64_t)blitref_integer(&names->items[i]));
        if (buffer == c->client.vertex_buffer)
            blitref_replace(&c->client.vertex_buffer, NULL);
        if (buffer && buffer == blitref_gl_bound_buffer(c, GL_PIXEL_UNPACK_BUFFER))
            blitref_handles_put(blitref_gl_heap(c), &c->buffer_bindings, GL_PIXEL_UNPACK_BUFFER, NULL);
    }
    blitref_gl_delete(c, &c->shared->buffers, call);
}

static void write_bytes(blitref_heap *heap, gl_buffer *buffer, uint64_t offset, const uint8_t *bytes,
                        uint64_t size) {
    if (buffer && bytes && offset <= buffer->size && size <= buffer->size - offset &&
        blitref_block_own(heap, &buffer->bytes, buffer->size))
        memmove(buffer->bytes + offset, bytes, (size_t)size);
}

static void allocate(gl_context *c, const blitref_call *call) {
    gl_buffer *buffer = buffer_in(c, call, 0);
    const blitref_value *data = blitref_arg(call, 2);
    if (!buffer)
        return;
    const bool given = data->kind == BLITREF_VALUE_BYTES;
    /* What a buffer held may as well stay, where the program does not say what it is to hold. */
    if (given || buffer->size != blitref_arg_handle(call, 1))
        blitref_replace(&buffer->bytes, given ? blitref_hold(data->bytes) : NULL);
    buffer->size = given ? data->count : blitref_arg_handle(call, 1);
    buffer->mapped_size = 0;
}

static void update(gl_context *c, const blitref_call *call) {
    const blitref_value *data = blitref_arg(call, 3);
    if (data->kind == BLITREF_VALUE_BYTES)
        write_bytes(blitref_gl_heap(c), buffer_in(c, call, 0), blitref_arg_handle(call, 1), data->bytes,
                    data->count);
}

static void copy(gl_context *c, const blitref_call *call) {
    gl_buffer *from = buffer_in(c, call, 0);
    const uint64_t size = blitref_arg_handle(call, 4);
    uint8_t *held = from ? blitref_hold(from->bytes) : NULL;
    write_bytes(blitref_gl_heap(c), buffer_in(c, call, 1), blitref_arg_handle(call, 3),
                blitref_gl_buffer_bytes(from, blitref_arg_handle(call, 2), size), size);
    blitref_drop(held);
}

static void map(gl_context *c, const blitref_call *call) {
    gl_buffer *buffer = buffer_in(c, call, 0);
    if (!buffer)
        return;
    const bool range = blitref_gl_named(call, "Range");
    buffer->mapped_at = (uint64_t)blitref_integer(&call->result);
    buffer->mapped_offset = range ? blitref_arg_handle(call, 1) : 0;
    buffer->mapped_size = blitref_gl_named(call, "Unmap") ? 0
                          : range                         ? blitref_arg_handle(call, 2)
                                                          : buffer->size;
}

void blitref_gl_write_mapped(blitref_gl *gl, uint64_t address, const blitref_value *bytes) {
    for (size_t i = 0; bytes->kind == BLITREF_VALUE_BYTES && i < gl->contexts.capacity; i++) {
        const gl_context *c = gl->contexts.slots[i].block;
        for (size_t k = 0; c && k < c->shared->buffers.capacity; k++) {
            gl_buffer *buffer = c->shared->buffers.slots[k].block;
            if (!buffer || address - buffer->mapped_at >= buffer->mapped_size)
                continue;
            const uint64_t at = address - buffer->mapped_at, left = buffer->mapped_size - at;
            write_bytes(&gl->replay->heap, buffer, buffer->mapped_offset + at, bytes->bytes,
                        bytes->count < left ? bytes->count : left);
        }
    }
}

static void destroy_arrays(void *block) {
    blitref_gl_arrays_set(block, &(gl_arrays){0});
}

void blitref_gl_arrays_set(gl_arrays *to, const gl_arrays *from) {
    for (size_t i = 0; i < ARRAYS; i++) {
        blitref_replace(&to->at[i].buffer, blitref_hold(from->at[i].buffer));
        to->at[i] = from->at[i];
    }
    blitref_replace(&to->indices, blitref_hold(from->indices));
}

/* `from` may be NULL. With the contents, later writes to the buffers do not show in the copy. */
gl_arrays *blitref_gl_arrays_copy(gl_context *c, const gl_arrays *from, bool with_contents) {
    gl_arrays *arrays = blitref_block(blitref_gl_heap(c), sizeof *arrays, destroy_arrays);
    if (arrays && from)
        blitref_gl_arrays_set(arrays, from);
    for (size_t i = 0; arrays && with_contents && i <= ARRAYS; i++) {
        gl_buffer **buffer = i < ARRAYS ? &arrays->at[i].buffer : &arrays->indices;
        if (*buffer)
            blitref_replace(buffer, new_buffer(c, (*buffer)->bytes, (*buffer)->size));
    }
    return arrays;
}

static void bind_arrays(gl_context *c, const blitref_call *call) {
    const uint32_t name = blitref_arg_u32(call, 0);
    gl_arrays *arrays =
        blitref_handles_make(blitref_gl_heap(c), &c->vertex_arrays, name, sizeof *arrays, destroy_arrays);
    if (arrays)
        blitref_replace(&c->client.arrays, blitref_hold(arrays));
}

static void delete_arrays(gl_context *c, const blitref_call *call) {
    blitref_gl_delete(c, &c->vertex_arrays, call);
    if (!blitref_block_is_shared(c->client.arrays))
        blitref_replace(&c->client.arrays, blitref_hold(blitref_handles_get(&c->vertex_arrays, 0)));
}

const gl_function blitref_gl_buffer_functions[] = {
    {"glBindBuffer glBindBufferBase glBindBufferRange", bind, UNLISTED},
    {"glDeleteBuffers", delete_buffers, UNLISTED},
    {"glBufferData glBufferStorage glNamedBufferData glNamedBufferStorage", allocate, UNLISTED},
    {"glBufferSubData glNamedBufferSubData", update, UNLISTED},
    {"glCopyBufferSubData glCopyNamedBufferSubData", copy, UNLISTED},
    {"glMapBuffer* glMapNamedBuffer* glUnmapBuffer glUnmapNamedBuffer", map, UNLISTED},
    {"glBindVertexArray", bind_arrays, UNLISTED},
    {"glDeleteVertexArrays", delete_arrays, UNLISTED},
    {0}};
