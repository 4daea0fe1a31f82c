#include "verify/recording/judge/laws.h"

#include "base/array.h"
#include "verify/recording/judge/lab.h"

#include <stdlib.h>

enum { MAX_SUSPECTS = 8, FARTHEST_SHIFT = 60, SHIFT_SAMPLES = 8, SCREENED_CURVES = 5 };

typedef struct suspect {
    uint32_t element;
    double promise;
} suspect;

static blitref_status try_curves(blitref_lab *l, uint32_t element, size_t first, size_t end,
                                 blitref_error *err) {
    for (size_t c = first; c < end; c++)
        BLITREF_TRY(blitref_lab_try(l, (blitref_edit){element, .law = blitref_curves[c].shape},
                                    &blitref_curves[c], 0, err));
    return BLITREF_OK;
}

/* The tracker has followed either the element or the rest. With `followed` it is the rest that is moved. */
static blitref_status likely_shift(const blitref_lab *l, uint32_t element, bool followed, double *best,
                                   blitref_error *err) {
    double least = INFINITY;
    const size_t stride = (l->count + SHIFT_SAMPLES - 1) / SHIFT_SAMPLES;
    for (int step = 1; step <= 2 * FARTHEST_SHIFT; step++) {
        const int shift = step % 2 ? -(step + 1) / 2 : step / 2;
        double total = 0, cost;
        for (size_t i = stride / 2; i < l->count && total < least; i += stride, total += cost)
            BLITREF_TRY(blitref_lab_weigh(l, i,
                                          blitref_lab_time(l, i, l->usual_offset) - (followed ? shift : 0),
                                          &(blitref_edit){element, shift}, &cost, err));
        if (total < least) {
            least = total;
            *best = shift;
        }
    }
    return BLITREF_OK;
}

/* A recording most often starts at tick 0 and least often before it, and an element is more often late. */
static int oddness(const blitref_law_trial *shifted) {
    const double offset = shifted->offsets[0];
    return (offset == 0 ? 0 : offset > 0 ? 2 : 4) + (shifted->edit.clock_shift > 0);
}

/* With two elements, one being late looks like the other being early. Then the less odd reading wins. */
static blitref_status try_shifts(blitref_lab *l, const suspect *suspects, size_t count, blitref_error *err) {
    for (size_t i = 0; i < 2 * count; i++) {
        double shift = 0;
        const bool followed = i % 2;
        BLITREF_TRY(likely_shift(l, suspects[i / 2].element, followed, &shift, err));
        const blitref_law_trial before = l->best;
        const double bound = l->bound;
        if (before.edit.clock_shift != 0)
            l->bound = before.cost + l->slip_price / 2;
        BLITREF_TRY(blitref_lab_try(l, (blitref_edit){suspects[i / 2].element, shift}, NULL,
                                    followed ? -shift : 0, err));
        const bool tie = l->best.cost >= bound, likelier = oddness(&l->best) < oddness(&before);
        if (l->best.edit.element != before.edit.element)
            l->rival = !tie ? (blitref_edit){0} : likelier ? before.edit : l->best.edit;
        if (tie && !likelier) {
            l->best = before;
            l->bound = bound;
        }
    }
    return BLITREF_OK;
}

/* How much nearer to the samples an element can bring the picture by itself, if it moves at all. */
static blitref_status promise_of(const blitref_lab *l, uint32_t element, double *promise,
                                 blitref_error *err) {
    const blitref_edit edits[] = {{element, -2}, {element, 2}, {element, .law = blitref_curves[1].shape}};
    *promise = 0;
    for (size_t i = 0; i < l->count; i += (l->count + SHIFT_SAMPLES - 1) / SHIFT_SAMPLES) {
        const double t = blitref_lab_time(l, i, l->usual_offset);
        double plain, cost, gain = 0;
        BLITREF_TRY(blitref_lab_weigh(l, i, t, NULL, &plain, err));
        for (size_t e = 0; e < BLITREF_COUNT(edits); e++) {
            BLITREF_TRY(blitref_lab_weigh(l, i, t, &edits[e], &cost, err));
            gain = fmax(gain, cost < plain ? plain - cost : (cost - plain) / 1000);
        }
        *promise += gain;
    }
    return BLITREF_OK;
}

static blitref_status find_suspects(const blitref_lab *l, suspect suspects[MAX_SUSPECTS], size_t *count,
                                    blitref_error *err) {
    for (uint32_t id = 1; id <= blitref_scene_element_count(l->review->scene); id++) {
        const blitref_element_desc *element = blitref_scene_element(l->review->scene, id);
        suspect one = {id};
        if (element->key_count > 1 || element->kind == BLITREF_ELEMENT_GROUP)
            BLITREF_TRY(promise_of(l, id, &one.promise, err));
        /* Of equals the later comes first: a child before the group that only holds it. */
        if (one.promise != 0)
            BLITREF_RANK(suspects, *count, MAX_SUSPECTS, one, promise, >=);
    }
    return BLITREF_OK;
}

