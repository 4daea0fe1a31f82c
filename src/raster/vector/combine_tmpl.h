/* Texels and canvas to canvas: the vector form of stages.c's modulation, the alpha test and blend.c. */

typedef enum modulation { UNMODULATED, ALPHA_ONLY, ALPHA_AND_TINT } modulation;

/* COPY and CUT_OUT are what `over` comes to where the source's alpha is always 255, or always 0 or 255. */
typedef enum operation { COPY, CUT_OUT, OVER, ADD, ANY_BLEND } operation;

/* Constant wherever it is passed, so that each of its values gets a loop of its own. */
typedef struct variant {
    operation operation;
    modulation modulation;
    bool round;
} variant;

INLINE bool copies_opaque(variant v) {
    return v.operation == OVER && v.modulation == UNMODULATED;
}

INLINE channels modulate(vec32 texels, channels color, bool round) {
    const channels t = split(texels);
    return (channels){div255(t.rb * color.rb, round), div255(t.ga * color.ga, round)};
}

INLINE vec16 mix_over(vec16 source, vec16 canvas, vec16 alpha, bool round) {
    if (round)
        return div255(source * alpha, true) + div255(canvas * (alpha ^ 255), true);
    return div255(source * alpha + canvas * (alpha ^ 255), false);
}

INLINE vec32 blend_tuned(vec32 texels, vec32 canvas, channels color, variant v) {
#ifdef HAS_MIX_BYTES
    if (v.operation == OVER && !v.round && v.modulation == UNMODULATED)
        return mix_bytes(texels | 0xff000000, canvas, texels, 3);
    if (v.operation == OVER && !v.round && v.modulation == ALPHA_ONLY)
        return mix_bytes(texels | 0xff000000, canvas, (vec32)div255(split(texels).ga * color.ga, false), 2);
#endif
    channels source = v.modulation == ALPHA_AND_TINT ? modulate(texels, color, v.round) : split(texels);
    const vec16 alpha =
        spread_seconds(v.modulation == ALPHA_ONLY ? div255(source.ga * color.ga, v.round) : source.ga);
    /* Alpha's own source factor is ONE: 255 * alpha. */
    source.ga |= (vec16)((vec32){0} + 0xff0000);
    if (v.operation == ADD)
        return add_bytes_saturating(
            canvas, join((channels){div255(source.rb * alpha, v.round), div255(source.ga * alpha, v.round)}));
    const channels below = split(canvas);
    return join((channels){mix_over(source.rb, below.rb, alpha, v.round),
                           mix_over(source.ga, below.ga, alpha, v.round)});
}

/* What a blend factor can be made of, for one half of the channels. */
typedef struct blend_half {
    vec16 straight, source, canvas, constant;
    vec16 source_alpha, canvas_alpha, constant_alpha;
} blend_half;

INLINE vec16 factor_of(blitref_factor factor, const blend_half *h, bool for_alpha) {
    switch (factor) {
    case BLITREF_FACTOR_ONE:
        return (vec16){0} + 255;
    case BLITREF_FACTOR_SRC_COLOR:
        return h->source;
    case BLITREF_FACTOR_INV_SRC_COLOR:
        return h->source ^ 255;
    case BLITREF_FACTOR_SRC_ALPHA:
        return h->source_alpha;
    case BLITREF_FACTOR_INV_SRC_ALPHA:
        return h->source_alpha ^ 255;
    case BLITREF_FACTOR_DEST_ALPHA:
        return h->canvas_alpha;
    case BLITREF_FACTOR_INV_DEST_ALPHA:
        return h->canvas_alpha ^ 255;
    case BLITREF_FACTOR_DEST_COLOR:
        return h->canvas;
    case BLITREF_FACTOR_INV_DEST_COLOR:
        return h->canvas ^ 255;
    case BLITREF_FACTOR_SRC_ALPHA_SAT:
        return for_alpha ? (vec16){0} + 255 : least(h->source_alpha, h->canvas_alpha ^ 255);
    case BLITREF_FACTOR_CONSTANT:
        return h->constant;
    case BLITREF_FACTOR_INV_CONSTANT:
        return h->constant ^ 255;
    case BLITREF_FACTOR_CONSTANT_ALPHA:
        return h->constant_alpha;
    case BLITREF_FACTOR_INV_CONSTANT_ALPHA:
        return h->constant_alpha ^ 255;
    default:
        return (vec16){0};
    }
}

