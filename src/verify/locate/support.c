#include "verify/locate/support.h"

#include <math.h>

enum { WITH, WITHOUT, ON_BLACK, ON_WHITE };

/* The confirmed edges that a plain sprite needs, and how many more for each kind of number that was fitted.
 */
enum { FEWEST_EDGES = 12, EDGES_FOR_A_FIT = 10 };

/* Of the confirmed edges, the share that may be contradicted: what covers a sprite may have its colours. */
static const double most_contradicted = 0.04;

/* Near misses for each right pixel. What covers a sprite leaves it either right or far off. */
static const double most_near = 0.3;

/* The share that must be right of a sprite that was given both a shape and a colour. */
static const double nearly_all = 0.95;

typedef struct pixel {
    const uint8_t *seen, *drawn[BLITREF_CANVASES];
    bool right, translucent;
} pixel;

static inline pixel pixel_at(const blitref_composite *composite, int32_t x, int32_t y) {
    const size_t at = 4 * ((size_t)y * (size_t)composite->screenshot.width + (size_t)x);
    pixel p = {composite->screenshot.pixels + at};
    for (int32_t i = 0; i < BLITREF_CANVASES; i++)
        p.drawn[i] = composite->canvases[i].pixels + at;
    p.right = blitref_rgb_distance(p.seen, p.drawn[WITH]) <= composite->tolerance;
    p.translucent = blitref_rgb_distance(p.drawn[ON_BLACK], p.drawn[ON_WHITE]) > 16;
    return p;
}

/* Looks `reach` pixels each way from one that the instance changes. */
static void count_pixel(const blitref_composite *composite, blitref_box box, int32_t x, int32_t y,
                        int32_t reach, bool opaque, blitref_support *support) {
    const int32_t tolerance = composite->tolerance, contrast = 2 * tolerance + 1, strong = 4 * tolerance + 12;
    const pixel p = pixel_at(composite, x, y);
    const bool right_without = blitref_rgb_distance(p.seen, p.drawn[WITHOUT]) <= tolerance;
    bool edge = false, confirmed[2] = {false, false}, contradicted = false, inner = false, open = false;
    for (int32_t side = 0; side < 4; side++) {
        const int32_t step = side % 2 ? reach : -reach, qx = side < 2 ? x + step : x,
                      qy = side < 2 ? y : y + step;
        if (!blitref_box_contains(box, (blitref_box){qx, qy, 1, 1}))
            continue;
        const pixel q = pixel_at(composite, qx, qy);
        const int32_t seen = blitref_rgb_distance(p.seen, q.seen);
        /* What lies under it shows, with its own detail. */
        contradicted |= right_without && seen > contrast &&
                        blitref_rgb_distance(p.seen, p.drawn[WITH]) > strong &&
                        blitref_rgb_distance(q.seen, q.drawn[WITHOUT]) <= tolerance;
        if (blitref_rgb_distance(p.drawn[ON_BLACK], q.drawn[ON_BLACK]) < contrast &&
            blitref_rgb_distance(p.drawn[ON_WHITE], q.drawn[ON_WHITE]) < contrast)
            continue;
        const int32_t drawn = blitref_rgb_distance(p.drawn[WITH], q.drawn[WITH]);
        edge |= drawn > tolerance;
        confirmed[side / 2] |=
            p.right && drawn > tolerance && (q.right || (q.translucent && seen > tolerance));
        /* The screenshot goes on, flat, across one of its edges. */
        const bool unbroken = drawn > strong && seen <= tolerance && p.right != q.right;
        contradicted |= unbroken && (q.right || !q.translucent);
        open |= unbroken;
        inner |= p.right && q.right && drawn > tolerance && !p.translucent && !q.translucent;
    }
    /* Where an opaque sprite is itself translucent, the fault may lie in what is under it. */
    const double weight = opaque && p.translucent && !p.right && !right_without ? 0.25 : 1;
    support->shown += weight;
    support->right += p.right;
    support->near += !p.right && blitref_rgb_distance(p.seen, p.drawn[WITH]) <= 3 * tolerance ? weight : 0;
    support->edges += edge ? weight : 0;
    support->confirmed += confirmed[0] || confirmed[1];
    support->by_axis[0] += confirmed[0];
    support->by_axis[1] += confirmed[1];
    support->contradicted += contradicted;
    support->inner += inner;
    support->corners += confirmed[0] && confirmed[1];
    support->open += open && !contradicted;
}

