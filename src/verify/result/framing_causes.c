#include "verify/result/framing_causes.h"

#include "base/array.h"
#include "verify/diagnose/mistake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char blitref_shape_in_doubt[] = "The capture has not the scene's shape, and does not match when it is "
                                      "stretched. If it is cropped or shows more "
                                      "than the screen, give --viewport; if it is stretched, give --resize.";

blitref_status blitref_add_cause(blitref_causes *causes, blitref_cause cause, size_t *at,
                                 blitref_error *err) {
    size_t capacity = causes->count;
    if (!cause.sentence || BLITREF_RESERVE(causes->items, capacity, causes->count + 1, err) != BLITREF_OK) {
        free(cause.sentence);
        return blitref_fail_memory(err);
    }
    blitref_cause *items = causes->items;
    for (*at = 0; *at < causes->count && items[*at].group == (int32_t)*at &&
                  items[*at].kind != BLITREF_CAUSE_UNEXPLAINED;)
        ++*at;
    cause.group = (int32_t)*at;
    for (size_t i = causes->count++; i > *at; i--) {
        items[i] = items[i - 1];
        items[i].group += items[i].group >= cause.group;
    }
    items[*at] = cause;
    return BLITREF_OK;
}

blitref_cause blitref_aspect_cause(const blitref_scene *scene, const blitref_capture_traits *traits) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const blitref_box view = traits->viewport;
    const double stretch = round(100.0 * view.width * desc.height / ((double)view.height * desc.width)) / 100;
    return (blitref_cause){
        BLITREF_CAUSE_ASPECT,
        .amounts = {stretch},
        .amount_count = 1,
        .explained = 1,
        .box = {0, 0, desc.width, desc.height},
        .sentence =
            blitref_format("The screen is shown as %dx%d, which is %g times as wide for its height as the "
                           "scene's %dx%d.",
                           view.width, view.height, stretch, desc.width, desc.height),
        .hint = blitref_cause_row_of(BLITREF_CAUSE_ASPECT)->hint};
}

bool blitref_may_be_cropped(const blitref_causes *causes) {
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause_kind kind = causes->items[i].kind;
        if (kind == BLITREF_CAUSE_OFFSET || kind == BLITREF_CAUSE_SCALE || kind == BLITREF_CAUSE_PIVOT ||
            kind == BLITREF_CAUSE_HALF_PIXEL || blitref_cause_is_loose(kind))
            return true;
    }
    return false;
}

bool blitref_has_unexplained(const blitref_causes *causes) {
    for (size_t i = 0; i < causes->count; i++)
        if (blitref_cause_is_loose(causes->items[i].kind))
            return true;
    return false;
}
