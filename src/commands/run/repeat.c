/* Making a receipt's measurement again, by the code of the command that made it. */
#include "commands/run/repeat.h"

#include "base/array.h"
#include "commands/commands.h"
#include "commands/run/run.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A stranger's receipt can run these and no others. */
static const blitref_command *find_measuring(const char *name) {
    static const blitref_command *const commands[] = {
        &blitref_command_trace, &blitref_command_explain, &blitref_command_verify, &blitref_command_diff,
        &blitref_command_suite, &blitref_command_motion,  &blitref_command_fit};
    for (size_t i = 0; i < BLITREF_COUNT(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

/* The options come first and then "--", so that no operand is read as an option. It gives `count` + 1 words,
 * of which any may be NULL without memory. */
static void spell_out(const blitref_argument *arguments, size_t count, char **words) {
    for (const blitref_argument *a = arguments; a < arguments + count; a++)
        if (a->option)
            *words++ = blitref_format("--%s%s%s", a->option, a->value ? "=" : "", a->value ? a->value : "");
    *words++ = strdup("--");
    for (const blitref_argument *a = arguments; a < arguments + count; a++)
        if (!a->option)
            *words++ = strdup(a->value);
}

static blitref_status run_again(const blitref_command *command, blitref_args *args, blitref_error *err) {
    for (const blitref_given_option *given = args->given; given < args->given + args->given_count; given++)
        if (!blitref_option_is_recorded(given->option))
            return blitref_fail(err, BLITREF_ERR_FORMAT, "a receipt may not hold --%s", given->option->name);
    args->json = args->repeating = true;
    BLITREF_TRY(blitref_args_record(args, err));
    blitref_verdict verdict = BLITREF_MATCH;
    return command->run(args, &verdict, err);
}

static blitref_status repeat(void *engine, const char *name, const blitref_argument *arguments, size_t count,
                             blitref_receipt *fresh, blitref_error *err) {
    const blitref_command *command = find_measuring(name);
    if (!command)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "`%.200s` is not a measuring command", name);
    char **words = calloc(count + 1, sizeof *words);
    if (!words)
        return blitref_fail_memory(err);
    spell_out(arguments, count, words);
    bool whole = true;
    for (size_t i = 0; i <= count; i++)
        whole &= words[i] != NULL;
    blitref_args args = {0};
    blitref_status status = whole ? blitref_args_parse(command, (const char *const *)words, count + 1,
                                                       &blitref_silent_console, &args, err)
                                  : blitref_fail_memory(err);
    args.engine = *(const blitref_engine *)engine;
    if (omp_in_parallel())
        args.engine.threads = 1;
    args.receipt = fresh;
    if (status == BLITREF_OK)
        status = run_again(command, &args, err);
    blitref_args_free(&args);
    for (size_t i = 0; i <= count; i++)
        free(words[i]);
    free(words);
    return status;
}

blitref_repeater blitref_command_repeater(blitref_engine *engine) {
    return (blitref_repeater){repeat, engine};
}
