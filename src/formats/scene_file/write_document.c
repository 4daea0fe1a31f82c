/* A scene as the document that the reader takes. A field that has its default is left out. */
#include "base/image.h"
#include "formats/direct3d/states_json.h"
#include "formats/files/unique.h"
#include "formats/scene_file/author.h"
#include "formats/scene_file/names.h"
#include "formats/scene_file/write.h"
#include "raster/state.h"
#include "scene/assumptions.h"
#include "scene/direct3d/states.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static json_t *equation(blitref_equation e) {
    return json_pack("[sss]", blitref_factor_names[e.source], blitref_factor_names[e.destination],
                     blitref_blend_op_names[e.op]);
}

static void put_blend(author *a, json_t *owner, const blitref_blend *blend, bool state_premultiply) {
    const blitref_blend over = blitref_blend_over(), add = blitref_blend_add();
    const blitref_color c = blend->constant;
    const bool named = blitref_blend_equal(blend, &over) || blitref_blend_equal(blend, &add);
    put(a, owner, "blend",
        named ? json_string(blitref_blend_names[blitref_blend_classify(blend)])
              : json_pack("{so so s[iiii]}", "color", equation(blend->color), "alpha", equation(blend->alpha),
                          "constant", c.r, c.g, c.b, c.a));
    if (!named || state_premultiply)
        put(a, owner, "premultiply", json_boolean(blend->premultiply));
}

static json_t *sprite_entry(author *a, const blitref_sprite *declared, const char *file) {
    const blitref_sprite_desc *desc = &declared->desc;
    json_t *sprite = json_pack("{ss}", "file", file);
    const blitref_color_key key = desc->texture.key;
    if (declared->is_part)
        put(a, sprite, "rect", blitref_box_json(declared->box));
    if (desc->bleed)
        put(a, sprite, "bleed", json_true());
    if (blitref_sprite_has_mipmaps(declared))
        put(a, sprite, "mipmaps", json_true());
    put_blend(a, sprite, &desc->blend, false);
    if (key.kind != BLITREF_KEY_NONE)
        put(a, sprite, "key",
            key.kind == BLITREF_KEY_INDEX ? json_integer(key.value)
            : key.kind == BLITREF_KEY_RAW ? json_sprintf("0x%x", key.value)
                                          : blitref_rgb_json(blitref_color_from_argb(key.value)));
    if (declared->direct3d.alpha_palette)
        put(a, sprite, "palette_alpha", json_true());
    return sprite;
}

static void put_clock(author *a, json_t *owner, const blitref_clock *clock) {
    if (clock->end == 0)
        return;
    json_t *entry = json_object();
    put_changed(a, entry, "rate", clock->rate, 0);
    put_changed(a, entry, "loop", clock->loop, 0);
    put(a, entry, "wait", blitref_number_json(clock->wait));
    put(a, entry, "end", blitref_number_json(clock->end));
    if (clock->repeats)
        put(a, entry, "repeats", json_true());
    put(a, owner, "clock", entry);
}

static void put_states(author *a, json_t *element, const blitref_element_desc *desc) {
    const blitref_color specular = desc->state.specular;
    put(a, element, "states", blitref_d3d_states_json(desc->states, true));
    put_changed(a, element, "z", desc->z, 0);
    if (!blitref_color_equal(specular, (blitref_color){0}))
        put(a, element, "specular", json_sprintf("%02x%06x", specular.a, blitref_color_rgb(specular)));
    if (!blitref_d3d_given(desc->states, BLITREF_RS_ALPHABLENDENABLE))
        put_blend(a, element, &desc->state.blend, true);
    if (desc->state.filter != BLITREF_FILTER_NEAREST)
        put(a, element, "filter", json_string(blitref_filter_names[desc->state.filter]));
}

/* The state of a sprite or a fill. */
static void put_drawing(author *a, json_t *element, const blitref_element_desc *desc) {
    const blitref_sprite_desc *sprite = blitref_scene_sprite(a->scene, desc->sprite);
    const blitref_blend inherited = sprite ? sprite->blend : blitref_blend_over();
    blitref_write_shape(a, element, desc);
    if (desc->states) {
        put_states(a, element, desc);
        return;
    }
    bool differs = !blitref_blend_equal(&desc->state.blend, &inherited);
    for (size_t i = 0; sprite && i < desc->key_count; i++)
        differs |= !blitref_blend_equal(&a->scene->sprites[desc->keys[i].sprite - 1].desc.blend, &inherited);
    if (differs)
        put_blend(a, element, &desc->state.blend, true);
    if (sprite &&
        (desc->state.filter == BLITREF_FILTER_NEAREST) != (sprite->texture.key.kind != BLITREF_KEY_NONE))
        put(a, element, "filter", json_string(blitref_filter_names[desc->state.filter]));
}

