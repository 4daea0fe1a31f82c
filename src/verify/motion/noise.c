#include "verify/motion/noise.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SLOTS = 4096, CHUNK = 256, EIGHTHS = 8 };

static uint8_t rounded(float mean) {
    return (uint8_t)(mean + 0.5f); /* NOLINT(bugprone-incorrect-roundings): never negative */
}

/* The greatest difference, or `enough` as soon as that is reached. Pictures that differ mostly do so where
 * the last change was, so that place comes first. */
static int distance(const uint8_t *a, const uint8_t *b, size_t count, size_t changed, int enough) {
    int most = abs(a[changed] - b[changed]);
    for (size_t from = 0; from < count && most < enough; from += CHUNK)
        for (size_t i = from, end = from + CHUNK < count ? from + CHUNK : count; i < end; i++)
            most = abs(a[i] - b[i]) > most ? abs(a[i] - b[i]) : most;
    return most;
}

static blitref_blocks *blocks_before(blitref_noise_meter *meter, size_t age) {
    return &meter->recent[(meter->count - age) % BLITREF_COUNT(meter->recent)];
}

/* Looks for the frame among the remembered ones, and remembers it. */
static void recall(blitref_noise_meter *meter, blitref_noisy_frame *frame) {
    const blitref_blocks *now = blocks_before(meter, 0), *before = blocks_before(meter, meter->count > 0);
    const size_t count = now->count;
    uint8_t *picture = meter->memory + meter->stored % meter->slots * count;
    size_t changed = 0;
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        picture[i] = rounded(now->means[i]);
        if (fabsf(now->means[i] - before->means[i]) > most) {
            changed = i;
            most = fabsf(now->means[i] - before->means[i]);
        }
    }
    int nearest = (int)fmin(ceil(BLITREF_RETURN_SHARE * most), BLITREF_RETURN_TIMES * BLITREF_MOST_DRIFT);
    for (size_t age = 2; age <= meter->stored && age < meter->slots; age++) {
        const size_t slot = (meter->stored - age) % meter->slots;
        const int apart = distance(picture, meter->memory + slot * count, count, changed, nearest);
        if (apart < nearest) {
            nearest = apart;
            frame->like = meter->remembered[slot];
            frame->distance = (uint8_t)apart;
        }
    }
    meter->remembered[meter->stored++ % meter->slots] = (int32_t)meter->count;
}

/* It looks back no further than any threshold can ask. */
static void measure_drift(blitref_noise_meter *meter, blitref_noisy_frame *frame, float change) {
    for (size_t age = 1; age <= BLITREF_DRIFT_FRAMES && age <= meter->count; age++) {
        if (age > 1)
            change = blitref_blocks_change(blocks_before(meter, 0), blocks_before(meter, age));
        frame->drift[age - 1] = (uint8_t)fminf(ceilf(EIGHTHS * change), UINT8_MAX);
        const bool may_be_refreshed = meter->count - age <= meter->last_key + BLITREF_SETTLING_FRAMES;
        if (change > (may_be_refreshed ? 2 * BLITREF_MOST_REFRESH : BLITREF_MOST_DRIFT))
            break;
    }
}

blitref_status blitref_noise_add(blitref_noise_meter *meter, const blitref_stored_frame *frame,
                                 blitref_box region, float *change, blitref_error *err) {
    blitref_blocks *now = blocks_before(meter, 0);
    BLITREF_TRY(blitref_blocks_measure(now, frame, region, err));
    BLITREF_TRY(BLITREF_RESERVE(meter->frames, meter->capacity, meter->count + 1, err));
    if (meter->count == 0) {
        meter->slots = (size_t)fmax(2, fmin(MAX_SLOTS, (double)BLITREF_MOTION_MEMORY / (double)now->count));
        meter->memory = calloc(meter->slots, now->count);
        meter->remembered = malloc(meter->slots * sizeof *meter->remembered);
        if (!meter->memory || !meter->remembered)
            return blitref_fail_memory(err);
    } else if (now->count != blocks_before(meter, 1)->count) {
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the video changes its pixel format in the middle");
    }
    *change = meter->count ? blitref_blocks_change(now, blocks_before(meter, 1)) : 0;
    blitref_noisy_frame *added = &meter->frames[meter->count];
    *added = (blitref_noisy_frame){.like = -1, .key = frame->refresh};
    meter->last_key = frame->refresh ? meter->count : meter->last_key;
    if (*change > BLITREF_LEAST_CHANGE)
        measure_drift(meter, added, *change);
    /* The memory has whole levels. */
    if (meter->count == 0 || *change > 0.5F)
        recall(meter, added);
    meter->count++;
    return BLITREF_OK;
}

static float change_at(const blitref_motion *motion, int64_t i) {
    return i >= 0 && i < motion->frames ? motion->each[i].change : 0;
}

/* Whether frame `i` is followed by a frame that changes by no more than this. */
static bool calms_down(const blitref_motion *motion, int64_t i, double calm) {
    return fminf(change_at(motion, i + 1), change_at(motion, i + 2)) <= calm;
}

/* A key frame amid frames that stand still shows nothing but the encoder's noise, unless it is a cut. The
 * first frame has none before it, so its noise shows when the second one mends it. */
