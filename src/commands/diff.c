#include "commands/commands.h"
#include "formats/files/walk.h"
#include "formats/load.h"
#include "formats/source/source.h"

static const blitref_option own_options[] = {
    {"output", 'o', "OUT", "write a heat map: a PNG for two files, a folder of them for two folders",
     BLITREF_OPTION_WRITES},
    {"force", 0, NULL, "in the folder of -o, replace files that are not heat maps"},
    {"undo", 0, NULL, "take B as a saved capture of A: undo an upscale, black bars and JPEG's loss"},
    {0},
};

typedef struct settings {
    blitref_diff_options pictures;
    blitref_source_options sources;
    blitref_recording_options recordings;
} settings;

static bool for_pictures_only(const blitref_args *args) {
    return blitref_arg_flag(args, "output") || blitref_arg_flag(args, "undo") ||
           blitref_arg_flag(args, "viewport") || blitref_arg_flag(args, "resize");
}

static blitref_status give_recordings(const blitref_args *args, const settings *s,
                                      const blitref_recording_difference *found, blitref_verdict *verdict,
                                      blitref_error *err) {
    *verdict = found->verdict;
    const blitref_recordings_report page = {args->operands[0], args->operands[1], &s->sources, &s->recordings,
                                            found};
    if (blitref_arg_flag(args, "report"))
        BLITREF_TRY(blitref_report_recordings(blitref_arg_output(args, "report"), &page, err));
    return blitref_give_result(args, blitref_recordings_result(found), err);
}

static blitref_status diff_recordings(const blitref_args *args, const settings *s, blitref_verdict *verdict,
                                      blitref_error *err) {
    if (for_pictures_only(args))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "-o, --undo, --viewport and --resize are for pictures, not recordings");
    blitref_recording_difference found;
    BLITREF_TRY(blitref_diff_recordings(args->operands[0], args->operands[1], &s->sources, &s->recordings,
                                        &found, err));
    args->console->end_progress();
    const blitref_status status = give_recordings(args, s, &found, verdict, err);
    blitref_recording_difference_free(&found);
    return status;
}

static blitref_status give_pictures(const blitref_args *args, const settings *s,
                                    const blitref_diff_result *found, blitref_verdict *verdict,
                                    blitref_error *err) {
    *verdict = found->verdict;
    if (blitref_arg_flag(args, "report"))
        BLITREF_TRY(blitref_report_diff(blitref_arg_output(args, "report"), found, &s->pictures, err));
    BLITREF_TRY(blitref_give_result(args, blitref_diff_result_of(found), err));
    /* The other pairs have been shown, but a bad file ends the command as it does everywhere. */
    for (size_t i = 0; i < found->count; i++)
        if (found->pairs[i].state == BLITREF_PAIR_UNREADABLE)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", found->pairs[i].problem);
    return BLITREF_OK;
}

static blitref_status diff_pictures(const blitref_args *args, const settings *s, blitref_verdict *verdict,
                                    blitref_error *err) {
    const char *a = args->operands[0], *b = args->operands[1];
    blitref_diff_result found;
    BLITREF_TRY(blitref_diff(a, b, &s->pictures, &found, err));
    blitref_recording_difference shifted = {0};
    blitref_status status = for_pictures_only(args) ? BLITREF_OK
                                                    : blitref_diff_shifted(a, b, &found, &s->sources,
                                                                           &s->recordings, &shifted, err);
    args->console->end_progress();
    if (status == BLITREF_OK)
        status = shifted.pair_count ? give_recordings(args, s, &shifted, verdict, err)
                                    : give_pictures(args, s, &found, verdict, err);
    blitref_recording_difference_free(&shifted);
    blitref_diff_result_free(&found);
    return status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    if (blitref_is_trace(args->operands[0]) && blitref_is_trace(args->operands[1]))
        return blitref_command_compare_draws(args, verdict, err);
    settings s = {.pictures = {.undo = blitref_arg_flag(args, "undo"),
                               .heat_map = blitref_arg_output(args, "output"),
                               .force = blitref_arg_flag(args, "force"),
                               .engine = args->engine,
                               .progress = args->console->progress("comparing")}};
    BLITREF_TRY(blitref_read_source_options(args, NULL, &s.sources, err));
    BLITREF_TRY(blitref_read_capture_options(args, &s.pictures.capture, err));
    BLITREF_TRY(blitref_read_compare_options(args, &s.pictures.compare, err));
    s.recordings =
        (blitref_recording_options){.compare = s.pictures.compare, .progress = s.pictures.progress};
    const char *a = args->operands[0], *b = args->operands[1];
    const blitref_status status =
        blitref_pair_moves(a, b, blitref_arg_flag(args, "rate") || blitref_arg_flag(args, "frames"))
            ? diff_recordings(args, &s, verdict, err)
            : diff_pictures(args, &s, verdict, err);
    blitref_image_free(&s.pictures.compare.mask);
    return status;
}

const blitref_command blitref_command_diff = {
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
    .options = {own_options, blitref_compare_option_group, blitref_capture_option_group,
                blitref_source_option_group, blitref_frames_option_group, blitref_report_option_group,
                blitref_receipt_option_group},
    .run = run,
};
