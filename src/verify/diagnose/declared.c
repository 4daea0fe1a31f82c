#include "verify/diagnose/declared.h"

#include "base/image.h"
#include "raster/srgb.h"
#include "scene/scene.h"
#include "scene/text.h"

#include <math.h>

bool blitref_is_drawn(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_trial_element *element = &trial_scene->trial_elements[id];
    return trial_scene->scene->elements[id - 1].desc.kind != BLITREF_ELEMENT_GROUP && element->place != 0 &&
           !blitref_quad_is_unknown(&element->layer.quad);
}

/* Defines a test of whether some key `k` of the element `e` sets a field and meets a condition. A recorded
 * draw has none. */
#define SOME_FIELD(name, field, condition)                                \
    bool name(const blitref_trial_scene *trial_scene, uint32_t id) {      \
        const blitref_element *e = &trial_scene->scene->elements[id - 1]; \
        for (size_t i = 0; i < e->desc.key_count; i++) {                  \
            const blitref_key *k = &e->desc.keys[i];                      \
            if (blitref_key_fields(k) & (field) && (condition))           \
                return true;                                              \
        }                                                                 \
        return false;                                                     \
    }

SOME_FIELD(blitref_has_size, BLITREF_FIELD_SIZE, k->size[0] != e->size[0] || k->size[1] != e->size[1])
SOME_FIELD(blitref_has_uv_offset, BLITREF_FIELD_UV_OFFSET, k->uv_offset[0] != 0 || k->uv_offset[1] != 0)
SOME_FIELD(blitref_has_uv_scale, BLITREF_FIELD_UV_SCALE, k->uv_scale[0] != 1 || k->uv_scale[1] != 1)
SOME_FIELD(blitref_has_sprite_keys, BLITREF_FIELD_SPRITE, k->sprite != e->desc.sprite)
SOME_FIELD(blitref_has_tilt, BLITREF_FIELD_YAW | BLITREF_FIELD_PITCH, k->yaw != 0 || k->pitch != 0)
SOME_FIELD(blitref_has_curves, BLITREF_FIELDS_ALL, k->easing.curve != BLITREF_CURVE_LINEAR)

bool blitref_has_slices(const blitref_trial_scene *trial_scene, uint32_t id) {
    return trial_scene->scene->elements[id - 1].panel_sprite && blitref_has_size(trial_scene, id);
}

/* Defines a test of a text `t`. */
#define TEXT_WITH(name, condition)                                               \
    bool name(const blitref_trial_scene *trial_scene, uint32_t id) {             \
        const blitref_text_desc *t = &trial_scene->scene->elements[id - 1].text; \
        return t->text && (condition);                                           \
    }

TEXT_WITH(blitref_has_alignment, t->align != BLITREF_ALIGN_LEFT)
TEXT_WITH(blitref_has_kerning, blitref_text_is_kerned(trial_scene->scene, t))
TEXT_WITH(blitref_has_spacing, t->spacing != 0)
TEXT_WITH(blitref_has_line_height, t->line_height != 0 && strchr(t->text, '\n'))

/* The draw whose state the element declares, or NULL. A text or a panel declares that of all its parts. */
static const blitref_quad *declared_quad(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_element *elements = trial_scene->scene->elements, *element = &elements[id - 1];
    if (element->has_parts)
        return trial_scene->family_ends[id] > id + 1 ? &trial_scene->trial_elements[id + 1].layer.quad : NULL;
    const bool is_part = element->desc.parent && elements[element->desc.parent - 1].has_parts;
    return blitref_is_drawn(trial_scene, id) && !is_part ? &trial_scene->trial_elements[id].layer.quad : NULL;
}

/* Defines a test of that draw, `q`. */
#define DRAW_WITH(name, condition)                                   \
    bool name(const blitref_trial_scene *trial_scene, uint32_t id) { \
        const blitref_quad *q = declared_quad(trial_scene, id);      \
        return q && (condition);                                     \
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

static bool samples_mipmaps(const blitref_quad *quad) {
    return quad->texture && !quad->shader && quad->texture->mipmap_count && quad->state.sampler.mip_filter;
}

DRAW_WITH(blitref_has_corner_colors, q->shaded && !q->shader)
DRAW_WITH(blitref_has_vertex_colors, !q->shader && has_colored_vertex(q))
DRAW_WITH(blitref_has_mesh, !trial_scene->recorded && q->texture && q->mesh.vertices)
DRAW_WITH(blitref_has_mipmaps, samples_mipmaps(q))
DRAW_WITH(blitref_has_linear_light, blitref_uses_srgb(&q->state))
DRAW_WITH(blitref_has_write_mask, q->state.unwritten & ~BLITREF_CHANNEL_ALPHA)
/* OpenGL repeats by default, so a recorded draw that stays inside its texture has declared nothing. */
DRAW_WITH(blitref_has_wrap_mode, q->texture && !q->shader &&
                                     (q->state.sampler.wrap_u > BLITREF_WRAP_CLAMP ||
                                      q->state.sampler.wrap_v > BLITREF_WRAP_CLAMP) &&
                                     (!trial_scene->recorded || leaves_texture(q)))

bool blitref_has_perspective(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_quad *quad = &trial_scene->trial_elements[id].layer.quad;
    return blitref_is_drawn(trial_scene, id) && (quad->texture || quad->shaded || has_colored_vertex(quad)) &&
           (quad->tilt_x != 0 || quad->tilt_y != 0 || has_farther_vertex(quad));
}

bool blitref_fades_across(const blitref_trial_scene *trial_scene, uint32_t id) {
    const blitref_quad *quad = &trial_scene->trial_elements[id].layer.quad;
    const blitref_color *c = quad->corners;
    return has_translucent_vertex(quad) || (quad->shaded && (c[0].a & c[1].a & c[2].a & c[3].a) != 255);
}
