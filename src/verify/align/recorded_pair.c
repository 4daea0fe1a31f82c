#include "verify/align/recorded_pair.h"

#include "base/array.h"
#include "scene/picture_timeline.h"
#include "verify/thresholds.h"

#include <math.h>
#include <string.h>

enum { SHORTEST_NOISY_HOLD = 8 };

static blitref_status frame(blitref_recorded_pair *pair, blitref_error *err) {
    blitref_picture means[BLITREF_SIDES] = {0};
    blitref_pair_framing framing;
    blitref_status status = BLITREF_OK;
    for (blitref_side side = 0; side < BLITREF_SIDES && status == BLITREF_OK; side++)
        status = blitref_mean_of_frames(pair->stores[side], &means[side], err);
    if (status == BLITREF_OK)
        status = blitref_frame_pair_of_pictures(&means[0], &means[1],
                                                pair->stores[0]->info.lossy || pair->stores[1]->info.lossy,
                                                pair->options->capture, &framing, err);
    blitref_picture_free(&means[0]);
    blitref_picture_free(&means[1]);
    BLITREF_TRY(status);
    return blitref_picture_pair_create(&pair->pictures, &framing, &pair->options->compare,
                                       pair->options->exact, err);
}

static blitref_status draw_original(void *context, int32_t frame, const blitref_image *image,
                                    blitref_error *err) {
    blitref_recorded_pair *pair = context;
    blitref_picture_pair *pictures = &pair->pictures;
    BLITREF_TRY(blitref_show_frame(pictures, BLITREF_ORIGINAL, pair->stores[BLITREF_ORIGINAL], frame,
                                   &pair->rooms[BLITREF_ORIGINAL], err));
    if (pictures->tones.changes)
        blitref_tone_map_apply(&pictures->tones, &pictures->screens[BLITREF_ORIGINAL], image);
    else
        blitref_image_convert(image, &pictures->screens[BLITREF_ORIGINAL]);
    return BLITREF_OK;
}

static blitref_status read_thumbnails(blitref_recorded_pair *pair, blitref_side side) {
    blitref_frame_store *store = pair->stores[side];
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    const bool mapped = side == BLITREF_ORIGINAL && pair->pictures.tones.changes;
    const blitref_image *image = mapped ? &pair->observation.screen : &pair->rooms[side];
    const blitref_box viewport =
        mapped ? blitref_image_box(image) : blitref_viewport_of(&pair->pictures.framing, side);
    for (int32_t i = 0; i < store->count; i++) {
        uint8_t *thumbnail = blitref_frame_thumbnail(pair, side, i);
        if (store->frames[i].picture != i) {
            memcpy(thumbnail, thumbnail - layout->bytes, layout->bytes);
            continue;
        }
        BLITREF_TRY(mapped ? draw_original(pair, i, image, pair->err)
                           : blitref_frame_store_read(store, i, image, pair->err));
        BLITREF_TRY(blitref_thumbnail_of_image(layout, image, viewport, thumbnail, pair->err));
    }
    return BLITREF_OK;
}

/* An encoder retouches a picture that stands still. Ticks that stay within rounding of the first for long
 * enough are one picture, the middle one. */
static void join_noisy_holds(blitref_recorded_pair *pair) {
    blitref_measured_frame *first = &pair->observation.measured;
    for (int64_t start = 0, end = 1; start < pair->length; start = end++) {
        memcpy(first->thumbnail, blitref_original_thumbnail(pair, (double)start), pair->model.layout.bytes);
        blitref_allow_levels(first, BLITREF_ROUNDING_LEVELS);
        const int64_t strays = BLITREF_STRAYS * (BLITREF_ROUNDING_LEVELS + BLITREF_SKIPPED_LEVELS);
        while (end < pair->length &&
               blitref_misfit_of(first, blitref_original_thumbnail(pair, (double)end), strays).beyond <=
                   strays)
            end++;
        const int32_t middle = pair->shown[(start + end - 1) / 2];
        for (int64_t tick = start; end - start >= SHORTEST_NOISY_HOLD && tick < end; tick++)
            pair->shown[tick] = middle;
    }
}

