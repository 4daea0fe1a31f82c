/* A command's description, and its parsed arguments. */
#ifndef BLITREF_COMMANDS_RUN_COMMAND_H
#define BLITREF_COMMANDS_RUN_COMMAND_H

#include "base/error.h"
#include "blitref.h"
#include "commands/run/console.h"
#include "formats/files/replace.h"

enum { BLITREF_MAX_OPTION_GROUPS = 12 };

/* A receipt hashes what an option reads, and neither records nor repeats one that writes. */
typedef enum blitref_option_role {
    BLITREF_OPTION_SETS,
    BLITREF_OPTION_READS,
    BLITREF_OPTION_WRITES
} blitref_option_role;

/* A group of options is an array of these that ends with {0}. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are in the order of the help */
typedef struct blitref_option {
    const char *name;
    char letter;       /* 0: none */
    const char *value; /* its name in the help; NULL for a flag */
    const char *help;
    blitref_option_role role;
    blitref_output_kind kind; /* of the file that it writes */
} blitref_option;

typedef struct blitref_given_option {
    const blitref_option *option;
    const char *value;
} blitref_given_option;

typedef struct blitref_args {
    const blitref_console *console;
    const char **operands;
    size_t operand_count;
    blitref_given_option *given; /* in the order typed */
    size_t given_count;
    blitref_engine engine; /* from --threads and BLITREF_CPU */
    bool json;
    blitref_receipt *receipt;   /* being made, or NULL */
    bool repeating;             /* the arguments come from a receipt */
    bool draws_only;            /* its scenes are not checked against anything */
    const blitref_image *frame; /* NULL, or the capture that the operand "-" stands for */
} blitref_args;

typedef struct blitref_command {
    const char *name;
    const char *summary; /* one line for the list of commands */
    const char *usage;   /* what follows the name */
    const char *details; /* may be NULL */
    const char *examples;
    size_t min_operands, max_operands;
    const blitref_option
        *options[BLITREF_MAX_OPTION_GROUPS]; /* --json, --threads and --help are added to these */
    /* A failure is printed as one line and exits 2. Otherwise `verdict`, at first a match, is the exit code.
     */
    blitref_status (*run)(const blitref_args *args, blitref_verdict *verdict, blitref_error *err);
} blitref_command;

/* table.c: every command, in the order of the help. */
extern const blitref_command *const blitref_commands[];
extern const size_t blitref_command_count;
blitref_status blitref_command_find(const char *name, const blitref_command **command, blitref_error *err);

/* arguments.c */
extern const blitref_option blitref_common_option_group[];
/* A command's own options, then the common ones; NULL past the last. */
const blitref_option *blitref_option_at(const blitref_command *command, size_t index);
/* `words` follow the command's name, and are borrowed. Release `args` after a failure too. */
blitref_status blitref_args_parse(const blitref_command *command, const char *const *words, size_t count,
                                  const blitref_console *console, blitref_args *args, blitref_error *err);
void blitref_args_free(blitref_args *args);
bool blitref_arg_flag(const blitref_args *args, const char *name);
/* The last value given, or NULL. */
const char *blitref_arg_text(const blitref_args *args, const char *name);
/* The same for a file that is about to be written, so that an interrupt is held. */
const char *blitref_arg_output(const blitref_args *args, const char *name);
/* These leave their results alone if the option is absent. */
blitref_status blitref_arg_number(const blitref_args *args, const char *name, double low, double high,
                                  double *number, blitref_error *err);
blitref_status blitref_arg_integer(const blitref_args *args, const char *name, int32_t low, int32_t high,
                                   int32_t *integer, blitref_error *err);
/* Exactly `count` whole numbers, split by ',', ':', 'x' or '/'. */
blitref_status blitref_arg_integers(const blitref_args *args, const char *name, size_t count, int32_t low,
                                    int32_t high, int32_t *integers, blitref_error *err);
/* X,Y,W,H, not empty. */
blitref_status blitref_arg_box(const blitref_args *args, const char *name, blitref_box *box,
                               blitref_error *err);

#endif
