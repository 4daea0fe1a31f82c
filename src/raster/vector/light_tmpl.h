/* Linear light, a channel to a vector: the vector form of srgb.c and of the steps that use it. */

typedef struct light {
    veci32 of[4];
} light;

INLINE veci32 look_up(const void *table, veci32 index) {
    _Alignas(4 * LANES) int32_t indices[LANES];
    store(indices, (vec32)index);
    __asm__ volatile("" ::"r"(indices) : "memory");
    return (veci32)gather(table, indices);
}

#ifdef HAS_LOOK_UP_BYTES
INLINE void decode(vec32 pixels, light *to) {
    const channels stored = split(pixels);
    const vec32 rb = (vec32)look_up_bytes(blitref_srgb_light, stored.rb);
    to->of[0] = (veci32)(rb & 0xffff);
    to->of[1] = (veci32)look_up_bytes(blitref_srgb_light, stored.ga) & 0xffff;
    to->of[2] = (veci32)(rb >> 16);
}
#else
INLINE void decode(vec32 pixels, light *to) {
#pragma GCC unroll 3
    for (int32_t k = 0; k < 3; k++) {
        const veci32 stored = (veci32)(pixels >> 8 * k & 255);
        const vec32 pair = (vec32)look_up(blitref_srgb_light, stored >> 1);
        to->of[k] = (veci32)choose_lanes((stored & 1) == 1, pair >> 16, pair & 0xffff);
    }
}
#endif

INLINE light to_light(vec32 pixels, bool srgb) {
    light result;
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++)
        result.of[k] = (veci32)(pixels >> 8 * k & 255) * BLITREF_LIGHT_A_LEVEL;
    if (srgb)
        decode(pixels, &result);
    return result;
}

/* `encoder` is NULL for bytes of light. */
INLINE vec32 from_light(light value, const blitref_srgb_encoder *encoder) {
    vec32 pixels = {0};
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++) {
        const veci32 of = clamp_lanes(value.of[k], (veci32){0} + BLITREF_LIGHT_ONE);
        veci32 stored = (of + BLITREF_LIGHT_A_LEVEL / 2) >> 7;
        if (encoder && k < 3)
            stored = (look_up(encoder->cells, of >> 3) + (of & 7)) >> 3;
        pixels |= (vec32)stored << 8 * k;
    }
    return pixels;
}

INLINE light load_light(const batch *b, ptrdiff_t i) {
    return (light){{(veci32)load(b->light[0] + i), (veci32)load(b->light[1] + i),
                    (veci32)load(b->light[2] + i), (veci32)load(b->light[3] + i)}};
}

INLINE void store_light(batch *b, ptrdiff_t i, light value) {
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++)
        store(b->light[k] + i, (vec32)value.of[k]);
}

INLINE veci32 light_product(veci32 a, veci32 b) {
    const vec32 levels = ((vec32)a * (vec32)b + BLITREF_LIGHT_ONE / 2) / BLITREF_LIGHT_A_LEVEL;
    const vec32 guess = (levels + (levels >> 8) + 1) >> 8; /* of levels / 255: right, or one too low */
    return (veci32)guess - (levels - guess * 255 >= 255);
}

INLINE light filter_light(const taps *from, bool nearest, ptrdiff_t i) {
    if (nearest)
        return to_light(fetch_one(from, i), true);
    vec32 texels[4];
    fetch_four(from, i, texels);
    const veci32 right = (veci32)load(from->s + i) >> 8 & 255, down = (veci32)load(from->t + i) >> 8 & 255;
    const veci32 half = (veci32){0} + 32768;
    light sum = {{half, half, half, half}};
#pragma GCC unroll 4
    for (int32_t tap = 0; tap < 4; tap++) {
        const veci32 weight = (tap % 2 ? right : 256 - right) * (tap / 2 ? down : 256 - down);
        const light texel = to_light(texels[tap], true);
#pragma GCC unroll 4
        for (int32_t k = 0; k < 4; k++)
            sum.of[k] += weight * texel.of[k];
    }
    return (light){{sum.of[0] >> 16, sum.of[1] >> 16, sum.of[2] >> 16, sum.of[3] >> 16}};
}

