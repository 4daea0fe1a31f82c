/* A recording of the port, followed along a recording of the original. The original is a timeline of the
 * screen's size, and the tracker places the port's frames on it by their thumbnails, as often as a diagnosis
 * asks. */
#ifndef BLITREF_VERIFY_ALIGN_RECORDED_PAIR_H
#define BLITREF_VERIFY_ALIGN_RECORDED_PAIR_H

#include "verify/align/picture_search.h"
#include "verify/align/timing.h"

enum { BLITREF_MAX_THUMBNAIL_GIB = 2 };

typedef struct blitref_paired_frame {
    int32_t nearest; /* the tick that it fits best, whatever the clock says */
    float noise;
    bool between; /* it shows a moment between two frames of the original */
} blitref_paired_frame;

typedef struct blitref_recorded_pair {
    const blitref_recording_options *options;
    blitref_frame_store *stores[BLITREF_SIDES]; /* borrowed */
    blitref_image rooms[BLITREF_SIDES];         /* for a frame of each */
    blitref_picture_pair pictures;              /* its `tones` hold for all frames */
    bool lossy;
    blitref_loss_model model;
    uint8_t *thumbnails[BLITREF_SIDES]; /* one for each frame; the original's are under the tones */
    int32_t *shown;                     /* the original's frame at each tick */
    int64_t length;
    blitref_scene *timeline;
    blitref_checker *checker;
    blitref_tick_cache ticks;
    blitref_observation observation;

    /* From the last alignment. */
    blitref_paired_frame *paired;
    blitref_timed_frames track;
    blitref_timing_reading reading;
    blitref_error *err;
} blitref_recorded_pair;

/* Frames the two, and reads their thumbnails. Free the pair after a failure too. */
blitref_status blitref_recorded_pair_open(blitref_recorded_pair *pair, blitref_frame_store *original,
                                          blitref_frame_store *port, const blitref_recording_options *options,
                                          blitref_error *err);
void blitref_recorded_pair_free(blitref_recorded_pair *pair);

/* Makes the timeline again, after `lossy` or the tones have changed. */
blitref_status blitref_recorded_pair_renew(blitref_recorded_pair *pair);

typedef struct blitref_screen_part {
    const blitref_region *regions;
    size_t count;
    bool inside; /* it is those regions, and not all the rest */
} blitref_screen_part;

/* By that part of the screen, or by all for NULL. Frames from before the original starts or after it ends are
 * `outside`. */
blitref_status blitref_recorded_pair_align(blitref_recorded_pair *pair, const blitref_screen_part *part);

/* Puts one of the port's frames, with its allowance, into `observation`. */
blitref_status blitref_recorded_pair_observe(blitref_recorded_pair *pair, int64_t frame);

/* Makes the original at that tick and the port's frame the screens of `pictures`. */
blitref_status blitref_recorded_pair_show(blitref_recorded_pair *pair, double tick, int64_t frame);

static inline int32_t blitref_original_frame_at(const blitref_recorded_pair *pair, double tick) {
    return pair->shown[blitref_clamp(blitref_tick_at(tick), 0, (int32_t)pair->length - 1)];
}

static inline uint8_t *blitref_frame_thumbnail(const blitref_recorded_pair *pair, blitref_side side,
                                               int64_t frame) {
    return pair->thumbnails[side] + (size_t)frame * pair->model.layout.bytes;
}

static inline const uint8_t *blitref_original_thumbnail(const blitref_recorded_pair *pair, double tick) {
    return blitref_frame_thumbnail(pair, BLITREF_ORIGINAL, blitref_original_frame_at(pair, tick));
}

#endif
