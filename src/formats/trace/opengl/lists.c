/* Display lists: calls that are kept, to be replayed later. */
#include "formats/trace/opengl/context.h"

enum { MOST_NESTED_LISTS = 64, MOST_GLYPHS = 1 << 16, STEPS_PER_CALL = 32 };

typedef struct gl_list {
    struct listed_call {
        blitref_call *call;
        gl_arrays *arrays; /* of a draw from arrays: as they were */
        gl_pixel_store unpack;
    } * calls;
    size_t count;
    bool is_glyph; /* the window system made it */
} gl_list;

static void destroy(void *block) {
    gl_list *list = block;
    for (size_t i = 0; i < list->count; i++) {
        blitref_drop(list->calls[i].call);
        blitref_drop(list->calls[i].arrays);
    }
    blitref_drop(list->calls);
}

void blitref_gl_compile(gl_context *c, blitref_call *call) {
    gl_list *list = c->open_list;
    const bool draws = ((const gl_function *)call->signature->handler)->flags & DRAWS_ARRAYS;
    if (blitref_block_own(blitref_gl_heap(c), &list->calls, (list->count + 1) * sizeof *list->calls))
        list->calls[list->count++] = (struct listed_call){
            blitref_hold(call), draws ? blitref_gl_arrays_copy(c, c->client.arrays, true) : NULL,
            c->client.unpack};
}

void blitref_gl_mark_font(gl_context *c, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count && i < MOST_GLYPHS && blitref_replay_spend(c->replay, STEPS_PER_CALL);
         i++) {
        gl_list *list =
            blitref_handles_make(blitref_gl_heap(c), &c->shared->lists, first + i, sizeof *list, destroy);
        if (list)
            list->is_glyph = list->count == 0;
    }
}

static void begin(gl_context *c, const blitref_call *call) {
    if (c->open_list)
        return;
    c->open_list = blitref_block(blitref_gl_heap(c), sizeof *c->open_list, destroy);
    c->open_list_name = blitref_arg_u32(call, 0);
    c->executes_list = blitref_arg_u32(call, 1) == GL_COMPILE_AND_EXECUTE;
}

static void end(gl_context *c, const blitref_call *call) {
    (void)call;
    if (c->open_list)
        blitref_handles_put(blitref_gl_heap(c), &c->shared->lists, c->open_list_name, c->open_list);
    c->open_list = NULL;
}

static void delete_lists(gl_context *c, const blitref_call *call) {
    blitref_handles *lists = &c->shared->lists;
    const uint32_t first = blitref_arg_u32(call, 0),
                   count = (uint32_t)blitref_max(blitref_arg_i32(call, 1), 0);
    for (size_t i = 0; count > lists->capacity && i < lists->capacity; i++)
        if (lists->slots[i].key - first < count)
            blitref_replace(&lists->slots[i].block, NULL);
    for (uint32_t i = 0, most = count > lists->capacity ? 0 : count; i < most; i++)
        blitref_handles_put(blitref_gl_heap(c), lists, first + i, NULL);
}

static void run(gl_context *c, uint32_t name) {
    const gl_list *list =
        c->list_depth < MOST_NESTED_LISTS ? blitref_handles_get(&c->shared->lists, name) : NULL;
    blitref_batch batch = {0};
    if (list && list->is_glyph && blitref_gl_aim(c, &batch))
        blitref_batch_doubt(c->replay, &batch, batch.clip, "a font of the window system");
    const gl_pixel_store unpack = c->client.unpack;
    c->list_depth++;
    for (size_t i = 0; list && i < list->count; i++) {
        if (!blitref_replay_spend(c->replay, STEPS_PER_CALL)) {
            c->doubt = "the state after display lists with so much work";
            break;
        }
        c->list_arrays = list->calls[i].arrays;
        c->client.unpack = list->calls[i].unpack;
        blitref_gl_execute(c, list->calls[i].call);
    }
    c->list_depth--;
    c->list_arrays = NULL;
    c->client.unpack = unpack;
}

static void call_one(gl_context *c, const blitref_call *call) {
    run(c, blitref_arg_u32(call, 0));
}

static void call_several(gl_context *c, const blitref_call *call) {
    const blitref_value *names = blitref_arg(call, 2);
    const uint32_t type = blitref_arg_u32(call, 1), bytes = blitref_number_bytes(type);
    if (!bytes)
        blitref_gl_give_up(c, call);
    for (size_t at = 0; bytes && names->kind == BLITREF_VALUE_BYTES && at + bytes <= names->count &&
                        blitref_replay_spend(c->replay, 1);
         at += bytes)
        run(c, c->list_base + (uint32_t)blitref_whole(blitref_number_read(names->bytes + at, type, false)));
}

const gl_function blitref_gl_list_functions[] = {
    {"glNewList", begin, UNLISTED}, {"glEndList", end, UNLISTED},  {"glDeleteLists", delete_lists, UNLISTED},
    {"glCallList", call_one},       {"glCallLists", call_several}, {0}};
