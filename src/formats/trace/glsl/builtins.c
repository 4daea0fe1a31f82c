/* GLSL's built-in functions: a few in C, and the rest in GLSL, where gl_Any stands for any type. */
#include "formats/trace/glsl/compiler.h"

const char blitref_glsl_library[] =
    "#define T gl_Any\n"
    "T radians(T x) { return x * 0.017453292519943; }\n"
    "T degrees(T x) { return x * 57.295779513082; }\n"
    "T cos(T x) { return sin(x + 1.5707963267949); }\n"
    "T tan(T x) { return sin(x) / cos(x); }\n"
    "T asin(T x) { return atan(x, sqrt(1.0 - x * x)); }\n"
    "T acos(T x) { return atan(sqrt(1.0 - x * x), x); }\n"
    "T atan(T x) { return atan(x, 1.0); }\n"
    "T exp(T x) { return exp2(x * 1.442695040889); }\n"
    "T log(T x) { return log2(x) * 0.69314718056; }\n"
    "T inversesqrt(T x) { return 1.0 / sqrt(x); }\n"
    "T sign(T x) { return (x - x + lessThan(0, x)) - lessThan(x, 0); }\n"
    "T ceil(T x) { return -floor(-x); }\n"
    "T round(T x) { return floor(x + 0.5); }\n"
    "T fract(T x) { return x - floor(x); }\n"
    "T mod(T x, T y) { return x - y * floor(x / (y + 0.0)); }\n"
    "T fma(T a, T b, T c) { return a * b + c; }\n"
    "T clamp(T x, T low, T high) { return min(max(x, low), high); }\n"
    "T mix(T a, T b, T t) { return a * (1.0 - t) + b * t; }\n"
    "T step(T edge, T x) { return 1.0 - lessThan(x, edge); }\n"
    "T smoothstep(T a, T b, T x) {\n"
    "    T t = clamp((x - a) / (b - a + 0.0), 0.0, 1.0);\n"
    "    return t * t * (3.0 - 2.0 * t);\n"
    "}\n"
    "T dot(T a, T b) { return gl_Sum(a * b); }\n"
    "T length(T x) { return sqrt(gl_Sum(pow(abs(x), 2.0))); }\n"
    "T distance(T a, T b) { return length(a - b); }\n"
    "T normalize(T x) { return x / length(x); }\n"
    "T cross(T a, T b) { return a.yzx * b.zxy - a.zxy * b.yzx; }\n"
    "T reflect(T i, T n) { return i - 2.0 * dot(n, i) * n; }\n"
    "T greaterThan(T a, T b) { return lessThan(b, a); }\n"
    "T not(T x) { return equal(x, false); }\n"
    "T lessThanEqual(T a, T b) { return not(lessThan(b, a)); }\n"
    "T greaterThanEqual(T a, T b) { return not(lessThan(a, b)); }\n"
    "T notEqual(T a, T b) { return not(equal(a, b)); }\n"
    "T any(T x) { return 0.0 < gl_Sum(x); }\n"
    "T all(T x) { return !any(not(x)); }\n"
    "T inverse(mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / (m[0].x * m[1].y - m[1].x * "
    "m[0].y); }\n"
    "T inverse(mat3 m) {\n"
    "    mat3 rows = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));\n"
    "    return transpose(rows) / dot(m[0], rows[0]);\n"
    "}\n"
    "uniform mat4 gl_ModelViewMatrix, gl_ProjectionMatrix, gl_TextureMatrix[8];\n"
    "uniform float gl_FixedPointSize, gl_ProgramPointSize, gl_TargetHeight;\n"
    "mat4 gl_ModelViewProjectionMatrix = gl_ProjectionMatrix * gl_ModelViewMatrix;\n";

static glsl_value unknown(glsl_compiler *g, glsl_type type, const char *name) {
    const glsl_value out = blitref_glsl_value(g, type);
    const char *reason = blitref_replay_text(g->replay, "`%.40s` in a shader", name);
    for (uint32_t i = 0; i < blitref_glsl_size(type); i++)
        out.nodes[i] = blitref_tape_unknown(g->tape, reason);
    return out;
}

static blitref_node texture_size(glsl_compiler *g, glsl_value sampler, uint32_t axis) {
    return blitref_tape_add(g->tape, (blitref_instruction){BLITREF_DO_SIZE, axis, {sampler.nodes[0]}});
}

static blitref_node level_size(glsl_compiler *g, glsl_value sampler, uint32_t axis, blitref_node level) {
    blitref_tape *tape = g->tape;
    const blitref_node size = blitref_tape_apply(tape, BLITREF_DO_DIVIDE, texture_size(g, sampler, axis),
                                                 blitref_tape_apply(tape, BLITREF_DO_EXP2, level, 0));
    return blitref_tape_apply(tape, BLITREF_DO_MAX, blitref_tape_apply(tape, BLITREF_DO_FLOOR, size, 0),
                              BLITREF_NODE_ONE);
}

