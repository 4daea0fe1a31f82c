/* Recovering entries' names: an archive stores none, but a guess can be tested against its hashes. */
#ifndef BLITREF_FORMATS_SYLPHEED_NAMER_H
#define BLITREF_FORMATS_SYLPHEED_NAMER_H

#include "formats/sylpheed/hash.h"

#define BLITREF_TABLES_FILE "tables.pak"

enum { BLITREF_MAX_NAME_FOLDERS = 64 };

typedef struct blitref_namer {
    blitref_slot *slots; /* of all the archives, sorted; `location` tells the archive, `index` the name */
    char ***names;
    size_t count;
    char *folders[BLITREF_MAX_NAME_FOLDERS]; /* each guess is tried behind these */
    size_t folder_count, usual_count;        /* the usual ones come first, and stay */
    iconv_t converter;
} blitref_namer;

/* The namer writes the archives' `names`. */
blitref_status blitref_namer_create(blitref_container *const *archives, size_t count, blitref_namer **namer,
                                    blitref_error *err);
void blitref_namer_free(blitref_namer *namer);

/* Takes a name, a folder that ends in a slash, or either of them behind "dat\GP_TITLE.pak+". */
blitref_status blitref_namer_offer(blitref_namer *namer, const char *guess, blitref_error *err);

/* Tries the next guesses behind the folder of `path` too. */
blitref_status blitref_namer_offer_folder(blitref_namer *namer, const char *path, blitref_error *err);

/* Offers each line of a text file, and each field of a line. */
blitref_status blitref_namer_offer_file(blitref_namer *namer, const char *path, blitref_error *err);

/* Offers the file names in the tables of tables.pak, if that lies beside the archive at `beside`.
 * What cannot be read gives no names and no failure: the first such thing is described in `fault`. */
blitref_status blitref_namer_offer_tables(blitref_namer *namer, const char *beside, blitref_error *fault,
                                          blitref_error *err);

#endif
