/* A row of texels: the vector form of sample.c. Results go to scratch rows, in whole vectors. */

enum { ROW_TEXELS, ROW_UNKEYED, ROW_SHADED, ROW_MARKED, ROW_INDICES, ROW_WEIGHTS, ROW_WINDOWS, ROW_CACHE };
_Static_assert(ROW_CACHE + 4 == BLITREF_SCRATCH_ROWS, "two cached rows, each in two halves");

INLINE uint32_t *scratch_row(const blitref_tile *tile, int32_t row) {
    return tile->scratch + (size_t)row * tile->scratch_stride;
}

/* Clamped to the texture, with 16 fraction bits. */
INLINE int32_t position_at(const blitref_ramp *ramp, int32_t x, int32_t y, int32_t size) {
    return blitref_clamp(blitref_ramp_at(ramp, x, y) >> 16, 0, size * 65536 - 1);
}

/* A ramp along a row. Its 32 fraction bits do not fit a lane, so the last 16 add up in a lane of their own.
 */
typedef struct walk {
    vec32 high, low;
    uint32_t high_step, low_step;
    veci32 last;
} walk;

INLINE vec32 counting(void) {
    static const uint32_t numbers[BLITREF_WIDEST_VECTOR] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                            8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

INLINE walk start_walk(const blitref_ramp *ramp, int32_t x, int32_t y, int32_t size) {
    const uint64_t start = (uint64_t)blitref_ramp_at(ramp, x, y);
    const uint32_t high_step = (uint32_t)(ramp->per_x >> 16), low_step = (uint32_t)ramp->per_x & 0xffff;
    return (walk){(uint32_t)(start >> 16) + counting() * high_step,
                  (uint32_t)(start & 0xffff) + counting() * low_step, high_step * LANES, low_step * LANES,
                  (veci32){0} + (size * 65536 - 1)};
}

/* The next positions, with 16 fraction bits. */
INLINE veci32 step_freely(walk *w) {
    const veci32 position = (veci32)(w->high + (w->low >> 16));
    w->high += w->high_step;
    w->low += w->low_step;
    return position;
}

/* The same, clamped to the texture. */
INLINE veci32 step(walk *w) {
    return clamp_lanes(step_freely(w), w->last);
}

/* The same positions from pixel x on, each worked out in 64 bits. */
static veci32 leap(const blitref_ramp *ramp, int32_t x, int32_t y, int32_t size) {
    veci32 positions = {0};
    for (int32_t lane = 0; lane < LANES; lane++)
        positions[lane] = position_at(ramp, x + lane, y, size);
    return positions;
}

/* From the centre of the first tap: that tap from bit 16 up, and the second tap's weight in bits 8 to 15. */
INLINE veci32 from_first_tap(veci32 position) {
    return position - (0x8000 - 0x80);
}

INLINE vec16 weight_of(veci32 from_tap) {
    return spread_seconds((vec16)((vec32)from_tap << 16) >> 8);
}

/* a * (256 - weight) + b * weight, which fits a lane. */
INLINE channels mix_across(vec32 first, vec32 second, vec16 weight) {
    const channels a = split(first), b = split(second);
    return (channels){(a.rb << 8) + (b.rb - a.rb) * weight, ((vec16)first & 0xff00) + (b.ga - a.ga) * weight};
}

/* The top byte is (a * (256 - weight) + b * weight + 32768) >> 16. The difference b - a has 17 bits; where
 * it is negative the product of its low 16 is too large by just `weight_256`. */
INLINE vec16 mix_down_half(vec16 a, vec16 b, vec16 weight_256) {
    return a + 128 + multiply_high(b - a, weight_256) - (weight_256 & (vec16)(b < a));
}

INLINE vec32 mix_down(channels top, channels bottom, vec16 weight_256) {
    return (vec32)(mix_down_half(top.rb, bottom.rb, weight_256) >> 8 |
                   (mix_down_half(top.ga, bottom.ga, weight_256) & 0xff00));
}

/* Fills the rows of indices and, for the bilinear filter, of weights. */
INLINE void find_taps(const blitref_item *item, const blitref_plane *plane, const blitref_tile *tile,
                      int32_t y, blitref_span span, bool nearest, bool shrunk) {
    const blitref_placement *place = &item->placement;
    const int32_t stride = plane->stride;
    uint32_t *indices = scratch_row(tile, ROW_INDICES), *weights = scratch_row(tile, ROW_WEIGHTS);
    walk u = start_walk(&place->u, span.start, y, plane->width),
         v = start_walk(&place->v, span.start, y, plane->height);
    for (int32_t x = span.start; x < span.end; x += LANES, indices += LANES, weights += LANES) {
        veci32 s = shrunk ? leap(&place->u, x, y, plane->width) : step(&u),
               t = shrunk ? leap(&place->v, x, y, plane->height) : step(&v);
        if (!nearest) {
            s = from_first_tap(s);
            t = from_first_tap(t);
            store(weights, ((vec32)s << 8 & 0xff0000) | ((vec32)t << 16 & 0xff000000));
        }
        store(indices, (vec32)((t >> 16) * stride + (s >> 16)));
    }
}

/* Indices go through memory in a pass of their own: the gathers then load them as plain integers. */
static void sample_affine(const blitref_item *item, const blitref_plane *plane, const blitref_tile *tile,
                          int32_t y, blitref_span span, uint32_t *out) {
    const bool nearest = item->quad.state.filter == BLITREF_FILTER_NEAREST;
    const blitref_color *origin = plane->origin;
    const int32_t count = span.end - span.start, stride = plane->stride;
    const int32_t *indices = (const int32_t *)scratch_row(tile, ROW_INDICES);
    const uint32_t *weights = scratch_row(tile, ROW_WEIGHTS);
    if (item->route == BLITREF_ROUTE_SHRUNK)
        find_taps(item, plane, tile, y, span, nearest, true);
    else if (nearest)
        find_taps(item, plane, tile, y, span, true, false);
    else
        find_taps(item, plane, tile, y, span, false, false);
    if (nearest) {
        for (ptrdiff_t i = 0; i < count; i += LANES)
            store(out + i, gather(origin, indices + i));
        return;
    }
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        vec32 taps[4];
        gather_pairs(origin, indices + i, &taps[0], &taps[1]);
        /* Loading the indices again is faster than the spills by which the compiler would keep them. */
        __asm__ volatile("" ::: "memory");
        gather_pairs(origin + stride, indices + i, &taps[2], &taps[3]);
        const vec16 both = spread_seconds((vec16)load(weights + i)), across = both & 255;
        store(out + i, mix_down(mix_across(taps[0], taps[1], across), mix_across(taps[2], taps[3], across),
                                both & 0xff00));
    }
}

