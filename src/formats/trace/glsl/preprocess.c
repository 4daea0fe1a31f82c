/* Directives and macros. No extension's macro is defined. */
#include "formats/trace/glsl/compiler.h"

enum { MOST_NESTED_CONDITIONS = 64 };

typedef struct macro {
    const char *name;
    glsl_tokens parameters, body;
    bool takes_arguments, defined, expanding;
    struct macro *next;
} macro;

typedef enum branch { TAKEN, NOT_YET, PAST } branch;

typedef struct preprocessor {
    glsl_compiler *g;
    macro *macros;
    branch branches[MOST_NESTED_CONDITIONS + 1];
    size_t depth;
} preprocessor;

static bool is(const glsl_tokens *tokens, size_t at, const char *text) {
    return at < tokens->count && strcmp(tokens->items[at].text, text) == 0;
}

static glsl_tokens slice(const glsl_tokens *tokens, size_t first, size_t end) {
    return first < end ? (glsl_tokens){tokens->items + first, end - first, end - first} : (glsl_tokens){0};
}

static macro *find(const preprocessor *p, const char *name) {
    for (macro *m = p->macros; m; m = m->next) {
        blitref_glsl_spend(p->g, 1);
        if (m->name[0] == name[0] && strcmp(m->name, name) == 0)
            return m->defined ? m : NULL;
    }
    return NULL;
}

static void define(preprocessor *p, glsl_tokens line, bool defined) {
    if (line.count == 0)
        blitref_glsl_fail(p->g, "#define");
    macro *m = blitref_glsl_allocate(p->g, sizeof *m);
    *m = (macro){line.items[0].text, .defined = defined, .next = p->macros};
    m->takes_arguments = is(&line, 1, "(") && !line.items[1].after_space;
    size_t at = 1;
    for (; m->takes_arguments && at < line.count && !is(&line, at, ")"); at++)
        if (line.items[at].kind == GLSL_NAME)
            blitref_glsl_push(p->g, &m->parameters, line.items[at]);
    m->body = slice(&line, at + m->takes_arguments, line.count);
    p->macros = m;
}

static void expand(preprocessor *p, glsl_tokens in, glsl_tokens *out);

/* Reads the arguments whose bracket is at `at`, and gives the place after them. */
static size_t read_arguments(preprocessor *p, const glsl_tokens *in, size_t at, glsl_tokens *arguments) {
    size_t count = 0, first = ++at;
    for (int32_t open = 1; open > 0; at++) {
        if (at == in->count || count == GLSL_MAX_PARAMETERS)
            blitref_glsl_fail(p->g, "a macro's arguments");
        open += is(in, at, "(") - is(in, at, ")");
        if (open == 0 || (open == 1 && is(in, at, ","))) {
            arguments[count++] = slice(in, first, at);
            first = at + 1;
        }
    }
    return at;
}

static glsl_tokens substitute(preprocessor *p, const macro *m, const glsl_tokens *arguments) {
    glsl_tokens body = {0};
    for (size_t i = 0; i < m->body.count; i++) {
        glsl_tokens part = slice(&m->body, i, i + 1);
        const bool glued = i > 0 && is(&m->body, i - 1, "##");
        for (size_t k = 0; k < m->parameters.count && k < GLSL_MAX_PARAMETERS; k++) {
            if (!is(&m->body, i, m->parameters.items[k].text))
                continue;
            part = glued || is(&m->body, i + 1, "##") ? arguments[k] : (glsl_tokens){0};
            if (part.count == 0)
                expand(p, arguments[k], &part);
        }
        for (size_t k = 0; k < part.count && !is(&m->body, i, "##"); k++) {
            if (k > 0 || !glued || body.count == 0) {
                blitref_glsl_push(p->g, &body, part.items[k]);
                continue;
            }
            const char **last = &body.items[body.count - 1].text, *more = part.items[0].text;
            char *text = blitref_glsl_allocate(p->g, strlen(*last) + strlen(more) + 1);
            *last = strcat(strcpy(text, *last), more);
        }
    }
    return body;
}

