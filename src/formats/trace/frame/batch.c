#include "formats/trace/frame/batch.h"

#include "base/box.h"
#include "formats/trace/frame/primitive.h"
#include "formats/trace/frame/target.h"

#include <math.h>
#include <string.h>

enum {
    PLANES = 7,
    MOST_CLIPPED = 3 + PLANES + BLITREF_CLIP_PLANES,
    RECENT = 4,
    FEW_VERTICES = 32,
    GUARD_PIXELS = 1 << 17
};

/* A depth-tested draw with more vertices is taken for a model, and is not looked at. */
enum { MOST_FLAT_VERTICES = 1 << 16 };

static const double FARTHEST_PIXELS = 0x1p30, NOISY_PIXELS = 2, NEAREST_W = 0x1p-20,
                    DEPTH_CLIP_PLAY = 0x1p-22;

static const blitref_box OFF_THE_TARGET = {-2, -2, 1, 1};

/* A block. */
typedef struct assembly {
    blitref_shading shading;
    blitref_binding units[BLITREF_TEXTURE_UNITS];
    const blitref_tape *vertex;
    blitref_shaded_vertex first, recent[RECENT], polygons[2][MOST_CLIPPED];
    blitref_shaded_vertex waiting[3]; /* a triangle that the next one may make a quad of */
    bool is_waiting;
    bool has_sine, is_noisy; /* of the vertex tape; see bound_vertex */
    blitref_box reach;
    blitref_interval ranges[BLITREF_MAX_TAPE];
    double inputs[BLITREF_MAX_TAPE_INPUTS], values[BLITREF_MAX_TAPE];
} assembly;

/* The point a share of the way from `a` to `b`. */
static void between(const assembly *s, const blitref_shaded_vertex *a, const blitref_shaded_vertex *b,
                    double share, blitref_shaded_vertex *out) {
    const blitref_tape *fragment = s->shading.fragment;
    out->x = a->x + (b->x - a->x) * share;
    out->y = a->y + (b->y - a->y) * share;
    out->z = a->z + (b->z - a->z) * share;
    out->w = a->w + (b->w - a->w) * share;
    out->size = a->size;
    for (uint32_t i = 0; i < fragment->input_count; i++) {
        const uint8_t k = fragment->inputs[i];
        out->varyings[k] = a->varyings[k] + (b->varyings[k] - a->varyings[k]) * share;
    }
}

static void copy(const assembly *s, const blitref_shaded_vertex *from, blitref_shaded_vertex *to) {
    const blitref_tape *fragment = s->shading.fragment;
    memcpy(to, from, offsetof(blitref_shaded_vertex, varyings));
    for (uint32_t i = 0; i < fragment->input_count; i++)
        to->varyings[fragment->inputs[i]] = from->varyings[fragment->inputs[i]];
}

/* Not below 0 on the side that is kept. The sides are far outside the target, whose own clip is a box. */
static double distance(const blitref_batch *batch, const blitref_shaded_vertex *c, size_t plane) {
    if (plane >= PLANES) {
        const double *p = batch->planes[plane - PLANES];
        return p[0] * c->x + p[1] * c->y + p[2] * c->z + p[3] * c->w;
    }
    if (plane == 0)
        return c->w - NEAREST_W;
    if (plane <= 2 && batch->depth_clip == BLITREF_CLIP_NO_DEPTH)
        return 0;
    if (plane <= 2)
        return c->w * DEPTH_CLIP_PLAY + (plane == 1                                    ? c->w - c->z
                                         : batch->depth_clip == BLITREF_CLIP_FROM_ZERO ? c->z
                                                                                       : c->w + c->z);
    const size_t axis = plane >= 5;
    const double at = (axis ? c->y : c->x) * batch->scale[axis] + c->w * batch->offset[axis];
    return GUARD_PIXELS * c->w + (plane & 1 ? at : -at);
}

