#include "verify/align/pairing.h"

#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/source/source.h"
#include "verify/align/aligner.h"
#include "verify/median.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Frames of the reference that are searched each way around the one that is due, and for the usual
 * difference. */
enum { NEARBY = 256, CHECKED = 256, ROUNDS = 2 };

/* Sketches are rough, so it takes two frames that fit better elsewhere, or one that is equal there, to slip.
 */
static const double evidence_weight = 0.16;

typedef struct pairing {
    const blitref_sketches *reference, *capture;
    double scale;               /* the distance from a frame to the next that differs, as a rule */
    float bias[BLITREF_SKETCH]; /* what the two differ by in every frame, as after a lossy encoder */
    size_t frame;               /* of the capture, at hand */
    blitref_run *run_of;        /* for each frame of the reference, those around it that are equal */
} pairing;

static void add_sums(const blitref_blocks *blocks, float *sums) {
    uint32_t signs = 1;
    for (size_t i = 0; i < blocks->count; i++) {
        signs = signs * 1664525 + 1013904223;
        for (int k = 0; k < BLITREF_SKETCH; k++)
            sums[k] += (float)((int)(signs >> (31 - k) & 1) * 2 - 1) * blocks->means[i];
    }
}

static blitref_status sketch_all(blitref_source *source, const blitref_progress *progress,
                                 blitref_blocks *blocks, blitref_sketches *sketches, blitref_error *err) {
    for (;;) {
        blitref_stored_frame stored = {0};
        BLITREF_TRY(blitref_source_read(source, &stored.frame, err));
        sketches->source = blitref_source_describe(source);
        if (!stored.frame.image.width)
            return BLITREF_OK;
        BLITREF_TRY(BLITREF_RESERVE(sketches->frames, sketches->capacity, sketches->count + 1, err));
        sketches->first_index = stored.frame.index - (int64_t)sketches->count;
        const blitref_box all = blitref_image_box(&stored.frame.image);
        blitref_frame_sketch *sketch = &sketches->frames[sketches->count++];
        *sketch = (blitref_frame_sketch){stored.frame.seconds, blitref_frame_hash(&stored, all)};
        if (sketches->count > 1 && sketch[-1].hash == sketch->hash) {
            memcpy(sketch->sums, sketch[-1].sums, sizeof sketch->sums);
        } else {
            BLITREF_TRY(blitref_blocks_measure(blocks, &stored, all, err));
            add_sums(blocks, sketch->sums);
        }
        BLITREF_TRY(blitref_progress_report(progress, (int64_t)sketches->count,
                                            sketches->source.expected_frames, err));
    }
}

blitref_status blitref_sketch_source(blitref_source *source, const blitref_progress *progress,
                                     blitref_sketches *sketches, blitref_error *err) {
    blitref_blocks blocks = {0};
    const blitref_status status = sketch_all(source, progress, &blocks, sketches, err);
    free(blocks.means);
    return status;
}

static double distance(const blitref_frame_sketch *a, const blitref_frame_sketch *b, const float *bias) {
    float squares = 0;
    for (int k = 0; k < BLITREF_SKETCH; k++) {
        const float apart = b->sums[k] - a->sums[k] - (bias ? bias[k] : 0);
        squares += apart * apart;
    }
    return sqrtf(squares);
}

/* Before its first frame and after its last, the reference is taken to stand still. */
static double cost_at(void *context, int64_t partner) {
    const pairing *p = context;
    const blitref_frame_sketch *a =
        &p->reference->frames[blitref_clamp(partner, 0, (int32_t)p->reference->count - 1)];
    const blitref_frame_sketch *b = &p->capture->frames[p->frame];
    const double apart = distance(a, b, p->bias);
    return a->hash == b->hash ? 0 : evidence_weight * (1 + apart / (apart + p->scale));
}

static void prepare(pairing *p) {
    const blitref_frame_sketch *a = p->reference->frames;
    const int64_t count = (int64_t)p->reference->count;
    double logs = 0, changes = 0;
    for (int64_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && a[end].hash == a[first].hash)
            end++;
        for (int64_t i = first; i < end; i++)
            p->run_of[i] = (blitref_run){first, end - 1};
        logs += end < count ? log(1 + distance(&a[end], &a[first], NULL)) : 0;
        changes += end < count;
    }
    p->scale = changes > 0 ? exp(logs / changes) : 1;
}

static double elapsed_at(const pairing *p, size_t frame) {
    const blitref_frame_sketch *b = p->capture->frames;
    return round(fmin((b[frame].seconds - b[0].seconds) * p->reference->source.rate, BLITREF_MAX_TICK));
}

typedef struct candidate {
    blitref_run run;
    double cost;
} candidate;

