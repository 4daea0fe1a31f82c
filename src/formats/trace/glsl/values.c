/* Values of GLSL's types, as scalars on the tape, and its operators on them. */
#include "formats/trace/glsl/compiler.h"

static const double UINT_RANGE = 0x1p32;

uint32_t blitref_glsl_size(glsl_type type) {
    const uint64_t size = (uint64_t)(type.members ? type.members->size : type.rows * type.columns) *
                          (type.length ? type.length : 1);
    return size > GLSL_MAX_SCALARS ? GLSL_MAX_SCALARS + 1 : (uint32_t)size;
}

/* All zeros. It has a node even if its type is void. */
glsl_value blitref_glsl_value(glsl_compiler *g, glsl_type type) {
    const uint32_t size = blitref_glsl_size(type);
    if (size > GLSL_MAX_SCALARS)
        blitref_glsl_fail(g, "an array of that size");
    blitref_glsl_spend(g, size);
    return (glsl_value){type, blitref_glsl_allocate(g, (size + 1) * sizeof(blitref_node))};
}

glsl_value blitref_glsl_scalar_value(glsl_compiler *g, glsl_base base, blitref_node node) {
    const glsl_value value = blitref_glsl_value(g, (glsl_type){base, 1, 1});
    value.nodes[0] = node;
    return value;
}

glsl_value blitref_glsl_copy(glsl_compiler *g, glsl_value value) {
    const glsl_value copy = blitref_glsl_value(g, value.type);
    memcpy(copy.nodes, value.nodes, blitref_glsl_size(value.type) * sizeof *copy.nodes);
    return copy;
}

static blitref_node apply(glsl_compiler *g, blitref_operation operation, blitref_node a, blitref_node b) {
    return blitref_tape_apply(g->tape, operation, a, b);
}

blitref_node blitref_glsl_not(glsl_compiler *g, blitref_node a) {
    return apply(g, BLITREF_DO_SUBTRACT, BLITREF_NODE_ONE, a);
}

blitref_node blitref_glsl_and(glsl_compiler *g, blitref_node a, blitref_node b) {
    return blitref_tape_select(g->tape, a, b, BLITREF_NODE_ZERO);
}

blitref_node blitref_glsl_or(glsl_compiler *g, blitref_node a, blitref_node b) {
    return blitref_tape_select(g->tape, a, BLITREF_NODE_ONE, b);
}

blitref_node blitref_glsl_convert(glsl_compiler *g, blitref_node node, glsl_base from, glsl_base to) {
    if (from == to || to >= GLSL_FLOAT || from == GLSL_BOOL)
        return node;
    if (to == GLSL_BOOL)
        return blitref_glsl_not(g, apply(g, BLITREF_DO_EQUAL, node, BLITREF_NODE_ZERO));
    if (from == GLSL_FLOAT)
        return apply(g, BLITREF_DO_TRUNCATE, node, 0);
    if (to == GLSL_INT)
        return apply(g, BLITREF_DO_OR, node, BLITREF_NODE_ZERO);
    const blitref_node negative = apply(g, BLITREF_DO_LESS, node, BLITREF_NODE_ZERO);
    return apply(g, BLITREF_DO_ADD, node,
                 apply(g, BLITREF_DO_MULTIPLY, negative, blitref_tape_constant(g->tape, UINT_RANGE)));
}

/* A scalar stands for any number of its copies. */
static blitref_node part(glsl_compiler *g, glsl_value value, uint32_t index) {
    const uint32_t size = blitref_glsl_size(value.type);
    if (size != 1 && index >= size)
        blitref_glsl_fail(g, "operands of different sizes");
    return value.nodes[size == 1 ? 0 : index];
}

static glsl_type common_type(glsl_value a, glsl_value b) {
    glsl_type type = blitref_glsl_size(a.type) >= blitref_glsl_size(b.type) ? a.type : b.type;
    type.base = a.type.base > b.type.base ? a.type.base : b.type.base;
    return type;
}

