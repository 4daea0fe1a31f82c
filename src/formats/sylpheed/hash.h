/* From a name as people write it to the hashes that it may have in an index. */
#ifndef BLITREF_FORMATS_SYLPHEED_HASH_H
#define BLITREF_FORMATS_SYLPHEED_HASH_H

#include "formats/sylpheed/archive.h"
#include "formats/sylpheed/text.h"

/* The hash that an index holds for exactly that name, but for letter case; 0 if the game cannot write it. */
uint32_t blitref_name_hash(const char *name);

/* The root and the language folders, with forward slashes; ends with NULL. */
extern const char *const blitref_usual_folders[];

/* The first of the sorted slots that is named `folder` then `name`. The game writes backslashes; some tools
 * write the others. `converter` goes from UTF-8 to the game's text. */
const blitref_slot *blitref_slots_named(const blitref_slot *slots, size_t count, iconv_t converter,
                                        const char *folder, const char *name);

/* A new string of the two, with forward slashes. NULL without memory. */
char *blitref_entry_name(const char *folder, const char *name);

#endif
