#include "scene/quad.h"

#include "base/box.h"
#include "raster/placement.h"

#include <math.h>

blitref_source_rect blitref_source_of(const blitref_sprite *sprite, const blitref_key *key, uint32_t keyed) {
    const blitref_box box = sprite->box;
    if (!(keyed & (BLITREF_FIELD_UV_OFFSET | BLITREF_FIELD_UV_SCALE)))
        return sprite->is_part ? (blitref_source_rect){box.x, box.y, box.width, box.height}
                               : (blitref_source_rect){0};
    blitref_source_rect source = {box.x + key->uv_offset[0] * box.width,
                                  box.y + key->uv_offset[1] * box.height, key->uv_scale[0] * box.width,
                                  key->uv_scale[1] * box.height};
    /* A source of no size would mean the whole texture, and not one point of it. */
    source.width = source.width == 0 && source.height == 0 ? 0x1p-40 : source.width;
    return source;
}

/* The first pixel whose centre lies at or after an edge, by the rule for a quad's edges. */
static int32_t first_pixel(double edge, int32_t side) {
    const double snapped = floor(edge * BLITREF_SUBPIXELS + 0.5) / BLITREF_SUBPIXELS;
    return (int32_t)fmin(fmax(ceil(snapped - 0.5), 0), side);
}

void blitref_clip_to(const blitref_scene *scene, const double rect[4], blitref_posed *posed) {
    const blitref_transform *m = &posed->transform;
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int32_t corner = 0; corner < 4; corner++) {
        const double u = rect[0] + (corner & 1) * rect[2], v = rect[1] + (corner >> 1) * rect[3];
        const double w = 1 + posed->tilt_x * u + posed->tilt_y * v;
        const double x = (m->xx * u + m->xy * v) / w + m->x, y = (m->yx * u + m->yy * v) / w + m->y;
        /* With fmin and fmax here, GCC 12 for ARM crashes. */
        left = x < left ? x : left;
        top = y < top ? y : top;
        right = x > right ? x : right;
        bottom = y > bottom ? y : bottom;
    }
    const int32_t width = scene->desc.width, height = scene->desc.height;
    const int32_t x = first_pixel(left, width), y = first_pixel(top, height);
    const blitref_box box = {x, y, first_pixel(right, width) - x, first_pixel(bottom, height) - y};
    posed->clip = posed->clipped ? blitref_box_intersect(posed->clip, box) : box;
    posed->clipped = true;
}

void blitref_quad_of(const blitref_scene *scene, uint32_t id, const blitref_posed *posed,
                     blitref_quad *quad) {
    const blitref_element_desc *desc = &scene->elements[id - 1].desc;
    const blitref_sprite *sprite = posed->sprite ? &scene->sprites[posed->sprite - 1] : NULL;
    *quad = (blitref_quad){
        .texture = sprite ? sprite->texture : NULL,
        .transform = posed->transform,
        .color = posed->color,
        .z = desc->z,
        .element = id,
        .state = desc->state,
        .source = posed->source,
        .tilt_x = posed->tilt_x,
        .tilt_y = posed->tilt_y,
        .clipped = posed->clipped,
        .shaded = desc->shaded,
        .clip = posed->clip,
        .mesh = desc->mesh,
    };
    memcpy(quad->corners, desc->corners, sizeof quad->corners);
    /* A sprite is stretched to its size by the transform. */
    if (sprite ? posed->source.width != 0 || posed->source.height != 0 : desc->kind == BLITREF_ELEMENT_FILL) {
        quad->width = sprite ? sprite->box.width : posed->width;
        quad->height = sprite ? sprite->box.height : posed->height;
    }
    if (scene->elements[id - 1].withheld)
        quad->state.alpha_test = BLITREF_COMPARE_NEVER;
    if (posed->tilted && blitref_scene_motion(scene).tilt == BLITREF_TILT_HIDDEN)
        quad->transform = (blitref_transform){0};
}

/* Sprites of one atlas may share a texture, and then it is the one that lies nearest to the quad's source. */
const blitref_sprite_desc *blitref_scene_quad_sprite(const blitref_scene *scene, const blitref_quad *quad) {
    const blitref_element_desc *desc = blitref_scene_element(scene, quad->element);
    uint32_t shown = desc ? desc->sprite : 0;
    double least = INFINITY;
    for (size_t i = 0; shown && i < desc->key_count; i++) {
        const blitref_sprite *sprite = &scene->sprites[desc->keys[i].sprite - 1];
        const double distance = fabs(sprite->box.x - quad->source.x) + fabs(sprite->box.y - quad->source.y);
        if (sprite->texture == quad->texture && distance < least) {
            least = distance;
            shown = desc->keys[i].sprite;
        }
    }
    return blitref_scene_sprite(scene, shown);
}
