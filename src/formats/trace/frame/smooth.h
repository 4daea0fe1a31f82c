/* How much of a pixel an antialiased line or point covers. OpenGL leaves the filter to the driver, so the
 * bounds take in all from no smoothing to a blur of a pixel. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_SMOOTH_H
#define BLITREF_FORMATS_TRACE_FRAME_SMOOTH_H

#include "blitref/base.h"

#define BLITREF_SMOOTH_REACH 1.5 /* pixels beyond its outline that a shape may touch */

typedef struct blitref_smooth_shape {
    double x, y;             /* its centre */
    double along_x, along_y; /* a line's direction */
    double half_length;      /* 0 for a point */
    double half_width;       /* 0: the draw is not smooth */
    blitref_box viewport;    /* if given, the draw is only what a driver may let hang over this */
} blitref_smooth_shape;

typedef struct blitref_coverage {
    float value, low, high;
} blitref_coverage;

blitref_coverage blitref_smooth_coverage(const blitref_smooth_shape *shape, double x, double y);

#endif
