#include "verify/align/follow.h"

#include "base/engine.h"
#include "verify/framing/framed_source.h"
#include "verify/framing/screen.h"

#include <math.h>
#include <stdlib.h>

/* One frame is tracked while the next is read. */
typedef struct slot {
    blitref_held_frame frame;
    blitref_observation observation;
} slot;

typedef struct follower {
    const blitref_recording_options *options;
    const blitref_frame_watcher *watcher;
    blitref_followed *result;
    blitref_framed_source framed;
    blitref_tracker tracker;
    slot slots[2];
    slot *current, *next;
    double seconds; /* of the frame to track, which may be the `same` as the current one */
    bool same;
    int64_t lossy_frames;
} follower;

static blitref_status make_screen(const follower *f, slot *s, blitref_error *err) {
    const blitref_thumbnail_layout *layout = &f->result->model.layout;
    blitref_image *screen = &s->observation.screen;
    if (!screen->pixels)
        BLITREF_TRY(blitref_image_create(layout->width, layout->height, BLITREF_RGBA, screen, err));
    return blitref_screen_of_frame(&s->frame.stored, f->result->traits.viewport, screen, err);
}

static blitref_status read_next(follower *f, blitref_error *err) {
    slot *s = f->next;
    const blitref_stored_frame *stored = &s->frame.stored;
    const blitref_followed *result = f->result;
    const blitref_thumbnail_layout *layout = &result->model.layout;
    const blitref_box view = result->traits.viewport;
    BLITREF_TRY(blitref_framed_source_next(&f->framed, &s->frame, err));
    if (!stored->frame.image.width || s->frame.same)
        return BLITREF_OK;
    blitref_observation *seen = &s->observation;
    seen->lossless = f->options->exact ||
                     (!result->source.lossy && !stored->coding.matrix &&
                      blitref_only_repeated(&stored->frame.image, view, layout->width, layout->height));
    const bool other_matrix = stored->coding.matrix && stored->coding.matrix != layout->matrix;
    if (seen->lossless || other_matrix || f->watcher)
        BLITREF_TRY(make_screen(f, s, err));
    if (seen->lossless || other_matrix)
        return blitref_thumbnail_of_image(layout, &seen->screen, blitref_image_box(&seen->screen),
                                          seen->measured.thumbnail, err);
    return stored->coding.matrix
               ? blitref_thumbnail_of_planes(layout, stored, view, seen->measured.thumbnail, err)
               : blitref_thumbnail_of_image(layout, &stored->frame.image, view, seen->measured.thumbnail,
                                            err);
}

static blitref_status screen_to_keep(void *context, const blitref_image *screen, blitref_error *err) {
    const follower *f = context;
    return blitref_screen_of_frame(&f->current->frame.stored, f->result->traits.viewport, screen, err);
}

static blitref_status track_current(follower *f, blitref_error *err) {
    blitref_followed *result = f->result;
    blitref_tracker *tracker = &f->tracker;
    blitref_observation *seen = &f->current->observation;
    result->ticks.err = err;
    BLITREF_TRY(blitref_tracker_add(tracker, seen, f->seconds, f->same));
    const blitref_recorded_frame *frame = &tracker->track.frames[tracker->track.count - 1];
    if (!seen->lossless) {
        result->allowance += (seen->measured.flat - result->allowance) / (double)++f->lossy_frames;
        result->noise += (seen->measured.noise - result->noise) / (double)f->lossy_frames;
    }
    BLITREF_TRY(blitref_keep_frame(
        &result->kept, seen, !f->same && (frame->wrong || !tracker->on_time || frame->strained),
        frame->wrong && !frame->foreign ? frame->error : 0, (blitref_screen_maker){screen_to_keep, f}, err));
    const blitref_watched_frame watched = {&seen->screen, tracker->shown, seen->lossless, frame->wrong,
                                           f->same};
    return f->watcher ? f->watcher->see(f->watcher->context, &watched, err) : BLITREF_OK;
}

static blitref_status take_half_step(void *context, size_t half, int32_t thread, blitref_error *err) {
    (void)thread;
    return half == 0 ? track_current(context, err) : read_next(context, err);
}

