/* The PIECES route, second half: a batch is sampled and shaded in one go, and then blended span by span. */

typedef struct pieces_job {
    const blitref_draw_list *list;
    const blitref_item *item;
    const blitref_tile *tile;
    combiner combiner;
} pieces_job;

/* Pixels of a batch that take the same levels and filter. */
typedef struct run {
    int32_t first, count;
    blitref_detail detail;
} run;

INLINE veci32 next_shares(const batch *b, run r, ptrdiff_t i) {
    return b->lod_varies ? (veci32)load(b->lods + r.first + i) & (BLITREF_LOD_STEPS - 1)
                         : (veci32){0} + r.detail.next_share;
}

static void sample_run(const blitref_quad *quad, const blitref_plane *plane, batch *b, run r,
                       blitref_color *out) {
    taps at;
    start_taps(quad, plane, r.detail.level, r.detail.nearest, b, r.first, r.count, &at);
    filter_taps(&at, r.detail.nearest, r.count, out + r.first);
    if (!r.detail.next_share)
        return;
    _Alignas(4 * LANES) blitref_color next[BATCH_ROOM];
    start_taps(quad, plane, r.detail.level + 1, r.detail.nearest, b, r.first, r.count, &at);
    filter_taps(&at, r.detail.nearest, r.count, next);
    for (ptrdiff_t i = 0; i < r.count; i += LANES) {
        const channels mixed =
            mix_across(load(out + r.first + i), load(next + i), weight_of(next_shares(b, r, i) << 8));
        store(out + r.first + i, join((channels){(mixed.rb + 128) >> 8, (mixed.ga + 128) >> 8}));
    }
}

static void sample_light_run(const blitref_quad *quad, const blitref_plane *plane, batch *b, run r) {
    taps at;
    start_taps(quad, plane, r.detail.level, r.detail.nearest, b, r.first, r.count, &at);
    for (ptrdiff_t i = 0; i < r.count; i += LANES)
        store_light(b, r.first + i, filter_light(&at, r.detail.nearest, i));
    if (!r.detail.next_share)
        return;
    start_taps(quad, plane, r.detail.level + 1, r.detail.nearest, b, r.first, r.count, &at);
    for (ptrdiff_t i = 0; i < r.count; i += LANES) {
        const light next = filter_light(&at, r.detail.nearest, i);
        const veci32 share = next_shares(b, r, i);
        light value = load_light(b, r.first + i);
        for (int32_t k = 0; k < 4; k++)
            value.of[k] = (value.of[k] * (BLITREF_LOD_STEPS - share) + next.of[k] * share + 128) >> 8;
        store_light(b, r.first + i, value);
    }
}

/* The run that starts at `first`. Its `next_share` only says whether there may be one. */
static run run_from(const blitref_quad *quad, const batch *b, int32_t first) {
    const int32_t lod = b->lods[first], last = quad->texture->mipmap_count;
    const blitref_mip_filter mip = quad->state.sampler.mip_filter;
    run r = {first, 0, blitref_detail_at(quad->texture, &quad->state, lod)};
    const int32_t start =
        r.detail.level * BLITREF_LOD_STEPS - (mip == BLITREF_MIP_NEAREST ? BLITREF_LOD_STEPS / 2 - 1 : 0);
    const bool endless = mip == BLITREF_MIP_NONE || r.detail.level == last;
    const int32_t low = lod <= 0 ? INT32_MIN : blitref_max(start, 1);
    const int32_t high = lod <= 0 ? 0 : endless ? INT32_MAX : start + BLITREF_LOD_STEPS - 1;
    r.detail.next_share = lod > 0 && !endless && mip == BLITREF_MIP_LINEAR;
    uint32_t others = 0;
    for (; !others && first + r.count < b->count; r.count += others ? __builtin_ctz(others) : LANES) {
        const veci32 lods = (veci32)load(b->lods + first + r.count);
        others = lane_bits((lods < low) | (lods > high));
    }
    r.count = blitref_min(r.count, b->count - first);
    return r;
}

static void sample_batch(const blitref_item *item, batch *b) {
    const blitref_quad *quad = &item->quad;
    store(b->u + b->count, (vec32){0});
    store(b->v + b->count, (vec32){0});
    store(b->lods + b->count, (vec32){0});
    for (int32_t first = 0; first < b->count;) {
        const run r = b->lod_varies ? run_from(quad, b, first) : (run){0, b->count, b->detail};
        if (quad->state.srgb.texture)
            sample_light_run(quad, &item->surface->plane, b, r);
        if (!quad->state.srgb.texture || item->drops_members)
            sample_run(quad, &item->surface->plane, b, r, b->texels);
        if (item->drops_members)
            sample_run(quad, &quad->texture->unkeyed->plane, b, r, b->unkeyed);
        first += r.count;
    }
}

/* Until now `unkeyed` was white where the shader discarded, and else zeros. */
static void round_shaded(batch *b) {
    for (ptrdiff_t i = 0; i < b->count; i += LANES) {
        const vec32 texels = from_light(load_light(b, i), NULL);
        store(b->texels + i, texels);
        store(b->unkeyed + i, texels ^ load(b->unkeyed + i));
    }
}

