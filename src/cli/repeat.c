/* Making a receipt's measurement again, by the code of the command that made it. */
#include "cli/repeat.h"

#include "base/array.h"
#include "cli/commands/commands.h"
#include "cli/run.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A stranger's receipt can run these and no others. */
static const cli_command *find_measuring(const char *name) {
    static const cli_command *const commands[] = {&cli_trace, &cli_explain, &cli_verify, &cli_diff,
                                                  &cli_suite, &cli_motion,  &cli_fit};
    for (size_t i = 0; i < BLITREF_COUNT(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

/* The options come first and then "--", so that no operand is read as an option. Release after a failure too.
 */
static int spell_out(const char *name, const blitref_argument *arguments, size_t count, char **words) {
    int used = 0;
    words[used++] = strdup(name);
    for (const blitref_argument *a = arguments; a < arguments + count; a++)
        if (a->option)
            words[used++] =
                blitref_format("--%s%s%s", a->option, a->value ? "=" : "", a->value ? a->value : "");
    words[used++] = strdup("--");
    for (const blitref_argument *a = arguments; a < arguments + count; a++)
        if (!a->option)
            words[used++] = strdup(a->value);
    return used;
}

static blitref_status run_again(const cli_command *command, cli_args *args, blitref_error *err) {
    for (const cli_given *given = args->given; given < args->given + args->given_count; given++)
        if (!cli_is_recorded(given->option))
            return blitref_fail(err, BLITREF_ERR_FORMAT, "a receipt may not hold --%s", given->option->name);
    args->json = args->repeating = true;
    BLITREF_TRY(cli_record_arguments(args, err));
    blitref_verdict verdict = BLITREF_MATCH;
    return command->run(args, &verdict, err);
}

static blitref_status repeat(void *engine, const char *name, const blitref_argument *arguments, size_t count,
                             blitref_receipt *fresh, blitref_error *err) {
    const cli_command *command = find_measuring(name);
    if (!command)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "`%.200s` is not a measuring command", name);
    char **words = calloc(count + 3, sizeof *words);
    const int used = words ? spell_out(name, arguments, count, words) : 0;
    bool whole = words != NULL;
    for (int i = 0; i < used; i++)
        whole &= words[i] != NULL;
    cli_args args = {0};
    blitref_status status;
#pragma omp critical(getopt)
    status = whole ? cli_parse(command, used, words, &args, err) : blitref_fail_memory(err);
    args.engine = *(const blitref_engine *)engine;
    if (omp_in_parallel())
        args.engine.threads = 1;
    args.receipt = fresh;
    if (status == BLITREF_OK)
        status = run_again(command, &args, err);
    free(args.given);
    for (int i = 0; i < used; i++)
        free(words[i]);
    free(words);
    return status;
}

blitref_repeater cli_repeater(blitref_engine *engine) {
    return (blitref_repeater){repeat, engine};
}
