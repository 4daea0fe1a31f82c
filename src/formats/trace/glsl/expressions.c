#include "formats/trace/glsl/compiler.h"

static glsl_value unary(glsl_compiler *g);

static blitref_node truth(glsl_compiler *g, glsl_value value) {
    return blitref_glsl_convert(g, value.nodes[0], value.type.base, GLSL_BOOL);
}

/* Reads what follows an opening bracket. */
static glsl_value *read_arguments(glsl_compiler *g, const char *closing, size_t *count) {
    glsl_value *args = NULL;
    blitref_glsl_take(g, "void");
    for (*count = 0; !blitref_glsl_take(g, closing); blitref_glsl_take(g, ",")) {
        if ((*count & (*count - 1)) == 0) {
            glsl_value *more = blitref_glsl_allocate(g, (2 * *count + 1) * sizeof *more);
            args = args ? memcpy(more, args, *count * sizeof *args) : more;
        }
        args[(*count)++] = blitref_glsl_assignment(g);
    }
    return args;
}

static glsl_value primary(glsl_compiler *g) {
    glsl_type type;
    size_t count = 0;
    if (blitref_glsl_read_type(g, &type)) {
        blitref_glsl_expect(g, "(");
        const glsl_value *args = read_arguments(g, ")", &count);
        return blitref_glsl_construct(g, type, args, count);
    }
    const glsl_token *token = blitref_glsl_next(g);
    if (token->kind == GLSL_NUMBER) {
        const double number = blitref_glsl_number(token->text, &type.base);
        return blitref_glsl_scalar_value(g, type.base, blitref_tape_constant(g->tape, number));
    }
    if (token->text[0] == '(') {
        const glsl_value inner = blitref_glsl_expression(g);
        blitref_glsl_expect(g, ")");
        return inner;
    }
    if (blitref_name_among(token->text, "true false"))
        return blitref_glsl_scalar_value(g, GLSL_BOOL, token->text[0] == 't');
    if (blitref_glsl_take(g, "(")) {
        const glsl_value *args = read_arguments(g, ")", &count);
        return blitref_glsl_call(g, token->text, args, count);
    }
    glsl_variable *variable = blitref_glsl_variable(g, token->text);
    if (!variable)
        blitref_glsl_fail(g, token->text);
    return (glsl_value){variable->type, variable->nodes, variable};
}

static glsl_value pick(glsl_compiler *g, glsl_value from, const char *letters) {
    static const char sets[] = "xyzwrgbastpq";
    const size_t count = strlen(letters);
    if (count > 4 || from.type.length || from.type.columns != 1)
        blitref_glsl_fail(g, letters);
    glsl_value out = blitref_glsl_value(g, (glsl_type){from.type.base, (uint32_t)count, 1});
    out.variable = from.variable;
    out.home = from.home ? from.home : from.nodes;
    for (size_t i = 0; i < count; i++) {
        const char *letter = strchr(sets, letters[i]);
        const uint8_t index = (uint8_t)(letter ? (letter - sets) % 4 : 4);
        if (index >= from.type.rows)
            blitref_glsl_fail(g, letters);
        out.nodes[i] = from.nodes[index];
        out.swizzle[i] = from.home ? from.swizzle[index] : index;
    }
    return out;
}

/* The type of what an index gives, and how many there are. */
static uint32_t elements_of(glsl_type *type) {
    uint32_t *outer = type->length ? &type->length : type->columns > 1 ? &type->columns : &type->rows;
    const uint32_t count = *outer;
    *outer = outer != &type->length;
    return count;
}

static glsl_value member(glsl_compiler *g, glsl_value from, const char *name) {
    if (strcmp(name, "length") == 0 && blitref_glsl_take(g, "(")) {
        blitref_glsl_expect(g, ")");
        return blitref_glsl_scalar_value(g, GLSL_INT,
                                         blitref_tape_constant(g->tape, elements_of(&from.type)));
    }
    if (!from.type.members)
        return pick(g, from, name);
    for (const glsl_member *m = from.type.members->first; m; m = m->next) {
        blitref_glsl_spend(g, 1);
        if (strcmp(m->name, name) == 0)
            return (glsl_value){m->type, from.nodes, from.variable};
        from.nodes += blitref_glsl_size(m->type);
    }
    blitref_glsl_fail(g, name);
}

static glsl_value element(glsl_compiler *g, glsl_value from, blitref_node index) {
    if (!from.type.length && (from.type.members || from.type.rows < 2))
        blitref_glsl_fail(g, "[");
    const uint32_t count = elements_of(&from.type), size = blitref_glsl_size(from.type);
    if (blitref_tape_is_constant(g->tape, index)) {
        const uint32_t at = (uint32_t)blitref_whole(blitref_tape_value(g->tape, index)) % count;
        from.nodes += at * size;
        from.swizzle[0] = from.swizzle[at % 4];
        return from;
    }
    const glsl_value out = blitref_glsl_copy(g, from);
    for (uint32_t at = 1; at < count; at++) {
        const blitref_node chosen =
            blitref_tape_apply(g->tape, BLITREF_DO_EQUAL, index, blitref_tape_constant(g->tape, at));
        blitref_glsl_spend(g, size);
        for (uint32_t i = 0; i < size; i++)
            out.nodes[i] = blitref_tape_select(g->tape, chosen, from.nodes[at * size + i], out.nodes[i]);
    }
    return out;
}

