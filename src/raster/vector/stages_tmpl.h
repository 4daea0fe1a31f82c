/* Any stages, and the depth test: the vector form of stages.c and fragment.c. Signed results need more than
 * 16 bits, so here each channel has a vector of its own. */

typedef float vecf32 __attribute__((vector_size(4 * LANES)));

/* What a stage can ask for, by BLITREF_ARG_*. */
typedef struct stage_sources {
    vec32 pixels[BLITREF_ARG_SPECULAR + 1];
} stage_sources;

INLINE veci32 channel_at(vec32 pixels, int32_t channel) {
    return (veci32)(pixels >> 8 * channel & 255);
}

/* Of two numbers from 0 to 255, which a 16-bit multiply does faster. */
INLINE veci32 times(veci32 a, veci32 b) {
    return (veci32)((vec16)a * (vec16)b);
}

INLINE veci32 times_255(veci32 a) {
    return a * 256 - a;
}

INLINE veci32 share_between(veci32 a, veci32 b, veci32 share) {
    return times(a, share) + times(b, share ^ 255);
}

INLINE vec32 stage_argument(const stage_sources *sources, uint8_t argument) {
    vec32 pixels = sources->pixels[argument & (BLITREF_ARG_COMPLEMENT - 1)];
    if (argument & BLITREF_ARG_ALPHA_REPLICATE)
        pixels = (pixels >> 24) * 0x01010101;
    return argument & BLITREF_ARG_COMPLEMENT ? ~pixels : pixels;
}

/* The result times 255. */
INLINE veci32 stage_operate(blitref_stage_op op, const vec32 args[3], const stage_sources *sources,
                            int32_t channel) {
    const veci32 c = channel_at(args[0], channel), a = channel_at(args[1], channel),
                 b = channel_at(args[2], channel);
    const veci32 a_alpha = channel_at(args[1], 3),
                 texel_alpha = channel_at(sources->pixels[BLITREF_ARG_TEXTURE], 3);
    const veci32 one = (veci32){0} + 255;
    veci32 dot = {0};
    switch (op) {
    case BLITREF_STAGE_SELECT_ARG1:
        return times_255(a);
    case BLITREF_STAGE_SELECT_ARG2:
        return times_255(b);
    case BLITREF_STAGE_MODULATE:
        return times(a, b);
    case BLITREF_STAGE_MODULATE_2X:
        return 2 * times(a, b);
    case BLITREF_STAGE_MODULATE_4X:
        return 4 * times(a, b);
    case BLITREF_STAGE_ADD:
        return times_255(a + b);
    case BLITREF_STAGE_ADD_SIGNED:
        return times_255(a + b) - 255 * 255 / 2;
    case BLITREF_STAGE_ADD_SIGNED_2X:
        return times_255(2 * (a + b) - 255);
    case BLITREF_STAGE_SUBTRACT:
        return times_255(a - b);
    case BLITREF_STAGE_ADD_SMOOTH:
        return times_255(a + b) - times(a, b);
    case BLITREF_STAGE_BLEND_DIFFUSE_ALPHA:
        return share_between(a, b, channel_at(sources->pixels[BLITREF_ARG_DIFFUSE], 3));
    case BLITREF_STAGE_BLEND_TEXTURE_ALPHA:
        return share_between(a, b, texel_alpha);
    case BLITREF_STAGE_BLEND_FACTOR_ALPHA:
        return share_between(a, b, channel_at(sources->pixels[BLITREF_ARG_TFACTOR], 3));
    case BLITREF_STAGE_BLEND_TEXTURE_ALPHA_PM:
        return times_255(a) + times(b, texel_alpha ^ 255);
    case BLITREF_STAGE_BLEND_CURRENT_ALPHA:
        return share_between(a, b, channel_at(sources->pixels[BLITREF_ARG_CURRENT], 3));
    case BLITREF_STAGE_MODULATE_ALPHA_ADD_COLOR:
        return times_255(a) + times(a_alpha, b);
    case BLITREF_STAGE_MODULATE_COLOR_ADD_ALPHA:
        return times(a, b) + times_255(a_alpha);
    case BLITREF_STAGE_MODULATE_INV_ALPHA_ADD_COLOR:
        return times_255(a) + times(a_alpha ^ 255, b);
    case BLITREF_STAGE_MODULATE_INV_COLOR_ADD_ALPHA:
        return times(a ^ 255, b) + times_255(a_alpha);
    case BLITREF_STAGE_DOT_PRODUCT3:
        for (int32_t i = 0; i < 3; i++)
            dot += (2 * channel_at(args[1], i) - 255) * (2 * channel_at(args[2], i) - 255);
        return dot;
    case BLITREF_STAGE_MULTIPLY_ADD:
        return times_255(c) + times(a, b);
    case BLITREF_STAGE_LERP:
        return share_between(a, b, c);
    case BLITREF_STAGE_DECAL_MASK:
        return share_between(a, b, times(texel_alpha & 1, one));
    case BLITREF_STAGE_MODULATE_MASK:
        return times(a | (times(texel_alpha & 1, one) ^ 255), b);
    default:
        return times_255(channel_at(sources->pixels[BLITREF_ARG_CURRENT], channel));
    }
}

