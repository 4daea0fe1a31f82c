/* If each corner is off by at most some play, a pixel gets what the true shape has within that play of it. So
 * every allowance here is the play times a slope. */
#include "raster/bounds/shapes.h"

#include "base/box.h"
#include "raster/bounds/precision.h"
#include "raster/bounds/sampler.h"
#include "raster/shader.h"
#include "raster/srgb.h"

#include <math.h>

/* In pixels. A line's corners are its start, its end, and its start on the other side. */
typedef struct shape_play {
    double along, across; /* from the first corner to the second, and to the third */
    double sampling;
} shape_play;

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static bool is_lines(const blitref_quad *quad) {
    return quad->mesh.vertices && quad->mesh.primitive == BLITREF_LINES;
}

static shape_play play_of(const blitref_quad *quad, const blitref_shape *shape) {
    const blitref_corner *c = shape->corners;
    double far = 0;
    for (size_t i = 0; i < 3; i++)
        far = greater(far, greater(fabs(c[i].x), fabs(c[i].y)));
    const double play = BLITREF_CORNER_PLAY + BLITREF_FLOAT_PLAY * far;
    const double edge = quad->soft_edges ? play + BLITREF_SOFT_EDGE_PLAY : play;
    if (!is_lines(quad))
        return (shape_play){edge, edge, play};
    const double end = edge + BLITREF_LINE_END_PLAY;
    if (lesser(fabs(c[1].x - c[0].x), fabs(c[1].y - c[0].y)) <= BLITREF_CORNER_PLAY)
        return (shape_play){end, edge, 2 * end};
    const double slanted = end + BLITREF_SLANTED_LINE_PLAY;
    return (shape_play){slanted, edge + BLITREF_SLANTED_LINE_PLAY, slanted + (double)quad->mesh.size / 2};
}

/* Of the pixels whose centres it may cover, within `window`. */
static blitref_box box_of(const blitref_shape *shape, shape_play play, blitref_box window) {
    const blitref_corner *c = shape->corners;
    const double x = shape->parallelogram ? c[1].x + c[2].x - c[0].x : c[0].x;
    const double y = shape->parallelogram ? c[1].y + c[2].y - c[0].y : c[0].y;
    const double margin = shape->parallelogram ? play.along + play.across : play.along;
    const double left = greater(lesser(lesser(c[0].x, c[1].x), lesser(c[2].x, x)) - margin - 0.5, window.x);
    const double top = greater(lesser(lesser(c[0].y, c[1].y), lesser(c[2].y, y)) - margin - 0.5, window.y);
    const double right =
        lesser(greater(greater(c[0].x, c[1].x), greater(c[2].x, x)) + margin + 0.5, window.x + window.width);
    const double bottom =
        lesser(greater(greater(c[0].y, c[1].y), greater(c[2].y, y)) + margin + 0.5, window.y + window.height);
    if (!(left < right && top < bottom))
        return (blitref_box){0};
    const int32_t first_x = (int32_t)left, first_y = (int32_t)top;
    return blitref_box_between(first_x + (first_x < left), first_y + (first_y < top), (int32_t)right,
                               (int32_t)bottom);
}

bool blitref_layer_place_shapes(blitref_layer *layer, const blitref_draw_list *list) {
    blitref_placement placement;
    if (blitref_place(list, &layer->quad, &placement, NULL) != BLITREF_OK)
        return false;
    const blitref_box window = blitref_quad_window(list, &layer->quad);
    layer->shape_count = blitref_shape_count(&layer->quad);
    layer->group_size = layer->shape_count / BLITREF_SHAPE_GROUPS + 1;
    memset(layer->groups, 0, sizeof layer->groups);
    for (uint32_t i = 0; i < layer->shape_count; i++) {
        blitref_shape shape;
        blitref_shape_at(&layer->quad, i, &shape);
        const blitref_box box = box_of(&shape, play_of(&layer->quad, &shape), window);
        blitref_box *group = &layer->groups[i / layer->group_size];
        *group = blitref_box_union(*group, box);
        layer->box = blitref_box_union(layer->box, box);
    }
    return true;
}

