#include "verify/recording/judge/stills.h"

#include <stdlib.h>

enum { CLOCKS = 7, ALTERNATIVES = 4, FARTHEST_DRAG = 4, SLACK = 2 /* ticks */ };

typedef struct bench {
    blitref_review *review;
    const blitref_kept *kept[BLITREF_WHOLE_POOL + 1]; /* the worst first */
    size_t count;
    blitref_video_loss loss;
} bench;

typedef struct score {
    size_t passed;
    int64_t wrong_pixels;
    size_t freedoms; /* two for each mistake, and one more if it has fitted numbers */
    size_t moved;    /* frames that pass only at a tick beside their own */
} score;

/* The time of a frame by one clock or, with an offset of NaN, its own. */
static double time_of(const blitref_review *review, const blitref_kept *kept, double offset) {
    return isnan(offset) ? kept->shown : offset + blitref_elapsed(review, kept->frame);
}

/* `t` itself, then the whole ticks around it, the nearest first. */
static double beside(double t, int step) {
    const int ticks = step % 2 ? -(step / 2) : step / 2;
    return step == 0 ? t : round(t) + ticks;
}

static blitref_observed observe(bench *b, const blitref_kept *kept) {
    b->loss.frame = &kept->whole;
    b->loss.quantizer = kept->quantizer;
    return b->review->tracker.lossy ? blitref_loss_observed(&b->loss) : (blitref_observed){kept->whole};
}

static size_t group_count(const blitref_causes *causes) {
    size_t count = 0;
    while (count < causes->count && count < BLITREF_MAX_MISTAKES && causes->items[count].mistake) {
        for (size_t earlier = 0; earlier < count; earlier++)
            if (causes->items[earlier].group == causes->items[count].group)
                return count;
        count++;
    }
    return count;
}

static blitref_status try_causes(bench *b, const blitref_causes *causes, double offset, score *result,
                                 blitref_error *err) {
    *result = (score){0};
    for (size_t i = 0; i < group_count(causes); i++)
        result->freedoms += causes->items[i].amount_count ? 3 : 2;
    for (size_t i = 0; i < b->count; i++) {
        const blitref_observed observed = observe(b, b->kept[i]);
        /* A wrong element drags a frame's time, and a drop moves it from the one clock. */
        const double t = time_of(b->review, b->kept[i], offset);
        blitref_check check = {0};
        int64_t least = INT64_MAX;
        for (int step = 0; step <= 2 * SLACK + 1 && !check.passed; step++) {
            const double tried = beside(t, step);
            if (step > 0 && tried == t)
                continue;
            BLITREF_TRY(
                blitref_check_causes(b->review->tracker.checker, &observed, tried, causes, &check, err));
            least = check.wrong_pixels < least ? check.wrong_pixels : least;
            result->moved += check.passed && step > 0;
        }
        result->passed += check.passed;
        result->wrong_pixels += least;
    }
    return BLITREF_OK;
}

static bool better(score a, score b) {
    if (a.passed != b.passed)
        return a.passed > b.passed;
    if (a.wrong_pixels || b.wrong_pixels)
        return 10 * a.wrong_pixels < 9 * b.wrong_pixels;
    return a.freedoms != b.freedoms ? a.freedoms < b.freedoms : a.moved < b.moved;
}

/* That the whole frame is early or late says only that its time was guessed wrong. */
static bool is_mistimed(const blitref_cause *cause) {
    return cause->kind == BLITREF_CAUSE_CLOCK && !cause->element;
}

static void exchange(blitref_cause *a, blitref_cause *b) {
    const blitref_cause moved = *a;
    *a = *b;
    *b = moved;
}

