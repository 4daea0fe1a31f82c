#include "verify/coverage/features.h"

#include "base/image.h"
#include "raster/texture.h"
#include "scene/recorded.h"
#include "scene/scene.h"
#include "verify/diagnose/declared.h"

#include <math.h>

static const blitref_element_desc *element_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    return &trial_scene->scene->elements[id - 1].desc;
}

static const blitref_texture *texture_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    return trial_scene->trial_elements[id].layer.quad.texture;
}

/* Defines a test of whether some key's pose `p` meets a condition. */
#define SOME_KEY(name, condition)                                           \
    static bool name(const blitref_trial_scene *trial_scene, uint32_t id) { \
        if (trial_scene->recorded) {                                        \
            const blitref_pose *p = &trial_scene->trial_elements[id].pose;  \
            return blitref_is_drawn(trial_scene, id) && (condition);        \
        }                                                                   \
        const blitref_element_desc *element = element_of(trial_scene, id);  \
        for (size_t i = 0; i < element->key_count; i++) {                   \
            const blitref_pose *p = &element->keys[i].pose;                 \
            if (condition)                                                  \
                return true;                                                \
        }                                                                   \
        return false;                                                       \
    }

SOME_KEY(faded, p->color.a != 255)
SOME_KEY(tinted, blitref_color_rgb(p->color) != 0xffffff)
SOME_KEY(placed, p->x != 0 || p->y != 0)
SOME_KEY(between_pixels, p->x != floor(p->x) || p->y != floor(p->y))
SOME_KEY(scaled, fabs(p->scale_x) != 1 || fabs(p->scale_y) != 1)
SOME_KEY(mirrored, p->scale_x < 0 || p->scale_y < 0)
SOME_KEY(turned, p->rotate != 0)

static bool pair_equal(const double a[2], const double b[2]) {
    return a[0] == b[0] && a[1] == b[1];
}

static bool moves(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_element_desc *element = element_of(trial_scene, id);
    for (size_t i = 1; i < element->key_count; i++) {
        const blitref_key *a = &element->keys[0], *b = &element->keys[i];
        if (!blitref_pose_equal(&a->pose, &b->pose) || a->yaw != b->yaw || a->pitch != b->pitch ||
            !pair_equal(a->size, b->size) || !pair_equal(a->uv_offset, b->uv_offset) ||
            !pair_equal(a->uv_scale, b->uv_scale))
            return true;
    }
    return false;
}

static bool clipped(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_element_desc *element = element_of(trial_scene, id);
    blitref_quad quad = trial_scene->trial_elements[id].layer.quad;
    if (!trial_scene->recorded || !quad.clipped)
        return element->clipped;
    quad.clipped = false;
    return !blitref_box_contains(quad.clip, blitref_quad_box(&trial_scene->canvas, &quad));
}

static bool blended_otherwise(const blitref_trial_scene *trial_scene, uint32_t id) {
    return blitref_is_drawn(trial_scene, id) &&
           blitref_blend_classify(&trial_scene->trial_elements[id].layer.quad.state.blend) !=
               BLITREF_BLEND_OVER;
}

/* An opaque backdrop has no use for a blend. */
static bool blended_over(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_texture *texture = texture_of(trial_scene, id);
    return blitref_is_drawn(trial_scene, id) && !blended_otherwise(trial_scene, id) &&
           (faded(trial_scene, id) || blitref_fades_across(trial_scene, id) ||
            (texture && !texture->plain.opaque));
}

static bool pivoted(const blitref_trial_scene *trial_scene, uint32_t id) {
    return element_of(trial_scene, id)->pivot_x != 0 || element_of(trial_scene, id)->pivot_y != 0;
}

static bool resampled(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_layer *layer = &trial_scene->trial_elements[id].layer;
    if (trial_scene->recorded)
        return layer->quad.texture &&
               (!layer->rectangle || layer->texel_u.tap_play + layer->texel_v.tap_play > 0);
    for (uint32_t link = id; link && texture_of(trial_scene, id);
         link = element_of(trial_scene, link)->parent)
        if (scaled(trial_scene, link) || turned(trial_scene, link) || between_pixels(trial_scene, link) ||
            blitref_has_size(trial_scene, link) || blitref_has_uv_offset(trial_scene, link) ||
            blitref_has_uv_scale(trial_scene, link) || blitref_has_tilt(trial_scene, link) ||
            element_of(trial_scene, link)->mesh.vertices)
            return true;
    return false;
}

static bool bilinear(const blitref_trial_scene *trial_scene, uint32_t id) {
    return trial_scene->trial_elements[id].layer.quad.state.filter == BLITREF_FILTER_BILINEAR &&
           resampled(trial_scene, id);
}