static int32_t edges_needed(const blitref_instance *instance) {
    const blitref_color color = instance->quad.color;
    const blitref_transform *t = &instance->quad.transform;
    const int32_t fits = (color.a != 255) + (blitref_color_rgb(color) != 0xffffff) +
                         !blitref_instance_on_grid(instance) + (fabs(t->xx) != fabs(t->yy));
    return FEWEST_EDGES + fits * EDGES_FOR_A_FIT;
}

blitref_support blitref_support_measure(blitref_composite *composite, const blitref_insertion *trial) {
    const blitref_quad *quad = &trial->instance.quad;
    const blitref_transform *t = &quad->transform;
    const double scale = fmax(sqrt(fabs(t->xx * t->yy - t->xy * t->yx)), 1);
    /* A large sprite may be so smooth that it has no edge from one pixel to the next. */
    const double side = scale * fmin(trial->instance.size[0], trial->instance.size[1]);
    const int32_t reach = (int32_t)fmin(fmax(side / 20, 1), 32);
    const blitref_box box = blitref_composite_box(composite, quad, reach);
    const blitref_sampling all = blitref_sampling_of(box, true);
    blitref_composite_draw(composite, trial, &all, WITH);
    blitref_composite_draw(composite, NULL, &all, WITHOUT);
    blitref_composite_draw_alone(composite, quad, 0, box, ON_BLACK);
    blitref_composite_draw_alone(composite, quad, 255, box, ON_WHITE);

    const bool opaque =
        quad->color.a == 255 && blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_OVER;
    blitref_support support = {0};
    /* Pixels closer than the reach would count the same edge again. */
    for (int32_t y = box.y; y < box.y + box.height; y += reach)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            if (blitref_rgb_distance(blitref_image_at(&composite->canvases[WITH], x, y),
                                     blitref_image_at(&composite->canvases[WITHOUT], x, y)) >
                composite->tolerance)
                count_pixel(composite, box, x, y, reach, opaque, &support);
    composite->work += 20 * blitref_box_area(box) / reach;
    /* A dark tint leaves only a silhouette, which any flat area would fit but for its outline. */
    const bool silhouette = blitref_color_rgb(quad->color) != 0xffffff && support.inner < FEWEST_EDGES;
    support.contradicted += silhouette ? support.open : 0;
    /* With under four corners, a rectangle could be part of any larger one. */
    support.confirmed = silhouette && support.corners <= 3 * reach ? 0 : support.confirmed;
    /* With a tint, one straight edge could belong to any rectangle. */
    const double confirmed = blitref_color_rgb(quad->color) == 0xffffff
                                 ? support.confirmed
                                 : fmin(support.confirmed, 4 * fmin(support.by_axis[0], support.by_axis[1]));
    support.evidence = confirmed / fmax(scale / reach, 1) / edges_needed(&trial->instance);
    support.off_grid = !blitref_instance_on_grid(&trial->instance);
    support.tinted_and_stretched = blitref_color_rgb(quad->color) != 0xffffff && fabs(t->xx) != fabs(t->yy);
    support.tinted_and_faded = blitref_color_rgb(quad->color) != 0xffffff && quad->color.a != 255;
    return support;
}

static double share_right(const blitref_support *support) {
    return support->edges > 0 ? fmin(support->right / support->shown, support->confirmed / support->edges)
                              : 0;
}

/* The more of a sprite is confirmed, the more of the rest may be covered by something unknown. */
static double share_needed(double evidence) {
    return evidence >= 32 ? 0.25 : evidence >= 8 ? 0.4 : evidence >= 3 ? 0.65 : 0.85;
}

bool blitref_support_promising(const blitref_support *support) {
    return support->evidence >= 1 && share_right(support) >= share_needed(support->evidence) / 3 &&
           support->contradicted <= 5 * most_contradicted * support->confirmed;
}

bool blitref_support_convincing(const blitref_support *support) {
    /* Given any scale, or any colour, a sprite can be made to resemble part of another. */
    const double evidence = support->evidence / (support->off_grid || support->tinted_and_faded ? 8 : 1);
    return support->evidence >= 1 &&
           share_right(support) >= (support->tinted_and_stretched ? nearly_all : share_needed(evidence)) &&
           support->near <= most_near * support->right &&
           support->contradicted <= most_contradicted * support->confirmed;
}
