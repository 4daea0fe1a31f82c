#include "formats/sprite_list/sprite_list.h"

#include "base/image.h"
#include "formats/catalog/screens.h"
#include "formats/files/file.h"
#include "formats/files/kind.h"
#include "formats/files/path.h"
#include "formats/files/unique.h"
#include "formats/files/walk.h"
#include "formats/picture/picture.h"
#include "formats/text/json_values.h"

#include <stdlib.h>

static blitref_status put_as(blitref_sprite_list *list, const char *wanted, const char *suffix, json_t *entry,
                             blitref_error *err) {
    const char *dot = strrchr(blitref_path_name(wanted), '.');
    char *stem = blitref_format(
        "%.*s%s", (int)(dot && dot > wanted ? dot - wanted : (ptrdiff_t)strlen(wanted)), wanted, suffix);
    char *name = blitref_unique_name(list->taken, stem);
    const bool added = json_object_set_new(list->sprites, name, entry) == 0;
    free(stem);
    free(name);
    return added ? BLITREF_OK : blitref_fail_memory(err);
}

blitref_status blitref_sprite_list_put(blitref_sprite_list *list, const char *wanted, json_t *entry,
                                       blitref_error *err) {
    return put_as(list, wanted, "", entry, err);
}

static uint32_t key_at(const blitref_picture *picture, size_t at) {
    return picture->indices
               ? picture->indices[at]
               : blitref_color_rgb(blitref_pixel_read(picture->image.pixels + 4 * at, BLITREF_RGBA));
}

/* Old games key the colour around a sprite: that of two corners, or magenta. -1 if there is none. */
static int64_t likely_key(const blitref_picture *picture) {
    const size_t width = (size_t)picture->image.width, count = width * (size_t)picture->image.height;
    const size_t corners[4] = {0, width - 1, count - width, count - 1};
    int64_t key = -1;
    for (size_t i = 0; i < 4 && key < 0; i++)
        for (size_t k = i + 1; k < 4; k++)
            if (corners[i] != corners[k] && key_at(picture, corners[i]) == key_at(picture, corners[k]))
                key = key_at(picture, corners[i]);
    for (size_t at = 0; at < count; at++) {
        const blitref_color color = blitref_pixel_read(picture->image.pixels + 4 * at, BLITREF_RGBA);
        if (color.a != 255)
            return -1;
        if (blitref_color_rgb(color) == 0xff00ff && (key < 0 || !picture->indices))
            key = key_at(picture, at);
    }
    size_t keyed = 0;
    for (size_t at = 0; key >= 0 && at < count; at++)
        keyed += key_at(picture, at) == key;
    return keyed > count / 64 && keyed < count ? key : -1;
}

static blitref_status add_picture(blitref_sprite_list *list, const char *path, blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_load(path, &picture, err));
    const blitref_box size = blitref_image_box(&picture.image);
    const int64_t key = likely_key(&picture);
    const bool indexed = picture.indices != NULL;
    blitref_picture_free(&picture);
    if (blitref_box_area(size) > list->most_pixels)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "%s: %dx%d is more than the %d pixels that a sprite may have here", path,
                            size.width, size.height, (int)list->most_pixels);
    json_t *file = NULL;
    BLITREF_TRY(blitref_absolute_path_json(NULL, path, &file, err));
    const char *name = blitref_path_name(json_string_value(file)), *entry = strchr(name, '+');
    name = entry && !blitref_is_plain_file(path) ? entry + 1 : name; /* in an archive */
    blitref_status status = put_as(list, name, "", json_pack("{sO}", "file", file), err);
    if (status == BLITREF_OK && key >= 0)
        status = put_as(
            list, name, "-keyed",
            json_pack("{sO so}", "file", file, "key",
                      indexed ? json_integer(key) : blitref_rgb_json(blitref_color_from_argb((uint32_t)key))),
            err);
    json_decref(file);
    return status;
}

