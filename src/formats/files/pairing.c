#include "formats/files/pairing.h"

#include "base/array.h"
#include "formats/files/kind.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static blitref_status add_file(blitref_listing *listing, const char *name, size_t stem, const char *path,
                               blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(listing->items, listing->capacity, listing->count + 1, err));
    const blitref_named_file entry = {strdup(name), strdup(path), stem, NULL};
    listing->items[listing->count++] = entry;
    if (!entry.name || !entry.path)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

void blitref_listing_free(blitref_listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->items[i].name);
        free(listing->items[i].path);
    }
    free(listing->items);
    *listing = (blitref_listing){0};
}

typedef struct picture_search {
    blitref_listing *listing;
    size_t folder_length;
    bool videos;
} picture_search;

static blitref_status add_if_picture(void *context, const char *path, blitref_error *err) {
    const picture_search *search = context;
    const blitref_named_kind kind = blitref_kind_by_name(path);
    if (kind != BLITREF_NAMED_PICTURE && !(search->videos && kind == BLITREF_NAMED_VIDEO))
        return BLITREF_OK;
    const char *name = path + search->folder_length;
    name += strspn(name, "/");
    return add_file(search->listing, name, (size_t)(strrchr(name, '.') - name), path, err);
}

blitref_status blitref_listing_add_pictures(blitref_listing *listing, const char *folder, bool videos,
                                            blitref_error *err) {
    picture_search search = {listing, strcmp(folder, ".") == 0 ? 0 : strlen(folder), videos};
    return blitref_walk(folder, add_if_picture, &search, err);
}

int blitref_stem_order(const blitref_named_file *a, const blitref_named_file *b) {
    const int order = strncasecmp(a->name, b->name, a->stem < b->stem ? a->stem : b->stem);
    return order ? order : (a->stem > b->stem) - (a->stem < b->stem);
}

static int by_stem_then_name(const void *left, const void *right) {
    const blitref_named_file *a = left, *b = right;
    const int order = blitref_stem_order(a, b);
    return order ? order : strcmp(a->name, b->name);
}

/* Entries of one stem. */
typedef struct stem_run {
    blitref_named_file *items;
    size_t count;
} stem_run;

static stem_run run_from(const blitref_listing *listing, size_t first) {
    stem_run run = {&listing->items[first], 1};
    while (first + run.count < listing->count && blitref_stem_order(run.items, &run.items[run.count]) == 0)
        run.count++;
    return run;
}

static blitref_named_file *only_one_left(stem_run run) {
    blitref_named_file *left = NULL;
    for (size_t i = 0; i < run.count; i++) {
        if (run.items[i].partner)
            continue;
        if (left)
            return NULL;
        left = &run.items[i];
    }
    return left;
}

static void join(blitref_named_file *a, blitref_named_file *b) {
    if (a && b) {
        a->partner = b;
        b->partner = a;
    }
}

void blitref_listings_pair(blitref_listing *a, blitref_listing *b) {
    if (a->count)
        qsort(a->items, a->count, sizeof *a->items, by_stem_then_name);
    if (b->count)
        qsort(b->items, b->count, sizeof *b->items, by_stem_then_name);
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        const int order = blitref_stem_order(&a->items[i], &b->items[j]);
        if (order) {
            i += order < 0;
            j += order > 0;
            continue;
        }
        const stem_run left = run_from(a, i), right = run_from(b, j);
        for (size_t k = 0; k < left.count; k++)
            join(&left.items[k],
                 bsearch(&left.items[k], right.items, right.count, sizeof *right.items, by_stem_then_name));
        join(only_one_left(left), only_one_left(right));
        i += left.count;
        j += right.count;
    }
}
