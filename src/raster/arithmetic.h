/* The one division that the stages and the blender round by. */
#ifndef BLITREF_RASTER_ARITHMETIC_H
#define BLITREF_RASTER_ARITHMETIC_H

#include "blitref/draw.h"

/* A sum of products of two bytes, back to the range of a byte. */
static inline int32_t blitref_div255(int32_t value, blitref_arithmetic arithmetic) {
    return (value + (arithmetic == BLITREF_ROUND ? 127 : 0)) / 255;
}

#endif