/* Channels `first` to `last` of one stage's result, in their places in a pixel. */
INLINE vec32 run_combiner(const blitref_combiner *how, const stage_sources *sources, int32_t first,
                          int32_t last, bool round) {
    const vec32 args[3] = {stage_argument(sources, how->args[0]), stage_argument(sources, how->args[1]),
                           stage_argument(sources, how->args[2])};
    vec32 result = {0};
#pragma GCC unroll 3
    for (int32_t channel = first; channel <= last; channel++) {
        const veci32 exact =
            clamp_lanes(stage_operate(how->op, args, sources, channel), (veci32){0} + 255 * 255);
        result |= (vec32)div255((vec16)exact, round) << 8 * channel;
    }
    return result;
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

/* All that a staged quad needs between its texels and the canvas. */
typedef struct staging {
    stage_sources sources;
    combiner blender;
    blitref_stage stages[2];
    size_t stage_count;
    blitref_compare depth_test;
    bool depth_write, round;
    float z;
} staging;

static staging start_staging(const blitref_draw_list *list, const blitref_quad *quad) {
    const blitref_state *state = &quad->state;
    staging s = {.sources.pixels =
                     {every_pixel(quad->color), [BLITREF_ARG_TFACTOR] = every_pixel(state->texture_factor),
                      every_pixel(state->specular)},
                 .blender = {.color = split(~(vec32){0}),
                             .blend = state->blend,
                             .passing = window_of(state),
                             .target_alpha = list->target_alpha},
                 .depth_test = state->depth_test,
                 .depth_write = state->depth_write,
                 .round = list->arithmetic == BLITREF_ROUND,
                 .z = quad->z};
    for (size_t i = 0; i < 2 && state->stages[i].color.op != BLITREF_STAGE_DISABLE; i++) {
        blitref_stage *stage = &s.stages[s.stage_count++];
        *stage = state->stages[i];
        const bool textured = i == 0 && quad->texture;
        stage->color.op =
            textured || !blitref_reads_texture(&stage->color) ? stage->color.op : BLITREF_STAGE_DISABLE;
        stage->alpha.op =
            textured || !blitref_reads_texture(&stage->alpha) ? stage->alpha.op : BLITREF_STAGE_DISABLE;
    }
    return s;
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

/* `texels` and `unkeyed` are as for combine(). `depth` is NULL without a depth test. */
static void stage_row(uint8_t *canvas, float *depth, const uint32_t *texels, const uint32_t *unkeyed,
                      int32_t count, staging s) {
    vec32 *sources = s.sources.pixels;
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        const int32_t rest = count - (int32_t)i;
        sources[BLITREF_ARG_CURRENT] = sources[BLITREF_ARG_DIFFUSE];
        sources[BLITREF_ARG_TEXTURE] = load(texels + i);
        vec32 kept = (vec32)(sources[BLITREF_ARG_TEXTURE] == load(unkeyed + i));
        for (const blitref_stage *stage = s.stages; stage < s.stages + s.stage_count; stage++) {
            sources[BLITREF_ARG_CURRENT] = run_combiner(&stage->color, &s.sources, 0, 2, s.round) |
                                           run_combiner(&stage->alpha, &s.sources, 3, 3, s.round);
            sources[BLITREF_ARG_TEXTURE] = ~(vec32){0};
        }
        const vec32 source = sources[BLITREF_ARG_CURRENT];
        if (depth) {
            const vec32 stored = load_some(depth + i, rest);
            kept &= depth_passes(s.depth_test, s.z, (vecf32)stored);
            kept &=
                (vec32)((veci32)(((source >> 24) - s.blender.passing.low) & 255) <= s.blender.passing.range);
            if (s.depth_write)
                store_some(depth + i, (stored & ~kept) | ((vec32)((vecf32){0} + s.z) & kept), rest);
        }
        store_some(canvas + 4 * i,
                   blend_any(source, kept, load_some(canvas + 4 * i, rest), &s.blender, s.round), rest);
    }
}

static void draw_staged(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                        blitref_box box) {
    const staging s = start_staging(list, &item->quad);
    uint32_t *texels = scratch_row(tile, ROW_TEXELS),
             *unkeyed = item->drops_members ? scratch_row(tile, ROW_UNKEYED) : texels;
    const blitref_span columns = {box.x, box.x + box.width};
    const bool is_upright = item->route == BLITREF_ROUTE_DIRECT || item->route == BLITREF_ROUTE_UPRIGHT;
    upright rows = is_upright ? start_upright(item, tile, box.y, columns) : (upright){0};
    if (item->route == BLITREF_ROUTE_SOLID)
        memset(texels, 255, sizeof *texels * (size_t)(box.width + LANES));
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        blitref_span span = is_upright ? columns : blitref_covered_span(&item->placement, y);
        span = (blitref_span){blitref_max(span.start, columns.start), blitref_min(span.end, columns.end)};
        if (span.end <= span.start)
            continue;
        if (is_upright)
            sample_upright(&rows, y);
        if (item->route == BLITREF_ROUTE_AFFINE)
            sample_affine(item, &item->surface->plane, tile, y, span, texels);
        if (item->route == BLITREF_ROUTE_AFFINE && item->drops_members)
            sample_affine(item, &item->quad.texture->unkeyed->plane, tile, y, span, unkeyed);
        const int32_t column = span.start - tile->box.x, row = y - tile->box.y;
        stage_row(blitref_image_at(&tile->image, column, row),
                  s.depth_test ? tile->depth + row * tile->box.width + column : NULL, texels, unkeyed,
                  span.end - span.start, s);
    }
}
