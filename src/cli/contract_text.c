#include "cli/contract.h"

#include "cli/compare_options.h"
#include "report/contract.h"
#include "scene/assumptions.h"

#include <inttypes.h>
#include <string.h>

enum { MISSES_SHOWN = 20 };

static void print_field(const char *label, const char *text) {
    if (text)
        printf("  %-9s%s\n", label, text);
}

void cli_print_rule(const blitref_d3d_rule *rule) {
    printf("%s%-24s%s %-12s %s%s%s\n", cli_color(CLI_BOLD), rule->name, cli_color(CLI_PLAIN), rule->apis,
           cli_color(rule->status >= BLITREF_D3D_DISAGREE ? CLI_DOUBT : CLI_GOOD),
           blitref_d3d_status_name(rule->status), cli_color(CLI_PLAIN));
    print_field("case", rule->subject);
    print_field("result", rule->result ? rule->result : "no expected value");
    const char *const *readings = blitref_d3d_rule_readings(rule);
    for (size_t i = 0; readings[i]; i++) {
        if (i == 0)
            printf("  %-9s--assume %s=", "readings", rule->assumption);
        printf("%s%s", readings[i], readings[i + 1] ? "|" : "\n");
    }
    print_field("source", rule->source);
    print_field("limit", rule->limit);
}

void cli_print_rules(void) {
    size_t counts[BLITREF_D3D_UNKNOWN + 1] = {0}, total = 0;
    for (; blitref_d3d_rule_at(total); total++)
        counts[blitref_d3d_rule_at(total)->status]++;
    printf("%zu rules", total);
    for (blitref_d3d_status status = 0; status <= BLITREF_D3D_UNKNOWN; status++)
        printf("%s %zu %s", status ? "," : ":", counts[status], blitref_d3d_status_name(status));
    putchar('\n');
    for (size_t i = 0; i < total; i++) {
        putchar('\n');
        cli_print_rule(blitref_d3d_rule_at(i));
    }
}

static void print_verdict(blitref_verdict verdict) {
    printf("%s%s%s: ", cli_color(cli_verdict_style(verdict)), blitref_verdict_name(verdict),
           cli_color(CLI_PLAIN));
}

static const char *depth_text(blitref_pixel_result result) {
    return result.depth_written < 0 ? "" : result.depth_written ? " with depth" : " without depth";
}

static void print_miss(const blitref_vector_miss *miss) {
    cli_print(stdout, "  %-44s ", miss->id);
    if (miss->unknown)
        printf("reaches the unknown cell %s; --assume draws a reading", miss->unknown);
    else if (miss->found.rgb < 0)
        printf("no result");
    else
        printf("%06" PRIx32 "%s, not %06" PRIx32 "%s within %d", (uint32_t)miss->found.rgb,
               depth_text(miss->found), (uint32_t)miss->expected.rgb, depth_text(miss->expected),
               miss->tolerance);
    cli_print(stdout, "%s%s%s\n", miss->rule ? "  [" : "", miss->rule ? miss->rule : "",
              miss->rule ? "]" : "");
}

void cli_print_vector_report(const blitref_vector_report *report) {
    print_verdict(report->verdict);
    printf("%" PRId64 " passed, %" PRId64 " failed", report->passed, report->failed);
    if (report->unanswered)
        printf(", %" PRId64 " without a result", report->unanswered);
    if (report->assumed)
        printf("; %" PRId64 " drawn by an assumed reading", report->assumed);
    if (report->unknown)
        printf("; %" PRId64 " with no expected value, not graded", report->unknown);
    puts(report->passed || report->miss_count ? "" : "; nothing here could have failed");
    if (report->no_depth)
        printf("  %" PRId64
               " passed on colour alone: without depth_written, a wrong depth could not have failed\n",
               report->no_depth);
    size_t shown = 0;
    for (int32_t answered = 1; answered >= 0; answered--)
        for (size_t i = 0; i < report->miss_count; i++)
            if ((report->misses[i].found.rgb >= 0) == answered && shown++ < MISSES_SHOWN)
                print_miss(&report->misses[i]);
    if (shown > MISSES_SHOWN)
        printf("  and %zu more; --json lists them all\n", shown - MISSES_SHOWN);
    if (report->tally_count)
        puts("Where nothing is expected, the results agree with:");
    for (size_t i = 0; i < report->tally_count; i++) {
        const blitref_reading_tally *tally = &report->tallies[i];
        printf("  %-24s %-12s %" PRId64 " of %" PRId64 "\n", tally->assumption, tally->reading, tally->agree,
               tally->agree + tally->disagree);
    }
}

static void print_sheet(const blitref_probe_sheet *sheet) {
    if (sheet->limitation[0]) {
        cli_print(stdout, "  %-18s limitation: %s\n", sheet->name, sheet->limitation);
        return;
    }
    printf("  %-18s %" PRId64 " cells agree", sheet->name, sheet->passed);
    if (sheet->slips)
        printf("; %" PRId64 " show Wine's slip, alpha 127 passing GREATER 127", sheet->slips);
    if (sheet->failed)
        printf("; %" PRId64 " do not, first %s", sheet->failed, sheet->first_failure);
    putchar('\n');
}

static void print_device(const blitref_probe_device *device) {
    cli_print(stdout, "\n%s%s-%s%s  %s\n", cli_color(CLI_BOLD), blitref_d3d_api_name(device->api),
              device->hardware ? "hal" : "rgb", cli_color(CLI_PLAIN), device->driver);
    if (device->limitation[0])
        cli_print(stdout, "  limitation: %s\n", device->limitation);
    for (size_t i = 0; i < BLITREF_PROBE_SHEETS && device->sheets[i].name; i++)
        print_sheet(&device->sheets[i]);
    if (!device->open_cells)
        return;
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    printf("  %-18s %s%s; of %" PRId64 " cells,", "with its key on",
           device->reading ? "the reading is " : "no reading fits", device->reading ? device->reading : "",
           device->open_cells);
    for (size_t i = 1; key->readings[i]; i++)
        printf(" %s explains %" PRId64 "%s", key->readings[i], device->open_cells - device->contradicted[i],
               key->readings[i + 1] ? "," : "\n");
}

void cli_print_probe_report(const blitref_probe_report *report, const char *contract_path) {
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    print_verdict(report->verdict);
    printf("%" PRId64 " cells agree with the contract and %" PRId64 " do not; %s is", report->passed,
           report->failed, key->name);
    for (blitref_d3d_api api = BLITREF_DX6; api <= BLITREF_DX7; api++)
        printf(" %s on %s%s", key->readings[report->contract.alpha_palette_key[api]],
               blitref_d3d_api_name(api), api == BLITREF_DX6 ? "," : "\n");
    cli_print(stdout, "%s: %s\n", strcmp(report->origin, "native") == 0 ? "native" : "not native",
              report->system);
    for (size_t i = 0; i < report->device_count; i++)
        print_device(&report->devices[i]);
    cli_print(stdout, "\nwrote %s, which holds only for %s\n", contract_path, report->contract.bound);
    if (report->verdict == BLITREF_UNDETERMINED)
        puts("A driver that lists P8 and takes an alpha palette would settle it.");
}
