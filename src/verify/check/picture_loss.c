/* The loss between two pictures of which either was scaled or encoded. Both are smoothed, which takes away
 * most of it. What is left grows with the contrast around a pixel, and is measured for each degree of
 * contrast. */
#include "base/wide.h"
#include "verify/check/picture_pair.h"

#include <stdlib.h>
#include <string.h>

enum {
    TILE = 16,
    DETAIL = 32,       /* the range of levels in a tile that an encoder cannot leave as it is */
    FLAT = 2,          /* the range of levels around a pixel that has no detail */
    FAINTEST_RING = 3, /* levels by which an encoder's ringing moves such a pixel */
    STRONGEST_RING = 20,
    FEWEST_TILES = 3,
    SMOOTHED_LINE = 3, /* pixels across one that was a single pixel wide */
    CELL = 4,
    COLOUR_TIMES = 4, /* that a change of colour counts towards contrast, since encoders blur it more */
    MOST_CONTRAST = 640,
    DEGREES = 9, /* of contrast: under 4 levels, under 8, and so on */
    FEWEST_CELLS = 24,
};

/* The allowance is this many times the gap that three cells in four stay under, and this many levels more. */
enum { NOISE_TIMES = 2, NOISE_MARGIN = 2 };
/* Whatever is measured, it lies between these, in levels and in 256ths of the contrast. More would excuse a
 * sprite that is a pixel out of place. */
enum { LEAST_FLAT = 4, LEAST_SHARE = 6, MOST_FLAT = 10, MOST_SHARE = 56 };
/* A region is beyond the loss if its errors exceed one and a half times their allowance by this many levels
 * in all. */
enum { MOST_STRAY_LEVELS = 48 };

static int32_t range_around(const blitref_image *image, int32_t x, int32_t y) {
    const uint8_t *centre = blitref_image_at(image, x, y);
    int32_t range = 0;
    for (int32_t i = 0; i < 25 && range <= FLAT; i += 2)
        range = blitref_max(
            range, blitref_rgb_distance(centre, blitref_image_at(image, x + i % 5 - 2, y + i / 5 - 2)));
    return range;
}

typedef struct tile_look {
    bool detailed, touched, noisy, ringing;
    bool biased;     /* each channel is off one way only, as under a tint, which says nothing of a loss */
    bool only_noisy; /* a little too bright here and too dark there, and nowhere far off */
} tile_look;

static bool is_biased(const blitref_picture_pair *pair, int32_t left, int32_t top) {
    int32_t sums[3] = {0}, size = 0;
    for (int32_t y = top; y < top + TILE; y++) {
        const uint8_t *a = blitref_image_at(&pair->compared[BLITREF_ORIGINAL], left, y),
                      *b = blitref_image_at(&pair->compared[BLITREF_PORT], left, y);
        for (int32_t i = 0; i < 4 * TILE; i += 4)
            for (int32_t c = 0; c < 3; c++) {
                sums[c] += b[i + c] - a[i + c];
                size += abs(b[i + c] - a[i + c]);
            }
    }
    return 10 * (abs(sums[0]) + abs(sums[1]) + abs(sums[2])) > 9 * size;
}

static tile_look look_at_tile(const blitref_picture_pair *pair, int32_t left, int32_t top) {
    const blitref_image *a = &pair->compared[BLITREF_ORIGINAL], *b = &pair->compared[BLITREF_PORT];
    int32_t low = 255, high = 0, beyond = 0, noisy = 0, rings = 0, worst = 0, darkest = 0, brightest = 0;
    for (int32_t y = top; y < top + TILE; y++)
        for (int32_t x = left; x < left + TILE; x++) {
            const size_t at = blitref_pair_index(pair, x, y);
            const int32_t gap = pair->errors[at] - (pair->allowances[at] - BLITREF_TWO_GPUS);
            low = blitref_min(low, a->pixels[4 * at + 1]);
            high = blitref_max(high, a->pixels[4 * at + 1]);
            worst = blitref_max(worst, gap);
            darkest = blitref_min(darkest, b->pixels[4 * at + 1] - a->pixels[4 * at + 1]);
            brightest = blitref_max(brightest, b->pixels[4 * at + 1] - a->pixels[4 * at + 1]);
            beyond += gap > BLITREF_TWO_GPUS;
            noisy += gap >= FAINTEST_RING && gap <= STRONGEST_RING;
        }
    for (int32_t i = 0; noisy && rings < 2 && i < (TILE - 4) * (TILE - 4); i++) {
        const int32_t x = left + 2 + i % (TILE - 4), y = top + 2 + i / (TILE - 4);
        const size_t at = blitref_pair_index(pair, x, y);
        const int32_t gap = pair->errors[at] - (pair->allowances[at] - BLITREF_TWO_GPUS);
        rings += gap >= FAINTEST_RING && gap <= STRONGEST_RING &&
                 (range_around(a, x, y) <= FLAT) != (range_around(b, x, y) <= FLAT);
    }
    return (tile_look){high - low >= DETAIL,
                       beyond > 0,
                       noisy >= TILE / 2,
                       rings >= 2,
                       beyond > 0 && is_biased(pair, left, top),
                       worst >= FAINTEST_RING && worst <= STRONGEST_RING &&
                           blitref_min(brightest, -darkest) >= 2};
}

