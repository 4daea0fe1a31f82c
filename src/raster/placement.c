#include "raster/placement.h"

#include "base/box.h"
#include "raster/texture.h"

#include <math.h>

enum { CENTRE = BLITREF_SUBPIXELS / 2 };

typedef struct corner {
    int64_t x, y;
} corner;

/* The divisor is positive. */
static int64_t divide_down(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static int64_t round_down(double value) {
    const int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* The first pixel whose centre is at or past a snapped coordinate. */
static int32_t first_pixel_from(int64_t coordinate) {
    return (int32_t)divide_down(coordinate - CENTRE + BLITREF_SUBPIXELS - 1, BLITREF_SUBPIXELS);
}

static blitref_box box_around(const corner corners[4]) {
    int32_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (size_t i = 0; i < 4; i++) {
        const int32_t x = first_pixel_from(corners[i].x), y = first_pixel_from(corners[i].y);
        left = blitref_min(left, x);
        right = blitref_max(right, x);
        top = blitref_min(top, y);
        bottom = blitref_max(bottom, y);
    }
    return blitref_box_between(left, top, right, bottom);
}

/* Snaps the corners. They stay at the origin, which covers nothing, for a quad wholly off the canvas. */
static blitref_status find_corners(const blitref_draw_list *list, const blitref_quad *quad, corner corners[4],
                                   blitref_error *err) {
    const blitref_transform *m = &quad->transform;
    const double width = quad->texture ? quad->texture->plain.plane.width : quad->width;
    const double height = quad->texture ? quad->texture->plain.plane.height : quad->height;
    const double us[4] = {0, width, width, 0}, vs[4] = {0, 0, height, height};
    double xs[4], ys[4];
    bool left = true, right = true, above = true, below = true, in_range = true;
    for (size_t i = 0; i < 4; i++) {
        xs[i] = m->xx * us[i] + m->xy * vs[i] + m->x;
        ys[i] = m->yx * us[i] + m->yy * vs[i] + m->y;
        left &= xs[i] <= 0;
        above &= ys[i] <= 0;
        right &= xs[i] >= list->width;
        below &= ys[i] >= list->height;
        in_range &= fabs(xs[i]) <= BLITREF_MAX_COORDINATE && fabs(ys[i]) <= BLITREF_MAX_COORDINATE;
    }
    if (left || right || above || below)
        return BLITREF_OK;
    if (!in_range)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "a corner is not within the limit of %d pixels from the origin",
                            BLITREF_MAX_COORDINATE);
    for (size_t i = 0; i < 4; i++)
        corners[i] = (corner){round_down(xs[i] * BLITREF_SUBPIXELS + 0.5),
                              round_down(ys[i] * BLITREF_SUBPIXELS + 0.5)};
    return BLITREF_OK;
}

/* The inside is to the right of the way from `a` to `b`. A centre on the line counts for a top or left edge.
 */
static blitref_edge edge_between(corner a, corner b) {
    const int64_t dx = b.x - a.x, dy = b.y - a.y;
    const bool owns_line = dy < 0 || (dy == 0 && dx >= 0);
    return (blitref_edge){dx * (CENTRE - a.y) - dy * (CENTRE - a.x) - !owns_line, -dy * BLITREF_SUBPIXELS,
                          dx * BLITREF_SUBPIXELS};
}

/* Rounds up. Only a quad far thinner than a subpixel reaches the clamp. */
static uint64_t to_fixed(double value) {
    const double most = 0x1p30;
    const double clamped = value > most ? most : value > -most ? value : -most;
    return (uint64_t)-round_down(-clamped * 0x1p32);
}

/* All error is upwards and tiny, so that a centre exactly on a texel's edge, like pixel 1 at a scale of
 * 1.5, takes the texel that exact arithmetic gives and not the one before. */
static blitref_ramp ramp_from(blitref_box box, double at_box, double per_x, double per_y) {
    const uint64_t above_double_error = 16;
    blitref_ramp ramp = {to_fixed(at_box) + above_double_error, to_fixed(per_x), to_fixed(per_y)};
    ramp.at_origin -= (uint64_t)box.x * ramp.per_x + (uint64_t)box.y * ramp.per_y;
    return ramp;
}

static void invert(const blitref_transform *m, blitref_placement *placement) {
    const double determinant = m->xx * m->yy - m->xy * m->yx;
    const blitref_box box = placement->box;
    const double dx = box.x + 0.5 - m->x, dy = box.y + 0.5 - m->y;
    placement->u =
        ramp_from(box, (m->yy * dx - m->xy * dy) / determinant, m->yy / determinant, -m->xy / determinant);
    placement->v =
        ramp_from(box, (m->xx * dy - m->yx * dx) / determinant, -m->yx / determinant, m->xx / determinant);
}

blitref_status blitref_place(const blitref_draw_list *list, const blitref_quad *quad,
                             blitref_placement *placement, blitref_error *err) {
    placement->box = (blitref_box){0};
    corner c[4] = {{0}};
    BLITREF_TRY(find_corners(list, quad, c, err));
    const int64_t area = (c[2].x - c[0].x) * (c[3].y - c[1].y) - (c[2].y - c[0].y) * (c[3].x - c[1].x);
    if (area == 0)
        return BLITREF_OK;
    placement->box = blitref_box_intersect(box_around(c), (blitref_box){0, 0, list->width, list->height});
    placement->upright = true;
    for (size_t i = 0; i < 4; i++) {
        const corner from = c[i], to = c[(i + 1) % 4];
        placement->edges[i] = area > 0 ? edge_between(from, to) : edge_between(to, from);
        placement->upright &= from.x == to.x || from.y == to.y;
    }
    invert(&quad->transform, placement);
    return BLITREF_OK;
}

blitref_span blitref_covered_span(const blitref_placement *placement, int32_t y) {
    const int32_t left = placement->box.x, right = left + placement->box.width;
    blitref_span span = {left, right};
    for (size_t i = 0; i < 4 && !placement->upright; i++) {
        const blitref_edge *edge = &placement->edges[i];
        const int64_t at_row = edge->at_origin + y * edge->per_y;
        if (edge->per_x > 0)
            span.start = blitref_clamp(-divide_down(at_row, edge->per_x), span.start, right);
        else if (edge->per_x < 0)
            span.end = blitref_clamp(divide_down(at_row, -edge->per_x) + 1, left, span.end);
        else if (at_row < 0)
            return (blitref_span){left, left};
    }
    return span;
}

bool blitref_covers(const blitref_placement *placement, int32_t x, int32_t y) {
    if (!blitref_box_contains(placement->box, (blitref_box){x, y, 1, 1}))
        return false;
    for (size_t i = 0; i < 4; i++) {
        const blitref_edge *edge = &placement->edges[i];
        if (edge->at_origin + x * edge->per_x + y * edge->per_y < 0)
            return false;
    }
    return true;
}

blitref_box blitref_quad_box(const blitref_draw_list *list, const blitref_quad *quad) {
    blitref_placement placement;
    if (blitref_place(list, quad, &placement, NULL) != BLITREF_OK)
        return (blitref_box){0, 0, list->width, list->height};
    return placement.box;
}
