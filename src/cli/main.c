#include "cli/console.h"
#include "cli/help/help.h"
#include "commands/run/run.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static blitref_status run_command(const blitref_command *command, int count, char **words,
                                  blitref_verdict *verdict, blitref_error *err) {
    const blitref_console console = cli_console();
    blitref_args args;
    blitref_status status =
        blitref_args_parse(command, (const char *const *)words, (size_t)count, &console, &args, err);
    if (status == BLITREF_OK && blitref_arg_flag(&args, "help"))
        cli_print_help(command);
    else if (status == BLITREF_OK)
        status = blitref_command_perform(command, &args, verdict, err);
    blitref_args_free(&args);
    return status;
}

static blitref_status dispatch(int argc, char **argv, blitref_verdict *verdict, blitref_error *err) {
    if (argc < 2)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "no command given; `blitref --help` lists them");
    if (strcmp(argv[1], "--version") == 0) {
        printf("blitref %s\n", blitref_version());
        return BLITREF_OK;
    }
    if (strcmp(argv[1], "--manual") == 0) {
        cli_print_manual(blitref_commands, blitref_command_count);
        return BLITREF_OK;
    }
    if (strcmp(argv[1], "--completions") == 0)
        return cli_print_completions(argc > 2 ? argv[2] : "", blitref_commands, blitref_command_count, err);
    const bool help =
        strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        cli_print_overview(blitref_commands, blitref_command_count);
        return BLITREF_OK;
    }
    const blitref_command *command = NULL;
    BLITREF_TRY(blitref_command_find(argv[help ? 2 : 1], &command, err));
    if (!help)
        return run_command(command, argc - 2, argv + 2, verdict, err);
    cli_print_help(command);
    return BLITREF_OK;
}

#ifdef BLITREF_STATIC_GOMP
/* GNU OpenMP's threads spin for milliseconds while they wait, which makes checks that share a machine
 * several times slower. It reads this as it starts, so it is linked in, and this runs before it. */
__attribute__((constructor(101))) static void limit_spinning(void) {
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "5000", 0);
}
#endif

int main(int argc, char **argv) {
#ifndef _WIN32
    signal(SIGPIPE, SIG_DFL); /* a closed pipe ends it quietly, whatever the parent had set */
    signal(SIGXFSZ, SIG_IGN); /* a limit on files' size is an error, like a full disk */
#endif
    blitref_error err = {0};
    blitref_verdict verdict = BLITREF_MATCH;
    blitref_status status = dispatch(argc, argv, &verdict, &err);
    cli_progress_end();
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == BLITREF_OK)
        status = blitref_fail(&err, BLITREF_ERR_IO, "standard output: cannot write: %s", strerror(errno));
    if (status == BLITREF_OK)
        return (int)verdict;
    fprintf(stderr, "blitref: %s\n", err.message);
    return CLI_EXIT_ERROR;
}
