#include "formats/scene_file/read.h"

#include "base/image.h"
#include "base/names.h"
#include "formats/scene_file/names.h"
#include "scene/scene.h"

static const char *const scene_fields[] = {
    "blitref",          "size",  "rate",  "length",  "background",   "arithmetic", "sprites", "elements",
    "interpolation",    "clock", "hold",  "assume",  "caveats",      "$schema",    "api",     "target",
    "background_alpha", "fonts", "bleed", "mipmaps", "linear_light", NULL};

blitref_status blitref_read_name(const blitref_node *owner, const char *what, json_t *ids, uint32_t *id,
                                 blitref_error *err) {
    const blitref_node node = blitref_node_field(owner, what);
    blitref_nearest nearest = {0};
    BLITREF_TRY(blitref_node_string(&node, &nearest.typed, err));
    if (!nearest.typed)
        return BLITREF_OK;
    *id = (uint32_t)json_integer_value(json_object_get(ids, nearest.typed));
    if (*id)
        return BLITREF_OK;
    for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at))
        blitref_nearest_offer(&nearest, json_object_iter_key(at));
    blitref_node_locate(&node, blitref_fail_unknown(err, BLITREF_ERR_FORMAT, what, &nearest), err);
    return BLITREF_ERR_FORMAT;
}

/* The version is read first: a newer file's unknown fields are not the cause to report. */
static blitref_status check_version(const blitref_node *root, blitref_error *err) {
    int64_t version = 0;
    BLITREF_TRY(BLITREF_FIELD(integer, root, "blitref", 1, INT32_MAX, &version, err));
    if (version > BLITREF_SCENE_FILE_VERSION)
        return blitref_node_fail(root, err,
                                 "blitref: the file has format version %d, and this release reads up to %d",
                                 (int)version, BLITREF_SCENE_FILE_VERSION);
    if (version == 0)
        return blitref_node_fail(
            root, err, "not a scene: the field \"blitref\", with the format version %d, is required",
            BLITREF_SCENE_FILE_VERSION);
    return BLITREF_OK;
}

static blitref_status read_canvas(const blitref_node *root, blitref_scene_desc *desc, blitref_error *err) {
    BLITREF_TRY(check_version(root, err));
    BLITREF_TRY(blitref_node_object(root, scene_fields, err));
    BLITREF_TRY(blitref_node_require(root, "size", err));
    const blitref_node size_node = blitref_node_field(root, "size");
    int64_t size[2] = {0, 0};
    size_t arithmetic = BLITREF_TRUNCATE;
    BLITREF_TRY(blitref_node_integers(&size_node, 2, 1, BLITREF_MAX_SIDE, size, err));
    BLITREF_TRY(blitref_node_locate(&size_node, blitref_size_check(size[0], size[1], "canvas", err), err));
    BLITREF_TRY(BLITREF_FIELD(choice, root, "arithmetic", blitref_arithmetic_names,
                              BLITREF_COUNT(blitref_arithmetic_names), &arithmetic, err));
    *desc = (blitref_scene_desc){.width = (int32_t)size[0],
                                 .height = (int32_t)size[1],
                                 .background = {.a = 255},
                                 .arithmetic = (blitref_arithmetic)arithmetic};
    BLITREF_TRY(BLITREF_FIELD(number, root, "rate", 0.001, 1e6, &desc->rate, err));
    BLITREF_TRY(BLITREF_FIELD(integer, root, "length", 1, BLITREF_MAX_TICK, &desc->length, err));
    return BLITREF_FIELD(color, root, "background", &desc->background, err);
}

static blitref_status read_scene(blitref_scene_reader *reader, const blitref_node *root, blitref_error *err) {
    blitref_scene_desc desc;
    BLITREF_TRY(read_canvas(root, &desc, err));
    BLITREF_TRY(blitref_read_api(root, &desc, err));
    desc.contract = reader->options->contract;
    BLITREF_TRY(blitref_read_timeline(root, reader->options, &desc, err));
    BLITREF_TRY(blitref_scene_create(&desc, &reader->scene, err));
    BLITREF_TRY(blitref_read_caveats(reader->scene, root, 0, err));
    BLITREF_TRY(blitref_scene_add_source(reader->scene, reader->path, err));
    BLITREF_TRY(BLITREF_FIELD(bool, root, "bleed", &reader->bleed, err));
    BLITREF_TRY(BLITREF_FIELD(bool, root, "mipmaps", &reader->mipmaps, err));
    BLITREF_TRY(BLITREF_FIELD(bool, root, "linear_light", &reader->linear_light, err));
    BLITREF_TRY(blitref_read_sprites(reader, err));
    const blitref_node elements = blitref_node_field(root, "elements");
    BLITREF_TRY(blitref_read_fonts(reader, elements.value, err));
    return blitref_read_elements(reader, &elements, 0, err);
}

blitref_status blitref_scene_from_json(json_t *root, const char *path, const blitref_load_options *options,
                                       blitref_scene **scene, blitref_error *err) {
    const blitref_node node = {.value = root};
    blitref_scene_reader reader = {.path = path,
                                   .options = options,
                                   .sprites = blitref_node_field(&node, "sprites"),
                                   .fonts = blitref_node_field(&node, "fonts"),
                                   .sprite_ids = json_object(),
                                   .font_ids = json_object()};
    const blitref_status status = read_scene(&reader, &node, err);
    json_decref(reader.sprite_ids);
    json_decref(reader.font_ids);
    if (status != BLITREF_OK)
        blitref_scene_free(reader.scene);
    *scene = status == BLITREF_OK ? reader.scene : NULL;
    return status;
}
