/* One draw call of any API, from its vertices to the draws of a target: a draw for each sprite. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_BATCH_H
#define BLITREF_FORMATS_TRACE_FRAME_BATCH_H

#include "formats/trace/frame/pixel_shader.h"

/* With OpenGL's numbers. */
typedef enum blitref_topology {
    BLITREF_TOPOLOGY_POINTS,
    BLITREF_TOPOLOGY_LINES,
    BLITREF_TOPOLOGY_LINE_LOOP,
    BLITREF_TOPOLOGY_LINE_STRIP,
    BLITREF_TOPOLOGY_TRIANGLES,
    BLITREF_TOPOLOGY_TRIANGLE_STRIP,
    BLITREF_TOPOLOGY_TRIANGLE_FAN,
    BLITREF_TOPOLOGY_QUADS,
    BLITREF_TOPOLOGY_QUAD_STRIP,
    BLITREF_TOPOLOGY_POLYGON,
} blitref_topology;

typedef enum blitref_fetched {
    BLITREF_FETCHED,
    BLITREF_FETCHED_RESTART, /* no vertex: the strip starts again */
    BLITREF_FETCHED_NOTHING, /* the trace does not hold it */
} blitref_fetched;

typedef enum blitref_depth_clip {
    BLITREF_CLIP_FROM_MINUS_ONE,
    BLITREF_CLIP_FROM_ZERO,
    BLITREF_CLIP_NO_DEPTH,
} blitref_depth_clip;

enum { BLITREF_CLIP_PLANES = 8 };

typedef struct blitref_batch {
    blitref_traced_image **target;
    blitref_topology topology;
    uint32_t count;
    /* Fills in the inputs that `vertex` reads. */
    blitref_fetched (*fetch)(const void *context, uint32_t index, const blitref_tape *vertex, double *inputs);
    double (*uniform)(const void *context, uint32_t index);
    /* Fills in a unit that the fragment tape samples. It comes with the same channels and no image. */
    void (*bind)(const void *context, uint32_t unit, blitref_binding *binding);
    const void *context;
    const blitref_tape *vertex, *fragment;
    uint64_t flat[BLITREF_MAX_TAPE_INPUTS / 64]; /* a bit for each varying that one vertex decides */
    bool first_decides;
    bool skipped; /* it only leaves its mark on the textures, so that they get the same names */

    double scale[3], offset[3]; /* the viewport: to the target's pixels, and to depth */
    blitref_depth_clip depth_clip;
    const double (*planes)[4]; /* in clip space; what is behind one is cut off */
    size_t plane_count;
    blitref_box clip;
    blitref_box overhang_clip; /* empty, or how far past `clip` a driver may let lines and points reach */
    bool front_is_positive, culls[2]; /* by the sign of the area in the target; back, then front */
    double line_width;
    bool smooth; /* its lines or points are antialiased */
    bool multisampled;
    double doubt_margin;  /* pixels: how far past its primitives `doubt` reaches */
    bool smooth_polygons; /* each triangle is antialiased by itself, so a quad's diagonal may show */
    blitref_state state;  /* but for the sampler */
    uint64_t assumed;
    blitref_doubt doubt; /* about the pixels that it covers */
} blitref_batch;

void blitref_batch_draw(blitref_replay *replay, const blitref_batch *batch);

/* What the batch writes in `box`, colour and depth, becomes unknown. */
void blitref_batch_doubt(blitref_replay *replay, const blitref_batch *batch, blitref_box box,
                         blitref_doubt doubt);

#endif
