#include "cli/console.h"

#include "base/error.h"

#include <inttypes.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t caught_signal;

static struct {
    const char *label;
    double next_update;
    bool on_terminal, shown;
} counter;

/* A second signal is not caught, in case the work never reports again. */
static void catch_once(int number) {
    caught_signal = number;
    signal(number, SIG_DFL);
}

/* A signal that the caller ignores, as under nohup, stays ignored. */
static void handle_stops(void (*handler)(int)) {
    const int stops[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < BLITREF_COUNT(stops); i++)
        if (signal(stops[i], handler) == SIG_IGN)
            signal(stops[i], SIG_IGN);
}

static bool show_progress(void *context, int64_t done, int64_t total) {
    (void)context;
    if (counter.on_terminal && omp_get_wtime() >= counter.next_update) {
        fprintf(stderr, "\r%s %" PRId64, counter.label, done);
        if (total > 0)
            fprintf(stderr, " of %" PRId64 " (%" PRId64 "%%)", total, done * 100 / total);
        fputs("\033[K", stderr);
        counter.next_update = omp_get_wtime() + 0.1;
        counter.shown = true;
    }
    return !caught_signal;
}

static void hold_interrupt(void) {
    handle_stops(catch_once);
}

static blitref_progress start_progress(const char *label) {
    counter.label = label;
    counter.on_terminal = isatty(STDERR_FILENO);
    counter.next_update = 0;
    return (blitref_progress){.report = show_progress};
}

void cli_progress_end(void) {
    if (counter.shown)
        fputs("\r\033[K", stderr);
    counter.shown = false;
    handle_stops(SIG_DFL);
    if (caught_signal)
        raise(caught_signal);
#ifdef _WIN32 /* It has no SIGPIPE to end the command quietly when the reader has gone. */
    struct stat output;
    if ((fflush(stdout) != 0 || ferror(stdout)) && fstat(STDOUT_FILENO, &output) == 0 &&
        !S_ISREG(output.st_mode))
        exit(CLI_EXIT_ERROR);
#endif
}

static blitref_channel channel_of(FILE *file) {
    const char *no_color = getenv("NO_COLOR");
    const bool terminal = isatty(fileno(file));
    return (blitref_channel){file, terminal, terminal && !(no_color && *no_color)};
}

blitref_console cli_console(void) {
    return (blitref_console){channel_of(stdout), channel_of(stderr), start_progress, cli_progress_end,
                             hold_interrupt};
}