static blitref_status track_all(follower *f, blitref_error *err) {
    blitref_followed *result = f->result;
    /* Pictures are decoded several at once anyway, and a caller's own source is read on its thread. */
    const bool overlaps = result->source.kind == BLITREF_SOURCE_VIDEO && f->options->engine.threads > 1;
    BLITREF_TRY(read_next(f, err));
    result->first_index = f->next->frame.stored.frame.index;
    while (f->next->frame.stored.frame.image.width) {
        f->seconds = f->next->frame.stored.frame.seconds;
        f->same = f->next->frame.same;
        if (!f->same) {
            slot *spent = f->current;
            f->current = f->next;
            f->next = spent;
        }
        if (overlaps)
            BLITREF_TRY(blitref_parallel_for(2, 2, take_half_step, f, NULL, err));
        for (size_t half = 0; !overlaps && half < 2; half++)
            BLITREF_TRY(take_half_step(f, half, 0, err));
        BLITREF_TRY(blitref_progress_report(&f->options->progress, f->tracker.track.count,
                                            result->source.expected_frames, err));
    }
    result->ticks.err = err;
    return blitref_tracker_finish(&f->tracker, &result->track);
}

static blitref_status prepare(follower *f, const blitref_scene *scene, blitref_source *source,
                              blitref_error *err) {
    const blitref_recording_options *options = f->options;
    blitref_followed *result = f->result;
    BLITREF_TRY(
        blitref_framed_source_open(&f->framed, source, scene, &options->capture, &options->engine, err));
    result->traits = f->framed.traits;
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    if (!f->watcher &&
        (result->traits.viewport.width != desc.width || result->traits.viewport.height != desc.height))
        BLITREF_TRY(
            blitref_detect_native(scene, NULL, &f->framed.clearest, &options->engine, &result->traits, err));
    BLITREF_TRY(blitref_sized_scene_open(&result->sized, scene, &options->compare, &result->traits, err));
    const blitref_verify_options checks = {
        .exact = options->exact, .compare = result->sized.compare, .engine = options->engine};
    BLITREF_TRY(blitref_checker_create(result->sized.scene, &checks, &result->checker, err));
    BLITREF_TRY(
        blitref_loss_model_create(&result->model, &result->checker->scope, result->source.matrix, err));
    result->model.encoded = result->source.noisy || result->source.paletted;
    result->model.resampled = result->traits.scale != 1 && !result->traits.native;
    result->model.surrounded = (result->source.lossy || result->model.resampled) &&
                               (result->traits.viewport.width < result->traits.width ||
                                result->traits.viewport.height < result->traits.height);
    for (size_t i = 0; i < BLITREF_COUNT(f->slots); i++)
        BLITREF_TRY(blitref_measured_frame_create(&f->slots[i].observation.measured, &result->model, err));
    BLITREF_TRY(blitref_tick_cache_create(&result->ticks, result->checker, &result->model.layout, err));
    return blitref_tracker_create(&f->tracker, &result->ticks, BLITREF_TRACK_NEW);
}

blitref_status blitref_follow(const blitref_scene *scene, blitref_source *source,
                              const blitref_recording_options *options, const blitref_frame_watcher *watcher,
                              blitref_followed **result, blitref_error *err) {
    blitref_followed *made = *result = calloc(1, sizeof *made);
    if (!made)
        return blitref_fail_memory(err);
    made->source = blitref_source_describe(source);
    follower f = {options, watcher, made};
    f.current = &f.slots[0];
    f.next = &f.slots[1];
    blitref_status status = prepare(&f, scene, source, err);
    if (status == BLITREF_OK)
        status = track_all(&f, err);
    made->source = blitref_source_describe(source);
    made->exact = f.tracker.exact;
    made->traits.exact = f.lossy_frames == 0;
    if (!made->traits.exact && made->traits.scale != 1)
        made->traits.scaler = BLITREF_SCALER_UNKNOWN;
    blitref_tracker_free(&f.tracker);
    blitref_framed_source_free(&f.framed);
    for (size_t i = 0; i < BLITREF_COUNT(f.slots); i++) {
        free(f.slots[i].frame.bytes);
        blitref_observation_free(&f.slots[i].observation);
    }
    return status;
}

void blitref_followed_free(blitref_followed *followed) {
    if (!followed)
        return;
    blitref_kept_frames_free(&followed->kept);
    blitref_tick_cache_free(&followed->ticks);
    blitref_loss_model_free(&followed->model);
    blitref_checker_free(followed->checker);
    blitref_sized_scene_free(&followed->sized);
    free(followed->track.frames);
    free(followed);
}
