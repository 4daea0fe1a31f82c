#include "base/box.h"
#include "cli/cli.h"
#include "formats/picture.h"
#include "formats/scene_file/names.h"
#include "report/scene.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_COLUMN = 40 };

static int32_t indent_of(const blitref_scene *scene, const blitref_element_desc *element) {
    return element->parent ? 2 + indent_of(scene, blitref_scene_element(scene, element->parent)) : 0;
}

static void print_element(const blitref_scene *scene, const blitref_element_desc *element, int32_t name_width,
                          int32_t sprite_width) {
    const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
    const bool group = element->kind == BLITREF_ELEMENT_GROUP;
    const int32_t indent = indent_of(scene, element);
    char size[48] = "";
    if (!group)
        snprintf(size, sizeof size, "%gx%g", sprite ? sprite->texture.picture->image.width : element->width,
                 sprite ? sprite->texture.picture->image.height : element->height);
    cli_print(stdout, "  %*s%-*s  %-*s  %-9s  %-8s  %4zu  %s", indent, "",
              blitref_max(name_width - indent, 0), element->name, sprite_width,
              sprite  ? sprite->name
              : group ? "(group)"
                      : "(fill)",
              size, sprite ? blitref_filter_names[element->state.filter] : "", element->key_count,
              group ? "" : blitref_blend_label_of(&element->state.blend).text);
    const blitref_color_key key = sprite ? sprite->texture.key : (blitref_color_key){0};
    if (key.kind != BLITREF_KEY_NONE)
        printf(key.kind == BLITREF_KEY_INDEX ? "  key index %u" : "  key #%06x", key.value);
    if (element->loop > 0)
        printf("  loop %g", element->loop);
    putchar('\n');
}

static void print_scene(const char *path, const blitref_scene *scene) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const uint32_t count = blitref_scene_element_count(scene);
    cli_print(stdout,
              "%s: scene, %dx%d, %" PRId64 " frames at %g a second, %u sprites, %u elements, %s arithmetic\n",
              path, desc.width, desc.height, desc.length, desc.rate, blitref_scene_sprite_count(scene), count,
              blitref_arithmetic_names[desc.arithmetic]);
    int32_t name_width = 7, sprite_width = 7;
    for (uint32_t id = 1; id <= count; id++) {
        const blitref_element_desc *element = blitref_scene_element(scene, id);
        const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
        name_width = blitref_clamp(indent_of(scene, element) + (int64_t)strlen(element->name), name_width,
                                   WIDEST_COLUMN);
        sprite_width = blitref_clamp(sprite ? (int64_t)strlen(sprite->name) : 0, sprite_width, WIDEST_COLUMN);
    }
    if (count)
        printf("%s  %-*s  %-*s  size       filter    keys  blend%s\n", cli_color(CLI_BOLD), name_width,
               "element", sprite_width, "sprite", cli_color(CLI_PLAIN));
    for (uint32_t id = 1; id <= count; id++)
        print_element(scene, blitref_scene_element(scene, id), name_width, sprite_width);
}

static void print_picture(const char *path, const blitref_picture *picture) {
    cli_print(stdout, "%s: picture, %dx%d, ", path, picture->image.width, picture->image.height);
    if (picture->indices)
        printf("indexed, %d colours\n", picture->palette_size);
    else
        printf("true colour\n");
}

/* Prints the file's description or, under --json, gives it in `json`. */
static blitref_status describe(const cli_args *args, const char *path, json_t **json, blitref_error *err) {
    if (blitref_is_picture_file(path)) {
        blitref_picture picture;
        BLITREF_TRY(blitref_picture_load(path, &picture, err));
        if (args->json)
            *json = blitref_picture_info_json(&picture);
        else
            print_picture(path, &picture);
        blitref_picture_free(&picture);
        return BLITREF_OK;
    }
    blitref_scene *scene;
    BLITREF_TRY(cli_load_scene(args, path, &scene, err));
    if (args->json)
        *json = blitref_scene_info_json(scene);
    else
        print_scene(path, scene);
    blitref_scene_free(scene);
    return BLITREF_OK;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    json_t *files = json_array();
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; status == BLITREF_OK && i < args->operand_count; i++) {
        json_t *json = NULL;
        status = describe(args, args->operands[i], &json, err);
        json_object_set_new(json, "file", blitref_text_json(args->operands[i]));
        files = blitref_json_push(files, json);
    }
    if (status == BLITREF_OK && args->json)
        return cli_print_json(json_pack("{s:o}", "files", files), err);
    json_decref(files);
    return status;
}

const cli_command cli_info = {
    .name = "info",
    .summary = "Say what a scene or a picture holds",
    .usage = "FILE...",
    .examples = "blitref info scene.json hero.bmp",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = {cli_scene_options},
    .run = run,
};
