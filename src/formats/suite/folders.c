/* A suite from a folder of screens and a folder of captures. */
#include "base/array.h"
#include "base/text.h"
#include "blitref/catalog.h"
#include "formats/catalog/screens.h"
#include "formats/files/pairing.h"
#include "formats/files/walk.h"
#include "formats/suite/suite.h"
#include "formats/text/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A name that a screen goes by: its whole name, or the end of it from a slash on. */
typedef struct alias {
    blitref_named_file entry; /* borrows its name; first, so that blitref_stem_order sorts these */
    size_t screen;
    bool whole;
} alias;

typedef struct matching {
    blitref_suite *suite;
    blitref_case defaults;
    blitref_screens screens;
    alias *aliases;
    size_t alias_count, alias_capacity;
    enum { NO_CAPTURE, CAPTURED, CAPTURED_AS_FRAMES } * states; /* for each screen */
    blitref_listing captures;
} matching;

static int by_stem(const void *a, const void *b) {
    return blitref_stem_order(a, b);
}

static int by_stem_whole_first(const void *left, const void *right) {
    const alias *a = left, *b = right;
    const int order = by_stem(a, b);
    return order ? order : b->whole - a->whole;
}

static blitref_status list_aliases(matching *match, blitref_error *err) {
    for (size_t i = 0; i < match->screens.count; i++) {
        char *whole = match->screens.items[i].name;
        for (char *name = whole; name; name = strchr(name, '/') ? strchr(name, '/') + 1 : NULL) {
            BLITREF_TRY(BLITREF_RESERVE(match->aliases, match->alias_capacity, match->alias_count + 1, err));
            match->aliases[match->alias_count++] =
                (alias){{.name = name, .stem = strlen(name)}, i, name == whole};
        }
    }
    if (match->alias_count)
        qsort(match->aliases, match->alias_count, sizeof *match->aliases, by_stem_whole_first);
    return BLITREF_OK;
}

/* The screen that the first `length` characters of a capture's name mean; NULL if none does, or several. */
static const alias *find_screen(const matching *match, const blitref_named_file *capture, size_t length) {
    const blitref_named_file key = {.name = capture->name, .stem = length};
    const alias *found =
        match->alias_count ? bsearch(&key, match->aliases, match->alias_count, sizeof *found, by_stem) : NULL;
    while (found && found > match->aliases && by_stem(found - 1, &key) == 0)
        found--;
    const bool shared =
        found && found + 1 < match->aliases + match->alias_count && by_stem(found + 1, &key) == 0;
    return shared && !found->whole ? NULL : found;
}

/* The case's name and its capture's path are those of `capture`, each without its last `cut` characters. */
static blitref_status add_case(matching *match, blitref_case item, size_t screen,
                               const blitref_named_file *capture, size_t cut, blitref_error *err) {
    blitref_suite *suite = match->suite;
    BLITREF_TRY(blitref_suite_keep(suite, strdup(match->screens.items[screen].path), &item.scene, err));
    const char *name = capture ? capture->name : match->screens.items[screen].name;
    const size_t length = capture && !cut ? capture->stem : strlen(name) - cut;
    BLITREF_TRY(blitref_suite_keep(suite, strndup(name, length), &item.name, err));
    if (capture)
        BLITREF_TRY(blitref_suite_keep(suite, strndup(capture->path, strlen(capture->path) - cut),
                                       &item.capture, err));
    if (match->states[screen] != CAPTURED_AS_FRAMES)
        match->states[screen] = cut ? CAPTURED_AS_FRAMES : CAPTURED;
    return blitref_suite_add(suite, &item, err);
}

/* The screen of a capture called NAME@TICK. */
static const alias *find_timed(const matching *match, const blitref_named_file *capture, double *time) {
    const char *at = strrchr(capture->name, '@');
    char tick[32];
    if (!at || at > capture->name + capture->stem)
        return NULL;
    snprintf(tick, sizeof tick, "%.*s", (int)(capture->name + capture->stem - at - 1), at + 1);
    const char *end = blitref_read_number(tick, time);
    return end && !*end && fabs(*time) <= BLITREF_MAX_TICK
               ? find_screen(match, capture, (size_t)(at - capture->name))
               : NULL;
}

