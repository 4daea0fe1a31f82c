/* Project Sylpheed's archives (docs/sylpheed.md). To draw what is in them none of this is needed:
 * blitref_scene_load and blitref_picture_load take an entry's path. Names are UTF-8. */
#ifndef BLITREF_SYLPHEED_H
#define BLITREF_SYLPHEED_H

#include "files.h"

enum {
    BLITREF_MAX_ENTRIES = 1 << 20, /* entries of an archive, strings of a table, resources of a layout */
    BLITREF_MAX_NAME_BYTES = 1024, /* the name of an entry or of an embedded resource */
};

/* NAME.pak with its parts NAME.p00, NAME.p01 and so on. Entries are numbered from 0, as in the index. */
typedef struct blitref_archive blitref_archive;

/* Reads the index alone. Errors name the path. */
BLITREF_API blitref_status blitref_archive_open(const char *path, blitref_archive **archive,
                                                blitref_error *err);
BLITREF_API void blitref_archive_free(blitref_archive *archive);
BLITREF_API size_t blitref_archive_count(const blitref_archive *archive);

/* Finds the entry of that name, written with either slash and in any letter case. */
BLITREF_API bool blitref_archive_find(const blitref_archive *archive, const char *name, size_t *index);

/* Reads and unpacks one entry, of at most BLITREF_MAX_FILE_BYTES, and no other. */
BLITREF_API blitref_status blitref_archive_read(const blitref_archive *archive, size_t index,
                                                blitref_entry *entry, blitref_error *err);

#endif