static blitref_status experiment(blitref_lab *l, blitref_error *err) {
    suspect suspects[MAX_SUSPECTS];
    size_t count = 0;
    BLITREF_TRY(find_suspects(l, suspects, &count, err));
    /* Noise makes the tracker waver, and no edit should get the credit for steadying it. */
    const double bound = l->bound;
    BLITREF_TRY(blitref_lab_try(l, (blitref_edit){0}, NULL, 0, err));
    if (l->bound < bound)
        l->tracked = l->best;
    if (count > 1)
        BLITREF_TRY(try_curves(l, 0, 1, SCREENED_CURVES, err));
    /* If one element does as well as all of them, it is the one. */
    if (l->best.curve)
        l->bound = l->best.cost + 1;
    for (size_t i = 0; i < count; i++)
        BLITREF_TRY(try_curves(l, suspects[i].element, 1, SCREENED_CURVES, err));
    if (count > 1)
        BLITREF_TRY(try_shifts(l, suspects, count, err));
    const blitref_law_trial shifted = l->best;
    for (int more = -1; more <= 1 && shifted.edit.clock_shift != 0; more += 2)
        if (shifted.edit.clock_shift + more != 0)
            BLITREF_TRY(blitref_lab_try(l,
                                        (blitref_edit){shifted.edit.element, shifted.edit.clock_shift + more},
                                        NULL, shifted.offsets[l->count / 2] - l->usual_offset, err));
    if (l->best.curve || !l->best.edit.element)
        BLITREF_TRY(try_curves(l, l->best.edit.element, SCREENED_CURVES,
                               l->best.curve ? BLITREF_CURVES : BLITREF_USUAL_CURVES, err));
    return BLITREF_OK;
}

/* A drop between two samples may not have been worth a slip, but it must not count against the pixels. */
static blitref_status polish(blitref_lab *l, blitref_error *err) {
    for (size_t i = 0; i < l->count; i++) {
        const double t = l->best.times[i];
        double least = INFINITY, cost;
        for (int step = 1; step <= 5; step++) {
            const int ticks = step % 2 ? step / 2 : -step / 2;
            BLITREF_TRY(blitref_lab_weigh(l, i, t + ticks, &l->best.edit, &cost, err));
            l->best.times[i] = cost < least ? t + ticks : l->best.times[i];
            least = fmin(least, cost);
        }
    }
    return BLITREF_OK;
}

/* That of the first sample, unless it lies in a hold and could be anywhere. */
static double starting_offset(const blitref_lab *l) {
    size_t i = 0;
    while (fabs(l->best.offsets[i] - l->best.offsets[l->count / 2]) > 2 * BLITREF_SPARE_OFFSETS)
        i++;
    return l->best.offsets[i];
}

/* Blocks of the samples that are wrong: as tracked, and by the best trial. Those kept whole count in full. */
static blitref_status count_wrong(const blitref_lab *l, int64_t wrong[2], blitref_error *err) {
    blitref_tracker *tracker = &l->review->tracker;
    for (size_t i = 0; i < l->count; i++)
        for (int edited = 0; edited < 2 && l->samples[i]->whole.pixels; edited++) {
            const blitref_kept *kept = l->samples[i];
            blitref_video_loss loss = tracker->loss;
            loss.frame = &kept->whole;
            loss.quantizer = kept->quantizer;
            BLITREF_TRY(blitref_view_paint(&tracker->whole, edited ? l->best.times[i] : kept->shown,
                                           edited ? &l->best.edit : NULL, err));
            wrong[edited] += blitref_loss_wrong_blocks(&loss, &tracker->whole.image);
        }
    return BLITREF_OK;
}

/* What the best trial brings clearly nearer to the probes, and what it takes clearly further. */
typedef struct moved {
    int64_t nearer, further;
} moved;

/* YUV smears the colour of what is thin, steadily enough to favour a wrong law, but not its brightness. */
typedef struct evidence {
    moved channels, brightness;
} evidence;

static bool convinces(moved m, int64_t least) {
    return m.nearer >= least && m.further <= m.nearer / 8;
}

