#include "cli/repeat.h"

#include "base/array.h"
#include "report/claims.h"

#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 100, VALUE_BYTES = 80, CHANGES_SHOWN = 4 };

static const cli_option options[] = {
    {"renderer", 0, "A,B", "the renderer's instruments (default: our-renderer,render-vs-capture)"},
    {"all", 0, NULL, "with `check`: repeat every receipt, stale or not"},
    {0},
};

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Cuts between two characters, not inside one. */
static void print_cut(const char *text, size_t most) {
    size_t size = strnlen(text, most);
    while (size && (text[size] & 0xC0) == 0x80)
        size--;
    cli_print(stdout, "%.*s%s", (int)size, text, text[size] ? "..." : "");
}

static int place_width(const blitref_claim *claim) {
    return snprintf(NULL, 0, "%s:%d", claim->file, claim->line);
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

static void print_place(listing *list, const blitref_claim *claim) {
    if (list->heading)
        printf("\n%s%s%s\n", cli_color(CLI_BOLD), list->heading, cli_color(CLI_PLAIN));
    list->heading = NULL;
    const int gap = list->width - place_width(claim);
    cli_print(stdout, "  %s:%d%*s  ", claim->file, claim->line, gap > 0 ? gap : 0, "");
}

static bool shows_its_tags(const blitref_claim *claim) {
    bool shows = !claim->inherited && strlen(claim->text) <= TEXT_BYTES;
    for (size_t i = 0; shows && i < claim->instrument_count; i++)
        shows = strstr(claim->text, "⟨") && strstr(claim->text, claim->instruments[i]);
    return shows;
}

/* Leaves the line open. */
static void print_claim(listing *list, const blitref_claim *claim) {
    print_place(list, claim);
    printf("%-8s ", blitref_claim_status_name(claim->status));
    print_cut(claim->text, TEXT_BYTES);
    if (shows_its_tags(claim))
        return;
    for (size_t i = 0; i < claim->instrument_count; i++)
        cli_print(stdout, "%s%s", i ? ", " : "  [", claim->instruments[i]);
    if (claim->instrument_count)
        fputs(claim->inherited ? "; inherited]" : "]", stdout);
}

static void print_loose_links(listing *list) {
    list->heading = "Links to notes or headings that were not read; nothing spreads along them";
    for (size_t i = 0; i < list->ledger->loose_link_count; i++) {
        print_place(list, &list->ledger->claims[list->ledger->loose_links[i].claim]);
        cli_print(stdout, "%s\n", list->ledger->loose_links[i].target);
    }
}

static void print_weak_claims(listing *list) {
    for (int alone = 0; alone < 2; alone++) {
        list->heading = alone ? "About the game, but resting on the renderer alone" : "Naming no instrument";
        for (size_t i = 0; i < list->ledger->claim_count; i++) {
            const blitref_claim *claim = &list->ledger->claims[i];
            if (alone ? !claim->renderer_alone : claim->instrument_count != 0)
                continue;
            print_claim(list, claim);
            putchar('\n');
        }
    }
    print_loose_links(list);
}

static blitref_status list_claims(const cli_args *args, const blitref_ledger *ledger, blitref_error *err) {
    if (args->json)
        return cli_print_json(blitref_ledger_json(ledger), err);
    printf("%s%zu claim%s in %zu file%s%s\n", cli_color(CLI_BOLD), ledger->claim_count,
           plural(ledger->claim_count), ledger->file_count, plural(ledger->file_count), cli_color(CLI_PLAIN));
    const char *before = "  by status      ";
    for (blitref_claim_status status = 0; status < BLITREF_CLAIM_STATUS_COUNT; status++, before = ", ")
        printf("%s%s %zu", before, blitref_claim_status_name(status), ledger->by_status[status]);
    for (size_t i = 0; i < ledger->instrument_count; i++)
        cli_print(stdout, i ? ", %s %zu" : "\n  by instrument  %s %zu", ledger->instruments[i].name,
                  ledger->instruments[i].claims);
    putchar('\n');
    listing list = start_listing(ledger);
    list.heading = "Claims";
    for (size_t i = 0; i < ledger->claim_count; i++) {
        print_claim(&list, &ledger->claims[i]);
        putchar('\n');
    }
    print_weak_claims(&list);
    return BLITREF_OK;
}

static void print_stale(const blitref_ledger *ledger, const char *instrument,
                        const blitref_stale_claim *stale) {
    static const char *const headings[] = {[BLITREF_STALE_ALONE] = "Resting on it alone",
                                           [BLITREF_STALE_ANOTHER_LEG] = "With another leg",
                                           [BLITREF_STALE_BY_LINK] = "Linking to a stale claim"};
    size_t count = 0;
    for (size_t i = 0; i < ledger->claim_count; i++)
        count += stale[i].staleness != BLITREF_NOT_STALE;
    cli_print(stdout, "%sA change to %s opens %zu of %zu claim%s again%s\n", cli_color(CLI_BOLD), instrument,
              count, ledger->claim_count, plural(ledger->claim_count), cli_color(CLI_PLAIN));
    listing list = start_listing(ledger);
    for (blitref_staleness kind = BLITREF_STALE_ALONE; kind <= BLITREF_STALE_BY_LINK; kind++) {
        list.heading = headings[kind];
        for (size_t i = 0; i < ledger->claim_count; i++) {
            if (stale[i].staleness != kind)
                continue;
            print_claim(&list, &ledger->claims[i]);
            if (kind == BLITREF_STALE_BY_LINK)
                cli_print(stdout, "  through %s:%d", ledger->claims[stale[i].through].file,
                          ledger->claims[stale[i].through].line);
            putchar('\n');
        }
    }
    print_loose_links(&list);
}

static blitref_status list_stale(const cli_args *args, const blitref_ledger *ledger, blitref_error *err) {
    const char *instrument = args->operands[1];
    blitref_stale_claim *stale = calloc(ledger->claim_count + 1, sizeof *stale);
    blitref_status status =
        stale ? blitref_ledger_stale(ledger, instrument, stale, err) : blitref_fail_memory(err);
    if (status == BLITREF_OK && args->json)
        status = cli_print_json(blitref_stale_json(ledger, instrument, stale), err);
    else if (status == BLITREF_OK)
        print_stale(ledger, instrument, stale);
    free(stale);
    return status;
}

/* A list of causes or the like is shown by the first two words of each, such as the cause and its element. */
static void print_value(const char *json) {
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
    print_cut(brief.size ? brief.data : strcmp(json, "[]") == 0 ? "none" : json, VALUE_BYTES);
    free(brief.data);
    json_decref(list);
}

static void print_audit(const blitref_audit *audit) {
    if (audit->problem)
        cli_print(stdout, "      %s: %s\n", audit->path, audit->problem);
    else if (audit->now)
        cli_print(stdout, "      %s was repeated%s%s\n", audit->path, audit->stale ? ": " : "",
                  audit->stale ? audit->stale : "");
    for (size_t i = 0; i < audit->change_count && i < CHANGES_SHOWN; i++) {
        cli_print(stdout, "        %s: ", audit->changes[i].place);
        print_value(audit->changes[i].was);
        fputs(" -> ", stdout);
        print_value(audit->changes[i].now);
        putchar('\n');
    }
    if (audit->change_count > CHANGES_SHOWN)
        puts("        and more; --json gives both results");
}

static void print_check(const blitref_ledger *ledger, const blitref_ledger_check *check) {
    static const struct {
        blitref_standing standing;
        const char *heading;
    } sections[] = {
        {BLITREF_CHANGED, "Changed"}, {BLITREF_HOLDS, "Holds"}, {BLITREF_UNCHECKED, "Cannot be checked"}};
    const size_t *counts = check->by_standing;
    printf("%s%zu changed%s, %zu hold%s, %zu cannot be checked%s\n",
           cli_color(check->verdict == BLITREF_MATCH ? CLI_GOOD
                     : counts[BLITREF_CHANGED]       ? CLI_BAD
                                                     : CLI_DOUBT),
           counts[BLITREF_CHANGED], cli_color(CLI_PLAIN), counts[BLITREF_HOLDS],
           counts[BLITREF_HOLDS] == 1 ? "s" : "", counts[BLITREF_UNCHECKED],
           check->audit_count ? "" : "; no claim links to a receipt, so this check could not have failed");
    listing list = start_listing(ledger);
    for (size_t s = 0; s < BLITREF_COUNT(sections); s++) {
        list.heading = sections[s].heading;
        for (size_t i = 0; i < ledger->claim_count; i++) {
            const blitref_claim_check *claim = &check->claims[i];
            if (claim->standing != sections[s].standing)
                continue;
            print_claim(&list, &ledger->claims[i]);
            puts(claim->audit || claim->through ? "" : "  (no receipt)");
            if (claim->through)
                cli_print(stdout, "      it links to %s:%d\n", claim->through->file, claim->through->line);
            else if (claim->audit)
                print_audit(claim->audit);
        }
    }
    print_weak_claims(&list);
}

static blitref_status check_claims(const cli_args *args, const blitref_ledger *ledger,
                                   blitref_verdict *verdict, blitref_error *err) {
    blitref_engine engine = args->engine;
    const blitref_check_options how = {cli_repeater(&engine), cli_flag(args, "all"), cli_progress("receipt"),
                                       engine};
    blitref_ledger_check check;
    BLITREF_TRY(blitref_check_ledger(ledger, &how, &check, err));
    cli_progress_end();
    *verdict = check.verdict;
    const blitref_status status =
        args->json ? cli_print_json(blitref_ledger_check_json(ledger, &check), err) : BLITREF_OK;
    if (!args->json)
        print_check(ledger, &check);
    blitref_ledger_check_free(&check);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    const bool stale = strcmp(args->operands[0], "stale") == 0,
               check = strcmp(args->operands[0], "check") == 0;
    const size_t words = stale ? 2 : check;
    if (args->operand_count <= words)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "too few arguments; usage: blitref claims %s PATH...",
                            stale ? "stale INSTRUMENT" : "check");
    if (!check && cli_flag(args, "all"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--all is for `claims check`");
    blitref_ledger *ledger;
    BLITREF_TRY(blitref_ledger_load(args->operands + words, args->operand_count - words,
                                    &(blitref_ledger_options){cli_text(args, "renderer")}, &ledger, err));
    const blitref_status status = stale   ? list_stale(args, ledger, err)
                                  : check ? check_claims(args, ledger, verdict, err)
                                          : list_claims(args, ledger, err);
    blitref_ledger_free(ledger);
    return status;
}

const cli_command cli_claims = {
    .name = "claims",
    .summary = "List the findings in Markdown notes, and what each rests on",
    .usage = "[stale INSTRUMENT | check] PATH...",
    .details =
        "A claim is a list item, a table row, a heading or a paragraph with a status mark in it:\n"
        "  ✅ [settled]   🟡 [open]   ❔ [unknown]   🔴 [flagged]   REFUTED [refuted]\n"
        "It rests on the instruments in its tags, as in ⟨capture⟩ or [via: capture], and on what it links "
        "to.\n\n"
        "  stale   lists what a change to an instrument opens again; `renderer` is all of the renderer's\n"
        "  check   hashes each linked receipt's inputs, compares its fingerprints and repeats it if stale;\n"
        "          exits 1 if a result changed, and 3 if a receipt cannot be checked or there is none",
    .examples = "blitref claims notes/\n"
                "blitref claims stale our-renderer notes/\n"
                "blitref claims check notes/",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = {options},
    .run = run,
};
