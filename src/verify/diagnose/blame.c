#include "verify/diagnose/blame.h"

#include "base/array.h"
#include "verify/diagnose/thresholds.h"

enum { POINTS = 128, MOST_COUNTED = 48 };

/* The levels of white that a layer lets through at a pixel, or -1 if it leaves the pixel alone. */
static float transmission(const blitref_trial_scene *trial_scene, const blitref_layer *layer,
                          blitref_point at) {
    const blitref_surface_model model = {&trial_scene->canvas};
    blitref_bounds dark = {{blitref_range_of((blitref_color){0, 0, 0, 255})}, {1}, 1};
    blitref_bounds light = {{blitref_range_of((blitref_color){255, 255, 255, 255})}, {1}, 1};
    blitref_bounds_apply(&dark, &model, layer, at.x, at.y);
    blitref_bounds_apply(&light, &model, layer, at.x, at.y);
    const blitref_lanes on_dark = blitref_bounds_hull(&dark).high, on_light = blitref_bounds_hull(&light).low;
    const blitref_lanes through = on_light - on_dark;
    return fminf(fminf(through[0], through[1]), through[2]) >= 252
               ? -1
               : fmaxf(fmaxf(fmaxf(through[0], through[1]), through[2]), 0);
}

/* Leaves in the checker's stack for one pixel the elements that show there, and gives their number. */
static size_t showing_at(const blitref_residual *residual, blitref_point at) {
    blitref_layer_stack *stack = &residual->checker->point;
    const blitref_box pixel = {at.x, at.y, 1, 1},
                      drawn = blitref_trial_scene_shown(residual->trial_scene, pixel);
    blitref_layer_stack_gather(stack, residual->trial_scene, pixel);
    float left = 1;
    size_t first = stack->count;
    for (size_t i = stack->count; i-- > 0 && left > 1.0F / 16;) {
        const blitref_trial_element *element = stack->trial_elements[i];
        const float through =
            transmission(residual->trial_scene, &element->layer, (blitref_point){drawn.x, drawn.y});
        if (through >= 0) {
            stack->trial_elements[--first] = element;
            left *= through / 255;
        }
    }
    stack->count -= first;
    memmove(stack->trial_elements, stack->trial_elements + first,
            stack->count * sizeof(blitref_trial_element *));
    return stack->count;
}

static uint32_t id_in_stack(const blitref_residual *residual, size_t index) {
    return residual->checker->point.trial_elements[index]->layer.quad.element;
}

/* Up to `most` pixels of the box where the element shows. */
static size_t points_of(const blitref_residual *residual, uint32_t id, blitref_box box, size_t most,
                        blitref_point *points) {
    const blitref_trial_scene *trial_scene = residual->trial_scene;
    box = blitref_box_intersect(box, blitref_trial_scene_shown(trial_scene, trial_scene->index.boxes[id]));
    size_t count = 0;
    for (uint32_t serial = 0; serial < 4 * most && count < most && !blitref_box_empty(box); serial++) {
        const blitref_point at = blitref_scatter(box, serial);
        bool shows = false;
        for (size_t i = showing_at(residual, at); i-- > 0;)
            shows |= id_in_stack(residual, i) == id;
        if (shows && blitref_scope_sees(residual->scan.scope, at.x, at.y))
            points[count++] = at;
    }
    return count;
}

static blitref_lanes declared_at(const blitref_residual *residual, blitref_point at, uint32_t left_out) {
    blitref_layer_stack *stack = &residual->checker->point;
    blitref_layer_stack_gather(stack, residual->trial_scene, (blitref_box){at.x, at.y, 1, 1});
    size_t kept = 0;
    for (size_t i = 0; i < stack->count; i++)
        if (id_in_stack(residual, i) != left_out)
            stack->trial_elements[kept++] = stack->trial_elements[i];
    stack->count = kept;
    blitref_bounds bounds;
    blitref_layer_stack_bounds(stack, at.x, at.y, &bounds);
    const blitref_range range = blitref_display_range(&residual->trial_scene->display, bounds.ranges[0]);
    return (range.low + range.high) / 2;
}

static blitref_lanes seen_at(const blitref_residual *residual, blitref_point at) {
    return blitref_lanes_of(blitref_image_read(&residual->scan.frame->image, at.x, at.y));
}

static double sum_of(blitref_lanes color) {
    return (double)(color[0] + color[1] + color[2]);
}

/* By how much a pixel of the drawing is brighter than its neighbours. */
static double detail_at(const blitref_residual *residual, blitref_point at, blitref_lanes declared) {
    const blitref_box frame = blitref_trial_scene_frame(residual->trial_scene);
    blitref_lanes around = {0};
    for (int32_t i = 0; i < 4; i++) {
        const blitref_point next = {blitref_clamp(at.x + (i == 0) - (i == 1), 0, frame.width - 1),
                                    blitref_clamp(at.y + (i == 2) - (i == 3), 0, frame.height - 1)};
        around += declared_at(residual, next, 0) / 4;
    }
    return sum_of(declared - around);
}

