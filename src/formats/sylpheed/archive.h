/* What is inside an archive. */
#ifndef BLITREF_FORMATS_SYLPHEED_ARCHIVE_H
#define BLITREF_FORMATS_SYLPHEED_ARCHIVE_H

#include "blitref/sylpheed.h"
#include "formats/container.h"

enum { BLITREF_MAX_PARTS = 16 };

typedef struct blitref_slot {
    uint32_t hash, location, size;
    uint32_t index;
} blitref_slot;

struct blitref_archive {
    blitref_container base;
    char *parts[BLITREF_MAX_PARTS]; /* NULL for a part that no entry lies in */
    blitref_slot *slots, *by_hash;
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

#endif
