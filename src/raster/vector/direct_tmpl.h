/* The DIRECT route: texels are combined where they lie, with no scratch row. */

INLINE int32_t direct_column(const blitref_item *item, int32_t x) {
    return (int32_t)(blitref_ramp_at(&item->placement.u, x, 0) >> BLITREF_TEXEL_BITS);
}

/* For a DIRECT item, from pixel x,y on. */
INLINE texel_rows direct_rows(const blitref_item *item, int32_t x, int32_t y) {
    const blitref_plane *plane = &item->surface->plane;
    const int32_t start = (row_position(item, y) >> 16) * plane->stride + direct_column(item, x);
    return (texel_rows){plane->origin + start,
                        (item->drops_members ? item->quad.texture->unkeyed->plane.origin : plane->origin) +
                            start};
}

/* A group is the pixels of one of the canvas's cache lines. Marks have every fourth bit for a group. */
enum { GROUP = BLITREF_WIDEST_VECTOR, WORD_PIXELS = 14 * GROUP };

/* From a row of a map, for the groups from texel `start` on. */
INLINE uint64_t group_marks(const uint8_t *map, int32_t start) {
    const uint32_t from = (uint32_t)start, bit = from / BLITREF_MARK_TEXELS;
    uint64_t marks;
    memcpy(&marks, map + bit / 8, sizeof marks);
    marks >>= bit % 8;
    marks |= marks >> 1;
    marks |= marks >> 2;
    return (marks | marks >> (from % BLITREF_MARK_TEXELS != 0)) & 0x0011111111111111;
}

/* Some columns of a DIRECT item's box. */
typedef struct strip {
    uint8_t *canvas;             /* its first pixel */
    int32_t left, width, height; /* `left` is in the texture... */
    int32_t row, down;           /* ...as are its first row, and the step to the next */
} strip;

INLINE strip columns_of(strip s, int32_t from, int32_t width) {
    return (strip){s.canvas + 4 * from, s.left + from, width, s.height, s.row, s.down};
}

/* Each row from its first texel that shows to its last, in whole groups from the strip's edge. */
INLINE void draw_extents(const blitref_surface *surface, strip s, const combiner *c, variant v) {
    for (; s.height > 0; s.height--, s.row += s.down, s.canvas += c->to_next_row) {
        const blitref_extent shown = surface->extents[s.row];
        const int32_t start = blitref_max(shown.start - s.left, 0) & -GROUP,
                      end = blitref_min((shown.end - s.left + GROUP - 1) & -GROUP, s.width);
        const blitref_color *texels = surface->plane.origin + s.row * surface->plane.stride + s.left + start;
        if (end > start)
            combine_row(s.canvas + 4 * start, texels, texels, end - start, c, v);
    }
}

/* For each row of a strip, the groups that a map marks. The strip is whole groups, at most WORD_PIXELS. */
static void read_marks(const uint8_t *map, size_t map_stride, strip s, uint64_t *marks) {
    const uint64_t within = ((uint64_t)1 << s.width / BLITREF_MARK_TEXELS) - 1;
    for (int32_t y = 0; y < s.height; y++)
        marks[y] = group_marks(map + (size_t)(s.row + y * s.down) * map_stride, s.left) & within;
}

INLINE void combine_groups(const blitref_plane *plane, strip s, const uint64_t *marks, const combiner *c,
                           variant v) {
    const blitref_color *texels = plane->origin + s.row * plane->stride + s.left;
    const ptrdiff_t to_next_texels = s.down * plane->stride;
    for (const uint64_t *end = marks + s.height; marks < end;
         marks++, texels += to_next_texels, s.canvas += c->to_next_row) {
        for (uint64_t rest = *marks; rest; rest &= rest - 1) {
            const size_t x = (size_t)__builtin_ctzll(rest) * BLITREF_MARK_TEXELS;
#pragma GCC unroll 4
            for (size_t i = 0; i < GROUP; i += LANES)
                store(s.canvas + 4 * (x + i),
                      combine(texels + x + i, texels + x + i, load(s.canvas + 4 * (x + i)), c, v));
        }
    }
}

INLINE void draw_marked(const blitref_surface *surface, strip s, const combiner *c, variant v, bool copies) {
    uint64_t shown[BLITREF_MOST_TILE_ROWS], opaque[BLITREF_MOST_TILE_ROWS];
    read_marks(surface->shown, surface->map_stride, s, shown);
    if (copies) {
        read_marks(surface->sheer, surface->map_stride, s, opaque);
        for (int32_t y = 0; y < s.height; y++) {
            opaque[y] = shown[y] & ~opaque[y];
            shown[y] ^= opaque[y];
        }
        combine_groups(&surface->plane, s, opaque, c, (variant){COPY});
    }
    combine_groups(&surface->plane, s, shown, c, v);
}

/* Straight from the texture, in step with the canvas's cache lines, leaving out those that stay as they are.
 */
INLINE void draw_visible(const blitref_item *item, const blitref_tile *tile, blitref_box box,
                         const combiner *c, variant v) {
    const blitref_surface surface = *item->surface;
    const strip whole = {canvas_at(tile, box.x, box.y),
                         direct_column(item, box.x),
                         box.width,
                         box.height,
                         row_position(item, box.y) >> 16,
                         (int64_t)item->placement.v.per_y < 0 ? -1 : 1};
    const bool copies = copies_opaque(v) && surface.solid,
               marked = v.operation != COPY && (copies || surface.sparse);
    const int32_t head = box.width < 4 * GROUP ? 0 : (int32_t)(-((uintptr_t)whole.canvas / 4) % GROUP),
                  tail = head + (marked ? (box.width - head) & -GROUP : 0);
    if (head)
        draw_extents(&surface, columns_of(whole, 0, head), c, v);
    for (int32_t x = head; x < tail; x += WORD_PIXELS)
        draw_marked(&surface, columns_of(whole, x, blitref_min(tail - x, WORD_PIXELS)), c, v, copies);
    if (tail < box.width)
        draw_extents(&surface, columns_of(whole, tail, box.width - tail), c, v);
}

INLINE void draw_direct(const blitref_item *item, const blitref_tile *tile, blitref_box box,
                        const combiner *c, variant v) {
    if (v.operation == ANY_BLEND) {
        for (int32_t y = box.y; y < box.y + box.height; y++) {
            const texel_rows in = direct_rows(item, box.x, y);
            combine_row(canvas_at(tile, box.x, y), in.texels, in.unkeyed, box.width, c, v);
        }
    } else if (copies_opaque(v) && item->surface->opaque) {
        draw_visible(item, tile, box, c, (variant){COPY});
    } else if (copies_opaque(v) && item->surface->cutout) {
        draw_visible(item, tile, box, c, (variant){CUT_OUT});
    } else {
        draw_visible(item, tile, box, c, v);
    }
}
