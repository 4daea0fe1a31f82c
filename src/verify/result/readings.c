#include "verify/result/readings.h"

#include "base/array.h"
#include "formats/load.h"

#include <stdio.h>

typedef struct jury {
    blitref_reading_judge judge;
    blitref_reading_verdicts *readings;
    size_t capacity;
    bool one_agrees;
} jury;

static blitref_status visit(void *context, const blitref_scene *scene, const char *label,
                            blitref_error *err) {
    jury *j = context;
    blitref_reading_verdict item = {.verdict = BLITREF_UNDETERMINED};
    snprintf(item.assume, sizeof item.assume, "%s", label);
    BLITREF_TRY(j->judge.judge(j->judge.context, scene, &item.verdict, err));
    BLITREF_TRY(BLITREF_RESERVE(j->readings->items, j->capacity, j->readings->count + 1, err));
    j->readings->items[j->readings->count++] = item;
    j->one_agrees |= item.verdict == BLITREF_MATCH;
    return BLITREF_OK;
}

blitref_status blitref_judge_readings(const blitref_scene *scene, blitref_frames frames,
                                      blitref_reading_judge judge, blitref_judged result,
                                      blitref_error *err) {
    if (*result.verdict == BLITREF_MATCH)
        return BLITREF_OK;
    jury j = {judge, result.readings};
    BLITREF_TRY(blitref_scene_each_reading(scene, frames, &(blitref_reading_visitor){visit, &j}, err));
    if (j.one_agrees) {
        *result.verdict = BLITREF_UNDETERMINED;
        *result.doubt =
            "the capture agrees with a reading of an unknown cell; --assume or --contract accepts one";
        blitref_causes_free(result.causes);
    }
    return BLITREF_OK;
}
