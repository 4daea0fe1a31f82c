/* A primitive in the target's pixels to a draw. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_PRIMITIVE_H
#define BLITREF_FORMATS_TRACE_FRAME_PRIMITIVE_H

#include "formats/trace/frame/batch.h"
#include "formats/trace/shader/form.h"

typedef struct blitref_shaded_vertex {
    double x, y, z, w, size;
    double varyings[BLITREF_MAX_TAPE_INPUTS]; /* only those that the fragment tape reads are set */
} blitref_shaded_vertex;

/* One batch on its way. */
typedef struct blitref_shading {
    blitref_replay *replay;
    const blitref_batch *batch;
    const blitref_tape *fragment; /* with the batch's uniforms */
    blitref_fragment_form form;
    bool has_form;
    blitref_smooth_shape smooth; /* that the primitive in hand is a rectangle around */
    blitref_binding *units;      /* room for all */
    uint64_t bound;              /* a bit for each of `units` that has been asked for */
    const void *mesh;            /* the vertices of its last mesh, which may take more */
    blitref_doubt doubt;         /* the first */
    blitref_box doubted;         /* around the primitives that had one */
} blitref_shading;

/* Adds a line (2 corners), a triangle (3), or two triangles that meet between the second and third of 4. */
void blitref_shading_add(blitref_shading *shading, const blitref_shaded_vertex *const *corners, size_t count);

#endif
