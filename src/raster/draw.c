/* Drawing one list, whole or in part. */
#include "base/engine.h"
#include "base/image.h"
#include "raster/tiles.h"

#include <stdlib.h>

static blitref_status draw_area(const blitref_plan *plan, const blitref_image *target,
                                const blitref_draw_options *options, blitref_box area, blitref_error *err) {
    blitref_box tiles[BLITREF_MAX_SIDE / BLITREF_LEAST_TILE_ROWS];
    const int32_t rows = blitref_tile_rows(target, options->engine.threads);
    size_t count = 0;
    for (int32_t y = 0; y < area.height; y += rows)
        tiles[count++] = (blitref_box){area.x, area.y + y, area.width, blitref_min(rows, area.height - y)};
    return blitref_draw_tiles(plan, target, options, tiles, count, err);
}

blitref_status blitref_draw(const blitref_draw_list *list, const blitref_image *target,
                            const blitref_draw_options *options, blitref_error *err) {
    blitref_draw_options resolved = options ? *options : (blitref_draw_options){0};
    BLITREF_TRY(blitref_engine_resolve(options ? &options->engine : NULL, &resolved.engine, err));
    BLITREF_TRY(blitref_image_check(target, "target", err));
    const blitref_box area = {resolved.x, resolved.y, target->width, target->height};
    blitref_plan plan = {0};
    blitref_status status =
        blitref_plan_fill(&plan, list, area, resolved.engine.cpu == BLITREF_CPU_SCALAR, err);
    if (status == BLITREF_OK)
        status = draw_area(&plan, target, &resolved, area, err);
    blitref_plan_free(&plan);
    return status;
}

void blitref_draw_list_free(blitref_draw_list *list) {
    if (!list)
        return;
    if (list->capacity)
        free(list->quads);
    if (list->capacity && list->release)
        list->release(list->owner);
    *list = (blitref_draw_list){0};
}
