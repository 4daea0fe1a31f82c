#include "report/json/json.h"

json_t *blitref_source_json(const blitref_source_info *source) {
    static const char *const kinds[] = {"scene", "sequence", "video", "raw", "memory"};
    json_t *color =
        source->matrix ? json_pack("{si ss sb}", "matrix", source->matrix, "range",
                                   source->full_range ? "full" : "limited", "assumed", source->matrix_assumed)
                       : json_null();
    json_t *json =
        json_pack("{ss s[ii] so sb ss? sb so sb}", "kind", kinds[source->kind], "size", source->width,
                  source->height, "rate", blitref_number_json(source->rate), "rate_assumed",
                  source->rate_assumed, "encoding", *source->encoding ? source->encoding : NULL, "lossy",
                  source->lossy, "yuv", color, "cut_off", source->cut_off);
    return blitref_json_optional(json, "encoding");
}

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

json_t *blitref_motion_json(const blitref_motion *motion, const blitref_stretches *stretches) {
    json_t *json = json_pack(
        "{sI so so sI so so so so so so so}", "frames", (json_int_t)motion->frames, "moving_percent",
        blitref_number_json(motion->moving_percent), "longest_frozen_seconds",
        blitref_number_json(motion->longest_frozen_seconds), "distinct_states",
        (json_int_t)motion->distinct_states, "seconds", blitref_number_json(motion->seconds), "rate",
        blitref_number_json(motion->source.rate), "threshold", blitref_number_json(motion->threshold),
        "refresh_threshold", blitref_number_json(motion->refresh_threshold), "source",
        blitref_source_json(&motion->source), "frozen", frozen_json(motion, stretches), "against_scene",
        stretches ? json_pack("{so so so}", "offset", blitref_number_json(stretches->offset), "holds",
                              stretches_json(stretches, true), "ramps", stretches_json(stretches, false))
                  : json_null());
    return blitref_json_optional(json, "against_scene");
}

json_t *blitref_motion_rows_json(const blitref_motion_row *rows, const blitref_caveats *caveats,
                                 size_t count) {
    json_t *sources = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *item = blitref_json_set(blitref_motion_json(rows[i].motion, rows[i].stretches), "name",
                                        blitref_text_json(rows[i].name));
        if (rows[i].scene)
            item = blitref_json_set(item, "caveats", blitref_caveats_json(rows[i].scene, &caveats[i]));
        sources = blitref_json_push(sources, item);
    }
    json_t *result =
        count == 1 ? json_incref(json_array_get(sources, 0)) : json_pack("{sO}", "sources", sources);
    json_decref(sources);
    return result;
}
