#include "raster/plan.h"

#include "base/array.h"
#include "base/image.h"
#include "raster/arithmetic.h"
#include "raster/fold.h"
#include "raster/sample.h"
#include "raster/state.h"
#include "raster/unknown.h"
#include "raster/visible.h"

#include <stdlib.h>

enum { AHEAD = 4, CACHE_LINE = 64 };

static const int64_t texel = (int64_t)1 << BLITREF_TEXEL_BITS;

/* Vector lanes hold positions in 32 bits. Snapping lets a covered centre lie a subpixel outside the
 * quad, and lanes run a vector past its end; with steps up to this, neither overflows. */
static bool fits_lanes(const blitref_ramp *ramp) {
    const uint64_t most = 256 * (uint64_t)texel;
    return ramp->per_x + most <= 2 * most && ramp->per_y + most <= 2 * most;
}

/* At both ends of the box, and so all through it, the ramp reads one texel that is there. */
static bool reads_whole_texels(const blitref_item *item, const blitref_ramp *ramp, int32_t size) {
    const blitref_box box = item->placement.box;
    const int64_t first = blitref_ramp_at(ramp, box.x, box.y);
    const int64_t last = blitref_ramp_at(ramp, box.x + box.width - 1, box.y + box.height - 1);
    if (first < 0 || last < 0 || first >= size * texel || last >= size * texel)
        return false;
    const int64_t from_centre = first % texel - texel / 2;
    return item->quad.state.filter == BLITREF_FILTER_NEAREST ||
           (from_centre >= -texel / 512 && from_centre < texel / 512);
}

static blitref_route texture_route(const blitref_item *item) {
    const blitref_ramp *u = &item->placement.u, *v = &item->placement.v;
    const blitref_plane *plane = &item->surface->plane;
    if (!fits_lanes(u) || !fits_lanes(v))
        return BLITREF_ROUTE_SHRUNK;
    if (!item->placement.upright || u->per_y != 0 || v->per_x != 0)
        return BLITREF_ROUTE_AFFINE;
    const bool unscaled = (int64_t)u->per_x == texel && llabs((int64_t)v->per_y) == texel;
    if (unscaled && reads_whole_texels(item, u, plane->width) && reads_whole_texels(item, v, plane->height))
        return BLITREF_ROUTE_DIRECT;
    return BLITREF_ROUTE_UPRIGHT;
}

/* The tuned `over` and `add` treat alpha as their Xbox 360 words do, which keeps an opaque canvas opaque. */
static blitref_blend_kind tuned_kind(const blitref_draw_list *list, const blitref_state *state) {
    const blitref_equation alpha = state->blend.alpha;
    const bool usual_alpha = alpha.source == BLITREF_FACTOR_ONE &&
                             alpha.destination == state->blend.color.destination &&
                             alpha.op == BLITREF_OP_ADD;
    return list->target_alpha && !usual_alpha ? BLITREF_BLEND_OTHER : blitref_blend_classify(&state->blend);
}

/* A ramp stays at least `margin` inside a texture all through the item's box. */
static bool stays_inside(const blitref_item *item, const blitref_ramp *ramp, int32_t size, int64_t margin) {
    const blitref_box box = item->placement.box;
    for (int32_t i = 0; i < 4; i++) {
        const int64_t at =
            blitref_ramp_at(ramp, box.x + i % 2 * (box.width - 1), box.y + i / 2 * (box.height - 1));
        if (at < margin || at >= size * texel - margin)
            return false;
    }
    return true;
}

/* The routes for rectangles clamp, and take a quad to lie within its texture. */
static bool wraps_by_default(const blitref_item *item, const blitref_ramp *ramp, blitref_wrap_mode wrap,
                             double start, double length, int32_t size) {
    const bool clamps = wrap == BLITREF_WRAP_DEFAULT ||
                        (wrap == BLITREF_WRAP_CLAMP && item->quad.texture->border == BLITREF_BORDER_CLAMP);
    const bool within = start >= 0 && start <= size && start + length >= 0 && start + length <= size;
    const int64_t taps = item->quad.state.filter == BLITREF_FILTER_NEAREST ? 0 : texel / 2 - texel / 1024;
    return (clamps && within) || (fits_lanes(ramp) && stays_inside(item, ramp, size, taps));
}

