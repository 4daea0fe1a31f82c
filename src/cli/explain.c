#include "report/explain.h"
#include "cli/cli.h"

#include <stdlib.h>

static const cli_option options[] = {
    {"pixel", 'p', "X,Y", "the pixel, counted from 0,0 at the top left"},
    {0},
};

static blitref_status explain_list(const cli_args *args, const blitref_scene *scene, double t,
                                   const blitref_draw_list *list, blitref_verdict *verdict,
                                   blitref_error *err) {
    int32_t pixel[2] = {0, 0};
    BLITREF_TRY(cli_integers(args, "pixel", 2, 0, BLITREF_MAX_SIDE, pixel, err));
    blitref_explanation explanation;
    const blitref_status status = blitref_explain(list, pixel[0], pixel[1], &explanation, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", args->operands[0]));
    blitref_buffer text = {0};
    json_t *json = args->json ? blitref_explanation_json(scene, list, &explanation) : NULL;
    if (!args->json)
        blitref_explanation_text(scene, list, &explanation, &text);
    blitref_explanation_free(&explanation);
    if (args->json)
        return cli_print_scene_json(scene, (blitref_frames){t, 1}, json, verdict, err);
    if (!text.failed)
        cli_print(stdout, "Pixel %d,%d at tick %.15g\n\n%s", pixel[0], pixel[1], t, text.data);
    free(text.data);
    return text.failed ? blitref_fail_memory(err)
                       : cli_report_caveats(scene, (blitref_frames){t, 1}, NULL, verdict, err);
}

static blitref_status explain_scene(const cli_args *args, const blitref_scene *scene,
                                    blitref_verdict *verdict, blitref_error *err) {
    if (!cli_flag(args, "pixel"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "no pixel given; add --pixel X,Y");
    double t = 0;
    BLITREF_TRY(cli_time(args, scene, &t, err));
    blitref_draw_list list = {0};
    blitref_status status = blitref_scene_draw_list(scene, t, &list, err);
    if (status == BLITREF_OK)
        status = explain_list(args, scene, t, &list, verdict, err);
    blitref_draw_list_free(&list);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    return cli_with_scene(args, explain_scene, verdict, err);
}

const cli_command cli_explain = {
    .name = "explain",
    .summary = "Show each draw that touched a pixel, with its arithmetic",
    .usage = "SCENE [-t T] --pixel X,Y",
    .examples = "blitref explain scene.json -t 30 --pixel 320,120",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_time_options, cli_scene_options},
    .run = run,
};
