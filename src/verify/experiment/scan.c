#include "verify/experiment/scan.h"

#include "base/engine.h"
#include "verify/experiment/sieve.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAND_PIXELS = 2 * BLITREF_MAX_SIDE, /* a band and its frame stay in the second cache */
    LOSSY_ROWS = 32,
    PATCH_WIDTH = 64,
    RETRY_BANDS = 16,
    LAYERS_WORTH_KEEPING = 6, /* the bounds of fewer are quicker to work out than to keep */
    PIXELS_FOR_THREADS = 4 * BAND_PIXELS,
    DISTANCE_PIXELS = 1 << 16,
};

enum { LOW, HIGH, NEAREST };

blitref_status blitref_scanner_create(blitref_scanner *scanner, const blitref_scene *scene,
                                      blitref_engine engine, blitref_error *err) {
    *scanner = (blitref_scanner){engine, scene, calloc((size_t)engine.threads, sizeof *scanner->benches)};
    return scanner->benches ? BLITREF_OK : blitref_fail_memory(err);
}

static void clear_bench(blitref_bench *bench) {
    blitref_stack_free(&bench->band);
    blitref_stack_free(&bench->patch);
    free(bench->drawn);
    free(bench->seen);
    free(bench->rounded);
    free(bench->doubtful);
    *bench = (blitref_bench){0};
}

void blitref_scanner_free(blitref_scanner *scanner) {
    for (int32_t i = 0; scanner->benches && i < scanner->engine.threads; i++)
        clear_bench(&scanner->benches[i]);
    free(scanner->benches);
    for (size_t i = 0; i < BLITREF_COUNT(scanner->lossy); i++)
        blitref_image_free(&scanner->lossy[i]);
}

static blitref_status furnish(blitref_bench *bench, const blitref_scene *scene, blitref_error *err) {
    if (bench->drawn)
        return BLITREF_OK;
    bench->drawn = malloc((size_t)4 * BAND_PIXELS);
    bench->seen = malloc((size_t)4 * BAND_PIXELS);
    bench->rounded = malloc((size_t)4 * BAND_PIXELS);
    bench->doubtful = malloc(BAND_PIXELS * sizeof *bench->doubtful);
    if (bench->drawn && bench->seen && bench->rounded && bench->doubtful &&
        blitref_stack_create(&bench->band, scene, err) == BLITREF_OK &&
        blitref_stack_create(&bench->patch, scene, err) == BLITREF_OK)
        return BLITREF_OK;
    clear_bench(bench);
    return blitref_fail_memory(err);
}

static blitref_box band_of(blitref_box box, int32_t rows, size_t index) {
    return blitref_box_intersect(box, (blitref_box){box.x, box.y + (int32_t)index * rows, box.width, rows});
}

/* A band of the frame, with four bytes a pixel. */
static blitref_image view(blitref_bench *bench, const blitref_image *frame, blitref_box band) {
    const blitref_image part = blitref_image_part(frame, band);
    if (part.format != BLITREF_RGB)
        return part;
    const blitref_image wide = {bench->seen, band.width, band.height};
    blitref_image_convert(&wide, &part);
    return wide;
}

/* `levels` is how far the pixel lies outside its bounds. */
static void record(const blitref_scan *scan, blitref_tally *tally, int32_t x, int32_t y, int32_t levels) {
    levels = blitref_max(levels - blitref_scan_slack(scan, x, y), 0);
    if (scan->misses)
        scan->misses[(ptrdiff_t)y * scan->scope->width + x] = (uint8_t)levels;
    if (levels == 0)
        return;
    tally->wrong++;
    tally->cost += blitref_miss_cost(levels);
    tally->squared += levels * levels;
    tally->worst = blitref_max(tally->worst, levels);
    tally->box = blitref_box_union(tally->box, (blitref_box){x, y, 1, 1});
    /* Each wrong pixel has about the same chance to stay. */
    const uint64_t slot =
        (((uint64_t)tally->wrong * 0x9e3779b97f4a7c15) >> 32) * (uint64_t)tally->wrong >> 32;
    if (tally->example_count < BLITREF_MAX_EXAMPLES)
        tally->examples[tally->example_count++] = (blitref_point){x, y};
    else if (slot < BLITREF_MAX_EXAMPLES)
        tally->examples[slot] = (blitref_point){x, y};
}

static bool at_limit(const blitref_scan *scan, const blitref_tally *tally) {
    return (scan->cost_limit > 0 && tally->cost >= scan->cost_limit) ||
           (scan->wrong_limit > 0 && tally->wrong >= scan->wrong_limit);
}

