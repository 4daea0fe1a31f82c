/* Whether what a region shows has moved, been mirrored or been scaled. The edges that the original has and
 * the port lacks must turn up where the move puts them, and the port's new edges must come from the original.
 */
#include "verify/diagnose/picture/region.h"

#include <math.h>

enum { MOST_EDGES = 96, NEARBY = 26, LOOKED_AT = 6000, MOST_STEPS = 8 };

/* Shares of the lost edges and of the new ones that must agree, and of the error that must go. A moved sprite
 * also covers and uncovers edges that did not move, so these are well under 1. */
static const double least_agreement = 0.36, least_explained = 0.6, least_suspected = 0.27;

/* A less usual move must agree by this much more. */
static const double clearly_more = 0.1;

typedef struct edge {
    double x, y;
    blitref_edge_slope slope;
    bool lost; /* the original has it; otherwise the port does */
} edge;

typedef struct edges {
    const blitref_pair_regions *regions;
    edge items[MOST_EDGES];
    int32_t count;
    double reach;
} edges;

typedef struct scored_move {
    blitref_region_move move;
    double score;
} scored_move;

static double length_of(double x, double y) {
    return sqrt(x * x + y * y);
}

/* Counts the changed edges of a box that are at least `least` strong, and keeps every `stride`th. */
static int32_t collect(edges *e, blitref_box box, double least, int32_t stride, double *strongest) {
    const int32_t step = blitref_region_step(box, LOOKED_AT);
    int32_t count = 0;
    for (int32_t y = box.y; y <= box.y + box.height; y += step)
        for (int32_t x = box.x + (y - box.y) / step % step; x <= box.x + box.width; x += step) {
            if (!blitref_box_contains(e->regions->pair->scope.box, (blitref_box){x - 2, y - 2, 4, 4}))
                continue;
            const blitref_edge_slope a = blitref_gradient_at(&e->regions->expected, x, y, e->reach, e->reach),
                                     b = blitref_gradient_at(&e->regions->port, x, y, e->reach, e->reach);
            const double change = length_of(a.x - b.x, a.y - b.y);
            *strongest = fmax(*strongest, change);
            const bool lost = length_of(a.x, a.y) > length_of(b.x, b.y);
            if (change >= least && count++ % stride == 0 && e->count < MOST_EDGES)
                e->items[e->count++] = (edge){x, y, lost ? a : b, lost};
        }
    return count;
}

static void find_edges(edges *e, uint32_t chosen) {
    const blitref_difference *difference = e->regions->difference;
    double strongest = 0, least = INFINITY;
    for (int32_t pass = 0, stride = 1; pass < 3; pass++) {
        int32_t count = e->count = 0;
        for (size_t i = 0; i < difference->region_count; i++)
            if (chosen >> i & 1)
                count += collect(e, difference->regions[i].box, least, stride, &strongest);
        least = fmax(1.5, 0.3 * strongest);
        stride = (count / MOST_EDGES + 1) | 1;
    }
}

static double agreement(const edges *e, const edge *p, const blitref_region_move *move) {
    const double *s = move->scale, *t = move->shift;
    const blitref_edge_slope found =
        p->lost ? blitref_gradient_at(&e->regions->port, s[0] * p->x + t[0], s[1] * p->y + t[1],
                                      e->reach * fabs(s[0]), e->reach * fabs(s[1]))
                : blitref_gradient_at(&e->regions->expected, (p->x - t[0]) / s[0], (p->y - t[1]) / s[1],
                                      e->reach / fabs(s[0]), e->reach / fabs(s[1]));
    const double miss =
        length_of(copysign(1, s[0]) * found.x - p->slope.x, copysign(1, s[1]) * found.y - p->slope.y);
    const double share = miss / (0.8 * length_of(p->slope.x, p->slope.y));
    return share < 1 ? 1 - share * share : 0;
}

/* It gives up early on a move that is far below `to_beat`. */
static double score_of(const edges *e, const blitref_region_move *move, double to_beat) {
    double sum = 0;
    for (int32_t start = 0; start < 4; start++) {
        for (int32_t i = start; i < e->count; i += 4)
            sum += agreement(e, &e->items[i], move);
        if (start == 0 && 4 * sum < 0.6 * to_beat * e->count)
            return 0;
    }
    return sum / e->count;
}

