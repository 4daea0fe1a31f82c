/* An element of a scene that names an API. */
#ifndef BLITREF_SCENE_DIRECT3D_ELEMENT_H
#define BLITREF_SCENE_DIRECT3D_ELEMENT_H

#include "base/error.h"
#include "blitref/scene.h"

blitref_status blitref_d3d_element_check(const blitref_scene *scene, const blitref_element_desc *desc,
                                         blitref_error *err);

/* For the element that was just added: turns its states into its pipeline state, which is not yet resolved,
 * and adds a caveat for each open rule that it reaches. A failure leaves no caveat behind. */
blitref_status blitref_d3d_element_lower(blitref_scene *scene, bool names_blend, blitref_error *err);

#endif
