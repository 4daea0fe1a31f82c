/* The syntax is getopt_long's. That function keeps global state, which belongs to the program. */
#include "base/names.h"
#include "commands/run/command.h"
#include "formats/text/number.h"

#include <stdlib.h>
#include <string.h>

const blitref_option blitref_common_option_group[] = {
    {"json", 0, NULL, "print the result as JSON"},
    {"threads", 0, "N", "threads to use (default: one for each core)"},
    {"help", 'h', NULL, "show this help"},
    {0},
};

const blitref_option *blitref_option_at(const blitref_command *command, size_t index) {
    for (size_t i = 0; i <= BLITREF_MAX_OPTION_GROUPS; i++) {
        const blitref_option *group =
            i < BLITREF_MAX_OPTION_GROUPS ? command->options[i] : blitref_common_option_group;
        for (const blitref_option *option = group; option && option->name; option++)
            if (index-- == 0)
                return option;
    }
    return NULL;
}

/* `typed` follows the dashes. It is an option's name, or the start of one and no other. */
static blitref_status find_long(const blitref_command *command, const char *typed,
                                const blitref_option **found, blitref_error *err) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    blitref_nearest nearest = {.typed = name};
    const blitref_option *option, *rival = NULL;
    *found = NULL;
    for (size_t i = 0; (option = blitref_option_at(command, i)); i++) {
        blitref_nearest_offer(&nearest, option->name);
        if (strcmp(option->name, name) == 0) {
            *found = option;
            return BLITREF_OK;
        }
        if (strncmp(option->name, name, strlen(name)) == 0 && !rival)
            *(*found ? &rival : found) = option;
    }
    if (rival)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "--%s is short for several options; did you mean --%s or --%s?", name,
                            (*found)->name, rival->name);
    if (*found)
        return BLITREF_OK;
    if (!blitref_nearest_is_close(&nearest))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option --%s; --help lists the options", name);
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option --%s; did you mean --%s?", name,
                        nearest.best);
}

static blitref_status find_letter(const blitref_command *command, char letter, const blitref_option **found,
                                  blitref_error *err) {
    for (size_t i = 0; (*found = blitref_option_at(command, i)); i++)
        if ((*found)->letter == letter)
            return BLITREF_OK;
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option -%c; --help lists the options", letter);
}

/* Otherwise "-output" would be taken for "-o utput". */
static blitref_status refuse_one_dash(const blitref_command *command, const char *typed, blitref_error *err) {
    const size_t length = strcspn(typed, "=");
    const blitref_option *option;
    for (size_t i = 0; (option = blitref_option_at(command, i)); i++)
        if (strlen(option->name) == length && strncmp(typed, option->name, length) == 0)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option -%s; did you mean --%s?",
                                option->name, option->name);
    return BLITREF_OK;
}

typedef struct word_reader {
    const char *const *next, *const *end;
} word_reader;

/* `joined` is NULL, or the value that was written in the option's own word. */
static blitref_status add_option(blitref_args *args, const blitref_option *option, const char *joined,
                                 word_reader *words, blitref_error *err) {
    if (joined && !option->value)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s takes no value", option->name);
    if (!joined && option->value && words->next == words->end)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s needs a value: %s", option->name, option->value);
    const char *value = joined ? joined : option->value ? *words->next++ : "";
    args->given[args->given_count++] = (blitref_given_option){option, value};
    return BLITREF_OK;
}

static blitref_status read_option(const blitref_command *command, const char *word, word_reader *words,
                                  blitref_args *args, blitref_error *err) {
    const blitref_option *option = NULL;
    if (word[1] == '-') {
        const char *equals = strchr(word, '=');
        BLITREF_TRY(find_long(command, word + 2, &option, err));
        return add_option(args, option, equals ? equals + 1 : NULL, words, err);
    }
    BLITREF_TRY(refuse_one_dash(command, word + 1, err));
    for (const char *letter = word + 1; *letter && !(option && option->value); letter++) {
        BLITREF_TRY(find_letter(command, *letter, &option, err));
        BLITREF_TRY(add_option(args, option, option->value && letter[1] ? letter + 1 : NULL, words, err));
    }
    return BLITREF_OK;
}

