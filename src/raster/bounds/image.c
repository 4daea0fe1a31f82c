#include "raster/bounds/image.h"

#include "base/engine.h"
#include "base/image.h"
#include "raster/bounds/bounds.h"
#include "raster/state.h"

#include <stdlib.h>

enum { SIDE = 8 }; /* of the blocks of pixels that go through the layers together */

typedef struct bounds_job {
    blitref_surface_model model;
    const blitref_layer *layers;
    const blitref_image *low, *high;
} bounds_job;

static void bound_block(const bounds_job *job, const uint32_t *indices, size_t count, blitref_box block) {
    blitref_bounds bounds[SIDE][SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        blitref_bounds_start(&bounds[i / SIDE][i % SIDE], &job->model);
    for (size_t i = 0; i < count; i++) {
        const blitref_layer *layer = &job->layers[indices[i]];
        const blitref_box part = blitref_box_intersect(layer->box, block);
        for (int32_t y = part.y; y < part.y + part.height; y++)
            for (int32_t x = part.x; x < part.x + part.width; x++)
                blitref_bounds_apply(&bounds[y - block.y][x - block.x], &job->model, layer, x, y);
    }
    for (int32_t y = block.y; y < block.y + block.height; y++)
        for (int32_t x = block.x; x < block.x + block.width; x++) {
            const blitref_range hull = blitref_bounds_hull(&bounds[y - block.y][x - block.x]);
            blitref_pixel_write(blitref_image_at(job->low, x, y), job->low->format,
                                blitref_lanes_color(hull.low));
            blitref_pixel_write(blitref_image_at(job->high, x, y), job->high->format,
                                blitref_lanes_color(hull.high));
        }
}

static blitref_status bound_band(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const bounds_job *job = context;
    const blitref_draw_list *list = job->model.list;
    const int32_t top = (int32_t)index * SIDE;
    const blitref_box band = {0, top, list->width, blitref_min(SIDE, list->height - top)};
    uint32_t *indices = malloc((list->count + 1) * sizeof *indices);
    if (!indices)
        return blitref_fail_memory(err);
    size_t count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (!blitref_box_empty(blitref_box_intersect(job->layers[i].box, band)))
            indices[count++] = i;
    for (int32_t x = 0; x < band.width; x += SIDE)
        bound_block(job, indices, count, blitref_box_intersect((blitref_box){x, top, SIDE, SIDE}, band));
    free(indices);
    return BLITREF_OK;
}

blitref_status blitref_list_bounds(const blitref_draw_list *list, const blitref_engine *engine,
                                   const blitref_image *low, const blitref_image *high, blitref_error *err) {
    blitref_engine resolved;
    BLITREF_TRY(blitref_engine_resolve(engine, &resolved, err));
    blitref_layer *layers = calloc(list->count + 1, sizeof *layers);
    if (!layers)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < list->count; i++) {
        layers[i].quad = list->quads[i];
        layers[i].color = blitref_range_near(list->quads[i].color, list->quads[i].rounded_color);
        blitref_state_resolve(&layers[i].quad.state, layers[i].quad.texture);
        blitref_layer_prepare(&layers[i], list);
    }
    bounds_job job = {{list}, layers, low, high};
    const blitref_status status = blitref_parallel_for((size_t)(list->height + SIDE - 1) / SIDE,
                                                       resolved.threads, bound_band, &job, NULL, err);
    free(layers);
    return status;
}
