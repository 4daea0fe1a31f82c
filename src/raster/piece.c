#include "raster/piece.h"

#include "base/image.h"
#include "raster/arithmetic.h"
#include "raster/sample.h"

#include <math.h>
#include <string.h>

static double channel_at(const blitref_quad *quad, const blitref_corner *corner, size_t channel) {
    return blitref_channel(corner->color, channel) * blitref_channel(quad->color, channel) * (1.0 / 255);
}

static blitref_attribute attribute_of(double first, double second, double third) {
    return (blitref_attribute){(float)first, (float)(second - first), (float)(third - first)};
}

/* To 16 fraction bits. Only a shape far thinner than a subpixel reaches the clamp. */
static uint32_t to_gradient(double value) {
    const double most = 0x1p40, clamped = value > most ? most : value > -most ? value : -most;
    return (uint32_t)(int64_t)(clamped * 65536 + (clamped < 0 ? -0.5 : 0.5));
}

static void set_colors(const blitref_quad *quad, const blitref_shape *shape, const blitref_weights *weights,
                       blitref_piece *piece) {
    const blitref_corner *c = shape->corners;
    const blitref_box box = piece->placement.box;
    piece->flat = quad->shader || (blitref_color_equal(c[0].color, c[1].color) &&
                                   blitref_color_equal(c[0].color, c[2].color));
    uint8_t flat[4];
    for (size_t i = 0; i < 4; i++) {
        const double first = channel_at(quad, &c[0], i);
        flat[i] = (uint8_t)(first + 0.5);
        if (piece->flat)
            continue;
        const double second = channel_at(quad, &c[1], i), third = channel_at(quad, &c[2], i);
        if (piece->perspective) {
            piece->colors[i] = attribute_of(first + 0.5, second + 0.5, third + 0.5);
            continue;
        }
        const blitref_slope slope = blitref_slope_through(weights, first, second, third);
        const uint32_t per_x = to_gradient(slope.per_x), per_y = to_gradient(slope.per_y);
        piece->gradients[i] = (blitref_gradient){to_gradient(slope.at_box + 0.5) - (uint32_t)box.x * per_x -
                                                     (uint32_t)box.y * per_y,
                                                 per_x, per_y};
    }
    memcpy(&piece->color, flat, sizeof flat);
    if (quad->shader)
        piece->color = quad->color;
}

static void set_shares(const blitref_shape *shape, const blitref_weights *weights, blitref_piece *piece) {
    const blitref_corner *c = shape->corners;
    const double second = c[0].w / c[1].w, third = c[0].w / c[2].w;
    piece->second = blitref_slope_through(weights, 0, second, 0);
    piece->third = blitref_slope_through(weights, 0, 0, third);
    piece->total = blitref_slope_through(weights, 1, second, third);
    piece->u = attribute_of(c[0].u, c[1].u, c[2].u);
    piece->v = attribute_of(c[0].v, c[1].v, c[2].v);
}

/* Takes whole periods off a ramp, which changes no sample. True if the positions then fit a vector's lanes.
 */
static bool bring_near(blitref_ramp *ramp, double first, double second, double third, blitref_wrap_mode wrap,
                       int32_t size) {
    const double reach = fabs(second - first) + fabs(third - first);
    if ((wrap == BLITREF_WRAP_REPEAT || wrap == BLITREF_WRAP_MIRROR) && fabs(first) > 2 * size) {
        const int64_t periods = (int64_t)(first / (2 * size)) * 2 * size;
        ramp->at_origin -= (uint64_t)periods << BLITREF_TEXEL_BITS;
        first -= (double)periods;
    }
    /* Snapping lets a covered centre lie up to a subpixel outside. */
    const double steps =
        fabs(blitref_in_texels((int64_t)ramp->per_x)) + fabs(blitref_in_texels((int64_t)ramp->per_y));
    return fabs(first) + reach + steps / BLITREF_SUBPIXELS < BLITREF_LANE_TEXELS &&
           (wrap != BLITREF_WRAP_MIRROR || 2 * size < BLITREF_LANE_TEXELS);
}

/* Within 1/1024 of a texel, over any canvas. */
static bool stays_on_centres(const blitref_ramp *ramp, blitref_box box, blitref_wrap_mode wrap,
                             blitref_border border) {
    const uint32_t from_centre = (uint32_t)blitref_ramp_at(ramp, box.x, box.y) - (1U << 31);
    const bool mixes_at_edge = wrap == BLITREF_WRAP_LEGACY_CLAMP || (!wrap && border == BLITREF_BORDER_WRAP);
    return (uint32_t)ramp->per_x + 64 <= 128 && (uint32_t)ramp->per_y + 64 <= 128 &&
           from_centre + (1U << 21) <= 1U << 22 && !mixes_at_edge;
}

