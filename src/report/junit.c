#include "report/junit.h"
#include "formats/files/replace.h"
#include "formats/text/json_values.h"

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

/* With no `label`, each finding is labelled by its cause. */
static void append_findings(blitref_buffer *xml, const json_t *item, const char *field, const char *label) {
    const json_t *finding;
    for (size_t i = 0; (finding = blitref_item_at(item, field, i)); i++) {
        blitref_appendf(xml, "%s: ", label ? label : blitref_text_at(finding, "cause"));
        if (label && blitref_text_at(finding, "element")) {
            append_text(xml, blitref_text_at(finding, "element"));
            blitref_appendf(xml, ": ");
        }
        append_text(xml, blitref_text_at(finding, "text"));
        blitref_appendf(xml, "\n");
    }
}

/* An undetermined case is an error, not a skip: a skip shows as green. */
static bool is_error(const json_t *item) {
    return blitref_text_is(item, "outcome", "error") || blitref_text_is(item, "outcome", "undetermined");
}

/* Some servers show only the body, so it says all that the message does. */
static void append_fault(blitref_buffer *xml, const json_t *item) {
    const char *tag = is_error(item) ? "error" : "failure", *summary = blitref_text_at(item, "summary");
    blitref_appendf(xml, "      <%s type=\"%s\" message=\"", tag, blitref_text_at(item, "outcome"));
    append_text(xml, summary);
    blitref_appendf(xml, "\">");
    if (!blitref_text_is(blitref_item_at(item, "causes", 0), "text", summary)) {
        append_text(xml, summary);
        blitref_appendf(xml, "\n");
    }
    append_findings(xml, item, "causes", NULL);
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

static void append_case(blitref_buffer *xml, const char *suite, const json_t *item, double seconds,
                        json_t *names) {
    blitref_appendf(xml, "    <testcase classname=\"");
    append_text(xml, suite);
    blitref_appendf(xml, "\" name=\"");
    append_unique_name(xml, blitref_text_at(item, "name"), names);
    blitref_appendf(xml, "\"");
    append_time(xml, seconds);
    blitref_appendf(xml, ">\n");
    const bool expected = blitref_text_is(item, "outcome", "expected");
    const bool passes = expected || blitref_text_is(item, "outcome", "passed");
    const char *note = passes ? blitref_text_at(item, "note") : NULL,
               *reason = blitref_text_at(item, "reason");
    if (!passes)
        append_fault(xml, item);
    if (expected || note || blitref_item_at(item, "blind_spots", 0) ||
        blitref_item_at(item, "assumptions", 0)) {
        blitref_appendf(xml, "      <system-out>");
        if (expected) {
            blitref_appendf(xml, "%s, as expected%s", blitref_text_at(item, "verdict"), reason ? ": " : "");
            append_text(xml, reason);
            blitref_appendf(xml, "\n");
            append_findings(xml, item, "causes", NULL);
        }
        append_text(xml, note);
        blitref_appendf(xml, "%s", note ? "\n" : "");
        append_findings(xml, item, "blind_spots", "blind spot");
        append_findings(xml, item, "assumptions", "assumed");
        blitref_appendf(xml, "</system-out>\n");
    }
    blitref_appendf(xml, "    </testcase>\n");
}

static void append_totals(blitref_buffer *xml, const char *name, const json_t *result,
                          const blitref_case_result *timed) {
    const size_t count = json_array_size(json_object_get(result, "cases"));
    size_t errors = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        errors += is_error(blitref_item_at(result, "cases", i));
        seconds += timed[i].seconds;
    }
    blitref_appendf(xml, " name=\"");
    append_text(xml, name);
    blitref_appendf(xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", count,
                    count - (size_t)blitref_number_at(result, "passed") - errors, errors);
    append_time(xml, seconds);
    blitref_appendf(xml, ">\n");
}

blitref_status blitref_suite_save_junit(const char *path, const char *name, const json_t *result,
                                        const blitref_case_result *timed, blitref_error *err) {
    BLITREF_TRY(blitref_output_check_kind(path, BLITREF_OUTPUT_JUNIT, err));
    blitref_buffer xml = {.failed = !result};
    blitref_appendf(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    append_totals(&xml, "blitref", result, timed);
    blitref_appendf(&xml, "  <testsuite");
    append_totals(&xml, name, result, timed);
    json_t *names = json_object();
    for (size_t i = 0; blitref_item_at(result, "cases", i); i++)
        append_case(&xml, name, blitref_item_at(result, "cases", i), timed[i].seconds, names);
    json_decref(names);
    blitref_appendf(&xml, "  </testsuite>\n</testsuites>\n");
    return blitref_file_put(path, &xml, BLITREF_PUT_WRITE, err);
}
