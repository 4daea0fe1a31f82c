/* Bringing pipeline states to one spelling. */
#ifndef BLITREF_RASTER_STATE_H
#define BLITREF_RASTER_STATE_H

#include "base/error.h"
#include "blitref/draw.h"

/* Every enum of the state has a known value. */
blitref_status blitref_state_check(const blitref_state *state, blitref_error *err);

/* Fills in every default. The pipeline takes only resolved states. `texture` may be NULL. */
void blitref_state_resolve(blitref_state *state, const blitref_texture *texture);
blitref_filter blitref_filter_resolve(blitref_filter filter, const blitref_texture *texture);
blitref_blend blitref_blend_resolve(blitref_blend blend);

/* For a resolved state: its stages give texel times vertex colour. */
bool blitref_state_modulates(const blitref_state *state);

/* For resolved blends. */
bool blitref_blend_equal(const blitref_blend *a, const blitref_blend *b);

/* The two draw the same, field by field; their identity and `call` do not count. */
bool blitref_quad_equal(const blitref_quad *a, const blitref_quad *b);

/* Its alpha of 0 leaves both colour and depth as they were, whatever its texels and the canvas are. */
bool blitref_quad_invisible(const blitref_quad *quad);

/* For two lists of one scene: each quad is equal in both, or invisible in both. */
bool blitref_lists_alike(const blitref_draw_list *a, const blitref_draw_list *b);

#endif
