#include "raster/tiles.h"

#include "base/image.h"
#include "raster/fragment.h"
#include "raster/kernels.h"
#include "raster/visible.h"

#include <omp.h>
#include <stdlib.h>

enum {
    TILE_PIXELS = 1 << 17, /* half a megabyte, which stays in the second-level cache */
    TILES_PER_THREAD = 4,
    PIXELS_PER_THREAD = 1 << 16, /* less than this is drawn before another thread has woken */
    VECTOR_BYTES = 4 * BLITREF_WIDEST_VECTOR,
};

/* What the tiles of one call share. Each thread has a workspace: scratch rows, pixels, depth, and the
 * indices of its band. */
typedef struct tile_job {
    const blitref_plan *plan;
    const blitref_image *target;
    const blitref_draw_options *options;
    const blitref_kernels *kernels;
    uint32_t *workspaces;
    size_t row_words, pixel_words, depth_words, workspace_words;
} tile_job;

/* The items that reach into some rows. Tiles side by side share it, so that each looks at few. */
typedef struct band {
    int32_t y, height;
    uint32_t *indices;
    size_t count;
} band;

int32_t blitref_tile_rows(const blitref_image *target, int32_t threads) {
    const int32_t shared_out =
        threads > 1 ? target->height / (TILES_PER_THREAD * threads) : BLITREF_MOST_TILE_ROWS;
    const int32_t rows = blitref_clamp(blitref_min(TILE_PIXELS / target->width, shared_out),
                                       BLITREF_LEAST_TILE_ROWS, BLITREF_MOST_TILE_ROWS);
    return rows - rows % BLITREF_LEAST_TILE_ROWS;
}

static void draw_piece(const blitref_draw_list *list, const blitref_quad *quad, const blitref_piece *piece,
                       const blitref_tile *tile, blitref_box box) {
    blitref_fragment fragment = {0}; /* no step reads what another pixel of the piece left in it */
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            if (!blitref_covers(&piece->placement, x, y))
                continue;
            const int32_t column = x - tile->box.x, row = y - tile->box.y;
            uint8_t *pixel = blitref_image_at(&tile->image, column, row);
            float *depth = tile->depth ? &tile->depth[row * tile->box.width + column] : NULL;
            fragment.before = blitref_pixel_read(pixel, tile->image.format);
            fragment.depth_before = depth ? *depth : 1;
            blitref_shade(list, quad, piece, x, y, &fragment);
            blitref_pixel_write(pixel, tile->image.format, fragment.after);
            if (depth)
                *depth = fragment.depth_after;
        }
    }
}

static void draw_plain(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                       blitref_box box) {
    for (const blitref_piece *piece = item->pieces; piece < item->pieces + item->piece_count; piece++)
        draw_piece(list, &item->quad, piece, tile, blitref_box_intersect(box, piece->placement.box));
}

static void find_band(const blitref_plan *plan, blitref_box box, uint32_t *indices, band *found) {
    if (found->y == box.y && found->height == box.height)
        return;
    size_t count = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const blitref_box other = plan->boxes[i];
        indices[count] = (uint32_t)i;
        count += (size_t)((other.y < box.y + box.height) & (other.y + other.height > box.y));
    }
    *found = (band){box.y, box.height, indices, count};
}

/* Finds the last item of the band that hides all before it in `box`. Hidden quads count if they write depth.
 */
static bool find_cover(const blitref_plan *plan, const band *items, blitref_box box, size_t *cover) {
    for (size_t at = items->count; at-- > 0 && !plan->uses_depth;) {
        const uint32_t i = items->indices[at];
        const blitref_box other = plan->boxes[i];
        if (other.width >= box.width && blitref_box_contains(other, box) &&
            blitref_hides(&plan->items[i], box)) {
            *cover = at;
            return true;
        }
    }
    return false;
}

/* Only this much of a tile need be converted, or be given depth. */
static blitref_box touched_part(const blitref_plan *plan, const band *items, blitref_box box) {
    blitref_box touched = {0};
    for (size_t at = 0; at < items->count; at++)
        touched = blitref_box_union(touched, plan->boxes[items->indices[at]]);
    return blitref_box_intersect(touched, box);
}

static void draw_tile(const tile_job *job, blitref_box box, int32_t thread, band *items) {
    const blitref_plan *plan = job->plan;
    uint32_t *scratch = job->workspaces + (size_t)thread * job->workspace_words;
    uint32_t *pixels = scratch + BLITREF_SCRATCH_ROWS * job->row_words;
    find_band(plan, box, pixels + job->pixel_words + job->depth_words, items);
    if (job->options->keep && (job->pixel_words || job->depth_words))
        box = touched_part(plan, items, box);
    if (blitref_box_empty(box))
        return;
    const blitref_image target = blitref_image_part(
        job->target, (blitref_box){box.x - job->options->x, box.y - job->options->y, box.width, box.height});
    const bool in_place = target.format != BLITREF_RGB;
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
    const bool covered = find_cover(plan, items, box, &first);
    if (!covered && !job->options->keep)
        job->kernels->fill(&tile.image, blitref_clear_color(&plan->list));
    else if (!covered && !in_place)
        job->kernels->convert(&tile.image, &target);

    for (size_t at = first; at < items->count; at++) {
        const uint32_t i = items->indices[at];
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

/* Always more than `words`. */
static size_t whole_vectors(size_t words) {
    return (words / BLITREF_WIDEST_VECTOR + 1) * BLITREF_WIDEST_VECTOR;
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
    job.row_words = whole_vectors((size_t)target->width) + BLITREF_WIDEST_VECTOR;
    job.pixel_words = target->format != BLITREF_RGB ? 0 : job.row_words * (size_t)rows;
    job.depth_words = plan->uses_depth ? job.row_words * (size_t)rows : 0;
    job.workspace_words =
        BLITREF_SCRATCH_ROWS * job.row_words + job.pixel_words + job.depth_words + whole_vectors(plan->count);
    uint8_t *allocation =
        malloc((size_t)threads * job.workspace_words * sizeof *job.workspaces + VECTOR_BYTES);
    if (!allocation)
        return blitref_fail_memory(err);
    job.workspaces = (uint32_t *)(allocation + -(uintptr_t)allocation % VECTOR_BYTES);

    band items = {0};
    if (threads == 1) { /* even a team of one costs as much as drawing a glyph */
        for (size_t i = 0; i < count; i++)
            draw_tile(&job, tiles[i], 0, &items);
    } else {
#pragma omp parallel for schedule(dynamic) num_threads(threads) firstprivate(items)
        for (size_t i = 0; i < count; i++)
            draw_tile(&job, tiles[i], omp_get_thread_num(), &items);
    }
    free(allocation);
    return BLITREF_OK;
}
