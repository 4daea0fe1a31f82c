#include "verify/experiment/bench.h"

#include "verify/experiment/sieve.h"

#include <stdlib.h>
#include <string.h>

enum {
    PATCH_WIDTH = 64,
    RETRY_BANDS = 16,
    LAYERS_WORTH_KEEPING = 6, /* the bounds of fewer are quicker to work out than to keep */
};

void blitref_bench_free(blitref_bench *bench) {
    blitref_stack_free(&bench->band);
    blitref_stack_free(&bench->patch);
    free(bench->drawn);
    free(bench->seen);
    free(bench->rounded);
    free(bench->doubtful);
    *bench = (blitref_bench){0};
}

blitref_status blitref_bench_furnish(blitref_bench *bench, const blitref_scene *scene, blitref_error *err) {
    if (bench->drawn)
        return BLITREF_OK;
    bench->drawn = malloc((size_t)4 * BLITREF_BAND_PIXELS);
    bench->seen = malloc((size_t)4 * BLITREF_BAND_PIXELS);
    bench->rounded = malloc((size_t)4 * BLITREF_BAND_PIXELS);
    bench->doubtful = malloc(BLITREF_BAND_PIXELS * sizeof *bench->doubtful);
    if (bench->drawn && bench->seen && bench->rounded && bench->doubtful &&
        blitref_stack_create(&bench->band, scene, err) == BLITREF_OK &&
        blitref_stack_create(&bench->patch, scene, err) == BLITREF_OK)
        return BLITREF_OK;
    blitref_bench_free(bench);
    return blitref_fail_memory(err);
}

blitref_image blitref_bench_view(blitref_bench *bench, const blitref_image *frame, blitref_box band) {
    const blitref_image part = blitref_image_part(frame, band);
    if (part.format != BLITREF_RGB)
        return part;
    const blitref_image wide = {bench->seen, band.width, band.height};
    blitref_image_convert(&wide, &part);
    return wide;
}

/* NULL where bounds are not kept. */
static blitref_known_range *known_at(const blitref_bench *bench, const blitref_scan *scan, blitref_point at) {
    const bool keeps = scan->known && bench->band.count >= LAYERS_WORTH_KEEPING;
    return keeps ? &scan->known[(ptrdiff_t)at.y * scan->scope->width + at.x] : NULL;
}

static inline bool is_set(const blitref_known_range *known) {
    return known && known->high.a > 0;
}

static inline bool holds(const blitref_known_range *known, blitref_color seen, int32_t slack) {
    return is_set(known) && blitref_range_miss((blitref_range){255 - blitref_lanes_of(known->below_white),
                                                               blitref_lanes_of(known->high)},
                                               seen) <= slack;
}

/* `patch` is the box that the bench's small stack holds. */
static int32_t miss_bounds(blitref_bench *bench, const blitref_scan *scan, blitref_point at,
                           blitref_color seen, blitref_box *patch) {
    blitref_known_range *known = known_at(bench, scan, at);
    if (holds(known, seen, blitref_scan_slack(scan, at.x, at.y)))
        return 0;
    if (at.y != patch->y || at.x >= patch->x + patch->width) {
        *patch = (blitref_box){at.x, at.y, PATCH_WIDTH, 1};
        blitref_stack_narrow(&bench->patch, &bench->band, *patch);
    }
    blitref_bounds bounds;
    blitref_stack_bounds(&bench->patch, at.x, at.y, &bounds);
    if (known)
        *known = (blitref_known_range){blitref_lanes_color(255 - bounds.ranges[0].low),
                                       blitref_lanes_color(bounds.ranges[0].high)};
    return blitref_display_miss(&scan->draft->display, &bounds, seen).levels;
}

/* Where earlier scans needed the bounds of many pixels, those are a quicker way to a pass than drawing. */
static bool passes_by_known_bounds(blitref_bench *bench, const blitref_sieve *sieve) {
    const blitref_scan *scan = sieve->scan;
    const blitref_box band = sieve->band;
    const blitref_known_range *middle =
        known_at(bench, scan, (blitref_point){band.x, band.y + band.height / 2});
    int32_t set = 0;
    for (int32_t x = 0; middle && x < band.width; x++)
        set += is_set(middle + x);
    if (set <= band.width / 8)
        return false;
    blitref_box patch = {0};
    for (int32_t y = 0; y < band.height; y++)
        for (int32_t x = 0; x < band.width; x++) {
            const blitref_point at = {band.x + x, band.y + y};
            const blitref_color seen = blitref_image_read(&sieve->seen, x, y);
            if (miss_bounds(bench, scan, at, seen, &patch) > blitref_scan_slack(scan, at.x, at.y))
                return false;
        }
    return true;
}

