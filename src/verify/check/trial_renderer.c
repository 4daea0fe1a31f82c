#include "verify/check/trial_renderer.h"

#include "verify/check/prefilter.h"

#include <stdlib.h>
#include <string.h>

enum {
    PATCH_WIDTH = 64,
    RETRY_BANDS = 16,
    LAYERS_WORTH_KEEPING = 6, /* the bounds of fewer are quicker to work out than to keep */
};

void blitref_trial_renderer_free(blitref_trial_renderer *renderer) {
    blitref_layer_stack_free(&renderer->band);
    blitref_layer_stack_free(&renderer->patch);
    free(renderer->drawn);
    free(renderer->seen);
    free(renderer->rounded);
    free(renderer->doubtful);
    *renderer = (blitref_trial_renderer){0};
}

blitref_status blitref_trial_renderer_reserve(blitref_trial_renderer *renderer, const blitref_scene *scene,
                                              blitref_error *err) {
    if (renderer->drawn)
        return BLITREF_OK;
    renderer->drawn = malloc((size_t)4 * BLITREF_BAND_PIXELS);
    renderer->seen = malloc((size_t)4 * BLITREF_BAND_PIXELS);
    renderer->rounded = malloc((size_t)4 * BLITREF_BAND_PIXELS);
    renderer->doubtful = malloc(BLITREF_BAND_PIXELS * sizeof *renderer->doubtful);
    if (renderer->drawn && renderer->seen && renderer->rounded && renderer->doubtful &&
        blitref_layer_stack_create(&renderer->band, scene, err) == BLITREF_OK &&
        blitref_layer_stack_create(&renderer->patch, scene, err) == BLITREF_OK)
        return BLITREF_OK;
    blitref_trial_renderer_free(renderer);
    return blitref_fail_memory(err);
}

blitref_image blitref_trial_renderer_view(blitref_trial_renderer *renderer, const blitref_image *frame,
                                          blitref_box band) {
    const blitref_image part = blitref_image_part(frame, band);
    if (part.format != BLITREF_RGB)
        return part;
    const blitref_image wide = {renderer->seen, band.width, band.height};
    blitref_image_convert(&wide, &part);
    return wide;
}

