/* What a scene's picture rests on that is not known, and when that touches a result. */
#include "base/array.h"
#include "base/box.h"
#include "raster/state.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_scene_add_caveat(blitref_scene *scene, const blitref_caveat *caveat,
                                        blitref_error *err) {
    if (!caveat->name || !caveat->text || caveat->element > scene->element_count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a caveat needs a name, a text, and 0 or an element of the scene");
    BLITREF_TRY(BLITREF_RESERVE(scene->caveats, scene->caveat_capacity, scene->caveat_count + 1, err));
    /* The three strings share one allocation, which the name owns. */
    blitref_caveat copy = *caveat;
    copy.name =
        blitref_format("%s%c%s%c%s", caveat->name, 0, caveat->text, 0, caveat->value ? caveat->value : "");
    if (!copy.name)
        return blitref_fail_memory(err);
    copy.text = copy.name + strlen(copy.name) + 1;
    copy.value = caveat->value ? copy.text + strlen(copy.text) + 1 : NULL;
    scene->caveats[scene->caveat_count++] = copy;
    return BLITREF_OK;
}

/* Marks each element that shows in `list`, itself or through a child. */
static void mark_shown(const blitref_scene *scene, const blitref_draw_list *list, bool *shown) {
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        if (shown[quad->element] || blitref_quad_invisible(quad) ||
            blitref_box_empty(blitref_quad_box(list, quad)))
            continue;
        for (uint32_t id = quad->element; id; id = scene->elements[id - 1].desc.parent)
            shown[id] = true;
    }
}

static bool all_shown(const blitref_scene *scene, const bool *shown) {
    for (size_t i = 0; i < scene->caveat_count; i++)
        if (!shown[scene->caveats[i].element])
            return false;
    return true;
}

blitref_status blitref_scene_caveats(const blitref_scene *scene, double first, double last,
                                     blitref_caveats *caveats, blitref_error *err) {
    *caveats = (blitref_caveats){.items = malloc((scene->caveat_count + 1) * sizeof *caveats->items)};
    bool *shown = calloc(scene->element_count + 1, sizeof *shown);
    blitref_draw_list list = {0};
    blitref_status status = caveats->items && shown ? BLITREF_OK : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        shown[0] = true;
    for (int64_t step = 0; status == BLITREF_OK && first + (double)step <= last && !all_shown(scene, shown);
         step++) {
        status = blitref_scene_draw_list(scene, first + (double)step, &list, err);
        mark_shown(scene, &list, shown);
    }
    for (size_t i = 0; status == BLITREF_OK && i < scene->caveat_count; i++) {
        if (!shown[scene->caveats[i].element])
            continue;
        caveats->items[caveats->count++] = scene->caveats[i];
        caveats->undetermined |= scene->caveats[i].kind == BLITREF_CAVEAT_UNKNOWN;
    }
    blitref_draw_list_free(&list);
    free(shown);
    if (status != BLITREF_OK)
        blitref_caveats_free(caveats);
    return status;
}

void blitref_caveats_free(blitref_caveats *caveats) {
    if (!caveats)
        return;
    free(caveats->items);
    *caveats = (blitref_caveats){0};
}
