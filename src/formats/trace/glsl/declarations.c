/* Types, variables and functions. */
#include "formats/trace/glsl/compiler.h"

enum { MOST_NESTED_STRUCTS = 8 };

glsl_variable *blitref_glsl_declare(glsl_compiler *g, const char *name, glsl_value value) {
    glsl_variable *variable = blitref_glsl_allocate(g, sizeof *variable);
    *variable = (glsl_variable){name, value.type, value.nodes, g->live, .next = g->variables};
    g->variables = variable;
    g->globals = g->result ? g->globals : variable;
    return variable;
}

glsl_variable *blitref_glsl_variable(glsl_compiler *g, const char *name) {
    glsl_variable *variable = g->variables;
    for (; variable && strcmp(variable->name, name) != 0; variable = variable->next)
        blitref_glsl_spend(g, 1);
    return variable;
}

static uint32_t dimension(char digit) {
    return digit >= '2' && digit <= '4' ? (uint32_t)(digit - '0') : 0;
}

static bool find_type(glsl_compiler *g, const char *name, glsl_type *type) {
    static const char *const scalars[] = {"void",  "bool",      "int",           "uint",
                                          "float", "sampler2D", "sampler2DRect", [GLSL_ANY] = "gl_Any"};
    for (glsl_base base = GLSL_VOID; base <= GLSL_ANY; base++) {
        *type = (glsl_type){base, base != GLSL_VOID, 1};
        if (scalars[base] && strcmp(name, scalars[base]) == 0)
            return true;
    }
    const glsl_base base = name[0] == 'b'   ? GLSL_BOOL
                           : name[0] == 'i' ? GLSL_INT
                           : name[0] == 'u' ? GLSL_UINT
                                            : GLSL_FLOAT;
    const char *stem = name + (base != GLSL_FLOAT);
    *type = (glsl_type){GLSL_OTHER_SAMPLER, 1, 1};
    if (blitref_name_among(stem,
                           "sampler1D* sampler2D* sampler3D samplerCube* samplerBuffer samplerExternalOES"))
        return true;
    if (strncmp(stem, "vec", 3) == 0 && dimension(stem[3]) && !stem[4]) {
        *type = (glsl_type){base, dimension(stem[3]), 1};
        return true;
    }
    if (strncmp(name, "mat", 3) == 0 && dimension(name[3]) &&
        (!name[4] || (name[4] == 'x' && dimension(name[5]) && !name[6]))) {
        *type = (glsl_type){GLSL_FLOAT, dimension(name[name[4] ? 5 : 3]), dimension(name[3])};
        return true;
    }
    for (const glsl_struct *s = g->structs; s; s = s->next) {
        blitref_glsl_spend(g, 1);
        *type = (glsl_type){GLSL_STRUCT, 1, 1, 0, s};
        if (strcmp(s->name, name) == 0)
            return true;
    }
    return false;
}

static glsl_type with_length(glsl_compiler *g, glsl_type type) {
    if (!blitref_glsl_take(g, "["))
        return type;
    const int64_t length = blitref_glsl_sees(g, "]") ? GLSL_UNSIZED : blitref_glsl_constant(g);
    if (type.length || length < 1 || length > GLSL_UNSIZED)
        blitref_glsl_fail(g, "an array of that size");
    type.length = (uint32_t)length;
    blitref_glsl_expect(g, "]");
    return type;
}

static void read_layout(glsl_compiler *g, glsl_qualifiers *q) {
    blitref_glsl_expect(g, "(");
    do {
        const char *name = blitref_glsl_name(g);
        if (!blitref_name_among(name,
                                "location binding offset std140 shared packed column_major origin_upper_left "
                                "pixel_center_integer"))
            blitref_glsl_fail(g, name);
        q->std140 |= strcmp(name, "std140") == 0;
        q->upper_left |= strcmp(name, "origin_upper_left") == 0;
        q->integer_centers |= strcmp(name, "pixel_center_integer") == 0;
        if (blitref_glsl_take(g, "="))
            *(name[0] == 'l'   ? &q->location
              : name[0] == 'o' ? &q->offset
                               : &q->binding) = (int32_t)blitref_glsl_constant(g);
    } while (blitref_glsl_take(g, ","));
    blitref_glsl_expect(g, ")");
}

