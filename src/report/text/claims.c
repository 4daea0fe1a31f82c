#include "evidence/claims/ledger.h"
#include "report/text/say.h"
#include "report/text/text.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 100, VALUE_BYTES = 80, CHANGES_SHOWN = 4 };

/* Cuts between two characters, not inside one. */
static void say_cut(blitref_buffer *text, const char *words, size_t most) {
    size_t size = strnlen(words, most);
    while (size && (words[size] & 0xC0) == 0x80)
        size--;
    blitref_say(text, "%.*s%s", (int)size, words, words[size] ? "..." : "");
}

static int place_width(const blitref_claim *claim) {
    return blitref_text_columns(claim->file) + snprintf(NULL, 0, ":%d", claim->line);
}

/* A listing whose places make one column. */
typedef struct listing {
    const blitref_ledger *ledger;
    int width;
    const char *heading; /* printed before the next claim, so that an empty section has none */
} listing;

static listing start_listing(const blitref_ledger *ledger) {
    listing list = {.ledger = ledger};
    for (size_t i = 0; i < ledger->claim_count; i++) {
        const int width = place_width(&ledger->claims[i]);
        list.width = width > list.width && width <= 48 ? width : list.width;
    }
    return list;
}

static void say_place(blitref_buffer *text, listing *list, const blitref_claim *claim) {
    if (list->heading)
        blitref_say_in(text, BLITREF_BOLD, "\n%s\n", list->heading);
    list->heading = NULL;
    const int gap = list->width - place_width(claim);
    blitref_say(text, "  %s:%d%*s  ", claim->file, claim->line, gap > 0 ? gap : 0, "");
}

static bool shows_its_tags(const blitref_claim *claim) {
    bool shows = !claim->inherited && strlen(claim->text) <= TEXT_BYTES;
    for (size_t i = 0; shows && i < claim->instrument_count; i++)
        shows = strstr(claim->text, "⟨") && strstr(claim->text, claim->instruments[i]);
    return shows;
}

/* Leaves the line open. */
static void say_claim(blitref_buffer *text, listing *list, const blitref_claim *claim) {
    say_place(text, list, claim);
    blitref_appendf(text, "%-8s ", blitref_claim_status_name(claim->status));
    say_cut(text, claim->text, TEXT_BYTES);
    if (shows_its_tags(claim))
        return;
    for (size_t i = 0; i < claim->instrument_count; i++)
        blitref_say(text, "%s%s", i ? ", " : "  [", claim->instruments[i]);
    if (claim->instrument_count)
        blitref_appendf(text, claim->inherited ? "; inherited]" : "]");
}

static void say_loose_links(blitref_buffer *text, listing *list) {
    list->heading = "Links to notes or headings that were not read; nothing spreads along them";
    for (size_t i = 0; i < list->ledger->loose_link_count; i++) {
        say_place(text, list, &list->ledger->claims[list->ledger->loose_links[i].claim]);
        blitref_say(text, "%s\n", list->ledger->loose_links[i].target);
    }
}

static void say_weak_claims(blitref_buffer *text, listing *list) {
    for (int alone = 0; alone < 2; alone++) {
        list->heading = alone ? "About the game, but resting on the renderer alone" : "Naming no instrument";
        for (size_t i = 0; i < list->ledger->claim_count; i++) {
            const blitref_claim *claim = &list->ledger->claims[i];
            if (alone ? !claim->renderer_alone : claim->instrument_count != 0)
                continue;
            say_claim(text, list, claim);
            blitref_appendf(text, "\n");
        }
    }
    say_loose_links(text, list);
}

void blitref_say_ledger(blitref_buffer *text, const blitref_ledger *ledger) {
    blitref_say_in(text, BLITREF_BOLD, "%zu claim%s in %zu file%s\n", ledger->claim_count,
                   blitref_plural((int64_t)ledger->claim_count), ledger->file_count,
                   blitref_plural((int64_t)ledger->file_count));
    const char *before = "  by status      ";
    for (blitref_claim_status status = 0; status < BLITREF_CLAIM_STATUS_COUNT; status++, before = ", ")
        blitref_appendf(text, "%s%s %zu", before, blitref_claim_status_name(status),
                        ledger->by_status[status]);
    for (size_t i = 0; i < ledger->instrument_count; i++)
        blitref_say(text, i ? ", %s %zu" : "\n  by instrument  %s %zu", ledger->instruments[i].name,
                    ledger->instruments[i].claims);
    blitref_appendf(text, "\n");
    listing list = start_listing(ledger);
    list.heading = "Claims";
    for (size_t i = 0; i < ledger->claim_count; i++) {
        say_claim(text, &list, &ledger->claims[i]);
        blitref_appendf(text, "\n");
    }
    say_weak_claims(text, &list);
}

