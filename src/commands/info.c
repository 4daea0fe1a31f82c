#include "commands/commands.h"

static const blitref_option own_options[] = {
    {"find", 0, "NAME", "list only the entries, elements and sprites whose names hold this"},
    {"assumptions", 0, NULL, "list every named assumption, with its readings"},
    {0},
};

static blitref_status list_assumptions(const blitref_args *args, blitref_error *err) {
    blitref_answer result = {.json = blitref_wants_json(args)
                                         ? json_pack("{so}", "assumptions", blitref_assumptions_json(NULL))
                                         : NULL};
    if (!args->json)
        blitref_say_assumptions(&result.text);
    return blitref_give(args, &result, err);
}

/* `hits` is NULL without --find. */
static blitref_status show_census(const blitref_args *args, const char *path, const blitref_census *census,
                                  const blitref_hits *hits, blitref_error *err) {
    blitref_answer result = {0};
    if (hits)
        blitref_say_hits(&result.text, path, hits);
    else
        blitref_say_census(&result.text, census);
    blitref_say_assumed(&result.remarks, &census->assumed);
    return blitref_give(args, &result, err);
}

/* Prints the census or, under --json, adds it to `json`. Its last problem, if it has any, goes to `problem`.
 */
static blitref_status describe(const blitref_args *args, const char *path, json_t **json,
                               blitref_error *problem, blitref_error *err) {
    const char *sought = blitref_arg_text(args, "find");
    blitref_load_options load;
    blitref_census census;
    blitref_hits hits = {0};
    BLITREF_TRY(blitref_read_frame_load_options(args, &load, err));
    BLITREF_TRY(blitref_census_take(path, &load, &census, err));
    blitref_status status = sought ? blitref_census_find(&census, sought, &hits, err) : BLITREF_OK;
    if (status == BLITREF_OK && !args->json)
        status = show_census(args, path, &census, sought ? &hits : NULL, err);
    else if (status == BLITREF_OK && !(*json = blitref_census_json(*json, &census, sought ? &hits : NULL)))
        status = blitref_fail_memory(err);
    if (problem->status && census.problems.count && args->console->remarks.file)
        fprintf(args->console->remarks.file, "blitref: %s\n", problem->message);
    blitref_give_problems(args, &census.problems, problem);
    blitref_hits_free(&hits);
    blitref_census_free(&census);
    return status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    if (blitref_arg_flag(args, "assumptions"))
        return list_assumptions(args, err);
    if (args->operand_count == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "too few arguments; usage: blitref info FILE...");
    json_t *json = NULL;
    blitref_error problem = {0};
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; status == BLITREF_OK && i < args->operand_count; i++)
        status = describe(args, args->operands[i], &json, &problem, err);
    if (status == BLITREF_OK && args->json)
        status = blitref_give(args, &(blitref_answer){json_incref(json)}, err);
    json_decref(json);
    if (status == BLITREF_OK)
        *err = problem;
    return status == BLITREF_OK ? problem.status : status;
}

const blitref_command blitref_command_info = {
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
    .options = {own_options, blitref_trace_frame_option_group, blitref_scene_option_group},
    .run = run,
};
