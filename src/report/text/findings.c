/* Causes, blind spots and readings. */
#include "report/text/say.h"
#include "report/words.h"

#include <inttypes.h>

enum { ELEMENTS_SHOWN = 8 };

static void say_cause(blitref_buffer *text, const char *label, const blitref_cause *cause) {
    blitref_appendf(text, "  %-9s", label);
    blitref_say_in(text, BLITREF_BOLD, "%s", blitref_cause_name(cause->kind));
    blitref_say(text, "%s: %s", blitref_cause_is_convention(cause->kind) ? " (a convention)" : "",
                cause->sentence);
    if (cause->has_call)
        blitref_appendf(text, " See call %" PRIu64 ".", cause->call);
}

void blitref_say_accept(blitref_buffer *text, const blitref_causes *causes) {
    const blitref_cause_set accept = blitref_causes_accept(causes);
    if (causes->accepted) {
        blitref_appendf(text, "  %-9s", "accepted");
        blitref_append_conventions(text, causes->accepted);
        blitref_appendf(text, "\n");
    }
    if (accept == causes->accepted)
        return;
    blitref_appendf(text, "  %-9s%s --accept ", "accept", blitref_accept_advice(causes));
    blitref_append_conventions(text, accept);
    blitref_appendf(text, "\n");
}

void blitref_say_causes(blitref_buffer *text, const blitref_causes *causes) {
    int32_t last_group = -1;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *first = &causes->items[i];
        if (first->group <= last_group)
            continue;
        last_group = first->group;
        say_cause(text, "cause", first);
        const double percent = blitref_cause_percent(first);
        if (first->kind != BLITREF_CAUSE_UNEXPLAINED && percent > 0)
            blitref_appendf(text, " That explains %g%% of the error.", percent);
        blitref_appendf(text, "\n");
        for (size_t k = i + 1; k < causes->count; k++)
            if (causes->items[k].group == first->group) {
                say_cause(text, "  or", &causes->items[k]);
                blitref_appendf(text, " That gives the same pixels.\n");
            }
        const bool said =
            i + 1 < causes->count && first[1].hint == first->hint && first[1].group > first->group;
        if (first->hint && !said)
            blitref_appendf(text, "  %-9s%s\n", "  fix", first->hint);
    }
    if (causes->cut_short)
        blitref_appendf(text, "  %-9sstopped at its limit of work; `--crop` spends all of it on one region\n",
                        "search");
    blitref_say_accept(text, causes);
}

/* The spots from `first` to before `end` are one element's. Of a hidden element that is all there is to say.
 */
static void say_element(blitref_buffer *text, const blitref_blind_spot *first,
                        const blitref_blind_spot *end) {
    if (first->kind == BLITREF_CAUSE_MISSING)
        end = first + 1;
    for (const blitref_blind_spot *spot = first; spot < end; spot++) {
        blitref_say(text, "%s%s", spot > first ? ", " : "", spot->text);
        const bool shares_note = spot + 1 < end && spot[1].by_options == spot->by_options &&
                                 spot[1].has_time == spot->has_time && spot[1].time == spot->time;
        if (shares_note)
            continue;
        if (spot->by_options)
            blitref_appendf(text, " (hidden by the options)");
        else if (spot->has_time)
            blitref_appendf(text, " (seen at t=%.10g)", spot->time);
    }
    blitref_appendf(text, "\n");
}

void blitref_say_blind_spots(blitref_buffer *text, const blitref_scene *scene,
                             const blitref_blind_spots *spots) {
    if (spots->count > 0)
        blitref_appendf(text, "  %-9sthese mistakes would have passed:\n", "blind");
    size_t elements = 0;
    for (size_t first = 0, end = 0; first < spots->count; first = end) {
        const uint32_t id = spots->items[first].element;
        while (end < spots->count && spots->items[end].element == id)
            end++;
        if (elements++ >= ELEMENTS_SHOWN)
            continue;
        blitref_say(text, "  %-9s`%s`: ", "", blitref_scene_element(scene, id)->name);
        say_element(text, spots->items + first, spots->items + end);
    }
    if (elements > ELEMENTS_SHOWN)
        blitref_appendf(text, "  %-9sand in %zu more elements; --json lists them all\n", "",
                        elements - ELEMENTS_SHOWN);
}

void blitref_say_readings(blitref_buffer *text, const blitref_reading_verdicts *readings) {
    for (size_t i = 0; i < readings->count; i++) {
        const blitref_verdict verdict = readings->items[i].verdict;
        blitref_appendf(text, "  %-9s", i ? "" : "readings");
        blitref_say_in(text, blitref_verdict_style(verdict), "%-13s", blitref_reading_verdict_word(verdict));
        blitref_appendf(text, "%s\n", readings->items[i].assume);
    }
}
