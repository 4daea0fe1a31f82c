#include "commands/commands.h"
#include "report/text/say.h"

static const blitref_option own_options[] = {
    {"element", 'e', "NAME", "this element only"},
    {"effective", 0, NULL, "give alpha and tint as drawn, multiplied by the parents'"},
    {"from", 0, "CAPTURE", "recover alpha and position from a recording, beside the declared values",
     BLITREF_OPTION_READS},
    {0},
};

static blitref_status write_declared(blitref_rows rows, const void *trace, blitref_error *err) {
    return blitref_write_trace(rows, trace, err);
}

static blitref_status trace_declared(const blitref_args *args, const blitref_scene *scene, uint32_t element,
                                     blitref_verdict *verdict, blitref_error *err) {
    blitref_trace trace = {scene, .element = blitref_arg_text(args, "element"),
                           .effective = blitref_arg_flag(args, "effective")};
    blitref_caveats caveats;
    BLITREF_TRY(blitref_arg_frames(args, scene, &trace.frames, err));
    BLITREF_TRY(blitref_gather_caveats(scene, trace.frames,
                                       &(blitref_caveat_scope){.poses = true, .element = element}, &caveats,
                                       verdict, err));
    blitref_status status = blitref_give_rows(args, write_declared, &trace, scene, &caveats, err);
    if (status == BLITREF_OK) {
        blitref_buffer remarks = {0};
        blitref_say_caveats(&remarks, scene, &caveats);
        status = blitref_show(args->console->remarks, &remarks, err);
    }
    blitref_caveats_free(&caveats);
    return status;
}

typedef struct recovered {
    const blitref_scene *scene;
    blitref_recovery recovery;
} recovered;

static blitref_status write_recovered(blitref_rows rows, const void *context, blitref_error *err) {
    const recovered *found = context;
    return blitref_write_recovery(rows, found->scene, &found->recovery, err);
}

static blitref_status give_recovered(const blitref_args *args, const recovered *found,
                                     blitref_verdict *verdict, blitref_error *err) {
    const blitref_recording *recording = &found->recovery.recording;
    BLITREF_TRY(blitref_give_rows(args, write_recovered, found, found->scene, &recording->caveats, err));
    json_t *result = blitref_recovery_remarks(found->scene, recording);
    blitref_buffer remarks = {.failed = !result};
    blitref_say_result(&remarks, &remarks, result);
    json_decref(result);
    if (recording->doubt)
        *verdict = BLITREF_UNDETERMINED;
    return blitref_show(args->console->remarks, &remarks, err);
}

static blitref_status trace_recording(const blitref_args *args, const blitref_scene *scene, uint32_t element,
                                      blitref_verdict *verdict, blitref_error *err) {
    if (blitref_arg_flag(args, "time") || blitref_arg_flag(args, "effective"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "--from takes neither -t nor --effective; --frames counts its frames");
    blitref_recording_options options = {.engine = args->engine,
                                         .progress = args->console->progress("tracing frame")};
    blitref_source_options reading;
    blitref_source *source = NULL;
    BLITREF_TRY(blitref_read_capture_options(args, &options.capture, err));
    BLITREF_TRY(blitref_read_source_options(args, scene, &reading, err));
    BLITREF_TRY(blitref_source_open(blitref_arg_text(args, "from"), &reading, &source, err));
    recovered found = {scene};
    blitref_status status = blitref_recover_poses(scene, element, source, &options, &found.recovery, err);
    blitref_source_free(source);
    args->console->end_progress();
    BLITREF_TRY(status);
    status = give_recovered(args, &found, verdict, err);
    blitref_recovery_free(&found.recovery);
    return status;
}

static blitref_status trace_scene(const blitref_args *args, const blitref_scene *scene,
                                  blitref_verdict *verdict, blitref_error *err) {
    const char *name = blitref_arg_text(args, "element");
    uint32_t element = 0;
    const blitref_status status = name ? blitref_scene_find(scene, name, &element, err) : BLITREF_OK;
    BLITREF_TRY(blitref_locate(err, status, "%s", args->operands[0]));
    return (blitref_arg_flag(args, "from") ? trace_recording : trace_declared)(args, scene, element, verdict,
                                                                               err);
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    return blitref_with_scene(args, trace_scene, verdict, err);
}

const blitref_command blitref_command_trace = {
    .name = "trace",
    .summary = "List each frame's poses, as CSV",
    .usage = "SCENE [--element NAME] [-t T | --frames A:B]",
    .details =
        "The columns are frame,element,x,y,scale_x,scale_y,rotate,alpha,tint: what each element's own\n"
        "keys give, inside its parent.",
    .examples = "blitref trace scene.json --element logo_glow --frames 35:44\n"
                "blitref trace scene.json --element logo_glow --from port.mkv",
    .min_operands = 1,
    .max_operands = 1,
    .options = {own_options, blitref_time_option_group, blitref_frames_option_group,
                blitref_scene_option_group, blitref_source_option_group, blitref_capture_option_group,
                blitref_receipt_option_group},
    .run = run,
};