/* Gives the blender's sources: in `out`, or rows of the batch. */
static const blitref_color *shade_batch(const blitref_item *item, batch *b, blitref_color *out, bool round) {
    const blitref_quad *quad = &item->quad;
    const bool has_texels = quad->texture || quad->shader, srgb = blitref_uses_srgb(&quad->state);
    const bool modulates = blitref_state_modulates(&quad->state);
    store(b->colors + b->count, (vec32){0});
    if (item->surface)
        sample_batch(item, b);
    else if (quad->shader)
        round_shaded(b);
    else if (!has_texels && (srgb || !modulates))
        fill_row((uint8_t *)b->texels, b->count + LANES, white);
    if (srgb) {
        modulate_light(quad, b, out);
        return out;
    }
    if (!modulates)
        return shade_row(quad, b->texels, b->colors, out, b->count, round);
    if (!has_texels || !b->tinted)
        return has_texels ? b->texels : b->colors;
    for (ptrdiff_t i = 0; i < b->count; i += LANES)
        store(out + i, join(modulate(load(b->texels + i), split(load(b->colors + i)), round)));
    return out;
}

/* Rounds a blended row to the list's bits, and puts back the channels of `before` that are not written. */
static void restrict_row(const pieces_job *job, uint8_t *canvas, const blitref_color *before, int32_t count) {
    uint8_t most[4], kept[4];
    uint16_t spread[4];
    for (size_t i = 0; i < 4; i++) {
        const size_t channel = job->combiner.swapped && i % 2 == 0 ? 2 - i : i;
        most[i] = (uint8_t)blitref_bits_most(blitref_channel(job->list->bits, channel));
        spread[i] = (uint16_t)(65535 / most[i]);
        kept[i] = job->item->quad.state.unwritten >> channel & 1 ? 255 : 0;
    }
    const channels steps = split(every_pixel((blitref_color){most[0], most[1], most[2], most[3]}));
    const vec16 rb = (vec16)((vec32){0} + (spread[0] | (uint32_t)spread[2] << 16)),
                ga = (vec16)((vec32){0} + (spread[1] | (uint32_t)spread[3] << 16));
    const veci32 unwritten = (veci32)every_pixel((blitref_color){kept[0], kept[1], kept[2], kept[3]});
    for (int32_t i = 0; i < count; i += LANES) {
        const channels few = modulate(load_some(canvas + 4 * i, count - i), steps, true);
        store_some(
            canvas + 4 * i,
            choose_lanes(unwritten, load(before + i), join((channels){few.rb * rb >> 8, few.ga * ga >> 8})),
            count - i);
    }
}

INLINE bool is_restricted(const pieces_job *job) {
    return job->item->quad.state.unwritten || blitref_has_few_bits(job->list);
}

INLINE void read_span(const pieces_job *job, batch_span span, blitref_color *out) {
    const uint8_t *canvas = canvas_at(job->tile, span.x, span.y);
    for (int32_t i = 0; i < span.count; i += LANES)
        store(out + i, load_some(canvas + 4 * i, span.count - i));
}

/* test_row for the span that starts at `first` of the batch. */
static void test_span(const pieces_job *job, const batch *b, batch_span span, int32_t first,
                      const blitref_color *sources, bool clear, blitref_color *marked) {
    const blitref_quad *quad = &job->item->quad;
    const bool drops = job->item->drops_members || quad->shader;
    test_row(quad, drops ? b->texels + first : sources, drops ? b->unkeyed + first : sources, sources,
             quad->state.depth_test ? depth_at(job->tile, span.x, span.y) : NULL, span.count, clear, marked);
}

/* With tests, a key, a mask or few bits. */
static void blend_span(const pieces_job *job, const batch *b, batch_span span, int32_t first,
                       const blitref_color *sources) {
    const blitref_blend_kind kind = job->item->blend;
    _Alignas(4 * LANES) blitref_color marked[BATCH_ROOM], before[BATCH_ROOM];
    uint8_t *canvas = canvas_at(job->tile, span.x, span.y);
    if (is_restricted(job))
        read_span(job, span, before);
    test_span(job, b, span, first, sources, kind != BLITREF_BLEND_OTHER, marked);
    blend_staged(kind, canvas, sources, marked, span.count, &job->combiner,
                 job->list->arithmetic == BLITREF_ROUND);
    if (is_restricted(job))
        restrict_row(job, canvas, before, span.count);
}

