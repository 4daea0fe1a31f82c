/* Calling a quad's shader. */
#ifndef BLITREF_RASTER_SHADER_H
#define BLITREF_RASTER_SHADER_H

#include "blitref/shader.h"
#include "raster/piece.h"

/* Sets the input's weights. The slopes are a piece's, and `x` and `y` count from where they start. */
void blitref_shader_weigh(const blitref_slope *second, const blitref_slope *third, const blitref_slope *total,
                          double x, double y, blitref_shader_input *input);

/* The colour of a covered pixel, in BLITREF_LIGHT_ONE. False if the shader discards it. */
bool blitref_run_shader(const blitref_shader *shader, const blitref_piece *piece, int32_t x, int32_t y,
                        int32_t light[4]);

/* blitref_texture_lookup with bounds of no width, for a state whose filter is resolved. */
blitref_bounded_color blitref_lookup_value(const blitref_texture *texture, const blitref_state *state,
                                           const blitref_lookup *lookup);

#endif
