/* The scene as a recording would show it: whole, or as a probe, which is one pixel in every `pitch` each way.
 * Searches over time run on probes, which cost the same for any canvas. */
#ifndef BLITREF_VERIFY_RECORDING_VIEW_H
#define BLITREF_VERIFY_RECORDING_VIEW_H

#include "scene/pose.h"
#include "verify/recording/track/distance.h"

/* Every image here is packed RGBA, and opaque. */
typedef struct blitref_view {
    const blitref_scene *scene;
    int32_t pitch;
    blitref_image image;
    blitref_image
        canvas; /* what is painted, if that stores alpha, which no recording shows; else no pixels */
    blitref_painter *painter;
    blitref_draw_list list; /* without the quads that never move and cover no pixel */
    uint32_t *slots;        /* by id: for an element that may move, its quad's place in the list, from 1 */
    blitref_family *movers; /* the runs of those elements */
    size_t mover_count;
    blitref_box redrawn; /* by the last call */
} blitref_view;

int32_t blitref_probe_pitch(const blitref_scene *scene);

/* Close it after a failure too. */
blitref_status blitref_view_open(blitref_view *view, const blitref_scene *scene, int32_t pitch,
                                 const blitref_engine *engine, blitref_error *err);
void blitref_view_close(blitref_view *view);

/* `edit` may be NULL. It changes only time: a clock, or the law between keys. */
blitref_status blitref_view_paint(blitref_view *view, double t, const blitref_edit *edit, blitref_error *err);

/* Copies the pixels of `frame` that a view of this pitch has. `to` is allocated if it has no pixels. */
blitref_status blitref_sample_frame(blitref_image *to, const blitref_image *frame, int32_t pitch,
                                    blitref_error *err);

#endif
