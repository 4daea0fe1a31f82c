/* The small functions of the table of causes. Each takes what it needs from the mistake's amounts. */
#ifndef BLITREF_VERIFY_DIAGNOSE_EDITS_H
#define BLITREF_VERIFY_DIAGNOSE_EDITS_H

#include "verify/diagnose/mistake.h"

typedef void blitref_time_edit(const blitref_mistake *mistake, blitref_edit *edit);
typedef void blitref_pose_edit(const blitref_mistake *mistake, const blitref_posing *posing);
typedef void blitref_quad_edit(const blitref_mistake *mistake, const blitref_drawing *drawing);
typedef void blitref_frame_edit(const blitref_mistake *mistake, blitref_display *display);

/* For the rows of a table: an edit and its amounts. */
#define TIME(edit, ...) .time = blitref_edit_##edit, .given = {__VA_ARGS__}
#define KEYS(edit, ...) .keys = blitref_edit_##edit, .given = {__VA_ARGS__}
#define POSE(edit, ...) .pose = blitref_edit_##edit, .given = {__VA_ARGS__}
#define QUAD(edit, ...) .quad = blitref_edit_##edit, .given = {__VA_ARGS__}
#define FRAME(edit, ...) .frame = blitref_edit_##edit, .given = {__VA_ARGS__}

/* pose_edits.c */
enum { BLITREF_CURVE_SMOOTHSTEP = 2 };

blitref_time_edit blitref_edit_hold, blitref_edit_easing, blitref_edit_clock, blitref_edit_ignore_fields,
    blitref_edit_stretch_slices;
blitref_pose_edit blitref_edit_alpha, blitref_edit_tint, blitref_edit_swap_tint, blitref_edit_no_position,
    blitref_edit_no_parent, blitref_edit_scale, blitref_edit_scale_axes, blitref_edit_no_scale,
    blitref_edit_no_mirror, blitref_edit_turn, blitref_edit_turn_times, blitref_edit_pivot,
    blitref_edit_pivot_as_origin;

/* quad_edits.c */
typedef enum blitref_wrong_blend {
    BLITREF_WRONG_OVER,
    BLITREF_WRONG_ADD,
    BLITREF_WRONG_OPAQUE,
    BLITREF_WRONG_MULTIPLY,
    BLITREF_WRONG_SCREEN,
    BLITREF_WRONG_SUBTRACT,
    BLITREF_WRONG_LIGHTEN,
} blitref_wrong_blend;

typedef enum blitref_wrong_palette {
    BLITREF_PALETTE_SWAPPED,
    BLITREF_PALETTE_OPAQUE,
    BLITREF_PALETTE_6_BIT,
    BLITREF_PALETTE_NEXT,
    BLITREF_PALETTE_PREVIOUS,
    BLITREF_PALETTE_NONE,
} blitref_wrong_palette;

blitref_quad_edit blitref_edit_missing, blitref_edit_blend, blitref_edit_keying, blitref_edit_texture,
    blitref_edit_multiplications, blitref_edit_premultiplied_texture, blitref_edit_filter, blitref_edit_wrap,
    blitref_edit_offset, blitref_edit_tap_shift, blitref_edit_flip, blitref_edit_fade,
    blitref_edit_double_alpha, blitref_edit_alpha_test, blitref_edit_cut_out, blitref_edit_palette,
    blitref_edit_found_palette, blitref_edit_after, blitref_edit_before, blitref_edit_reversed,
    blitref_edit_first, blitref_edit_kernel, blitref_edit_twice, blitref_edit_swap_color,
    blitref_edit_no_clip, blitref_edit_clip_from_bottom, blitref_edit_clip, blitref_edit_spacing,
    blitref_edit_source, blitref_edit_cell, blitref_edit_sprite, blitref_edit_mip_filter,
    blitref_edit_no_light, blitref_edit_no_write_mask;

/* mesh_edits.c */
blitref_quad_edit blitref_edit_no_corners, blitref_edit_no_mesh, blitref_edit_no_vertex_colors,
    blitref_edit_no_perspective;

/* frame_edits.c */
enum {
    BLITREF_DECODES_TAPS = 1,
    BLITREF_DECODES_SAMPLES = 2,
    BLITREF_DECODES_TINT = 4,
    BLITREF_DECODES_BACKGROUND = 8,
};

blitref_frame_edit blitref_edit_channels, blitref_edit_frame_flip, blitref_edit_frame_tint,
    blitref_edit_range, blitref_edit_gamma, blitref_edit_srgb, blitref_edit_16_bit, blitref_edit_light,
    blitref_edit_background, blitref_edit_tones;

#endif
