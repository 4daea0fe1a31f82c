/* The pictures of a result: what a check allows, and what its causes would draw. */
#include "base/engine.h"
#include "verify/check/checker.h"
#include "verify/check/prefilter.h"

/* At an edge a pixel has several ranges, and their hull takes in colours that a check refuses. If the frame
 * shows such a colour, this gives the range of `drawn` alone. `near` is allowed as well as the ranges. */
static blitref_range without_gap(const blitref_layer_stack *stack, const blitref_scan *scan, blitref_point at,
                                 blitref_color drawn, blitref_range near, blitref_range hull) {
    const blitref_color seen = blitref_image_read(&scan->frame->image, at.x, at.y);
    const int32_t slack = blitref_scan_slack(scan, at.x, at.y);
    if (blitref_range_miss(near, seen) <= slack || blitref_range_miss(hull, seen) > slack)
        return hull;
    blitref_bounds bounds;
    blitref_layer_stack_bounds(stack, at.x, at.y, &bounds);
    blitref_range own = bounds.ranges[0];
    for (const blitref_range *range = bounds.ranges; range < bounds.ranges + bounds.count; range++) {
        if (blitref_range_miss(*range, seen) <= slack)
            return hull;
        own = blitref_range_miss(*range, drawn) < blitref_range_miss(own, drawn) ? *range : own;
    }
    return own;
}

typedef struct bounds_job {
    blitref_checker *checker;
    const blitref_scan *scan; /* may be NULL */
    const blitref_image *low, *high;
} bounds_job;

/* One row of the bounds, widened to allow what a scan does. */
static blitref_status draw_row(void *context, size_t index, int32_t thread, blitref_error *err) {
    const bounds_job *job = context;
    const blitref_image *low = job->low, *high = job->high;
    const blitref_scanner *scanner = &job->checker->scanner;
    blitref_trial_renderer *renderer = &scanner->renderers[thread];
    BLITREF_TRY(blitref_trial_renderer_reserve(renderer, scanner->scene, err));
    const int32_t y = (int32_t)index;
    const blitref_box row = {0, y, low->width, 1};
    const blitref_image drawn = {renderer->drawn, row.width, 1}, rounded = {renderer->rounded, row.width, 1};
    blitref_layer_stack *stack = &renderer->band;
    blitref_layer_stack_draw_bounds(stack, &job->checker->trial_scene, row, low, high);
    blitref_layer_stack_gather(stack, &job->checker->trial_scene, row);
    BLITREF_TRY(blitref_layer_stack_draw(stack, row, BLITREF_ROUND, scanner->engine.cpu, &drawn, err));
    BLITREF_TRY(blitref_layer_stack_mark_rounding(stack, row, scanner->engine.cpu, &rounded, err));
    for (int32_t x = 0; x < row.width; x++) {
        uint8_t *least = blitref_image_at(low, x, y), *most = blitref_image_at(high, x, y);
        const blitref_range bounds = {blitref_lanes_of(blitref_pixel_read(least, low->format)),
                                      blitref_lanes_of(blitref_pixel_read(most, high->format))};
        const blitref_color color = blitref_image_read(&drawn, x, 0);
        const float step = blitref_pixel_black(blitref_image_at(&rounded, x, 0)) ? 0 : 1;
        const blitref_range near =
            blitref_range_widen(blitref_range_of(color), (blitref_lanes){step, step, step, 0});
        blitref_range hull = blitref_range_hull(bounds, near);
        if (job->scan)
            hull = without_gap(stack, job->scan, (blitref_point){x, y}, color, near, hull);
        blitref_pixel_write(least, low->format, blitref_lanes_color(hull.low));
        blitref_pixel_write(most, high->format, blitref_lanes_color(hull.high));
    }
    return BLITREF_OK;
}

static blitref_status draw_bounds(blitref_checker *checker, double t, const blitref_observed *frame,
                                  const blitref_image *low, const blitref_image *high, blitref_error *err) {
    blitref_scan scan;
    BLITREF_TRY(frame ? blitref_checker_scan(checker, frame, &scan, err) : BLITREF_OK);
    BLITREF_TRY(blitref_checker_fits(checker, low, "low image", err));
    BLITREF_TRY(blitref_checker_fits(checker, high, "high image", err));
    BLITREF_TRY(blitref_checker_set(checker, t, NULL, 0, false, err));
    bounds_job job = {checker, frame ? &scan : NULL, low, high};
    return blitref_parallel_for((size_t)low->height, checker->scanner.engine.threads, draw_row, &job, NULL,
                                err);
}

blitref_status blitref_draw_bounds(const blitref_scene *scene, double t, const blitref_observed *frame,
                                   const blitref_image *low, const blitref_image *high,
                                   const blitref_engine *engine, blitref_error *err) {
    const blitref_verify_options options = {.engine = engine ? *engine : (blitref_engine){0}};
    blitref_checker *checker = NULL;
    BLITREF_TRY(blitref_checker_create(scene, &options, &checker, err));
    const blitref_status status = draw_bounds(checker, t, frame, low, high, err);
    blitref_checker_free(checker);
    return status;
}

static blitref_status draw_trial_scene(blitref_checker *checker, const blitref_image *target,
                                       blitref_error *err) {
    BLITREF_TRY(blitref_checker_fits(checker, target, "target", err));
    blitref_image drawn;
    BLITREF_TRY(blitref_image_create(target->width, target->height, BLITREF_RGBA, &drawn, err));
    const blitref_status status = blitref_scanner_draw(&checker->scanner, &checker->trial_scene,
                                                       blitref_image_box(target), &drawn, err);
    if (status == BLITREF_OK)
        blitref_image_convert(target, &drawn);
    blitref_image_free(&drawn);
    return status;
}

blitref_status blitref_draw_causes(const blitref_scene *scene, double t, const blitref_cause *causes,
                                   size_t count, const blitref_image *target, blitref_error *err) {
    blitref_checker *checker = NULL;
    BLITREF_TRY(blitref_checker_create(scene, NULL, &checker, err));
    blitref_status status = blitref_checker_set(checker, t, causes, count, false, err);
    if (status == BLITREF_OK)
        status = draw_trial_scene(checker, target, err);
    blitref_checker_free(checker);
    return status;
}
