/* From a match to an instance, and keeping the instances right as others join them. */
#include "verify/locate/fit.h"
#include "verify/locate/search.h"
#include "verify/locate/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { LOOSE = 4, ROUGH_MARGIN = 24 };

static const double finest_step = 1.0 / 256;

/* Of the pixels that the last cost was taken on. */
static int64_t count_wrong(const blitref_composite *composite, const blitref_sampling *sampling) {
    int64_t wrong = 0;
    for (int32_t band = 0; band < sampling->bands; band++) {
        const blitref_box box = blitref_sampling_band(sampling, band);
        for (int32_t y = box.y; y < box.y + box.height; y++)
            for (int32_t x = box.x; x < box.x + box.width; x++)
                wrong += blitref_rgb_distance(blitref_image_at(&composite->screenshot, x, y),
                                              blitref_image_at(&composite->canvases[0], x, y)) >
                         composite->tolerance;
    }
    return wrong;
}

/* How far an edge may yet be from its place. A smooth sprite hardly shows its size by its gradients. */
static double size_doubt(const blitref_instance *instance) {
    const blitref_transform *t = &instance->quad.transform;
    return fmax(1, fmin(fabs(t->xx) * instance->size[0], fabs(t->yy) * instance->size[1]) / 32);
}

static int32_t margin_of(const blitref_instance *instance) {
    return (int32_t)(3 * size_doubt(instance));
}

/* Pose and colour depend on each other, so both are fitted twice. */
static void refine(blitref_instance_fit *fit, bool resize) {
    const double doubt = size_doubt(&fit->best.instance);
    const blitref_instance_fit start = *fit;
    blitref_snap_pose(fit, 0.5 + doubt / 2);
    blitref_polish_pose(fit, 1, 1, false);
    blitref_polish_pose(fit, exp2(floor(log2(doubt))), 0.25, resize);
    const blitref_sprite_extent before = blitref_instance_extent(&start.best.instance),
                                after = blitref_instance_extent(&fit->best.instance);
    if (!blitref_sprite_extents_near(&before, &after, 0.01))
        blitref_fit_color(fit);
    blitref_fit_mirroring(fit);
    blitref_fit_depth(fit);
    for (int32_t pass = 0; pass < 2 && !blitref_instance_on_grid(&fit->best.instance); pass++) {
        blitref_polish_pose(fit, doubt / (pass ? 8 : 2), finest_step, resize);
        blitref_fit_color(fit);
        blitref_snap_pose(fit, 0.1 + doubt / 4);
    }
    if (blitref_instance_on_grid(&start.best.instance) && !blitref_instance_on_grid(&fit->best.instance)) {
        blitref_insertion plain = fit->best;
        plain.instance.quad.transform = start.best.instance.quad.transform;
        blitref_instance_fit_offer(fit, &plain, true);
    }
    /* Some rows may have gained what all the rows together have lost. */
    const blitref_sampling all = blitref_sampling_of(fit->sampling.box, true);
    if (fit->sampling.bands > 1 && fit->cost < start.cost &&
        blitref_composite_cost(fit->composite, &start.best, &all) <
            blitref_composite_cost(fit->composite, &fit->best, &all))
        *fit = start;
    blitref_polish_color(fit);
}

static bool promising(blitref_composite *composite, const blitref_insertion *trial, int32_t looseness) {
    const int32_t tolerance = composite->tolerance;
    composite->tolerance *= looseness;
    const blitref_support support = blitref_support_measure(composite, trial);
    composite->tolerance = tolerance;
    return blitref_support_promising(&support);
}

/* Notes the match as tried. False if it was tried before, and nothing has changed under it since. */
static bool is_fresh(blitref_sprite_search *search, const blitref_match *match, int64_t cost) {
    char key[128];
    const blitref_sprite_extent *e = &match->extent;
    snprintf(key, sizeof key, "%u %ld %ld %ld %ld %" PRId64, match->sprite, lround(e->first[0]),
             lround(e->first[1]), lround(e->last[0]), lround(e->last[1]), cost);
    if (json_object_get(search->rejected, key))
        return false;
    if (json_object_set_new(search->rejected, key, json_true()) != 0)
        search->composite.status = blitref_fail_memory(search->composite.err);
    return true;
}

