/* Mistakes in how a quad is drawn. */
#include "base/box.h"
#include "raster/texture.h"
#include "scene/scene.h"
#include "verify/diagnose/edits.h"
#include "verify/diagnose/trial_scene.h"

#include <math.h>

static void alter(const blitref_drawing *drawing, blitref_alteration alteration,
                  const blitref_color *palette) {
    blitref_texture_cache *cache = drawing->trial_scene->texture_cache;
    const blitref_texture *declared = drawing->quad->texture;
    const blitref_texture **atlas = &drawing->element->extras.atlas;
    drawing->quad->texture = blitref_texture_cache_alter(cache, declared, alteration, palette);
    /* An atlas is dear to alter, so that is done only where it is read. */
    if (drawing->quad->texture != declared)
        *atlas = drawing->trial_scene->conventions & BLITREF_CAUSE_BIT(BLITREF_CAUSE_ATLAS_BLEED)
                     ? blitref_texture_cache_alter(cache, *atlas, alteration, palette)
                     : NULL;
}

/* Each pixel's centre lies on a texel's, so that the sampler has nothing to decide. */
static bool texel_for_pixel(const blitref_quad *quad) {
    const blitref_transform *t = &quad->transform;
    const blitref_source_rect *s = &quad->source;
    const bool whole =
        !blitref_quad_has_source(quad) || (fabs(s->width) == quad->width && fabs(s->height) == quad->height &&
                                           s->x == floor(s->x) && s->y == floor(s->y));
    return whole && blitref_quad_is_rectangle(quad) && fabs(t->xx) == 1 && fabs(t->yy) == 1 && t->xy == 0 &&
           t->yx == 0 && t->x == floor(t->x) && t->y == floor(t->y);
}

void blitref_edit_missing(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->quad->transform = (blitref_transform){0};
}

static blitref_blend blend_of(blitref_factor source, blitref_factor destination, blitref_blend_op op,
                              bool premultiply) {
    const blitref_equation equation = {source, destination, op};
    return (blitref_blend){.color = equation, .alpha = equation, .premultiply = premultiply};
}

void blitref_edit_blend(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const blitref_blend blends[] = {
        [BLITREF_WRONG_OVER] = blitref_blend_over(),
        [BLITREF_WRONG_ADD] = blitref_blend_add(),
        [BLITREF_WRONG_OPAQUE] = blend_of(BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO, BLITREF_OP_ADD, false),
        [BLITREF_WRONG_MULTIPLY] =
            blend_of(BLITREF_FACTOR_DEST_COLOR, BLITREF_FACTOR_ZERO, BLITREF_OP_ADD, false),
        [BLITREF_WRONG_SCREEN] =
            blend_of(BLITREF_FACTOR_ONE, BLITREF_FACTOR_INV_SRC_COLOR, BLITREF_OP_ADD, true),
        [BLITREF_WRONG_SUBTRACT] =
            blend_of(BLITREF_FACTOR_ONE, BLITREF_FACTOR_ONE, BLITREF_OP_REV_SUBTRACT, true),
        [BLITREF_WRONG_LIGHTEN] = blend_of(BLITREF_FACTOR_ONE, BLITREF_FACTOR_ONE, BLITREF_OP_MAX, true),
    };
    blitref_blend blend = blends[(size_t)mistake->amounts[0]];
    /* The port's shader may go on premultiplying, whatever its blender does. */
    blend.premultiply |= mistake->amounts[1] != 0;
    if (mistake->amounts[2] != 0)
        blend.color.destination = (blitref_factor)mistake->amounts[2];
    const blitref_blend_kind kind = blitref_blend_classify(&blend);
    if (kind == BLITREF_BLEND_OTHER || kind != blitref_blend_classify(&drawing->quad->state.blend))
        drawing->quad->state.blend = blend;
}

void blitref_edit_keying(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    if (drawing->quad->texture && drawing->quad->texture->members)
        drawing->quad->state.keying = (blitref_keying)mistake->amounts[0];
}

