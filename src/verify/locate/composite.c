#include "verify/locate/composite.h"

#include "base/array.h"
#include "base/wide.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLED_PIXELS = 24000, BANDS = 10, PIXELS_WORTH_A_CALL = 2000 };

blitref_status blitref_composite_create(const blitref_image *screenshot, int32_t tolerance,
                                        blitref_composite *composite, blitref_error *err) {
    *composite =
        (blitref_composite){*screenshot, tolerance, {screenshot->width, screenshot->height}, .err = err};
    for (int32_t i = 0; i < BLITREF_CANVASES; i++)
        BLITREF_TRY(blitref_image_create(screenshot->width, screenshot->height, BLITREF_RGBA,
                                         &composite->canvases[i], err));
    return BLITREF_RESERVE(composite->frame.quads, composite->frame.capacity, 1, err);
}

void blitref_composite_free(blitref_composite *composite) {
    for (int32_t i = 0; i < BLITREF_CANVASES; i++)
        blitref_image_free(&composite->canvases[i]);
    free(composite->frame.quads);
    free(composite->items);
    *composite = (blitref_composite){0};
}

blitref_box blitref_composite_box(const blitref_composite *composite, const blitref_quad *quad,
                                  int32_t margin) {
    const blitref_box box = blitref_quad_box(&composite->frame, quad);
    if (blitref_box_empty(box))
        return box;
    return blitref_box_intersect(
        (blitref_box){box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin},
        blitref_image_box(&composite->screenshot));
}

void blitref_composite_insert(blitref_composite *composite, size_t depth, const blitref_instance *instance) {
    blitref_composite *c = composite;
    if (c->status == BLITREF_OK)
        c->status = BLITREF_RESERVE(c->items, c->capacity, c->count + 1, c->err);
    if (c->status == BLITREF_OK)
        c->status = BLITREF_RESERVE(c->frame.quads, c->frame.capacity, c->count + 2, c->err);
    if (c->count == c->capacity)
        return;
    memmove(c->items + depth + 1, c->items + depth, (c->count++ - depth) * sizeof *c->items);
    c->items[depth] = *instance;
    c->items[depth].box = blitref_composite_box(c, &instance->quad, 0);
}

blitref_instance blitref_composite_take(blitref_composite *composite, size_t depth) {
    const blitref_instance taken = composite->items[depth];
    memmove(composite->items + depth, composite->items + depth + 1,
            (--composite->count - depth) * sizeof taken);
    return taken;
}

blitref_sampling blitref_sampling_of(blitref_box box, bool every_row) {
    if (blitref_box_empty(box))
        return (blitref_sampling){box};
    const int32_t rows = blitref_max(SAMPLED_PIXELS / BANDS / box.width, 4);
    const bool thinned = !every_row && 2 * rows * BANDS < box.height;
    return (blitref_sampling){box, thinned ? BANDS : 1, thinned ? rows : box.height};
}

blitref_box blitref_sampling_band(const blitref_sampling *sampling, int32_t band) {
    const blitref_box box = sampling->box;
    const int32_t y = (box.height - sampling->rows) * (2 * band + 1) / (2 * sampling->bands);
    return (blitref_box){box.x, box.y + y, box.width, sampling->rows};
}

static void draw_box(blitref_composite *composite, const blitref_draw_list *list, blitref_box box,
                     int32_t canvas) {
    const blitref_image part = blitref_image_part(&composite->canvases[canvas], box);
    const blitref_draw_options options = {.engine.threads = 1, .x = box.x, .y = box.y};
    if (composite->status == BLITREF_OK)
        composite->status = blitref_draw(list, &part, &options, composite->err);
    composite->work += blitref_box_area(box) + (int64_t)(list->count + 1) * PIXELS_WORTH_A_CALL / 4;
}

void blitref_composite_draw(blitref_composite *composite, const blitref_insertion *trial,
                            const blitref_sampling *sampling, int32_t canvas) {
    blitref_draw_list *list = &composite->frame;
    for (int32_t band = 0; composite->status == BLITREF_OK && band < sampling->bands; band++) {
        const blitref_box box = blitref_sampling_band(sampling, band);
        list->count = 0;
        for (size_t i = 0; i <= composite->count; i++) {
            if (trial && i == trial->depth)
                list->quads[list->count++] = trial->instance.quad;
            if (i < composite->count && blitref_boxes_overlap(composite->items[i].box, box))
                list->quads[list->count++] = composite->items[i].quad;
        }
        composite->work += (int64_t)composite->count;
        draw_box(composite, list, box, canvas);
    }
}

