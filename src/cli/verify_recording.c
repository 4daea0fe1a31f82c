#include "cli/compare_options.h"
#include "cli/evidence.h"
#include "cli/findings.h"
#include "cli/recording.h"
#include "report/time.h"

#include <inttypes.h>

static void print_verdict(const blitref_recording *r) {
    printf("%s%s%s: ", cli_color(cli_verdict_style(r->verdict)), blitref_verdict_name(r->verdict),
           cli_color(CLI_PLAIN));
    if (r->doubt)
        cli_print(stdout, "%s\n", r->doubt);
    else if (r->verdict == BLITREF_MATCH)
        printf("%" PRId64 " frames, %s\n", r->frame_count,
               r->exact           ? "exact"
               : r->allowance > 0 ? "within the encoder's loss"
                                  : "within rounding");
    else if (r->wrong_frames && !r->steady)
        printf("%" PRId64 " of %" PRId64 " frames are wrong\n", r->wrong_frames, r->frame_count);
    else
        printf("%" PRId64 " frames\n", r->frame_count);
}

static void print_causes(const blitref_recording *r) {
    for (size_t i = 0; i < r->causes.count; i++) {
        const blitref_cause *cause = &r->causes.items[i];
        bool alternative = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            alternative |= r->causes.items[earlier].group == cause->group;
        cli_print(stdout, "  %s%-8s%s %s%s\n", cli_color(CLI_BOLD), blitref_cause_name(cause->kind),
                  cli_color(CLI_PLAIN), alternative ? "Or, with the same pixels: " : "", cause->sentence);
        if (!alternative)
            printf("           Frames %" PRId64 " to %" PRId64 ". %s\n", r->first_index + r->spans[i].first,
                   r->first_index + r->spans[i].last, cause->hint);
    }
}

static void print_timing(const blitref_recording *r) {
    const blitref_timing *t = &r->timing;
    printf("  timing   from tick %.6g, at %.4g ticks a second; %" PRId64 " dropped, %" PRId64 " repeated\n",
           t->offset, t->rate, t->dropped, t->repeated);
    if (t->possible_speed > 0)
        printf(
            "  unsure   a clock at %g times the speed would slip as evenly; a longer recording would tell\n",
            t->possible_speed);
    if (t->leading || t->trailing)
        printf("  outside  %" PRId64 " frames before the scene and %" PRId64
               " after it show something else\n",
               t->leading, t->trailing);
    for (size_t i = 0; i < r->unseen_count; i++)
        printf("  unseen   ticks %.10g to %.10g are not in the recording\n", r->unseen[i][0],
               r->unseen[i][1]);
    if (r->allowance > 0)
        printf("  lossy    %s%sthe mean of 8x8 pixels may be off by %g levels\n", r->source.encoding,
               *r->source.encoding ? ": " : "", r->allowance);
    if (r->source.matrix)
        printf("  colour   BT.%d, %s range, %s\n", r->source.matrix,
               r->source.full_range ? "full" : "limited",
               r->source.matrix_assumed ? "assumed: the stream has no tag, and this fits best" : "as tagged");
}

static blitref_status report(const cli_args *args, const blitref_scene *scene, const blitref_recording *r,
                             blitref_error *err) {
    if (cli_wants_result(args))
        BLITREF_TRY(cli_result(args, blitref_recording_json(scene, r), err));
    if (args->json)
        return BLITREF_OK;
    print_verdict(r);
    cli_print_readings(&r->readings);
    print_causes(r);
    print_timing(r);
    cli_print_capture_traits(&r->traits);
    cli_print_source(stdout, args->operands[1], &r->source);
    cli_print_blind_spots(scene, &r->blind_spots);
    cli_print_caveats(scene, &r->caveats);
    return BLITREF_OK;
}

blitref_status cli_verify_recording(const cli_args *args, const blitref_scene *scene,
                                    blitref_verdict *verdict, blitref_error *err) {
    if (cli_flag(args, "time"))
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "%s: a recording is placed by itself, so -t is only for a still; --frames narrows it",
            args->operands[1]);
    blitref_recording_options options = {cli_flag(args, "exact"), .engine = args->engine,
                                         .progress = cli_progress("checking frame")};
    BLITREF_TRY(cli_read_capture_options(args, &options.capture, err));
    BLITREF_TRY(cli_read_compare_options(args, &options.compare, err));
    blitref_source *source = NULL;
    blitref_recording recording = {0};
    blitref_source_options source_options;
    blitref_status status = cli_read_source_options(args, scene, &source_options, err);
    if (status == BLITREF_OK)
        status = blitref_source_open(args->operands[1], &source_options, &source, err);
    if (status == BLITREF_OK)
        status = blitref_verify_recording(scene, source, &options, &recording, err);
    blitref_source_free(source);
    if (status == BLITREF_OK)
        status = blitref_verify_recording_readings(scene, args->operands[1], &source_options, &options,
                                                   &recording, err);
    cli_progress_end();
    *verdict = recording.verdict;
    const blitref_recording_report page = {scene,    args->operands[1], &source_options,
                                           &options, &recording,        args->operands[0]};
    if (status == BLITREF_OK && cli_flag(args, "report"))
        status = blitref_report_recording(cli_output(args, "report"), &page, err);
    cli_progress_end();
    if (status == BLITREF_OK)
        status = report(args, scene, &recording, err);
    blitref_recording_free(&recording);
    blitref_image_free(&options.compare.mask);
    return status;
}