static void put_content(author *a, json_t *entry, const blitref_element *element) {
    const blitref_element_desc *desc = &element->desc;
    const uint32_t sprite = element->panel_sprite ? element->panel_sprite : desc->sprite;
    const int32_t *margins = element->margins;
    if (sprite)
        put(a, entry, "sprite", json_string(a->sprite_names[sprite - 1]));
    if (desc->kind == BLITREF_ELEMENT_FILL && !desc->mesh.vertices)
        put(a, entry, "fill", pair(desc->width, desc->height));
    if (element->panel_sprite)
        put(a, entry, "slices", json_pack("[iiii]", margins[0], margins[1], margins[2], margins[3]));
    if (element->text.text)
        blitref_write_text(a, entry, &element->text);
    if (desc->kind != BLITREF_ELEMENT_GROUP)
        put_drawing(a, entry, desc);
}

static void add_element(author *a, uint32_t id) {
    const blitref_element *own = &a->scene->elements[id - 1];
    const blitref_element_desc *desc = &own->desc;
    /* A glyph or a slice is not written. It shows how its text or its panel is drawn. */
    if (desc->parent && a->scene->elements[desc->parent - 1].has_parts) {
        a->owners[id] = a->owners[desc->parent];
        put_drawing(a, a->owners[id], desc);
        return;
    }
    json_t *element = json_pack("{ss}", "name", desc->name);
    put_content(a, element, own);
    if (desc->follows)
        put(a, element, "follows", json_string(blitref_scene_element(a->scene, desc->follows)->name));
    if (desc->pivot_x != 0 || desc->pivot_y != 0)
        put(a, element, "pivot", pair(desc->pivot_x, desc->pivot_y));
    if (desc->zoom_x != 1 || desc->zoom_y != 1)
        put(a, element, "zoom", pair(desc->zoom_x, desc->zoom_y));
    if (desc->clipped)
        put(a, element, "clip", numbers(desc->clip, 4));
    put_changed(a, element, "perspective", desc->perspective, 0);
    put_changed(a, element, "loop", desc->loop, 0);
    if (desc->on_loop_clock)
        put(a, element, "counter", json_string(blitref_counter_names[true]));
    blitref_write_keys(a, element, own);
    put_clock(a, element, &desc->clock);
    if (desc->kind == BLITREF_ELEMENT_GROUP && !own->has_parts)
        put(a, element, "children", json_array());
    push(a, a->owners[desc->parent], desc->parent ? "children" : "elements", element);
    a->owners[id] = a->failed ? NULL : element;
}

static void add_caveat(author *a, const blitref_caveat *caveat) {
    const blitref_assumption_id id = blitref_assumption_named(caveat->name);
    const blitref_assumption *known = blitref_assumption_at(id);
    if (blitref_assumption_is_direct3d(id))
        return;
    json_t *entry = json_pack("{ss}", "name", caveat->name);
    if (caveat->value)
        put(a, entry, "value", json_string(caveat->value));
    if (caveat->kind == BLITREF_CAVEAT_UNKNOWN)
        put(a, entry, "unknown", json_true());
    if (!known || strcmp(caveat->text, known->text) != 0)
        put(a, entry, "text", json_string(caveat->text));
    push(a, a->owners[caveat->element], "caveats", entry);
}

static json_t *canvas_entry(author *a) {
    const blitref_scene_desc *desc = &a->scene->desc;
    json_t *root = json_pack("{si s[ii] so}", "blitref", BLITREF_SCENE_FILE_VERSION, "size", desc->width,
                             desc->height, "rate", blitref_number_json(desc->rate));
    put_changed(a, root, "length", (double)desc->length, 0);
    if (blitref_color_rgb(desc->background))
        put(a, root, "background", blitref_rgb_json(desc->background));
    if (desc->api)
        put(a, root, "api", json_string(blitref_d3d_api_name(desc->api)));
    if (desc->target_alpha) {
        put(a, root, "target", json_string(blitref_target_names[true]));
        put(a, root, "background_alpha", json_integer(desc->background.a));
    }
    if (desc->arithmetic)
        put(a, root, "arithmetic", json_string(blitref_arithmetic_names[desc->arithmetic]));
    if (desc->interpolation)
        put(a, root, "interpolation", json_string(blitref_interpolation_names[desc->interpolation]));
    put_clock(a, root, &desc->clock);
    put_changed(a, root, "hold", desc->hold, 0);
    for (blitref_assumption_id id = 0; blitref_assumption_at(id); id++) {
        if (!desc->assume.chosen[id])
            continue;
        if (!json_object_get(root, "assume"))
            put(a, root, "assume", json_object());
        put(a, json_object_get(root, "assume"), blitref_assumption_at(id)->name,
            json_string(blitref_reading(&desc->assume, id)));
    }
    return root;
}

