#include "raster/tiles.h"

#include "base/image.h"
#include "raster/fragment.h"
#include "raster/kernels.h"

#include <omp.h>
#include <stdlib.h>

enum {
    TILE_PIXELS = 1 << 17, /* half a megabyte, which stays in the second-level cache */
    MOST_TILE_ROWS = 64,
    TILES_PER_THREAD = 4,
    PIXELS_PER_THREAD = 1 << 16, /* less than this is drawn before another thread has woken */
    VECTOR_BYTES = 4 * BLITREF_WIDEST_VECTOR,
};

/* What the tiles of one call share. Each thread has a workspace: scratch rows, then pixels, then depth. */
typedef struct tile_job {
    const blitref_plan *plan;
    const blitref_image *target;
    const blitref_draw_options *options;
    const blitref_kernels *kernels;
    uint32_t *workspaces;
    size_t row_words, pixel_words, workspace_words;
} tile_job;

int32_t blitref_tile_rows(const blitref_image *target, int32_t threads) {
    const int32_t shared_out = threads > 1 ? target->height / (TILES_PER_THREAD * threads) : MOST_TILE_ROWS;
    const int32_t rows = blitref_clamp(blitref_min(TILE_PIXELS / target->width, shared_out),
                                       BLITREF_LEAST_TILE_ROWS, MOST_TILE_ROWS);
    return rows - rows % BLITREF_LEAST_TILE_ROWS;
}

static void draw_plain(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                       blitref_box box) {
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            if (!blitref_covers(&item->placement, x, y))
                continue;
            const int32_t column = x - tile->box.x, row = y - tile->box.y;
            uint8_t *pixel = blitref_image_at(&tile->image, column, row);
            float *depth = tile->depth ? &tile->depth[row * tile->box.width + column] : NULL;
            blitref_fragment fragment = {.before = blitref_pixel_read(pixel, BLITREF_RGBA),
                                         .depth_before = depth ? *depth : 1};
            blitref_shade(list, &item->quad, &item->placement, x, y, &fragment);
            blitref_pixel_write(pixel, BLITREF_RGBA, fragment.after);
            if (depth)
                *depth = fragment.depth_after;
        }
    }
}

/* Finds the last item that hides all before it in `box`. Hidden quads still count if they wrote depth. */
static bool find_cover(const blitref_plan *plan, blitref_box box, size_t *cover) {
    for (size_t i = plan->count; i-- > 0 && !plan->uses_depth;) {
        if (blitref_box_contains(plan->boxes[i], box) && plan->items[i].replaces &&
            plan->items[i].placement.upright) {
            *cover = i;
            return true;
        }
    }
    return false;
}

static void draw_tile(const tile_job *job, blitref_box box, int32_t thread) {
    const blitref_plan *plan = job->plan;
    const blitref_image target = blitref_image_part(
        job->target, (blitref_box){box.x - job->options->x, box.y - job->options->y, box.width, box.height});
    const bool in_place = target.format == BLITREF_RGBA;
    uint32_t *scratch = job->workspaces + (size_t)thread * job->workspace_words;
    uint32_t *pixels = scratch + BLITREF_SCRATCH_ROWS * job->row_words;
    const blitref_tile tile = {
        .box = box,
        .image = in_place ? target
                          : (blitref_image){(uint8_t *)pixels, box.width, box.height,
                                            (ptrdiff_t)job->row_words * 4, BLITREF_RGBA},
        .depth = plan->uses_depth ? (float *)(pixels + job->pixel_words) : NULL,
        .scratch = scratch,
        .scratch_stride = job->row_words,
    };
    for (int64_t i = 0; tile.depth && i < blitref_box_area(box); i++)
        tile.depth[i] = 1;

    size_t first = 0;
    const bool covered = find_cover(plan, box, &first);
    if (!covered && !job->options->keep)
        job->kernels->fill(&tile.image, blitref_clear_color(&plan->list));
    else if (!covered && !in_place)
        blitref_image_convert(&tile.image, &target);

    for (size_t i = first; i < plan->count; i++) {
        const blitref_box part = blitref_box_intersect(plan->boxes[i], box);
        if (blitref_box_empty(part))
            continue;
        const blitref_item *item = &plan->items[i];
        (item->route == BLITREF_ROUTE_PLAIN ? draw_plain : job->kernels->draw)(&plan->list, item, &tile,
                                                                               part);
    }
    if (!in_place)
        job->kernels->convert(&target, &tile.image);
}

blitref_status blitref_draw_tiles(const blitref_plan *plan, const blitref_image *target,
                                  const blitref_draw_options *options, const blitref_box *tiles, size_t count,
                                  blitref_error *err) {
    int64_t area = 0;
    int32_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        area += blitref_box_area(tiles[i]);
        rows = blitref_max(rows, tiles[i].height);
    }
    const int32_t threads = blitref_clamp(area / PIXELS_PER_THREAD, 1, options->engine.threads);
    tile_job job = {plan, target, options, blitref_kernels_for(options->engine.cpu)};
    job.row_words = ((size_t)target->width / BLITREF_WIDEST_VECTOR + 2) * BLITREF_WIDEST_VECTOR;
    job.pixel_words = target->format == BLITREF_RGBA ? 0 : job.row_words * (size_t)rows;
    job.workspace_words =
        job.row_words * (BLITREF_SCRATCH_ROWS + (plan->uses_depth ? (size_t)rows : 0)) + job.pixel_words;
    uint8_t *allocation =
        malloc((size_t)threads * job.workspace_words * sizeof *job.workspaces + VECTOR_BYTES);
    if (!allocation)
        return blitref_fail_memory(err);
    job.workspaces = (uint32_t *)(allocation + -(uintptr_t)allocation % VECTOR_BYTES);

    if (threads == 1) { /* even a team of one costs as much as drawing a glyph */
        for (size_t i = 0; i < count; i++)
            draw_tile(&job, tiles[i], 0);
    } else {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (size_t i = 0; i < count; i++)
            draw_tile(&job, tiles[i], omp_get_thread_num());
    }
    free(allocation);
    return BLITREF_OK;
}
