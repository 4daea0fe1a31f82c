/* Shaders, programs and their uniforms. */
#include "formats/trace/opengl/context.h"

#include <stdlib.h>

enum { MOST_SHADERS = 32 };

/* What a uniform's location, a block's index or an attribute's name stands for. */
typedef struct place {
    uint32_t symbol, element;
} place;

static void forget_link(gl_program *program) {
    blitref_handles_free(&program->uniforms);
    blitref_handles_free(&program->blocks);
    blitref_glsl_program_free(&program->linked);
    program->doubt = NULL;
}

static void destroy(void *block) {
    gl_program *program = block;
    forget_link(program);
    blitref_drop(program->source);
    blitref_handles_free(&program->shaders);
    blitref_handles_free(&program->bindings);
}

static gl_program *object_in(const gl_context *c, const blitref_call *call, size_t index) {
    return blitref_handles_get(&c->shared->programs, blitref_arg_handle(call, index));
}

static void create(gl_context *c, const blitref_call *call) {
    gl_program *object = blitref_handles_put(blitref_gl_heap(c), &c->shared->programs,
                                             (uint64_t)blitref_integer(&call->result),
                                             blitref_block(blitref_gl_heap(c), sizeof *object, destroy));
    if (object)
        object->stage = blitref_arg_u32(call, 0);
}

/* What is attached or in use lives on, and keeps its name. */
static void delete_object(gl_context *c, const blitref_call *call) {
    if (!blitref_block_is_shared(object_in(c, call, 0)))
        blitref_handles_put(blitref_gl_heap(c), &c->shared->programs, blitref_arg_handle(call, 0), NULL);
}

static void set_source(gl_context *c, const blitref_call *call) {
    gl_program *shader = object_in(c, call, 0);
    const blitref_value *strings = blitref_arg(call, 2);
    if (!shader)
        return;
    blitref_replace(&shader->source, NULL);
    for (size_t i = 0, size = 0; strings->kind == BLITREF_VALUE_LIST && i < strings->count; i++) {
        const char *text = blitref_string(&strings->items[i]);
        if (!blitref_block_own(blitref_gl_heap(c), &shader->source, size + strlen(text) + 1))
            return;
        memcpy(shader->source + size, text, strlen(text) + 1);
        size += strlen(text);
    }
}

static void attach(gl_context *c, const blitref_call *call) {
    gl_program *program = object_in(c, call, 0), *shader = object_in(c, call, 1);
    if (program && !program->stage && shader && shader->stage)
        blitref_handles_put(blitref_gl_heap(c), &program->shaders, blitref_arg_handle(call, 1),
                            blitref_gl_named(call, "Attach") ? blitref_hold(shader) : NULL);
}

static void remember(gl_context *c, blitref_handles *places, uint64_t key, place value) {
    place *kept = blitref_handles_make(blitref_gl_heap(c), places, key, sizeof *kept, NULL);
    if (kept)
        *kept = value;
}

static void bind_attribute(gl_context *c, const blitref_call *call) {
    gl_program *program = object_in(c, call, 0);
    const char *name = blitref_replay_text(c->replay, "%s", blitref_string(blitref_arg(call, 2)));
    if (program)
        remember(c, &program->bindings, (uintptr_t)name, (place){blitref_arg_u32(call, 1)});
}

/* An array's elements are taken to have the locations that follow, unless the trace says otherwise. */
static void locate(gl_context *c, gl_program *program, const blitref_glsl_symbol *symbol, uint32_t element,
                   int64_t location) {
    for (uint32_t i = element; location >= 0 && i < symbol->length; i++, location++)
        if (i == element || !blitref_handles_get(&program->uniforms, (uint64_t)location))
            remember(c, &program->uniforms, (uint64_t)location,
                     (place){(uint32_t)(symbol - program->linked.symbols), i});
}

static void compile_stage(gl_context *c, gl_program *program, uint32_t stage) {
    const char *sources[MOST_SHADERS];
    size_t count = 0;
    for (size_t i = 0; i < program->shaders.capacity; i++) {
        const gl_program *shader = program->shaders.slots[i].block;
        if (shader && (!shader->source || count == MOST_SHADERS ||
                       (shader->stage != GL_VERTEX_SHADER && shader->stage != GL_FRAGMENT_SHADER)))
            program->doubt = "a binary, geometry or tessellation shader";
        else if (shader && shader->stage == stage)
            sources[count++] = shader->source;
    }
    if (count > 0)
        blitref_glsl_compile(c->replay, &program->linked, stage == GL_FRAGMENT_SHADER, c->es, sources, count);
}

static void link_program(gl_context *c, const blitref_call *call) {
    gl_program *program = object_in(c, call, 0);
    if (!program)
        return;
    forget_link(program);
    compile_stage(c, program, GL_FRAGMENT_SHADER);
    compile_stage(c, program, GL_VERTEX_SHADER);
    if (blitref_gl_named(call, "Binary"))
        program->doubt = "a binary, geometry or tessellation shader";
    for (uint32_t i = 0; i < program->linked.symbol_count; i++) {
        blitref_glsl_symbol *symbol = &program->linked.symbols[i];
        const place *bound = blitref_handles_get(&program->bindings, (uintptr_t)symbol->name);
        if (symbol->role == BLITREF_GLSL_ATTRIBUTE && symbol->location < 0 && bound)
            symbol->location = bound->symbol;
        if (symbol->role == BLITREF_GLSL_UNIFORM)
            locate(c, program, symbol, 0, symbol->location);
    }
}

