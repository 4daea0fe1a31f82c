/* Reading a palette off the frame. A pixel that shows one index is a straight line in that index's colour,
 * which two drawings with even palettes give. */
#include "raster/texture.h"
#include "verify/diagnose/fitting.h"

#include <string.h>

enum { MOST_PIXELS = 4096, GREY = 128 };

typedef struct reading {
    blitref_point at;
    uint8_t index;
    blitref_lanes on_black;
} reading;

static int32_t index_at(const blitref_picture *picture, double u, double v) {
    const int32_t x = blitref_clamp((int64_t)floor(u), 0, picture->image.width - 1);
    const int32_t y = blitref_clamp((int64_t)floor(v), 0, picture->image.height - 1);
    return picture->indices[(ptrdiff_t)y * picture->image.width + x];
}

/* The one index that the pixel samples, or -1. */
static int32_t sole_index(const blitref_layer *layer, blitref_point at) {
    const double u = blitref_axis_at(&layer->u, at.x, at.y);
    const double v = blitref_axis_at(&layer->v, at.x, at.y);
    const bool mixes = layer->quad.state.filter == BLITREF_FILTER_BILINEAR;
    const double across = mixes && layer->u.tap_play > 0 ? 0.5 : layer->u.tap_play;
    const double down = mixes && layer->v.tap_play > 0 ? 0.5 : layer->v.tap_play;
    const blitref_picture *picture = &layer->quad.texture->picture;
    const int32_t index = index_at(picture, u, v);
    for (int32_t corner = 0; corner < 4; corner++)
        if (index_at(picture, corner & 1 ? u + across : u - across, corner & 2 ? v + down : v - down) !=
            index)
            return -1;
    return index;
}

static blitref_lanes middle_at(const blitref_residual *residual, blitref_point at) {
    blitref_layer_stack *stack = &residual->checker->point;
    blitref_bounds bounds;
    blitref_layer_stack_gather(stack, residual->trial_scene, (blitref_box){at.x, at.y, 1, 1});
    blitref_layer_stack_bounds(stack, at.x, at.y, &bounds);
    return (bounds.ranges[0].low + bounds.ranges[0].high) * 0.5F;
}

static void try_even_palette(const blitref_residual *residual, blitref_mistake *mistake, uint8_t level) {
    for (size_t index = 0; index < 256; index++)
        mistake->palette[index] = (blitref_color){level, level, level, mistake->palette[index].a};
    blitref_trial_scene_try(residual->trial_scene, mistake);
}

static size_t choose_pixels(const blitref_residual *residual, const blitref_layer *layer, reading *readings) {
    const blitref_box box = layer->box;
    const bool all = blitref_box_area(box) <= MOST_PIXELS;
    size_t count = 0;
    for (int32_t i = 0; i < (all ? blitref_box_area(box) : MOST_PIXELS); i++) {
        const blitref_point at = all ? (blitref_point){box.x + i % box.width, box.y + i / box.width}
                                     : blitref_scatter(box, (uint32_t)i);
        const int32_t index = sole_index(layer, at);
        if (index >= 0 && blitref_scope_sees(residual->scan.scope, at.x, at.y))
            readings[count++] = (reading){at, (uint8_t)index};
    }
    return count;
}

bool blitref_fit_palette(blitref_residual *residual, blitref_mistake *mistake) {
    blitref_trial_scene *trial_scene = residual->trial_scene;
    const blitref_layer *layer = &trial_scene->trial_elements[mistake->subject.id].layer;
    const blitref_texture *texture = layer->quad.texture;
    if (!texture || !texture->picture.indices || !layer->whole_texture || trial_scene->display.altered)
        return false;
    reading readings[MOST_PIXELS];
    const size_t count = choose_pixels(residual, layer, readings);
    memcpy(mistake->palette, texture->picture.palette, sizeof mistake->palette);
    try_even_palette(residual, mistake, 0);
    for (size_t i = 0; i < count; i++)
        readings[i].on_black = middle_at(residual, readings[i].at);
    blitref_trial_scene_undo(trial_scene);

    const blitref_image *frame = &residual->scan.frame->image;
    blitref_lanes products[256] = {{0}}, squares[256] = {{0}};
    try_even_palette(residual, mistake, GREY);
    for (const reading *r = readings; r < readings + count; r++) {
        const blitref_lanes on_grey = middle_at(residual, r->at);
        const blitref_lanes seen = blitref_lanes_of(blitref_image_read(frame, r->at.x, r->at.y));
        const blitref_lanes slope =
            blitref_lanes_pick(on_grey < 255, (on_grey - r->on_black) / GREY, blitref_lanes_all(0));
        products[r->index] += slope * (seen - r->on_black);
        squares[r->index] += slope * slope;
    }
    blitref_trial_scene_undo(trial_scene);

    for (size_t index = 0; index < 256; index++) {
        const blitref_lanes declared = blitref_lanes_of(texture->picture.palette[index]);
        const blitref_lanes found = products[index] / (squares[index] + 1e-9F) + 0.5F;
        mistake->palette[index] = blitref_lanes_color(
            blitref_lanes_pick(squares[index] > 0.01F, blitref_lanes_saturate(found), declared));
    }
    return true;
}
