#include "raster/bounds/sampler.h"

#include "base/box.h"
#include "raster/bounds/blend.h"
#include "raster/bounds/precision.h"
#include "raster/sample.h"
#include "raster/shader.h"
#include "raster/srgb.h"
#include "raster/state.h"

enum {
    MOST_PLAY = 2,    /* texels; with more, no two GPUs need agree on the texel */
    LIGHT_STEPS = 32, /* to a level, while light is mixed */
};

typedef struct stretch {
    double from, to;
} stretch;

/* One level of a texture, and where in it the sample may lie. */
typedef struct level_view {
    const blitref_texture *level;
    const blitref_state *state;
    const float *curve;
    stretch u, v;
} level_view;

static float light_of(float stored, float play) {
    if (stored <= 0 || stored >= 255)
        return stored;
    const int32_t at = (int32_t)stored;
    const int32_t here = blitref_srgb_light[at], beside = blitref_srgb_light[play < 0 ? at - 1 : at + 1];
    return ((float)here + fabsf(play) * (float)(beside - here)) / BLITREF_LIGHT_A_LEVEL;
}

blitref_range blitref_srgb_range(blitref_range stored) {
    for (int32_t i = 0; i < BLITREF_ALPHA_LANE; i++) {
        stored.low[i] = light_of(stored.low[i], -BLITREF_SRGB_PLAY);
        stored.high[i] = light_of(stored.high[i], BLITREF_SRGB_PLAY);
    }
    return stored;
}

/* `is_key` may be NULL. */
static blitref_range tap(const level_view *view, int32_t column, int32_t row, bool *is_key) {
    const blitref_texture *level = view->level;
    const blitref_state *state = view->state;
    const blitref_plane *plane = &level->plain.plane;
    const int32_t x = blitref_wrap_texel(column, plane->width, state->sampler.wrap_u, level->border);
    const int32_t y = blitref_wrap_texel(row, plane->height, state->sampler.wrap_v, level->border);
    const ptrdiff_t at = (ptrdiff_t)y * plane->stride + x;
    const bool inside = x >= 0 && y >= 0;
    blitref_range range = blitref_range_of(inside ? plane->origin[at] : state->sampler.border_color);
    const blitref_surface *high =
        state->srgb.texture && level->high_in_light.allocation ? &level->high_in_light : &level->high;
    if (inside && level->low.allocation)
        range = (blitref_range){blitref_lanes_of(level->low.plane.origin[at]),
                                blitref_lanes_of(high->plane.origin[at])};
    if (inside && level->members && level->members[y * plane->width + x] &&
        state->keying != BLITREF_KEYING_IGNORE) {
        range.low[BLITREF_ALPHA_LANE] = range.high[BLITREF_ALPHA_LANE] = 0;
        if (is_key)
            *is_key = true;
    }
    if (state->srgb.texture) /* drivers differ on whether the border colour is decoded */
        return inside ? blitref_srgb_range(range) : blitref_range_hull(range, blitref_srgb_range(range));
    return view->curve ? blitref_decode_range(view->curve, range) : range;
}

static int32_t cell_of(double coordinate) {
    const int32_t whole_part = (int32_t)coordinate;
    return whole_part - (whole_part > coordinate);
}

static float share_of(double value) {
    return value < 0 ? 0 : value > 1 ? 1 : (float)value;
}

static blitref_range mix_cell(const level_view *view, int32_t x, int32_t y) {
    const float left = share_of(view->u.from - 0.5 - x), right = share_of(view->u.to - 0.5 - x);
    const float top = share_of(view->v.from - 0.5 - y), bottom = share_of(view->v.to - 0.5 - y);
    const float steps = view->state->srgb.texture ? LIGHT_STEPS : 1;
    blitref_lanes lows[4], highs[4];
    for (int32_t i = 0; i < 4; i++) {
        const blitref_range texel = tap(view, x + (right > 0 && i % 2), y + (bottom > 0 && i / 2), NULL);
        lows[i] = texel.low * steps;
        highs[i] = texel.high * steps;
    }
    const blitref_range low = blitref_mix_range(lows, left, right, top, bottom);
    const bool exact = !view->level->low.allocation && !view->state->srgb.texture;
    const blitref_range high = exact ? low : blitref_mix_range(highs, left, right, top, bottom);
    return (blitref_range){low.low / steps, high.high / steps};
}

static stretch stretch_in(const blitref_coordinate *c, int32_t full_size, int32_t size,
                          blitref_wrap_mode wrap, bool on_centres) {
    const double scale = (double)size / full_size, at = c->at * scale;
    const double play = (c->play + BLITREF_FLOAT_PLAY * fabs(c->at)) * scale + BLITREF_WEIGHT_PLAY;
    const stretch free =
        on_centres ? (stretch){floor(at) + 0.5, floor(at) + 0.5} : (stretch){at - play, at + play};
    if (wrap == BLITREF_WRAP_REPEAT || wrap == BLITREF_WRAP_MIRROR)
        return free;
    const double first = wrap == BLITREF_WRAP_BORDER ? -1 : 0, last = size - first - 1e-6;
    return (stretch){free.from > first ? fmin(free.from, last) : first,
                     free.to < last ? fmax(free.to, first) : last};
}

