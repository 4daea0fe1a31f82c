#include "raster/sample.h"

#include "base/box.h"
#include "raster/srgb.h"

#include <string.h>

/* Bytes; or, from an sRGB texture, light. */
typedef int32_t sample __attribute__((vector_size(16)));

static uint64_t magnitude(uint64_t step) {
    return (int64_t)step < 0 ? -step : step;
}

/* Rounds `dropped` bits off each step first. */
static uint64_t square_of(uint64_t u, uint64_t v, int32_t dropped) {
    const uint64_t half = (uint64_t)1 << dropped >> 1, a = (u + half) >> dropped, b = (v + half) >> dropped;
    return a * a + b * b;
}

int32_t blitref_ramps_lod(const blitref_sampler_state *sampler, const blitref_ramp *u,
                          const blitref_ramp *v) {
    enum { KEPT_BITS = 24 };
    const uint64_t u_x = magnitude(u->per_x), v_x = magnitude(v->per_x), u_y = magnitude(u->per_y),
                   v_y = magnitude(v->per_y);
    const int32_t dropped = blitref_max(64 - KEPT_BITS - __builtin_clzll(u_x | v_x | u_y | v_y | 1), 0);
    const uint64_t along_x = square_of(u_x, v_x, dropped), along_y = square_of(u_y, v_y, dropped);
    return (blitref_log2((along_x > along_y ? along_x : along_y) | 1) >> 1) +
           (dropped - BLITREF_TEXEL_BITS) * BLITREF_LOD_STEPS + blitref_lod_bias(sampler);
}

blitref_detail blitref_detail_at(const blitref_texture *texture, const blitref_state *state, int32_t lod) {
    const blitref_sampler_state *sampler = &state->sampler;
    const blitref_filter filter = lod > 0 && sampler->min_filter ? sampler->min_filter : state->filter;
    blitref_detail detail = {filter == BLITREF_FILTER_NEAREST};
    lod = blitref_clamp(lod, 0, texture->mipmap_count * BLITREF_LOD_STEPS);
    if (sampler->mip_filter == BLITREF_MIP_NEAREST)
        detail.level = (lod + BLITREF_LOD_STEPS / 2 - 1) / BLITREF_LOD_STEPS;
    else if (sampler->mip_filter == BLITREF_MIP_LINEAR)
        detail = (blitref_detail){detail.nearest, lod / BLITREF_LOD_STEPS, lod % BLITREF_LOD_STEPS};
    return detail;
}

static int64_t modulo(int64_t value, int64_t period) {
    const int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
}

static int64_t mirrored(int64_t value, int64_t size) {
    const int64_t rest = modulo(value, 2 * size);
    return rest < size ? rest : 2 * size - 1 - rest;
}

int32_t blitref_wrap_texel(int64_t coordinate, int32_t size, blitref_wrap_mode wrap, blitref_border border) {
    if (coordinate >= 0 && coordinate < size)
        return (int32_t)coordinate;
    if (wrap == BLITREF_WRAP_REPEAT || (wrap == BLITREF_WRAP_DEFAULT && border == BLITREF_BORDER_WRAP))
        return (int32_t)modulo(coordinate, size);
    if (wrap == BLITREF_WRAP_MIRROR)
        return (int32_t)mirrored(coordinate, size);
    return wrap >= BLITREF_WRAP_BORDER ? -1 : blitref_clamp(coordinate, 0, size - 1);
}

/* Into the texture; under BORDER, to within half its size, where every level shows the border alone. */
static int64_t wrap_position(int64_t position, int32_t size, blitref_wrap_mode wrap) {
    const int64_t whole = (int64_t)size << BLITREF_TEXEL_BITS;
    if (position >= 0 && position < whole)
        return position;
    if (wrap == BLITREF_WRAP_REPEAT)
        return modulo(position, whole);
    if (wrap == BLITREF_WRAP_MIRROR)
        return mirrored(position, whole);
    const int64_t margin = wrap == BLITREF_WRAP_BORDER ? whole / 2 : 0, last = whole + margin - 1;
    return position < -margin ? -margin : position > last ? last : position;
}

static inline sample fetch(const blitref_texture *level, const blitref_state *state, int32_t x, int32_t y) {
    const blitref_plane *plane = &level->plain.plane;
    x = blitref_wrap_texel(x, plane->width, state->sampler.wrap_u, level->border);
    y = blitref_wrap_texel(y, plane->height, state->sampler.wrap_v, level->border);
    blitref_color texel = state->sampler.border_color;
    if (x >= 0 && y >= 0) {
        texel = plane->origin[y * plane->stride + x];
        if (level->members && level->members[y * plane->width + x] && state->keying != BLITREF_KEYING_IGNORE)
            texel.a = 0;
    }
    if (state->srgb.texture)
        return (sample){blitref_srgb_light[texel.r], blitref_srgb_light[texel.g], blitref_srgb_light[texel.b],
                        texel.a * BLITREF_LIGHT_A_LEVEL};
    return (sample){texel.r, texel.g, texel.b, texel.a};
}

