/* The cause of a region of two recordings: its clock, or what the tests of two pictures find in several
 * frames. */
#include "verify/diagnose/picture/recorded.h"

#include "base/array.h"
#include "verify/diagnose/picture/diagnose.h"

#include <math.h>
#include <string.h>

enum { EXAMINED_FRAMES = 3 };

/* Where the original stands still, a frame's time cannot be a little off. */
static bool is_held(const blitref_recorded_pair *pair, int64_t frame) {
    const double t = pair->track.frames[frame].t;
    return blitref_original_frame_at(pair, t - 1) == blitref_original_frame_at(pair, t + 1);
}

blitref_status blitref_propose_recorded_tones(blitref_recorded_pair *pair, blitref_causes *causes) {
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    int64_t clearest = pair->reading.judged.first, most = -1;
    for (int64_t frame = clearest; frame <= pair->reading.judged.last; frame++) {
        const uint8_t *blocks = blitref_frame_thumbnail(pair, BLITREF_PORT, frame) + layout->cells;
        int64_t contrast = 0;
        for (size_t i = 1; i < layout->blocks; i++)
            contrast += abs(blocks[i] - blocks[i - 1]);
        contrast += is_held(pair, frame) ? contrast / 8 : 0;
        clearest = contrast > most && !pair->paired[frame].between ? frame : clearest;
        most = clearest == frame ? contrast : most;
    }
    /* A tone curve drags a frame's time towards a fade, so the original's frame is found by its shapes alone.
     */
    double tick = pair->track.frames[clearest].t, best = -1;
    const uint8_t *seen = blitref_frame_thumbnail(pair, BLITREF_PORT, clearest);
    const double due = blitref_thumbnail_correlation(layout, seen, blitref_original_thumbnail(pair, tick));
    for (int32_t other = 0; other < pair->length; other++) {
        const bool fresh = other == 0 || pair->shown[other] != pair->shown[other - 1];
        const double correlation =
            fresh ? blitref_thumbnail_correlation(layout, seen, blitref_original_thumbnail(pair, other)) : -1;
        tick = correlation > best && 1 - correlation < (1 - due) / 2 ? other : tick;
        best = fmax(best, correlation);
    }
    BLITREF_TRY(blitref_recorded_pair_show(pair, tick, clearest));
    return blitref_diagnose_whole_picture(&pair->pictures, causes, pair->err);
}

/* The frame of a part of the span that shows the region's fault best, or -1. */
static int64_t clearest_frame(const blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                              blitref_box box, int64_t first, int64_t end) {
    int64_t clearest = -1, most = 0;
    for (int64_t frame = first; frame < end; frame++) {
        const int64_t miss = blitref_region_miss(pair, regions, box, frame) * (pair->paired[frame].between ? 1
                                                                               : is_held(pair, frame) ? 64
                                                                                                      : 32);
        clearest = miss > most ? frame : clearest;
        most = miss > most ? miss : most;
    }
    return clearest;
}

static blitref_status diagnose_frame(blitref_recorded_pair *pair, int64_t frame, blitref_box box,
                                     blitref_causes *causes) {
    blitref_picture_pair *pictures = &pair->pictures;
    BLITREF_TRY(blitref_recorded_pair_show(pair, pair->track.frames[frame].t, frame));
    BLITREF_TRY(blitref_picture_pair_check(pictures, pair->err));
    size_t kept = 0;
    for (size_t i = 0; i < pictures->region_count; i++)
        if (blitref_boxes_overlap(pictures->regions[i].box, box))
            pictures->regions[kept++] = pictures->regions[i];
    pictures->region_count = kept;
    return blitref_diagnose_picture_regions(pictures, causes, pair->err);
}

/* A frame that leaves the region unexplained says nothing either way. Amounts may be a little off. */
static bool contradicts(const blitref_causes *other, const blitref_cause *cause) {
    bool stated = false;
    for (const blitref_cause *own = other->items; other->count && own < other->items + other->count; own++) {
        bool agrees = own->kind == cause->kind;
        for (int32_t i = 0; i < cause->amount_count && own->amount_count == cause->amount_count; i++)
            agrees &= fabs(own->amounts[i] - cause->amounts[i]) <=
                      (own->kind == BLITREF_CAUSE_OFFSET ? 1 : 0.15 * fabs(cause->amounts[i]));
        if (agrees)
            return false;
        stated |= own->kind != BLITREF_CAUSE_UNEXPLAINED;
    }
    return stated;
}

static blitref_status add_region_cause(blitref_causes *causes, blitref_cause cause, char *what,
                                       bool same_pixels, blitref_error *err) {
    const blitref_box box = cause.box;
    cause.sentence =
        what ? blitref_format("The %dx%d region at %d,%d %s.", box.width, box.height, box.x, box.y, what)
             : NULL;
    free(what);
    return blitref_append_picture_cause(causes, cause, same_pixels, err);
}

