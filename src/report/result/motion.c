#include "report/result/parts.h"

#include <inttypes.h>

static json_t *frozen_json(const blitref_motion *motion, const blitref_stretches *stretches) {
    json_t *runs = json_array();
    for (size_t i = 0; i < motion->frozen_count; i++) {
        const blitref_frozen_run *run = &motion->frozen[i];
        runs = blitref_json_push(
            runs,
            json_pack("{sI sI so so so*}", "first", (json_int_t)(motion->first_index + run->first), "frames",
                      (json_int_t)run->count, "start", blitref_number_json(run->start), "seconds",
                      blitref_number_json(run->seconds), "declared", stretches ? json_false() : NULL));
    }
    for (size_t i = 0; stretches && i < stretches->count; i++)
        if (stretches->items[i].hold && stretches->items[i].right && stretches->items[i].frozen >= 0)
            json_object_set_new(json_array_get(runs, (size_t)stretches->items[i].frozen), "declared",
                                json_true());
    return runs;
}

static json_t *stretches_json(const blitref_stretches *stretches, bool holds) {
    json_t *list = json_array();
    for (size_t i = 0; i < stretches->count; i++) {
        const blitref_stretch *s = &stretches->items[i];
        if (s->hold != holds)
            continue;
        json_t *ticks = json_pack("[oo]", blitref_number_json(s->first), blitref_number_json(s->last));
        list = blitref_json_push(list,
                                 holds ? json_pack("{so so so sb}", "ticks", ticks, "declared_seconds",
                                                   blitref_number_json(s->seconds), "shown_seconds",
                                                   blitref_number_json(s->shown_seconds), "right", s->right)
                                       : json_pack("{so sI sI sb}", "ticks", ticks, "declared_states",
                                                   (json_int_t)s->declared, "shown_states",
                                                   (json_int_t)s->shown, "lacks_states", !s->right));
    }
    return list;
}

typedef struct judgement {
    blitref_verdict verdict;
    const char *holds, *ramps;
} judgement;

static judgement judge(const blitref_stretches *stretches) {
    bool holds = false, ramps = false, wrong_hold = false, wrong_ramp = false;
    for (size_t i = 0; i < stretches->count; i++) {
        const blitref_stretch *stretch = &stretches->items[i];
        holds |= stretch->hold;
        ramps |= !stretch->hold;
        wrong_hold |= stretch->hold && !stretch->right;
        wrong_ramp |= !stretch->hold && !stretch->right;
    }
    return (judgement){wrong_hold || wrong_ramp ? BLITREF_DIFFERS
                       : ramps                  ? BLITREF_MATCH
                                                : BLITREF_UNDETERMINED,
                       !holds       ? "it spans no hold"
                       : wrong_hold ? "a hold is not as declared"
                                    : "the holds are right",
                       !ramps       ? "it spans no ramp"
                       : wrong_ramp ? "the ramps lack states"
                                    : "the ramps have their states"};
}

static json_t *against_scene_json(const blitref_stretches *stretches) {
    const judgement found = judge(stretches);
    return json_pack("{ss so so so so}", "verdict", blitref_verdict_name(found.verdict), "summary",
                     blitref_phrase("%s, and %s", found.holds, found.ramps), "offset",
                     blitref_number_json(stretches->offset), "holds", stretches_json(stretches, true),
                     "ramps", stretches_json(stretches, false));
}

static json_t *row_json(const blitref_motion_row *row) {
    const blitref_motion *motion = row->motion;
    /* clang-format off */
    json_t *json = json_pack("{so sI so so sI so so so so so so}",
        "name", blitref_text_json(row->name),
        "frames", (json_int_t)motion->frames,
        "moving_percent", blitref_number_json(motion->moving_percent),
        "longest_frozen_seconds", blitref_number_json(motion->longest_frozen_seconds),
        "distinct_states", (json_int_t)motion->distinct_states,
        "seconds", blitref_number_json(motion->seconds),
        "rate", blitref_number_json(motion->source.rate),
        "threshold", blitref_number_json(motion->threshold),
        "refresh_threshold", blitref_number_json(motion->refresh_threshold),
        "source", blitref_source_json(&motion->source),
        "frozen", frozen_json(motion, row->stretches));
    /* clang-format on */
    if (row->stretches)
        json = blitref_json_set(json, "against_scene", against_scene_json(row->stretches));
    return row->scene ? blitref_json_set(json, "caveats", blitref_caveats_json(row->scene, row->caveats))
                      : json;
}

size_t blitref_motion_worst_row(const blitref_motion_row *rows, size_t count) {
    static const int ranks[] = {[BLITREF_MATCH] = 2, [BLITREF_UNDETERMINED] = 3, [BLITREF_DIFFERS] = 4};
    size_t worst = 0;
    int highest = -1;
    for (size_t i = 0; i < count; i++) {
        const int rank = rows[i].stretches ? ranks[judge(rows[i].stretches).verdict] : !rows[i].scene;
        worst = rank > highest ? i : worst;
        highest = rank > highest ? rank : highest;
    }
    return worst;
}

static void summarise(json_t **result, const blitref_motion_row *row) {
    const blitref_motion *motion = row->motion;
    if (row->stretches) {
        const judgement found = judge(row->stretches);
        blitref_set_summary(result, "in `%s` %s, and %s", blitref_short_name(row->name), found.holds,
                            found.ramps);
    } else {
        blitref_set_summary(result,
                            "`%s` moves in %.1f%% of its frames, shows %" PRId64
                            " distinct picture%s, and is frozen for at most %.2f s",
                            blitref_short_name(row->name), motion->moving_percent, motion->distinct_states,
                            blitref_plural(motion->distinct_states), motion->longest_frozen_seconds);
    }
}

json_t *blitref_motion_result(const blitref_motion_row *rows, size_t count) {
    json_t *sources = count > 1 ? json_array() : NULL;
    for (size_t i = 0; count > 1 && i < count; i++)
        sources = blitref_json_push(sources, row_json(&rows[i]));
    json_t *result =
        blitref_result_start("motion", count > 1 ? json_pack("{so}", "sources", sources) : row_json(rows));
    summarise(&result, &rows[blitref_motion_worst_row(rows, count)]);
    for (const blitref_motion_row *row = rows; row < rows + count; row++) {
        const blitref_motion *motion = row->motion;
        blitref_note_source(&result, blitref_short_name(row->name), &motion->source);
        if (motion->threshold > 0)
            blitref_add_note(&result, "noise",
                             "%s is lossy: a lone change of up to %.2f levels (%.2f at a key frame) is noise",
                             blitref_short_name(row->name), motion->threshold, motion->refresh_threshold);
    }
    return result;
}