/* Along a straight edge any shift agrees, so a longer one has to be better. */
static bool offer(const edges *e, scored_move *best, const blitref_region_move *move, double margin) {
    const double score = score_of(e, move, best->score);
    if (score <= best->score + margin)
        return false;
    *best = (scored_move){*move, score};
    return true;
}

static void climb(const edges *e, blitref_box box, scored_move *best, int32_t longest) {
    const double center[2] = {box.x + box.width / 2.0, box.y + box.height / 2.0},
                 half[2] = {box.width / 2.0, box.height / 2.0};
    /* Two shifts, and for a scale each axis and both. */
    const int32_t kinds = best->move.kind == BLITREF_CAUSE_SCALE ? 5 : 2;
    for (int32_t quarters = 4 * longest; quarters > 0; quarters /= 2)
        for (int32_t round = 0, moved = 1; moved && round < MOST_STEPS; round++) {
            moved = 0;
            for (int32_t i = 0; i < 2 * kinds; i++) {
                blitref_region_move move = best->move;
                const double by = (i % 2 ? -0.25 : 0.25) * quarters;
                for (int32_t axis = 0; axis < 2; axis++) {
                    const bool grows = i / 2 == 4 || i / 2 == 2 + axis;
                    const double growth =
                        grows ? move.scale[axis] * by / (i / 2 == 4 ? fmax(half[0], half[1]) : half[axis])
                              : 0;
                    move.scale[axis] += growth;
                    move.shift[axis] += i / 2 == axis ? by : -growth * center[axis];
                }
                if (fmin(fabs(move.scale[0]), fabs(move.scale[1])) > 0.2)
                    moved |= offer(e, best, &move, quarters < 4 && kinds == 2 ? 0.03 : 0.004);
            }
        }
}

static scored_move best_offset(const edges *e, size_t index) {
    const blitref_difference *difference = e->regions->difference;
    const blitref_box box = difference->regions[index].box;
    scored_move best = {{BLITREF_CAUSE_OFFSET, {1, 1}}, 0.1};
    blitref_region_move move = best.move;
    for (int32_t ring = 1; ring <= NEARBY && best.score < 0.97; ring++)
        for (int32_t far = 0; far <= ring; far++)
            for (int32_t i = 0; i < 8; i++) {
                move.shift[i / 4] = i % 2 ? ring : -ring;
                move.shift[1 - i / 4] = i / 2 % 2 ? far : -far;
                offer(e, &best, &move, 0.02);
            }
    /* It may have gone further: to another region. */
    for (size_t i = 0; i < 2 * difference->region_count; i++) {
        const blitref_box other = difference->regions[i / 2].box;
        scored_move far = {move};
        far.move.shift[0] = (i % 2 ? 1 : -1) * round(other.x - box.x + (other.width - box.width) / 2.0);
        far.move.shift[1] = (i % 2 ? 1 : -1) * round(other.y - box.y + (other.height - box.height) / 2.0);
        if (i / 2 == index || (e->regions->taken >> i / 2 & 1))
            continue;
        far.score = score_of(e, &far.move, 0);
        climb(e, box, &far, 2);
        best = far.score > best.score + 0.02 ? far : best;
    }
    climb(e, box, &best, 1);
    return best;
}

static scored_move best_flip(const edges *e, blitref_box box) {
    scored_move best = {{BLITREF_CAUSE_FLIP}};
    const blitref_box abouts[] = {box, blitref_image_box(&e->regions->pair->port)};
    for (int32_t i = 0; i < 6; i++) {
        const blitref_box about = abouts[i / 3];
        const bool x = i % 3 != 1, y = i % 3 != 0;
        scored_move flip = {{BLITREF_CAUSE_FLIP,
                             {x ? -1 : 1, y ? -1 : 1},
                             {x ? 2 * about.x + about.width : 0, y ? 2 * about.y + about.height : 0}}};
        flip.score = score_of(e, &flip.move, 0);
        if (i < 3)
            climb(e, box, &flip, 2);
        /* One that also slid along its axis is more likely a chance likeness. */
        const bool in_place = (x || fabs(flip.move.shift[0]) <= 1) && (y || fabs(flip.move.shift[1]) <= 1);
        best = in_place && flip.score > best.score + 0.02 ? flip : best;
    }
    return best;
}

