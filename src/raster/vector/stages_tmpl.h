/* Any stages, and the tests after them: the vector form of stages.c and fragment.c, a row at a time. */

/* What a stage can ask for, by BLITREF_ARG_*. */
typedef struct stage_sources {
    channels of[BLITREF_ARG_SPECULAR + 1];
} stage_sources;

INLINE vec16 source_alpha(const stage_sources *sources, int32_t source) {
    return spread_seconds(sources->of[source].ga);
}

INLINE channels stage_argument(const stage_sources *sources, uint8_t argument) {
    channels value = sources->of[blitref_argument_source(argument)];
    if (__builtin_expect(argument < BLITREF_ARG_COMPLEMENT, true))
        return value;
    if (argument & BLITREF_ARG_ALPHA_REPLICATE)
        value.rb = value.ga = spread_seconds(value.ga);
    return argument & BLITREF_ARG_COMPLEMENT ? (channels){value.rb ^ 255, value.ga ^ 255} : value;
}

INLINE vec16 to_byte(vec16 value) {
    return least(value, (vec16){0} + 255);
}

/* Of a product of two bytes, up to the greatest such product. */
INLINE vec16 doubled(vec16 product) {
    return product + least(product, 255 * 255 - product);
}

INLINE vec16 share_between(vec16 a, vec16 b, vec16 share, bool round) {
    return div255(a * share + b * (share ^ 255), round);
}

/* The only result that needs a sign, and so whole lanes. */
INLINE vec16 dot_product(channels a, channels b, bool round) {
    veci32 sum = {0};
    for (int32_t shift = 0; shift < 24; shift += 8)
        sum += (2 * (veci32)(join(a) >> shift & 255) - 255) * (2 * (veci32)(join(b) >> shift & 255) - 255);
    return div255(spread_seconds((vec16)((vec32)clamp_lanes(sum, (veci32){0} + 255 * 255) << 16)), round);
}

/* One half of the channels of a combiner's result. A whole term is added after the division, which gives the
 * same and stays inside 16 bits. */
