#include "verify/diagnosis/inquiry.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_inquiry_open(blitref_inquiry *inquiry, blitref_checker *checker,
                                    const blitref_observed *frame, double t, blitref_error *err) {
    const size_t pixels = (size_t)checker->scope.width * (size_t)checker->scope.height;
    *inquiry = (blitref_inquiry){.checker = checker,
                                 .draft = &checker->draft,
                                 .t = t,
                                 .first_misses = calloc(pixels, 1),
                                 .later_misses = calloc(pixels, 1),
                                 .err = err};
    inquiry->status = inquiry->first_misses && inquiry->later_misses
                          ? blitref_checker_scan(checker, frame, &inquiry->scan, err)
                          : blitref_fail_memory(err);
    inquiry->scan.exact = false;
    return inquiry->status;
}

blitref_status blitref_inquiry_close(blitref_inquiry *inquiry) {
    blitref_wardrobe *wardrobe = &inquiry->checker->wardrobe;
    if (inquiry->status == BLITREF_OK && wardrobe->failed)
        inquiry->status = blitref_fail_memory(inquiry->err);
    blitref_wardrobe_free(wardrobe);
    free(inquiry->first_misses);
    free(inquiry->later_misses);
    return inquiry->status;
}

static blitref_tally run(blitref_inquiry *inquiry, const blitref_scan *scan) {
    blitref_tally tally = {0};
    if (inquiry->status == BLITREF_OK)
        inquiry->status = blitref_scan_run(&inquiry->checker->scanner, scan, &tally, inquiry->err);
    return tally;
}

static const uint8_t *row_of(const blitref_inquiry *inquiry, int32_t y) {
    return inquiry->misses + (ptrdiff_t)y * inquiry->scan.scope->width;
}

/* A loss smears an error over its block, so there only the stronger misses show where it lies. Gives their
 * count. */
static int64_t choose_misses(const blitref_inquiry *inquiry, int32_t *least) {
    const blitref_tally *tally = &inquiry->tally;
    *least = 1;
    if (!inquiry->scan.frame->loss.nearest_within || tally->wrong == 0)
        return tally->wrong;
    *least = (int32_t)sqrt((double)tally->squared / (double)tally->wrong);
    int64_t count = 0;
    for (int32_t y = tally->box.y; y < tally->box.y + tally->box.height; y++)
        for (int32_t x = tally->box.x; x < tally->box.x + tally->box.width; x++)
            count += row_of(inquiry, y)[x] >= *least;
    return count;
}

/* One pixel from each of equal shares of the wrong ones. */
static void fill_pool(blitref_inquiry *inquiry) {
    const blitref_box box = inquiry->tally.box;
    int32_t least;
    const int32_t share =
        (int32_t)((choose_misses(inquiry, &least) + BLITREF_POOL_SIZE - 1) / BLITREF_POOL_SIZE);
    uint32_t count = 0;
    int32_t serial = 0;
    int32_t wanted = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *row = row_of(inquiry, y);
        for (int32_t x = box.x; x < box.x + box.width && count < BLITREF_POOL_SIZE; x++) {
            serial += row[x] >= least;
            if (serial <= wanted)
                continue;
            const blitref_point lot = blitref_scatter((blitref_box){0, 0, (int32_t)count + 1, share}, count);
            inquiry->pool[count++] = inquiry->pool[lot.x];
            inquiry->pool[lot.x] = (blitref_point){x, y};
            wanted = (int32_t)count * share + lot.y;
        }
    }
    inquiry->pool_count = count;
}

static void remember(blitref_memo *memo, const blitref_draft *draft) {
    for (memo->count = 0; memo->count < draft->mistake_count; memo->count++)
        memo->mistakes[memo->count] = *draft->mistakes[memo->count];
}

static bool recalls(const blitref_memo *memo, const blitref_draft *draft) {
    size_t known = 0;
    for (size_t i = 0; i < draft->mistake_count; i++)
        for (size_t k = 0; k < memo->count; k++)
            known += blitref_mistake_equal(draft->mistakes[i], &memo->mistakes[k]);
    return known == memo->count && known == draft->mistake_count;
}

static void scan_later(blitref_inquiry *inquiry) {
    if (recalls(&inquiry->later, inquiry->draft))
        return;
    remember(&inquiry->later, inquiry->draft);
    blitref_scan scan = inquiry->scan;
    scan.misses = inquiry->later_misses;
    if (recalls(&inquiry->clearing, inquiry->draft)) {
        memset(scan.misses, 0, (size_t)scan.scope->width * (size_t)scan.scope->height);
        inquiry->later_tally = (blitref_tally){0};
    } else {
        inquiry->later_tally = run(inquiry, &scan);
    }
}

void blitref_inquiry_assume(blitref_inquiry *inquiry, const blitref_mistake *const *mistakes, size_t count) {
    if (inquiry->status == BLITREF_OK)
        inquiry->status = blitref_draft_set(inquiry->draft, inquiry->t, mistakes, count, inquiry->err);
    if (count > 0) {
        scan_later(inquiry);
    } else if (!inquiry->has_first) {
        blitref_scan scan = inquiry->scan;
        scan.misses = inquiry->first_misses;
        inquiry->first_tally = run(inquiry, &scan);
        inquiry->has_first = true;
    }
    inquiry->tally = count > 0 ? inquiry->later_tally : inquiry->first_tally;
    inquiry->misses = count > 0 ? inquiry->later_misses : inquiry->first_misses;
    inquiry->residue_box = (blitref_box){0};
    inquiry->residue = 0;
    fill_pool(inquiry);
}

