#include "base/names.h"
#include "commands/commands.h"
#include "commands/run/repeat.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const blitref_option own_options[] = {
    {"renderer", 0, "A,B", "the renderer's instruments (default: our-renderer,render-vs-capture)"},
    {"all", 0, NULL, "with `check`: repeat every receipt, stale or not"},
    {0},
};

static blitref_status list_claims(const blitref_args *args, const blitref_ledger *ledger,
                                  blitref_error *err) {
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_ledger_json(ledger) : NULL};
    if (!args->json)
        blitref_say_ledger(&result.text, ledger);
    return blitref_give(args, &result, err);
}

static blitref_status give_stale(const blitref_args *args, const blitref_ledger *ledger,
                                 blitref_stale_claim *stale, blitref_error *err) {
    const char *instrument = args->operands[1];
    BLITREF_TRY(blitref_ledger_stale(ledger, instrument, stale, err));
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_stale_json(ledger, instrument, stale)
                                                              : NULL};
    if (!args->json)
        blitref_say_stale(&result.text, ledger, instrument, stale);
    return blitref_give(args, &result, err);
}

static blitref_status list_stale(const blitref_args *args, const blitref_ledger *ledger, blitref_error *err) {
    blitref_stale_claim *stale = calloc(ledger->claim_count + 1, sizeof *stale);
    const blitref_status status = stale ? give_stale(args, ledger, stale, err) : blitref_fail_memory(err);
    free(stale);
    return status;
}

static blitref_status check_claims(const blitref_args *args, const blitref_ledger *ledger,
                                   blitref_verdict *verdict, blitref_error *err) {
    blitref_engine engine = args->engine;
    const blitref_ledger_check_options how = {blitref_command_repeater(&engine),
                                              blitref_arg_flag(args, "all"),
                                              args->console->progress("receipt"), engine};
    blitref_ledger_check check;
    BLITREF_TRY(blitref_check_ledger(ledger, &how, &check, err));
    args->console->end_progress();
    *verdict = check.verdict;
    blitref_answer result = {.json =
                                 blitref_wants_json(args) ? blitref_ledger_check_json(ledger, &check) : NULL};
    if (!args->json)
        blitref_say_ledger_check(&result.text, ledger, &check);
    blitref_ledger_check_free(&check);
    return blitref_give(args, &result, err);
}

/* A first word that is no file, and is nearly an action. */
static blitref_status refuse_slip(const char *word, blitref_error *err) {
    blitref_nearest nearest = {.typed = word};
    blitref_nearest_offer(&nearest, "check");
    blitref_nearest_offer(&nearest, "stale");
    if (blitref_nearest_is_close(&nearest) && access(word, F_OK) != 0)
        return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, "action or path", &nearest);
    return BLITREF_OK;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    const bool stale = strcmp(args->operands[0], "stale") == 0,
               check = strcmp(args->operands[0], "check") == 0;
    const size_t words = stale ? 2 : check;
    if (args->operand_count <= words)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "too few arguments; usage: blitref claims %s PATH...",
                            stale ? "stale INSTRUMENT" : "check");
    if (!words && args->operand_count > 1)
        BLITREF_TRY(refuse_slip(args->operands[0], err));
    if (!check && blitref_arg_flag(args, "all"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--all is for `claims check`");
    blitref_ledger *ledger;
    BLITREF_TRY(blitref_ledger_load(args->operands + words, args->operand_count - words,
                                    &(blitref_ledger_options){blitref_arg_text(args, "renderer")}, &ledger,
                                    err));
    const blitref_status status = stale   ? list_stale(args, ledger, err)
                                  : check ? check_claims(args, ledger, verdict, err)
                                          : list_claims(args, ledger, err);
    blitref_ledger_free(ledger);
    return status;
}

const blitref_command blitref_command_claims = {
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
    .options = {own_options},
    .run = run,
};