/* Against the scene as it is, at those times. */
static blitref_status count_moved(const blitref_lab *l, const double *times, evidence *e,
                                  blitref_error *err) {
    blitref_tracker *tracker = &l->review->tracker;
    blitref_image *before = &tracker->frame_probe;
    const int clearly = blitref_clear_lead(tracker);
    *e = (evidence){0};
    for (size_t i = 0; i < l->count; i++) {
        BLITREF_TRY(blitref_view_paint(&tracker->probe, times[i], NULL, err));
        BLITREF_TRY(blitref_sample_frame(before, &tracker->probe.image, 1, err));
        BLITREF_TRY(blitref_view_paint(&tracker->probe, l->best.times[i], &l->best.edit, err));
        const blitref_image *seen = &l->samples[i]->probe, *after = &tracker->probe.image;
        const blitref_votes votes = blitref_vote(seen, before, after, clearly),
                            luma = blitref_vote_by_luma(seen, before, after, tracker->loss.matrix, clearly);
        e->channels = (moved){e->channels.nearer + votes.second, e->channels.further + votes.first};
        e->brightness = (moved){e->brightness.nearer + luma.second, e->brightness.further + luma.first};
    }
    return BLITREF_OK;
}

/* Whether the best trial is truer to the pixels, or keeps a steadier clock. `followed` is the tracker's own
 * reading, which may have fewer slips than the best one without an edit. */
typedef struct merits {
    bool truer, steadier;
} merits;

static blitref_status weigh_merits(const blitref_lab *l, const blitref_law_trial *followed, bool has_fault,
                                   merits *m, blitref_error *err) {
    const bool within_loss = l->review->tracker.lossy && !l->review->result->wrong_frames;
    const double shift = fabs(l->best.edit.clock_shift);
    evidence e;
    BLITREF_TRY(count_moved(l, l->tracked.times, &e, err));
    /* An encoder may keep a slow fade a tick behind. So a shift of one must also beat both clocks that it
     * joins. */
    const double *clocks[] = {l->best.times, followed->times};
    for (size_t i = 0; i < BLITREF_COUNT(clocks) && within_loss && shift == 1 && convinces(e.brightness, 8);
         i++)
        BLITREF_TRY(count_moved(l, clocks[i], &e, err));
    const bool shown = !within_loss || convinces(e.brightness, 8);
    const bool denied = e.channels.further > e.channels.nearer + 8 ||
                        (within_loss && e.brightness.further > e.brightness.nearer);
    const int32_t saved =
        (shown ? l->tracked.slips : blitref_min(followed->slips, l->tracked.slips)) - l->best.slips;
    m->truer = shown && convinces(e.channels, 24) && saved >= -1;
    m->steadier = !denied && (l->best.curve ? saved >= 3 && l->best.slips <= saved
                                            : shift >= 3 && saved >= (has_fault ? 1 : 2));
    return BLITREF_OK;
}

static blitref_status find_law_near(blitref_review *review, const blitref_clock_reading *reading,
                                    double offset, blitref_law_found *law, blitref_error *err) {
    blitref_lab l = {review, review->samples.all, review->samples.count, offset};
    *law = (blitref_law_found){.offset = NAN};
    BLITREF_TRY(blitref_lab_start(&l, err));
    const blitref_law_trial followed = l.tracked;
    if (l.count > 2)
        BLITREF_TRY(experiment(&l, err));
    if (!l.best.curve && !l.best.edit.element)
        return BLITREF_OK;
    merits m;
    BLITREF_TRY(polish(&l, err));
    BLITREF_TRY(weigh_merits(&l, &followed, reading->fault_ticks != 0, &m, err));
    if (!m.truer && !m.steadier)
        return BLITREF_OK;
    int64_t wrong[2] = {0};
    BLITREF_TRY(count_wrong(&l, wrong, err));
    const double explained = wrong[0] ? fmax(0, 1 - (double)wrong[1] / (double)wrong[0]) : 1;
    const bool complete =
        wrong[0] ? explained >= 0.9
                 : wrong[1] == 0 && (review->tracker.lossy || !review->result->wrong_frames || m.truer);
    *law = (blitref_law_found){true,     complete, l.best.edit, l.rival, l.best.curve, starting_offset(&l),
                               explained};
    return BLITREF_OK;
}

/* Frames under another law may have been placed anywhere, and most recordings start near tick 0. */
blitref_status blitref_find_law(blitref_review *review, const blitref_clock_reading *reading,
                                blitref_law_found *law, blitref_error *err) {
    BLITREF_TRY(find_law_near(review, reading, round(reading->usual_offset), law, err));
    if (law->complete || !(review->result->wrong_frames || reading->uneven) ||
        fabs(reading->usual_offset) <= 2 * BLITREF_SPARE_OFFSETS)
        return BLITREF_OK;
    blitref_law_found early;
    BLITREF_TRY(find_law_near(review, reading, 0, &early, err));
    *law = early.complete || early.explained > law->explained ? early : *law;
    return BLITREF_OK;
}
