/* Whether an element declares a feature beyond a plain sprite's. Only then can a port leave it out. */
#ifndef BLITREF_VERIFY_DIAGNOSE_DECLARED_H
#define BLITREF_VERIFY_DIAGNOSE_DECLARED_H

#include "verify/diagnose/trial_scene.h"

typedef bool blitref_element_test(const blitref_trial_scene *trial_scene, uint32_t id);

/* It is no group, this frame has it, and what it draws is known. */
blitref_element_test blitref_is_drawn;

/* In some key. */
blitref_element_test blitref_has_size, blitref_has_slices, blitref_has_uv_offset, blitref_has_uv_scale,
    blitref_has_sprite_keys, blitref_has_tilt, blitref_has_curves;

/* Of a text. */
blitref_element_test blitref_has_alignment, blitref_has_kerning, blitref_has_spacing, blitref_has_line_height;

/* A text or a panel has these for all its parts. */
blitref_element_test blitref_has_corner_colors, blitref_has_vertex_colors, blitref_has_mesh,
    blitref_has_mipmaps, blitref_has_linear_light, blitref_has_write_mask, blitref_has_wrap_mode;

/* Of its own draw in this frame. The second asks for a corner or a vertex that is not opaque. */
blitref_element_test blitref_has_perspective, blitref_fades_across;

#endif
