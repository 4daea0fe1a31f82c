#include "cli/compare_options.h"
#include "cli/evidence.h"
#include "cli/recording.h"
#include "report/time.h"

typedef struct rows {
    const blitref_scene *scene;
    const blitref_recovery *recovery;
} rows;

static blitref_status write_rows(const void *context, bool json, FILE *stream, blitref_error *err) {
    const rows *r = context;
    return blitref_write_recovery(r->scene, r->recovery, json, stream, err);
}

blitref_status cli_trace_from(const cli_args *args, const blitref_scene *scene, blitref_verdict *verdict,
                              blitref_error *err) {
    if (cli_flag(args, "time") || cli_flag(args, "effective"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "--from takes neither -t nor --effective; --frames counts its frames");
    uint32_t element = 0;
    if (cli_flag(args, "element"))
        BLITREF_TRY(blitref_scene_find(scene, cli_text(args, "element"), &element, err));
    blitref_recording_options options = {.engine = args->engine, .progress = cli_progress("tracing frame")};
    BLITREF_TRY(cli_read_capture_options(args, &options.capture, err));
    blitref_source *source = NULL;
    BLITREF_TRY(cli_open_source(args, cli_text(args, "from"), scene, &source, err));
    blitref_recovery recovery;
    blitref_status status = blitref_recover_poses(scene, element, source, &options, &recovery, err);
    blitref_source_free(source);
    cli_progress_end();
    BLITREF_TRY(status);
    const blitref_recording *recording = &recovery.recording;
    status = cli_record_rows(args, write_rows, &(rows){scene, &recovery}, scene, &recording->caveats, err);
    if (status != BLITREF_OK || args->repeating) {
        blitref_recovery_free(&recovery);
        return status;
    }
    status = blitref_write_recovery(scene, &recovery, args->json, stdout, err);
    cli_print_source(stderr, cli_text(args, "from"), &recording->source);
    if (recording->doubt) {
        cli_print(stderr, "undetermined: %s\n", recording->doubt);
        *verdict = BLITREF_UNDETERMINED;
    }
    blitref_recovery_free(&recovery);
    return status;
}
