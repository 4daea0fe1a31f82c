#include "verify/locate/fit.h"

/* Under a sprite with more neighbours than this, only some depths are tried. */
enum { MOST_DEPTHS = 24 };

blitref_instance_fit blitref_instance_fit_start(blitref_composite *composite, const blitref_insertion *start,
                                                int32_t margin) {
    const blitref_box box = blitref_composite_box(composite, &start->instance.quad, margin);
    blitref_instance_fit fit = {composite, blitref_sampling_of(box, false), *start};
    fit.cost = blitref_composite_cost(composite, start, &fit.sampling);
    return fit;
}

bool blitref_instance_fit_offer(blitref_instance_fit *fit, const blitref_insertion *trial, bool simpler) {
    if (fit->cost == 0 && !simpler)
        return false;
    const int64_t cost = blitref_composite_cost(fit->composite, trial, &fit->sampling);
    /* The allowance is held to a small part of a level a pixel, so that what stays unexplained does not widen
     * it. */
    const int64_t pixels = (int64_t)fit->sampling.bands * fit->sampling.rows * fit->sampling.box.width;
    const int64_t allowance = fit->cost / 12 < pixels ? fit->cost / 12 : pixels;
    if (simpler ? cost > fit->cost + allowance : cost >= fit->cost)
        return false;
    fit->best = *trial;
    fit->cost = cost;
    return true;
}

void blitref_fit_depth(blitref_instance_fit *fit) {
    const blitref_composite *composite = fit->composite;
    size_t neighbours = 0, seen = 0;
    for (size_t i = 0; i < composite->count; i++)
        neighbours += blitref_boxes_overlap(composite->items[i].box, fit->sampling.box);
    if (neighbours == 0)
        return;
    blitref_insertion trial = fit->best;
    trial.depth = composite->count;
    if (fit->best.depth != trial.depth)
        blitref_instance_fit_offer(fit, &trial, false);
    while (trial.depth-- > 0) {
        if (!blitref_boxes_overlap(composite->items[trial.depth].box, fit->sampling.box))
            continue;
        const bool near_the_bottom = neighbours - seen <= MOST_DEPTHS / 2;
        if (near_the_bottom || seen % (1 + 2 * neighbours / MOST_DEPTHS) == 0)
            blitref_instance_fit_offer(fit, &trial, false);
        seen++;
    }
}
