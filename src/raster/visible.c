#include "raster/visible.h"

#include "base/box.h"

#include <math.h>

static double step_x(const blitref_ramp *ramp) {
    return blitref_in_texels((int64_t)ramp->per_x);
}

static double step_y(const blitref_ramp *ramp) {
    return blitref_in_texels((int64_t)ramp->per_y);
}

/* How far, along x + y, a position can lie from a texel that it samples: a bilinear tap on each axis, and
 * a centre that snapping has let lie outside the quad. */
static double margin_of(const blitref_item *item) {
    const blitref_ramp *u = &item->placement.u, *v = &item->placement.v;
    return 3.5 + (fabs(step_x(u)) + fabs(step_y(u)) + fabs(step_x(v)) + fabs(step_y(v))) / BLITREF_SUBPIXELS;
}

static blitref_span narrow(blitref_span span, double from, double to) {
    return (blitref_span){blitref_clamp((int64_t)from - 1, span.start, span.end),
                          blitref_clamp((int64_t)to + 1, span.start, span.end)};
}

/* Narrows `span` to the i at which start + i * step may lie from `low` to `high`. */
static blitref_span clip(blitref_span span, double start, double step, double low, double high) {
    if (low > high || (step == 0 && (start < low || start > high)))
        return (blitref_span){span.start, span.start};
    if (step == 0)
        return span;
    return narrow(span, ((step > 0 ? low : high) - start) / step, ((step > 0 ? high : low) - start) / step);
}

static blitref_span clip_to_hull(const blitref_surface *surface, size_t axis, double margin,
                                 blitref_span span, double start, double step) {
    return clip(span, start, step, surface->hull_low[axis] - margin, surface->hull_high[axis] + margin);
}

/* The most that a * u + b * v comes to in the hull: a share of one straight side and of one slanted. */
static double reach(const blitref_surface *surface, double margin, double a, double b) {
    const size_t straight = fabs(a) < fabs(b), slanted = (a < 0) == (b < 0) ? 2 : 3;
    const double along = (straight ? b : a) < 0 ? -surface->hull_low[straight] : surface->hull_high[straight];
    const double across = a < 0 ? -surface->hull_low[slanted] : surface->hull_high[slanted];
    return fabs(fabs(a) - fabs(b)) * (along + margin) + fmin(fabs(a), fabs(b)) * (across + margin);
}

/* It is never empty, so that a quad that moves on the canvas always counts as a change. */
static blitref_box box_around_hull(const blitref_item *item) {
    const blitref_surface *surface = item->surface;
    const blitref_transform *m = &item->quad.transform;
    const blitref_box box = item->placement.box;
    const double margin = margin_of(item);
    const blitref_span xs =
        narrow((blitref_span){box.x, box.x + box.width}, m->x - reach(surface, margin, -m->xx, -m->xy),
               m->x + reach(surface, margin, m->xx, m->xy) + 1);
    const blitref_span ys =
        narrow((blitref_span){box.y, box.y + box.height}, m->y - reach(surface, margin, -m->yx, -m->yy),
               m->y + reach(surface, margin, m->yx, m->yy) + 1);
    const blitref_box around = blitref_box_between(xs.start, ys.start, xs.end, ys.end);
    return blitref_box_empty(around) ? box : around;
}

blitref_box blitref_visible_box(const blitref_item *item) {
    const blitref_box box = item->placement.box;
    if (item->route == BLITREF_ROUTE_PLAIN || item->route == BLITREF_ROUTE_SOLID ||
        item->route == BLITREF_ROUTE_SHRUNK || item->route == BLITREF_ROUTE_PIECES ||
        item->kind == BLITREF_BLEND_OTHER)
        return box;
    if (item->route == BLITREF_ROUTE_AFFINE)
        return blitref_quad_has_source(&item->quad) ? box : box_around_hull(item);
    const blitref_surface *surface = item->surface;
    if (surface->hull_low[0] <= 0 && surface->hull_low[1] <= 0 &&
        surface->hull_high[0] >= surface->plane.width - 1 &&
        surface->hull_high[1] >= surface->plane.height - 1)
        return box;
    const blitref_ramp *u = &item->placement.u, *v = &item->placement.v;
    const double margin = margin_of(item);
    const blitref_span xs = clip_to_hull(item->surface, 0, margin, (blitref_span){box.x, box.x + box.width},
                                         blitref_in_texels(blitref_ramp_at(u, 0, 0)), step_x(u));
    const blitref_span ys = clip_to_hull(item->surface, 1, margin, (blitref_span){box.y, box.y + box.height},
                                         blitref_in_texels(blitref_ramp_at(v, 0, 0)), step_y(v));
    return blitref_box_between(xs.start, ys.start, xs.end, ys.end);
}