/* Notes the failure of one among many, and gives BLITREF_OK for it. */
static blitref_status skip(blitref_sprite_list *list, blitref_status status, const blitref_error *fault,
                           blitref_error *err) {
    if (status == BLITREF_OK)
        return status;
    if (status == BLITREF_ERR_MEMORY)
        return blitref_fail_memory(err);
    BLITREF_TRY(BLITREF_RESERVE(list->skipped.lines, list->skipped_capacity, list->skipped.count + 1, err));
    if (!(list->skipped.lines[list->skipped.count] = strdup(fault->message)))
        return blitref_fail_memory(err);
    list->skipped.count++;
    return BLITREF_OK;
}

static blitref_status add_archive(blitref_sprite_list *list, const char *path, blitref_error *err) {
    blitref_census census;
    BLITREF_TRY(blitref_census_take(path, NULL, &census, err));
    blitref_status status = BLITREF_OK;
    blitref_error fault;
    for (size_t i = 0; status == BLITREF_OK && i < census.count; i++)
        if (census.items[i].kind == BLITREF_ITEM_SPRITE)
            status = skip(list, add_picture(list, census.items[i].path, &fault), &fault, err);
    for (size_t i = 0; status == BLITREF_OK && i < census.problems.count; i++)
        status =
            skip(list, blitref_fail(&fault, BLITREF_ERR_FORMAT, "%s", census.problems.lines[i]), &fault, err);
    blitref_census_free(&census);
    return status;
}

static blitref_status add_scene_sprites(blitref_sprite_list *list, json_t *root, const char *path,
                                        blitref_error *err) {
    json_t *sprites = json_object_get(root, "sprites");
    if (!json_is_object(sprites))
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "this is neither an atlas, with \"frames\" and \"meta\", nor a scene with \"sprites\"");
    BLITREF_TRY(blitref_document_resolve_paths(root, path, err));
    for (void *at = json_object_iter(sprites); at; at = json_object_iter_next(sprites, at)) {
        char *name = blitref_unique_name(list->taken, json_object_iter_key(at));
        const bool added = json_object_set(list->sprites, name, json_object_iter_value(at)) == 0;
        free(name);
        if (!added)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

/* In a folder only an atlas is meant: other JSON is the game's own, or a scene that was written there. */
static blitref_status add_description(blitref_sprite_list *list, const char *path, bool named,
                                      blitref_error *err) {
    json_t *root = NULL;
    blitref_status status = blitref_json_load(path, &root, err);
    if (status != BLITREF_OK)
        return named || status == BLITREF_ERR_MEMORY ? status : BLITREF_OK;
    if (blitref_is_atlas(root))
        status = blitref_atlas_list(list, root, path, err);
    else if (named)
        status = add_scene_sprites(list, root, path, err);
    json_decref(root);
    return blitref_locate(err, status, "%s", path);
}

static blitref_status add_file(blitref_sprite_list *list, const char *path, bool named, blitref_error *err) {
    uint8_t head[16];
    const size_t size = blitref_file_head(path, head, sizeof head);
    if (blitref_is_collection(path))
        return add_archive(list, path, err);
    if (blitref_is_picture_file(path))
        return add_picture(list, path, err);
    if (blitref_meant_as_json(path, head, size))
        return add_description(list, path, named, err);
    const bool by_name = blitref_kind_by_name(path) == BLITREF_NAMED_PICTURE;
    return named || by_name ? add_picture(list, path, err) : BLITREF_OK;
}

static blitref_status visit(void *context, const char *path, blitref_error *err) {
    blitref_sprite_list *list = context;
    if (list->besides && blitref_output_check(path, list->besides, NULL) != BLITREF_OK)
        return BLITREF_OK;
    blitref_error fault;
    return skip(list, add_file(list, path, false, &fault), &fault, err);
}

blitref_status blitref_sprite_list_add(blitref_sprite_list *list, const char *path, blitref_error *err) {
    return blitref_is_folder(path) ? blitref_walk(path, visit, list, err) : add_file(list, path, true, err);
}
