#include "raster/sample_cache.h"

#include "base/array.h"
#include "base/box.h"
#include "raster/state.h"

#include <stdlib.h>

enum {
    LEAST_PIXELS = 64 * 64,
    DRAWS_TO_PAY = 12, /* filling an entry takes about as long as these */
    MOST_CANVASES = 2, /* of texels in the whole cache */
};

typedef struct blitref_cached_samples {
    int64_t drawn; /* pixels, since the quad came to its place */
    blitref_surface surface;
} entry;

/* The item's samples, unchanged, and alpha 0 where it has none. */
static blitref_quad sampler_of(const blitref_item *item) {
    const blitref_state *state = &item->quad.state;
    blitref_quad sampler = item->quad;
    sampler.color = (blitref_color){255, 255, 255, 255};
    sampler.z = 0;
    sampler.state = (blitref_state){state->filter, state->keying,
                                    .blend.color = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}};
    return sampler;
}

static bool stays(const blitref_plan *shown, const blitref_plan *next, size_t i) {
    const blitref_item *item = &next->items[i];
    if (blitref_box_area(next->boxes[i]) < LEAST_PIXELS || i >= shown->count ||
        blitref_box_empty(shown->boxes[i]) || shown->items[i].piece_count ||
        (item->route != BLITREF_ROUTE_UPRIGHT && item->route != BLITREF_ROUTE_AFFINE) ||
        item->kind == BLITREF_BLEND_OTHER)
        return false;
    const blitref_quad was = sampler_of(&shown->items[i]), is = sampler_of(item);
    return blitref_quad_equal(&was, &is);
}

static void forget(blitref_sample_cache *cache, entry *s) {
    cache->texels -= (int64_t)s->surface.plane.width * s->surface.plane.height;
    blitref_surface_free(&s->surface);
    *s = (entry){0};
}

static blitref_status make(const blitref_plan *plan, size_t i, const blitref_engine *engine,
                           blitref_surface *surface, blitref_error *err) {
    const blitref_box box = plan->boxes[i];
    blitref_quad quad = sampler_of(&plan->items[i]);
    const blitref_draw_list list = {plan->list.width, plan->list.height, .target_alpha = true, .quads = &quad,
                                    .count = 1};
    blitref_image texels;
    BLITREF_TRY(blitref_surface_create(box.width, box.height, surface, &texels, err));
    BLITREF_TRY(blitref_draw(&list, &texels, &(blitref_draw_options){*engine, box.x, box.y}, err));
    return blitref_surface_finish(surface, &texels, BLITREF_BORDER_CLAMP, err);
}

static void put_in(blitref_item *item, blitref_box box, const blitref_surface *surface) {
    const uint64_t texel = (uint64_t)1 << BLITREF_TEXEL_BITS;
    item->route = BLITREF_ROUTE_DIRECT;
    item->surface = surface;
    item->placement.u = (blitref_ramp){-(uint64_t)box.x * texel, texel, 0};
    item->placement.v = (blitref_ramp){-(uint64_t)box.y * texel, 0, texel};
}

blitref_status blitref_sample_cache_apply(blitref_sample_cache *cache, const blitref_plan *shown,
                                          blitref_plan *next, const blitref_box *tiles, size_t tile_count,
                                          const blitref_engine *engine, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(cache->items, cache->capacity, next->count, err));
    while (cache->count < next->count)
        cache->items[cache->count++] = (entry){0};
    const int64_t most = MOST_CANVASES * (int64_t)next->list.width * next->list.height;
    for (size_t i = 0; i < cache->count; i++) {
        entry *s = &cache->items[i];
        if (i >= next->count || !stays(shown, next, i)) {
            if (s->drawn)
                forget(cache, s);
            continue;
        }
        const int64_t area = blitref_box_area(next->boxes[i]);
        for (size_t t = 0; t < tile_count && s->drawn < DRAWS_TO_PAY * area; t++)
            s->drawn += blitref_box_area(blitref_box_intersect(tiles[t], next->boxes[i]));
        if (!s->surface.allocation && s->drawn >= DRAWS_TO_PAY * area && cache->texels + area <= most) {
            const blitref_status status = make(next, i, engine, &s->surface, err);
            cache->texels += (int64_t)s->surface.plane.width * s->surface.plane.height;
            if (status != BLITREF_OK)
                forget(cache, s);
            BLITREF_TRY(status);
        }
        if (s->surface.allocation)
            put_in(&next->items[i], next->boxes[i], &s->surface);
    }
    return BLITREF_OK;
}

void blitref_sample_cache_free(blitref_sample_cache *cache) {
    for (size_t i = 0; i < cache->count; i++)
        blitref_surface_free(&cache->items[i].surface);
    free(cache->items);
}
