/* Any result document as text. Its words are the document's: this only lays them out. */
#include "report/result/result.h"
#include "base/box.h"
#include "report/text/say.h"
#include "report/text/text.h"

enum { ELEMENTS_SHOWN = 8, MOST_COLUMNS = 8, WIDEST_COLUMN = 96, STRETCHES_SHOWN = 12 };

static blitref_style style_of(const json_t *object) {
    return blitref_text_is(object, "verdict", "match")     ? BLITREF_GOOD
           : blitref_text_is(object, "verdict", "differs") ? BLITREF_BAD
                                                           : BLITREF_DOUBT;
}

static void say_summary(blitref_buffer *text, const json_t *result) {
    const char *word = blitref_text_at(result, json_object_get(result, "law") ? "law" : "verdict");
    if (word) {
        blitref_say_in(text, style_of(result), "%s", word);
        blitref_appendf(text, ": ");
    }
    if (json_object_get(result, "summary"))
        blitref_say(text, "%s\n", blitref_text_at(result, "summary"));
}

/* A label stands once above its lines. */
static void say_notes(blitref_buffer *text, const json_t *object) {
    const json_t *note, *before = NULL;
    for (size_t i = 0; (note = blitref_item_at(object, "notes", i)); i++, before = note) {
        const char *label = blitref_text_at(note, "label");
        blitref_say(text, "  %-8s %s\n", blitref_text_is(before, "label", label) ? "" : label,
                    blitref_text_at(note, "text"));
    }
}

static void say_cause(blitref_buffer *text, const char *label, const json_t *cause) {
    const char *note = blitref_text_at(cause, "note");
    blitref_appendf(text, "  %-9s", label);
    blitref_say_in(text, BLITREF_BOLD, "%s", blitref_text_at(cause, "cause"));
    blitref_say(text, "%s: %s%s%s\n", blitref_true_at(cause, "convention") ? " (a convention)" : "",
                blitref_text_at(cause, "sentence"), note && *note ? " " : "", note ? note : "");
}

/* Each is followed by its rivals, and by its fix unless the next has the same. */
static void say_causes(blitref_buffer *text, const json_t *result) {
    const json_t *cause, *other;
    for (size_t i = 0; (cause = blitref_item_at(result, "causes", i)); i++) {
        if (blitref_true_at(cause, "rival"))
            continue;
        say_cause(text, blitref_true_at(cause, "tentative") ? "lead" : "cause", cause);
        for (size_t k = i + 1; (other = blitref_item_at(result, "causes", k)); k++)
            if (blitref_true_at(other, "rival") &&
                blitref_number_at(other, "group") == blitref_number_at(cause, "group"))
                say_cause(text, "  or", other);
        const json_t *next = blitref_item_at(result, "causes", i + 1);
        const char *hint = blitref_text_at(cause, "hint");
        if (hint && (blitref_true_at(next, "rival") || !blitref_text_is(next, "hint", hint)))
            blitref_say(text, "  %-9s%s\n", "  fix", hint);
    }
}

/* The spots from `first` to before `end` are one element's. Of a hidden element that is all there is to say.
 */
static void say_element(blitref_buffer *text, const json_t *spots, size_t first, size_t end) {
    blitref_say(text, "  %-9s`%s`: ", "", blitref_text_at(json_array_get(spots, first), "element"));
    if (blitref_text_is(json_array_get(spots, first), "cause", "missing"))
        end = first + 1;
    for (size_t i = first; i < end; i++) {
        const char *note = blitref_text_at(json_array_get(spots, i), "note");
        blitref_say(text, "%s%s", i > first ? ", " : "", blitref_text_at(json_array_get(spots, i), "text"));
        if (*note && (i + 1 == end || !blitref_text_is(json_array_get(spots, i + 1), "note", note)))
            blitref_say(text, " (%s)", note);
    }
    blitref_appendf(text, "\n");
}

/* Those with no element come last, and are among the notes. */
static void say_blind_spots(blitref_buffer *text, const json_t *spots) {
    size_t elements = 0;
    const char *name;
    for (size_t first = 0, end = 0; (name = blitref_text_at(json_array_get(spots, first), "element"));
         first = end) {
        while (blitref_text_is(json_array_get(spots, end), "element", name))
            end++;
        if (elements == 0)
            blitref_appendf(text, "  %-9sthese mistakes would have passed:\n", "blind");
        if (elements++ < ELEMENTS_SHOWN)
            say_element(text, spots, first, end);
    }
    if (elements > ELEMENTS_SHOWN)
        blitref_appendf(text, "  %-9sand in %zu more elements; --json lists them all\n", "",
                        elements - ELEMENTS_SHOWN);
}