void blitref_composite_draw_alone(blitref_composite *composite, const blitref_quad *quad, uint8_t grey,
                                  blitref_box box, int32_t canvas) {
    blitref_quad copy = *quad;
    const blitref_draw_list list = {
        composite->frame.width, composite->frame.height, {grey, grey, grey, 255}, .quads = &copy, .count = 1};
    if (!blitref_box_empty(box))
        draw_box(composite, &list, box, canvas);
}

BLITREF_WIDE int64_t row_cost(const uint8_t *a, const uint8_t *b, int32_t bytes, int32_t tolerance) {
    const uint8_t near = (uint8_t)blitref_min(tolerance, 255), far = (uint8_t)blitref_min(4 * tolerance, 255),
                  most = (uint8_t)blitref_min(4 * tolerance + 28, 255);
    uint32_t sum = 0;
    for (int32_t i = 0; i < bytes; i++) {
        const uint8_t error = (uint8_t)(a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]);
        sum += (uint16_t)(6 * (error < near ? error : near) + 2 * (error < far ? error : far) +
                          (error < most ? error : most));
    }
    return sum;
}

int64_t blitref_composite_cost(blitref_composite *composite, const blitref_insertion *trial,
                               const blitref_sampling *sampling) {
    blitref_composite_draw(composite, trial, sampling, 0);
    int64_t cost = 0;
    for (int32_t band = 0; composite->status == BLITREF_OK && band < sampling->bands; band++) {
        const blitref_box box = blitref_sampling_band(sampling, band);
        for (int32_t y = box.y; y < box.y + box.height; y++)
            cost += row_cost(blitref_image_at(&composite->screenshot, box.x, y),
                             blitref_image_at(&composite->canvases[0], box.x, y), 4 * box.width,
                             composite->tolerance);
    }
    return cost;
}

blitref_sprite_extent blitref_instance_extent(const blitref_instance *instance) {
    const blitref_transform *t = &instance->quad.transform;
    const bool upright = blitref_instance_upright(instance);
    return (blitref_sprite_extent){
        {t->x, t->y},
        {t->x + instance->size[0] * (upright ? t->xx : 1), t->y + instance->size[1] * (upright ? t->yy : 1)}};
}

/* Differences of two edges are not exact, and a scale of 1 has to be. */
static double tidy(double value) {
    const double short_form = round(value * 1e4) / 1e4;
    return fabs(value - short_form) < 1e-9 ? short_form : value;
}

void blitref_instance_place(blitref_instance *instance, const blitref_sprite_extent *extent) {
    blitref_transform *t = &instance->quad.transform;
    t->x = tidy(extent->first[0]);
    t->y = tidy(extent->first[1]);
    if (!blitref_instance_upright(instance))
        return;
    t->xx = tidy((extent->last[0] - extent->first[0]) / instance->size[0]);
    t->yy = tidy((extent->last[1] - extent->first[1]) / instance->size[1]);
}

blitref_instance blitref_instance_of(const blitref_scene *scene, uint32_t sprite) {
    const blitref_sprite *source = &scene->sprites[sprite - 1];
    const blitref_image *texels = &blitref_texture_describe(source->texture).picture->image;
    const bool keyed = source->desc.texture.key.kind != BLITREF_KEY_NONE;
    return (blitref_instance){
        .quad = {.texture = source->texture,
                 .transform = {.xx = 1, .yy = 1},
                 .color = {255, 255, 255, 255},
                 .state = {.filter = keyed ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR,
                           .blend = source->desc.blend}},
        .sprite = sprite,
        .size = {texels->width, texels->height},
        .settled_cost = -1};
}

bool blitref_instance_on_grid(const blitref_instance *instance) {
    const blitref_transform *t = &instance->quad.transform;
    return blitref_instance_upright(instance) && t->x == round(t->x) && t->y == round(t->y) &&
           t->xx == round(t->xx) && t->yy == round(t->yy);
}