static double steepness(const blitref_slope *slope) {
    return fabs(slope->per_x) + fabs(slope->per_y);
}

/* The slopes start at the pixel. False for a shape with two corners in one place, which covers nothing. */
static bool weigh(const blitref_shape *shape, int32_t x, int32_t y, blitref_weights *weights) {
    const blitref_corner *c = shape->corners;
    const double ax = c[1].x - c[0].x, ay = c[1].y - c[0].y, bx = c[2].x - c[0].x, by = c[2].y - c[0].y;
    const double dx = x + 0.5 - c[0].x, dy = y + 0.5 - c[0].y, area = ax * by - ay * bx;
    if ((ax == 0 && ay == 0) || (bx == 0 && by == 0) || (ax == bx && ay == by))
        return false;
    const double scale = 1 / (fabs(area) > 1e-9 ? area : 1e-9); /* snapping may give it an area */
    *weights = (blitref_weights){{(dx * by - dy * bx) * scale, by * scale, -bx * scale},
                                 {(dy * ax - dx * ay) * scale, -ay * scale, ax * scale}};
    return true;
}

static bool may_cover(const blitref_shape *shape, const blitref_weights *weights, shape_play play,
                      blitref_shape_hit *hit) {
    const bool four = shape->parallelogram;
    /* Each is 0 on an edge. For a triangle, that is the edge opposite the corner of the same number. */
    const blitref_slope sides[4] = {blitref_slope_through(weights, 1, 0, four), weights->second,
                                    weights->third, blitref_slope_through(weights, 1, 1, 0)};
    const bool clockwise =
        weights->second.per_x * weights->third.per_y > weights->second.per_y * weights->third.per_x;
    hit->near_edges = 0;
    for (size_t i = 0; i < (four ? 4 : 3); i++) {
        const double margin = steepness(&sides[i]) * (i < 2 ? play.along : play.across);
        if (!(sides[i].at_box >= -margin))
            return false;
        if (sides[i].at_box > margin)
            continue;
        const blitref_corner *from = &shape->corners[(i + 2 - clockwise) % 3],
                             *to = &shape->corners[(i + 1 + clockwise) % 3];
        hit->near_edges += 1 + four;
        memcpy(hit->edge, (const double[]){from->x, from->y, to->x, to->y}, sizeof hit->edge);
    }
    return true;
}

static blitref_coordinate coordinate_of(const blitref_shader_input *in, double first, double second,
                                        double third) {
    const double a = second - first, b = third - first;
    blitref_coordinate c = {first + a * in->weights[1] + b * in->weights[2],
                            a * in->weights_per_x[1] + b * in->weights_per_x[2],
                            a * in->weights_per_y[1] + b * in->weights_per_y[2]};
    c.play = in->play * (fabs(c.per_x) + fabs(c.per_y)) + BLITREF_FLOAT_PLAY * (fabs(a) + fabs(b));
    return c;
}

static blitref_range vertex_color(const blitref_layer *layer, const blitref_shape *shape,
                                  const blitref_shader_input *in) {
    if (!layer->quad.shaded && !layer->quad.mesh.vertices)
        return layer->color;
    const blitref_lanes first = blitref_lanes_of(shape->corners[0].color);
    const blitref_lanes a = blitref_lanes_of(shape->corners[1].color) - first,
                        b = blitref_lanes_of(shape->corners[2].color) - first;
    const blitref_lanes value = first + a * (float)in->weights[1] + b * (float)in->weights[2];
    const blitref_lanes slope =
        blitref_lanes_abs(a * (float)in->weights_per_x[1] + b * (float)in->weights_per_x[2]) +
        blitref_lanes_abs(a * (float)in->weights_per_y[1] + b * (float)in->weights_per_y[2]);
    const blitref_whole_lanes exact = (a == 0) & (b == 0) & ((first == 0) | (first == 255));
    const blitref_lanes play =
        blitref_lanes_pick(exact, blitref_lanes_all(0), slope * (float)in->play + BLITREF_COLOR_PLAY);
    /* Past the end of a line the colour runs on, and a GPU may clamp it only once it is tinted. */
    return blitref_whole_levels(
        (blitref_range){blitref_lanes_saturate(value - play) * layer->color.low / 255,
                        blitref_lanes_saturate((value + play) * layer->color.high / 255)});
}

