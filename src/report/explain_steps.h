/* The steps of one fragment in a scene that names an API, each with the rule of the contract that it used. */
#ifndef BLITREF_REPORT_EXPLAIN_STEPS_H
#define BLITREF_REPORT_EXPLAIN_STEPS_H

#include "base/array.h"
#include "blitref/scene.h"

#include <jansson.h>

/* The quad reaches a rule that has no reading, so what it does to a pixel is not known. */
bool blitref_quad_withheld(const blitref_scene *scene, const blitref_quad *quad);

json_t *blitref_steps_json(const blitref_scene *scene, const blitref_quad *quad,
                           const blitref_fragment *fragment);
void blitref_steps_text(const blitref_scene *scene, const blitref_quad *quad,
                        const blitref_fragment *fragment, blitref_buffer *text);

#endif
