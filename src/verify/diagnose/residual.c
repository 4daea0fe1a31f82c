#include "verify/diagnose/residual.h"

#include "verify/diagnose/edits.h"
#include "verify/diagnose/work.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_residual_open(blitref_residual *residual, blitref_checker *checker,
                                     const blitref_observed *frame, double t, blitref_error *err) {
    const size_t pixels = (size_t)checker->scope.width * (size_t)checker->scope.height;
    *residual = (blitref_residual){.checker = checker,
                                   .trial_scene = &checker->trial_scene,
                                   .t = t,
                                   .work_limit = INT64_MAX,
                                   .first_misses = calloc(pixels, 1),
                                   .later_misses = calloc(pixels, 1),
                                   .err = err};
    residual->status = residual->first_misses && residual->later_misses
                           ? blitref_checker_scan(checker, frame, &residual->scan, err)
                           : blitref_fail_memory(err);
    residual->scan.exact = false;
    return residual->status;
}

blitref_status blitref_residual_open_sparse(blitref_residual *residual, const blitref_residual *whole) {
    const blitref_scope *all = whole->scan.scope;
    blitref_scope *few = &residual->sparse;
    BLITREF_TRY(blitref_residual_open(residual, whole->checker, whole->scan.frame, whole->t, whole->err));
    *few = *all;
    few->pixels = 0;
    few->outliers /= BLITREF_SPARSE_STEP;
    few->seen = calloc((size_t)all->width, (size_t)all->height);
    if (!few->seen)
        return residual->status = blitref_fail_memory(whole->err);
    /* Each row starts elsewhere, so that no column and no phase of a scaled sprite is left out. */
    for (int32_t y = 0; y < all->height; y++)
        for (int32_t x = 7 * y % BLITREF_SPARSE_STEP; x < all->width; x += BLITREF_SPARSE_STEP)
            if (blitref_scope_sees(all, x, y)) {
                few->seen[(ptrdiff_t)y * all->width + x] = 255;
                few->pixels++;
            }
    residual->scan.scope = few;
    return BLITREF_OK;
}

blitref_status blitref_residual_close(blitref_residual *residual) {
    blitref_texture_cache *texture_cache = &residual->checker->texture_cache;
    if (residual->status == BLITREF_OK && texture_cache->failed)
        residual->status = blitref_fail_memory(residual->err);
    if (!residual->sparse.seen) {
        blitref_texture_cache_free(texture_cache);
        residual->trial_scene->assumed = 0;
    }
    free(residual->sparse.seen);
    free(residual->first_misses);
    free(residual->later_misses);
    return residual->status;
}

static blitref_tally run(blitref_residual *residual, const blitref_scan *scan) {
    blitref_tally tally = {0};
    if (residual->status == BLITREF_OK)
        residual->status = blitref_scan_run(&residual->checker->scanner, scan, &tally, residual->err);
    /* A scan without a limit may run on several threads, whose shortcuts differ from run to run. */
    residual->trial_scene->work += scan->cost_limit > 0
                                       ? tally.work
                                       : blitref_box_area(scan->box) / 8 + tally.wrong + tally.work_on_wrong;
    return tally;
}

static const uint8_t *row_of(const blitref_residual *residual, int32_t y) {
    return residual->misses + (ptrdiff_t)y * residual->scan.scope->width;
}

/* A loss smears an error over its block, so there only the stronger misses show where it lies. Gives their
 * count. */
static int64_t choose_misses(const blitref_residual *residual, int32_t *least) {
    const blitref_tally *tally = &residual->tally;
    *least = 1;
    if (!residual->scan.frame->loss.nearest_within || tally->wrong == 0)
        return tally->wrong;
    *least = (int32_t)sqrt((double)tally->squared / (double)tally->wrong);
    int64_t count = 0;
    for (int32_t y = tally->box.y; y < tally->box.y + tally->box.height; y++)
        for (int32_t x = tally->box.x; x < tally->box.x + tally->box.width; x++)
            count += row_of(residual, y)[x] >= *least;
    return count;
}

