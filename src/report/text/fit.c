#include "report/text/say.h"
#include "report/text/text.h"
#include "verify/fit/keys.h"

#include <inttypes.h>
#include <stdio.h>

static void say_verdict(blitref_buffer *text, const blitref_fit *fit) {
    const blitref_fit_candidate *best = &fit->candidates[0];
    blitref_say_in(text, blitref_verdict_style(fit->verdict), "%s", blitref_fit_law_name(fit->law));
    blitref_appendf(text, ": ");
    if (fit->verdict == BLITREF_UNDETERMINED)
        blitref_appendf(
            text, "these samples cannot tell the laws from chance; measure more ticks between the keys\n  at "
                  "best, ");
    else if (fit->verdict == BLITREF_DIFFERS)
        blitref_appendf(text, "no law explains the series\n  at best, ");
    if (fit->law == BLITREF_FIT_NONE || fit->law == BLITREF_FIT_EASED)
        blitref_appendf(text, "%s, ", best->curve);
    blitref_appendf(text, "%" PRId64 " of %zu explained, rounding %s", best->explained, fit->sample_count,
                    best->rounding);
    if (best->skipped)
        blitref_appendf(text, ", %" PRId64 " ticks skipped", best->skipped);
    if (best->repeated)
        blitref_appendf(text, ", %" PRId64 " repeated", best->repeated);
    if (best->phase != 0)
        blitref_appendf(text, ", clock phase %.4g", best->phase);
    blitref_appendf(text, "\n");
}

void blitref_say_fit(blitref_buffer *text, const blitref_fit *fit) {
    say_verdict(text, fit);
    if (fit->keys_proposed && fit->law == BLITREF_FIT_NONE) {
        blitref_appendf(
            text, "  it would take %zu keys; if ticks were skipped, give the declared ones with --keys\n",
            fit->keys.count);
        return;
    }
    for (size_t i = 0; fit->keys_proposed && i < fit->keys.count; i++)
        blitref_appendf(text, "%s%.10g:%.10g%s", i ? "," : "  proposed keys: ", fit->keys.items[i].t,
                        fit->keys.items[i].value, i + 1 == fit->keys.count ? "\n" : "");
    blitref_appendf(text, "\n  %-24s %7s %15s %11s\n", "segment", "samples", "predicted step", "modal step");
    for (size_t i = 0; i < fit->segment_count; i++) {
        const blitref_fit_segment *s = &fit->segments[i];
        char name[96];
        snprintf(name, sizeof name, "%g:%g to %g:%g", s->from.t, s->from.value, s->to.t, s->to.value);
        blitref_appendf(text, "  %-24s %7" PRId64 " %15.2f", name, s->samples, s->predicted_step);
        if (s->modal_count)
            blitref_appendf(text, " %11g (%" PRId64 " time%s)", s->modal_step, s->modal_count,
                            blitref_plural(s->modal_count));
        blitref_appendf(text, "\n");
    }
    blitref_appendf(text, "\n  %-24s %9s %7s %14s\n", "best of each law", "explained", "skipped",
                    "evidence, bits");
    bool shown[BLITREF_FIT_EASED + 1] = {0};
    for (const blitref_fit_candidate *c = fit->candidates; c < fit->candidates + fit->candidate_count; c++) {
        if (shown[c->law])
            continue;
        shown[c->law] = true;
        blitref_appendf(text, "  %-24s %9" PRId64 " %7" PRId64 " %14.0f", c->curve, c->explained, c->skipped,
                        c->evidence);
        if (c->law == BLITREF_FIT_HOLD)
            blitref_appendf(text, "  (could give only %" PRId64 " values)", fit->hold_values);
        blitref_appendf(text, "\n");
    }
}
