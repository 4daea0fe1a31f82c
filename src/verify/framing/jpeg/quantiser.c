/* A JPEG file says of each coefficient of each block only that it lay within half a step of the stored value.
 * So an expectation is transformed as the encoder would, and is wrong only where it misses that interval.
 * This sees far more than an allowance in pixels can, since ringing is as large as many real mistakes. */
#include "verify/framing/jpeg/planes.h"

#include <math.h>

enum { SIDE = BLITREF_BLOCK_SIDE, SIZE = BLITREF_BLOCK_SIZE };

/* Rounding each sample by half a level, and again after averaging chroma, can move the first coefficient by 4
 * each time. In the others it mostly cancels. */
static const float FIRST_SLACK = 4, OTHER_SLACK = 2;

/* libjpeg's fast transform multiplies by constants of 8 bits, so this share of the largest coefficient leaks
 * into the others. It also rounds its steps and its sums, more coarsely at each higher frequency. */
static const float FAST_SHARE = 1.0F / 128, FAST_FLOOR = 48;

/* What is allowed to an encoder with tables of its own, such as ffmpeg or mozjpeg, besides a whole step: */
static const float DROPPED_STEPS =
    1.5F;                               /* for a 0, since a lone coefficient may cost too many bits to keep */
static const float FILTER_SHARE = 0.3F; /* of the contrast, since a wider filter may have shrunk chroma */
static const float STRETCH_SHARE = 2;   /* the same, where it may have stretched a ragged plane to fit */
static const float MAX_OVERSHOOT = 32;  /* levels above white, where ringing is clipped out of sight */

typedef struct plane_check {
    blitref_plane_view view;
    const blitref_dct *dct;
    blitref_aim aim;
    bool shrunk, unknown_encoder;
    blitref_block steps;
    blitref_block allowed, dropped; /* distance from any stored coefficient, and more from a 0 */
    blitref_block fast_shares;
} plane_check;

static const int16_t *stored_block(const blitref_spectrum_plane *plane, int32_t x, int32_t y) {
    return plane->blocks + ((size_t)y * (size_t)plane->across + (size_t)x) * SIZE;
}

static inline float larger(float a, float b) {
    return a > b ? a : b;
}

static void allow_overshoot(blitref_block *middle, blitref_block *radius) {
    for (int32_t i = 0; i < SIZE; i++) {
        const float half = middle->at[i] + radius->at[i] > 126 ? MAX_OVERSHOOT / 2 : 0;
        middle->at[i] += half;
        radius->at[i] += half;
    }
}

/* In a block and towards its neighbours. */
static float contrast_at(const blitref_spectrum_plane *plane, int32_t x, int32_t y,
                         const blitref_block *samples) {
    float below = -INFINITY, above = -INFINITY;
    for (int32_t i = 0; i < SIZE; i++) {
        below = larger(below, -samples->at[i]);
        above = larger(above, samples->at[i]);
    }
    for (int32_t j = blitref_max(y - 1, 0); j < blitref_min(y + 2, plane->down); j++) {
        for (int32_t i = blitref_max(x - 1, 0); i < blitref_min(x + 2, plane->across); i++) {
            const float mean = (float)stored_block(plane, i, j)[0] * (float)plane->steps[0] / SIDE;
            below = larger(below, -mean);
            above = larger(above, mean);
        }
    }
    return above + below;
}

/* Sums by columns first, which vectorises without changing the order of additions from one CPU to the next.
 */
static float length_of(const blitref_block *block) {
    float columns[SIDE] = {0}, total = 0;
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            columns[x] += block->at[y * SIDE + x] * block->at[y * SIDE + x];
    for (int32_t x = 0; x < SIDE; x++)
        total += columns[x];
    return sqrtf(total);
}

/* Replaces each expected coefficient by its way to the stored one's interval, or to that interval's middle.
 */
static void find_gaps(const plane_check *check, const int16_t *stored, float slack, blitref_block *values) {
    float largest = 0;
#pragma omp simd reduction(max : largest)
    for (int32_t i = 0; i < SIZE; i++)
        largest = larger(largest, check->fast_shares.at[i] > 0 ? fabsf(values->at[i]) : 0);
    const float shortfall = check->aim == BLITREF_AIM_NEAREST ? 1 : 0;
    for (int32_t i = 0; i < SIZE; i++) {
        const float off = (float)stored[i] * check->steps.at[i] - values->at[i];
        const float allowed = check->allowed.at[i] + check->dropped.at[i] * (float)(stored[i] == 0) + slack +
                              FAST_SHARE * largest + check->fast_shares.at[i] * fabsf(values->at[i]);
        values->at[i] = (float)(fabsf(off) > allowed) * (off - shortfall * copysignf(allowed, off));
    }
}