static bool nearest(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_texture *texture = texture_of(trial_scene, id);
    return texture && trial_scene->trial_elements[id].layer.quad.state.filter == BLITREF_FILTER_NEAREST &&
           (!texture->members || resampled(trial_scene, id));
}

static bool bleeds(const blitref_trial_scene *trial_scene, uint32_t id) {
    const uint32_t sprite = trial_scene->recorded ? 0 : trial_scene->trial_elements[id].sprite;
    return sprite && trial_scene->scene->sprites[sprite - 1].is_part &&
           (bilinear(trial_scene, id) || blitref_has_uv_offset(trial_scene, id) ||
            blitref_has_uv_scale(trial_scene, id));
}

static bool keyed(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_texture *texture = texture_of(trial_scene, id);
    return texture && texture->members &&
           trial_scene->trial_elements[id].layer.quad.state.keying != BLITREF_KEYING_IGNORE;
}

static bool keyed_by_index(const blitref_trial_scene *trial_scene, uint32_t id) {
    return keyed(trial_scene, id) && blitref_key_color_recurs(texture_of(trial_scene, id));
}

static bool alpha_tested(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_state *state = &trial_scene->trial_elements[id].layer.quad.state;
    return blitref_is_drawn(trial_scene, id) && state->alpha_test != BLITREF_COMPARE_OFF &&
           state->alpha_test != BLITREF_COMPARE_ALWAYS;
}

/* Nobody declares the order of the glyphs within a text. */
static bool are_parts_of_one(const blitref_trial_scene *trial_scene, uint32_t a, uint32_t b) {
    const uint32_t parent = element_of(trial_scene, a)->parent;
    return parent && parent == element_of(trial_scene, b)->parent &&
           trial_scene->scene->elements[parent - 1].has_parts;
}

static bool covers_another(const blitref_trial_scene *trial_scene, uint32_t id) {
    blitref_overlaps overlaps = blitref_overlaps_of(&trial_scene->index, trial_scene->index.boxes[id]);
    for (uint32_t other; blitref_is_drawn(trial_scene, id) && blitref_overlaps_next(&overlaps, &other);)
        if (trial_scene->trial_elements[other].place < trial_scene->trial_elements[id].place &&
            !are_parts_of_one(trial_scene, id, other))
            return true;
    return false;
}