glsl_value blitref_glsl_each(glsl_compiler *g, blitref_operation operation, glsl_value a, glsl_value b) {
    glsl_value out = blitref_glsl_value(g, common_type(a, b));
    for (uint32_t i = 0; i < blitref_glsl_size(out.type); i++)
        out.nodes[i] = apply(g, operation, part(g, a, i), part(g, b, i));
    out.type.base = operation == BLITREF_DO_LESS || operation == BLITREF_DO_EQUAL ? GLSL_BOOL : out.type.base;
    return out;
}

glsl_value blitref_glsl_choose(glsl_compiler *g, glsl_value condition, glsl_value yes, glsl_value no) {
    const glsl_value out = blitref_glsl_value(g, common_type(yes, no));
    for (uint32_t i = 0; i < blitref_glsl_size(out.type); i++)
        out.nodes[i] = blitref_tape_select(g->tape, part(g, condition, i), part(g, yes, i), part(g, no, i));
    return out;
}

static glsl_value matrix_product(glsl_compiler *g, glsl_value a, glsl_value b) {
    const bool row_vector = a.type.columns == 1;
    const uint32_t rows = row_vector ? 1 : a.type.rows, inner = b.type.rows, columns = b.type.columns;
    if (blitref_glsl_size(a.type) != rows * inner || blitref_glsl_size(b.type) != inner * columns)
        blitref_glsl_fail(g, "operands of different sizes");
    const glsl_value out = blitref_glsl_value(g, row_vector ? (glsl_type){GLSL_FLOAT, columns, 1}
                                                            : (glsl_type){GLSL_FLOAT, rows, columns});
    for (uint32_t i = 0; i < rows * columns; i++)
        for (uint32_t k = 0; k < inner; k++)
            out.nodes[i] = apply(
                g, BLITREF_DO_ADD, out.nodes[i],
                apply(g, BLITREF_DO_MULTIPLY, a.nodes[k * rows + i % rows], b.nodes[i / rows * inner + k]));
    return out;
}

static glsl_value compare(glsl_compiler *g, const char *sign, glsl_value a, glsl_value b) {
    const bool ordered = sign[0] == '<' || sign[0] == '>', swapped = (sign[0] == '>') != (sign[1] == '=');
    const glsl_value each = ordered ? blitref_glsl_each(g, BLITREF_DO_LESS, swapped ? b : a, swapped ? a : b)
                                    : blitref_glsl_each(g, BLITREF_DO_EQUAL, a, b);
    blitref_node all = BLITREF_NODE_ONE;
    for (uint32_t i = 0; i < blitref_glsl_size(each.type); i++)
        all = blitref_glsl_and(g, all, each.nodes[i]);
    const bool negated = ordered ? sign[1] == '=' : sign[0] != '=';
    return blitref_glsl_scalar_value(g, GLSL_BOOL, negated ? blitref_glsl_not(g, all) : all);
}

static glsl_value on_integers(glsl_compiler *g, const char *sign, glsl_value a, glsl_value b) {
    if (sign[0] == '<' || sign[0] == '>')
        b = blitref_glsl_each(g, BLITREF_DO_EXP2, b, b);
    if (sign[0] == '/' || sign[0] == '%' || sign[0] == '>') {
        glsl_value quotient = blitref_glsl_each(g, BLITREF_DO_DIVIDE, a, b);
        quotient =
            blitref_glsl_each(g, sign[0] == '>' ? BLITREF_DO_FLOOR : BLITREF_DO_TRUNCATE, quotient, quotient);
        return sign[0] != '%' ? quotient
                              : blitref_glsl_each(g, BLITREF_DO_SUBTRACT, a,
                                                  blitref_glsl_each(g, BLITREF_DO_MULTIPLY, quotient, b));
    }
    const blitref_operation operation = sign[0] == '&'   ? BLITREF_DO_AND
                                        : sign[0] == '|' ? BLITREF_DO_OR
                                        : sign[0] == '^' ? BLITREF_DO_XOR
                                                         : BLITREF_DO_MULTIPLY_INTEGERS;
    const glsl_value out = blitref_glsl_each(g, operation, a, b);
    for (uint32_t i = 0; out.type.base == GLSL_UINT && i < blitref_glsl_size(out.type); i++)
        out.nodes[i] = blitref_glsl_convert(g, out.nodes[i], GLSL_INT, GLSL_UINT);
    return out;
}

