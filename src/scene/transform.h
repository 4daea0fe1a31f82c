/* Transforms, from +, -, * and / alone: IEEE 754 fixes those on every platform, and does not fix sin. */
#ifndef BLITREF_SCENE_TRANSFORM_H
#define BLITREF_SCENE_TRANSFORM_H

#include "blitref/scene.h"

/* Exact at multiples of 90 degrees, and elsewhere within 2^-52. */
void blitref_sin_cos(double degrees, double *sine, double *cosine);

blitref_transform blitref_pose_transform(const blitref_pose *pose, double pivot_x, double pivot_y);

/* Yaw and pitch about a point, seen with no perspective. */
blitref_transform blitref_tilt_transform(double yaw, double pitch, double x, double y);

/* First `inner`, then `outer`. */
blitref_transform blitref_transform_compose(const blitref_transform *outer, const blitref_transform *inner);

#endif
