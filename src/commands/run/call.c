/* Running a command for a program that links the library. */
#include "blitref/run.h"
#include "commands/commands.h"
#include "commands/run/run.h"
#include "formats/files/file.h"

#include <stdlib.h>
#include <string.h>

struct blitref_result {
    blitref_verdict verdict;
    blitref_buffer json;
};

static blitref_status run_parsed(const blitref_command *command, blitref_args *args, blitref_verdict *verdict,
                                 blitref_error *err) {
    if (blitref_arg_flag(args, "help"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--help has no result; ask the command for it");
    if (args->frame && (command != &blitref_command_verify || strcmp(args->operands[1], "-") != 0))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "frame: it is for `verify`, with - as the capture");
    args->json = true;
    return blitref_command_perform(command, args, verdict, err);
}

static blitref_status run_words(const char *const *words, size_t count, const blitref_image *frame,
                                blitref_result *result, blitref_error *err) {
    const blitref_command *command = NULL;
    BLITREF_TRY(blitref_command_find(words[0], &command, err));
    blitref_console console = blitref_silent_console;
    console.out.file = blitref_spool_open(&result->json);
    if (!console.out.file)
        return blitref_fail_memory(err);
    blitref_args args;
    blitref_status status = blitref_args_parse(command, words + 1, count - 1, &console, &args, err);
    args.frame = frame;
    if (status == BLITREF_OK)
        status = run_parsed(command, &args, &result->verdict, err);
    blitref_args_free(&args);
    const bool whole = blitref_spool_close(console.out.file, &result->json);
    return whole || status != BLITREF_OK ? status : blitref_fail_memory(err);
}

blitref_status blitref_run_command(const char *const *words, size_t count, const blitref_image *frame,
                                   blitref_result **result, blitref_error *err) {
    *result = NULL;
    if (count == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "words: there is no command");
    for (size_t i = 0; i < count; i++)
        if (!words[i])
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "words: word %zu is NULL", i);
    blitref_result *made = calloc(1, sizeof *made);
    if (!made)
        return blitref_fail_memory(err);
    blitref_error own = {0}; /* commands read their errors back, so they need one */
    const blitref_status status = run_words(words, count, frame, made, &own);
    if (status != BLITREF_OK) {
        blitref_result_free(made);
        return blitref_fail(err, status, "%s", own.message);
    }
    *result = made;
    return BLITREF_OK;
}

void blitref_result_free(blitref_result *result) {
    if (result)
        free(result->json.data);
    free(result);
}

blitref_verdict blitref_result_verdict(const blitref_result *result) {
    return result->verdict;
}

const char *blitref_result_json(const blitref_result *result) {
    return result->json.data;
}
