/* 4x4 matrices, a column after another. Direct3D's rows, for its row vectors, lie the same way. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_MATRIX_H
#define BLITREF_FORMATS_TRACE_FRAME_MATRIX_H

#include <stddef.h>

static inline void blitref_matrix_identity(double matrix[16]) {
    for (size_t i = 0; i < 16; i++)
        matrix[i] = i % 5 == 0;
}

/* `to` is not `from`. */
static inline void blitref_matrix_apply(const double matrix[16], const double from[4], double to[4]) {
    for (size_t row = 0; row < 4; row++)
        to[row] = matrix[row] * from[0] + matrix[4 + row] * from[1] + matrix[8 + row] * from[2] +
                  matrix[12 + row] * from[3];
}

/* Makes `matrix` apply `first` before what it did. */
static inline void blitref_matrix_multiply(double matrix[16], const double first[16]) {
    double product[16];
    for (size_t column = 0; column < 16; column += 4)
        blitref_matrix_apply(matrix, first + column, product + column);
    for (size_t i = 0; i < 16; i++)
        matrix[i] = product[i];
}

#endif