/* NULL where bounds are not kept. */
static blitref_known_range *known_at(const blitref_trial_renderer *renderer, const blitref_scan *scan,
                                     blitref_point at) {
    const bool keeps = scan->known && renderer->band.count >= LAYERS_WORTH_KEEPING;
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

/* `patch` is the box that the renderer's small stack holds. */
static int32_t miss_bounds(blitref_trial_renderer *renderer, const blitref_scan *scan, blitref_point at,
                           blitref_color seen, blitref_box *patch) {
    blitref_known_range *known = known_at(renderer, scan, at);
    if (holds(known, seen, blitref_scan_slack(scan, at.x, at.y)))
        return 0;
    if (at.y != patch->y || at.x >= patch->x + patch->width) {
        *patch = (blitref_box){at.x, at.y, PATCH_WIDTH, 1};
        blitref_layer_stack_narrow(&renderer->patch, &renderer->band, *patch);
    }
    blitref_bounds bounds;
    const int64_t work = blitref_layer_stack_bounds(&renderer->patch, at.x, at.y, &bounds);
    if (known)
        *known = (blitref_known_range){blitref_lanes_color(255 - bounds.ranges[0].low),
                                       blitref_lanes_color(bounds.ranges[0].high)};
    const int32_t levels = blitref_display_miss(&scan->trial_scene->display, &bounds, seen).levels;
    renderer->tally.work += work;
    renderer->tally.work_on_wrong += levels > blitref_scan_slack(scan, at.x, at.y) ? work : 0;
    return levels;
}

/* Where earlier scans needed the bounds of many pixels, those are a quicker way to a pass than drawing. */
static bool passes_by_known_bounds(blitref_trial_renderer *renderer, const blitref_prefilter *prefilter) {
    const blitref_scan *scan = prefilter->scan;
    const blitref_box band = prefilter->band;
    const blitref_known_range *middle =
        known_at(renderer, scan, (blitref_point){band.x, band.y + band.height / 2});
    int32_t set = 0;
    for (int32_t x = 0; middle && x < band.width; x++)
        set += is_set(middle + x);
    if (set <= band.width / 8)
        return false;
    blitref_box patch = {0};
    for (int32_t y = 0; y < band.height; y++)
        for (int32_t x = 0; x < band.width; x++) {
            const blitref_point at = {band.x + x, band.y + y};
            const blitref_color seen = blitref_image_read(&prefilter->seen, x, y);
            if (miss_bounds(renderer, scan, at, seen, &patch) > blitref_scan_slack(scan, at.x, at.y))
                return false;
        }
    return true;
}

static void settle(blitref_trial_renderer *renderer, const blitref_scan *scan,
                   const blitref_prefilter *prefilter) {
    blitref_box patch = {0};
    for (size_t i = 0; i < prefilter->count && !blitref_tally_full(&renderer->tally, scan); i++) {
        const blitref_point in_band = blitref_prefilter_point(prefilter, i);
        const blitref_point at = {prefilter->band.x + in_band.x, prefilter->band.y + in_band.y};
        const uint8_t *seen = blitref_image_at(&prefilter->seen, in_band.x, in_band.y);
        blitref_tally_record(
            &renderer->tally, scan, at.x, at.y,
            scan->exact
                ? blitref_pixel_distance(seen, blitref_image_at(&prefilter->drawn, in_band.x, in_band.y))
                : miss_bounds(renderer, scan, at, blitref_pixel_read(seen, prefilter->seen.format), &patch));
    }
}

/* Lists the pixels that are neither what an arithmetic draws nor a GPU's rounding of that. */
static blitref_status run_prefilter(blitref_trial_renderer *renderer, blitref_prefilter *prefilter,
                                    blitref_cpu cpu, blitref_error *err) {
    const blitref_scan *scan = prefilter->scan;
    blitref_layer_stack *stack = &renderer->band;
    /* Only the scene's own arithmetic can show that the match is exact. */
    const blitref_arithmetic first =
        scan->exact || !renderer->tally.inexact ? scan->trial_scene->canvas.arithmetic : renderer->likelier;
    BLITREF_TRY(blitref_layer_stack_draw(stack, prefilter->band, first, cpu, &prefilter->drawn, err));
    const size_t first_runs = blitref_prefilter_trim(prefilter, first != BLITREF_ROUND);
    renderer->tally.inexact |= first_runs > 0;
    if (first_runs == 0 || scan->exact) {
        blitref_prefilter_fill(prefilter, NULL);
        return BLITREF_OK;
    }
    if (first != BLITREF_ROUND)
        BLITREF_TRY(
            blitref_layer_stack_draw(stack, prefilter->band, BLITREF_ROUND, cpu, &prefilter->drawn, err));
    const blitref_image rounded = {renderer->rounded, prefilter->band.width, prefilter->band.height};
    const bool as_drawn = !scan->trial_scene->display.altered;
    if (as_drawn)
        BLITREF_TRY(blitref_layer_stack_mark_rounding(stack, prefilter->band, cpu, &rounded, err));
    const size_t runs = blitref_prefilter_fill(prefilter, as_drawn ? &rounded : NULL);
    renderer->likelier = runs < first_runs ? BLITREF_ROUND : first;
    /* A drawing costs about as much as the bounds of one pixel in this many. */
    const size_t worth = (size_t)blitref_box_area(prefilter->band) / 64, before = prefilter->count;
    if (before > worth && renderer->futile_bands++ % RETRY_BANDS == 0) {
        BLITREF_TRY(
            blitref_layer_stack_draw(stack, prefilter->band, BLITREF_TRUNCATE, cpu, &prefilter->drawn, err));
        blitref_prefilter_again(prefilter);
        renderer->futile_bands = before - prefilter->count < worth;
    }
    return BLITREF_OK;
}

blitref_status blitref_trial_renderer_scan(blitref_trial_renderer *renderer, blitref_cpu cpu,
                                           const blitref_scan *scan, const blitref_image *frame,
                                           blitref_box band, blitref_error *err) {
    for (int32_t y = band.y; scan->misses && y < band.y + band.height; y++)
        memset(scan->misses + (ptrdiff_t)y * scan->scope->width + band.x, 0, (size_t)band.width);
    blitref_prefilter prefilter = {scan, band, blitref_trial_renderer_view(renderer, frame, band),
                                   .doubtful = renderer->doubtful};
    prefilter.drawn =
        (blitref_image){renderer->drawn, band.width, band.height, .format = prefilter.seen.format};
    blitref_layer_stack_gather(&renderer->band, scan->trial_scene, band);
    /* Drawing a pixel costs far less than its bounds. */
    for (size_t i = 0; i < renderer->band.count; i++)
        renderer->tally.work +=
            8 +
            blitref_box_area(blitref_box_intersect(band, renderer->band.trial_elements[i]->layer.box)) / 16;
    if (passes_by_known_bounds(renderer, &prefilter))
        return BLITREF_OK;
    if (scan->exact || blitref_layer_stack_drawable(&renderer->band))
        BLITREF_TRY(run_prefilter(renderer, &prefilter, cpu, err));
    else
        blitref_prefilter_list_all(&prefilter);
    settle(renderer, scan, &prefilter);
    return BLITREF_OK;
}
