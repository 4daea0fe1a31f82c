/* The scene as a recording would show it: whole, or as a probe, which is one pixel in every `pitch` each way.
 * Searches over time run on probes, which cost the same for any canvas. */
#ifndef BLITREF_VERIFY_RECORDING_VIEW_H
#define BLITREF_VERIFY_RECORDING_VIEW_H

#include "base/image.h"
#include "scene/pose.h"

/* Every image here is packed RGBA, and opaque. */
typedef struct blitref_view {
    const blitref_scene *scene;
    int32_t pitch;
    blitref_image image;
    blitref_painter *painter;
    blitref_draw_list list;
    blitref_box redrawn; /* by the last call */
} blitref_view;

int32_t blitref_probe_pitch(const blitref_scene *scene);

/* Close it after a failure too. */
blitref_status blitref_view_open(blitref_view *view, const blitref_scene *scene, int32_t pitch,
                                 const blitref_engine *engine, blitref_error *err);
void blitref_view_close(blitref_view *view);

/* `edit` may be NULL. */
blitref_status blitref_view_paint(blitref_view *view, double t, const blitref_edit *edit, blitref_error *err);

/* Copies the pixels of `frame` that a view of this pitch has. `to` is allocated if it has no pixels. */
blitref_status blitref_sample_frame(blitref_image *to, const blitref_image *frame, int32_t pitch,
                                    blitref_error *err);

/* The sum of absolute differences. Unlike a sum of squares it is not drawn far off by one wrong element. */
int64_t blitref_apart(const blitref_image *a, const blitref_image *b);

/* The same for one row, with what lies beyond `noise` levels counted many times over. A GPU that rounds up,
 * or an encoder that lags in a fade, is slightly off everywhere, and that must not outweigh an edge out of
 * place. */
int64_t blitref_row_misfit(const blitref_image *a, const blitref_image *b, int32_t y, uint8_t noise);

/* Channels in which a frame is nearer to the first of two pictures by `clearly` levels or more, and to the
 * second. Noise and rounding, which swamp a sum of small differences, cast no vote. */
typedef struct blitref_votes {
    int64_t first, second;
} blitref_votes;

blitref_votes blitref_vote(const blitref_image *frame, const blitref_image *first,
                           const blitref_image *second, int clearly);

/* Channels in which only the first picture is within `noise` of the frame, the other being far off; and those
 * in which only the second is. */
blitref_votes blitref_count_right(const blitref_image *frame, const blitref_image *first,
                                  const blitref_image *second, uint8_t noise);

#endif
