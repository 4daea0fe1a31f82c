/* The "sprites" of a scene file. Each picture is decoded once, however many sprites are cut from it, and
 * only so many texels are held at a time. */
#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/direct3d/dds.h"
#include "formats/direct3d/dds_extras.h"
#include "formats/picture/picture.h"
#include "formats/scene_file/read.h"
#include "scene/scene.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A few bytes can ask for a large picture. So a scene that may hold more than TRUSTED_TEXELS is measured by
 * its files' headers before more is decoded; a smaller one is spared reading them twice. */
enum { BATCH_TEXELS = 1 << 23, TRUSTED_TEXELS = 1 << 25 };

static const char *const sprite_fields[] = {"file",    "rect",          "blend",  "premultiply", "key",
                                            "palette", "palette_alpha", "format", "bleed",       "mipmaps",
                                            NULL};

/* One picture file, and the names of the sprites that use it. */
typedef struct sheet {
    const char *written;
    const json_t *sprite_names;
    blitref_address at;
    blitref_readings assumed;
    blitref_picture picture;
    blitref_dds_extras *extras; /* NULL unless it is a DDS file */
} sheet;

/* The sheets that are not in the scene yet. */
typedef struct batch {
    const blitref_scene_reader *reader;
    sheet *sheets;
    size_t count;
    atomic_int_least64_t texels; /* decoded for this batch; once it is full, the rest wait for the next */
    atomic_int_least64_t most;   /* that the sprites read so far can hold */
    bool measured;
    json_t *listings;
} batch;

static bool is_decoded(const sheet *s) {
    return s->picture.image.pixels != NULL;
}

static blitref_node sprite_node(const blitref_scene_reader *reader, const sheet *from, size_t i) {
    return blitref_node_field(&reader->sprites, json_string_value(json_array_get(from->sprite_names, i)));
}

static bool must_measure(const batch *b) {
    return !b->measured && b->most > TRUSTED_TEXELS;
}

static blitref_status read_sheet(const batch *b, sheet *s, blitref_entry *content, blitref_error *err) {
    blitref_address_free(&s->at);
    BLITREF_TRY(blitref_address_open(b->listings, b->reader->path, s->written, &s->at, err));
    return blitref_address_read(&s->at, content, err);
}

static blitref_status read_extras(const blitref_scene_reader *reader, sheet *s, const blitref_entry *content,
                                  blitref_error *err) {
    if (!blitref_dds_pixels(content->data, content->size))
        return BLITREF_OK;
    bool mipmaps = reader->mipmaps;
    for (size_t i = 0; i < json_array_size(s->sprite_names); i++)
        mipmaps |= json_is_true(json_object_get(sprite_node(reader, s, i).value, "mipmaps"));
    s->extras = calloc(1, sizeof *s->extras);
    return s->extras
               ? blitref_dds_extras_read(content->data, content->size, &s->picture, mipmaps, s->extras, err)
               : blitref_fail_memory(err);
}

static blitref_status decode_sheet(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    batch *b = context;
    sheet *s = &b->sheets[index];
    if (is_decoded(s) || must_measure(b) || (index > 0 && b->texels >= BATCH_TEXELS))
        return BLITREF_OK;
    blitref_entry content = {0};
    blitref_status status = read_sheet(b, s, &content, err);
    b->most += blitref_picture_pixels(content.data, content.size) * (int64_t)json_array_size(s->sprite_names);
    if (status == BLITREF_OK && !must_measure(b)) {
        status = blitref_sheet_decode(
            &(blitref_content){content.data, content.size, NULL, &b->reader->scene->desc.assume, &s->assumed},
            &s->picture, err);
        if (status == BLITREF_OK)
            status = read_extras(b->reader, s, &content, err);
        blitref_address_locate(&s->at, status, err);
    }
    blitref_entry_free(&content);
    b->texels += (int64_t)s->picture.image.width * s->picture.image.height;
    const blitref_node sprite = sprite_node(b->reader, s, 0), file = blitref_node_field(&sprite, "file");
    return blitref_node_locate(&file, status, err);
}

