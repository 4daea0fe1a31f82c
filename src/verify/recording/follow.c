#include "verify/recording/follow.h"

#include "base/array.h"
#include "base/engine.h"
#include "formats/source/source.h"
#include "verify/recording/track/place.h"
#include "verify/time/blocks.h"

#include <stdlib.h>

enum { MOST_HELD = 16, FEWEST_HELD = 4, HELD_BYTES = 48 << 20, LOSSY_BLACK = 24 };

/* A stream that does not say how coarse it is is taken for H.264 at about CRF 23. */
static const double usual_quantizer = 25;
/* While frames are held back, a noisy one within this many levels of the last is taken for the same. */
static const float held_noise = 1.5f;

typedef struct held {
    blitref_image image;
    int64_t first; /* it stands for the frames from this one to the next that is held */
    double quantizer;
} held;

typedef struct follower {
    blitref_review *review;
    blitref_source *source;
    blitref_source_info info;
    size_t capacity;
    uint64_t hash;
    blitref_blocks blocks, held_blocks;
    held held[MOST_HELD];
    blitref_landmark landmarks[MOST_HELD];
    size_t held_count;
    blitref_stored_frame stored; /* the last that was read... */
    bool same;                   /* ...and whether it has the bytes of the one before */
    blitref_image screen;        /* a frame without its bars and its upscale */
    blitref_image ready;         /* and as the tracker takes it */
} follower;

static bool has_ended(const follower *f) {
    return !f->stored.frame.image.width;
}

static blitref_status read_frame(follower *f, blitref_error *err) {
    BLITREF_TRY(blitref_source_next(f->source, &f->stored, err));
    if (has_ended(f))
        return BLITREF_OK;
    const uint64_t hash = blitref_frame_hash(&f->stored, blitref_image_box(&f->stored.frame.image));
    f->same = f->held_count > 0 && hash == f->hash;
    f->hash = hash;
    if (f->info.noisy ? f->stored.quantizer == 0 : f->info.lossy && !f->info.matrix)
        f->stored.quantizer = (float)usual_quantizer;
    return BLITREF_OK;
}

/* Adds the frame that was read to the result. */
static blitref_status enter_frame(follower *f, blitref_error *err) {
    blitref_recording *result = f->review->result;
    BLITREF_TRY(BLITREF_RESERVE(result->frames, f->capacity, (size_t)result->frame_count + 1, err));
    result->first_index = f->stored.frame.index - result->frame_count;
    result->frames[result->frame_count++] = (blitref_recorded_frame){f->stored.frame.seconds};
    f->review->quantizer += (f->stored.quantizer - f->review->quantizer) / (double)result->frame_count;
    return blitref_progress_report(&f->review->options.progress, result->frame_count, f->info.expected_frames,
                                   err);
}

static blitref_status convert(follower *f, blitref_error *err) {
    BLITREF_TRY(blitref_source_pixels(f->source, &f->stored, err));
    blitref_restore_luma(&f->stored, &f->info);
    return BLITREF_OK;
}

static blitref_status hold_back(follower *f, blitref_error *err) {
    const size_t most = (size_t)blitref_clamp(HELD_BYTES / (4 * (int64_t)f->info.width * f->info.height),
                                              FEWEST_HELD, MOST_HELD);
    while (f->held_count < most) {
        BLITREF_TRY(read_frame(f, err));
        if (has_ended(f))
            break;
        BLITREF_TRY(enter_frame(f, err));
        bool same = f->same;
        if (!same && f->info.noisy) {
            BLITREF_TRY(blitref_blocks_measure(&f->blocks, &f->stored,
                                               blitref_image_box(&f->stored.frame.image), err));
            same = f->held_blocks.count == f->blocks.count &&
                   blitref_blocks_change(&f->blocks, &f->held_blocks) < held_noise;
        }
        if (same)
            continue;
        const blitref_blocks reused = f->held_blocks;
        f->held_blocks = f->blocks;
        f->blocks = reused;
        held *h = &f->held[f->held_count++];
        *h = (held){.first = f->review->result->frame_count - 1, .quantizer = f->stored.quantizer};
        BLITREF_TRY(convert(f, err));
        BLITREF_TRY(blitref_sample_frame(&h->image, &f->stored.frame.image, 1, err));
    }
    return f->held_count ? BLITREF_OK
                         : blitref_fail(err, BLITREF_ERR_ARGUMENT, "the source has been read to its end");
}