static void free_timeline(blitref_recorded_pair *pair) {
    blitref_tick_cache_free(&pair->ticks);
    blitref_checker_free(pair->checker);
    blitref_scene_free(pair->timeline);
    free(pair->shown);
    pair->ticks = (blitref_tick_cache){0};
    pair->checker = NULL;
    pair->timeline = NULL;
    pair->shown = NULL;
}

blitref_status blitref_recorded_pair_renew(blitref_recorded_pair *pair) {
    blitref_error *err = pair->err;
    const blitref_source_info *original = &pair->stores[BLITREF_ORIGINAL]->info,
                              *port = &pair->stores[BLITREF_PORT]->info;
    const blitref_capture_traits *traits = &pair->pictures.framing.traits;
    free_timeline(pair);
    pair->model.resampled = !traits->exact;
    pair->model.encoded = pair->lossy && (traits->exact || original->lossy || port->lossy);
    pair->model.surrounded =
        pair->model.encoded && (traits->bars || traits->window || pair->pictures.framing.terms.screen.x ||
                                pair->pictures.framing.terms.screen.y);
    BLITREF_TRY(read_thumbnails(pair, BLITREF_ORIGINAL));
    BLITREF_TRY(blitref_frame_store_ticks(pair->stores[BLITREF_ORIGINAL], &pair->shown, &pair->length, err));
    if (pair->model.encoded && (original->noisy || !port->lossy))
        join_noisy_holds(pair);
    /* Numbered frames that say nothing of their rate have the port's. */
    const blitref_picture_timeline timeline = {{pair->model.layout.width, pair->model.layout.height,
                                                .rate = original->rate_assumed ? port->rate : original->rate,
                                                .length = pair->length},
                                               pair->shown,
                                               draw_original,
                                               .context = pair};
    BLITREF_TRY(blitref_scene_of_pictures(&timeline, &pair->timeline, err));
    BLITREF_TRY(blitref_checker_create(
        pair->timeline, &(blitref_verify_options){.engine = pair->options->engine}, &pair->checker, err));
    return blitref_tick_cache_create(&pair->ticks, pair->checker, &pair->model.layout, err);
}

blitref_status blitref_recorded_pair_open(blitref_recorded_pair *pair, blitref_frame_store *original,
                                          blitref_frame_store *port, const blitref_recording_options *options,
                                          blitref_error *err) {
    *pair = (blitref_recorded_pair){options, {original, port}, .err = err};
    BLITREF_TRY(frame(pair, err));
    pair->lossy = pair->pictures.framing.terms.lossy;
    const blitref_scope *scope = &pair->pictures.scope;
    BLITREF_TRY(blitref_loss_model_create(&pair->model, scope, 0, err));
    const size_t bytes = pair->model.layout.bytes;
    if ((int64_t)bytes * (original->count + port->count) > (int64_t)BLITREF_MAX_THUMBNAIL_GIB << 30)
        return blitref_fail(
            err, BLITREF_ERR_LIMIT,
            "two recordings of %dx%d may have %lld frames together; cut out the part to compare",
            scope->width, scope->height,
            (long long)(((int64_t)BLITREF_MAX_THUMBNAIL_GIB << 30) / (int64_t)bytes));
    for (blitref_side side = 0; side < BLITREF_SIDES; side++) {
        const blitref_frame_store *store = pair->stores[side];
        BLITREF_TRY(blitref_image_create(store->info.width, store->info.height, BLITREF_RGBA,
                                         &pair->rooms[side], err));
        if (!(pair->thumbnails[side] = malloc(bytes * (size_t)store->count)))
            return blitref_fail_memory(err);
    }
    if (!(pair->paired = calloc((size_t)port->count, sizeof *pair->paired)))
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_measured_frame_create(&pair->observation.measured, &pair->model, err));
    BLITREF_TRY(
        blitref_image_create(scope->width, scope->height, BLITREF_RGBA, &pair->observation.screen, err));
    BLITREF_TRY(read_thumbnails(pair, BLITREF_PORT));
    return blitref_recorded_pair_renew(pair);
}