static glsl_value step(glsl_compiler *g, glsl_value value, const char *sign) {
    const glsl_value next =
        blitref_glsl_binary(g, sign, value, blitref_glsl_scalar_value(g, GLSL_INT, BLITREF_NODE_ONE));
    blitref_glsl_store(g, value, next);
    return next;
}

static glsl_value postfix(glsl_compiler *g) {
    for (glsl_value value = primary(g);;) {
        if (blitref_glsl_take(g, ".")) {
            value = member(g, value, blitref_glsl_name(g));
        } else if (blitref_glsl_take(g, "[")) {
            value = element(g, value, blitref_glsl_expression(g).nodes[0]);
            blitref_glsl_expect(g, "]");
        } else if (blitref_glsl_sees(g, "++") || blitref_glsl_sees(g, "--")) {
            const glsl_value before = blitref_glsl_copy(g, value);
            step(g, value, blitref_glsl_next(g)->text);
            value = before;
        } else {
            return value;
        }
    }
}

static glsl_value prefixed(glsl_compiler *g, const char *sign) {
    const glsl_value value = unary(g);
    if (sign[1])
        return step(g, value, sign);
    if (sign[0] == '!')
        return blitref_glsl_scalar_value(g, GLSL_BOOL, blitref_glsl_not(g, truth(g, value)));
    const blitref_node other = sign[0] == '~' ? blitref_tape_constant(g->tape, -1) : BLITREF_NODE_ZERO;
    return blitref_glsl_binary(g, sign[0] == '~' ? "^" : sign, blitref_glsl_scalar_value(g, GLSL_INT, other),
                               value);
}

static glsl_value unary(glsl_compiler *g) {
    blitref_glsl_descend(g);
    const glsl_value value = blitref_name_among(blitref_glsl_peek(g, 0), "+ - ! ~ ++ --")
                                 ? prefixed(g, blitref_glsl_next(g)->text)
                                 : postfix(g);
    g->depth--;
    return value;
}

static glsl_value binary(glsl_compiler *g, int32_t lowest) {
    glsl_value left = unary(g);
    for (int32_t level; (level = blitref_glsl_precedence(blitref_glsl_peek(g, 0))) >= lowest;) {
        const char *sign = blitref_glsl_next(g)->text;
        if (!blitref_name_among(sign, "&& ||")) {
            left = blitref_glsl_copy(g, left);
            left = blitref_glsl_binary(g, sign, left, binary(g, level + 1));
            continue;
        }
        const blitref_node live = g->live, first = truth(g, left);
        g->live = blitref_glsl_and(g, live, sign[0] == '&' ? first : blitref_glsl_not(g, first));
        const blitref_node second = truth(g, binary(g, level + 1));
        g->live = live;
        left = blitref_glsl_scalar_value(g, GLSL_BOOL,
                                         sign[0] == '&' ? blitref_glsl_and(g, first, second)
                                                        : blitref_glsl_or(g, first, second));
    }
    return left;
}

static glsl_value conditional(glsl_compiler *g, glsl_value condition) {
    const blitref_node live = g->live, chosen = truth(g, condition);
    g->live = blitref_glsl_and(g, live, chosen);
    const glsl_value yes = blitref_glsl_copy(g, blitref_glsl_expression(g));
    blitref_glsl_expect(g, ":");
    g->live = blitref_glsl_and(g, live, blitref_glsl_not(g, chosen));
    const glsl_value no = blitref_glsl_assignment(g);
    g->live = live;
    return blitref_glsl_choose(g, blitref_glsl_scalar_value(g, GLSL_BOOL, chosen), yes, no);
}

glsl_value blitref_glsl_assignment(glsl_compiler *g) {
    blitref_glsl_descend(g);
    glsl_value value = binary(g, 1);
    const char *sign = blitref_glsl_peek(g, 0);
    if (blitref_glsl_take(g, "?")) {
        value = conditional(g, value);
    } else if (sign[0] && sign[strlen(sign) - 1] == '=') {
        blitref_glsl_next(g);
        char binary_sign[3] = {0};
        for (size_t i = 0; i < 2 && sign[i + 1]; i++)
            binary_sign[i] = sign[i];
        glsl_value stored = blitref_glsl_assignment(g);
        stored = binary_sign[0] ? blitref_glsl_binary(g, binary_sign, value, stored) : stored;
        blitref_glsl_store(g, value, stored);
        value = (glsl_value){value.type, stored.nodes};
    }
    g->depth--;
    return value;
}

glsl_value blitref_glsl_expression(glsl_compiler *g) {
    glsl_value value = blitref_glsl_assignment(g);
    while (blitref_glsl_take(g, ","))
        value = blitref_glsl_assignment(g);
    return value;
}

int64_t blitref_glsl_constant(glsl_compiler *g) {
    const blitref_node node = blitref_glsl_assignment(g).nodes[0];
    if (!blitref_tape_is_constant(g->tape, node))
        blitref_glsl_fail(g, "a size that is not constant");
    return blitref_whole(blitref_tape_value(g->tape, node));
}
