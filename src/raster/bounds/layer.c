#include "raster/bounds/layer.h"

#include "base/box.h"
#include "raster/arithmetic.h"
#include "raster/bounds/precision.h"
#include "raster/bounds/sampler.h"
#include "raster/bounds/shapes.h"
#include "raster/bounds/target.h"
#include "raster/srgb.h"
#include "raster/state.h"

static inline blitref_axis with_tap_play(blitref_axis axis) {
    const bool on_centres = blitref_on_centres(axis.at_origin, axis.per_x, axis.per_y);
    axis.tap_play = on_centres ? 0 : axis.edge_play + BLITREF_WEIGHT_PLAY;
    return axis;
}

/* From a quad's units to the texels of its source, which starts at `start` and has `length`. */
static blitref_axis in_texels(blitref_axis axis, double start, double length) {
    const double scale = length / axis.size;
    return with_tap_play((blitref_axis){start + axis.at_origin * scale, axis.per_x * scale,
                                        axis.per_y * scale, length, axis.edge_play * fabs(scale)});
}

/* `per_x` and `per_y` are a row of the inverse of the transform. */
static blitref_axis make_axis(const blitref_transform *transform, double per_x, double per_y, double size,
                              double corner_play) {
    const blitref_axis axis = {.at_origin = per_x * (0.5 - transform->x) + per_y * (0.5 - transform->y),
                               .per_x = per_x,
                               .per_y = per_y,
                               .size = size,
                               .edge_play = corner_play * (fabs(per_x) + fabs(per_y))};
    return with_tap_play(axis);
}

/* A negative size is a flip. */
static blitref_transform with_positive_size(const blitref_quad *quad) {
    const blitref_transform *t = &quad->transform;
    const blitref_size size = blitref_quad_size(quad);
    const double x = size.width < 0 ? -1 : 1, y = size.height < 0 ? -1 : 1;
    return (blitref_transform){t->xx * x, t->xy * y, t->x, t->yx * x, t->yy * y, t->y};
}

static bool place(blitref_layer *layer, const blitref_draw_list *list) {
    const blitref_quad *quad = &layer->quad;
    const blitref_transform mirrored = with_positive_size(quad), *t = &mirrored;
    const double width = fabs(blitref_quad_size(quad).width), height = fabs(blitref_quad_size(quad).height);
    const double half_x = (fabs(t->xx) * width + fabs(t->xy) * height) / 2;
    const double half_y = (fabs(t->yx) * width + fabs(t->yy) * height) / 2;
    const double centre_x = t->x + (t->xx * width + t->xy * height) / 2;
    const double centre_y = t->y + (t->yx * width + t->yy * height) / 2;
    const double far_x = fabs(centre_x) + half_x;
    const double far_y = fabs(centre_y) + half_y;
    const double determinant = t->xx * t->yy - t->xy * t->yx;
    if (!(far_x <= BLITREF_MAX_COORDINATE && far_y <= BLITREF_MAX_COORDINATE))
        return centre_x + half_x <= 0 || centre_x - half_x >= list->width || centre_y + half_y <= 0 ||
               centre_y - half_y >= list->height;
    if (!(fabs(determinant) * width * height > 1e-9))
        return true;
    const double play = BLITREF_CORNER_PLAY + BLITREF_FLOAT_PLAY * (far_x > far_y ? far_x : far_y);
    layer->box =
        blitref_box_between(blitref_max(0, (int32_t)ceil(centre_x - half_x - play - 0.5)),
                            blitref_max(0, (int32_t)ceil(centre_y - half_y - play - 0.5)),
                            blitref_min(list->width, (int32_t)floor(centre_x + half_x + play + 0.5)),
                            blitref_min(list->height, (int32_t)floor(centre_y + half_y + play + 0.5)));
    layer->u = make_axis(t, t->yy / determinant, -t->xy / determinant, width, play);
    layer->v = make_axis(t, -t->yx / determinant, t->xx / determinant, height, play);
    const bool part = blitref_quad_has_source(quad);
    layer->texel_u = part ? in_texels(layer->u, quad->source.x, quad->source.width) : layer->u;
    layer->texel_v = part ? in_texels(layer->v, quad->source.y, quad->source.height) : layer->v;
    layer->box = blitref_box_intersect(layer->box, blitref_quad_window(list, quad));
    return true;
}

