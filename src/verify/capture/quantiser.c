/* A JPEG file says of each coefficient of each block only that it lay within half a step of the stored value.
 * So an expectation is transformed as the encoder would, and is wrong only where it misses that interval.
 * This sees far more than an allowance in pixels can, since ringing is as large as many real mistakes. */
#include "verify/capture/capture.h"

#include <math.h>

enum { SIDE = BLITREF_BLOCK_SIDE, SIZE = BLITREF_BLOCK_SIZE };

/* What an encoder's own arithmetic adds to a coefficient. Rounding each sample by half a level, and again
 * after averaging chroma, can move the first by 4 each time; in the others it mostly cancels. */
static const float FIRST_SLACK = 4, OTHER_SLACK = 2;

/* Of the contrast at an edge, the share that reaches a coefficient when a wider filter shrinks chroma. */
static const float FILTER_SHARE = 0.3F;
static const float MAX_OVERSHOOT = 32;

/* More steps by which a coefficient may miss 0: an encoder drops a lone one that would cost many bits. */
static const float DROPPED_STEPS = 1.5F;

/* libjpeg's fast transform multiplies by constants of 8 bits, so this share of the largest coefficient leaks
 * into the others; and it rounds its steps and its sums, more coarsely at each higher frequency. */
static const float FAST_SHARE = 1.0F / 128, FAST_FLOOR = 48;

static const float to_ycbcr[3][3] = {
    {0.299F, 0.587F, 0.114F}, {-0.168736F, -0.331264F, 0.5F}, {0.5F, -0.418688F, -0.081312F}};
static const float from_ycbcr[3][3] = {{1, 1, 1}, {0, -0.344136F, 1.772F}, {1.402F, -0.714136F, 0}};
static const float identity[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct block {
    float at[SIDE][SIDE];
} block;

/* A matrix and its transpose. */
typedef struct transform {
    block left, right;
} transform;

typedef struct transforms {
    transform forward, inverse;
    transform worst; /* takes how far each sample may be off to how far each coefficient may be */
} transforms;

static transforms make_transforms(void) {
    /* cos(i * pi / 16) / 2, written out so that no C library's cosine decides a result. */
    static const float cosines[] = {
        0.5F, 0.49039264F, 0.46193977F, 0.41573481F, 0.35355339F, 0.27778512F, 0.19134172F, 0.09754516F, 0};
    transforms all;
    for (int32_t k = 0; k < SIDE; k++) {
        for (int32_t i = 0; i < SIDE; i++) {
            const int32_t turn = k ? (2 * i + 1) * k % 32 : 4, angle = turn > 16 ? 32 - turn : turn;
            const float value = angle > 8 ? -cosines[16 - angle] : cosines[angle];
            all.forward.left.at[k][i] = all.forward.right.at[i][k] = value;
            all.worst.left.at[k][i] = all.worst.right.at[i][k] = fabsf(value);
        }
    }
    all.inverse = (transform){all.forward.right, all.forward.left};
    return all;
}

static inline void multiply(const block *a, const block *b, block *restrict product) {
    for (int32_t y = 0; y < SIDE; y++) {
        float row[SIDE] = {0};
        for (int32_t k = 0; k < SIDE; k++)
#pragma omp simd
            for (int32_t x = 0; x < SIDE; x++)
                row[x] += a->at[y][k] * b->at[k][x];
        for (int32_t x = 0; x < SIDE; x++)
            product->at[y][x] = row[x];
    }
}

static void apply(const transform *by, block *values) {
    block half;
    multiply(&by->left, values, &half);
    multiply(&half, &by->right, values);
}

/* A sample's range, as its middle and the distance from there to either end. */
typedef struct interval {
    float middle, radius;
} interval;

/* One plane, as it is made from pixels. */
typedef struct plane_view {
    const blitref_spectrum_plane *plane;
    const blitref_range *range;
    const float *weights, *to_rgb;
    float offset;
    float allowed[SIZE]; /* distance from each stored coefficient */
    bool shrunk;
    bool unknown_encoder;
} plane_view;

static interval weigh(const plane_view *view, const int32_t low[3], const int32_t high[3], int32_t pixels) {
    interval sum = {0};
    for (int32_t c = 0; c < 3; c++) {
        sum.middle += view->weights[c] * (float)(high[c] + low[c]);
        sum.radius += fabsf(view->weights[c]) * (float)(high[c] - low[c]);
    }
    const float share = 0.5F / (float)pixels;
    return (interval){sum.middle * share - view->offset, sum.radius * share};
}

/* Encoders fill what lies past the picture's edge from the last pixels or from the last sample, so there any
 * value of that sample's pixels is allowed. `x` and `y` count samples from the range's corner. */
static interval edge_sample(const plane_view *view, int32_t x, int32_t y) {
    const blitref_range *range = view->range;
    const int32_t width = view->plane->sample_width, height = view->plane->sample_height;
    const blitref_box cell = {blitref_min(x, (range->box.width - 1) / width) * width,
                              blitref_min(y, (range->box.height - 1) / height) * height, width, height};
    const blitref_box pixels = blitref_box_intersect(cell, blitref_image_box(&range->low));
    int32_t low[3] = {255, 255, 255}, high[3] = {0};
    for (int32_t j = pixels.y; j < pixels.y + pixels.height; j++) {
        for (int32_t i = pixels.x; i < pixels.x + pixels.width; i++) {
            for (int32_t c = 0; c < 3; c++) {
                low[c] = blitref_min(low[c], blitref_image_at(&range->low, i, j)[c]);
                high[c] = blitref_max(high[c], blitref_image_at(&range->high, i, j)[c]);
            }
        }
    }
    return weigh(view, low, high, 1);
}

static inline interval sample(const plane_view *view, int32_t x, int32_t y, int32_t width, int32_t height) {
    const blitref_range *range = view->range;
    if ((x + 1) * width > range->box.width || (y + 1) * height > range->box.height)
        return edge_sample(view, x, y);
    int32_t low[3] = {0}, high[3] = {0};
    for (int32_t j = y * height; j < (y + 1) * height; j++) {
        for (int32_t i = x * width; i < (x + 1) * width; i++) {
            const size_t at = 4 * ((size_t)j * (size_t)range->box.width + (size_t)i);
            for (size_t c = 0; c < 3; c++) {
                low[c] += range->low.pixels[at + c];
                high[c] += range->high.pixels[at + c];
            }
        }
    }
    return weigh(view, low, high, width * height);
}

static void gather(const plane_view *view, int32_t column, int32_t row, block *middle, block *radius) {
    const int32_t width = view->plane->sample_width, height = view->plane->sample_height;
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            const interval value = sample(view, column * SIDE + x, row * SIDE + y, width, height);
            middle->at[y][x] = value.middle;
            radius->at[y][x] = value.radius;
        }
    }
}

