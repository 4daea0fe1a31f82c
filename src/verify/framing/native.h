/* Ports draw at 1080p and 4K. Such a capture is no scaled picture: it is held against the scene as that is
 * drawn at the viewport's size. */
#ifndef BLITREF_VERIFY_FRAMING_NATIVE_H
#define BLITREF_VERIFY_FRAMING_NATIVE_H

#include "base/error.h"
#include "blitref/verify.h"

/* Sets `native` in the traits of a capture that was found in `saved`. With `t` NULL the time is found. */
blitref_status blitref_detect_native(const blitref_scene *scene, const double *t, const blitref_image *saved,
                                     const blitref_engine *engine, blitref_capture_traits *traits,
                                     blitref_error *err);

/* The scene and the options at the size at which a capture is checked. */
typedef struct blitref_sized_scene {
    const blitref_scene *scene;
    blitref_compare_options compare;
    blitref_scene *view;
    blitref_image mask;
} blitref_sized_scene;

/* It borrows the scene and the options. Free it after a failure too. */
blitref_status blitref_sized_scene_open(blitref_sized_scene *sized, const blitref_scene *scene,
                                        const blitref_compare_options *compare,
                                        const blitref_capture_traits *traits, blitref_error *err);
void blitref_sized_scene_free(blitref_sized_scene *sized);

#endif