/* Samples that may lie anywhere within `radius` can close gaps in two ways, and must in both: no coefficient
 * moves further than if all worked for it, and together they move no further than the samples do. False if
 * they can. */
static bool close_gaps(const blitref_dct *dct, blitref_block *radius, blitref_block *gaps) {
    const float needed = length_of(gaps), available = needed > 0 ? length_of(radius) : 0;
    if (available == 0)
        return needed > 0;
    const float left = 1 - available / needed;
    blitref_block_apply(&dct->worst, radius);
    for (int32_t i = 0; i < SIZE; i++) {
        const float gap = fabsf(gaps->at[i]);
        gaps->at[i] = copysignf(larger(larger(gap - radius->at[i], gap * left), 0), gaps->at[i]);
    }
    return length_of(gaps) > 0;
}

static void check_plane(const plane_check *check, blitref_excess *excess) {
    const blitref_spectrum_plane *plane = check->view.plane;
    const blitref_box box = check->view.range->box;
    const int32_t width = SIDE * plane->sample_width, height = SIDE * plane->sample_height;
    const float share = plane->ragged ? STRETCH_SHARE : FILTER_SHARE;
    for (int32_t row = 0; row * height < box.height; row++) {
        for (int32_t column = 0; column * width < box.width; column++) {
            const int32_t x = box.x / width + column, y = box.y / height + row;
            blitref_block values, radius;
            blitref_plane_gather(&check->view, column, row, &values, &radius);
            if (check->unknown_encoder)
                allow_overshoot(&values, &radius);
            const float slack =
                check->unknown_encoder && check->shrunk ? share * contrast_at(plane, x, y, &values) : 0;
            blitref_block_apply(&check->dct->forward, &values);
            find_gaps(check, stored_block(plane, x, y), slack, &values);
            if (!close_gaps(check->dct, &radius, &values))
                continue;
            blitref_block_apply(&check->dct->inverse, &values);
            blitref_plane_spread(&check->view, column, row, &values, excess);
        }
    }
}

static float steps_allowed(const blitref_spectrum *spectrum) {
    return spectrum->standard_tables ? 0.5F : 1;
}

void blitref_spectrum_excess(const blitref_spectrum *spectrum, const blitref_saved_range *range,
                             blitref_aim aim, blitref_excess *excess) {
    const blitref_dct dct = blitref_dct_make();
    for (int32_t c = 0; c < 3; c++) {
        const blitref_spectrum_plane *plane = &spectrum->planes[c];
        plane_check check = {blitref_plane_view_of(spectrum, c, range), &dct, aim,
                             .shrunk = plane->sample_width * plane->sample_height > 1,
                             .unknown_encoder = !spectrum->standard_tables};
        for (int32_t i = 0; i < SIZE; i++) {
            const int32_t frequency = i / SIDE + i % SIDE;
            const float step = plane->steps[i], slack = i              ? OTHER_SLACK
                                                        : check.shrunk ? 2 * FIRST_SLACK
                                                                       : FIRST_SLACK;
            check.steps.at[i] = step;
            check.fast_shares.at[i] = FAST_SHARE * (float)frequency;
            check.allowed.at[i] =
                steps_allowed(spectrum) * step + slack + FAST_FLOOR * check.fast_shares.at[i];
            check.dropped.at[i] = check.unknown_encoder && i ? DROPPED_STEPS * step : 0;
        }
        check_plane(&check, excess);
    }
}

/* An error that is spread evenly over a step has a variance of a twelfth of the step's square. */
double blitref_spectrum_noise(const blitref_spectrum *spectrum) {
    double total = 0;
    for (int32_t i = 0; i < SIZE; i++)
        total += (double)spectrum->planes[0].steps[i] * spectrum->planes[0].steps[i];
    return 2 * steps_allowed(spectrum) * sqrt(total / SIZE / 12);
}
