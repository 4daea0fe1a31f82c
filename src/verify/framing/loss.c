#include "verify/framing/loss.h"

#include "base/box.h"
#include "base/wide.h"
#include "verify/median.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEFT_OUT = 255,
    TILE = 4, /* cells each way, in which noise is measured */
    MOST_TILES = 256,
    CHUNK = 2048, /* samples that are compared at a time */
};

/* A sample is left out if any of its pixels is. */
static void leave_out(const blitref_loss_model *model, const blitref_scope *scope) {
    const blitref_thumbnail_layout *layout = &model->layout;
    for (int32_t y = 0; y < scope->height; y++)
        for (int32_t x = 0; x < scope->width; x++) {
            if (blitref_scope_sees(scope, x, y))
                continue;
            model->least[y / BLITREF_CELL * layout->columns + x / BLITREF_CELL] = LEFT_OUT;
            const int32_t block = y / BLITREF_BLOCK * layout->block_columns + x / BLITREF_BLOCK;
            for (int32_t channel = 0; channel < 3; channel++)
                (model->least + blitref_block_plane(layout, channel))[block] = LEFT_OUT;
        }
}

blitref_status blitref_loss_model_create(blitref_loss_model *model, const blitref_scope *scope,
                                         int32_t matrix, blitref_error *err) {
    *model = (blitref_loss_model){blitref_thumbnail_layout_of(scope->width, scope->height, matrix)};
    model->least = malloc(model->layout.bytes);
    if (!model->least)
        return blitref_fail_memory(err);
    memset(model->least, scope->tolerance, model->layout.bytes);
    if (scope->pixels < (int64_t)scope->width * scope->height)
        leave_out(model, scope);
    return BLITREF_OK;
}

void blitref_loss_model_free(blitref_loss_model *model) {
    free(model->least);
}

blitref_status blitref_measured_frame_create(blitref_measured_frame *frame, const blitref_loss_model *model,
                                             blitref_error *err) {
    *frame = (blitref_measured_frame){model, malloc(2 * model->layout.bytes)};
    if (!frame->thumbnail)
        return blitref_fail_memory(err);
    frame->allowance = frame->thumbnail + model->layout.bytes;
    return BLITREF_OK;
}

/* What is left of the tile after the best gain and offset have been applied to the reference. NaN where
 * either has no detail, since an encoder then has nothing to lose. */
static double tile_noise(const blitref_measured_frame *frame, const uint8_t *reference, ptrdiff_t corner) {
    int32_t seen = 0, drawn = 0, seen_squares = 0, drawn_squares = 0, products = 0;
    for (int32_t y = 0; y < TILE; y++)
        for (int32_t x = 0; x < TILE; x++) {
            const ptrdiff_t at = corner + y * frame->model->layout.columns + x;
            const int32_t a = frame->thumbnail[at], b = reference[at];
            seen += a;
            drawn += b;
            seen_squares += a * a;
            drawn_squares += b * b;
            products += a * b;
        }
    const double n = TILE * TILE, seen_variance = (seen_squares - seen * seen / n) / n;
    const double drawn_variance = (drawn_squares - drawn * drawn / n) / n;
    const double covariance = (products - seen * drawn / n) / n, least = BLITREF_ROUNDING_LEVELS;
    if (fmin(seen_variance, drawn_variance) <= least * least || frame->model->least[corner] == LEFT_OUT)
        return NAN;
    return sqrt(fmax(seen_variance - covariance * covariance / drawn_variance, 0));
}

/* The upper quartile of the tiles, which a fault in a few of them does not move. One that is far noisier than
 * any saving leaves it is a fault, and does not count. */
double blitref_measure_noise(const blitref_measured_frame *frame, const uint8_t *reference) {
    const blitref_thumbnail_layout *layout = &frame->model->layout;
    const int32_t across = layout->columns / TILE, tiles = across * (layout->rows / TILE);
    const int64_t scatter = 7919; /* a prime, so that the tiles come from all over */
    double noises[MOST_TILES];
    size_t count = 0;
    for (int32_t i = 0; i < tiles && count < MOST_TILES; i++) {
        const ptrdiff_t tile = (ptrdiff_t)(i * scatter % tiles);
        noises[count] =
            tile_noise(frame, reference, TILE * (tile / across * layout->columns + tile % across));
        count += noises[count] <= 2 * BLITREF_MOST_NOISE ? 1U : 0U;
    }
    qsort(noises, count, sizeof *noises, blitref_ascending);
    return count ? fmin(noises[3 * count / 4], BLITREF_MOST_NOISE) : 0;
}

