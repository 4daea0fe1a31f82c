#include "formats/suite/suite.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

struct blitref_suite_memory {
    char **strings;
    size_t string_count, string_capacity, case_capacity, stray_capacity;
};

blitref_status blitref_suite_start(blitref_suite *suite, blitref_error *err) {
    *suite = (blitref_suite){.memory = calloc(1, sizeof *suite->memory)};
    if (!suite->memory)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

blitref_status blitref_suite_check_count(size_t cases, blitref_error *err) {
    if (cases > BLITREF_MAX_CASES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d cases", BLITREF_MAX_CASES);
    return BLITREF_OK;
}

blitref_status blitref_suite_add(blitref_suite *suite, const blitref_case *item, blitref_error *err) {
    BLITREF_TRY(blitref_suite_check_count(suite->count + 1, err));
    BLITREF_TRY(BLITREF_RESERVE(suite->cases, suite->memory->case_capacity, suite->count + 1, err));
    suite->cases[suite->count++] = *item;
    return BLITREF_OK;
}

blitref_status blitref_suite_add_stray(blitref_suite *suite, const char *path, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(suite->strays, suite->memory->stray_capacity, suite->stray_count + 1, err));
    return blitref_suite_keep(suite, strdup(path), &suite->strays[suite->stray_count++], err);
}

blitref_status blitref_suite_keep(blitref_suite *suite, char *text, const char **field, blitref_error *err) {
    struct blitref_suite_memory *memory = suite->memory;
    if (!text || BLITREF_RESERVE(memory->strings, memory->string_capacity, memory->string_count + 1, err) !=
                     BLITREF_OK) {
        free(text);
        return blitref_fail_memory(err);
    }
    *field = memory->strings[memory->string_count++] = text;
    return BLITREF_OK;
}

void blitref_suite_free(blitref_suite *suite) {
    if (!suite || !suite->memory)
        return;
    for (size_t i = 0; i < suite->memory->string_count; i++)
        free(suite->memory->strings[i]);
    free(suite->memory->strings);
    free(suite->memory);
    free(suite->cases);
    free(suite->strays);
    *suite = (blitref_suite){0};
}
