#include "verify/check/layer_stack.h"

#include "base/image.h"
#include "scene/scene.h"

#include <stdlib.h>

blitref_status blitref_layer_stack_create(blitref_layer_stack *stack, const blitref_scene *scene,
                                          blitref_error *err) {
    const size_t most = 2 * scene->quad_count + 1; /* each may be drawn twice */
    *stack = (blitref_layer_stack){.trial_elements = calloc(most, sizeof(blitref_trial_element *)),
                                   .quads = calloc(most, sizeof *stack->quads)};
    return stack->trial_elements && stack->quads ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_layer_stack_free(blitref_layer_stack *stack) {
    free(stack->trial_elements);
    free(stack->quads);
}

static int by_rank(const void *a, const void *b) {
    const double first = (*(const blitref_trial_element *const *)a)->rank;
    const double second = (*(const blitref_trial_element *const *)b)->rank;
    return (first > second) - (first < second);
}

void blitref_layer_stack_gather(blitref_layer_stack *stack, const blitref_trial_scene *trial_scene,
                                blitref_box box) {
    blitref_overlaps overlaps =
        blitref_overlaps_of(&trial_scene->index, blitref_trial_scene_shown(trial_scene, box));
    size_t count = 0;
    bool in_order = true;
    for (uint32_t id; blitref_overlaps_next(&overlaps, &id);) {
        in_order &=
            count == 0 || stack->trial_elements[count - 1]->rank <= trial_scene->trial_elements[id].rank;
        stack->trial_elements[count++] = &trial_scene->trial_elements[id];
        if (trial_scene->trial_elements[id].twice)
            stack->trial_elements[count++] = &trial_scene->trial_elements[id];
    }
    stack->trial_scene = trial_scene;
    stack->count = count;
    if (!in_order)
        qsort(stack->trial_elements, count, sizeof(blitref_trial_element *), by_rank);
}

void blitref_layer_stack_narrow(blitref_layer_stack *stack, const blitref_layer_stack *from,
                                blitref_box box) {
    box = blitref_trial_scene_shown(from->trial_scene, box);
    stack->trial_scene = from->trial_scene;
    stack->count = 0;
    for (size_t i = 0; i < from->count; i++)
        if (blitref_boxes_overlap(from->trial_elements[i]->layer.box, box))
            stack->trial_elements[stack->count++] = from->trial_elements[i];
}

static int64_t bounds_of_drawn(const blitref_layer_stack *stack, blitref_box pixel, blitref_bounds *bounds) {
    const blitref_display *display = &stack->trial_scene->display;
    const blitref_surface_model model = {&stack->trial_scene->canvas,
                                         display->in_light ? &display->light : NULL, display->coarseness};
    int64_t work = 1;
    blitref_bounds_start(bounds, &model);
    for (size_t i = 0; i < stack->count; i++) {
        const blitref_trial_element *element = stack->trial_elements[i];
        if (!blitref_boxes_overlap(element->layer.box, pixel))
            continue;
        work += element->layer.rectangle ? 1 : 4;
        if (element->extras.conventions || element->extras.kernel)
            work += blitref_conventions_apply(bounds, &model, &element->layer, &element->extras, pixel.x,
                                              pixel.y);
        else
            blitref_bounds_apply(bounds, &model, &element->layer, pixel.x, pixel.y);
    }
    return work;
}

int64_t blitref_layer_stack_bounds(const blitref_layer_stack *stack, int32_t x, int32_t y,
                                   blitref_bounds *bounds) {
    return bounds_of_drawn(stack, blitref_trial_scene_shown(stack->trial_scene, (blitref_box){x, y, 1, 1}),
                           bounds);
}

void blitref_layer_stack_draw_bounds(blitref_layer_stack *stack, const blitref_trial_scene *trial_scene,
                                     blitref_box box, const blitref_image *low, const blitref_image *high) {
    const int32_t run = 64;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            if ((x - box.x) % run == 0)
                blitref_layer_stack_gather(stack, trial_scene, (blitref_box){x, y, run, 1});
            blitref_bounds bounds;
            blitref_layer_stack_bounds(stack, x, y, &bounds);
            const blitref_range hull =
                blitref_display_range(&trial_scene->display, blitref_bounds_hull(&bounds));
            blitref_pixel_write(blitref_image_at(low, x, y), low->format, blitref_lanes_color(hull.low));
            blitref_pixel_write(blitref_image_at(high, x, y), high->format, blitref_lanes_color(hull.high));
        }
}

static void draw_middle_of_bounds(const blitref_layer_stack *stack, blitref_box box,
                                  const blitref_image *target) {
    for (int32_t y = 0; y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++) {
            blitref_bounds bounds;
            bounds_of_drawn(stack, (blitref_box){box.x + x, box.y + y, 1, 1}, &bounds);
            const blitref_lanes middle = (bounds.ranges[0].low + bounds.ranges[0].high + 1) * 0.5F;
            blitref_pixel_write(blitref_image_at(target, x, y), target->format, blitref_lanes_color(middle));
        }
}

bool blitref_layer_stack_drawable(const blitref_layer_stack *stack) {
    for (size_t i = 0; i < stack->count; i++)
        if (stack->trial_elements[i]->layer.tap_shift != 0 || stack->trial_elements[i]->extras.kernel)
            return false;
    return !stack->trial_scene->display.in_light;
}

static blitref_draw_list list_of(const blitref_layer_stack *stack, blitref_arithmetic arithmetic) {
    blitref_draw_list list = stack->trial_scene->canvas;
    list.arithmetic = arithmetic;
    list.quads = stack->quads;
    list.count = stack->count;
    return list;
}

blitref_status blitref_layer_stack_draw(blitref_layer_stack *stack, blitref_box box,
                                        blitref_arithmetic arithmetic, blitref_cpu cpu,
                                        const blitref_image *target, blitref_error *err) {
    box = blitref_trial_scene_shown(stack->trial_scene, box);
    const blitref_draw_list list = list_of(stack, arithmetic);
    for (size_t i = 0; i < stack->count; i++)
        list.quads[i] = stack->trial_elements[i]->layer.quad;
    if (blitref_layer_stack_drawable(stack))
        BLITREF_TRY(blitref_draw(&list, target, &(blitref_draw_options){{cpu, 1}, box.x, box.y}, err));
    else
        draw_middle_of_bounds(stack, box, target);
    blitref_display_show(&stack->trial_scene->display, target);
    return BLITREF_OK;
}

blitref_status blitref_layer_stack_mark_rounding(blitref_layer_stack *stack, blitref_box box, blitref_cpu cpu,
                                                 const blitref_image *target, blitref_error *err) {
    blitref_draw_list list = list_of(stack, BLITREF_ROUND);
    list.background = (blitref_color){0, 0, 0, 255};
    list.count = 0;
    bool marked = false;
    for (size_t i = 0; i < stack->count; i++) {
        const blitref_marking marking =
            blitref_layer_marker(&stack->trial_elements[i]->layer, &list.quads[list.count]);
        marked |= marking == BLITREF_MARKS;
        list.count += marked && marking != BLITREF_LEAVES;
    }
    return blitref_draw(&list, target, &(blitref_draw_options){{cpu, 1}, box.x, box.y}, err);
}
