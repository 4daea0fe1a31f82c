#include "cli/cli.h"
#include "report/census.h"

#include <stdlib.h>

static const cli_option options[] = {
    {"find", 0, "NAME", "list only the entries, elements and sprites whose names hold this"},
    {"assumptions", 0, NULL, "list every named assumption, with its readings"},
    {0},
};

static blitref_status list_assumptions(const cli_args *args, blitref_error *err) {
    if (args->json)
        return cli_print_json(json_pack("{so}", "assumptions", blitref_assumptions_json(NULL)), err);
    const blitref_assumption *assumption;
    for (size_t id = 0; (assumption = blitref_assumption_at(id)); id++) {
        printf("%s%s%s=%s", cli_color(CLI_BOLD), assumption->name, cli_color(CLI_PLAIN),
               assumption->readings[0]);
        for (size_t i = 1; i < BLITREF_MAX_READINGS && assumption->readings[i]; i++)
            printf("%s%s", i == 1 ? ", or " : " or ", assumption->readings[i]);
        printf("\n  %s\n", assumption->text);
    }
    return BLITREF_OK;
}

static blitref_status print_census(const char *path, const char *sought, const blitref_census *census,
                                   const blitref_hits *hits, blitref_error *err) {
    blitref_buffer text = {0};
    if (!sought)
        blitref_census_text(census, &text);
    else if (hits->count)
        blitref_hits_text(hits, &text);
    else
        cli_print(stdout, "%s: no entry, element or sprite has that in its name\n", path);
    if (text.data && !text.failed)
        fputs(text.data, stdout);
    free(text.data);
    cli_print_assumed(&census->assumed);
    return text.failed ? blitref_fail_memory(err) : BLITREF_OK;
}

/* Prints the census or, under --json, adds it to `json`. Its last problem, if it has any, goes to `problem`.
 */
static blitref_status describe(const cli_args *args, const char *path, json_t **json, blitref_error *problem,
                               blitref_error *err) {
    const char *sought = cli_text(args, "find");
    blitref_load_options load;
    blitref_census census;
    blitref_hits hits = {0};
    BLITREF_TRY(cli_load_options(args, &load, err));
    BLITREF_TRY(blitref_census_take(path, &load, &census, err));
    blitref_status status = sought ? blitref_census_find(&census, sought, &hits, err) : BLITREF_OK;
    if (status == BLITREF_OK && !args->json)
        status = print_census(path, sought, &census, &hits, err);
    else if (status == BLITREF_OK && !(*json = blitref_census_json(*json, &census, sought ? &hits : NULL)))
        status = blitref_fail_memory(err);
    if (problem->status && census.problems.count)
        cli_print(stderr, "blitref: %s\n", problem->message);
    cli_report_problems(&census.problems, problem);
    blitref_hits_free(&hits);
    blitref_census_free(&census);
    return status;
}

static blitref_status run(const cli_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    if (cli_flag(args, "assumptions"))
        return list_assumptions(args, err);
    if (args->operand_count == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "too few arguments; usage: blitref info FILE...");
    json_t *json = NULL;
    blitref_error problem = {0};
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; status == BLITREF_OK && i < args->operand_count; i++)
        status = describe(args, args->operands[i], &json, &problem, err);
    if (status == BLITREF_OK && args->json)
        status = cli_print_json(json_incref(json), err);
    json_decref(json);
    if (status == BLITREF_OK)
        *err = problem;
    return status == BLITREF_OK ? problem.status : status;
}

const cli_command cli_info = {
    .name = "info",
    .summary = "Say what a folder, an archive, a screen or a picture holds",
    .usage = "FILE...",
    .details =
        "A bad entry is listed, the rest is counted, and the exit code is 2. With --json, one layout, font,\n"
        "table or sprite also gives every field of its file.",
    .examples = "blitref info scene.json hero.bmp\n"
                "blitref info dat/GP_TITLE.pak\n"
                "blitref info dat --find pgloading_ring",
    .max_operands = SIZE_MAX,
    .options = {options, cli_scene_options},
    .run = run,
};