const blitref_blind_feature blitref_blind_features[BLITREF_BLIND_FEATURES] = {
    {blitref_is_drawn, {"leaving it out", QUAD(missing, 0)}, BLITREF_CAUSE_MISSING},
    {blended_otherwise, {"drawing it with `over`", QUAD(blend, BLITREF_WRONG_OVER)}, BLITREF_CAUSE_BLEND},
    {blended_over, {"drawing it with `add`", QUAD(blend, BLITREF_WRONG_ADD)}, BLITREF_CAUSE_BLEND, true},
    {faded, {"ignoring its alpha", POSE(alpha, 255)}, BLITREF_CAUSE_ALPHA},
    {tinted, {"ignoring its tint", POSE(tint, 255, 255, 255)}, BLITREF_CAUSE_TINT},
    {blitref_has_corner_colors, {"ignoring its corner colours", QUAD(no_corners, 0)}, BLITREF_CAUSE_TINT},
    {blitref_has_vertex_colors,
     {"ignoring its vertex colours", QUAD(no_vertex_colors, 0)},
     BLITREF_CAUSE_TINT},
    {placed, {"ignoring its position", POSE(no_position, 0)}, BLITREF_CAUSE_OFFSET},
    {blitref_has_alignment,
     {"ignoring its alignment", QUAD(substitute, BLITREF_TEXT_ALIGNMENT)},
     BLITREF_CAUSE_OFFSET,
     .make = blitref_set_text_without},
    {blitref_has_kerning,
     {"ignoring its kerning", QUAD(substitute, BLITREF_TEXT_KERNING)},
     BLITREF_CAUSE_SPACING,
     .make = blitref_set_text_without},
    {blitref_has_spacing,
     {"ignoring its spacing", QUAD(substitute, BLITREF_TEXT_SPACING)},
     BLITREF_CAUSE_SPACING,
     .make = blitref_set_text_without},
    {blitref_has_line_height,
     {"ignoring its line height", QUAD(substitute, BLITREF_TEXT_LINE_HEIGHT)},
     BLITREF_CAUSE_SPACING,
     .make = blitref_set_text_without},
    {blitref_has_size, {"ignoring its size", KEYS(ignore_fields, BLITREF_FIELD_SIZE)}, BLITREF_CAUSE_SCALE},
    {blitref_has_slices, {"stretching it as one sprite", KEYS(stretch_slices, 0)}, BLITREF_CAUSE_SCALE},
    {scaled, {"ignoring its scale", POSE(no_scale, 0)}, BLITREF_CAUSE_SCALE},
    {turned, {"ignoring its rotation", POSE(turn_times, 0)}, BLITREF_CAUSE_ROTATION},
    {turned, {"turning it the wrong way", POSE(turn_times, -1)}, BLITREF_CAUSE_ROTATION},
    {blitref_has_tilt,
     {"ignoring its yaw and pitch", KEYS(ignore_fields, BLITREF_FIELD_YAW | BLITREF_FIELD_PITCH)},
     BLITREF_CAUSE_ROTATION},
    {pivoted, {"ignoring its pivot", POSE(pivot, 0)}, BLITREF_CAUSE_PIVOT},
    {mirrored, {"not mirroring it", POSE(no_mirror, 0)}, BLITREF_CAUSE_FLIP},
    {bilinear, {"sampling it with `nearest`", QUAD(filter, BLITREF_FILTER_NEAREST)}, BLITREF_CAUSE_FILTER},
    {nearest, {"sampling it with `bilinear`", QUAD(filter, BLITREF_FILTER_BILINEAR)}, BLITREF_CAUSE_FILTER},
    {blitref_has_sprite_keys,
     {"ignoring the sprites in its keys", KEYS(ignore_fields, BLITREF_FIELD_SPRITE)},
     BLITREF_CAUSE_SPRITE},
    {blitref_has_mesh, {"ignoring its mesh", QUAD(no_mesh, 0)}, BLITREF_CAUSE_SPRITE},
    {blitref_has_uv_offset,
     {"ignoring its UV offset", KEYS(ignore_fields, BLITREF_FIELD_UV_OFFSET)},
     BLITREF_CAUSE_SOURCE_RECT},
    {blitref_has_uv_scale,
     {"ignoring its UV scale", KEYS(ignore_fields, BLITREF_FIELD_UV_SCALE)},
     BLITREF_CAUSE_SOURCE_RECT},
    {blitref_has_perspective,
     {"interpolating across it without perspective", QUAD(no_perspective, 0)},
     BLITREF_CAUSE_SOURCE_RECT},
    {blitref_has_wrap_mode, {"clamping it to the edge", QUAD(wrap, BLITREF_WRAP_CLAMP)}, BLITREF_CAUSE_WRAP},
    {bleeds,
     {"not reading past its rect", QUAD(substitute, 0)},
     BLITREF_CAUSE_ATLAS_BLEED,
     .make = blitref_cut_out_sprite},
    {blitref_has_mipmaps, {"ignoring its mipmaps", QUAD(mip_filter, BLITREF_MIP_NONE)}, BLITREF_CAUSE_FILTER},
    {blitref_has_linear_light,
     {"blending it as stored, not in linear light", QUAD(no_light, 0)},
     BLITREF_CAUSE_LINEAR_LIGHT},
    {blitref_has_write_mask, {"ignoring its write mask", QUAD(no_write_mask, 0)}, BLITREF_CAUSE_BLEND},
    {keyed, {"ignoring its colour key", QUAD(keying, BLITREF_KEYING_IGNORE)}, BLITREF_CAUSE_KEY_IGNORED},
    {keyed_by_index,
     {"keying it by colour", QUAD(texture, BLITREF_ALTER_KEY_BY_COLOR)},
     BLITREF_CAUSE_KEY_BY_COLOR},
    {alpha_tested, {"ignoring its alpha test", QUAD(alpha_test, -1)}, BLITREF_CAUSE_ALPHA_TEST},
    {clipped, {"ignoring its clip", QUAD(no_clip, 0)}, BLITREF_CAUSE_CLIP},
    {covers_another, {"drawing it first", QUAD(first, 0)}, BLITREF_CAUSE_ORDER, true},
    {moves, {"holding its keys", TIME(hold, 0)}, BLITREF_CAUSE_HOLD},
    {blitref_has_curves, {"ignoring its curves", TIME(easing, BLITREF_CURVE_LINEAR)}, BLITREF_CAUSE_EASING},
    {moves, {"easing between its keys", TIME(easing, BLITREF_CURVE_SMOOTHSTEP)}, BLITREF_CAUSE_EASING, true},
};

static const blitref_blind_feature *feature_of(const blitref_blind_spot *spot) {
    const blitref_blind_feature *feature = blitref_blind_features;
    while (feature->form.sentence != spot->text)
        feature++;
    return feature;
}

bool blitref_same_blind_feature(const blitref_blind_spot *a, const blitref_blind_spot *b) {
    return a->kind == b->kind && feature_of(a)->declared == feature_of(b)->declared;
}
