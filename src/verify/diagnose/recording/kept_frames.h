/* What is kept of a recording of any length, for trying causes on once it has ended: the thumbnails of an
 * even spread of its frames, and the pixels of a few that are wrong or out of step. */
#ifndef BLITREF_VERIFY_DIAGNOSE_RECORDING_KEPT_FRAMES_H
#define BLITREF_VERIFY_DIAGNOSE_RECORDING_KEPT_FRAMES_H

#include "verify/check/observation.h"

enum { BLITREF_MAX_THUMBNAILS = 256, BLITREF_MAX_SCREENS = 8 };

typedef struct blitref_kept_frame {
    int64_t index;
    blitref_observation observation;
} blitref_kept_frame;

/* An even spread of the frames that it is offered. */
typedef struct blitref_frame_pool {
    blitref_kept_frame items[BLITREF_MAX_THUMBNAILS];
    size_t count;
    int64_t offered;
    int32_t halvings;
} blitref_frame_pool;

/* It starts zeroed. */
typedef struct blitref_kept_frames {
    blitref_frame_pool spread, suspects;
    blitref_kept_frame worst;
    float worst_error;
} blitref_kept_frames;

/* Frames in order, each once. */
typedef struct blitref_frame_list {
    blitref_kept_frame *items[BLITREF_MAX_THUMBNAILS + BLITREF_MAX_SCREENS + 1];
    size_t count;
} blitref_frame_list;

/* For a frame whose observation may have no screen. */
typedef struct blitref_screen_maker {
    blitref_status (*make)(void *context, const blitref_image *screen, blitref_error *err);
    void *context;
} blitref_screen_maker;

/* Offers each frame in turn. Of one that is `suspect` the pixels may be kept too, and the worst is that with
 * the greatest `error`. */
blitref_status blitref_keep_frame(blitref_kept_frames *kept, const blitref_observation *frame, bool suspect,
                                  float error, blitref_screen_maker screen, blitref_error *err);

void blitref_list_kept_frames(blitref_kept_frames *kept, blitref_frame_list *list);
void blitref_kept_frames_free(blitref_kept_frames *kept);

#endif
