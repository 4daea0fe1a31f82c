#include "cli/options/options.h"
#include "formats/files/guard.h"

#include <string.h>
#include <strings.h>

const cli_option cli_scene_options[] = {
    {"assume", 0, "NAME=VALUE", "draw a rival reading; may be repeated (`info --assumptions` lists them)"},
    {"contract", 0, "FILE", "draw as one Direct3D driver does (from `contract import`)", CLI_READS},
    {"hold", 0, "N", "wait N ticks between a screen's opening and its closing"},
    {"names", 0, "FILE", "names for an archive's entries, one a line", CLI_READS},
    {0},
};

const cli_option cli_time_options[] = {
    {"time", 't', "T", "one moment, in ticks; may be fractional, or `rest` for the still picture"},
    {0},
};

const cli_option cli_trace_frame_options[] = {
    {"time", 't', "N", "of an apitrace capture, frame N"},
    {0},
};

const cli_option cli_frames_options[] = {
    {"frames", 0, "A:B", "frames A to B, both included (default: all)"},
    {0},
};

static bool at_rest(const cli_args *args) {
    const char *time = cli_text(args, "time");
    return time && strcasecmp(time, "rest") == 0;
}

blitref_status cli_load_options(const cli_args *args, blitref_load_options *options, blitref_error *err) {
    *options = (blitref_load_options){.engine = args->engine,
                                      .names = cli_text(args, "names"),
                                      .at_rest = at_rest(args),
                                      .unchecked = args->draws_only};
    for (size_t i = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, "assume") != 0)
            continue;
        const blitref_status status = blitref_readings_parse(&options->assume, args->given[i].value, err);
        BLITREF_TRY(blitref_locate(err, status, "--assume"));
    }
    if (cli_flag(args, "contract"))
        BLITREF_TRY(blitref_contract_load(cli_text(args, "contract"), &options->contract, err));
    return cli_integer(args, "hold", 0, BLITREF_MAX_TICK, &options->hold, err);
}

static blitref_status note_scene(const cli_args *args, const blitref_scene *scene, blitref_error *err) {
    if (cli_flag(args, "report"))
        BLITREF_TRY(blitref_output_check_scene(cli_text(args, "report"), scene, err));
    return args->receipt ? blitref_receipt_add_scene(args->receipt, scene, err) : BLITREF_OK;
}

blitref_status cli_load_frame_options(const cli_args *args, blitref_load_options *options,
                                      blitref_error *err) {
    BLITREF_TRY(cli_load_options(args, options, err));
    options->has_frame = cli_flag(args, "time");
    options->unchecked = true;
    if (options->has_frame && !blitref_is_trace(args->operands[0]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: -t is only for a trace here", args->operands[0]);
    return cli_integer(args, "time", 0, BLITREF_MAX_TICK, &options->frame, err);
}

blitref_status cli_load_scene(const cli_args *args, const char *path, blitref_scene **scene,
                              blitref_error *err) {
    blitref_load_options options;
    BLITREF_TRY(cli_load_options(args, &options, err));
    BLITREF_TRY(blitref_scene_load(path, &options, scene, err));
    const blitref_status status = note_scene(args, *scene, err);
    if (status != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}

blitref_status cli_time(const cli_args *args, const blitref_scene *scene, double *t, blitref_error *err) {
    if (!at_rest(args))
        return cli_number(args, "time", -BLITREF_MAX_TICK, BLITREF_MAX_TICK, t, err);
    *t = blitref_scene_describe(scene).rest;
    return BLITREF_OK;
}

blitref_status cli_frames(const cli_args *args, const blitref_scene *scene, blitref_frames *frames,
                          blitref_error *err) {
    if (cli_flag(args, "time")) {
        if (cli_flag(args, "frames"))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "give -t or --frames, not both");
        frames->count = 1;
        return cli_time(args, scene, &frames->first, err);
    }
    *frames = (blitref_frames){0, blitref_scene_describe(scene).length};
    return cli_span(args, "frames", frames, err);
}

blitref_status cli_span(const cli_args *args, const char *name, blitref_frames *span, blitref_error *err) {
    if (!cli_flag(args, name))
        return BLITREF_OK;
    int32_t ends[2] = {0};
    BLITREF_TRY(cli_integers(args, name, 2, 0, BLITREF_MAX_TICK, ends, err));
    if (ends[1] < ends[0])
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s: the last, %d, is before the first, %d", name,
                            ends[1], ends[0]);
    *span = (blitref_frames){ends[0], ends[1] - ends[0] + 1};
    return BLITREF_OK;
}

blitref_status cli_with_scene(const cli_args *args, cli_scene_work work, blitref_verdict *verdict,
                              blitref_error *err) {
    blitref_scene *scene;
    BLITREF_TRY(cli_load_scene(args, args->operands[0], &scene, err));
    const blitref_status status = work(args, scene, verdict, err);
    blitref_scene_free(scene);
    return status;
}
