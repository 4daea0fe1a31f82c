/* The bytes of a layout: a header, objects, their keys, then embedded resources. */
#include "formats/sylpheed/magic.h"
#include "formats/sylpheed/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    NAME_BYTES = 32,
    LEAST_OBJECT_BYTES = 56,
    KEY_BYTES = 40,
    AT_RATE = 0x04,
    AT_FRAME = 0x08,
    AT_SIZE = 0x18
};

typedef struct parser {
    blitref_reader r;
    iconv_t converter;
    blitref_layout *layout;
    size_t resource_capacity;
} parser;

static blitref_status read_name(parser *p, size_t size, char **name, blitref_error *err) {
    const size_t at = p->r.pos;
    const char *bytes = (const char *)blitref_take(&p->r, size);
    BLITREF_TRY(blitref_reader_check(&p->r, "a name", err));
    const size_t length = strnlen(bytes, size);
    if (length > BLITREF_MAX_NAME_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "byte %zu: a name of %zu bytes; the limit is %d", at,
                            length, BLITREF_MAX_NAME_BYTES);
    blitref_buffer text = {0};
    const blitref_status status = blitref_convert(p->converter, bytes, length, at, &text, err);
    *name = text.data;
    return status;
}

static blitref_status read_header(blitref_reader *r, blitref_layout *layout, size_t *objects,
                                  blitref_error *err) {
    memcpy(layout->magic, r->data, BLITREF_MAGIC_BYTES);
    layout->variant = layout->magic[3] != 'C';
    layout->rate = blitref_read_u16(r);
    layout->state = blitref_read_u16(r);
    layout->frame = blitref_read_u32(r);
    layout->wait_pos = blitref_read_u16(r);
    layout->end_pos = blitref_read_u16(r);
    layout->priority = blitref_read_u32(r);
    BLITREF_TRY(blitref_reader_check(r, "the header", err));
    BLITREF_TRY(blitref_read_count(r, LEAST_OBJECT_BYTES, BLITREF_MAX_ELEMENTS, "objects", objects, err));
    layout->width = layout->variant ? BLITREF_OLD_WIDTH : blitref_read_i32(r);
    layout->height = layout->variant ? BLITREF_OLD_HEIGHT : blitref_read_i32(r);
    BLITREF_TRY(blitref_reader_check(r, "the header", err));
    if (layout->rate == 0 || layout->frame == 0)
        return blitref_fail_at(err, layout->rate ? AT_FRAME : AT_RATE, "%s is 0, on which the game faults",
                               layout->rate ? "the loop period (frame)" : "the rate");
    if (layout->width < 0 || layout->height < 0)
        return blitref_fail_at(err, AT_SIZE, "the screen is %" PRId32 "x%" PRId32, layout->width,
                               layout->height);
    return BLITREF_OK;
}

static blitref_status read_object(parser *p, blitref_layout_object *object, blitref_error *err) {
    blitref_reader *r = &p->r;
    object->offset = r->pos;
    BLITREF_TRY(read_name(p, NAME_BYTES, &object->name, err));
    const size_t at_parent = r->pos;
    object->parent = blitref_read_i32(r);
    object->master = blitref_read_i32(r);
    object->state = blitref_read_u32(r);
    object->button = blitref_read_i32(r);
    object->center_x = blitref_read_i32(r);
    object->center_y = blitref_read_i32(r);
    object->center_z = p->layout->magic[3] == '@' ? 0 : blitref_read_i32(r);
    BLITREF_TRY(blitref_reader_check(r, "an object", err));
    if (object->parent < -1 || object->parent >= (int32_t)p->layout->object_count)
        return blitref_fail_at(err, at_parent, "the parent of %s is object %" PRId32 ", of %zu", object->name,
                               object->parent, p->layout->object_count);
    return BLITREF_OK;
}

static void read_key(blitref_reader *r, blitref_layout_key *key) {
    key->pos = blitref_read_i32(r);
    key->diffuse = blitref_read_u32(r);
    key->yaw = blitref_read_i32(r);
    key->pitch = blitref_read_i32(r);
    key->roll = blitref_read_i32(r);
    key->stretch_x = blitref_read_i32(r);
    key->stretch_y = blitref_read_i32(r);
    key->sound = blitref_read_i32(r);
    key->x = blitref_read_i32(r);
    key->y = blitref_read_i32(r);
}

