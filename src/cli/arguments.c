#include "base/names.h"
#include "cli/cli.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256 };

const cli_option cli_common_options[] = {
    {"json", 0, NULL, "print the result as JSON"},
    {"threads", 0, "N", "threads to use (default: one for each core)"},
    {"help", 'h', NULL, "show this help"},
    {0},
};

/* A command's options in the form that getopt_long takes. */
typedef struct option_table {
    const cli_option *options[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 2];
    size_t count;
} option_table;

const cli_option *cli_option_at(const cli_command *command, size_t index) {
    for (size_t i = 0; i <= CLI_MAX_GROUPS; i++) {
        const cli_option *group = i < CLI_MAX_GROUPS ? command->options[i] : cli_common_options;
        for (const cli_option *option = group; option && option->name; option++)
            if (index-- == 0)
                return option;
    }
    return NULL;
}

static void fill_table(option_table *table, const cli_command *command) {
    const cli_option *option;
    for (; table->count < MAX_OPTIONS && (option = cli_option_at(command, table->count)); table->count++) {
        const int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)table->count;
        table->longs[table->count] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, code};
        table->options[table->count] = option;
        if (!option->letter)
            continue;
        char *end = strchr(table->letters, '\0');
        end[0] = option->letter;
        end[1] = option->value ? ':' : '\0';
    }
}

static const cli_option *option_of(const option_table *table, int code) {
    for (size_t i = 0; i < table->count; i++)
        if (table->longs[i].val == code)
            return table->options[i];
    return NULL;
}

/* getopt would take "-output" for "-o utput". */
static blitref_status refuse_one_dash(const option_table *table, int argc, char *const *argv,
                                      blitref_error *err) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const size_t length = argv[i][0] == '-' ? strcspn(argv[i] + 1, "=") : 0;
        for (const struct option *option = table->longs; option->name; option++)
            if (strlen(option->name) == length && strncmp(argv[i] + 1, option->name, length) == 0)
                return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option -%s; did you mean --%s?",
                                    option->name, option->name);
    }
    return BLITREF_OK;
}

/* `typed` is what follows the dashes: no option starts with it, or several do. */
static blitref_status refuse_long_option(const option_table *table, const char *typed, blitref_error *err) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    blitref_nearest nearest = {.typed = name};
    const char *begun = NULL;
    for (const struct option *option = table->longs; option->name; option++) {
        blitref_nearest_offer(&nearest, option->name);
        if (strncmp(option->name, name, strlen(name)) != 0)
            continue;
        if (begun)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "--%s is short for several options; did you mean --%s or --%s?", name, begun,
                                option->name);
        begun = option->name;
    }
    if (!blitref_nearest_is_close(&nearest))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option --%s; --help lists the options", name);
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option --%s; did you mean --%s?", name,
                        nearest.best);
}

static blitref_status refuse_option(const option_table *table, int code, const char *typed,
                                    blitref_error *err) {
    const cli_option *meant = option_of(table, optopt);
    if (meant)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s %s%s", meant->name,
                            code == ':' ? "needs a value: " : "takes no value",
                            code == ':' ? meant->value : "");
    if (optopt)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown option -%c; --help lists the options",
                            optopt);
    return refuse_long_option(table, typed + 2, err);
}

static blitref_status read_engine(cli_args *args, blitref_error *err) {
    BLITREF_TRY(cli_integer(args, "threads", 0, BLITREF_MAX_THREADS, &args->engine.threads, err));
    const char *cpu = getenv("BLITREF_CPU");
    const blitref_status status =
        cpu && *cpu ? blitref_cpu_from_name(cpu, &args->engine.cpu, err) : BLITREF_OK;
    return blitref_locate(err, status, "BLITREF_CPU");
}

blitref_status cli_parse(const cli_command *command, int argc, char **argv, cli_args *args,
                         blitref_error *err) {
    size_t most = 1; /* letters can be run together, so each character may be an option */
    for (int i = 0; i < argc; i++)
        most += strlen(argv[i]);
    *args = (cli_args){.given = calloc(most, sizeof *args->given)};
    if (!args->given)
        return blitref_fail_memory(err);
    option_table table = {.letters = ":"};
    fill_table(&table, command);
    BLITREF_TRY(refuse_one_dash(&table, argc, argv, err));
    optind = 0; /* a receipt's arguments are parsed after the command's own */
    for (int code; (code = getopt_long(argc, argv, table.letters, table.longs, NULL)) != -1;) {
        const cli_option *option = option_of(&table, code);
        if (!option)
            return refuse_option(&table, code, argv[optind - 1], err);
        args->given[args->given_count++] = (cli_given){option, optarg ? optarg : ""};
    }
    args->operands = (const char *const *)argv + optind;
    args->operand_count = (size_t)(argc - optind);
    args->json = cli_flag(args, "json");
    if (!cli_flag(args, "help") &&
        (args->operand_count < command->min_operands || args->operand_count > command->max_operands))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "too %s arguments; usage: blitref %s %s",
                            args->operand_count < command->min_operands ? "few" : "many", command->name,
                            command->usage);
    return read_engine(args, err);
}

static const cli_given *find(const cli_args *args, const char *name) {
    for (size_t i = args->given_count; i-- > 0;)
        if (strcmp(args->given[i].option->name, name) == 0)
            return &args->given[i];
    return NULL;
}

bool cli_flag(const cli_args *args, const char *name) {
    return find(args, name) != NULL;
}

const char *cli_text(const cli_args *args, const char *name) {
    const cli_given *given = find(args, name);
    return given ? given->value : NULL;
}

blitref_status cli_number(const cli_args *args, const char *name, double low, double high, double *number,
                          blitref_error *err) {
    const char *text = cli_text(args, name);
    if (!text)
        return BLITREF_OK;
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= low && value <= high))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "--%s: expected a number from %.15g to %.15g, found \"%s\"", name, low, high,
                            text);
    *number = value;
    return BLITREF_OK;
}

blitref_status cli_integers(const cli_args *args, const char *name, size_t count, int32_t low, int32_t high,
                            int32_t *integers, blitref_error *err) {
    const cli_given *given = find(args, name);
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

blitref_status cli_integer(const cli_args *args, const char *name, int32_t low, int32_t high,
                           int32_t *integer, blitref_error *err) {
    return cli_integers(args, name, 1, low, high, integer, err);
}

blitref_status cli_box(const cli_args *args, const char *name, blitref_box *box, blitref_error *err) {
    int32_t values[4] = {0};
    BLITREF_TRY(cli_integers(args, name, 4, 0, BLITREF_MAX_SIDE, values, err));
    *box = (blitref_box){values[0], values[1], values[2], values[3]};
    if (cli_flag(args, name) && (!box->width || !box->height))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s: the width and the height must be at least 1",
                            name);
    return BLITREF_OK;
}
