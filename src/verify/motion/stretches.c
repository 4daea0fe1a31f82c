/* A capture's motion laid over its scene's: which frozen runs are declared, and which ramps lack states. */
#include "verify/motion/stretches.h"
#include "base/array.h"
#include "blitref/motion.h"
#include "verify/align/aligner.h"

#include <math.h>
#include <stdlib.h>

/* A shorter frozen run is a slow ramp's rounding. */
enum { SHORTEST_HOLD = 4, HOLDS_TRIED = 64, CLOCKS_TRIED = 16, LONGEST_STEP = 16 };

/* Whether a frame moves says little, so it takes two or three that disagree to make a path slip. */
static const double evidence_weight = 0.05;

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

/* One frame of the capture, in whole ticks since its first. */
typedef struct moment {
    const overlay *overlay;
    int64_t frame;
    double elapsed;
    double since_frame, since_move; /* ticks since the frame before, and since the change before */
    bool moves;
} moment;

static double elapsed_at(const overlay *o, int64_t frame) {
    const double seconds = o->capture->each[frame].seconds - o->capture->each[0].seconds;
    return round(fmin(seconds * o->scene->source.rate, BLITREF_MAX_TICK));
}

/* False after the last frame. */
static bool advance(moment *m) {
    if (++m->frame == m->overlay->capture->frames)
        return false;
    m->since_frame = elapsed_at(m->overlay, m->frame) - m->elapsed;
    m->since_move = (m->moves ? 0 : m->since_move) + m->since_frame;
    m->elapsed += m->since_frame;
    m->moves = capture_moves(m->overlay, m->frame);
    return true;
}

/* Whether one moves at that tick and the other does not, though the capture may follow a step behind. */
static bool disagrees(const moment *m, double tick) {
    const overlay *o = m->overlay;
    const double before = tick - fmax(m->since_frame, o->step);
    if (m->moves)
        return state_at(o, before) == state_at(o, tick);
    return m->since_move >= o->step && state_at(o, before) != state_at(o, before + 1) &&
           state_at(o, tick - o->step + 1) != state_at(o, tick - m->since_move);
}

/* A path may wait on tick 0 for nothing, so it must not hide a ramp there. */
static double cost_at(void *context, int64_t tick) {
    const moment *m = context;
    return tick == 0 && m->moves ? 1 : disagrees(m, (double)tick) ? evidence_weight : 0;
}

typedef struct candidate {
    double tick, misfit;
} candidate;

/* The starts, or else the ends, of the holds that are most nearly as long as a frozen run. Of equal ones,
 * those nearest to tick `due` come first. */
static size_t like_holds(const overlay *o, double ticks, bool starts, double due,
                         blitref_run runs[HOLDS_TRIED]) {
    candidate best[HOLDS_TRIED];
    size_t count = 0;
    for (size_t i = 0; i < o->scene->frozen_count; i++) {
        const blitref_frozen_run *hold = &o->scene->frozen[i];
        const double tick = (double)(hold->first + (starts ? 0 : hold->count));
        const candidate one = {tick, fabs((double)hold->count - ticks) + fabs(tick - due) / BLITREF_MAX_TICK};
        if (hold->count >= SHORTEST_HOLD)
            BLITREF_RANK(best, count, HOLDS_TRIED, one, misfit, <);
    }
    for (size_t i = 0; i < count; i++)
        runs[i] = (blitref_run){(int64_t)best[i].tick, (int64_t)best[i].tick};
    return count;
}

/* The length in ticks of a frozen run that may be a hold, and otherwise 0. */
static double as_hold(const overlay *o, const blitref_frozen_run *run) {
    const double ticks = round(run->seconds * o->scene->source.rate);
    return ticks > o->step && ticks >= SHORTEST_HOLD ? ticks : 0;
}

/* A path starts at tick 0, or as far before a hold as the capture does before its first. */
static size_t list_starts(const overlay *o, blitref_run runs[HOLDS_TRIED + 1]) {
    size_t first = 0, count = 0;
    while (first < o->capture->frozen_count && as_hold(o, &o->capture->frozen[first]) == 0)
        first++;
    if (first < o->capture->frozen_count) {
        const blitref_frozen_run *run = &o->capture->frozen[first];
        const int64_t before = (int64_t)elapsed_at(o, run->first);
        const size_t holds = like_holds(o, as_hold(o, run), true, (double)before, runs);
        for (size_t i = 0; i < holds; i++)
            if (runs[i].first > before)
                runs[count++] = (blitref_run){runs[i].first - before, runs[i].first - before};
    }
    runs[count] = (blitref_run){0, 0};
    return count + 1;
}

/* Where a frozen run starts or ends, a path may slip to the same end of a hold. */
static blitref_status follow(const overlay *o, blitref_aligner *aligner, blitref_error *err) {
    blitref_run runs[HOLDS_TRIED + 1];
    moment m = {o};
    BLITREF_TRY(
        blitref_aligner_add(aligner, &(blitref_evidence){0, cost_at, &m, runs, list_starts(o, runs)}, err));
    for (size_t next = 0; advance(&m);) {
        blitref_evidence evidence = {m.elapsed, cost_at, &m, runs};
        if (next < o->capture->frozen_count) {
            const blitref_frozen_run *run = &o->capture->frozen[next];
            const bool starts = m.frame == run->first, ends = m.frame == run->first + run->count;
            const double due = blitref_aligner_offset(aligner) + m.elapsed;
            if ((starts || ends) && as_hold(o, run) > 0)
                evidence.run_count = like_holds(o, as_hold(o, run), starts, due, runs);
            next += ends;
        }
        BLITREF_TRY(blitref_aligner_add(aligner, &evidence, err));
    }
    return BLITREF_OK;
}

/* Holds are measured on one clock, so that a wrong one shows. A path may keep a wrong clock until it meets a
 * hold, so its longest segments are each held against the whole capture. */
static void choose_clock(overlay *o, const blitref_path *path) {
    struct clock {
        double offset;
        int64_t frames;
    } longest[CLOCKS_TRIED];
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i++) {
        const int64_t end = i + 1 < path->count ? path->segments[i + 1].first : o->capture->frames;
        const struct clock one = {path->segments[i].offset, end - path->segments[i].first};
        BLITREF_RANK(longest, kept, CLOCKS_TRIED, one, frames, >);
    }
    int64_t least = INT64_MAX;
    for (const struct clock *c = longest; c < longest + kept; c++) {
        int64_t count = 0;
        for (moment m = {o}; advance(&m);)
            count += disagrees(&m, c->offset + m.elapsed);
        if (count < least || (count == least && fabs(c->offset) < fabs(o->offset))) {
            least = count;
            o->offset = c->offset;
        }
    }
}

static blitref_status find_offset(overlay *o, blitref_error *err) {
    blitref_aligner *aligner = NULL;
    BLITREF_TRY(blitref_aligner_create(&aligner, err));
    blitref_path path = {0};
    blitref_status status = follow(o, aligner, err);
    if (status == BLITREF_OK)
        status = blitref_aligner_path(aligner, &path, err);
    if (status == BLITREF_OK)
        choose_clock(o, &path);
    free(path.segments);
    blitref_aligner_free(aligner);
    return status;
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
    BLITREF_TRY(find_offset(&o, err));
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
