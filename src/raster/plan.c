#include "raster/plan.h"

#include "base/array.h"
#include "base/image.h"
#include "raster/fold.h"
#include "raster/state.h"
#include "raster/visible.h"

#include <stdlib.h>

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

static void choose_route(const blitref_draw_list *list, blitref_item *item) {
    const blitref_state *state = &item->quad.state;
    const blitref_texture *texture = item->quad.texture;
    blitref_quad_fold_stages(&item->quad);
    item->staged = state->depth_test || !blitref_state_modulates(state);
    const bool keyed = texture && texture->members && state->keying != BLITREF_KEYING_IGNORE;
    const bool tested = state->alpha_test && state->alpha_test != BLITREF_COMPARE_ALWAYS;
    item->blend = tuned_kind(list, state);
    item->kind = item->staged || tested ? BLITREF_BLEND_OTHER : item->blend;
    item->surface = !texture ? NULL : keyed ? &texture->keyed : &texture->plain;
    item->drops_members = keyed && item->kind == BLITREF_BLEND_OTHER &&
                          state->keying == BLITREF_KEYING_DROP && state->filter == BLITREF_FILTER_NEAREST;
    item->replaces =
        item->kind == BLITREF_BLEND_OVER && item->quad.color.a == 255 && (!texture || item->surface->opaque);
    item->route = texture ? texture_route(item) : BLITREF_ROUTE_SOLID;
}

static blitref_status plan_quad(blitref_plan *plan, size_t i, const blitref_quad *quad, blitref_box area,
                                bool plain, bool needs_depth, blitref_error *err) {
    blitref_item *item = &plan->items[i];
    plan->boxes[i] = (blitref_box){0};
    BLITREF_TRY(blitref_state_check(&quad->state, err));
    BLITREF_TRY(blitref_place(&plan->list, quad, &item->placement, err));
    if (blitref_box_empty(blitref_box_intersect(item->placement.box, area)) ||
        (!plain && blitref_quad_invisible(quad)))
        return BLITREF_OK;
    item->quad = *quad;
    item->route = BLITREF_ROUTE_PLAIN;
    item->replaces = false;
    blitref_state_resolve(&item->quad.state, quad->texture);
    if (!needs_depth)
        item->quad.state.depth_test = BLITREF_COMPARE_OFF;
    if (!plain)
        choose_route(&plan->list, item);
    plan->boxes[i] = blitref_visible_box(item);
    plan->uses_depth |= item->quad.state.depth_test != BLITREF_COMPARE_OFF;
    return BLITREF_OK;
}

blitref_status blitref_plan_fill(blitref_plan *plan, const blitref_draw_list *list, blitref_box area,
                                 bool plain, blitref_error *err) {
    plan->count = 0;
    BLITREF_TRY(blitref_size_check(list->width, list->height, "canvas", err));
    if (!blitref_box_contains((blitref_box){0, 0, list->width, list->height}, area))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%dx%d pixels at %d,%d do not lie inside the %dx%d canvas", area.width,
                            area.height, area.x, area.y, list->width, list->height);
    if ((uint32_t)list->arithmetic > BLITREF_ROUND)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown arithmetic %u", list->arithmetic);
    BLITREF_TRY(BLITREF_RESERVE(plan->items, plan->item_capacity, list->count, err));
    BLITREF_TRY(BLITREF_RESERVE(plan->boxes, plan->box_capacity, list->count, err));
    plan->list = *list;
    plan->list.quads = NULL;
    plan->list.count = plan->list.capacity = 0;
    plan->uses_depth = false;
    const bool needs_depth = plain || blitref_depth_may_reject(list);
    for (size_t i = 0; i < list->count; i++) {
        const blitref_status status = plan_quad(plan, i, &list->quads[i], area, plain, needs_depth, err);
        BLITREF_TRY(blitref_locate(err, status, "quad %zu (element %u)", i, list->quads[i].element));
    }
    plan->count = list->count;
    return BLITREF_OK;
}

void blitref_plan_free(blitref_plan *plan) {
    free(plan->items);
    free(plan->boxes);
    *plan = (blitref_plan){0};
}