void blitref_edit_texture(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    alter(drawing, (blitref_alteration)mistake->amounts[0], NULL);
}

/* The amount is how many times the shader and the blender multiply colour by alpha; the scene's is once.
 * A second amount says that keyed texels are kept, with an alpha of 0. */
void blitref_edit_multiplications(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_blend *blend = &drawing->quad->state.blend;
    if (blitref_blend_classify(blend) == BLITREF_BLEND_OTHER)
        return;
    blend->premultiply = mistake->amounts[0] > 0;
    blend->color.source = blend->premultiply ? BLITREF_FACTOR_SRC_ALPHA : BLITREF_FACTOR_ONE;
    if (mistake->amounts[1] != 0 && drawing->quad->state.keying == BLITREF_KEYING_DROP)
        drawing->quad->state.keying = BLITREF_KEYING_ZERO;
}

/* The texture is premultiplied as it is loaded, and not again. The amount says that the tint is, too. */
void blitref_edit_premultiplied_texture(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_quad *quad = drawing->quad;
    if (blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_OTHER)
        return;
    alter(drawing, BLITREF_ALTER_PREMULTIPLY, NULL);
    quad->state.blend.premultiply = false;
    quad->state.blend.color.source = BLITREF_FACTOR_ONE;
    const blitref_color c = quad->color;
    if (mistake->amounts[0] != 0)
        quad->color = (blitref_color){(uint8_t)(c.r * c.a / 255), (uint8_t)(c.g * c.a / 255),
                                      (uint8_t)(c.b * c.a / 255), c.a};
}

/* Under `bilinear` a keyed texel is clear and is not dropped, which some blends show. */
static bool shows_keyed_texels(const blitref_quad *quad) {
    const blitref_blend_kind blend = blitref_blend_classify(&quad->state.blend);
    return quad->texture->members && blend != BLITREF_BLEND_OVER && blend != BLITREF_BLEND_ADD;
}

void blitref_edit_filter(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    if (drawing->quad->texture && (!texel_for_pixel(drawing->quad) || shows_keyed_texels(drawing->quad))) {
        drawing->quad->state.filter = (blitref_filter)mistake->amounts[0];
        drawing->quad->state.sampler.min_filter = BLITREF_FILTER_DEFAULT;
    }
}

void blitref_edit_kernel(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    if (drawing->quad->texture && drawing->quad->state.filter == BLITREF_FILTER_BILINEAR &&
        !texel_for_pixel(drawing->quad))
        drawing->element->extras.kernel = (blitref_kernel)mistake->amounts[0];
}

void blitref_edit_wrap(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_sampler_state *sampler = &drawing->quad->state.sampler;
    const blitref_wrap_mode mode = (blitref_wrap_mode)mistake->amounts[0];
    if (sampler->wrap_u || sampler->wrap_v)
        sampler->wrap_u = sampler->wrap_v = mode;
    else if (mode == BLITREF_WRAP_REPEAT && drawing->quad->state.filter == BLITREF_FILTER_BILINEAR &&
             !texel_for_pixel(drawing->quad))
        alter(drawing, BLITREF_ALTER_WRAP, NULL);
}

void blitref_edit_offset(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    drawing->quad->transform.x += mistake->amounts[0];
    drawing->quad->transform.y += mistake->amounts[1];
}

void blitref_edit_tap_shift(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    if (drawing->quad->texture)
        drawing->element->layer.tap_shift += mistake->amounts[0];
}

void blitref_edit_flip(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const bool texture = drawing->quad->texture && !drawing->quad->mesh.vertices;
    blitref_transform *t = &drawing->quad->transform;
    if (texture && mistake->amounts[0] != 0) {
        const double width = blitref_quad_size(drawing->quad).width;
        *t = (blitref_transform){-t->xx, t->xy, t->x + t->xx * width, -t->yx, t->yy, t->y + t->yx * width};
    }
    if (texture && mistake->amounts[1] != 0) {
        const double height = blitref_quad_size(drawing->quad).height;
        *t = (blitref_transform){t->xx, -t->xy, t->x + t->xy * height, t->yx, -t->yy, t->y + t->yy * height};
    }
}