bool blitref_try_match(blitref_sprite_search *search, const blitref_match *match) {
    blitref_composite *composite = &search->composite;
    blitref_insertion start = {blitref_instance_of(search->scene, match->sprite), composite->count};
    blitref_instance_place(&start.instance, &match->extent);
    const int32_t margin = margin_of(&start.instance);
    const blitref_sampling sampling =
        blitref_sampling_of(blitref_composite_box(composite, &start.instance.quad, margin), false);
    const int64_t without = blitref_composite_cost(composite, NULL, &sampling);
    if (count_wrong(composite, &sampling) == 0 || !is_fresh(search, match, without))
        return false;

    blitref_instance_fit fit = blitref_instance_fit_start(composite, &start, margin);
    blitref_fit_filter(&fit);
    blitref_fit_depth(&fit);
    blitref_fit_color(&fit);
    if (fit.cost < without * 7 / 8 &&
        fit.cost > without / 4) /* a smooth sprite may have been matched mirrored */
        blitref_fit_mirroring(&fit);
    const bool on_grid = blitref_instance_on_grid(&start.instance);
    if (fit.cost >= without || !(fit.cost < without * 2 / 3 || promising(composite, &fit.best, LOOSE) ||
                                 (on_grid && promising(composite, &fit.best, 1))))
        return false;
    refine(&fit, match->free_scale);
    if (!promising(composite, &fit.best, 1))
        return false;
    /* The fit saw only some rows. */
    const blitref_sampling all = blitref_sampling_of(sampling.box, true);
    if (blitref_composite_cost(composite, &fit.best, &all) >= blitref_composite_cost(composite, NULL, &all))
        return false;
    blitref_composite_insert(composite, fit.best.depth, &fit.best.instance);
    return true;
}

static bool is_seen(blitref_composite *composite, const blitref_insertion *trial) {
    return blitref_support_measure(composite, trial).shown > 0;
}

void blitref_correct_positions(blitref_sprite_search *search) {
    blitref_composite *composite = &search->composite;
    for (size_t depth = composite->count; depth-- > 0 && !blitref_search_exhausted(search);) {
        blitref_insertion now = {blitref_composite_take(composite, depth), depth}, nearby = now;
        blitref_instance_fit fit = blitref_instance_fit_start(composite, &now, 0);
        if (count_wrong(composite, &fit.sampling) > 0 && is_seen(composite, &now)) {
            blitref_sprite_extent extent;
            const bool found = now.instance.sprite && blitref_instance_upright(&now.instance) &&
                               blitref_propose_nearby(search, &now.instance, &extent);
            fit = blitref_instance_fit_start(composite, &now, (found ? 3 : 1) * ROUGH_MARGIN);
            if (found) {
                blitref_instance_place(&nearby.instance, &extent);
                blitref_instance_fit_offer(&fit, &nearby, false);
            }
            blitref_polish_pose(&fit, found ? 1 : 8, 1, false);
            /* One that is not there would slide off the screen, or behind another. */
            const blitref_support support = blitref_support_measure(composite, &fit.best);
            if (!found && 2 * support.right <= support.shown)
                fit.best = now;
        }
        blitref_composite_insert(composite, depth, &fit.best.instance);
    }
}

/* Frames of one animation, and letters of one font, are easily taken for one another. */
static void fit_sprite(const blitref_sprite_search *search, blitref_instance_fit *fit) {
    for (uint32_t id = 1; id <= search->sprite_count && fit->best.instance.sprite; id++) {
        const blitref_instance *now = &fit->best.instance, other = blitref_instance_of(search->scene, id);
        if (!search->wanted[id] || id == now->sprite || other.size[0] != now->size[0] ||
            other.size[1] != now->size[1])
            continue;
        blitref_insertion trial = fit->best;
        trial.instance.sprite = id;
        trial.instance.quad.texture = other.quad.texture;
        blitref_instance_fit_offer(fit, &trial, false);
    }
}

