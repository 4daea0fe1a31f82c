/* A suite's result as JUnit XML, which CI servers show. */
#include "report/junit.h"
#include "blitref/suite.h"
#include "formats/files/replace.h"
#include "formats/text/json_values.h"
#include "verify/compare/compare.h"
#include "verify/suite/case.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* XML 1.0 has no way to write most control characters, nor U+FFFE and U+FFFF. */
static void append_text(blitref_buffer *xml, const char *text) {
    json_t *valid = blitref_text_json(text);
    xml->failed |= !valid;
    for (const char *c = json_string_value(valid); c && *c; c++) {
        if (strchr("<>&\"\n\t", *c))
            blitref_appendf(xml, "&#%d;", *c);
        else if (strncmp(c, "\xef\xbf\xbe", 3) == 0 || strncmp(c, "\xef\xbf\xbf", 3) == 0)
            c += 2;
        else
            blitref_append(xml, (uint8_t)*c < ' ' ? "?" : c, 1);
    }
    json_decref(valid);
}

/* In whole numbers, since a locale may give printf a decimal comma. */
static void append_time(blitref_buffer *xml, double seconds) {
    const int64_t thousandths = (int64_t)(seconds * 1000);
    blitref_appendf(xml, " time=\"%" PRId64 ".%03" PRId64 "\"", thousandths / 1000, thousandths % 1000);
}

static void append_findings(blitref_buffer *xml, const char *label, const blitref_findings *findings,
                            bool with_element) {
    for (size_t i = 0; i < findings->count; i++) {
        const blitref_finding *finding = &findings->items[i];
        blitref_appendf(xml, "%s: ", label ? label : blitref_cause_name(finding->kind));
        if (with_element && finding->element) {
            append_text(xml, finding->element);
            blitref_appendf(xml, ": ");
        }
        append_text(xml, finding->text);
        blitref_appendf(xml, "\n");
    }
}

/* An undetermined case is an error, not a skip: a skip shows as green. */
static bool is_error(blitref_case_outcome outcome) {
    return outcome == BLITREF_CASE_ERROR || outcome == BLITREF_CASE_UNDETERMINED;
}

static void append_message(blitref_buffer *xml, const blitref_case_result *result) {
    if (result->note || result->causes.count)
        append_text(xml, result->note ? result->note : result->causes.items[0].text);
    else
        blitref_appendf(xml, "%" PRId64 " pixels differ, by up to %d: %s", result->differing_pixels,
                        result->max_error, blitref_spread_name(result->spread));
}

/* Some servers show only the body, so it says all that the message does. */
static void append_fault(blitref_buffer *xml, const blitref_case_result *result) {
    const char *tag = is_error(result->outcome) ? "error" : "failure";
    blitref_appendf(xml, "      <%s type=\"%s\" message=\"", tag, blitref_case_outcome_name(result->outcome));
    append_message(xml, result);
    blitref_appendf(xml, "\">");
    if (result->note || !result->causes.count) {
        append_message(xml, result);
        blitref_appendf(xml, "\n");
    }
    append_findings(xml, NULL, &result->causes, false);
    blitref_appendf(xml, "</%s>\n", tag);
}

/* A server keeps one result for each name, so a name that `taken` holds gets a number. */
static void append_unique_name(blitref_buffer *xml, const char *name, json_t *taken) {
    const size_t start = xml->size;
    append_text(xml, name);
    const size_t end = xml->size;
    json_t *uses = xml->failed ? NULL : json_object_getn(taken, xml->data + start, end - start);
    while (!xml->failed && json_object_getn(taken, xml->data + start, xml->size - start)) {
        json_integer_set(uses, json_integer_value(uses) + 1);
        xml->size = end;
        blitref_appendf(xml, " (%" PRId64 ")", (int64_t)json_integer_value(uses));
    }
    if (!xml->failed)
        xml->failed =
            json_object_setn_new_nocheck(taken, xml->data + start, xml->size - start, json_integer(1));
}

static void append_case(blitref_buffer *xml, const char *suite, const blitref_case_result *result,
                        json_t *names) {
    blitref_appendf(xml, "    <testcase classname=\"");
    append_text(xml, suite);
    blitref_appendf(xml, "\" name=\"");
    append_unique_name(xml, result->given->name, names);
    blitref_appendf(xml, "\"");
    append_time(xml, result->seconds);
    blitref_appendf(xml, ">\n");
    const bool expected = result->outcome == BLITREF_CASE_EXPECTED;
    if (result->outcome > BLITREF_CASE_EXPECTED)
        append_fault(xml, result);
    const bool noted = result->note && result->outcome <= BLITREF_CASE_EXPECTED;
    if (expected || noted || result->blind_spots.count || result->assumptions.count) {
        blitref_appendf(xml, "      <system-out>");
        if (expected) {
            blitref_appendf(xml, "%s, as expected%s", blitref_verdict_name(result->verdict),
                            result->given->reason ? ": " : "");
            append_text(xml, result->given->reason);
            blitref_appendf(xml, "\n");
            append_findings(xml, NULL, &result->causes, false);
        }
        if (noted) {
            append_text(xml, result->note);
            blitref_appendf(xml, "\n");
        }
        append_findings(xml, "blind spot", &result->blind_spots, true);
        append_findings(xml, "assumed", &result->assumptions, true);
        blitref_appendf(xml, "</system-out>\n");
    }
    blitref_appendf(xml, "    </testcase>\n");
}

static void append_totals(blitref_buffer *xml, const char *name, const blitref_suite_result *result) {
    size_t errors = 0;
    double seconds = 0;
    for (size_t i = 0; i < result->count; i++) {
        errors += is_error(result->cases[i].outcome);
        seconds += result->cases[i].seconds;
    }
    blitref_appendf(xml, " name=\"");
    append_text(xml, name);
    blitref_appendf(xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", result->count,
                    result->count - result->passed - errors, errors);
    append_time(xml, seconds);
    blitref_appendf(xml, ">\n");
}

blitref_status blitref_suite_save_junit(const char *path, const char *name,
                                        const blitref_suite_result *result, blitref_error *err) {
    BLITREF_TRY(blitref_output_check_kind(path, BLITREF_OUTPUT_JUNIT, err));
    blitref_buffer xml = {0};
    blitref_appendf(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    append_totals(&xml, "blitref", result);
    blitref_appendf(&xml, "  <testsuite");
    append_totals(&xml, name, result);
    json_t *names = json_object();
    for (size_t i = 0; i < result->count; i++)
        append_case(&xml, name, &result->cases[i], names);
    json_decref(names);
    blitref_appendf(&xml, "  </testsuite>\n</testsuites>\n");
    return blitref_file_put(path, &xml, BLITREF_PUT_WRITE, err);
}
