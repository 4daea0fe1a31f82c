#include "formats/trace/kept.h"

#include "base/box.h"
#include "formats/trace/frame/hidden.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/frame/textures.h"

/* What lies under more than this is flattened, so that checking a late frame costs no more than an early one.
 * It is then allowed a few levels for rounding, and no more. */
enum { MOST_DRAWS = 1 << 14, MOST_LAYERS = 8, SNAPSHOT_PLAY = 2 };

bool blitref_frame_builds_on_last(const blitref_traced_image *frame) {
    return frame->count > 0 && frame->draws[0].doubt == blitref_undefined_window;
}

static bool same_size(const blitref_traced_image *a, const blitref_traced_image *b) {
    return a && a->width == b->width && a->height == b->height;
}

/* How many of the oldest draws are past the limits. */
static size_t excess(const blitref_traced_image *picture) {
    const blitref_draw_list canvas = {picture->width, picture->height};
    int64_t area = MOST_LAYERS * (int64_t)picture->width * picture->height;
    size_t first = picture->count;
    for (; first > 0 && area > 0 && picture->count - first < MOST_DRAWS; first--)
        area -= blitref_box_area(blitref_quad_box(&canvas, &picture->draws[first - 1].quad));
    return first;
}

static blitref_quad whole_copy(const blitref_traced_image *image, blitref_blend blend) {
    return (blitref_quad){.width = image->width,
                          .height = image->height,
                          .transform = {1, 0, 0, 0, 1, 0},
                          .color = BLITREF_WHITE,
                          .state = {BLITREF_FILTER_NEAREST, .blend = blend}};
}

/* An unknown window, and over it a snapshot of the picture's first draws. */
static blitref_traced_image *flattened(blitref_replay *replay, const blitref_traced_image *picture,
                                       size_t count) {
    blitref_traced_image *start = blitref_traced_image_create(replay, picture->width, picture->height, false);
    blitref_target_clear(replay, &start, &(blitref_clear){BLITREF_EVERYWHERE, .color = picture->background});
    blitref_target_add_draws(replay, &start, picture, 0, count);
    blitref_traced_image *snapshot = start ? blitref_traced_image_snapshot(replay, start) : NULL;
    blitref_target_clear(replay, &start, &(blitref_clear){BLITREF_EVERYWHERE});
    if (snapshot) {
        snapshot->play = SNAPSHOT_PLAY;
        blitref_target_doubt(replay, &start, BLITREF_EVERYWHERE, blitref_undefined_window);
        blitref_target_add(replay, &start,
                           &(blitref_traced_draw){whole_copy(picture, blitref_blend_over()), snapshot,
                                                  BLITREF_SAME_CHANNELS});
    }
    blitref_drop(snapshot);
    return start;
}

static void tidy(blitref_replay *replay, blitref_kept *kept) {
    blitref_drop_hidden_draws(kept->picture, UINT64_MAX);
    blitref_traced_image *old = kept->picture;
    const size_t first = excess(old);
    if (first > 2) {
        kept->picture = flattened(replay, old, first);
        blitref_target_add_draws(replay, &kept->picture, old, first, old->count);
        blitref_drop(old);
    }
    kept->tidied = kept->picture ? kept->picture->count : 0;
}

void blitref_kept_add(blitref_replay *replay, blitref_kept *kept, blitref_traced_image *frame) {
    kept->frames++;
    if (!blitref_frame_builds_on_last(frame) || !same_size(kept->picture, frame)) {
        blitref_replace(&kept->picture, blitref_hold(frame));
        kept->tidied = frame->count;
        return;
    }
    blitref_target_add_draws(replay, &kept->picture, frame, 1, frame->count);
    if (kept->picture && kept->picture->count > 2 * kept->tidied)
        tidy(replay, kept);
}

blitref_traced_image *blitref_kept_under(blitref_replay *replay, blitref_kept *kept,
                                         blitref_traced_image *frame, uint64_t assumed) {
    blitref_hold(frame);
    if (!blitref_frame_builds_on_last(frame) || !same_size(kept->picture, frame))
        return frame;
    tidy(replay, kept);
    if (!blitref_traced_image_edit(replay, &frame))
        return NULL;
    blitref_traced_draw *base = &frame->draws[0];
    blitref_quad copy = whole_copy(frame, BLITREF_NO_BLEND);
    copy.element = base->quad.element;
    copy.call = base->quad.call;
    *base =
        (blitref_traced_draw){copy, blitref_hold(kept->picture), BLITREF_SAME_CHANNELS, .assumed = assumed};
    blitref_target_recount(frame);
    return frame;
}
