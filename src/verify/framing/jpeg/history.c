#include "verify/framing/jpeg/history.h"

#include "verify/framing/jpeg/dct.h"

#include <math.h>

enum { SIDE = BLITREF_BLOCK_SIDE, MOST_BLOCKS = 4096, FEWEST_LOST = 16 };

/* Rounding the pixels moves a coefficient by about 0.3. */
static const float gone = 0.8F, present = 1.6F;

static blitref_block coefficients_at(const blitref_dct *dct, const blitref_image *image, int32_t left,
                                     int32_t top) {
    blitref_block block;
    for (int32_t i = 0; i < BLITREF_BLOCK_SIZE; i++) {
        const blitref_color c = blitref_image_read(image, left + i % SIDE, top + i / SIDE);
        block.at[i] = 0.299F * (float)c.r + 0.587F * (float)c.g + 0.114F * (float)c.b;
    }
    blitref_block_apply(&dct->forward, &block);
    return block;
}

/* Coefficients that the reference has and the picture lacks, in blocks that start `shift` pixels off the
 * grid. */
static int64_t count_lost(const blitref_image *saved, blitref_box view, const blitref_image *reference,
                          int32_t shift) {
    const blitref_dct dct = blitref_dct_make();
    const int32_t left = (SIDE - view.x % SIDE) % SIDE, top = (SIDE - view.y % SIDE) % SIDE;
    const int32_t across = (view.width - left - SIDE / 2) / SIDE,
                  down = (view.height - top - SIDE / 2) / SIDE;
    int64_t lost = 0;
    for (int32_t i = 0; across > 0 && i < across * down; i += across * down / MOST_BLOCKS | 1) {
        const int32_t x = left + i % across * SIDE + shift, y = top + i / across * SIDE + shift;
        const blitref_block drawn = coefficients_at(&dct, reference, x, y);
        const blitref_block seen = coefficients_at(&dct, saved, view.x + x, view.y + y);
        /* A block that a mistake has made flat has lost them all. */
        int64_t own = 0, kept = 0;
        for (int32_t k = 1; k < BLITREF_BLOCK_SIZE; k++) {
            own += fabsf(drawn.at[k]) > present && fabsf(seen.at[k]) < gone;
            kept += fabsf(drawn.at[k]) > present && fabsf(seen.at[k]) > present;
        }
        lost += kept ? own : 0;
    }
    return lost;
}

bool blitref_was_jpeg(const blitref_image *saved, blitref_box viewport, const blitref_image *reference) {
    return 2 * count_lost(saved, viewport, reference, 0) >
           3 * count_lost(saved, viewport, reference, SIDE / 2) + 2 * FEWEST_LOST;
}
