#include "raster/placement.h"

#include "base/box.h"

#include <math.h>

enum { CENTRE = BLITREF_SUBPIXELS / 2 };
_Static_assert(BLITREF_SUBPIXELS == 1 << 8, "first_pixel_from shifts");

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
    return (int32_t)((coordinate - CENTRE + BLITREF_SUBPIXELS - 1) >> 8);
}

static inline blitref_box box_around(const corner corners[4]) {
    corner least = corners[0], most = corners[0];
    for (size_t i = 1; i < 4; i++) {
        least = (corner){corners[i].x < least.x ? corners[i].x : least.x,
                         corners[i].y < least.y ? corners[i].y : least.y};
        most = (corner){corners[i].x > most.x ? corners[i].x : most.x,
                        corners[i].y > most.y ? corners[i].y : most.y};
    }
    return blitref_box_between(first_pixel_from(least.x), first_pixel_from(least.y), first_pixel_from(most.x),
                               first_pixel_from(most.y));
}

/* Snaps the corners. They stay at the origin, which covers nothing, for a shape wholly off the canvas. */
static inline blitref_status snap(const blitref_draw_list *list, const double xs[4], const double ys[4],
                                  corner corners[4], blitref_error *err) {
    bool left = true, right = true, above = true, below = true, in_range = true;
    for (size_t i = 0; i < 4; i++) {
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
int64_t blitref_position_from(double texels) {
    const int64_t above_double_error = 16;
    return (int64_t)to_fixed(texels) + above_double_error;
}

static inline blitref_ramp ramp_from(blitref_box box, blitref_slope slope) {
    blitref_ramp ramp = {(uint64_t)blitref_position_from(slope.at_box), to_fixed(slope.per_x),
                         to_fixed(slope.per_y)};
    ramp.at_origin -= (uint64_t)box.x * ramp.per_x + (uint64_t)box.y * ramp.per_y;
    return ramp;
}

/* A triangle has its last corner twice; the edge between the two keeps out nothing. */
static inline void outline(const blitref_draw_list *list, const corner c[4], blitref_placement *placement) {
    const int64_t area = (c[2].x - c[0].x) * (c[3].y - c[1].y) - (c[2].y - c[0].y) * (c[3].x - c[1].x);
    if (area == 0)
        return;
    placement->box = blitref_box_intersect(box_around(c), (blitref_box){0, 0, list->width, list->height});
    placement->upright = true;
    for (size_t i = 0; i < 4; i++)
        placement->upright &= c[i].x == c[(i + 1) % 4].x || c[i].y == c[(i + 1) % 4].y;
    for (size_t i = 0; i < 4 && !placement->upright; i++) {
        const corner from = c[i], to = c[(i + 1) % 4];
        placement->edges[i] = area > 0 ? edge_between(from, to) : edge_between(to, from);
    }
}

static blitref_status check_texels(double u, double v, blitref_error *err) {
    if (fabs(u) <= BLITREF_MAX_COORDINATE && fabs(v) <= BLITREF_MAX_COORDINATE)
        return BLITREF_OK;
    return blitref_fail(err, BLITREF_ERR_LIMIT, "a texture position is not within the limit of %d texels",
                        BLITREF_MAX_COORDINATE);
}

static blitref_slope stretched(blitref_slope slope, double start, double scale) {
    return (blitref_slope){start + slope.at_box * scale, slope.per_x * scale, slope.per_y * scale};
}

static blitref_status invert(const blitref_quad *quad, blitref_placement *placement, blitref_error *err) {
    const blitref_transform *m = &quad->transform;
    const double determinant = m->xx * m->yy - m->xy * m->yx;
    const blitref_box box = placement->box;
    const double dx = box.x + 0.5 - m->x, dy = box.y + 0.5 - m->y;
    blitref_slope u = {(m->yy * dx - m->xy * dy) / determinant, m->yy / determinant, -m->xy / determinant};
    blitref_slope v = {(m->xx * dy - m->yx * dx) / determinant, -m->yx / determinant, m->xx / determinant};
    if (blitref_quad_has_source(quad)) {
        const blitref_source_rect *source = &quad->source;
        BLITREF_TRY(check_texels(source->x, source->y, err));
        BLITREF_TRY(check_texels(source->x + source->width, source->y + source->height, err));
        u = stretched(u, source->x, source->width / quad->width);
        v = stretched(v, source->y, source->height / quad->height);
    }
    placement->u = ramp_from(box, u);
    placement->v = ramp_from(box, v);
    return BLITREF_OK;
}

/* From the snapped corners, as in a GPU, so that no covered pixel lies beyond them. */
static blitref_weights weigh(corner first, corner second, corner third, blitref_box box) {
    const int64_t ax = second.x - first.x, ay = second.y - first.y, bx = third.x - first.x,
                  by = third.y - first.y;
    const int64_t x = box.x * BLITREF_SUBPIXELS + CENTRE - first.x,
                  y = box.y * BLITREF_SUBPIXELS + CENTRE - first.y;
    const double scale = 1 / (double)(ax * by - ay * bx), step = scale * BLITREF_SUBPIXELS;
    return (blitref_weights){{(double)(x * by - y * bx) * scale, (double)by * step, (double)-bx * step},
                             {(double)(y * ax - x * ay) * scale, (double)-ay * step, (double)ax * step}};
}

blitref_status blitref_place_shape(const blitref_draw_list *list, const blitref_shape *shape,
                                   blitref_placement *placement, blitref_weights *weights,
                                   blitref_error *err) {
    const blitref_corner *at = shape->corners;
    placement->box = (blitref_box){0};
    for (size_t i = 0; i < 3; i++)
        if (!(at[i].w > 0 && at[i].w < (double)INFINITY))
            return blitref_fail(err, BLITREF_ERR_LIMIT, "a corner is behind the eye");
    const bool four = shape->parallelogram;
    const double xs[4] = {at[0].x, at[1].x, four ? at[1].x + (at[2].x - at[0].x) : at[2].x, at[2].x};
    const double ys[4] = {at[0].y, at[1].y, four ? at[1].y + (at[2].y - at[0].y) : at[2].y, at[2].y};
    corner c[4] = {{0}};
    BLITREF_TRY(snap(list, xs, ys, c, err));
    if ((c[1].x - c[0].x) * (c[3].y - c[0].y) != (c[1].y - c[0].y) * (c[3].x - c[0].x))
        outline(list, c, placement);
    if (blitref_box_empty(placement->box))
        return BLITREF_OK;
    for (size_t i = 0; i < 3; i++)
        BLITREF_TRY(check_texels(at[i].u, at[i].v, err));
    const blitref_box box = placement->box;
    *weights = weigh(c[0], c[1], c[3], box);
    placement->u = ramp_from(box, blitref_slope_through(weights, at[0].u, at[1].u, at[2].u));
    placement->v = ramp_from(box, blitref_slope_through(weights, at[0].v, at[1].v, at[2].v));
    return BLITREF_OK;
}

static blitref_status place_shapes(const blitref_draw_list *list, const blitref_quad *quad,
                                   blitref_placement *placement, blitref_error *err) {
    BLITREF_TRY(blitref_mesh_check(&quad->mesh, err));
    for (uint32_t i = 0, count = blitref_shape_count(quad); i < count; i++) {
        blitref_shape shape;
        blitref_placement one;
        blitref_weights weights;
        blitref_shape_at(quad, i, &shape);
        BLITREF_TRY(blitref_place_shape(list, &shape, &one, &weights, err));
        placement->box = blitref_box_union(placement->box, one.box);
    }
    return BLITREF_OK;
}

static blitref_status place_rectangle(const blitref_draw_list *list, const blitref_quad *quad,
                                      blitref_placement *placement, blitref_error *err) {
    const blitref_transform *m = &quad->transform;
    const blitref_size size = blitref_quad_size(quad);
    const double us[4] = {0, size.width, size.width, 0}, vs[4] = {0, 0, size.height, size.height};
    double xs[4], ys[4];
    for (size_t i = 0; i < 4; i++) {
        xs[i] = m->xx * us[i] + m->xy * vs[i] + m->x;
        ys[i] = m->yx * us[i] + m->yy * vs[i] + m->y;
    }
    corner c[4] = {{0}};
    BLITREF_TRY(snap(list, xs, ys, c, err));
    outline(list, c, placement);
    return blitref_box_empty(placement->box) ? BLITREF_OK : invert(quad, placement, err);
}

blitref_status blitref_place(const blitref_draw_list *list, const blitref_quad *quad,
                             blitref_placement *placement, blitref_error *err) {
    placement->box = (blitref_box){0};
    BLITREF_TRY(blitref_quad_is_rectangle(quad) ? place_rectangle(list, quad, placement, err)
                                                : place_shapes(list, quad, placement, err));
    if (quad->clipped)
        placement->box = blitref_box_intersect(placement->box, blitref_quad_window(list, quad));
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

/* Where an edge crosses one row after another, with no division but the first two. */
static void cut_spans(const blitref_edge *edge, blitref_box box, blitref_span *spans) {
    const int64_t divisor = edge->per_x > 0 ? edge->per_x : -edge->per_x,
                  at_top = edge->at_origin + box.y * edge->per_y;
    const int64_t step = divide_down(edge->per_y, divisor), rest_step = edge->per_y - step * divisor;
    int64_t x = divide_down(at_top, divisor), rest = at_top - x * divisor;
    for (int32_t y = 0; y < box.height; y++) {
        if (edge->per_x > 0)
            spans[y].start = blitref_clamp(-x, spans[y].start, box.x + box.width);
        else
            spans[y].end = blitref_clamp(x + 1, box.x, spans[y].end);
        const bool carries = rest + rest_step >= divisor;
        x += step + carries;
        rest += rest_step - (carries ? divisor : 0);
    }
}

void blitref_covered_spans(const blitref_placement *placement, blitref_box box, blitref_span *spans) {
    for (int32_t y = 0; y < box.height; y++)
        spans[y] = (blitref_span){box.x, box.x + box.width};
    for (size_t i = 0; i < 4 && !placement->upright; i++) {
        const blitref_edge *edge = &placement->edges[i];
        if (edge->per_x != 0 && edge->per_y != 0) {
            cut_spans(edge, box, spans);
            continue;
        }
        /* An edge along an axis is a side of the box, unless snapping has bent a thin quad. */
        const int64_t first = edge->at_origin + box.x * edge->per_x + box.y * edge->per_y;
        if (first >= 0 && first + (box.width - 1) * edge->per_x + (box.height - 1) * edge->per_y >= 0)
            continue;
        if (edge->per_x != 0)
            cut_spans(edge, box, spans);
        for (int32_t y = 0; edge->per_x == 0 && y < box.height; y++)
            spans[y].end = first + y * edge->per_y < 0 ? box.x : spans[y].end;
    }
}

bool blitref_covers(const blitref_placement *placement, int32_t x, int32_t y) {
    if (!blitref_box_contains(placement->box, (blitref_box){x, y, 1, 1}))
        return false;
    for (size_t i = 0; i < 4 && !placement->upright; i++) {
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