INLINE vec16 stage_operate(blitref_combiner how, const stage_sources *sources, bool second_half, bool round) {
    const channels first = stage_argument(sources, how.args[1]),
                   second = stage_argument(sources, how.args[2]);
    const vec16 a = second_half ? first.ga : first.rb, b = second_half ? second.ga : second.rb;
    channels other;
    switch (how.op) {
    case BLITREF_STAGE_SELECT_ARG1:
        return a;
    case BLITREF_STAGE_SELECT_ARG2:
        return b;
    case BLITREF_STAGE_MODULATE:
        return div255(a * b, round);
    case BLITREF_STAGE_MODULATE_2X:
        return div255(doubled(a * b), round);
    case BLITREF_STAGE_MODULATE_4X:
        return div255(doubled(doubled(a * b)), round);
    case BLITREF_STAGE_ADD:
        return to_byte(a + b);
    case BLITREF_STAGE_ADD_SIGNED:
        return to_byte(excess(a + b, (vec16){0} + (uint16_t)(round ? 127 : 128)));
    case BLITREF_STAGE_ADD_SIGNED_2X:
        return to_byte(excess(2 * (a + b), (vec16){0} + 255));
    case BLITREF_STAGE_SUBTRACT:
        return excess(a, b);
    case BLITREF_STAGE_ADD_SMOOTH:
        return a + div255((a ^ 255) * b, round);
    case BLITREF_STAGE_BLEND_DIFFUSE_ALPHA:
        return share_between(a, b, source_alpha(sources, BLITREF_ARG_DIFFUSE), round);
    case BLITREF_STAGE_BLEND_TEXTURE_ALPHA:
        return share_between(a, b, source_alpha(sources, BLITREF_ARG_TEXTURE), round);
    case BLITREF_STAGE_BLEND_FACTOR_ALPHA:
        return share_between(a, b, source_alpha(sources, BLITREF_ARG_TFACTOR), round);
    case BLITREF_STAGE_BLEND_TEXTURE_ALPHA_PM:
        return to_byte(a + div255(b * (source_alpha(sources, BLITREF_ARG_TEXTURE) ^ 255), round));
    case BLITREF_STAGE_BLEND_CURRENT_ALPHA:
        return share_between(a, b, source_alpha(sources, BLITREF_ARG_CURRENT), round);
    case BLITREF_STAGE_MODULATE_ALPHA_ADD_COLOR:
        return to_byte(a + div255(spread_seconds(first.ga) * b, round));
    case BLITREF_STAGE_MODULATE_COLOR_ADD_ALPHA:
        return to_byte(div255(a * b, round) + spread_seconds(first.ga));
    case BLITREF_STAGE_MODULATE_INV_ALPHA_ADD_COLOR:
        return to_byte(a + div255((spread_seconds(first.ga) ^ 255) * b, round));
    case BLITREF_STAGE_MODULATE_INV_COLOR_ADD_ALPHA:
        return to_byte(div255((a ^ 255) * b, round) + spread_seconds(first.ga));
    case BLITREF_STAGE_DOT_PRODUCT3:
        return dot_product(first, second, round);
    case BLITREF_STAGE_MULTIPLY_ADD:
        other = stage_argument(sources, how.args[0]);
        return to_byte((second_half ? other.ga : other.rb) + div255(a * b, round));
    case BLITREF_STAGE_LERP:
        other = stage_argument(sources, how.args[0]);
        return share_between(a, b, second_half ? other.ga : other.rb, round);
    case BLITREF_STAGE_DECAL_MASK:
        return choose(-(source_alpha(sources, BLITREF_ARG_TEXTURE) & 1), a, b);
    case BLITREF_STAGE_MODULATE_MASK:
        return choose(-(source_alpha(sources, BLITREF_ARG_TEXTURE) & 1), div255(a * b, round), b);
    default:
        other = sources->of[BLITREF_ARG_CURRENT];
        return second_half ? other.ga : other.rb;
    }
}

/* Sets the source `fed` to each vector of `in`, and writes the stage's result to `out`, which may be `in`.
 * `colors` is NULL, or the vertex colour of each pixel. */
INLINE void stage_vectors(blitref_stage stage, stage_sources sources, int32_t fed, const blitref_color *in,
                          const blitref_color *colors, blitref_color *out, int32_t count, bool round) {
    const vec16 green = (vec16)((vec32){0} + 0xffff);
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        if (colors)
            sources.of[BLITREF_ARG_DIFFUSE] = sources.of[BLITREF_ARG_CURRENT] = split(load(colors + i));
        sources.of[fed] = split(load(in + i));
        store(out + i, join((channels){stage_operate(stage.color, &sources, false, round),
                                       choose(green, stage_operate(stage.color, &sources, true, round),
                                              stage_operate(stage.alpha, &sources, true, round))}));
    }
}

/* Each usual colour operation gets a loop that does not ask which it is. */
static void flat_stage_row(blitref_stage stage, stage_sources sources, int32_t fed, const blitref_color *in,
                           blitref_color *out, int32_t count, bool round) {
    static const blitref_stage_op usual[] = {BLITREF_STAGE_MODULATE, BLITREF_STAGE_MODULATE_2X,
                                             BLITREF_STAGE_ADD};
#pragma GCC unroll 3
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        if (stage.color.op != usual[i])
            continue;
        stage.color.op = usual[i];
        stage_vectors(stage, sources, fed, in, NULL, out, count, round);
        return;
    }
    stage_vectors(stage, sources, fed, in, NULL, out, count, round);
}

static void shaded_stage_row(blitref_stage stage, stage_sources sources, int32_t fed, const blitref_color *in,
                             const blitref_color *colors, blitref_color *out, int32_t count, bool round) {
    stage_vectors(stage, sources, fed, in, colors, out, count, round);
}

