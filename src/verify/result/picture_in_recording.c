/* A picture on one side and a recording on the other. The frame that is nearest to the picture is compared
 * with it. */
#include "scene/scene.h"
#include "verify/align/picture_search.h"
#include "verify/result/picture_pair.h"

typedef struct search {
    blitref_frame_store *store;
    blitref_side side; /* the recording's */
    const blitref_picture *picture;
    bool lossy;
    blitref_verify_options options;
    blitref_picture frame;
    blitref_picture_pair pair;
    blitref_error *err;
} search;

static blitref_status open_pair(search *s) {
    const blitref_picture *pictures[BLITREF_SIDES];
    pictures[s->side] = &s->frame;
    pictures[!s->side] = s->picture;
    blitref_picture_pair_free(&s->pair);
    return blitref_open_picture_pair(&s->pair, pictures[BLITREF_ORIGINAL], pictures[BLITREF_PORT], s->lossy,
                                     &s->options, s->err);
}

/* The screen is found roughly in the mean of the frames, and then in the frame itself. */
static blitref_status find_frame(search *s, int32_t *nearest, float *errors) {
    BLITREF_TRY(blitref_mean_of_frames(s->store, &s->frame, s->err));
    if (*nearest < 0) {
        BLITREF_TRY(open_pair(s));
        BLITREF_TRY(blitref_find_nearest_frame(&s->pair, s->side, s->store, &s->frame.image, nearest, errors,
                                               s->err));
    }
    BLITREF_TRY(blitref_frame_store_read(s->store, *nearest, &s->frame.image, s->err));
    return open_pair(s);
}

static bool is_blank(const blitref_image *image) {
    bool blank = true;
    for (int32_t y = 0; y < image->height && blank; y++)
        for (int32_t x = 0; x < image->width; x++)
            blank &= blitref_rgb_distance(blitref_image_at(image, x, y), image->pixels) <= BLITREF_TWO_GPUS;
    return blank;
}

static blitref_status verify_still(search *s, const double *t, const int32_t *shown, int64_t length,
                                   blitref_verification *result) {
    int32_t frame = t ? shown[blitref_clamp((int64_t)*t, 0, (int32_t)length - 1)] : -1, first = 0;
    BLITREF_TRY(find_frame(s, &frame, NULL));
    BLITREF_TRY(blitref_judge_picture_pair(&s->pair, s->options.capture.resize, result, s->err));
    while (first + 1 < length && shown[first] < frame)
        first++;
    int32_t last = first;
    while (last + 1 < length && shown[last + 1] == shown[first])
        last++;
    result->time_found = !t;
    result->moment = t ? (blitref_instant){*t, *t, *t} : (blitref_instant){first, first, last};
    if (!t && result->verdict == BLITREF_MATCH && last - first + 1 < length &&
        is_blank(&s->pair.screens[BLITREF_PORT])) {
        result->verdict = BLITREF_UNDETERMINED;
        result->doubt =
            "the capture is blank, as that of a port that draws nothing would be; give its frame with -t";
    }
    return BLITREF_OK;
}

blitref_status blitref_find_still_in_recording(const blitref_scene *original, const blitref_picture *port,
                                               bool lossy, const double *t,
                                               const blitref_verify_options *options,
                                               blitref_verification *result, blitref_error *err) {
    search s = {original->frames, BLITREF_ORIGINAL, port, lossy, *options, .err = err};
    int32_t *shown = NULL;
    int64_t length = 0;
    blitref_status status = blitref_frame_store_ticks(s.store, &shown, &length, err);
    if (status == BLITREF_OK)
        status = verify_still(&s, t, shown, length, result);
    free(shown);
    blitref_picture_pair_free(&s.pair);
    blitref_picture_free(&s.frame);
    return status;
}

/* The frames beside the nearest that pass too, or that have its pixels. */
static blitref_status widen(search *s, bool passed, int64_t way, int64_t *end) {
    for (int64_t next = *end + way; next >= 0 && next < s->store->count; *end = next, next += way) {
        if (s->store->frames[next].picture == s->store->frames[*end].picture)
            continue;
        if (!passed)
            break;
        BLITREF_TRY(
            blitref_show_frame(&s->pair, BLITREF_PORT, s->store, (int32_t)next, &s->frame.image, s->err));
        BLITREF_TRY(blitref_picture_pair_check(&s->pair, s->err));
        if (s->pair.wrong_pixels > s->pair.scope.outliers)
            break;
    }
    return BLITREF_OK;
}

static blitref_status verify_frames(search *s, float *errors, blitref_recording *result) {
    const blitref_frame_store *store = s->store;
    int32_t nearest = -1;
    BLITREF_TRY(find_frame(s, &nearest, errors));
    blitref_verification still = {0};
    const blitref_status status =
        blitref_judge_picture_pair(&s->pair, s->options.capture.resize, &still, s->err);
    result->causes = still.causes;
    BLITREF_TRY(status);
    blitref_frame_span span = {nearest, nearest};
    BLITREF_TRY(widen(s, still.check.passed, -1, &span.first));
    BLITREF_TRY(widen(s, still.check.passed, 1, &span.last));
    result->frames = calloc((size_t)store->count, sizeof *result->frames);
    result->spans = calloc(still.causes.count + 1, sizeof *result->spans);
    if (!result->frames || !result->spans)
        return blitref_fail_memory(s->err);
    result->frame_count = store->count;
    for (int32_t i = 0; i < store->count; i++) {
        const bool outside = i < span.first || i > span.last;
        result->frames[i] =
            (blitref_recorded_frame){store->frames[i].seconds, .error = errors[i],
                                     .wrong = !outside && !still.check.passed, .outside = outside};
        result->wrong_frames += result->frames[i].wrong;
    }
    for (size_t i = 0; i < still.causes.count; i++)
        result->spans[i] = span;
    result->timing = (blitref_timing){.rate = store->info.rate,
                                      .speed = 1,
                                      .leading = span.first,
                                      .trailing = store->count - 1 - span.last};
    result->verdict = still.verdict;
    result->doubt = still.doubt;
    result->exact = still.check.exact;
    result->traits = still.traits;
    result->pair = still.pair;
    return BLITREF_OK;
}

blitref_status blitref_find_picture_in_recording(const blitref_scene *original, blitref_frame_store *port,
                                                 const blitref_recording_options *options,
                                                 blitref_recording *result, blitref_error *err) {
    search s = {port,
                BLITREF_PORT,
                blitref_scene_sprite(original, 1)->texture.picture,
                original->lossy_picture || port->info.lossy,
                {options->exact, options->compare, options->capture, options->engine},
                .err = err};
    float *errors = calloc((size_t)port->count, sizeof *errors);
    const blitref_status status = errors ? verify_frames(&s, errors, result) : blitref_fail_memory(err);
    free(errors);
    blitref_picture_pair_free(&s.pair);
    blitref_picture_free(&s.frame);
    return status;
}