static blitref_status read_key(const blitref_node *sprite, const blitref_picture *picture,
                               blitref_color_key *key, blitref_error *err) {
    const blitref_node node = blitref_node_field(sprite, "key");
    BLITREF_TRY(blitref_read_raw_key(&node, picture, key, err));
    if (!node.value || key->kind)
        return BLITREF_OK;
    if (json_is_number(node.value) != (picture->indices != NULL))
        return blitref_node_expected(&node,
                                     picture->indices
                                         ? "a palette index, since the picture is indexed"
                                         : "a colour as \"#rrggbb\", since the picture has no palette",
                                     err);
    int64_t index = 0;
    blitref_color color = {0};
    BLITREF_TRY(picture->indices ? blitref_node_integer(&node, 0, picture->palette_size - 1, &index, err)
                                 : blitref_node_color(&node, &color, err));
    *key = picture->indices ? (blitref_color_key){BLITREF_KEY_INDEX, (uint32_t)index}
                            : (blitref_color_key){BLITREF_KEY_COLOR, blitref_color_rgb(color)};
    return BLITREF_OK;
}

blitref_status blitref_read_rect(const blitref_node *owner, blitref_box *rect, blitref_error *err) {
    int64_t numbers[4] = {rect->x, rect->y, rect->width, rect->height};
    BLITREF_TRY(BLITREF_FIELD(integers, owner, "rect", 4, 0, BLITREF_MAX_SIDE, numbers, err));
    *rect = (blitref_box){(int32_t)numbers[0], (int32_t)numbers[1], (int32_t)numbers[2], (int32_t)numbers[3]};
    if (blitref_node_has(owner, "rect") && blitref_box_empty(*rect))
        return blitref_node_fail(owner, err, "the rect is empty");
    return BLITREF_OK;
}

blitref_status blitref_read_look(const blitref_scene_reader *reader, const blitref_node *owner,
                                 const blitref_picture *picture, blitref_sprite_desc *desc,
                                 blitref_error *err) {
    desc->texture = (blitref_texture_desc){picture, blitref_image_box(&picture->image),
                                           .generate_mipmaps = reader->mipmaps};
    desc->bleed = reader->bleed;
    BLITREF_TRY(BLITREF_FIELD(bool, owner, "bleed", &desc->bleed, err));
    BLITREF_TRY(BLITREF_FIELD(bool, owner, "mipmaps", &desc->texture.generate_mipmaps, err));
    BLITREF_TRY(read_key(owner, picture, &desc->texture.key, err));
    return blitref_read_blend(owner, &desc->blend, err);
}

static blitref_status add_sources(blitref_scene *scene, const blitref_address *at, blitref_error *err) {
    return at->container ? blitref_container_add_sources(at->container, scene, err)
                         : blitref_scene_add_source(scene, at->file, err);
}

