#include "formats/trace/frame/hidden.h"

#include "base/box.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/shader/form.h"
#include "raster/bounds/precision.h"
#include "raster/state.h"

#include <math.h>
#include <string.h>

enum { MOST_BOXES = 64, ALPHA = 3 };

/* The pixels that may still show. */
typedef struct region {
    blitref_box boxes[MOST_BOXES];
    size_t count;
} region;

static bool overlaps(const region *r, blitref_box box) {
    for (size_t i = 0; i < r->count; i++)
        if (!blitref_box_empty(blitref_box_intersect(r->boxes[i], box)))
            return true;
    return false;
}

/* A region that would need more boxes stays as it is. */
static void subtract(region *r, blitref_box hole) {
    region rest = {.count = 0};
    for (size_t i = 0; i < r->count; i++) {
        const blitref_box box = r->boxes[i], cut = blitref_box_intersect(box, hole);
        const int32_t right = cut.x + cut.width, bottom = cut.y + cut.height;
        const blitref_box around[] = {{box.x, box.y, box.width, cut.y - box.y},
                                      {box.x, bottom, box.width, box.y + box.height - bottom},
                                      {box.x, cut.y, cut.x - box.x, cut.height},
                                      {right, cut.y, box.x + box.width - right, cut.height}};
        for (size_t side = 0; side < (blitref_box_empty(cut) ? 1 : 4); side++) {
            const blitref_box part = blitref_box_empty(cut) ? box : around[side];
            if (blitref_box_empty(part))
                continue;
            if (rest.count == MOST_BOXES)
                return;
            rest.boxes[rest.count++] = part;
        }
    }
    *r = rest;
}

static bool is_upright_rectangle(const blitref_quad *q) {
    return !q->mesh.vertices && !q->soft_edges && q->transform.xy == 0 && q->transform.yx == 0;
}

/* Of an upright rectangle: the pixels whose centres lie `margin` inside it. */
static blitref_box pixels_of(const blitref_quad *q, double margin) {
    const blitref_transform *t = &q->transform;
    const double x = t->x + t->xx * q->width, y = t->y + t->yy * q->height;
    const blitref_box box =
        blitref_box_on_canvas(ceil(fmin(t->x, x) + margin - 0.5), ceil(fmin(t->y, y) + margin - 0.5),
                              floor(fmax(t->x, x) - margin + 0.5), floor(fmax(t->y, y) - margin + 0.5));
    return q->clipped ? blitref_box_intersect(box, q->clip) : box;
}

static bool samples_are_opaque(const blitref_traced_draw *draw) {
    blitref_traced_image *image = draw->image;
    const blitref_quad *q = &draw->quad;
    const blitref_sampler_state *sampler = &q->state.sampler;
    const uint8_t from = draw->swizzle.from[ALPHA];
    if (!image || from == BLITREF_SWIZZLE_ONE || (from == ALPHA && !image->has_alpha))
        return true;
    if (from != ALPHA || image->drawn || !image->levels[0] || image->play || sampler->anisotropy > 1 ||
        (sampler->mip_filter && !image->generate_mipmaps))
        return false;
    const blitref_source_rect *s = &q->source;
    const bool texel_for_pixel = fabs(q->transform.xx * q->width) == fabs(s->width) &&
                                 fabs(q->transform.yy * q->height) == fabs(s->height) &&
                                 fmod(s->x - q->transform.x, 1) == 0 && fmod(s->y - q->transform.y, 1) == 0 &&
                                 fmod(s->x, 1) == 0 && fmod(s->y, 1) == 0;
    const double reach = texel_for_pixel ? 0 : 0.5;
    const double left = fmin(s->x, s->x + s->width) - reach, top = fmin(s->y, s->y + s->height) - reach,
                 right = left + fabs(s->width) + 2 * reach, bottom = top + fabs(s->height) + 2 * reach;
    if (left >= 0 && top >= 0 && right <= image->width && bottom <= image->height && s->width != 0 &&
        !sampler->mip_filter)
        return blitref_traced_texels_are_opaque(image, blitref_box_on_canvas(left, top, right, bottom));
    return sampler->wrap_u < BLITREF_WRAP_BORDER && sampler->wrap_v < BLITREF_WRAP_BORDER &&
           blitref_traced_texels_are_opaque(image, blitref_traced_level_box(image, 0));
}