INLINE vec16 solve(blitref_equation equation, const blend_half *h, bool premultiply, bool for_alpha,
                   bool round) {
    if (equation.op >= BLITREF_OP_MIN) {
        const vec16 lesser = least(h->source, h->canvas);
        return equation.op == BLITREF_OP_MIN ? lesser : h->source + h->canvas - lesser;
    }
    vec16 a = premultiply && equation.source == BLITREF_FACTOR_ONE
                  ? h->straight * h->source_alpha
                  : h->source * factor_of(equation.source, h, for_alpha);
    vec16 b = h->canvas * factor_of(equation.destination, h, for_alpha);
    if (round) {
        a = div255(a, true);
        b = div255(b, true);
    }
    const uint16_t most = round ? 255 : 255 * 255;
    const vec16 sum = equation.op == BLITREF_OP_ADD
                          ? a + least(b, most - a)
                          : (equation.op == BLITREF_OP_SUBTRACT ? excess(a, b) : excess(b, a));
    return round ? sum : div255(sum, false);
}

/* An alpha test passes the alphas from `low` to `low + range`, counted round past 255. */
typedef struct alpha_window {
    uint32_t low;
    int32_t range;
} alpha_window;

static alpha_window window_of(const blitref_state *state) {
    const int32_t at = state->alpha_reference;
    switch (state->alpha_test) {
    case BLITREF_COMPARE_NEVER:
        return (alpha_window){0, -1};
    case BLITREF_COMPARE_LESS:
        return (alpha_window){0, at - 1};
    case BLITREF_COMPARE_EQUAL:
        return (alpha_window){(uint32_t)at, 0};
    case BLITREF_COMPARE_LESS_EQUAL:
        return (alpha_window){0, at};
    case BLITREF_COMPARE_GREATER:
        return (alpha_window){(uint32_t)at + 1, 254 - at};
    case BLITREF_COMPARE_NOT_EQUAL:
        return (alpha_window){(uint32_t)at + 1, 254};
    case BLITREF_COMPARE_GREATER_EQUAL:
        return (alpha_window){(uint32_t)at, 255 - at};
    default:
        return (alpha_window){0, 255};
    }
}

/* All bits in the lanes that pass. Each alpha is in its lane's low byte. */
INLINE vec32 alpha_passes(alpha_window passing, vec32 alpha) {
    return (vec32)((veci32)((alpha - passing.low) & 255) <= passing.range);
}

/* All that combining needs of a quad. A copy, so that no store to the canvas can be taken to change it. */
typedef struct combiner {
    channels color;
    blitref_blend blend;
    alpha_window passing;
    bool target_alpha;
    ptrdiff_t to_next_row; /* of the canvas: rows are too short for the CPU to fetch ahead by itself */
    bool
        swapped; /* the canvas is BGRA: so are `color` and the blend's constant, and each source is made so */
} combiner;

INLINE blitref_color in_order_of(const blitref_image *image, blitref_color color) {
    return image->format == BLITREF_BGRA ? (blitref_color){color.b, color.g, color.r, color.a} : color;
}

INLINE void set_canvas(combiner *c, const blitref_tile *tile, blitref_color color) {
    c->color = split(every_pixel(in_order_of(&tile->image, color)));
    c->to_next_row = tile->image.stride;
    c->swapped = tile->image.format == BLITREF_BGRA;
}

