#include "verify/coverage/features.h"

#include "base/image.h"
#include "raster/srgb.h"
#include "raster/texture.h"
#include "scene/recorded.h"
#include "scene/scene.h"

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

/* The same for a key `k`, of the element `e`. A recorded draw has none. */
#define SOME_FIELD(name, field, condition)                                  \
    static bool name(const blitref_trial_scene *trial_scene, uint32_t id) { \
        const blitref_element *e = &trial_scene->scene->elements[id - 1];   \
        for (size_t i = 0; i < e->desc.key_count; i++) {                    \
            const blitref_key *k = &e->desc.keys[i];                        \
            if (blitref_key_fields(k) & (field) && (condition))             \
                return true;                                                \
        }                                                                   \
        return false;                                                       \
    }

SOME_FIELD(sized, BLITREF_FIELD_SIZE, k->size[0] != e->size[0] || k->size[1] != e->size[1])
SOME_FIELD(scrolled, BLITREF_FIELD_UV_OFFSET, k->uv_offset[0] != 0 || k->uv_offset[1] != 0)
SOME_FIELD(tiled, BLITREF_FIELD_UV_SCALE, k->uv_scale[0] != 1 || k->uv_scale[1] != 1)
SOME_FIELD(changes_sprite, BLITREF_FIELD_SPRITE, k->sprite != e->desc.sprite)
SOME_FIELD(tilted, BLITREF_FIELD_YAW | BLITREF_FIELD_PITCH, k->yaw != 0 || k->pitch != 0)
SOME_FIELD(curved, BLITREF_FIELDS_ALL, k->easing.curve != BLITREF_CURVE_LINEAR)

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

static bool sliced(const blitref_trial_scene *trial_scene, uint32_t id) {
    return trial_scene->scene->elements[id - 1].panel_sprite && sized(trial_scene, id);
}

/* Defines a test of a text `t`. */
#define TEXT_WITH(name, condition)                                               \
    static bool name(const blitref_trial_scene *trial_scene, uint32_t id) {      \
        const blitref_text_desc *t = &trial_scene->scene->elements[id - 1].text; \
        return t->text && (condition);                                           \
    }

TEXT_WITH(aligned, t->align != BLITREF_ALIGN_LEFT)
TEXT_WITH(kerned, blitref_text_is_kerned(trial_scene->scene, t))
TEXT_WITH(spaced, t->spacing != 0)
TEXT_WITH(has_line_height, t->line_height != 0 && strchr(t->text, '\n'))

/* The draw whose state the element declares, or NULL. A text or a panel declares that of all its parts. */
static const blitref_quad *declared_quad(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_element *elements = trial_scene->scene->elements, *element = &elements[id - 1];
    if (element->has_parts)
        return trial_scene->family_ends[id] > id + 1 ? &trial_scene->trial_elements[id + 1].layer.quad : NULL;
    const bool is_part = element->desc.parent && elements[element->desc.parent - 1].has_parts;
    return drawn(trial_scene, id) && !is_part ? &trial_scene->trial_elements[id].layer.quad : NULL;
}

/* Defines a test of that draw, `q`. */
#define DRAW_WITH(name, condition)                                          \
    static bool name(const blitref_trial_scene *trial_scene, uint32_t id) { \
        const blitref_quad *q = declared_quad(trial_scene, id);             \
        return q && (condition);                                            \
    }

/* Defines a test of whether some vertex `v` of a quad's mesh meets a condition. */
#define SOME_VERTEX(name, condition)                                             \
    static bool name(const blitref_quad *quad) {                                 \
        for (uint32_t i = 0; quad->mesh.vertices && i < quad->mesh.count; i++) { \
            const blitref_vertex *v = &quad->mesh.vertices[i];                   \
            if (condition)                                                       \
                return true;                                                     \
        }                                                                        \
        return false;                                                            \
    }

SOME_VERTEX(has_colored_vertex, (blitref_color_rgb(v->color) != 0xffffff || v->color.a != 255))
SOME_VERTEX(has_translucent_vertex, v->color.a != 255)
SOME_VERTEX(has_farther_vertex, v->w != quad->mesh.vertices->w)
SOME_VERTEX(has_vertex_outside, v->u<0 || v->u> 1 || v->v < 0 || v->v > 1)