/* A key that was only guessed is listed after its sprite, and is kept only if it makes a difference. */
static void drop_needless_key(const blitref_sprite_search *search, blitref_instance_fit *fit) {
    const blitref_instance *now = &fit->best.instance;
    if (now->sprite < 2 ||
        blitref_scene_sprite(search->scene, now->sprite)->texture.key.kind == BLITREF_KEY_NONE)
        return;
    const blitref_instance other = blitref_instance_of(search->scene, now->sprite - 1);
    blitref_insertion trial = fit->best;
    trial.instance.sprite = other.sprite;
    trial.instance.quad.texture = other.quad.texture;
    const blitref_sampling all = blitref_sampling_of(fit->sampling.box, true);
    if (search->wanted[other.sprite] && other.size[0] == now->size[0] && other.size[1] == now->size[1] &&
        blitref_composite_cost(fit->composite, &trial, &all) <=
            blitref_composite_cost(fit->composite, &fit->best, &all))
        fit->best = trial;
}

/* What the user declared needs less support than what was found, and a fill has no edges of its own. */
static bool stays(blitref_composite *composite, const blitref_insertion *trial, bool was_seen, bool finally) {
    const blitref_support support = blitref_support_measure(composite, trial);
    if (trial->instance.element && (support.shown > 0 ? 2 * support.right >= support.shown : !was_seen))
        return true;
    return finally ? blitref_support_convincing(&support) : blitref_support_promising(&support);
}

static void improve(blitref_sprite_search *search, size_t depth, bool finally) {
    blitref_composite *composite = &search->composite;
    const blitref_insertion now = {blitref_composite_take(composite, depth), depth};
    const bool declared = now.instance.element != 0;
    blitref_instance_fit fit = blitref_instance_fit_start(composite, &now, margin_of(&now.instance));
    const bool settled = fit.cost == now.instance.settled_cost;
    const bool wrong = count_wrong(composite, &fit.sampling) > 0;
    const bool seen = !declared || is_seen(composite, &now);
    if (!settled && seen && (wrong || !declared) && !blitref_search_exhausted(search)) {
        blitref_fit_depth(&fit);
        if (wrong && !declared)
            fit_sprite(search, &fit);
        blitref_fit_color(&fit);
        refine(&fit, wrong || !blitref_instance_on_grid(&now.instance));
        if (declared)
            blitref_instance_fit_offer(&fit, &now, true);
    }
    if (!declared && (finally || !settled))
        blitref_prefer_plain_scale(&fit);
    if (finally && !declared)
        drop_needless_key(search, &fit);
    fit.best.instance.settled_cost = fit.cost;
    if ((settled && !finally) || stays(composite, &fit.best, seen, finally))
        blitref_composite_insert(composite, fit.best.depth, &fit.best.instance);
    else if (!now.instance.sprite)
        blitref_composite_insert(composite, depth, &now.instance);
}

void blitref_improve_instances(blitref_sprite_search *search, bool finally) {
    blitref_composite *composite = &search->composite;
    for (size_t i = 0; i < composite->count; i++)
        composite->items[i].visited = !composite->items[i].sprite && !composite->items[i].element; /* a bar */
    /* From the front, so that a wrong instance is gone before what it hides is judged. */
    for (size_t depth = composite->count; depth > 0 && composite->status == BLITREF_OK;) {
        if (composite->items[depth - 1].visited) {
            depth--;
            continue;
        }
        composite->items[depth - 1].visited = true;
        improve(search, depth - 1, finally);
        depth = depth < composite->count ? depth : composite->count;
    }
}
