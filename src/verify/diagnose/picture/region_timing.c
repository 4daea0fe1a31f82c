/* A region's own clock. A law of time is stated only if, with it put in, the region passes in all but a stray
 * few of the frames from its first wrong one to its last. */
#include "verify/diagnose/picture/recorded.h"
#include "verify/thresholds.h"

enum {
    FARTHEST = 120,
    SHIFTS = 2 * FARTHEST + 1,
    LONGEST_STEP = 30,
    FEWEST_FRAMES = 3,
    SHORTEST_STREAK = 12,
    FRAMES_FOR_A_STRAY = 25
};

/* Frames in a row that a law holds in. */
typedef struct streak {
    int32_t mended;
    blitref_frame_span span; /* from the first that it mends to the last */
    int64_t apart;
} streak;

typedef struct law {
    int32_t mended, failed; /* frames */
    int64_t apart;          /* levels, over the frames that pass */
    streak current, longest;
} law;

typedef struct timing_search {
    blitref_recorded_pair *pair;
    size_t *samples; /* of the region's blocks that are ever wrong */
    size_t count;
    law shifted[SHIFTS], frozen[SHIFTS];
    int32_t first_tick; /* of the span */
    /* Of the frames that are wrong at their own tick: all, those that show an earlier tick within a step,
     * those that show the tick of the frame before, and those that show any. */
    int32_t wrong, behind, standing, anywhere;
    int32_t longest_lag, catchings_up, last_shown;
} timing_search;

static void list_samples(timing_search *s, const blitref_recorded_regions *regions, blitref_box blocks,
                         blitref_frame_span span) {
    const blitref_thumbnail_layout *layout = &s->pair->model.layout;
    for (int32_t y = blocks.y; y < blocks.y + blocks.height; y++)
        for (int32_t x = blocks.x; x < blocks.x + blocks.width; x++) {
            const blitref_box block = {x * BLITREF_BLOCK, y * BLITREF_BLOCK, BLITREF_BLOCK, BLITREF_BLOCK};
            int64_t frame = span.first;
            while (frame <= span.last && !blitref_region_miss(s->pair, regions, block, frame))
                frame++;
            if (frame > span.last)
                continue;
            blitref_block_samples(layout, x, y, s->samples + s->count);
            s->count += BLITREF_BLOCK_SAMPLES;
        }
}

/* The levels between the observed frame and that thumbnail in the region, or -1 if it does not pass. */
static int64_t fit(const timing_search *s, const uint8_t *original) {
    const blitref_measured_frame *seen = &s->pair->observation.measured;
    int64_t strays = blitref_strays_allowed(seen), apart = 0;
    for (size_t i = 0; i < s->count && strays >= 0; i++) {
        const int32_t gap = abs(seen->thumbnail[s->samples[i]] - original[s->samples[i]]);
        strays -= blitref_max(gap - seen->allowance[s->samples[i]], 0);
        apart += gap;
    }
    return strays >= 0 ? apart : -1;
}

static void fit_ticks(const timing_search *s, int32_t centre, int64_t fits[SHIFTS]) {
    const uint8_t *last = NULL;
    for (int32_t i = 0; i < SHIFTS; i++) {
        const uint8_t *original = blitref_original_thumbnail(s->pair, centre + i - FARTHEST);
        fits[i] = i > 0 && original == last ? fits[i - 1] : fit(s, original);
        last = original;
    }
}

static void count_frame(law *own, int64_t frame, int64_t apart, bool wrong) {
    own->mended += wrong && apart >= 0;
    own->failed += apart < 0;
    own->apart += apart > 0 ? apart : 0;
    streak *now = &own->current;
    if (apart < 0)
        *now = (streak){0};
    else if (wrong)
        *now = (streak){now->mended + 1, {now->mended ? now->span.first : frame, frame}, now->apart + apart};
    own->longest = now->mended > own->longest.mended ? *now : own->longest;
}

static void count_lag(timing_search *s, int32_t tick, const int64_t fits[SHIFTS]) {
    int32_t lag = -1;
    bool anywhere = false;
    for (int32_t i = 0; i < SHIFTS; i++)
        anywhere |= fits[i] >= 0;
    for (int32_t i = 0; i <= LONGEST_STEP; i++)
        lag = fits[FARTHEST - i] >= 0 && (lag < 0 || fits[FARTHEST - i] < fits[FARTHEST - lag]) ? i : lag;
    const int32_t before = tick - s->last_shown;
    const bool wrong = fits[FARTHEST] < 0,
               stands = before >= 0 && before <= LONGEST_STEP && fits[FARTHEST - before] >= 0;
    s->catchings_up += !wrong && !stands;
    s->wrong += wrong;
    s->behind += wrong && lag > 0;
    s->standing += wrong && stands;
    s->anywhere += wrong && anywhere;
    s->longest_lag = wrong ? blitref_max(s->longest_lag, lag) : s->longest_lag;
    s->last_shown = wrong && stands ? s->last_shown : tick - blitref_max(lag, 0);
}

