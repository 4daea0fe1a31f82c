#include "report/text/say.h"
#include "report/text/text.h"
#include "report/words.h"
#include "scene/assumptions.h"

#include <inttypes.h>
#include <string.h>

enum { MISSES_SHOWN = 20 };

static void say_field(blitref_buffer *text, const char *label, const char *value) {
    if (value)
        blitref_appendf(text, "  %-9s%s\n", label, value);
}

void blitref_say_rule(blitref_buffer *text, const blitref_d3d_rule *rule) {
    blitref_say_in(text, BLITREF_BOLD, "%-24s", rule->name);
    blitref_appendf(text, " %-12s ", rule->apis);
    blitref_say_in(text, rule->status >= BLITREF_D3D_DISAGREE ? BLITREF_DOUBT : BLITREF_GOOD, "%s\n",
                   blitref_d3d_status_name(rule->status));
    say_field(text, "case", rule->subject);
    say_field(text, "result", rule->result ? rule->result : "no expected value");
    const char *const *readings = blitref_d3d_rule_readings(rule);
    for (size_t i = 0; readings[i]; i++) {
        if (i == 0)
            blitref_appendf(text, "  %-9s--assume %s=", "readings", rule->assumption);
        blitref_appendf(text, "%s%s", readings[i], readings[i + 1] ? "|" : "\n");
    }
    say_field(text, "source", rule->source);
    say_field(text, "limit", rule->limit);
}

void blitref_say_rules(blitref_buffer *text) {
    size_t counts[BLITREF_D3D_UNKNOWN + 1] = {0}, total = 0;
    for (; blitref_d3d_rule_at(total); total++)
        counts[blitref_d3d_rule_at(total)->status]++;
    blitref_appendf(text, "%zu rules", total);
    for (blitref_d3d_status status = 0; status <= BLITREF_D3D_UNKNOWN; status++)
        blitref_appendf(text, "%s %zu %s", status ? "," : ":", counts[status],
                        blitref_d3d_status_name(status));
    blitref_appendf(text, "\n");
    for (size_t i = 0; i < total; i++) {
        blitref_appendf(text, "\n");
        blitref_say_rule(text, blitref_d3d_rule_at(i));
    }
}

void blitref_say_rules_in_markdown(blitref_buffer *text) {
    blitref_appendf(
        text, "| Rule | API | Case | Result | Status | Source | Limit |\n|---|---|---|---|---|---|---|\n");
    const blitref_d3d_rule *rule;
    for (size_t i = 0; (rule = blitref_d3d_rule_at(i)); i++) {
        blitref_appendf(text, "| `%s` | %s | %s | %s", rule->name, rule->apis, rule->subject,
                        rule->result ? rule->result : "**No expected value**");
        const char *const *readings = blitref_d3d_rule_readings(rule);
        for (size_t n = 0; readings[n]; n++)
            blitref_appendf(text, "%s`%s`", n ? ", " : ". Readings: ", readings[n]);
        blitref_appendf(text, " | %s | %s | %s |\n", blitref_d3d_status_name(rule->status),
                        rule->source ? rule->source : "", rule->limit ? rule->limit : "");
    }
}

static const char *depth_text(blitref_pixel_result result) {
    return result.depth_written < 0 ? "" : result.depth_written ? " with depth" : " without depth";
}

static void say_miss(blitref_buffer *text, const blitref_vector_miss *miss) {
    blitref_say(text, "  %-44s ", miss->id);
    if (miss->unknown)
        blitref_appendf(text, "reaches the unknown cell %s; --assume draws a reading", miss->unknown);
    else if (miss->found.rgb < 0)
        blitref_appendf(text, "no result");
    else
        blitref_appendf(text, "%06" PRIx32 "%s, not %06" PRIx32 "%s within %d", (uint32_t)miss->found.rgb,
                        depth_text(miss->found), (uint32_t)miss->expected.rgb, depth_text(miss->expected),
                        miss->tolerance);
    blitref_say(text, "%s%s%s\n", miss->rule ? "  [" : "", miss->rule ? miss->rule : "",
                miss->rule ? "]" : "");
}