static void expand(preprocessor *p, glsl_tokens in, glsl_tokens *out) {
    blitref_glsl_descend(p->g);
    const size_t start = out->count;
    for (size_t at = 0; at < in.count;) {
        /* The last name that was put out may be a macro whose arguments come only now. */
        const bool calls = is(&in, at, "(") && out->count > start;
        const glsl_token *name = calls ? &out->items[out->count - 1] : &in.items[at];
        macro *m = name->kind == GLSL_NAME ? find(p, name->text) : NULL;
        if (!m || m->expanding || m->takes_arguments != calls) {
            blitref_glsl_push(p->g, out, in.items[at++]);
            continue;
        }
        glsl_tokens arguments[GLSL_MAX_PARAMETERS] = {0};
        at = calls ? read_arguments(p, &in, at, arguments) : at + 1;
        out->count -= calls;
        const glsl_tokens body = substitute(p, m, arguments);
        m->expanding = true;
        expand(p, body, out);
        m->expanding = false;
    }
    p->g->depth--;
}

/* A condition is worked out by the compiler's own expressions, once every name in it is a number. */
static bool holds(preprocessor *p, glsl_tokens line) {
    glsl_compiler *g = p->g;
    glsl_tokens resolved = {0}, expanded = {0};
    for (size_t at = 0; at < line.count; at++) {
        glsl_token token = line.items[at];
        const size_t bracket = is(&line, at + 1, "(");
        if (is(&line, at, "defined") && at + 1 + bracket < line.count) {
            token = (glsl_token){find(p, line.items[at + 1 + bracket].text) ? "1" : "0", GLSL_NUMBER};
            at += 1 + 2 * bracket;
        }
        blitref_glsl_push(g, &resolved, token);
    }
    expand(p, resolved, &expanded);
    for (size_t at = 0; at < expanded.count; at++)
        if (expanded.items[at].kind == GLSL_NAME)
            expanded.items[at] = (glsl_token){"0", GLSL_NUMBER};
    blitref_glsl_push(g, &expanded, (glsl_token){"", GLSL_END});
    const glsl_tokens program = g->tokens;
    g->tokens = expanded;
    const bool value = blitref_glsl_constant(g) != 0;
    g->tokens = program;
    g->at = 0;
    return value;
}

static void define_text(preprocessor *p, const char *text) {
    define(p, blitref_glsl_tokenize(p->g, text), true);
}

static void set_version(preprocessor *p, const char *version, bool es) {
    define_text(p, blitref_replay_text(p->g->replay, "__VERSION__ %.8s", version));
    define(p, blitref_glsl_tokenize(p->g, "GL_ES 1"), es);
    define(p, blitref_glsl_tokenize(p->g, "GL_FRAGMENT_PRECISION_HIGH 1"), es || strcmp(version, "130") >= 0);
}

static void directive(preprocessor *p, glsl_tokens line) {
    const char *name = line.count > 1 ? line.items[1].text : "";
    const glsl_tokens rest = slice(&line, 2, line.count);
    branch *now = &p->branches[p->depth];
    if (blitref_name_among(name, "if ifdef ifndef")) {
        if (p->depth == MOST_NESTED_CONDITIONS || rest.count == 0)
            blitref_glsl_fail(p->g, "#if");
        p->depth++;
        now[1] = *now != TAKEN ? PAST
                 : (name[2] ? (find(p, rest.items[0].text) != NULL) == (name[2] == 'd') : holds(p, rest))
                     ? TAKEN
                     : NOT_YET;
    } else if (blitref_name_among(name, "else elif") && p->depth > 0) {
        *now = *now != NOT_YET ? PAST : name[2] == 's' || holds(p, rest) ? TAKEN : NOT_YET;
    } else if (strcmp(name, "endif") == 0 && p->depth > 0) {
        p->depth--;
    } else if (*now == TAKEN && blitref_name_among(name, "define undef")) {
        define(p, rest, name[0] == 'd');
    } else if (*now == TAKEN && strcmp(name, "version") == 0 && rest.count > 0) {
        set_version(p, rest.items[0].text, is(&rest, 0, "100") || is(&rest, 1, "es"));
    } else if (*now == TAKEN && name[0] && !blitref_name_among(name, "extension pragma line")) {
        blitref_glsl_fail(p->g, name);
    }
}

void blitref_glsl_preprocess(glsl_compiler *g, const char *source) {
    preprocessor p = {g};
    set_version(&p, g->es ? "100" : "110", g->es);
    define_text(&p, "gl_FragColor gl_FragData[0]");
    const glsl_tokens all = blitref_glsl_tokenize(g, source);
    for (size_t at = 0, end = 0; at < all.count; at = end) {
        const bool is_directive = is(&all, at, "#");
        for (end = at + 1;
             end < all.count && !(all.items[end].starts_line && (is_directive || is(&all, end, "#")));)
            end++;
        if (is_directive)
            directive(&p, slice(&all, at, end));
        else if (p.branches[p.depth] == TAKEN)
            expand(&p, slice(&all, at, end), &g->tokens);
    }
}
