#include "verify/compare/compare.h"

#include "verify/compare/regions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The squared error of the differing pixels, and the part of it in the deep ones. */
typedef struct error_depth {
    int64_t all, deep;
} error_depth;

const char *blitref_spread_name(blitref_spread spread) {
    static const char *const names[] = {"none", "slight", "broad", "deep", "broad and deep"};
    return (size_t)spread < BLITREF_COUNT(names) ? names[spread] : "unknown";
}

static blitref_spread spread_of(const blitref_difference *difference, error_depth depth) {
    const int64_t differing = difference->differing_pixels, compared = difference->compared_pixels;
    if (!differing)
        return BLITREF_SPREAD_NONE;
    if (2 * depth.deep >= depth.all)
        return 2 * differing >= compared ? BLITREF_SPREAD_BOTH : BLITREF_SPREAD_DEEP;
    return 100 * differing >= compared ? BLITREF_SPREAD_BROAD : BLITREF_SPREAD_SLIGHT;
}

/* A row's sums fit 32 bits: BLITREF_MAX_SIDE * 4 * 255 * 255 is below 2^32. */
static void add_to_totals(const blitref_error_row *row, int32_t count, uint8_t tolerance,
                          blitref_difference *difference, error_depth *depth) {
    const uint8_t shallow = (uint8_t)blitref_max(tolerance, BLITREF_DEEP_ERROR - 1);
    uint32_t off = 0, differing = 0, squared = 0, differing_squared = 0, deep_squared = 0;
    uint8_t max_error = 0;
    for (int32_t x = 0; x < count; x++) {
        const uint8_t worst = row->worst[x];
        const uint32_t square = row->squared[x];
        max_error = worst > max_error ? worst : max_error;
        off += worst > 0;
        differing += worst > tolerance;
        squared += square;
        differing_squared += square & -(uint32_t)(worst > tolerance);
        deep_squared += square & -(uint32_t)(worst > shallow);
    }
    difference->max_error = blitref_max(difference->max_error, max_error);
    difference->differing_pixels += differing;
    difference->tolerated_pixels += off - differing;
    difference->squared_error += squared;
    depth->all += differing_squared;
    depth->deep += deep_squared;
}

static void add_to_cells(const blitref_error_row *row, int32_t y, uint8_t tolerance,
                         const blitref_error_cells *cells) {
    static const uint8_t no_error[BLITREF_CELL_SIDE];
    const int32_t line = y - cells->y;
    blitref_error_cell *items = &cells->items[line / BLITREF_CELL_SIDE * cells->across];
    for (int32_t i = 0; i < cells->across; i++) {
        const uint8_t *worst = row->worst + i * BLITREF_CELL_SIDE;
        const uint32_t *squared = row->squared + i * BLITREF_CELL_SIDE;
        if (memcmp(worst, no_error, sizeof no_error) == 0)
            continue;
        blitref_error_cell cell = items[i];
        uint32_t columns = 0;
        for (int32_t x = 0; x < BLITREF_CELL_SIDE; x++) {
            const uint32_t differs = worst[x] > tolerance;
            columns |= differs << x;
            cell.pixels = (uint8_t)(cell.pixels + differs);
            cell.squared_error += squared[x] & -differs;
            cell.max_error = worst[x] > cell.max_error ? worst[x] : cell.max_error;
        }
        cell.columns |= (uint8_t)columns;
        cell.rows |= (uint8_t)((columns != 0) << line % BLITREF_CELL_SIDE);
        items[i] = cell;
    }
}

static bool can_differ(blitref_color low, blitref_color high, const blitref_scope *scope) {
    const uint8_t lows[] = {low.r, low.g, low.b, low.a}, highs[] = {high.r, high.g, high.b, high.a};
    for (int32_t c = 0; c < 3 + scope->alpha; c++)
        if (lows[c] > scope->tolerance || 255 - highs[c] > scope->tolerance)
            return true;
    return false;
}

