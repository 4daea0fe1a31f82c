/* Which poses of each sprite a stage scans for. */
#include "base/array.h"
#include "base/engine.h"
#include "blitref/compare.h"
#include "verify/locate/search.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SCALES = 6,
    FAILURES_IN_A_ROW = 4,
    FEW = 6,
    SMALLEST_SCALED = 14,
    FEWEST_OWN_POINTS = 24,
    NEARBY = 48
};

static const int64_t work_for_a_stage = INT64_C(4000000000);
static const double round_scales[] = {2, 3, 4, 1.5, 0.5}, largest_scale = 6, smallest_scale = 0.3;

/* A thorough scan has so many points that this merit needs no second look. */
static const double sure_merit = 6;

typedef struct stage_plan {
    const blitref_sprite_search *search;
    blitref_search_stage stage;
    double scales[MOST_SCALES][2]; /* those in use */
    int32_t scale_count;
    blitref_difference wrong;
    blitref_summed_area changed; /* the tiles that changed since the stage last ran */
    blitref_proposals *found;    /* by sprite */
    int64_t *work, work_each;
} stage_plan;

typedef struct sprite_scan {
    const stage_plan *plan;
    const blitref_sprite_points *points;
    uint32_t sprite;
    blitref_signal signal;
    const blitref_instance *placed; /* the sprite's last instance, or NULL */
    blitref_matches matches;
} sprite_scan;

static void scan_at(sprite_scan *s, double scale_x, double scale_y, bool free_scale) {
    const bool thorough = s->plan->stage == BLITREF_SEARCH_HIDDEN;
    const double scale = sqrt(fabs(scale_x * scale_y));
    const blitref_match like = {s->sprite,
                                s->signal,
                                {.last = {scale_x * s->points->width, scale_y * s->points->height}},
                                blitref_match_level(s->points, s->signal, scale, thorough),
                                free_scale};
    const bool everywhere = s->placed || !s->plan->changed.sums;
    const blitref_match_scan_desc desc = {&s->plan->search->remainder, s->points, thorough,
                                          everywhere ? NULL : &s->plan->changed};
    if (like.level >= 0 && s->matches.work < s->plan->work_each)
        blitref_match_scan(&desc, &like, &s->matches);
}

static void scan_stage(sprite_scan *s) {
    const stage_plan *plan = s->plan;
    /* Bit 0 mirrors x, and bit 1 mirrors y. */
    const int32_t mirrorings = plan->stage == BLITREF_SEARCH_MIRRORED ? 4 : 1;
    for (int32_t i = 0; i < plan->scale_count; i++)
        for (int32_t axes = 0; axes < mirrorings; axes++)
            scan_at(s, plan->scales[i][0] * (axes & 1 ? -1 : 1), plan->scales[i][1] * (axes & 2 ? -1 : 1),
                    false);
    /* It may be repeated at a scale of its own. */
    const blitref_transform *own = s->placed ? &s->placed->quad.transform : NULL;
    if (own && own->xy == 0 && fabs(own->xx) <= 4 * largest_scale && fabs(own->yy) <= 4 * largest_scale &&
        (own->xx != 1 || own->yy != 1))
        scan_at(s, own->xx, own->yy, false);
    for (size_t i = 0; plan->stage == BLITREF_SEARCH_MIRRORED && i < BLITREF_COUNT(round_scales); i++)
        scan_at(s, round_scales[i], round_scales[i], false);
}

static blitref_status propose(blitref_proposals *found, const blitref_match *match, blitref_error *err) {
    for (size_t i = 0; i < found->count; i++)
        if (blitref_sprite_extents_near(&found->items[i].extent, &match->extent, 0.75))
            return BLITREF_OK;
    BLITREF_TRY(BLITREF_RESERVE(found->items, found->capacity, found->count + 1, err));
    found->items[found->count++] = *match;
    return BLITREF_OK;
}

/* A backdrop goes first, since the rest is best fitted over it. */
static blitref_status propose_backdrop(const sprite_scan *s, blitref_proposals *found, blitref_error *err) {
    const blitref_image *screen = &s->plan->search->composite.screenshot;
    const double scale = sqrt((double)screen->width * screen->height / s->points->width / s->points->height);
    const blitref_match whole = {s->sprite,
                                 s->signal,
                                 {.last = {screen->width, screen->height}},
                                 blitref_match_level(s->points, s->signal, scale, false),
                                 .merit = 2};
    blitref_match aligned = whole;
    const bool its_size = s->points->width == screen->width && s->points->height == screen->height;
    if (its_size ||
        (whole.level >= 0 && blitref_match_align(&s->plan->search->remainder, s->points, &aligned)))
        return propose(found, &whole, err);
    return BLITREF_OK;
}

