/* An archive of any format: a file with entries, which are numbered from 0 and may have names. */
#ifndef BLITREF_FORMATS_CONTAINER_H
#define BLITREF_FORMATS_CONTAINER_H

#include "base/array.h"
#include "blitref/files.h"

/* A format's own archive starts with this. */
typedef struct blitref_container {
    const struct blitref_container_type *type;
    char *path;
    char **names; /* NULL where none is known; with forward slashes */
    size_t count;
    char **parts; /* the other files that hold its entries; some may be NULL */
    size_t part_count;
    blitref_error naming_fault; /* what kept names from being found */
} blitref_container;

/* The names that one file or entry uses, each ended by a NUL. */
typedef struct blitref_mention {
    const blitref_container *container; /* NULL for a loose file */
    size_t entry;
    const blitref_buffer *names;
} blitref_mention;

typedef struct blitref_container_type {
    const char
        *extension; /* with its dot; a file of that name is taken for one, so that its faults are told */
    bool (*recognise)(const uint8_t *head, size_t size);
    bool (*is_part)(const char *path); /* may be NULL */
    /* Its errors name the path, as do those of `find`. */
    blitref_status (*open)(const char *path, blitref_container **container, blitref_error *err);
    void (*free)(blitref_container *container);
    /* The entry of that name, which has the name in `names` afterwards. */
    blitref_status (*find)(blitref_container *container, const char *name, size_t *entry, blitref_error *err);
    blitref_status (*read)(const blitref_container *container, size_t entry, blitref_entry *content,
                           blitref_error *err);

    /* The rest may be NULL. It is for archives that store hashes in place of names. `list` is NULL, or a text
     * file of names to try. */
    uint32_t (*hash)(const blitref_container *container, size_t entry);
    blitref_status (*name_one)(blitref_container *container, size_t entry, const char *list,
                               blitref_error *err);
    blitref_status (*name_all)(blitref_container *const *containers, size_t count, const char *list,
                               const blitref_mention *mentions, size_t mention_count, blitref_error *err);
    const char *checksum_assumption; /* by which an entry with `wrong_checksum` is read */
} blitref_container_type;

/* The type of archive that the file is, by its content or else by its name; or NULL. */
const blitref_container_type *blitref_container_type_of(const char *path);

/* It only holds entries of an archive. */
bool blitref_is_container_part(const char *path);

/* "GP_TITLE.pak+eng/ptscr00.prt", or "GP_TITLE.pak+12" for an entry with no name. NULL without memory. */
char *blitref_entry_path(const blitref_container *container, size_t entry);

/* Records the archive and its parts as files that the scene was read from. */
blitref_status blitref_container_add_sources(const blitref_container *container, blitref_scene *scene,
                                             blitref_error *err);

#endif
