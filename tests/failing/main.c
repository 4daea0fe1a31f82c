/* failing fail|interrupt EVERY ARGUMENT...
 *
 * Runs `blitref ARGUMENT...` again and again, and each time one allocation fails, or is met by Ctrl-C. Of a
 * command that makes at most EVERY allocations each is tried; of another, the first by each chain of calls.
 * A run must end as it should for that, or give the whole answer, and what it leaves in the folder "out" must
 * be whole. Leaks and stray accesses are the sanitizers' to find. Prints the undisturbed exit code. */
#include "failing/allocations.h"
#include "support/check.h"
#include "support/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <jansson.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8, MOST_WORDS = 64, EXIT_ERROR = 2, KILLED = 128 };

int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);
double __wrap_omp_get_wtime(void);

/* A suite's outputs hold the time that it took. */
double __wrap_omp_get_wtime(void) {
    return 0;
}

typedef struct outcome {
    int code;
    blitref_buffer said;
    json_t *files;
} outcome;

static test_allocations allocations;
static json_t *files;

static int collect(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)place;
    if (kind == FTW_F) {
        const blitref_buffer content = test_read(path);
        json_object_set_new(files, path, json_stringn_nocheck(content.data, content.size));
        free(content.data);
    }
    return 0;
}

static int run_here(int argc, char **argv) {
    char *words[MOST_WORDS] = {0}; /* getopt reorders them */
    memcpy(words, argv, (size_t)argc * sizeof *words);
    allocations.count = 0;
    test_watch_allocations(&allocations);
    const int code = __real_main(argc, words);
    test_watch_allocations(NULL);
    return code;
}

static int run_in_child(int argc, char **argv) {
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        _exit(run_here(argc, argv));
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? KILLED + WTERMSIG(status) : WEXITSTATUS(status);
}

/* Both streams go to the file "said", where a sanitizer's report is found too. */
static outcome run(int argc, char **argv) {
    const int out = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    const int said = open("said", O_WRONLY | O_CREAT | O_EXCL, 0600);
    dup2(said, STDOUT_FILENO);
    dup2(said, STDERR_FILENO);
    const int code = allocations.signal ? run_in_child(argc, argv) : run_here(argc, argv);
    dup2(out, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    close(out);
    close(errors);
    close(said);
    files = json_object();
    nftw("out", collect, OPEN_FOLDERS, FTW_PHYS);
    const outcome result = {code, test_read("said"), files};
    test_remove("out");
    remove("said");
    return result;
}

static void outcome_free(outcome *result) {
    free(result->said.data);
    json_decref(result->files);
}

static bool stopped(const outcome *result) {
    if (allocations.signal)
        return result->code == KILLED + SIGINT;
    return result->code == EXIT_ERROR &&
           (strstr(result->said.data, "out of memory") || strstr(result->said.data, "allocate memory"));
}

static const char *first_wrong(const outcome *result, const outcome *whole) {
    for (void *at = json_object_iter(result->files); at; at = json_object_iter_next(result->files, at))
        if (!json_equal(json_object_iter_value(at), json_object_get(whole->files, json_object_iter_key(at))))
            return json_object_iter_key(at);
    if (stopped(result))
        return NULL;
    if (allocations.signal || result->code != whole->code)
        return "the exit code";
    if (json_object_size(result->files) != json_object_size(whole->files))
        return "the list of files";
    return strcmp(result->said.data, whole->said.data) != 0 ? "the text" : NULL;
}

static void describe(const char *wrong, const outcome *result, const outcome *whole) {
    const char *said = result->said.data;
    for (const char *expected = whole->said.data; *said && *said == *expected; expected++)
        said++;
    fprintf(stderr, "at allocation %ld, %s is wrong: exit %d, \"%.*s\"; from", allocations.chosen, wrong,
            result->code, (int)strcspn(said, "\n"), said);
    test_print_stack(&allocations);
}

int __wrap_main(int argc, char **argv) {
    const int stop_signal = strcmp(argv[1], "interrupt") == 0 ? SIGINT : 0;
    const long most = strtol(argv[2], NULL, 10);
    argc -= 2;
    argv += 2;
    omp_set_num_threads(1);
    allocations.surveying = true;
    outcome whole = run(argc, argv);
    allocations.surveying = false;
    allocations.signal = stop_signal;
    const bool every = allocations.count <= most;
    const size_t trials = every ? (size_t)allocations.count : allocations.path_count;
    size_t stops = 0, faults = 0;
    for (size_t i = 0; i < trials; i++) {
        allocations.chosen = every ? (long)i + 1 : allocations.firsts[i];
        outcome result = run(argc, argv);
        const char *wrong = first_wrong(&result, &whole);
        if (wrong)
            describe(wrong, &result, &whole);
        faults += wrong != NULL;
        stops += stopped(&result);
        outcome_free(&result);
    }
    printf("exit %d; %zu of %zu runs stopped\n%.2000s", whole.code, stops, trials, whole.said.data);
    outcome_free(&whole);
    return faults || !stops;
}
