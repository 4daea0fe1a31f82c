#include "base/array.h"
#include "cli/cli.h"
#include "formats/files/path.h"
#include "formats/text/json_values.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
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
#ifdef F_SETPIPE_SZ
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20); /* the default pipe holds a fortieth of a 720p frame */
#endif
    return blitref_render_raw(scene, stdout, &render, result, err);
}

/* Adds the result to the array `list` or, if that is NULL, prints it. */
static blitref_status render_to(const cli_args *args, const blitref_scene *scene, const char *output,
                                json_t *list, blitref_verdict *verdict, blitref_error *err) {
    blitref_frames frames;
    blitref_render_result result;
    BLITREF_TRY(cli_frames(args, scene, &frames, err));
    BLITREF_TRY(write_frames(args, scene, output, frames, &result, err));
    cli_progress_end();
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    if (args->json) {
        json_t *item = json_pack("{s:o, s:[ii], s:I, s:I}", "output", blitref_text_json(output), "size",
                                 canvas.width, canvas.height, "frames", (json_int_t)result.frames, "frozen",
                                 (json_int_t)result.frozen);
        if (!list)
            return cli_scene_result(args, scene, frames, item, verdict, err);
        return json_array_append_new(list, item) == 0 ? cli_report_caveats(scene, frames, item, verdict, err)
                                                      : blitref_fail_memory(err);
    }
    if (strcmp(output, "-") != 0)
        cli_print(stdout, "%s: %" PRId64 " frame%s of %dx%d\n", output, result.frames,
                  result.frames == 1 ? "" : "s", canvas.width, canvas.height);
    return cli_report_caveats(scene, frames, NULL, verdict, err);
}

static blitref_status render_scene(const cli_args *args, const blitref_scene *scene, blitref_verdict *verdict,
                                   blitref_error *err) {
    return render_to(args, scene, cli_text(args, "output"), NULL, verdict, err);
}

static blitref_status note_problem(blitref_problems *problems, blitref_error *err) {
    size_t capacity = problems->count;
    BLITREF_TRY(BLITREF_RESERVE(problems->lines, capacity, problems->count + 1, err));
    problems->lines[problems->count] = strdup(err->message);
    if (!problems->lines[problems->count])
        return blitref_fail_memory(err);
    problems->count++;
    return BLITREF_OK;
}

/* A screen that cannot be read goes to the problems, and the rest are still drawn. */
static blitref_status render_screen(const cli_args *args, const blitref_screen *screen,
                                    blitref_problems *problems, json_t *list, blitref_verdict *verdict,
                                    blitref_error *err) {
    blitref_scene *scene = NULL;
    blitref_status status = cli_load_scene(args, screen->path, &scene, err);
    if (status != BLITREF_OK)
        return status == BLITREF_ERR_ARGUMENT ? status : note_problem(problems, err);
    char *output = blitref_screen_output(cli_text(args, "output"), screen->name);
    status = output ? render_to(args, scene, output, list, verdict, err) : blitref_fail_memory(err);
    free(output);
    blitref_scene_free(scene);
    return status;
}

static blitref_status render_collection(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_load_options load;
    blitref_screens screens;
    BLITREF_TRY(cli_load_options(args, &load, err));
    BLITREF_TRY(blitref_screens_list(args->operands[0], &load, &screens, err));
    json_t *list = json_array();
    blitref_status status = list ? BLITREF_OK : blitref_fail_memory(err);
    if (strcmp(cli_text(args, "output"), "-") == 0 || screens.count + screens.problems.count == 0)
        status = blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: %s", args->operands[0],
                              screens.count ? "it has many screens; name one, or write to videos/%s.mp4"
                                            : "holds no screen");
    for (size_t i = 0; i < screens.count && status == BLITREF_OK; i++)
        status = render_screen(args, &screens.items[i], &screens.problems, list, verdict, err);
    if (status == BLITREF_OK && args->json)
        status = cli_print_json(json_pack("{s:O}", "screens", list), err);
    if (status == BLITREF_OK)
        status = cli_report_problems(&screens.problems, err);
    json_decref(list);
    blitref_screens_free(&screens);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    if (!cli_flag(args, "output"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "no output given; add -o x.png, -o dir/%%04d.png, -o x.mp4 or -o -");
    return blitref_is_collection(args->operands[0]) ? render_collection(args, verdict, err)
                                                    : cli_with_scene(args, render_scene, verdict, err);
}

const cli_command cli_render = {
    .name = "render",
    .summary = "Draw a scene's frames",
    .usage = "SCENE [-t T | --frames A:B] -o OUT",
    .details = "An archive or a folder gives a file for each screen, whose name replaces %s in OUT.\n"
               "With no %s they go into the folder OUT: as .mkv, or as the kind that OUT ends with.",
    .examples =
        "blitref render scene.json -t 30 -o frame.png\n"
        "blitref render scene.json -o frames/%04d.png\n"
        "blitref render scene.json -o title.mp4\n"
        "blitref render GP_TITLE.pak -o videos/%s.mp4\n"
        "blitref render scene.json --sheet -o timeline.png\n"
        "blitref render scene.json -o player.html\n"
        "blitref render scene.json -o - | ffplay -f rawvideo -pixel_format rgb24 -video_size 1280x720 -",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_time_options, cli_frames_options, cli_scene_options},
    .run = run,
};