static glsl_value look_up(glsl_compiler *g, const char *name, const glsl_value *args, size_t count) {
    blitref_tape *tape = g->tape;
    const bool rectangle = args[0].type.base == GLSL_RECTANGLE_SAMPLER,
               sizes = strcmp(name, "textureSize") == 0;
    const glsl_value sampler = blitref_glsl_scalar_value(
        g, GLSL_INT,
        blitref_tape_apply(tape, BLITREF_DO_ADD, args[0].nodes[0],
                           blitref_tape_constant(tape, rectangle ? BLITREF_RECTANGLE_UNITS : 0)));
    const glsl_value out =
        blitref_glsl_value(g, sizes ? (glsl_type){GLSL_INT, 2, 1} : (glsl_type){GLSL_FLOAT, 4, 1});
    if (args[0].type.base == GLSL_OTHER_SAMPLER || strstr(name, "Grad") || strstr(name, "Gather") ||
        (!sizes && (count < 2 || args[1].type.rows < 2)))
        return unknown(g, out.type,
                       args[0].type.base == GLSL_OTHER_SAMPLER ? "a sampler that is not 2D" : name);
    for (uint32_t axis = 0; sizes && axis < 2; axis++)
        out.nodes[axis] = level_size(g, sampler, axis, count > 1 ? args[1].nodes[0] : BLITREF_NODE_ZERO);
    if (sizes)
        return out;
    const blitref_sample_kind kind = strstr(name, "Fetch") ? BLITREF_SAMPLE_FETCH
                                     : strstr(name, "Lod") ? BLITREF_SAMPLE_AT_LEVEL
                                                           : BLITREF_SAMPLE_BIASED;
    blitref_node where[4] = {sampler.nodes[0], args[1].nodes[0], args[1].nodes[1]}, offsets[2] = {0};
    for (size_t i = 2; i < count; i++)
        memcpy(args[i].type.rows > 1 ? offsets : &where[3], args[i].nodes,
               (args[i].type.rows > 1 ? 2 : 1) * sizeof *where);
    for (uint32_t axis = 0; axis < 2; axis++) {
        blitref_node *at = &where[1 + axis];
        const blitref_node size =
            level_size(g, sampler, axis, kind == BLITREF_SAMPLE_BIASED ? BLITREF_NODE_ZERO : where[3]);
        if (strstr(name, "Proj"))
            *at = blitref_tape_apply(tape, BLITREF_DO_DIVIDE, *at, args[1].nodes[args[1].type.rows - 1]);
        if (kind == BLITREF_SAMPLE_FETCH)
            *at = blitref_tape_apply(tape, BLITREF_DO_ADD, *at, blitref_tape_constant(tape, 0.5));
        if (kind == BLITREF_SAMPLE_FETCH || rectangle)
            *at = blitref_tape_apply(tape, BLITREF_DO_DIVIDE, *at, size);
        if (offsets[axis])
            *at = blitref_tape_apply(tape, BLITREF_DO_ADD, *at,
                                     blitref_tape_apply(tape, BLITREF_DO_DIVIDE, offsets[axis], size));
    }
    blitref_tape_sample(tape, kind, where, out.nodes);
    return out;
}

static glsl_value rearrange(glsl_compiler *g, bool sum, glsl_value from) {
    const uint32_t rows = from.type.rows, columns = from.type.columns;
    const glsl_value out =
        blitref_glsl_value(g, sum ? (glsl_type){GLSL_FLOAT, 1, 1} : (glsl_type){GLSL_FLOAT, columns, rows});
    for (uint32_t i = 0; i < rows * columns; i++) {
        blitref_node *to = &out.nodes[sum ? 0 : i % rows * columns + i / rows];
        *to = blitref_tape_apply(g->tape, BLITREF_DO_ADD, *to, from.nodes[i]);
    }
    return out;
}

glsl_value blitref_glsl_builtin(glsl_compiler *g, const char *name, const glsl_value *args, size_t count) {
    static const char *const names[BLITREF_DO_AND] = {
        [BLITREF_DO_FLOOR] = "floor",   [BLITREF_DO_TRUNCATE] = "trunc",
        [BLITREF_DO_ABS] = "abs",       [BLITREF_DO_SQRT] = "sqrt",
        [BLITREF_DO_EXP2] = "exp2",     [BLITREF_DO_LOG2] = "log2",
        [BLITREF_DO_SIN] = "sin",       [BLITREF_DO_MULTIPLY] = "matrixCompMult",
        [BLITREF_DO_MIN] = "min",       [BLITREF_DO_MAX] = "max",
        [BLITREF_DO_LESS] = "lessThan", [BLITREF_DO_EQUAL] = "equal",
        [BLITREF_DO_POW] = "pow",       [BLITREF_DO_ATAN2] = "atan"};
    for (blitref_operation op = BLITREF_DO_FLOOR; op < BLITREF_DO_AND; op++)
        if (names[op] && strcmp(name, names[op]) == 0 && count == blitref_operation_arity(op))
            return blitref_glsl_each(g, op, args[0], args[count - 1]);
    if (count == 0 || args[0].type.members || args[0].type.length)
        blitref_glsl_fail(g, name);
    if (args[0].type.base >= GLSL_SAMPLER && blitref_name_among(name, "texture* texelFetch* shadow*"))
        return look_up(g, name, args, count);
    if (blitref_name_among(name, "gl_Sum transpose"))
        return rearrange(g, name[0] == 'g', args[0]);
    if (!blitref_name_among(name, "dFd* fwidth* inverse roundEven refract faceforward"))
        blitref_glsl_fail(g, name);
    return unknown(g, args[0].type, name);
}