/* An upright quad has the same columns in every row, and a row of texels mixed across serves every row of
 * pixels that samples it. */
typedef struct upright {
    const blitref_item *item;
    const blitref_tile *tile;
    int32_t count;
    bool windowed;     /* the texels for one vector lie within one vector */
    int32_t cached[2]; /* the rows that are mixed across, by their parity; or the row in ROW_TEXELS */
} upright;

static upright start_upright(const blitref_item *item, const blitref_tile *tile, int32_t y,
                             blitref_span span) {
    const int64_t per_x = (int64_t)item->placement.u.per_x;
    const upright rows = {item,
                          tile,
                          span.end - span.start,
                          LANES > 4 && llabs(per_x) <= (int64_t)1 << BLITREF_TEXEL_BITS,
                          {INT32_MIN, INT32_MIN}};
    const bool nearest = item->quad.state.filter == BLITREF_FILTER_NEAREST;
    uint32_t *indices = scratch_row(tile, ROW_INDICES), *weights = scratch_row(tile, ROW_WEIGHTS);
    int32_t *windows = (int32_t *)scratch_row(tile, ROW_WINDOWS);
    walk u = start_walk(&item->placement.u, span.start, y, item->surface->plane.width);
    for (ptrdiff_t i = 0; i < rows.count; i += LANES) {
        const veci32 position = nearest ? step(&u) : from_first_tap(step(&u)), column = position >> 16;
        const int32_t window = !rows.windowed ? 0 : per_x > 0 ? column[0] : column[LANES - 1];
        windows[i / LANES] = window;
        store(indices + i, (vec32)(column - window));
        store(weights + i, (vec32)weight_of(position));
    }
    return rows;
}

