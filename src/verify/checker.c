/* Checking one frame, and the pictures of a result. */
#include "verify/checker.h"

#include "base/engine.h"
#include "scene/scene.h"
#include "verify/experiment/sieve.h"

#include <stdlib.h>

static blitref_status set_up(blitref_checker *checker, const blitref_verify_options *options,
                             blitref_error *err) {
    const blitref_scene *scene = checker->scene;
    if (options->compare.alpha)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "verify never reads a capture's alpha; diff compares it");
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&options->engine, &engine, err));
    BLITREF_TRY(
        blitref_scope_create(&options->compare, scene->desc.width, scene->desc.height, &checker->scope, err));
    BLITREF_TRY(blitref_draft_create(&checker->draft, scene, &checker->wardrobe, err));
    BLITREF_TRY(blitref_scanner_create(&checker->scanner, scene, engine, err));
    return blitref_stack_create(&checker->point, scene, err);
}

blitref_status blitref_checker_create(const blitref_scene *scene, const blitref_verify_options *options,
                                      blitref_checker **checker, blitref_error *err) {
    const blitref_verify_options given = options ? *options : (blitref_verify_options){0};
    *checker = calloc(1, sizeof **checker);
    if (!*checker)
        return blitref_fail_memory(err);
    (*checker)->scene = scene;
    (*checker)->exact = given.exact;
    const blitref_status status = set_up(*checker, &given, err);
    if (status != BLITREF_OK) {
        blitref_checker_free(*checker);
        *checker = NULL;
    }
    return status;
}

void blitref_checker_free(blitref_checker *checker) {
    if (!checker)
        return;
    blitref_scope_free(&checker->scope);
    blitref_wardrobe_free(&checker->wardrobe);
    blitref_draft_free(&checker->draft);
    blitref_scanner_free(&checker->scanner);
    blitref_stack_free(&checker->point);
    free(checker);
}

static blitref_status check_size(const blitref_checker *checker, const blitref_image *image, const char *what,
                                 blitref_error *err) {
    BLITREF_TRY(blitref_image_check(image, what, err));
    if (image->width == checker->scope.width && image->height == checker->scope.height)
        return BLITREF_OK;
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the %s is %dx%d, but the scene is %dx%d", what,
                        image->width, image->height, checker->scope.width, checker->scope.height);
}

blitref_status blitref_checker_scan(const blitref_checker *checker, const blitref_observed *frame,
                                    blitref_scan *scan, blitref_error *err) {
    BLITREF_TRY(check_size(checker, &frame->image, "frame", err));
    if (frame->noise < 0 || frame->noise > 255)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the noise is %d; allowed are 0 to 255", frame->noise);
    *scan = (blitref_scan){&checker->draft, frame, &checker->scope, checker->exact, checker->scope.box};
    return BLITREF_OK;
}

/* Sets the draft to the scene at `t`, with the mistakes of the causes, or only of the first of each group. */
static blitref_status put_in(blitref_checker *checker, double t, const blitref_cause *causes, size_t count,
                             bool first_of_groups, blitref_error *err) {
    const blitref_mistake *mistakes[BLITREF_MAX_MISTAKES] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool skipped = !causes[i].mistake;
        for (size_t earlier = 0; first_of_groups && earlier < i; earlier++)
            skipped |= causes[earlier].group == causes[i].group;
        if (skipped)
            continue;
        if (kept == BLITREF_MAX_MISTAKES)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "more than %d mistakes at once",
                                BLITREF_MAX_MISTAKES);
        mistakes[kept++] = causes[i].mistake;
    }
    BLITREF_TRY(blitref_draft_set(&checker->draft, t, mistakes, kept, err));
    if (checker->draft.unplaceable && kept == 0)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "at t=%g a corner is not within the limit of %d pixels from the origin", t,
                            BLITREF_MAX_COORDINATE);
    return checker->wardrobe.failed ? blitref_fail_memory(err) : BLITREF_OK;
}

blitref_status blitref_check_causes(blitref_checker *checker, const blitref_observed *frame, double t,
                                    const blitref_causes *causes, blitref_check *check, blitref_error *err) {
    blitref_scan scan;
    blitref_tally tally;
    BLITREF_TRY(blitref_checker_scan(checker, frame, &scan, err));
    BLITREF_TRY(put_in(checker, t, causes->items, causes->count, true, err));
    BLITREF_TRY(blitref_scan_run(&checker->scanner, &scan, &tally, err));
    *check = (blitref_check){tally.wrong <= checker->scope.outliers, !tally.inexact, tally.wrong, tally.worst,
                             tally.box};
    return BLITREF_OK;
}

blitref_status blitref_check_frame(blitref_checker *checker, const blitref_observed *frame, double t,
                                   blitref_check *check, blitref_error *err) {
    return blitref_check_causes(checker, frame, t, &(blitref_causes){0}, check, err);
}

/* At an edge a pixel has several ranges, and their hull takes in colours that a check refuses. If the frame
 * shows such a colour, this gives the range of `drawn` alone. `near` is allowed as well as the ranges. */
