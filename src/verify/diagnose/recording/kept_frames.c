#include "verify/diagnose/recording/kept_frames.h"

#include "base/box.h"

#include <string.h>

enum { THUMBNAIL_BYTES = 32 << 20, FEWEST_THUMBNAILS = 32 };

/* So that a fault that grows from frame to frame is not copied on each. */
static const float clearly_worse = 1.2F;

static blitref_status copy(blitref_kept_frame *to, int64_t index, const blitref_observation *frame,
                           const blitref_screen_maker *screen, blitref_error *err) {
    const blitref_thumbnail_layout *layout = &frame->measured.model->layout;
    blitref_observation *own = &to->observation;
    if (!own->measured.thumbnail)
        BLITREF_TRY(blitref_measured_frame_create(&own->measured, frame->measured.model, err));
    memcpy(own->measured.thumbnail, frame->measured.thumbnail, layout->bytes);
    memcpy(own->measured.allowance, frame->measured.allowance, layout->bytes);
    own->measured.lossy = frame->measured.lossy;
    own->measured.noise = frame->measured.noise;
    own->measured.flat = frame->measured.flat;
    own->lossless = screen && frame->lossless;
    to->index = index;
    if (screen && !own->screen.pixels)
        BLITREF_TRY(blitref_image_create(layout->width, layout->height, BLITREF_RGBA, &own->screen, err));
    return screen ? screen->make(screen->context, &own->screen, err) : BLITREF_OK;
}

/* The place for the next frame, or NULL to pass it over. A full pool lets every other frame go, and takes
 * half as many from then on. `room` is even. */
static blitref_kept_frame *make_room(blitref_frame_pool *pool, size_t room) {
    if (pool->offered++ % ((int64_t)1 << pool->halvings))
        return NULL;
    if (pool->count == room) {
        pool->count /= 2;
        pool->halvings++;
        for (size_t i = 1; i < pool->count; i++) {
            const blitref_kept_frame freed = pool->items[i];
            pool->items[i] = pool->items[2 * i];
            pool->items[2 * i] = freed;
        }
    }
    return &pool->items[pool->count++];
}

blitref_status blitref_keep_frame(blitref_kept_frames *kept, const blitref_observation *frame, bool suspect,
                                  float error, blitref_screen_maker screen, blitref_error *err) {
    const int64_t index = kept->spread.offered, bytes = 2 * (int64_t)frame->measured.model->layout.bytes;
    const int32_t room =
        blitref_clamp(THUMBNAIL_BYTES / bytes, FEWEST_THUMBNAILS, BLITREF_MAX_THUMBNAILS) & ~1;
    blitref_kept_frame *place = make_room(&kept->spread, (size_t)room);
    if (place)
        BLITREF_TRY(copy(place, index, frame, NULL, err));
    if (suspect && (place = make_room(&kept->suspects, BLITREF_MAX_SCREENS)))
        BLITREF_TRY(copy(place, index, frame, &screen, err));
    if (!suspect || error <= clearly_worse * kept->worst_error)
        return BLITREF_OK;
    kept->worst_error = error;
    return copy(&kept->worst, index, frame, &screen, err);
}

static void insert(blitref_frame_list *list, blitref_kept_frame *frames, size_t count) {
    for (blitref_kept_frame *frame = frames; frame < frames + count; frame++) {
        size_t at = list->count;
        while (at > 0 && list->items[at - 1]->index >= frame->index)
            at--;
        if (at < list->count && list->items[at]->index == frame->index)
            continue;
        for (size_t i = list->count++; i > at; i--)
            list->items[i] = list->items[i - 1];
        list->items[at] = frame;
    }
}

void blitref_list_kept_frames(blitref_kept_frames *kept, blitref_frame_list *list) {
    list->count = 0;
    insert(list, &kept->worst, kept->worst.observation.screen.pixels != NULL);
    insert(list, kept->suspects.items, kept->suspects.count);
    insert(list, kept->spread.items, kept->spread.count);
}

void blitref_kept_frames_free(blitref_kept_frames *kept) {
    for (size_t i = 0; i < BLITREF_MAX_THUMBNAILS; i++) {
        blitref_observation_free(&kept->spread.items[i].observation);
        blitref_observation_free(&kept->suspects.items[i].observation);
    }
    blitref_observation_free(&kept->worst.observation);
}
