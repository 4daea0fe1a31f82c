/* A command's description, and its parsed arguments. */
#ifndef BLITREF_CLI_CLI_H
#define BLITREF_CLI_CLI_H

#include "base/error.h"
#include "formats/files/replace.h"

#include <blitref.h>

enum { CLI_EXIT_ERROR = 2, CLI_MAX_GROUPS = 12 };

/* A receipt hashes what an option reads, and neither records nor repeats one that writes. */
typedef enum cli_role { CLI_SETS, CLI_READS, CLI_WRITES } cli_role;

/* A group of options is an array of these that ends with {0}. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are in the order of the help */
typedef struct cli_option {
    const char *name;
    char letter;       /* 0: none */
    const char *value; /* its name in the help; NULL for a flag */
    const char *help;
    cli_role role;
    blitref_output_kind kind; /* of the file that it writes */
} cli_option;

typedef struct cli_given {
    const cli_option *option;
    const char *value;
} cli_given;

typedef struct cli_args {
    const char *const *operands;
    size_t operand_count;
    cli_given *given; /* in the order typed */
    size_t given_count;
    blitref_engine engine; /* from --threads and BLITREF_CPU */
    bool json;
    blitref_receipt *receipt; /* being made, or NULL */
    bool repeating;           /* the arguments come from a receipt */
    bool draws_only;          /* its scenes are not checked against anything */
} cli_args;

typedef struct cli_command {
    const char *name;
    const char *summary; /* one line for the list of commands */
    const char *usage;   /* what follows the name */
    const char *details; /* may be NULL */
    const char *examples;
    size_t min_operands, max_operands;
    const cli_option *options[CLI_MAX_GROUPS]; /* --json, --threads and --help are added to these */
    /* A failure is printed as one line and exits 2. Otherwise `verdict`, at first a match, is the exit code.
     */
    blitref_status (*run)(const cli_args *args, blitref_verdict *verdict, blitref_error *err);
} cli_command;

/* arguments.c */
extern const cli_option cli_common_options[];
/* A command's own options, then the common ones; NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, size_t index);
/* The caller frees args->given, after a failure too. */
blitref_status cli_parse(const cli_command *command, int argc, char **argv, cli_args *args,
                         blitref_error *err);
bool cli_flag(const cli_args *args, const char *name);
/* The last value given, or NULL. */
const char *cli_text(const cli_args *args, const char *name);
/* These leave their results alone if the option is absent. */
blitref_status cli_number(const cli_args *args, const char *name, double low, double high, double *number,
                          blitref_error *err);
blitref_status cli_integer(const cli_args *args, const char *name, int32_t low, int32_t high,
                           int32_t *integer, blitref_error *err);
/* Exactly `count` whole numbers, split by ',', ':', 'x' or '/'. */
blitref_status cli_integers(const cli_args *args, const char *name, size_t count, int32_t low, int32_t high,
                            int32_t *integers, blitref_error *err);
/* X,Y,W,H, not empty. */
blitref_status cli_box(const cli_args *args, const char *name, blitref_box *box, blitref_error *err);

#endif
