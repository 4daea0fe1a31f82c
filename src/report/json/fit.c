#include "report/json/json.h"
#include "verify/fit/keys.h"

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

json_t *blitref_fit_json(const blitref_fit *fit) {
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
    return blitref_json_fill(result, fit->candidate_count ? candidate_json(fit->candidates) : NULL);
}
