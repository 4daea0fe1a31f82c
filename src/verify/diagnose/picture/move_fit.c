/* Putting a move in. The edges that the port has lost must turn up where it puts them, the port's new edges
 * must come from the original, and each wrong pixel must have come or gone by it. */
#include "verify/diagnose/picture/region.h"

/* An edge is found in full where it is missed by nothing, and not at all from this share of its energy on. */
static const float edge_limit = 0.5F;
/* The same for a pixel, and the share of its error that is left beyond its allowance. */
static const float pixel_limit = 0.5F;

typedef struct place {
    float x, y, scale_x, scale_y;
    bool on_screen;
} place;

/* Where a point of one picture lies in the other. */
static inline place moved(const blitref_picture_pair *pair, const blitref_region_move *move,
                          const float at[2], blitref_side from) {
    const float *s = move->scale, *t = move->shift;
    place p = from == BLITREF_ORIGINAL
                  ? (place){s[0] * at[0] + t[0], s[1] * at[1] + t[1], s[0], s[1]}
                  : (place){(at[0] - t[0]) / s[0], (at[1] - t[1]) / s[1], 1 / s[0], 1 / s[1]};
    p.on_screen = p.x > -0.5F && p.y > -0.5F && p.x < (float)pair->scope.width - 0.5F &&
                  p.y < (float)pair->scope.height - 0.5F;
    return p;
}

/* An opaque sprite takes its edges along. One that is added or translucent takes along only the change that
 * it makes, over other detail. */
static float edge_found(const blitref_region_evidence *e, const blitref_changed_edge *edge, place p) {
    const blitref_side own = edge->stronger, other = !own;
    const float reach_x = e->reach * p.scale_x, reach_y = e->reach * p.scale_y;
    const blitref_color_gradient change = blitref_gradient_less(edge->in[own], edge->in[other]);
    const blitref_color_gradient found =
        blitref_color_gradient_at(&e->pair->compared[other], p.x, p.y, reach_x, reach_y);
    const float energy = blitref_gradient_energy(change), whole = blitref_gradient_energy(edge->in[own]);
    const float opaque =
        blitref_closeness(blitref_gradient_energy(blitref_gradient_less(found, edge->in[own])),
                          edge_limit * (whole < energy ? whole : energy));
    if (opaque > 0.7F)
        return opaque;
    const blitref_color_gradient behind =
        blitref_color_gradient_at(&e->pair->compared[own], p.x, p.y, reach_x, reach_y);
    if (blitref_gradient_energy(behind) > 2 * blitref_gradient_energy(found))
        return opaque;
    const float added = blitref_closeness(
        blitref_gradient_energy(blitref_gradient_less(blitref_gradient_less(found, behind), change)),
        edge_limit * energy);
    return added > opaque ? added : opaque;
}

/* Either filter may have drawn it there. Of a sprite that is added, only the change comes along. */
static float pixel_found(const blitref_region_evidence *e, const blitref_wrong_pixel *pixel, blitref_side own,
                         place p) {
    const blitref_image *other = &e->pair->compared[!own];
    const blitref_lanes there = blitref_color_between(other, p.x, p.y);
    const float smooth = blitref_color_distance(there, pixel->in[own]);
    const float nearest = blitref_color_distance(
        blitref_color_at(other, (int32_t)(p.x + 0.5F), (int32_t)(p.y + 0.5F)), pixel->in[own]);
    const float added = blitref_color_distance(
        there - blitref_color_between(&e->pair->compared[own], p.x, p.y), pixel->in[own] - pixel->in[!own]);
    return blitref_closeness(fminf(fminf(smooth, nearest), added) - pixel->allowance / 2,
                             pixel_limit * pixel->error);
}

blitref_move_fit blitref_fit_move(const blitref_region_evidence *evidence, const blitref_region_move *move,
                                  int32_t samples) {
    blitref_move_fit fit = {0};
    for (int32_t i = 0; i < blitref_min(samples, evidence->edge_count); i++) {
        const blitref_changed_edge *edge = &evidence->edges[i];
        const place p = moved(evidence->pair, move, edge->at, edge->stronger);
        /* One that leaves the screen says little, but a move that sends all away must not win. */
        fit.edges[edge->stronger] += p.on_screen ? 1 : 0.25;
        fit.found[edge->stronger] += p.on_screen ? edge_found(evidence, edge, p) : 0;
    }
    for (int32_t i = 0; i < blitref_min(samples, evidence->pixel_count); i++) {
        const blitref_wrong_pixel *pixel = &evidence->pixels[i];
        float found = 0, weight = pixel->error;
        for (blitref_side side = 0; side < BLITREF_SIDES && found < 1; side++) {
            const place p = moved(evidence->pair, move, pixel->at, side);
            found = p.on_screen ? fmaxf(found, pixel_found(evidence, pixel, side, p)) : found;
            weight = p.on_screen ? weight : pixel->error / 4;
        }
        weight += found * (pixel->error - weight);
        fit.error += weight;
        fit.removed += weight * found;
    }
    return fit;
}

double blitref_move_merit(const blitref_move_fit *fit) {
    return (2 * (fit->found[0] + fit->found[1]) / (fit->edges[0] + fit->edges[1] + 1e-9) +
            fit->removed / (fit->error + 1e-9)) /
           3;
}
