#include "verify/align/picture_search.h"

#include "base/wide.h"

#include <math.h>

enum { MEAN_OF = 16 };

blitref_status blitref_mean_of_frames(blitref_frame_store *store, blitref_picture *mean, blitref_error *err) {
    *mean = (blitref_picture){0};
    BLITREF_TRY(blitref_picture_create(store->info.width, store->info.height, false, mean, err));
    const size_t bytes = 4 * (size_t)mean->image.width * (size_t)mean->image.height;
    const int32_t count = blitref_min(store->count, MEAN_OF);
    uint16_t *sums = calloc(bytes, sizeof *sums);
    if (!sums)
        return blitref_fail_memory(err);
    blitref_status status = BLITREF_OK;
    for (int32_t i = 0; i < count && status == BLITREF_OK; i++) {
        status = blitref_frame_store_read(store, (2 * i + 1) * store->count / (2 * count), &mean->image, err);
        for (size_t k = 0; k < bytes; k++)
            sums[k] = (uint16_t)(sums[k] + mean->image.pixels[k]);
    }
    for (size_t k = 0; count > 0 && k < bytes; k++)
        mean->image.pixels[k] = (uint8_t)((sums[k] + count / 2) / count);
    free(sums);
    return status;
}

blitref_status blitref_show_frame(blitref_picture_pair *pair, blitref_side side, blitref_frame_store *store,
                                  int32_t frame, const blitref_image *room, blitref_error *err) {
    BLITREF_TRY(blitref_frame_store_read(store, frame, room, err));
    return blitref_picture_pair_set(pair, side, room, blitref_viewport_of(&pair->framing, side), err);
}

typedef struct row_sums {
    uint32_t a, b, aa, bb, ab, count;
} row_sums;

/* Of red, green and blue together, which another order of them does not change. `seen` may be NULL. */
BLITREF_WIDE row_sums sum_row(const uint8_t *a, const uint8_t *b, const uint8_t *seen, int32_t width,
                              int64_t *apart) {
    row_sums sums = {0};
    int32_t gaps = 0;
    for (int32_t x = 0; x < width; x++, a += 4, b += 4) {
        const uint32_t counts = !seen || seen[x];
        const uint32_t p = counts * (uint32_t)(a[0] + a[1] + a[2]) / 4,
                       q = counts * (uint32_t)(b[0] + b[1] + b[2]) / 4;
        sums = (row_sums){sums.a + p,      sums.b + q,      sums.aa + p * p,
                          sums.bb + q * q, sums.ab + p * q, sums.count + counts};
        gaps += (int32_t)counts * (abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]));
    }
    *apart += gaps;
    return sums;
}

/* The mean gap in levels. It is weighed by how little the two go together, so that a tone curve does not make
 * a frame from the middle of a fade the nearest. */
static double distance_between(const blitref_picture_pair *pair, double *levels) {
    const blitref_scope *scope = &pair->scope;
    const blitref_box box = scope->box;
    double a = 0, b = 0, aa = 0, bb = 0, ab = 0, count = 1e-9;
    int64_t apart = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const row_sums row = sum_row(
            blitref_image_at(&pair->screens[0], box.x, y), blitref_image_at(&pair->screens[1], box.x, y),
            scope->seen ? scope->seen + blitref_pair_index(pair, box.x, y) : NULL, box.width, &apart);
        a += row.a, b += row.b, aa += row.aa, bb += row.bb, ab += row.ab, count += row.count;
    }
    const double correlation =
        (ab - a * b / count) / sqrt((fabs(aa - a * a / count) + count) * (fabs(bb - b * b / count) + count));
    *levels = (double)apart / (3 * count);
    return *levels * (1.05 - correlation);
}

blitref_status blitref_find_nearest_frame(blitref_picture_pair *pair, blitref_side side,
                                          blitref_frame_store *store, const blitref_image *room,
                                          int32_t *nearest, float *errors, blitref_error *err) {
    double least = INFINITY, levels = 0;
    for (int32_t frame = 0; frame < store->count; frame++) {
        if (store->frames[frame].picture == frame) {
            BLITREF_TRY(blitref_show_frame(pair, side, store, frame, room, err));
            const double distance = distance_between(pair, &levels);
            *nearest = distance < least ? frame : *nearest;
            least = fmin(least, distance);
        }
        if (errors)
            errors[frame] = (float)levels;
    }
    return BLITREF_OK;
}
