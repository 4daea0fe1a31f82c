/* Drawing frame after frame: each plan is compared with the last, and only the cells that differ are drawn.
 */
#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "blitref/shader.h"
#include "raster/fragment.h"
#include "raster/kernels.h"
#include "raster/sample_cache.h"
#include "raster/state.h"
#include "raster/tiles.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 64, CELL_HEIGHT = BLITREF_LEAST_TILE_ROWS };

struct blitref_painter {
    blitref_image target;
    blitref_draw_options options;
    blitref_plan shown, next; /* `shown` has a width of 0 until the first frame */
    blitref_sample_cache cache;
    int32_t cell_width;
    uint64_t *stale; /* for each row of cells, a bit for each column */
    blitref_box *tiles;
    size_t tile_count, tile_capacity;
};

static int32_t cell_rows(const blitref_image *target) {
    return (target->height - 1) / CELL_HEIGHT + 1;
}

blitref_status blitref_painter_create(const blitref_image *target, const blitref_engine *engine,
                                      blitref_painter **painter, blitref_error *err) {
    *painter = NULL;
    blitref_engine resolved;
    BLITREF_TRY(blitref_engine_resolve(engine, &resolved, err));
    BLITREF_TRY(blitref_image_check(target, "target", err));
    blitref_painter *made = malloc(sizeof *made);
    uint64_t *stale = calloc((size_t)cell_rows(target), sizeof *stale);
    if (!made || !stale) {
        free(made);
        free(stale);
        return blitref_fail_memory(err);
    }
    *made = (blitref_painter){
        .target = *target,
        .options.engine = resolved,
        .cell_width = ((target->width - 1) / (COLUMNS * BLITREF_WIDEST_VECTOR) + 1) * BLITREF_WIDEST_VECTOR,
        .stale = stale,
    };
    *painter = made;
    return BLITREF_OK;
}

void blitref_painter_free(blitref_painter *painter) {
    if (!painter)
        return;
    blitref_plan_free(&painter->shown);
    blitref_plan_free(&painter->next);
    blitref_sample_cache_free(&painter->cache);
    free(painter->stale);
    free(painter->tiles);
    free(painter);
}

static void mark_stale(blitref_painter *painter, blitref_box box) {
    if (blitref_box_empty(box))
        return;
    const int32_t first = box.x / painter->cell_width, last = (box.x + box.width - 1) / painter->cell_width;
    const uint64_t columns = (UINT64_MAX << first) & (UINT64_MAX >> (COLUMNS - 1 - last));
    for (int32_t row = box.y / CELL_HEIGHT; row * CELL_HEIGHT < box.y + box.height; row++)
        painter->stale[row] |= columns;
}

static bool same_canvas(const blitref_draw_list *a, const blitref_draw_list *b) {
    return a->width == b->width && a->arithmetic == b->arithmetic && a->target_alpha == b->target_alpha &&
           blitref_color_equal(a->bits, b->bits) &&
           blitref_color_equal(blitref_clear_color(a), blitref_clear_color(b));
}

static bool same_item(const blitref_item *a, const blitref_item *b) {
    return blitref_quad_equal(&a->quad, &b->quad) && (!a->quad.shader || b->quad.shader->constant) &&
           a->piece_count == b->piece_count &&
           (!a->piece_count || memcmp(a->pieces, b->pieces, a->piece_count * sizeof *a->pieces) == 0);
}

static void mark_changes(blitref_painter *painter) {
    const blitref_plan *shown = &painter->shown, *next = &painter->next;
    if (!same_canvas(&shown->list, &next->list))
        mark_stale(painter, blitref_image_box(&painter->target));
    for (size_t i = 0; i < shown->count || i < next->count; i++) {
        const blitref_box was = i < shown->count ? shown->boxes[i] : (blitref_box){0};
        const blitref_box is = i < next->count ? next->boxes[i] : (blitref_box){0};
        if (blitref_box_empty(was) || blitref_box_empty(is) ||
            !same_item(&shown->items[i], &next->items[i])) {
            mark_stale(painter, was);
            mark_stale(painter, is);
        }
    }
}

/* Makes a tile of each run of stale cells in a row, and in the rows below that have the same runs. */
static blitref_status collect_tiles(blitref_painter *painter, blitref_error *err) {
    const int32_t most = blitref_tile_rows(&painter->target, painter->options.engine.threads) / CELL_HEIGHT;
    const int32_t end = cell_rows(&painter->target);
    painter->tile_count = 0;
    /* A lone fresh cell is cheaper to draw again than to split a tile around. */
    for (int32_t row = 0; row < end; row++)
        painter->stale[row] |= painter->stale[row] << 1 & painter->stale[row] >> 1;
    for (int32_t row = 0, rows; row < end; row += rows) {
        for (rows = 1; rows < most && row + rows < end && painter->stale[row + rows] == painter->stale[row];)
            rows++;
        for (uint64_t stale = painter->stale[row]; stale;) {
            const uint64_t rest = stale & (stale + (stale & -stale)); /* without the lowest run of ones */
            const blitref_box cells = {__builtin_ctzll(stale) * painter->cell_width, row * CELL_HEIGHT,
                                       __builtin_popcountll(stale ^ rest) * painter->cell_width,
                                       rows * CELL_HEIGHT};
            BLITREF_TRY(
                BLITREF_RESERVE(painter->tiles, painter->tile_capacity, painter->tile_count + 1, err));
            painter->tiles[painter->tile_count++] =
                blitref_box_intersect(cells, blitref_image_box(&painter->target));
            stale = rest;
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_paint(blitref_painter *painter, const blitref_draw_list *list, blitref_box *redrawn,
                             blitref_error *err) {
    const blitref_box canvas = blitref_image_box(&painter->target);
    if (list->width != canvas.width || list->height != canvas.height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the canvas is %dx%d and the painter's target %dx%d",
                            list->width, list->height, canvas.width, canvas.height);
    const bool plain = painter->options.engine.cpu == BLITREF_CPU_SCALAR;
    BLITREF_TRY(blitref_plan_fill(&painter->next, list, canvas, plain, err));
    mark_changes(painter);
    BLITREF_TRY(collect_tiles(painter, err));
    BLITREF_TRY(blitref_sample_cache_apply(&painter->cache, &painter->shown, &painter->next, painter->tiles,
                                           painter->tile_count, &painter->options.engine, err));
    if (painter->tile_count)
        BLITREF_TRY(blitref_draw_tiles(&painter->next, &painter->target, &painter->options, painter->tiles,
                                       painter->tile_count, err));

    const blitref_plan drawn = painter->next;
    painter->next = painter->shown;
    painter->shown = drawn;
    memset(painter->stale, 0, (size_t)cell_rows(&painter->target) * sizeof *painter->stale);
    blitref_box around = {0};
    for (size_t i = 0; i < painter->tile_count; i++)
        around = blitref_box_union(around, painter->tiles[i]);
    if (redrawn)
        *redrawn = around;
    return BLITREF_OK;
}
