/* A draw whose pixels are not known. */
#ifndef BLITREF_RASTER_UNKNOWN_H
#define BLITREF_RASTER_UNKNOWN_H

#include "blitref/shader.h"

/* It draws nothing, and a correct GPU may leave anything in the pixels that it covers. */
extern const blitref_shader blitref_unknown_shader;

static inline bool blitref_quad_is_unknown(const blitref_quad *quad) {
    return quad->shader == &blitref_unknown_shader;
}

#endif
