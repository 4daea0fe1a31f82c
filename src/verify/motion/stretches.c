/* A capture's motion laid over its scene's: which frozen runs are declared, and which ramps lack states. */
#include "base/array.h"
#include "blitref/motion.h"

#include <math.h>
#include <stdlib.h>

/* A shorter frozen run is a slow ramp's rounding. */
enum { SHORTEST_HOLD = 4, RUNS_TRIED = 6, LONGEST_STEP = 16 };

/* Ticks here count from the scene's first measured frame. */
typedef struct overlay {
    const blitref_motion *scene, *capture;
    double offset;
    double step; /* ticks from one of the capture's changes to the next, as a rule */
} overlay;

static double tick_of(const overlay *o, int64_t frame) {
    return o->offset +
           (o->capture->each[frame].seconds - o->capture->each[0].seconds) * o->scene->source.rate;
}

static bool capture_moves(const overlay *o, int64_t frame) {
    return o->capture->each[frame].state != o->capture->each[frame - 1].state;
}

static uint32_t state_at(const overlay *o, double tick) {
    return o->scene->each[(int64_t)fmax(0, fmin(floor(tick + 0.5), (double)(o->scene->frames - 1)))].state;
}

static double usual_step(const overlay *o) {
    int64_t counts[LONGEST_STEP + 1] = {0}, last = 0, usual = 1;
    for (int64_t i = 1; i < o->capture->frames; i++) {
        if (!capture_moves(o, i))
            continue;
        const double ticks = round(tick_of(o, i) - tick_of(o, last));
        if (last > 0 && ticks >= 1 && ticks <= LONGEST_STEP && ++counts[(int)ticks] > counts[usual])
            usual = (int)ticks;
        last = i;
    }
    return (double)usual;
}

/* Frames where one moves and the other does not, though the capture may follow a step behind. */
static int64_t disagreement(const overlay *o) {
    int64_t count = 0, last = 0;
    for (int64_t i = 1; i < o->capture->frames; i++) {
        const double tick = tick_of(o, i), before = fmin(tick_of(o, i - 1), tick - o->step);
        const bool due = state_at(o, before) != state_at(o, tick);
        if (capture_moves(o, i)) {
            count += !due;
            last = i;
        } else {
            count += state_at(o, tick - o->step + 1) != state_at(o, tick_of(o, last)) &&
                     state_at(o, before) != state_at(o, before + 1) && tick - tick_of(o, last) >= o->step;
        }
    }
    return count;
}

/* Fills `longest` with the longest runs, and NULL past the last. */
static void longest_runs(const blitref_motion *motion, const blitref_frozen_run *longest[RUNS_TRIED]) {
    for (size_t i = 0; i < motion->frozen_count; i++) {
        const blitref_frozen_run *run = &motion->frozen[i];
        for (int at = 0; at < RUNS_TRIED && run; at++)
            if (!longest[at] || run->seconds > longest[at]->seconds) {
                const blitref_frozen_run *moved = longest[at];
                longest[at] = run;
                run = moved;
            }
    }
}

static void try_offset(overlay *best, int64_t *least, double offset) {
    overlay tried = *best;
    tried.offset = round(offset);
    const int64_t count = disagreement(&tried);
    if (count < *least || (count == *least && fabs(tried.offset) < fabs(best->offset))) {
        *best = tried;
        *least = count;
    }
}

/* Tries each end of each long frozen run against the same end of each long hold. */
static void find_offset(overlay *o) {
    const blitref_frozen_run *holds[RUNS_TRIED] = {0}, *runs[RUNS_TRIED] = {0};
    longest_runs(o->scene, holds);
    longest_runs(o->capture, runs);
    int64_t least = disagreement(o);
    const double rate = o->scene->source.rate;
    for (int h = 0; h < RUNS_TRIED && holds[h]; h++)
        for (int r = 0; r < RUNS_TRIED && runs[r]; r++) {
            const double starts =
                (double)holds[h]->first - (runs[r]->start - o->capture->each[0].seconds) * rate;
            try_offset(o, &least, starts);
            try_offset(o, &least, starts + (holds[h]->seconds - runs[r]->seconds) * rate);
        }
}

