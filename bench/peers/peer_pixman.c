#include "peer.h"

#include "raster/texture.h"

#include <pixman.h>

static pixman_image_t *target, *sources[BENCH_MAX_QUADS];

static pixman_image_t *wrap(const blitref_image *image, pixman_format_code_t format) {
    return pixman_image_create_bits(format, image->width, image->height, (uint32_t *)image->pixels,
                                    (int)image->stride);
}

static void prepare(const blitref_draw_list *list, const blitref_image *canvas) {
    target = wrap(canvas, PIXMAN_a8r8g8b8);
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        const blitref_image texels = bench_texels(quad, true);
        const bool opaque = quad->texture->plain.opaque && !quad->texture->members;
        sources[i] = wrap(&texels, opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8);
        pixman_image_set_filter(sources[i],
                                quad->state.filter == BLITREF_FILTER_NEAREST ? PIXMAN_FILTER_NEAREST
                                                                             : PIXMAN_FILTER_BILINEAR,
                                NULL, 0);
    }
}

static void set_transform(pixman_image_t *source, const blitref_transform *m) {
    const pixman_f_transform_t forward = {{{m->xx, m->xy, m->x}, {m->yx, m->yy, m->y}, {0, 0, 1}}};
    pixman_f_transform_t inverse;
    pixman_transform_t fixed;
    pixman_f_transform_invert(&inverse, &forward);
    pixman_transform_from_pixman_f_transform(&fixed, &inverse);
    pixman_image_set_transform(source, &fixed);
    pixman_image_set_repeat(source, m->xy == 0 ? PIXMAN_REPEAT_PAD : PIXMAN_REPEAT_NONE);
}

static void draw(const blitref_draw_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        const blitref_box box = blitref_quad_box(list, quad);
        const bool direct = bench_is_one_to_one(quad);
        if (direct)
            pixman_image_set_transform(sources[i], NULL);
        else
            set_transform(sources[i], &quad->transform);
        pixman_image_t *mask =
            quad->color.a == 255
                ? NULL
                : pixman_image_create_solid_fill(&(pixman_color_t){.alpha = (uint16_t)(quad->color.a * 257)});
        pixman_image_composite32(
            blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_ADD ? PIXMAN_OP_ADD : PIXMAN_OP_OVER,
            sources[i], mask, target, box.x - (direct ? (int32_t)quad->transform.x : 0),
            box.y - (direct ? (int32_t)quad->transform.y : 0), 0, 0, box.x, box.y, box.width, box.height);
        if (mask)
            pixman_image_unref(mask);
    }
}

const bench_peer bench_pixman = {"pixman", prepare, draw};