/* Bars show only beside something bright, so they are looked for in the brightest of all that is held. */
static blitref_status find_screen(follower *f, blitref_error *err) {
    const blitref_scene_desc *desc = &f->review->tracker.desc;
    const blitref_capture_options *options = &f->review->options.capture;
    blitref_capture_traits *traits = &f->review->result->traits;
    *traits = (blitref_capture_traits){desc->width, desc->height, {0, 0, desc->width, desc->height}, 1};
    if (f->info.width == desc->width && f->info.height == desc->height && !options->viewport.width)
        return BLITREF_OK;
    BLITREF_TRY(blitref_image_create(desc->width, desc->height, BLITREF_RGBA, &f->screen, err));
    blitref_picture brightest = {0};
    BLITREF_TRY(blitref_sample_frame(&brightest.image, &f->held[0].image, 1, err));
    for (size_t h = 1; h < f->held_count; h++)
        for (size_t i = 0; i < 4 * (size_t)(f->info.width * f->info.height); i++)
            brightest.image.pixels[i] =
                (uint8_t)blitref_max(brightest.image.pixels[i], f->held[h].image.pixels[i]);
    blitref_capture *capture = NULL;
    const blitref_status status = blitref_capture_open(
        &(blitref_capture_desc){&brightest, desc->width, desc->height, .options = *options,
                                .noise = f->info.lossy ? LOSSY_BLACK : 0},
        &capture, err);
    if (status == BLITREF_OK)
        *traits = blitref_capture_describe(capture);
    blitref_capture_free(capture);
    blitref_image_free(&brightest.image);
    /* Averaging does not undo a smooth scaler, so what that lost is allowed for as an encoder's loss is. */
    f->review->tracker.lossy |= traits->scaler != BLITREF_SCALER_NEAREST || traits->scale == 0;
    return blitref_locate(err, status, "%s", blitref_source_name(f->source));
}

static blitref_status screen_of(follower *f, const blitref_image **image, blitref_error *err) {
    if (!f->screen.pixels)
        return BLITREF_OK;
    BLITREF_TRY(blitref_capture_undo(&f->review->result->traits, *image, &f->screen, err));
    *image = &f->screen;
    return BLITREF_OK;
}

static blitref_status place_held(follower *f, blitref_error *err) {
    blitref_view *probe = &f->review->tracker.probe;
    for (size_t i = 0; i < f->held_count; i++) {
        const blitref_image *image = &f->held[i].image;
        BLITREF_TRY(screen_of(f, &image, err));
        BLITREF_TRY(blitref_sample_frame(&f->landmarks[i].probe, image, probe->pitch, err));
        f->landmarks[i].ticks = blitref_elapsed(f->review, f->held[i].first);
    }
    return blitref_place_landmarks(probe, f->landmarks, f->held_count, err);
}

static blitref_status make_ready(follower *f, const blitref_image *image, blitref_error *err) {
    BLITREF_TRY(screen_of(f, &image, err));
    return blitref_sample_frame(&f->ready, image, 1, err);
}

static blitref_status track(blitref_review *review, int64_t index, bool same, double quantizer, double hint,
                            blitref_error *err) {
    blitref_tracker *tracker = &review->tracker;
    /* A fine frame may still show what a coarse one left, and the other way round. */
    const bool scaled = review->result->traits.scaler != BLITREF_SCALER_NEAREST;
    tracker->loss.quantizer =
        fmax(fmax(quantizer, 0.995 * tracker->loss.quantizer), scaled ? usual_quantizer : 0);
    BLITREF_TRY(blitref_track(tracker, same, hint, &review->result->frames[index], err));
    const bool slipped =
        index > 0 && fabs(blitref_offset_at(review, index) - blitref_offset_at(review, index - 1)) > 0.1;
    BLITREF_TRY(blitref_kept_frames_offer(&review->samples, tracker, index, slipped, err));
    const blitref_frame_watcher *watcher = &review->watcher;
    return watcher->see ? watcher->see(watcher->context, tracker, same, err) : BLITREF_OK;
}