/* Of causes that gave the same pixels in one frame, puts first the one that does best in all. */
static blitref_status choose_among_equals(bench *b, blitref_causes *causes, double offset, score *best,
                                          blitref_error *err) {
    BLITREF_TRY(try_causes(b, causes, offset, best, err));
    for (size_t i = 1, tried = 0;
         i < causes->count && tried < ALTERNATIVES && (best->passed < b->count || best->moved); i++) {
        size_t first = 0;
        while (causes->items[first].group != causes->items[i].group)
            first++;
        if (first == i || !causes->items[i].mistake || is_mistimed(&causes->items[i]))
            continue;
        tried++;
        score other;
        exchange(&causes->items[first], &causes->items[i]);
        BLITREF_TRY(try_causes(b, causes, offset, &other, err));
        if (better(other, *best))
            *best = other;
        else
            exchange(&causes->items[first], &causes->items[i]);
    }
    return BLITREF_OK;
}

/* Frames that pass as they are must not be put wrong: a stall at some alpha is not that alpha throughout. */
static blitref_status spares_the_rest(const bench *b, const blitref_causes *causes, double offset,
                                      bool *spares, blitref_error *err) {
    blitref_tracker *tracker = &b->review->tracker;
    const blitref_kept_frames *samples = &b->review->samples;
    *spares = true;
    for (size_t i = 0; *spares && i < samples->count; i++) {
        const blitref_kept *kept = samples->all[i];
        *spares = false;
        for (int step = 0; step <= 2 * SLACK + 1 && !*spares; step++) {
            BLITREF_TRY(blitref_draw_causes(b->review->scene, beside(time_of(b->review, kept, offset), step),
                                            causes->items, group_count(causes), &tracker->frame, err));
            BLITREF_TRY(
                blitref_sample_frame(&tracker->frame_probe, &tracker->frame, tracker->probe.pitch, err));
            const blitref_video_loss loss = {&kept->probe, kept->quantizer, tracker->loss.matrix};
            *spares = blitref_loss_wrong_blocks(&loss, &tracker->frame_probe) == 0;
        }
    }
    return BLITREF_OK;
}

/* A mistake drags a frame's time, and what then seems late is blamed as well. So with several causes the
 * time is found again with each alone, and the frame is diagnosed there. */
static blitref_status diagnose_in_time(bench *b, const blitref_kept *kept, double t, blitref_causes *causes,
                                       blitref_error *err) {
    const blitref_observed observed = observe(b, kept);
    blitref_checker *checker = b->review->tracker.checker;
    BLITREF_TRY(blitref_diagnose(checker, &observed, t, causes, err));
    const size_t groups = group_count(causes);
    if (groups == 0 || (groups == 1 && causes->items[causes->count - 1].mistake))
        return BLITREF_OK;
    double best = t;
    int64_t least = INT64_MAX;
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; i < groups; i++)
        for (int step = 0; step <= 2 * FARTHEST_DRAG + 1 && status == BLITREF_OK && least > 0; step++) {
            blitref_check check = {0};
            status = blitref_check_causes(checker, &observed, beside(t, step),
                                          &(blitref_causes){&causes->items[i], 1}, &check, err);
            best = check.wrong_pixels < least ? beside(t, step) : best;
            least = check.wrong_pixels < least ? check.wrong_pixels : least;
        }
    if (status == BLITREF_OK && best == t)
        return BLITREF_OK;
    blitref_causes_free(causes);
    return status == BLITREF_OK ? blitref_diagnose(checker, &observed, best, causes, err) : status;
}

/* A mistake can put the whole recording at the wrong tick. If the diagnosis says so, `offset` is corrected.
 */
static blitref_status diagnose_by_clock(bench *b, const blitref_kept *kept, double *offset,
                                        blitref_causes *causes, blitref_error *err) {
    const double t = time_of(b->review, kept, *offset);
    BLITREF_TRY(diagnose_in_time(b, kept, t, causes, err));
    for (size_t i = 0; group_count(causes) > 1 && i < causes->count; i++)
        if (is_mistimed(&causes->items[i])) {
            const double corrected = round(t + causes->items[i].amounts[0]);
            *offset = corrected - blitref_elapsed(b->review, kept->frame);
            blitref_causes_free(causes);
            return diagnose_in_time(b, kept, corrected, causes, err);
        }
    return BLITREF_OK;
}

