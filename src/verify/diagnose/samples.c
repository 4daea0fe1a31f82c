#include "verify/diagnose/residual.h"

#include <string.h>

enum { ROUNDS = 24 };

blitref_point blitref_scatter(blitref_box box, uint32_t serial) {
    uint64_t bits = (serial + 1ULL) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    bits ^= bits >> 29;
    return (blitref_point){box.x + (int32_t)((bits >> 32) * (uint64_t)box.width >> 32),
                           box.y + (int32_t)((bits & UINT32_MAX) * (uint64_t)box.height >> 32)};
}

static bool holds(blitref_box box, blitref_point at) {
    return blitref_box_contains(box, (blitref_box){at.x, at.y, 1, 1});
}

static blitref_miss miss_at(const blitref_residual *residual, const blitref_sample_pixel *sample) {
    blitref_layer_stack *stack = &residual->checker->point;
    blitref_layer_stack_gather(stack, residual->trial_scene, (blitref_box){sample->at.x, sample->at.y, 1, 1});
    blitref_bounds bounds;
    residual->trial_scene->work += blitref_layer_stack_bounds(stack, sample->at.x, sample->at.y, &bounds) +
                                   (int64_t)residual->trial_scene->index.words / 16;
    return blitref_display_miss(&residual->trial_scene->display, &bounds, sample->seen);
}

static float off_middle_of(blitref_miss miss) {
    return (miss.from_middle[0] + miss.from_middle[1] + miss.from_middle[2]) / 4;
}

blitref_sample_pixel blitref_sample_take(const blitref_residual *residual, blitref_point at, float weight) {
    const blitref_observed *frame = residual->scan.frame;
    blitref_sample_pixel sample = {at, blitref_image_read(&frame->image, at.x, at.y),
                                   blitref_scan_slack(&residual->scan, at.x, at.y) + frame->loss.typical,
                                   weight};
    const blitref_miss miss = miss_at(residual, &sample);
    sample.cost_before = blitref_miss_cost(miss.levels - sample.slack);
    sample.off_middle_before = off_middle_of(miss);
    return sample;
}

void blitref_samples_add(blitref_samples *samples, blitref_residual *residual, blitref_point at,
                         float weight) {
    if (samples->count == BLITREF_MAX_SAMPLES)
        return;
    const blitref_sample_pixel sample = blitref_sample_take(residual, at, weight);
    samples->cost_before += sample.cost_before;
    memmove(samples->items + 1, samples->items, samples->count++ * sizeof sample);
    samples->items[0] = sample;
}

void blitref_samples_retake(blitref_samples *samples, const blitref_residual *residual) {
    samples->cost_before = 0;
    for (blitref_sample_pixel *sample = samples->items; sample < samples->items + samples->count; sample++) {
        *sample = blitref_sample_take(residual, sample->at, sample->weight);
        samples->cost_before += sample->cost_before;
    }
}

typedef struct stratum {
    blitref_point points[2 * ROUNDS];
    size_t count, per_round;
    double population;
} stratum;

static void offer(stratum *s, blitref_point at) {
    if (s->count < s->per_round * ROUNDS)
        s->points[s->count++] = at;
}

void blitref_samples_draw(blitref_samples *samples, blitref_residual *residual, blitref_box box) {
    const blitref_scope *scope = residual->scan.scope;
    stratum strata[3] = {{.per_round = 1}, {.per_round = 1}, {.per_round = 2}};
    stratum *right = &strata[0], *outside = &strata[1], *inside = &strata[2];
    for (size_t i = 0; i < residual->pool_count; i++) {
        stratum *s = holds(box, residual->pool[i]) ? inside : outside;
        s->population += (double)residual->tally.wrong / (double)residual->pool_count;
        offer(s, residual->pool[i]);
    }
    box = blitref_box_intersect(box, scope->box);
    right->population = fmax((double)blitref_box_area(box) - inside->population, 0);
    for (uint32_t serial = 0; serial < 4 * ROUNDS && !blitref_box_empty(box); serial++) {
        const blitref_point at = blitref_scatter(box, serial);
        if (!residual->misses[(ptrdiff_t)at.y * scope->width + at.x] && blitref_scope_sees(scope, at.x, at.y))
            offer(right, at);
    }
    samples->count = 0;
    samples->cost_before = 0;
    for (size_t round = ROUNDS; round-- > 0;)
        for (const stratum *s = strata; s < strata + BLITREF_COUNT(strata); s++)
            for (size_t i = round * s->per_round; i < (round + 1) * s->per_round && i < s->count; i++)
                blitref_samples_add(samples, residual, s->points[i],
                                    (float)(s->population / (double)s->count));
}

blitref_score blitref_samples_score(const blitref_samples *samples, size_t count, blitref_residual *residual,
                                    const blitref_mistake *mistake, float limit) {
    const blitref_box touched = blitref_trial_scene_try(residual->trial_scene, mistake);
    blitref_score score = {0};
    for (size_t i = 0; i < count && i < samples->count; i++) {
        const blitref_sample_pixel *sample = &samples->items[i];
        int32_t cost = sample->cost_before;
        float off_middle = sample->off_middle_before;
        if (holds(touched, sample->at)) {
            const blitref_miss miss = miss_at(residual, sample);
            cost = blitref_miss_cost(miss.levels - sample->slack);
            off_middle = off_middle_of(miss);
        }
        score.cost += cost;
        score.misfit += (float)cost + off_middle;
        score.gain += (float)(sample->cost_before - cost) * sample->weight;
        if (score.misfit > limit) {
            score = (blitref_score){INT64_MAX, INFINITY, 0};
            break;
        }
    }
    blitref_trial_scene_undo(residual->trial_scene);
    return score;
}
