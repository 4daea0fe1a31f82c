/* One pixel's draws, with their arithmetic. */
#ifndef BLITREF_REPORT_EXPLAIN_H
#define BLITREF_REPORT_EXPLAIN_H

#include "base/array.h"
#include "blitref/scene.h"
#include "formats/text/json_values.h"

/* `list` came from `scene`, and `explanation` from `list`. */
json_t *blitref_explanation_json(const blitref_scene *scene, const blitref_draw_list *list,
                                 const blitref_explanation *explanation);
void blitref_explanation_text(const blitref_scene *scene, const blitref_draw_list *list,
                              const blitref_explanation *explanation, blitref_buffer *text);

/* No draw that covers the pixel reaches an unknown cell of the Direct3D contract. */
bool blitref_explanation_known(const blitref_scene *scene, const blitref_draw_list *list,
                               const blitref_explanation *explanation);

#endif
