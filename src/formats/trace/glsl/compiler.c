/* The compiler's memory, its limits, and its place in the tokens. */
#include "formats/trace/glsl/compiler.h"

enum { ARENA_BYTES = 1 << 16, ALIGNMENT = 16 };

_Noreturn void blitref_glsl_fail(glsl_compiler *g, const char *what) {
    if (!g->tape->doubt)
        g->tape->doubt = blitref_replay_text(g->replay, "`%.40s` in a %s shader", what,
                                             g->fragment ? "fragment" : "vertex");
    longjmp(g->escape, 1);
}

static _Noreturn void fail_limit(glsl_compiler *g) {
    g->tape->doubt = "a shader that is so large or so deeply nested";
    blitref_glsl_fail(g, "");
}

void blitref_glsl_spend(glsl_compiler *g, int64_t steps) {
    g->steps += steps;
    if (g->steps > GLSL_MAX_STEPS || g->tape->doubt)
        fail_limit(g);
}

/* The caller lowers `depth` again. */
void blitref_glsl_descend(glsl_compiler *g) {
    if (++g->depth > GLSL_MAX_DEPTH)
        fail_limit(g);
}

/* Each piece of the arena starts with a pointer to the one before, and is used from its end. */
void *blitref_glsl_allocate(glsl_compiler *g, size_t size) {
    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (size > g->arena_left) {
        const size_t room = size > ARENA_BYTES ? size : ARENA_BYTES;
        g->bytes += room;
        void **piece =
            g->bytes <= GLSL_MAX_BYTES ? blitref_block(&g->replay->heap, ALIGNMENT + room, NULL) : NULL;
        if (!piece)
            fail_limit(g);
        *piece = g->arena;
        g->arena = piece;
        g->arena_left = room;
    }
    g->arena_left -= size;
    return (char *)g->arena + ALIGNMENT + g->arena_left;
}

void blitref_glsl_release(glsl_compiler *g) {
    while (g->arena)
        blitref_replace(&g->arena, *(void **)g->arena);
}

const glsl_token *blitref_glsl_next(glsl_compiler *g) {
    blitref_glsl_spend(g, 8);
    if (g->tokens.items[g->at].kind == GLSL_END)
        blitref_glsl_fail(g, "the end of the text");
    return &g->tokens.items[g->at++];
}

const char *blitref_glsl_name(glsl_compiler *g) {
    const glsl_token *token = blitref_glsl_next(g);
    if (token->kind != GLSL_NAME)
        blitref_glsl_fail(g, token->text);
    return token->text;
}

bool blitref_glsl_take(glsl_compiler *g, const char *text) {
    return blitref_glsl_sees(g, text) && blitref_glsl_next(g);
}

void blitref_glsl_expect(glsl_compiler *g, const char *text) {
    if (!blitref_glsl_take(g, text))
        blitref_glsl_fail(g, blitref_glsl_next(g)->text);
}

/* Passes one token or, if that opens a bracket, all up to its end. */
void blitref_glsl_skip_brackets(glsl_compiler *g) {
    int32_t open = 0;
    do {
        const char first = blitref_glsl_next(g)->text[0];
        open += (first == '(' || first == '{') - (first == ')' || first == '}');
    } while (open > 0);
}
