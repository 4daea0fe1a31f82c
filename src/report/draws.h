/* A comparison of draws, as text and as JSON. `scenes` are the reference and the capture. */
#ifndef BLITREF_REPORT_DRAWS_H
#define BLITREF_REPORT_DRAWS_H

#include "base/array.h"
#include "verify/draws/draws.h"

#include <jansson.h>

void blitref_say_draw_comparison(blitref_buffer *text, blitref_scene *const scenes[2],
                                 const blitref_draw_comparison *result);
json_t *blitref_draw_comparison_json(blitref_scene *const scenes[2], const blitref_draw_comparison *result);

#endif