/* Clips polygons[0] in place, and gives how many corners are left. */
static size_t clip(assembly *s, size_t count) {
    const blitref_batch *batch = s->shading.batch;
    blitref_shaded_vertex *in = s->polygons[0], *out = s->polygons[1];
    bool well_inside = true; /* of the fixed planes, by a test that is quick */
    for (size_t i = 0; i < count; i++)
        well_inside &= in[i].w >= NEAREST_W && distance(batch, &in[i], 1) >= 0 &&
                       distance(batch, &in[i], 2) >= 0 &&
                       fabs(in[i].x * batch->scale[0] + in[i].w * batch->offset[0]) +
                               fabs(in[i].y * batch->scale[1] + in[i].w * batch->offset[1]) <=
                           GUARD_PIXELS * in[i].w;
    const size_t most = count < 3 ? count : MOST_CLIPPED;
    for (size_t plane = well_inside ? PLANES : 0; plane < PLANES + batch->plane_count; plane++) {
        size_t inside = 0, kept = 0;
        for (size_t i = 0; i < count; i++)
            inside += distance(batch, &in[i], plane) >= 0;
        if (inside == count)
            continue;
        for (size_t i = 0; i < count; i++) {
            const blitref_shaded_vertex *next = &in[(i + 1) % count];
            const double here = distance(batch, &in[i], plane), there = distance(batch, next, plane);
            if (here >= 0 && kept < most)
                copy(s, &in[i], &out[kept++]);
            if ((here >= 0) != (there >= 0) && kept < most && (count > 2 || i == 0))
                between(s, &in[i], next, here / (here - there), &out[kept++]);
        }
        for (count = 0; count < kept; count++)
            copy(s, &out[count], &in[count]);
    }
    return count;
}

static void project(const blitref_batch *batch, blitref_shaded_vertex *c) {
    c->x = c->x / c->w * batch->scale[0] + batch->offset[0];
    c->y = c->y / c->w * batch->scale[1] + batch->offset[1];
    c->z = fmin(fmax(c->z / c->w * batch->scale[2] + batch->offset[2], 0), 1);
    memcpy(c->varyings, (double[]){c->x, c->y, c->z, 1 / c->w, 0, 0, 1}, 7 * sizeof(double));
}

/* All corners lie far beyond one side of the target, which needs no clipping to see. */
static bool is_rejected(const blitref_batch *batch, const blitref_shaded_vertex *const *corners,
                        size_t count) {
    for (size_t plane = 3; plane < PLANES; plane++) {
        size_t outside = 0;
        for (size_t i = 0; i < count; i++)
            outside += distance(batch, corners[i], plane) < 0;
        if (outside == count)
            return true;
    }
    return false;
}

/* Takes the corners through clipping to the target's pixels, in polygons[0]. */
static size_t place(assembly *s, const blitref_shaded_vertex *const *corners, size_t count,
                    const blitref_shaded_vertex *decides) {
    const blitref_batch *batch = s->shading.batch;
    const blitref_tape *fragment = s->shading.fragment;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(corners[i]->x + corners[i]->y + corners[i]->z + corners[i]->w))
            return 0;
        if (corners[i]->w > 0 &&
            fabs(corners[i]->x * batch->scale[0]) + fabs(corners[i]->y * batch->scale[1]) >
                FARTHEST_PIXELS * fmax(corners[i]->w, 1) &&
            !is_rejected(batch, corners, count)) {
            s->shading.doubt =
                s->shading.doubt ? s->shading.doubt : "a corner too far out for 32-bit clipping";
            s->shading.doubted = batch->clip;
        }
        copy(s, corners[i], &s->polygons[0][i]);
        for (uint32_t n = 0; n < fragment->input_count; n++) {
            const uint8_t k = fragment->inputs[n];
            if (batch->flat[k / 64] >> k % 64 & 1)
                s->polygons[0][i].varyings[k] = decides->varyings[k];
        }
    }
    count = clip(s, count);
    for (size_t i = 0; i < count; i++)
        project(batch, &s->polygons[0][i]);
    return count;
}

static void flush(assembly *s) {
    if (s->is_waiting)
        blitref_shading_add(&s->shading,
                            (const blitref_shaded_vertex *[]){&s->waiting[0], &s->waiting[1], &s->waiting[2]},
                            3);
    s->is_waiting = false;
}