static glsl_qualifiers read_qualifiers(glsl_compiler *g) {
    glsl_qualifiers q = {.location = -1, .binding = -1};
    while (blitref_name_among(blitref_glsl_peek(g, 0),
                              "const in out inout uniform attribute varying flat smooth centroid "
                              "invariant precise precision lowp mediump highp layout")) {
        const char *word = blitref_glsl_next(g)->text;
        q.in |= blitref_name_among(word, g->fragment ? "in varying" : "in attribute");
        q.out |= blitref_name_among(word, g->fragment ? "out inout" : "out inout varying");
        q.uniform |= strcmp(word, "uniform") == 0;
        q.flat |= strcmp(word, "flat") == 0;
        if (strcmp(word, "layout") == 0)
            read_layout(g, &q);
    }
    return q;
}

static glsl_type expect_type(glsl_compiler *g) {
    glsl_type type;
    if (!blitref_glsl_read_type(g, &type))
        blitref_glsl_fail(g, blitref_glsl_next(g)->text);
    return type;
}

static glsl_type read_struct(glsl_compiler *g) {
    blitref_glsl_descend(g);
    glsl_struct *s = blitref_glsl_allocate(g, sizeof *s);
    s->name = blitref_glsl_sees(g, "{") ? "?" : blitref_glsl_name(g);
    blitref_glsl_expect(g, "{");
    for (glsl_member **end = &s->first; !blitref_glsl_take(g, "}"); blitref_glsl_expect(g, ";")) {
        const glsl_qualifiers q = read_qualifiers(g);
        if (q.flat)
            blitref_glsl_fail(g, "flat");
        const glsl_type type = expect_type(g);
        if (type.members && type.members->depth >= s->depth)
            s->depth = type.members->depth + 1;
        do {
            glsl_member *m = *end = blitref_glsl_allocate(g, sizeof *m);
            m->name = blitref_glsl_name(g);
            m->type = with_length(g, type);
            m->offset = (uint16_t)q.offset;
            s->size += strncmp(m->name, "gl_", 3) == 0 ? 0 : blitref_glsl_size(m->type);
            end = &m->next;
            if (strncmp(m->name, "gl_", 3) == 0) /* in gl_PerVertex, and declared already */
                m->type = (glsl_type){GLSL_VOID};
            if (s->size > GLSL_MAX_SCALARS || s->depth > MOST_NESTED_STRUCTS)
                blitref_glsl_fail(g, s->name);
        } while (blitref_glsl_take(g, ","));
    }
    g->depth--;
    return (glsl_type){GLSL_STRUCT, 1, 1, 0, s};
}

bool blitref_glsl_read_type(glsl_compiler *g, glsl_type *type) {
    if (blitref_glsl_take(g, "struct")) {
        *type = read_struct(g);
        glsl_struct *named = blitref_glsl_allocate(g, sizeof *named);
        *named = *type->members;
        named->next = g->structs;
        type->members = g->structs = named;
    } else if (g->tokens.items[g->at].kind == GLSL_NAME && find_type(g, blitref_glsl_peek(g, 0), type)) {
        blitref_glsl_next(g);
    } else {
        return false;
    }
    *type = with_length(g, *type);
    return true;
}

static void read_function(glsl_compiler *g, glsl_type result, const char *name) {
    glsl_function *function = blitref_glsl_allocate(g, sizeof *function);
    *function = (glsl_function){name, result, .next = g->functions};
    glsl_member **end = &function->parameters;
    blitref_glsl_take(g, "void");
    for (size_t count = 0; !blitref_glsl_take(g, ")"); blitref_glsl_take(g, ",")) {
        if (count++ == GLSL_MAX_PARAMETERS)
            blitref_glsl_fail(g, name);
        glsl_member *m = *end = blitref_glsl_allocate(g, sizeof *m);
        m->copied_out = read_qualifiers(g).out;
        m->type = expect_type(g);
        m->name = g->tokens.items[g->at].kind == GLSL_NAME ? blitref_glsl_name(g) : "";
        m->type = with_length(g, m->type);
        end = &m->next;
    }
    function->body = g->at;
    if (blitref_glsl_sees(g, "{"))
        g->functions = function;
    blitref_glsl_skip_brackets(g);
}

