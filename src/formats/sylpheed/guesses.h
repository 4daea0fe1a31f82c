/* Giving a screen's scene a caveat for each guess that it may rest on. scene/caveats/touch.h says when one
 * does. */
#ifndef BLITREF_FORMATS_SYLPHEED_GUESSES_H
#define BLITREF_FORMATS_SYLPHEED_GUESSES_H

#include "formats/sylpheed/objects.h"

/* `resized`: its resource was made for another screen than its layout. */
blitref_status blitref_note_object(blitref_scene *scene, const blitref_placed *placed, bool resized,
                                   blitref_error *err);

/* Says why the object is not drawn or, for the preview of a .prm, why it is. */
blitref_status blitref_note_undrawable(blitref_scene *scene, const blitref_placed *placed,
                                       blitref_error *err);

/* The guesses about the scene as a whole, once all its resources are loaded. */
blitref_status blitref_note_screen(blitref_scene *scene, const blitref_resources *resources,
                                   blitref_error *err);

#endif
