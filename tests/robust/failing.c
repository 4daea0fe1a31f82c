#include "robust/failing.h"

#include "support/check.h"
#include "support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <omp.h>

enum { OPEN_FOLDERS = 8 };

static long countdown; /* the allocation that brings it to 0 fails */
static json_t *answer, *files;

static bool fails(void) {
    if (countdown <= 0 || --countdown > 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define WRAP(name, parameters, arguments)                \
    void *__real_##name parameters;                      \
    void *__wrap_##name parameters;                      \
    void *__wrap_##name parameters {                     \
        return fails() ? NULL : __real_##name arguments; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t size), (text, size))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

blitref_status test_answer(json_t *value, blitref_error *err) {
    json_decref(answer);
    answer = value;
    return value ? BLITREF_OK : blitref_fail_memory(err);
}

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

/* Each file that the last run wrote, and its answer. */
static json_t *take_outcome(blitref_status status) {
    files = json_object();
    nftw("out", collect, OPEN_FOLDERS, FTW_PHYS);
    test_remove("out");
    if (status == BLITREF_OK)
        json_object_set(files, "the answer", answer);
    test_answer(NULL, NULL);
    return files;
}

static const char *first_wrong(json_t *outcome, const json_t *whole, blitref_status status) {
    for (void *at = json_object_iter(outcome); at; at = json_object_iter_next(outcome, at))
        if (!json_equal(json_object_iter_value(at), json_object_get(whole, json_object_iter_key(at))))
            return json_object_iter_key(at);
    return status == BLITREF_OK && json_object_size(outcome) != json_object_size(whole) ? "the list of files"
                                                                                        : NULL;
}

void test_fail_each_allocation(test_job job, const char *input, long stride) {
    omp_set_num_threads(1);
    json_set_alloc_funcs(malloc, free);
    blitref_error err;
    assert_ok(job(input, &err));
    json_t *whole = take_outcome(BLITREF_OK);
    assert_int_not_equal(json_object_size(whole), 0);
    long errors = 0, faults = 0;
    for (long allocation = 1, left = 0; !left; allocation += stride) {
        err = (blitref_error){0};
        countdown = allocation;
        const blitref_status status = job(input, &err);
        left = countdown;
        countdown = 0;
        json_t *outcome = take_outcome(status);
        const char *wrong =
            status != BLITREF_OK && !*err.message ? "the message" : first_wrong(outcome, whole, status);
        if (wrong)
            print_error("without allocation %ld, %s is wrong\n", allocation, wrong);
        faults += wrong != NULL;
        errors += status != BLITREF_OK;
        json_decref(outcome);
    }
    json_decref(whole);
    assert_int_equal(faults, 0);
    assert_int_not_equal(errors, 0);
}