static bool same_varyings(const assembly *s, const blitref_shaded_vertex *a, const blitref_shaded_vertex *b) {
    const blitref_tape *fragment = s->shading.fragment;
    for (uint32_t i = 0; i < fragment->input_count; i++)
        if (a->varyings[fragment->inputs[i]] != b->varyings[fragment->inputs[i]])
            return false;
    return true;
}

static bool same_corner(const assembly *s, const blitref_shaded_vertex *a, const blitref_shaded_vertex *b) {
    return a->x == b->x && a->y == b->y && a->z == b->z && a->w == b->w && same_varyings(s, a, b);
}

static double area(const blitref_shaded_vertex *a, const blitref_shaded_vertex *b,
                   const blitref_shaded_vertex *c) {
    return (b->x - a->x) * (c->y - a->y) - (c->x - a->x) * (b->y - a->y);
}

/* Two triangles in a row that lie on either side of a shared edge go on together. */
static void pair_up(assembly *s, const blitref_shaded_vertex *const next[3]) {
    for (size_t own = 0; s->is_waiting && own < 3; own++) {
        const blitref_shaded_vertex *a = &s->waiting[own], *b = &s->waiting[(own + 1) % 3],
                                    *c = &s->waiting[(own + 2) % 3];
        for (size_t other = 0; other < 3; other++) {
            const blitref_shaded_vertex *d = next[other], *e = next[(other + 1) % 3],
                                        *f = next[(other + 2) % 3];
            if (((same_corner(s, b, e) && same_corner(s, c, f)) ||
                 (same_corner(s, b, f) && same_corner(s, c, e))) &&
                area(b, c, a) * area(b, c, d) < 0) {
                blitref_shading_add(&s->shading, (const blitref_shaded_vertex *[]){a, b, c, d}, 4);
                s->is_waiting = false;
                return;
            }
        }
    }
    flush(s);
    for (size_t i = 0; i < 3; i++)
        copy(s, next[i], &s->waiting[i]);
    s->is_waiting = true;
}

static void triangle(assembly *s, const blitref_shaded_vertex *a, const blitref_shaded_vertex *b,
                     const blitref_shaded_vertex *c, const blitref_shaded_vertex *decides) {
    const size_t count = place(s, (const blitref_shaded_vertex *[]){a, b, c}, 3, decides);
    blitref_shaded_vertex *p = s->polygons[0];
    for (size_t i = 2; i < count; i++) {
        const double size = area(&p[0], &p[i - 1], &p[i]);
        const bool front = (size > 0) == s->shading.batch->front_is_positive;
        p[0].varyings[BLITREF_VARYING_FRONT] = p[i - 1].varyings[BLITREF_VARYING_FRONT] =
            p[i].varyings[BLITREF_VARYING_FRONT] = front;
        if (fabs(size) > 0 && !s->shading.batch->culls[front])
            pair_up(s, (const blitref_shaded_vertex *[]){&p[0], &p[i - 1], &p[i]});
    }
}

/* Adds a rectangle around the shape, which runs from `start` to `end`. */
static void add_smooth(assembly *s, const blitref_shaded_vertex *start, const blitref_shaded_vertex *end,
                       double width, blitref_box viewport) {
    const double x = end->x - start->x, y = end->y - start->y, length = sqrt(x * x + y * y);
    const blitref_smooth_shape shape = {start->x + x / 2,
                                        start->y + y / 2,
                                        length > 0 ? x / length : 1,
                                        length > 0 ? y / length : 0,
                                        length / 2,
                                        width / 2,
                                        viewport};
    const double across = shape.half_width + BLITREF_SMOOTH_REACH,
                 along = length > 0 ? shape.half_length + BLITREF_SMOOTH_REACH : across;
    blitref_shaded_vertex *p = s->polygons[1];
    for (size_t i = 0; i < 4; i++) {
        const double forward = i & 1 ? along : -along, aside = i & 2 ? across : -across;
        between(s, start, end, length > 0 ? 0.5 + forward / length : 0, &p[i]);
        p[i].varyings[0] = p[i].x = shape.x + forward * shape.along_x - aside * shape.along_y;
        p[i].varyings[1] = p[i].y = shape.y + forward * shape.along_y + aside * shape.along_x;
        p[i].w = 1;
    }
    s->shading.smooth = shape;
    blitref_shading_add(&s->shading, (const blitref_shaded_vertex *[]){&p[0], &p[1], &p[2], &p[3]}, 4);
    s->shading.smooth = (blitref_smooth_shape){0};
}

