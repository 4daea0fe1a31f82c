/* Mistakes in how a quad is drawn. */
#include "base/box.h"
#include "raster/texture.h"
#include "verify/diagnose/edits.h"

#include <math.h>

static void alter(const blitref_drawing *drawing, blitref_alteration alteration,
                  const blitref_color *palette) {
    drawing->quad->texture =
        blitref_texture_cache_alter(drawing->texture_cache, drawing->quad->texture, alteration, palette);
}

/* Each pixel's centre lies on a texel's, so that the sampler has nothing to decide. */
static bool texel_for_pixel(const blitref_quad *quad) {
    const blitref_transform *t = &quad->transform;
    return fabs(t->xx) == 1 && fabs(t->yy) == 1 && t->xy == 0 && t->yx == 0 && t->x == floor(t->x) &&
           t->y == floor(t->y);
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
    if (drawing->quad->texture && (!texel_for_pixel(drawing->quad) || shows_keyed_texels(drawing->quad)))
        drawing->quad->state.filter = (blitref_filter)mistake->amounts[0];
}

void blitref_edit_wrap(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    if (drawing->quad->state.filter == BLITREF_FILTER_BILINEAR && !texel_for_pixel(drawing->quad))
        alter(drawing, BLITREF_ALTER_WRAP, NULL);
}

void blitref_edit_offset(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    drawing->quad->transform.x += mistake->amounts[0];
    drawing->quad->transform.y += mistake->amounts[1];
}

void blitref_edit_tap_shift(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    if (drawing->quad->texture)
        *drawing->tap_shift += mistake->amounts[0];
}

void blitref_edit_flip(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const blitref_texture *texture = drawing->quad->texture;
    blitref_transform *t = &drawing->quad->transform;
    if (texture && mistake->amounts[0] != 0) {
        const double width = texture->plain.plane.width;
        *t = (blitref_transform){-t->xx, t->xy, t->x + t->xx * width, -t->yx, t->yy, t->y + t->yx * width};
    }
    if (texture && mistake->amounts[1] != 0) {
        const double height = texture->plain.plane.height;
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
    return (double)drawing->quad->element / (2 * BLITREF_MAX_ELEMENTS);
}

void blitref_edit_after(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    *drawing->rank = mistake->amounts[0] + among_moved(drawing);
}

void blitref_edit_before(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    *drawing->rank = mistake->amounts[0] - 1 + among_moved(drawing);
}

void blitref_edit_reversed(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    /* A group's children stay where the group is, which is at its own id. */
    *drawing->rank = mistake->subject.id + 0.5 - among_moved(drawing);
}
