#include "commands/run/run.h"

#include "formats/files/file.h"
#include "formats/files/walk.h"

#include <stdlib.h>
#include <string.h>

bool blitref_option_is_recorded(const blitref_option *option) {
    for (const blitref_option *common = blitref_common_option_group; common->name; common++)
        if (option == common)
            return false;
    return option->role != BLITREF_OPTION_WRITES;
}

blitref_status blitref_args_record(const blitref_args *args, blitref_error *err) {
    for (size_t i = 0; i < args->operand_count; i++)
        BLITREF_TRY(blitref_receipt_add_argument(args->receipt,
                                                 &(blitref_argument){NULL, args->operands[i], true}, err));
    for (const blitref_given_option *given = args->given; given < args->given + args->given_count; given++) {
        const blitref_option *option = given->option;
        const blitref_argument argument = {option->name, option->value ? given->value : NULL,
                                           option->role == BLITREF_OPTION_READS};
        if (blitref_option_is_recorded(option))
            BLITREF_TRY(blitref_receipt_add_argument(args->receipt, &argument, err));
    }
    return BLITREF_OK;
}

static blitref_status check_apart(const blitref_given_option *a, const blitref_given_option *b,
                                  blitref_error *err) {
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
static blitref_status check_outputs(const blitref_args *args, blitref_error *err) {
    const blitref_given_option *end = args->given + args->given_count;
    for (const blitref_given_option *output = args->given; output < end; output++) {
        for (size_t i = 0; output->option->role == BLITREF_OPTION_WRITES && i < args->operand_count; i++)
            BLITREF_TRY(blitref_output_check(output->value, args->operands[i], err));
        for (const blitref_given_option *other = args->given;
             output->option->role == BLITREF_OPTION_WRITES && other < end; other++) {
            if (other->option->role == BLITREF_OPTION_READS)
                BLITREF_TRY(blitref_output_check(output->value, other->value, err));
            if (other->option->role == BLITREF_OPTION_WRITES && other->option != output->option)
                BLITREF_TRY(check_apart(output, other, err));
        }
        BLITREF_TRY(blitref_output_check_kind(output->value, output->option->kind, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_command_perform(const blitref_command *command, blitref_args *args,
                                       blitref_verdict *verdict, blitref_error *err) {
    BLITREF_TRY(check_outputs(args, err));
    if (!blitref_arg_flag(args, "receipt"))
        return command->run(args, verdict, err);
    BLITREF_TRY(
        blitref_receipt_create(blitref_arg_text(args, "receipt"), command->name, &args->receipt, err));
    blitref_status status = blitref_args_record(args, err);
    if (status == BLITREF_OK)
        status = command->run(args, verdict, err);
    blitref_receipt_free(args->receipt);
    args->receipt = NULL;
    return status;
}