/* A driver may cut a line or a point at the viewport before it gives it its width, or after. */
static void add_overhang(assembly *s, const blitref_shaded_vertex *start, const blitref_shaded_vertex *end,
                         double width) {
    const blitref_batch *batch = s->shading.batch;
    if (!*batch->target)
        return;
    const double reach = width / 2 + BLITREF_SMOOTH_REACH;
    const blitref_box box = blitref_box_intersect(
        blitref_box_intersect(batch->overhang_clip, blitref_traced_level_box(*batch->target, 0)),
        blitref_box_on_canvas(fmin(start->x, end->x) - reach, fmin(start->y, end->y) - reach,
                              fmax(start->x, end->x) + reach, fmax(start->y, end->y) + reach));
    if (!blitref_box_empty(box) && !blitref_box_contains(batch->clip, box))
        add_smooth(s, start, end, width, batch->clip);
}

static void line(assembly *s, const blitref_shaded_vertex *a, const blitref_shaded_vertex *b) {
    const blitref_batch *batch = s->shading.batch;
    const blitref_shaded_vertex *ends = s->polygons[0];
    if (place(s, (const blitref_shaded_vertex *[]){a, b}, 2, batch->first_decides ? a : b) != 2)
        return;
    if (batch->smooth && !s->shading.doubt && ends[0].w != ends[1].w && !same_varyings(s, ends, ends + 1))
        s->shading.doubt = "a smooth line that is shaded in perspective";
    if (!batch->smooth)
        blitref_shading_add(&s->shading, (const blitref_shaded_vertex *[]){ends, ends + 1}, 2);
    else /* one of no length may leave a dot, or nothing */
        add_smooth(s, ends, ends + 1, batch->line_width,
                   ends[0].x == ends[1].x && ends[0].y == ends[1].y ? OFF_THE_TARGET : (blitref_box){0});
    add_overhang(s, ends, ends + 1, batch->line_width);
}

static void point(assembly *s, const blitref_shaded_vertex *centre) {
    if (place(s, &centre, 1, centre) == 0)
        return;
    blitref_shaded_vertex *p = s->polygons[1];
    const double size = fmin(fmax(centre->size, 1), BLITREF_MAX_SIDE);
    add_overhang(s, s->polygons[0], s->polygons[0], size);
    if (s->shading.batch->smooth) {
        add_smooth(s, s->polygons[0], s->polygons[0], size, (blitref_box){0});
        return;
    }
    for (size_t i = 0; i < 4; i++) {
        const double across = i & 1 ? 1 : 0, down = i & 2 ? 1 : 0;
        copy(s, &s->polygons[0][0], &p[i]);
        p[i].varyings[0] = p[i].x += (across - 0.5) * size;
        p[i].varyings[1] = p[i].y += (down - 0.5) * size;
        p[i].varyings[BLITREF_VARYING_POINT] = across;
        p[i].varyings[BLITREF_VARYING_POINT + 1] = s->shading.batch->scale[1] > 0 ? 1 - down : down;
    }
    blitref_shading_add(&s->shading, (const blitref_shaded_vertex *[]){&p[0], &p[1], &p[2], &p[3]}, 4);
}

