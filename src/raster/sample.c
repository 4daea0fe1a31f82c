#include "raster/sample.h"

#include "base/box.h"
#include "raster/srgb.h"

#include <string.h>

/* Bytes; or, from an sRGB texture, light. */
typedef int32_t sample __attribute__((vector_size(16)));

int32_t blitref_lod(const blitref_sampler_state *sampler, float u_per_x, float v_per_x, float u_per_y,
                    float v_per_y) {
    const float along_x = u_per_x * u_per_x + v_per_x * v_per_x,
                along_y = u_per_y * u_per_y + v_per_y * v_per_y;
    const float longer = along_x > along_y ? along_x : along_y,
                square = longer < 0x1p100F ? longer : 0x1p100F;
    uint32_t bits; /* a float's exponent is the whole part of its logarithm */
    memcpy(&bits, &square, sizeof bits);
    const int32_t rough = (int32_t)(bits >> 15) - 127 * 256, fraction = rough & 255;
    const int32_t logarithm = rough + (fraction * (256 - fraction) * BLITREF_LOG_BEND >> 16);
    return (logarithm >> 1) + (int32_t)(sampler->lod_bias * BLITREF_LOD_STEPS);
}

int32_t blitref_ramps_lod(const blitref_sampler_state *sampler, const blitref_ramp *u,
                          const blitref_ramp *v) {
    return blitref_lod(
        sampler, (float)blitref_in_texels((int64_t)u->per_x), (float)blitref_in_texels((int64_t)v->per_x),
        (float)blitref_in_texels((int64_t)u->per_y), (float)blitref_in_texels((int64_t)v->per_y));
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

/* From the full size to a mipmap's. Rounding does not carry a position out of the texture. */
static int32_t scale_position(int32_t position, int32_t size, int32_t to_size, blitref_wrap_mode wrap) {
    const int32_t scaled = (int32_t)((float)position * ((float)to_size / (float)size));
    return wrap == BLITREF_WRAP_BORDER ? scaled : blitref_min(scaled, to_size * 65536 - 1);
}

/* The position has 16 fraction bits, and is in texels of the full size. */
static sample sample_level(const blitref_texture *texture, const blitref_state *state, int32_t index,
                           bool nearest, int32_t u, int32_t v) {
    const blitref_texture *level = blitref_texture_level(texture, index);
    if (index > 0) {
        u = scale_position(u, texture->plain.plane.width, level->plain.plane.width, state->sampler.wrap_u);
        v = scale_position(v, texture->plain.plane.height, level->plain.plane.height, state->sampler.wrap_v);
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

void blitref_sample_light(const blitref_texture *texture, const blitref_state *state,
                          const blitref_interpolated *at, int32_t light[4]) {
    const int32_t u =
        (int32_t)(wrap_position(at->u, texture->plain.plane.width, state->sampler.wrap_u) >> 16);
    const int32_t v =
        (int32_t)(wrap_position(at->v, texture->plain.plane.height, state->sampler.wrap_v) >> 16);
    const blitref_detail detail = blitref_detail_at(texture, state, at->lod);
    sample texel = sample_level(texture, state, detail.level, detail.nearest, u, v);
    if (detail.next_share) {
        const sample next = sample_level(texture, state, detail.level + 1, detail.nearest, u, v);
        texel = (texel * (BLITREF_LOD_STEPS - detail.next_share) + next * detail.next_share + 128) >> 8;
    }
    if (!state->srgb.texture)
        texel *= BLITREF_LIGHT_A_LEVEL;
    memcpy(light, &texel, sizeof texel);
}

void blitref_sample(const blitref_texture *texture, const blitref_state *state,
                    const blitref_interpolated *at, blitref_fragment *fragment, int32_t light[4]) {
    const int64_t u = wrap_position(at->u, texture->plain.plane.width, state->sampler.wrap_u);
    const int64_t v = wrap_position(at->v, texture->plain.plane.height, state->sampler.wrap_v);
    fragment->u = blitref_in_texels(u);
    fragment->v = blitref_in_texels(v);
    fragment->lod = (double)at->lod / BLITREF_LOD_STEPS;
    note_texel(texture, u >> BLITREF_TEXEL_BITS, v >> BLITREF_TEXEL_BITS, fragment);
    blitref_sample_light(texture, state, at, light);
    fragment->texel = blitref_light_bytes(light);
}
