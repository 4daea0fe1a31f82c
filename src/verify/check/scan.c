#include "verify/check/scan.h"

#include "base/engine.h"
#include "verify/check/prefilter.h"

#include <stdlib.h>

enum {
    LOSSY_ROWS = 32,
    PIXELS_FOR_THREADS = 4 * BLITREF_BAND_PIXELS,
    DISTANCE_PIXELS = 1 << 16,
};

enum { LOW, HIGH, NEAREST };

blitref_status blitref_scanner_create(blitref_scanner *scanner, const blitref_scene *scene,
                                      blitref_engine engine, blitref_error *err) {
    *scanner = (blitref_scanner){engine, scene, calloc((size_t)engine.threads, sizeof *scanner->renderers)};
    return scanner->renderers ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_scanner_free(blitref_scanner *scanner) {
    for (int32_t i = 0; scanner->renderers && i < scanner->engine.threads; i++)
        blitref_trial_renderer_free(&scanner->renderers[i]);
    free(scanner->renderers);
    for (size_t i = 0; i < BLITREF_COUNT(scanner->lossy); i++)
        blitref_image_free(&scanner->lossy[i]);
}

static blitref_box band_of(blitref_box box, int32_t rows, size_t index) {
    return blitref_box_intersect(box, (blitref_box){box.x, box.y + (int32_t)index * rows, box.width, rows});
}

blitref_box blitref_scan_reach(const blitref_scan *scan, blitref_box box) {
    const blitref_loss *loss = &scan->frame->loss;
    if (!loss->nearest || blitref_box_empty(box))
        return box;
    const int32_t block = blitref_max(loss->block, 1);
    box = blitref_box_between(box.x / block * block, box.y / block * block,
                              (box.x + box.width + block - 1) / block * block,
                              (box.y + box.height + block - 1) / block * block);
    box = blitref_box_intersect(box, blitref_trial_scene_frame(scan->trial_scene));
    return loss->reach ? loss->reach(loss->context, box) : box;
}

blitref_status blitref_scanner_draw(blitref_scanner *scanner, const blitref_trial_scene *trial_scene,
                                    blitref_box box, const blitref_image *target, blitref_error *err) {
    blitref_trial_renderer *renderer = scanner->renderers;
    BLITREF_TRY(blitref_trial_renderer_reserve(renderer, scanner->scene, err));
    const blitref_image part = blitref_image_part(target, box);
    blitref_layer_stack_gather(&renderer->band, trial_scene, box);
    return blitref_layer_stack_draw(&renderer->band, box, trial_scene->canvas.arithmetic, scanner->engine.cpu,
                                    &part, err);
}

/* What is asked of the loss for the pixels of `box`. */
static blitref_box loss_box(const blitref_scan *scan, blitref_box box) {
    return scan->frame->loss.reach ? box : blitref_scan_reach(scan, box);
}

static void scan_within_ranges(blitref_scanner *scanner, const blitref_scan *scan, blitref_box box) {
    const blitref_loss *loss = &scan->frame->loss;
    blitref_trial_renderer *renderer = scanner->renderers;
    const blitref_image *low = &scanner->lossy[LOW], *high = &scanner->lossy[HIGH],
                        *nearest = &scanner->lossy[NEAREST];
    blitref_layer_stack_draw_bounds(&renderer->band, scan->trial_scene, blitref_scan_reach(scan, box), low,
                                    high);
    loss->nearest_within(loss->context, low, high, loss_box(scan, box), nearest);
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const uint8_t *least = blitref_image_at(low, x, y), *most = blitref_image_at(high, x, y);
            const uint8_t *seen = blitref_image_at(nearest, x, y);
            int32_t levels = 0;
            for (size_t channel = 0; channel < 3 && blitref_scope_sees(scan->scope, x, y); channel++)
                levels = blitref_max(
                    levels, blitref_max(least[channel] - seen[channel], seen[channel] - most[channel]));
            blitref_tally_record(&renderer->tally, scan, x, y, levels);
        }
}

/* The loss is taken out towards the drawing, which is quick, and where that leaves doubt towards the bounds.
 */
static blitref_status scan_lossy_band(blitref_scanner *scanner, const blitref_scan *scan, blitref_box band,
                                      blitref_error *err) {
    const blitref_loss *loss = &scan->frame->loss;
    blitref_trial_renderer *renderer = scanner->renderers;
    const blitref_tally before = renderer->tally;
    renderer->tally.box = (blitref_box){0};
    blitref_scan whole = *scan;
    whole.cost_limit = whole.wrong_limit = 0;
    BLITREF_TRY(blitref_scanner_draw(scanner, scan->trial_scene, blitref_scan_reach(scan, band),
                                     &scanner->lossy[LOW], err));
    loss->nearest(loss->context, &scanner->lossy[LOW], loss_box(scan, band), &scanner->lossy[NEAREST]);
    const int32_t rows = BLITREF_BAND_PIXELS / band.width;
    for (size_t i = 0; (int32_t)i * rows < band.height; i++)
        BLITREF_TRY(blitref_trial_renderer_scan(renderer, scanner->engine.cpu, &whole,
                                                &scanner->lossy[NEAREST], band_of(band, rows, i), err));
    const blitref_box doubt = renderer->tally.box;
    renderer->tally.box = blitref_box_union(doubt, before.box);
    if (loss->nearest_within && !scan->exact && !blitref_box_empty(doubt)) {
        renderer->tally = before;
        scan_within_ranges(scanner, scan, doubt);
    }
    return BLITREF_OK;
}

