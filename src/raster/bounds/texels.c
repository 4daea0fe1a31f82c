#include "raster/bounds/texels.h"

#include "base/box.h"
#include "raster/bounds/blend.h"
#include "raster/bounds/sampler.h"

/* Texel coordinates from `from` to `to`. */
typedef struct stretch {
    double from, to;
} stretch;

/* Rounds down a coordinate of -1 or more. */
static int32_t cell_of(double coordinate) {
    return (int32_t)(coordinate + 1) - 1;
}

static double within(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static stretch sampled_stretch(const blitref_axis *axis, double at, double tap_shift) {
    const double play = axis->tap_play;
    return (stretch){within(at + tap_shift - play, 0, axis->size),
                     within(at + tap_shift + play, 0, axis->size)};
}

static inline blitref_lanes tap(const blitref_plane *plane, int32_t x, int32_t y, const float *curve) {
    const blitref_lanes stored = blitref_lanes_of(plane->origin[(ptrdiff_t)y * plane->stride + x]);
    return curve ? blitref_decode_light(curve, stored) : stored;
}

/* The mix of the four taps from (x, y) on, over the part of the stretches that lies between them. */
static blitref_range mix_cell(const blitref_plane *plane, int32_t x, int32_t y, stretch u, stretch v,
                              const float *curve) {
    const float left = (float)within(u.from - x, 0, 1);
    const float right = (float)within(u.to - x, 0, 1);
    const float top = (float)within(v.from - y, 0, 1);
    const float bottom = (float)within(v.to - y, 0, 1);
    const int32_t next_x = right > 0 ? x + 1 : x;
    const int32_t next_y = bottom > 0 ? y + 1 : y;
    const blitref_lanes taps[4] = {tap(plane, x, y, curve), tap(plane, next_x, y, curve),
                                   tap(plane, x, next_y, curve), tap(plane, next_x, next_y, curve)};
    return blitref_mix_range(taps, left, right, top, bottom);
}

static blitref_range bilinear(const blitref_plane *plane, stretch u, stretch v, const float *curve) {
    u = (stretch){u.from - 0.5, u.to - 0.5};
    v = (stretch){v.from - 0.5, v.to - 0.5};
    blitref_range range = blitref_range_empty();
    for (int32_t y = cell_of(v.from); y <= cell_of(v.to); y++)
        for (int32_t x = cell_of(u.from); x <= cell_of(u.to); x++)
            range = blitref_range_hull(range, mix_cell(plane, x, y, u, v, curve));
    return range;
}

static void nearest(const blitref_quad *quad, const blitref_plane *plane, stretch u, stretch v,
                    const float *curve, blitref_choices *texels) {
    const bool drops =
        quad->state.keying == BLITREF_KEYING_DROP && quad->state.filter == BLITREF_FILTER_NEAREST;
    const uint8_t *dropped = drops ? quad->texture->members : NULL;
    const int32_t last_x = blitref_min(cell_of(u.to), plane->width - 1);
    const int32_t last_y = blitref_min(cell_of(v.to), plane->height - 1);
    for (int32_t y = blitref_min(cell_of(v.from), last_y); y <= last_y; y++)
        for (int32_t x = blitref_min(cell_of(u.from), last_x); x <= last_x; x++) {
            if (dropped && dropped[(size_t)y * (size_t)plane->width + (size_t)x]) {
                texels->may_miss = true;
                continue;
            }
            const blitref_lanes texel = tap(plane, x, y, curve);
            texels->ranges[texels->count++] = (blitref_range){texel, texel};
        }
}

static void sample(const blitref_layer *layer, double u, double v, const float *curve,
                   blitref_choices *texels) {
    const blitref_quad *quad = &layer->quad;
    const blitref_texture *texture = quad->texture;
    const bool keyed = texture->members && quad->state.keying != BLITREF_KEYING_IGNORE;
    const blitref_plane *plane = keyed ? &texture->keyed.plane : &texture->plain.plane;
    const bool on_centres = layer->u.tap_play == 0 && layer->v.tap_play == 0 && layer->tap_shift == 0;
    if (on_centres && !keyed) {
        const blitref_lanes texel = tap(plane, (int32_t)u, (int32_t)v, curve);
        texels->ranges[texels->count++] = (blitref_range){texel, texel};
        return;
    }
    const stretch across = sampled_stretch(&layer->u, u, layer->tap_shift);
    const stretch down = sampled_stretch(&layer->v, v, layer->tap_shift);
    if (layer->u.tap_play >= 0.5 || layer->v.tap_play >= 0.5) {
        /* Shrunk a hundred times or more, so that no two GPUs need agree on the texel. */
        texels->ranges[texels->count++] = (blitref_range){blitref_lanes_all(0), blitref_lanes_all(255)};
        texels->may_miss = true;
    } else if (quad->state.filter == BLITREF_FILTER_NEAREST || on_centres) {
        nearest(quad, plane, across, down, curve, texels);
    } else {
        texels->ranges[texels->count++] = bilinear(plane, across, down, curve);
    }
}

static blitref_coordinate coordinate_at(const blitref_axis *axis, double shift, int32_t x, int32_t y) {
    return (blitref_coordinate){blitref_axis_at(axis, x, y) + shift, axis->per_x, axis->per_y,
                                axis->edge_play};
}

/* Not inlined, so that a whole texture does not pay for its stack. */
__attribute__((noinline)) static void sample_anywhere(const blitref_layer *layer, int32_t x, int32_t y,
                                                      const float *curve, blitref_choices *texels) {
    const blitref_footprint at = {coordinate_at(&layer->texel_u, layer->tap_shift, x, y),
                                  coordinate_at(&layer->texel_v, layer->tap_shift, x, y), .curve = curve};
    blitref_sample_range(layer->quad.texture, &layer->quad.state, &at, texels);
}

/* How far inside the quad's two edges the coordinate lies. */
static double depth_inside(const blitref_axis *axis, double at) {
    return at < axis->size - at ? at : axis->size - at;
}

void blitref_layer_texels(const blitref_layer *layer, int32_t x, int32_t y, const float *curve,
                          blitref_choices *texels) {
    const double u = blitref_axis_at(&layer->u, x, y);
    const double v = blitref_axis_at(&layer->v, x, y);
    const double inside_u = depth_inside(&layer->u, u);
    const double inside_v = depth_inside(&layer->v, v);
    texels->count = 0;
    texels->may_miss = inside_u <= layer->u.edge_play || inside_v <= layer->v.edge_play;
    if (inside_u < -layer->u.edge_play || inside_v < -layer->v.edge_play)
        return;
    texels->color = layer->color;
    if (!layer->quad.texture) {
        texels->ranges[texels->count++] = (blitref_range){blitref_lanes_all(255), blitref_lanes_all(255)};
    } else if (layer->whole_texture) {
        sample(layer, u, v, curve, texels);
    } else {
        sample_anywhere(layer, x, y, curve, texels);
    }
}
