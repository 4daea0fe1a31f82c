#include "report/trace.h"
#include "cli/compare_options.h"
#include "cli/evidence.h"
#include "cli/recording.h"

static const cli_option options[] = {
    {"element", 'e', "NAME", "this element only"},
    {"effective", 0, NULL, "give alpha and tint as drawn, multiplied by the parents'"},
    {"from", 0, "CAPTURE", "recover alpha and position from a recording, beside the declared values",
     CLI_READS},
    {0},
};

typedef struct rows {
    const blitref_scene *scene;
    blitref_trace_options options;
} rows;

static blitref_status write_rows(const void *context, bool json, FILE *stream, blitref_error *err) {
    rows r = *(const rows *)context;
    r.options.json = json;
    return blitref_write_trace(r.scene, &r.options, stream, err);
}

static blitref_status record(const cli_args *args, const rows *r, const blitref_caveat_scope *scope,
                             blitref_error *err) {
    const blitref_frames frames = r->options.frames;
    blitref_caveats caveats;
    BLITREF_TRY(blitref_scene_caveats(r->scene, frames, scope, &caveats, err));
    const blitref_status status = cli_record_rows(args, write_rows, r, r->scene, &caveats, err);
    blitref_caveats_free(&caveats);
    return status;
}

static blitref_status trace_scene(const cli_args *args, const blitref_scene *scene, blitref_verdict *verdict,
                                  blitref_error *err) {
    if (cli_flag(args, "from"))
        return cli_trace_from(args, scene, verdict, err);
    blitref_trace_options trace = {
        .element = cli_text(args, "element"), .effective = cli_flag(args, "effective"), .json = args->json};
    BLITREF_TRY(cli_frames(args, scene, &trace.frames, err));
    blitref_caveat_scope scope = {.poses = true};
    blitref_status status =
        trace.element ? blitref_scene_find(scene, trace.element, &scope.element, err) : BLITREF_OK;
    BLITREF_TRY(blitref_locate(err, status, "%s", args->operands[0]));
    BLITREF_TRY(args->receipt ? record(args, &(rows){scene, trace}, &scope, err) : BLITREF_OK);
    if (args->repeating)
        return BLITREF_OK;
    status = blitref_write_trace(scene, &trace, stdout, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", args->operands[0]));
    return cli_report_caveats_in(scene, trace.frames, &scope, NULL, verdict, err);
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    return cli_with_scene(args, trace_scene, verdict, err);
}

const cli_command cli_trace = {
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
    .options = {options, cli_time_options, cli_frames_options, cli_scene_options, cli_source_options,
                cli_capture_options, cli_receipt_options},
    .run = run,
};