void blitref_say_stale(blitref_buffer *text, const blitref_ledger *ledger, const char *instrument,
                       const blitref_stale_claim *stale) {
    static const char *const headings[] = {[BLITREF_STALE_ALONE] = "Resting on it alone",
                                           [BLITREF_STALE_ANOTHER_LEG] = "With another leg",
                                           [BLITREF_STALE_BY_LINK] = "Linking to a stale claim"};
    size_t count = 0;
    for (size_t i = 0; i < ledger->claim_count; i++)
        count += stale[i].staleness != BLITREF_NOT_STALE;
    blitref_say_in(text, BLITREF_BOLD, "A change to %s opens %zu of %zu claim%s again\n", instrument, count,
                   ledger->claim_count, blitref_plural((int64_t)ledger->claim_count));
    listing list = start_listing(ledger);
    for (blitref_staleness kind = BLITREF_STALE_ALONE; kind <= BLITREF_STALE_BY_LINK; kind++) {
        list.heading = headings[kind];
        for (size_t i = 0; i < ledger->claim_count; i++) {
            if (stale[i].staleness != kind)
                continue;
            say_claim(text, &list, &ledger->claims[i]);
            if (kind == BLITREF_STALE_BY_LINK)
                blitref_say(text, "  through %s:%d", ledger->claims[stale[i].through].file,
                            ledger->claims[stale[i].through].line);
            blitref_appendf(text, "\n");
        }
    }
    list.heading = "Naming it, but no claims, since they have no status mark";
    for (size_t i = 0; i < ledger->unmarked_count; i++)
        if (blitref_unmarked_names(ledger, &ledger->unmarked[i], instrument)) {
            say_place(text, &list, &ledger->unmarked[i]);
            say_cut(text, ledger->unmarked[i].text, TEXT_BYTES);
            blitref_appendf(text, "\n");
        }
    say_loose_links(text, &list);
}

/* A list of causes or the like is shown by the first two words of each, such as the cause and its element. */
static void say_value(blitref_buffer *text, const char *json) {
    json_t *list = json_loads(json, 0, NULL);
    blitref_buffer brief = {0};
    for (size_t i = 0; json_is_object(json_array_get(list, i)); i++) {
        json_t *item = json_array_get(list, i);
        void *at = json_object_iter(item);
        for (int field = 0; field < 2 && json_is_string(json_object_iter_value(at)); field++) {
            blitref_appendf(&brief, "%s%s",
                            field ? " "
                            : i   ? ", "
                                  : "",
                            json_string_value(json_object_iter_value(at)));
            at = json_object_iter_next(item, at);
        }
    }
    say_cut(text, brief.size ? brief.data : strcmp(json, "[]") == 0 ? "none" : json, VALUE_BYTES);
    free(brief.data);
    json_decref(list);
}

static void say_audit(blitref_buffer *text, const blitref_audit *audit) {
    if (audit->problem)
        blitref_say(text, "      %s: %s\n", audit->path, audit->problem);
    else if (audit->now)
        blitref_say(text, "      %s was repeated%s%s\n", audit->path, audit->stale ? ": " : "",
                    audit->stale ? audit->stale : "");
    for (size_t i = 0; i < audit->change_count && i < CHANGES_SHOWN; i++) {
        blitref_say(text, "        %s: ", audit->changes[i].place);
        say_value(text, audit->changes[i].was);
        blitref_appendf(text, " -> ");
        say_value(text, audit->changes[i].now);
        blitref_appendf(text, "\n");
    }
    if (audit->change_count > CHANGES_SHOWN)
        blitref_appendf(text, "        and more; --json gives both results\n");
}

void blitref_say_ledger_check(blitref_buffer *text, const blitref_ledger *ledger,
                              const blitref_ledger_check *check) {
    static const struct {
        blitref_standing standing;
        const char *heading;
    } sections[] = {
        {BLITREF_CHANGED, "Changed"}, {BLITREF_HOLDS, "Holds"}, {BLITREF_UNCHECKED, "Cannot be checked"}};
    const size_t *counts = check->by_standing;
    blitref_say_in(text, blitref_verdict_style(check->verdict), "%zu changed", counts[BLITREF_CHANGED]);
    blitref_appendf(
        text, ", %zu hold%s, %zu cannot be checked%s\n", counts[BLITREF_HOLDS],
        counts[BLITREF_HOLDS] == 1 ? "s" : "", counts[BLITREF_UNCHECKED],
        check->audit_count ? "" : "; no claim links to a receipt, so this check could not have failed");
    listing list = start_listing(ledger);
    for (size_t s = 0; s < BLITREF_COUNT(sections); s++) {
        list.heading = sections[s].heading;
        for (size_t i = 0; i < ledger->claim_count; i++) {
            const blitref_claim_check *claim = &check->claims[i];
            if (claim->standing != sections[s].standing)
                continue;
            say_claim(text, &list, &ledger->claims[i]);
            blitref_appendf(text, "%s\n", claim->audit || claim->through ? "" : "  (no receipt)");
            if (claim->through)
                blitref_say(text, "      it links to %s:%d\n", claim->through->file, claim->through->line);
            else if (claim->audit)
                say_audit(text, claim->audit);
        }
    }
    say_weak_claims(text, &list);
}