void blitref_inquiry_move(blitref_inquiry *inquiry, double t) {
    inquiry->t = t;
    inquiry->has_first = false;
    inquiry->later.count = inquiry->clearing.count = 0;
}

static int64_t cost_within(const blitref_inquiry *inquiry, blitref_box box) {
    if (blitref_box_contains(box, inquiry->tally.box))
        return inquiry->tally.cost;
    box = blitref_box_intersect(box, inquiry->tally.box);
    int64_t counts[256] = {0};
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *row = row_of(inquiry, y);
        for (int32_t x = box.x; x < box.x + box.width; x++)
            if (row[x])
                counts[row[x]]++;
    }
    int64_t cost = 0;
    for (int32_t levels = 1; levels < 256; levels++)
        cost += counts[levels] * blitref_miss_cost(levels);
    return cost;
}

bool blitref_mistake_is_pliant(const blitref_mistake *mistake) {
    return mistake->form->frame || mistake->form->unknown != BLITREF_UNKNOWN_NONE ||
           mistake->kind == BLITREF_CAUSE_HALF_PIXEL || mistake->kind == BLITREF_CAUSE_FILTER;
}

/* Under a loss, wider bounds excuse a whole block. So a mistake's gain is held to a multiple of the share by
 * which the drawing itself comes nearer, which a GPU's ties keep from being all. That is also far cheaper
 * than bounds. */
static int64_t most_gain(blitref_inquiry *inquiry, const blitref_mistake *mistake) {
    if (!inquiry->scan.frame->loss.nearest_within)
        return INT64_MAX;
    const blitref_box touched =
        blitref_scan_reach(&inquiry->scan, blitref_draft_try(inquiry->draft, mistake));
    blitref_draft_undo(inquiry->draft);
    const blitref_box box = blitref_box_intersect(touched, inquiry->tally.box);
    if (memcmp(&box, &inquiry->residue_box, sizeof box) != 0) {
        inquiry->residue_box = box;
        inquiry->residue = blitref_inquiry_residue(inquiry, NULL, box);
    }
    const double fall = (double)(inquiry->residue - blitref_inquiry_residue(inquiry, mistake, box));
    return (int64_t)((blitref_mistake_is_pliant(mistake) ? 2 : 8) * fall / (double)(inquiry->residue + 1) *
                     (double)cost_within(inquiry, box));
}

blitref_trial blitref_inquiry_try(blitref_inquiry *inquiry, const blitref_mistake *mistake,
                                  int64_t least_gain) {
    blitref_draft *draft = inquiry->draft;
    const int64_t most = most_gain(inquiry, mistake);
    blitref_scan scan = inquiry->scan;
    scan.box = blitref_scan_reach(&scan, blitref_draft_try(draft, mistake));
    blitref_trial trial = {.touched = scan.box, .before = cost_within(inquiry, scan.box)};
    for (uint32_t id = draft->tried.first; id < draft->tried.end; id++)
        trial.changed += blitref_draft_changed(draft, id);
    scan.cost_limit = trial.before - least_gain + 1;
    if (scan.cost_limit > 0 && most >= least_gain) {
        trial.tally = run(inquiry, &scan);
        if (trial.tally.cost < scan.cost_limit && trial.before - trial.tally.cost <= most &&
            inquiry->status == BLITREF_OK)
            trial.gain = trial.before - trial.tally.cost;
    }
    if (trial.gain == inquiry->tally.cost)
        remember(&inquiry->clearing, draft);
    blitref_draft_undo(draft);
    return trial;
}

typedef blitref_status (*scan_measure)(blitref_scanner *, const blitref_scan *, int64_t *, blitref_error *);

static int64_t measure_with(blitref_inquiry *inquiry, scan_measure measure, const blitref_mistake *mistake,
                            blitref_box box) {
    blitref_scan scan = inquiry->scan;
    scan.box = box;
    int64_t distance = 0;
    if (mistake)
        blitref_draft_try(inquiry->draft, mistake);
    if (inquiry->status == BLITREF_OK)
        inquiry->status = measure(&inquiry->checker->scanner, &scan, &distance, inquiry->err);
    if (mistake)
        blitref_draft_undo(inquiry->draft);
    return distance;
}

int64_t blitref_inquiry_distance(blitref_inquiry *inquiry, const blitref_mistake *mistake, blitref_box box) {
    return measure_with(inquiry, blitref_scan_distance, mistake, box);
}

int64_t blitref_inquiry_residue(blitref_inquiry *inquiry, const blitref_mistake *mistake, blitref_box box) {
    return measure_with(
        inquiry, inquiry->scan.frame->loss.nearest_within ? blitref_scan_residue : blitref_scan_distance,
        mistake, box);
}
