#include "formats/sylpheed/hash.h"

#include <stdio.h>
#include <string.h>

enum { HASH_MODULUS = 0xFFF9D7 };

const char *const blitref_usual_folders[] = {"", "eng/", "jpn/", "deu/", "esp/", "fra/", "ita/", NULL};

static char lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static uint32_t hash_bytes(const char *bytes, size_t size) {
    uint32_t hash = 0, sum = 0;
    for (size_t i = 0; i < size; i++) {
        hash = (hash << 8 | (uint8_t)bytes[i]) % HASH_MODULUS;
        sum += (uint8_t)bytes[i];
    }
    return sum << 24 | hash;
}

uint32_t blitref_path_hash(iconv_t converter, const char *folder, const char *name, char slash) {
    char typed[BLITREF_MAX_NAME_BYTES + 1], stored[sizeof typed];
    size_t left = (size_t)snprintf(typed, sizeof typed, "%s%s", folder, name), room = sizeof stored;
    if (left >= sizeof typed)
        return 0;
    /* Before the conversion, after which half of a Japanese character can look like a letter or a backslash.
     */
    for (char *c = typed; *c; c++)
        *c = (char)(slash && (*c == '/' || *c == '\\') ? slash : lower(*c));
    char *in = typed, *out = stored;
    return iconv(converter, &in, &left, &out, &room) == SIZE_MAX ? 0
                                                                 : hash_bytes(stored, sizeof stored - room);
}

uint32_t blitref_name_hash(const char *name) {
    iconv_t converter;
    if (blitref_converter_open(BLITREF_GAME_TEXT, "UTF-8", &converter, NULL) != BLITREF_OK)
        return 0;
    const uint32_t hash = blitref_path_hash(converter, "", name, '\0');
    iconv_close(converter);
    return hash;
}

const blitref_slot *blitref_slots_named(const blitref_slot *slots, size_t count, iconv_t converter,
                                        const char *folder, const char *name) {
    const blitref_slot *slot =
        blitref_slots_find(slots, count, blitref_path_hash(converter, folder, name, '\\'));
    return slot ? slot : blitref_slots_find(slots, count, blitref_path_hash(converter, folder, name, '/'));
}

bool blitref_archive_find(const blitref_archive *archive, const char *name, size_t *index) {
    iconv_t converter;
    if (blitref_converter_open(BLITREF_GAME_TEXT, "UTF-8", &converter, NULL) != BLITREF_OK)
        return false;
    const blitref_slot *slot = blitref_slots_named(archive->by_hash, archive->count, converter, "", name);
    iconv_close(converter);
    if (slot)
        *index = slot->index;
    return slot != NULL;
}

char *blitref_entry_name(const char *folder, const char *name) {
    char *joined = blitref_format("%s%s", folder, name);
    for (char *slash = joined; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return joined;
}