bool blitref_error_is_noise(const blitref_residual *residual) {
    const int32_t count = (int32_t)(residual->pool_count < 4 * POINTS ? residual->pool_count : 4 * POINTS);
    blitref_whole_lanes above = {0}, below = {0};
    double both = 0, errors = 0, details = 0;
    for (const blitref_point *at = residual->pool; at < residual->pool + count; at++) {
        const blitref_lanes declared = declared_at(residual, *at, 0),
                            error = seen_at(residual, *at) - declared;
        const double detail = detail_at(residual, *at, declared);
        above -= error > 1;
        below -= error < -1;
        both += sum_of(error) * detail;
        errors += sum_of(error) * sum_of(error);
        details += detail * detail;
    }
    bool both_ways = false;
    for (size_t channel = 0; channel < 3; channel++)
        both_ways |= 16 * blitref_min(above[channel], below[channel]) > count;
    const double most = sqrt(errors * details);
    return both_ways && both >= BLITREF_BLURRED_CORRELATION * most &&
           both <= BLITREF_SHARPENED_CORRELATION * most;
}

/* Evenly from those of the box. */
static size_t wrong_points(const uint8_t *wrong, int32_t width, blitref_box box, blitref_point *points) {
    int64_t total = 0, serial = 0;
    size_t count = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            total += wrong[(ptrdiff_t)y * width + x] != 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width && count < POINTS; x++)
            if (wrong[(ptrdiff_t)y * width + x] && serial++ * (POINTS - 1) >= (int64_t)count * total)
                points[count++] = (blitref_point){x, y};
    return count;
}

void blitref_blame_find(const blitref_residual *residual, const uint8_t *wrong, blitref_box box,
                        blitref_cause_set convention, blitref_blame *blame) {
    const int32_t width = residual->scan.scope->width;
    blitref_point points[POINTS];
    const size_t point_count = wrong_points(wrong, width, box, points);
    blitref_blamed counted[MOST_COUNTED];
    size_t count = 0;
    *blame = (blitref_blame){0};
    for (size_t p = 0; p < point_count; p++) {
        blame->bias +=
            (seen_at(residual, points[p]) - declared_at(residual, points[p], 0)) / (float)point_count;
        blitref_layer_stack *stack = &residual->checker->point;
        /* A convention may change pixels beside the element, or under its clear texels. */
        for (size_t i = convention ? stack->count : showing_at(residual, points[p]); i-- > 0;) {
            if (convention && !(stack->trial_elements[i]->extras.conventions & convention))
                continue;
            size_t k = 0;
            while (k < count && counted[k].id != id_in_stack(residual, i))
                k++;
            if (k == count && count < MOST_COUNTED)
                counted[count++] = (blitref_blamed){id_in_stack(residual, i)};
            if (k < count)
                counted[k].share += 1.0 / (double)point_count;
        }
    }
    for (blitref_blamed *item = counted; item < counted + count; item++) {
        const size_t shown = points_of(residual, item->id, residual->scan.scope->box, POINTS / 2, points);
        for (size_t p = 0; p < shown; p++)
            item->density += (wrong[(ptrdiff_t)points[p].y * width + points[p].x] != 0) / (double)shown;
        /* Of two that are as dense, the upper is the likelier. */
        item->score = item->share * (item->density + 0.02) +
                      1e-9 * residual->trial_scene->trial_elements[item->id].rank;
        BLITREF_RANK(blame->items, blame->count, BLITREF_MAX_BLAMED, *item, score, >);
    }
}

static float worst_of(blitref_lanes color) {
    color = blitref_lanes_abs(color);
    return fmaxf(fmaxf(color[0], color[1]), color[2]);
}

blitref_likeness blitref_likeness_of(const blitref_residual *residual, uint32_t id, blitref_box box) {
    blitref_point points[2 * POINTS];
    const size_t count = points_of(residual, id, box, BLITREF_COUNT(points), points);
    blitref_lanes declared[2 * POINTS], seen[2 * POINTS], declared_mean = {0}, seen_mean = {0};
    blitref_likeness likeness = {1, 1};
    for (size_t i = 0; i < count; i++) {
        declared[i] = declared_at(residual, points[i], 0);
        seen[i] = seen_at(residual, points[i]);
        declared_mean += declared[i] / (float)count;
        seen_mean += seen[i] / (float)count;
        likeness.absent += (worst_of(seen[i] - declared_at(residual, points[i], id)) <= 3) / (double)count;
    }
    double both = 0, own = 0, other = 0;
    for (size_t i = 0; i < count; i++) {
        const blitref_lanes a = declared[i] - declared_mean, b = seen[i] - seen_mean;
        both += sum_of(a * b);
        own += sum_of(a * a);
        other += sum_of(b * b);
    }
    likeness.bias = worst_of(seen_mean - declared_mean);
    if (own > 48.0 * (double)count) {
        likeness.correlation = other > 0 ? both / sqrt(own * other) : 0;
        likeness.contrast = sqrt(other / own);
    }
    return likeness;
}