/* Multiplies the alpha that the element has through its parents. */
void blitref_edit_fade(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    uint8_t *alpha = &drawing->quad->color.a;
    *alpha = (uint8_t)blitref_clamp(llround(*alpha * mistake->amounts[0]), 0, 255);
}

void blitref_edit_double_alpha(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    blitref_combiner *alpha = &drawing->quad->state.stages[0].alpha;
    if (alpha->op == BLITREF_STAGE_MODULATE)
        alpha->op = BLITREF_STAGE_MODULATE_2X;
}

void blitref_edit_alpha_test(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    drawing->quad->state.alpha_test = mistake->amounts[0] < 0 ? BLITREF_COMPARE_OFF : BLITREF_COMPARE_GREATER;
    if (mistake->amounts[0] >= 0)
        drawing->quad->state.alpha_reference = (uint8_t)mistake->amounts[0];
}

void blitref_edit_cut_out(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_edit_alpha_test(mistake, drawing);
    drawing->quad->state.blend = blend_of(BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO, BLITREF_OP_ADD, false);
}

static blitref_color wrong_entry(const blitref_picture *picture, int32_t index, blitref_wrong_palette how) {
    const blitref_color c = picture->palette[index];
    switch (how) {
    case BLITREF_PALETTE_SWAPPED:
        return (blitref_color){c.b, c.g, c.r, c.a};
    case BLITREF_PALETTE_OPAQUE:
        return (blitref_color){c.r, c.g, c.b, 255};
    case BLITREF_PALETTE_6_BIT:
        return (blitref_color){c.r >> 2, c.g >> 2, c.b >> 2, c.a};
    case BLITREF_PALETTE_NEXT:
        return picture->palette[(index + 1) % 256];
    case BLITREF_PALETTE_PREVIOUS:
        return picture->palette[(index + 255) % 256];
    default:
        return (blitref_color){(uint8_t)index, (uint8_t)index, (uint8_t)index, 255};
    }
}

void blitref_edit_palette(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const blitref_texture *texture = drawing->quad->texture;
    if (!texture || !texture->picture.indices)
        return;
    blitref_color palette[256];
    for (int32_t index = 0; index < 256; index++)
        palette[index] = wrong_entry(&texture->picture, index, (blitref_wrong_palette)mistake->amounts[0]);
    alter(drawing, BLITREF_ALTER_PALETTE, palette);
}

void blitref_edit_found_palette(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    alter(drawing, BLITREF_ALTER_PALETTE, mistake->palette);
}

/* Keeps moved quads in their own order, between two whole ranks. */
static double among_moved(const blitref_drawing *drawing) {
    return drawing->element->place / (2 * BLITREF_MAX_ELEMENTS);
}

static double place_of(const blitref_drawing *drawing, uint32_t id) {
    return drawing->trial_scene->recorded ? drawing->trial_scene->trial_elements[id].place : id;
}

void blitref_edit_first(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->element->rank = among_moved(drawing);
}

void blitref_edit_after(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    drawing->element->rank = place_of(drawing, (uint32_t)mistake->amounts[0]) + among_moved(drawing);
}

void blitref_edit_before(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    drawing->element->rank = place_of(drawing, (uint32_t)mistake->amounts[0]) - 1 + among_moved(drawing);
}

void blitref_edit_reversed(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    /* A group's children stay where the group is, which is at its own id. */
    drawing->element->rank = place_of(drawing, mistake->subject.id) + 0.5 - among_moved(drawing);
}

void blitref_edit_twice(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->element->twice = true;
}

void blitref_edit_swap_color(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    blitref_color *color = &drawing->quad->color;
    *color = (blitref_color){color->b, color->g, color->r, color->a};
}

void blitref_edit_mip_filter(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_quad *quad = drawing->quad;
    if (quad->texture && quad->texture->mipmap_count && quad->state.sampler.mip_filter)
        quad->state.sampler.mip_filter = (blitref_mip_filter)mistake->amounts[0];
}