/* An encoder leaves hardly any detail as it was, where a port's faults leave some. But one fault may cover
 * all the detail there is, so the noise must also lie all over, or ring in the flat parts beside that detail.
 */
bool blitref_pair_has_hidden_loss(const blitref_picture_pair *pair) {
    int32_t tiles = 0, noisy = 0, detailed = 0, touched = 0, ringing = 0, only_noisy = 0;
    for (int32_t y = 0; y + TILE <= pair->scope.height; y += TILE)
        for (int32_t x = 0; x + TILE <= pair->scope.width; x += TILE) {
            const tile_look look = look_at_tile(pair, x, y);
            if (look.biased)
                continue;
            tiles++;
            noisy += look.noisy;
            detailed += look.detailed;
            touched += look.detailed && look.touched && look.noisy;
            only_noisy += look.detailed && look.only_noisy;
            ringing += look.detailed && look.ringing;
        }
    const bool all_touched = 5 * touched > 3 * detailed && (3 * noisy > tiles || 4 * ringing > detailed);
    return detailed >= FEWEST_TILES && (all_touched || 3 * only_noisy > detailed);
}

/* One row under the binomial filter of 5x5, at the saturation of a lossy pair. `sums` has room for the row
 * and two pixels more at each end. */
BLITREF_WIDE void smooth_row(const uint8_t *const rows[5], size_t width, uint16_t *restrict sums,
                             uint8_t *restrict out) {
    const uint8_t *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3], *e = rows[4];
    for (size_t i = 0; i < 4 * width; i++)
        sums[i + 8] = (uint16_t)(a[i] + e[i] + 4 * (b[i] + d[i]) + 6 * c[i]);
    for (size_t i = 0; i < 8; i++) {
        sums[i] = sums[8 + i % 4];
        sums[4 * width + 8 + i] = sums[4 * width + 4 + i % 4];
    }
    for (size_t i = 0; i < 4 * width; i++)
        out[i] = (uint8_t)((uint16_t)(sums[i] + sums[i + 16] + 4 * (sums[i + 4] + sums[i + 12]) +
                                      6 * sums[i + 8] + 128) >>
                           8);
    for (size_t i = 0; i < 4 * width; i += 4) {
        const uint16_t grey = (uint16_t)(77 * out[i] + 150 * out[i + 1] + 29 * out[i + 2] + 128) >> 8;
        for (size_t k = i; k < i + 3; k++)
            out[k] = (uint8_t)((out[k] + grey + 1) >> 1);
    }
}

blitref_status blitref_pair_smooth(blitref_picture_pair *pair, blitref_error *err) {
    const int32_t width = pair->scope.width, height = pair->scope.height;
    for (blitref_side side = 0; side < BLITREF_SIDES; side++) {
        const blitref_image sharp = pair->compared[side];
        BLITREF_TRY(blitref_picture_pair_buffer(pair, BLITREF_SIDES + side, &pair->compared[side], err));
        uint16_t *sums = malloc(4 * ((size_t)width + 4) * sizeof *sums);
        if (!sums)
            return blitref_fail_memory(err);
        for (int32_t y = 0; y < height; y++) {
            const uint8_t *rows[5];
            for (int32_t i = 0; i < 5; i++)
                rows[i] = blitref_image_at(&sharp, 0, blitref_clamp(y + i - 2, 0, height - 1));
            smooth_row(rows, (size_t)width, sums, blitref_image_at(&pair->compared[side], 0, y));
        }
        free(sums);
    }
    return BLITREF_OK;
}

typedef struct cell {
    uint8_t low[8],
        high[8]; /* of each sharp picture: half of red less green, green, and half of blue less green */
    uint8_t gap;
    int16_t contrast;
} cell;

typedef struct cell_grid {
    cell *items;
    int32_t across, down;
} cell_grid;