void blitref_recorded_pair_free(blitref_recorded_pair *pair) {
    free_timeline(pair);
    for (blitref_side side = 0; side < BLITREF_SIDES; side++) {
        blitref_image_free(&pair->rooms[side]);
        free(pair->thumbnails[side]);
    }
    blitref_observation_free(&pair->observation);
    blitref_loss_model_free(&pair->model);
    blitref_picture_pair_free(&pair->pictures);
    free(pair->paired);
    free(pair->track.frames);
}

static blitref_status observe(blitref_recorded_pair *pair, const uint8_t *thumbnail, double noise) {
    blitref_measured_frame *measured = &pair->observation.measured;
    const blitref_tone_map *tones = &pair->pictures.tones;
    memcpy(measured->thumbnail, thumbnail, pair->model.layout.bytes);
    if (pair->lossy)
        return blitref_allow_noise(measured, noise, pair->err);
    blitref_allow_levels(measured, pair->options->exact
                                       ? 0
                                       : BLITREF_ROUNDING_LEVELS +
                                             (tones->changes ? tones->slack[tones->levels[1][32]] : 0));
    return BLITREF_OK;
}

blitref_status blitref_recorded_pair_observe(blitref_recorded_pair *pair, int64_t frame) {
    return observe(pair, blitref_frame_thumbnail(pair, BLITREF_PORT, frame), pair->paired[frame].noise);
}

blitref_status blitref_recorded_pair_show(blitref_recorded_pair *pair, double tick, int64_t frame) {
    const int32_t frames[BLITREF_SIDES] = {blitref_original_frame_at(pair, tick), (int32_t)frame};
    pair->pictures.framing.terms.lossy = pair->lossy;
    for (blitref_side side = 0; side < BLITREF_SIDES; side++)
        BLITREF_TRY(blitref_show_frame(&pair->pictures, side, pair->stores[side], frames[side],
                                       &pair->rooms[side], pair->err));
    return BLITREF_OK;
}

/* A frame between two of the original's counts as the nearer of them. */
static blitref_status track_frames(blitref_recorded_pair *pair, blitref_tracker *tracker) {
    const blitref_frame_store *port = pair->stores[BLITREF_PORT];
    for (int32_t i = 0; i < port->count; i++) {
        blitref_paired_frame *paired = &pair->paired[i];
        const bool same = i > 0 && port->frames[i].picture != i;
        if (!same)
            BLITREF_TRY(paired->between
                            ? observe(pair, blitref_original_thumbnail(pair, paired->nearest), paired->noise)
                            : blitref_recorded_pair_observe(pair, i));
        BLITREF_TRY(blitref_tracker_add(tracker, &pair->observation, port->frames[i].seconds, same));
        paired->nearest = paired->between ? paired->nearest : (int32_t)tracker->track.frames[i].t;
    }
    free(pair->track.frames);
    pair->track.frames = NULL;
    return blitref_tracker_finish(tracker, &pair->track);
}

static blitref_status track(blitref_recorded_pair *pair) {
    blitref_tracker tracker;
    blitref_status status = blitref_tracker_create(&tracker, &pair->ticks, BLITREF_TRACK_ROUGHLY);
    if (status == BLITREF_OK)
        status = track_frames(pair, &tracker);
    blitref_tracker_free(&tracker);
    return status;
}