/* mozjpeg raises white above 255, where a decoder clips it, to keep ringing out of sight. */
static void allow_overshoot(block *middle, block *radius) {
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            const float half = middle->at[y][x] + radius->at[y][x] > 126 ? MAX_OVERSHOOT / 2 : 0;
            middle->at[y][x] += half;
            radius->at[y][x] += half;
        }
    }
}

static const int16_t *stored_block(const blitref_spectrum_plane *plane, int32_t column, int32_t row) {
    return plane->blocks + ((size_t)row * (size_t)plane->across + (size_t)column) * SIZE;
}

/* The contrast in a block and towards its neighbours. */
static float contrast_at(const blitref_spectrum_plane *plane, int32_t column, int32_t row,
                         const block *samples) {
    float least = INFINITY, most = -INFINITY;
    for (int32_t i = 0; i < SIZE; i++) {
        least = fminf(least, samples->at[i / SIDE][i % SIDE]);
        most = fmaxf(most, samples->at[i / SIDE][i % SIDE]);
    }
    for (int32_t y = blitref_max(row - 1, 0); y < blitref_min(row + 2, plane->down); y++) {
        for (int32_t x = blitref_max(column - 1, 0); x < blitref_min(column + 2, plane->across); x++) {
            const float mean = (float)stored_block(plane, x, y)[0] * (float)plane->steps[0] / SIDE;
            least = fminf(least, mean);
            most = fmaxf(most, mean);
        }
    }
    return most - least;
}