/* Makes the primitives that end at vertex `n` of a strip. */
static void assemble(assembly *s, uint32_t n) {
    const blitref_shaded_vertex *d = &s->recent[n % RECENT], *c = &s->recent[(n + 3) % RECENT],
                                *b = &s->recent[(n + 2) % RECENT], *a = &s->recent[(n + 1) % RECENT];
    const blitref_topology topology = s->shading.batch->topology;
    const bool first = s->shading.batch->first_decides, odd = n & 1;
    if (topology == BLITREF_TOPOLOGY_POINTS) {
        point(s, d);
    } else if (topology < BLITREF_TOPOLOGY_TRIANGLES) {
        if (topology == BLITREF_TOPOLOGY_LINES ? odd : n > 0)
            line(s, c, d);
    } else if (topology == BLITREF_TOPOLOGY_TRIANGLES && n % 3 == 2) {
        triangle(s, b, c, d, first ? b : d);
    } else if (topology == BLITREF_TOPOLOGY_TRIANGLE_STRIP && n >= 2) {
        triangle(s, odd ? c : b, odd ? b : c, d, first ? b : d);
    } else if ((topology == BLITREF_TOPOLOGY_TRIANGLE_FAN || topology == BLITREF_TOPOLOGY_POLYGON) &&
               n >= 2) {
        triangle(s, &s->first, c, d, topology == BLITREF_TOPOLOGY_POLYGON ? &s->first : first ? c : d);
    } else if (topology == BLITREF_TOPOLOGY_QUADS && n % 4 == 3) {
        triangle(s, a, b, d, d);
        triangle(s, b, c, d, d);
    } else if (topology == BLITREF_TOPOLOGY_QUAD_STRIP && odd && n >= 3) {
        triangle(s, a, b, d, d);
        triangle(s, c, a, d, d);
    }
}

/* Shaders make noise by scaling up a sine's last bits, which each driver has its own. */
static void bound_vertex(assembly *s) {
    const blitref_batch *batch = s->shading.batch;
    blitref_tape_bound(s->vertex, s->values, s->ranges);
    double low[2], high[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const blitref_interval at =
            blitref_operate_on_ranges(BLITREF_DO_DIVIDE, s->ranges[s->vertex->outputs[axis]],
                                      s->ranges[s->vertex->outputs[3]], (blitref_interval){0});
        const double a = at.low * batch->scale[axis], b = at.high * batch->scale[axis];
        low[axis] = fmin(a, b) + batch->offset[axis];
        high[axis] = fmax(a, b) + batch->offset[axis];
        s->is_noisy |= high[axis] - low[axis] > NOISY_PIXELS;
    }
    const double margin =
        batch->line_width + fmax(s->values[s->vertex->outputs[BLITREF_OUTPUT_POINT_SIZE]], 0);
    /* A vertex off the target still pulls its triangles across it. */
    const blitref_box box = blitref_box_on_canvas(fmin(low[0] - margin, BLITREF_MAX_SIDE - 1),
                                                  fmin(low[1] - margin, BLITREF_MAX_SIDE - 1),
                                                  fmax(high[0] + margin, 1), fmax(high[1] + margin, 1));
    s->reach =
        s->ranges[s->vertex->outputs[3]].low > 0 ? blitref_box_union(s->reach, box) : BLITREF_EVERYWHERE;
}

static void run_vertex(assembly *s, blitref_shaded_vertex *corner) {
    const blitref_node *outputs = s->vertex->outputs;
    blitref_tape_run(s->vertex, s->inputs, s->values);
    if (s->has_sine)
        bound_vertex(s);
    corner->x = s->values[outputs[0]];
    corner->y = s->values[outputs[1]];
    corner->z = s->values[outputs[2]];
    corner->w = s->values[outputs[3]];
    corner->size = s->values[outputs[BLITREF_OUTPUT_POINT_SIZE]];
    for (uint32_t i = 0; i < s->shading.fragment->input_count; i++) {
        const uint8_t k = s->shading.fragment->inputs[i];
        corner->varyings[k] = s->values[outputs[k]];
    }
}