/* One pixel from each of equal shares of the wrong ones. */
static void fill_pool(blitref_residual *residual) {
    const blitref_box box = residual->tally.box;
    int32_t least;
    const int32_t share =
        (int32_t)((choose_misses(residual, &least) + BLITREF_POOL_SIZE - 1) / BLITREF_POOL_SIZE);
    uint32_t count = 0;
    int32_t serial = 0;
    int32_t wanted = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *row = row_of(residual, y);
        for (int32_t x = box.x; x < box.x + box.width && count < BLITREF_POOL_SIZE; x++) {
            serial += row[x] >= least;
            if (serial <= wanted)
                continue;
            const blitref_point lot = blitref_scatter((blitref_box){0, 0, (int32_t)count + 1, share}, count);
            residual->pool[count++] = residual->pool[lot.x];
            residual->pool[lot.x] = (blitref_point){x, y};
            wanted = (int32_t)count * share + lot.y;
        }
    }
    residual->pool_count = count;
}

static void remember(blitref_memo *memo, const blitref_trial_scene *trial_scene) {
    for (memo->count = 0; memo->count < trial_scene->mistake_count; memo->count++)
        memo->mistakes[memo->count] = *trial_scene->mistakes[memo->count];
}

static bool recalls(const blitref_memo *memo, const blitref_trial_scene *trial_scene) {
    size_t known = 0;
    for (size_t i = 0; i < trial_scene->mistake_count; i++)
        for (size_t k = 0; k < memo->count; k++)
            known += blitref_mistake_equal(trial_scene->mistakes[i], &memo->mistakes[k]);
    return known == memo->count && known == trial_scene->mistake_count;
}

static void scan_later(blitref_residual *residual) {
    if (recalls(&residual->later, residual->trial_scene))
        return;
    remember(&residual->later, residual->trial_scene);
    blitref_scan scan = residual->scan;
    scan.misses = residual->later_misses;
    if (recalls(&residual->clearing, residual->trial_scene)) {
        memset(scan.misses, 0, (size_t)scan.scope->width * (size_t)scan.scope->height);
        residual->later_tally = (blitref_tally){0};
    } else {
        residual->later_tally = run(residual, &scan);
    }
}

void blitref_residual_assume(blitref_residual *residual, const blitref_mistake *const *mistakes,
                             size_t count) {
    if (residual->status == BLITREF_OK)
        residual->status =
            blitref_trial_scene_set(residual->trial_scene, residual->t, mistakes, count, residual->err);
    if (count > 0) {
        scan_later(residual);
    } else if (!residual->has_first) {
        blitref_scan scan = residual->scan;
        scan.misses = residual->first_misses;
        residual->first_tally = run(residual, &scan);
        residual->has_first = true;
    }
    residual->tally = count > 0 ? residual->later_tally : residual->first_tally;
    residual->misses = count > 0 ? residual->later_misses : residual->first_misses;
    residual->residue_box = (blitref_box){0};
    residual->residue = 0;
    fill_pool(residual);
}

void blitref_residual_move(blitref_residual *residual, double t) {
    residual->t = t;
    residual->has_first = false;
    residual->later.count = residual->clearing.count = 0;
}

static int64_t cost_within(const blitref_residual *residual, blitref_box box) {
    if (blitref_box_contains(box, residual->tally.box))
        return residual->tally.cost;
    box = blitref_box_intersect(box, residual->tally.box);
    int64_t counts[256] = {0};
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *row = row_of(residual, y);
        for (int32_t x = box.x; x < box.x + box.width; x++)
            if (row[x])
                counts[row[x]]++;
    }
    int64_t cost = 0;
    for (int32_t levels = 1; levels < 256; levels++)
        cost += counts[levels] * blitref_miss_cost(levels);
    return cost;
}

bool blitref_mistake_can_overfit(const blitref_mistake *mistake) {
    return mistake->form->frame || mistake->form->unknown != BLITREF_UNKNOWN_NONE ||
           mistake->kind == BLITREF_CAUSE_HALF_PIXEL || mistake->kind == BLITREF_CAUSE_FILTER;
}

/* Under conventions any move widens the bounds, and so mends something, even as it takes the drawing further
 * from the frame. The drawing is far cheaper to ask than those bounds. */
static bool only_widens(blitref_residual *residual, const blitref_mistake *mistake) {
    if (!(residual->trial_scene->conventions & ~BLITREF_CAUSE_BIT(BLITREF_CAUSE_ATLAS_BLEED)) ||
        mistake->form->frame)
        return false;
    const blitref_box touched = blitref_trial_scene_try(residual->trial_scene, mistake);
    const bool drawable =
        mistake->form->quad != blitref_edit_kernel && mistake->form->quad != blitref_edit_tap_shift;
    blitref_trial_scene_undo(residual->trial_scene);
    /* A GPU's ties can take a right drawing a little further off. */
    return drawable && 4 * blitref_residual_distance(residual, mistake, touched) >
                           5 * blitref_residual_distance(residual, NULL, touched);
}

