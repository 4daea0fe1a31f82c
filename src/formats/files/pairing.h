/* Lists of named files, and pairing two such lists by name. */
#ifndef BLITREF_FORMATS_FILES_PAIRING_H
#define BLITREF_FORMATS_FILES_PAIRING_H

#include "base/error.h"

typedef struct blitref_named_file {
    char *name, *path;
    size_t stem; /* the length of the name without its extension */
    const struct blitref_named_file *partner;
} blitref_named_file;

/* It starts zeroed. */
typedef struct blitref_listing {
    blitref_named_file *items;
    size_t count, capacity;
} blitref_listing;

void blitref_listing_free(blitref_listing *listing);

/* Adds the files in and under `folder` that have a picture's extension, and with `videos` a video's. */
blitref_status blitref_listing_add_pictures(blitref_listing *listing, const char *folder, bool videos,
                                            blitref_error *err);

/* Sorts both lists by stem, and finds partners: those of one name, then those whose stems differ only in
 * letter case, where that leaves no choice. */
void blitref_listings_pair(blitref_listing *a, blitref_listing *b);

/* The order of those lists: letter case does not count. */
int blitref_stem_order(const blitref_named_file *a, const blitref_named_file *b);

#endif
