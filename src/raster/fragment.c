#include "raster/fragment.h"

#include "raster/blend.h"
#include "raster/sample.h"
#include "raster/stages.h"

bool blitref_passes(blitref_compare compare, float incoming, float stored) {
    switch (compare) {
    case BLITREF_COMPARE_NEVER:
        return false;
    case BLITREF_COMPARE_LESS:
        return incoming < stored;
    case BLITREF_COMPARE_EQUAL:
        return incoming == stored;
    case BLITREF_COMPARE_LESS_EQUAL:
        return incoming <= stored;
    case BLITREF_COMPARE_GREATER:
        return incoming > stored;
    case BLITREF_COMPARE_NOT_EQUAL:
        return incoming != stored;
    case BLITREF_COMPARE_GREATER_EQUAL:
        return incoming >= stored;
    default:
        return true;
    }
}

static blitref_outcome run_pipeline(const blitref_draw_list *list, const blitref_quad *quad,
                                    blitref_fragment *fragment) {
    const blitref_state *state = &quad->state;
    if (fragment->is_key && state->keying == BLITREF_KEYING_DROP && state->filter == BLITREF_FILTER_NEAREST)
        return BLITREF_DROPPED_BY_KEY;
    blitref_run_stages(quad, list->arithmetic, fragment);
    if (!blitref_passes(state->alpha_test, fragment->stages[1].a, state->alpha_reference))
        return BLITREF_DROPPED_BY_ALPHA_TEST;
    if (!blitref_passes(state->depth_test, quad->z, fragment->depth_before))
        return BLITREF_DROPPED_BY_DEPTH_TEST;
    fragment->depth_written = state->depth_test && state->depth_write;
    if (fragment->depth_written)
        fragment->depth_after = quad->z;
    blitref_run_blender(&state->blend, list->arithmetic, fragment);
    if (!list->target_alpha)
        fragment->after.a = 255;
    return BLITREF_BLENDED;
}

void blitref_shade(const blitref_draw_list *list, const blitref_quad *quad,
                   const blitref_placement *placement, int32_t x, int32_t y, blitref_fragment *fragment) {
    fragment->after = fragment->before;
    fragment->depth_after = fragment->depth_before;
    blitref_sample(quad, blitref_ramp_at(&placement->u, x, y), blitref_ramp_at(&placement->v, x, y),
                   fragment);
    fragment->outcome = run_pipeline(list, quad, fragment);
}

blitref_color blitref_clear_color(const blitref_draw_list *list) {
    blitref_color color = list->background;
    color.a = list->target_alpha ? color.a : 255;
    return color;
}
