/* Transforms, from +, -, * and / alone: IEEE 754 fixes those on every platform, and does not fix sin. */
#ifndef BLITREF_SCENE_TRANSFORM_H
#define BLITREF_SCENE_TRANSFORM_H

#include "blitref/scene.h"

/* Exact at multiples of 90 degrees, and elsewhere within 2^-52. */
void blitref_sin_cos(double degrees, double *sine, double *cosine);

blitref_transform blitref_pose_transform(const blitref_pose *pose, double pivot_x, double pivot_y);

/* A transform with perspective, as in blitref_quad. */
typedef struct blitref_projection {
    blitref_transform transform;
    double tilt_x, tilt_y;
} blitref_projection;

typedef struct blitref_tilt {
    double yaw, pitch;
    double x, y;     /* the point that they turn about */
    double distance; /* of the eye, in front of that point; 0: there is no perspective */
} blitref_tilt;

/* First `flat`, then the pitch, then the yaw. */
blitref_projection blitref_tilted(const blitref_transform *flat, const blitref_tilt *tilt);

/* First `inner`, then `outer`. If the origin comes to lie behind the eye, the result is not finite. */
blitref_projection blitref_projection_compose(const blitref_projection *outer,
                                              const blitref_projection *inner);

/* First `inner`, then `outer`. */
blitref_transform blitref_transform_compose(const blitref_transform *outer, const blitref_transform *inner);

#endif
