#include "raster/bounds/layer.h"

#include "base/box.h"
#include "raster/state.h"
#include "raster/texture.h"

#include <math.h>

/* Snapping moves a corner by half of this, in the reference and in a GPU; the rest is for their floats. */
static const double CORNER_PLAY = 1.0 / 256;
static const double FLOAT_PLAY = 1.0 / (1 << 21);
static const double WEIGHT_PLAY = 1.0 / 256;

static bool whole(double value, double within) {
    return fabs(value - nearbyint(value)) <= within;
}

/* `per_x` and `per_y` are a row of the inverse of the transform. */
static blitref_axis make_axis(const blitref_transform *transform, double per_x, double per_y, double size,
                              double corner_play) {
    blitref_axis axis = {.at_origin = per_x * (0.5 - transform->x) + per_y * (0.5 - transform->y),
                         .per_x = per_x,
                         .per_y = per_y,
                         .size = size,
                         .edge_play = corner_play * (fabs(per_x) + fabs(per_y))};
    const bool on_centres = whole(per_x, 1e-9) && whole(per_y, 1e-9) && whole(axis.at_origin - 0.5, 1e-6);
    axis.tap_play = on_centres ? 0 : axis.edge_play + WEIGHT_PLAY;
    return axis;
}

static bool place(blitref_layer *layer, const blitref_draw_list *list) {
    const blitref_quad *quad = &layer->quad;
    const blitref_transform *t = &quad->transform;
    const double width = quad->texture ? quad->texture->plain.plane.width : quad->width;
    const double height = quad->texture ? quad->texture->plain.plane.height : quad->height;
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
    const double play = CORNER_PLAY + FLOAT_PLAY * (far_x > far_y ? far_x : far_y);
    layer->box =
        blitref_box_between(blitref_max(0, (int32_t)ceil(centre_x - half_x - play - 0.5)),
                            blitref_max(0, (int32_t)ceil(centre_y - half_y - play - 0.5)),
                            blitref_min(list->width, (int32_t)floor(centre_x + half_x + play + 0.5)),
                            blitref_min(list->height, (int32_t)floor(centre_y + half_y + play + 0.5)));
    layer->u = make_axis(t, t->yy / determinant, -t->xy / determinant, width, play);
    layer->v = make_axis(t, -t->yx / determinant, t->xx / determinant, height, play);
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
        equation.op == BLITREF_OP_ADD && state->depth_test == BLITREF_COMPARE_OFF && !list->target_alpha &&
        blitref_state_modulates(state);
}

bool blitref_layer_prepare(blitref_layer *layer, const blitref_draw_list *list) {
    layer->box = (blitref_box){0};
    if (layer->color.high[BLITREF_ALPHA_LANE] == 0 && blitref_quad_invisible(&layer->quad))
        return true;
    classify(layer, list);
    return place(layer, list);
}

blitref_marking blitref_layer_marker(const blitref_layer *layer, blitref_quad *marker) {
    const blitref_texture *texture = layer->quad.texture;
    *marker = layer->quad;
    if (!layer->usual || marker->state.alpha_test != BLITREF_COMPARE_OFF || layer->power != 1 ||
        layer->keeps == BLITREF_KEEPS_NONE) {
        *marker = (blitref_quad){NULL, layer->u.size, layer->v.size, marker->transform, {0, 0, 0, 255}};
        return BLITREF_HIDES;
    }
    const bool filters = texture && marker->state.filter == BLITREF_FILTER_BILINEAR &&
                         (layer->u.tap_play > 0 || layer->v.tap_play > 0);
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