/* Takes the batch from its texels to the blender's sources: in its light, and as bytes in `sources`. */
static void modulate_light(const blitref_quad *quad, batch *b, blitref_color *sources) {
    const bool has_light = quad->shader || (quad->texture && quad->state.srgb.texture);
    for (ptrdiff_t i = 0; i < b->count; i += LANES) {
        light value = has_light ? load_light(b, i) : to_light(load(b->texels + i), false);
        if (b->tinted) {
            const light color = to_light(load(b->colors + i), quad->state.srgb.color);
#pragma GCC unroll 4
            for (int32_t k = 0; k < 4; k++)
                value.of[k] = light_product(value.of[k], color.of[k]);
        }
        store_light(b, i, value);
        store(sources + i, from_light(value, NULL));
    }
}

typedef struct light_inputs {
    light source, canvas, constant;
} light_inputs;

/* With no index that varies, so that the light can stay in registers. */
INLINE veci32 channel_or_alpha(const light *value, int32_t k, bool alpha) {
    return alpha ? value->of[3] : value->of[k];
}

INLINE veci32 times_factor(veci32 value, blitref_factor factor, const light_inputs *in, int32_t k) {
    const veci32 one = (veci32){0} + BLITREF_LIGHT_ONE, room = one - in->canvas.of[3];
    if (factor <= BLITREF_FACTOR_ONE || (factor == BLITREF_FACTOR_SRC_ALPHA_SAT && k == 3))
        return factor == BLITREF_FACTOR_ZERO ? (veci32){0} : value;
    if (factor == BLITREF_FACTOR_SRC_ALPHA_SAT)
        return light_product(value, clamp_lanes(in->source.of[3], room));
    /* The others come in pairs of a value and its complement. */
    const bool constant = factor >= BLITREF_FACTOR_CONSTANT, complement = factor % 2 == constant;
    const blitref_factor first = (blitref_factor)(factor - complement);
    const bool alpha = first == BLITREF_FACTOR_SRC_ALPHA || first == BLITREF_FACTOR_DEST_ALPHA ||
                       first == BLITREF_FACTOR_CONSTANT_ALPHA;
    const veci32 of = constant                            ? channel_or_alpha(&in->constant, k, alpha)
                      : first <= BLITREF_FACTOR_SRC_ALPHA ? channel_or_alpha(&in->source, k, alpha)
                                                          : channel_or_alpha(&in->canvas, k, alpha);
    return light_product(value, complement ? one - of : of);
}

INLINE veci32 solve_light(blitref_equation e, const light_inputs *in, int32_t k) {
    const veci32 source = in->source.of[k], canvas = in->canvas.of[k];
    if (e.op >= BLITREF_OP_MIN)
        return (veci32)choose_lanes(e.op == BLITREF_OP_MIN ? source < canvas : source > canvas, (vec32)source,
                                    (vec32)canvas);
    const veci32 a = times_factor(source, e.source, in, k), b = times_factor(canvas, e.destination, in, k);
    return e.op == BLITREF_OP_ADD ? a + b : e.op == BLITREF_OP_SUBTRACT ? a - b : b - a;
}

/* Takes the batch's light from the blender's sources to its results. With `swapped` the canvas is BGRA. */
static void blend_light(const blitref_blend *given, batch *restrict b, const blitref_color *restrict canvas,
                        bool swapped) {
    const blitref_blend blend = *given;
    const bool over = blitref_blend_classify(given) == BLITREF_BLEND_OVER;
    const light constant = to_light(every_pixel(blend.constant), false);
    for (ptrdiff_t i = 0; i < b->count; i += LANES) {
        const vec32 below = swapped ? swap_red_and_blue(load(canvas + i)) : load(canvas + i);
        light_inputs in = {load_light(b, i), to_light(below, true), constant};
        const veci32 alpha = in.source.of[3];
        store(b->light[3] + i, (vec32)solve_light(blend.alpha, &in, 3));
#pragma GCC unroll 3
        for (int32_t k = 0; k < 3; k++) {
            if (over || blend.premultiply)
                in.source.of[k] = light_product(in.source.of[k], alpha);
            store(b->light[k] + i,
                  (vec32)(over ? in.source.of[k] + light_product(in.canvas.of[k], BLITREF_LIGHT_ONE - alpha)
                               : solve_light(blend.color, &in, k)));
        }
    }
}
