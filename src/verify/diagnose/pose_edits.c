/* Mistakes in time, and in an element's own pose. */
#include "verify/curves.h"
#include "verify/diagnose/edits.h"

#include <math.h>

/* The amount says which key counts: the last (0), the nearer (1) or the next (2). */
void blitref_edit_hold(const blitref_mistake *mistake, blitref_edit *edit) {
    static const blitref_law laws[] = {floor, round, ceil};
    edit->law = laws[(size_t)mistake->amounts[0]];
}

/* The amount is an index of blitref_curves. */
void blitref_edit_easing(const blitref_mistake *mistake, blitref_edit *edit) {
    edit->law = blitref_curves[(size_t)mistake->amounts[0]].shape;
}

void blitref_edit_clock(const blitref_mistake *mistake, blitref_edit *edit) {
    edit->clock_shift = mistake->amounts[0];
}

/* The amount holds BLITREF_FIELD_ bits. */
void blitref_edit_ignore_fields(const blitref_mistake *mistake, blitref_edit *edit) {
    edit->ignored_fields = (uint32_t)mistake->amounts[0];
}

void blitref_edit_stretch_slices(const blitref_mistake *mistake, blitref_edit *edit) {
    (void)mistake;
    edit->stretches_slices = true;
}

void blitref_edit_alpha(const blitref_mistake *mistake, const blitref_posing *posing) {
    posing->pose->color.a = (uint8_t)mistake->amounts[0];
}

void blitref_edit_tint(const blitref_mistake *mistake, const blitref_posing *posing) {
    const double *rgb = mistake->amounts;
    blitref_color *color = &posing->pose->color;
    *color = (blitref_color){(uint8_t)rgb[0], (uint8_t)rgb[1], (uint8_t)rgb[2], color->a};
}

void blitref_edit_swap_tint(const blitref_mistake *mistake, const blitref_posing *posing) {
    (void)mistake;
    blitref_color *color = &posing->pose->color;
    *color = (blitref_color){color->b, color->g, color->r, color->a};
}

void blitref_edit_no_position(const blitref_mistake *mistake, const blitref_posing *posing) {
    (void)mistake;
    posing->pose->x = posing->pose->y = 0;
}

void blitref_edit_scale(const blitref_mistake *mistake, const blitref_posing *posing) {
    posing->pose->scale_x *= mistake->amounts[0];
    posing->pose->scale_y *= mistake->amounts[0];
}

void blitref_edit_scale_axes(const blitref_mistake *mistake, const blitref_posing *posing) {
    posing->pose->scale_x *= mistake->amounts[0];
    posing->pose->scale_y *= mistake->amounts[1];
}

/* A pure mirror is left to `flip`. */
void blitref_edit_no_scale(const blitref_mistake *mistake, const blitref_posing *posing) {
    (void)mistake;
    if (fabs(posing->pose->scale_x) != 1 || fabs(posing->pose->scale_y) != 1)
        posing->pose->scale_x = posing->pose->scale_y = 1;
}

void blitref_edit_no_mirror(const blitref_mistake *mistake, const blitref_posing *posing) {
    (void)mistake;
    posing->pose->scale_x = fabs(posing->pose->scale_x);
    posing->pose->scale_y = fabs(posing->pose->scale_y);
}

void blitref_edit_turn(const blitref_mistake *mistake, const blitref_posing *posing) {
    posing->pose->rotate += mistake->amounts[0];
}

void blitref_edit_turn_times(const blitref_mistake *mistake, const blitref_posing *posing) {
    posing->pose->rotate *= mistake->amounts[0];
}

/* The amount is a share of the element's size. */
void blitref_edit_pivot(const blitref_mistake *mistake, const blitref_posing *posing) {
    posing->pivot[0] = posing->width * mistake->amounts[0];
    posing->pivot[1] = posing->height * mistake->amounts[0];
}

void blitref_edit_pivot_as_origin(const blitref_mistake *mistake, const blitref_posing *posing) {
    (void)mistake;
    posing->pose->x -= posing->pivot[0];
    posing->pose->y -= posing->pivot[1];
}

/* The amounts say whether its transform is ignored, and whether its colour is. */
void blitref_edit_no_parent(const blitref_mistake *mistake, const blitref_posing *posing) {
    const blitref_pose plain = blitref_pose_default();
    const blitref_color color = mistake->amounts[1] != 0 ? plain.color : posing->pose->color;
    if (mistake->amounts[0] != 0)
        *posing->pose = plain;
    posing->pose->color = color;
}
