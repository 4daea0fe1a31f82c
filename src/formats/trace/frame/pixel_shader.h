/* A fragment tape that is run for each pixel, with bounds. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_PIXEL_SHADER_H
#define BLITREF_FORMATS_TRACE_FRAME_PIXEL_SHADER_H

#include "blitref/shader.h"
#include "formats/trace/frame/image.h"
#include "formats/trace/frame/smooth.h"

enum { BLITREF_TEXTURE_UNITS = 64, BLITREF_MAX_SHADER_TEXTURES = 8, BLITREF_MAX_SHADER_SAMPLES = 128 };

/* A texture unit at a draw. */
typedef struct blitref_binding {
    blitref_traced_image *image; /* NULL: every texel is opaque black */
    blitref_swizzle swizzle;
    blitref_filter filter;
    blitref_keying keying;
    blitref_sampler_state sampler;
    bool srgb;
    blitref_doubt doubt;
} blitref_binding;

/* A block. */
typedef struct blitref_pixel_shader {
    blitref_shader shader;
    const blitref_texture *textures[BLITREF_MAX_SHADER_TEXTURES];
    blitref_vertex vertices[6]; /* what it draws follows from these and all after them */
    blitref_smooth_shape smooth;
    blitref_binding bindings[BLITREF_MAX_SHADER_TEXTURES]; /* their images are held */
    size_t binding_count;
    bool needs_derivatives;
    blitref_node outputs[BLITREF_FRAGMENT_OUTPUTS];
    uint32_t count;
    struct blitref_pixel_step {
        blitref_instruction instruction; /* a sample's `value` is its place in `bindings` */
        double inputs[6];                /* an input at each vertex */
    } steps[];
} blitref_pixel_shader;

/* `varyings` are those of each vertex. NULL with a doubt for what is too large to run, or on failure. */
blitref_pixel_shader *blitref_pixel_shader_create(blitref_replay *replay, const blitref_tape *tape,
                                                  const blitref_binding *units, const double *const *varyings,
                                                  size_t vertex_count, blitref_doubt *doubt);

/* Makes the frame's shaders those of the frame before where they are equal, so that they are not run again.
 */
void blitref_share_shaders(blitref_traced_image *frame, const blitref_traced_image *before);

void blitref_binding_apply(const blitref_binding *binding, blitref_state *state);

static inline blitref_pixel_shader *blitref_pixel_shader_of(const blitref_traced_draw *draw) {
    return draw->quad.shader && !draw->doubt ? draw->parts : NULL;
}

/* The images that a draw samples, one after another, and then NULL. */
static inline blitref_traced_image *blitref_sampled_by(const blitref_traced_draw *draw, size_t index) {
    const blitref_pixel_shader *shader = blitref_pixel_shader_of(draw);
    if (shader)
        return index < shader->binding_count ? shader->bindings[index].image : NULL;
    return index == 0 ? draw->image : NULL;
}

#endif