/* All but && and ||. */
glsl_value blitref_glsl_binary(glsl_compiler *g, const char *sign, glsl_value a, glsl_value b) {
    if (blitref_name_among(sign, "< > <= >= == != ^^"))
        return compare(g, sign, a, b);
    if (sign[0] == '+' || sign[0] == '-')
        return blitref_glsl_each(g, sign[0] == '+' ? BLITREF_DO_ADD : BLITREF_DO_SUBTRACT, a, b);
    if (a.type.base < GLSL_FLOAT && b.type.base < GLSL_FLOAT)
        return on_integers(g, sign, a, b);
    if (sign[0] == '*' && a.type.rows > 1 && b.type.rows > 1 && (a.type.columns > 1 || b.type.columns > 1))
        return matrix_product(g, a, b);
    if (sign[0] != '*' && sign[0] != '/')
        blitref_glsl_fail(g, sign);
    return blitref_glsl_each(g, sign[0] == '*' ? BLITREF_DO_MULTIPLY : BLITREF_DO_DIVIDE, a, b);
}

static void construct_matrix(glsl_value out, glsl_value from) {
    for (uint32_t i = 0; i < out.type.rows * out.type.columns; i++) {
        const uint32_t row = i % out.type.rows, column = i / out.type.rows;
        if (from.type.columns == 1)
            out.nodes[i] = row == column ? from.nodes[0] : BLITREF_NODE_ZERO;
        else if (row < from.type.rows && column < from.type.columns)
            out.nodes[i] = from.nodes[column * from.type.rows + row];
        else
            out.nodes[i] = row == column ? BLITREF_NODE_ONE : BLITREF_NODE_ZERO;
    }
}

glsl_value blitref_glsl_construct(glsl_compiler *g, glsl_type type, const glsl_value *args, size_t count) {
    type.length = type.length == GLSL_UNSIZED ? (uint32_t)count : type.length;
    const glsl_value out = blitref_glsl_value(g, type);
    const uint32_t size = blitref_glsl_size(type);
    const bool from_scalar = count == 1 && blitref_glsl_size(args[0].type) == 1;
    if (type.columns > 1 && !type.length && count == 1 && (from_scalar || args[0].type.columns > 1)) {
        construct_matrix(out, args[0]);
        return out;
    }
    uint32_t filled = 0;
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; filled < size && (from_scalar || k < blitref_glsl_size(args[i].type)); k++)
            out.nodes[filled++] = blitref_glsl_convert(g, part(g, args[i], k), args[i].type.base, type.base);
    if (filled < size)
        blitref_glsl_fail(g, "a constructor with too few values");
    return out;
}

void blitref_glsl_store(glsl_compiler *g, glsl_value to, glsl_value from) {
    if (!to.variable || blitref_glsl_size(to.type) != blitref_glsl_size(from.type))
        blitref_glsl_fail(g, "that kind of assignment");
    from = blitref_glsl_copy(g, from);
    const blitref_node live = g->live && g->live == to.variable->live ? BLITREF_NODE_ONE : g->live;
    for (uint32_t i = 0; i < blitref_glsl_size(to.type); i++) {
        blitref_node *cell = to.home ? &to.home[to.swizzle[i]] : &to.nodes[i];
        *cell = blitref_tape_select(g->tape, live, from.nodes[i], *cell);
    }
}
