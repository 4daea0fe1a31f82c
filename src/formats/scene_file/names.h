/* The words of the scene file, indexed by the values that they stand for. Those for blend factors and
 * operations are Direct3D's own, in states.h. */
#ifndef BLITREF_FORMATS_SCENE_FILE_NAMES_H
#define BLITREF_FORMATS_SCENE_FILE_NAMES_H

#include "blitref/scene.h"
#include "scene/direct3d/states.h"
#include "scene/keys.h"

enum { BLITREF_SCENE_FILE_VERSION = 1 };

extern const char *const blitref_arithmetic_names[BLITREF_ROUND + 1];
extern const char *const blitref_interpolation_names[BLITREF_INTERPOLATE_FLOAT + 1];
extern const char *const blitref_counter_names[2]; /* by `on_loop_clock` */
extern const char *const blitref_filter_names[BLITREF_FILTER_BILINEAR + 1];
extern const char *const blitref_target_names[2]; /* without and with alpha */
extern const char *const blitref_wrap_names[BLITREF_WRAP_LEGACY_CLAMP + 1];
extern const char *const blitref_mip_filter_names[BLITREF_MIP_LINEAR + 1];
extern const char *const blitref_align_names[BLITREF_ALIGN_RIGHT + 1];
/* By the bits of a key's `fields`; then "t", "curve" and NULL. */
extern const char *const blitref_key_field_names[BLITREF_KEY_FIELDS + 3];
extern const char *const blitref_blend_names[BLITREF_BLEND_OTHER];

#endif
