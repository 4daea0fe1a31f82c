/* Loading a scene once for each way to settle its unknown cells. */
#include "base/array.h"
#include "blitref/files.h"
#include "formats/load.h"
#include "scene/assumptions.h"

#include <stdlib.h>

typedef struct search {
    const char *path;
    int32_t width, height; /* at which the scene is drawn */
    blitref_frames frames;
    const blitref_reading_visitor *visitor;
} search;

/* The first unknown that has readings to choose from; BLITREF_NO_ASSUMPTION if there is none. */
static blitref_status find_open(const search *s, const blitref_scene *scene, const blitref_readings *chosen,
                                blitref_assumption_id *open, blitref_error *err) {
    blitref_caveats caveats;

    BLITREF_TRY(blitref_scene_caveats(scene, s->frames, NULL, &caveats, err));
    *open = BLITREF_NO_ASSUMPTION;
    for (size_t i = 0; i < caveats.count && *open == BLITREF_NO_ASSUMPTION; i++) {
        const blitref_assumption_id id = blitref_assumption_named(caveats.items[i].name);
        if (caveats.items[i].kind == BLITREF_CAVEAT_UNKNOWN && id != BLITREF_NO_ASSUMPTION &&
            blitref_reading_is(chosen, id, "unknown"))
            *open = id;
    }
    blitref_caveats_free(&caveats);
    return BLITREF_OK;
}

/* One reading can lead to another unknown: DX5's palette alpha, once it counts, meets the key. */
static blitref_status explore(const search *s, const blitref_scene *scene, blitref_load_options options,
                              const char *label, blitref_error *err) {
    blitref_assumption_id open;
    BLITREF_TRY(find_open(s, scene, &options.assume, &open, err));
    const blitref_assumption *assumption = blitref_assumption_at(open);
    if (!assumption)
        return *label ? s->visitor->visit(s->visitor->context, scene, label, err) : BLITREF_OK;
    blitref_status status = BLITREF_OK;
    for (uint8_t i = 1; status == BLITREF_OK && assumption->readings[i]; i++) {
        options.assume.chosen[open] = i + 1;
        blitref_scene *settled = NULL, *view = NULL;
        char *longer =
            blitref_format("%s%s%s=%s", label, *label ? " " : "", assumption->name, assumption->readings[i]);
        status = longer ? blitref_scene_load(s->path, &options, &settled, err) : blitref_fail_memory(err);
        if (status == BLITREF_OK)
            status = blitref_scene_at_size(settled, s->width, s->height, &view, err);
        if (status == BLITREF_OK)
            status = explore(s, view, options, longer, err);
        blitref_scene_free(view);
        blitref_scene_free(settled);
        free(longer);
    }
    return status;
}

blitref_status blitref_scene_each_reading(const blitref_scene *scene, blitref_frames frames,
                                          const blitref_reading_visitor *visitor, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const search s = {blitref_scene_source(scene, 0), desc.width, desc.height, frames, visitor};
    if (!s.path || !desc.api)
        return BLITREF_OK;
    const blitref_load_options options = {
        .assume = desc.assume, .contract = desc.contract, .hold = desc.hold, .at_rest = desc.at_rest};
    return explore(&s, scene, options, "", err);
}