/* A rectangle's filter alone samples as its whole sampler does. */
static bool needs_only_filter(const blitref_item *item) {
    const blitref_quad *quad = &item->quad;
    const blitref_sampler_state *sampler = &quad->state.sampler;
    const blitref_ramp *u = &item->placement.u, *v = &item->placement.v;
    if (blitref_uses_lod(quad)) {
        const blitref_detail detail =
            blitref_detail_at(quad->texture, &quad->state, blitref_ramps_lod(sampler, u, v));
        if (detail.level || detail.next_share ||
            detail.nearest != (quad->state.filter == BLITREF_FILTER_NEAREST))
            return false;
    }
    if (!sampler->wrap_u && !sampler->wrap_v && !blitref_quad_has_source(quad))
        return true;
    const blitref_plane *plane = &quad->texture->plain.plane;
    const blitref_source_rect source =
        blitref_quad_has_source(quad) ? quad->source : (blitref_source_rect){0};
    return wraps_by_default(item, u, sampler->wrap_u, source.x, source.width, plane->width) &&
           wraps_by_default(item, v, sampler->wrap_v, source.y, source.height, plane->height);
}

/* It can take one of the routes that need no pieces. */
static bool is_whole(const blitref_draw_list *list, const blitref_item *item) {
    const blitref_quad *quad = &item->quad;
    return blitref_quad_is_rectangle(quad) && !blitref_uses_srgb(&quad->state) && !quad->state.unwritten &&
           !blitref_has_few_bits(list) && (!quad->texture || needs_only_filter(item));
}

/* The vector form has neither stages on light, nor a key from one level with texels from another. */
static bool has_vector_form(const blitref_item *item) {
    const blitref_quad *quad = &item->quad;
    return !(blitref_uses_srgb(&quad->state) && !blitref_state_modulates(&quad->state)) &&
           !(item->drops_members && blitref_uses_lod(quad));
}

static void choose_route(const blitref_draw_list *list, blitref_item *item) {
    const blitref_state *state = &item->quad.state;
    const blitref_texture *texture = item->quad.shader ? NULL : item->quad.texture;
    const bool whole = is_whole(list, item);
    if (whole)
        blitref_quad_fold_stages(&item->quad);
    item->staged = state->depth_test || !blitref_state_modulates(state);
    const bool keyed = texture && texture->members && state->keying != BLITREF_KEYING_IGNORE;
    const bool tested = state->alpha_test && state->alpha_test != BLITREF_COMPARE_ALWAYS;
    const bool special = item->quad.shader || state->srgb.target || state->unwritten ||
                         blitref_has_few_bits(list) || (keyed && !whole && blitref_uses_lod(&item->quad));
    item->blend = tuned_kind(list, state);
    item->kind = item->staged || tested || special ? BLITREF_BLEND_OTHER : item->blend;
    item->surface = !texture ? NULL : keyed ? &texture->keyed : &texture->plain;
    item->drops_members = keyed && item->kind == BLITREF_BLEND_OTHER &&
                          state->keying == BLITREF_KEYING_DROP && state->filter == BLITREF_FILTER_NEAREST;
    item->replaces = whole && item->kind == BLITREF_BLEND_OVER && item->quad.color.a == 255 &&
                     (!texture || item->surface->opaque);
    if (whole)
        item->route = texture ? texture_route(item) : BLITREF_ROUTE_SOLID;
    else if (has_vector_form(item))
        item->route = BLITREF_ROUTE_PIECES;
}

static blitref_status give_encoder(blitref_plan *plan, blitref_item *item, blitref_error *err) {
    if (!plan->encoder) {
        plan->encoder = malloc(sizeof *plan->encoder);
        if (!plan->encoder)
            return blitref_fail_memory(err);
        blitref_srgb_encoder_fill(plan->encoder);
    }
    item->encoder = plan->encoder;
    return BLITREF_OK;
}

/* Keeps those that reach into `area`. */
static blitref_status add_pieces(blitref_plan *plan, blitref_item *item, blitref_box area,
                                 blitref_error *err) {
    const blitref_box window = blitref_box_intersect(blitref_quad_window(&plan->list, &item->quad), area);
    BLITREF_TRY(blitref_mesh_check(&item->quad.mesh, err));
    item->placement = (blitref_placement){0};
    const uint32_t count = blitref_shape_count(&item->quad);
    BLITREF_TRY(BLITREF_RESERVE(plan->pieces, plan->piece_capacity, plan->piece_count + count, err));
    BLITREF_TRY(BLITREF_RESERVE(plan->piece_boxes, plan->piece_box_capacity, plan->piece_count + count, err));
    for (uint32_t i = 0; i < count; i++) {
        blitref_piece *piece = &plan->pieces[plan->piece_count];
        BLITREF_TRY(blitref_piece_make(&plan->list, &item->quad, i, piece, err));
        const blitref_box box = blitref_box_intersect(piece->placement.box, window);
        if (blitref_box_empty(box))
            continue;
        item->placement.box = blitref_box_union(item->placement.box, box);
        item->piece_count++;
        plan->piece_boxes[plan->piece_count++] = box;
        if (!piece->fits_lanes)
            item->route = BLITREF_ROUTE_PLAIN;
    }
    item->quad.mesh = (blitref_mesh){0};
    return item->route == BLITREF_ROUTE_PIECES && item->quad.state.srgb.target ? give_encoder(plan, item, err)
                                                                               : BLITREF_OK;
}

