#include "commands/commands.h"
#include "formats/text/series.h"
#include "verify/fit/keys.h"

static const blitref_option own_options[] = {
    {"keys", 0, "T:V,...", "the declared keys, as tick:value"},
    {"scene", 0, "SCENE", "take the keys from this scene instead...", BLITREF_OPTION_READS},
    {"element", 0, "NAME", "...from this element"},
    {"field", 0, "FIELD", "alpha, x, y, scale_x, scale_y, rotate, red, green or blue"},
    {"column", 0, "COLUMN", "the heading or the number of a table's column"},
    {"tolerance", 0, "N", "how far a sample may lie from its prediction (default: 0)"},
    {0},
};

static blitref_status read_keys(const blitref_args *args, blitref_fit_keys *keys, blitref_error *err) {
    const char *text = blitref_arg_text(args, "keys"), *name = blitref_arg_text(args, "element");
    const char *path = args->operand_count > 1 ? args->operands[1] : blitref_arg_text(args, "scene");
    if ((text && path) || !path != !name)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "give either --keys, or both --scene and --element");
    if (!path) {
        const blitref_status status = text ? blitref_fit_keys_parse(text, keys, err) : BLITREF_OK;
        return blitref_locate(err, status, "--keys");
    }
    blitref_scene *scene = NULL;
    BLITREF_TRY(blitref_arg_scene(args, path, &scene, err));
    uint32_t element = 0;
    blitref_status status = blitref_scene_find(scene, name, &element, err);
    if (status == BLITREF_OK)
        status = blitref_fit_keys_of(scene, element, blitref_arg_text(args, "field"), keys, err);
    blitref_scene_free(scene);
    return blitref_locate(err, status, "%s", path);
}

static blitref_status give(const blitref_args *args, const blitref_fit *fit, blitref_error *err) {
    if (blitref_arg_flag(args, "report"))
        BLITREF_TRY(blitref_report_fit(blitref_arg_output(args, "report"), fit, args->operands[0], err));
    return blitref_give_result(args, blitref_fit_result(fit), err);
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_fit_options fit_options = {.engine = args->engine};
    BLITREF_TRY(blitref_arg_number(args, "tolerance", 0, BLITREF_MAX_FIT_VALUE, &fit_options.tolerance, err));
    blitref_fit_keys keys = {0};
    BLITREF_TRY(read_keys(args, &keys, err));
    const bool has_keys = blitref_arg_flag(args, "keys") || blitref_arg_flag(args, "element");
    blitref_series series = {0};
    blitref_fit fit = {0};
    blitref_status status =
        blitref_series_load(args->operands[0], blitref_arg_text(args, "column"), &series, err);
    if (status == BLITREF_OK)
        status = blitref_fit_series(&series, has_keys ? &keys : NULL, &fit_options, &fit, err);
    *verdict = fit.verdict;
    if (status == BLITREF_OK)
        status = give(args, &fit, err);
    blitref_fit_free(&fit);
    blitref_series_free(&series);
    blitref_fit_keys_free(&keys);
    return status;
}

const blitref_command blitref_command_fit = {
    .name = "fit",
    .summary = "Say which law a measured series follows between its keys",
    .usage = "SERIES [--keys 0:0,15:255 | --scene SCENE --element NAME]",
    .details =
        "SERIES is a file of numbers, split by spaces or lines, a CSV table, or - for standard input.\n"
        "The law is linear, hold, eased or none. With no keys, the fewest that fit are proposed.",
    .examples = "blitref fit alphas.txt --keys 0:0,15:255,30:212,45:0\n"
                "blitref fit log.csv --column alpha --scene title.json --element logo_glow\n"
                "blitref fit alphas.txt",
    .min_operands = 1,
    .max_operands = 2,
    .options = {own_options, blitref_scene_option_group, blitref_report_option_group,
                blitref_receipt_option_group},
    .run = run,
};