void blitref_say_vector_report(blitref_buffer *text, const blitref_vector_report *report) {
    blitref_say_verdict(text, report->verdict);
    blitref_appendf(text, "%" PRId64 " passed, %" PRId64 " failed", report->passed, report->failed);
    if (report->unanswered)
        blitref_appendf(text, ", %" PRId64 " without a result", report->unanswered);
    if (report->assumed)
        blitref_appendf(text, "; %" PRId64 " drawn by an assumed reading", report->assumed);
    if (report->unknown)
        blitref_appendf(text, "; %" PRId64 " with no expected value, not graded", report->unknown);
    blitref_appendf(text, report->passed || report->miss_count ? "\n" : "; nothing here could have failed\n");
    if (report->no_depth)
        blitref_appendf(
            text,
            "  %" PRId64
            " passed on colour alone: without depth_written, a wrong depth could not have failed\n",
            report->no_depth);
    size_t shown = 0;
    for (int32_t answered = 1; answered >= 0; answered--)
        for (size_t i = 0; i < report->miss_count; i++)
            if ((report->misses[i].found.rgb >= 0) == answered && shown++ < MISSES_SHOWN)
                say_miss(text, &report->misses[i]);
    if (shown > MISSES_SHOWN)
        blitref_appendf(text, "  and %zu more; --json lists them all\n", shown - MISSES_SHOWN);
    if (report->tally_count)
        blitref_appendf(text, "Where nothing is expected, the results agree with:\n");
    for (size_t i = 0; i < report->tally_count; i++) {
        const blitref_reading_tally *tally = &report->tallies[i];
        blitref_appendf(text, "  %-24s %-12s %" PRId64 " of %" PRId64 "\n", tally->assumption, tally->reading,
                        tally->agree, tally->agree + tally->disagree);
    }
}

static void say_sheet(blitref_buffer *text, const blitref_probe_sheet *sheet) {
    if (sheet->limitation[0]) {
        blitref_say(text, "  %-18s limitation: %s\n", sheet->name, sheet->limitation);
        return;
    }
    blitref_appendf(text, "  %-18s %" PRId64 " cells agree", sheet->name, sheet->passed);
    if (sheet->slips)
        blitref_appendf(text, "; %" PRId64 " show Wine's slip, alpha 127 passing GREATER 127", sheet->slips);
    if (sheet->failed)
        blitref_appendf(text, "; %" PRId64 " do not, first %s", sheet->failed, sheet->first_failure);
    blitref_appendf(text, "\n");
}

static void say_device(blitref_buffer *text, const blitref_probe_device *device) {
    blitref_say_in(text, BLITREF_BOLD, "\n%s-%s", blitref_d3d_api_name(device->api),
                   device->hardware ? "hal" : "rgb");
    blitref_say(text, "  %s\n", device->driver);
    if (device->limitation[0])
        blitref_say(text, "  limitation: %s\n", device->limitation);
    for (size_t i = 0; i < BLITREF_PROBE_SHEETS && device->sheets[i].name; i++)
        say_sheet(text, &device->sheets[i]);
    if (!device->open_cells)
        return;
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    blitref_appendf(text, "  %-18s %s%s; of %" PRId64 " cells,", "with its key on",
                    device->reading ? "the reading is " : "no reading fits",
                    device->reading ? device->reading : "", device->open_cells);
    for (size_t i = 1; key->readings[i]; i++)
        blitref_appendf(text, " %s explains %" PRId64 "%s", key->readings[i],
                        device->open_cells - device->contradicted[i], key->readings[i + 1] ? "," : "\n");
}

void blitref_say_probe_report(blitref_buffer *text, const blitref_probe_report *report,
                              const char *contract_path) {
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    blitref_say_verdict(text, report->verdict);
    blitref_appendf(text, "%" PRId64 " cells agree with the contract and %" PRId64 " do not; %s is",
                    report->passed, report->failed, key->name);
    for (blitref_d3d_api api = BLITREF_DX6; api <= BLITREF_DX7; api++)
        blitref_appendf(text, " %s on %s%s", key->readings[report->contract.alpha_palette_key[api]],
                        blitref_d3d_api_name(api), api == BLITREF_DX6 ? "," : "\n");
    blitref_say(text, "%s: %s\n", strcmp(report->origin, "native") == 0 ? "native" : "not native",
                report->system);
    for (size_t i = 0; i < report->device_count; i++)
        say_device(text, &report->devices[i]);
    blitref_say(text, "\nwrote %s, which holds only for %s\n", contract_path, report->contract.bound);
    if (report->verdict == BLITREF_UNDETERMINED)
        blitref_appendf(text, "A driver that lists P8 and takes an alpha palette would settle it.\n");
}
