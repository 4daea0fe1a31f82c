/* What every command shares: its description, its parsed arguments, and the terminal. */
#ifndef BLITREF_CLI_CLI_H
#define BLITREF_CLI_CLI_H

#include "base/error.h"

#include <blitref.h>
#include <jansson.h>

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

/* terminal.c */
typedef enum cli_style { CLI_PLAIN, CLI_BOLD, CLI_GOOD, CLI_BAD, CLI_DOUBT } cli_style;
/* The escape code of a style: empty unless standard output is a terminal and NO_COLOR is unset. */
const char *cli_color(cli_style style);
/* printf for a line that holds users' names. Control characters come out as '?', but for the styles, and for
 * a line break that is the first or the last character of `format`. */
void cli_print(FILE *stream, const char *format, ...) BLITREF_PRINTF(2, 3);
/* Prints and releases a result. NULL means that building it ran out of memory. */
blitref_status cli_print_json(json_t *result, blitref_error *err);
/* Shows a counter on a terminal, and until cli_progress_end turns Ctrl-C into a clean stop at the next
 * report. */
blitref_progress cli_progress(const char *label);
/* Call it when that work has cleaned up, and before printing. It erases the counter, dies by a signal that
 * was caught, and lets the next one stop whatever follows at once. */
void cli_progress_end(void);
/* Call it before writing a file. Ctrl-C then waits for cli_progress_end, and so leaves no part of one. */
void cli_hold_interrupt(void);
/* The file that `option` names, to be written now, after cli_hold_interrupt; or NULL. */
const char *cli_output(const cli_args *args, const char *option);

/* scene_options.c: for every command that takes a scene. */
extern const cli_option cli_scene_options[];
extern const cli_option cli_time_options[];   /* -t */
extern const cli_option cli_frames_options[]; /* --frames */
blitref_status cli_load_options(const cli_args *args, blitref_load_options *options, blitref_error *err);
blitref_status cli_load_scene(const cli_args *args, const char *path, blitref_scene **scene,
                              blitref_error *err);
/* Leaves `t` alone without -t. */
blitref_status cli_time(const cli_args *args, const blitref_scene *scene, double *t, blitref_error *err);
/* From -t or --frames; else the whole timeline. */
blitref_status cli_frames(const cli_args *args, const blitref_scene *scene, blitref_frames *frames,
                          blitref_error *err);
/* Leaves `frames` alone without --frames. */
blitref_status cli_frame_range(const cli_args *args, blitref_frames *frames, blitref_error *err);

/* caveats.c */
/* Reports the caveats that touch those frames, as "caveats" in `result` or, if that is NULL, as lines on
 * standard error. An unknown among them makes the verdict undetermined. */
blitref_status cli_report_caveats(const blitref_scene *scene, blitref_frames frames, json_t *result,
                                  blitref_verdict *verdict, blitref_error *err);
/* The same for a narrower result. */
blitref_status cli_report_caveats_in(const blitref_scene *scene, blitref_frames frames,
                                     const blitref_caveat_scope *scope, json_t *result,
                                     blitref_verdict *verdict, blitref_error *err);
/* Lines on standard error: one for each unknown, and one for each assumption however many elements it
 * touched. */
void cli_print_caveats(const blitref_scene *scene, const blitref_caveats *caveats);
void cli_print_assumed(const blitref_readings *assumed);
/* Makes each problem a line on standard error, the last by failing with it. With none, `err` is left alone.
 */
blitref_status cli_report_problems(const blitref_problems *problems, blitref_error *err);
/* Adds the caveats to `result` and passes it to cli_result. NULL means that building it ran out of memory. */
blitref_status cli_scene_result(const cli_args *args, const blitref_scene *scene, blitref_frames frames,
                                json_t *result, blitref_verdict *verdict, blitref_error *err);
blitref_status cli_scene_result_in(const cli_args *args, const blitref_scene *scene, blitref_frames frames,
                                   const blitref_caveat_scope *scope, json_t *result,
                                   blitref_verdict *verdict, blitref_error *err);
/* Loads the scene that the first operand names, and runs `work` on it. */
typedef blitref_status (*cli_scene_work)(const cli_args *args, const blitref_scene *scene,
                                         blitref_verdict *verdict, blitref_error *err);
blitref_status cli_with_scene(const cli_args *args, cli_scene_work work, blitref_verdict *verdict,
                              blitref_error *err);

#endif
