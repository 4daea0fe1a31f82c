/* Finding the function that a call names. */
#include "formats/trace/opengl/context.h"

#include <stdio.h>

/* They change no pixel that is modelled: queries, hints, and state that counts only while something is
 * enabled or sampled that is itself not modelled. */
static const char harmless[] =
    "glGet* glIs* glAre* glCheck* glValidate* glGenTextures glGenBuffers glGenLists glGenVertexArrays "
    "glGenFramebuffers glGenRenderbuffers glGenSamplers glGenQueries glGenPrograms glGenFences "
    "glGenTransform* "
    "glFlush* glFinish* glFence* glClientWaitSync glWaitSync glDeleteSync glSetFence glTestFence "
    "glDeleteFences "
    "glHint glDebug* glObject* glLabel* glPushDebugGroup glPopDebugGroup glPushGroupMarker glPopGroupMarker "
    "glInsertEventMarker glStringMarker* glFrameTerminator* glReadPixels glReadnPixels glBeginQuery* "
    "glEndQuery* "
    "glQueryCounter glDeleteQueries glMemoryBarrier glTextureBarrier glBlendBarrier glInvalidate* "
    "glDiscardFramebuffer glCompileShader glReleaseShaderCompiler glMaxShaderCompilerThreads "
    "glProgramParameter* "
    "glLight* glMaterial* glColorMaterial glFog* glTexGen* glLineStipple glPolygonStipple "
    "glLogicOp glStencilOp* glStencilMask* glClearStencil glClearAccum glClearIndex "
    "glIndex* "
    "glEdgeFlag* glSampleCoverage glSampleMaski glMinSampleShading glPrioritizeTextures glLockArrays "
    "glUnlockArrays glClampColor glInitNames glPushName glPopName glLoadName glSelectBuffer glFeedbackBuffer "
    "glMap1* glMap2* glMapGrid* glTexImage1D glTexImage3D glTexSubImage1D glTexSubImage3D glTexStorage1D "
    "glTexStorage3D* glCompressedTexImage3D glCompressedTexSubImage3D glCopyTexSubImage3D glTexBuffer* "
    "glBindProgram glProgramString glProgramEnv* glProgramLocal* glDeletePrograms "
    "glTransformFeedbackVaryings "
    "glBindTransformFeedback glDeleteTransformFeedbacks glBindFragDataLocation glPatchParameter* "
    "glShaderStorageBlockBinding glNotifyMappedBufferRange* glBufferParameteri glCreateBuffers";

static void do_nothing(gl_context *c, const blitref_call *call) {
    (void)c;
    (void)call;
}

void blitref_gl_give_up(gl_context *c, const blitref_call *call) {
    if (!c->doubt)
        c->doubt = blitref_replay_text(c->replay, "the state after %.60s in call %llu", call->signature->name,
                                       (unsigned long long)call->number);
}

static void draw_unknown(gl_context *c, const blitref_call *call) {
    blitref_batch batch = {0};
    if (blitref_gl_aim(c, &batch))
        blitref_target_doubt(c->replay, batch.target, batch.clip,
                             blitref_replay_text(c->replay, "%.60s", call->signature->name));
}

static const gl_function other_functions[] = {
    {"glEvalMesh* glEvalCoord* glEvalPoint* glArrayElement glAccum glCopyPixels glDrawTex* "
     "glDrawArraysIndirect "
     "glDrawElementsIndirect glMultiDrawArraysIndirect glMultiDrawElementsIndirect",
     draw_unknown},
    {harmless, do_nothing, UNLISTED},
    {0}};

static const gl_function *find(const char *name, uint32_t flags) {
    static const gl_function *const tables[] = {
        blitref_gl_state_functions,   blitref_gl_matrix_functions,
        blitref_gl_buffer_functions,  blitref_gl_vertex_functions,
        blitref_gl_texture_functions, blitref_gl_framebuffer_functions,
        blitref_gl_program_functions, blitref_gl_list_functions,
        blitref_gl_raster_functions,  other_functions};
    for (size_t i = 0; i < BLITREF_COUNT(tables); i++)
        for (const gl_function *f = tables[i]; f->names; f++)
            if ((f->flags & flags) == flags && blitref_name_among(name, f->names))
                return f;
    return NULL;
}

