#include "commands/commands.h"
#include "formats/catalog/screens.h"
#include "formats/files/path.h"
#include "formats/render/frames.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static const blitref_option own_options[] = {
    {"output", 'o', "OUT",
     "x.png, dir/%04d.png, x.mkv, .mp4, .webm, .gif, .apng, x.html for a player, or - for raw RGB",
     BLITREF_OPTION_WRITES},
    {"size", 0, "WxH", "draw at this resolution, as a port would, and not at the scene's own"},
    {"sheet", 0, NULL, "draw a contact sheet of the frames into one PNG"},
    {"cells", 0, "N", "frames on the sheet (default: 12)"},
    {0},
};

static blitref_status write_frames(const blitref_args *args, const blitref_scene *scene, const char *output,
                                   blitref_frames frames, blitref_render_result *result, blitref_error *err) {
    const blitref_render_options render = {frames, args->engine, args->console->progress("frame")};
    args->console->hold_interrupt();
    int32_t cells = 0;
    BLITREF_TRY(blitref_arg_integer(args, "cells", 1, INT32_MAX, &cells, err));
    if (blitref_arg_flag(args, "sheet") || cells)
        return blitref_render_sheet(scene, output, cells, &render, result, err);
    if (blitref_path_has_extension(output, ".html"))
        return blitref_render_player(scene, args->operands[0], output, &render, result, err);
    if (strcmp(output, "-") != 0)
        return blitref_render(scene, output, &render, result, err);
    if (args->json || args->console->out.terminal)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "-o - writes raw pixels: send them to a pipe or a file, without --json");
#ifdef F_SETPIPE_SZ
    fcntl(fileno(args->console->out.file), F_SETPIPE_SZ,
          1 << 20); /* the default pipe holds a fortieth of a 720p frame */
#endif
    return blitref_render_raw(scene, args->console->out.file, &render, result, err);
}

/* Under --json the result of one screen among many is added to the array `list`, and not printed yet. */
static blitref_status render_view(const blitref_args *args, const blitref_scene *scene, const char *output,
                                  json_t *list, blitref_verdict *verdict, blitref_error *err) {
    blitref_frames frames;
    blitref_render_result rendered;
    blitref_caveats caveats;
    BLITREF_TRY(blitref_arg_frames(args, scene, &frames, err));
    BLITREF_TRY(write_frames(args, scene, output, frames, &rendered, err));
    args->console->end_progress();
    BLITREF_TRY(blitref_gather_caveats(scene, frames, NULL, &caveats, verdict, err));
    blitref_answer result = {.json =
                                 args->json ? blitref_render_json(output, scene, &rendered, &caveats) : NULL};
    if (!args->json && strcmp(output, "-") != 0)
        blitref_say_render(&result.text, output, scene, &rendered);
    if (!args->json)
        blitref_say_caveats(&result.remarks, scene, &caveats);
    blitref_caveats_free(&caveats);
    if (list && args->json)
        return json_array_append_new(list, result.json) == 0 ? BLITREF_OK : blitref_fail_memory(err);
    return blitref_give(args, &result, err);
}

static blitref_status render_to(const blitref_args *args, const blitref_scene *scene, const char *output,
                                json_t *list, blitref_verdict *verdict, blitref_error *err) {
    if (!blitref_arg_flag(args, "size"))
        return render_view(args, scene, output, list, verdict, err);
    int32_t size[2];
    blitref_scene *view;
    BLITREF_TRY(blitref_arg_integers(args, "size", 2, 1, BLITREF_MAX_SIDE, size, err));
    blitref_status status = blitref_scene_at_size(scene, size[0], size[1], &view, err);
    BLITREF_TRY(blitref_locate(err, status, "--size"));
    status = render_view(args, view, output, list, verdict, err);
    blitref_scene_free(view);
    return status;
}

static blitref_status render_scene(const blitref_args *args, const blitref_scene *scene,
                                   blitref_verdict *verdict, blitref_error *err) {
    return render_to(args, scene, blitref_arg_text(args, "output"), NULL, verdict, err);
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
static blitref_status render_screen(const blitref_args *args, const blitref_screen *screen,
                                    blitref_problems *problems, json_t *list, blitref_verdict *verdict,
                                    blitref_error *err) {
    blitref_scene *scene = NULL;
    blitref_status status = blitref_arg_scene(args, screen->path, &scene, err);
    if (status != BLITREF_OK)
        return status == BLITREF_ERR_ARGUMENT ? status : note_problem(problems, err);
    char *output = blitref_screen_output(blitref_arg_text(args, "output"), screen->name);
    status = output ? render_to(args, scene, output, list, verdict, err) : blitref_fail_memory(err);
    free(output);
    blitref_scene_free(scene);
    return status;
}

static blitref_status render_collection(const blitref_args *args, blitref_verdict *verdict,
                                        blitref_error *err) {
    blitref_load_options load;
    blitref_screens screens;
    BLITREF_TRY(blitref_read_load_options(args, &load, err));
    BLITREF_TRY(blitref_screens_list(args->operands[0], &load, &screens, err));
    json_t *list = json_array();
    blitref_status status = list ? BLITREF_OK : blitref_fail_memory(err);
    if (strcmp(blitref_arg_text(args, "output"), "-") == 0 || screens.count + screens.problems.count == 0)
        status = blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: %s", args->operands[0],
                              screens.count ? "it has many screens; name one, or write to videos/%s.mp4"
                                            : "holds no screen");
    for (size_t i = 0; i < screens.count && status == BLITREF_OK; i++)
        status = render_screen(args, &screens.items[i], &screens.problems, list, verdict, err);
    if (status == BLITREF_OK && args->json)
        status = blitref_give(args, &(blitref_answer){json_pack("{sO}", "screens", list)}, err);
    if (status == BLITREF_OK)
        status = blitref_give_problems(args, &screens.problems, err);
    json_decref(list);
    blitref_screens_free(&screens);
    return status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    if (!blitref_arg_flag(args, "output"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "no output given; add -o x.png, -o dir/%%04d.png, -o x.mp4 or -o -");
    blitref_args drawing = *args;
    drawing.draws_only = true;
    return blitref_is_collection(args->operands[0])
               ? render_collection(args, verdict, err)
               : blitref_with_scene(&drawing, render_scene, verdict, err);
}

const blitref_command blitref_command_render = {
    .name = "render",
    .summary = "Draw a scene's frames",
    .usage = "SCENE [-t T | --frames A:B] -o OUT",
    .details = "An archive or a folder gives a file for each screen, whose name replaces %s in OUT.\n"
               "With no %s they go into the folder OUT: as .mkv, or as the kind that OUT ends with.",
    .examples =
        "blitref render scene.json -t 30 -o frame.png\n"
        "blitref render scene.json -o frames/%04d.png\n"
        "blitref render scene.json -o title.mp4\n"
        "blitref render scene.json --size 1920x1080 -o title.mp4\n"
        "blitref render GP_TITLE.pak -o videos/%s.mp4\n"
        "blitref render scene.json --sheet -o timeline.png\n"
        "blitref render scene.json -o player.html\n"
        "blitref render scene.json -o - | ffplay -f rawvideo -pixel_format rgb24 -video_size 1280x720 -",
    .min_operands = 1,
    .max_operands = 1,
    .options = {own_options, blitref_time_option_group, blitref_frames_option_group,
                blitref_scene_option_group},
    .run = run,
};