static void fill_cell(const blitref_picture_pair *pair, blitref_box box, cell *own) {
    *own = (cell){{255, 255, 255, 255, 255, 255, 255, 255}};
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const size_t at = blitref_pair_index(pair, x, y);
            uint8_t levels[8];
            memcpy(levels, pair->expected.pixels + 4 * at, 4);
            memcpy(levels + 4, pair->screens[BLITREF_PORT].pixels + 4 * at, 4);
            for (size_t i = 0; i < 8; i += 2)
                levels[i] = (uint8_t)((levels[i] - levels[i / 4 * 4 + 1] + 256) >> 1);
            for (size_t i = 0; i < 8; i++) {
                own->low[i] = levels[i] < own->low[i] ? levels[i] : own->low[i];
                own->high[i] = levels[i] > own->high[i] ? levels[i] : own->high[i];
            }
            own->gap = pair->errors[at] > own->gap ? pair->errors[at] : own->gap;
        }
}

/* Half the range of levels over the cell and its neighbours, in the picture that has less: a fault's own
 * edges excuse nothing. What lies around a screen may have bled into it. */
static int16_t contrast_at(const cell_grid *grid, int32_t column, int32_t row, bool surrounded) {
    cell all = grid->items[row * grid->across + column];
    for (int32_t y = blitref_max(row - 1, 0); y < blitref_min(row + 2, grid->down); y++)
        for (int32_t x = blitref_max(column - 1, 0); x < blitref_min(column + 2, grid->across); x++) {
            const cell *other = &grid->items[y * grid->across + x];
            for (size_t i = 0; i < 8; i++) {
                all.low[i] = other->low[i] < all.low[i] ? other->low[i] : all.low[i];
                all.high[i] = other->high[i] > all.high[i] ? other->high[i] : all.high[i];
            }
        }
    if (surrounded && (column == 0 || row == 0 || column + 1 == grid->across || row + 1 == grid->down))
        all.low[1] = all.low[5] = 0;
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < 8; i += 4) {
        const int32_t colour = blitref_max(all.high[i] - all.low[i], all.high[i + 2] - all.low[i + 2]);
        least = blitref_min(least, all.high[i + 1] - all.low[i + 1] + COLOUR_TIMES * colour);
    }
    return (int16_t)(least / 2);
}

static int32_t degree_of(int32_t contrast) {
    return contrast < 4 ? 0 : 30 - __builtin_clz((uint32_t)contrast);
}

static int32_t most_allowed(int32_t contrast) {
    return MOST_FLAT + contrast * MOST_SHARE / 256;
}

/* A degree that has too few cells gets a half more than the one below it, and none gets less. */
static void measure_noise(const cell_grid *grid, int32_t noise[DEGREES]) {
    int32_t counts[DEGREES][256] = {{0}}, totals[DEGREES] = {0};
    for (const cell *c = grid->items; c < grid->items + (ptrdiff_t)grid->across * grid->down; c++)
        if (c->gap <= most_allowed(c->contrast)) {
            counts[degree_of(c->contrast)][c->gap]++;
            totals[degree_of(c->contrast)]++;
        }
    for (int32_t degree = 0, below = 1; degree < DEGREES; below = noise[degree++]) {
        int32_t gap = 0;
        for (int32_t sum = counts[degree][0]; 4 * sum < 3 * totals[degree];)
            sum += counts[degree][++gap];
        noise[degree] = blitref_max(gap, totals[degree] < FEWEST_CELLS ? below + below / 2 : below);
    }
}

blitref_status blitref_pair_allow_loss(blitref_picture_pair *pair, blitref_error *err) {
    const blitref_box all = blitref_image_box(&pair->expected);
    const blitref_capture_traits *traits = &pair->framing.traits;
    const bool surrounded = traits->bars || traits->window || pair->framing.terms.screen.x > 0 ||
                            pair->framing.terms.screen.y > 0;
    cell_grid grid = {NULL, (all.width + CELL - 1) / CELL, (all.height + CELL - 1) / CELL};
    const int32_t count = grid.across * grid.down;
    if (!(grid.items = calloc((size_t)count, sizeof *grid.items)))
        return blitref_fail_memory(err);
    for (int32_t i = 0; i < count; i++)
        fill_cell(pair,
                  blitref_box_intersect(
                      (blitref_box){i % grid.across * CELL, i / grid.across * CELL, CELL, CELL}, all),
                  &grid.items[i]);
    for (int32_t i = 0; i < count; i++)
        grid.items[i].contrast = contrast_at(&grid, i % grid.across, i / grid.across, surrounded);
    int32_t noise[DEGREES], by_contrast[MOST_CONTRAST];
    measure_noise(&grid, noise);
    for (int32_t contrast = 0; contrast < MOST_CONTRAST; contrast++)
        by_contrast[contrast] =
            blitref_clamp(NOISE_TIMES * noise[degree_of(contrast)] + NOISE_MARGIN,
                          LEAST_FLAT + contrast * LEAST_SHARE / 256, most_allowed(contrast));
    pair->framing.terms.allowance = by_contrast[0];
    for (int32_t y = 0; y < all.height; y++) {
        uint8_t *allowances = pair->allowances + blitref_pair_index(pair, 0, y);
        const cell *row = &grid.items[y / CELL * grid.across];
        for (int32_t x = 0; x < all.width; x++)
            allowances[x] = (uint8_t)blitref_min(
                allowances[x] - BLITREF_TWO_GPUS + by_contrast[row[x / CELL].contrast], 255);
    }
    free(grid.items);
    return BLITREF_OK;
}

