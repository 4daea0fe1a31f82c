/* Learning what one file or entry is. */
#include "base/image.h"
#include "formats/catalog/inventory.h"
#include "formats/picture/picture.h"
#include "formats/sylpheed/magic.h"
#include "formats/text/json.h"

#include <stdlib.h>

static void append_name(blitref_buffer *names, const char *name) {
    blitref_append(names, name, strlen(name) + 1);
}

static blitref_status collect_names(const uint8_t *data, size_t size, int32_t depth, blitref_buffer *names,
                                    blitref_error *err) {
    blitref_layout layout;
    BLITREF_TRY(blitref_layout_read(data, size, &layout, err));
    for (size_t i = 0; i < layout.object_count; i++)
        append_name(names, layout.objects[i].name);
    for (size_t i = 0; i < layout.resource_count; i++) {
        const blitref_layout_resource *resource = &layout.resources[i];
        append_name(names, resource->name);
        /* A bad one gives no names, and is reported when an object asks for it. */
        if (depth < BLITREF_MAX_NESTING && blitref_is_layout(resource->file.data, resource->file.size))
            names->failed |= collect_names(resource->file.data, resource->file.size, depth + 1, names,
                                           NULL) == BLITREF_ERR_MEMORY;
    }
    blitref_layout_free(&layout);
    return names->failed ? blitref_fail_memory(err) : BLITREF_OK;
}

/* Suites and receipts are JSON too. A scene that does not parse still counts, so that it is reported. */
static bool is_scene_file(const blitref_entry *content) {
    const char *text = (const char *)content->data;
    if (!memmem(text, content->size, "\"blitref\"", strlen("\"blitref\"")))
        return false;
    json_t *root;
    const bool parsed = blitref_json_parse(text, content->size, &root, NULL) == BLITREF_OK;
    const bool is_scene = !parsed || (json_object_get(root, "blitref") && json_object_get(root, "size"));
    json_decref(root);
    return is_scene;
}

static blitref_status survey_picture(blitref_census_item *item, const blitref_entry *content,
                                     blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_decode(content->data, content->size, &picture, err));
    item->kind = BLITREF_ITEM_PICTURE;
    item->bitmap = (blitref_bitmap){.width = picture.image.width, .height = picture.image.height};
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

/* In a folder, what is not known is passed over; a file that was asked for by name is not. */
static blitref_status survey_other_file(blitref_stock *stock, bool single, const blitref_entry *content,
                                        blitref_error *err) {
    if (single && blitref_is_picture_file(stock->at.file))
        return survey_picture(&stock->item, content, err);
    if (single && !blitref_meant_as_json(stock->at.file, content->data, content->size))
        return blitref_fail_magic(
            err, "an archive, a layout, a sprite, a font, a table, a picture or a scene file");
    stock->item.kind = single || is_scene_file(content) ? BLITREF_ITEM_SCENE : BLITREF_ITEM_OTHER;
    return BLITREF_OK;
}

static blitref_status survey_content(blitref_stock *stock, bool single, const blitref_entry *content,
                                     blitref_error *err) {
    blitref_census_item *item = &stock->item;
    const uint8_t *data = content->data;
    const size_t size = item->size = content->size;
    if (blitref_is_bitmap(data, size)) {
        item->kind = BLITREF_ITEM_SPRITE;
        return blitref_bitmap_read(data, size, NULL, &item->bitmap, NULL, err);
    }
    if (blitref_is_layout(data, size)) {
        item->kind = BLITREF_ITEM_LAYOUT;
        return collect_names(data, size, 0, &stock->names, err);
    }
    if (blitref_is_font(data, size)) {
        blitref_font font;
        BLITREF_TRY(blitref_font_read(data, size, &font, err));
        item->kind = BLITREF_ITEM_FONT;
        item->rows = font.count;
        blitref_font_free(&font);
    } else if (blitref_is_table(data, size)) {
        blitref_table table;
        BLITREF_TRY(blitref_table_read(data, size, &table, err));
        item->kind = BLITREF_ITEM_TABLE;
        item->rows = table.pair_count;
        blitref_table_free(&table);
    } else if (!stock->at.archive) {
        return survey_other_file(stock, single, content, err);
    }
    return BLITREF_OK;
}

blitref_status blitref_stock_survey(blitref_stock *stock, bool single, bool *wrong_checksum,
                                    blitref_error *err) {
    blitref_entry content;
    BLITREF_TRY(blitref_address_read(&stock->at, &content, err));
    *wrong_checksum = content.wrong_checksum;
    const blitref_status status = survey_content(stock, single, &content, err);
    blitref_entry_free(&content);
    return blitref_address_locate(&stock->at, status, err);
}
