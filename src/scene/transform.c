#include "scene/transform.h"

#include <math.h>

/* The Taylor series of cos x (for `last` 18) or of sin x / x (for 19), which is ample up to 45 degrees. */
static double series(double x, int32_t last) {
    double sum = 1;
    for (int32_t n = last; n >= 2; n -= 2)
        sum = 1 - sum * (x * x) / (n * (n - 1));
    return sum;
}

void blitref_sin_cos(double degrees, double *sine, double *cosine) {
    /* Every step down to the angle within 45 degrees of an axis is exact. */
    const double turn = isfinite(degrees) ? fmod(fabs(degrees), 360) : 0;
    const int32_t axis = (turn > 45) + (turn > 135) + (turn > 225) + (turn > 315);
    const double radians = (turn - 90 * axis) * 0x1.1df46a2529d39p-6; /* pi / 180 */
    const double s = radians == 0 ? 0 : radians * series(radians, 19),
                 c = radians == 0 ? 1 : series(radians, 18);
    const double by_axis[4] = {s, c, -s, -c};
    *sine = degrees < 0 ? -by_axis[axis % 4] : by_axis[axis % 4];
    *cosine = by_axis[(axis + 1) % 4];
}

blitref_transform blitref_pose_transform(const blitref_pose *pose, double pivot_x, double pivot_y) {
    double sine = 0, cosine = 1;
    if (pose->rotate != 0)
        blitref_sin_cos(pose->rotate, &sine, &cosine);
    blitref_transform m = {.xx = cosine * pose->scale_x,
                           .xy = -sine * pose->scale_y,
                           .yx = sine * pose->scale_x,
                           .yy = cosine * pose->scale_y};
    m.x = pose->x + (pivot_x - (m.xx * pivot_x + m.xy * pivot_y));
    m.y = pose->y + (pivot_y - (m.yx * pivot_x + m.yy * pivot_y));
    return m;
}

blitref_transform blitref_tilt_transform(double yaw, double pitch, double x, double y) {
    double sin_yaw, cos_yaw, sin_pitch, cos_pitch;
    blitref_sin_cos(yaw, &sin_yaw, &cos_yaw);
    blitref_sin_cos(pitch, &sin_pitch, &cos_pitch);
    blitref_transform m = {.xx = cos_yaw, .xy = sin_yaw * sin_pitch, .yy = cos_pitch};
    m.x = x - (m.xx * x + m.xy * y);
    m.y = y - m.yy * y;
    return m;
}

blitref_transform blitref_transform_compose(const blitref_transform *outer, const blitref_transform *inner) {
    return (blitref_transform){
        .xx = outer->xx * inner->xx + outer->xy * inner->yx,
        .xy = outer->xx * inner->xy + outer->xy * inner->yy,
        .x = outer->xx * inner->x + outer->xy * inner->y + outer->x,
        .yx = outer->yx * inner->xx + outer->yy * inner->yx,
        .yy = outer->yx * inner->xy + outer->yy * inner->yy,
        .y = outer->yx * inner->x + outer->yy * inner->y + outer->y,
    };
}
