#include "verify/time/pairing.h"

#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/source/source.h"
#include "verify/median.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A pairing may wander by half of BAND frames from the offset at which it started. */
enum { BAND = 255, VOTERS = 16, VOTES_EACH = 3, CHECKED = 256, ROUNDS = 3 };

/* Two frames cost 0 if they are equal and else from 1 to 2, and a drop or a repeat this. */
static const double slip_cost = 0.2;

typedef struct pairing {
    const blitref_sketches *reference, *capture;
    int64_t *due; /* for each frame of the capture, the reference's frame at its time, with no offset */
    double scale; /* the distance from a frame to the next that differs, as a rule */
    float bias[BLITREF_SKETCH]; /* what the two differ by in every frame, as after a lossy encoder */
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
static double cost_of(const pairing *p, size_t frame, int64_t offset) {
    const int32_t partner = blitref_clamp(p->due[frame] + offset, 0, (int32_t)p->reference->count - 1);
    const blitref_frame_sketch *a = &p->reference->frames[partner], *b = &p->capture->frames[frame];
    const double apart = distance(a, b, p->bias);
    return a->hash == b->hash ? 0 : 1 + apart / (apart + p->scale);
}

static void prepare(pairing *p) {
    const blitref_frame_sketch *a = p->reference->frames, *b = p->capture->frames;
    const size_t last = p->reference->count - 1;
    double logs = 0, changes = 0;
    for (size_t i = 1; i <= last; i++)
        if (a[i].hash != a[i - 1].hash) {
            logs += log(1 + distance(&a[i], &a[i - 1], NULL));
            changes++;
        }
    p->scale = changes > 0 ? exp(logs / changes) : 1;
    for (size_t i = 0; i < p->capture->count; i++)
        p->due[i] =
            llround(fmin((b[i].seconds - b[0].seconds) * p->reference->source.rate, BLITREF_MAX_TICK));
}

static double cost_throughout(const pairing *p, int64_t offset) {
    double cost = 0;
    for (size_t i = 0; i < p->capture->count; i += p->capture->count / CHECKED + 1)
        cost += cost_of(p, i, offset);
    return cost;
}

/* A few frames that have just changed each suggest the offsets at which they fit best. */
static int64_t likely_offset(const pairing *p) {
    int64_t best = 0;
    double least = cost_throughout(p, 0);
    const blitref_frame_sketch *frames = p->capture->frames;
    for (size_t i = 1; i < p->capture->count; i++) {
        if (distance(&frames[i], &frames[i - 1], NULL) < p->scale / 2)
            continue;
        double nearest = INFINITY;
        for (int pass = 0, votes = 0; pass < 2; pass++)
            for (int64_t offset = -p->due[i];
                 offset + p->due[i] < (int64_t)p->reference->count && votes < VOTES_EACH; offset++) {
                nearest = fmin(nearest, cost_of(p, i, offset));
                if (pass == 0 || cost_of(p, i, offset) > nearest)
                    continue;
                votes++;
                const double cost = cost_throughout(p, offset);
                best = cost < least ? offset : best;
                least = fmin(least, cost);
            }
        i += p->capture->count / VOTERS;
    }
    return best;
}

/* The cheapest way through the band that never goes back in the reference. `from` has a row for each frame.
 */
static void follow(const pairing *p, int64_t low, uint8_t (*from)[BAND], int64_t *partners) {
    double totals[BAND], before[BAND];
    for (int k = 0; k < BAND; k++)
        totals[k] = cost_of(p, 0, low + k) + 1e-6 * (double)llabs(low + k);
    for (size_t i = 1; i < p->capture->count; i++) {
        memcpy(before, totals, sizeof totals);
        const int64_t step = p->due[i] - p->due[i - 1];
        for (int k = 0, seen = 0, cheapest = 0; k < BAND; k++) {
            /* Each frame that is slipped costs a little more, so that of equal ways the straightest wins. */
            for (; seen < BAND && seen <= k + step; seen++)
                cheapest = before[seen] - 1e-3 * seen < before[cheapest] - 1e-3 * cheapest ? seen : cheapest;
            const double slipped = before[cheapest] + slip_cost + 1e-3 * abs(k - cheapest);
            from[i][k] = (uint8_t)(before[k] <= slipped ? k : cheapest);
            totals[k] = fmin(before[k], slipped) + cost_of(p, i, low + k);
        }
    }
    int k = 0;
    for (int other = 1; other < BAND; other++)
        k = totals[other] < totals[k] ? other : k;
    for (size_t i = p->capture->count; i-- > 0; k = from[i][k])
        partners[i] = p->due[i] + low + k;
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
    pairing p = {reference, capture, calloc(capture->count, sizeof *p.due)};
    uint8_t(*from)[BAND] = calloc(capture->count, sizeof *from);
    const bool ready = p.due && from;
    if (ready)
        prepare(&p);
    for (int round = 0; ready && round < ROUNDS; round++) {
        follow(&p, likely_offset(&p) - BAND / 2, from, partners);
        measure_bias(&p, partners);
    }
    if (ready)
        find_unpartnered(&p, partners);
    free(from);
    free(p.due);
    return ready ? BLITREF_OK : blitref_fail_memory(err);
}