/* `run` moves on through the capture's frozen runs from call to call. */
static void judge_hold(const overlay *o, blitref_stretch *hold, size_t *run) {
    const blitref_motion *capture = o->capture;
    const double rate = o->scene->source.rate, end = tick_of(o, 0) + capture->seconds * rate;
    const double first = fmax(hold->first, tick_of(o, 0)), last = fmin(hold->last + 1, end);
    double most = 0;
    for (size_t i = *run; i < capture->frozen_count && tick_of(o, capture->frozen[i].first) < last;
         *run = i++) {
        const double from = tick_of(o, capture->frozen[i].first),
                     to = from + capture->frozen[i].seconds * rate;
        if (fmin(to, last) - fmax(from, first) <= most)
            continue;
        most = fmin(to, last) - fmax(from, first);
        hold->frozen = (int64_t)i;
        hold->shown_seconds = capture->frozen[i].seconds;
        /* A recording may start before the timeline and go on after it. */
        hold->right =
            (fabs(from - first) <= o->step || (hold->first == 0 && from < 0)) &&
            (fabs(to - last) <= o->step || (hold->last + 1 == (double)o->scene->frames && to > last));
    }
    hold->right |= last - first <= 2 * o->step && hold->frozen < 0;
}

/* Likewise `frame`. A change that comes up to a step late is still the ramp's. */
static void judge_ramp(const overlay *o, blitref_stretch *ramp, int64_t *frame) {
    while (*frame < o->capture->frames && tick_of(o, *frame) < ramp->first + 0.5)
        ++*frame;
    for (int64_t i = *frame; i < o->capture->frames && tick_of(o, i) < ramp->last + o->step - 0.5; i++) {
        ramp->declared += state_at(o, tick_of(o, i - 1)) != state_at(o, fmin(tick_of(o, i), ramp->last));
        ramp->shown += capture_moves(o, i);
    }
    ramp->right = 2 * ramp->shown >= ramp->declared;
}

static blitref_status add(const overlay *o, blitref_stretches *list, size_t *capacity, bool hold,
                          int64_t first, int64_t last, blitref_error *err) {
    if (last <= first || (double)last <= tick_of(o, 0) || (double)first >= tick_of(o, o->capture->frames - 1))
        return BLITREF_OK;
    BLITREF_TRY(blitref_reserve(&list->items, sizeof *list->items, capacity, list->count + 1, err));
    list->items[list->count++] =
        (blitref_stretch){hold, (double)first, (double)last,
                          (double)(last - first + hold) / o->scene->source.rate, .frozen = -1};
    return BLITREF_OK;
}

static blitref_status list_stretches(const overlay *o, blitref_stretches *list, blitref_error *err) {
    size_t capacity = 0;
    int64_t reached = 0;
    for (size_t i = 0; i < o->scene->frozen_count; i++) {
        const blitref_frozen_run *run = &o->scene->frozen[i];
        if (run->count < SHORTEST_HOLD)
            continue;
        BLITREF_TRY(add(o, list, &capacity, false, reached, run->first, err));
        reached = run->first + run->count - 1;
        BLITREF_TRY(add(o, list, &capacity, true, run->first, reached, err));
    }
    return add(o, list, &capacity, false, reached, o->scene->frames - 1, err);
}

blitref_status blitref_compare_motion(const blitref_motion *scene, const blitref_motion *capture,
                                      blitref_stretches *stretches, blitref_error *err) {
    *stretches = (blitref_stretches){0};
    if (scene->frames < 1 || capture->frames < 1)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a motion to compare has no frames");
    overlay o = {scene, capture};
    o.step = usual_step(&o);
    find_offset(&o);
    const blitref_status status = list_stretches(&o, stretches, err);
    if (status != BLITREF_OK) {
        blitref_stretches_free(stretches);
        return status;
    }
    size_t run = 0;
    int64_t frame = 1;
    for (blitref_stretch *s = stretches->items; s && s < stretches->items + stretches->count; s++) {
        if (s->hold)
            judge_hold(&o, s, &run);
        else
            judge_ramp(&o, s, &frame);
        s->first += (double)scene->first_index;
        s->last += (double)scene->first_index;
    }
    stretches->offset = o.offset + (double)scene->first_index;
    return BLITREF_OK;
}

void blitref_stretches_free(blitref_stretches *stretches) {
    if (!stretches)
        return;
    free(stretches->items);
    *stretches = (blitref_stretches){0};
}