/* Whether the worst capture that there could be would fail. */
static bool could_fail(const blitref_comparison *comparison) {
    const blitref_scope *scope = comparison->scope;
    const blitref_image *low = comparison->low, *high = comparison->high;
    int64_t exposed = 0;
    for (int32_t y = scope->box.y; y < scope->box.y + scope->box.height; y++) {
        for (int32_t x = scope->box.x; x < scope->box.x + scope->box.width; x++) {
            exposed += blitref_scope_sees(scope, x, y) &&
                       can_differ(blitref_image_read(low, x, y), blitref_image_read(high, x, y), scope);
            if (exposed > scope->outliers)
                return true;
        }
    }
    return false;
}

static void conclude(const blitref_comparison *comparison, error_depth depth,
                     blitref_difference *difference) {
    const blitref_scope *scope = comparison->scope;
    const double samples = (double)scope->pixels * (3 + scope->alpha);
    difference->compared_pixels = scope->pixels;
    difference->rmse = difference->squared_error ? sqrt((double)difference->squared_error / samples) : 0;
    difference->psnr = difference->squared_error ? 20 * log10(255 / difference->rmse) : INFINITY;
    difference->spread = spread_of(difference, depth);
    difference->verdict = difference->differing_pixels > scope->outliers ? BLITREF_DIFFERS
                          : could_fail(comparison)                       ? BLITREF_MATCH
                                                                         : BLITREF_UNDETERMINED;
}

static blitref_status scan(const blitref_comparison *comparison, const blitref_error_cells *cells,
                           blitref_difference *difference, blitref_error *err) {
    const blitref_scope *scope = comparison->scope;
    blitref_error_row row;
    BLITREF_TRY(blitref_error_row_create(scope, &row, err));
    error_depth depth = {0};
    for (int32_t y = scope->box.y; y < scope->box.y + scope->box.height; y++) {
        if (!blitref_error_row_fill(comparison, y, &row))
            continue;
        const int64_t before = difference->differing_pixels;
        add_to_totals(&row, scope->box.width, (uint8_t)scope->tolerance, difference, &depth);
        if (difference->differing_pixels > before)
            add_to_cells(&row, y, (uint8_t)scope->tolerance, cells);
    }
    blitref_error_row_free(&row);
    conclude(comparison, depth, difference);
    return difference->differing_pixels ? blitref_regions_find(cells, difference, err) : BLITREF_OK;
}

blitref_status blitref_comparison_measure(const blitref_comparison *comparison,
                                          blitref_difference *difference, blitref_error *err) {
    *difference = (blitref_difference){0};
    blitref_error_cells cells;
    BLITREF_TRY(blitref_error_cells_create(comparison->scope->box, &cells, err));
    const blitref_status status = scan(comparison, &cells, difference, err);
    free(cells.items);
    return status;
}

blitref_status blitref_scope_for_pair(const blitref_image *reference, const blitref_image *capture,
                                      const blitref_compare_options *options, blitref_scope *scope,
                                      blitref_error *err) {
    BLITREF_TRY(blitref_image_check(reference, "reference", err));
    BLITREF_TRY(blitref_image_check(capture, "capture", err));
    if (reference->width != capture->width || reference->height != capture->height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the reference is %dx%d and the capture %dx%d",
                            reference->width, reference->height, capture->width, capture->height);
    return blitref_scope_create(options, reference->width, reference->height, scope, err);
}

blitref_status blitref_compare_images(const blitref_image *reference, const blitref_image *capture,
                                      const blitref_compare_options *options, blitref_difference *difference,
                                      blitref_error *err) {
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_for_pair(reference, capture, options, &scope, err));
    const blitref_status status = blitref_comparison_measure(
        &(blitref_comparison){&scope, reference, reference, capture}, difference, err);
    blitref_scope_free(&scope);
    return status;
}
