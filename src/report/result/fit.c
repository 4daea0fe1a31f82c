#include "report/result/parts.h"
#include "verify/fit/keys.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *key_json(blitref_fit_key key) {
    return json_pack("[oo]", blitref_number_json(key.t), blitref_number_json(key.value));
}

static json_t *candidate_json(const blitref_fit_candidate *c) {
    return json_pack("{ss ss ss so sI sI sI so}", "law", blitref_fit_law_name(c->law), "curve", c->curve,
                     "rounding", c->rounding, "phase", blitref_number_json(c->phase), "explained",
                     (json_int_t)c->explained, "skipped", (json_int_t)c->skipped, "repeated",
                     (json_int_t)c->repeated, "evidence_bits", blitref_number_json(c->evidence));
}

static json_t *segment_json(const blitref_fit_segment *s) {
    return json_pack("{so so sI so so sI}", "from", key_json(s->from), "to", key_json(s->to), "samples",
                     (json_int_t)s->samples, "predicted_step", blitref_number_json(s->predicted_step),
                     "modal_step", s->modal_count ? blitref_number_json(s->modal_step) : json_null(),
                     "modal_count", (json_int_t)s->modal_count);
}

static void append_best(blitref_buffer *text, const blitref_fit *fit) {
    const blitref_fit_candidate *best = fit->candidates;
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
}

static void describe(json_t **result, const blitref_fit *fit) {
    /* With enough keys any law passes through every sample, which shows nothing. */
    if (fit->keys_proposed && fit->verdict == BLITREF_DIFFERS) {
        blitref_set_summary(result, "no law with few keys explains the series");
        blitref_add_note(result, "keys",
                         "it would take %zu keys for %zu samples; if ticks were skipped, give the declared "
                         "ones with --keys",
                         fit->keys.count, fit->sample_count);
        return;
    }
    blitref_buffer text = {0};
    append_best(&text, fit);
    if (fit->verdict == BLITREF_MATCH) {
        *result = blitref_json_set(*result, "summary", text.failed ? NULL : json_string(text.data));
        free(text.data);
        text = (blitref_buffer){0};
    } else {
        blitref_set_summary(
            result, "%s",
            fit->verdict == BLITREF_DIFFERS
                ? "no law explains the series"
                : "these samples cannot tell the laws from chance; measure more ticks between the keys");
        blitref_add_built_note(result, "at best", &text);
    }
    for (size_t i = 0; fit->keys_proposed && i < fit->keys.count; i++)
        blitref_appendf(&text, "%s%.10g:%.10g", i ? "," : "proposed keys: ", fit->keys.items[i].t,
                        fit->keys.items[i].value);
    if (fit->keys_proposed && fit->keys.count)
        blitref_add_built_note(result, "keys", &text);
    blitref_add_note(result, "hold", "a hold could give only %" PRId64 " values", fit->hold_values);
}

json_t *blitref_fit_result(const blitref_fit *fit) {
    json_t *segments = json_array(), *keys = json_array(), *candidates = json_array();
    for (size_t i = 0; i < fit->segment_count; i++)
        segments = blitref_json_push(segments, segment_json(&fit->segments[i]));
    for (size_t i = 0; i < fit->keys.count; i++)
        keys = blitref_json_push(keys, key_json(fit->keys.items[i]));
    for (size_t i = 0; i < fit->candidate_count; i++)
        candidates = blitref_json_push(candidates, candidate_json(&fit->candidates[i]));
    json_t *result =
        json_pack("{ss ss sI so so sb sI so}", "verdict", blitref_verdict_name(fit->verdict), "law",
                  blitref_fit_law_name(fit->law), "samples", (json_int_t)fit->sample_count, "segments",
                  segments, "keys", keys, "keys_proposed", fit->keys_proposed, "hold_values",
                  (json_int_t)fit->hold_values, "candidates", candidates);
    result = blitref_result_start("fit", result);
    describe(&result, fit);
    return blitref_json_fill(result, fit->candidate_count ? candidate_json(fit->candidates) : NULL);
}
