/* How a frame's three planes stand for colours. */
#ifndef BLITREF_FORMATS_SOURCE_COLOR_H
#define BLITREF_FORMATS_SOURCE_COLOR_H

#include "blitref/source.h"

typedef struct blitref_color_coding {
    int32_t matrix; /* as in blitref_source_info; 0: the frame is not Y'CbCr */
    bool full_range;
} blitref_color_coding;

/* Each row weighs the three inputs and adds its fourth number. All values are in 8-bit levels. */
typedef struct blitref_color_transform {
    float m[3][4];
} blitref_color_transform;

/* From red, green and blue to Y', Cb and Cr, and back. */
blitref_color_transform blitref_to_ycbcr(blitref_color_coding coding);
blitref_color_transform blitref_to_rgb(blitref_color_coding coding);

/* Such as "BT.709". */
const char *blitref_matrix_name(int32_t matrix);

#endif
