#include "report/json/json.h"

#include <math.h>

enum { MOST_LISTED = 1000 };

/* Times come from a search, whose last digits mean nothing. */
static json_t *ticks_json(double ticks) {
    return blitref_number_json(round(ticks * 1000) / 1000 + 0.0);
}

static json_t *timing_json(const blitref_recording *recording) {
    const blitref_timing *t = &recording->timing;
    json_t *drops = json_array(), *repeats = json_array();
    for (int64_t i = 0; i < recording->frame_count; i++) {
        if (recording->frames[i].dropped && json_array_size(drops) < MOST_LISTED)
            drops = blitref_json_push(drops, json_integer(recording->first_index + i));
        if (recording->frames[i].repeated && json_array_size(repeats) < MOST_LISTED)
            repeats = blitref_json_push(repeats, json_integer(recording->first_index + i));
    }
    return json_pack("{so so sI sI so sI sI sI sI sI sI so so so}", "offset", ticks_json(t->offset), "rate",
                     ticks_json(t->rate), "dropped", (json_int_t)t->dropped, "repeated",
                     (json_int_t)t->repeated, "speed", ticks_json(t->speed), "leading",
                     (json_int_t)t->leading, "trailing", (json_int_t)t->trailing, "states_shown",
                     (json_int_t)t->states_shown, "states_declared", (json_int_t)t->states_declared, "holds",
                     (json_int_t)t->holds, "wrong_holds", (json_int_t)t->wrong_holds, "dropped_before", drops,
                     "repeated_at", repeats, "possible_speed",
                     t->possible_speed > 0 ? ticks_json(t->possible_speed) : json_null());
}

static json_t *causes_json(const blitref_scene *scene, const blitref_recording *recording) {
    json_t *causes = blitref_causes_json(scene, &recording->causes);
    for (size_t i = 0; causes && i < recording->causes.count; i++) {
        json_t *span = json_pack("[II]", (json_int_t)(recording->first_index + recording->spans[i].first),
                                 (json_int_t)(recording->first_index + recording->spans[i].last));
        if (json_object_set_new(json_array_get(causes, i), "frames", span) != 0) {
            json_decref(causes);
            return NULL;
        }
    }
    return causes;
}

static json_t *blind_spots_json(const blitref_scene *scene, const blitref_recording *recording) {
    json_t *spots = blitref_blind_spots_json(scene, &recording->blind_spots);
    for (size_t i = 0; i < recording->unseen_count; i++)
        spots = blitref_json_push(spots, json_pack("{ss sn s[oo]}", "cause", "unrecorded", "element", "ticks",
                                                   ticks_json(recording->unseen[i][0]),
                                                   ticks_json(recording->unseen[i][1])));
    return spots;
}

json_t *blitref_recording_json(const blitref_scene *scene, const blitref_recording *recording) {
    return json_pack("{ss ss? sb so so so sI sI s[oo] s[II] so sb so so so so so so}", "verdict",
                     blitref_verdict_name(recording->verdict), "doubt", recording->doubt, "exact",
                     recording->exact, "causes", causes_json(scene, recording), "blind_spots",
                     blind_spots_json(scene, recording), "timing", timing_json(recording), "frames",
                     (json_int_t)recording->frame_count, "wrong_frames", (json_int_t)recording->wrong_frames,
                     "ticks", ticks_json(recording->first_tick), ticks_json(recording->last_tick), "changes",
                     (json_int_t)recording->changes_covered, (json_int_t)recording->changes_declared,
                     "allowance", blitref_number_json(recording->allowance), "cut_off",
                     recording->source.cut_off, "source", blitref_source_json(&recording->source), "capture",
                     blitref_capture_traits_json(&recording->traits), "caveats",
                     blitref_caveats_json(scene, &recording->caveats), "accepted",
                     blitref_conventions_json(recording->causes.accepted), "accept",
                     blitref_conventions_json(blitref_causes_accept(&recording->causes)), "readings",
                     blitref_reading_verdicts_json(&recording->readings));
}
