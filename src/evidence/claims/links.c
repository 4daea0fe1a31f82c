/* Finding what a claim's links lead to. */
#include "evidence/claims/ledger.h"

#include "base/text.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLUG_BYTES = 256 };

/* Hosts differ in what they make of a heading's spaces, punctuation and emoji, so only its letters and
 * digits count. */
static void make_slug(const char *name, char slug[SLUG_BYTES]) {
    size_t size = 0;
    bool in_symbol = false;
    for (const uint8_t *c = (const uint8_t *)name; *c && size + 1 < SLUG_BYTES; c++) {
        if (*c >= 0xC0)
            in_symbol = *c == 0xC2 || *c == 0xE2 || *c == 0xEF || *c == 0xF0 || (*c == 0xE3 && c[1] == 0x80);
        if (*c >= 0x80 ? !in_symbol : isalnum(*c))
            slug[size++] = blitref_ascii_lower((char)*c);
    }
    slug[size] = '\0';
}

/* An anchor's entry is [first, count, times that the name was met]. */
blitref_status blitref_anchor_add(json_t *anchors, const char *name, blitref_claim_span span,
                                  blitref_error *err) {
    char slug[SLUG_BYTES + 24];
    make_slug(name, slug);
    json_t *times = json_array_get(json_object_get(anchors, slug), 2);
    if (times) {
        sprintf(strchr(slug, '\0'), "%lld", json_integer_value(times));
        json_integer_set(times, json_integer_value(times) + 1);
    }
    json_t *entry = json_pack("[IIi]", (json_int_t)span.first, (json_int_t)span.count, 1);
    return json_object_set_new_nocheck(anchors, slug, entry) == 0 ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_claim_span span_of(const json_t *entry) {
    return (blitref_claim_span){(size_t)json_integer_value(json_array_get(entry, 0)),
                                (size_t)json_integer_value(json_array_get(entry, 1))};
}

/* The last claim that starts on or before `line`. */
static blitref_claim_span span_at_line(const blitref_ledger *ledger, blitref_claim_span page, long line) {
    size_t low = page.first, high = page.first + page.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (ledger->claims[middle].line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return (blitref_claim_span){low - (low > page.first), low > page.first};
}

static bool find_span(const blitref_ledger *ledger, const json_t *anchors, const char *fragment,
                      blitref_claim_span *span) {
    char slug[SLUG_BYTES];
    make_slug(fragment, slug);
    const json_t *entry = json_object_get(anchors, slug);
    if (entry)
        *span = span_of(entry);
    else if (fragment[0] == 'L' && isdigit((uint8_t)fragment[1]))
        *span = span_at_line(ledger, span_of(json_object_get(anchors, "#claims")),
                             strtol(fragment + 1, NULL, 10));
    return entry || span->count;
}

static void decode_percents(char *text) {
    for (const char *from = text; (*text = *from); from++, text++) {
        if (from[0] != '%' || !isxdigit((uint8_t)from[1]) || !isxdigit((uint8_t)from[2]))
            continue;
        *text = (char)strtol((const char[]){from[1], from[2], '\0'}, NULL, 16);
        from += 2;
    }
}

static blitref_status add_loose(blitref_ledger *ledger, const blitref_claim_link *link, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(ledger->loose_links, ledger->index->loose_link_capacity,
                                ledger->loose_link_count + 1, err));
    ledger->loose_links[ledger->loose_link_count++] = (blitref_loose_link){link->claim, link->target};
    return BLITREF_OK;
}

/* Asks the file system once for each target. One that could be either of two files has no path. */
static const json_t *find_target(const blitref_ledger_index *index, const char *from, const char *target) {
    char *written = blitref_format("%.*s\n%s", (int)(blitref_path_name(from) - from), from, target),
         *path = NULL;
    json_t *found = json_object_get(index->targets, written);
    if (written && !found && blitref_path_resolve(from, target, &path, NULL) != BLITREF_ERR_MEMORY) {
        char *key = path ? blitref_path_canonical(path) : NULL;
        found = json_pack("[oO?]", path ? json_string_nocheck(path) : json_null(),
                          json_object_get(index->notes, key));
        if (json_object_set_new_nocheck(index->targets, written, found) != 0 || (path && !key))
            found = NULL;
        free(key);
    }
    free(path);
    free(written);
    return found;
}

/* A wiki's links leave the extension out. */
static const json_t *prefer_note(const blitref_ledger_index *index, const char *from, const char *target,
                                 const json_t *found) {
    char *name = blitref_format("%s.md", target);
    const json_t *note = name ? find_target(index, from, name) : NULL;
    free(name);
    return json_is_null(json_array_get(note, 1)) ? found : note;
}

/* `target` is a copy of the link's, to be cut up. */
static blitref_status resolve(blitref_ledger *ledger, blitref_claim_link *link, char *target,
                              blitref_error *err) {
    char *fragment = target + strcspn(target, "#");
    if (*fragment)
        *fragment++ = '\0';
    target[strcspn(target, "?")] = '\0';
    decode_percents(target);
    decode_percents(fragment);
    const char *from = ledger->claims[link->claim].file;
    const json_t *found = find_target(ledger->index, from, *target ? target : blitref_path_name(from));
    if (found && *target && !strchr(blitref_path_name(target), '.'))
        found = prefer_note(ledger->index, from, target, found);
    if (!found)
        return blitref_fail_memory(err);
    const char *path = json_string_value(json_array_get(found, 0));
    const json_t *anchors = json_array_get(found, 1);
    if (path && json_is_null(anchors) && !blitref_is_note_name(path))
        link->file = path;
    else if (json_is_null(anchors) || !find_span(ledger, anchors, fragment, &link->span))
        return add_loose(ledger, link, err);
    return BLITREF_OK;
}

blitref_status blitref_links_resolve(blitref_ledger *ledger, blitref_error *err) {
    for (size_t i = 0; i < ledger->index->link_count; i++) {
        blitref_claim_link *link = &ledger->index->links[i];
        const bool elsewhere =
            link->target[strcspn(link->target, ":/#")] == ':' || strncmp(link->target, "//", 2) == 0;
        if (elsewhere)
            continue;
        char *target = strdup(link->target);
        const blitref_status status = target ? resolve(ledger, link, target, err) : blitref_fail_memory(err);
        free(target);
        BLITREF_TRY(status);
    }
    return BLITREF_OK;
}
