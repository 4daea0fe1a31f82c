#include "cli/evidence.h"
#include "report/time.h"

#include <inttypes.h>

static const cli_option options[] = {
    {"keys", 0, "T:V,...", "the declared keys, as tick:value"},
    {"scene", 0, "SCENE", "take the keys from this scene instead...", CLI_READS},
    {"element", 0, "NAME", "...from this element"},
    {"field", 0, "FIELD", "alpha, x, y, scale_x, scale_y, rotate, red, green or blue"},
    {"column", 0, "COLUMN", "the heading or the number of a table's column"},
    {"tolerance", 0, "N", "how far a sample may lie from its prediction (default: 0)"},
    {0},
};

static blitref_status read_keys(const cli_args *args, blitref_fit_keys *keys, blitref_error *err) {
    const char *text = cli_text(args, "keys"), *name = cli_text(args, "element");
    const char *path = args->operand_count > 1 ? args->operands[1] : cli_text(args, "scene");
    if ((text && path) || !path != !name)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "give either --keys, or both --scene and --element");
    if (!path) {
        const blitref_status status = text ? blitref_fit_keys_parse(text, keys, err) : BLITREF_OK;
        return blitref_locate(err, status, "--keys");
    }
    blitref_scene *scene = NULL;
    BLITREF_TRY(cli_load_scene(args, path, &scene, err));
    uint32_t element = 0;
    blitref_status status = blitref_scene_find(scene, name, &element, err);
    if (status == BLITREF_OK)
        status = blitref_fit_keys_of(scene, element, cli_text(args, "field"), keys, err);
    blitref_scene_free(scene);
    return blitref_locate(err, status, "%s", path);
}

static void print_verdict(const blitref_fit *fit) {
    const blitref_fit_candidate *best = &fit->candidates[0];
    const cli_style style = fit->law ? CLI_GOOD : fit->verdict == BLITREF_DIFFERS ? CLI_BAD : CLI_DOUBT;
    printf("%s%s%s: ", cli_color(style), blitref_fit_law_name(fit->law), cli_color(CLI_PLAIN));
    if (fit->verdict == BLITREF_UNDETERMINED)
        printf("these samples cannot tell the laws from chance; measure more ticks between the keys\n  at "
               "best, ");
    else if (fit->verdict == BLITREF_DIFFERS)
        printf("no law explains the series\n  at best, ");
    if (fit->law == BLITREF_FIT_NONE || fit->law == BLITREF_FIT_EASED)
        printf("%s, ", best->curve);
    printf("%" PRId64 " of %zu explained, rounding %s", best->explained, fit->sample_count, best->rounding);
    if (best->skipped)
        printf(", %" PRId64 " ticks skipped", best->skipped);
    if (best->repeated)
        printf(", %" PRId64 " repeated", best->repeated);
    if (best->phase != 0)
        printf(", clock phase %.4g", best->phase);
    putchar('\n');
}

static void print_fit(const blitref_fit *fit) {
    print_verdict(fit);
    if (fit->keys_proposed && fit->law == BLITREF_FIT_NONE) {
        printf("  it would take %zu keys; if ticks were skipped, give the declared ones with --keys\n",
               fit->keys.count);
        return;
    }
    for (size_t i = 0; fit->keys_proposed && i < fit->keys.count; i++)
        printf("%s%.10g:%.10g%s", i ? "," : "  proposed keys: ", fit->keys.items[i].t,
               fit->keys.items[i].value, i + 1 == fit->keys.count ? "\n" : "");
    printf("\n  %-24s %7s %15s %11s\n", "segment", "samples", "predicted step", "modal step");
    for (size_t i = 0; i < fit->segment_count; i++) {
        const blitref_fit_segment *s = &fit->segments[i];
        char name[96];
        snprintf(name, sizeof name, "%g:%g to %g:%g", s->from.t, s->from.value, s->to.t, s->to.value);
        printf("  %-24s %7" PRId64 " %15.2f", name, s->samples, s->predicted_step);
        if (s->modal_count)
            printf(" %11g (%" PRId64 " time%s)", s->modal_step, s->modal_count,
                   s->modal_count > 1 ? "s" : "");
        putchar('\n');
    }
    printf("\n  %-24s %9s %7s %14s\n", "best of each law", "explained", "skipped", "evidence, bits");
    bool shown[BLITREF_FIT_EASED + 1] = {0};
    for (const blitref_fit_candidate *c = fit->candidates; c < fit->candidates + fit->candidate_count; c++) {
        if (shown[c->law])
            continue;
        shown[c->law] = true;
        printf("  %-24s %9" PRId64 " %7" PRId64 " %14.0f", c->curve, c->explained, c->skipped, c->evidence);
        if (c->law == BLITREF_FIT_HOLD)
            printf("  (could give only %" PRId64 " values)", fit->hold_values);
        putchar('\n');
    }
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_fit_options fit_options = {.engine = args->engine};
    BLITREF_TRY(cli_number(args, "tolerance", 0, BLITREF_MAX_FIT_VALUE, &fit_options.tolerance, err));
    blitref_fit_keys keys = {0};
    BLITREF_TRY(read_keys(args, &keys, err));
    const bool has_keys = cli_flag(args, "keys") || cli_flag(args, "element");
    blitref_series series = {0};
    blitref_fit fit = {0};
    blitref_status status = blitref_series_load(args->operands[0], cli_text(args, "column"), &series, err);
    if (status == BLITREF_OK)
        status = blitref_fit_series(&series, has_keys ? &keys : NULL, &fit_options, &fit, err);
    *verdict = fit.verdict;
    if (status == BLITREF_OK && cli_flag(args, "report"))
        status = blitref_report_fit(cli_output(args, "report"), &fit, args->operands[0], err);
    if (status == BLITREF_OK && cli_wants_result(args))
        status = cli_result(args, blitref_fit_json(&fit), err);
    if (status == BLITREF_OK && !args->json)
        print_fit(&fit);
    blitref_fit_free(&fit);
    blitref_series_free(&series);
    blitref_fit_keys_free(&keys);
    return status;
}

const cli_command cli_fit = {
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
    .options = {options, cli_scene_options, cli_report_options, cli_receipt_options},
    .run = run,
};