static inline uint8_t lower(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static inline uint8_t higher(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

/* How far each sample and its eight neighbours range. `scratch` holds two rows and four samples more. */
BLITREF_WIDE void find_contrast(const uint8_t *plane, int32_t columns, int32_t rows, bool surrounded,
                                uint8_t *scratch, uint8_t *restrict contrast) {
    uint8_t *restrict lows = scratch + 1, *restrict highs = scratch + columns + 3;
    for (int32_t y = 0; y < rows; y++, plane += columns, contrast += columns) {
        const uint8_t *above = y > 0 ? plane - columns : plane,
                      *below = y + 1 < rows ? plane + columns : plane;
        for (int32_t x = 0; x < columns; x++) {
            lows[x] = lower(plane[x], lower(above[x], below[x]));
            highs[x] = higher(plane[x], higher(above[x], below[x]));
        }
        lows[-1] = lows[columns] = surrounded ? 0 : 255;
        highs[-1] = highs[columns] = surrounded ? 255 : 0;
        for (int32_t x = 0; x < columns; x++)
            contrast[x] = (uint8_t)(higher(highs[x], higher(highs[x - 1], highs[x + 1])) -
                                    lower(lows[x], lower(lows[x - 1], lows[x + 1])));
        if (surrounded && (y == 0 || y + 1 == rows))
            memset(contrast, 255, (size_t)columns);
    }
}

/* A block has the contrast of its cells. Colour is coded more coarsely, so its own counts twice. */
BLITREF_WIDE void contrast_of_blocks(const blitref_thumbnail_layout *layout, uint8_t *contrast) {
    const int32_t columns = layout->columns, rows = layout->rows, across = layout->block_columns;
    uint8_t *restrict luma = contrast + blitref_block_plane(layout, 0);
    for (int32_t y = 0; y < rows; y += 2) {
        const uint8_t *top = contrast + (ptrdiff_t)y * columns, *bottom = y + 1 < rows ? top + columns : top;
        uint8_t *restrict row = luma + (ptrdiff_t)y / 2 * across;
        row[across - 1] = higher(top[columns - 1], bottom[columns - 1]);
        for (int32_t x = 0; x < columns / 2; x++)
            row[x] = higher(higher(top[2 * x], top[2 * x + 1]), higher(bottom[2 * x], bottom[2 * x + 1]));
    }
    const size_t blocks = layout->blocks;
    uint8_t *restrict blue = luma + blocks, *restrict red = blue + blocks;
    for (size_t i = 0; i < blocks; i++)
        blue[i] = red[i] = higher(luma[i], (uint8_t)(2 * lower(higher(blue[i], red[i]), 127)));
}

/* In 64ths of a level: what is allowed with no contrast, and for each level of it. */
typedef struct allowance_line {
    uint16_t flat, noise, leak;
} allowance_line;

BLITREF_WIDE void allow_by_contrast(uint8_t *restrict samples, const uint8_t *restrict least, size_t count,
                                    allowance_line line, uint16_t times) {
    for (size_t i = 0; i < count; i++) {
        const uint16_t own = (uint16_t)(line.flat + line.noise * lower(samples[i], BLITREF_FULL_CONTRAST) +
                                        line.leak * samples[i]);
        const uint16_t levels = (uint16_t)(((uint16_t)(own * times + 32) >> 6) + least[i]);
        samples[i] = (uint8_t)(levels < LEFT_OUT ? levels : LEFT_OUT);
    }
}

blitref_status blitref_allow_noise(blitref_measured_frame *frame, double noise, blitref_error *err) {
    const blitref_loss_model *model = frame->model;
    const blitref_thumbnail_layout *layout = &model->layout;
    uint8_t *scratch = malloc(2 * (size_t)layout->columns + 4);
    if (!scratch)
        return blitref_fail_memory(err);
    find_contrast(frame->thumbnail, layout->columns, layout->rows, model->surrounded, scratch,
                  frame->allowance);
    for (int32_t channel = 1; channel < 3; channel++) {
        const size_t plane = blitref_block_plane(layout, channel);
        find_contrast(frame->thumbnail + plane, layout->block_columns, layout->block_rows, false, scratch,
                      frame->allowance + plane);
    }
    free(scratch);
    contrast_of_blocks(layout, frame->allowance);

    const double flat = BLITREF_ROUNDING_LEVELS + (model->encoded ? BLITREF_SKIPPED_LEVELS : 0) +
                        (model->encoded || model->resampled ? noise : 0);
    const allowance_line line = {(uint16_t)(64 * flat), (uint16_t)lround(64 * BLITREF_NOISE_SHARE * noise),
                                 (uint16_t)lround(64 * BLITREF_LEAK_SHARE * (model->resampled ? 2 : 1))};
    allow_by_contrast(frame->allowance, model->least, layout->cells, line, 2);
    allow_by_contrast(frame->allowance + layout->cells, model->least + layout->cells, 3 * layout->blocks,
                      line, 1);
    frame->lossy = true;
    frame->noise = noise;
    frame->flat = (int32_t)lround(flat);
    return BLITREF_OK;
}

void blitref_allow_levels(blitref_measured_frame *frame, int32_t levels) {
    const blitref_loss_model *model = frame->model;
    allow_by_contrast(frame->allowance, model->least, model->layout.bytes,
                      (allowance_line){(uint16_t)(64 * levels)}, 1);
    frame->lossy = false;
    frame->noise = 0;
    frame->flat = levels;
}

BLITREF_WIDE blitref_misfit misfit_in(const uint8_t *seen, const uint8_t *drawn, const uint8_t *allowance,
                                      size_t count) {
    int32_t beyond = 0, apart = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t difference = (uint8_t)(higher(seen[i], drawn[i]) - lower(seen[i], drawn[i]));
        const uint8_t allowed = lower(difference, allowance[i]);
        const uint8_t ignored = allowance[i] == LEFT_OUT ? difference : 0;
        beyond += abs(difference - allowed);
        apart += abs(difference - ignored);
    }
    return (blitref_misfit){beyond, apart};
}

/* From the end, where the blocks are: they settle a bad fit soonest. */
blitref_misfit blitref_misfit_of(const blitref_measured_frame *frame, const uint8_t *reference,
                                 int64_t limit) {
    blitref_misfit sum = {0};
    for (size_t end = frame->model->layout.bytes; end > 0 && sum.beyond <= limit;) {
        const size_t count = end < CHUNK ? end : CHUNK;
        end -= count;
        const blitref_misfit part =
            misfit_in(frame->thumbnail + end, reference + end, frame->allowance + end, count);
        sum = (blitref_misfit){sum.beyond + part.beyond, sum.apart + part.apart};
    }
    return sum;
}

/* The user's tolerance is not halved, nor is a GPU's rounding. */
static inline uint8_t halved(uint8_t allowance, uint8_t least) {
    return higher((uint8_t)((allowance + least + 1) / 2), BLITREF_ROUNDING_LEVELS);
}

BLITREF_WIDE int64_t beyond_half(const uint8_t *seen, const uint8_t *drawn, const uint8_t *allowance,
                                 const uint8_t *least, size_t count) {
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t difference = (uint8_t)(higher(seen[i], drawn[i]) - lower(seen[i], drawn[i]));
        beyond += (uint32_t)abs(difference - lower(difference, halved(allowance[i], least[i])));
    }
    return beyond;
}

