/* Finding and loading what a layout's objects name: in the layout, in those around it, then beside it. */
#ifndef BLITREF_FORMATS_SYLPHEED_RESOURCES_H
#define BLITREF_FORMATS_SYLPHEED_RESOURCES_H

#include "formats/sylpheed/screen.h"

#include <jansson.h>

typedef enum blitref_resource_kind {
    BLITREF_RESOURCE_OTHER,
    BLITREF_RESOURCE_BITMAP,
    BLITREF_RESOURCE_LAYOUT,
} blitref_resource_kind;

typedef struct blitref_resource {
    blitref_resource_kind kind;
    char *place;  /* for messages */
    char *folder; /* of an entry whose name is known */
    size_t entry; /* the archive's entry that it is, or BLITREF_NO_ENTRY */
    bool loose;   /* it is the file at `place` */
    bool wrong_checksum;
    const uint8_t *data; /* NULL for a sprite that was surveyed before, or is in the scene */
    size_t size;
    blitref_entry content; /* holds `data`, unless another does */
    blitref_bitmap bitmap;
    blitref_layout layout;
    json_t *own_names;             /* of a layout: each resource's index, by its name in lower case */
    struct blitref_resource **own; /* those that were loaded */
    size_t elements, keys;         /* that a layout expands to, once they are counted */
    uint32_t sprite;               /* its id in the scene, once it has one */
} blitref_resource;

/* A layout, and the layouts that it is nested in. */
typedef struct blitref_resource_scope {
    blitref_resource *layout;
    const struct blitref_resource_scope *outer;
} blitref_resource_scope;

typedef struct blitref_resources {
    const blitref_screen_source *source;
    blitref_resource **items;
    size_t count, capacity;
    json_t *outside;  /* the index in `items` of each entry or file, by its number or path */
    json_t *listings; /* for blitref_path_resolve_among */
    size_t bytes;
    int64_t texels;
} blitref_resources;

typedef enum blitref_found_by {
    BLITREF_FOUND_OWN,     /* embedded in the layout under exactly that name: no guess */
    BLITREF_FOUND_NEAREST, /* by the assumed search */
    BLITREF_FOUND_GUESSED, /* in a language's folder, for a layout whose own folder is not known */
} blitref_found_by;

/* Loads the source's own file or entry. Release `resources` after a failure too. */
blitref_status blitref_resources_open(const blitref_screen_source *source, blitref_resources *resources,
                                      blitref_resource **root, blitref_error *err);
void blitref_resources_free(blitref_resources *resources);

/* `resource` is NULL if nothing has that name. */
blitref_status blitref_resources_find(blitref_resources *resources, const blitref_resource_scope *scope,
                                      const char *name, blitref_resource **resource,
                                      blitref_found_by *found_by, blitref_error *err);

#endif
