#include "report/explain.h"
#include "cli/evidence.h"
#include "formats/text/json_values.h"

#include <stdlib.h>

static const cli_option options[] = {
    {"pixel", 'p', "X,Y", "the pixel, counted from 0,0 at the top left"},
    {0},
};

/* What the pixel would be under each reading: in `json` unless it is NULL, and in `text` unless it is empty.
 */
typedef struct rivals {
    double t;
    const int32_t *pixel;
    json_t *json;
    blitref_buffer *text;
} rivals;

static blitref_status add_rival(void *context, const blitref_scene *scene, const char *label,
                                blitref_error *err) {
    const rivals *r = context;
    blitref_draw_list list = {0};
    blitref_explanation explanation = {0};
    blitref_status status = blitref_scene_draw_list(scene, r->t, &list, err);
    if (status == BLITREF_OK)
        status = blitref_explain(&list, r->pixel[0], r->pixel[1], &explanation, err);
    const blitref_color c = explanation.result;
    blitref_explanation_free(&explanation);
    blitref_draw_list_free(&list);
    BLITREF_TRY(status);
    if (r->text->size)
        blitref_appendf(r->text, "%-11s %3d %3d %3d  #%02x%02x%02x  if %s\n", "", c.r, c.g, c.b, c.r, c.g,
                        c.b, label);
    if (r->json && json_array_append_new(r->json, json_pack("{s:s, s:o}", "assume", label, "result",
                                                            blitref_rgba_json(c))) != 0)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

static blitref_status add_rivals(const blitref_scene *scene, rivals r, json_t *result, blitref_error *err) {
    if (result && json_object_set_new(result, "readings", json_array()) != 0)
        return blitref_fail_memory(err);
    r.json = json_object_get(result, "readings");
    return blitref_scene_each_reading(scene, (blitref_frames){r.t, 1},
                                      &(blitref_reading_visitor){add_rival, &r}, err);
}

static blitref_status explain_list(const cli_args *args, const blitref_scene *scene, double t,
                                   const blitref_draw_list *list, blitref_verdict *verdict,
                                   blitref_error *err) {
    int32_t pixel[2] = {0, 0};
    BLITREF_TRY(cli_integers(args, "pixel", 2, 0, BLITREF_MAX_SIDE, pixel, err));
    blitref_explanation explanation;
    blitref_status status = blitref_explain(list, pixel[0], pixel[1], &explanation, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", args->operands[0]));
    blitref_buffer text = {0};
    json_t *json = cli_wants_result(args) ? blitref_explanation_json(scene, list, &explanation) : NULL;
    if (!args->json)
        blitref_explanation_text(scene, list, &explanation, &text);
    const bool known = blitref_explanation_known(scene, list, &explanation);
    blitref_explanation_free(&explanation);
    status = known ? BLITREF_OK : add_rivals(scene, (rivals){t, pixel, NULL, &text}, json, err);
    const blitref_caveat_scope scope = {.box = {pixel[0], pixel[1], 1, 1}};
    if (status == BLITREF_OK && cli_wants_result(args))
        status = cli_scene_result_in(args, scene, (blitref_frames){t, 1}, &scope, json, verdict, err);
    else
        json_decref(json);
    if (status != BLITREF_OK || args->json) {
        free(text.data);
        return status;
    }
    if (!text.failed)
        printf("Pixel %d,%d at tick %.15g\n\n%s", pixel[0], pixel[1], t, text.data);
    free(text.data);
    return text.failed ? blitref_fail_memory(err)
                       : cli_report_caveats_in(scene, (blitref_frames){t, 1}, &scope, NULL, verdict, err);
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
    .options = {options, cli_time_options, cli_scene_options, cli_receipt_options},
    .run = run,
};