/* Under a loss, wider bounds excuse a whole block. So a mistake's gain is held to a multiple of the share by
 * which the drawing itself comes nearer, which a GPU's ties keep from being all. That is also far cheaper
 * than bounds. */
static int64_t most_gain(blitref_residual *residual, const blitref_mistake *mistake) {
    if (!residual->scan.frame->loss.nearest_within)
        return only_widens(residual, mistake) ? 0 : INT64_MAX;
    const blitref_box touched =
        blitref_scan_reach(&residual->scan, blitref_trial_scene_try(residual->trial_scene, mistake));
    blitref_trial_scene_undo(residual->trial_scene);
    const blitref_box box = blitref_box_intersect(touched, residual->tally.box);
    if (memcmp(&box, &residual->residue_box, sizeof box) != 0) {
        residual->residue_box = box;
        residual->residue = blitref_residual_residue(residual, NULL, box);
    }
    const double fall = (double)(residual->residue - blitref_residual_residue(residual, mistake, box));
    return (int64_t)((blitref_mistake_can_overfit(mistake) ? 2 : 8) * fall / (double)(residual->residue + 1) *
                     (double)cost_within(residual, box));
}

blitref_trial_result blitref_residual_try(blitref_residual *residual, const blitref_mistake *mistake,
                                          int64_t least_gain) {
    blitref_trial_scene *trial_scene = residual->trial_scene;
    const int64_t most = most_gain(residual, mistake);
    blitref_scan scan = residual->scan;
    scan.box = blitref_scan_reach(&scan, blitref_trial_scene_try(trial_scene, mistake));
    blitref_trial_result trial = {.touched = scan.box, .before = cost_within(residual, scan.box)};
    for (uint32_t id = trial_scene->tried.first; id < trial_scene->tried.end; id++)
        trial.changed += blitref_trial_scene_changed(trial_scene, id);
    scan.cost_limit = trial.before - least_gain + 1;
    scan.work_limit = BLITREF_WORK_FOR_SEARCH + BLITREF_TRIAL_WORK_A_PIXEL * scan.scope->pixels;
    if (scan.cost_limit > 0 && most >= least_gain) {
        trial.tally = run(residual, &scan);
        if (!blitref_tally_full(&trial.tally, &scan) && trial.before - trial.tally.cost <= most &&
            residual->status == BLITREF_OK)
            trial.gain = trial.before - trial.tally.cost;
    }
    if (trial.gain == residual->tally.cost)
        remember(&residual->clearing, trial_scene);
    blitref_trial_scene_undo(trial_scene);
    /* Uncovering a draw that could not be replayed makes any pixel right, and brings none nearer. */
    if (trial.gain > 0 && trial_scene->recorded && !(mistake->form->flags & BLITREF_LAST_RESORT) &&
        blitref_residual_distance(residual, mistake, scan.box) >
            blitref_residual_distance(residual, NULL, scan.box))
        trial.gain = 0;
    return trial;
}

typedef blitref_status (*scan_measure)(blitref_scanner *, const blitref_scan *, int64_t *, blitref_error *);

static int64_t measure_with(blitref_residual *residual, scan_measure measure, const blitref_mistake *mistake,
                            blitref_box box) {
    blitref_scan scan = residual->scan;
    scan.box = box;
    int64_t distance = 0;
    residual->trial_scene->work +=
        residual->scan.frame->loss.nearest_within ? blitref_box_area(box) : blitref_box_area(box) / 16;
    if (mistake)
        blitref_trial_scene_try(residual->trial_scene, mistake);
    if (residual->status == BLITREF_OK)
        residual->status = measure(&residual->checker->scanner, &scan, &distance, residual->err);
    if (mistake)
        blitref_trial_scene_undo(residual->trial_scene);
    return distance;
}

int64_t blitref_residual_distance(blitref_residual *residual, const blitref_mistake *mistake,
                                  blitref_box box) {
    return measure_with(residual, blitref_scan_distance, mistake, box);
}

int64_t blitref_residual_residue(blitref_residual *residual, const blitref_mistake *mistake,
                                 blitref_box box) {
    return measure_with(
        residual, residual->scan.frame->loss.nearest_within ? blitref_scan_residue : blitref_scan_distance,
        mistake, box);
}

bool blitref_mistake_is_nearer(blitref_residual *residual, const blitref_mistake *mistake, blitref_box box) {
    return 2 * blitref_residual_residue(residual, mistake, box) <
           blitref_residual_residue(residual, NULL, box);
}
