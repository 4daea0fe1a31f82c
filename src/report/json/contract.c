#include "report/json/json.h"
#include "report/words.h"
#include "scene/assumptions.h"

#include <string.h>

json_t *blitref_d3d_rule_json(const blitref_d3d_rule *rule) {
    json_t *readings = json_array();
    for (const char *const *reading = blitref_d3d_rule_readings(rule); *reading; reading++)
        readings = blitref_json_push(readings, json_string(*reading));
    return json_pack("{ssssssss?ssss?ss?ss?so}", "name", rule->name, "api", rule->apis, "case", rule->subject,
                     "result", rule->result, "status", blitref_d3d_status_name(rule->status), "source",
                     rule->source, "limit", rule->limit, "assumption", rule->assumption, "readings",
                     readings);
}

json_t *blitref_d3d_rules_json(void) {
    json_t *rules = json_array();
    for (size_t i = 0; blitref_d3d_rule_at(i); i++)
        rules = blitref_json_push(rules, blitref_d3d_rule_json(blitref_d3d_rule_at(i)));
    return json_pack("{so}", "rules", rules);
}

static json_t *result_json(blitref_pixel_result result) {
    if (result.rgb < 0)
        return json_null();
    return json_pack("{soso}", "rgb", json_sprintf("%06x", (uint32_t)result.rgb), "depth_written",
                     result.depth_written < 0 ? json_null() : json_boolean(result.depth_written));
}

json_t *blitref_vector_report_json(const blitref_vector_report *report) {
    json_t *misses = json_array(), *tallies = json_array();
    for (size_t i = 0; i < report->miss_count; i++) {
        const blitref_vector_miss *miss = &report->misses[i];
        misses = blitref_json_push(misses, json_pack("{ssss?sososiss?}", "id", miss->id, "rule", miss->rule,
                                                     "expected", result_json(miss->expected), "found",
                                                     result_json(miss->found), "tolerance", miss->tolerance,
                                                     "unknown", miss->unknown));
    }
    for (size_t i = 0; i < report->tally_count; i++) {
        const blitref_reading_tally *tally = &report->tallies[i];
        tallies = blitref_json_push(
            tallies, json_pack("{sssssIsI}", "assumption", tally->assumption, "reading", tally->reading,
                               "agree", (json_int_t)tally->agree, "disagree", (json_int_t)tally->disagree));
    }
    return json_pack("{sssIsIsIsIsIsIsoso}", "verdict", blitref_verdict_name(report->verdict), "passed",
                     (json_int_t)report->passed, "failed", (json_int_t)report->failed, "unanswered",
                     (json_int_t)report->unanswered, "unknown", (json_int_t)report->unknown, "assumed",
                     (json_int_t)report->assumed, "no_depth", (json_int_t)report->no_depth, "misses", misses,
                     "readings", tallies);
}

static json_t *text_or_null(const char *text) {
    return blitref_text_json(text[0] ? text : NULL);
}

static json_t *device_json(const blitref_probe_device *device) {
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    json_t *sheets = json_array(), *readings = json_array();
    for (const blitref_probe_sheet *sheet = device->sheets; sheet < device->sheets + BLITREF_PROBE_SHEETS;
         sheet++)
        if (sheet->name)
            sheets = blitref_json_push(
                sheets, json_pack("{sssosIsIsIso}", "name", sheet->name, "limitation",
                                  text_or_null(sheet->limitation), "passed", (json_int_t)sheet->passed,
                                  "failed", (json_int_t)sheet->failed, "slips", (json_int_t)sheet->slips,
                                  "first_failure", text_or_null(sheet->first_failure)));
    for (size_t i = 1; device->open_cells && key->readings[i]; i++)
        readings =
            blitref_json_push(readings, json_pack("{sssIsI}", "reading", key->readings[i], "agree",
                                                  (json_int_t)(device->open_cells - device->contradicted[i]),
                                                  "disagree", (json_int_t)device->contradicted[i]));
    return json_pack("{sssssosososs?so}", "api", blitref_d3d_api_name(device->api), "device",
                     device->hardware ? "hal" : "rgb", "driver", blitref_text_json(device->driver),
                     "limitation", text_or_null(device->limitation), "sheets", sheets, "reading",
                     device->reading, "readings", readings);
}

json_t *blitref_probe_report_json(const blitref_probe_report *report, const char *contract_path) {
    json_t *devices = json_array();
    for (size_t i = 0; i < report->device_count; i++)
        devices = blitref_json_push(devices, device_json(&report->devices[i]));
    return json_pack("{sssIsIsIsssbsosososo}", "verdict", blitref_verdict_name(report->verdict), "passed",
                     (json_int_t)report->passed, "failed", (json_int_t)report->failed, "slips",
                     (json_int_t)report->slips, "origin", report->origin, "native",
                     strcmp(report->origin, "native") == 0, "system", blitref_text_json(report->system),
                     "bound_to", blitref_text_json(report->contract.bound), "devices", devices, "contract",
                     blitref_text_json(contract_path));
}
