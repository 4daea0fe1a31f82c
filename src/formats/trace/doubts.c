#include "formats/trace/doubts.h"

#include "base/box.h"
#include "formats/trace/frame/textures.h"
#include "scene/assumptions.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool is_listed(const blitref_doubts *doubts, blitref_doubt doubt) {
    for (size_t i = 0; i < doubts->count; i++)
        if (doubts->items[i].doubt == doubt)
            return true;
    return doubts->count == BLITREF_MAX_DOUBTS;
}

void blitref_doubts_gather(blitref_replay *replay, blitref_doubts *doubts, blitref_traced_image *frame,
                           int64_t number, blitref_box box) {
    blitref_doubts found = *doubts;
    for (size_t i = 0; i < frame->count; i++) {
        struct blitref_listed_doubt item = {0};
        item.doubt = blitref_traced_draw_doubt(&frame->draws[i], &item.call);
        if (item.doubt && !is_listed(&found, item.doubt))
            found.items[found.count++] = item;
        doubts->assumed |= frame->draws[i].assumed;
    }
    if (found.count == doubts->count)
        return;
    /* A frame of another size than the trace's is unknown as a whole. */
    const bool fits = blitref_box_contains(blitref_traced_level_box(frame, 0), box);
    const int64_t unknown = fits ? blitref_traced_image_unknown(replay, frame, box) : blitref_box_area(box);
    for (size_t i = doubts->count; unknown > 0 && i < found.count; i++) {
        found.items[i].frame = number;
        found.items[i].checked = 1 - (double)unknown / (double)blitref_box_area(box);
        doubts->items[doubts->count++] = found.items[i];
    }
}

blitref_status blitref_doubts_as_caveats(blitref_replay *replay, const blitref_doubts *doubts,
                                         const blitref_readings *assume, const blitref_caveat *note,
                                         blitref_caveats *caveats, blitref_error *err) {
    blitref_caveat *items = calloc(doubts->count + BLITREF_MAX_ASSUMPTIONS + 1, sizeof *items);
    *caveats = (blitref_caveats){items, 0, doubts->count > 0};
    if (!items)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < doubts->count; i++) {
        const struct blitref_listed_doubt *item = &doubts->items[i];
        items[caveats->count++] = (blitref_caveat){
            BLITREF_CAVEAT_UNKNOWN, "not-modelled", NULL,
            blitref_replay_text(
                replay, "call %" PRIu64 ": %s is not modelled; %.1f%% of frame %" PRId64 " can be checked",
                item->call, item->doubt, floor(1000 * item->checked) / 10, item->frame)};
    }
    for (blitref_assumption_id id = 0; blitref_assumption_at(id); id++)
        if (doubts->assumed >> id & 1)
            items[caveats->count++] = blitref_assumed(assume, id, 0);
    if (note)
        items[caveats->count++] = *note;
    return BLITREF_OK;
}