static blitref_status place_capture(matching *match, const blitref_named_file *capture, blitref_error *err) {
    blitref_case item = match->defaults;
    const alias *found = find_screen(match, capture, capture->stem);
    if (found)
        return add_case(match, item, found->screen, capture, 0, err);
    found = find_timed(match, capture, &item.time);
    if (found) {
        item.has_time = true;
        item.load.at_rest = false;
        return add_case(match, item, found->screen, capture, 0, err);
    }
    const char *slash = strrchr(capture->name, '/');
    found = slash ? find_screen(match, capture, (size_t)(slash - capture->name)) : NULL;
    if (!found)
        return blitref_suite_add_stray(match->suite, capture->path, err);
    if (match->states[found->screen] == CAPTURED_AS_FRAMES)
        return BLITREF_OK;
    return add_case(match, match->defaults, found->screen, capture, strlen(slash), err);
}

static int by_name_then_capture(const void *left, const void *right) {
    const blitref_case *a = left, *b = right;
    const int order = blitref_natural_order(a->name, b->name);
    return order || !a->capture || !b->capture ? order : strcmp(a->capture, b->capture);
}

static blitref_status add_bad_screens(matching *match, blitref_error *err) {
    for (size_t i = 0; i < match->screens.problems.count; i++) {
        blitref_case item = {0};
        BLITREF_TRY(blitref_suite_keep(match->suite, blitref_format("unreadable screen %zu", i + 1),
                                       &item.name, err));
        BLITREF_TRY(
            blitref_suite_keep(match->suite, strdup(match->screens.problems.lines[i]), &item.problem, err));
        BLITREF_TRY(blitref_suite_add(match->suite, &item, err));
    }
    return BLITREF_OK;
}

/* A folder with no screen in it may hold screenshots and videos of the original. */
static blitref_status list_screenshots(blitref_screens *screens, const char *folder, blitref_error *err) {
    blitref_listing pictures = {0};
    blitref_status status =
        blitref_is_folder(folder) ? blitref_listing_add_pictures(&pictures, folder, true, err) : BLITREF_OK;
    size_t capacity = 0;
    if (status == BLITREF_OK)
        status = BLITREF_RESERVE(screens->items, capacity, pictures.count + 1, err);
    for (size_t i = 0; status == BLITREF_OK && i < pictures.count; i++) {
        const blitref_screen screen = {strdup(pictures.items[i].path),
                                       strndup(pictures.items[i].name, pictures.items[i].stem)};
        screens->items[screens->count++] = screen;
        status = screen.path && screen.name ? BLITREF_OK : blitref_fail_memory(err);
    }
    blitref_listing_free(&pictures);
    return status;
}

static blitref_status match_folders(matching *match, const char *screens, const char *captures,
                                    blitref_error *err) {
    BLITREF_TRY(blitref_suite_start(match->suite, err));
    BLITREF_TRY(blitref_screens_list(screens, &match->defaults.load, &match->screens, err));
    if (!match->screens.count && !match->screens.problems.count)
        BLITREF_TRY(list_screenshots(&match->screens, screens, err));
    if (!match->screens.count && !match->screens.problems.count)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "%s: the suite is empty: there is no screen in it",
                            screens);
    BLITREF_TRY(blitref_listing_add_pictures(&match->captures, captures, true, err));
    BLITREF_TRY(list_aliases(match, err));
    match->states = calloc(match->screens.count + 1, sizeof *match->states);
    if (!match->states)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < match->captures.count; i++)
        BLITREF_TRY(place_capture(match, &match->captures.items[i], err));
    for (size_t i = 0; i < match->screens.count; i++)
        if (match->states[i] == NO_CAPTURE)
            BLITREF_TRY(add_case(match, match->defaults, i, NULL, 0, err));
    BLITREF_TRY(add_bad_screens(match, err));
    qsort(match->suite->cases, match->suite->count, sizeof *match->suite->cases, by_name_then_capture);
    return BLITREF_OK;
}

blitref_status blitref_suite_from_folders(const char *screens, const char *captures,
                                          const blitref_case *defaults, blitref_suite *suite,
                                          blitref_error *err) {
    matching match = {.suite = suite, .defaults = defaults ? *defaults : (blitref_case){0}};
    const blitref_status status = match_folders(&match, screens, captures, err);
    blitref_screens_free(&match.screens);
    blitref_listing_free(&match.captures);
    free(match.aliases);
    free(match.states);
    if (status != BLITREF_OK)
        blitref_suite_free(suite);
    return status;
}