static void settle(blitref_bench *bench, const blitref_scan *scan, const blitref_sieve *sieve) {
    blitref_box patch = {0};
    for (size_t i = 0; i < sieve->count && !blitref_tally_full(&bench->tally, scan); i++) {
        const blitref_point in_band = blitref_sieve_point(sieve, i);
        const blitref_point at = {sieve->band.x + in_band.x, sieve->band.y + in_band.y};
        const uint8_t *seen = blitref_image_at(&sieve->seen, in_band.x, in_band.y);
        blitref_tally_record(
            &bench->tally, scan, at.x, at.y,
            scan->exact ? blitref_pixel_distance(seen, blitref_image_at(&sieve->drawn, in_band.x, in_band.y))
                        : miss_bounds(bench, scan, at, blitref_pixel_read(seen, sieve->seen.format), &patch));
    }
}

/* Lists the pixels that are neither what an arithmetic draws nor a GPU's rounding of that. */
static blitref_status sift(blitref_bench *bench, blitref_sieve *sieve, blitref_cpu cpu, blitref_error *err) {
    const blitref_scan *scan = sieve->scan;
    blitref_stack *stack = &bench->band;
    /* Only the scene's own arithmetic can show that the match is exact. */
    const blitref_arithmetic first =
        scan->exact || !bench->tally.inexact ? scan->draft->canvas.arithmetic : bench->likelier;
    BLITREF_TRY(blitref_stack_draw(stack, sieve->band, first, cpu, &sieve->drawn, err));
    const size_t first_runs = blitref_sieve_trim(sieve, first != BLITREF_ROUND);
    bench->tally.inexact |= first_runs > 0;
    if (first_runs == 0 || scan->exact) {
        blitref_sieve_fill(sieve, NULL);
        return BLITREF_OK;
    }
    if (first != BLITREF_ROUND)
        BLITREF_TRY(blitref_stack_draw(stack, sieve->band, BLITREF_ROUND, cpu, &sieve->drawn, err));
    const blitref_image rounded = {bench->rounded, sieve->band.width, sieve->band.height};
    const bool as_drawn = !scan->draft->display.altered;
    if (as_drawn)
        BLITREF_TRY(blitref_stack_mark_rounding(stack, sieve->band, cpu, &rounded, err));
    const size_t runs = blitref_sieve_fill(sieve, as_drawn ? &rounded : NULL);
    bench->likelier = runs < first_runs ? BLITREF_ROUND : first;
    /* A drawing costs about as much as the bounds of one pixel in this many. */
    const size_t worth = (size_t)blitref_box_area(sieve->band) / 64, before = sieve->count;
    if (before > worth && bench->futile_bands++ % RETRY_BANDS == 0) {
        BLITREF_TRY(blitref_stack_draw(stack, sieve->band, BLITREF_TRUNCATE, cpu, &sieve->drawn, err));
        blitref_sieve_again(sieve);
        bench->futile_bands = before - sieve->count < worth;
    }
    return BLITREF_OK;
}

blitref_status blitref_bench_scan(blitref_bench *bench, blitref_cpu cpu, const blitref_scan *scan,
                                  const blitref_image *frame, blitref_box band, blitref_error *err) {
    for (int32_t y = band.y; scan->misses && y < band.y + band.height; y++)
        memset(scan->misses + (ptrdiff_t)y * scan->scope->width + band.x, 0, (size_t)band.width);
    blitref_sieve sieve = {scan, band, blitref_bench_view(bench, frame, band), .doubtful = bench->doubtful};
    sieve.drawn = (blitref_image){bench->drawn, band.width, band.height, .format = sieve.seen.format};
    blitref_stack_gather(&bench->band, scan->draft, band);
    if (passes_by_known_bounds(bench, &sieve))
        return BLITREF_OK;
    if (scan->exact || blitref_stack_drawable(&bench->band))
        BLITREF_TRY(sift(bench, &sieve, cpu, err));
    else
        blitref_sieve_list_all(&sieve);
    settle(bench, scan, &sieve);
    return BLITREF_OK;
}