/* Says whether any frame's noise has changed. An encoder's noise outlasts the frame that showed it. */
static bool measure_noise(blitref_recorded_pair *pair) {
    blitref_measured_frame *measured = &pair->observation.measured;
    bool changed = false;
    double noise = 0;
    for (int64_t i = 0; i < pair->track.count; i++) {
        blitref_paired_frame *paired = &pair->paired[i];
        memcpy(measured->thumbnail, blitref_frame_thumbnail(pair, BLITREF_PORT, i), pair->model.layout.bytes);
        noise = fmax(0.9 * noise,
                     blitref_measure_noise(measured, blitref_original_thumbnail(pair, paired->nearest)));
        changed |= fabs(noise - paired->noise) > 0.1;
        paired->noise = (float)noise;
    }
    return changed;
}

/* The original is a cut from something longer, so what the port shows around it is no fault. */
static blitref_status read_timing(blitref_recorded_pair *pair) {
    blitref_recorded_frame *frames = pair->track.frames;
    const int64_t count = pair->track.count;
    const double end = (double)pair->length - 1;
    int64_t first = 0, last = count - 1;
    while (first < last && frames[first].t < 0)
        first++;
    for (int64_t i = first; i < last; i++)
        if (frames[i].t >= end || (frames[i + 1].t > end && !frames[i].wrong))
            last = i;
    const blitref_timed_frames inside = {frames + first, last - first + 1, pair->track.rate};
    blitref_timing_reading *reading = &pair->reading;
    BLITREF_TRY(blitref_read_timing(&pair->ticks, &inside, reading));
    for (int64_t i = 0; i < count; i++) {
        const int64_t anchor = i < first ? first : last;
        if (i < first || i > last)
            frames[i] = (blitref_recorded_frame){
                frames[i].seconds, blitref_offset_at(&pair->track, anchor) + blitref_elapsed(&pair->track, i),
                .outside = true};
    }
    reading->judged = (blitref_frame_span){reading->judged.first + first, reading->judged.last + first};
    reading->fault.span =
        (blitref_frame_span){reading->fault.span.first + first, reading->fault.span.last + first};
    reading->timing.offset -= reading->timing.speed * blitref_elapsed(&pair->track, first);
    reading->timing.leading += first;
    reading->timing.trailing += count - 1 - last;
    return BLITREF_OK;
}

static blitref_status align(blitref_recorded_pair *pair) {
    BLITREF_TRY(track(pair));
    if (pair->lossy && measure_noise(pair))
        BLITREF_TRY(track(pair));
    return read_timing(pair);
}

static bool has_block(const blitref_screen_part *part, int32_t column, int32_t row) {
    const int32_t margin = part->inside ? 0 : 1;
    const blitref_box block = {(column - margin) * BLITREF_BLOCK, (row - margin) * BLITREF_BLOCK,
                               (2 * margin + 1) * BLITREF_BLOCK, (2 * margin + 1) * BLITREF_BLOCK};
    bool touched = false;
    for (size_t i = 0; i < part->count; i++)
        touched |= blitref_boxes_overlap(block, part->regions[i].box);
    return touched == part->inside;
}

blitref_status blitref_recorded_pair_align(blitref_recorded_pair *pair, const blitref_screen_part *part) {
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    uint8_t *given = pair->model.least, *least = blitref_duplicate(given, layout->bytes);
    if (!least)
        return blitref_fail_memory(pair->err);
    for (int32_t block = 0; part && block < (int32_t)layout->blocks; block++) {
        const int32_t column = block % layout->block_columns, row = block / layout->block_columns;
        if (has_block(part, column, row))
            continue;
        size_t samples[BLITREF_BLOCK_SAMPLES];
        blitref_block_samples(layout, column, row, samples);
        for (size_t i = 0; i < BLITREF_BLOCK_SAMPLES; i++)
            least[samples[i]] = UINT8_MAX;
    }
    pair->model.least = least;
    const blitref_status status = align(pair);
    pair->model.least = given;
    free(least);
    return status;
}
