/* Where to start looking for each kind of amount. The likelier come first, since the first of equals wins. */
#include "raster/texture.h"
#include "scene/scene.h"
#include "verify/curves.h"
#include "verify/diagnose/fitting.h"

enum {
    NEAR_SHIFT = 6,
    FAR_SHIFT = 32,
    MOST_NEIGHBOURS = 64,
    MOST_SPRITES = 2048,
    NEAR_TICKS = 24,
    FAR_TICKS = 200
};

static void offer(const blitref_start_sink *sink, double first, double second) {
    sink->offer(sink->context, first, second, 0);
}

static void offer_neighbours(const blitref_trial_scene *trial_scene, uint32_t id, bool later,
                             const blitref_start_sink *sink) {
    const blitref_trial_element *elements = trial_scene->trial_elements;
    const blitref_box outline =
        blitref_trial_scene_shown(trial_scene, blitref_trial_scene_outline(trial_scene, id));
    const int64_t count = trial_scene->recorded ? (int64_t)trial_scene->list.count : trial_scene->end - 1;
    int64_t place = later ? (int64_t)elements[trial_scene->family_ends[id] - 1].place + 1
                          : (int64_t)elements[id].place - 1;
    for (size_t offered = 0; place > 0 && place <= count && offered < MOST_NEIGHBOURS;
         place += later ? 1 : -1) {
        const uint32_t other =
            trial_scene->recorded ? trial_scene->list.quads[place - 1].element : (uint32_t)place;
        if (!blitref_box_empty(blitref_box_intersect(outline, trial_scene->index.boxes[other]))) {
            offer(sink, other, 0);
            offered++;
        }
    }
}

static void offer_sprites(const blitref_trial_scene *trial_scene, uint32_t id,
                          const blitref_start_sink *sink) {
    const blitref_size size = blitref_quad_size(&trial_scene->trial_elements[id].layer.quad);
    for (uint32_t sprite = 1; sprite <= trial_scene->scene->sprite_count && sprite <= MOST_SPRITES;
         sprite++) {
        const blitref_box box = trial_scene->scene->sprites[sprite - 1].box;
        if (sprite == trial_scene->trial_elements[id].sprite)
            continue;
        offer(sink, sprite, false);
        if (box.width != size.width || box.height != size.height)
            offer(sink, sprite, true);
    }
}

/* Those of the grid that the rect lies on, and every place in its row, since glyphs differ in width. */
static void offer_cells(const blitref_trial_element *element, const blitref_start_sink *sink) {
    const blitref_quad *quad = &element->layer.quad;
    const blitref_layer_extras *extras = &element->extras;
    const blitref_size size = blitref_quad_size(quad);
    const blitref_source_rect own =
        extras->atlas ? (blitref_source_rect){extras->atlas_x, extras->atlas_y, size.width, size.height}
                      : quad->source;
    if (own.width < 2 || own.height < 2)
        return;
    const blitref_plane *atlas = &(extras->atlas ? extras->atlas : quad->texture)->plain.plane;
    const double left = fmod(own.x, own.width), top = fmod(own.y, own.height);
    const int32_t columns = (int32_t)((atlas->width - left) / own.width),
                  rows = (int32_t)((atlas->height - top) / own.height);
    for (int32_t cell = 0; cell < columns * rows && cell < MOST_SPRITES; cell++) {
        const int32_t row = cell / columns;
        offer(sink, left + cell % columns * own.width, top + row * own.height);
    }
    for (int32_t x = 0; x + own.width <= atlas->width && x < MOST_SPRITES; x++)
        if (fabs(x - own.x) > own.width / 2)
            offer(sink, x, own.y);
}

/* The box around what an element paints, without its sprite's clear margins. */
static blitref_box ink_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    blitref_box ink = {0};
    for (uint32_t member = id; member < trial_scene->family_ends[id]; member++) {
        blitref_quad quad = trial_scene->trial_elements[member].layer.quad;
        if (blitref_box_empty(trial_scene->index.boxes[member]))
            continue;
        if (quad.texture && blitref_quad_is_simple(&quad)) {
            const blitref_surface *surface =
                quad.texture->members ? &quad.texture->keyed : &quad.texture->plain;
            const int32_t left = blitref_clamp(surface->hull_low[0], 0, surface->plane.width);
            const int32_t top = blitref_clamp(surface->hull_low[1], 0, surface->plane.height);
            quad.width = blitref_clamp(surface->hull_high[0] + 1LL, left, surface->plane.width) - left;
            quad.height = blitref_clamp(surface->hull_high[1] + 1LL, top, surface->plane.height) - top;
            quad.transform.x += quad.transform.xx * left + quad.transform.xy * top;
            quad.transform.y += quad.transform.yx * left + quad.transform.yy * top;
            quad.texture = NULL;
        }
        ink = blitref_box_union(ink, blitref_quad_box(&trial_scene->canvas, &quad));
    }
    return ink;
}

static void offer_square(const blitref_start_sink *sink, int32_t x, int32_t y, int32_t reach) {
    for (int32_t ring = 0; ring <= reach; ring++)
        for (int32_t dy = -ring; dy <= ring; dy++)
            for (int32_t dx = -ring; dx <= ring; dx += dy == -ring || dy == ring ? 1 : 2 * ring)
                offer(sink, x + dx, y + dy);
}

/* An element that has moved leaves wrong pixels both where it was and where it is. Those outside its old
 * place are bounded by the far edges of the new one, and are centred on it if the two lie apart. */
