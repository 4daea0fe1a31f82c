#include "cli/findings.h"

#include "cli/compare_options.h"

#include <math.h>

enum { ELEMENTS_SHOWN = 8 };

static void print_cause(const char *label, const blitref_cause *cause) {
    printf("  %-9s%s%s%s: ", label, cli_color(CLI_BOLD), blitref_cause_name(cause->kind),
           cli_color(CLI_PLAIN));
    cli_print(stdout, "%s", cause->sentence);
}

void cli_print_causes(const blitref_causes *causes) {
    int32_t last_group = -1;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *first = &causes->items[i];
        if (first->group <= last_group)
            continue;
        last_group = first->group;
        print_cause("cause", first);
        const double percent = floor(first->explained * 1000 + 1e-6) / 10;
        if (first->kind != BLITREF_CAUSE_UNEXPLAINED && percent > 0)
            printf(" That explains %g%% of the error.", percent);
        putchar('\n');
        for (size_t k = i + 1; k < causes->count; k++)
            if (causes->items[k].group == first->group) {
                print_cause("  or", &causes->items[k]);
                printf(" That gives the same pixels.\n");
            }
        const bool said =
            i + 1 < causes->count && first[1].hint == first->hint && first[1].group > first->group;
        if (first->hint && !said)
            printf("  %-9s%s\n", "  fix", first->hint);
    }
}

/* The spots from `first` to before `end` are one element's. Of a hidden element that is all there is to say.
 */
static void print_element(const blitref_blind_spot *first, const blitref_blind_spot *end) {
    if (first->kind == BLITREF_CAUSE_MISSING)
        end = first + 1;
    for (const blitref_blind_spot *spot = first; spot < end; spot++) {
        cli_print(stdout, "%s%s", spot > first ? ", " : "", spot->text);
        const bool shares_note = spot + 1 < end && spot[1].by_options == spot->by_options &&
                                 spot[1].has_time == spot->has_time && spot[1].time == spot->time;
        if (shares_note)
            continue;
        if (spot->by_options)
            printf(" (hidden by the options)");
        else if (spot->has_time)
            printf(" (seen at t=%.10g)", spot->time);
    }
    putchar('\n');
}

void cli_print_blind_spots(const blitref_scene *scene, const blitref_blind_spots *spots) {
    if (spots->count > 0)
        printf("  %-9sthese mistakes would have passed:\n", "blind");
    size_t elements = 0;
    for (size_t first = 0, end = 0; first < spots->count; first = end) {
        const uint32_t id = spots->items[first].element;
        while (end < spots->count && spots->items[end].element == id)
            end++;
        if (elements++ >= ELEMENTS_SHOWN)
            continue;
        cli_print(stdout, "  %-9s`%s`: ", "", blitref_scene_element(scene, id)->name);
        print_element(spots->items + first, spots->items + end);
    }
    if (elements > ELEMENTS_SHOWN)
        printf("  %-9sand in %zu more elements; --json lists them all\n", "", elements - ELEMENTS_SHOWN);
}

void cli_print_readings(const blitref_reading_verdicts *readings) {
    for (size_t i = 0; i < readings->count; i++) {
        const blitref_verdict verdict = readings->items[i].verdict;
        printf("  %-9s%s%-13s%s%s\n", i ? "" : "readings", cli_color(cli_verdict_style(verdict)),
               verdict == BLITREF_MATCH ? "agrees" : blitref_verdict_name(verdict), cli_color(CLI_PLAIN),
               readings->items[i].assume);
    }
}