static blitref_status try_frame(timing_search *s, int64_t frame) {
    const int32_t tick = (int32_t)blitref_tick_at(s->pair->track.frames[frame].t);
    BLITREF_TRY(blitref_recorded_pair_observe(s->pair, frame));
    int64_t fits[SHIFTS];
    fit_ticks(s, tick, fits);
    const bool wrong = fits[FARTHEST] < 0;
    /* Nothing is known of the original before it starts and after it ends. */
    for (int32_t i = 0; i < SHIFTS; i++)
        if (fits[i] >= 0 || (tick + i - FARTHEST >= 0 && tick + i - FARTHEST < s->pair->length))
            count_frame(&s->shifted[i], frame, fits[i], wrong);
    count_lag(s, tick, fits);
    fit_ticks(s, s->first_tick, fits);
    for (int32_t i = 0; i < SHIFTS; i++)
        count_frame(&s->frozen[i], frame, fits[i], wrong);
    return BLITREF_OK;
}

/* Of those that hold, the one that fits the most frames best; of equals, the nearest. Or -1. */
static int32_t best_law(const timing_search *s, const law laws[SHIFTS]) {
    int32_t best = -1;
    for (int32_t k = 0; k < SHIFTS; k++) {
        const int32_t i = FARTHEST + (k % 2 ? -1 : 1) * ((k + 1) / 2);
        const law *own = &laws[i];
        if (own->mended < FEWEST_FRAMES || 2 * own->mended < s->wrong ||
            own->failed > s->wrong / FRAMES_FOR_A_STRAY)
            continue;
        if (best < 0 || own->mended > laws[best].mended ||
            (own->mended == laws[best].mended && own->apart < laws[best].apart))
            best = i;
    }
    return best;
}

/* Under a fade that is on time, a late sprite is like no frame of the original. So a shift may hold for only
 * a stretch, if that has half of the wrong frames. Gives the one that fits closest, or -1. */
static int32_t best_shift_in_part(const timing_search *s) {
    int32_t best = -1;
    for (int32_t i = 0; i < SHIFTS; i++) {
        const streak *own = &s->shifted[i].longest, *other = best < 0 ? NULL : &s->shifted[best].longest;
        if (own->mended >= blitref_max(SHORTEST_STREAK, s->wrong / 2) &&
            (!other || own->apart * other->mended < other->apart * own->mended))
            best = i;
    }
    return best;
}

static void conclude(const timing_search *s, blitref_region_timing *timing) {
    const int32_t shift = best_law(s, s->shifted), stand = best_law(s, s->frozen),
                  strays = s->wrong / FRAMES_FOR_A_STRAY, in_part = best_shift_in_part(s);
    if (stand >= 0 && (shift < 0 || s->frozen[stand].mended >= s->shifted[shift].mended)) {
        timing->clock = BLITREF_REGION_FROZEN;
        timing->ticks = blitref_clamp(s->first_tick + stand - FARTHEST, 0, (int32_t)s->pair->length - 1);
    } else if (shift >= 0) {
        timing->clock = BLITREF_REGION_SHIFTED;
        timing->ticks = shift - FARTHEST;
    } else if (s->behind >= s->wrong - strays && 4 * s->standing >= 3 * s->wrong &&
               s->catchings_up >= FEWEST_FRAMES) {
        timing->clock = BLITREF_REGION_STEPS;
        timing->ticks = s->longest_lag + 1;
    } else if (in_part >= 0) {
        *timing = (blitref_region_timing){BLITREF_REGION_SHIFTED, in_part - FARTHEST,
                                          s->shifted[in_part].longest.span, true};
    } else if (s->wrong >= FEWEST_FRAMES && 4 * s->anywhere >= 3 * s->wrong) {
        timing->clock = BLITREF_REGION_ASTRAY;
    }
}

blitref_status blitref_find_region_timing(blitref_recorded_pair *pair,
                                          const blitref_recorded_regions *regions, blitref_box box,
                                          blitref_region_timing *timing) {
    blitref_frame_span span = pair->reading.judged;
    while (span.first < span.last && !blitref_region_miss(pair, regions, box, span.first))
        span.first++;
    while (span.first < span.last && !blitref_region_miss(pair, regions, box, span.last))
        span.last--;
    *timing = (blitref_region_timing){.span = span};
    const blitref_box blocks = blitref_blocks_of(box);
    timing_search s = {pair, calloc(pair->model.layout.blocks, BLITREF_BLOCK_SAMPLES * sizeof *s.samples),
                       .first_tick = (int32_t)blitref_tick_at(pair->track.frames[span.first].t)};
    if (!s.samples)
        return blitref_fail_memory(pair->err);
    s.last_shown = s.first_tick;
    list_samples(&s, regions, blocks, span);
    blitref_status status = BLITREF_OK;
    for (int64_t frame = span.first; frame <= span.last && status == BLITREF_OK; frame++)
        status = pair->paired[frame].between ? BLITREF_OK : try_frame(&s, frame);
    free(s.samples);
    conclude(&s, timing);
    return status;
}
