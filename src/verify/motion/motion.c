#include "blitref/motion.h"

#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/source/source.h"
#include "verify/motion/noise.h"
#include "verify/motion/tick_hashes.h"

#include <math.h>
#include <stdlib.h>

typedef struct hashed {
    uint64_t hash;
    int64_t frame;
} hashed;

typedef struct meter {
    blitref_box region;
    size_t capacity;
    hashed *hashes; /* of each frame that differs from the one before */
    size_t hash_count, hash_capacity;
    blitref_noise_meter noise;
} meter;

static blitref_status add_exact(meter *m, uint64_t hash, int64_t index, float *change, blitref_error *err) {
    if (m->hash_count > 0 && hash == m->hashes[m->hash_count - 1].hash)
        return BLITREF_OK;
    BLITREF_TRY(BLITREF_RESERVE(m->hashes, m->hash_capacity, m->hash_count + 1, err));
    m->hashes[m->hash_count++] = (hashed){hash, index};
    *change = index > 0;
    return BLITREF_OK;
}

static int by_hash(const void *left, const void *right) {
    const hashed *a = left, *b = right;
    return a->hash != b->hash ? (a->hash < b->hash ? -1 : 1) : a->frame < b->frame ? -1 : 1;
}

static void number_exact_states(meter *m, blitref_motion *motion) {
    blitref_motion_frame *each = motion->each;
    if (m->hash_count > 1)
        qsort(m->hashes, m->hash_count, sizeof *m->hashes, by_hash);
    /* For now, a changed frame's state is the first frame that showed its picture. */
    for (size_t i = 0, first = 0; i < m->hash_count; i++) {
        first = m->hashes[i].hash == m->hashes[first].hash ? first : i;
        each[m->hashes[i].frame].state = (uint32_t)m->hashes[first].frame;
    }
    motion->distinct_states = 1;
    for (int64_t i = 1; i < motion->frames; i++)
        each[i].state = each[i].change == 0  ? each[i - 1].state
                        : each[i].state == i ? (uint32_t)motion->distinct_states++
                                             : each[each[i].state].state;
}

static blitref_status find_frozen_runs(blitref_motion *motion, blitref_error *err) {
    const blitref_motion_frame *each = motion->each;
    const double turn = 1 / motion->source.rate, end = each[motion->frames - 1].seconds + turn;
    size_t capacity = 0;
    int64_t moves = 0;
    for (int64_t first = 0, next = 1; first < motion->frames; first = next++) {
        while (next < motion->frames && each[next].state == each[first].state)
            next++;
        moves += next < motion->frames;
        const double seconds = (next < motion->frames ? each[next].seconds : end) - each[first].seconds;
        if (next - first < 2 && seconds < 2.5 * turn)
            continue;
        BLITREF_TRY(BLITREF_RESERVE(motion->frozen, capacity, motion->frozen_count + 1, err));
        motion->frozen[motion->frozen_count++] =
            (blitref_frozen_run){first, next - first, each[first].seconds, seconds};
        motion->longest_frozen_seconds = fmax(motion->longest_frozen_seconds, seconds);
    }
    motion->seconds = end - each[0].seconds;
    motion->moving_percent = motion->frames > 1 ? 100.0 * (double)moves / (double)(motion->frames - 1) : 0;
    return BLITREF_OK;
}

static blitref_status read_frames(blitref_source *source, const blitref_progress *progress, meter *m,
                                  blitref_motion *motion, blitref_error *err) {
    const blitref_source_info info = blitref_source_describe(source);
    for (;;) {
        blitref_stored_frame frame;
        BLITREF_TRY(blitref_source_next(source, &frame, err));
        if (!frame.frame.image.width)
            break;
        BLITREF_TRY(BLITREF_RESERVE(motion->each, m->capacity, (size_t)motion->frames + 1, err));
        blitref_motion_frame *added = &motion->each[motion->frames];
        *added = (blitref_motion_frame){frame.frame.seconds};
        motion->first_index = frame.frame.index - motion->frames;
        BLITREF_TRY(info.noisy ? blitref_noise_add(&m->noise, &frame, m->region, &added->change, err)
                               : add_exact(m, blitref_frame_hash(&frame, m->region), motion->frames,
                                           &added->change, err));
        BLITREF_TRY(blitref_progress_report(progress, ++motion->frames, info.expected_frames, err));
    }
    return BLITREF_OK;
}

static blitref_status draw_frames(blitref_source *source, const blitref_progress *progress, meter *m,
                                  blitref_motion *motion, blitref_error *err) {
    const blitref_unread_ticks ticks = blitref_source_take_ticks(source);
    const double rate = blitref_source_describe(source).rate;
    motion->first_index = (int64_t)ticks.frames.first;
    motion->frames = ticks.frames.count;
    motion->each = calloc((size_t)motion->frames + 1, sizeof *motion->each);
    uint64_t *hashes = calloc((size_t)motion->frames + 1, sizeof *hashes);
    blitref_status status = motion->each && hashes
                                ? blitref_hash_ticks(&ticks, m->region, progress, hashes, err)
                                : blitref_fail_memory(err);
    for (int64_t i = 0; i < motion->frames && status == BLITREF_OK; i++) {
        motion->each[i].seconds = (double)(motion->first_index + i) / rate;
        status = add_exact(m, hashes[i], i, &motion->each[i].change, err);
    }
    free(hashes);
    return status == BLITREF_ERR_CANCELLED ? status
                                           : blitref_locate(err, status, "%s", blitref_source_name(source));
}

static blitref_status measure(blitref_source *source, const blitref_progress *progress, meter *m,
                              blitref_motion *motion, blitref_error *err) {
    const blitref_source_info info = blitref_source_describe(source);
    BLITREF_TRY(
        (info.kind == BLITREF_SOURCE_SCENE ? draw_frames : read_frames)(source, progress, m, motion, err));
    if (motion->frames == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the source has been read to its end");
    motion->source = blitref_source_describe(source);
    if (info.noisy)
        blitref_noise_judge(&m->noise, motion);
    else
        number_exact_states(m, motion);
    return find_frozen_runs(motion, err);
}

blitref_status blitref_measure_motion(blitref_source *source, const blitref_motion_options *options,
                                      blitref_motion *motion, blitref_error *err) {
    *motion = (blitref_motion){0};
    const blitref_motion_options given = options ? *options : (blitref_motion_options){0};
    const blitref_source_info info = blitref_source_describe(source);
    const blitref_box whole = {0, 0, info.width, info.height}, r = given.region;
    meter m = {.region = blitref_box_given(r) ? r : whole};
    if (blitref_box_empty(m.region) || !blitref_box_contains(whole, m.region))
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT, "%s: the region %d,%d,%d,%d does not lie inside its %dx%d frames",
            blitref_source_name(source), r.x, r.y, r.width, r.height, info.width, info.height);
    const blitref_status status = measure(source, &given.progress, &m, motion, err);
    free(m.hashes);
    blitref_noise_free(&m.noise);
    if (status != BLITREF_OK)
        blitref_motion_free(motion);
    return status;
}

void blitref_motion_free(blitref_motion *motion) {
    if (!motion)
        return;
    free(motion->each);
    free(motion->frozen);
    *motion = (blitref_motion){0};
}
