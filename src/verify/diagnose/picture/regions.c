/* A cause for each region that is left once the whole picture is accounted for. */
#include "base/array.h"
#include "verify/diagnose/picture/region.h"

#include <math.h>
#include <stdio.h>

typedef struct found_region {
    blitref_region_finding findings[2];
    size_t count;
    blitref_box box;
    int64_t squared_error;
} found_region;

static blitref_status tabulate(const blitref_image *image, blitref_area_table *table, blitref_error *err) {
    BLITREF_TRY(blitref_area_table_create(image->width, image->height, table, err));
    for (int32_t y = 0; y < image->height; y++) {
        double *row = blitref_area_table_row(table, y);
        const uint8_t *pixel = blitref_image_at(image, 0, y);
        for (int32_t x = 0; x < image->width; x++, pixel += 4)
            row[x] = blitref_rgb_luma(pixel);
        blitref_area_table_sum_row(table, y);
    }
    return BLITREF_OK;
}

static void describe_move(const blitref_region_move *move, blitref_region_finding *finding) {
    blitref_cause *cause = &finding->cause;
    *cause = (blitref_cause){move->kind, .amount_count = move->kind == BLITREF_CAUSE_FLIP ? 0 : 2};
    for (int32_t axis = 0; axis < 2; axis++)
        cause->amounts[axis] = move->kind == BLITREF_CAUSE_OFFSET ? round(2 * move->shift[axis]) / 2 + 0.0
                                                                  : round(50 * move->scale[axis]) / 50;
    char *what = NULL;
    if (move->kind == BLITREF_CAUSE_OFFSET) {
        what = blitref_format("has something that lies %g,%g pixels from its place in the original",
                              cause->amounts[0], cause->amounts[1]);
        cause->hint = "Check its position, and its parent's.";
    } else if (move->kind == BLITREF_CAUSE_SCALE) {
        what = blitref_format("has something that is about %g times as wide and %g times as high in the port",
                              cause->amounts[0], cause->amounts[1]);
        cause->hint = "Check its scale, and the size of its picture.";
    } else {
        what = blitref_format("is %s in the port", move->scale[1] > 0   ? "mirrored left to right"
                                                   : move->scale[0] > 0 ? "upside down"
                                                                        : "turned half round");
        cause->hint = "Row 0 is the top: check the texture coordinates and the sign of the scale.";
    }
    snprintf(finding->what, sizeof finding->what, "%s", what ? what : "");
    free(what);
}

static found_region examine(blitref_pair_regions *regions, size_t index) {
    const blitref_difference *difference = regions->difference;
    const blitref_box box = difference->regions[index].box;
    found_region found = {.count = 1};
    blitref_region_move move = {.regions = 1U << index};
    const bool thin = blitref_min(box.width, box.height) < 3;
    const bool softer = !thin && blitref_find_other_sharpness(regions, box, false, found.findings);
    const bool moved = !softer && blitref_find_region_move(regions, index, &move);
    /* The nearest filter puts each edge up to half a pixel from where a smooth one does. */
    const bool barely =
        move.kind == BLITREF_CAUSE_OFFSET && fmax(fabs(move.shift[0]), fabs(move.shift[1])) < 0.8;
    if (moved && !(barely && blitref_find_other_sharpness(regions, box, true, found.findings)))
        describe_move(&move, found.findings);
    else if (!moved && !softer)
        found.count = blitref_find_other_look(regions, box, move.suspected, found.findings);
    regions->taken |= move.regions;
    for (size_t i = 0; i < difference->region_count; i++)
        if (move.regions >> i & 1) {
            found.box = blitref_box_union(found.box, difference->regions[i].box);
            found.squared_error += difference->regions[i].squared_error;
        }
    return found;
}

static bool is_near(blitref_box a, blitref_box b) {
    const int32_t gap = blitref_max(blitref_min(a.width, a.height) / 4, 8);
    return blitref_boxes_overlap((blitref_box){a.x - gap, a.y - gap, a.width + 2 * gap, a.height + 2 * gap},
                                 b);
}

/* One thing may differ in several places: all that moved alike, and the small pieces around a larger one. */
static bool belongs_to(const found_region *part, const found_region *whole) {
    const blitref_cause *a = &part->findings[0].cause, *b = &whole->findings[0].cause;
    if (a->kind == BLITREF_CAUSE_OFFSET && b->kind == a->kind)
        return fabs(a->amounts[0] - b->amounts[0]) + fabs(a->amounts[1] - b->amounts[1]) <= 0.5;
    return is_near(whole->box, part->box) &&
           (a->kind == b->kind || 8 * part->squared_error < whole->squared_error);
}

static blitref_status report(const found_region *found, int64_t all_error, blitref_causes *causes,
                             blitref_error *err) {
    for (size_t i = 0; i < found->count; i++) {
        blitref_cause cause = found->findings[i].cause;
        cause.box = found->box;
        cause.explained = (double)found->squared_error / (double)all_error;
        if (found->findings[i].what[0])
            cause.sentence =
                blitref_format("The %dx%d region at %d,%d %s.", cause.box.width, cause.box.height,
                               cause.box.x, cause.box.y, found->findings[i].what);
        BLITREF_TRY(blitref_append_picture_cause(causes, cause, i > 0, err));
    }
    return BLITREF_OK;
}

static blitref_status diagnose(blitref_pair_regions *regions, blitref_causes *causes, blitref_error *err) {
    const blitref_difference *difference = regions->difference;
    BLITREF_TRY(tabulate(&regions->pair->expected, &regions->expected, err));
    BLITREF_TRY(tabulate(&regions->pair->port, &regions->port, err));
    found_region found[BLITREF_MAX_REGIONS];
    size_t count = 0;
    for (size_t i = 0; i < difference->region_count; i++) {
        if (regions->taken >> i & 1)
            continue;
        found[count] = examine(regions, i);
        found_region *whole = found;
        while (whole < found + count && !belongs_to(&found[count], whole))
            whole++;
        if (whole == found + count) {
            count++;
            continue;
        }
        whole->box = blitref_box_union(whole->box, found[count].box);
        whole->squared_error += found[count].squared_error;
    }
    for (size_t i = 0; i < 2 * count; i++) /* what is unexplained comes last */
        if ((found[i % count].findings[0].cause.kind == BLITREF_CAUSE_UNEXPLAINED) == (i >= count))
            BLITREF_TRY(report(&found[i % count], difference->squared_error, causes, err));
    if (difference->total_regions == (int64_t)difference->region_count)
        return BLITREF_OK;
    return blitref_append_picture_cause(
        causes,
        (blitref_cause){
            BLITREF_CAUSE_UNEXPLAINED, .box = regions->pair->scope.box,
            .sentence = blitref_format("%d smaller regions differ too, and were not looked at.",
                                       (int)(difference->total_regions - (int64_t)difference->region_count)),
            .hint = "--crop or --mask narrows the check to a part of the screen."},
        false, err);
}

blitref_status blitref_diagnose_picture_regions(const blitref_picture_pair *pair,
                                                const blitref_difference *difference, blitref_causes *causes,
                                                blitref_error *err) {
    blitref_pair_regions regions = {pair, .difference = difference};
    const blitref_status status = diagnose(&regions, causes, err);
    free(regions.expected.sums);
    free(regions.port.sums);
    return status;
}
