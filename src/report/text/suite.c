#include "base/box.h"
#include "report/text/say.h"
#include "report/text/text.h"
#include "verify/compare/compare.h"
#include "verify/suite/case.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CELL = 96, STRAYS_SHOWN = 10 };

static void describe_cause(const blitref_case_result *result, char cell[CELL]) {
    const blitref_finding *first = result->causes.items;
    if (result->causes.count)
        snprintf(cell, CELL, "%s%s%s", blitref_cause_name(first->kind), first->element ? " " : "",
                 first->element ? first->element : "");
    else if (result->verdict == BLITREF_DIFFERS && result->measured)
        snprintf(cell, CELL, "%" PRId64 " pixel%s", result->differing_pixels,
                 blitref_plural(result->differing_pixels));
    else
        snprintf(cell, CELL, "-");
}

static void say_notes(blitref_buffer *text, const blitref_case_result *result) {
    if (result->note)
        blitref_say(text, "  %s\n", result->note);
    if (result->causes.count && result->outcome != BLITREF_CASE_EXPECTED)
        blitref_say(text, "  %s\n", result->causes.items[0].text);
    if (result->outcome == BLITREF_CASE_EXPECTED && result->given->reason)
        blitref_say(text, "  %s\n", result->given->reason);
    if (result->assumptions.count)
        blitref_say(text, "  assumed  %s%s\n", result->assumptions.items[0].text,
                    result->assumptions.count > 1 ? ", and more that --json lists" : "");
    if (result->traits.width)
        blitref_say_capture_traits(text, &result->traits);
}

typedef struct widths {
    int name, verdict, cause;
} widths;

static const char *verdict_of(const blitref_case_result *result) {
    if (result->outcome == BLITREF_CASE_EXPECTED)
        return result->verdict == BLITREF_DIFFERS ? "differs (expected)" : "undetermined (expected)";
    return result->outcome > BLITREF_CASE_FAILED ? blitref_case_outcome_name(result->outcome)
                                                 : blitref_verdict_name(result->verdict);
}

static void say_row(blitref_buffer *text, const blitref_case_result *result, widths width) {
    char cause[CELL], blind[CELL] = "-";
    describe_cause(result, cause);
    if (result->given->scene && result->verdict != BLITREF_DIFFERS)
        snprintf(blind, sizeof blind, "%zu", result->blind_spots.count);
    const blitref_style style = result->outcome <= BLITREF_CASE_EXPECTED       ? BLITREF_GOOD
                                : result->outcome == BLITREF_CASE_UNDETERMINED ? BLITREF_DOUBT
                                                                               : BLITREF_BAD;
    const bool has_spread = result->measured && result->verdict == BLITREF_DIFFERS;
    blitref_say(text, "%-*s  ", blitref_padded_width(result->given->name, width.name), result->given->name);
    blitref_say_in(text, style, "%-*s", width.verdict, verdict_of(result));
    blitref_say(text, "  %-*s  %-14s  %s\n", blitref_padded_width(cause, width.cause), cause,
                has_spread ? blitref_spread_name(result->spread) : "-", blind);
    say_notes(text, result);
}

static void say_table(blitref_buffer *text, const blitref_suite_result *result) {
    widths width = {sizeof "case" - 1, sizeof "verdict" - 1, sizeof "first cause" - 1};
    for (size_t i = 0; i < result->count; i++) {
        char cause[CELL];
        describe_cause(&result->cases[i], cause);
        width.name =
            blitref_max(width.name, blitref_min(blitref_text_columns(result->cases[i].given->name), CELL));
        width.verdict = blitref_max(width.verdict, (int)strlen(verdict_of(&result->cases[i])));
        width.cause = blitref_max(width.cause, blitref_text_columns(cause));
    }
    blitref_say_in(text, BLITREF_BOLD, "\n%-*s  %-*s  %-*s  %-14s  blind spots\n", width.name, "case",
                   width.verdict, "verdict", width.cause, "first cause", "error");
    for (size_t i = 0; i < result->count; i++)
        say_row(text, &result->cases[i], width);
}

void blitref_say_suite(blitref_buffer *text, const blitref_suite_result *result) {
    const blitref_suite *suite = result->suite;
    blitref_say_verdict(text, result->verdict);
    blitref_appendf(text, "%zu passed, %zu failed, %zu undetermined", result->passed, result->failed,
                    result->undetermined);
    if (result->count < suite->count)
        blitref_appendf(text, "; this shard holds %zu of the %zu cases", result->count, suite->count);
    blitref_appendf(text, "\n");
    if (result->count)
        say_table(text, result);
    if (suite->stray_count)
        blitref_appendf(text, "\n");
    for (size_t i = 0; i < suite->stray_count && i < STRAYS_SHOWN; i++)
        blitref_say(text, "not checked: %s names no one screen\n", suite->strays[i]);
    if (suite->stray_count > STRAYS_SHOWN)
        blitref_appendf(text, "and %zu more such captures\n", suite->stray_count - STRAYS_SHOWN);
}
