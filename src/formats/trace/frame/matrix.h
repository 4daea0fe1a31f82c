/* 4x4 matrices, a column after another. Direct3D's rows, for its row vectors, lie the same way. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_MATRIX_H
#define BLITREF_FORMATS_TRACE_FRAME_MATRIX_H

#include <math.h>
#include <stdbool.h>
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

/* Takes a plane to where `matrix` takes its points. False if the matrix has no inverse. */
static inline bool blitref_matrix_move_plane(const double matrix[16], double plane[4]) {
    double rows[4][5];
    for (size_t i = 0; i < 20; i++)
        rows[i / 5][i % 5] = i % 5 == 4 ? plane[i / 5] : matrix[i / 5 * 4 + i % 5];
    size_t pivots[4];
    bool used[4] = {false};
    for (size_t column = 0; column < 4; column++) {
        size_t best = 4;
        for (size_t row = 0; row < 4; row++)
            if (!used[row] && (best == 4 || fabs(rows[row][column]) > fabs(rows[best][column])))
                best = row;
        if (best == 4 || !(fabs(rows[best][column]) > 0))
            return false;
        used[pivots[column] = best] = true;
        for (size_t row = 0; row < 4; row++) {
            const double factor = rows[row][column] / rows[best][column];
            for (size_t i = 0; row != best && i < 5; i++)
                rows[row][i] -= factor * rows[best][i];
        }
    }
    for (size_t i = 0; i < 4; i++)
        plane[i] = rows[pivots[i]][4] / rows[pivots[i]][i];
    return true;
}

#endif