static blitref_range without_gap(const blitref_stack *stack, const blitref_scan *scan, blitref_point at,
                                 blitref_color drawn, blitref_range near, blitref_range hull) {
    const blitref_color seen =
        blitref_pixel_read(blitref_image_at(&scan->frame->image, at.x, at.y), scan->frame->image.format);
    const int32_t slack = blitref_scan_slack(scan, at.x, at.y);
    if (blitref_range_miss(near, seen) <= slack || blitref_range_miss(hull, seen) > slack)
        return hull;
    blitref_bounds bounds;
    blitref_stack_bounds(stack, at.x, at.y, &bounds);
    blitref_range own = bounds.ranges[0];
    for (const blitref_range *range = bounds.ranges; range < bounds.ranges + bounds.count; range++) {
        if (blitref_range_miss(*range, seen) <= slack)
            return hull;
        own = blitref_range_miss(*range, drawn) < blitref_range_miss(own, drawn) ? *range : own;
    }
    return own;
}

/* Makes one row of the bounds allow what a scan does. `scan` may be NULL; `rows` is scratch for two. */
static blitref_status finish_row(blitref_checker *checker, const blitref_scan *scan, int32_t y,
                                 const blitref_image *rows, const blitref_image *low,
                                 const blitref_image *high, blitref_error *err) {
    const blitref_box row = {0, y, low->width, 1};
    const blitref_image drawn = blitref_image_part(rows, (blitref_box){0, 0, row.width, 1});
    const blitref_image rounded = blitref_image_part(rows, (blitref_box){0, 1, row.width, 1});
    const blitref_cpu cpu = checker->scanner.engine.cpu;
    blitref_stack_gather(&checker->point, &checker->draft, row);
    BLITREF_TRY(blitref_stack_draw(&checker->point, row, BLITREF_ROUND, cpu, &drawn, err));
    BLITREF_TRY(blitref_stack_mark_rounding(&checker->point, row, cpu, &rounded, err));
    for (int32_t x = 0; x < row.width; x++) {
        uint8_t *least = blitref_image_at(low, x, y), *most = blitref_image_at(high, x, y);
        const blitref_range bounds = {blitref_lanes_of(blitref_pixel_read(least, low->format)),
                                      blitref_lanes_of(blitref_pixel_read(most, high->format))};
        const blitref_color color = blitref_pixel_read(blitref_image_at(&drawn, x, 0), drawn.format);
        const float step = blitref_pixel_black(blitref_image_at(&rounded, x, 0)) ? 0 : 1;
        const blitref_range near =
            blitref_range_widen(blitref_range_of(color), (blitref_lanes){step, step, step, 0});
        blitref_range hull = blitref_range_hull(bounds, near);
        if (scan)
            hull = without_gap(&checker->point, scan, (blitref_point){x, y}, color, near, hull);
        blitref_pixel_write(least, low->format, blitref_lanes_color(hull.low));
        blitref_pixel_write(most, high->format, blitref_lanes_color(hull.high));
    }
    return BLITREF_OK;
}

static blitref_status draw_bounds(blitref_checker *checker, double t, const blitref_observed *frame,
                                  const blitref_image *low, const blitref_image *high, blitref_error *err) {
    blitref_scan scan;
    BLITREF_TRY(frame ? blitref_checker_scan(checker, frame, &scan, err) : BLITREF_OK);
    BLITREF_TRY(check_size(checker, low, "low image", err));
    BLITREF_TRY(check_size(checker, high, "high image", err));
    BLITREF_TRY(put_in(checker, t, NULL, 0, false, err));
    blitref_stack_draw_bounds(&checker->point, &checker->draft, blitref_image_box(low), low, high);
    blitref_image rows;
    BLITREF_TRY(blitref_image_create(low->width, 2, BLITREF_RGBA, &rows, err));
    blitref_status status = BLITREF_OK;
    for (int32_t y = 0; y < low->height && status == BLITREF_OK; y++)
        status = finish_row(checker, frame ? &scan : NULL, y, &rows, low, high, err);
    blitref_image_free(&rows);
    return status;
}

blitref_status blitref_draw_bounds(const blitref_scene *scene, double t, const blitref_observed *frame,
                                   const blitref_image *low, const blitref_image *high, blitref_error *err) {
    blitref_checker *checker = NULL;
    BLITREF_TRY(blitref_checker_create(scene, NULL, &checker, err));
    const blitref_status status = draw_bounds(checker, t, frame, low, high, err);
    blitref_checker_free(checker);
    return status;
}

static blitref_status draw_draft(blitref_checker *checker, const blitref_image *target, blitref_error *err) {
    BLITREF_TRY(check_size(checker, target, "target", err));
    blitref_image drawn;
    BLITREF_TRY(blitref_image_create(target->width, target->height, BLITREF_RGBA, &drawn, err));
    const blitref_status status =
        blitref_scanner_draw(&checker->scanner, &checker->draft, blitref_image_box(target), &drawn, err);
    if (status == BLITREF_OK)
        blitref_image_convert(target, &drawn);
    blitref_image_free(&drawn);
    return status;
}

blitref_status blitref_draw_causes(const blitref_scene *scene, double t, const blitref_cause *causes,
                                   size_t count, const blitref_image *target, blitref_error *err) {
    blitref_checker *checker = NULL;
    BLITREF_TRY(blitref_checker_create(scene, NULL, &checker, err));
    blitref_status status = put_in(checker, t, causes, count, false, err);
    if (status == BLITREF_OK)
        status = draw_draft(checker, target, err);
    blitref_checker_free(checker);
    return status;
}
