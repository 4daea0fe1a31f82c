#include "commands/options/options.h"
#include "formats/files/guard.h"
#include "formats/load.h"

#include <string.h>
#include <strings.h>

const blitref_option blitref_scene_option_group[] = {
    {"assume", 0, "NAME=VALUE", "draw a rival reading; may be repeated (`info --assumptions` lists them)"},
    {"contract", 0, "FILE", "draw as one Direct3D driver does (from `contract import`)",
     BLITREF_OPTION_READS},
    {"hold", 0, "N", "wait N ticks between a screen's opening and its closing"},
    {"names", 0, "FILE", "names for an archive's entries, one a line", BLITREF_OPTION_READS},
    {0},
};

const blitref_option blitref_time_option_group[] = {
    {"time", 't', "T", "one moment, in ticks; may be fractional, or `rest` for the still picture"},
    {0},
};

const blitref_option blitref_trace_frame_option_group[] = {
    {"time", 't', "N", "of an apitrace capture, frame N"},
    {0},
};

const blitref_option blitref_frames_option_group[] = {
    {"frames", 0, "A:B", "frames A to B, both included (default: all)"},
    {0},
};

static bool at_rest(const blitref_args *args) {
    const char *time = blitref_arg_text(args, "time");
    return time && strcasecmp(time, "rest") == 0;
}

blitref_status blitref_read_load_options(const blitref_args *args, blitref_load_options *options,
                                         blitref_error *err) {
    *options = (blitref_load_options){.engine = args->engine,
                                      .names = blitref_arg_text(args, "names"),
                                      .at_rest = at_rest(args),
                                      .unchecked = args->draws_only};
    for (size_t i = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, "assume") != 0)
            continue;
        const blitref_status status = blitref_readings_parse(&options->assume, args->given[i].value, err);
        BLITREF_TRY(blitref_locate(err, status, "--assume"));
    }
    if (blitref_arg_flag(args, "contract"))
        BLITREF_TRY(blitref_contract_load(blitref_arg_text(args, "contract"), &options->contract, err));
    return blitref_arg_integer(args, "hold", 0, BLITREF_MAX_TICK, &options->hold, err);
}

static blitref_status note_scene(const blitref_args *args, const blitref_scene *scene, blitref_error *err) {
    if (blitref_arg_flag(args, "report"))
        BLITREF_TRY(blitref_output_check_scene(blitref_arg_text(args, "report"), scene, err));
    return args->receipt ? blitref_receipt_add_scene(args->receipt, scene, err) : BLITREF_OK;
}

blitref_status blitref_read_frame_load_options(const blitref_args *args, blitref_load_options *options,
                                               blitref_error *err) {
    BLITREF_TRY(blitref_read_load_options(args, options, err));
    options->has_frame = blitref_arg_flag(args, "time");
    options->unchecked = true;
    if (options->has_frame && !blitref_is_trace(args->operands[0]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: -t is only for a trace here", args->operands[0]);
    return blitref_arg_integer(args, "time", 0, BLITREF_MAX_TICK, &options->frame, err);
}

blitref_status blitref_arg_scene(const blitref_args *args, const char *path, blitref_scene **scene,
                                 blitref_error *err) {
    return blitref_arg_scene_of(args, path, &(blitref_image){0}, scene, err);
}

blitref_status blitref_arg_scene_of(const blitref_args *args, const char *path,
                                    const blitref_image *screenshot, blitref_scene **scene,
                                    blitref_error *err) {
    blitref_load_options options;
    BLITREF_TRY(blitref_read_load_options(args, &options, err));
    options.window_width = screenshot->width;
    options.window_height = screenshot->height;
    double t = 0;
    options.only_frame = blitref_arg_flag(args, "time") &&
                         blitref_arg_number(args, "time", 0, BLITREF_MAX_TICK, &t, NULL) == BLITREF_OK;
    options.frame = (int32_t)t;
    BLITREF_TRY(blitref_scene_load(path, &options, scene, err));
    const blitref_status status = note_scene(args, *scene, err);
    if (status != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}

blitref_status blitref_arg_time(const blitref_args *args, const blitref_scene *scene, double *t,
                                blitref_error *err) {
    if (!at_rest(args))
        return blitref_arg_number(args, "time", -BLITREF_MAX_TICK, BLITREF_MAX_TICK, t, err);
    *t = blitref_scene_describe(scene).rest;
    return BLITREF_OK;
}

blitref_status blitref_arg_frames(const blitref_args *args, const blitref_scene *scene,
                                  blitref_frames *frames, blitref_error *err) {
    if (blitref_arg_flag(args, "time")) {
        if (blitref_arg_flag(args, "frames"))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "give -t or --frames, not both");
        frames->count = 1;
        return blitref_arg_time(args, scene, &frames->first, err);
    }
    *frames = (blitref_frames){0, blitref_scene_describe(scene).length};
    return blitref_arg_span(args, "frames", frames, err);
}

blitref_status blitref_arg_span(const blitref_args *args, const char *name, blitref_frames *span,
                                blitref_error *err) {
    if (!blitref_arg_flag(args, name))
        return BLITREF_OK;
    int32_t ends[2] = {0};
    BLITREF_TRY(blitref_arg_integers(args, name, 2, 0, BLITREF_MAX_TICK, ends, err));
    if (ends[1] < ends[0])
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s: the last, %d, is before the first, %d", name,
                            ends[1], ends[0]);
    *span = (blitref_frames){ends[0], ends[1] - ends[0] + 1};
    return BLITREF_OK;
}

blitref_status blitref_with_scene(const blitref_args *args, blitref_scene_work work, blitref_verdict *verdict,
                                  blitref_error *err) {
    blitref_scene *scene;
    BLITREF_TRY(blitref_arg_scene(args, args->operands[0], &scene, err));
    const blitref_status status = work(args, scene, verdict, err);
    blitref_scene_free(scene);
    return status;
}