static bool leaves_texture(const blitref_quad *quad) {
    const blitref_source_rect s = quad->source;
    const blitref_plane *plane = &quad->texture->plain.plane;
    return has_vertex_outside(quad) || fmin(s.x, s.x + s.width) < 0 || fmin(s.y, s.y + s.height) < 0 ||
           fmax(s.x, s.x + s.width) > plane->width || fmax(s.y, s.y + s.height) > plane->height;
}

static bool has_mipmaps(const blitref_quad *quad) {
    return quad->texture && !quad->shader && quad->texture->mipmap_count && quad->state.sampler.mip_filter;
}

DRAW_WITH(shaded, q->shaded && !q->shader)
DRAW_WITH(has_vertex_colors, !q->shader && has_colored_vertex(q))
DRAW_WITH(has_mesh, !trial_scene->recorded && q->texture && q->mesh.vertices)
DRAW_WITH(mipmapped, has_mipmaps(q))
DRAW_WITH(in_linear_light, blitref_uses_srgb(&q->state))
DRAW_WITH(masked, q->state.unwritten & ~BLITREF_CHANNEL_ALPHA)
/* OpenGL repeats by default, so a recorded draw that stays inside its texture has declared nothing. */
DRAW_WITH(wraps, q->texture && !q->shader &&
                     (q->state.sampler.wrap_u > BLITREF_WRAP_CLAMP ||
                      q->state.sampler.wrap_v > BLITREF_WRAP_CLAMP) &&
                     (!trial_scene->recorded || leaves_texture(q)))

