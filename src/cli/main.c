#include "base/names.h"
#include "cli/commands/commands.h"
#include "cli/help/help.h"
#include "cli/run.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the help. */
static const cli_command *const commands[] = {
    &cli_render, &cli_trace, &cli_explain,  &cli_info,   &cli_export, &cli_verify, &cli_locate,
    &cli_diff,   &cli_suite, &cli_contract, &cli_claims, &cli_motion, &cli_fit};

static blitref_status refuse_command(const char *name, blitref_error *err) {
    static const char *const requests[] = {"--help", "--version", "--manual", "--completions"};
    blitref_nearest nearest = {.typed = name};
    for (size_t i = 0; i < BLITREF_COUNT(commands) && *name != '-'; i++)
        blitref_nearest_offer(&nearest, commands[i]->name);
    for (size_t i = 0; i < BLITREF_COUNT(requests); i++)
        blitref_nearest_offer(&nearest, requests[i]);
    if (blitref_nearest_is_close(&nearest))
        return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, *name == '-' ? "option" : "command", &nearest);
    if (*name == '-')
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%.200s: a command comes before its options; `blitref --help` lists them", name);
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown command \"%.200s\"; `blitref --help` lists them",
                        name);
}

static blitref_status find_command(const char *name, const cli_command **command, blitref_error *err) {
    const char *names[BLITREF_COUNT(commands)];
    for (size_t i = 0; i < BLITREF_COUNT(commands); i++)
        names[i] = commands[i]->name;
    size_t index = 0;
    const bool known =
        blitref_name_lookup(name, names, BLITREF_COUNT(names), "command", &index, NULL) == BLITREF_OK;
    *command = commands[index];
    return known ? BLITREF_OK : refuse_command(name, err);
}

static blitref_status run_command(const cli_command *command, int argc, char **argv, blitref_verdict *verdict,
                                  blitref_error *err) {
    cli_args args;
    blitref_status status = cli_parse(command, argc, argv, &args, err);
    if (status == BLITREF_OK && cli_flag(&args, "help"))
        cli_print_help(command);
    else if (status == BLITREF_OK)
        status = cli_run(command, &args, verdict, err);
    free(args.given);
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
        cli_print_manual(commands, BLITREF_COUNT(commands));
        return BLITREF_OK;
    }
    if (strcmp(argv[1], "--completions") == 0)
        return cli_print_completions(argc > 2 ? argv[2] : "", commands, BLITREF_COUNT(commands), err);
    const bool help =
        strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        cli_print_overview(commands, BLITREF_COUNT(commands));
        return BLITREF_OK;
    }
    const cli_command *command = NULL;
    BLITREF_TRY(find_command(argv[help ? 2 : 1], &command, err));
    if (!help)
        return run_command(command, argc - 1, argv + 1, verdict, err);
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