INLINE void stage_row(blitref_stage stage, const stage_sources *sources, int32_t fed, const blitref_color *in,
                      const blitref_color *colors, blitref_color *out, int32_t count, bool round) {
    if (colors)
        shaded_stage_row(stage, *sources, fed, in, colors, out, count, round);
    else
        flat_stage_row(stage, *sources, fed, in, out, count, round);
}

/* A combiner that asks for a texture that is not there passes CURRENT on. */
static blitref_stage without_texture(blitref_stage stage) {
    stage.color.op = blitref_reads_texture(&stage.color) ? BLITREF_STAGE_DISABLE : stage.color.op;
    stage.alpha.op = blitref_reads_texture(&stage.alpha) ? BLITREF_STAGE_DISABLE : stage.alpha.op;
    return stage;
}

/* Gives the blender's sources for `count` texels: in `out`, or the texels or the colours themselves.
 * `colors` is NULL for the quad's own, as it must be for stages that modulate. */
static const blitref_color *shade_row(const blitref_quad *quad, const blitref_color *texels,
                                      const blitref_color *colors, blitref_color *out, int32_t count,
                                      bool round) {
    const blitref_state *state = &quad->state;
    const channels color = split(every_pixel(quad->color));
    if (blitref_state_modulates(state)) {
        if (blitref_color_equal(quad->color, white))
            return texels;
        for (ptrdiff_t i = 0; i < count; i += LANES)
            store(out + i, join(modulate(load(texels + i), color, round)));
        return out;
    }
    if (state->stages[0].color.op == BLITREF_STAGE_DISABLE) {
        if (!colors)
            fill_row((uint8_t *)out, count + LANES, quad->color);
        return colors ? colors : out;
    }
    const stage_sources sources = {{color, color, split(every_pixel(white)),
                                    split(every_pixel(state->texture_factor)),
                                    split(every_pixel(state->specular))}};
    stage_row(quad->texture || quad->shader ? state->stages[0] : without_texture(state->stages[0]), &sources,
              BLITREF_ARG_TEXTURE, texels, colors, out, count, round);
    if (state->stages[1].color.op != BLITREF_STAGE_DISABLE)
        stage_row(without_texture(state->stages[1]), &sources, BLITREF_ARG_CURRENT, out, colors, out, count,
                  round);
    return out;
}

INLINE vec32 depth_passes(blitref_compare test, float z, vecf32 stored) {
    switch (test) {
    case BLITREF_COMPARE_NEVER:
        return (vec32){0};
    case BLITREF_COMPARE_LESS:
        return (vec32)(z < stored);
    case BLITREF_COMPARE_EQUAL:
        return (vec32)(z == stored);
    case BLITREF_COMPARE_LESS_EQUAL:
        return (vec32)(z <= stored);
    case BLITREF_COMPARE_GREATER:
        return (vec32)(z > stored);
    case BLITREF_COMPARE_NOT_EQUAL:
        return (vec32)(z != stored);
    case BLITREF_COMPARE_GREATER_EQUAL:
        return (vec32)(z >= stored);
    default:
        return ~(vec32){0};
    }
}

INLINE vec32 load_some(const void *from, int32_t count) {
    return count >= LANES ? load(from) : load_part(from, count);
}

INLINE void store_some(void *to, vec32 value, int32_t count) {
    if (count >= LANES)
        store(to, value);
    else
        store_part(to, value, count);
}

/* A row on its way through the tests. `texels` and `unkeyed` are as for combine(). */
typedef struct tested_row {
    const blitref_color *texels, *unkeyed, *sources;
    blitref_color *marked;
    alpha_window passing;
    uint32_t flipped; /* bits that a source which fails gets in `marked`, beyond its own */
} tested_row;

