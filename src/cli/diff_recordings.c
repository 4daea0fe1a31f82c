#include "cli/compare_options.h"
#include "cli/evidence.h"
#include "cli/recording.h"
#include "report/time.h"

#include <inttypes.h>

enum { FEWEST_FRAMES = 8 };

static void print_difference(const cli_args *args, const blitref_recording_difference *d) {
    printf("%s%s%s: ", cli_color(cli_verdict_style(d->verdict)), blitref_verdict_name(d->verdict),
           cli_color(CLI_PLAIN));
    if (d->differing_frames)
        printf("%" PRId64 " of %" PRId64 " frames, %" PRId64 " pixels in all\n", d->differing_frames,
               d->pair_count, d->differing_pixels);
    else
        printf("%" PRId64 " frames are %s\n", d->pair_count,
               d->max_error ? "within the tolerance" : "the same");
    if (d->reason)
        cli_print(stdout, "  %s\n", d->reason);
    printf("  offset %" PRId64 ", %" PRId64 " dropped, %" PRId64 " repeated\n", d->offset, d->dropped,
           d->repeated);
    const int64_t only[] = {d->reference_only, d->capture_only};
    for (int side = 0; side < 2; side++) {
        if (only[side])
            cli_print(stdout, "  not compared: %" PRId64 " frames that only %s covers\n", only[side],
                      args->operands[side]);
        cli_print_source(stdout, args->operands[side], side ? &d->capture : &d->reference);
    }
    if (!d->differing_frames)
        return;
    printf("  worst: frame %" PRId64 " against frame %" PRId64 "\n", d->pairs[d->worst].reference,
           d->pairs[d->worst].capture);
    cli_print_difference(&d->worst_difference);
    if (d->reference.lossy || d->capture.lossy)
        printf("  one is lossy: give a --tolerance, or `verify` it against its scene\n");
}

/* Two folders are taken for sequences only if their names pair pictures that differ. Aligning decodes them
 * all, so it needs the mark of a shift: a frame with no partner, or a good part of the pairs wrong. */
static bool may_be_shifted(const blitref_diff_result *folders) {
    bool marked = 4 * folders->failed >= folders->count;
    for (size_t i = 0; i < folders->count; i++)
        marked |= folders->pairs[i].state == BLITREF_PAIR_MISSING;
    return marked && folders->count >= FEWEST_FRAMES && folders->verdict == BLITREF_DIFFERS &&
           (folders->differing_pixels > 0 || folders->compared_pixels == 0);
}

/* A picture that only stands in for its neighbour is a wrong picture, and no sign of a shift. */
static bool moves_a_picture(const blitref_recording_difference *d) {
    for (int64_t i = 0; i < d->pair_count; i++) {
        const bool doubled = d->pairs[i].repeated || (i + 1 < d->pair_count && d->pairs[i + 1].repeated);
        if (!doubled && d->pairs[i].reference != d->pairs[i].capture)
            return true;
    }
    return false;
}

blitref_status cli_diff_recordings(const cli_args *args, const blitref_diff_options *options,
                                   const blitref_diff_result *folders, bool *done, blitref_verdict *verdict,
                                   blitref_error *err) {
    *done = false;
    if (folders && (!may_be_shifted(folders) || options->heat_map || options->undo))
        return BLITREF_OK;
    if (options->heat_map || options->undo || cli_flag(args, "viewport") || cli_flag(args, "resize"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "-o, --undo, --viewport and --resize are for pictures, not recordings");
    blitref_source_options sources;
    BLITREF_TRY(cli_read_source_options(args, NULL, &sources, err));
    const blitref_recording_options compare = {.compare = options->compare, .progress = options->progress};
    blitref_recording_difference d;
    blitref_status status =
        blitref_diff_recordings(args->operands[0], args->operands[1], &sources, &compare, &d, err);
    cli_progress_end();
    /* Folders that are no sequences keep their result by name. */
    if (status != BLITREF_OK)
        return folders && status == BLITREF_ERR_FORMAT ? BLITREF_OK : status;
    const bool aligned = moves_a_picture(&d) || (folders && folders->compared_pixels == 0);
    *done = !folders ||
            (aligned && d.pair_count >= FEWEST_FRAMES / 2 && d.differing_frames < (int64_t)folders->failed &&
             (d.differing_pixels < folders->differing_pixels || !folders->compared_pixels));
    if (*done)
        *verdict = d.verdict;
    const blitref_recordings_report page = {args->operands[0], args->operands[1], &sources, &compare, &d};
    if (*done && cli_flag(args, "report"))
        status = blitref_report_recordings(cli_output(args, "report"), &page, err);
    if (*done && status == BLITREF_OK && cli_wants_result(args))
        status = cli_result(args, blitref_recording_difference_json(&d), err);
    if (*done && status == BLITREF_OK && !args->json)
        print_difference(args, &d);
    blitref_recording_difference_free(&d);
    return status;
}