double blitref_strain_of(const blitref_measured_frame *frame, const uint8_t *reference) {
    const blitref_loss_model *model = frame->model;
    return 2.0 *
           (double)beyond_half(frame->thumbnail, reference, frame->allowance, model->least,
                               model->layout.bytes) /
           frame->flat;
}

void blitref_halve_allowance(blitref_measured_frame *frame) {
    for (size_t i = 0; i < frame->model->layout.bytes; i++)
        frame->allowance[i] = halved(frame->allowance[i], frame->model->least[i]);
    frame->flat = halved((uint8_t)frame->flat, 0);
}

blitref_box blitref_misfit_box(const blitref_measured_frame *frame, const uint8_t *reference) {
    const blitref_thumbnail_layout *layout = &frame->model->layout;
    blitref_box box = {0};
    size_t i = 0;
    for (int32_t plane = 0; plane < 4; plane++) {
        const int32_t columns = plane ? layout->block_columns : layout->columns, halving = plane == 0;
        for (int32_t y = 0; y < (plane ? layout->block_rows : layout->rows); y++, i += (size_t)columns) {
            if (!misfit_in(frame->thumbnail + i, reference + i, frame->allowance + i, (size_t)columns).beyond)
                continue;
            for (int32_t x = 0; x < columns; x++)
                if (abs((frame->thumbnail + i)[x] - (reference + i)[x]) > (frame->allowance + i)[x])
                    box = blitref_box_union(box, (blitref_box){(x >> halving) * BLITREF_BLOCK,
                                                               (y >> halving) * BLITREF_BLOCK, BLITREF_BLOCK,
                                                               BLITREF_BLOCK});
        }
    }
    return blitref_box_intersect(box, (blitref_box){0, 0, layout->width, layout->height});
}

double blitref_worst_ratio(const blitref_measured_frame *frame, const uint8_t *reference) {
    int32_t difference = 0, allowance = 1;
    for (size_t i = 0; i < frame->model->layout.bytes; i++) {
        const int32_t own = abs(frame->thumbnail[i] - reference[i]);
        if (own * allowance > difference * frame->allowance[i]) {
            difference = own;
            allowance = blitref_max(frame->allowance[i], 1);
        }
    }
    return (double)difference / allowance;
}