/* As in a GPU, the position is rounded to 1/256 of a texel, and the weighted sum is rounded once. */
static sample mix_four(const blitref_texture *level, const blitref_state *state, int32_t u, int32_t v) {
    const int32_t s = (u + 128 - 32768) >> 8, t = (v + 128 - 32768) >> 8;
    sample sum = {32768, 32768, 32768, 32768};
    for (int32_t row = 0; row < 2; row++) {
        for (int32_t column = 0; column < 2; column++) {
            const int32_t weight = (column ? s & 255 : 256 - (s & 255)) * (row ? t & 255 : 256 - (t & 255));
            if (weight)
                sum += weight * fetch(level, state, (s >> 8) + column, (t >> 8) + row);
        }
    }
    return sum >> 16;
}

/* The position has 16 fraction bits, and is in texels of the full size. */
static sample sample_level(const blitref_texture *texture, const blitref_state *state, int32_t index,
                           bool nearest, int32_t u, int32_t v) {
    const blitref_texture *level = blitref_texture_level(texture, index);
    if (index > 0) {
        u = (int32_t)((int64_t)u * level->plain.plane.width / texture->plain.plane.width);
        v = (int32_t)((int64_t)v * level->plain.plane.height / texture->plain.plane.height);
    }
    return nearest ? fetch(level, state, u >> 16, v >> 16) : mix_four(level, state, u, v);
}

static void note_texel(const blitref_texture *texture, int64_t x, int64_t y, blitref_fragment *fragment) {
    const blitref_plane *plane = &texture->plain.plane;
    const bool inside = x >= 0 && y >= 0 && x < plane->width && y < plane->height;
    fragment->index =
        inside && texture->picture.indices ? texture->picture.indices[y * plane->width + x] : -1;
    fragment->is_key = inside && texture->members && texture->members[y * plane->width + x];
}

/* The position is wrapped. */
static sample sample_at(const blitref_texture *texture, const blitref_state *state, int64_t u, int64_t v,
                        int32_t lod) {
    const int32_t s = (int32_t)(u >> 16), t = (int32_t)(v >> 16);
    if (lod <= 0)
        return sample_level(texture, state, 0, state->filter == BLITREF_FILTER_NEAREST, s, t);
    const blitref_detail detail = blitref_detail_at(texture, state, lod);
    const sample texel = sample_level(texture, state, detail.level, detail.nearest, s, t);
    if (!detail.next_share)
        return texel;
    const sample next = sample_level(texture, state, detail.level + 1, detail.nearest, s, t);
    return (texel * (BLITREF_LOD_STEPS - detail.next_share) + next * detail.next_share + 128) >> 8;
}

static void store_light(sample texel, bool is_light, int32_t light[4]) {
    if (!is_light)
        texel *= BLITREF_LIGHT_A_LEVEL;
    memcpy(light, &texel, sizeof texel);
}

__attribute__((flatten)) void blitref_sample_light(const blitref_texture *texture, const blitref_state *state,
                                                   const blitref_interpolated *at, int32_t light[4]) {
    const int64_t u = wrap_position(at->u, texture->plain.plane.width, state->sampler.wrap_u);
    const int64_t v = wrap_position(at->v, texture->plain.plane.height, state->sampler.wrap_v);
    store_light(sample_at(texture, state, u, v, at->lod), state->srgb.texture, light);
}

__attribute__((flatten)) void blitref_sample(const blitref_texture *texture, const blitref_state *state,
                                             const blitref_interpolated *at, blitref_fragment *fragment,
                                             int32_t light[4]) {
    const int64_t u = wrap_position(at->u, texture->plain.plane.width, state->sampler.wrap_u);
    const int64_t v = wrap_position(at->v, texture->plain.plane.height, state->sampler.wrap_v);
    fragment->u = blitref_in_texels(u);
    fragment->v = blitref_in_texels(v);
    fragment->lod = (double)at->lod / BLITREF_LOD_STEPS;
    note_texel(texture, u >> BLITREF_TEXEL_BITS, v >> BLITREF_TEXEL_BITS, fragment);
    const sample texel = sample_at(texture, state, u, v, at->lod);
    store_light(texel, state->srgb.texture, light);
    fragment->texel = state->srgb.texture ? blitref_light_bytes(light)
                                          : (blitref_color){(uint8_t)texel[0], (uint8_t)texel[1],
                                                            (uint8_t)texel[2], (uint8_t)texel[3]};
}
