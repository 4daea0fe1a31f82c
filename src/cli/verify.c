#include "report/verify.h"
#include "base/engine.h"
#include "cli/compare_options.h"
#include "cli/evidence.h"
#include "cli/findings.h"
#include "cli/recording.h"

#include <inttypes.h>

static const cli_option verify_options[] = {
    {"exact", 0, NULL, "demand the reference's own bytes, with no allowance for a GPU's rounding"},
    {0},
};

static const char *match_words(const blitref_verification *result, const blitref_verify_options *options) {
    const blitref_capture_traits *traits = &result->traits;
    if (result->check.exact)
        return "exact";
    if (result->check.wrong_pixels > 0)
        return "within the outliers allowed";
    if (traits->lossy || traits->scaler != BLITREF_SCALER_NEAREST || !traits->scale)
        return "within hardware rounding and the loss of saving";
    if (options->compare.tolerance > 0)
        return options->exact ? "within the tolerance" : "within hardware rounding and the tolerance";
    return "within hardware rounding";
}

static void print_headline(const blitref_verification *result, const blitref_verify_options *options) {
    printf("%s%s%s: ", cli_color(cli_verdict_style(result->verdict)), blitref_verdict_name(result->verdict),
           cli_color(CLI_PLAIN));
    const int64_t wrong = result->check.wrong_pixels;
    if (result->doubt)
        cli_print(stdout, "%s\n", result->doubt);
    else if (result->check.passed)
        printf("%s, at t=%.10g\n", match_words(result, options), result->moment.t);
    else
        printf("%" PRId64 " pixel%s off by %s, at t=%.10g\n", wrong, wrong == 1 ? " is" : "s are",
               options->exact ? "a level or more" : "more than rounding", result->moment.t);
}

static void print_result(const blitref_scene *scene, const blitref_verification *result,
                         const blitref_verify_options *options) {
    const blitref_difference *difference = &result->difference;
    const blitref_blind_spot *silenced = result->blind_spots.silenced;
    print_headline(result, options);
    if (silenced)
        cli_print(stdout, "  %-9s%s: for `%s`, %s would have passed\n", "hidden",
                  blitref_cause_name(silenced->kind), blitref_scene_element(scene, silenced->element)->name,
                  silenced->text);
    cli_print_readings(&result->readings);
    cli_print_causes(&result->causes);
    if (result->time_found) {
        printf("  %-9st=%.10g fits best", "time", result->moment.t);
        if (result->moment.last > result->moment.first)
            printf("; the scene draws %.10g to %.10g alike", result->moment.first, result->moment.last);
        putchar('\n');
    }
    if (difference->max_error > 0)
        printf("  %-9s%.3g%% of the pixels are not the reference's; max %d, RMSE %.3g, %s\n", "error",
               100.0 * (double)(difference->differing_pixels + difference->tolerated_pixels) /
                   (double)difference->compared_pixels,
               difference->max_error, difference->rmse, blitref_spread_name(difference->spread));
    cli_print_capture_traits(&result->traits);
    cli_print_blind_spots(scene, &result->blind_spots);
    cli_print_caveats(scene, &result->caveats);
}

typedef struct inputs {
    const cli_args *args;
    blitref_scene *scene;
    blitref_picture capture;
} inputs;

static blitref_status load(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    inputs *in = context;
    const char *path = in->args->operands[index];
    return index == 0 ? cli_load_scene(in->args, path, &in->scene, err)
                      : blitref_picture_load(path, &in->capture, err);
}

static blitref_status verify_still(inputs *in, const blitref_verify_options *options,
                                   blitref_verdict *verdict, blitref_error *err) {
    const cli_args *args = in->args;
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&args->engine, &engine, err));
    BLITREF_TRY(blitref_parallel_for(2, engine.threads, load, in, NULL, err));
    double t = 0;
    BLITREF_TRY(cli_time(args, in->scene, &t, err));
    blitref_verification result;
    blitref_status status =
        blitref_verify(in->scene, &in->capture, cli_flag(args, "time") ? &t : NULL, options, &result, err);
    BLITREF_TRY(status == BLITREF_ERR_FORMAT ? blitref_locate(err, status, "%s", args->operands[1]) : status);
    *verdict = result.verdict;
    const blitref_still_report page = {in->scene, &in->capture,      options,
                                       &result,   args->operands[0], args->operands[1]};
    if (cli_flag(args, "report"))
        status = blitref_report_still(cli_output(args, "report"), &page, err);
    if (status == BLITREF_OK && cli_wants_result(args))
        status = cli_result(args, blitref_verification_json(in->scene, &result), err);
    if (status == BLITREF_OK && !args->json)
        print_result(in->scene, &result, options);
    blitref_verification_free(&result);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    if (blitref_path_moves(args->operands[1]))
        return cli_with_scene(args, cli_verify_recording, verdict, err);
    blitref_verify_options options = {.exact = cli_flag(args, "exact"), .engine = args->engine};
    BLITREF_TRY(cli_read_capture_options(args, &options.capture, err));
    BLITREF_TRY(cli_read_compare_options(args, &options.compare, err));
    inputs in = {args};
    const blitref_status status = verify_still(&in, &options, verdict, err);
    blitref_scene_free(in.scene);
    blitref_picture_free(&in.capture);
    blitref_image_free(&options.compare.mask);
    return status;
}

const cli_command cli_verify = {
    .name = "verify",
    .summary = "Say whether a capture is what the scene declares and, if not, why",
    .usage = "SCENE CAPTURE [-t T]",
    .details =
        "A correct GPU passes with no options. A capture that fails gets its causes, each with a fix;\n"
        "one that passes gets its blind spots. Without -t the time that fits best is found.\n"
        "A video, a folder of numbered frames or - (raw frames) is placed on the timeline and checked whole.",
    .examples = "blitref verify title.json capture.png -t 30\n"
                "blitref verify title.json screenshot.jpg --report page.html\n"
                "blitref verify title.json recording.mp4\n"
                "blitref verify title.json capture.png -t 30 --mask fps-counter.png --json",
    .min_operands = 2,
    .max_operands = 2,
    .options = {cli_time_options, verify_options, cli_compare_options, cli_capture_options,
                cli_source_options, cli_frames_options, cli_scene_options, cli_report_options,
                cli_receipt_options},
    .run = run,
};
