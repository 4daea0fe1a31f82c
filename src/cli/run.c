#include "cli/run.h"

#include "formats/files/file.h"
#include "formats/files/walk.h"

#include <stdlib.h>
#include <string.h>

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

/* Before the work starts: no output is a file that the arguments name as an input, another output, or a file
 * of another kind. */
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
        BLITREF_TRY(blitref_output_check_kind(output->value, output->option->kind, err));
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