/* Smoothing leaves of a line one pixel wide, as a tie on an edge makes, a sixth at two pixels from it. */
static bool is_thick(const blitref_picture_pair *pair, int32_t x, int32_t y, int32_t dx, int32_t dy) {
    int32_t beside = 0;
    for (int32_t way = -2; way <= 2; way += 4) {
        const int32_t u = blitref_clamp(x + way * dx, 0, pair->scope.width - 1),
                      v = blitref_clamp(y + way * dy, 0, pair->scope.height - 1);
        if (abs(u - x) + abs(v - y) == 2)
            beside = blitref_max(
                beside, blitref_rgb_distance(blitref_image_at(&pair->compared[BLITREF_ORIGINAL], u, v),
                                             blitref_image_at(&pair->compared[BLITREF_PORT], u, v)));
    }
    return 2 * beside > pair->errors[blitref_pair_index(pair, x, y)];
}

/* The levels between the compared pictures, summed along the part of a row or a column that the box spans. */
static int64_t gap_along(const blitref_picture_pair *pair, blitref_box box, bool row, int32_t line) {
    const blitref_box part = blitref_box_intersect(row ? (blitref_box){box.x, line, box.width, 1}
                                                       : (blitref_box){line, box.y, 1, box.height},
                                                   blitref_image_box(&pair->expected));
    int64_t sum = 0;
    for (int32_t y = part.y; y < part.y + part.height; y++)
        for (int32_t x = part.x; x < part.x + part.width; x++)
            sum += blitref_rgb_distance(blitref_image_at(&pair->compared[BLITREF_ORIGINAL], x, y),
                                        blitref_image_at(&pair->compared[BLITREF_PORT], x, y));
    return sum;
}

/* What smoothing has made of the box's worst row or column, if that was one pixel wide; else nothing. */
static blitref_box find_tie(const blitref_picture_pair *pair, blitref_box box) {
    const bool row = box.width > box.height;
    const int32_t first = row ? box.y : box.x, count = row ? box.height : box.width;
    int32_t peak = first;
    int64_t most = 0;
    for (int32_t line = first; line < first + count; line++) {
        const int64_t gap = gap_along(pair, box, row, line);
        peak = gap > most ? line : peak;
        most = gap > most ? gap : most;
    }
    if (5 * (gap_along(pair, box, row, peak - 2) + gap_along(pair, box, row, peak + 2)) > 4 * most)
        return (blitref_box){0};
    return row ? (blitref_box){box.x, peak - 2, box.width, 5} : (blitref_box){peak - 2, box.y, 5, box.height};
}

bool blitref_pair_is_beyond_loss(const blitref_picture_pair *pair, blitref_box box) {
    if (blitref_min(box.width, box.height) <= SMOOTHED_LINE)
        return false;
    const blitref_box tie = find_tie(pair, box);
    int32_t beyond = 0;
    for (int32_t y = box.y; y < box.y + box.height && beyond <= MOST_STRAY_LEVELS; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const size_t at = blitref_pair_index(pair, x, y);
            const int32_t excess = pair->errors[at] - pair->allowances[at] * 3 / 2 - 1;
            if (excess > 0 && !blitref_box_contains(tie, (blitref_box){x, y, 1, 1}))
                beyond += is_thick(pair, x, y, 1, 0) && is_thick(pair, x, y, 0, 1) ? excess : 0;
        }
    return beyond > MOST_STRAY_LEVELS;
}

blitref_box blitref_pair_trim_noise(const blitref_picture_pair *pair, blitref_box box) {
    blitref_box trimmed = {0};
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const size_t at = blitref_pair_index(pair, x, y);
            const bool sure =
                pair->errors[at] > pair->allowances[at] * 3 / 2 || pair->allowances[at] <= MOST_FLAT;
            if (pair->errors[at] && sure && is_thick(pair, x, y, 1, 0) && is_thick(pair, x, y, 0, 1))
                trimmed = blitref_box_union(trimmed, (blitref_box){x, y, 1, 1});
        }
    return trimmed;
}