/* The pictures among those frames of the reference that fit best: any that are equal, and a few more. */
static size_t best_runs(pairing *p, int64_t first, int64_t last, blitref_run runs[BLITREF_MAX_RUNS]) {
    enum { FEW = 8 };
    candidate best[BLITREF_MAX_RUNS - 1];
    size_t count = 0, kept = 1;
    for (int64_t at = first > 0 ? first : 0; at <= last && at < (int64_t)p->reference->count;
         at = p->run_of[at].last + 1) {
        const candidate one = {p->run_of[at], cost_at(p, at)};
        if (count < FEW || one.cost == 0 || one.cost < best[FEW - 1].cost)
            BLITREF_RANK(best, count, BLITREF_COUNT(best), one, cost, <);
    }
    /* The capture may start before the reference does. */
    runs[0] = p->run_of[0];
    for (; kept <= count && (kept <= FEW || best[kept - 1].cost == 0); kept++)
        runs[kept] = best[kept - 1].run;
    return kept;
}

/* All of the reference is searched at the start, and now and then while no frame is equal to its partner. */
static blitref_status align(pairing *p, blitref_aligner *aligner, int64_t *partners, blitref_error *err) {
    blitref_run runs[BLITREF_MAX_RUNS];
    size_t unequal = 0;
    for (p->frame = 0; p->frame < p->capture->count; p->frame++) {
        const double elapsed = elapsed_at(p, p->frame);
        const int64_t due = blitref_tick_at(blitref_aligner_offset(aligner) + elapsed);
        unequal = p->frame > 0 && cost_at(p, due) == 0 ? 0 : unequal + 1;
        const int64_t reach = unequal & (unequal - 1) ? NEARBY : INT32_MAX;
        const blitref_evidence evidence = {elapsed,
                                           cost_at,
                                           p,
                                           runs,
                                           unequal ? best_runs(p, due - reach, due + reach, runs) : 0,
                                           .forward_only = true};
        BLITREF_TRY(blitref_aligner_add(aligner, &evidence, err));
    }
    blitref_path path;
    BLITREF_TRY(blitref_aligner_path(aligner, &path, err));
    for (size_t i = 0, k = 0; i < p->capture->count; i++) {
        k += k + 1 < path.count && path.segments[k + 1].first <= (int64_t)i;
        partners[i] = blitref_tick_at(path.segments[k].offset + elapsed_at(p, i));
    }
    free(path.segments);
    return BLITREF_OK;
}

static void measure_bias(pairing *p, const int64_t *partners) {
    for (int k = 0; k < BLITREF_SKETCH; k++) {
        double differences[CHECKED];
        size_t count = 0;
        for (size_t i = 0; i < p->capture->count; i += p->capture->count / CHECKED + 1) {
            const int32_t partner = blitref_clamp(partners[i], 0, (int32_t)p->reference->count - 1);
            differences[count++] = p->capture->frames[i].sums[k] - p->reference->frames[partner].sums[k];
        }
        p->bias[k] = (float)blitref_median(differences, count);
    }
}

/* Whether a picture is a step on the way from one to another, and no damaged copy of either. */
static bool lies_between(const blitref_frame_sketch *frame, const blitref_frame_sketch *from,
                         const blitref_frame_sketch *to) {
    const double way = distance(from, to, NULL), gone = distance(from, frame, NULL),
                 left = distance(frame, to, NULL);
    return fmin(gone, left) > way / 8 && fmax(gone, left) < 1.25 * way;
}

static void find_unpartnered(const pairing *p, int64_t *partners) {
    const blitref_frame_sketch *a = p->reference->frames, *b = p->capture->frames;
    int64_t last = -1; /* the latest frame that equals its partner */
    for (int64_t i = 0; i < (int64_t)p->capture->count; i++) {
        if (partners[i] < 0 || partners[i] >= (int64_t)p->reference->count ||
            a[partners[i]].hash != b[i].hash)
            continue;
        const bool inserted = last >= 0 && partners[i] == partners[last] + 1;
        for (int64_t between = last + 1; inserted && between < i; between++)
            if (lies_between(&b[between], &b[last], &b[i]))
                partners[between] = BLITREF_NO_PARTNER;
        last = i;
    }
}

blitref_status blitref_pair_frames(const blitref_sketches *reference, const blitref_sketches *capture,
                                   int64_t *partners, blitref_error *err) {
    pairing p = {reference, capture, .run_of = calloc(reference->count, sizeof *p.run_of)};
    if (!p.run_of)
        return blitref_fail_memory(err);
    prepare(&p);
    blitref_status status = BLITREF_OK;
    for (int32_t round = 0; round < ROUNDS && status == BLITREF_OK; round++) {
        blitref_aligner *aligner = NULL;
        status = blitref_aligner_create(&aligner, err);
        if (status == BLITREF_OK && (status = align(&p, aligner, partners, err)) == BLITREF_OK)
            measure_bias(&p, partners);
        blitref_aligner_free(aligner);
    }
    if (status == BLITREF_OK)
        find_unpartnered(&p, partners);
    free(p.run_of);
    return status;
}
