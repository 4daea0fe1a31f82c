/* Statements and calls. A statement runs under the condition `live`, and is passed over if that is false. */
#include "formats/trace/glsl/compiler.h"

static void skip_statement(glsl_compiler *g) {
    blitref_glsl_descend(g);
    const bool is_if = blitref_glsl_sees(g, "if");
    if (blitref_name_among(blitref_glsl_peek(g, 0), "if for while switch")) {
        blitref_glsl_next(g);
        blitref_glsl_skip_brackets(g);
        skip_statement(g);
        if (is_if && blitref_glsl_take(g, "else"))
            skip_statement(g);
    } else if (blitref_glsl_sees(g, "{")) {
        blitref_glsl_skip_brackets(g);
    } else {
        if (blitref_glsl_take(g, "do"))
            skip_statement(g);
        while (!blitref_glsl_take(g, ";"))
            blitref_glsl_skip_brackets(g);
    }
    g->depth--;
}

static glsl_value bracketed(glsl_compiler *g) {
    blitref_glsl_expect(g, "(");
    const glsl_value value = blitref_glsl_copy(g, blitref_glsl_expression(g));
    blitref_glsl_expect(g, ")");
    return value;
}

static void run_if(glsl_compiler *g) {
    const blitref_node condition = bracketed(g).nodes[0], before = g->live;
    const blitref_node yes = blitref_glsl_and(g, before, condition),
                       no = blitref_glsl_and(g, before, blitref_glsl_not(g, condition));
    g->live = yes;
    blitref_glsl_statement(g);
    const blitref_node after_yes = g->live;
    g->live = no;
    if (blitref_glsl_take(g, "else"))
        blitref_glsl_statement(g);
    g->live = after_yes == yes && g->live == no ? before : blitref_glsl_or(g, after_yes, g->live);
}

/* Where a loop's parts start; 0 for one that it lacks. */
typedef struct loop {
    size_t test, step, body;
    bool tests_first;
    const glsl_variable *outer; /* the newest variable from before the loop */
} loop;

static void run_step(glsl_compiler *g, const loop *l) {
    /* Nothing reads a counter once its loop is left, so it may count on, and stay a constant. */
    for (glsl_variable *counter = g->variables; counter != l->outer; counter = counter->next)
        counter->live = g->live;
    g->at = l->step;
    if (l->step && g->live)
        blitref_glsl_expression(g);
}

static void run_loop(glsl_compiler *g, const loop *l) {
    const blitref_node broken = g->broken, continued = g->continued, before = g->live, returned = g->returned;
    g->broken = BLITREF_NODE_ZERO;
    for (int32_t turns = 0, unknown_turns = 0; g->live; turns++) {
        g->at = l->test;
        const blitref_node again =
            l->test && (turns > 0 || l->tests_first) ? blitref_glsl_expression(g).nodes[0] : BLITREF_NODE_ONE;
        g->broken = blitref_glsl_or(g, g->broken, blitref_glsl_and(g, g->live, blitref_glsl_not(g, again)));
        g->live = blitref_glsl_and(g, g->live, again);
        unknown_turns += !blitref_tape_is_constant(g->tape, again) || !l->step;
        if (turns == GLSL_MAX_TURNS || (unknown_turns > GLSL_MAX_UNKNOWN_TURNS && g->live != before)) {
            g->overrun = blitref_glsl_or(g, g->overrun, g->live);
            break;
        }
        g->at = l->body;
        g->continued = BLITREF_NODE_ZERO;
        blitref_glsl_statement(g);
        g->live = blitref_glsl_or(g, g->live, g->continued);
        run_step(g, l);
    }
    g->live = g->returned == returned ? before : g->broken;
    g->broken = broken;
    g->continued = continued;
}

static void start_loop(glsl_compiler *g) {
    const size_t start = g->at;
    glsl_variable *outer = g->variables;
    loop l = {.tests_first = !blitref_glsl_sees(g, "do"), .outer = outer};
    const char *keyword = blitref_glsl_next(g)->text;
    if (keyword[0] == 'd') {
        l.body = g->at;
        skip_statement(g);
        blitref_glsl_expect(g, "while");
    }
    const size_t bracket = g->at;
    blitref_glsl_skip_brackets(g);
    l.body = l.body ? l.body : g->at;
    l.test = g->at = bracket;
    if (keyword[0] == 'f') {
        blitref_glsl_expect(g, "(");
        blitref_glsl_statement(g);
        l.test = blitref_glsl_sees(g, ";") ? 0 : g->at;
        skip_statement(g);
        l.step = blitref_glsl_sees(g, ")") ? 0 : g->at;
    }
    if (keyword[0] != 'f' && blitref_glsl_take(g, "("))
        l.test = g->at;
    run_loop(g, &l);
    g->variables = outer;
    g->at = start;
    skip_statement(g);
}