/* The batch holds one piece, so no pixel twice, and the canvas can be packed like the rest. */
static void blend_in_light(const pieces_job *job, batch *b, const blitref_color *sources) {
    const blitref_item *item = job->item;
    const blitref_state *state = &item->quad.state;
    const bool tested = state->alpha_test || state->depth_test || item->drops_members || item->quad.shader;
    _Alignas(4 * LANES) blitref_color marked[BATCH_ROOM], before[BATCH_ROOM], after[BATCH_ROOM];
    for (int32_t i = 0, first = 0; i < b->span_count; first += b->spans[i++].count) {
        read_span(job, b->spans[i], before + first);
        if (tested)
            test_span(job, b, b->spans[i], first, sources + first, false, marked + first);
    }
    store(before + b->count, (vec32){0});
    blend_light(&state->blend, b, before, job->combiner.swapped);
    const uint32_t opaque = job->list->target_alpha ? 0 : 0xff000000;
    for (ptrdiff_t i = 0; i < b->count; i += LANES) {
        const vec32 encoded = from_light(load_light(b, i), item->encoder) | opaque;
        const vec32 result = job->combiner.swapped ? swap_red_and_blue(encoded) : encoded;
        store(after + i, tested
                             ? choose_lanes(load(sources + i) == load(marked + i), result, load(before + i))
                             : result);
    }
    for (int32_t i = 0, first = 0; i < b->span_count; first += b->spans[i++].count) {
        const batch_span span = b->spans[i];
        uint8_t *canvas = canvas_at(job->tile, span.x, span.y);
        for (int32_t x = 0; x < span.count; x += LANES)
            store_some(canvas + 4 * x, load(after + first + x), span.count - x);
        if (is_restricted(job))
            restrict_row(job, canvas, before + first, span.count);
    }
}

INLINE void combine_spans(const pieces_job *job, const batch *b, const blitref_color *sources, variant v) {
    const blitref_tile tile = *job->tile;
    const combiner c = job->combiner;
    for (const batch_span *span = b->spans, *end = span + b->span_count; span < end; sources += span++->count)
        combine_row(canvas_at(&tile, span->x, span->y), sources, sources, span->count, &c, v);
}

static void flush(const pieces_job *job, batch *b) {
    const bool round = job->list->arithmetic == BLITREF_ROUND;
    _Alignas(4 * LANES) blitref_color shaded[BATCH_ROOM];
    if (b->count == 0)
        return;
    const blitref_color *sources = shade_batch(job->item, b, shaded, round);
    if (job->item->quad.state.srgb.target)
        blend_in_light(job, b, sources);
    else if (job->item->kind == BLITREF_BLEND_OVER && round)
        combine_spans(job, b, sources, (variant){OVER, UNMODULATED, true});
    else if (job->item->kind == BLITREF_BLEND_OVER)
        combine_spans(job, b, sources, (variant){OVER, UNMODULATED, false});
    else if (job->item->kind == BLITREF_BLEND_ADD)
        combine_spans(job, b, sources, (variant){ADD, UNMODULATED, round});
    else
        for (int32_t i = 0, first = 0; i < b->span_count; first += b->spans[i++].count)
            blend_span(job, b, b->spans[i], first, sources + first);
    b->count = b->span_count = 0;
    b->tinted = false;
}

/* A batch has one way to sample. */
static void set_detail(const pieces_job *job, const blitref_piece *piece, batch *b) {
    const blitref_quad *quad = &job->item->quad;
    const bool lod_varies = piece->tilted && blitref_uses_lod(quad);
    blitref_detail detail = blitref_detail_at(quad->texture, &quad->state, piece->lod);
    detail.nearest |= piece->on_centres && !detail.level && !detail.next_share;
    if (lod_varies != b->lod_varies || detail.nearest != b->detail.nearest ||
        detail.level != b->detail.level || detail.next_share != b->detail.next_share)
        flush(job, b);
    b->lod_varies = lod_varies;
    b->detail = detail;
}

static void add_piece(const pieces_job *job, const blitref_piece *piece, blitref_box box, batch *b) {
    const bool tinted = !piece->flat || !blitref_color_equal(piece->color, white);
    blitref_span rows[BLITREF_MOST_TILE_ROWS];
    blitref_covered_spans(&piece->placement, box, rows);
    if (job->item->surface)
        set_detail(job, piece, b);
    for (int32_t y = 0; y < box.height; y++) {
        for (int32_t x = rows[y].start, count; x < rows[y].end; x += count) {
            if (b->count == BATCH || b->span_count == BATCH_SPANS)
                flush(job, b);
            count = blitref_min(rows[y].end - x, BATCH - b->count);
            b->tinted |= tinted;
            add_span(&job->item->quad, piece, (batch_span){x, box.y + y, count}, b);
        }
    }
    if (job->item->quad.state.srgb.target)
        flush(job, b);
}

/* Not inlined, so that the other routes do not pay for its stack. */
__attribute__((noinline)) static void draw_pieces(const blitref_draw_list *list, const blitref_item *item,
                                                  const blitref_tile *tile, blitref_box box) {
    const pieces_job job = {list, item, tile, staged_combiner(list, item, tile)};
    batch b;
    b.count = b.span_count = 0;
    b.detail = (blitref_detail){0};
    b.lod_varies = b.tinted = false;
    for (size_t i = 0; i < item->piece_count; i++)
        if (blitref_boxes_overlap(item->piece_boxes[i], box))
            add_piece(&job, &item->pieces[i], blitref_box_intersect(item->piece_boxes[i], box), &b);
    flush(&job, &b);
}