/* The rest, which only ANY_BLEND reads. */
INLINE void set_any_blend(combiner *c, const blitref_draw_list *list, const blitref_item *item,
                          const blitref_tile *tile, alpha_window passing) {
    c->blend = item->quad.state.blend;
    c->blend.constant = in_order_of(&tile->image, c->blend.constant);
    c->passing = passing;
    c->target_alpha = list->target_alpha;
}

/* Any blend. `kept` has all bits in the lanes that the key has not dropped. */
INLINE vec32 blend_any(vec32 texels, vec32 kept, vec32 canvas, const combiner *c, bool round) {
    const channels straight = modulate(texels, c->color, round), below = split(canvas),
                   constant = split(every_pixel(c->blend.constant));
    const vec16 alpha = spread_seconds(straight.ga), canvas_alpha = spread_seconds(below.ga),
                constant_alpha = spread_seconds(constant.ga);
    const bool premultiply = c->blend.premultiply;
    blend_half rb = {straight.rb, straight.rb, below.rb, constant.rb, alpha, canvas_alpha, constant_alpha};
    blend_half ga = {straight.ga, straight.ga, below.ga, constant.ga, alpha, canvas_alpha, constant_alpha};
    const vec32 result_alpha = c->target_alpha
                                   ? (vec32)solve(c->blend.alpha, &ga, false, true, round) << 8 & 0xff000000
                                   : (vec32){0} + 0xff000000;
    if (premultiply) {
        rb.source = div255(rb.straight * alpha, round);
        ga.source = div255(ga.straight * alpha, round);
    }
    const vec32 color = join((channels){solve(c->blend.color, &rb, premultiply, false, round),
                                        solve(c->blend.color, &ga, premultiply, false, round)});
    kept &= alpha_passes(c->passing, (vec32)alpha);
    return (vec32)choose((vec16)kept, (vec16)((color & 0xffffff) | result_alpha), (vec16)canvas);
}

/* `unkeyed` is the same texels without the key, which differ just at its members; or `texels` again. */
INLINE vec32 combine(const blitref_color *texels, const blitref_color *unkeyed, vec32 canvas,
                     const combiner *c, variant v) {
    const vec32 stored = load(texels), source = c->swapped ? swap_red_and_blue(stored) : stored;
    if (v.operation == COPY)
        return source;
    if (v.operation == CUT_OUT)
        return (vec32)choose((vec16)((veci32)source >> 31), (vec16)source, (vec16)canvas);
    if (v.operation == ANY_BLEND)
        return blend_any(source, (vec32)(stored == load(unkeyed)), canvas, c, v.round);
    return blend_tuned(source, canvas, c->color, v);
}

INLINE void combine_vectors(uint8_t *canvas, const blitref_color *texels, const blitref_color *unkeyed,
                            int32_t count, const combiner *c, variant v) {
    ptrdiff_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        __builtin_prefetch(canvas + 4 * i + c->to_next_row, 1);
        store(canvas + 4 * i, combine(texels + i, unkeyed + i, load(canvas + 4 * i), c, v));
    }
    const int32_t rest = count - (int32_t)i;
    if (rest)
        store_part(canvas + 4 * i, combine(texels + i, unkeyed + i, load_part(canvas + 4 * i, rest), c, v),
                   rest);
}

/* The texels may be read up to a vector past `count`. */
INLINE void combine_row(uint8_t *canvas, const blitref_color *texels, const blitref_color *unkeyed,
                        int32_t count, const combiner *c, variant v) {
    if (c->swapped) {
        combine_vectors(canvas, texels, unkeyed, count, c, v);
    } else { /* a loop of its own, which does not ask again */
        combiner unswapped = *c;
        unswapped.swapped = false;
        combine_vectors(canvas, texels, unkeyed, count, &unswapped, v);
    }
}

/* As combine() takes them. */
typedef struct texel_rows {
    const blitref_color *texels, *unkeyed;
} texel_rows;

INLINE uint8_t *canvas_at(const blitref_tile *tile, int32_t x, int32_t y) {
    return tile->image.pixels + (y - tile->box.y) * tile->image.stride + (ptrdiff_t)4 * (x - tile->box.x);
}
