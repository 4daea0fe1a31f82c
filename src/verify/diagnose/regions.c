#include "verify/diagnose/regions.h"

#include "verify/compare/regions.h"
#include "verify/diagnose/thresholds.h"

#include <stdlib.h>

static blitref_status join_cells(const blitref_residual *residual, blitref_difference *difference) {
    const blitref_box box = residual->tally.box;
    blitref_error_cells cells;
    BLITREF_TRY(blitref_error_cells_create(box, &cells, residual->err));
    for (int32_t y = 0; y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++) {
            const uint8_t miss =
                residual->misses[(ptrdiff_t)(box.y + y) * residual->scan.scope->width + box.x + x];
            blitref_error_cell *cell =
                &cells.items[y / BLITREF_CELL_SIDE * cells.across + x / BLITREF_CELL_SIDE];
            if (!miss)
                continue;
            cell->pixels++;
            cell->squared_error += (uint32_t)miss * miss;
            cell->max_error = miss > cell->max_error ? miss : cell->max_error;
            cell->columns |= (uint8_t)(1 << x % BLITREF_CELL_SIDE);
            cell->rows |= (uint8_t)(1 << y % BLITREF_CELL_SIDE);
        }
    const blitref_status status = blitref_regions_find(&cells, difference, residual->err);
    free(cells.items);
    return status;
}

static size_t wrong_elements(const blitref_wrong_region *region) {
    size_t count = 0;
    for (size_t i = 0; i < region->blame.count; i++)
        count += region->blame.items[i].density >= BLITREF_WRONG_ELEMENT_DENSITY &&
                 region->blame.items[i].share >= 0.125;
    return count;
}

/* The element's place is wrong and nothing else is, and what is there is either unrelated to its picture, or
 * has that picture's colours and layout but not its detail. */
static bool is_replaced(const blitref_residual *residual, blitref_wrong_region *region) {
    const blitref_blamed *blamed = region->blame.items;
    const blitref_layer *layer = &residual->trial_scene->trial_elements[blamed->id].layer;
    const blitref_box box = region->extent.box,
                      own = blitref_trial_scene_shown(residual->trial_scene, layer->box);
    const int64_t common = blitref_box_area(blitref_box_intersect(box, own));
    if (!layer->quad.texture || wrong_elements(region) > 1 ||
        blamed->density < BLITREF_WRONG_ELEMENT_DENSITY ||
        4 * common < blitref_box_area(blitref_box_union(box, own)))
        return false;
    const blitref_likeness likeness = blitref_likeness_of(residual, blamed->id, own);
    /* A round sprite that is turned too far looks resampled as well. */
    region->resampled =
        layer->quad.transform.xy == 0 && likeness.correlation > BLITREF_RESAMPLED_CORRELATION &&
        likeness.bias < BLITREF_RESAMPLED_BIAS *
                            sqrt((double)region->extent.squared_error / (double)region->extent.pixels) &&
        blitref_box_contains(own, box);
    return region->resampled || (fabs(likeness.correlation) < BLITREF_UNRELATED_CORRELATION &&
                                 likeness.absent < BLITREF_MOST_ABSENT && likeness.contrast > 0.25);
}

/* A solid, strong patch that follows no element and shows none of what lies there. */
static bool is_extra(const blitref_residual *residual, const blitref_wrong_region *region) {
    const blitref_region *extent = &region->extent;
    if (extent->squared_error < extent->pixels * BLITREF_EXTRA_LEVELS * BLITREF_EXTRA_LEVELS ||
        5 * extent->pixels < blitref_box_area(extent->box) ||
        4 * extent->pixels > residual->scan.scope->pixels)
        return false;
    return region->blame.count == 0 ||
           blitref_likeness_of(residual, region->blame.items[0].id, extent->box).absent < BLITREF_MOST_ABSENT;
}

static void classify(const blitref_residual *residual, blitref_wrong_regions *regions, size_t whole) {
    /* Where an element is wrong, a patch elsewhere may be that element. */
    bool element_is_wrong = whole < regions->count;
    for (size_t i = 0; i < regions->count; i++)
        element_is_wrong |= wrong_elements(&regions->items[i]) > 0;
    for (blitref_wrong_region *region = regions->items; region < regions->items + whole; region++) {
        if (region->extent.pixels < BLITREF_FEWEST_DESCRIBED ||
            !blitref_box_empty(blitref_box_intersect(blitref_trial_scene_withheld(residual->trial_scene),
                                                     region->extent.box)))
            continue;
        if (region->blame.count > 0 && !blitref_residual_is_lossy(residual) && is_replaced(residual, region))
            region->kind = BLITREF_CAUSE_REPLACED;
        else if (!element_is_wrong && is_extra(residual, region))
            region->kind = BLITREF_CAUSE_EXTRA;
    }
    /* What is unexplained elsewhere may be a way of sampling, which makes any picture look resampled. In the
     * same place it may be another element that has grown over this one. */
    for (const blitref_wrong_region *other = regions->items; other < regions->items + regions->count; other++)
        for (blitref_wrong_region *region = regions->items; region < regions->items + whole; region++)
            if (other->kind == BLITREF_CAUSE_UNEXPLAINED && region->kind == BLITREF_CAUSE_REPLACED &&
                (region->resampled ? wrong_elements(other) > 0
                                   : blitref_boxes_overlap(other->extent.box, region->extent.box)))
                region->kind = BLITREF_CAUSE_UNEXPLAINED;
}

void blitref_find_wrong_regions(blitref_residual *residual, blitref_wrong_regions *regions) {
    blitref_difference found = {0};
    regions->count = 0;
    if (residual->status != BLITREF_OK || blitref_residual_passes(residual))
        return;
    residual->status = join_cells(residual, &found);
    const blitref_tally *tally = &residual->tally;
    blitref_region rest = {{0}, tally->wrong, 0, tally->squared};
    const bool overflows = found.total_regions > BLITREF_MAX_WRONG_REGIONS;
    for (size_t i = BLITREF_MAX_WRONG_REGIONS - 1; i < found.region_count; i++) {
        rest.box = blitref_box_union(rest.box, found.regions[i].box);
        rest.max_error = blitref_max(rest.max_error, found.regions[i].max_error);
    }
    rest.box = found.total_regions > BLITREF_MAX_REGIONS ? tally->box : rest.box;
    for (; regions->count < found.region_count && regions->count < BLITREF_MAX_WRONG_REGIONS;
         regions->count++) {
        blitref_wrong_region *region = &regions->items[regions->count];
        const bool last = overflows && regions->count + 1 == BLITREF_MAX_WRONG_REGIONS;
        *region = (blitref_wrong_region){last ? rest : found.regions[regions->count],
                                         .kind = BLITREF_CAUSE_UNEXPLAINED};
        rest.pixels -= region->extent.pixels;
        rest.squared_error -= region->extent.squared_error;
        blitref_blame_find(residual, residual->misses, region->extent.box, 0, &region->blame);
    }
    classify(residual, regions, regions->count - (overflows && regions->count > 0));
}
