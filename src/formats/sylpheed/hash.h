/* From a name as people write it to the hashes that it may have in an index. */
#ifndef BLITREF_FORMATS_SYLPHEED_HASH_H
#define BLITREF_FORMATS_SYLPHEED_HASH_H

#include "formats/sylpheed/archive.h"
#include "formats/sylpheed/text.h"

/* The root and the language folders, with forward slashes; ends with NULL. */
extern const char *const blitref_usual_folders[];

/* `converter` goes from UTF-8 to the game's text. The hash is that of `folder` then `name`, with every slash
 * written as `slash` (NUL: as it is); 0, which no entry has, if the game could not have such a name. */
uint32_t blitref_path_hash(iconv_t converter, const char *folder, const char *name, char slash);

/* The first of the sorted slots with that name. The game writes backslashes; some tools write the others. */
const blitref_slot *blitref_slots_named(const blitref_slot *slots, size_t count, iconv_t converter,
                                        const char *folder, const char *name);

/* A new string of the two, with forward slashes. NULL without memory. */
char *blitref_entry_name(const char *folder, const char *name);

#endif
