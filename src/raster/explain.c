/* The draw list replayed for one pixel. */
#include "base/array.h"
#include "raster/fragment.h"
#include "raster/plan.h"

#include <stdlib.h>

static blitref_status replay(const blitref_plan *plan, int32_t x, int32_t y, blitref_explanation *explanation,
                             blitref_error *err) {
    size_t capacity = 0;
    float depth = 1;
    explanation->result = blitref_clear_color(&plan->list);
    for (size_t i = 0; i < plan->count; i++) {
        const blitref_item *item = &plan->items[i];
        for (size_t k = 0; k < item->piece_count; k++) {
            if (!blitref_covers(&item->pieces[k].placement, x, y))
                continue;
            BLITREF_TRY(BLITREF_RESERVE(explanation->fragments, capacity, explanation->count + 1, err));
            blitref_fragment *fragment = &explanation->fragments[explanation->count++];
            *fragment = (blitref_fragment){.quad = i, .before = explanation->result, .depth_before = depth};
            blitref_shade(&plan->list, &item->quad, &item->pieces[k], x, y, fragment);
            explanation->result = fragment->after;
            depth = fragment->depth_after;
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_explain(const blitref_draw_list *list, int32_t x, int32_t y,
                               blitref_explanation *explanation, blitref_error *err) {
    *explanation = (blitref_explanation){0};
    if (x < 0 || y < 0 || x >= list->width || y >= list->height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "pixel %d,%d lies outside the %dx%d canvas", x, y,
                            list->width, list->height);
    blitref_plan plan = {0};
    blitref_status status = blitref_plan_fill(&plan, list, (blitref_box){x, y, 1, 1}, true, err);
    if (status == BLITREF_OK)
        status = replay(&plan, x, y, explanation, err);
    blitref_plan_free(&plan);
    if (status != BLITREF_OK)
        blitref_explanation_free(explanation);
    return status;
}

void blitref_explanation_free(blitref_explanation *explanation) {
    if (!explanation)
        return;
    free(explanation->fragments);
    *explanation = (blitref_explanation){0};
}