typedef struct job {
    blitref_scanner *scanner;
    const blitref_scan *scan;
    blitref_box box;
    int32_t rows;
} job;

static blitref_status run_band(void *context, size_t index, int32_t thread, blitref_error *err) {
    const job *j = context;
    blitref_trial_renderer *renderer = &j->scanner->renderers[thread];
    const blitref_box band = band_of(j->box, j->rows, index);
    BLITREF_TRY(blitref_trial_renderer_reserve(renderer, j->scanner->scene, err));
    if (j->scan->frame->loss.nearest)
        return scan_lossy_band(j->scanner, j->scan, band, err);
    return blitref_trial_renderer_scan(renderer, j->scanner->engine.cpu, j->scan, &j->scan->frame->image,
                                       band, err);
}

blitref_status blitref_scan_run(blitref_scanner *scanner, const blitref_scan *scan, blitref_tally *tally,
                                blitref_error *err) {
    *tally = (blitref_tally){0};
    const blitref_box box = blitref_box_intersect(scan->box, scan->scope->box);
    if (blitref_box_empty(box))
        return BLITREF_OK;
    const bool lossy = scan->frame->loss.nearest != NULL;
    for (size_t i = 0; lossy && i < BLITREF_COUNT(scanner->lossy); i++)
        if (!scanner->lossy[i].pixels)
            BLITREF_TRY(blitref_image_create(scan->scope->width, scan->scope->height, BLITREF_RGBA,
                                             &scanner->lossy[i], err));
    job j = {scanner, scan, box, lossy ? LOSSY_ROWS : BLITREF_BAND_PIXELS / box.width};
    const size_t bands = (size_t)((box.height + j.rows - 1) / j.rows);
    const bool alone =
        lossy || scan->cost_limit > 0 || scan->wrong_limit > 0 || blitref_box_area(box) < PIXELS_FOR_THREADS;
    const int32_t threads = alone ? 1 : scanner->engine.threads;
    for (int32_t i = 0; i < threads; i++) {
        scanner->renderers[i].tally =
            (blitref_tally){.inexact = lossy || scan->trial_scene->mistake_count > 0};
        scanner->renderers[i].likelier = scan->trial_scene->canvas.arithmetic;
        scanner->renderers[i].futile_bands = 0;
    }
    if (threads > 1)
        BLITREF_TRY(blitref_parallel_for(bands, threads, run_band, &j, NULL, err));
    for (size_t i = 0; threads == 1 && i < bands && !blitref_tally_full(&scanner->renderers->tally, scan);
         i++)
        BLITREF_TRY(run_band(&j, i, 0, err));
    *tally = scanner->renderers->tally;
    for (int32_t i = 1; i < threads; i++)
        blitref_tally_add(tally, &scanner->renderers[i].tally);
    return BLITREF_OK;
}

blitref_status blitref_scan_distance(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                     blitref_error *err) {
    blitref_trial_renderer *renderer = scanner->renderers;
    BLITREF_TRY(blitref_trial_renderer_reserve(renderer, scanner->scene, err));
    const blitref_box box = blitref_box_intersect(scan->box, scan->scope->box);
    const int32_t rows = 2;
    const size_t step = (size_t)(blitref_box_area(box) / DISTANCE_PIXELS) + 1;
    int64_t sums[2] = {0};
    for (size_t i = 0; (int32_t)i * rows < box.height; i += step) {
        const blitref_box band = band_of(box, rows, i);
        blitref_prefilter prefilter = {scan, band,
                                       blitref_trial_renderer_view(renderer, &scan->frame->image, band)};
        prefilter.drawn =
            (blitref_image){renderer->drawn, band.width, band.height, .format = prefilter.seen.format};
        blitref_layer_stack_gather(&renderer->band, scan->trial_scene, band);
        for (blitref_arithmetic arithmetic = BLITREF_TRUNCATE; arithmetic <= BLITREF_ROUND; arithmetic++) {
            BLITREF_TRY(blitref_layer_stack_draw(&renderer->band, band, arithmetic, scanner->engine.cpu,
                                                 &prefilter.drawn, err));
            sums[arithmetic] += blitref_prefilter_distance(&prefilter);
        }
    }
    *distance = sums[0] < sums[1] ? sums[0] : sums[1];
    return BLITREF_OK;
}

blitref_status blitref_scan_residue(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                    blitref_error *err) {
    const blitref_loss *loss = &scan->frame->loss;
    const blitref_box box = blitref_box_intersect(scan->box, scan->scope->box);
    *distance = 0;
    if (blitref_box_empty(box))
        return BLITREF_OK;
    const blitref_image *drawn = &scanner->lossy[LOW], *nearest = &scanner->lossy[NEAREST];
    const blitref_box reach = blitref_scan_reach(scan, box);
    const blitref_image part = blitref_image_part(drawn, reach);
    const blitref_prefilter prefilter = {scan, box, blitref_image_part(nearest, box),
                                         blitref_image_part(drawn, box)};
    blitref_layer_stack_gather(&scanner->renderers->band, scan->trial_scene, reach);
    *distance = INT64_MAX;
    for (blitref_arithmetic arithmetic = BLITREF_TRUNCATE; arithmetic <= BLITREF_ROUND; arithmetic++) {
        BLITREF_TRY(blitref_layer_stack_draw(&scanner->renderers->band, reach, arithmetic,
                                             scanner->engine.cpu, &part, err));
        loss->nearest(loss->context, drawn, loss_box(scan, box), nearest);
        const int64_t sum = blitref_prefilter_distance(&prefilter);
        *distance = sum < *distance ? sum : *distance;
    }
    return BLITREF_OK;
}