static void classify(blitref_layer *layer, const blitref_draw_list *list) {
    const blitref_state *state = &layer->quad.state;
    const blitref_equation equation = state->blend.color;
    layer->power = state->blend.premultiply + (equation.source == BLITREF_FACTOR_SRC_ALPHA);
    layer->keeps = equation.destination == BLITREF_FACTOR_ONE    ? BLITREF_KEEPS_ALL
                   : equation.destination == BLITREF_FACTOR_ZERO ? BLITREF_KEEPS_NONE
                                                                 : BLITREF_KEEPS_REST;
    layer->usual =
        (equation.source == BLITREF_FACTOR_ONE || equation.source == BLITREF_FACTOR_SRC_ALPHA) &&
        (layer->keeps != BLITREF_KEEPS_REST || equation.destination == BLITREF_FACTOR_INV_SRC_ALPHA) &&
        equation.op == BLITREF_OP_ADD && state->depth_test == BLITREF_COMPARE_OFF &&
        (!list->target_alpha || blitref_alpha_is_usual(state->blend.alpha)) &&
        blitref_state_modulates(state) && !blitref_uses_srgb(state);
    layer->plain_target =
        !list->target_alpha && !state->unwritten && !blitref_has_few_bits(list) && !blitref_uses_srgb(state);
    layer->rectangle = blitref_quad_is_rectangle(&layer->quad) && !layer->quad.soft_edges;
    layer->whole_texture = layer->quad.texture && blitref_quad_is_simple(&layer->quad) &&
                           !layer->quad.texture->low.allocation && !state->srgb.texture;
}

bool blitref_layer_prepare(blitref_layer *layer, const blitref_draw_list *list) {
    layer->box = (blitref_box){0};
    if (layer->color.high[BLITREF_ALPHA_LANE] == 0 && blitref_quad_invisible(&layer->quad))
        return true;
    classify(layer, list);
    return layer->rectangle ? place(layer, list) : blitref_layer_place_shapes(layer, list);
}

blitref_marking blitref_layer_marker(const blitref_layer *layer, blitref_quad *marker) {
    const blitref_texture *texture = layer->quad.texture;
    *marker = layer->quad;
    const bool bordered = marker->state.sampler.wrap_u >= BLITREF_WRAP_BORDER ||
                          marker->state.sampler.wrap_v >= BLITREF_WRAP_BORDER;
    if (!layer->usual || !layer->plain_target || !layer->rectangle || bordered ||
        marker->state.alpha_test != BLITREF_COMPARE_OFF || layer->power != 1 ||
        layer->keeps == BLITREF_KEEPS_NONE) {
        const blitref_size size = blitref_quad_size(marker);
        marker->width = size.width;
        marker->height = size.height;
        marker->texture = NULL;
        marker->shader = NULL;
        marker->color = (blitref_color){0, 0, 0, 255};
        marker->state = (blitref_state){.blend.color = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}};
        return BLITREF_HIDES;
    }
    const bool filters = texture && marker->state.filter == BLITREF_FILTER_BILINEAR &&
                         (layer->texel_u.tap_play > 0 || layer->texel_v.tap_play > 0);
    const bool solid = !texture || texture->plain.opaque;
    if (filters || marker->color.a < 255 || (!solid && layer->keeps == BLITREF_KEEPS_ALL)) {
        marker->color = (blitref_color){255, 255, 255, marker->color.a};
        return BLITREF_MARKS;
    }
    if (layer->keeps == BLITREF_KEEPS_ALL)
        return BLITREF_LEAVES;
    if (solid) {
        marker->color = (blitref_color){0, 0, 0, 255};
        return BLITREF_HIDES;
    }
    /* Colour times alpha times its complement is black for a clear texel and for an opaque one. */
    marker->state.blend.premultiply = true;
    marker->state.blend.color.source = BLITREF_FACTOR_INV_SRC_ALPHA;
    return BLITREF_MARKS;
}