static blitref_status diagnose(bench *b, const blitref_kept *kept, double offset, blitref_stills_found *found,
                               score *best, blitref_error *err) {
    blitref_causes causes;
    BLITREF_TRY(diagnose_by_clock(b, kept, &offset, &causes, err));
    score result = {0};
    bool usable = causes.count > 0;
    for (size_t i = 0; i < group_count(&causes); i++)
        usable &= !is_mistimed(&causes.items[i]);
    blitref_status status = usable ? choose_among_equals(b, &causes, offset, &result, err) : BLITREF_OK;
    usable &= !found->causes.count || better(result, *best);
    if (status == BLITREF_OK && usable && !b->review->result->wrong_frames)
        status = spares_the_rest(b, &causes, offset, &usable, err);
    if (status == BLITREF_OK && usable) {
        blitref_causes_free(&found->causes);
        *found = (blitref_stills_found){causes, result.passed == b->count, offset, true};
        *best = result;
    } else {
        blitref_causes_free(&causes);
    }
    return status;
}

static bool tried_already(const bench *b, const double *offsets, size_t by) {
    bool tried = by > 0 && isnan(offsets[by]);
    for (size_t earlier = 0; earlier < by && !tried; earlier++) {
        tried = true;
        for (size_t i = 0; i < b->count; i++)
            tried &= time_of(b->review, b->kept[i], offsets[earlier]) ==
                     time_of(b->review, b->kept[i], offsets[by]);
    }
    return tried;
}

/* Whether a reading that accounts for every frame is plain enough to stop at. */
static bool settled(score best, size_t round, size_t by) {
    return best.freedoms == 2 && (!best.moved || by > 1 || round > 0);
}

static size_t clocks_worth_trying(const blitref_stills_found *found, score best, size_t round) {
    if (found->complete && (round > 0 || best.freedoms == 3))
        return 2;
    return round > 0 ? 3 : CLOCKS;
}

blitref_status blitref_find_stills(blitref_review *review, const blitref_clock_reading *reading,
                                   double offset, blitref_stills_found *found, blitref_error *err) {
    bench b = {review, .loss = review->tracker.loss};
    for (size_t i = 0; i < review->samples.count; i++) {
        const blitref_kept *kept = review->samples.all[i];
        if (!kept->whole.pixels)
            continue;
        b.kept[b.count++] = b.kept[0];
        b.kept[kept == &review->samples.worst || b.count == 1 ? 0 : b.count - 1] = kept;
    }
    /* A wrong picture can drag each frame's own time with it, so a few steady clocks are tried as well. */
    const double offsets[CLOCKS] = {
        NAN, round(reading->usual_offset),     round(review->result->frames[0].t), offset,
        0,   round(reading->usual_offset) + 1, round(reading->usual_offset) - 1};
    score best = {0};
    found->tried = true;
    /* The worst frame, one from the middle, and an early one, which no slip has yet moved from the clock. */
    const size_t frames[] = {0, (b.count + 1) / 2, 1};
    for (size_t round = 0; round < (found->complete ? 2 : BLITREF_COUNT(frames)) && round < b.count; round++)
        for (size_t by = 0; by < clocks_worth_trying(found, best, round); by++)
            if (!(found->complete && settled(best, round, by)) && !tried_already(&b, offsets, by))
                BLITREF_TRY(diagnose(&b, b.kept[frames[round]], offsets[by], found, &best, err));
    /* If the slips are many and one clock does as well, they were the mistake's doing. */
    if (found->causes.count && isnan(found->offset) && reading->uneven && !reading->lacks_states &&
        !tried_already(&b, offsets, 1)) {
        score steady;
        BLITREF_TRY(try_causes(&b, &found->causes, offsets[1], &steady, err));
        found->offset = better(best, steady) ? NAN : offsets[1];
    }
    return BLITREF_OK;
}
