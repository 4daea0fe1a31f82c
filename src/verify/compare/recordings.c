/* Two recordings: a first reading sketches and pairs their frames, and a second compares the pairs. */
#include "base/engine.h"

#include "formats/source/source.h"
#include "verify/align/pairing.h"
#include "verify/compare/recordings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const lacks_states = "It shows under half of the other's changes of picture.";
static const char *const wrong_speed =
    "Its frames slip by too many for a capture's drops and repeats: one runs at another speed, or stops.";
static const char *const little_overlap =
    "They share under half of the shorter one's frames. Check that both show the same span.";
static const char *const too_little =
    "One spans under half of the other's changes of picture. Name the span that is meant with --frames.";
static const char *const cut_off = "One of them is cut off or damaged.";
static const char *const could_not_fail = "No frame could have failed under these options.";

typedef struct side {
    const char *path;
    const blitref_source_options *options;
    FILE *spool; /* standard input can be read only once */
    blitref_source *source;
    blitref_frame frame;
    blitref_sketches sketches;
} side;

static blitref_status spool_input(side *s, blitref_error *err) {
    char bytes[1 << 16];
    s->spool = tmpfile();
    for (size_t got; s->spool && !ferror(s->spool) && (got = fread(bytes, 1, sizeof bytes, stdin)) > 0;)
        fwrite(bytes, 1, got, s->spool);
    if (!s->spool || fflush(s->spool) != 0 || ferror(s->spool) || ferror(stdin))
        return blitref_fail(err, BLITREF_ERR_IO, "standard input: cannot copy it to a temporary file");
    return BLITREF_OK;
}

static blitref_status open_side(side *s, blitref_error *err) {
    blitref_source_free(s->source);
    s->source = NULL;
    s->frame.index = -1;
    if (strcmp(s->path, "-") != 0)
        return blitref_source_open(s->path, s->options, &s->source, err);
    if (!s->spool)
        BLITREF_TRY(spool_input(s, err));
    rewind(s->spool);
    return blitref_source_from_stream(s->spool, s->options, &s->source, err);
}

static blitref_status read_up_to(side *s, int64_t index, blitref_error *err) {
    while (s->frame.index < index) {
        BLITREF_TRY(blitref_source_read(s->source, &s->frame, err));
        if (!s->frame.image.pixels)
            return blitref_fail(err, BLITREF_ERR_IO, "%s: it changed while it was being read", s->path);
    }
    return BLITREF_OK;
}

static uint64_t hash_at(const side *s, int64_t index) {
    return s->sketches.frames[index - s->sketches.first_index].hash;
}

/* Makes the pairs. `whole` has every frame, and `part` a selection of them. */
static void list_pairs(const side *whole, const side *part, const int64_t *partners,
                       blitref_recording_difference *result) {
    const blitref_sketches *a = &whole->sketches, *b = &part->sketches;
    const double step = fmax(1, a->source.rate / b->source.rate);
    int64_t shown = 0, declared = 0, slipped = 0;
    for (size_t i = 0, last = 0; i < b->count; i++) {
        const int64_t at = partners[i];
        result->dropped += at == BLITREF_NO_PARTNER;
        if (at < 0 || at >= (int64_t)a->count)
            continue;
        blitref_frame_pair *pair = &result->pairs[result->pair_count++];
        *pair = (blitref_frame_pair){a->first_index + at, b->first_index + (int64_t)i};
        const size_t previous = last;
        last = i;
        if (result->pair_count == 1)
            continue;
        const int64_t before = partners[previous];
        int64_t changes = 0;
        for (int64_t k = before + 1; k <= at; k++)
            changes += a->frames[k].hash != a->frames[k - 1].hash;
        /* Frames that a gap in the timestamps leaves out of a hold are not missed. */
        const double due = (b->frames[i].seconds - b->frames[previous].seconds) * a->source.rate;
        const bool rested = changes <= 1 && fabs((double)(at - before) - due) < 1;
        pair->dropped = rested ? 0 : (int32_t)fmax(0, (double)(at - before) / step - 0.75);
        pair->repeated = at == before && due >= 0.99;
        result->dropped += pair->dropped;
        result->repeated += pair->repeated;
        slipped += at - before - llround(due);
        shown += changes > 0;
        declared += (int64_t)ceil((double)changes / step);
    }
    const int64_t span =
        result->pair_count ? result->pairs[result->pair_count - 1].reference - result->pairs[0].reference + 1
                           : 0;
    result->offset = partners[0];
    result->reference_only = (int64_t)a->count - span;
    result->capture_only = (int64_t)b->count - result->pair_count;
    if (step == floor(step) && (double)llabs(slipped) > fmax(6 * step, 0.12 * (double)span))
        result->reason = wrong_speed;
    else if (2 * (shown + 1) <= declared)
        result->reason = lacks_states;
    else if (2 * result->reference_only > (int64_t)a->count && 2 * result->capture_only > (int64_t)b->count)
        result->reason = little_overlap;
}