static bool in_perspective(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_quad *quad = &trial_scene->trial_elements[id].layer.quad;
    return drawn(trial_scene, id) && (quad->texture || quad->shaded || has_colored_vertex(quad)) &&
           (quad->tilt_x != 0 || quad->tilt_y != 0 || has_farther_vertex(quad));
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
    const blitref_quad *quad = &trial_scene->trial_elements[id].layer.quad;
    const blitref_color *c = quad->corners;
    const bool fades_across =
        has_translucent_vertex(quad) || (quad->shaded && (c[0].a & c[1].a & c[2].a & c[3].a) != 255);
    return drawn(trial_scene, id) && !blended_otherwise(trial_scene, id) &&
           (faded(trial_scene, id) || fades_across || (texture && !texture->plain.opaque));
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
            sized(trial_scene, link) || scrolled(trial_scene, link) || tiled(trial_scene, link) ||
            tilted(trial_scene, link) || element_of(trial_scene, link)->mesh.vertices)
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
           (bilinear(trial_scene, id) || scrolled(trial_scene, id) || tiled(trial_scene, id));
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
    {shaded, {"ignoring its corner colours", QUAD(no_corners, 0)}, BLITREF_CAUSE_TINT},
    {has_vertex_colors,
     {"ignoring its vertex colours", QUAD(substitute, 0)},
     BLITREF_CAUSE_TINT,
     .make = blitref_whiten_vertices},
    {placed, {"ignoring its position", POSE(no_position, 0)}, BLITREF_CAUSE_OFFSET},
    {aligned,
     {"ignoring its alignment", QUAD(substitute, BLITREF_TEXT_ALIGNMENT)},
     BLITREF_CAUSE_OFFSET,
     .make = blitref_set_text_without},
    {kerned,
     {"ignoring its kerning", QUAD(substitute, BLITREF_TEXT_KERNING)},
     BLITREF_CAUSE_SPACING,
     .make = blitref_set_text_without},
    {spaced,
     {"ignoring its spacing", QUAD(substitute, BLITREF_TEXT_SPACING)},
     BLITREF_CAUSE_SPACING,
     .make = blitref_set_text_without},
    {has_line_height,
     {"ignoring its line height", QUAD(substitute, BLITREF_TEXT_LINE_HEIGHT)},
     BLITREF_CAUSE_SPACING,
     .make = blitref_set_text_without},
    {sized, {"ignoring its size", TIME(ignore_fields, BLITREF_FIELD_SIZE)}, BLITREF_CAUSE_SCALE},
    {sliced, {"stretching it as one sprite", TIME(stretch_slices, 0)}, BLITREF_CAUSE_SCALE},
    {scaled, {"ignoring its scale", POSE(no_scale, 0)}, BLITREF_CAUSE_SCALE},
    {turned, {"ignoring its rotation", POSE(turn_times, 0)}, BLITREF_CAUSE_ROTATION},
    {turned, {"turning it the wrong way", POSE(turn_times, -1)}, BLITREF_CAUSE_ROTATION},
    {tilted,
     {"ignoring its yaw and pitch", TIME(ignore_fields, BLITREF_FIELD_YAW | BLITREF_FIELD_PITCH)},
     BLITREF_CAUSE_ROTATION},
    {pivoted, {"ignoring its pivot", POSE(pivot, 0)}, BLITREF_CAUSE_PIVOT},
    {mirrored, {"not mirroring it", POSE(no_mirror, 0)}, BLITREF_CAUSE_FLIP},
    {bilinear, {"sampling it with `nearest`", QUAD(filter, BLITREF_FILTER_NEAREST)}, BLITREF_CAUSE_FILTER},
    {nearest, {"sampling it with `bilinear`", QUAD(filter, BLITREF_FILTER_BILINEAR)}, BLITREF_CAUSE_FILTER},
    {changes_sprite,
     {"ignoring the sprites in its keys", TIME(ignore_fields, BLITREF_FIELD_SPRITE)},
     BLITREF_CAUSE_SPRITE},
    {has_mesh, {"ignoring its mesh", QUAD(no_mesh, 0)}, BLITREF_CAUSE_SPRITE},
    {scrolled,
     {"ignoring its UV offset", TIME(ignore_fields, BLITREF_FIELD_UV_OFFSET)},
     BLITREF_CAUSE_SOURCE_RECT},
    {tiled,
     {"ignoring its UV scale", TIME(ignore_fields, BLITREF_FIELD_UV_SCALE)},
     BLITREF_CAUSE_SOURCE_RECT},
    {in_perspective,
     {"interpolating across it without perspective", QUAD(substitute, 0)},
     BLITREF_CAUSE_SOURCE_RECT,
     .make = blitref_flatten_vertices},
    {wraps, {"clamping it to the edge", QUAD(wrap, BLITREF_WRAP_CLAMP)}, BLITREF_CAUSE_WRAP},
    {bleeds,
     {"not reading past its rect", QUAD(substitute, 0)},
     BLITREF_CAUSE_ATLAS_BLEED,
     .make = blitref_cut_out_sprite},
    {mipmapped, {"ignoring its mipmaps", QUAD(mip_filter, BLITREF_MIP_NONE)}, BLITREF_CAUSE_MIPMAP},
    {in_linear_light,
     {"blending it as stored, not in linear light", QUAD(no_light, 0)},
     BLITREF_CAUSE_LINEAR_LIGHT},
    {masked, {"ignoring its write mask", QUAD(no_write_mask, 0)}, BLITREF_CAUSE_BLEND},
    {keyed, {"ignoring its colour key", QUAD(keying, BLITREF_KEYING_IGNORE)}, BLITREF_CAUSE_KEY_IGNORED},
    {keyed_by_index,
     {"keying it by colour", QUAD(texture, BLITREF_ALTER_KEY_BY_COLOR)},
     BLITREF_CAUSE_KEY_BY_COLOR},
    {alpha_tested, {"ignoring its alpha test", QUAD(alpha_test, -1)}, BLITREF_CAUSE_ALPHA_TEST},
    {clipped, {"ignoring its clip", QUAD(no_clip, 0)}, BLITREF_CAUSE_CLIP},
    {covers_another, {"drawing it first", QUAD(first, 0)}, BLITREF_CAUSE_ORDER, true},
    {moves, {"holding its keys", TIME(hold, 0)}, BLITREF_CAUSE_HOLD},
    {curved, {"ignoring its curves", TIME(easing, BLITREF_CURVE_LINEAR)}, BLITREF_CAUSE_EASING},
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