static void pick_row(const upright *rows, const blitref_color *row, uint32_t *out) {
    const int32_t *indices = (const int32_t *)scratch_row(rows->tile, ROW_INDICES),
                  *windows = (const int32_t *)scratch_row(rows->tile, ROW_WINDOWS);
    const int32_t count = rows->count;
    const bool windowed = rows->windowed;
    for (ptrdiff_t i = 0; i < count; i += LANES)
        store(out + i, windowed ? pick(row + *windows++, load(indices + i)) : gather(row, indices + i));
}

/* Gives the cache's two halves for a row of texels, one after the other. */
static const uint32_t *mixed_row(upright *rows, int32_t y) {
    uint32_t *out = scratch_row(rows->tile, ROW_CACHE + 2 * (y & 1));
    if (rows->cached[y & 1] == y)
        return out;
    rows->cached[y & 1] = y;
    const blitref_plane *plane = &rows->item->surface->plane;
    const blitref_color *row = plane->origin + y * plane->stride;
    const int32_t *indices = (const int32_t *)scratch_row(rows->tile, ROW_INDICES),
                  *windows = (const int32_t *)scratch_row(rows->tile, ROW_WINDOWS);
    const uint32_t *weights = scratch_row(rows->tile, ROW_WEIGHTS);
    const int32_t count = rows->count;
    const bool windowed = rows->windowed;
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        vec32 first, second;
        if (windowed) {
            const blitref_color *window = row + *windows++;
            first = pick(window, load(indices + i));
            second = pick(window + 1, load(indices + i));
        } else {
            gather_pairs(row, indices + i, &first, &second);
        }
        const channels mixed = mix_across(first, second, (vec16)load(weights + i));
        store(out + 2 * i, (vec32)mixed.rb);
        store(out + 2 * i + LANES, (vec32)mixed.ga);
    }
    return out;
}

INLINE channels load_mixed(const uint32_t *row, ptrdiff_t i) {
    return (channels){(vec16)load(row + 2 * i), (vec16)load(row + 2 * i + LANES)};
}

INLINE int32_t row_position(const blitref_item *item, int32_t y) {
    return position_at(&item->placement.v, 0, y, item->surface->plane.height);
}

static void sample_upright(upright *rows, int32_t y) {
    const blitref_item *item = rows->item;
    const int32_t position = row_position(item, y);
    uint32_t *out = scratch_row(rows->tile, ROW_TEXELS);
    if (item->quad.state.filter == BLITREF_FILTER_NEAREST) {
        if (rows->cached[0] == position >> 16)
            return;
        rows->cached[0] = position >> 16;
        const int32_t start = rows->cached[0] * item->surface->plane.stride;
        pick_row(rows, item->surface->plane.origin + start, out);
        if (item->drops_members)
            pick_row(rows, item->quad.texture->unkeyed->plane.origin + start,
                     scratch_row(rows->tile, ROW_UNKEYED));
        return;
    }
    const int32_t from_tap = from_first_tap((veci32){position})[0], count = rows->count;
    const uint16_t weight_256 = (uint16_t)(from_tap & 0xff00);
    const uint32_t *top = mixed_row(rows, from_tap >> 16),
                   *bottom = weight_256 ? mixed_row(rows, (from_tap >> 16) + 1) : top;
    for (ptrdiff_t i = 0; i < count; i += LANES)
        store(out + i, mix_down(load_mixed(top, i), load_mixed(bottom, i), (vec16){0} + weight_256));
}