/* `patch` is the box that the bench's small stack holds. */
static int32_t miss_bounds(blitref_bench *bench, const blitref_scan *scan, blitref_point at,
                           blitref_color seen, blitref_box *patch) {
    blitref_known_range *known = scan->known && bench->band.count >= LAYERS_WORTH_KEEPING
                                     ? &scan->known[(ptrdiff_t)at.y * scan->scope->width + at.x]
                                     : NULL;
    if (known) {
        const blitref_range range = {255 - blitref_lanes_of(known->below_white),
                                     blitref_lanes_of(known->high)};
        if (range.high[BLITREF_ALPHA_LANE] > 0 &&
            blitref_range_miss(range, seen) <= blitref_scan_slack(scan, at.x, at.y))
            return 0;
    }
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

static void settle(blitref_bench *bench, const blitref_scan *scan, const blitref_sieve *sieve) {
    blitref_box patch = {0};
    for (size_t i = 0; i < sieve->count && !at_limit(scan, &bench->tally); i++) {
        const blitref_point in_band = blitref_sieve_point(sieve, i);
        const blitref_point at = {sieve->band.x + in_band.x, sieve->band.y + in_band.y};
        const uint8_t *seen = blitref_image_at(&sieve->seen, in_band.x, in_band.y);
        record(scan, &bench->tally, at.x, at.y,
               scan->exact
                   ? blitref_pixel_distance(seen, blitref_image_at(&sieve->drawn, in_band.x, in_band.y))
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

static blitref_status scan_band(const blitref_scanner *scanner, blitref_bench *bench,
                                const blitref_scan *scan, const blitref_image *frame, blitref_box band,
                                blitref_error *err) {
    for (int32_t y = band.y; scan->misses && y < band.y + band.height; y++)
        memset(scan->misses + (ptrdiff_t)y * scan->scope->width + band.x, 0, (size_t)band.width);
    blitref_sieve sieve = {scan, band, view(bench, frame, band), .doubtful = bench->doubtful};
    sieve.drawn = (blitref_image){bench->drawn, band.width, band.height, .format = sieve.seen.format};
    blitref_stack_gather(&bench->band, scan->draft, band);
    if (scan->exact || blitref_stack_drawable(&bench->band))
        BLITREF_TRY(sift(bench, &sieve, scanner->engine.cpu, err));
    else
        blitref_sieve_list_all(&sieve);
    settle(bench, scan, &sieve);
    return BLITREF_OK;
}

blitref_box blitref_scan_reach(const blitref_scan *scan, blitref_box box) {
    const blitref_loss *loss = &scan->frame->loss;
    if (!loss->nearest || blitref_box_empty(box))
        return box;
    const int32_t block = blitref_max(loss->block, 1);
    box = blitref_box_between(box.x / block * block, box.y / block * block,
                              (box.x + box.width + block - 1) / block * block,
                              (box.y + box.height + block - 1) / block * block);
    box = blitref_box_intersect(box, blitref_draft_frame(scan->draft));
    return loss->reach ? loss->reach(loss->context, box) : box;
}

blitref_status blitref_scanner_draw(blitref_scanner *scanner, const blitref_draft *draft, blitref_box box,
                                    const blitref_image *target, blitref_error *err) {
    blitref_bench *bench = scanner->benches;
    BLITREF_TRY(furnish(bench, scanner->scene, err));
    const blitref_image part = blitref_image_part(target, box);
    blitref_stack_gather(&bench->band, draft, box);
    return blitref_stack_draw(&bench->band, box, draft->canvas.arithmetic, scanner->engine.cpu, &part, err);
}

/* What is asked of the loss for the pixels of `box`. */
static blitref_box loss_box(const blitref_scan *scan, blitref_box box) {
    return scan->frame->loss.reach ? box : blitref_scan_reach(scan, box);
}

static void scan_within_ranges(blitref_scanner *scanner, const blitref_scan *scan, blitref_box box) {
    const blitref_loss *loss = &scan->frame->loss;
    blitref_bench *bench = scanner->benches;
    const blitref_image *low = &scanner->lossy[LOW], *high = &scanner->lossy[HIGH],
                        *nearest = &scanner->lossy[NEAREST];
    blitref_stack_draw_bounds(&bench->band, scan->draft, blitref_scan_reach(scan, box), low, high);
    loss->nearest_within(loss->context, low, high, loss_box(scan, box), nearest);
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const uint8_t *least = blitref_image_at(low, x, y), *most = blitref_image_at(high, x, y);
            const uint8_t *seen = blitref_image_at(nearest, x, y);
            int32_t levels = 0;
            for (size_t channel = 0; channel < 3 && blitref_scope_sees(scan->scope, x, y); channel++)
                levels = blitref_max(
                    levels, blitref_max(least[channel] - seen[channel], seen[channel] - most[channel]));
            record(scan, &bench->tally, x, y, levels);
        }
}

/* The loss is taken out towards the drawing, which is quick, and where that leaves doubt towards the bounds.
 */
static blitref_status scan_lossy_band(blitref_scanner *scanner, const blitref_scan *scan, blitref_box band,
                                      blitref_error *err) {
    const blitref_loss *loss = &scan->frame->loss;
    blitref_bench *bench = scanner->benches;
    const blitref_tally before = bench->tally;
    bench->tally.box = (blitref_box){0};
    blitref_scan whole = *scan;
    whole.cost_limit = whole.wrong_limit = 0;
    BLITREF_TRY(blitref_scanner_draw(scanner, scan->draft, blitref_scan_reach(scan, band),
                                     &scanner->lossy[LOW], err));
    loss->nearest(loss->context, &scanner->lossy[LOW], loss_box(scan, band), &scanner->lossy[NEAREST]);
    const int32_t rows = BAND_PIXELS / band.width;
    for (size_t i = 0; (int32_t)i * rows < band.height; i++)
        BLITREF_TRY(scan_band(scanner, bench, &whole, &scanner->lossy[NEAREST], band_of(band, rows, i), err));
    const blitref_box doubt = bench->tally.box;
    bench->tally.box = blitref_box_union(doubt, before.box);
    if (loss->nearest_within && !scan->exact && !blitref_box_empty(doubt)) {
        bench->tally = before;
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
    blitref_bench *bench = &j->scanner->benches[thread];
    const blitref_box band = band_of(j->box, j->rows, index);
    BLITREF_TRY(furnish(bench, j->scanner->scene, err));
    if (j->scan->frame->loss.nearest)
        return scan_lossy_band(j->scanner, j->scan, band, err);
    return scan_band(j->scanner, bench, j->scan, &j->scan->frame->image, band, err);
}

static void merge(blitref_tally *sum, const blitref_tally *part) {
    sum->wrong += part->wrong;
    sum->cost += part->cost;
    sum->squared += part->squared;
    sum->worst = blitref_max(sum->worst, part->worst);
    sum->box = blitref_box_union(sum->box, part->box);
    sum->inexact |= part->inexact;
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
    job j = {scanner, scan, box, lossy ? LOSSY_ROWS : BAND_PIXELS / box.width};
    const size_t bands = (size_t)((box.height + j.rows - 1) / j.rows);
    const bool alone =
        lossy || scan->cost_limit > 0 || scan->wrong_limit > 0 || blitref_box_area(box) < PIXELS_FOR_THREADS;
    const int32_t threads = alone ? 1 : scanner->engine.threads;
    for (int32_t i = 0; i < threads; i++) {
        scanner->benches[i].tally = (blitref_tally){.inexact = lossy || scan->draft->mistake_count > 0};
        scanner->benches[i].likelier = scan->draft->canvas.arithmetic;
        scanner->benches[i].futile_bands = 0;
    }
    if (threads > 1)
        BLITREF_TRY(blitref_parallel_for(bands, threads, run_band, &j, NULL, err));
    for (size_t i = 0; threads == 1 && i < bands && !at_limit(scan, &scanner->benches->tally); i++)
        BLITREF_TRY(run_band(&j, i, 0, err));
    *tally = scanner->benches->tally;
    for (int32_t i = 1; i < threads; i++)
        merge(tally, &scanner->benches[i].tally);
    return BLITREF_OK;
}

blitref_status blitref_scan_distance(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                     blitref_error *err) {
    blitref_bench *bench = scanner->benches;
    BLITREF_TRY(furnish(bench, scanner->scene, err));
    const blitref_box box = blitref_box_intersect(scan->box, scan->scope->box);
    const int32_t rows = 2;
    const size_t step = (size_t)(blitref_box_area(box) / DISTANCE_PIXELS) + 1;
    int64_t sums[2] = {0};
    for (size_t i = 0; (int32_t)i * rows < box.height; i += step) {
        const blitref_box band = band_of(box, rows, i);
        blitref_sieve sieve = {scan, band, view(bench, &scan->frame->image, band)};
        sieve.drawn = (blitref_image){bench->drawn, band.width, band.height, .format = sieve.seen.format};
        blitref_stack_gather(&bench->band, scan->draft, band);
        for (blitref_arithmetic arithmetic = BLITREF_TRUNCATE; arithmetic <= BLITREF_ROUND; arithmetic++) {
            BLITREF_TRY(
                blitref_stack_draw(&bench->band, band, arithmetic, scanner->engine.cpu, &sieve.drawn, err));
            sums[arithmetic] += blitref_sieve_distance(&sieve);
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
    const blitref_sieve sieve = {scan, box, blitref_image_part(nearest, box), blitref_image_part(drawn, box)};
    blitref_stack_gather(&scanner->benches->band, scan->draft, reach);
    *distance = INT64_MAX;
    for (blitref_arithmetic arithmetic = BLITREF_TRUNCATE; arithmetic <= BLITREF_ROUND; arithmetic++) {
        BLITREF_TRY(
            blitref_stack_draw(&scanner->benches->band, reach, arithmetic, scanner->engine.cpu, &part, err));
        loss->nearest(loss->context, drawn, loss_box(scan, box), nearest);
        const int64_t sum = blitref_sieve_distance(&sieve);
        *distance = sum < *distance ? sum : *distance;
    }
    return BLITREF_OK;
}