/* Among the frames from `first` to `last`. */
static int64_t changes_in(const blitref_sketches *s, int64_t first, int64_t last) {
    int64_t changes = 0;
    for (int64_t i = first - s->first_index + 1; i <= last - s->first_index; i++)
        changes += s->frames[i].hash != s->frames[i - 1].hash;
    return changes;
}

static bool is_mostly_outside(const blitref_sketches *s, int64_t first, int64_t last) {
    return 2 * changes_in(s, first, last) <
           changes_in(s, s->first_index, s->first_index + (int64_t)s->count - 1);
}

/* Why two recordings whose pairs are all equal would be no match. */
static const char *doubt_about(const side sides[2], const blitref_recording_difference *result) {
    if (result->reference.cut_off || result->capture.cut_off)
        return cut_off;
    const blitref_frame_pair none = {0}, *first = result->pair_count ? result->pairs : &none,
                             *last = result->pair_count ? first + result->pair_count - 1 : &none;
    const bool little = is_mostly_outside(&sides[0].sketches, first->reference, last->reference) ||
                        is_mostly_outside(&sides[1].sketches, first->capture, last->capture);
    return little && !blitref_source_is_narrowed(sides[0].source) ? too_little : NULL;
}

static blitref_status compare_pairs(side sides[2], const blitref_recording_options *options,
                                    blitref_recording_difference *result, blitref_error *err) {
    const blitref_compare_options *compare = &options->compare;
    /* Options are checked, and found unable to fail, only by a comparison. */
    bool opened = false,
         needed = compare->tolerance || compare->outliers || compare->mask.pixels || compare->crop.width;
    blitref_difference difference = {0};
    double squares = 0;
    for (int64_t i = 0; i < result->pair_count; i++) {
        blitref_frame_pair *pair = &result->pairs[i];
        if (hash_at(&sides[0], pair->reference) == hash_at(&sides[1], pair->capture) && !compare->alpha &&
            !needed)
            continue;
        for (int s = 0; s < 2 && !opened; s++)
            BLITREF_TRY(open_side(&sides[s], err));
        opened = true;
        needed = false;
        BLITREF_TRY(read_up_to(&sides[0], pair->reference, err));
        BLITREF_TRY(read_up_to(&sides[1], pair->capture, err));
        BLITREF_TRY(
            blitref_compare_images(&sides[0].frame.image, &sides[1].frame.image, compare, &difference, err));
        pair->differing_pixels = difference.differing_pixels;
        pair->max_error = difference.max_error;
        pair->rmse = (float)difference.rmse;
        result->differing_frames += difference.verdict == BLITREF_DIFFERS;
        result->differing_pixels += difference.differing_pixels;
        result->max_error =
            difference.max_error > result->max_error ? difference.max_error : result->max_error;
        squares += difference.rmse * difference.rmse;
        if (difference.squared_error > result->worst_difference.squared_error) {
            result->worst = i;
            result->worst_difference = difference;
        }
        BLITREF_TRY(blitref_progress_report(&options->progress, i + 1, result->pair_count, err));
    }
    result->rmse = result->pair_count ? sqrt(squares / (double)result->pair_count) : 0;
    if (difference.verdict == BLITREF_UNDETERMINED && !result->reason)
        result->reason = could_not_fail;
    if (!result->reason && !result->differing_frames)
        result->reason = doubt_about(sides, result);
    result->verdict =
        result->differing_frames || result->reason == lacks_states || result->reason == wrong_speed
            ? BLITREF_DIFFERS
        : result->reason ? BLITREF_UNDETERMINED
                         : BLITREF_MATCH;
    return BLITREF_OK;
}