static blitref_status plan_quad(blitref_plan *plan, size_t i, const blitref_quad *quad, blitref_box area,
                                bool plain, bool needs_depth, blitref_error *err) {
    blitref_item *item = &plan->items[i];
    plan->boxes[i] = (blitref_box){0};
    item->piece_count = 0;
    BLITREF_TRY(blitref_state_check(&quad->state, err));
    if (quad->shader && !quad->shader->run)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the shader has nothing to run");
    const bool skipped = !plain && (blitref_quad_invisible(quad) || blitref_quad_is_unknown(quad));
    if (skipped || blitref_quad_is_rectangle(quad)) {
        BLITREF_TRY(blitref_place(&plan->list, quad, &item->placement, err));
        if (skipped || blitref_box_empty(blitref_box_intersect(item->placement.box, area)))
            return BLITREF_OK;
    }
    item->quad = *quad;
    item->route = BLITREF_ROUTE_PLAIN;
    item->kind = BLITREF_BLEND_OTHER;
    item->replaces = false;
    blitref_state_resolve(&item->quad.state, quad->texture);
    if (!needs_depth)
        item->quad.state.depth_test = BLITREF_COMPARE_OFF;
    if (!plain)
        choose_route(&plan->list, item);
    if (item->route == BLITREF_ROUTE_PLAIN || item->route == BLITREF_ROUTE_PIECES)
        BLITREF_TRY(add_pieces(plan, item, area, err));
    plan->boxes[i] = blitref_visible_box(item);
    plan->uses_depth |= item->quad.state.depth_test != BLITREF_COMPARE_OFF;
    return BLITREF_OK;
}

/* Thousands of glyphs do not fit the cache, and each is read in an order that the CPU does not foresee. */
static void prefetch(const blitref_quad *quad, const blitref_item *item) {
    for (size_t at = 0; at < sizeof *quad; at += CACHE_LINE)
        __builtin_prefetch((const char *)quad + at);
    for (size_t at = 0; at < sizeof *item; at += CACHE_LINE)
        __builtin_prefetch((const char *)item + at, 1);
}

blitref_status blitref_plan_fill(blitref_plan *plan, const blitref_draw_list *list, blitref_box area,
                                 bool plain, blitref_error *err) {
    plan->count = plan->piece_count = 0;
    BLITREF_TRY(blitref_size_check(list->width, list->height, "canvas", err));
    if (!blitref_box_contains((blitref_box){0, 0, list->width, list->height}, area))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%dx%d pixels at %d,%d do not lie inside the %dx%d canvas", area.width,
                            area.height, area.x, area.y, list->width, list->height);
    if ((uint32_t)list->arithmetic > BLITREF_ROUND)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown arithmetic %u", list->arithmetic);
    if (list->bits.r > 8 || list->bits.g > 8 || list->bits.b > 8 || list->bits.a > 8)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a canvas has at most 8 bits a channel");
    BLITREF_TRY(BLITREF_RESERVE(plan->items, plan->item_capacity, list->count, err));
    BLITREF_TRY(BLITREF_RESERVE(plan->boxes, plan->box_capacity, list->count, err));
    plan->list = *list;
    plan->list.quads = NULL;
    plan->list.count = plan->list.capacity = 0;
    plan->uses_depth = false;
    const bool needs_depth = plain || blitref_depth_may_reject(list);
    for (size_t i = 0; i < list->count; i++) {
        if (i + AHEAD < list->count)
            prefetch(&list->quads[i + AHEAD], &plan->items[i + AHEAD]);
        const blitref_status status = plan_quad(plan, i, &list->quads[i], area, plain, needs_depth, err);
        BLITREF_TRY(blitref_locate(err, status, "quad %zu (element %u)", i, list->quads[i].element));
    }
    for (size_t i = 0, first = 0; first < plan->piece_count; first += plan->items[i++].piece_count) {
        plan->items[i].pieces = plan->pieces + first;
        plan->items[i].piece_boxes = plan->piece_boxes + first;
    }
    plan->count = list->count;
    return BLITREF_OK;
}

void blitref_plan_free(blitref_plan *plan) {
    free(plan->items);
    free(plan->boxes);
    free(plan->pieces);
    free(plan->piece_boxes);
    free(plan->encoder);
    *plan = (blitref_plan){0};
}
