#include "verify/framing/jpeg/history.h"

#include "base/box.h"
#include "verify/framing/bars.h"
#include "verify/framing/jpeg/dct.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = BLITREF_BLOCK_SIDE, UNIT = 2 * SIDE, PART_SIDE = 192, LOWEST_QUALITY = 20, FEWEST_LOST = 16 };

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
static double count_lost(const blitref_image *seen, const blitref_image *reference, int32_t shift) {
    const blitref_dct dct = blitref_dct_make();
    const int32_t across = (seen->width - SIDE / 2) / SIDE, down = (seen->height - SIDE / 2) / SIDE;
    int64_t lost = 0;
    for (int32_t i = 0; across > 0 && i < across * down; i++) {
        const int32_t x = i % across * SIDE + shift, y = i / across * SIDE + shift;
        const blitref_block before = coefficients_at(&dct, reference, x, y),
                            after = coefficients_at(&dct, seen, x, y);
        /* A block that a mistake has made flat has lost them all. */
        int64_t own = 0, kept = 0;
        for (int32_t k = 1; k < BLITREF_BLOCK_SIZE; k++) {
            own += fabsf(before.at[k]) > present && fabsf(after.at[k]) < gone;
            kept += fabsf(before.at[k]) > present && fabsf(after.at[k]) > present;
        }
        lost += kept ? own : 0;
    }
    return (double)lost;
}

/* A large difference counts no more than a middling one, so that a wrong sprite does not hide the rest. */
static double distance(const blitref_image *a, const blitref_image *b) {
    int64_t sum = 0;
    for (int32_t y = 0; y < a->height; y++)
        for (int32_t x = 0; x < a->width; x++)
            sum += blitref_min(abs(blitref_brightness(blitref_image_read(a, x, y)) -
                                   blitref_brightness(blitref_image_read(b, x, y))),
                               SIDE);
    return (double)sum;
}

static blitref_status distance_as_jpeg(const blitref_image *seen, const blitref_image *reference,
                                       int32_t quality, double *result, blitref_error *err) {
    blitref_buffer jpeg = {0};
    blitref_picture saved = {0};
    blitref_status status = blitref_jpeg_encode(reference, quality, &jpeg, err);
    if (status == BLITREF_OK)
        status = blitref_jpeg_decode((const uint8_t *)jpeg.data, jpeg.size, &saved, err);
    *result = status == BLITREF_OK ? distance(seen, &saved.image) : INFINITY;
    blitref_picture_free(&saved);
    free(jpeg.data);
    return status;
}

/* Along one axis, whole units of the saved picture's grid around the middle of what is wrong. */
static int32_t part_start(int32_t viewport, int32_t start, int32_t length) {
    const int32_t wanted = viewport + blitref_max(start + (length - PART_SIDE) / 2, 0);
    return blitref_max(wanted / UNIT, (viewport + UNIT - 1) / UNIT) * UNIT - viewport;
}

/* Any encoder sets small cosine coefficients to 0 in its own blocks alone, where blur weakens them in all.
 * Sharp art has few such, but most programs use libjpeg's tables, and then saving the reference again gives
 * the same ringing. */
blitref_status blitref_was_jpeg(const blitref_image *saved, blitref_box viewport,
                                const blitref_image *reference, blitref_box wrong, bool *was,
                                blitref_error *err) {
    const blitref_box part = blitref_box_intersect(
        (blitref_box){part_start(viewport.x, wrong.x, wrong.width),
                      part_start(viewport.y, wrong.y, wrong.height), PART_SIDE, PART_SIDE},
        blitref_image_box(reference));
    *was = false;
    if (part.width < UNIT || part.height < UNIT)
        return BLITREF_OK;
    const blitref_image view = blitref_image_part(saved, viewport);
    const blitref_image seen = blitref_image_part(&view, part), drawn = blitref_image_part(reference, part);
    *was = count_lost(&seen, &drawn, 0) > 1.5 * count_lost(&seen, &drawn, SIDE / 2) + FEWEST_LOST;
    const double plain = distance(&seen, &drawn);
    for (int32_t quality = 100; quality >= LOWEST_QUALITY && !*was; quality--) {
        double again = 0;
        BLITREF_TRY(distance_as_jpeg(&seen, &drawn, quality, &again, err));
        *was = again < BLITREF_CLEARLY_BETTER * plain;
    }
    return BLITREF_OK;
}