blitref_status blitref_add_assumed(blitref_scene *scene, const blitref_readings *assumed,
                                   blitref_error *err) {
    for (blitref_assumption_id id = 0; id < BLITREF_NO_ASSUMPTION; id++) {
        if (!assumed->chosen[id])
            continue;
        const blitref_caveat caveat = blitref_assumed(assumed, id, 0);
        BLITREF_TRY(blitref_scene_add_caveat(scene, &caveat, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_read_source(const blitref_scene_reader *reader, const char *from, const char *written,
                                   blitref_address *at, blitref_entry *content, blitref_error *err) {
    BLITREF_TRY(blitref_address_open(NULL, from, written, at, err));
    BLITREF_TRY(blitref_address_read(at, content, err));
    return add_sources(reader->scene, at, err);
}

blitref_status blitref_count_texels(blitref_scene *scene, int64_t texels, blitref_error *err) {
    scene->texel_count += texels;
    if (scene->texel_count > BLITREF_MAX_SCENE_TEXELS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the pictures hold more than the limit of %d texels",
                            BLITREF_MAX_SCENE_TEXELS);
    return BLITREF_OK;
}

blitref_status blitref_read_picture(const blitref_scene_reader *reader, const blitref_entry *content,
                                    blitref_picture *picture, blitref_error *err) {
    BLITREF_TRY(
        blitref_count_texels(reader->scene, blitref_picture_pixels(content->data, content->size), err));
    blitref_readings assumed = {0};
    BLITREF_TRY(blitref_content_decode(
        &(blitref_content){content->data, content->size, NULL, &reader->scene->desc.assume, &assumed},
        picture, err));
    return blitref_add_assumed(reader->scene, &assumed, err);
}

/* `textures` maps, for each variant of the texels, what sets a texture of this picture apart to the first
 * sprite that has it. */
static blitref_status add_sprite(const blitref_scene_reader *reader, const blitref_node *node,
                                 const sheet *from, const blitref_sprite_texels *texels, json_t *textures,
                                 blitref_error *err) {
    blitref_sprite_desc desc = {.name = node->field};
    BLITREF_TRY(blitref_read_look(reader, node, texels->picture, &desc, err));
    BLITREF_TRY(blitref_read_rect(node, &desc.texture.rect, err));
    if (!json_object_get(textures, texels->variant))
        json_object_set_new(textures, texels->variant, json_object());
    textures = json_object_get(textures, texels->variant);
    const blitref_box whole = blitref_image_box(&texels->picture->image),
                      rect = desc.bleed ? whole : desc.texture.rect;
    char identity[80];
    snprintf(identity, sizeof identity, "%d %d %d %d %u %u %d", rect.x, rect.y, rect.width, rect.height,
             desc.texture.key.kind, desc.texture.key.value, desc.texture.generate_mipmaps);
    if (from->extras && texels->picture == &from->picture)
        blitref_dds_extras_apply(from->extras, blitref_box_area(rect) == blitref_box_area(whole),
                                 &desc.texture);
    desc.same_texture_as = (uint32_t)json_integer_value(json_object_get(textures, identity));
    uint32_t id = 0;
    BLITREF_TRY(blitref_node_locate(node, blitref_scene_add_sprite(reader->scene, &desc, &id, err), err));
    if (json_object_set_new(reader->sprite_ids, desc.name, json_integer(id)) != 0 ||
        (!desc.same_texture_as && json_object_set_new(textures, identity, json_integer(id)) != 0))
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

static blitref_status add_sprites_of(const blitref_scene_reader *reader, const sheet *from,
                                     blitref_error *err) {
    json_t *textures = json_object();
    blitref_sprite_texels texels = {0};
    blitref_status status = add_sources(reader->scene, &from->at, err);
    if (status == BLITREF_OK)
        status = blitref_add_assumed(reader->scene, &from->assumed, err);
    for (size_t i = 0; status == BLITREF_OK && i < json_array_size(from->sprite_names); i++) {
        const blitref_node node = sprite_node(reader, from, i);
        status = blitref_read_texels(reader, &node, &from->picture, &texels, err);
        if (status == BLITREF_OK)
            status = add_sprite(reader, &node, from, &texels, textures, err);
    }
    free(texels.variant);
    blitref_picture_free(&texels.own);
    json_decref(textures);
    return status;
}

static void free_sheet(sheet *s) {
    if (s->extras)
        blitref_dds_extras_free(s->extras);
    free(s->extras);
    blitref_picture_free(&s->picture);
    blitref_address_free(&s->at);
}

/* The texels in the different cuts of a picture, or in the picture itself if that is more. */
static int64_t texels_of(const batch *b, const sheet *s, int64_t whole) {
    json_t *cuts = json_object();
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(s->sprite_names); i++) {
        const blitref_node sprite = sprite_node(b->reader, s, i);
        int64_t rect[4] = {0};
        BLITREF_FIELD(integers, &sprite, "rect", 4, 0, BLITREF_MAX_SIDE, rect, NULL);
        json_t *cut =
            json_pack("[O? O?]", json_object_get(sprite.value, "rect"), json_object_get(sprite.value, "key"));
        char *text = json_dumps(cut, JSON_COMPACT);
        if (text && !json_object_get(cuts, text) && json_object_set_new(cuts, text, json_true()) == 0)
            sum += rect[2] && rect[2] * rect[3] < whole ? rect[2] * rect[3] : whole;
        free(text);
        json_decref(cut);
    }
    json_decref(cuts);
    return sum > whole ? sum : whole;
}

/* A bad file counts for nothing here, and is reported in its turn. */
static blitref_status measure(batch *b, blitref_error *err) {
    b->measured = true;
    int64_t texels = b->reader->scene->texel_count;
    for (sheet *s = b->sheets; s < b->sheets + b->count; s++) {
        blitref_entry content = {0};
        if (read_sheet(b, s, &content, NULL) == BLITREF_OK)
            texels += texels_of(b, s, blitref_picture_pixels(content.data, content.size));
        blitref_entry_free(&content);
        if (texels > BLITREF_MAX_SCENE_TEXELS)
            return blitref_fail(
                err, BLITREF_ERR_LIMIT,
                "sprites: with \"%.200s\", the pictures hold more than the limit of %d texels", s->written,
                BLITREF_MAX_SCENE_TEXELS);
    }
    return BLITREF_OK;
}

static blitref_status load_batch(batch *b, int32_t threads, blitref_error *err) {
    b->texels = 0;
    BLITREF_TRY(blitref_parallel_for(b->count, threads, decode_sheet, b, NULL, err));
    if (must_measure(b))
        BLITREF_TRY(measure(b, err));
    for (; b->count && is_decoded(b->sheets); b->sheets++, b->count--) {
        BLITREF_TRY(add_sprites_of(b->reader, b->sheets, err));
        free_sheet(b->sheets);
    }
    return BLITREF_OK;
}

static blitref_status load_files(const blitref_scene_reader *reader, json_t *files, int32_t threads,
                                 blitref_error *err) {
    sheet *sheets = calloc(json_object_size(files) + 1, sizeof *sheets);
    if (!sheets)
        return blitref_fail_memory(err);
    batch b = {reader, sheets, .listings = json_object()};
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
        sheets[b.count++] = (sheet){json_object_iter_key(at), json_object_iter_value(at)};
    blitref_status status = BLITREF_OK;
    while (b.count && status == BLITREF_OK)
        status = load_batch(&b, threads, err);
    for (size_t i = 0; i < b.count; i++)
        free_sheet(&b.sheets[i]);
    free(sheets);
    json_decref(b.listings);
    return status;
}

/* Fills `files`: for each file as written, the names of its sprites. */
static blitref_status group_by_file(const blitref_node *sprites, json_t *files, blitref_error *err) {
    for (void *at = json_object_iter(sprites->value); at; at = json_object_iter_next(sprites->value, at)) {
        const blitref_node sprite = blitref_node_field(sprites, json_object_iter_key(at));
        const char *file = "";
        BLITREF_TRY(blitref_node_object(&sprite, sprite_fields, err));
        BLITREF_TRY(blitref_node_require(&sprite, "file", err));
        BLITREF_TRY(BLITREF_FIELD(string, &sprite, "file", &file, err));
        if (!json_object_get(files, file))
            json_object_set_new(files, file, json_array());
        if (json_array_append_new(json_object_get(files, file), json_string(sprite.field)) != 0)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

blitref_status blitref_read_sprites(blitref_scene_reader *reader, blitref_error *err) {
    if (reader->sprites.value && !json_is_object(reader->sprites.value))
        return blitref_node_expected(&reader->sprites, "an object with a field for each sprite", err);
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&reader->options->engine, &engine, err));
    json_t *files = json_object();
    blitref_status status = group_by_file(&reader->sprites, files, err);
    if (status == BLITREF_OK)
        status = load_files(reader, files, engine.threads, err);
    json_decref(files);
    return status;
}