static bool is_refresh(const blitref_noisy_frame *frames, const blitref_motion *motion, int64_t i) {
    const double change = change_at(motion, i), calm = fmax(BLITREF_LEAST_CHANGE, change / 2);
    return (i == 1 || (frames[i].key && !frames[i - 1].key)) && change <= BLITREF_MOST_REFRESH &&
           change_at(motion, i - 1) <= calm && calms_down(motion, i, calm);
}

/* Marks each refresh and the frames in which it settles, and gives the greatest one's change. */
static double mark_refreshes(blitref_noisy_frame *frames, const blitref_motion *motion) {
    double most = 0;
    for (int64_t i = 1, settled = 0; i < motion->frames; i++) {
        if (is_refresh(frames, motion, i)) {
            most = fmax(most, change_at(motion, i));
            settled = i + BLITREF_SETTLING_FRAMES;
        }
        frames[i].refreshed = i <= settled;
    }
    return most;
}

/* The first of the fewest frames up to `last` whose changes add up to more than noise; 0 if none do. */
static int64_t start_of_drift(const blitref_noisy_frame *frames, const blitref_motion *motion, int64_t last) {
    double noise = motion->threshold;
    for (int64_t first = last; first > 0 && last - first < BLITREF_DRIFT_FRAMES; first--) {
        noise = frames[first].refreshed ? motion->refresh_threshold : noise;
        if (frames[last].drift[last - first] > EIGHTHS * noise)
            return first;
    }
    return 0;
}

/* An encoder takes a frame or two to finish a large change, and then has more to mend than at rest. */
static bool finishes_a_step(const blitref_motion *motion, int64_t i) {
    const double change = change_at(motion, i),
                 step = fmaxf(change_at(motion, i - 1), change_at(motion, i - 2));
    return change <= fmin(BLITREF_MOST_DRIFT, BLITREF_STEP_SHARE * step) && calms_down(motion, i, change / 2);
}

/* A change that is far smaller than the others, or comes after a longer pause, is the encoder catching up. */
static void mark_steps(blitref_noisy_frame *frames, const blitref_motion *motion, int64_t first,
                       int64_t last) {
    double largest = change_at(motion, last);
    int64_t pause = 0, longest_pause = 0;
    for (int64_t i = first; i < last; i++) {
        const bool still = change_at(motion, i) <= BLITREF_LEAST_CHANGE;
        longest_pause = !still && pause > longest_pause ? pause : longest_pause;
        pause = still ? pause + 1 : 0;
        largest = fmax(largest, change_at(motion, i));
    }
    for (int64_t i = first; i <= last && pause <= longest_pause + 1; i++)
        frames[i].moved |= change_at(motion, i) > fmax(BLITREF_LEAST_CHANGE, BLITREF_STEP_SHARE * largest) &&
                           !finishes_a_step(motion, i);
}

static void mark_moves(blitref_noisy_frame *frames, blitref_motion *motion, double noise, double refresh) {
    motion->threshold = noise;
    motion->refresh_threshold = fmax(noise, 2 * refresh); /* one refresh may undo another */
    for (int64_t last = 1; last < motion->frames; last++) {
        const int64_t first = start_of_drift(frames, motion, last);
        frames[last].moved = false;
        if (first > 0)
            mark_steps(frames, motion, first, last);
    }
}

/* The change that nearly all frames stay under while the picture stands still. */
static double noise_at_rest(const blitref_noisy_frame *frames, const blitref_motion *motion) {
    int64_t counts[UINT8_MAX + 1] = {0}, resting = 0;
    for (int64_t i = 1; i < motion->frames; i++)
        if (!frames[i].moved && !frames[i].refreshed) {
            counts[frames[i].drift[0]]++;
            resting++;
        }
    int32_t eighths = 0;
    for (int64_t under = counts[0]; (double)under < floor(BLITREF_RESTING_SHARE * (double)resting);)
        under += counts[++eighths];
    return (double)eighths / EIGHTHS;
}

void blitref_noise_judge(blitref_noise_meter *meter, blitref_motion *motion) {
    blitref_noisy_frame *frames = meter->frames;
    const double refresh = mark_refreshes(frames, motion);
    mark_moves(frames, motion, BLITREF_MOST_DRIFT, refresh);
    const double noise = fmax(BLITREF_LEAST_DRIFT, BLITREF_DRIFT_TIMES * noise_at_rest(frames, motion));
    mark_moves(frames, motion, fmin(noise, BLITREF_MOST_DRIFT), refresh);

    motion->distinct_states = 1;
    for (int64_t i = 1; i < motion->frames; i++) {
        const blitref_noisy_frame *frame = &frames[i];
        const uint32_t before = motion->each[i - 1].state;
        const bool returns = frame->like >= 0 &&
                             frame->distance <= BLITREF_RETURN_TIMES * motion->threshold &&
                             motion->each[frame->like].state != before;
        motion->each[i].state = !frame->moved ? before
                                : returns     ? motion->each[frame->like].state
                                              : (uint32_t)motion->distinct_states++;
    }
}

void blitref_noise_free(blitref_noise_meter *meter) {
    for (size_t i = 0; i < BLITREF_COUNT(meter->recent); i++)
        free(meter->recent[i].means);
    free(meter->frames);
    free(meter->memory);
    free(meter->remembered);
}
