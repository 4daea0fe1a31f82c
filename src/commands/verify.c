#include "base/engine.h"
#include "commands/commands.h"
#include "formats/load.h"
#include "formats/source/source.h"
#include "verify/result/readings.h"

static const blitref_option own_options[] = {
    {"accept", 0, "NAME,...", "take these conventions of an engine for no difference, as verify lists them"},
    {"exact", 0, NULL, "demand the reference's own bytes, with no allowance for a GPU's rounding"},
    {"ticks", 0, "A:B", "the span of the scene that a recording is meant to show (default: all)"},
    {0},
};

static blitref_status give_still(const blitref_args *args, const blitref_still_report *still,
                                 blitref_error *err) {
    if (blitref_arg_flag(args, "report"))
        BLITREF_TRY(blitref_report_still(blitref_arg_output(args, "report"), still, err));
    return blitref_give_result(args, blitref_still_result(still->scene, still->result, still->options), err);
}

typedef struct inputs {
    const blitref_args *args;
    blitref_scene *scene;
    blitref_picture capture;
} inputs;

static blitref_status load(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    inputs *in = context;
    const char *path = in->args->operands[index];
    if (index == 0)
        return blitref_arg_scene(in->args, path, &in->scene, err);
    const blitref_image *frame = in->args->frame;
    if (!frame)
        return blitref_picture_load(path, &in->capture, err);
    BLITREF_TRY(blitref_image_create(frame->width, frame->height, BLITREF_RGBA, &in->capture.image, err));
    return blitref_image_copy(&in->capture.image, frame, err);
}

static blitref_status verify_still(inputs *in, const blitref_verify_options *options,
                                   blitref_verdict *verdict, blitref_error *err) {
    const blitref_args *args = in->args;
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&args->engine, &engine, err));
    if (blitref_is_trace(args->operands[0])) {
        BLITREF_TRY(load(in, 1, 0, err));
        BLITREF_TRY(blitref_arg_scene_of(args, args->operands[0], &in->capture.image, &in->scene, err));
    } else {
        BLITREF_TRY(blitref_parallel_for(2, engine.threads, load, in, NULL, err));
    }
    double t = 0;
    BLITREF_TRY(blitref_arg_time(args, in->scene, &t, err));
    blitref_verification result;
    blitref_status status = blitref_verify(in->scene, &in->capture,
                                           blitref_arg_flag(args, "time") ? &t : NULL, options, &result, err);
    BLITREF_TRY(status == BLITREF_ERR_FORMAT ? blitref_locate(err, status, "%s", args->operands[1]) : status);
    *verdict = result.verdict;
    const blitref_still_report still = {in->scene, &in->capture,      options,
                                        &result,   args->operands[0], args->operands[1]};
    status = give_still(args, &still, err);
    blitref_verification_free(&result);
    return status;
}

static blitref_status give_recording(const blitref_args *args, const blitref_recording_report *found,
                                     blitref_error *err) {
    if (blitref_arg_flag(args, "report"))
        BLITREF_TRY(blitref_report_recording(blitref_arg_output(args, "report"), found, err));
    args->console->end_progress();
    return blitref_give_result(args, blitref_recording_result(found->scene, found->result), err);
}

static blitref_status verify_recording(const blitref_args *args, const blitref_scene *scene,
                                       blitref_verdict *verdict, blitref_error *err) {
    if (blitref_arg_flag(args, "time"))
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "%s: a recording is placed by itself, so -t is only for a still; --frames narrows it",
            args->operands[1]);
    blitref_recording_options options = {blitref_arg_flag(args, "exact"), .engine = args->engine,
                                         .progress = args->console->progress("checking frame")};
    BLITREF_TRY(blitref_arg_span(args, "ticks", &options.ticks, err));
    BLITREF_TRY(blitref_read_capture_options(args, &options.capture, err));
    BLITREF_TRY(blitref_read_compare_options(args, &options.compare, err));
    blitref_source *source = NULL;
    blitref_recording recording = {0};
    blitref_source_options source_options;
    blitref_status status = blitref_read_source_options(args, scene, &source_options, err);
    if (status == BLITREF_OK)
        status = blitref_source_open(args->operands[1], &source_options, &source, err);
    if (status == BLITREF_OK)
        status = blitref_verify_recording(scene, source, &options, &recording, err);
    blitref_source_free(source);
    if (status == BLITREF_OK)
        status = blitref_verify_recording_readings(scene, args->operands[1], &source_options, &options,
                                                   &recording, err);
    args->console->end_progress();
    *verdict = recording.verdict;
    const blitref_recording_report found = {scene,    args->operands[1], &source_options,
                                            &options, &recording,        args->operands[0]};
    if (status == BLITREF_OK)
        status = give_recording(args, &found, err);
    blitref_recording_free(&recording);
    blitref_image_free(&options.compare.mask);
    return status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    if (blitref_is_trace(args->operands[1]))
        return blitref_command_compare_draws(args, verdict, err);
    if (!args->frame && blitref_path_moves(args->operands[1]))
        return blitref_with_scene(args, verify_recording, verdict, err);
    blitref_verify_options options = {.exact = blitref_arg_flag(args, "exact"), .engine = args->engine};
    BLITREF_TRY(blitref_read_capture_options(args, &options.capture, err));
    BLITREF_TRY(blitref_read_compare_options(args, &options.compare, err));
    inputs in = {args};
    const blitref_status status = verify_still(&in, &options, verdict, err);
    blitref_scene_free(in.scene);
    blitref_picture_free(&in.capture);
    blitref_image_free(&options.compare.mask);
    return status;
}

const blitref_command blitref_command_verify = {
    .name = "verify",
    .summary = "Say whether a capture is what the scene declares and, if not, why",
    .usage = "SCENE CAPTURE [-t T]",
    .details =
        "A correct GPU passes with no options. A capture that fails gets its causes, each with a fix;\n"
        "one that passes gets its blind spots. Without -t the time that fits best is found.\n"
        "SCENE may be a screenshot of the original: each region that differs then gets its cause.\n"
        "A video, a folder of numbered frames or - (raw frames) is placed on the timeline and checked whole.",
    .examples = "blitref verify title.json capture.png -t 30\n"
                "blitref verify title.json screenshot.jpg --report page.html\n"
                "blitref verify title.json recording.mp4\n"
                "blitref verify original.png port.png\n"
                "blitref verify title.json capture.png -t 30 --mask fps-counter.png --json",
    .min_operands = 2,
    .max_operands = 2,
    .options = {blitref_time_option_group, own_options, blitref_compare_option_group,
                blitref_capture_option_group, blitref_source_option_group, blitref_frames_option_group,
                blitref_scene_option_group, blitref_report_option_group, blitref_receipt_option_group},
    .run = run,
};