static blitref_status add_timing(const blitref_recorded_pair *pair, const blitref_region_timing *timing,
                                 blitref_box box, bool same_pixels, blitref_causes *causes) {
    blitref_cause cause = {BLITREF_CAUSE_CLOCK, .box = box, .explained = 1,
                           .hint = "Check when its animation starts, and what drives it."};
    const int32_t ticks = timing->ticks;
    char *what;
    if (timing->clock == BLITREF_REGION_SHIFTED) {
        cause.amounts[cause.amount_count++] = ticks;
        what = blitref_format(
            "is %d frame%s %s, which is %.2f s, beside the rest of the screen%s", abs(ticks),
            abs(ticks) == 1 ? "" : "s", ticks < 0 ? "late" : "early", abs(ticks) / pair->track.rate,
            timing->in_part ? "; it differs in other frames too, for no cause that was found" : "");
    } else if (timing->clock == BLITREF_REGION_FROZEN) {
        what = blitref_format("is frozen as in the original's frame %d, while the original moves", ticks);
    } else {
        cause.kind = BLITREF_CAUSE_STEPS;
        cause.hint = "Evaluate its keys afresh on every frame.";
        what = blitref_format("moves in steps of up to %d frames, where the original moves in each", ticks);
    }
    return add_region_cause(causes, cause, what, same_pixels, pair->err);
}

/* Moves over those of the clearest frame's causes that the other frames do not contradict. */
static blitref_status take_agreed(blitref_causes found[EXAMINED_FRAMES], bool only_presence,
                                  blitref_causes *causes, const char **lead, blitref_error *err) {
    int32_t last_group = -1;
    for (blitref_cause *cause = found->items; found->count && cause < found->items + found->count; cause++) {
        bool agreed = cause->kind != BLITREF_CAUSE_UNEXPLAINED &&
                      (!only_presence || (cause->group == 0 && cause->kind == BLITREF_CAUSE_MISSING));
        for (size_t i = 1; i < EXAMINED_FRAMES; i++)
            agreed &= !contradicts(&found[i], cause);
        *lead = *lead                                      ? *lead
                : cause->kind == BLITREF_CAUSE_UNEXPLAINED ? cause->lead
                                                           : blitref_cause_name(cause->kind);
        if (!agreed)
            continue;
        const blitref_cause taken = *cause;
        cause->sentence = NULL;
        BLITREF_TRY(blitref_append_picture_cause(causes, taken, taken.group == last_group, err));
        last_group = taken.group;
    }
    return BLITREF_OK;
}

static blitref_status diagnose_frames(blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                                      blitref_box box, blitref_frame_span span,
                                      blitref_causes found[EXAMINED_FRAMES]) {
    const int64_t length = span.last - span.first + 1,
                  clearest = clearest_frame(pair, regions, box, span.first, span.last + 1);
    if (clearest >= 0)
        BLITREF_TRY(diagnose_frame(pair, clearest, box, &found[0]));
    for (int64_t part = 0, taken = 1; part < EXAMINED_FRAMES && taken < EXAMINED_FRAMES; part++) {
        const int64_t first = span.first + part * length / EXAMINED_FRAMES,
                      end = span.first + (part + 1) * length / EXAMINED_FRAMES;
        const int64_t frame =
            clearest >= first && clearest < end ? -1 : clearest_frame(pair, regions, box, first, end);
        if (frame >= 0)
            BLITREF_TRY(diagnose_frame(pair, frame, box, &found[taken++]));
    }
    return BLITREF_OK;
}

blitref_status blitref_diagnose_recorded_region(blitref_recorded_pair *pair,
                                                const blitref_recorded_regions *regions, blitref_box box,
                                                blitref_causes *causes, blitref_frame_span *span) {
    blitref_region_timing timing;
    BLITREF_TRY(blitref_find_region_timing(pair, regions, box, &timing));
    *span = timing.span;
    if (timing.clock == BLITREF_REGION_SHIFTED || timing.clock == BLITREF_REGION_STEPS)
        return add_timing(pair, &timing, box, false, causes);
    /* Something that never comes on looks like a region that is frozen before it does. */
    const bool frozen = timing.clock == BLITREF_REGION_FROZEN;
    const size_t before = causes->count;
    const char *lead = timing.clock == BLITREF_REGION_ASTRAY ? "clock" : NULL;
    blitref_causes found[EXAMINED_FRAMES] = {{0}};
    blitref_status status = diagnose_frames(pair, regions, box, timing.span, found);
    if (status == BLITREF_OK)
        status = take_agreed(found, frozen, causes, &lead, pair->err);
    for (size_t i = 0; i < EXAMINED_FRAMES; i++)
        blitref_causes_free(&found[i]);
    BLITREF_TRY(status);
    if (frozen)
        return add_timing(pair, &timing, box, causes->count > before, causes);
    if (causes->count > before)
        return BLITREF_OK;
    const blitref_cause rest = {BLITREF_CAUSE_UNEXPLAINED, .box = box, .explained = 1, .lead = lead,
                                .hint =
                                    "Verify one of those frames as a still, or use a trace of the original."};
    return add_region_cause(
        causes, rest,
        blitref_format(timing.clock == BLITREF_REGION_ASTRAY
                           ? "shows other moments of the original than the rest of the screen does"
                           : "differs in a way that no test accounts for in all its frames"),
        false, pair->err);
}