void blitref_edit_no_light(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->quad->state.srgb = (blitref_srgb){0};
}

void blitref_edit_no_write_mask(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->quad->state.unwritten = 0;
}

void blitref_edit_no_clip(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->quad->clipped = false;
}

void blitref_edit_clip_from_bottom(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    blitref_box *clip = &drawing->quad->clip;
    if (drawing->quad->clipped)
        clip->y = drawing->trial_scene->canvas.height - clip->y - clip->height;
}

/* The amounts move the clip or, with a third, change its size. */
void blitref_edit_clip(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_box *clip = &drawing->quad->clip;
    const int32_t x = (int32_t)lround(mistake->amounts[0]), y = (int32_t)lround(mistake->amounts[1]);
    if (!drawing->quad->clipped)
        return;
    if (mistake->form->given[2] != 0)
        *clip = (blitref_box){clip->x, clip->y, blitref_max(clip->width + x, 0),
                              blitref_max(clip->height + y, 0)};
    else
        *clip = (blitref_box){clip->x + x, clip->y + y, clip->width, clip->height};
}

/* Each sprite of a run is further off than the last. A second amount says that spaces count as sprites. */
void blitref_edit_spacing(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const blitref_glyph_run *run = &drawing->element->run;
    drawing->quad->transform.x +=
        mistake->amounts[0] * (run->sprites + mistake->form->given[1] * run->spaces);
}

/* Has the quad take its texels from the atlas, by a source rectangle. False if it is no part of one. */
static bool open_atlas(const blitref_drawing *drawing) {
    blitref_quad *quad = drawing->quad;
    blitref_layer_extras *extras = &drawing->element->extras;
    if (blitref_quad_has_source(quad) || !extras->atlas)
        return blitref_quad_has_source(quad);
    const blitref_size size = blitref_quad_size(quad);
    extras->may_clamp = true;
    quad->texture = extras->atlas;
    quad->source = (blitref_source_rect){extras->atlas_x, extras->atlas_y, size.width, size.height};
    quad->width = size.width;
    quad->height = size.height;
    return true;
}

/* The amounts move the source rectangle or, with a third, change its size. */
void blitref_edit_source(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    blitref_source_rect *source = &drawing->quad->source;
    const bool resizes = mistake->form->given[2] != 0;
    if (!open_atlas(drawing))
        return;
    *(resizes ? &source->width : &source->x) += mistake->amounts[0];
    *(resizes ? &source->height : &source->y) += mistake->amounts[1];
}

/* The amounts are the cell's corner in the atlas. */
void blitref_edit_cell(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    if (!open_atlas(drawing))
        return;
    drawing->quad->source.x = mistake->amounts[0];
    drawing->quad->source.y = mistake->amounts[1];
}

/* A second amount says that it is stretched to the size of the declared one. */
void blitref_edit_sprite(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const blitref_sprite *sprite = &drawing->trial_scene->scene->sprites[(size_t)mistake->amounts[0] - 1];
    const blitref_box box = sprite->box;
    blitref_quad *quad = drawing->quad;
    const blitref_size size =
        mistake->amounts[1] != 0 ? blitref_quad_size(quad) : (blitref_size){box.width, box.height};
    quad->texture = sprite->texture;
    quad->source = sprite->is_part ? (blitref_source_rect){box.x, box.y, box.width, box.height}
                                   : (blitref_source_rect){0};
    quad->width = box.width;
    quad->height = box.height;
    const double across = size.width / box.width, down = size.height / box.height;
    const blitref_transform t = quad->transform;
    if (!quad->mesh.vertices)
        quad->transform =
            (blitref_transform){t.xx * across, t.xy * down, t.x, t.yx * across, t.yy * down, t.y};
    quad->tilt_x *= across;
    quad->tilt_y *= down;
    drawing->element->extras = (blitref_layer_extras){sprite->atlas, sprite->atlas_x, sprite->atlas_y,
                                                      .kernel = drawing->element->extras.kernel};
}
