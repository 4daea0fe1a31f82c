#include "verify/diagnose/picture/evidence.h"

enum { VISITED = 24000, FAINT_EDGE = 20, WIDE_REACH = 3, SMALLEST_SMOOTH = 40 };

/* An edge has changed if it does so by this share of what the strongest tenth do. */
static const float least_share = 0.25F;

/* Keeps an even sample of all that is offered, in a random order that is the same on every machine. */
typedef struct reservoir {
    uint32_t offered, random;
} reservoir;

/* The new sample takes the place that is returned, and what stood there moves to `*moved_to` unless that is
 * -1. It is dropped if the place is -1. */
static int32_t place_for_next(reservoir *r, int32_t *count, int32_t *moved_to) {
    r->random = r->random * 1664525 + 1013904223;
    const uint32_t place = (uint32_t)((uint64_t)r->random * ++r->offered >> 32);
    *moved_to = *count < BLITREF_EVIDENCE_SAMPLES ? (*count)++ : -1;
    return place < BLITREF_EVIDENCE_SAMPLES ? (int32_t)place : -1;
}

static bool is_wrong(const blitref_picture_pair *pair, int32_t x, int32_t y) {
    return x >= 0 && y >= 0 && x < pair->scope.width && y < pair->scope.height &&
           pair->errors[blitref_pair_index(pair, x, y)];
}

static void gather_pixels(blitref_region_evidence *e) {
    const blitref_picture_pair *pair = e->pair;
    const blitref_box box = e->box;
    reservoir r = {0};
    double sum = 1e-9, squares = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const size_t at = blitref_pair_index(pair, x, y);
            if (!pair->errors[at])
                continue;
            sum += pair->errors[at];
            squares += pair->errors[at] * pair->errors[at];
            int32_t moved_to;
            const int32_t place = place_for_next(&r, &e->pixel_count, &moved_to);
            if (moved_to > place)
                e->pixels[moved_to] = e->pixels[place];
            if (place >= 0)
                e->pixels[place] = (blitref_wrong_pixel){
                    {(float)x, (float)y},
                    {blitref_color_at(&pair->compared[0], x, y), blitref_color_at(&pair->compared[1], x, y)},
                    pair->errors[at],
                    pair->allowances[at]};
        }
    e->usual_error = squares / sum;
}

/* The change in levels, or 0 if no pixel of the edge is wrong. */
static float look_at_edge(const blitref_region_evidence *e, int32_t x, int32_t y,
                          blitref_changed_edge *edge) {
    const blitref_picture_pair *pair = e->pair;
    const int32_t reach = (int32_t)e->reach;
    if (!is_wrong(pair, x - reach, y) && !is_wrong(pair, x + reach, y) && !is_wrong(pair, x, y - reach) &&
        !is_wrong(pair, x, y + reach))
        return 0;
    *edge = (blitref_changed_edge){{(float)x, (float)y}};
    for (blitref_side side = 0; side < BLITREF_SIDES; side++) {
        const blitref_image *image = &pair->compared[side];
        edge->in[side] = (blitref_color_gradient){
            blitref_color_at(image, x + reach, y) - blitref_color_at(image, x - reach, y),
            blitref_color_at(image, x, y + reach) - blitref_color_at(image, x, y - reach)};
    }
    edge->stronger = blitref_gradient_energy(edge->in[BLITREF_PORT]) > blitref_gradient_energy(edge->in[0])
                         ? BLITREF_PORT
                         : BLITREF_ORIGINAL;
    return sqrtf(blitref_gradient_energy(blitref_gradient_less(edge->in[0], edge->in[1])) / 3);
}

/* Keeps those that change by `least` levels, and gives the change that a tenth of all exceed. */
static float gather_edges(blitref_region_evidence *e, float least) {
    const blitref_box box =
        blitref_box_intersect((blitref_box){e->box.x - 1, e->box.y - 1, e->box.width + 2, e->box.height + 2},
                              blitref_image_box(&e->pair->expected));
    const int32_t step = blitref_region_step(box, least > 255 ? VISITED : 4 * VISITED);
    int32_t counts[256] = {0}, total = 0, level = 255;
    reservoir r = {0};
    e->edge_count = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x + y * 7 % (step * step); x < box.x + box.width; x += step * step) {
            blitref_changed_edge edge;
            const float change = look_at_edge(e, x, y, &edge);
            total += change > 3;
            counts[blitref_min((int32_t)change, 255)]++;
            if (change < least)
                continue;
            int32_t moved_to;
            const int32_t place = place_for_next(&r, &e->edge_count, &moved_to);
            if (moved_to > place)
                e->edges[moved_to] = e->edges[place];
            if (place >= 0)
                e->edges[place] = edge;
        }
    e->edges_each = (double)r.offered * step * step / blitref_max(e->edge_count, 1);
    for (int32_t above = counts[level]; level > 3 && 10 * above <= total;)
        above += counts[--level];
    return (float)level;
}

void blitref_gather_evidence(const blitref_picture_pair *pair, blitref_box box,
                             blitref_region_evidence *evidence) {
    evidence->pair = pair;
    evidence->box = box;
    evidence->reach = 1;
    evidence->pixel_count = 0;
    gather_pixels(evidence);
    float strong = gather_edges(evidence, INFINITY);
    /* A glow has next to no edge from one pixel to the next. */
    if (strong < FAINT_EDGE && blitref_min(box.width, box.height) >= SMALLEST_SMOOTH) {
        evidence->reach = WIDE_REACH;
        strong = gather_edges(evidence, INFINITY);
    }
    gather_edges(evidence, fmaxf(least_share * strong, (float)blitref_max(pair->framing.terms.allowance, 1)));
}
