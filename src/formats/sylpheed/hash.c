#include "formats/sylpheed/hash.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { HASH_MODULUS = 0xFFF9D7 };

const char *const blitref_usual_folders[] = {"", "eng/", "jpn/", "deu/", "esp/", "fra/", "ita/", NULL};

static uint32_t hash_bytes(const char *bytes, size_t size) {
    uint32_t hash = 0, sum = 0;
    for (size_t i = 0; i < size; i++) {
        hash = (hash << 8 | (uint8_t)bytes[i]) % HASH_MODULUS;
        sum += (uint8_t)bytes[i];
    }
    return sum << 24 | hash;
}

/* A name as the game's text. One that the game could not have is empty, and so has the hash of no entry. */
typedef struct stored_name {
    char bytes[BLITREF_MAX_NAME_BYTES + 1];
    size_t size;
} stored_name;

/* `folder` then `name` in lower case, with every slash written as `slash` (NUL: as it is). */
static void store(iconv_t converter, const char *folder, const char *name, char slash, stored_name *stored) {
    char typed[sizeof stored->bytes];
    size_t left = (size_t)snprintf(typed, sizeof typed, "%s%s", folder, name), room = sizeof typed;
    stored->size = 0;
    if (left >= sizeof typed)
        return;
    /* Before the conversion, after which half of a Japanese character can look like a letter or a slash. */
    for (char *c = typed; *c; c++)
        *c = (char)(slash && (*c == '/' || *c == '\\') ? slash : blitref_ascii_lower(*c));
    char *in = typed, *out = stored->bytes;
    if (iconv(converter, &in, &left, &out, &room) != SIZE_MAX)
        stored->size = sizeof typed - room;
}

uint32_t blitref_name_hash(const char *name) {
    iconv_t converter;
    if (blitref_converter_open(BLITREF_GAME_TEXT, "UTF-8", &converter, NULL) != BLITREF_OK)
        return 0;
    stored_name stored;
    store(converter, "", name, '\0', &stored);
    iconv_close(converter);
    return hash_bytes(stored.bytes, stored.size);
}

/* Whether the game lowers characters or bytes is not known. The second byte of many a kana is a capital. */
static const blitref_slot *find_either_way(const blitref_slot *slots, size_t count, stored_name *name) {
    const blitref_slot *slot = blitref_slots_find(slots, count, hash_bytes(name->bytes, name->size));
    bool differs = false;
    for (char *c = name->bytes; !slot && c < name->bytes + name->size; c++) {
        differs |= *c != blitref_ascii_lower(*c);
        *c = blitref_ascii_lower(*c);
    }
    return differs ? blitref_slots_find(slots, count, hash_bytes(name->bytes, name->size)) : slot;
}

const blitref_slot *blitref_slots_named(const blitref_slot *slots, size_t count, iconv_t converter,
                                        const char *folder, const char *name) {
    const blitref_slot *slot = NULL;
    for (const char *slash = "\\/"; *slash && !slot; slash++) {
        stored_name stored;
        store(converter, folder, name, *slash, &stored);
        slot = find_either_way(slots, count, &stored);
    }
    return slot;
}

bool blitref_archive_find(const blitref_archive *archive, const char *name, size_t *index) {
    iconv_t converter;
    if (blitref_converter_open(BLITREF_GAME_TEXT, "UTF-8", &converter, NULL) != BLITREF_OK)
        return false;
    const blitref_slot *slot =
        blitref_slots_named(archive->by_hash, archive->base.count, converter, "", name);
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
