/* Moving a match to where the directions of its gradients agree best, in ever smaller windows. */
#include "verify/locate/sign_map.h"

#include <math.h>

enum { MOST_POINTS = 80, FEWEST_POINTS = 6, MOST_STEPS = 6 };

/* A match is dropped if its mean cosine falls below the first at any level. At the finest level it must also
 * be the second number of standard deviations above chance. */
static const double least_cosine = 0.35, least_deviations = 3.6, least_strength = 4;

/* Straight edges agree in direction all too easily. So a share of the points must also have one and the same
 * gain, within a share of it; an outline, whose strength means nothing, needs a higher cosine instead. */
static const double least_consistent = 0.25, gain_doubt = 0.3, least_outline_cosine = 0.6;

typedef struct alignment {
    const blitref_summed_area *signal;
    const blitref_sprite_points *sprite;
    const blitref_sprite_point *points[MOST_POINTS];
    int32_t count;
    double reach[2]; /* in pixels */
} alignment;

blitref_sprite_extent blitref_sprite_extent_moved(const blitref_sprite_extent *extent, int32_t move,
                                                  double step) {
    static const int8_t steps[BLITREF_MOVES / 2][4] = {{1, 0, 1, 0}, {0, 1, 0, 1}, {0},         {1, 0, 0, 0},
                                                       {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    enum { GROW = 2 };
    const int8_t *own = steps[move / 2];
    const double by = move % 2 ? -step : step;
    const double size[2] = {extent->last[0] - extent->first[0], extent->last[1] - extent->first[1]};
    blitref_sprite_extent moved = *extent;
    for (int32_t axis = 0; axis < 2; axis++) {
        const double growth = move / 2 == GROW ? by * size[axis] / fmax(fabs(size[0]), fabs(size[1])) : 0;
        moved.first[axis] += by * own[axis] - growth;
        moved.last[axis] += by * own[2 + axis] + growth;
        if ((moved.last[axis] - moved.first[axis]) * copysign(1, size[axis]) < 1)
            return *extent;
    }
    return moved;
}

static inline double along(const blitref_sprite_extent *extent, int32_t axis, double share) {
    return extent->first[axis] + (extent->last[axis] - extent->first[axis]) * share;
}

/* Takes an even sample of the level's points that lie on pixels which are still wrong. */
static void choose_points(alignment *a, const blitref_remainder *remainder, const blitref_match *match,
                          int32_t level) {
    const blitref_point_list *list = &a->sprite->lists[match->signal][level];
    const blitref_box screen = {0, 0, remainder->wrong.width, remainder->wrong.height};
    const int32_t reach_x = (int32_t)ceil(a->reach[0]), reach_y = (int32_t)ceil(a->reach[1]);
    const blitref_sprite_point *live[BLITREF_MAX_POINTS];
    int32_t count = 0;
    for (const blitref_sprite_point *p = list->items; p < list->items + list->count; p++) {
        const blitref_box window = {
            (int32_t)floor(along(&match->extent, 0, (double)p->u / a->sprite->width) + 0.5) - reach_x,
            (int32_t)floor(along(&match->extent, 1, (double)p->v / a->sprite->height) + 0.5) - reach_y,
            2 * reach_x, 2 * reach_y};
        if (blitref_box_contains(screen, window) &&
            blitref_box_sum(&remainder->wrong, window) >= blitref_fewest_wrong(4.0 * reach_x * reach_y))
            live[count++] = p;
    }
    const int32_t among = blitref_min(count, blitref_max(MOST_POINTS, count / 2));
    a->count = blitref_min(among, MOST_POINTS);
    for (int32_t i = 0; i < a->count; i++)
        a->points[i] = live[i * among / a->count];
}

/* It stops at some lower value once it cannot exceed `rival`. */
static double mean_cosine(const alignment *a, const blitref_sprite_extent *extent, double rival) {
    const double scale_x = (extent->last[0] - extent->first[0]) / a->sprite->width,
                 scale_y = (extent->last[1] - extent->first[1]) / a->sprite->height;
    const double sign_x = copysign(1, scale_x), sign_y = copysign(1, scale_y);
    double sum = 0;
    for (int32_t i = 0; i < a->count && sum + (a->count - i) > rival * a->count; i++) {
        const blitref_sprite_point *p = a->points[i];
        const blitref_edge_slope g =
            blitref_gradient_at(a->signal, extent->first[0] + scale_x * p->u,
                                extent->first[1] + scale_y * p->v, a->reach[0], a->reach[1]);
        sum += (sign_x * p->x * g.x + sign_y * p->y * g.y) / sqrt(g.x * g.x + g.y * g.y + 0.05);
    }
    return sum / a->count;
}

static double share_of_one_gain(const alignment *a, const blitref_sprite_extent *extent) {
    double gains[MOST_POINTS];
    int32_t count = 0, most = 0;
    for (int32_t i = 0; i < a->count; i++) {
        const blitref_sprite_point *p = a->points[i];
        const blitref_edge_slope g =
            blitref_gradient_at(a->signal, along(extent, 0, (double)p->u / a->sprite->width),
                                along(extent, 1, (double)p->v / a->sprite->height), a->reach[0], a->reach[1]);
        const double agreement = copysign(1, extent->last[0] - extent->first[0]) * p->x * g.x +
                                 copysign(1, extent->last[1] - extent->first[1]) * p->y * g.y;
        if (agreement > 0.9 * sqrt(g.x * g.x + g.y * g.y))
            gains[count++] = agreement / p->strength;
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t alike = 0;
        for (int32_t k = 0; k < count; k++)
            alike += fabs(gains[k] - gains[i]) <= gain_doubt * gains[i];
        most = blitref_max(most, alike);
    }
    return (double)most / a->count;
}

static void climb(const alignment *a, double step, blitref_match *match) {
    const int32_t moves = match->free_scale ? BLITREF_MOVES : BLITREF_SHIFTS;
    for (int32_t round = 0, moved = 1; moved && round < MOST_STEPS; round++) {
        moved = 0;
        for (int32_t move = 0; move < moves; move++) {
            const blitref_sprite_extent extent = blitref_sprite_extent_moved(&match->extent, move, step);
            const double cosine = mean_cosine(a, &extent, match->merit);
            if (cosine <= match->merit)
                continue;
            match->extent = extent;
            match->merit = cosine;
            moved = 1;
            move |= 1; /* the next move would undo this one */
        }
    }
}

bool blitref_match_align(const blitref_remainder *remainder, const blitref_sprite_points *points,
                         blitref_match *match) {
    alignment a = {&remainder->signals[match->signal], points};
    const blitref_sprite_extent *extent = &match->extent;
    const double scale_x = fabs(extent->last[0] - extent->first[0]) / points->width,
                 scale_y = fabs(extent->last[1] - extent->first[1]) / points->height;
    int32_t counted = 0;
    double consistent = 0;
    for (int32_t level = match->level; level >= 0 && fmax(scale_x, scale_y) * (1 << level) >= 0.7; level--) {
        a.reach[0] = scale_x * (1 << level);
        a.reach[1] = scale_y * (1 << level);
        choose_points(&a, remainder, match, level);
        /* In the small windows of a smooth sprite there is little but rounding. */
        if (a.count < FEWEST_POINTS || (counted && a.points[a.count / 2]->strength < least_strength))
            continue;
        counted = a.count;
        match->merit = mean_cosine(&a, extent, -1);
        const double step = fmin(a.reach[0], a.reach[1]) / 2;
        if (match->merit < least_cosine / 2)
            return false;
        climb(&a, match->free_scale ? step : fmax(1, round(step)), match);
        if (match->merit < (match->signal == BLITREF_SIGNAL_OUTLINE ? least_outline_cosine : least_cosine))
            return false;
        /* Whole pixels are too coarse for a sprite whose texels are larger. */
        if (level == 0 && (match->free_scale || step > 1))
            climb(&a, match->free_scale ? step / 2 : 1, match);
        consistent = match->signal == BLITREF_SIGNAL_OUTLINE ? 1 : share_of_one_gain(&a, extent);
        if (consistent < least_consistent / 2)
            return false;
    }
    return consistent >= least_consistent && match->merit * sqrt(2.0 * counted) >= least_deviations;
}
