/* Paths that may lead into an archive: "dat/GP_TITLE.pak+eng/ptscr00.prt" or "GP_TITLE.pak+12". */
#ifndef BLITREF_FORMATS_ADDRESS_H
#define BLITREF_FORMATS_ADDRESS_H

#include "formats/container.h"

#include <jansson.h>

typedef struct blitref_address {
    char *file;                   /* in the letter case that it has on the disk; it need not exist */
    blitref_container *container; /* NULL unless the path names an entry */
    size_t entry;
} blitref_address;

/* `listings` and `from` are as in blitref_path_resolve_among. Release the address after a failure too. */
blitref_status blitref_address_open(json_t *listings, const char *from, const char *path,
                                    blitref_address *address, blitref_error *err);
void blitref_address_free(blitref_address *address);

/* For an entry that was given by its number: seeks its name, also in the file `names` (may be NULL). */
blitref_status blitref_address_name(const blitref_address *address, const char *names, blitref_error *err);

/* The bytes of the file, or of the entry. Errors name it. */
blitref_status blitref_address_read(const blitref_address *address, blitref_entry *content,
                                    blitref_error *err);

/* Puts the file or the entry before the message if `status` is a failure, and returns it. */
blitref_status blitref_address_locate(const blitref_address *address, blitref_status status,
                                      blitref_error *err);

/* Opens and reads a path as the user gave it. Release both after a failure too. */
blitref_status blitref_address_fetch(const char *path, blitref_address *at, blitref_entry *content,
                                     blitref_error *err);

#endif
