#include "verify/check/tally.h"

void blitref_tally_record(blitref_tally *tally, const blitref_scan *scan, int32_t x, int32_t y,
                          int32_t levels) {
    levels = blitref_max(levels - blitref_scan_slack(scan, x, y), 0);
    if (scan->misses)
        scan->misses[(ptrdiff_t)y * scan->scope->width + x] = (uint8_t)levels;
    if (levels == 0)
        return;
    tally->wrong++;
    tally->cost += blitref_miss_cost(levels);
    tally->squared += levels * levels;
    tally->worst = blitref_max(tally->worst, levels);
    tally->box = blitref_box_union(tally->box, (blitref_box){x, y, 1, 1});
    /* Each wrong pixel has about the same chance to stay. */
    const uint64_t slot =
        (((uint64_t)tally->wrong * 0x9e3779b97f4a7c15) >> 32) * (uint64_t)tally->wrong >> 32;
    if (tally->example_count < BLITREF_MAX_EXAMPLES)
        tally->examples[tally->example_count++] = (blitref_point){x, y};
    else if (slot < BLITREF_MAX_EXAMPLES)
        tally->examples[slot] = (blitref_point){x, y};
}

void blitref_tally_add(blitref_tally *sum, const blitref_tally *part) {
    sum->wrong += part->wrong;
    sum->cost += part->cost;
    sum->squared += part->squared;
    sum->work_on_wrong += part->work_on_wrong;
    sum->worst = blitref_max(sum->worst, part->worst);
    sum->box = blitref_box_union(sum->box, part->box);
    sum->inexact |= part->inexact;
}
