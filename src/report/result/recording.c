/* `verify` on a recording. */
#include "formats/source/color.h"
#include "report/result/parts.h"

#include <inttypes.h>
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

static void summarise(json_t **result, const blitref_recording *r) {
    if (r->doubt)
        blitref_set_summary(result, "%s", r->doubt);
    else if (r->verdict == BLITREF_MATCH)
        blitref_set_summary(result, "%" PRId64 " frames, %s", r->frame_count,
                            r->exact           ? "exact"
                            : r->allowance > 0 ? "within the loss that was measured"
                                               : "within rounding");
    else if (r->wrong_frames)
        blitref_set_summary(result, "%" PRId64 " of %" PRId64 " frames are wrong", r->wrong_frames,
                            r->frame_count);
    else
        blitref_set_summary(result, "%" PRId64 " frames", r->frame_count);
}

static void note_timing(json_t **result, const blitref_timing *t) {
    blitref_add_note(result, "timing",
                     "from tick %.6g, at %.4g ticks a second; %" PRId64 " dropped, %" PRId64 " repeated",
                     t->offset, t->rate, t->dropped, t->repeated);
    if (t->possible_speed > 0)
        blitref_add_note(result, "unsure",
                         "a clock at %g times the speed would slip as evenly; a longer recording would tell",
                         t->possible_speed);
    if (t->leading || t->trailing)
        blitref_add_note(result, "outside",
                         "%" PRId64 " frames before the scene and %" PRId64 " after it show something else",
                         t->leading, t->trailing);
}

/* Ticks that the recording lacks are blind spots too. */
static void add_unseen(json_t **result, const blitref_recording *r) {
    json_t *spots = json_incref(json_object_get(*result, "blind_spots"));
    for (size_t i = 0; i < r->unseen_count; i++) {
        spots = blitref_json_push(spots, json_pack("{ss sn s[oo]}", "cause", "unrecorded", "element", "ticks",
                                                   ticks_json(r->unseen[i][0]), ticks_json(r->unseen[i][1])));
        if (r->unseen[i][0] == r->unseen[i][1])
            blitref_add_note(result, "unseen", "tick %.10g is not in the recording", r->unseen[i][0]);
        else
            blitref_add_note(result, "unseen", "ticks %.10g to %.10g are not in the recording",
                             r->unseen[i][0], r->unseen[i][1]);
    }
    *result = blitref_json_set(*result, "blind_spots", spots);
}

static void note_loss(json_t **result, const blitref_recording *r) {
    /* Of two recordings, the lossy one may be the original. */
    const char *encoding = r->source.lossy || !r->pair.pictures ? r->source.encoding : "";
    if (r->allowance > 0)
        blitref_add_note(result, "lossy", "%s%sthe mean of 8x8 pixels may be off by %g levels", encoding,
                         *encoding ? ": " : "", r->allowance);
    if (r->source.matrix)
        blitref_add_note(result, "colour", "%s, %s range, %s", blitref_matrix_name(r->source.matrix),
                         r->source.full_range ? "full" : "limited",
                         r->source.matrix_assumed ? "assumed: the stream has no tag, and this fits best"
                                                  : "as tagged");
}

/* Against a picture or a recording of the original. */
static void describe_pair(json_t **result, const blitref_scene *original, const blitref_recording *r) {
    blitref_timing timing = r->timing;
    timing.leading = timing.trailing = 0;
    if (blitref_scene_is_recorded(original))
        note_timing(result, &timing);
    if (r->timing.leading || r->timing.trailing)
        blitref_add_note(
            result, "outside",
            "the original shows frames %" PRId64 " to %" PRId64 " of the port, and the others are not judged",
            r->first_index + r->timing.leading, r->first_index + r->frame_count - 1 - r->timing.trailing);
    *result = blitref_json_set(*result, "frames_between", json_integer(r->frames_between));
    if (r->frames_between)
        blitref_add_note(result, "between",
                         "%" PRId64
                         " frames fall between two of the original's; what moves in them was not checked",
                         r->frames_between);
    blitref_add_pair_terms(result, &r->pair, !r->exact && r->allowance == 0);
}

json_t *blitref_recording_result(const blitref_scene *scene, const blitref_recording *recording) {
    /* clang-format off */
    json_t *result = blitref_result_start("recording", json_pack("{ss sn sn ss? sb so sI sI s[oo] s[II] so sb so so}",
        "verdict", blitref_verdict_name(recording->verdict),
        "causes", "blind_spots", /* set below */
        "doubt", recording->doubt,
        "exact", recording->exact,
        "timing", timing_json(recording),
        "frames", (json_int_t)recording->frame_count,
        "wrong_frames", (json_int_t)recording->wrong_frames,
        "ticks", ticks_json(recording->first_tick), ticks_json(recording->last_tick),
        "changes", (json_int_t)recording->changes_covered, (json_int_t)recording->changes_declared,
        "allowance", blitref_number_json(recording->allowance),
        "cut_off", recording->source.cut_off,
        "source", blitref_source_json(&recording->source),
        "caveats", blitref_caveats_json(scene, &recording->caveats)));
    /* clang-format on */
    summarise(&result, recording);
    blitref_add_readings(&result, &recording->readings);
    blitref_add_causes(&result, scene, &recording->causes, recording->spans, recording->first_index);
    blitref_add_blind_spots(&result, scene, &recording->blind_spots);
    if (recording->pair.pictures)
        describe_pair(&result, scene, recording);
    else
        note_timing(&result, &recording->timing);
    add_unseen(&result, recording);
    note_loss(&result, recording);
    blitref_add_traits(&result, &recording->traits);
    blitref_note_source(&result, "the recording", &recording->source);
    return result;
}

json_t *blitref_recovery_remarks(const blitref_scene *scene, const blitref_recording *recording) {
    json_t *result =
        json_pack("{s[] so}", "notes", "caveats", blitref_caveats_json(scene, &recording->caveats));
    if (recording->doubt)
        result = blitref_json_merge(
            result, json_pack("{ss ss}", "verdict", "undetermined", "summary", recording->doubt));
    blitref_note_source(&result, "the recording", &recording->source);
    return result;
}