/* The move that takes the cloud of lost edges to that of the new ones. */
static scored_move by_moments(const edges *e) {
    double count[2] = {1e-9, 1e-9}, sum[2][2] = {{0}}, squares[2][2] = {{0}};
    for (const edge *p = e->items; p < e->items + e->count; p++) {
        count[p->lost]++;
        for (int32_t axis = 0; axis < 2; axis++) {
            const double at = axis ? p->y : p->x;
            sum[p->lost][axis] += at;
            squares[p->lost][axis] += at * at;
        }
    }
    scored_move found = {{BLITREF_CAUSE_SCALE}};
    for (int32_t axis = 0; axis < 2; axis++) {
        const double from = sum[1][axis] / count[1], to = sum[0][axis] / count[0];
        const double spread_from = fabs(squares[1][axis] / count[1] - from * from) + 1,
                     spread_to = fabs(squares[0][axis] / count[0] - to * to) + 1;
        found.move.scale[axis] = fmin(fmax(sqrt(spread_to / spread_from), 0.25), 4);
        found.move.shift[axis] = to - found.move.scale[axis] * from;
    }
    found.score = score_of(e, &found.move, 0);
    return found;
}

/* Doubling and halving, which are the common slips, about any point. */
static scored_move by_two(const edges *e, blitref_box box) {
    enum { PLACES = 12 };
    scored_move best = {{BLITREF_CAUSE_SCALE, {1, 1}}, 0.05};
    for (int32_t i = 0; i < 4 * PLACES * PLACES; i++) {
        const int32_t column = i / 4 % PLACES - 2, row = i / 4 / PLACES - 2;
        const double about[2] = {box.x + box.width * column / (PLACES - 4.0),
                                 box.y + box.height * row / (PLACES - 4.0)};
        const double factor = i % 2 ? 2 : 0.5, down = i / 2 % 2 ? factor : 1;
        const blitref_region_move move = {
            BLITREF_CAUSE_SCALE, {factor, down}, {about[0] * (1 - factor), about[1] * (1 - down)}};
        offer(e, &best, &move, 0);
    }
    return best;
}

/* About the region's centre or its corner, on both axes or one. */
static scored_move best_scale(const edges *e, blitref_box box) {
    scored_move best = {{BLITREF_CAUSE_SCALE, {1, 1}}};
    for (int32_t i = 0; i < 6; i++) {
        const double about[2] = {box.x + (i % 2 ? 0 : box.width / 2.0),
                                 box.y + (i % 2 ? 0 : box.height / 2.0)};
        scored_move own = {{BLITREF_CAUSE_SCALE, {1, 1}}, 0.05};
        for (int32_t step = -24; step <= 24; step++) {
            blitref_region_move move = own.move;
            for (int32_t axis = 0; axis < 2; axis++) {
                move.scale[axis] = i / 2 == 2 - axis ? 1 : exp2(step / 24.0);
                move.shift[axis] = about[axis] * (1 - move.scale[axis]);
            }
            if (step != 0)
                offer(e, &own, &move, 0);
        }
        climb(e, box, &own, 2);
        best = own.score > best.score + 0.02 ? own : best;
    }
    scored_move others[] = {by_moments(e), by_two(e, box)};
    for (size_t i = 0; i < BLITREF_COUNT(others); i++) {
        climb(e, box, &others[i], 4);
        best = others[i].score > best.score + 0.02 ? others[i] : best;
    }
    const double growth =
        fmax(fabs(best.move.scale[0] - 1) * box.width, fabs(best.move.scale[1] - 1) * box.height);
    best.score = growth >= 1.5 ? best.score : 0;
    return best;
}

static blitref_box moved_box(blitref_box box, const blitref_region_move *move, bool back) {
    double ends[2][2];
    for (int32_t i = 0; i < 4; i++) {
        const int32_t axis = i / 2;
        const double at = (axis ? box.y : box.x) + (i % 2 ? (axis ? box.height : box.width) : 0);
        ends[axis][i % 2] =
            back ? (at - move->shift[axis]) / move->scale[axis] : at * move->scale[axis] + move->shift[axis];
    }
    return blitref_box_between((int32_t)fmin(ends[0][0], ends[0][1]), (int32_t)fmin(ends[1][0], ends[1][1]),
                               (int32_t)fmax(ends[0][0], ends[0][1]), (int32_t)fmax(ends[1][0], ends[1][1]));
}

