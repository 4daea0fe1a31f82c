#include "verify/motion/noise.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SLOTS = 4096, CHUNK = 256, FARTHEST_LIKENESS = 12, SETTLING_FRAMES = 2 };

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

/* Looks for the frame among the remembered ones, and remembers it. */
static void recall(blitref_noise_meter *meter, blitref_noisy_frame *frame) {
    const size_t count = meter->now.count;
    uint8_t *picture = meter->memory + meter->stored % meter->slots * count;
    size_t changed = 0;
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        picture[i] = rounded(meter->now.means[i]);
        if (meter->count > 0 && fabsf(meter->now.means[i] - meter->before.means[i]) > most) {
            changed = i;
            most = fabsf(meter->now.means[i] - meter->before.means[i]);
        }
    }
    int nearest = (int)fminf(ceilf(0.6f * most), FARTHEST_LIKENESS);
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

blitref_status blitref_noise_add(blitref_noise_meter *meter, const blitref_stored_frame *frame,
                                 blitref_box region, float *change, blitref_error *err) {
    const blitref_blocks reused = meter->before;
    meter->before = meter->now;
    meter->now = reused;
    BLITREF_TRY(blitref_blocks_measure(&meter->now, frame, region, err));
    BLITREF_TRY(BLITREF_RESERVE(meter->frames, meter->capacity, meter->count + 1, err));
    if (meter->count == 0) {
        meter->quantizer = frame->quantizer;
        meter->slots =
            (size_t)fmax(2, fmin(MAX_SLOTS, (double)BLITREF_MOTION_MEMORY / (double)meter->now.count));
        meter->memory = malloc(meter->slots * meter->now.count);
        meter->remembered = malloc(meter->slots * sizeof *meter->remembered);
        if (!meter->memory || !meter->remembered)
            return blitref_fail_memory(err);
    } else if (meter->now.count != meter->before.count) {
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the video changes its pixel format in the middle");
    }
    *change = meter->count ? blitref_blocks_change(&meter->now, &meter->before) : 0;
    blitref_noisy_frame *added = &meter->frames[meter->count];
    *added = (blitref_noisy_frame){.like = -1, .refresh = frame->refresh};
    if (meter->count == 0 || *change > BLITREF_LEAST_CHANGE)
        recall(meter, added);
    meter->count++;
    return BLITREF_OK;
}

static float change_at(const blitref_motion *motion, int64_t i) {
    return i >= 0 && i < motion->frames ? motion->each[i].change : 0;
}

/* A key frame amid frames that stand still shows nothing but the encoder's noise, unless it is a cut. */
static bool is_refresh(const blitref_noise_meter *meter, const blitref_motion *motion, int64_t i,
                       double calm) {
    const float change = change_at(motion, i);
    calm = fmax(calm, change / 2);
    return i > 0 && meter->frames[i].refresh && !meter->frames[i - 1].refresh &&
           change < 3 + meter->quantizer / 3 && change_at(motion, i - 1) <= calm &&
           fminf(change_at(motion, i + 1), change_at(motion, i + SETTLING_FRAMES)) <= calm;
}

void blitref_noise_judge(const blitref_noise_meter *meter, blitref_motion *motion) {
    const double least = BLITREF_LEAST_CHANGE + meter->quantizer / 25;
    double refresh = 0;
    for (int64_t i = 1; i < motion->frames; i++)
        if (is_refresh(meter, motion, i, least))
            refresh = fmax(refresh, change_at(motion, i));
    const double threshold = motion->threshold = fmax(least, 0.6 * refresh);
    motion->refresh_threshold = fmax(threshold, refresh);

    motion->distinct_states = 1;
    int64_t settled = 0;
    for (int64_t i = 1; i < motion->frames; i++) {
        if (is_refresh(meter, motion, i, least))
            settled = i + SETTLING_FRAMES;
        /* Noise does not last, so a faint change between two others is part of a fade. */
        const float change = change_at(motion, i),
                    around = fminf(change_at(motion, i - 1), change_at(motion, i + 1));
        const bool moved = i <= settled
                               ? change > motion->refresh_threshold
                               : change > threshold || (change > BLITREF_LEAST_CHANGE && around > threshold);
        /* An encoder takes a frame or two to finish a large change, and may begin it a frame early. */
        const float large =
            fmaxf(fmaxf(change_at(motion, i - 2), change_at(motion, i - 1)), change_at(motion, i + 1));
        const bool echo = change < large / 8 && change < 4 * threshold;
        const blitref_noisy_frame *frame = &meter->frames[i];
        const uint32_t before = motion->each[i - 1].state;
        const bool returns =
            frame->like >= 0 && frame->distance <= 6 * threshold && motion->each[frame->like].state != before;
        motion->each[i].state = !moved || echo ? before
                                : returns      ? motion->each[frame->like].state
                                               : (uint32_t)motion->distinct_states++;
    }
}

void blitref_noise_free(blitref_noise_meter *meter) {
    free(meter->now.means);
    free(meter->before.means);
    free(meter->frames);
    free(meter->memory);
    free(meter->remembered);
}
