#include "verify/framing/jpeg/dct.h"

#include <math.h>
#include <string.h>

enum { SIDE = BLITREF_BLOCK_SIDE };

blitref_dct blitref_dct_make(void) {
    /* cos(i * pi / 16) / 2, written out so that no C library's cosine decides a result. */
    static const float cosines[] = {
        0.5F, 0.49039264F, 0.46193977F, 0.41573481F, 0.35355339F, 0.27778512F, 0.19134172F, 0.09754516F, 0};
    blitref_dct dct;
    for (int32_t k = 0; k < SIDE; k++) {
        for (int32_t i = 0; i < SIDE; i++) {
            const int32_t turn = k ? (2 * i + 1) * k % 32 : 4, angle = turn > 16 ? 32 - turn : turn;
            const float value = angle > 8 ? -cosines[16 - angle] : cosines[angle];
            dct.forward.left.at[k * SIDE + i] = dct.forward.right.at[i * SIDE + k] = value;
            dct.worst.left.at[k * SIDE + i] = dct.worst.right.at[i * SIDE + k] = fabsf(value);
        }
    }
    dct.inverse = (blitref_block_transform){dct.forward.right, dct.forward.left};
    return dct;
}

static void multiply(const float *a, const float *b, float *restrict product) {
    typedef float half_row __attribute__((vector_size(SIDE / 2 * sizeof(float))));
    half_row rows[SIDE][2];
    memcpy(rows, b, sizeof rows);
    for (int32_t y = 0; y < SIDE; y++) {
        half_row sum[2] = {0};
        for (int32_t k = 0; k < SIDE; k++) {
            sum[0] += a[y * SIDE + k] * rows[k][0];
            sum[1] += a[y * SIDE + k] * rows[k][1];
        }
        memcpy(product + y * SIDE, sum, sizeof sum);
    }
}

void blitref_block_apply(const blitref_block_transform *transform, blitref_block *block) {
    blitref_block half;
    multiply(transform->left.at, block->at, half.at);
    multiply(half.at, transform->right.at, block->at);
}
