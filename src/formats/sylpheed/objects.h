/* A layout's objects, with what each names, whom it follows and when it is painted. */
#ifndef BLITREF_FORMATS_SYLPHEED_OBJECTS_H
#define BLITREF_FORMATS_SYLPHEED_OBJECTS_H

#include "formats/sylpheed/resources.h"

enum { BLITREF_LOOP_BIT = 0x08, BLITREF_FULL_STRETCH = 100 };

/* One object of one use of a layout. */
typedef struct blitref_placed {
    const blitref_layout_object *object;
    blitref_resource *resource; /* NULL: unresolved */
    blitref_found_by found_by;
    const struct blitref_placed *leader; /* its lParent */
    bool stray;                          /* its lParent is not an earlier root */
    int64_t rank;                        /* in the paint order */
    char *name;                          /* of its element: set by the caller, and freed with the rest */
    uint32_t id;                         /* of its element: set by the caller */
} blitref_placed;

typedef struct blitref_objects {
    blitref_placed *in_file_order, **in_paint_order;
    size_t count;
} blitref_objects;

bool blitref_placed_is(const blitref_placed *placed, blitref_resource_kind kind);
bool blitref_placed_is_drawable(const blitref_placed *placed);
bool blitref_placed_is_prm(const blitref_placed *placed);

/* Refuses layouts that nest too deeply, or expand to too many elements, without expanding them. */
blitref_status blitref_objects_check_nesting(blitref_resources *resources,
                                             const blitref_resource_scope *scope, blitref_error *err);

/* The objects of the scope's innermost layout. Release `objects` after a failure too. */
blitref_status blitref_objects_place(blitref_resources *resources, const blitref_resource_scope *scope,
                                     const blitref_readings *assume, blitref_objects *objects,
                                     blitref_error *err);
void blitref_objects_free(blitref_objects *objects);

#endif