static blitref_status read_key_set(blitref_reader *r, const blitref_layout *layout, blitref_error *err) {
    const size_t at = r->pos, owner = blitref_read_u32(r);
    BLITREF_TRY(blitref_reader_check(r, "a key set", err));
    if (owner >= layout->object_count)
        return blitref_fail_at(err, at, "a key set's owner is object %zu, of %zu", owner,
                               layout->object_count);
    blitref_layout_object *object = &layout->objects[owner];
    size_t count;
    BLITREF_TRY(blitref_read_count(r, KEY_BYTES, BLITREF_MAX_KEYS, "keys", &count, err));
    if (count == 0)
        return BLITREF_OK;
    if (object->keys)
        return blitref_fail_at(err, at, "%s has a second set of keys", object->name);
    object->keys = malloc(count * sizeof *object->keys);
    if (!object->keys)
        return blitref_fail_memory(err);
    object->key_count = count;
    for (blitref_layout_key *key = object->keys; key < object->keys + count; key++) {
        read_key(r, key);
        if (key > object->keys && key->pos < key[-1].pos)
            return blitref_fail_at(err, r->pos - KEY_BYTES,
                                   "the keys of %s must ascend, but %" PRId32 " follows %" PRId32,
                                   object->name, key->pos, key[-1].pos);
    }
    return BLITREF_OK;
}

static blitref_status read_resources(parser *p, blitref_error *err) {
    blitref_layout *layout = p->layout;
    while (blitref_remaining(&p->r) > 0) {
        const size_t at = p->r.pos;
        const uint8_t *magic = blitref_take(&p->r, BLITREF_MAGIC_BYTES);
        BLITREF_TRY(blitref_reader_check(&p->r, "the list of resources", err));
        if (blitref_has_magic(magic, BLITREF_MAGIC_BYTES, "end "))
            break;
        if (!blitref_has_magic(magic, BLITREF_MAGIC_BYTES, "opt "))
            return blitref_fail_at(err, at, "%s", "expected \"opt \" or \"end \"");
        if (layout->resource_count == BLITREF_MAX_ENTRIES)
            return blitref_fail(err, BLITREF_ERR_LIMIT, "byte %zu: more than %d resources", at,
                                BLITREF_MAX_ENTRIES);
        BLITREF_TRY(
            BLITREF_RESERVE(layout->resources, p->resource_capacity, layout->resource_count + 1, err));
        blitref_layout_resource *resource = &layout->resources[layout->resource_count++];
        *resource = (blitref_layout_resource){0};
        BLITREF_TRY(read_name(p, blitref_read_u32(&p->r), &resource->name, err));
        resource->file = blitref_read_embedded(&p->r);
        BLITREF_TRY(blitref_reader_check(&p->r, resource->name, err));
    }
    return BLITREF_OK;
}

static blitref_status read_layout(parser *p, blitref_error *err) {
    blitref_layout *layout = p->layout;
    size_t count;
    BLITREF_TRY(read_header(&p->r, layout, &count, err));
    layout->objects = calloc(count + 1, sizeof *layout->objects);
    if (!layout->objects)
        return blitref_fail_memory(err);
    layout->object_count = count;
    for (size_t i = 0; i < count; i++)
        BLITREF_TRY(read_object(p, &layout->objects[i], err));
    for (size_t i = 0; i < count; i++)
        BLITREF_TRY(read_key_set(&p->r, layout, err));
    return read_resources(p, err);
}

blitref_status blitref_layout_read(const uint8_t *data, size_t size, blitref_layout *layout,
                                   blitref_error *err) {
    *layout = (blitref_layout){0};
    if (!blitref_is_layout(data, size))
        return blitref_fail_magic(err, "a layout");
    parser p = {.r = {data, size, BLITREF_MAGIC_BYTES, .big_endian = true}, .layout = layout};
    BLITREF_TRY(blitref_converter_open("UTF-8", BLITREF_GAME_TEXT, &p.converter, err));
    const blitref_status status = read_layout(&p, err);
    iconv_close(p.converter);
    if (status != BLITREF_OK)
        blitref_layout_free(layout);
    return status;
}

void blitref_layout_free(blitref_layout *layout) {
    if (!layout)
        return;
    for (size_t i = 0; i < layout->object_count; i++) {
        free(layout->objects[i].name);
        free(layout->objects[i].keys);
    }
    for (size_t i = 0; i < layout->resource_count; i++)
        free(layout->resources[i].name);
    free(layout->objects);
    free(layout->resources);
    *layout = (blitref_layout){0};
}