static void run_shader(const blitref_quad *quad, const blitref_shader_input *in, blitref_choices *choices) {
    blitref_shader_output out = {0};
    quad->shader->run(quad->shader->context, in, &out);
    choices->may_miss = out.discard || out.may_differ;
    if (out.discard && !out.may_differ)
        return;
    blitref_range range;
    for (int32_t i = 0; i < 4; i++) { /* a bound that is not a number is none */
        range.low[i] = isnan(out.color.low[i]) ? 0 : 255 * fminf(out.color.low[i], out.color.value[i]);
        range.high[i] = isnan(out.color.high[i]) ? 255 : 255 * fmaxf(out.color.high[i], out.color.value[i]);
    }
    range = blitref_range_widen(range, blitref_lanes_all(0));
    blitref_choices_add(choices, blitref_uses_srgb(&quad->state) ? range : blitref_whole_levels(range));
}

/* GPUs take one difference for four pixels, between corners that they have snapped. See precision.h for
 * lines. */
static double lod_play(const blitref_quad *quad, const blitref_weights *weights, double play, double bend) {
    const double stretch = 2 * play * steepness(&weights->second) +
                           (is_lines(quad) ? BLITREF_LINE_STEP_PLAY : 2 * play * steepness(&weights->third));
    const double change = (3 + 2 * play) * bend + (stretch > 0.01 ? stretch : 0);
    return change == 0 ? 0 : change < 0.9 ? -log2(1 - change) : 64;
}

static void shade(const blitref_layer *layer, const blitref_shape *shape, const blitref_weights *weights,
                  blitref_shader_input *in, const float *curve, blitref_choices *choices) {
    const blitref_quad *quad = &layer->quad;
    const blitref_corner *c = shape->corners;
    const double to_second = c[0].w / c[1].w, to_third = c[0].w / c[2].w;
    const blitref_slope second = blitref_slope_through(weights, 0, to_second, 0),
                        third = blitref_slope_through(weights, 0, 0, to_third),
                        total = blitref_slope_through(weights, 1, to_second, to_third);
    blitref_shader_weigh(&second, &third, &total, 0, 0, in);
    /* Under perspective the slopes themselves change, by twice this share from one pixel to the next. */
    const double bend = steepness(&total) / fabs(total.at_box), play = in->play, nearer = 1 - bend * play;
    in->play = nearer > 0.01 && total.at_box > 0 ? play / nearer : BLITREF_MAX_COORDINATE;
    choices->count = 0;
    choices->may_miss = false;
    choices->color = quad->shader ? layer->color : vertex_color(layer, shape, in);
    if (quad->shader) {
        run_shader(quad, in, choices);
    } else if (quad->texture) {
        blitref_footprint at = {coordinate_of(in, c[0].u, c[1].u, c[2].u),
                                coordinate_of(in, c[0].v, c[1].v, c[2].v), .curve = curve};
        at.u.at += layer->tap_shift;
        at.v.at += layer->tap_shift;
        at.lod_play = lod_play(quad, weights, play, bend);
        blitref_sample_range(quad->texture, &quad->state, &at, choices);
    } else {
        blitref_choices_add(choices, (blitref_range){blitref_lanes_all(255), blitref_lanes_all(255)});
    }
}