static json_t *compose(author *a, const char *const *files) {
    json_t *root = a->owners[0] = canvas_entry(a), *sprites = json_object(), *taken = json_object();
    for (size_t i = 0; i < a->scene->sprite_count; i++) {
        const blitref_sprite_desc *sprite = &a->scene->sprites[i].desc;
        if (a->scene->sprites[i].is_slice)
            continue;
        a->sprite_names[i] = blitref_unique_name(taken, sprite->name);
        put(a, sprites, a->sprite_names[i], sprite_entry(a, &a->scene->sprites[i], files[i]));
    }
    json_decref(taken);
    put(a, root, "sprites", sprites);
    blitref_write_fonts(a, root);
    for (uint32_t id = 1; id <= a->scene->element_count; id++)
        add_element(a, id);
    for (size_t i = 0; i < a->scene->caveat_count; i++)
        add_caveat(a, &a->scene->caveats[i]);
    return root;
}

static bool is_expressible(const blitref_scene *scene, const blitref_element_desc *desc) {
    const blitref_sprite *sprite = desc->sprite ? &scene->sprites[desc->sprite - 1] : NULL;
    const bool linear = desc->state.srgb.target && !desc->states;
    blitref_quad own = {.z = desc->z, .state = desc->state}, said = own;
    if (!desc->states)
        said = (blitref_quad){.state = {.filter = own.state.filter, .blend = own.state.blend}};
    said.state.srgb = (blitref_srgb){linear, linear, linear};
    said.state.sampler = own.state.sampler;
    said.state.sampler.min_filter = BLITREF_FILTER_DEFAULT;
    said.state.sampler.lod_bias = 0;
    blitref_state_resolve(&said.state, sprite ? sprite->texture : NULL);
    if (sprite && sprite->direct3d.alpha_palette)
        said.state.keying = own.state.keying; /* it follows from the reading */
    return blitref_quad_equal(&own, &said) && !(sprite && sprite->desc.texture.border) &&
           (!desc->mesh.vertices || (desc->mesh.count && desc->mesh.primitive == BLITREF_TRIANGLES));
}

/* The library can build more than a scene file can say, and none of that may be lost quietly. */
static blitref_status check_expressible(const blitref_scene *scene, blitref_error *err) {
    for (size_t i = 0; i < scene->sprite_count; i++) {
        const blitref_sprite_desc *sprite = &scene->sprites[i].desc;
        if (sprite->texture.key.kind == BLITREF_KEY_INDEX && !sprite->texture.picture->palette_size)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "the key of \"%s\" cannot be written in a scene file without a palette",
                                sprite->name);
        if (sprite->texture.mipmap_count)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "the mipmaps of \"%s\" cannot be written in a scene file", sprite->name);
    }
    for (size_t i = 0; i < scene->element_count; i++) {
        const blitref_element_desc *desc = &scene->elements[i].desc;
        if (!is_expressible(scene, desc))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "the state of \"%s\" cannot be written in a scene file", desc->name);
    }
    return BLITREF_OK;
}

blitref_status blitref_scene_document(const blitref_scene *scene, const char *const *files, json_t **document,
                                      blitref_error *err) {
    *document = NULL;
    BLITREF_TRY(blitref_scene_check_editable(scene, err));
    BLITREF_TRY(check_expressible(scene, err));
    errno = 0;
    const size_t names = scene->sprite_count + scene->font_count;
    author a = {scene, calloc(scene->element_count + 1, sizeof(json_t *)), calloc(names + 1, sizeof(char *))};
    a.font_names = a.sprite_names ? a.sprite_names + scene->sprite_count : NULL;
    json_t *root = a.owners && a.sprite_names ? compose(&a, files) : NULL;
    for (size_t i = 0; a.sprite_names && i < names; i++)
        free(a.sprite_names[i]);
    free(a.sprite_names);
    free(a.owners);
    if (root && !a.failed) {
        *document = root;
        return BLITREF_OK;
    }
    json_decref(root);
    return errno == ENOMEM ? blitref_fail_memory(err)
                           : blitref_fail(err, BLITREF_ERR_ARGUMENT, "a name or a path is not UTF-8");
}