static blitref_status track_held(follower *f, blitref_error *err) {
    for (size_t i = 0; i < f->held_count; i++) {
        held *h = &f->held[i];
        BLITREF_TRY(make_ready(f, &h->image, err));
        blitref_image_free(&h->image);
        blitref_tracker_exchange(&f->review->tracker, &f->ready);
        BLITREF_TRY(track(f->review, h->first, false, h->quantizer, f->landmarks[i].t, err));
        const int64_t end = i + 1 < f->held_count ? h[1].first : f->review->result->frame_count;
        for (int64_t index = h->first + 1; index < end; index++)
            BLITREF_TRY(track(f->review, index, true, h->quantizer, NAN, err));
    }
    return BLITREF_OK;
}

static blitref_status read_ahead(follower *f, blitref_error *err) {
    BLITREF_TRY(read_frame(f, err));
    if (has_ended(f) || f->same)
        return BLITREF_OK;
    BLITREF_TRY(convert(f, err));
    return make_ready(f, &f->stored.frame.image, err);
}

/* Tracking the frame that was entered last, and reading the next, which share nothing that either changes. */
typedef struct step {
    follower *follower;
    bool same;
    double quantizer;
} step;

static blitref_status take_half_step(void *context, size_t half, int32_t thread, blitref_error *err) {
    (void)thread;
    const step *s = context;
    blitref_review *review = s->follower->review;
    return half == 0 ? track(review, review->result->frame_count - 1, s->same, s->quantizer, NAN, err)
                     : read_ahead(s->follower, err);
}

static blitref_status track_the_rest(follower *f, blitref_error *err) {
    /* Pictures are decoded several at once anyway, and a caller's own source is read on its thread. */
    const bool overlaps = f->info.kind == BLITREF_SOURCE_VIDEO && f->review->options.engine.threads > 1;
    BLITREF_TRY(has_ended(f) ? BLITREF_OK : read_ahead(f, err));
    while (!has_ended(f)) {
        BLITREF_TRY(enter_frame(f, err));
        if (!f->same)
            blitref_tracker_exchange(&f->review->tracker, &f->ready);
        step s = {f, f->same, f->stored.quantizer};
        if (overlaps)
            BLITREF_TRY(blitref_parallel_for(2, 2, take_half_step, &s, NULL, err));
        for (size_t half = 0; !overlaps && half < 2; half++)
            BLITREF_TRY(take_half_step(&s, half, 0, err));
    }
    return BLITREF_OK;
}

static blitref_status follow(follower *f, blitref_error *err) {
    BLITREF_TRY(hold_back(f, err));
    BLITREF_TRY(find_screen(f, err));
    BLITREF_TRY(place_held(f, err));
    BLITREF_TRY(track_held(f, err));
    BLITREF_TRY(track_the_rest(f, err));
    f->review->result->source = blitref_source_describe(f->source);
    return BLITREF_OK;
}

blitref_status blitref_follow(blitref_review *review, blitref_source *source, blitref_error *err) {
    follower f = {review, source, blitref_source_describe(source)};
    review->tracker.lossy = f.info.lossy && !review->options.exact;
    review->tracker.loss.matrix = f.info.matrix;
    const blitref_status status = follow(&f, err);
    for (size_t i = 0; i < f.held_count; i++) {
        blitref_image_free(&f.held[i].image);
        blitref_image_free(&f.landmarks[i].probe);
    }
    blitref_image_free(&f.screen);
    blitref_image_free(&f.ready);
    free(f.blocks.means);
    free(f.held_blocks.means);
    return status;
}
