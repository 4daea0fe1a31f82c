#include "report/diff.h"
#include "base/box.h"
#include "cli/compare_options.h"
#include "cli/evidence.h"
#include "cli/recording.h"
#include "formats/files/walk.h"

#include <inttypes.h>
#include <string.h>

static const cli_option diff_options[] = {
    {"output", 'o', "OUT", "write a heat map: a PNG for two files, a folder of them for two folders",
     CLI_WRITES},
    {"undo", 0, NULL, "take B as a saved capture of A: undo an upscale, black bars and JPEG's loss"},
    {0},
};

static const char could_not_fail[] =
    "no picture could have failed: the mask, the tolerance and the outliers excuse every pixel; narrow them";

static void print_pair(const blitref_pair *pair) {
    const blitref_difference *difference = &pair->difference;
    printf("%s%s%s", cli_color(cli_verdict_style(difference->verdict)),
           blitref_verdict_name(difference->verdict), cli_color(CLI_PLAIN));
    const bool lossy =
        pair->traits.lossy || pair->traits.scaler != BLITREF_SCALER_NEAREST || !pair->traits.scale;
    if (pair->problem)
        cli_print(stdout, ": %s\n", pair->problem);
    else if (difference->verdict == BLITREF_UNDETERMINED)
        printf(": %s\n", could_not_fail);
    else if (difference->verdict == BLITREF_DIFFERS)
        printf(": %" PRId64 " pixel%s\n", difference->differing_pixels,
               difference->differing_pixels == 1 ? "" : "s");
    else if (difference->max_error)
        printf(": within the %s\n", difference->differing_pixels ? "outliers allowed" : "tolerance");
    else
        printf(": %s, in %" PRId64 " pixels%s\n", lossy ? "within the loss of saving" : "exact",
               difference->compared_pixels, pair->same_bytes ? " (the files have the same bytes)" : "");
    cli_print_difference(difference);
    cli_print_capture_traits(&pair->traits);
}

static void print_row(const blitref_pair *pair, int name_width) {
    const blitref_difference *difference = &pair->difference;
    cli_print(stdout, "  %-*s  ", name_width, pair->name);
    if (pair->problem)
        cli_print(stdout, "%s\n", pair->problem);
    else if (difference->verdict == BLITREF_UNDETERMINED)
        printf("%s\n", could_not_fail);
    else
        printf("%9" PRId64 " pixels  max %3d  RMSE %-8.3g %s\n", difference->differing_pixels,
               difference->max_error, difference->rmse, blitref_spread_name(difference->spread));
}

static void print_folders(const blitref_diff_result *result) {
    printf("%s%s%s: of %zu pair%s, %zu match, %zu differ", cli_color(cli_verdict_style(result->verdict)),
           blitref_verdict_name(result->verdict), cli_color(CLI_PLAIN), result->count,
           result->count == 1 ? "" : "s", result->passed, result->failed);
    if (result->undetermined)
        printf(", %zu undetermined", result->undetermined);
    putchar('\n');
    int name_width = 0;
    for (size_t i = 0; i < result->count; i++)
        if (result->pairs[i].difference.verdict != BLITREF_MATCH)
            name_width = blitref_max(name_width, (int)strlen(result->pairs[i].name));
    for (size_t i = 0; i < result->count; i++)
        if (result->pairs[i].difference.verdict != BLITREF_MATCH)
            print_row(&result->pairs[i], name_width);
}

/* The other pairs are still shown, but a bad file ends the command as it does everywhere. */
static blitref_status refuse_unreadable(const blitref_diff_result *result, blitref_error *err) {
    for (size_t i = 0; i < result->count; i++)
        if (result->pairs[i].state == BLITREF_PAIR_UNREADABLE)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", result->pairs[i].problem);
    return BLITREF_OK;
}

static blitref_status diff_pictures(const cli_args *args, const blitref_diff_options *options,
                                    blitref_verdict *verdict, blitref_error *err) {
    blitref_diff_result result;
    BLITREF_TRY(blitref_diff(args->operands[0], args->operands[1], options, &result, err));
    cli_progress_end();
    *verdict = result.verdict;
    bool aligned = false;
    blitref_status status = cli_diff_recordings(args, options, &result, &aligned, verdict, err);
    if (aligned || status != BLITREF_OK) {
        blitref_diff_result_free(&result);
        return status;
    }
    const char *page = cli_output(args, "report");
    status = page ? blitref_report_diff(page, &result, options, err) : BLITREF_OK;
    if (status == BLITREF_OK && cli_wants_result(args))
        status = cli_result(args, blitref_diff_json(&result), err);
    if (status == BLITREF_OK && !args->json && result.folders)
        print_folders(&result);
    else if (status == BLITREF_OK && !args->json)
        print_pair(result.pairs);
    if (status == BLITREF_OK)
        status = refuse_unreadable(&result, err);
    blitref_diff_result_free(&result);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_diff_options options = {.undo = cli_flag(args, "undo"),
                                    .heat_map = cli_text(args, "output"),
                                    .engine = args->engine,
                                    .progress = cli_progress("comparing")};
    BLITREF_TRY(cli_check_output(args, options.heat_map, err));
    BLITREF_TRY(cli_read_capture_options(args, &options.capture, err));
    BLITREF_TRY(cli_read_compare_options(args, &options.compare, err));
    const char *a = args->operands[0], *b = args->operands[1];
    const bool recordings = blitref_path_moves(a) && blitref_path_moves(b) &&
                            (!blitref_is_folder(a) || !blitref_is_folder(b) || cli_flag(args, "rate") ||
                             cli_flag(args, "frames"));
    const blitref_status status = recordings
                                      ? cli_diff_recordings(args, &options, NULL, &(bool){0}, verdict, err)
                                      : diff_pictures(args, &options, verdict, err);
    blitref_image_free(&options.compare.mask);
    return status;
}

const cli_command cli_diff = {
    .name = "diff",
    .summary = "Compare two pictures, folders or videos, exactly by default",
    .usage = "A B [-o HEAT.png]",
    .details = "Says how many pixels differ, by how much and where, and whether the error is broad or deep.\n"
               "Different sizes never pass, and options that would let any picture pass give exit 3.\n"
               "Videos and numbered frames are aligned first.",
    .examples = "blitref diff reference.png capture.png -o heat.png\n"
                "blitref diff reference.png capture.png --tolerance 2 --mask clock.png\n"
                "blitref diff reference.png screenshot.jpg --undo\n"
                "blitref diff expected/ actual/ -o heat/\n"
                "blitref diff game.mkv port.mkv",
    .min_operands = 2,
    .max_operands = 2,
    .options = {diff_options, cli_compare_options, cli_capture_options, cli_source_options,
                cli_frames_options, cli_report_options, cli_receipt_options},
    .run = run,
};
