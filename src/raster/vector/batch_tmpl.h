/* The PIECES route, first half: the vector form of piece.c. The covered pixels of many rows and pieces are
 * packed into one batch, so that small triangles fill whole vectors too. */

enum { BATCH = 384, BATCH_ROOM = BATCH + 2 * BLITREF_WIDEST_VECTOR, BATCH_SPANS = 128 };

typedef struct batch_span {
    int32_t x, y, count;
} batch_span;

typedef struct batch {
    _Alignas(4 * LANES) int32_t u[BATCH_ROOM]; /* with 16 fraction bits */
    int32_t v[BATCH_ROOM];
    int32_t lods[BATCH_ROOM]; /* under `lod_varies` */
    blitref_color colors[BATCH_ROOM];
    blitref_color texels[BATCH_ROOM], unkeyed[BATCH_ROOM]; /* as combine() takes them */
    int32_t light[4][BATCH_ROOM];                          /* in place of the texels, under sRGB */
    batch_span spans[BATCH_SPANS];
    int32_t count, span_count;
    blitref_detail detail; /* of all its pixels, unless `lod_varies` */
    bool lod_varies;
    bool tinted; /* some colour is not white */
} batch;

INLINE vecf32 to_floats(veci32 value) {
    return __builtin_convertvector(value, vecf32);
}

INLINE veci32 to_whole(vecf32 value) {
    return __builtin_convertvector(value, veci32);
}

INLINE vec32 choose_lanes(veci32 mask, vec32 set, vec32 clear) {
    return (set & (vec32)mask) | (clear & ~(vec32)mask);
}

INLINE vec32 byte_at(veci32 value, int32_t channel) {
    return (vec32)clamp_lanes(value, (veci32){0} + 255) << 8 * channel;
}

INLINE void add_positions(const blitref_ramp *ramp, batch_span span, int32_t *out) {
    walk w = start_walk(ramp, span.x, span.y, 1);
    for (ptrdiff_t i = 0; i < span.count; i += LANES)
        store(out + i, (vec32)step_freely(&w));
}

INLINE void add_gradients(const blitref_gradient gradients[4], batch_span span, blitref_color *out) {
    vec32 values[4];
    uint32_t steps[4];
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++) {
        const blitref_gradient g = gradients[k];
        values[k] =
            g.at_origin + (uint32_t)span.x * g.per_x + (uint32_t)span.y * g.per_y + counting() * g.per_x;
        steps[k] = g.per_x * LANES;
    }
    for (ptrdiff_t i = 0; i < span.count; i += LANES) {
        vec32 color = {0};
#pragma GCC unroll 4
        for (int32_t k = 0; k < 4; k++) {
            color |= byte_at((veci32)values[k] >> 16, k);
            values[k] += steps[k];
        }
        store(out + i, color);
    }
}

INLINE vecf32 to_unit(vecf32 value) {
    return (vecf32)choose_lanes(value > 1, (vec32)((vecf32){0} + 1), (vec32)value & (vec32)(value > 0));
}

INLINE vecf32 beyond_first(blitref_attribute attribute, vecf32 second, vecf32 third) {
    return attribute.to_second * second + attribute.to_third * third;
}

INLINE vecf32 squared_step(const blitref_piece *piece, vecf32 second, vecf32 third) {
    const vecf32 u = beyond_first(piece->u, second, third), v = beyond_first(piece->v, second, third);
    return u * u + v * v;
}

INLINE veci32 lod_of(vecf32 along_x, vecf32 along_y, int32_t bias) {
    const vecf32 longer = (vecf32)choose_lanes(along_x > along_y, (vec32)along_x, (vec32)along_y);
    const vec32 bits = choose_lanes(longer < 0x1p100F, (vec32)longer, (vec32)((vecf32){0} + 0x1p100F));
    const veci32 rough = (veci32)(bits >> 15) - 127 * 256, fraction = rough & 255;
    return ((rough + (fraction * (256 - fraction) * BLITREF_LOG_BEND >> 16)) >> 1) + bias;
}

static void add_perspective(const blitref_quad *quad, const blitref_piece *restrict piece, batch_span span,
                            batch *restrict b) {
    const float a = blitref_row_start(piece, &piece->second, span.y),
                c = blitref_row_start(piece, &piece->third, span.y),
                total = blitref_row_start(piece, &piece->total, span.y);
    const float a_x = (float)piece->second.per_x, c_x = (float)piece->third.per_x,
                total_x = (float)piece->total.per_x;
    const float a_y = (float)piece->second.per_y, c_y = (float)piece->third.per_y,
                total_y = (float)piece->total.per_y;
    const uint32_t u = (uint32_t)(piece->placement.u.at_origin >> 16),
                   v = (uint32_t)(piece->placement.v.at_origin >> 16);
    const int32_t bias = (int32_t)(quad->state.sampler.lod_bias * BLITREF_LOD_STEPS);
    const bool sampled = quad->texture && !quad->shader, lod_varies = b->lod_varies;
    vecf32 column = to_floats((veci32)counting() + (span.x - piece->placement.box.x));
    for (ptrdiff_t i = b->count, end = i + span.count; i < end; i += LANES, column += LANES) {
        const vecf32 scale = 1 / (total + column * total_x);
        const vecf32 second = to_unit((a + column * a_x) * scale),
                     third = to_unit((c + column * c_x) * scale);
        if (!piece->flat) {
            vec32 color = {0};
#pragma GCC unroll 4
            for (int32_t k = 0; k < 4; k++)
                color |= byte_at(
                    to_whole(piece->colors[k].first + beyond_first(piece->colors[k], second, third)), k);
            store(b->colors + i, color);
        }
        if (!sampled)
            continue;
        store(b->u + i, u + (vec32)to_whole(beyond_first(piece->u, second, third) * 65536));
        store(b->v + i, v + (vec32)to_whole(beyond_first(piece->v, second, third) * 65536));
        if (lod_varies)
            store(b->lods + i,
                  (vec32)lod_of(
                      squared_step(piece, (a_x - second * total_x) * scale, (c_x - third * total_x) * scale),
                      squared_step(piece, (a_y - second * total_y) * scale, (c_y - third * total_y) * scale),
                      bias));
    }
}

static void add_shaded(const blitref_shader *shader, const blitref_piece *piece, batch_span span, batch *b) {
    for (int32_t i = 0; i < span.count; i++) {
        int32_t light[4];
        const bool kept = blitref_run_shader(shader, piece, span.x + i, span.y, light);
        const int32_t at = b->count + i;
        for (size_t k = 0; k < 4; k++)
            b->light[k][at] = light[k];
        b->unkeyed[at] = kept ? (blitref_color){0} : white;
    }
}

/* The batch has room for it. */
INLINE void add_span(const blitref_quad *quad, const blitref_piece *piece, batch_span span, batch *b) {
    if (piece->flat) {
        const vec32 color = every_pixel(piece->color);
        for (ptrdiff_t i = b->count, end = i + span.count; i < end; i += LANES)
            store(b->colors + i, color);
    } else if (!piece->perspective) {
        add_gradients(piece->gradients, span, b->colors + b->count);
    }
    if (quad->shader) {
        add_shaded(quad->shader, piece, span, b);
    } else if (piece->perspective) {
        add_perspective(quad, piece, span, b);
    } else if (quad->texture) {
        add_positions(&piece->placement.u, span, b->u + b->count);
        add_positions(&piece->placement.v, span, b->v + b->count);
    }
    b->spans[b->span_count++] = span;
    b->count += span.count;
}
