#include "report/suite.h"
#include "base/box.h"
#include "blitref/catalog.h"
#include "cli/compare_options.h"
#include "cli/evidence.h"

#include <inttypes.h>
#include <string.h>

enum { CELL = 96, STRAYS_SHOWN = 10 };

static const cli_option suite_options[] = {
    {"junit", 0, "FILE", "write the result as JUnit XML too", CLI_WRITES},
    {"shard", 0, "K/N", "run only the Kth of every N cases, counted from 1"},
    {"exact", 0, NULL, "demand the reference's own bytes, with no allowance for rounding"},
    {"rate", 0, "FPS", "frames a second of a folder of frames"},
    {0},
};

static void describe_cause(const blitref_case_result *result, char cell[CELL]) {
    const blitref_finding *first = result->causes.items;
    if (result->causes.count)
        snprintf(cell, CELL, "%s%s%s", blitref_cause_name(first->kind), first->element ? " " : "",
                 first->element ? first->element : "");
    else if (result->verdict == BLITREF_DIFFERS && result->measured)
        snprintf(cell, CELL, "%" PRId64 " pixel%s", result->differing_pixels,
                 result->differing_pixels == 1 ? "" : "s");
    else
        snprintf(cell, CELL, "-");
}

static void print_notes(const blitref_case_result *result) {
    if (result->note)
        cli_print(stdout, "  %s\n", result->note);
    if (result->causes.count && result->outcome != BLITREF_CASE_EXPECTED)
        cli_print(stdout, "  %s\n", result->causes.items[0].text);
    if (result->outcome == BLITREF_CASE_EXPECTED && result->given->reason)
        cli_print(stdout, "  %s\n", result->given->reason);
    if (result->assumptions.count)
        cli_print(stdout, "  assumed  %s%s\n", result->assumptions.items[0].text,
                  result->assumptions.count > 1 ? ", and more that --json lists" : "");
    if (result->traits.width)
        cli_print_capture_traits(&result->traits);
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

static void print_row(const blitref_case_result *result, widths width) {
    char cause[CELL], blind[CELL] = "-";
    describe_cause(result, cause);
    if (result->given->scene && result->verdict != BLITREF_DIFFERS)
        snprintf(blind, sizeof blind, "%zu", result->blind_spots.count);
    const cli_style style = result->outcome <= BLITREF_CASE_EXPECTED       ? CLI_GOOD
                            : result->outcome == BLITREF_CASE_UNDETERMINED ? CLI_DOUBT
                                                                           : CLI_BAD;
    const bool has_spread = result->measured && result->verdict == BLITREF_DIFFERS;
    cli_print(stdout, "%-*s  %s%-*s%s  %-*s  %-14s  %s\n", width.name, result->given->name, cli_color(style),
              width.verdict, verdict_of(result), cli_color(CLI_PLAIN), width.cause, cause,
              has_spread ? blitref_spread_name(result->spread) : "-", blind);
    print_notes(result);
}

static void print_table(const blitref_suite_result *result) {
    widths width = {sizeof "case" - 1, sizeof "verdict" - 1, sizeof "first cause" - 1};
    for (size_t i = 0; i < result->count; i++) {
        char cause[CELL];
        describe_cause(&result->cases[i], cause);
        width.name = blitref_max(width.name, (int)strnlen(result->cases[i].given->name, CELL));
        width.verdict = blitref_max(width.verdict, (int)strlen(verdict_of(&result->cases[i])));
        width.cause = blitref_max(width.cause, (int)strlen(cause));
    }
    printf("\n%s%-*s  %-*s  %-*s  %-14s  blind spots%s\n", cli_color(CLI_BOLD), width.name, "case",
           width.verdict, "verdict", width.cause, "first cause", "error", cli_color(CLI_PLAIN));
    for (size_t i = 0; i < result->count; i++)
        print_row(&result->cases[i], width);
}

static void print_result(const blitref_suite_result *result) {
    const blitref_suite *suite = result->suite;
    printf("%s%s%s: %zu passed, %zu failed, %zu undetermined", cli_color(cli_verdict_style(result->verdict)),
           blitref_verdict_name(result->verdict), cli_color(CLI_PLAIN), result->passed, result->failed,
           result->undetermined);
    if (result->count < suite->count)
        printf("; this shard holds %zu of the %zu cases", result->count, suite->count);
    putchar('\n');
    if (result->count)
        print_table(result);
    if (suite->stray_count)
        putchar('\n');
    for (size_t i = 0; i < suite->stray_count && i < STRAYS_SHOWN; i++)
        cli_print(stdout, "not checked: %s names no one screen\n", suite->strays[i]);
    if (suite->stray_count > STRAYS_SHOWN)
        printf("and %zu more such captures\n", suite->stray_count - STRAYS_SHOWN);
}

static blitref_status read_shard(const cli_args *args, blitref_suite_options *options, blitref_error *err) {
    int32_t parts[2] = {0};
    BLITREF_TRY(cli_integers(args, "shard", 2, 1, BLITREF_MAX_CASES, parts, err));
    options->shard = parts[0];
    options->shards = parts[1];
    return BLITREF_OK;
}

/* The options are what each case has unless it says otherwise. */
static blitref_status read_defaults(const cli_args *args, blitref_case *defaults, blitref_error *err) {
    *defaults = (blitref_case){.mask = cli_text(args, "mask"), .exact = cli_flag(args, "exact")};
    BLITREF_TRY(cli_load_options(args, &defaults->load, err));
    defaults->has_time = cli_flag(args, "time") && !defaults->load.at_rest;
    if (defaults->has_time)
        BLITREF_TRY(cli_time(args, NULL, &defaults->time, err));
    BLITREF_TRY(cli_number(args, "rate", 0, BLITREF_MAX_FRAME_RATE, &defaults->rate, err));
    BLITREF_TRY(cli_read_capture_options(args, &defaults->saved, err));
    BLITREF_TRY(cli_read_compare_options(args, &defaults->compare, err));
    blitref_image_free(&defaults->compare.mask);
    return BLITREF_OK;
}

static blitref_status load(const cli_args *args, blitref_suite *suite, blitref_error *err) {
    blitref_case defaults;
    BLITREF_TRY(read_defaults(args, &defaults, err));
    if (args->operand_count == 2)
        return blitref_suite_from_folders(args->operands[0], args->operands[1], &defaults, suite, err);
    if (blitref_is_collection(args->operands[0]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: give the folder of captures after the screens",
                            args->operands[0]);
    return blitref_suite_load(args->operands[0], &defaults, suite, err);
}

static blitref_status run_suite(const cli_args *args, const blitref_suite *suite,
                                const blitref_suite_options *options, blitref_verdict *verdict,
                                blitref_error *err) {
    blitref_suite_result result;
    BLITREF_TRY(blitref_suite_run(suite, options, &result, err));
    cli_progress_end();
    *verdict = result.verdict;
    blitref_status status = BLITREF_OK;
    if (cli_flag(args, "junit"))
        status = blitref_suite_save_junit(cli_output(args, "junit"), args->operands[0], &result, err);
    if (status == BLITREF_OK && args->receipt)
        status = blitref_receipt_add_suite(args->receipt, &result, err);
    if (status == BLITREF_OK && cli_flag(args, "report"))
        status = blitref_report_suite(cli_output(args, "report"), &result, args->operands[0], &args->engine,
                                      &options->progress, err);
    if (status == BLITREF_OK && cli_wants_result(args))
        status = cli_result(args, blitref_suite_json(&result), err);
    if (status == BLITREF_OK && !args->json)
        print_result(&result);
    blitref_suite_result_free(&result);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_suite_options options = {.output = cli_text(args, cli_flag(args, "junit") ? "junit" : "report"),
                                     .engine = args->engine,
                                     .progress = cli_progress("case")};
    BLITREF_TRY(cli_check_output(args, options.output, err));
    options.observer = args->receipt ? blitref_receipt_observer(args->receipt) : options.observer;
    BLITREF_TRY(read_shard(args, &options, err));
    blitref_suite suite;
    BLITREF_TRY(load(args, &suite, err));
    const blitref_status status = run_suite(args, &suite, &options, verdict, err);
    blitref_suite_free(&suite);
    return status;
}

const cli_command cli_suite = {
    .name = "suite",
    .summary = "Run many verify and diff cases, and show one table",
    .usage = "SUITE.json | SCREENS CAPTURES",
    .details =
        "SUITE.json is a list of cases. Paths start from its folder, and the options below are fields too:\n"
        "  [{\"scene\": \"title.json\", \"capture\": \"title.png\", \"t\": 30},\n"
        "   {\"scene\": \"menu.json\", \"capture\": \"menu.png\", \"expect\": \"differs\", \"cause\": "
        "\"blend\"},\n"
        "   {\"reference\": \"old.png\", \"capture\": \"new.png\", \"tolerance\": 2}]\n"
        "SCREENS is a folder or an archive. Its screen NAME takes the captures NAME.png, NAME@30.png (at\n"
        "tick 30), NAME.mkv and so on. A missing capture fails, and so does an unexpected pass.",
    .examples = "blitref suite suite.json\n"
                "blitref suite screens/ captures/ --junit results.xml\n"
                "parallel blitref suite suite.json --shard {}/4 --junit shard{}.xml ::: 1 2 3 4",
    .min_operands = 1,
    .max_operands = 2,
    .options = {suite_options, cli_time_options, cli_compare_options, cli_capture_options, cli_scene_options,
                cli_report_options, cli_receipt_options},
    .run = run,
};