/* What shows of the sprite is laid over the region: as it is if that nearly fits, else scaled, and stretched
 * only if its gradients agree. */
static blitref_status propose_on_region(const sprite_scan *s, blitref_box region, blitref_proposals *found,
                                        blitref_error *err) {
    const blitref_box visible = s->points->visible;
    const double size[2] = {s->points->width, s->points->height};
    double scale[2] = {(double)region.width / visible.width, (double)region.height / visible.height};
    const double both = sqrt(scale[0] * scale[1]);
    const bool its_shape = fabs(scale[0] / scale[1] - 1) < 0.15;
    const bool its_size = fmin(scale[0], scale[1]) > 0.8 && fmax(scale[0], scale[1]) < 1.06;
    if (its_shape || its_size)
        scale[0] = scale[1] = its_size ? 1 : both;
    const double center[2] = {region.x + region.width / 2.0, region.y + region.height / 2.0},
                 own[2] = {visible.x + visible.width / 2.0, visible.y + visible.height / 2.0};
    blitref_match match = {s->sprite, BLITREF_SIGNAL_BRIGHTNESS, .free_scale = !its_size, .merit = its_size,
                           .level = blitref_match_level(s->points, BLITREF_SIGNAL_BRIGHTNESS, both, false)};
    for (int32_t axis = 0; axis < 2; axis++) {
        match.extent.first[axis] = round(center[axis] - own[axis] * scale[axis]);
        match.extent.last[axis] = match.extent.first[axis] + size[axis] * scale[axis];
    }
    const bool fits =
        its_size || (its_shape && both > 0.5 && both < 4) ||
        (match.level >= 0 && blitref_match_align(&s->plan->search->remainder, s->points, &match));
    return fits ? propose(found, &match, err) : BLITREF_OK;
}

static blitref_status propose_on_regions(const sprite_scan *s, blitref_proposals *found, blitref_error *err) {
    const blitref_difference *wrong = &s->plan->wrong;
    for (size_t i = 0; i < wrong->region_count && !blitref_box_empty(s->points->visible); i++) {
        const blitref_region *region = &wrong->regions[i];
        if (region->pixels >= SMALLEST_SCALED * SMALLEST_SCALED)
            BLITREF_TRY(propose_on_region(s, region->box, found, err));
    }
    return BLITREF_OK;
}

/* Tiles, and layers that scroll round the screen, of which a sliver may be all that shows. */
static blitref_status propose_neighbours(const sprite_scan *s, blitref_proposals *found, blitref_error *err) {
    const blitref_sprite_search *search = s->plan->search;
    for (size_t i = 0; i < 4 * search->composite.count; i++) {
        blitref_instance instance = search->composite.items[i / 4];
        if (instance.sprite != s->sprite || !blitref_instance_upright(&instance))
            continue;
        blitref_match match = {s->sprite, .extent = blitref_instance_extent(&instance), .merit = 0.5};
        const size_t axis = i % 4 / 2;
        match.extent = blitref_sprite_extent_moved(&match.extent, (int32_t)(i % 4),
                                                   fabs(match.extent.last[axis] - match.extent.first[axis]));
        blitref_instance_place(&instance, &match.extent);
        const blitref_box box = blitref_composite_box(&search->composite, &instance.quad, 0);
        if (blitref_box_sum(&search->remainder.wrong, box) > blitref_box_area(box) / 8)
            BLITREF_TRY(propose(found, &match, err));
    }
    return BLITREF_OK;
}

/* Aligns the matches, best first, until `patience` in a row fail or `most` have been proposed. */
static blitref_status propose_aligned(sprite_scan *s, size_t patience, size_t most, blitref_proposals *found,
                                      blitref_error *err) {
    for (size_t i = 0, failures = 0; i < s->matches.count && failures < patience && most > 0; i++) {
        blitref_match match = s->matches.items[i];
        const bool fits = blitref_match_align(&s->plan->search->remainder, s->points, &match);
        s->matches.work += match.free_scale ? 100000 : 20000;
        failures = fits ? 0 : failures + 1;
        most -= fits;
        if (!fits && s->plan->stage == BLITREF_SEARCH_HIDDEN && s->matches.items[i].merit >= sure_merit) {
            match = s->matches.items[i];
            match.merit = 0;
        } else if (!fits) {
            continue;
        }
        BLITREF_TRY(propose(found, &match, err));
    }
    s->matches.count = 0;
    return BLITREF_OK;
}

/* From large to small, which is from cheap to dear. A step moves the far end by under half a window. Each
 * octave is ranked apart, since chance does better with a small picture. */