static void offer_far_shifts(const blitref_residual *residual, uint32_t id, int32_t reach,
                             const blitref_start_sink *sink) {
    const blitref_trial_scene *trial_scene = residual->trial_scene;
    const blitref_box ink = ink_of(trial_scene, id);
    const blitref_box wrong = blitref_trial_scene_shown(trial_scene, residual->tally.box);
    const int32_t lefts[] = {wrong.x - ink.x, wrong.x + wrong.width - ink.x - ink.width};
    const int32_t tops[] = {wrong.y - ink.y, wrong.y + wrong.height - ink.y - ink.height};
    for (size_t corner = 0; corner < 4; corner++)
        offer_square(sink, lefts[corner % 2], tops[corner / 2], reach);
    offer_square(sink, lefts[0] + lefts[1], tops[0] + tops[1], reach);
}

static void offer_shifts(const blitref_residual *residual, blitref_subject subject, bool wide,
                         const blitref_start_sink *sink) {
    const bool single = subject.reach == BLITREF_REACH_ELEMENT;
    const bool small = single && residual->trial_scene->family_ends[subject.id] - subject.id <= 16;
    offer_square(sink, 0, 0, wide && small ? FAR_SHIFT : NEAR_SHIFT);
    if (single)
        offer_far_shifts(residual, subject.id, wide ? 4 : 1, sink);
}

static void offer_factors(const blitref_start_sink *sink, bool each_axis) {
    const double ratio = 1.02;
    for (int32_t step = 1; step <= 72; step++)
        for (int32_t sign = -1; sign <= 1; sign += 2) {
            const double factor = step == 35 ? pow(2, sign) : pow(ratio, sign * step);
            offer(sink, factor, 1);
            if (each_axis)
                offer(sink, 1, factor);
        }
    for (int32_t x = -6; each_axis && x <= 6; x++)
        for (int32_t y = -6; y <= 6; y++)
            offer(sink, exp2(x / 6.0), exp2(y / 6.0));
}

static void offer_ticks(const blitref_trial_scene *trial_scene, bool wide, const blitref_start_sink *sink) {
    const double length = (double)blitref_scene_describe(trial_scene->scene).length;
    const double stride = ceil(fmax(length, 1) / FAR_TICKS);
    for (int32_t ticks = 1; ticks <= NEAR_TICKS; ticks++) {
        offer(sink, -ticks, 0);
        offer(sink, ticks, 0);
    }
    offer(sink, -0.5, 0);
    offer(sink, 0.5, 0);
    for (int32_t step = 0; wide && step * stride < length; step++)
        offer(sink, step * stride - floor(trial_scene->t), 0);
}

static void offer_range(const blitref_start_sink *sink, double first, double step, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        offer(sink, first + i * step, 0);
}

void blitref_offer_start_values(const blitref_residual *residual, const blitref_mistake *mistake, bool wide,
                                const blitref_start_sink *sink) {
    const blitref_unknown unknown = mistake->form->unknown;
    switch (unknown) {
    case BLITREF_UNKNOWN_LATER:
    case BLITREF_UNKNOWN_EARLIER:
        offer_neighbours(residual->trial_scene, mistake->subject.id, unknown == BLITREF_UNKNOWN_LATER, sink);
        break;
    case BLITREF_UNKNOWN_TEXELS:
        offer_square(sink, 0, 0, wide || mistake->subject.reach == BLITREF_REACH_ELEMENT ? 2 : 1);
        break;
    case BLITREF_UNKNOWN_SPRITE:
        offer_sprites(residual->trial_scene, mistake->subject.id, sink);
        break;
    case BLITREF_UNKNOWN_CELL:
        offer_cells(&residual->trial_scene->trial_elements[mistake->subject.id], sink);
        break;
    case BLITREF_UNKNOWN_ADVANCE:
        offer_range(sink, -4, 0.5, 17);
        break;
    case BLITREF_UNKNOWN_CURVE:
        for (size_t curve = 0; curve < BLITREF_USUAL_CURVES; curve++)
            if (curve == 0 || blitref_curves[curve].law == BLITREF_FIT_EASED)
                offer(sink, (double)curve, 0);
        break;
    case BLITREF_UNKNOWN_LEVEL:
        offer_range(sink, 15, 16, 15);
        break;
    case BLITREF_UNKNOWN_SHARE:
        offer_range(sink, 0.1, 0.2, 12);
        break;
    case BLITREF_UNKNOWN_COLOR:
        for (int32_t i = 0; i < 8; i++)
            sink->offer(sink->context, i & 1 ? 80 : 208, i & 2 ? 80 : 208, i & 4 ? 80 : 208);
        break;
    case BLITREF_UNKNOWN_SHIFT:
        offer_shifts(residual, mistake->subject, wide, sink);
        break;
    case BLITREF_UNKNOWN_FACTOR:
    case BLITREF_UNKNOWN_FACTORS:
        offer_factors(sink, unknown == BLITREF_UNKNOWN_FACTORS);
        break;
    case BLITREF_UNKNOWN_DEGREES:
        for (int32_t degrees = 1; degrees <= 180; degrees += wide || degrees < 12 ? 1 : 3) {
            offer(sink, degrees, 0);
            offer(sink, -degrees, 0);
        }
        break;
    case BLITREF_UNKNOWN_TICKS:
        offer_ticks(residual->trial_scene, wide, sink);
        break;
    default:
        offer_range(sink, 0.35, 0.2, 13);
    }
}
