/* A draw whose colour is computed for each pixel by a callback. The result takes the texel's place: it is
 * multiplied by the quad's `color`, and goes on to the tests and the blender. The quad's texture and the
 * colours of its vertices are not used. */
#ifndef BLITREF_SHADER_H
#define BLITREF_SHADER_H

#include "draw.h"

/* Red, green, blue and alpha, from 0 to 1. On a correct GPU each lies between `low` and `high`. */
typedef struct blitref_bounded_color {
    float value[4], low[4], high[4];
} blitref_bounded_color;

typedef struct blitref_shader_input {
    int32_t x, y;         /* the canvas pixel */
    uint32_t vertices[3]; /* indices in the mesh; without one, corners in the order of `corners` */
    /* Each vertex's share at the pixel's centre, corrected for perspective, and its change for each pixel. */
    double weights[3], weights_per_x[3], weights_per_y[3];
    bool wants_bounds;
    double play; /* with `wants_bounds`: a GPU may interpolate this many pixels away, in x and in y */
} blitref_shader_input;

/* It starts zeroed. `low`, `high` and `may_differ` are read only under `wants_bounds`. */
typedef struct blitref_shader_output {
    blitref_bounded_color color; /* clamped to between 0 and 1 afterwards */
    bool discard;
    bool may_differ; /* a correct GPU may decide `discard` the other way; `color` is then set all the same */
} blitref_shader_output;

/* `run` is called from several threads at once, and must give the same for the same input. */
typedef struct blitref_shader {
    void (*run)(const void *context, const blitref_shader_input *input, blitref_shader_output *output);
    const void *context;
    bool constant; /* it gives the same in every frame too, so a painter need not run it again */
} blitref_shader;

/* Where a shader reads a texture. All is in the units of a vertex's u and v. */
typedef struct blitref_lookup {
    double u, v;
    double u_per_x, v_per_x, u_per_y, v_per_y; /* for the level of detail */
    bool wants_bounds;
    double u_play,
        v_play; /* with `wants_bounds`: how far u and v may be off; the sampler's own play is added */
} blitref_lookup;

/* Samples as a draw with this state's filter, keying, sampler and `srgb.texture` would. */
BLITREF_API blitref_bounded_color blitref_texture_lookup(const blitref_texture *texture,
                                                         const blitref_state *state,
                                                         const blitref_lookup *lookup);

#endif