static void run_switch(glsl_compiler *g) {
    const blitref_node selector = bracketed(g).nodes[0], broken = g->broken;
    blitref_node unmatched = g->live;
    glsl_variable *outer = g->variables;
    g->live = g->broken = BLITREF_NODE_ZERO;
    blitref_glsl_expect(g, "{");
    for (bool has_default = false; !blitref_glsl_take(g, "}");) {
        if (!blitref_name_among(blitref_glsl_peek(g, 0), "case default")) {
            blitref_glsl_statement(g);
            continue;
        }
        if (has_default)
            blitref_glsl_fail(g, "a case after the default");
        has_default = blitref_glsl_next(g)->text[0] == 'd';
        const blitref_node matches = has_default ? BLITREF_NODE_ONE
                                                 : blitref_tape_apply(g->tape, BLITREF_DO_EQUAL, selector,
                                                                      blitref_glsl_expression(g).nodes[0]);
        blitref_glsl_expect(g, ":");
        g->live = blitref_glsl_or(g, g->live, blitref_glsl_and(g, unmatched, matches));
        unmatched = blitref_glsl_and(g, unmatched, blitref_glsl_not(g, matches));
    }
    g->live = blitref_glsl_or(g, unmatched, blitref_glsl_or(g, g->live, g->broken));
    g->broken = broken;
    g->variables = outer;
}

static void run_jump(glsl_compiler *g, char keyword) {
    if (keyword == 'r' && !blitref_glsl_sees(g, ";")) {
        const glsl_value value = blitref_glsl_expression(g);
        *g->result = !g->returned ? blitref_glsl_copy(g, value)
                                  : blitref_glsl_choose(g, blitref_glsl_scalar_value(g, GLSL_BOOL, g->live),
                                                        value, *g->result);
    }
    blitref_node *taken = keyword == 'r'   ? &g->returned
                          : keyword == 'b' ? &g->broken
                          : keyword == 'c' ? &g->continued
                                           : &g->discarded;
    *taken = blitref_glsl_or(g, *taken, g->live);
    g->live = keyword == 'd' ? g->live : BLITREF_NODE_ZERO; /* what follows a discard shows nowhere */
    blitref_glsl_expect(g, ";");
}

void blitref_glsl_statement(glsl_compiler *g) {
    blitref_glsl_descend(g);
    if (!g->live) {
        skip_statement(g);
    } else if (blitref_glsl_take(g, "{")) {
        glsl_variable *outer = g->variables;
        while (!blitref_glsl_take(g, "}"))
            blitref_glsl_statement(g);
        g->variables = outer;
    } else if (blitref_glsl_take(g, "if")) {
        run_if(g);
    } else if (blitref_glsl_take(g, "switch")) {
        run_switch(g);
    } else if (blitref_name_among(blitref_glsl_peek(g, 0), "for while do")) {
        start_loop(g);
    } else if (blitref_name_among(blitref_glsl_peek(g, 0), "return break continue discard")) {
        run_jump(g, blitref_glsl_next(g)->text[0]);
    } else if (!blitref_glsl_take(g, ";") && !blitref_glsl_declaration(g)) {
        blitref_glsl_expression(g);
        blitref_glsl_expect(g, ";");
    }
    g->depth--;
}

static bool accepts(const glsl_function *function, const glsl_value *args, size_t count, bool converting) {
    const glsl_member *parameter = function->parameters;
    size_t i = 0;
    for (; parameter && i < count; parameter = parameter->next, i++) {
        const glsl_type want = parameter->type, have = args[i].type;
        const bool converts =
            converting && have.base >= GLSL_INT && have.base < want.base && want.base <= GLSL_FLOAT;
        if (want.base == GLSL_ANY ? !converting
                                  : (want.base != have.base && !converts) || want.rows != have.rows ||
                                        want.columns != have.columns || want.length != have.length ||
                                        want.members != have.members)
            return false;
    }
    return !parameter && i == count;
}

static const glsl_function *resolve(glsl_compiler *g, const char *name, const glsl_value *args,
                                    size_t count) {
    for (int32_t converting = 0; converting <= 1; converting++) {
        for (const glsl_function *f = g->functions; f; f = f->next) {
            blitref_glsl_spend(g, 1);
            if (strcmp(f->name, name) == 0 && accepts(f, args, count, converting))
                return f;
        }
    }
    return NULL;
}

glsl_value blitref_glsl_call(glsl_compiler *g, const char *name, const glsl_value *args, size_t count) {
    const glsl_function *function = resolve(g, name, args, count);
    if (!function)
        return blitref_glsl_builtin(g, name, args, count);
    glsl_variable *const outer = g->variables, *parameters[GLSL_MAX_PARAMETERS];
    glsl_value result = blitref_glsl_value(g, function->result), *const outer_result = g->result;
    const blitref_node live = g->live, returned = g->returned;
    const size_t at = g->at;
    /* A function of the library has no effects, and only running it tells its type. */
    g->live = function->result.base == GLSL_ANY ? BLITREF_NODE_ONE : live;
    g->variables = g->globals;
    g->result = &result;
    g->returned = BLITREF_NODE_ZERO;
    const glsl_member *m = function->parameters;
    for (size_t i = 0; i < count; i++, m = m->next) {
        parameters[i] = blitref_glsl_declare(g, m->name, blitref_glsl_copy(g, args[i]));
        parameters[i]->type.base = m->type.base == GLSL_ANY ? args[i].type.base : m->type.base;
    }
    g->at = function->body;
    blitref_glsl_statement(g);
    g->at = at;
    g->variables = outer;
    g->result = outer_result;
    g->live = live;
    g->returned = returned;
    m = function->parameters;
    for (size_t i = 0; i < count; i++, m = m->next)
        if (m->copied_out)
            blitref_glsl_store(g, args[i], (glsl_value){parameters[i]->type, parameters[i]->nodes});
    result.type.base = function->result.base == GLSL_ANY ? result.type.base : function->result.base;
    return result;
}
