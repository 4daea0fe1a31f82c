#include "formats/sylpheed/objects.h"

#include "formats/files/path.h"
#include "formats/sylpheed/assumptions.h"

#include <stdlib.h>

bool blitref_placed_is(const blitref_placed *placed, blitref_resource_kind kind) {
    return placed->resource && placed->resource->kind == kind;
}

bool blitref_placed_is_drawable(const blitref_placed *placed) {
    return blitref_placed_is(placed, BLITREF_RESOURCE_BITMAP) ||
           blitref_placed_is(placed, BLITREF_RESOURCE_LAYOUT);
}

bool blitref_placed_is_prm(const blitref_placed *placed) {
    return !blitref_placed_is_drawable(placed) && blitref_path_has_extension(placed->object->name, ".prm");
}

static blitref_status resolve(blitref_resources *resources, const blitref_resource_scope *scope, size_t index,
                              blitref_placed *p, blitref_error *err) {
    *p = (blitref_placed){&scope->layout->layout.objects[index]};
    BLITREF_TRY(blitref_resources_find(resources, scope, p->object->name, &p->resource, &p->found_by, err));
    for (const blitref_resource_scope *s = scope; s; s = s->outer)
        if (s->layout == p->resource)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s: byte %zu: the layout %s includes itself",
                                scope->layout->place, p->object->offset, p->object->name);
    return BLITREF_OK;
}

/* Each layout is counted at its first use, so the time is that of the files and not of their expansion. */
static blitref_status count_elements(blitref_resources *resources, const blitref_resource_scope *scope,
                                     int32_t depth, blitref_error *err) {
    blitref_resource *own = scope->layout;
    size_t elements = own->layout.object_count, keys = 0;
    for (size_t i = 0; i < own->layout.object_count; i++) {
        blitref_placed p;
        BLITREF_TRY(resolve(resources, scope, i, &p, err));
        if (depth > BLITREF_MAX_NESTING)
            return blitref_fail(err, BLITREF_ERR_LIMIT,
                                "%s: byte %zu: the layouts nest deeper than the limit of %d", own->place,
                                p.object->offset, BLITREF_MAX_NESTING);
        const bool nested = blitref_placed_is(&p, BLITREF_RESOURCE_LAYOUT);
        if (nested && !p.resource->elements)
            BLITREF_TRY(
                count_elements(resources, &(blitref_resource_scope){p.resource, scope}, depth + 1, err));
        elements += nested ? p.resource->elements : 0;
        keys += p.object->key_count + (nested ? p.resource->keys : 0);
        if (keys > BLITREF_MAX_KEYS)
            return blitref_fail(err, BLITREF_ERR_LIMIT,
                                "%s: byte %zu: with the nested layouts, more than the limit of %d keys",
                                own->place, p.object->offset, BLITREF_MAX_KEYS);
        if (elements > BLITREF_MAX_ELEMENTS)
            return blitref_fail(
                err, BLITREF_ERR_LIMIT,
                "%s: byte %zu: the nested layouts expand to more than the limit of %d elements", own->place,
                p.object->offset, BLITREF_MAX_ELEMENTS);
    }
    own->elements = elements;
    own->keys = keys;
    return BLITREF_OK;
}

blitref_status blitref_objects_check_nesting(blitref_resources *resources,
                                             const blitref_resource_scope *scope, blitref_error *err) {
    return count_elements(resources, scope, 1, err);
}

/* What has no known priority stays next to the object before it, whose rank is `previous`. */
static int64_t rank_of(const blitref_placed *p, const blitref_readings *assume, int64_t previous) {
    if (!blitref_placed_is_drawable(p) || blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_ORDER, "file"))
        return previous;
    const int64_t priority = blitref_placed_is(p, BLITREF_RESOURCE_LAYOUT) ? p->resource->layout.priority
                                                                           : p->resource->bitmap.priority;
    return blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_ORDER, "descending") ? -priority : priority;
}

static int compare_ranks(const void *left, const void *right) {
    const blitref_placed *a = *(blitref_placed *const *)left, *b = *(blitref_placed *const *)right;
    return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1) : (a > b) - (a < b);
}

blitref_status blitref_objects_place(blitref_resources *resources, const blitref_resource_scope *scope,
                                     const blitref_readings *assume, blitref_objects *objects,
                                     blitref_error *err) {
    const blitref_layout *layout = &scope->layout->layout;
    blitref_placed *all = calloc(layout->object_count + 1, sizeof *all);
    *objects = (blitref_objects){all, calloc(layout->object_count + 1, sizeof(blitref_placed *))};
    if (!all || !objects->in_paint_order)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < layout->object_count; i++) {
        blitref_placed *p = &all[i];
        BLITREF_TRY(resolve(resources, scope, i, p, err));
        const int32_t parent = p->object->parent;
        p->stray = parent >= 0 && ((size_t)parent >= i || layout->objects[parent].parent != -1);
        p->leader = parent >= 0 && !p->stray ? &all[parent] : NULL;
        p->rank = rank_of(p, assume, i ? p[-1].rank : 0);
        objects->in_paint_order[objects->count++] = p;
    }
    qsort(objects->in_paint_order, objects->count, sizeof(blitref_placed *), compare_ranks);
    return BLITREF_OK;
}

void blitref_objects_free(blitref_objects *objects) {
    for (size_t i = 0; i < objects->count; i++)
        free(objects->in_file_order[i].name);
    free(objects->in_file_order);
    free(objects->in_paint_order);
    *objects = (blitref_objects){0};
}
