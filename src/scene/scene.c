/* What a scene owns, and reading it back. */
#include "scene/scene.h"

#include "base/array.h"
#include "base/image.h"
#include "base/names.h"
#include "scene/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void blitref_scene_release(const void *owned) {
    free((void *)(uintptr_t)owned); /* NOLINT(performance-no-int-to-ptr) */
}

blitref_status blitref_scene_create(const blitref_scene_desc *desc, blitref_scene **scene,
                                    blitref_error *err) {
    *scene = NULL;
    BLITREF_TRY(blitref_size_check(desc->width, desc->height, "canvas", err));
    if (!(desc->rate >= 0 && isfinite(desc->rate)))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the rate is %g; it must be above 0", desc->rate);
    if (desc->length < 0 || desc->length > BLITREF_MAX_TICK)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the length must be from 1 to %d frames",
                            BLITREF_MAX_TICK);
    if ((uint32_t)desc->api >= BLITREF_D3D_API_COUNT)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown API %u", desc->api);
    BLITREF_TRY(blitref_timeline_check(desc, err));
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return blitref_fail_memory(err);
    (*scene)->desc = *desc;
    (*scene)->desc.rate = desc->rate > 0 ? desc->rate : 60;
    (*scene)->desc.clock.rate = 0;
    (*scene)->game = blitref_rules_of_formats();
    if ((*scene)->game)
        (*scene)->desc.arithmetic = (*scene)->game->arithmetic(desc);
    return BLITREF_OK;
}

void blitref_element_release(const blitref_element *element) {
    blitref_scene_release(element->desc.name);
    blitref_scene_release(element->desc.keys);
    blitref_scene_release(element->desc.mesh.vertices);
    blitref_scene_release(element->text.text);
    blitref_tracks_free(&element->tracks);
    free(element->states);
}

void blitref_scene_truncate(blitref_scene *scene, const blitref_scene *before) {
    while (scene->sprite_count > before->sprite_count) {
        const blitref_sprite *sprite = &scene->sprites[--scene->sprite_count];
        blitref_scene_release(sprite->desc.name);
        if (!sprite->desc.same_texture_as)
            blitref_texture_free(sprite->texture);
        if (sprite->owns_atlas)
            blitref_texture_free(sprite->atlas);
    }
    while (scene->element_count > before->element_count)
        blitref_element_release(&scene->elements[--scene->element_count]);
    while (scene->caveat_count > before->caveat_count)
        blitref_scene_release(scene->caveats[--scene->caveat_count].name);
    scene->quad_count = before->quad_count;
    scene->key_count = before->key_count;
    scene->texel_count = before->texel_count;
    scene->last_key = before->last_key;
}

void blitref_scene_free(blitref_scene *scene) {
    if (!scene || scene->original) {
        free(scene);
        return;
    }
    if (scene->recorder.free)
        scene->recorder.free(scene->recorder.context);
    blitref_scene_truncate(scene, &(blitref_scene){0});
    for (size_t i = 0; i < scene->font_count; i++)
        blitref_scene_font_release(&scene->fonts[i]);
    for (size_t i = 0; i < scene->source_count; i++)
        free(scene->sources[i]);
    free(scene->sprites);
    free(scene->elements);
    free(scene->fonts);
    free(scene->caveats);
    free(scene->sources);
    free(scene);
}

blitref_status blitref_scene_add_source(blitref_scene *scene, const char *path, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(scene->sources, scene->source_capacity, scene->source_count + 1, err));
    char *copy = strdup(path);
    if (!copy)
        return blitref_fail_memory(err);
    scene->sources[scene->source_count++] = copy;
    return BLITREF_OK;
}

blitref_status blitref_scene_add_caveat(blitref_scene *scene, const blitref_caveat *caveat,
                                        blitref_error *err) {
    BLITREF_TRY(blitref_scene_check_editable(scene, err));
    if (!caveat->name || !caveat->text || caveat->element > scene->element_count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a caveat needs a name, a text, and 0 or an element of the scene");
    BLITREF_TRY(BLITREF_RESERVE(scene->caveats, scene->caveat_capacity, scene->caveat_count + 1, err));
    /* The three strings share one allocation, which the name owns. */
    blitref_caveat copy = *caveat;
    copy.name =
        blitref_format("%s%c%s%c%s", caveat->name, 0, caveat->text, 0, caveat->value ? caveat->value : "");
    if (!copy.name)
        return blitref_fail_memory(err);
    copy.text = copy.name + strlen(copy.name) + 1;
    copy.value = caveat->value ? copy.text + strlen(copy.text) + 1 : NULL;
    scene->caveats[scene->caveat_count++] = copy;
    return BLITREF_OK;
}

const char *blitref_scene_source(const blitref_scene *scene, size_t index) {
    return index < scene->source_count ? scene->sources[index] : NULL;
}

blitref_scene_desc blitref_scene_describe(const blitref_scene *scene) {
    blitref_scene_desc desc = scene->desc;
    const double last = desc.clock.end > 0 ? desc.clock.end + desc.hold : scene->last_key;
    desc.length = desc.length ? desc.length : (int64_t)ceil(last) + 1;
    desc.rest = blitref_clock_wait(&desc.clock);
    return desc;
}

uint32_t blitref_scene_sprite_count(const blitref_scene *scene) {
    return (uint32_t)scene->sprite_count;
}

uint32_t blitref_scene_element_count(const blitref_scene *scene) {
    return (uint32_t)scene->element_count;
}

const blitref_sprite_desc *blitref_scene_sprite(const blitref_scene *scene, uint32_t id) {
    return id >= 1 && id <= scene->sprite_count ? &scene->sprites[id - 1].desc : NULL;
}

const blitref_element_desc *blitref_scene_element(const blitref_scene *scene, uint32_t id) {
    return id >= 1 && id <= scene->element_count ? &scene->elements[id - 1].desc : NULL;
}

bool blitref_scene_rest_disputed(const blitref_scene *scene, uint32_t id, const blitref_posed *posed) {
    return blitref_scene_element(scene, id) && scene->desc.clock.end > 0 &&
           scene->game->rest_disputed(scene, id, posed);
}

blitref_status blitref_scene_find(const blitref_scene *scene, const char *name, uint32_t *id,
                                  blitref_error *err) {
    for (size_t i = 0; i < scene->element_count; i++) {
        if (strcmp(scene->elements[i].desc.name, name) == 0) {
            *id = (uint32_t)i + 1;
            return BLITREF_OK;
        }
    }
    blitref_nearest nearest = {.typed = name};
    for (size_t i = 0; i < scene->element_count; i++)
        blitref_nearest_offer(&nearest, scene->elements[i].desc.name);
    return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, "element", &nearest);
}

blitref_frames blitref_frames_resolve(const blitref_scene *scene, blitref_frames frames) {
    return frames.count ? frames : (blitref_frames){0, blitref_scene_describe(scene).length};
}