static void use(gl_context *c, const blitref_call *call) {
    if (object_in(c, call, 0) || !blitref_arg_handle(call, 0))
        blitref_replace(&c->program, blitref_hold(object_in(c, call, 0)));
}

/* The driver chose the locations, so they are known only from its answers. */
static void note_location(gl_context *c, const blitref_call *call) {
    gl_program *program = object_in(c, call, 0);
    const char *name = blitref_string(blitref_arg(call, 1)), *bracket = strrchr(name, '[');
    const int32_t answer = (int32_t)blitref_integer(&call->result);
    const blitref_glsl_role role = blitref_gl_named(call, "Attrib")  ? BLITREF_GLSL_ATTRIBUTE
                                   : blitref_gl_named(call, "Block") ? BLITREF_GLSL_BLOCK
                                                                     : BLITREF_GLSL_UNIFORM;
    bracket = bracket && name[strlen(name) - 1] == ']' ? bracket : NULL;
    blitref_glsl_symbol *symbol = program
                                      ? blitref_glsl_find(&program->linked, role, name,
                                                          bracket ? (size_t)(bracket - name) : strlen(name))
                                      : NULL;
    if (!symbol || answer < 0)
        return;
    if (role == BLITREF_GLSL_UNIFORM)
        locate(c, program, symbol, bracket ? (uint32_t)strtoul(bracket + 1, NULL, 10) : 0, answer);
    else if (role == BLITREF_GLSL_BLOCK)
        remember(c, &program->blocks, (uint64_t)answer,
                 (place){(uint32_t)(symbol - program->linked.symbols)});
    else
        symbol->location = answer;
}

static const place *find_place(gl_program *program, const blitref_handles *places, int32_t number) {
    const place *found = number >= 0 ? blitref_handles_get(places, (uint64_t)number) : NULL;
    if (!found && number >= 0 && !program->linked.vertex.doubt && !program->linked.fragment.doubt)
        program->doubt = "a uniform whose location the trace does not explain";
    return found;
}

static void bind_block(gl_context *c, const blitref_call *call) {
    gl_program *program = object_in(c, call, 0);
    const place *block = program ? find_place(program, &program->blocks, blitref_arg_i32(call, 1)) : NULL;
    if (block)
        program->linked.symbols[block->symbol].location = blitref_arg_u32(call, 2);
}

static void set_uniform(gl_context *c, const blitref_call *call) {
    const size_t first = call->signature->name[2] == 'P';
    gl_program *program = first ? object_in(c, call, 0) : c->program;
    const place *at = program ? find_place(program, &program->uniforms, blitref_arg_i32(call, first)) : NULL;
    if (!at)
        return;
    const blitref_glsl_symbol *symbol = &program->linked.symbols[at->symbol];
    const uint32_t variant = call->signature->variant, columns = variant & VARIANT_COUNT,
                   rows = variant >> VARIANT_ROWS_SHIFT & VARIANT_COUNT;
    const bool matrix = blitref_gl_named(call, "Matrix"),
               transposed = matrix && blitref_arg_u32(call, first + 2);
    const blitref_value *last = blitref_arg(call, call->count - 1);
    const bool listed = last->kind == BLITREF_VALUE_LIST;
    blitref_glsl_scalar *scalars = &program->linked.scalars[symbol->first + at->element * symbol->size];
    /* A call of the wrong size or type is an error, and changes nothing. */
    if (symbol->size == 0 || symbol->size != (matrix ? columns * rows : columns) ||
        (scalars->is_float && variant >> VARIANT_TYPE_SHIFT != GL_FLOAT))
        return;
    const uint32_t room = (symbol->length - at->element) * symbol->size,
                   given = listed ? last->count : symbol->size;
    for (uint32_t i = 0; i < given && i < room; i++) {
        const uint32_t k = i % symbol->size, from = transposed ? i - k + k % rows * columns + k / rows : i;
        scalars[i].value = blitref_real(listed ? blitref_item(last, from) : blitref_arg(call, first + 1 + i));
    }
}

const gl_function blitref_gl_program_functions[] = {
    {"glCreateShader glCreateProgram glCreateShaderObject glCreateProgramObject", create, UNLISTED},
    {"glDeleteShader glDeleteProgram glDeleteObject", delete_object, UNLISTED},
    {"glShaderSource", set_source, UNLISTED},
    {"glAttachShader glAttachObject glDetachShader glDetachObject", attach, UNLISTED},
    {"glBindAttribLocation", bind_attribute, UNLISTED},
    {"glLinkProgram glProgramBinary", link_program, UNLISTED},
    {"glUseProgram glUseProgramObject", use},
    {"glGetUniformLocation glGetAttribLocation glGetUniformBlockIndex", note_location, UNLISTED},
    {"glUniformBlockBinding", bind_block, UNLISTED},
    {"glUniform glUniformMatrix glProgramUniform glProgramUniformMatrix", set_uniform, TYPED},
    {0}};
