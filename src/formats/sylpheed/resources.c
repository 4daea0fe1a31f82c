#include "formats/sylpheed/resources.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/unique.h"
#include "formats/files/walk.h"
#include "formats/sylpheed/hash.h"
#include "formats/sylpheed/magic.h"

#include <stdlib.h>

static blitref_status add(blitref_resources *resources, char *place, blitref_resource **resource,
                          blitref_error *err) {
    const bool room =
        BLITREF_RESERVE(resources->items, resources->capacity, resources->count + 1, err) == BLITREF_OK;
    *resource = room && place ? calloc(1, sizeof **resource) : NULL;
    if (!*resource) {
        free(place);
        return blitref_fail_memory(err);
    }
    **resource = (blitref_resource){.place = place, .entry = BLITREF_NO_ENTRY};
    resources->items[resources->count++] = *resource;
    return BLITREF_OK;
}

static blitref_status index_own_names(blitref_resource *resource, blitref_error *err) {
    const blitref_layout *layout = &resource->layout;
    resource->own_names = json_object();
    resource->own = calloc(layout->resource_count + 1, sizeof(blitref_resource *));
    bool stored = resource->own_names && resource->own;
    for (size_t i = layout->resource_count; stored && i-- > 0;) { /* so that the first of a name stays */
        char *key = blitref_name_fold(layout->resources[i].name);
        stored = json_object_set_new_nocheck(resource->own_names, key, json_integer((json_int_t)i)) == 0;
        free(key);
    }
    return stored ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status parse(blitref_resources *resources, blitref_resource *resource, const uint8_t *data,
                            size_t size, blitref_error *err) {
    blitref_status status = BLITREF_OK;
    resource->data = data;
    resource->size = size;
    if (blitref_is_bitmap(data, size)) {
        resource->kind = BLITREF_RESOURCE_BITMAP;
        status = blitref_bitmap_read(data, size, NULL, &resource->bitmap, NULL, err);
        /* A few bytes can ask for a large picture, so they are counted before any is decoded. */
        resources->texels += (int64_t)resource->bitmap.width * resource->bitmap.height;
        if (status == BLITREF_OK && resources->texels > BLITREF_MAX_SCENE_TEXELS)
            status = blitref_fail(err, BLITREF_ERR_LIMIT,
                                  "the screen's sprites hold more than the limit of %d texels",
                                  BLITREF_MAX_SCENE_TEXELS);
    } else if (blitref_is_layout(data, size)) {
        resource->kind = BLITREF_RESOURCE_LAYOUT;
        status = blitref_layout_read(data, size, &resource->layout, err);
        if (status == BLITREF_OK)
            status = index_own_names(resource, err);
    }
    return blitref_locate(err, status, "%s", resource->place);
}

static blitref_status read_content(const blitref_container *archive, blitref_resource *resource,
                                   blitref_error *err) {
    if (archive) {
        const blitref_status status = archive->type->read(archive, resource->entry, &resource->content, err);
        return blitref_locate(err, status, "%s", resource->place);
    }
    blitref_buffer file;
    BLITREF_TRY(blitref_file_read(resource->place, BLITREF_MAX_FILE_BYTES, &file, err));
    resource->content = (blitref_entry){(uint8_t *)file.data, file.size};
    return BLITREF_OK;
}

/* `content` may be NULL. */
static blitref_status load(blitref_resources *resources, blitref_resource *resource,
                           const blitref_entry *content, blitref_error *err) {
    const blitref_screen_source *source = resources->source;
    const blitref_surveyed *surveyed = source->surveyed ? &source->surveyed[resource->entry] : NULL;
    if (surveyed && surveyed->sprite && surveyed->sprite->format == &blitref_sylpheed_format) {
        resource->kind = BLITREF_RESOURCE_BITMAP;
        resource->bitmap = ((const blitref_sylpheed_details *)surveyed->sprite->details)->bitmap;
        resource->wrong_checksum = surveyed->wrong_checksum;
        return BLITREF_OK;
    }
    if (!content) {
        BLITREF_TRY(read_content(source->container, resource, err));
        content = &resource->content;
    }
    resources->bytes += content->size;
    if (resources->bytes > BLITREF_MAX_FILE_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "%s: the screen's files hold more than the limit of %d MiB", resource->place,
                            BLITREF_MAX_FILE_BYTES >> 20);
    resource->wrong_checksum = content->wrong_checksum;
    return parse(resources, resource, content->data, content->size, err);
}

/* An entry or a loose file, loaded once. Takes over `place`. `name` is the entry's, where that is known. */
static blitref_status outside(blitref_resources *resources, char *place, size_t entry, const char *name,
                              blitref_resource **resource, blitref_error *err) {
    char number[24];
    snprintf(number, sizeof number, "%zu", entry);
    const char *key = entry == BLITREF_NO_ENTRY ? place : number;
    const json_t *known = json_object_get(resources->outside, key);
    if (known) {
        free(place);
        *resource = resources->items[json_integer_value(known)];
        return BLITREF_OK;
    }
    const size_t index = resources->count;
    BLITREF_TRY(add(resources, place, resource, err));
    (*resource)->entry = entry;
    (*resource)->loose = entry == BLITREF_NO_ENTRY;
    (*resource)->folder = name ? strndup(name, (size_t)(blitref_path_name(name) - name)) : NULL;
    if ((name && !(*resource)->folder) ||
        json_object_set_new_nocheck(resources->outside, key, json_integer((json_int_t)index)) != 0)
        return blitref_fail_memory(err);
    return load(resources, *resource, index == 0 ? resources->source->content : NULL, err);
}

blitref_status blitref_resources_open(const blitref_screen_source *source, blitref_resources *resources,
                                      blitref_resource **root, blitref_error *err) {
    *resources = (blitref_resources){.source = source, .outside = json_object(), .listings = json_object()};
    if (!source->container)
        return outside(resources, strdup(source->path ? source->path : "layout"), BLITREF_NO_ENTRY, NULL,
                       root, err);
    return outside(resources, blitref_entry_path(source->container, source->entry), source->entry,
                   source->container->names[source->entry], root, err);
}

void blitref_resources_free(blitref_resources *resources) {
    for (size_t i = 0; i < resources->count; i++) {
        blitref_resource *resource = resources->items[i];
        blitref_entry_free(&resource->content);
        blitref_layout_free(&resource->layout);
        json_decref(resource->own_names);
        free(resource->own);
        free(resource->place);
        free(resource->folder);
        free(resource);
    }
    free(resources->items);
    json_decref(resources->outside);
    json_decref(resources->listings);
    *resources = (blitref_resources){0};
}

static blitref_status embedded(blitref_resources *resources, blitref_resource *holder, size_t index,
                               blitref_resource **resource, blitref_error *err) {
    *resource = holder->own[index];
    if (*resource)
        return BLITREF_OK;
    const blitref_layout_resource *own = &holder->layout.resources[index];
    BLITREF_TRY(add(resources,
                    blitref_format("%.400s: %s (from byte %zu)", holder->place, own->name, own->file.offset),
                    resource, err));
    holder->own[index] = *resource;
    return parse(resources, *resource, own->file.data, own->file.size, err);
}

static blitref_status find_entry(blitref_resources *resources, const char *folder, const char *name,
                                 blitref_resource **resource, blitref_error *err) {
    const blitref_archive *archive = blitref_archive_of(resources->source);
    char *full = blitref_entry_name(folder, name);
    size_t entry;
    blitref_status status = full ? BLITREF_OK : blitref_fail_memory(err);
    if (full && blitref_archive_find(archive, full, &entry))
        status =
            outside(resources, blitref_format("%s+%s", archive->base.path, full), entry, full, resource, err);
    free(full);
    return status;
}

static blitref_status find_in_archive(blitref_resources *resources, const blitref_resource_scope *scope,
                                      const char *name, blitref_resource **resource,
                                      blitref_found_by *found_by, blitref_error *err) {
    for (const blitref_resource_scope *s = scope; s && !*resource; s = s->outer)
        if (s->layout->folder)
            BLITREF_TRY(find_entry(resources, s->layout->folder, name, resource, err));
    const bool folder_known = resources->items[0]->folder != NULL;
    for (const char *const *folder = blitref_usual_folders; *folder && !*resource; folder++) {
        if (**folder && folder_known)
            break;
        *found_by = **folder ? BLITREF_FOUND_GUESSED : BLITREF_FOUND_NEAREST;
        BLITREF_TRY(find_entry(resources, *folder, name, resource, err));
    }
    return BLITREF_OK;
}

/* For a layout that was taken out of its archive. A stored name is not followed out of the layout's folder.
 */
static blitref_status find_beside(blitref_resources *resources, const blitref_resource_scope *scope,
                                  const char *name, blitref_resource **resource, blitref_error *err) {
    if (!resources->source->path || strspn(name, "/\\") || strstr(name, ".."))
        return BLITREF_OK;
    for (const blitref_resource_scope *s = scope; s; s = s->outer) {
        if (!s->layout->loose)
            continue;
        char *path;
        BLITREF_TRY(blitref_path_resolve_among(resources->listings, s->layout->place, name, &path, err));
        if (blitref_is_plain_file(path))
            return outside(resources, path, BLITREF_NO_ENTRY, NULL, resource, err);
        free(path);
    }
    return BLITREF_OK;
}

blitref_status blitref_resources_find(blitref_resources *resources, const blitref_resource_scope *scope,
                                      const char *name, blitref_resource **resource,
                                      blitref_found_by *found_by, blitref_error *err) {
    *resource = NULL;
    *found_by = BLITREF_FOUND_NEAREST;
    char *key = blitref_name_fold(name);
    if (!key)
        return blitref_fail_memory(err);
    const blitref_resource_scope *holder = scope;
    const json_t *own = NULL;
    while (holder && !(own = json_object_get(holder->layout->own_names, key)))
        holder = holder->outer;
    free(key);
    if (!holder)
        return blitref_archive_of(resources->source)
                   ? find_in_archive(resources, scope, name, resource, found_by, err)
                   : find_beside(resources, scope, name, resource, err);
    const size_t index = (size_t)json_integer_value(own);
    if (holder == scope && strcmp(holder->layout->layout.resources[index].name, name) == 0)
        *found_by = BLITREF_FOUND_OWN;
    return embedded(resources, holder->layout, index, resource, err);
}