static bool cut_ending(char *name, const char *ending) {
    const size_t length = strlen(name), size = strlen(ending);
    const bool ends = length > size && strcmp(name + length - size, ending) == 0;
    if (ends)
        name[length - size] = '\0';
    return ends;
}

static uint32_t cut_digit(char *name) {
    for (char digit[] = "1"; digit[0] <= '4'; digit[0]++)
        if (cut_ending(name, digit))
            return (uint32_t)(digit[0] - '0');
    return 0;
}

/* Takes an ending such as "4Nubv" or "3x2fv" off the name. */
static uint32_t cut_variant(char *name) {
    static const struct {
        const char *letters;
        uint32_t type;
    } types[] = {{"ub", GL_UNSIGNED_BYTE}, {"us", GL_UNSIGNED_SHORT}, {"ui", GL_UNSIGNED_INT},
                 {"b", GL_BYTE},           {"s", GL_SHORT},           {"i", GL_INT},
                 {"f", GL_FLOAT},          {"d", GL_DOUBLE}};
    uint32_t variant = 0;
    cut_ending(name, "v");
    for (size_t i = 0; !variant && i < BLITREF_COUNT(types); i++)
        variant = cut_ending(name, types[i].letters) ? types[i].type << VARIANT_TYPE_SHIFT : 0;
    variant |= cut_ending(name, "N") ? VARIANT_NORMALIZED : 0;
    const uint32_t rows = cut_digit(name);
    const bool oblong = rows &&
                        !blitref_name_among(name, "glVertex glUniformMatrix glProgramUniformMatrix") &&
                        cut_ending(name, "x");
    return variant | rows << VARIANT_ROWS_SHIFT | (oblong ? cut_digit(name) : rows);
}

static void bind(blitref_signature *signature) {
    static const char *const vendors[] = {"ARB",   "EXT", "OES",   "KHR",  "NV",
                                          "APPLE", "ATI", "ANGLE", "MESA", "SGIS"};
    static const gl_function unknown = {"", blitref_gl_give_up};
    char name[80];
    snprintf(name, sizeof name, "%s", signature->name);
    for (size_t i = 0; i < BLITREF_COUNT(vendors); i++)
        cut_ending(name, vendors[i]);
    const gl_function *function = find(name, 0);
    if (!function) {
        signature->variant = cut_variant(name);
        function = find(name, TYPED);
    }
    signature->handler = function ? function : &unknown;
    signature->bound = true;
}

void blitref_gl_execute(gl_context *c, const blitref_call *call) {
    ((const gl_function *)call->signature->handler)->replay(c, call);
}

void blitref_gl_replay(blitref_gl *gl, blitref_call *call) {
    if (!call->signature->bound) {
        if (blitref_gl_window_call(gl, call) || strncmp(call->signature->name, "gl", 2) != 0)
            return;
        bind(call->signature);
    }
    gl_context *c = blitref_handles_get(&gl->current, call->thread);
    if (!c)
        return;
    const bool compiled =
        c->open_list && !(((const gl_function *)call->signature->handler)->flags & UNLISTED);
    if (compiled)
        blitref_gl_compile(c, call);
    if (!compiled || c->executes_list)
        blitref_gl_execute(c, call);
}

/* For glDeleteTextures and its like. */
void blitref_gl_delete(gl_context *c, blitref_handles *objects, const blitref_call *call) {
    const blitref_value *names = blitref_arg(call, 1);
    for (size_t i = 0; names->kind == BLITREF_VALUE_LIST && i < names->count; i++)
        if (blitref_integer(&names->items[i]) != 0)
            blitref_handles_put(blitref_gl_heap(c), objects, (uint64_t)blitref_integer(&names->items[i]),
                                NULL);
}

static void destroy(void *block) {
    blitref_gl *gl = block;
    blitref_handles_free(&gl->current);
    blitref_handles_free(&gl->contexts);
    blitref_handles_free(&gl->windows);
}

blitref_gl *blitref_gl_create(blitref_replay *replay) {
    blitref_gl *gl = blitref_block(&replay->heap, sizeof *gl, destroy);
    if (gl)
        gl->replay = replay;
    return gl;
}
