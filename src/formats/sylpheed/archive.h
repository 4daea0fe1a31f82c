/* What is inside an archive. */
#ifndef BLITREF_FORMATS_SYLPHEED_ARCHIVE_H
#define BLITREF_FORMATS_SYLPHEED_ARCHIVE_H

#include "base/error.h"
#include "blitref/sylpheed.h"

enum { BLITREF_MAX_PARTS = 16 };

typedef struct blitref_slot {
    uint32_t hash, location, size;
    uint32_t index;
} blitref_slot;

struct blitref_archive {
    char *path;
    char *parts[BLITREF_MAX_PARTS]; /* NULL for a part that no entry lies in */
    blitref_slot *slots, *by_hash;
    char **names; /* NULL where none was recovered; with forward slashes */
    size_t count;
    blitref_error tables_fault; /* the first in the tables.pak that names were sought in */
};

/* Fills `slots`, `by_hash` and `count` from the bytes of the index. */
blitref_status blitref_index_read(const uint8_t *data, size_t size, blitref_archive *archive,
                                  blitref_error *err);

/* Replaces a Z1 entry by its content, and leaves any other as it is. */
blitref_status blitref_entry_unpack(blitref_entry *entry, blitref_error *err);

/* Sorts by hash, then by index. */
void blitref_slots_sort(blitref_slot *slots, size_t count);

/* The first of the sorted slots that has `hash`, or NULL. */
const blitref_slot *blitref_slots_find(const blitref_slot *slots, size_t count, uint32_t hash);

/* "GP_TITLE.pak+eng/ptscr00.prt", or "GP_TITLE.pak+12" for an entry with no name. NULL without memory. */
char *blitref_entry_path(const blitref_archive *archive, size_t index);

#endif