static blitref_status propose_any_scale(sprite_scan *s, blitref_proposals *found, blitref_error *err) {
    const blitref_image *screen = &s->plan->search->composite.screenshot;
    const double width = s->points->width, height = s->points->height;
    const double step = 1 + fmin(fmax(1.6 * (1 << s->points->coarsest) / fmax(width, height), 0.03), 0.12);
    const double least = fmax(smallest_scale, SMALLEST_SCALED / sqrt(width * height));
    double scale = fmin(largest_scale, 1.5 * fmax(screen->width / width, screen->height / height));
    while (scale >= least) {
        const double octave = fmax(least, scale > 2.5 ? 2 : scale / 2);
        do {
            scan_at(s, scale, scale, true);
            scan_at(s, -scale, scale, true);
            scale /= step;
        } while (scale >= octave);
        BLITREF_TRY(propose_aligned(s, 2, 2, found, err));
    }
    return BLITREF_OK;
}

static blitref_status propose_for_signal(sprite_scan *s, blitref_proposals *found, blitref_error *err) {
    const stage_plan *plan = s->plan;
    if (plan->stage == BLITREF_SEARCH_ANY_SCALE)
        return propose_any_scale(s, found, err);
    const bool plain = plan->stage == BLITREF_SEARCH_PLAIN;
    if (plain)
        BLITREF_TRY(propose_backdrop(s, found, err));
    scan_stage(s);
    /* Once one is placed, its repeats are found by the plain stage. */
    return propose_aligned(s, FAILURES_IN_A_ROW, plain && s->placed ? BLITREF_MAX_MATCHES : FEW, found, err);
}

static blitref_status propose_for_sprite(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const stage_plan *plan = context;
    if (!plan->search->wanted[index + 1])
        return BLITREF_OK;
    sprite_scan s = {plan, &plan->search->points[index], (uint32_t)index + 1};
    if (plan->stage == BLITREF_SEARCH_REGIONS)
        return propose_on_regions(&s, &plan->found[index], err);
    for (size_t i = 0; i < plan->search->composite.count; i++)
        if (plan->search->composite.items[i].sprite == s.sprite)
            s.placed = &plan->search->composite.items[i];
    /* Many sprites share an outline, so at first it is used only for those that have nothing else. */
    const bool detailed =
        s.points->lists[BLITREF_SIGNAL_BRIGHTNESS][s.points->coarsest].count >= FEWEST_OWN_POINTS;
    for (s.signal = 0; s.signal < BLITREF_SIGNALS; s.signal++)
        if (s.signal != BLITREF_SIGNAL_OUTLINE || !detailed || plan->stage != BLITREF_SEARCH_PLAIN)
            BLITREF_TRY(propose_for_signal(&s, &plan->found[index], err));
    plan->work[index] = s.matches.work;
    return plan->stage == BLITREF_SEARCH_PLAIN ? propose_neighbours(&s, &plan->found[index], err)
                                               : BLITREF_OK;
}

/* A game that is drawn enlarged has one scale for everything: that of a large instance, or of several. */
static bool sets_a_scale(const blitref_composite *composite, const blitref_instance *instance) {
    size_t alike = 0;
    for (size_t i = 0; i < composite->count; i++)
        alike += fabs(composite->items[i].quad.transform.xx) == fabs(instance->quad.transform.xx);
    return alike >= 3 ||
           8 * blitref_box_area(instance->box) >= blitref_box_area(blitref_image_box(&composite->screenshot));
}

static void note_scales(stage_plan *plan) {
    const blitref_composite *composite = &plan->search->composite;
    plan->scales[0][0] = plan->scales[0][1] = 1;
    plan->scale_count = 1;
    for (size_t i = 0; i < composite->count && plan->scale_count < MOST_SCALES; i++) {
        const blitref_instance *instance = &composite->items[i];
        const double x = fabs(instance->quad.transform.xx), y = fabs(instance->quad.transform.yy);
        bool fresh = instance->sprite && blitref_instance_upright(instance) && x > 0 && y > 0 &&
                     fmax(x, y) < 2 * fmin(x, y) + 0.01 && fmax(x, y) <= 4 * largest_scale;
        for (int32_t k = 0; k < plan->scale_count; k++)
            fresh &= fabs(x / plan->scales[k][0] - 1) > 0.004 || fabs(y / plan->scales[k][1] - 1) > 0.004;
        if (!fresh || !sets_a_scale(composite, instance))
            continue;
        plan->scales[plan->scale_count][0] = x;
        plan->scales[plan->scale_count++][1] = y;
    }
}