/* Adds what the pixel gets if the quad that triangle `index` is half of is cut along its other diagonal. */
static void shade_other_halves(const blitref_layer *layer, uint32_t index, int32_t x, int32_t y,
                               const float *curve, blitref_choices *choices) {
    blitref_shape first, second;
    blitref_shape_at(&layer->quad, index & ~1U, &first);
    blitref_shape_at(&layer->quad, index | 1, &second);
    for (size_t side = 1; side <= 2; side++) {
        const blitref_shape half = {{first.corners[0], first.corners[side], second.corners[2]}};
        const blitref_corner *c = half.corners;
        const shape_play play = play_of(&layer->quad, &half);
        blitref_weights weights;
        blitref_shape_hit hit;
        if (!weigh(&half, x, y, &weights) || !may_cover(&half, &weights, play, &hit))
            continue;
        blitref_shader_input in = {
            x, y, {c[0].vertex, c[1].vertex, c[2].vertex}, .wants_bounds = true, .play = play.sampling};
        shade(layer, &half, &weights, &in, curve, &hit.choices);
        choices->color = blitref_range_hull(choices->color, hit.choices.color);
        choices->may_miss |= hit.choices.may_miss;
        for (int32_t i = 0; i < hit.choices.count; i++)
            blitref_choices_add(choices, hit.choices.ranges[i]);
    }
}

/* All `count` vertices lie more than `margin` to one side of `at`, along the axis that `per_x` and `per_y`
 * give. */
static inline bool beside(const blitref_vertex *vertices, uint32_t count, double per_x, double per_y,
                          double at, double margin) {
    const blitref_vertex *a = vertices, *b = vertices + count / 2, *c = vertices + count - 1;
    const double p = per_x * a->x + per_y * a->y, q = per_x * b->x + per_y * b->y,
                 r = per_x * c->x + per_y * c->y;
    const double least = lesser(p, lesser(q, r)), most = greater(p, greater(q, r));
    return fabs((least + most) / 2 - at) > (most - least) / 2 + margin;
}

/* The first shape from `index` up to `end` that may be near the pixel, by a test that needs no set-up. */
static uint32_t skip_far(const blitref_quad *quad, int32_t x, int32_t y, uint32_t index, uint32_t end) {
    const blitref_transform *m = &quad->transform;
    if (!quad->mesh.vertices || quad->tilt_x != 0 || quad->tilt_y != 0)
        return index;
    const uint32_t count = blitref_primitive_vertices(quad->mesh.primitive);
    const double margin = count == 3 ? 2 : 8 + (double)quad->mesh.size; /* past every play */
    for (const blitref_vertex *at = quad->mesh.vertices + index * count; index < end; index++, at += count)
        if (!beside(at, count, m->yx, m->yy, y + 0.5 - m->y, margin) &&
            !beside(at, count, m->xx, m->xy, x + 0.5 - m->x, margin))
            break;
    return index;
}

bool blitref_next_hit(const blitref_layer *layer, int32_t x, int32_t y, const float *curve, uint32_t *index,
                      blitref_shape_hit *hit) {
    const blitref_box pixel = {x, y, 1, 1};
    while (*index < layer->shape_count) {
        const uint32_t group = *index / layer->group_size, next = (group + 1) * layer->group_size;
        const uint32_t end = next < layer->shape_count ? next : layer->shape_count;
        *index = blitref_box_contains(layer->groups[group], pixel) ? skip_far(&layer->quad, x, y, *index, end)
                                                                   : end;
        if (*index == end)
            continue;
        blitref_shape shape;
        blitref_weights weights;
        blitref_shape_at(&layer->quad, (*index)++, &shape);
        const shape_play play = play_of(&layer->quad, &shape);
        if (blitref_box_empty(box_of(&shape, play, pixel)) || !weigh(&shape, x, y, &weights) ||
            !may_cover(&shape, &weights, play, hit))
            continue;
        const blitref_corner *c = shape.corners;
        blitref_shader_input in = {
            x, y, {c[0].vertex, c[1].vertex, c[2].vertex}, .wants_bounds = true, .play = play.sampling};
        shade(layer, &shape, &weights, &in, curve, &hit->choices);
        if (layer->quad.either_diagonal && layer->shape_count == 2)
            shade_other_halves(layer, *index - 1, x, y, curve, &hit->choices);
        return true;
    }
    return false;
}

bool blitref_hits_meet(const blitref_shape_hit *a, const blitref_shape_hit *b) {
    return a->near_edges == 1 && b->near_edges == 1 && a->edge[0] == b->edge[2] && a->edge[1] == b->edge[3] &&
           a->edge[2] == b->edge[0] && a->edge[3] == b->edge[1];
}
