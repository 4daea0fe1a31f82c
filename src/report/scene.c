#include "report/scene.h"

#include "base/image.h"
#include "formats/scene_file/names.h"
#include "raster/state.h"

#include <stdio.h>

blitref_blend_label blitref_blend_label_of(const blitref_blend *blend) {
    blitref_blend_label label;
    const blitref_blend_kind kind = blitref_blend_classify(blend);
    const blitref_equation color = blitref_blend_resolve(*blend).color;
    const bool adds = color.op == BLITREF_OP_ADD;
    if (kind != BLITREF_BLEND_OTHER)
        snprintf(label.text, sizeof label.text, "%s", blitref_blend_names[kind]);
    else
        snprintf(label.text, sizeof label.text, "%s, %s%s%s%s", blitref_factor_names[color.source],
                 blitref_factor_names[color.destination], adds ? "" : ", ",
                 adds ? "" : blitref_blend_op_names[color.op], blend->premultiply ? ", premultiplied" : "");
    return label;
}

static json_t *key_json(blitref_color_key key) {
    if (key.kind == BLITREF_KEY_COLOR)
        return blitref_rgb_json(blitref_color_from_argb(key.value));
    return key.kind == BLITREF_KEY_NONE ? json_null() : json_integer(key.value);
}

static json_t *sprite_json(const blitref_sprite_desc *sprite) {
    const blitref_picture *picture = sprite->texture.picture;
    return json_pack("{s:o, s:[ii], s:b, s:s, s:o}", "name", blitref_text_json(sprite->name), "size",
                     picture->image.width, picture->image.height, "indexed", picture->indices != NULL,
                     "blend", blitref_blend_label_of(&sprite->blend).text, "key",
                     key_json(sprite->texture.key));
}

static json_t *element_json(const blitref_scene *scene, const blitref_element_desc *element) {
    static const char *const kinds[] = {"sprite", "fill", "group"};
    const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
    const blitref_element_desc *parent = blitref_scene_element(scene, element->parent);
    const blitref_blend_label blend = blitref_blend_label_of(&element->state.blend);
    return json_pack("{s:o, s:s, s:o, s:o, s:s?, s:s?, s:I, s:o}", "name", blitref_text_json(element->name),
                     "kind", kinds[element->kind], "parent", blitref_text_json(parent ? parent->name : NULL),
                     "sprite", blitref_text_json(sprite ? sprite->name : NULL), "blend",
                     element->kind == BLITREF_ELEMENT_GROUP ? NULL : blend.text, "filter",
                     sprite ? blitref_filter_names[element->state.filter] : NULL, "keys",
                     (json_int_t)element->key_count, "loop",
                     element->loop > 0 ? blitref_number_json(element->loop) : json_null());
}

json_t *blitref_scene_info_json(const blitref_scene *scene) {
    json_t *sprites = json_array(), *elements = json_array();
    for (uint32_t id = 1; id <= blitref_scene_sprite_count(scene); id++)
        sprites = blitref_json_push(sprites, sprite_json(blitref_scene_sprite(scene, id)));
    for (uint32_t id = 1; id <= blitref_scene_element_count(scene); id++)
        elements = blitref_json_push(elements, element_json(scene, blitref_scene_element(scene, id)));
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    return json_pack("{s:s, s:[ii], s:o, s:I, s:o, s:s, s:o, s:o}", "kind", "scene", "size", desc.width,
                     desc.height, "rate", blitref_number_json(desc.rate), "length", (json_int_t)desc.length,
                     "background", blitref_rgb_json(desc.background), "arithmetic",
                     blitref_arithmetic_names[desc.arithmetic], "sprites", sprites, "elements", elements);
}

json_t *blitref_picture_info_json(const blitref_picture *picture) {
    const blitref_image *image = &picture->image;
    json_int_t clear = 0, opaque = 0;
    for (int32_t y = 0; y < image->height; y++) {
        for (int32_t x = 0; x < image->width; x++) {
            const uint8_t alpha = blitref_pixel_read(blitref_image_at(image, x, y), image->format).a;
            clear += alpha == 0;
            opaque += alpha == 255;
        }
    }
    return json_pack("{s:s, s:[ii], s:b, s:i, s:I, s:I}", "kind", "picture", "size", image->width,
                     image->height, "indexed", picture->indices != NULL, "palette_size",
                     picture->palette_size, "transparent_pixels", clear, "opaque_pixels", opaque);
}

json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats) {
    json_t *array = json_array();
    for (size_t i = 0; i < caveats->count; i++) {
        const blitref_caveat *caveat = &caveats->items[i];
        const blitref_element_desc *element = blitref_scene_element(scene, caveat->element);
        array = blitref_json_push(
            array, json_pack("{s:s, s:o, s:o, s:o, s:o}", "kind",
                             caveat->kind == BLITREF_CAVEAT_UNKNOWN ? "unknown" : "assumption", "name",
                             blitref_text_json(caveat->name), "value", blitref_text_json(caveat->value),
                             "element", blitref_text_json(element ? element->name : NULL), "text",
                             blitref_text_json(caveat->text)));
    }
    return array;
}