static void set_sampling(const blitref_quad *quad, const blitref_shape *shape, blitref_piece *piece) {
    const blitref_corner *c = shape->corners;
    const blitref_sampler_state *sampler = &quad->state.sampler;
    const blitref_plane *plane = &quad->texture->plain.plane;
    blitref_ramp *u = &piece->placement.u, *v = &piece->placement.v;
    if (piece->perspective) {
        *u = (blitref_ramp){(uint64_t)blitref_position_from(c[0].u)};
        *v = (blitref_ramp){(uint64_t)blitref_position_from(c[0].v)};
    } else if (blitref_uses_lod(quad)) {
        piece->lod = blitref_ramps_lod(sampler, u, v);
    }
    piece->on_centres = !piece->perspective &&
                        stays_on_centres(u, piece->placement.box, sampler->wrap_u, quad->texture->border) &&
                        stays_on_centres(v, piece->placement.box, sampler->wrap_v, quad->texture->border);
    const bool across = bring_near(u, c[0].u, c[1].u, c[2].u, sampler->wrap_u, plane->width);
    piece->fits_lanes = bring_near(v, c[0].v, c[1].v, c[2].v, sampler->wrap_v, plane->height) && across;
}

blitref_status blitref_piece_make(const blitref_draw_list *list, const blitref_quad *quad, uint32_t index,
                                  blitref_piece *piece, blitref_error *err) {
    memset(piece, 0, sizeof *piece);
    blitref_shape shape;
    blitref_weights weights = {0};
    blitref_shape_at(quad, index, &shape);
    BLITREF_TRY(blitref_quad_is_rectangle(quad)
                    ? blitref_place(list, quad, &piece->placement, err)
                    : blitref_place_shape(list, &shape, &piece->placement, &weights, err));
    if (blitref_box_empty(piece->placement.box))
        return BLITREF_OK;
    const blitref_corner *c = shape.corners;
    piece->primitive = index;
    piece->perspective = c[0].w != c[1].w || c[0].w != c[2].w;
    piece->fits_lanes = true;
    for (size_t i = 0; i < 3; i++)
        piece->vertices[i] = c[i].vertex;
    set_colors(quad, &shape, &weights, piece);
    if (piece->perspective || quad->shader)
        set_shares(&shape, &weights, piece);
    if (quad->texture && !quad->shader)
        set_sampling(quad, &shape, piece);
    return BLITREF_OK;
}

/* Not a number becomes 0. */
static float to_unit(float value) {
    return value > 1 ? 1 : value > 0 ? value : 0;
}

static float beyond_first(blitref_attribute attribute, float second, float third) {
    return attribute.to_second * second + attribute.to_third * third;
}

/* Each operation here is one that IEEE 754 fixes, and the vector form does the same ones in the same order.
 */
static void add_perspective(const blitref_quad *quad, const blitref_piece *piece, int32_t x, int32_t y,
                            blitref_interpolated *at) {
    const blitref_slope *a = &piece->second, *b = &piece->third, *total = &piece->total;
    const float column = (float)(x - piece->placement.box.x);
    const float scale = 1 / (blitref_row_start(piece, total, y) + column * (float)total->per_x);
    const float second = to_unit((blitref_row_start(piece, a, y) + column * (float)a->per_x) * scale);
    const float third = to_unit((blitref_row_start(piece, b, y) + column * (float)b->per_x) * scale);
    uint8_t color[4];
    for (size_t i = 0; i < 4; i++)
        color[i] = (uint8_t)blitref_clamp(
            (int32_t)(piece->colors[i].first + beyond_first(piece->colors[i], second, third)), 0, 255);
    if (!piece->flat)
        memcpy(&at->color, color, sizeof color);
    if (!quad->texture || quad->shader)
        return;
    at->u += (int64_t)(beyond_first(piece->u, second, third) * 65536) * 65536;
    at->v += (int64_t)(beyond_first(piece->v, second, third) * 65536) * 65536;
    if (!blitref_uses_lod(quad))
        return;
    const float a_x = ((float)a->per_x - second * (float)total->per_x) * scale;
    const float b_x = ((float)b->per_x - third * (float)total->per_x) * scale;
    const float a_y = ((float)a->per_y - second * (float)total->per_y) * scale;
    const float b_y = ((float)b->per_y - third * (float)total->per_y) * scale;
    at->lod =
        blitref_lod(&quad->state.sampler, beyond_first(piece->u, a_x, b_x), beyond_first(piece->v, a_x, b_x),
                    beyond_first(piece->u, a_y, b_y), beyond_first(piece->v, a_y, b_y));
}

blitref_interpolated blitref_interpolate(const blitref_quad *quad, const blitref_piece *piece, int32_t x,
                                         int32_t y) {
    blitref_interpolated at = {blitref_ramp_at(&piece->placement.u, x, y),
                               blitref_ramp_at(&piece->placement.v, x, y), piece->lod, piece->color};
    if (piece->perspective) {
        add_perspective(quad, piece, x, y, &at);
    } else if (!piece->flat) {
        uint8_t color[4];
        for (size_t i = 0; i < 4; i++) {
            const blitref_gradient *g = &piece->gradients[i];
            const uint32_t value = g->at_origin + (uint32_t)x * g->per_x + (uint32_t)y * g->per_y;
            color[i] = (uint8_t)blitref_clamp((int32_t)value >> 16, 0, 255);
        }
        memcpy(&at.color, color, sizeof color);
    }
    return at;
}
