#include "formats/sylpheed/format.h"

#include "formats/sylpheed/assumptions.h"
#include "formats/sylpheed/magic.h"
#include "formats/sylpheed/rules.h"
#include "formats/sylpheed/screen.h"

#include <stdlib.h>

static blitref_item_kind recognise(const blitref_content *content) {
    const uint8_t *data = content->data;
    const size_t size = content->size;
    return blitref_is_bitmap(data, size)   ? BLITREF_ITEM_SPRITE
           : blitref_is_layout(data, size) ? BLITREF_ITEM_LAYOUT
           : blitref_is_font(data, size)   ? BLITREF_ITEM_FONT
           : blitref_is_table(data, size)  ? BLITREF_ITEM_TABLE
                                           : BLITREF_ITEM_OTHER;
}

static int64_t count_pixels(const uint8_t *data, size_t size) {
    blitref_bitmap bitmap;
    return blitref_bitmap_read(data, size, NULL, &bitmap, NULL, NULL) == BLITREF_OK
               ? (int64_t)bitmap.width * bitmap.height
               : 0;
}

void blitref_bitmap_assumes(const blitref_content *content, const blitref_bitmap *bitmap) {
    if (bitmap->widened)
        blitref_content_assumes(content, blitref_sylpheed_id(BLITREF_SYLPHEED_WIDENING));
    if (bitmap->variant)
        blitref_content_assumes(content, blitref_sylpheed_id(BLITREF_SYLPHEED_VARIANTS));
}

static blitref_status decode(const blitref_content *content, blitref_picture *picture, blitref_error *err) {
    blitref_bitmap bitmap;
    BLITREF_TRY(blitref_bitmap_read(content->data, content->size, content->assume, &bitmap, picture, err));
    blitref_bitmap_assumes(content, &bitmap);
    return BLITREF_OK;
}

static void append_name(blitref_buffer *names, const char *name) {
    blitref_append(names, name, strlen(name) + 1);
}

static void collect_names(const blitref_layout *layout, int32_t depth, blitref_buffer *names) {
    for (size_t i = 0; i < layout->object_count; i++)
        append_name(names, layout->objects[i].name);
    for (size_t i = 0; i < layout->resource_count; i++) {
        const blitref_embedded *file = &layout->resources[i].file;
        append_name(names, layout->resources[i].name);
        if (depth == BLITREF_MAX_NESTING || !blitref_is_layout(file->data, file->size))
            continue;
        /* A bad one gives no names, and is reported when an object asks for it. */
        blitref_layout inner;
        const blitref_status status = blitref_layout_read(file->data, file->size, &inner, NULL);
        names->failed |= status == BLITREF_ERR_MEMORY;
        if (status == BLITREF_OK) {
            collect_names(&inner, depth + 1, names);
            blitref_layout_free(&inner);
        }
    }
}

static void free_details(void *context) {
    blitref_sylpheed_details *details = context;
    blitref_layout_free(&details->layout);
    blitref_font_free(&details->font);
    blitref_table_free(&details->table);
    free(details);
}

static blitref_status read_details(const blitref_content *content, blitref_item_kind kind,
                                   blitref_sylpheed_details *details, blitref_error *err) {
    const uint8_t *data = content->data;
    const size_t size = content->size;
    return kind == BLITREF_ITEM_SPRITE   ? blitref_bitmap_read(data, size, NULL, &details->bitmap, NULL, err)
           : kind == BLITREF_ITEM_LAYOUT ? blitref_layout_read(data, size, &details->layout, err)
           : kind == BLITREF_ITEM_FONT   ? blitref_font_read(data, size, &details->font, err)
                                         : blitref_table_read(data, size, &details->table, err);
}

static blitref_status survey(const blitref_content *content, bool alone, blitref_census_item *item,
                             blitref_buffer *names, blitref_error *err) {
    blitref_sylpheed_details *details = calloc(1, sizeof *details);
    if (!details)
        return blitref_fail_memory(err);
    const blitref_status status = read_details(content, item->kind, details, err);
    if (status != BLITREF_OK) {
        free(details);
        return status;
    }
    item->width = details->bitmap.width;
    item->height = details->bitmap.height;
    item->additive = details->bitmap.additive;
    item->rows = details->font.count + details->table.pair_count;
    if (details->bitmap.variant)
        blitref_content_assumes(content, blitref_sylpheed_id(BLITREF_SYLPHEED_VARIANTS));
    collect_names(&details->layout, 0, names);
    if (alone || item->kind == BLITREF_ITEM_SPRITE)
        item->details = details;
    else
        free_details(details);
    return names->failed ? blitref_fail_memory(err) : BLITREF_OK;
}

const blitref_format_row blitref_sylpheed_format = {
    .recognise = recognise,
    .pixels = count_pixels,
    .decode = decode,
    .read_font = blitref_sylpheed_font,
    .open = blitref_screen_build,
    .survey = survey,
    .free_details = free_details,
    .fields = blitref_sylpheed_fields,
    .describe = blitref_sylpheed_describe,
    .container = &blitref_sylpheed_container,
    .rules = &blitref_sylpheed_rules,
    .assumptions = blitref_sylpheed_assumptions,
    .assumption_count = BLITREF_SYLPHEED_ASSUMPTIONS,
};
