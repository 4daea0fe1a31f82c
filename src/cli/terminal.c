#include "base/text.h"
#include "cli/cli.h"

#include <inttypes.h>
#include <omp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const style_codes[] = {"\033[0m", "\033[1m", "\033[1;32m", "\033[1;31m", "\033[1;33m"};

const char *cli_color(cli_style style) {
    const char *no_color = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color) ? style_codes[style] : "";
}

static bool starts_with_style(const char *text) {
    for (size_t i = 0; i < BLITREF_COUNT(style_codes); i++)
        if (strncmp(text, style_codes[i], strlen(style_codes[i])) == 0)
            return *cli_color(CLI_PLAIN) != '\0';
    return false;
}

void cli_print(FILE *stream, const char *format, ...) {
    char *text = NULL;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        return;
    const char *end = text + length - (format[strlen(format) - 1] == '\n');
    for (char *c = text + (*format == '\n'); c < end; c++)
        if (!starts_with_style(c))
            blitref_mask_control(c);
    fputs(text, stream);
    free(text);
}

blitref_status cli_print_json(json_t *result, blitref_error *err) {
    if (!result)
        return blitref_fail_memory(err);
    json_dumpf(result, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(result);
    return BLITREF_OK;
}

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

void cli_hold_interrupt(void) {
    handle_stops(catch_once);
}

const char *cli_output(const cli_args *args, const char *option) {
    if (cli_flag(args, option))
        cli_hold_interrupt();
    return cli_text(args, option);
}

static bool goes_on(void *context, int64_t done, int64_t total) {
    (void)context, (void)done, (void)total;
    return !caught_signal;
}

/* Commands that are repeated side by side leave the counter to the one that runs them. */
blitref_progress cli_progress(const char *label) {
    if (omp_in_parallel())
        return (blitref_progress){.report = goes_on};
    counter.label = label;
    counter.on_terminal = isatty(STDERR_FILENO);
    counter.next_update = 0;
    cli_hold_interrupt();
    return (blitref_progress){.report = show_progress};
}

void cli_progress_end(void) {
    if (omp_in_parallel())
        return;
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
