/* Learning what one file or entry is. */
#include "base/image.h"
#include "formats/catalog/inventory.h"
#include "formats/text/json.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Suites and receipts are JSON too. A scene that does not parse still counts, so that it is reported. */
static bool is_scene_file(const blitref_content *content) {
    const char *text = (const char *)content->data;
    if (!memmem(text, content->size, "\"blitref\"", strlen("\"blitref\"")))
        return false;
    json_t *root;
    const bool parsed = blitref_json_parse(text, content->size, &root, NULL) == BLITREF_OK;
    const bool is_scene = !parsed || (json_object_get(root, "blitref") && json_object_get(root, "size"));
    json_decref(root);
    return is_scene;
}

static blitref_status survey_picture(blitref_census_item *item, const blitref_content *content,
                                     blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_content_decode(content, &picture, err));
    item->width = picture.image.width;
    item->height = picture.image.height;
    item->palette_size = picture.indices ? picture.palette_size : 0;
    for (int32_t y = 0; y < picture.image.height; y++) {
        for (int32_t x = 0; x < picture.image.width; x++) {
            const uint8_t alpha = blitref_image_read(&picture.image, x, y).a;
            item->transparent_pixels += alpha == 0;
            item->opaque_pixels += alpha == 255;
        }
    }
    blitref_picture_free(&picture);
    return BLITREF_OK;
}

/* A format with no survey of its own counts only in a file that was asked for by name, but for scene files.
 */
static blitref_status survey_content(blitref_stock *stock, bool single, const blitref_content *content,
                                     blitref_error *err) {
    blitref_census_item *item = &stock->item;
    item->size = content->size;
    item->format = blitref_format_of(content, &item->kind);
    if (item->format && item->format->survey)
        return item->format->survey(content, single, item, &stock->names, err);
    if (!single || stock->at.container) {
        item->kind =
            item->kind == BLITREF_ITEM_SCENE && is_scene_file(content) ? item->kind : BLITREF_ITEM_OTHER;
        return BLITREF_OK;
    }
    if (item->kind == BLITREF_ITEM_FONT)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "this font is read through a scene; name it in \"fonts\"");
    if (item->kind == BLITREF_ITEM_OTHER)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "byte 0: this is not the magic of an archive, a layout, a sprite, a font, a "
                            "table, a picture or a scene file");
    return item->kind == BLITREF_ITEM_PICTURE ? survey_picture(item, content, err) : BLITREF_OK;
}

blitref_content blitref_stock_content(const blitref_inventory *inventory, size_t index,
                                      const blitref_entry *bytes) {
    blitref_stock *stock = &inventory->stock[index];
    return (blitref_content){bytes->data, bytes->size, stock->at.container ? NULL : stock->at.file,
                             &inventory->options.assume, &stock->assumed};
}

/* A file that is a scene by itself may be far larger than memory, and its format will read it. */
static bool survey_unread(blitref_stock *stock) {
    blitref_census_item *item = &stock->item;
    struct stat info;
    item->format = blitref_format_of_file(stock->at.file, &item->kind);
    item->size = stat(stock->at.file, &info) == 0 ? (size_t)info.st_size : 0;
    return item->size && item->kind == BLITREF_ITEM_SCENE && !item->format->survey;
}

blitref_status blitref_stock_survey(const blitref_inventory *inventory, size_t index, blitref_error *err) {
    blitref_stock *stock = &inventory->stock[index];
    if (inventory->single && !stock->at.container && survey_unread(stock))
        return BLITREF_OK;
    blitref_entry bytes;
    BLITREF_TRY(blitref_address_read(&stock->at, &bytes, err));
    inventory->surveyed[index].wrong_checksum = bytes.wrong_checksum;
    const blitref_content content = blitref_stock_content(inventory, index, &bytes);
    const blitref_status status = survey_content(stock, inventory->single, &content, err);
    blitref_entry_free(&bytes);
    return blitref_address_locate(&stock->at, status, err);
}
