/* The matrix stacks. */
#include "formats/trace/opengl/context.h"

#include <math.h>

void blitref_gl_matrices_init(gl_context *c) {
    for (size_t i = 0; i < BLITREF_COUNT(c->matrices); i++)
        blitref_matrix_identity(c->matrices[i].stack[0]);
}

static gl_matrices *current(gl_context *c, const blitref_call *call) {
    const uint32_t mode = c->state.matrix_mode;
    if (mode == GL_COLOR)
        blitref_gl_give_up(c, call);
    return &c->matrices[mode == GL_TEXTURE ? 2 + c->state.texture.active % FIXED_UNITS
                                           : mode == GL_PROJECTION];
}

static double *top(gl_context *c, const blitref_call *call) {
    gl_matrices *matrices = current(c, call);
    return matrices->stack[matrices->top];
}

static void push(gl_context *c, const blitref_call *call) {
    gl_matrices *m = current(c, call);
    if (m->top + 1 < MATRIX_DEPTH) {
        memcpy(m->stack[m->top + 1], m->stack[m->top], sizeof m->stack[0]);
        m->top++;
    }
}

static void pop(gl_context *c, const blitref_call *call) {
    gl_matrices *m = current(c, call);
    m->top -= m->top > 0;
}

static void load_or_multiply(gl_context *c, const blitref_call *call) {
    double given[16], matrix[16];
    blitref_matrix_identity(given);
    blitref_arg_numbers(call, 0, given, 16);
    const bool transposed = blitref_gl_named(call, "Transpose");
    for (size_t i = 0; i < 16; i++)
        matrix[i] = given[transposed ? i % 4 * 4 + i / 4 : i];
    if (call->signature->name[2] == 'L')
        blitref_matrix_identity(top(c, call));
    blitref_matrix_multiply(top(c, call), matrix);
}

static void translate_or_scale(gl_context *c, const blitref_call *call) {
    double matrix[16];
    blitref_matrix_identity(matrix);
    for (size_t i = 0; i < 3; i++)
        matrix[call->signature->name[2] == 'T' ? 12 + i : 5 * i] = blitref_real(blitref_arg(call, i));
    blitref_matrix_multiply(top(c, call), matrix);
}

static void rotate(gl_context *c, const blitref_call *call) {
    double a[4] = {0}, matrix[16];
    blitref_arg_numbers(call, 0, a, 4);
    const double length = sqrt(a[1] * a[1] + a[2] * a[2] + a[3] * a[3]);
    if (!(length > 0))
        return;
    const double axis[] = {a[1] / length, a[2] / length, a[3] / length};
    const double sine = (float)sin(a[0] * M_PI / 180), cosine = (float)cos(a[0] * M_PI / 180);
    blitref_matrix_identity(matrix);
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) {
            const double turn =
                row == column ? cosine : axis[3 - row - column] * (row == (column + 1) % 3 ? sine : -sine);
            matrix[4 * column + row] = axis[row] * axis[column] * (1 - cosine) + turn;
        }
    }
    blitref_matrix_multiply(top(c, call), matrix);
}

static void project(gl_context *c, const blitref_call *call) {
    double a[6] = {0}, matrix[16];
    blitref_arg_numbers(call, 0, a, 6);
    const bool frustum = call->signature->name[2] == 'F';
    if (a[0] == a[1] || a[2] == a[3] || a[4] == a[5] || (frustum && (a[4] <= 0 || a[5] <= 0)))
        return;
    blitref_matrix_identity(matrix);
    for (size_t i = 0; i < 3; i++) {
        const double size = a[2 * i + 1] - a[2 * i], middle = (a[2 * i + 1] + a[2 * i]) / size;
        matrix[5 * i] = (i == 2 ? -2 : frustum ? 2 * a[4] : 2) / size;
        matrix[(frustum ? 8 : 12) + i] = frustum && i < 2 ? middle : -middle;
    }
    if (frustum) {
        matrix[11] = -1;
        matrix[14] = -2 * a[4] * a[5] / (a[5] - a[4]);
        matrix[15] = 0;
    }
    blitref_matrix_multiply(top(c, call), matrix);
}

const gl_function blitref_gl_matrix_functions[] = {
    {"glPushMatrix", push},
    {"glPopMatrix", pop},
    {"glLoadIdentity glLoadMatrix glMultMatrix glLoadTransposeMatrix glMultTransposeMatrix", load_or_multiply,
     TYPED},
    {"glTranslate glScale", translate_or_scale, TYPED},
    {"glRotate", rotate, TYPED},
    {"glOrtho glFrustum", project, TYPED},
    {0}};
