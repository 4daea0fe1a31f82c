/* Naming and searching what a census found. */
#ifndef BLITREF_FORMATS_CATALOG_CENSUS_H
#define BLITREF_FORMATS_CATALOG_CENSUS_H

#include "blitref/catalog.h"

/* "other", "bad", "layout" and so on. */
const char *blitref_item_kind_name(blitref_item_kind kind);

typedef struct blitref_hit {
    const blitref_census_item *item;
    const blitref_census_element *element; /* the end of a chain; NULL where the item's own name matched */
} blitref_hit;

typedef struct blitref_hits {
    blitref_hit *items;
    size_t count;
} blitref_hits;

/* Finds `text`, in any letter case, in the names of files, entries, elements and sprites. A group that
 * matches gives every element that it ends in. The hits borrow from the census. */
blitref_status blitref_census_find(const blitref_census *census, const char *text, blitref_hits *hits,
                                   blitref_error *err);
void blitref_hits_free(blitref_hits *hits);

#endif