static bool is_opaque(const blitref_traced_draw *draw) {
    uint8_t alpha = draw->quad.color.a;
    for (size_t i = 0; draw->quad.shaded && i < 4; i++)
        alpha &= draw->quad.corners[i].a;
    return alpha == 255 && !draw->quad.state.stages[0].color.op && samples_are_opaque(draw);
}

static bool forgets_target(const blitref_equation *e, bool opaque) {
    return e->op == BLITREF_OP_ADD && e->source <= BLITREF_FACTOR_INV_SRC_ALPHA &&
           (e->destination == BLITREF_FACTOR_ZERO ||
            (opaque && e->destination == BLITREF_FACTOR_INV_SRC_ALPHA));
}

static bool tests_depth(const blitref_quad *q) {
    return q->state.depth_test && q->state.depth_test != BLITREF_COMPARE_ALWAYS;
}

static bool hides(const blitref_traced_draw *draw, bool target_alpha) {
    const blitref_state *state = &draw->quad.state;
    if (draw->quad.shader || state->unwritten || (draw->image && draw->image->ready) ||
        tests_depth(&draw->quad))
        return false;
    const blitref_blend blend = blitref_blend_resolve(state->blend);
    const bool opaque =
        (state->alpha_test || blend.color.destination != BLITREF_FACTOR_ZERO) && is_opaque(draw);
    const bool passes_test =
        !state->alpha_test ||
        (opaque && (state->alpha_test == BLITREF_COMPARE_GREATER_EQUAL ||
                    (state->alpha_test == BLITREF_COMPARE_GREATER && state->alpha_reference < 255)));
    return passes_test && forgets_target(&blend.color, opaque) &&
           (!target_alpha || forgets_target(&blend.alpha, opaque));
}

/* A frame's own draws stay even where they are hidden, since they are compared draw by draw. */
static bool is_dispensable(uint64_t first_call, const blitref_traced_draw *draw) {
    return draw->doubt || draw->quad.call < first_call;
}

static bool sets_every_depth(const blitref_traced_image *image, const blitref_quad *q) {
    return q->state.depth_write && !tests_depth(q) && !q->shader && !q->state.alpha_test &&
           is_upright_rectangle(q) &&
           blitref_box_contains(pixels_of(q, 2 * BLITREF_CORNER_PLAY), blitref_traced_level_box(image, 0));
}

void blitref_drop_hidden_draws(blitref_traced_image *image, uint64_t first_call) {
    if (!image || blitref_block_is_shared(image))
        return;
    size_t first = 0, kept = image->count;
    while (first < image->count && !is_dispensable(first_call, &image->draws[first]))
        first++;
    region shown = {{blitref_traced_level_box(image, 0)}, 1};
    bool depths_are_read = false, depths_are_replaced = false; /* by the draws after this one */
    for (size_t i = image->count; i-- > first;) {
        const blitref_traced_draw *draw = &image->draws[i];
        const blitref_quad *q = &draw->quad;
        const bool upright = is_upright_rectangle(q),
                   shows =
                       overlaps(&shown, upright ? pixels_of(q, -BLITREF_CORNER_PLAY) : BLITREF_EVERYWHERE);
        if (!shows && is_dispensable(first_call, draw) && !(q->state.depth_write && depths_are_read)) {
            image->depths.forgotten |= q->state.depth_write && !depths_are_replaced;
            blitref_drop(draw->image);
            blitref_drop(draw->parts);
            continue;
        }
        if (shows && upright && hides(draw, image->has_alpha))
            subtract(&shown, pixels_of(q, 2 * BLITREF_CORNER_PLAY));
        const bool resets = sets_every_depth(image, q);
        depths_are_read = !resets && (depths_are_read || tests_depth(q));
        depths_are_replaced |= resets;
        image->draws[--kept] = *draw;
    }
    if (kept <= first)
        return;
    memmove(image->draws + first, image->draws + kept, (image->count - kept) * sizeof *image->draws);
    image->count -= kept - first;
    blitref_target_recount(image);
}
