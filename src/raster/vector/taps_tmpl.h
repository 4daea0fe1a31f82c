/* The texels under a batch's positions, for any wrap mode and mipmap: the vector form of sample.c's
 * addressing. */

/* Lanes past a batch's end hold any value, so all of this is safe for any. */
INLINE veci32 modulo(veci32 position, int32_t period) {
    if (!(period & (period - 1)))
        return position & (period - 1);
    const veci32 times = to_whole(to_floats(position) * (1 / (float)period) + 32768) - 32768;
    const veci32 rest = (veci32)((vec32)position - (vec32)times * (uint32_t)period);
    return rest + (period & (rest < 0)) - (period & (rest >= period));
}

INLINE veci32 clamp_between(veci32 value, int32_t low, int32_t high) {
    const veci32 raised = (veci32)choose_lanes(value < low, (vec32){0} + (uint32_t)low, (vec32)value);
    return (veci32)choose_lanes(raised > high, (vec32){0} + (uint32_t)high, (vec32)raised);
}

/* One axis of one level. */
typedef struct level_axis {
    blitref_wrap_mode wrap;
    int32_t full_size, size;
    int32_t halvings;       /* -1 unless a shift by this takes a position from the full size to `size` */
    bool repeats, bordered; /* what a tap past the edge finds; with neither, the edge */
    bool stored;            /* the plane's own border holds just that */
} level_axis;

INLINE level_axis axis_of(blitref_wrap_mode wrap, blitref_border border, int32_t full_size, int32_t size,
                          int32_t level) {
    const bool wraps = border == BLITREF_BORDER_WRAP;
    const bool repeats = wrap == BLITREF_WRAP_REPEAT || (wrap == BLITREF_WRAP_DEFAULT && wraps);
    const bool bordered = wrap >= BLITREF_WRAP_BORDER;
    return (level_axis){wrap,
                        full_size,
                        size,
                        size << level == full_size && wrap != BLITREF_WRAP_BORDER ? level : -1,
                        repeats,
                        bordered,
                        !bordered && repeats == wraps};
}

INLINE veci32 position_in(const level_axis *axis, veci32 position) {
    const int32_t whole = axis->full_size * 65536;
    if (axis->wrap == BLITREF_WRAP_REPEAT) {
        position = modulo(position, whole);
    } else if (axis->wrap == BLITREF_WRAP_MIRROR) {
        position = modulo(position, 2 * whole);
        position = (veci32)choose_lanes(position < whole, (vec32)position, (vec32)(2 * whole - 1 - position));
    } else if (axis->wrap == BLITREF_WRAP_BORDER) {
        position = clamp_between(position, -whole / 2, whole + whole / 2 - 1);
    } else {
        position = clamp_lanes(position, (veci32){0} + (whole - 1));
    }
    return position;
}

/* The factor is a hair too large, so that a whole quotient is not cut to the one below. Any other lies too
 * far from a whole number for that to count. */
INLINE veci32 scaled_position(const level_axis *axis, veci32 position) {
    typedef double vecf64 __attribute__((vector_size(8 * LANES)));
    if (axis->halvings >= 0)
        return position >> axis->halvings;
    const double factor = (1 + 0x1p-50) * axis->size / axis->full_size;
    return __builtin_convertvector(__builtin_convertvector(position, vecf64) * factor, veci32);
}

/* Part of a batch in one level of its texture. */
typedef struct taps {
    level_axis u, v;
    blitref_plane plane;
    blitref_color border_color;
    _Alignas(4 * LANES) int32_t indices[BATCH_ROOM]; /* of the first tap */
    int32_t s[BATCH_ROOM], t[BATCH_ROOM];            /* the position; for the filter, from the first tap */
} taps;

INLINE void find_level_taps(const int32_t *u, const int32_t *v, int32_t count, bool scaled, bool nearest,
                            taps *restrict to) {
    const level_axis across = to->u, down = to->v;
    const int32_t stride = to->plane.stride;
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        veci32 s = position_in(&across, (veci32)load(u + i)), t = position_in(&down, (veci32)load(v + i));
        if (scaled) {
            s = scaled_position(&across, s);
            t = scaled_position(&down, t);
        }
        s = nearest ? s : from_first_tap(s);
        t = nearest ? t : from_first_tap(t);
        store(to->s + i, (vec32)s);
        store(to->t + i, (vec32)t);
        store(to->indices + i, (vec32)(t >> 16) * (uint32_t)stride + (vec32)(s >> 16));
    }
}

