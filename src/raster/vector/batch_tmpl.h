/* The PIECES route, first half: the vector form of piece.c and perspective.c. The covered pixels of many rows
 * and pieces are packed into one batch, so that small triangles fill whole vectors too. */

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

INLINE vec32 start_gradient(const blitref_gradient *g, batch_span span) {
    return g->at_origin + (uint32_t)span.x * g->per_x + (uint32_t)span.y * g->per_y + counting() * g->per_x;
}

INLINE void add_gradients(const blitref_gradient gradients[4], batch_span span, blitref_color *out) {
    vec32 values[4];
    uint32_t steps[4];
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++) {
        values[k] = start_gradient(&gradients[k], span);
        steps[k] = gradients[k].per_x * LANES;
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

typedef struct divisor {
    veci32 value;
    vecf32 inverse; /* times 2 to the BLITREF_SHARE_BITS */
} divisor;

INLINE divisor next_divisor(walk *w) {
    const veci32 value = clamp_lanes(step_freely(w), (veci32){0} + BLITREF_MOST_DIVISOR) | 1;
    return (divisor){value, (float)(1 << BLITREF_SHARE_BITS) / to_floats(value)};
}

/* Four roundings to 24 bits leave a guess of 22 bits within 1, and the remainder says which way. */
INLINE vec32 next_quotient(walk *w, divisor by) {
    const veci32 dividend = clamp_lanes(step_freely(w), by.value - 1);
    const veci32 guess = to_whole(to_floats(dividend) * by.inverse);
    const veci32 rest = (veci32)(((vec32)dividend << BLITREF_SHARE_BITS) - (vec32)guess * (vec32)by.value);
    return (vec32)(guess + (rest >> 31) - ((by.value - 1 - rest) >> 31));
}

/* A float holds the exponent and the fraction. With the tenth bit cleared, its rounding reaches neither. */
INLINE veci32 log2_lanes(veci32 value) {
    const veci32 rough = ((veci32)to_floats(value & ~(value >> 9)) >> 15) - 127 * BLITREF_LOD_STEPS;
    const vec16 fraction = (vec16)(rough & 255);
    return rough + (veci32)multiply_high(fraction * (256 - fraction), (vec16){0} + BLITREF_LOG_BEND);
}

static void add_tilted_colors(const blitref_perspective *p, batch_span span, blitref_color *restrict out) {
    walk divisors = start_walk(&p->divisor, span.x, span.y, 1), dividends[4];
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++)
        dividends[k] = start_walk(&p->colors[k], span.x, span.y, 1);
    for (ptrdiff_t i = 0; i < span.count; i += LANES) {
        const divisor by = next_divisor(&divisors);
        vec32 color = {0};
#pragma GCC unroll 4
        for (int32_t k = 0; k < 4; k++)
            color |= next_quotient(&dividends[k], by) >> (BLITREF_SHARE_BITS - 8) << 8 * k;
        store(out + i, color);
    }
}

static void add_tilted_positions(const blitref_perspective *restrict p, batch_span span, batch *restrict b) {
    walk divisors = start_walk(&p->divisor, span.x, span.y, 1),
         u = start_walk(&p->u.dividend, span.x, span.y, 1), v = start_walk(&p->v.dividend, span.x, span.y, 1);
    const bool lod_varies = b->lod_varies;
    const veci32 along_x = (veci32){0} + (int32_t)blitref_half_square(p->steps, span.x, span.y);
    vec32 u_step = start_gradient(&p->steps[2], span), v_step = start_gradient(&p->steps[3], span);
    for (ptrdiff_t i = b->count, end = i + span.count; i < end; i += LANES) {
        const divisor by = next_divisor(&divisors);
        store(b->u + i, (uint32_t)p->u.least + (next_quotient(&u, by) << (int32_t)p->u.shift));
        store(b->v + i, (uint32_t)p->v.least + (next_quotient(&v, by) << (int32_t)p->v.shift));
        if (!lod_varies)
            continue;
        const veci32 du = (veci32)u_step >> 16, dv = (veci32)v_step >> 16;
        const veci32 along_y = (veci32)(((vec32)(du * du) + (vec32)(dv * dv)) >> 1 | 1);
        const veci32 longer = (veci32)choose_lanes(along_x > along_y, (vec32)along_x, (vec32)along_y);
        store(b->lods + i, (vec32)((log2_lanes(longer) >> 1) - 2 * log2_lanes(by.value) + p->lod));
        u_step += p->steps[2].per_x * LANES;
        v_step += p->steps[3].per_x * LANES;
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
    } else if (piece->tilted) {
        add_tilted_colors(&piece->perspective, span, b->colors + b->count);
    } else {
        add_gradients(piece->gradients, span, b->colors + b->count);
    }
    if (quad->shader) {
        add_shaded(quad->shader, piece, span, b);
    } else if (quad->texture && piece->tilted) {
        add_tilted_positions(&piece->perspective, span, b);
    } else if (quad->texture) {
        add_positions(&piece->placement.u, span, b->u + b->count);
        add_positions(&piece->placement.v, span, b->v + b->count);
    }
    b->spans[b->span_count++] = span;
    b->count += span.count;
}
