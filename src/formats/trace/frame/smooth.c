#include "formats/trace/frame/smooth.h"

#include <math.h>

/* Under a box filter, at a distance from the middle of a band. */
static double share(double half_size, double distance) {
    return fmin(fmax(half_size + 0.5 - distance, 0), 1);
}

static float coverage(const blitref_smooth_shape *shape, double along, double across, double farther) {
    if (shape->half_length == 0)
        return (float)share(shape->half_width, sqrt(along * along + across * across) + farther);
    return (float)(share(shape->half_width, fabs(across) + farther) *
                   share(shape->half_length, fabs(along) + farther));
}

blitref_coverage blitref_smooth_coverage(const blitref_smooth_shape *shape, double x, double y) {
    const double along = (x - shape->x) * shape->along_x + (y - shape->y) * shape->along_y,
                 across = (y - shape->y) * shape->along_x - (x - shape->x) * shape->along_y;
    const float most = coverage(shape, along, across, 0.5 - BLITREF_SMOOTH_REACH);
    const blitref_box *v = &shape->viewport;
    /* The middle of a line must show. Its ends, and the rim of a point, may be drawn in by a whole pixel. */
    const float least = coverage(shape, along, across, fabs(along) + 1 < shape->half_length ? 0.5 : 1);
    if (v->width == 0)
        return (blitref_coverage){coverage(shape, along, across, 0), least, most};
    return (blitref_coverage){
        .high = x > v->x && x < v->x + v->width && y > v->y && y < v->y + v->height ? 0 : most};
}
