#include "cli/evidence.h"

#include "formats/files/file.h"
#include "formats/files/guard.h"
#include "formats/files/walk.h"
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

bool cli_is_recorded(const cli_option *option) {
    for (const cli_option *common = cli_common_options; common->name; common++)
        if (option == common)
            return false;
    return option->role != CLI_WRITES;
}

blitref_status cli_record_arguments(const cli_args *args, blitref_error *err) {
    for (size_t i = 0; i < args->operand_count; i++)
        BLITREF_TRY(blitref_receipt_add_argument(args->receipt,
                                                 &(blitref_argument){NULL, args->operands[i], true}, err));
    for (const cli_given *given = args->given; given < args->given + args->given_count; given++) {
        const cli_option *option = given->option;
        const blitref_argument argument = {option->name, option->value ? given->value : NULL,
                                           option->role == CLI_READS};
        if (cli_is_recorded(option))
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
    blitref_status status = cli_record_arguments(args, err);
    if (status == BLITREF_OK)
        status = command->run(args, verdict, err);
    blitref_receipt_free(args->receipt);
    args->receipt = NULL;
    return status;
}

blitref_status cli_note_scene(const cli_args *args, const blitref_scene *scene, blitref_error *err) {
    if (cli_flag(args, "report"))
        BLITREF_TRY(blitref_output_check_scene(cli_text(args, "report"), scene, err));
    return args->receipt ? blitref_receipt_add_scene(args->receipt, scene, err) : BLITREF_OK;
}

static blitref_status record_result(const cli_args *args, const json_t *result, blitref_error *err) {
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(12));
    const blitref_status status =
        text ? blitref_receipt_set_result(args->receipt, text, err) : blitref_fail_memory(err);
    free(text);
    BLITREF_TRY(status);
    if (args->repeating)
        return BLITREF_OK;
    cli_hold_interrupt();
    return blitref_receipt_save(args->receipt, &args->engine, err);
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