typedef struct layout {
    size_t count;
    int32_t widths[MOST_COLUMNS];
    bool figures[MOST_COLUMNS]; /* these are set flush right */
} layout;

static const char *text_of(const json_t *cell) {
    const char *text = json_is_object(cell)
                           ? blitref_text_at(cell, json_object_get(cell, "word") ? "word" : "text")
                           : json_string_value(cell);
    return text ? text : "-";
}

static void widen(layout *columns, const json_t *cells) {
    for (size_t i = 0; i < columns->count; i++) {
        const json_t *cell = json_array_get(cells, i);
        columns->widths[i] =
            blitref_clamp(blitref_text_columns(text_of(cell)), columns->widths[i], WIDEST_COLUMN);
        columns->figures[i] |= json_object_get(cell, "text") != NULL;
    }
}

static void say_cells(blitref_buffer *text, const layout *columns, const json_t *cells, bool headings) {
    for (size_t i = 0; i < columns->count; i++) {
        const json_t *cell = json_array_get(cells, i);
        const int32_t gap = blitref_max(columns->widths[i] - blitref_text_columns(text_of(cell)), 0);
        blitref_appendf(text, "%*s", columns->figures[i] ? gap : 0, "");
        if (headings || json_object_get(cell, "verdict"))
            blitref_say_in(text, headings ? BLITREF_BOLD : style_of(cell), "%s", text_of(cell));
        else
            blitref_say(text, "%s", text_of(cell));
        if (i + 1 < columns->count)
            blitref_appendf(text, "%*s", 2 + (columns->figures[i] ? 0 : gap), "");
    }
    blitref_appendf(text, "\n");
}

static bool passes(const json_t *row) {
    const json_t *cell;
    for (size_t i = 0; (cell = blitref_item_at(row, "cells", i)); i++)
        if (blitref_text_is(cell, "verdict", "match"))
            return true;
    return false;
}

/* With `only_faults`, rows that pass are left out. Gives how many rows it shows, which is at most `most`. */
static size_t say_table(blitref_buffer *text, const json_t *table, bool only_faults, size_t most) {
    const json_t *headings = json_object_get(table, "columns"), *row;
    layout columns = {json_array_size(headings)};
    widen(&columns, headings);
    for (size_t i = 0; (row = blitref_item_at(table, "rows", i)); i++)
        if (!only_faults || !passes(row))
            widen(&columns, json_object_get(row, "cells"));
    size_t shown = 0;
    for (size_t i = 0; shown < most && (row = blitref_item_at(table, "rows", i)); i++) {
        if (only_faults && passes(row))
            continue;
        if (shown++ == 0) {
            blitref_appendf(text, "\n");
            say_cells(text, &columns, headings, true);
        }
        say_cells(text, &columns, json_object_get(row, "cells"), false);
        say_notes(text, row);
    }
    return shown;
}

/* Folders and long scenes have many rows, of which a terminal gets only the faults. */
static void say_tables(blitref_buffer *text, const json_t *result) {
    json_t *tables = blitref_result_tables(result);
    text->failed |= !tables;
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const json_t *table = json_array_get(tables, i);
        if (i == 0 || !blitref_text_is(result, "kind", "motion")) {
            say_table(text, table, blitref_text_is(result, "kind", "folders"), SIZE_MAX);
            continue;
        }
        const size_t rows = json_array_size(json_object_get(table, "rows"));
        blitref_say(text, "\n%s\n", blitref_text_at(table, "title"));
        const size_t shown = say_table(text, table, rows > STRETCHES_SHOWN, STRETCHES_SHOWN);
        if (shown < rows)
            blitref_appendf(text, "and %zu more; --json lists them all\n", rows - shown);
    }
    json_decref(tables);
}

void blitref_say_result(blitref_buffer *text, blitref_buffer *remarks, const json_t *result) {
    say_summary(text, result);
    say_causes(text, result);
    say_notes(text, result);
    say_blind_spots(text, json_object_get(result, "blind_spots"));
    say_tables(text, result);
    const json_t *item;
    for (size_t i = 0; (item = blitref_item_at(result, "skipped", i)); i++)
        blitref_say(remarks, "skipped: %s\n", json_string_value(item));
    blitref_say_caveat_list(remarks, json_object_get(result, "caveats"));
    blitref_say_caveat_list(remarks, json_object_get(result, "capture_caveats"));
    for (size_t i = 0; (item = blitref_item_at(result, "sources", i)); i++)
        blitref_say_caveat_list(remarks, json_object_get(item, "caveats"));
}
