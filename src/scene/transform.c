#include "scene/transform.h"

#include <math.h>
#include <string.h>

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

blitref_projection blitref_tilted(const blitref_transform *flat, const blitref_tilt *tilt) {
    double sin_yaw, cos_yaw, sin_pitch, cos_pitch;
    blitref_sin_cos(tilt->yaw, &sin_yaw, &cos_yaw);
    blitref_sin_cos(tilt->pitch, &sin_pitch, &cos_pitch);
    blitref_projection turn = {{cos_yaw, sin_yaw * sin_pitch, tilt->x, 0, cos_pitch, tilt->y}};
    blitref_projection inner = {*flat};
    if (tilt->distance > 0) {
        turn.tilt_x = sin_yaw / tilt->distance;
        turn.tilt_y = -cos_yaw * sin_pitch / tilt->distance;
        inner.transform.x -= tilt->x;
        inner.transform.y -= tilt->y;
    } else {
        turn.transform.x -= turn.transform.xx * tilt->x + turn.transform.xy * tilt->y;
        turn.transform.y -= turn.transform.yy * tilt->y;
    }
    return blitref_projection_compose(&turn, &inner);
}

/* As a matrix that takes (u, v, 1) to (x w, y w, w). */
static void matrix_of(const blitref_projection *p, double m[3][3]) {
    const blitref_transform *t = &p->transform;
    const double rows[3][3] = {{t->xx + t->x * p->tilt_x, t->xy + t->x * p->tilt_y, t->x},
                               {t->yx + t->y * p->tilt_x, t->yy + t->y * p->tilt_y, t->y},
                               {p->tilt_x, p->tilt_y, 1}};
    memcpy(m, rows, sizeof rows);
}

blitref_projection blitref_projection_compose(const blitref_projection *outer,
                                              const blitref_projection *inner) {
    if (outer->tilt_x == 0 && outer->tilt_y == 0)
        return (blitref_projection){blitref_transform_compose(&outer->transform, &inner->transform),
                                    inner->tilt_x, inner->tilt_y};
    double a[3][3], b[3][3], m[3][3];
    matrix_of(outer, a);
    matrix_of(inner, b);
    const double w = a[2][0] * b[0][2] + a[2][1] * b[1][2] + 1;
    for (size_t row = 0; row < 3; row++)
        for (size_t i = 0; i < 3; i++)
            m[row][i] = w > 0 ? (a[row][0] * b[0][i] + a[row][1] * b[1][i] + a[row][2] * b[2][i]) / w : NAN;
    const double x = m[0][2], y = m[1][2], tilt_x = m[2][0], tilt_y = m[2][1];
    return (blitref_projection){
        {m[0][0] - x * tilt_x, m[0][1] - x * tilt_y, x, m[1][0] - y * tilt_x, m[1][1] - y * tilt_y, y},
        tilt_x,
        tilt_y};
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