static blitref_doubt run_vertices(assembly *s) {
    const blitref_batch *batch = s->shading.batch;
    uint32_t n = 0;
    s->has_sine = s->is_noisy = false;
    s->reach = (blitref_box){0};
    for (blitref_node node = 0; node < s->vertex->count; node++)
        s->has_sine |= s->vertex->code[node].operation == BLITREF_DO_SIN;
    for (uint32_t index = 0; index <= batch->count; index++) {
        const blitref_fetched fetched = index < batch->count
                                            ? batch->fetch(batch->context, index, s->vertex, s->inputs)
                                            : BLITREF_FETCHED_RESTART;
        if (fetched == BLITREF_FETCHED_NOTHING)
            return "a vertex that the trace does not hold";
        if (!blitref_replay_spend(s->shading.replay, s->vertex->count + s->shading.fragment->count))
            return "a frame with so much work";
        if (fetched == BLITREF_FETCHED_RESTART) {
            if (batch->topology == BLITREF_TOPOLOGY_LINE_LOOP && n > 1)
                line(s, &s->recent[(n - 1) % RECENT], &s->first);
            n = 0;
            continue;
        }
        run_vertex(s, &s->recent[n % RECENT]);
        if (n == 0)
            copy(s, &s->recent[0], &s->first);
        assemble(s, n++);
    }
    flush(s);
    if (s->is_noisy)
        blitref_batch_doubt(s->shading.replay, batch, blitref_box_intersect(s->reach, batch->clip),
                            "a position that depends on the last bits of a sine");
    return NULL;
}

static double uniform_of(const void *context, uint32_t index) {
    const blitref_batch *batch = context;
    return batch->uniform(batch->context, index);
}

static blitref_binding binding_of(const blitref_batch *batch, double unit) {
    blitref_binding binding = {.swizzle = BLITREF_SAME_CHANNELS};
    batch->bind(batch->context, (uint32_t)blitref_whole(unit) % BLITREF_TEXTURE_UNITS, &binding);
    return binding;
}

static double texture_size(const void *context, double unit, uint32_t axis) {
    const blitref_traced_image *image = binding_of(context, unit).image;
    return !image ? 1 : axis ? image->height : image->width;
}

/* Engines bind a texture of one texel where they want none, and a unit with no texture gives opaque black. */
static double only_texel(const void *context, double unit, uint32_t channel) {
    const blitref_batch *batch = context;
    const blitref_binding binding = binding_of(batch, unit);
    const blitref_traced_image *image = binding.image;
    if (!image || binding.doubt)
        return binding.doubt ? -1 : channel == 3;
    if (image->width * image->height > 1 || !image->levels[0] || image->drawn || image->ready ||
        image->doubt || image->play || binding.srgb || batch->state.stages[0].color.op ||
        binding.sampler.wrap_u >= BLITREF_WRAP_BORDER || binding.sampler.wrap_v >= BLITREF_WRAP_BORDER)
        return -1;
    const uint8_t *texel = image->levels[0], from = binding.swizzle.from[channel];
    return from == BLITREF_SWIZZLE_ZERO                                      ? 0
           : from == BLITREF_SWIZZLE_ONE || (from == 3 && !image->has_alpha) ? 1
                                                                             : texel[from] / 255.0;
}

static blitref_doubt doubt_in(const blitref_tape *tape, bool may_sample) {
    for (blitref_node node = 0; !tape->doubt && node < tape->count; node++) {
        if (tape->code[node].operation == BLITREF_DO_UNKNOWN)
            return tape->code[node].reason;
        if (!may_sample && (tape->code[node].operation == BLITREF_DO_SAMPLE ||
                            tape->code[node].operation == BLITREF_DO_SIZE))
            return "a texture in a vertex shader";
    }
    return tape->doubt;
}

static bool is_plain_arithmetic(const blitref_tape *tape) {
    for (blitref_node node = 0; node < tape->count; node++)
        if (tape->code[node].operation == BLITREF_DO_SELECT ||
            tape->code[node].operation == BLITREF_DO_SAMPLE ||
            tape->code[node].operation == BLITREF_DO_UNKNOWN || tape->code[node].operation == BLITREF_DO_SIZE)
            return false;
    return !tape->doubt;
}

