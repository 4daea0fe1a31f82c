#include "commands/commands.h"

static const blitref_option own_options[] = {
    {"output", 'o', "OUT", "a folder; or x.png for one sprite or font, or x.json for one screen",
     BLITREF_OPTION_WRITES},
    {"force", 0, NULL, "replace files that exist with other content, such as a scene that was edited"},
    {0},
};

static blitref_status give(const blitref_args *args, const blitref_export_result *written,
                           blitref_error *err) {
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_export_json(written) : NULL};
    if (!args->json) {
        blitref_say_export(&result.text, blitref_arg_text(args, "output"), written);
        blitref_say_export_remarks(&result.remarks, written);
    }
    BLITREF_TRY(blitref_give(args, &result, err));
    return blitref_give_problems(args, &written->problems, err);
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    const char *output = blitref_arg_output(args, "output");
    if (!output)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "no output given; add -o FOLDER or -o x.png");
    blitref_export_options export = {.progress = args->console->progress("entry"),
                                     .force = blitref_arg_flag(args, "force")};
    blitref_export_result result;
    BLITREF_TRY(blitref_read_frame_load_options(args, &export.load, err));
    BLITREF_TRY(blitref_export(args->operands[0], output, &export, &result, err));
    args->console->end_progress();
    const blitref_status status = give(args, &result, err);
    blitref_export_result_free(&result);
    return status;
}

const blitref_command blitref_command_export = {
    .name = "export",
    .summary = "Write a game's sprites, fonts and screens as PNGs and scene files",
    .usage = "FILE -o OUT",
    .details =
        "FILE is a sprite, a font, a screen, an archive or a folder. An exported scene renders the same\n"
        "bytes as its source. A bad entry is listed, the rest is written, and the exit code is 2.",
    .examples = "blitref export logo.t32 -o logo.png\n"
                "blitref export dat/GP_TITLE.pak+eng/ptscr00.prt -o title\n"
                "blitref export dat -o everything",
    .min_operands = 1,
    .max_operands = 1,
    .options = {own_options, blitref_trace_frame_option_group, blitref_scene_option_group},
    .run = run,
};
