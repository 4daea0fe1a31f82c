#include "raster/piece.h"

#include "base/image.h"
#include "raster/arithmetic.h"
#include "raster/sample.h"

#include <math.h>
#include <string.h>

static blitref_corner_values channel_of(const blitref_quad *quad, const blitref_shape *shape,
                                        size_t channel) {
    blitref_corner_values values;
    for (size_t i = 0; i < 3; i++)
        values.at[i] = blitref_channel(shape->corners[i].color, channel) *
                       blitref_channel(quad->color, channel) * (1.0 / 255);
    return values;
}

/* To 16 fraction bits. Only a shape far thinner than a subpixel reaches the clamp. */
static uint32_t to_gradient(double value) {
    const double most = 0x1p40, clamped = value > most ? most : value > -most ? value : -most;
    return (uint32_t)(int64_t)(clamped * 65536 + (clamped < 0 ? -0.5 : 0.5));
}

static blitref_color product_of(blitref_color a, blitref_color b) {
    return (blitref_color){
        (uint8_t)blitref_div255(a.r * b.r, BLITREF_ROUND), (uint8_t)blitref_div255(a.g * b.g, BLITREF_ROUND),
        (uint8_t)blitref_div255(a.b * b.b, BLITREF_ROUND), (uint8_t)blitref_div255(a.a * b.a, BLITREF_ROUND)};
}

static void set_gradients(const blitref_quad *quad, const blitref_shape *shape,
                          const blitref_weights *weights, blitref_piece *piece) {
    const blitref_box box = piece->placement.box;
    for (size_t i = 0; i < 4; i++) {
        const blitref_corner_values c = channel_of(quad, shape, i);
        const blitref_slope slope = blitref_slope_through(weights, c.at[0], c.at[1], c.at[2]);
        const uint32_t per_x = to_gradient(slope.per_x), per_y = to_gradient(slope.per_y);
        piece->gradients[i] = (blitref_gradient){to_gradient(slope.at_box + 0.5) - (uint32_t)box.x * per_x -
                                                     (uint32_t)box.y * per_y,
                                                 per_x, per_y};
    }
}

static void set_perspective(const blitref_quad *quad, const blitref_shape *shape,
                            const blitref_weights *weights, blitref_piece *piece) {
    blitref_corner_values colors[4];
    for (size_t i = 0; i < 4 && !piece->flat; i++)
        colors[i] = channel_of(quad, shape, i);
    blitref_perspective_make(shape, weights, piece->placement.box, piece->flat ? NULL : colors,
                             quad->texture && blitref_uses_lod(quad) ? &quad->state.sampler : NULL,
                             &piece->perspective);
}

static blitref_shares shares_of(const blitref_shape *shape, const blitref_weights *weights) {
    const blitref_corner *c = shape->corners;
    const double second = c[0].w / c[1].w, third = c[0].w / c[2].w;
    return (blitref_shares){blitref_slope_through(weights, 0, second, 0),
                            blitref_slope_through(weights, 0, 0, third),
                            blitref_slope_through(weights, 1, second, third)};
}

/* Texels that can be taken off every position with no change to a sample, to bring `first` near the origin.
 */
static int64_t spare_periods(double first, blitref_wrap_mode wrap, int32_t size) {
    const bool periodic = wrap == BLITREF_WRAP_REPEAT || wrap == BLITREF_WRAP_MIRROR;
    return periodic && fabs(first) > 2 * size ? (int64_t)(first / (2 * size)) * 2 * size : 0;
}

static bool fits_lanes(double farthest, blitref_wrap_mode wrap, int32_t size) {
    return farthest < BLITREF_LANE_TEXELS && (wrap != BLITREF_WRAP_MIRROR || 2 * size < BLITREF_LANE_TEXELS);
}

/* Both are true if the positions then fit a vector's lanes. */
static bool bring_near(blitref_ramp *ramp, double first, double second, double third, blitref_wrap_mode wrap,
                       int32_t size) {
    const int64_t periods = spare_periods(first, wrap, size);
    ramp->at_origin -= (uint64_t)periods << BLITREF_TEXEL_BITS;
    /* Snapping lets a covered centre lie up to a subpixel outside. */
    const double steps =
        fabs(blitref_in_texels((int64_t)ramp->per_x)) + fabs(blitref_in_texels((int64_t)ramp->per_y));
    const double reach = fabs(second - first) + fabs(third - first);
    return fits_lanes(fabs(first - (double)periods) + reach + steps / BLITREF_SUBPIXELS, wrap, size);
}

static bool bring_near_tilted(blitref_position_ramp *ramp, blitref_wrap_mode wrap, int32_t size) {
    ramp->least -= spare_periods((double)ramp->least / 65536, wrap, size) * 65536;
    const int64_t most = ramp->least + ((int64_t)1 << (BLITREF_SHARE_BITS + ramp->shift));
    return fits_lanes((double)(most > -ramp->least ? most : -ramp->least) / 65536, wrap, size);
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
    if (piece->tilted) {
        const bool across = bring_near_tilted(&piece->perspective.u, sampler->wrap_u, plane->width);
        piece->fits_lanes =
            bring_near_tilted(&piece->perspective.v, sampler->wrap_v, plane->height) && across;
        return;
    }
    if (blitref_uses_lod(quad))
        piece->lod = blitref_ramps_lod(sampler, u, v);
    piece->on_centres = stays_on_centres(u, piece->placement.box, sampler->wrap_u, quad->texture->border) &&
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
    piece->tilted = !quad->shader && (c[0].w != c[1].w || c[0].w != c[2].w);
    piece->flat = quad->shader || (blitref_color_equal(c[0].color, c[1].color) &&
                                   blitref_color_equal(c[0].color, c[2].color));
    piece->color = quad->shader ? quad->color : product_of(c[0].color, quad->color);
    piece->fits_lanes = true;
    for (size_t i = 0; i < 3; i++)
        piece->vertices[i] = c[i].vertex;
    if (quad->shader)
        piece->shares = shares_of(&shape, &weights);
    else if (piece->tilted)
        set_perspective(quad, &shape, &weights, piece);
    else if (!piece->flat)
        set_gradients(quad, &shape, &weights, piece);
    if (quad->texture && !quad->shader)
        set_sampling(quad, &shape, piece);
    return BLITREF_OK;
}

blitref_interpolated blitref_interpolate_varying(const blitref_quad *quad, const blitref_piece *piece,
                                                 int32_t x, int32_t y) {
    blitref_interpolated at = blitref_interpolate_position(piece, x, y);
    const blitref_perspective *perspective = &piece->perspective;
    if (piece->tilted && quad->texture) {
        at.u = blitref_perspective_position(perspective, &perspective->u, x, y);
        at.v = blitref_perspective_position(perspective, &perspective->v, x, y);
        at.lod = blitref_uses_lod(quad) ? blitref_perspective_lod(perspective, x, y) : 0;
    }
    if (piece->flat)
        return at;
    if (piece->tilted) {
        at.color = blitref_perspective_color(perspective, x, y);
        return at;
    }
    uint8_t color[4];
    for (size_t i = 0; i < 4; i++)
        color[i] = (uint8_t)blitref_clamp(blitref_gradient_at(&piece->gradients[i], x, y), 0, 255);
    memcpy(&at.color, color, sizeof color);
    return at;
}