static blitref_status read_engine(blitref_args *args, blitref_error *err) {
    BLITREF_TRY(blitref_arg_integer(args, "threads", 0, BLITREF_MAX_THREADS, &args->engine.threads, err));
    const char *cpu = getenv("BLITREF_CPU");
    const blitref_status status =
        cpu && *cpu ? blitref_cpu_from_name(cpu, &args->engine.cpu, err) : BLITREF_OK;
    return blitref_locate(err, status, "BLITREF_CPU");
}

blitref_status blitref_args_parse(const blitref_command *command, const char *const *words, size_t count,
                                  const blitref_console *console, blitref_args *args, blitref_error *err) {
    size_t most = 1; /* letters can be run together, so each character may be an option */
    for (size_t i = 0; i < count; i++)
        most += strlen(words[i]);
    *args = (blitref_args){console, calloc(count + 1, sizeof *args->operands),
                           .given = calloc(most, sizeof *args->given)};
    if (!args->operands || !args->given)
        return blitref_fail_memory(err);
    bool only_operands = false;
    for (word_reader reader = {words, words + count}; reader.next < reader.end;) {
        const char *word = *reader.next++;
        if (only_operands || word[0] != '-' || !word[1])
            args->operands[args->operand_count++] = word;
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else
            BLITREF_TRY(read_option(command, word, &reader, args, err));
    }
    args->json = blitref_arg_flag(args, "json");
    if (!blitref_arg_flag(args, "help") &&
        (args->operand_count < command->min_operands || args->operand_count > command->max_operands))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "too %s arguments; usage: blitref %s %s",
                            args->operand_count < command->min_operands ? "few" : "many", command->name,
                            command->usage);
    return read_engine(args, err);
}

void blitref_args_free(blitref_args *args) {
    free(args->operands);
    free(args->given);
}

static const blitref_given_option *find(const blitref_args *args, const char *name) {
    for (size_t i = args->given_count; i-- > 0;)
        if (strcmp(args->given[i].option->name, name) == 0)
            return &args->given[i];
    return NULL;
}

bool blitref_arg_flag(const blitref_args *args, const char *name) {
    return find(args, name) != NULL;
}

const char *blitref_arg_text(const blitref_args *args, const char *name) {
    const blitref_given_option *given = find(args, name);
    return given ? given->value : NULL;
}

const char *blitref_arg_output(const blitref_args *args, const char *name) {
    if (blitref_arg_flag(args, name))
        args->console->hold_interrupt();
    return blitref_arg_text(args, name);
}

blitref_status blitref_arg_number(const blitref_args *args, const char *name, double low, double high,
                                  double *number, blitref_error *err) {
    const char *text = blitref_arg_text(args, name);
    if (!text)
        return BLITREF_OK;
    double value = 0;
    const char *end = blitref_read_number(text, &value);
    if (!end || *end || !(value >= low && value <= high))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "--%s: expected a number from %.15g to %.15g, found \"%s\"", name, low, high,
                            text);
    *number = value;
    return BLITREF_OK;
}

blitref_status blitref_arg_integers(const blitref_args *args, const char *name, size_t count, int32_t low,
                                    int32_t high, int32_t *integers, blitref_error *err) {
    const blitref_given_option *given = find(args, name);
    const char *text = given ? given->value : NULL;
    for (size_t i = 0; given && i < count; i++) {
        char *end;
        const long long value = strtoll(text, &end, 10);
        const bool ends_well = i + 1 == count ? *end == '\0' : *end && strchr(",:xX/", *end);
        if (end == text || !ends_well || value < low || value > high)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "--%s: expected %s, %s from %d to %d, found \"%s\"", name,
                                given->option->value, count == 1 ? "a whole number" : "whole numbers", low,
                                high, given->value);
        integers[i] = (int32_t)value;
        text = end + 1;
    }
    return BLITREF_OK;
}

blitref_status blitref_arg_integer(const blitref_args *args, const char *name, int32_t low, int32_t high,
                                   int32_t *integer, blitref_error *err) {
    return blitref_arg_integers(args, name, 1, low, high, integer, err);
}

blitref_status blitref_arg_box(const blitref_args *args, const char *name, blitref_box *box,
                               blitref_error *err) {
    int32_t values[4] = {0};
    BLITREF_TRY(blitref_arg_integers(args, name, 4, 0, BLITREF_MAX_SIDE, values, err));
    *box = (blitref_box){values[0], values[1], values[2], values[3]};
    if (blitref_arg_flag(args, name) && (!box->width || !box->height))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s: the width and the height must be at least 1",
                            name);
    return BLITREF_OK;
}