/* A stage runs again after every find, and need not look twice where nothing changed. */
static blitref_status note_changes(blitref_sprite_search *search, stage_plan *plan, blitref_error *err) {
    enum { TILE = BLITREF_SCAN_TILE };
    const blitref_summed_area *wrong = &search->remainder.wrong;
    const int32_t across = wrong->width / TILE + 1, down = wrong->height / TILE + 1;
    uint32_t **seen = &search->tiles_seen[plan->stage];
    if (!*seen && !(*seen = calloc((size_t)across * (size_t)down, sizeof **seen)))
        return blitref_fail_memory(err);
    const bool new_scales =
        plan->stage != BLITREF_SEARCH_ANY_SCALE && search->scales_seen[plan->stage] != plan->scale_count;
    search->scales_seen[plan->stage] = plan->scale_count;
    BLITREF_TRY(blitref_summed_area_create(across, down, &plan->changed, err));
    for (int32_t y = 0; y < down; y++) {
        for (int32_t x = 0; x < across; x++) {
            const uint32_t now = blitref_box_sum(wrong, (blitref_box){x * TILE, y * TILE, TILE, TILE});
            blitref_summed_area_row(&plan->changed, y)[x] = new_scales || now != (*seen)[y * across + x];
            (*seen)[y * across + x] = now;
        }
        blitref_summed_area_add_row(&plan->changed, y);
    }
    return BLITREF_OK;
}

static int by_merit(const void *first, const void *second) {
    const blitref_match *a = first, *b = second;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    if (a->sprite != b->sprite)
        return a->sprite < b->sprite ? -1 : 1;
    const double *x = &a->extent.first[0], *y = &b->extent.first[0];
    return x[0] != y[0] ? (x[0] < y[0] ? -1 : 1) : (x[1] > y[1]) - (x[1] < y[1]);
}

static blitref_status gather(blitref_sprite_search *search, const stage_plan *plan, blitref_proposals *all,
                             blitref_error *err) {
    for (size_t i = 0; i < search->sprite_count; i++) {
        const blitref_proposals *found = &plan->found[i];
        search->scan_work += plan->work[i];
        search->cut_short |= plan->work[i] >= plan->work_each;
        if (found->count == 0)
            continue;
        BLITREF_TRY(BLITREF_RESERVE(all->items, all->capacity, all->count + found->count, err));
        memcpy(all->items + all->count, found->items, found->count * sizeof *found->items);
        all->count += found->count;
    }
    if (all->count > 0)
        qsort(all->items, all->count, sizeof *all->items, by_merit);
    return BLITREF_OK;
}

blitref_status blitref_propose_matches(blitref_sprite_search *search, blitref_search_stage stage,
                                       blitref_proposals *proposals, blitref_error *err) {
    const blitref_composite *composite = &search->composite;
    const size_t count = search->sprite_count;
    stage_plan plan = {search, stage, .found = calloc(count + 1, sizeof *plan.found),
                       .work = calloc(count + 1, sizeof *plan.work),
                       .work_each = work_for_a_stage / (int64_t)(count + 1)};
    note_scales(&plan);
    proposals->count = 0;
    blitref_status status = plan.found && plan.work ? BLITREF_OK : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        status = note_changes(search, &plan, err);
    if (status == BLITREF_OK && stage == BLITREF_SEARCH_REGIONS) {
        const blitref_sampling all = blitref_sampling_of(blitref_image_box(&composite->screenshot), true);
        blitref_composite_draw(&search->composite, NULL, &all, 0);
        status = blitref_compare_images(&composite->canvases[0], &composite->screenshot,
                                        &(blitref_compare_options){composite->tolerance}, &plan.wrong, err);
    }
    if (status == BLITREF_OK)
        status = blitref_parallel_for(count, search->threads, propose_for_sprite, &plan, NULL, err);
    if (status == BLITREF_OK)
        status = gather(search, &plan, proposals, err);
    for (size_t i = 0; plan.found && i < count; i++)
        free(plan.found[i].items);
    free(plan.found);
    free(plan.work);
    free(plan.changed.sums);
    return status;
}

bool blitref_propose_nearby(const blitref_sprite_search *search, const blitref_instance *instance,
                            blitref_sprite_extent *extent) {
    const blitref_sprite_extent now = blitref_instance_extent(instance);
    const stage_plan plan = {search, .work_each = work_for_a_stage};
    sprite_scan s = {&plan, &search->points[instance->sprite - 1], instance->sprite,
                     BLITREF_SIGNAL_BRIGHTNESS};
    scan_at(&s, (now.last[0] - now.first[0]) / s.points->width,
            (now.last[1] - now.first[1]) / s.points->height, false);
    double nearest = NEARBY;
    for (size_t i = 0; i < s.matches.count; i++) {
        blitref_match *match = &s.matches.items[i];
        const double distance =
            fmax(fabs(match->extent.first[0] - now.first[0]), fabs(match->extent.first[1] - now.first[1]));
        if (distance < nearest && blitref_match_align(&search->remainder, s.points, match)) {
            nearest = distance;
            *extent = match->extent;
        }
    }
    return nearest < NEARBY;
}
