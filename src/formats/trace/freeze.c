#include "formats/trace/freeze.h"

#include "base/image.h"
#include "scene/scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A sprite is named as its first draw is, without that name's ordinal or, for the whole texture, its corner.
 */
static blitref_status sprite_for(blitref_scene *scene, const blitref_texture **textures,
                                 const blitref_quad *quad, const char *name, blitref_box rect, uint32_t *id,
                                 blitref_error *err) {
    uint32_t whole = 0;
    for (*id = 1; *id <= scene->sprite_count; ++*id) {
        const blitref_box *own = &scene->sprites[*id - 1].box;
        if (textures[*id - 1] == quad->texture &&
            (!blitref_box_given(rect) || memcmp(own, &rect, sizeof rect) == 0))
            return BLITREF_OK;
        whole = whole || textures[*id - 1] != quad->texture ? whole : *id;
    }
    if (blitref_box_given(rect) && !whole) {
        BLITREF_TRY(sprite_for(scene, textures, quad, name, (blitref_box){0}, &whole, err));
        return sprite_for(scene, textures, quad, name, rect, id, err);
    }
    char own_name[64];
    snprintf(own_name, sizeof own_name, "%.*s-%zu", (int)strcspn(name, whole ? "." : "+."), name,
             scene->sprite_count + 1);
    blitref_sprite_desc desc = {own_name, blitref_texture_describe(quad->texture), whole, .bleed = whole};
    desc.texture = (blitref_texture_desc){desc.texture.picture, rect, desc.texture.key,
                                          .generate_mipmaps =
                                              desc.texture.generate_mipmaps || desc.texture.mipmap_count};
    textures[scene->sprite_count] = quad->texture;
    return blitref_scene_add_sprite(scene, &desc, id, err);
}

/* Sets the key's size, and gives the sprite's rect; or sets the key's UVs, where the source is no such rect.
 */
static blitref_box set_source(const blitref_quad *quad, blitref_key *key) {
    const blitref_source_rect *s = &quad->source;
    const blitref_image *image = &blitref_texture_describe(quad->texture).picture->image;
    if (s->width == 0)
        return (blitref_box){0};
    const blitref_box rect = {(int32_t)s->x, (int32_t)s->y, (int32_t)s->width, (int32_t)s->height};
    const bool whole_texels = rect.x == s->x && rect.y == s->y && rect.width == s->width &&
                              rect.height == s->height && !blitref_box_empty(rect) &&
                              blitref_box_contains(blitref_image_box(image), rect);
    key->size[0] = quad->width;
    key->size[1] = quad->height;
    key->fields |=
        whole_texels && quad->width == s->width && quad->height == s->height ? 0 : BLITREF_FIELD_SIZE;
    if (whole_texels)
        return rect;
    key->fields |= BLITREF_FIELD_UV_OFFSET | BLITREF_FIELD_UV_SCALE;
    memcpy(key->uv_offset, (double[]){s->x / image->width, s->y / image->height}, sizeof key->uv_offset);
    memcpy(key->uv_scale, (double[]){s->width / image->width, s->height / image->height},
           sizeof key->uv_scale);
    return (blitref_box){0};
}

/* What a scene file can say of a state. Whether the rest mattered shows when both are drawn. */
static blitref_state sayable(const blitref_state *state) {
    const bool linear = state->srgb.target;
    blitref_state said = {.filter = state->filter,
                          .blend = state->blend,
                          .sampler = state->sampler,
                          .srgb = {linear, linear, linear}};
    said.sampler.min_filter = BLITREF_FILTER_DEFAULT;
    said.sampler.lod_bias = 0;
    said.sampler.anisotropy = 0;
    return said;
}

