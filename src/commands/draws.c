/* What `verify` and `diff` do where the capture is a trace. */
#include "commands/commands.h"

static blitref_status compare(const blitref_args *args, blitref_scene *scenes[2],
                              blitref_draw_comparison *found, blitref_error *err) {
    static const char *const for_pixels[] = {"output", "mask", "tolerance", "outliers", "exact"};
    for (size_t i = 0; i < BLITREF_COUNT(for_pixels); i++)
        if (blitref_arg_flag(args, for_pixels[i]))
            return blitref_fail(
                err, BLITREF_ERR_ARGUMENT,
                "%s: a trace is compared draw by draw, with no --%s; `render` gives its pictures",
                args->operands[1], for_pixels[i]);
    for (size_t i = 0; i < 2; i++)
        BLITREF_TRY(blitref_arg_scene(args, args->operands[i], &scenes[i], err));
    blitref_frames ticks;
    BLITREF_TRY(blitref_arg_frames(args, scenes[0], &ticks, err));
    BLITREF_TRY(blitref_compare_draws(scenes[0], scenes[1], ticks, &args->engine, found, err));
    if (blitref_arg_flag(args, "report")) {
        const blitref_draws_report report = {scenes, args->operands, found, args->engine};
        BLITREF_TRY(blitref_report_draws(blitref_arg_output(args, "report"), &report, err));
    }
    return blitref_give_result(args, blitref_draws_result(scenes, found), err);
}

blitref_status blitref_command_compare_draws(const blitref_args *args, blitref_verdict *verdict,
                                             blitref_error *err) {
    blitref_scene *scenes[2] = {0};
    blitref_draw_comparison found = {0};
    const blitref_status status = compare(args, scenes, &found, err);
    *verdict = found.verdict;
    blitref_draw_comparison_free(&found);
    blitref_scene_free(scenes[0]);
    blitref_scene_free(scenes[1]);
    return status;
}