/* Whether `pixel` is within `levels` of the image's colour at a place, or of a pixel that the place lies
 * between. */
static bool is_at(const blitref_image *image, double x, double y, const uint8_t *pixel, int32_t levels) {
    const blitref_box around =
        blitref_box_intersect(blitref_box_between((int32_t)floor(x - 0.4), (int32_t)floor(y - 0.4),
                                                  (int32_t)floor(x + 0.4) + 1, (int32_t)floor(y + 0.4) + 1),
                              blitref_image_box(image));
    bool within = true;
    for (int32_t c = 0; c < 3; c++) {
        int32_t low = 255, high = 0;
        for (int32_t i = 0; i < around.width * around.height; i++) {
            const uint8_t level =
                blitref_image_at(image, around.x + i % around.width, around.y + i / around.width)[c];
            low = blitref_min(low, level);
            high = blitref_max(high, level);
        }
        within &= pixel[c] >= low - levels && pixel[c] <= high + levels;
    }
    return within && !blitref_box_empty(around);
}

/* The share of a box's error that lies in pixels which arrived by the move, or which left by it. */
static double share_explained(const blitref_picture_pair *pair, blitref_box box,
                              const blitref_region_move *move) {
    const double *s = move->scale, *t = move->shift;
    const int32_t step = blitref_region_step(box, 4 * LOOKED_AT);
    double all = 1, explained = 0;
    for (int32_t y = box.y; y < box.y + box.height; y += step)
        for (int32_t x = box.x; x < box.x + box.width; x += step) {
            const int32_t error = blitref_pair_error(pair, x, y),
                          levels = blitref_max(pair->terms.allowance, error * 2 / 5);
            const double u = x + 0.5, v = y + 0.5;
            all += error;
            if (error && (is_at(&pair->expected, (u - t[0]) / s[0], (v - t[1]) / s[1],
                                blitref_image_at(&pair->port, x, y), levels) ||
                          is_at(&pair->port, s[0] * u + t[0], s[1] * v + t[1],
                                blitref_image_at(&pair->expected, x, y), levels)))
                explained += error;
        }
    return explained / all;
}

/* Puts the move to the test, over the region and those that it leads to or from. */
static bool holds(edges *e, size_t index, blitref_region_move *move) {
    const blitref_difference *difference = e->regions->difference;
    const blitref_box box = difference->regions[index].box;
    move->regions = 1U << index;
    for (size_t i = 0; i < difference->region_count; i++) {
        const blitref_box other = difference->regions[i].box;
        const bool linked = blitref_box_area(blitref_box_intersect(other, moved_box(box, move, false))) > 0 ||
                            blitref_box_area(blitref_box_intersect(other, moved_box(box, move, true))) > 0;
        if (linked && !(e->regions->taken >> i & 1) &&
            share_explained(e->regions->pair, other, move) >= least_explained)
            move->regions |= 1U << i;
    }
    find_edges(e, move->regions);
    double sums[2] = {0}, counts[2] = {0};
    for (const edge *p = e->items; p < e->items + e->count; p++) {
        sums[p->lost] += agreement(e, p, move);
        counts[p->lost]++;
    }
    return fmin(counts[0], counts[1]) >= fmax(3, 0.12 * e->count) && sums[0] >= least_agreement * counts[0] &&
           sums[1] >= least_agreement * counts[1] &&
           share_explained(e->regions->pair, box, move) >= least_explained;
}

bool blitref_find_region_move(const blitref_pair_regions *regions, size_t index, blitref_region_move *move) {
    const blitref_box box = regions->difference->regions[index].box;
    edges e = {regions, .reach = regions->pair->terms.lossy ? 2 : 1};
    find_edges(&e, 1U << index);
    if (e.count < 6)
        return false;
    scored_move found[3] = {best_offset(&e, index)};
    found[1] = best_flip(&e, box);
    if (fmax(found[0].score, found[1].score) < 1 - clearly_more)
        found[2] = best_scale(&e, box);
    double best = 0;
    for (int32_t i = 0; i < 3; i++) {
        if (found[i].score < least_suspected)
            continue;
        const double merit = found[i].score + share_explained(regions->pair, box, &found[i].move);
        move->suspected |= merit >= least_agreement + least_explained;
        if (merit > best + clearly_more && holds(&e, index, &found[i].move)) {
            best = merit;
            *move = found[i].move;
        }
    }
    return best > 0;
}