static blitref_status add_draw(blitref_scene *scene, const blitref_texture **textures,
                               const blitref_quad *quad, const char *name, blitref_error *err) {
    const blitref_transform *m = &quad->transform;
    const bool upright = m->xy == 0 && m->yx == 0;
    const double scale = upright ? m->xx : hypot(m->xx, m->yx);
    blitref_key key = {.pose = {m->x, m->y, scale, upright ? m->yy : (m->xx * m->yy - m->xy * m->yx) / scale,
                                upright ? 0 : atan2(m->yx, m->xx) * 180 / M_PI, quad->color},
                       .fields = BLITREF_FIELDS_POSE};
    blitref_element_desc desc = {name,
                                 quad->texture ? BLITREF_ELEMENT_SPRITE : BLITREF_ELEMENT_FILL,
                                 .keys = &key,
                                 .key_count = 1,
                                 .state = sayable(&quad->state),
                                 .shaded = quad->shaded,
                                 .mesh = quad->mesh};
    memcpy(desc.corners, quad->corners, sizeof desc.corners);
    desc.width = quad->texture ? 0 : quad->width;
    desc.height = quad->texture ? 0 : quad->height;
    if (quad->texture)
        BLITREF_TRY(sprite_for(scene, textures, quad, name, set_source(quad, &key), &desc.sprite, err));
    if (quad->clipped) {
        char group[80];
        snprintf(group, sizeof group, "%s-clip", name);
        const blitref_element_desc clip = {
            group, BLITREF_ELEMENT_GROUP, .clipped = true,
            .clip = {quad->clip.x, quad->clip.y, quad->clip.width, quad->clip.height}};
        BLITREF_TRY(blitref_scene_add_element(scene, &clip, &desc.parent, err));
    }
    return blitref_scene_add_element(scene, &desc, NULL, err);
}

/* Draws both, so that no scene is taken for the frame that is not. */
static blitref_status note_difference(blitref_scene *scene, const blitref_draw_list *frame,
                                      blitref_error *err) {
    blitref_draw_list list = {0};
    blitref_image images[2] = {0};
    blitref_status status = blitref_scene_draw_list(scene, 0, &list, err);
    for (size_t i = 0; i < 2 && status == BLITREF_OK; i++) {
        status = blitref_image_create(frame->width, frame->height, BLITREF_RGB, &images[i], err);
        status = status == BLITREF_OK ? blitref_draw(i ? &list : frame, &images[i], NULL, err) : status;
    }
    int64_t differing = 0;
    for (int64_t i = 0; status == BLITREF_OK && i < (int64_t)frame->width * frame->height; i++)
        differing += memcmp(images[0].pixels + 3 * i, images[1].pixels + 3 * i, 3) != 0;
    char text[160];
    snprintf(text, sizeof text,
             "a scene cannot hold all of this frame, such as a shader or a shear; %" PRId64
             " pixels differ from it",
             differing);
    if (differing > 0)
        status = blitref_scene_add_caveat(
            scene, &(blitref_caveat){BLITREF_CAVEAT_UNKNOWN, "not-exported", NULL, text}, err);
    blitref_image_free(&images[0]);
    blitref_image_free(&images[1]);
    blitref_draw_list_free(&list);
    return status;
}

static blitref_status build(const blitref_scene *trace, const blitref_draw_list *list,
                            const blitref_caveats *caveats, const blitref_texture **textures,
                            blitref_scene **scene, blitref_error *err) {
    const blitref_scene_desc desc = {list->width,
                                     list->height,
                                     .length = 1,
                                     .background = list->background,
                                     .target_alpha = list->target_alpha,
                                     .arithmetic = list->arithmetic};
    BLITREF_TRY(blitref_scene_create(&desc, scene, err));
    BLITREF_TRY(blitref_scene_add_source(*scene, blitref_scene_source(trace, 0), err));
    for (const blitref_quad *quad = list->quads; quad < list->quads + list->count; quad++)
        if (!quad->shader && quad->mesh.primitive == BLITREF_TRIANGLES)
            BLITREF_TRY(
                add_draw(*scene, textures, quad, blitref_scene_element(trace, quad->element)->name, err));
    for (size_t i = 0; i < caveats->count; i++)
        BLITREF_TRY(blitref_scene_add_caveat(*scene, &caveats->items[i], err));
    return note_difference(*scene, list, err);
}

blitref_status blitref_trace_freeze(const blitref_scene *trace, int64_t frame, blitref_scene **scene,
                                    blitref_error *err) {
    *scene = NULL;
    if (frame < 0 || frame >= trace->desc.length)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%s: there is no frame %" PRId64 "; the last is %" PRId64,
                            blitref_scene_source(trace, 0), frame, trace->desc.length - 1);
    blitref_draw_list list = {0};
    blitref_caveats caveats = {0};
    blitref_status status = blitref_scene_draw_list(trace, (double)frame, &list, err);
    if (status == BLITREF_OK)
        status = blitref_scene_caveats(trace, (blitref_frames){(double)frame, 1}, NULL, &caveats, err);
    const blitref_texture **textures = calloc(2 * list.count + 1, sizeof(void *));
    if (status == BLITREF_OK)
        status = textures ? build(trace, &list, &caveats, textures, scene, err) : blitref_fail_memory(err);
    if (status != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    free((void *)textures);
    blitref_caveats_free(&caveats);
    blitref_draw_list_free(&list);
    return status;
}
