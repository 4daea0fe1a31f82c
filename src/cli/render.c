#include "cli/cli.h"
#include "formats/path.h"
#include "report/values.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const cli_option options[] = {
    {"output", 'o', "OUT",
     "x.png, dir/%04d.png, x.mkv, .mp4, .webm, .gif, .apng, x.html for a player, or - for raw RGB",
     CLI_WRITES},
    {"sheet", 0, NULL, "draw a contact sheet of the frames into one PNG"},
    {"cells", 0, "N", "frames on the sheet (default: 12)"},
    {0},
};

static blitref_status write_frames(const cli_args *args, const blitref_scene *scene, const char *output,
                                   blitref_frames frames, blitref_render_result *result, blitref_error *err) {
    const blitref_render_options render = {frames, args->engine, cli_progress("frame")};
    int32_t cells = 0;
    BLITREF_TRY(cli_integer(args, "cells", 1, INT32_MAX, &cells, err));
    if (cli_flag(args, "sheet") || cells)
        return blitref_render_sheet(scene, output, cells, &render, result, err);
    if (blitref_path_has_extension(output, ".html"))
        return blitref_render_player(scene, args->operands[0], output, &render, result, err);
    if (strcmp(output, "-") != 0)
        return blitref_render(scene, output, &render, result, err);
    if (args->json || isatty(STDOUT_FILENO))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "-o - writes raw pixels: send them to a pipe or a file, without --json");
    return blitref_render_raw(scene, stdout, &render, result, err);
}

static blitref_status render_scene(const cli_args *args, const blitref_scene *scene, blitref_verdict *verdict,
                                   blitref_error *err) {
    const char *output = cli_text(args, "output");
    if (!output)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "no output given; add -o x.png, -o dir/%%04d.png or -o -");
    blitref_frames frames;
    blitref_render_result result;
    BLITREF_TRY(cli_frames(args, scene, &frames, err));
    BLITREF_TRY(write_frames(args, scene, output, frames, &result, err));
    cli_progress_end();
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    if (args->json)
        return cli_scene_result(args, scene, frames,
                                json_pack("{s:o, s:[ii], s:I, s:I}", "output", blitref_text_json(output),
                                          "size", canvas.width, canvas.height, "frames",
                                          (json_int_t)result.frames, "frozen", (json_int_t)result.frozen),
                                verdict, err);
    if (strcmp(output, "-") != 0)
        cli_print(stdout, "%s: %" PRId64 " frame%s of %dx%d\n", output, result.frames,
                  result.frames == 1 ? "" : "s", canvas.width, canvas.height);
    return cli_report_caveats(scene, frames, NULL, verdict, err);
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    return cli_with_scene(args, render_scene, verdict, err);
}

const cli_command cli_render = {
    .name = "render",
    .summary = "Draw a scene's frames",
    .usage = "SCENE [-t T | --frames A:B] -o OUT",
    .examples =
        "blitref render scene.json -t 30 -o frame.png\n"
        "blitref render scene.json -o frames/%04d.png\n"
        "blitref render scene.json -o title.mp4\n"
        "blitref render scene.json --sheet -o timeline.png\n"
        "blitref render scene.json -o player.html\n"
        "blitref render scene.json -o - | ffplay -f rawvideo -pixel_format rgb24 -video_size 1280x720 -",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_time_options, cli_frames_options, cli_scene_options},
    .run = run,
};
