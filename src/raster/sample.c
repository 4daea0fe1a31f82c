#include "raster/sample.h"

#include "base/box.h"
#include "raster/placement.h"
#include "raster/texture.h"

static int64_t clamp_position(int64_t position, int32_t size) {
    const int64_t last = ((int64_t)size << BLITREF_TEXEL_BITS) - 1;
    return position < 0 ? 0 : position > last ? last : position;
}

static int32_t address(int32_t coordinate, int32_t size, blitref_border border) {
    return border == BLITREF_BORDER_WRAP ? (coordinate + size) % size
                                         : blitref_clamp(coordinate, 0, size - 1);
}

static blitref_color fetch(const blitref_quad *quad, int32_t x, int32_t y) {
    const blitref_texture *texture = quad->texture;
    const blitref_plane *plane = &texture->plain.plane;
    x = address(x, plane->width, texture->border);
    y = address(y, plane->height, texture->border);
    blitref_color texel = plane->origin[y * plane->stride + x];
    if (texture->members && texture->members[y * plane->width + x] &&
        quad->state.keying != BLITREF_KEYING_IGNORE)
        texel.a = 0;
    return texel;
}

/* As in a GPU, the position is rounded to 1/256 of a texel, and the weighted sum is rounded once. */
static blitref_color mix_four(const blitref_quad *quad, int64_t u, int64_t v) {
    /* Counted from the centre of texel -1, to stay positive. */
    const int32_t s = (int32_t)(((u >> (BLITREF_TEXEL_BITS - 9)) + 1) >> 1) + 128;
    const int32_t t = (int32_t)(((v >> (BLITREF_TEXEL_BITS - 9)) + 1) >> 1) + 128;
    int32_t r = 32768, g = 32768, b = 32768, a = 32768;
    for (int32_t row = 0; row < 2; row++) {
        for (int32_t column = 0; column < 2; column++) {
            const int32_t weight = (column ? s % 256 : 256 - s % 256) * (row ? t % 256 : 256 - t % 256);
            const blitref_color texel = fetch(quad, s / 256 - 1 + column, t / 256 - 1 + row);
            r += weight * texel.r;
            g += weight * texel.g;
            b += weight * texel.b;
            a += weight * texel.a;
        }
    }
    return (blitref_color){(uint8_t)(r >> 16), (uint8_t)(g >> 16), (uint8_t)(b >> 16), (uint8_t)(a >> 16)};
}

void blitref_sample(const blitref_quad *quad, int64_t u, int64_t v, blitref_fragment *fragment) {
    const blitref_texture *texture = quad->texture;
    fragment->index = -1;
    fragment->texel = (blitref_color){255, 255, 255, 255};
    if (texture) {
        const blitref_plane *plane = &texture->plain.plane;
        u = clamp_position(u, plane->width);
        v = clamp_position(v, plane->height);
        const int32_t x = (int32_t)(u >> BLITREF_TEXEL_BITS), y = (int32_t)(v >> BLITREF_TEXEL_BITS);
        if (texture->picture.indices)
            fragment->index = texture->picture.indices[y * plane->width + x];
        fragment->is_key = texture->members && texture->members[y * plane->width + x];
        fragment->texel =
            quad->state.filter == BLITREF_FILTER_NEAREST ? fetch(quad, x, y) : mix_four(quad, u, v);
    }
    fragment->u = (double)u * 0x1p-32;
    fragment->v = (double)v * 0x1p-32;
}
