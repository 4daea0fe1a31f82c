/* Numbers as vertices and texels store them. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_NUMBERS_H
#define BLITREF_FORMATS_TRACE_FRAME_NUMBERS_H

#include "blitref/base.h"

/* With OpenGL's numbers. */
typedef enum blitref_number_type {
    BLITREF_INT8 = 0x1400,
    BLITREF_UINT8,
    BLITREF_INT16,
    BLITREF_UINT16,
    BLITREF_INT32,
    BLITREF_UINT32,
    BLITREF_FLOAT32,
    BLITREF_FLOAT64 = 0x140a,
    BLITREF_FLOAT16,
    BLITREF_FIXED32,
    BLITREF_FLOAT16_OES = 0x8d61,
} blitref_number_type;

/* 0 for a type that is none of those. */
uint32_t blitref_number_bytes(blitref_number_type type);

/* An integer as a share of its type's largest. */
double blitref_number_normalize(double value, blitref_number_type type);
double blitref_number_read(const uint8_t *bytes, blitref_number_type type, bool normalized);

#endif