/* The pixels of the batch from `first` on. `plane` is the full size's, with or without the key. */
static void start_taps(const blitref_quad *quad, const blitref_plane *plane, int32_t level, bool nearest,
                       const batch *b, int32_t first, int32_t count, taps *to) {
    const blitref_sampler_state *sampler = &quad->state.sampler;
    to->plane = level ? blitref_texture_level(quad->texture, level)->plain.plane : *plane;
    to->u = axis_of(sampler->wrap_u, quad->texture->border, plane->width, to->plane.width, level);
    to->v = axis_of(sampler->wrap_v, quad->texture->border, plane->height, to->plane.height, level);
    to->border_color = sampler->border_color;
    find_level_taps(b->u + first, b->v + first, count, level > 0, nearest, to);
}

INLINE veci32 outside(const level_axis *axis, veci32 texel) {
    return (vec32)texel >= (uint32_t)axis->size;
}

INLINE veci32 address(const level_axis *axis, veci32 texel) {
    if (axis->repeats)
        texel = (texel + (axis->size & (texel < 0))) & (texel < axis->size);
    return clamp_lanes(texel, (veci32){0} + (axis->size - 1));
}

INLINE vec32 fetch_anywhere(const taps *from, veci32 x, veci32 y) {
    _Alignas(4 * LANES) int32_t indices[LANES];
    store(indices, (vec32)(address(&from->v, y) * from->plane.stride + address(&from->u, x)));
    __asm__ volatile("" ::"r"(indices) : "memory");
    const veci32 border =
        (outside(&from->u, x) & -from->u.bordered) | (outside(&from->v, y) & -from->v.bordered);
    return choose_lanes(border, every_pixel(from->border_color), gather(from->plane.origin, indices));
}

INLINE vec32 fetch_one(const taps *from, ptrdiff_t i) {
    if (from->u.bordered || from->v.bordered)
        return fetch_anywhere(from, (veci32)load(from->s + i) >> 16, (veci32)load(from->t + i) >> 16);
    return gather(from->plane.origin, from->indices + i);
}

INLINE veci32 leaves_plane(const level_axis *axis, veci32 first_tap) {
    return (veci32)((vec32)first_tap >= (uint32_t)axis->size - 1) & -!axis->stored;
}

/* Top-left, top-right, bottom-left, bottom-right. */
INLINE void fetch_four(const taps *from, ptrdiff_t i, vec32 texels[4]) {
    const veci32 x = (veci32)load(from->s + i) >> 16, y = (veci32)load(from->t + i) >> 16;
    if (!(from->u.stored && from->v.stored) &&
        any_lane(leaves_plane(&from->u, x) | leaves_plane(&from->v, y))) {
#pragma GCC unroll 4
        for (int32_t k = 0; k < 4; k++)
            texels[k] = fetch_anywhere(from, x + k % 2, y + k / 2);
        return;
    }
    gather_pairs(from->plane.origin, from->indices + i, &texels[0], &texels[1]);
    __asm__ volatile("" ::: "memory"); /* as in sample_affine */
    gather_pairs(from->plane.origin + from->plane.stride, from->indices + i, &texels[2], &texels[3]);
}

static void filter_taps(const taps *restrict from, bool nearest, int32_t count, blitref_color *restrict out) {
    for (ptrdiff_t i = 0; nearest && i < count; i += LANES)
        store(out + i, fetch_one(from, i));
    for (ptrdiff_t i = 0; !nearest && i < count; i += LANES) {
        vec32 texels[4];
        fetch_four(from, i, texels);
        const vec16 across = weight_of((veci32)load(from->s + i)),
                    down = weight_of((veci32)load(from->t + i));
        store(out + i, mix_down(mix_across(texels[0], texels[1], across),
                                mix_across(texels[2], texels[3], across), down << 8));
    }
}