INLINE vec32 passes_key_and_alpha(const tested_row *row, ptrdiff_t i) {
    return (vec32)(load(row->texels + i) == load(row->unkeyed + i)) &
           alpha_passes(row->passing, load(row->sources + i) >> 24);
}

INLINE void mark(const tested_row *row, ptrdiff_t i, vec32 kept) {
    const vec32 source = load(row->sources + i);
    store(row->marked + i, source ^ (~kept & (source | row->flipped)));
}

INLINE void test_depth(const tested_row *row, ptrdiff_t i, int32_t count, const blitref_quad *quad,
                       blitref_compare test, float *depth) {
    const float z = quad->z;
    const vec32 stored = load_some(depth + i, count);
    const vec32 kept = passes_key_and_alpha(row, i) & depth_passes(test, z, (vecf32)stored);
    if (quad->state.depth_write)
        store_some(depth + i, (stored & ~kept) | ((vec32)((vecf32){0} + z) & kept), count);
    mark(row, i, kept);
}

INLINE void test_depths(const tested_row *row, int32_t count, const blitref_quad *quad, blitref_compare test,
                        float *depth) {
    ptrdiff_t i = 0;
    for (; i + LANES <= count; i += LANES)
        test_depth(row, i, LANES, quad, test, depth);
    if (i < count)
        test_depth(row, i, count - (int32_t)i, quad, test, depth);
}

/* Runs the key and both tests on a row of `sources`, and writes its depth. `marked` gets the sources that
 * pass; for the others, with `clear` an alpha of 0, and otherwise something that differs from the source.
 * `depth` is NULL without a depth test. */
static void test_row(const blitref_quad *restrict quad, const blitref_color *texels,
                     const blitref_color *unkeyed, const blitref_color *sources, float *restrict depth,
                     int32_t count, bool clear, blitref_color *restrict marked) {
    const tested_row row = {
        texels, unkeyed, sources, marked, window_of(&quad->state), clear ? 0 : UINT32_MAX};
    const blitref_compare test = quad->state.depth_test;
    for (ptrdiff_t i = 0; !depth && i < count; i += LANES)
        mark(&row, i, passes_key_and_alpha(&row, i));
    /* The two usual tests get loops of their own. */
    if (depth && test == BLITREF_COMPARE_LESS)
        test_depths(&row, count, quad, BLITREF_COMPARE_LESS, depth);
    else if (depth && test == BLITREF_COMPARE_LESS_EQUAL)
        test_depths(&row, count, quad, BLITREF_COMPARE_LESS_EQUAL, depth);
    else if (depth)
        test_depths(&row, count, quad, test, depth);
}

INLINE float *depth_at(const blitref_tile *tile, int32_t x, int32_t y) {
    return tile->depth + (y - tile->box.y) * tile->box.width + x - tile->box.x;
}

/* For sources that have been through test_row. */
INLINE combiner staged_combiner(const blitref_draw_list *list, const blitref_item *item,
                                const blitref_tile *tile) {
    combiner c;
    set_canvas(&c, tile, white);
    set_any_blend(&c, list, item, tile, (alpha_window){0, 255});
    return c;
}

/* Not inlined, which leaves its loops the registers for their constants. */
__attribute__((noinline)) static void blend_staged(blitref_blend_kind kind, uint8_t *restrict canvas,
                                                   const blitref_color *sources, const blitref_color *marked,
                                                   int32_t count, const combiner *c, bool round) {
    if (kind == BLITREF_BLEND_OVER && round)
        combine_row(canvas, marked, marked, count, c, (variant){OVER, UNMODULATED, true});
    else if (kind == BLITREF_BLEND_OVER)
        combine_row(canvas, marked, marked, count, c, (variant){OVER, UNMODULATED, false});
    else if (kind == BLITREF_BLEND_ADD)
        combine_row(canvas, marked, marked, count, c, (variant){ADD, UNMODULATED, round});
    else
        combine_row(canvas, sources, marked, count, c, (variant){ANY_BLEND, UNMODULATED, round});
}
