/* Uniforms, attributes and varyings: how a shader's globals meet the outside. */
#include "formats/trace/glsl/compiler.h"

enum { SCALAR_BYTES = 4, VECTOR_BYTES = 16, MOST_SYMBOLS = 1 << 13 };

blitref_glsl_symbol *blitref_glsl_find(const blitref_glsl_program *program, blitref_glsl_role role,
                                       const char *name, size_t length) {
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        blitref_glsl_symbol *symbol = &program->symbols[i];
        if (symbol->role == role && strncmp(symbol->name, name, length) == 0 && !symbol->name[length])
            return symbol;
    }
    return NULL;
}

/* Finds the symbol that the other stage made, or adds it and takes its scalars from `counter`. */
static blitref_glsl_symbol *symbol_for(glsl_compiler *g, blitref_glsl_symbol wanted, uint32_t *counter) {
    blitref_glsl_program *program = g->program;
    blitref_glsl_spend(g, program->symbol_count);
    blitref_glsl_symbol *symbol = blitref_glsl_find(program, wanted.role, wanted.name, strlen(wanted.name));
    if (symbol && symbol->size == wanted.size && symbol->length == wanted.length)
        return symbol;
    if (symbol || program->symbol_count == MOST_SYMBOLS ||
        !blitref_block_own(&g->replay->heap, &program->symbols, (program->symbol_count + 1) * sizeof wanted))
        blitref_glsl_fail(g, wanted.name);
    wanted.name = blitref_replay_text(g->replay, "%s", wanted.name);
    wanted.first = *counter;
    *counter += wanted.size * wanted.length;
    program->symbols[program->symbol_count] = wanted;
    return &program->symbols[program->symbol_count++];
}

/* A walk through a uniform's members. In a block it lays them out by the rules of std140. */
typedef struct walk {
    blitref_node *nodes;
    uint32_t block, offset;
    int64_t location, binding;
} walk;

static void align(walk *w, uint32_t bytes) {
    w->offset = (w->offset + bytes - 1) / bytes * bytes;
}

static void connect_leaf(glsl_compiler *g, walk *w, const char *name, glsl_type type) {
    blitref_glsl_program *program = g->program;
    const uint32_t size = blitref_glsl_size(type), length = type.length ? type.length : 1,
                   known = program->scalar_count;
    const uint32_t first =
        symbol_for(g,
                   (blitref_glsl_symbol){BLITREF_GLSL_UNIFORM, name, 0, size / length, length, w->location},
                   &program->scalar_count)
            ->first;
    if (!blitref_block_own(&g->replay->heap, &program->scalars,
                           program->scalar_count * sizeof *program->scalars)) {
        program->symbol_count = program->scalar_count = 0;
        blitref_glsl_fail(g, name);
    }
    w->location += w->location < 0 ? 0 : length;
    const bool padded = type.length || type.columns > 1;
    for (uint32_t i = 0; i < size; i++, w->nodes++, w->offset += SCALAR_BYTES) {
        if (i % type.rows == 0)
            align(w, padded || type.rows > 2 ? VECTOR_BYTES : type.rows * SCALAR_BYTES);
        const bool bound = type.base >= GLSL_SAMPLER && w->binding >= 0;
        if (first >= known)
            program->scalars[first + i] = (blitref_glsl_scalar){
                bound ? (double)(w->binding + i) : blitref_tape_value(g->tape, *w->nodes), w->block,
                w->offset, type.base == GLSL_FLOAT};
        *w->nodes = blitref_tape_uniform(g->tape, first + i);
        if (type.base == GLSL_BOOL || type.base == GLSL_UINT)
            *w->nodes = blitref_glsl_convert(g, *w->nodes, GLSL_INT, type.base);
    }
    if (padded)
        align(w, VECTOR_BYTES);
}

static void connect_uniform(glsl_compiler *g, walk *w, const char *name, glsl_type type) {
    if (!type.members) {
        connect_leaf(g, w, name, type);
        return;
    }
    for (uint32_t i = 0; i < (type.length ? type.length : 1); i++) {
        const char *element = type.length ? blitref_replay_text(g->replay, "%s[%u]", name, i) : name;
        blitref_glsl_spend(g, 256);
        align(w, VECTOR_BYTES);
        for (const glsl_member *m = type.members->first; m; m = m->next) {
            w->offset = m->offset > w->offset ? m->offset : w->offset;
            connect_uniform(g, w, blitref_replay_text(g->replay, "%s.%s", element, m->name), m->type);
        }
        align(w, VECTOR_BYTES);
    }
}

void blitref_glsl_connect_block(glsl_compiler *g, const glsl_qualifiers *qualifiers, glsl_value block) {
    const char *name = block.type.members->name;
    uint32_t unused = 0;
    const blitref_glsl_symbol *symbol =
        symbol_for(g,
                   (blitref_glsl_symbol){BLITREF_GLSL_BLOCK, name,
                                         .location = qualifiers->binding < 0 ? 0 : qualifiers->binding},
                   &unused);
    walk w = {block.nodes, (uint32_t)(symbol - g->program->symbols) + 1, 0, -1, -1};
    connect_uniform(g, &w, name, block.type);
    for (uint32_t i = 0; !qualifiers->std140 && i < blitref_glsl_size(block.type); i++)
        block.nodes[i] = blitref_tape_unknown(g->tape, "a uniform block whose layout is not std140");
}

static void connect_attribute(glsl_compiler *g, const glsl_qualifiers *q, const char *name,
                              glsl_variable *variable) {
    const uint32_t size = blitref_glsl_size(variable->type), rows = variable->type.rows;
    if (size == 0 || variable->type.members)
        blitref_glsl_fail(g, name);
    const uint32_t first =
        symbol_for(g, (blitref_glsl_symbol){BLITREF_GLSL_ATTRIBUTE, name, 0, 4, size / rows, q->location},
                   &g->program->attribute_count)
            ->first;
    for (uint32_t i = 0; i < size; i++)
        variable->nodes[i] = blitref_tape_input(g->tape, first + i / rows * 4 + i % rows);
}

static void connect_varying(glsl_compiler *g, const glsl_qualifiers *q, const char *name,
                            glsl_variable *variable) {
    const uint32_t size = blitref_glsl_size(variable->type);
    const uint32_t first = symbol_for(g, (blitref_glsl_symbol){BLITREF_GLSL_VARYING, name, 0, size, 1},
                                      &g->program->varying_count)
                               ->first;
    for (uint32_t i = first; i < first + size; i++) {
        variable->nodes[i - first] = blitref_tape_input(g->tape, i);
        if (q->flat && i < BLITREF_MAX_TAPE_INPUTS)
            g->program->flat[i / 64] |= (uint64_t)1 << i % 64;
    }
}

/* For a global. */
void blitref_glsl_connect(glsl_compiler *g, const glsl_qualifiers *q, const char *name,
                          glsl_variable *variable) {
    if (q->uniform) {
        connect_uniform(g, &(walk){variable->nodes, 0, 0, q->location, q->binding}, name, variable->type);
    } else if (q->in) {
        (g->fragment ? connect_varying : connect_attribute)(g, q, name, variable);
    } else if (q->out && !g->fragment) {
        variable->varying = name;
    } else if (q->out && q->location <= 0) {
        if (g->color && q->location < 0 && strcmp(g->color->name, name) != 0)
            blitref_glsl_fail(g, "several outputs with no location");
        g->color = variable;
    }
}
