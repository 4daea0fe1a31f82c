#include "cli/cli.h"
#include "report/census.h"

static const cli_option options[] = {
    {"output", 'o', "OUT", "a folder; or x.png for one sprite or font, or x.json for one screen", CLI_WRITES},
    {0},
};

static void print_result(const char *output, const blitref_export_result *result) {
    cli_print(stdout, "%s: %zu scene%s and %zu picture%s", output, result->scenes,
              result->scenes == 1 ? "" : "s", result->pictures, result->pictures == 1 ? "" : "s");
    if (result->fonts)
        printf(", %zu of them for %s", result->fonts, result->fonts == 1 ? "a font" : "fonts");
    if (result->skipped)
        printf("; %zu of other kinds left out", result->skipped);
    putchar('\n');
    for (size_t i = 0; i < result->missing.count; i++)
        cli_print(stderr, "not drawable, and marked so in its scene: %s\n", result->missing.lines[i]);
    cli_print_assumed(&result->assumed);
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    const char *output = cli_text(args, "output");
    if (!output)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "no output given; add -o FOLDER or -o x.png");
    blitref_export_options export = {.progress = cli_progress("entry")};
    blitref_export_result result;
    BLITREF_TRY(cli_load_options(args, &export.load, err));
    BLITREF_TRY(blitref_export(args->operands[0], output, &export, &result, err));
    cli_progress_end();
    blitref_status status = BLITREF_OK;
    if (args->json)
        status = cli_print_json(blitref_export_json(&result), err);
    else
        print_result(output, &result);
    if (status == BLITREF_OK)
        status = cli_report_problems(&result.problems, err);
    blitref_export_result_free(&result);
    return status;
}

const cli_command cli_export = {
    .name = "export",
    .summary = "Write a game's sprites, fonts and screens as PNGs and scene files",
    .usage = "FILE -o OUT",
    .details =
        "FILE is a sprite, a font, a screen, an archive or a folder. An exported scene renders the same\n"
        "bytes as its source. A bad entry is listed, the rest is written, and the exit code is 2.",
    .examples = "blitref export logo.t32 -o logo.png\n"
                "blitref export dat/GP_TITLE.pak+eng/ptscr00.prt -o title\n"
                "blitref export dat -o everything",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, cli_scene_options},
    .run = run,
};