blitref_hull_sides blitref_visible_sides(const blitref_item *item) {
    const blitref_surface *surface = item->surface;
    const blitref_ramp *u = &item->placement.u, *v = &item->placement.v;
    const int32_t width = surface->plane.width, height = surface->plane.height;
    const int32_t lowest[4] = {0, 0, 0, -height}, highest[4] = {width, height, width + height, width};
    const double of_u[4] = {1, 0, 1, 1}, of_v[4] = {0, 1, 1, -1}, margin = margin_of(item);
    blitref_hull_sides sides = {0};
    for (size_t axis = 0; axis < 4; axis++) {
        const double low = surface->hull_low[axis] - margin, high = surface->hull_high[axis] + margin;
        const double start = of_u[axis] * blitref_in_texels(blitref_ramp_at(u, 0, 0)) +
                             of_v[axis] * blitref_in_texels(blitref_ramp_at(v, 0, 0));
        const double step = of_u[axis] * step_x(u) + of_v[axis] * step_x(v);
        if (step == 0 || (low <= lowest[axis] && high >= highest[axis]))
            continue;
        sides.from[sides.count] = ((step > 0 ? low : high) - start) / step;
        sides.to[sides.count] = ((step > 0 ? high : low) - start) / step;
        sides.per_row[sides.count++] = -(of_u[axis] * step_y(u) + of_v[axis] * step_y(v)) / step;
    }
    return sides;
}

blitref_span blitref_visible_span(const blitref_hull_sides *sides, int32_t y, blitref_span span) {
    for (size_t i = 0; i < sides->count; i++)
        span = narrow(span, sides->from[i] + y * sides->per_row[i], sides->to[i] + y * sides->per_row[i]);
    return span;
}

blitref_span blitref_visible_columns(const blitref_item *item, blitref_box box) {
    const blitref_span columns = {box.x, box.x + box.width};
    const blitref_surface *surface = item->surface;
    /* The extents do not know of the border, which differs from the edge if it wraps. */
    if (surface->opaque || item->quad.texture->border == BLITREF_BORDER_WRAP)
        return columns;
    const blitref_ramp *u = &item->placement.u, *v = &item->placement.v;
    const int64_t a = blitref_ramp_at(v, 0, box.y) >> BLITREF_TEXEL_BITS,
                  b = blitref_ramp_at(v, 0, box.y + box.height - 1) >> BLITREF_TEXEL_BITS;
    const int32_t bottom = surface->plane.height - 1, last = blitref_clamp((a < b ? b : a) + 1, 0, bottom);
    int32_t low = 4 * BLITREF_MAX_SIDE, high = -low;
    for (int32_t row = blitref_clamp((a < b ? a : b) - 1, 0, bottom); row <= last; row++) {
        if (!surface->extents[row].end)
            continue;
        low = blitref_min(low, surface->extents[row].start);
        high = blitref_max(high, surface->extents[row].end);
    }
    const double margin = margin_of(item);
    return clip(columns, blitref_in_texels(blitref_ramp_at(u, 0, 0)), step_x(u), low - margin, high + margin);
}

bool blitref_hides(const blitref_item *item, blitref_box box) {
    if (item->replaces)
        return item->placement.upright;
    if (item->route != BLITREF_ROUTE_DIRECT || item->kind != BLITREF_BLEND_OVER || item->quad.color.a != 255)
        return false;
    const int32_t start = (int32_t)(blitref_ramp_at(&item->placement.u, box.x, box.y) >> BLITREF_TEXEL_BITS);
    for (int32_t y = box.y; y < box.y + box.height; y++)
        if (!blitref_row_opaque(
                item->surface, (int32_t)(blitref_ramp_at(&item->placement.v, box.x, y) >> BLITREF_TEXEL_BITS),
                start, start + box.width))
            return false;
    return true;
}