/* A sprite has a matrix of its own, and too few vertices to repay folding it in. */
static blitref_doubt prepare_vertices(assembly *s, blitref_knowledge known) {
    blitref_replay *replay = s->shading.replay;
    const blitref_batch *batch = s->shading.batch;
    known.reader = s->shading.fragment;
    known.keeps_uniforms = batch->count <= FEW_VERTICES;
    s->vertex = blitref_tape_recall(&replay->vertex_tapes, batch->vertex, &known);
    if (is_plain_arithmetic(s->vertex))
        return NULL;
    known.keeps_uniforms = false;
    s->vertex = blitref_tape_recall(&replay->vertex_tapes, batch->vertex, &known);
    return doubt_in(s->vertex, false);
}

/* Gives the tapes their uniforms. A doubt about the colour still leaves it known where the draw lands. */
static blitref_doubt prepare(assembly *s) {
    static const blitref_tape no_color;
    blitref_shading *shading = &s->shading;
    const blitref_batch *batch = shading->batch;
    const blitref_knowledge known = {uniform_of, texture_size, only_texel, batch};
    if (!blitref_replay_spend(shading->replay, 8 * (batch->vertex->count + batch->fragment->count)))
        return "a frame with so much work";
    shading->fragment = blitref_tape_recall(&shading->replay->fragment_tapes, batch->fragment, &known);
    shading->doubt = batch->doubt ? batch->doubt : doubt_in(shading->fragment, true);
    if (!shading->doubt && shading->fragment->count > BLITREF_MAX_PIXEL_TAPE)
        shading->doubt = "a shader of so many instructions";
    if (!shading->doubt)
        shading->doubt = prepare_vertices(s, known);
    shading->has_form = !shading->doubt && blitref_tape_form(shading->fragment, &shading->form);
    if (!shading->doubt)
        return NULL;
    shading->fragment = &no_color;
    return prepare_vertices(s, known);
}

void blitref_batch_doubt(blitref_replay *replay, const blitref_batch *batch, blitref_box box,
                         blitref_doubt doubt) {
    if (batch->state.unwritten != BLITREF_ALL_CHANNELS)
        blitref_target_doubt(replay, batch->target, box, doubt);
    blitref_traced_image *target =
        batch->state.depth_write ? blitref_traced_image_edit(replay, batch->target) : NULL;
    if (target)
        target->depths.unknown = blitref_box_union(target->depths.unknown, box);
}

static void mark_sampled(blitref_replay *replay, const blitref_batch *batch) {
    const blitref_tape *tape =
        blitref_tape_recall(&replay->fragment_tapes, batch->fragment,
                            &(blitref_knowledge){uniform_of, texture_size, only_texel, batch});
    for (blitref_node node = 0; node < tape->count; node++) {
        if (tape->code[node].operation != BLITREF_DO_SAMPLE)
            continue;
        blitref_traced_image *image =
            binding_of(batch, blitref_tape_value(tape, tape->code[node].args[0])).image;
        if (image)
            image->sampled = true;
    }
}

void blitref_batch_draw(blitref_replay *replay, const blitref_batch *batch) {
    if (!*batch->target || blitref_box_empty(batch->clip) || batch->count == 0 ||
        (batch->state.unwritten == BLITREF_ALL_CHANNELS && !batch->state.depth_write))
        return;
    if (batch->skipped) {
        if (blitref_replay_spend(replay, batch->fragment->count))
            mark_sampled(replay, batch);
        return;
    }
    if (!blitref_block_own(&replay->heap, &replay->assembly, sizeof(assembly)))
        return;
    assembly *s = replay->assembly;
    s->shading = (blitref_shading){replay, batch, .units = s->units};
    s->is_waiting = false;
    blitref_doubt doubt =
        batch->state.depth_test && batch->count > MOST_FLAT_VERTICES ? "depth-tested 3D" : prepare(s);
    doubt = doubt ? doubt : run_vertices(s);
    if (doubt || s->shading.doubt)
        blitref_batch_doubt(replay, batch, doubt ? batch->clip : s->shading.doubted,
                            doubt ? doubt : s->shading.doubt);
}