static bool narrow(stretch s) {
    return s.to - s.from <= 2 * MOST_PLAY && fabs(s.from) <= 2 * BLITREF_MAX_COORDINATE;
}

static void sample_level(const blitref_texture *texture, const blitref_state *state,
                         const blitref_footprint *at, int32_t index, blitref_filter filter,
                         blitref_choices *choices) {
    const blitref_texture *level = blitref_texture_level(texture, index);
    const blitref_plane *full = &texture->plain.plane, *plane = &level->plain.plane;
    const level_view view = {
        level, state, at->curve,
        stretch_in(&at->u, full->width, plane->width, state->sampler.wrap_u,
                   index == 0 && blitref_on_centres(at->u.at, at->u.per_x, at->u.per_y) && at->u.play < 0.25),
        stretch_in(&at->v, full->height, plane->height, state->sampler.wrap_v,
                   index == 0 && blitref_on_centres(at->v.at, at->v.per_x, at->v.per_y) &&
                       at->v.play < 0.25)};
    const bool drops =
        state->keying == BLITREF_KEYING_DROP && state->filter == BLITREF_FILTER_NEAREST && texture->members;
    /* The key is taken from the full size, whichever texels are sampled. */
    choices->may_miss |= drops && (index > 0 || filter != BLITREF_FILTER_NEAREST);
    if (!narrow(view.u) || !narrow(view.v)) {
        blitref_choices_add(choices, (blitref_range){blitref_lanes_all(0), blitref_lanes_all(255)});
        choices->may_miss |= drops;
        return;
    }
    const double back = filter == BLITREF_FILTER_NEAREST ? 0 : 0.5;
    blitref_range mixed = blitref_range_empty();
    for (int32_t y = cell_of(view.v.from - back); y <= cell_of(view.v.to - back); y++)
        for (int32_t x = cell_of(view.u.from - back); x <= cell_of(view.u.to - back); x++) {
            if (filter != BLITREF_FILTER_NEAREST) {
                mixed = blitref_range_hull(mixed, mix_cell(&view, x, y));
                continue;
            }
            bool is_key = false;
            const blitref_range texel = tap(&view, x, y, &is_key);
            choices->may_miss |= drops && is_key;
            if (!(drops && is_key) || state->sampler.mip_filter == BLITREF_MIP_LINEAR)
                blitref_choices_add(choices, texel);
        }
    if (filter != BLITREF_FILTER_NEAREST)
        blitref_choices_add(choices, mixed);
}

/* From the longest single step, which OpenGL allows, to the long axis of the pixel's footprint, which
 * Direct3D takes. */
static stretch lod_range(const blitref_state *state, const blitref_footprint *at) {
    const double ux = at->u.per_x, uy = at->u.per_y, vx = at->v.per_x, vy = at->v.per_y;
    const double least = fmax(fmax(fabs(ux), fabs(uy)), fmax(fabs(vx), fabs(vy)));
    const double most = (sqrt((ux + vy) * (ux + vy) + (vx - uy) * (vx - uy)) +
                         sqrt((ux - vy) * (ux - vy) + (vx + uy) * (vx + uy))) /
                        2;
    const double bias = (double)state->sampler.lod_bias;
    const bool full_size =
        fabs(least - 1) < 1e-9 && fabs(most - 1) < 1e-9 && bias == 0 && at->lod_play < 1e-3;
    const double play = BLITREF_LOD_PLAY + at->lod_play;
    if (full_size && blitref_on_centres(at->u.at, ux, uy) && blitref_on_centres(at->v.at, vx, vy))
        return (stretch){0, 0};
    return (stretch){fmin(fmax(log2(least) + bias - play, -1), 64),
                     fmax(fmin(log2(most) + bias + play, 64), -1)};
}

static blitref_range level_hull(const blitref_texture *texture, const blitref_state *state,
                                const blitref_footprint *at, int32_t index, blitref_filter filter,
                                bool *may_miss) {
    blitref_choices choices = {.count = 0};
    sample_level(texture, state, at, index, filter, &choices);
    *may_miss |= choices.may_miss;
    return blitref_choices_hull(&choices);
}