static void read_block(glsl_compiler *g, const glsl_qualifiers *q) {
    const glsl_value block = blitref_glsl_value(g, read_struct(g));
    if (q->uniform)
        blitref_glsl_connect_block(g, q, block);
    const char *instance = blitref_glsl_sees(g, ";") ? NULL : blitref_glsl_name(g);
    if (instance) {
        glsl_variable *variable = blitref_glsl_declare(g, instance, block);
        if (!q->uniform)
            blitref_glsl_connect(g, q, block.type.members->name, variable);
    }
    blitref_node *nodes = block.nodes;
    for (const glsl_member *m = block.type.members->first; m && !instance; m = m->next) {
        glsl_variable *variable =
            m->type.base ? blitref_glsl_declare(g, m->name, (glsl_value){m->type, nodes}) : NULL;
        if (variable && !q->uniform)
            blitref_glsl_connect(g, q, m->name, variable);
        nodes += blitref_glsl_size(m->type);
    }
    blitref_glsl_expect(g, ";");
}

static void move_origin(glsl_compiler *g, const glsl_qualifiers *q, blitref_node *position) {
    if (q->upper_left)
        position[1] =
            blitref_tape_apply(g->tape, BLITREF_DO_SUBTRACT,
                               blitref_tape_uniform(g->tape, BLITREF_UNIFORM_TARGET_HEIGHT), position[1]);
    for (size_t i = 0; q->integer_centers && i < 2; i++)
        position[i] = blitref_tape_apply(g->tape, BLITREF_DO_FLOOR, position[i], 0);
}

static void read_variable(glsl_compiler *g, const glsl_qualifiers *q, glsl_type type, const char *name) {
    type = with_length(g, type);
    const glsl_variable *built_in = strncmp(name, "gl_", 3) == 0 ? blitref_glsl_variable(g, name) : NULL;
    if (built_in && g->fragment && strcmp(name, "gl_FragCoord") == 0 &&
        blitref_glsl_size(built_in->type) == 4)
        move_origin(g, q, built_in->nodes);
    if (built_in)
        return;
    glsl_value value = blitref_glsl_take(g, "=") ? blitref_glsl_copy(g, blitref_glsl_assignment(g))
                                                 : blitref_glsl_value(g, type);
    type.length = type.length == GLSL_UNSIZED ? value.type.length : type.length;
    if (type.base != GLSL_ANY && blitref_glsl_size(type) != blitref_glsl_size(value.type))
        blitref_glsl_fail(g, name);
    value.type = type.base == GLSL_ANY ? value.type : type;
    glsl_variable *variable = blitref_glsl_declare(g, name, value);
    if (!g->result)
        blitref_glsl_connect(g, q, name, variable);
}

bool blitref_glsl_declaration(glsl_compiler *g) {
    const size_t start = g->at;
    const glsl_qualifiers q = read_qualifiers(g);
    glsl_type type;
    const bool has_type = blitref_glsl_read_type(g, &type);
    if (has_type ? blitref_glsl_sees(g, "(") : g->at == start) {
        g->at = start;
        return false;
    }
    if (!has_type && strcmp(blitref_glsl_peek(g, 1), "{") == 0) {
        read_block(g, &q);
        return true;
    }
    for (; !blitref_glsl_take(g, ";"); blitref_glsl_take(g, ",")) {
        const char *name = blitref_glsl_name(g);
        if (has_type && blitref_glsl_take(g, "(")) {
            read_function(g, type, name);
            break;
        }
        if (has_type)
            read_variable(g, &q, type, name);
        else if (!blitref_glsl_variable(g, name)) /* else it is only made invariant */
            blitref_glsl_fail(g, name);
    }
    return true;
}