/* Frames that the timestamps leave out. */
static int64_t gaps(const blitref_sketches *s) {
    return llround((s->frames[s->count - 1].seconds - s->frames[0].seconds) * s->source.rate) + 1 -
           (int64_t)s->count;
}

static void turn_round(const side sides[2], blitref_recording_difference *result) {
    for (int64_t i = 0; i < result->pair_count; i++)
        result->pairs[i] =
            (blitref_frame_pair){result->pairs[i].capture, result->pairs[i].reference,
                                 .dropped = result->pairs[i].dropped, .repeated = result->pairs[i].repeated};
    const int64_t only = result->reference_only;
    result->reference_only = result->capture_only;
    result->capture_only = only;
    result->offset =
        -llround((double)result->offset * sides[0].sketches.source.rate / sides[1].sketches.source.rate);
}

static blitref_status diff(side sides[2], const blitref_recording_options *options,
                           blitref_recording_difference *result, blitref_error *err) {
    for (int s = 0; s < 2; s++)
        BLITREF_TRY(open_side(&sides[s], err));
    const blitref_source_info a = blitref_source_describe(sides[0].source),
                              b = blitref_source_describe(sides[1].source);
    if (a.width != b.width || a.height != b.height)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "%s has frames of %dx%d, but %s of %dx%d; scale or crop one first", sides[0].path,
                            a.width, a.height, sides[1].path, b.width, b.height);
    for (int s = 0; s < 2; s++)
        BLITREF_TRY(blitref_sketch_source(sides[s].source, &options->progress, &sides[s].sketches, err));
    result->reference = sides[0].sketches.source;
    result->capture = sides[1].sketches.source;
    const bool turned = b.rate > 1.01 * a.rate ||
                        (a.rate <= 1.01 * b.rate && gaps(&sides[0].sketches) > gaps(&sides[1].sketches));
    const side *whole = &sides[turned], *part = &sides[!turned];
    result->pairs = calloc(part->sketches.count, sizeof *result->pairs);
    int64_t *partners = result->pairs ? calloc(part->sketches.count, sizeof *partners) : NULL;
    if (!partners)
        return blitref_fail_memory(err);
    const blitref_status status = blitref_pair_frames(&whole->sketches, &part->sketches, partners, err);
    if (status == BLITREF_OK)
        list_pairs(whole, part, partners, result);
    free(partners);
    BLITREF_TRY(status);
    if (turned)
        turn_round(sides, result);
    return compare_pairs(sides, options, result, err);
}

blitref_status blitref_diff_recordings(const char *reference, const char *capture,
                                       const blitref_source_options *source_options,
                                       const blitref_recording_options *options,
                                       blitref_recording_difference *difference, blitref_error *err) {
    *difference = (blitref_recording_difference){0};
    side sides[] = {{reference, source_options}, {capture, source_options}};
    const blitref_status status =
        diff(sides, options ? options : &(blitref_recording_options){0}, difference, err);
    for (int s = 0; s < 2; s++) {
        blitref_source_free(sides[s].source);
        free(sides[s].sketches.frames);
        if (sides[s].spool)
            fclose(sides[s].spool);
    }
    if (status != BLITREF_OK)
        blitref_recording_difference_free(difference);
    return status;
}

void blitref_recording_difference_free(blitref_recording_difference *difference) {
    if (!difference)
        return;
    free(difference->pairs);
    *difference = (blitref_recording_difference){0};
}
