/* Holding what a case found against what it expected. */
#include "base/array.h"
#include "base/names.h"
#include "verify/suite/case.h"

#include <string.h>

const char *blitref_case_outcome_name(blitref_case_outcome outcome) {
    static const char *const names[] = {"passed",          "expected",    "undetermined", "failed",
                                        "unexpected pass", "wrong cause", "missing",      "error"};
    return (size_t)outcome < BLITREF_COUNT(names) ? names[outcome] : "unknown";
}

static blitref_status cause_named(const char *name, size_t *kind, blitref_error *err) {
    const char *names[BLITREF_CAUSE_KINDS];
    for (size_t i = 0; i < BLITREF_CAUSE_KINDS; i++)
        names[i] = blitref_cause_name((blitref_cause_kind)i);
    return blitref_name_lookup(name, names, BLITREF_CAUSE_KINDS, "cause", kind, err);
}

blitref_status blitref_case_check(const blitref_case *item, blitref_error *err) {
    if (!item->name || (!item->problem && !item->scene == !item->reference))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a case needs a name, and a scene or a reference");
    size_t kind = 0;
    const blitref_status status = item->cause ? cause_named(item->cause, &kind, err) : BLITREF_OK;
    return blitref_locate(err, status, "case \"%s\"", item->name);
}

static bool first_cause_is_expected(const blitref_case_result *result) {
    const blitref_case *item = result->given;
    if (!item->cause && !item->element)
        return true;
    const blitref_finding *first = result->causes.count ? result->causes.items : NULL;
    size_t kind = 0;
    return first &&
           (!item->cause || (cause_named(item->cause, &kind, NULL) == BLITREF_OK && kind == first->kind)) &&
           (!item->element || (first->element && strcmp(first->element, item->element) == 0));
}

blitref_status blitref_case_judge(blitref_case_result *result, blitref_error *err) {
    const blitref_case *item = result->given;
    if (result->verdict == item->expect && first_cause_is_expected(result)) {
        result->outcome = item->expect == BLITREF_MATCH ? BLITREF_CASE_PASSED : BLITREF_CASE_EXPECTED;
        return BLITREF_OK;
    }
    if (result->verdict == item->expect) {
        result->outcome = BLITREF_CASE_WRONG_CAUSE;
        return blitref_case_note(result,
                                 blitref_format("expected %s%s%s", item->cause ? item->cause : "a cause",
                                                item->element ? " on " : "",
                                                item->element ? item->element : ""),
                                 err);
    }
    if (result->verdict == BLITREF_MATCH) {
        result->outcome = BLITREF_CASE_UNEXPECTED_PASS;
        return blitref_case_note(
            result,
            blitref_format("expected \"%s\"; if the port is right now, remove that from the suite",
                           blitref_verdict_name(item->expect)),
            err);
    }
    result->outcome = result->verdict == BLITREF_DIFFERS ? BLITREF_CASE_FAILED : BLITREF_CASE_UNDETERMINED;
    return BLITREF_OK;
}
