#include "cli/evidence.h"

#include "formats/file.h"
#include "formats/render.h"
#include "formats/walk.h"
#include "report/scene.h"

#include <stdlib.h>
#include <string.h>

const cli_option cli_receipt_options[] = {
    {"receipt", 0, "FILE", "record the inputs and the result, for `claims check`", CLI_WRITES},
    {0},
};

const cli_option cli_report_options[] = {
    {"report", 0, "PAGE.html", "write a page that shows the result, in one file", CLI_WRITES},
    {0},
};

static bool is_common(const cli_option *option) {
    for (const cli_option *common = cli_common_options; common->name; common++)
        if (option == common)
            return true;
    return false;
}

static blitref_status record_arguments(const cli_args *args, blitref_error *err) {
    for (size_t i = 0; i < args->operand_count; i++)
        BLITREF_TRY(blitref_receipt_add_argument(args->receipt,
                                                 &(blitref_argument){NULL, args->operands[i], true}, err));
    for (const cli_given *given = args->given; given < args->given + args->given_count; given++) {
        const cli_option *option = given->option;
        const blitref_argument argument = {option->name, option->value ? given->value : NULL,
                                           option->role == CLI_READS};
        if (option->role != CLI_WRITES && !is_common(option))
            BLITREF_TRY(blitref_receipt_add_argument(args->receipt, &argument, err));
    }
    return BLITREF_OK;
}

static blitref_status check_apart(const cli_given *a, const cli_given *b, blitref_error *err) {
    char *first = blitref_path_canonical(a->value), *second = blitref_path_canonical(b->value);
    const bool same = first && second && strcmp(first, second) == 0;
    free(first);
    free(second);
    if (same)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: --%s and --%s name the same file", a->value,
                            a->option->name, b->option->name);
    return BLITREF_OK;
}

/* Before the work starts: no output is a file that the arguments name as an input, or another output. */
static blitref_status check_outputs(const cli_args *args, blitref_error *err) {
    const cli_given *end = args->given + args->given_count;
    for (const cli_given *output = args->given; output < end; output++) {
        for (size_t i = 0; output->option->role == CLI_WRITES && i < args->operand_count; i++)
            BLITREF_TRY(blitref_output_check(output->value, args->operands[i], err));
        for (const cli_given *other = args->given; output->option->role == CLI_WRITES && other < end;
             other++) {
            if (other->option->role == CLI_READS)
                BLITREF_TRY(blitref_output_check(output->value, other->value, err));
            if (other->option->role == CLI_WRITES && other->option != output->option)
                BLITREF_TRY(check_apart(output, other, err));
        }
    }
    return BLITREF_OK;
}

blitref_status cli_run(const cli_command *command, cli_args *args, blitref_verdict *verdict,
                       blitref_error *err) {
    BLITREF_TRY(check_outputs(args, err));
    if (!cli_flag(args, "receipt"))
        return command->run(args, verdict, err);
    BLITREF_TRY(blitref_receipt_create(cli_text(args, "receipt"), command->name, &args->receipt, err));
    blitref_status status = record_arguments(args, err);
    if (status == BLITREF_OK)
        status = command->run(args, verdict, err);
    blitref_receipt_free(args->receipt);
    args->receipt = NULL;
    return status;
}

blitref_status cli_note_scene(const cli_args *args, const blitref_scene *scene, blitref_error *err) {
    if (cli_flag(args, "report"))
        BLITREF_TRY(blitref_render_check_output(scene, cli_text(args, "report"), err));
    return args->receipt ? blitref_receipt_add_scene(args->receipt, scene, err) : BLITREF_OK;
}

static blitref_status record_result(const cli_args *args, const json_t *result, blitref_error *err) {
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(12));
    const blitref_status status =
        text ? blitref_receipt_set_result(args->receipt, text, err) : blitref_fail_memory(err);
    free(text);
    BLITREF_TRY(status);
    return args->repeating ? BLITREF_OK : blitref_receipt_save(args->receipt, &args->engine, err);
}

blitref_status cli_result(const cli_args *args, json_t *result, blitref_error *err) {
    const blitref_status status = args->receipt ? record_result(args, result, err) : BLITREF_OK;
    if (status == BLITREF_OK && args->json && !args->repeating)
        return cli_print_json(result, err);
    json_decref(result);
    return status;
}

blitref_status cli_record_rows(const cli_args *args, cli_row_writer write, const void *context,
                               const blitref_scene *scene, const blitref_caveats *caveats,
                               blitref_error *err) {
    if (!args->receipt)
        return BLITREF_OK;
    blitref_buffer text;
    FILE *stream = blitref_spool_open(&text);
    if (!stream)
        return blitref_fail_memory(err);
    blitref_status status = write(context, true, stream, err);
    json_t *result = blitref_spool_close(stream, &text)
                         ? json_pack("{so so}", "rows", json_loadb(text.data, text.size, 0, NULL), "caveats",
                                     blitref_caveats_json(scene, caveats))
                         : NULL;
    free(text.data);
    if (status == BLITREF_OK)
        status = record_result(args, result, err);
    json_decref(result);
    return status;
}

static bool takes_receipts(const cli_command *command) {
    for (size_t i = 0; i < CLI_MAX_GROUPS; i++)
        if (command->options[i] == cli_receipt_options)
            return true;
    return false;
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
        if (given->option->role == CLI_WRITES || is_common(given->option))
            return blitref_fail(err, BLITREF_ERR_FORMAT, "a receipt may not hold --%s", given->option->name);
    args->json = args->repeating = true;
    BLITREF_TRY(record_arguments(args, err));
    blitref_verdict verdict = BLITREF_MATCH;
    return command->run(args, &verdict, err);
}

static blitref_status repeat(void *engine, const char *name, const blitref_argument *arguments, size_t count,
                             blitref_receipt *fresh, blitref_error *err) {
    const cli_command *command = NULL;
    BLITREF_TRY(cli_find_command(name, &command, err));
    if (!takes_receipts(command))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "`%s` is not a measuring command", command->name);
    char **words = calloc(count + 3, sizeof *words);
    const int used = words ? spell_out(name, arguments, count, words) : 0;
    bool whole = words != NULL;
    for (int i = 0; i < used; i++)
        whole &= words[i] != NULL;
    cli_args args = {0};
    blitref_status status = whole ? cli_parse(command, used, words, &args, err) : blitref_fail_memory(err);
    args.engine = *(const blitref_engine *)engine;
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