/* Replaces each expected coefficient by the way from its interval to the stored one. False if all meet. */
static bool find_gaps(const plane_view *view, const int16_t *stored, float filter_slack, const block *radius,
                      block *values) {
    float *value = (float *)values, largest = 0;
    for (int32_t i = 1; i < SIZE; i++)
        largest = fabsf(value[i]) > largest ? fabsf(value[i]) : largest;
    int32_t gaps = 0;
    for (int32_t i = 0; i < SIZE; i++) {
        const float step = view->plane->steps[i], off = (float)stored[i] * step - value[i];
        const float dropped = view->unknown_encoder && i && !stored[i] ? DROPPED_STEPS * step : 0;
        const int32_t frequency = i / SIDE + i % SIDE;
        const float fast = FAST_SHARE * (largest + (float)frequency * (fabsf(value[i]) + FAST_FLOOR));
        const float allowed = view->allowed[i] + filter_slack + dropped + fast + ((const float *)radius)[i];
        const float near = off > allowed ? allowed : off;
        value[i] = off - (near < -allowed ? -allowed : near);
        gaps += value[i] != 0;
    }
    return gaps;
}

static void spread(const plane_view *view, int32_t column, int32_t row, const block *change,
                   blitref_excess *excess) {
    const int32_t width = view->plane->sample_width, height = view->plane->sample_height;
    const blitref_box whole = {column * SIDE * width, row * SIDE * height, SIDE * width, SIDE * height};
    const blitref_box box = blitref_box_intersect(whole, blitref_image_box(&view->range->low));
    for (int32_t y = 0; y < box.height; y++) {
        blitref_excess *line = excess + (size_t)(box.y + y) * (size_t)view->range->box.width + box.x;
        for (int32_t x = 0; x < box.width; x++) {
            const float value = fmaxf(-255, fminf(change->at[y / height][x / width], 255));
            for (int32_t c = 0; c < 3; c++) {
                const float part = value * view->to_rgb[c];
                line[x].rgb[c] = (int16_t)(line[x].rgb[c] + (int32_t)(part + copysignf(0.5F, part)));
            }
        }
    }
}

static void plane_excess(const plane_view *view, const transforms *dct, blitref_excess *excess) {
    const blitref_spectrum_plane *plane = view->plane;
    const blitref_box box = view->range->box;
    const int32_t width = SIDE * plane->sample_width, height = SIDE * plane->sample_height;
    for (int32_t row = 0; row * height < box.height; row++) {
        for (int32_t column = 0; column * width < box.width; column++) {
            const int32_t x = box.x / width + column, y = box.y / height + row;
            block values, radius;
            gather(view, column, row, &values, &radius);
            if (view->unknown_encoder)
                allow_overshoot(&values, &radius);
            const float filter_slack =
                view->unknown_encoder && view->shrunk ? FILTER_SHARE * contrast_at(plane, x, y, &values) : 0;
            apply(&dct->forward, &values);
            apply(&dct->worst, &radius);
            if (!find_gaps(view, stored_block(plane, x, y), filter_slack, &radius, &values))
                continue;
            apply(&dct->inverse, &values);
            spread(view, column, row, &values, excess);
        }
    }
}

/* libjpeg rounds to the nearest step. Encoders with tables of their own may give up more, to save bits. */
static float steps_allowed(const blitref_spectrum *spectrum) {
    return spectrum->standard_tables ? 0.5F : 1;
}

void blitref_spectrum_excess(const blitref_spectrum *spectrum, const blitref_range *range,
                             blitref_excess *excess) {
    const transforms dct = make_transforms();
    for (int32_t c = 0; c < 3; c++) {
        const blitref_spectrum_plane *plane = &spectrum->planes[c];
        const bool shrunk = plane->sample_width * plane->sample_height > 1;
        plane_view view = {.plane = plane,
                           .range = range,
                           .weights = spectrum->ycbcr ? to_ycbcr[c] : identity[c],
                           .to_rgb = spectrum->ycbcr ? from_ycbcr[c] : identity[c],
                           .offset = spectrum->ycbcr && c ? 0 : 128,
                           .shrunk = shrunk,
                           .unknown_encoder = !spectrum->standard_tables};
        for (int32_t i = 0; i < SIZE; i++)
            view.allowed[i] = steps_allowed(spectrum) * (float)plane->steps[i] + (i        ? OTHER_SLACK
                                                                                  : shrunk ? 2 * FIRST_SLACK
                                                                                           : FIRST_SLACK);
        plane_excess(&view, &dct, excess);
    }
}

/* An error that is spread evenly over a step has a variance of a twelfth of the step's square. */
double blitref_spectrum_noise(const blitref_spectrum *spectrum) {
    double total = 0;
    for (int32_t i = 0; i < SIZE; i++)
        total += (double)spectrum->planes[0].steps[i] * spectrum->planes[0].steps[i];
    return 2 * steps_allowed(spectrum) * sqrt(total / SIZE / 12);
}
