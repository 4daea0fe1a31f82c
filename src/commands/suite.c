#include "formats/suite/suite.h"
#include "commands/commands.h"
#include "evidence/receipt/receipt.h"
#include "formats/catalog/screens.h"
#include "report/junit.h"

static const blitref_option own_options[] = {
    {"junit", 0, "FILE", "write the result as JUnit XML too", BLITREF_OPTION_WRITES, BLITREF_OUTPUT_JUNIT},
    {"shard", 0, "K/N", "run only the Kth of every N cases, counted from 1"},
    {"accept", 0, "NAME,...", "take these conventions of an engine for no difference, as verify lists them"},
    {"exact", 0, NULL, "demand the reference's own bytes, with no allowance for rounding"},
    {"rate", 0, "FPS", "frames a second of a folder of frames"},
    {0},
};

static blitref_status read_shard(const blitref_args *args, blitref_suite_options *options,
                                 blitref_error *err) {
    int32_t parts[2] = {0};
    BLITREF_TRY(blitref_arg_integers(args, "shard", 2, 1, BLITREF_MAX_CASES, parts, err));
    options->shard = parts[0];
    options->shards = parts[1];
    return BLITREF_OK;
}

/* The options are what each case has unless it says otherwise. */
static blitref_status read_defaults(const blitref_args *args, blitref_case *defaults, blitref_error *err) {
    *defaults =
        (blitref_case){.mask = blitref_arg_text(args, "mask"), .exact = blitref_arg_flag(args, "exact")};
    BLITREF_TRY(blitref_read_load_options(args, &defaults->load, err));
    defaults->has_time = blitref_arg_flag(args, "time") && !defaults->load.at_rest;
    if (defaults->has_time)
        BLITREF_TRY(blitref_arg_time(args, NULL, &defaults->time, err));
    BLITREF_TRY(blitref_arg_number(args, "rate", 0, BLITREF_MAX_FRAME_RATE, &defaults->rate, err));
    BLITREF_TRY(blitref_read_capture_options(args, &defaults->saved, err));
    BLITREF_TRY(blitref_read_compare_options(args, &defaults->compare, err));
    blitref_image_free(&defaults->compare.mask);
    return BLITREF_OK;
}

static blitref_status load(const blitref_args *args, blitref_suite *suite, blitref_error *err) {
    blitref_case defaults;
    BLITREF_TRY(read_defaults(args, &defaults, err));
    if (args->operand_count == 2)
        return blitref_suite_from_folders(args->operands[0], args->operands[1], &defaults, suite, err);
    if (blitref_is_collection(args->operands[0]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: give the folder of captures after the screens",
                            args->operands[0]);
    return blitref_suite_load(args->operands[0], &defaults, suite, err);
}

static blitref_status write_files(const blitref_args *args, const blitref_suite_options *options,
                                  const blitref_suite_result *found, json_t *result, blitref_error *err) {
    if (blitref_arg_flag(args, "junit"))
        BLITREF_TRY(blitref_suite_save_junit(blitref_arg_output(args, "junit"), args->operands[0], result,
                                             found->cases, err));
    if (args->receipt)
        BLITREF_TRY(blitref_receipt_add_suite(args->receipt, found, err));
    if (!blitref_arg_flag(args, "report"))
        return BLITREF_OK;
    const blitref_suite_report report = {found, result, args->operands[0], args->engine, &options->progress};
    return blitref_report_suite(blitref_arg_output(args, "report"), &report, err);
}

static blitref_status give(const blitref_args *args, const blitref_suite_options *options,
                           const blitref_suite_result *found, blitref_error *err) {
    json_t *result = blitref_suite_result_of(found);
    const blitref_status status =
        result ? write_files(args, options, found, result, err) : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        return blitref_give_result(args, result, err);
    json_decref(result);
    return status;
}

static blitref_status run_suite(const blitref_args *args, const blitref_suite *suite,
                                const blitref_suite_options *options, blitref_verdict *verdict,
                                blitref_error *err) {
    blitref_suite_result found;
    BLITREF_TRY(blitref_suite_run(suite, options, &found, err));
    args->console->end_progress();
    *verdict = found.verdict;
    const blitref_status status = give(args, options, &found, err);
    blitref_suite_result_free(&found);
    return status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_suite_options options = {
        .output = blitref_arg_text(args, blitref_arg_flag(args, "junit") ? "junit" : "report"),
        .engine = args->engine,
        .progress = args->console->progress("case")};
    options.observer = args->receipt ? blitref_receipt_observer(args->receipt) : options.observer;
    BLITREF_TRY(read_shard(args, &options, err));
    blitref_suite suite;
    BLITREF_TRY(load(args, &suite, err));
    const blitref_status status = run_suite(args, &suite, &options, verdict, err);
    blitref_suite_free(&suite);
    return status;
}

const blitref_command blitref_command_suite = {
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
    .options = {own_options, blitref_time_option_group, blitref_compare_option_group,
                blitref_capture_option_group, blitref_scene_option_group, blitref_report_option_group,
                blitref_receipt_option_group},
    .run = run,
};
