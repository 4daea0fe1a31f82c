#include "verify/coverage/features.h"

#include "base/image.h"
#include "raster/texture.h"
#include "scene/recorded.h"
#include "scene/scene.h"
#include "verify/diagnose/edits.h"

#include <math.h>

static const blitref_element_desc *element_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    return &trial_scene->scene->elements[id - 1].desc;
}

static const blitref_texture *texture_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    return trial_scene->trial_elements[id].layer.quad.texture;
}

static bool drawn(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_trial_element *element = &trial_scene->trial_elements[id];
    return element_of(trial_scene, id)->kind != BLITREF_ELEMENT_GROUP && element->place != 0 &&
           !blitref_quad_is_unknown(&element->layer.quad);
}

/* Defines a test of whether some key's pose `p` meets a condition. */
#define SOME_KEY(name, condition)                                           \
    static bool name(const blitref_trial_scene *trial_scene, uint32_t id) { \
        if (trial_scene->recorded) {                                        \
            const blitref_pose *p = &trial_scene->trial_elements[id].pose;  \
            return drawn(trial_scene, id) && (condition);                   \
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

static bool moves(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_element_desc *element = element_of(trial_scene, id);
    for (size_t i = 1; i < element->key_count; i++)
        if (!blitref_pose_equal(&element->keys[i].pose, &element->keys[0].pose))
            return true;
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
    return drawn(trial_scene, id) &&
           blitref_blend_classify(&trial_scene->trial_elements[id].layer.quad.state.blend) !=
               BLITREF_BLEND_OVER;
}

/* An opaque backdrop has no use for a blend. */
static bool blended_over(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_texture *texture = texture_of(trial_scene, id);
    return drawn(trial_scene, id) && !blended_otherwise(trial_scene, id) &&
           (faded(trial_scene, id) || (texture && !texture->plain.opaque));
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
        if (scaled(trial_scene, link) || turned(trial_scene, link) || between_pixels(trial_scene, link))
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
    return drawn(trial_scene, id) && state->alpha_test != BLITREF_COMPARE_OFF &&
           state->alpha_test != BLITREF_COMPARE_ALWAYS;
}

static bool covers_another(const blitref_trial_scene *trial_scene, uint32_t id) {
    blitref_overlaps overlaps = blitref_overlaps_of(&trial_scene->index, trial_scene->index.boxes[id]);
    for (uint32_t other; drawn(trial_scene, id) && blitref_overlaps_next(&overlaps, &other);)
        if (trial_scene->trial_elements[other].place < trial_scene->trial_elements[id].place)
            return true;
    return false;
}

const blitref_blind_feature blitref_blind_features[BLITREF_BLIND_FEATURES] = {
    {drawn, {"leaving it out", QUAD(missing, 0)}, BLITREF_CAUSE_MISSING},
    {blended_otherwise, {"drawing it with `over`", QUAD(blend, BLITREF_WRONG_OVER)}, BLITREF_CAUSE_BLEND},
    {blended_over, {"drawing it with `add`", QUAD(blend, BLITREF_WRONG_ADD)}, BLITREF_CAUSE_BLEND, true},
    {faded, {"ignoring its alpha", POSE(alpha, 255)}, BLITREF_CAUSE_ALPHA},
    {tinted, {"ignoring its tint", POSE(tint, 255, 255, 255)}, BLITREF_CAUSE_TINT},
    {placed, {"ignoring its position", POSE(no_position, 0)}, BLITREF_CAUSE_OFFSET},
    {scaled, {"ignoring its scale", POSE(no_scale, 0)}, BLITREF_CAUSE_SCALE},
    {turned, {"ignoring its rotation", POSE(turn_times, 0)}, BLITREF_CAUSE_ROTATION},
    {turned, {"turning it the wrong way", POSE(turn_times, -1)}, BLITREF_CAUSE_ROTATION},
    {pivoted, {"ignoring its pivot", POSE(pivot, 0)}, BLITREF_CAUSE_PIVOT},
    {mirrored, {"not mirroring it", POSE(no_mirror, 0)}, BLITREF_CAUSE_FLIP},
    {bilinear, {"sampling it with `nearest`", QUAD(filter, BLITREF_FILTER_NEAREST)}, BLITREF_CAUSE_FILTER},
    {nearest, {"sampling it with `bilinear`", QUAD(filter, BLITREF_FILTER_BILINEAR)}, BLITREF_CAUSE_FILTER},
    {keyed, {"ignoring its colour key", QUAD(keying, BLITREF_KEYING_IGNORE)}, BLITREF_CAUSE_KEY_IGNORED},
    {keyed_by_index,
     {"keying it by colour", QUAD(texture, BLITREF_ALTER_KEY_BY_COLOR)},
     BLITREF_CAUSE_KEY_BY_COLOR},
    {alpha_tested, {"ignoring its alpha test", QUAD(alpha_test, -1)}, BLITREF_CAUSE_ALPHA_TEST},
    {clipped, {"ignoring its clip", QUAD(no_clip, 0)}, BLITREF_CAUSE_CLIP},
    {covers_another, {"drawing it first", QUAD(first, 0)}, BLITREF_CAUSE_ORDER, true},
    {moves, {"holding its keys", TIME(hold, 0)}, BLITREF_CAUSE_HOLD},
    {moves, {"easing between its keys", TIME(easing, BLITREF_CURVE_SMOOTHSTEP)}, BLITREF_CAUSE_EASING, true},
};
