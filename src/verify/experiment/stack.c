#include "verify/experiment/stack.h"

#include "base/image.h"
#include "scene/scene.h"

#include <stdlib.h>

blitref_status blitref_stack_create(blitref_stack *stack, const blitref_scene *scene, blitref_error *err) {
    const size_t most = scene->quad_count + 1;
    *stack = (blitref_stack){.actors = calloc(most, sizeof(blitref_actor *)),
                             .quads = calloc(most, sizeof *stack->quads)};
    return stack->actors && stack->quads ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_stack_free(blitref_stack *stack) {
    free(stack->actors);
    free(stack->quads);
}

static int by_rank(const void *a, const void *b) {
    const double first = (*(const blitref_actor *const *)a)->rank;
    const double second = (*(const blitref_actor *const *)b)->rank;
    return (first > second) - (first < second);
}

void blitref_stack_gather(blitref_stack *stack, const blitref_draft *draft, blitref_box box) {
    blitref_overlaps overlaps = blitref_overlaps_of(&draft->index, blitref_draft_shown(draft, box));
    size_t count = 0;
    bool in_order = true;
    for (uint32_t id; blitref_overlaps_next(&overlaps, &id);) {
        in_order &= count == 0 || stack->actors[count - 1]->rank <= draft->actors[id].rank;
        stack->actors[count++] = &draft->actors[id];
    }
    stack->draft = draft;
    stack->count = count;
    if (!in_order)
        qsort(stack->actors, count, sizeof(blitref_actor *), by_rank);
}

void blitref_stack_narrow(blitref_stack *stack, const blitref_stack *from, blitref_box box) {
    box = blitref_draft_shown(from->draft, box);
    stack->draft = from->draft;
    stack->count = 0;
    for (size_t i = 0; i < from->count; i++)
        if (blitref_boxes_overlap(from->actors[i]->layer.box, box))
            stack->actors[stack->count++] = from->actors[i];
}

static void bounds_of_drawn(const blitref_stack *stack, blitref_box pixel, blitref_bounds *bounds) {
    const blitref_display *display = &stack->draft->display;
    const blitref_surface_model model = {&stack->draft->canvas, display->in_light ? &display->light : NULL,
                                         display->coarseness};
    blitref_bounds_start(bounds, &model);
    for (size_t i = 0; i < stack->count; i++)
        if (blitref_boxes_overlap(stack->actors[i]->layer.box, pixel))
            blitref_bounds_apply(bounds, &model, &stack->actors[i]->layer, pixel.x, pixel.y);
}

void blitref_stack_bounds(const blitref_stack *stack, int32_t x, int32_t y, blitref_bounds *bounds) {
    bounds_of_drawn(stack, blitref_draft_shown(stack->draft, (blitref_box){x, y, 1, 1}), bounds);
}

blitref_miss blitref_stack_miss(const blitref_stack *stack, int32_t x, int32_t y, blitref_color shown) {
    blitref_bounds bounds;
    blitref_stack_bounds(stack, x, y, &bounds);
    return blitref_display_miss(&stack->draft->display, &bounds, shown);
}

void blitref_stack_draw_bounds(blitref_stack *stack, const blitref_draft *draft, blitref_box box,
                               const blitref_image *low, const blitref_image *high) {
    const int32_t run = 64;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            if ((x - box.x) % run == 0)
                blitref_stack_gather(stack, draft, (blitref_box){x, y, run, 1});
            blitref_bounds bounds;
            blitref_stack_bounds(stack, x, y, &bounds);
            const blitref_range hull = blitref_display_range(&draft->display, blitref_bounds_hull(&bounds));
            blitref_pixel_write(blitref_image_at(low, x, y), low->format, blitref_lanes_color(hull.low));
            blitref_pixel_write(blitref_image_at(high, x, y), high->format, blitref_lanes_color(hull.high));
        }
}

static void draw_middle_of_bounds(const blitref_stack *stack, blitref_box box, const blitref_image *target) {
    for (int32_t y = 0; y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++) {
            blitref_bounds bounds;
            bounds_of_drawn(stack, (blitref_box){box.x + x, box.y + y, 1, 1}, &bounds);
            const blitref_lanes middle = (bounds.ranges[0].low + bounds.ranges[0].high + 1) * 0.5F;
            blitref_pixel_write(blitref_image_at(target, x, y), target->format, blitref_lanes_color(middle));
        }
}

bool blitref_stack_drawable(const blitref_stack *stack) {
    for (size_t i = 0; i < stack->count; i++)
        if (stack->actors[i]->layer.tap_shift != 0)
            return false;
    return !stack->draft->display.in_light;
}

static blitref_draw_list list_of(const blitref_stack *stack, blitref_arithmetic arithmetic) {
    blitref_draw_list list = stack->draft->canvas;
    list.arithmetic = arithmetic;
    list.quads = stack->quads;
    list.count = stack->count;
    return list;
}

blitref_status blitref_stack_draw(blitref_stack *stack, blitref_box box, blitref_arithmetic arithmetic,
                                  blitref_cpu cpu, const blitref_image *target, blitref_error *err) {
    box = blitref_draft_shown(stack->draft, box);
    const blitref_draw_list list = list_of(stack, arithmetic);
    for (size_t i = 0; i < stack->count; i++)
        list.quads[i] = stack->actors[i]->layer.quad;
    if (blitref_stack_drawable(stack))
        BLITREF_TRY(blitref_draw(&list, target, &(blitref_draw_options){{cpu, 1}, box.x, box.y}, err));
    else
        draw_middle_of_bounds(stack, box, target);
    blitref_display_show(&stack->draft->display, target);
    return BLITREF_OK;
}

blitref_status blitref_stack_mark_rounding(blitref_stack *stack, blitref_box box, blitref_cpu cpu,
                                           const blitref_image *target, blitref_error *err) {
    blitref_draw_list list = list_of(stack, BLITREF_ROUND);
    list.background = (blitref_color){0, 0, 0, 255};
    list.count = 0;
    bool marked = false;
    for (size_t i = 0; i < stack->count; i++) {
        const blitref_marking marking =
            blitref_layer_marker(&stack->actors[i]->layer, &list.quads[list.count]);
        marked |= marking == BLITREF_MARKS;
        list.count += marked && marking != BLITREF_LEAVES;
    }
    return blitref_draw(&list, target, &(blitref_draw_options){{cpu, 1}, box.x, box.y}, err);
}
