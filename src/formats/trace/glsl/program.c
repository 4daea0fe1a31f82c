#include "formats/trace/glsl/compiler.h"

/* In the order of the BLITREF_VARYING_ values, and with the BLITREF_ATTRIBUTE_ ones. */
static const char fragment_globals[] =
    "in vec4 gl_FragCoord; in vec2 gl_PointCoord; in bool gl_FrontFacing, gl_Unused;\n"
    "in vec4 gl_Color, gl_SecondaryColor, gl_TexCoord[8];\n"
    "vec4 gl_FragData[4];\n";
static const char vertex_globals[] =
    "#define IN(place) layout(location = place) in\n"
    "IN(16) vec4 gl_Vertex; IN(17) vec3 gl_Normal; IN(18) vec4 gl_Color; IN(19) vec4 gl_SecondaryColor;\n"
    "#define SET(n) IN(20 + n) vec4 gl_MultiTexCoord##n;\n"
    "SET(0) SET(1) SET(2) SET(3) SET(4) SET(5) SET(6) SET(7)\n"
    "IN(28) int gl_VertexID; IN(29) int gl_InstanceID;\n"
    "vec4 gl_Position, gl_ClipVertex, gl_TexCoord[8];\n"
    "vec4 gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor;\n"
    "float gl_PointSize = gl_FixedPointSize, gl_FogFragCoord;\n"
    "vec4 ftransform() { return gl_ModelViewProjectionMatrix * gl_Vertex; }\n"
    "void gl_Finish() {\n"
    "    gl_FrontColor = clamp(gl_FrontColor, 0.0, 1.0);\n"
    "    gl_FrontSecondaryColor = clamp(gl_FrontSecondaryColor, 0.0, 1.0);\n"
    "    gl_PointSize = gl_ProgramPointSize > 0.0 ? gl_PointSize : gl_FixedPointSize;\n"
    "}\n";

static void output(glsl_compiler *g, uint32_t first, uint32_t size, const glsl_variable *from) {
    for (uint32_t i = 0;
         from && i < size && i < blitref_glsl_size(from->type) && first + i < BLITREF_MAX_TAPE_INPUTS; i++)
        g->tape->outputs[first + i] = from->nodes[i];
}

static void finish_vertex(glsl_compiler *g) {
    blitref_glsl_call(g, "gl_Finish", NULL, 0);
    for (uint32_t i = BLITREF_VARYING_OTHERS; i < BLITREF_MAX_TAPE_INPUTS; i++)
        g->tape->outputs[i] = blitref_tape_unknown(g->tape, "a varying that the vertex shader lacks");
    output(g, 0, 4, blitref_glsl_variable(g, "gl_Position"));
    output(g, BLITREF_OUTPUT_POINT_SIZE, 1, blitref_glsl_variable(g, "gl_PointSize"));
    output(g, BLITREF_VARYING_COLOR, 4, blitref_glsl_variable(g, "gl_FrontColor"));
    output(g, BLITREF_VARYING_SPECULAR, 4, blitref_glsl_variable(g, "gl_FrontSecondaryColor"));
    output(g, BLITREF_VARYING_TEXTURE, 32, blitref_glsl_variable(g, "gl_TexCoord"));
    for (const glsl_variable *v = g->globals; v; v = v->next) {
        const blitref_glsl_symbol *symbol =
            v->varying ? blitref_glsl_find(g->program, BLITREF_GLSL_VARYING, v->varying, strlen(v->varying))
                       : NULL;
        blitref_glsl_spend(g, v->varying ? g->program->symbol_count : 0);
        if (symbol && blitref_glsl_variable(g, v->name) == v)
            output(g, symbol->first, symbol->size, v);
    }
}

static void compile(glsl_compiler *g, const char *const *sources, size_t count) {
    blitref_glsl_preprocess(g, blitref_glsl_library);
    blitref_glsl_preprocess(g, g->fragment ? fragment_globals : vertex_globals);
    for (size_t i = 0; i < count; i++)
        blitref_glsl_preprocess(g, sources[i]);
    blitref_glsl_push(g, &g->tokens, (glsl_token){"", GLSL_END});
    while (g->tokens.items[g->at].kind != GLSL_END)
        if (!blitref_glsl_take(g, ";") && !blitref_glsl_declaration(g))
            blitref_glsl_fail(g, blitref_glsl_peek(g, 0));
    blitref_glsl_call(g, "main", NULL, 0);
    blitref_tape *tape = g->tape;
    if (g->fragment) {
        tape->outputs[3] = BLITREF_NODE_ONE;
        output(g, 0, 4, g->color ? g->color : blitref_glsl_variable(g, "gl_FragData"));
        tape->outputs[BLITREF_OUTPUT_DISCARD] = g->discarded;
    } else {
        finish_vertex(g);
    }
    tape->outputs[0] = blitref_tape_select(
        tape, g->overrun, blitref_tape_unknown(tape, "a shader's loop of so many turns"), tape->outputs[0]);
    blitref_tape_prune(tape);
}

void blitref_glsl_compile(blitref_replay *replay, blitref_glsl_program *program, bool fragment, bool es,
                          const char *const *sources, size_t count) {
    blitref_tape *tape = fragment ? &program->fragment : &program->vertex;
    blitref_tape_reset(tape, &replay->heap, fragment ? BLITREF_FRAGMENT_OUTPUTS : BLITREF_MAX_TAPE_INPUTS);
    glsl_compiler *const g = blitref_block(&replay->heap, sizeof *g, NULL);
    if (!g || !blitref_replay_spend(replay, 0)) {
        tape->doubt = "a frame with so much work";
        blitref_drop(g);
        return;
    }
    *g = (glsl_compiler){replay, program, tape, fragment, es, .live = BLITREF_NODE_ONE};
    if (setjmp(g->escape) == 0)
        compile(g, sources, count);
    blitref_replay_spend(replay, g->steps / 8);
    blitref_glsl_release(g);
    blitref_drop(g);
}

void blitref_glsl_program_free(blitref_glsl_program *program) {
    blitref_tape_free(&program->vertex);
    blitref_tape_free(&program->fragment);
    blitref_drop(program->symbols);
    blitref_drop(program->scalars);
    *program = (blitref_glsl_program){0};
}