static void mix_levels(const blitref_texture *texture, const blitref_state *state,
                       const blitref_footprint *at, stretch lod, blitref_filter filter,
                       blitref_choices *choices) {
    blitref_range all = blitref_range_empty();
    blitref_range finer = level_hull(texture, state, at, (int32_t)lod.from, filter, &choices->may_miss);
    if (lod.to == (int32_t)lod.from)
        all = finer;
    for (int32_t index = (int32_t)lod.from; index < lod.to; index++) {
        const blitref_range coarser = level_hull(texture, state, at, index + 1, filter, &choices->may_miss);
        const blitref_range both = blitref_range_hull(finer, coarser);
        for (int32_t end = 0; end < 2; end++) {
            const float share = share_of((end ? lod.to : lod.from) - index);
            blitref_range mix = {finer.low + (coarser.low - finer.low) * share,
                                 finer.high + (coarser.high - finer.high) * share};
            mix = state->srgb.texture ? blitref_range_widen(mix, blitref_lanes_all(1.0F / LIGHT_STEPS))
                                      : blitref_whole_levels(mix);
            all = blitref_range_hull(all, (blitref_range){blitref_lanes_max(mix.low, both.low),
                                                          blitref_lanes_min(mix.high, both.high)});
        }
        finer = coarser;
    }
    blitref_choices_add(choices, all);
}

static void sample_anisotropically(const blitref_texture *texture, const blitref_state *state,
                                   blitref_footprint at, blitref_choices *choices) {
    at.u.play += BLITREF_ANISOTROPIC_PLAY * fmax(1, hypot(at.u.per_x, at.u.per_y));
    at.v.play += BLITREF_ANISOTROPIC_PLAY * fmax(1, hypot(at.v.per_x, at.v.per_y));
    sample_level(texture, state, &at, 0, BLITREF_FILTER_BILINEAR, choices);
}

void blitref_sample_range(const blitref_texture *texture, const blitref_state *state,
                          const blitref_footprint *footprint, blitref_choices *choices) {
    const blitref_sampler_state *sampler = &state->sampler;
    if (sampler->anisotropy > 1)
        sample_anisotropically(texture, state, *footprint, choices);
    const blitref_filter shrunk = sampler->min_filter ? sampler->min_filter : state->filter;
    const double last = sampler->mip_filter ? texture->mipmap_count : 0;
    const stretch lod = shrunk != state->filter || last > 0 ? lod_range(state, footprint) : (stretch){0, 0};
    /* Up to OpenGL 3.0, a bilinear magnifier goes on for half a level where nearest mipmaps follow it. */
    const bool late =
        state->filter == BLITREF_FILTER_BILINEAR && shrunk == BLITREF_FILTER_NEAREST && sampler->mip_filter;
    if (lod.from <= (late ? 0.5 : 0))
        sample_level(texture, state, footprint, 0, state->filter, choices);
    if (lod.to <= 0)
        return;
    const stretch levels = {fmin(fmax(lod.from, 0), last), fmin(lod.to, last)};
    if (sampler->mip_filter == BLITREF_MIP_LINEAR && last > 0)
        mix_levels(texture, state, footprint, levels, shrunk, choices);
    else
        for (int32_t index = (int32_t)ceil(levels.from - 0.5); index <= levels.to + 0.5; index++)
            sample_level(texture, state, footprint, index, shrunk, choices);
}

/* A lookup cannot drop a pixel, and cannot refuse a state. */
static blitref_state lookup_state(const blitref_texture *texture, const blitref_state *state) {
    blitref_state resolved = {blitref_filter_resolve(state->filter, texture),
                              state->keying == BLITREF_KEYING_IGNORE ? state->keying : BLITREF_KEYING_ZERO,
                              .sampler = state->sampler, .srgb = state->srgb};
    resolved.sampler.lod_bias = fmaxf(fminf(state->sampler.lod_bias, 16), -16);
    return resolved;
}

/* Not inlined, so that drawing does not pay for its stack. */
__attribute__((noinline)) static blitref_bounded_color
look_up_in_full(const blitref_texture *texture, const blitref_state *state, const blitref_lookup *lookup) {
    const blitref_state resolved = lookup_state(texture, state);
    blitref_bounded_color color = blitref_lookup_value(texture, &resolved, lookup);
    if (!lookup->wants_bounds)
        return color;
    const double width = texture->plain.plane.width, height = texture->plain.plane.height;
    const blitref_footprint footprint = {
        {lookup->u * width, lookup->u_per_x * width, lookup->u_per_y * width, lookup->u_play * width},
        {lookup->v * height, lookup->v_per_x * height, lookup->v_per_y * height, lookup->v_play * height}};
    blitref_choices choices = {.count = 0};
    blitref_sample_range(texture, &resolved, &footprint, &choices);
    const blitref_range range = blitref_choices_hull(&choices);
    for (int32_t i = 0; i < 4; i++) {
        color.low[i] = fminf(color.low[i], range.low[i] / 255);
        color.high[i] = fmaxf(color.high[i], range.high[i] / 255);
    }
    return color;
}

blitref_bounded_color blitref_texture_lookup(const blitref_texture *texture, const blitref_state *state,
                                             const blitref_lookup *lookup) {
    if (lookup->wants_bounds || !state->filter || !(fabsf(state->sampler.lod_bias) <= 16))
        return look_up_in_full(texture, state, lookup);
    return blitref_lookup_value(texture, state, lookup);
}
