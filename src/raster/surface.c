#include "raster/surface.h"

#include "base/array.h"
#include "base/image.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE_TEXELS = 16, /* a cache line, and the widest vector */
    /* Starting a run costs about as much as blending this many texels. */
    SHORTEST_GAP = 4,
    SHORTEST_RUN = 4 * LINE_TEXELS,
};

blitref_status blitref_surface_create(int32_t width, int32_t height, blitref_surface *surface,
                                      blitref_image *texels, blitref_error *err) {
    /* Wide rows start on cache lines, an odd number apart, so that a column spreads over all cache sets. */
    const int32_t lines = (width + 2 + LINE_TEXELS - 1) / LINE_TEXELS;
    const int32_t stride = lines > 4 ? (lines | 1) * LINE_TEXELS : width + 2;
    const size_t count = (size_t)stride * (size_t)(height + 2) + 3 * LINE_TEXELS;
    blitref_color *allocation = calloc(count, sizeof *allocation);
    *surface = (blitref_surface){.allocation = allocation};
    if (!allocation)
        return blitref_fail_memory(err);
    blitref_color *origin = allocation + stride + 1;
    origin += -((uintptr_t)origin / sizeof *origin) % LINE_TEXELS;
    surface->plane = (blitref_plane){origin, width, height, stride};
    *texels =
        (blitref_image){(uint8_t *)origin, width, height, stride * (ptrdiff_t)sizeof *origin, BLITREF_RGBA};
    return BLITREF_OK;
}

static blitref_color *row_of(const blitref_image *texels, int32_t y) {
    return (blitref_color *)blitref_image_at(texels, 0, y);
}

static void fill_border(const blitref_image *texels, blitref_border border) {
    const bool wrap = border == BLITREF_BORDER_WRAP;
    const int32_t right = texels->width - 1, bottom = texels->height - 1;
    for (int32_t y = 0; y <= bottom; y++) {
        blitref_color *row = row_of(texels, y);
        row[-1] = row[wrap ? right : 0];
        row[right + 1] = row[wrap ? 0 : right];
    }
    const size_t bytes = (size_t)(texels->width + 2) * sizeof(blitref_color);
    memcpy(row_of(texels, -1) - 1, row_of(texels, wrap ? bottom : 0) - 1, bytes);
    memcpy(row_of(texels, bottom + 1) - 1, row_of(texels, wrap ? 0 : bottom) - 1, bytes);
}

static void find_hull(blitref_surface *surface, const blitref_image *texels) {
    for (size_t i = 0; i < 4; i++) {
        surface->hull_low[i] = 4 * BLITREF_MAX_SIDE;
        surface->hull_high[i] = -4 * BLITREF_MAX_SIDE;
    }
    for (int32_t y = -1; y <= texels->height; y++) {
        const blitref_color *row = row_of(texels, y);
        int32_t first = -1, last = texels->width;
        while (first <= last && row[first].a == 0)
            first++;
        while (first <= last && row[last].a == 0)
            last--;
        const int32_t low[4] = {first, y, first + y, first - y}, high[4] = {last, y, last + y, last - y};
        for (size_t i = 0; i < 4 && first <= last; i++) {
            surface->hull_low[i] = blitref_min(surface->hull_low[i], low[i]);
            surface->hull_high[i] = blitref_max(surface->hull_high[i], high[i]);
        }
    }
}

typedef struct run_list {
    blitref_run *runs;
    size_t count, capacity;
} run_list;

static blitref_run_kind kind_of(const blitref_color *texels, int32_t count) {
    uint8_t all = 255, between = 0;
    for (int32_t i = 0; i < count; i++) {
        all &= texels[i].a;
        between |= (uint8_t)(texels[i].a + 1) >> 1;
    }
    return all == 255 ? BLITREF_RUN_OPAQUE : between ? BLITREF_RUN_MIXED : BLITREF_RUN_CUTOUT;
}

/* Covers the texels that are not clear with vectors, left to right, and joins those of one kind. */
static blitref_run next_run(const blitref_color *row, int32_t width, int32_t from) {
    blitref_run run = {0};
    for (int32_t x = from; x < width; x = run.end) {
        int32_t first = x;
        while (first < width && row[first].a == 0)
            first++;
        if (first == width || (run.end && first - x >= SHORTEST_GAP))
            break;
        x = first - x >= SHORTEST_GAP ? first : x;
        const int32_t end = blitref_min(x + LINE_TEXELS, width);
        const blitref_run_kind kind = kind_of(row + x, end - x);
        if (run.end && kind != run.kind)
            break;
        run = (blitref_run){run.end ? run.start : (uint16_t)x, (uint16_t)end, kind};
    }
    return run;
}

/* A short run goes in as single vectors, which are drawn with no branch to mispredict. */
static blitref_status add_run(run_list *list, blitref_run run, blitref_error *err) {
    const int32_t length = run.end - run.start;
    const int32_t piece = length < SHORTEST_RUN && run.kind != BLITREF_RUN_OPAQUE ? LINE_TEXELS : length;
    for (int32_t x = run.start; x < run.end; x += piece) {
        BLITREF_TRY(BLITREF_RESERVE(list->runs, list->capacity, list->count + 1, err));
        list->runs[list->count++] =
            (blitref_run){(uint16_t)x, (uint16_t)blitref_min(x + piece, run.end), run.kind};
    }
    return BLITREF_OK;
}

static blitref_status find_row_runs(const blitref_color *row, int32_t width, run_list *list,
                                    blitref_error *err) {
    for (blitref_run run = next_run(row, width, 0), next; run.end; run = next) {
        next = next_run(row, width, run.end);
        /* Neighbours join unless the simpler of them is long enough to pay for being apart. */
        const blitref_run simpler = run.kind < next.kind ? run : next;
        if (next.start == run.end && (run.kind == next.kind || simpler.end - simpler.start < SHORTEST_RUN))
            next = (blitref_run){run.start, next.end, run.kind < next.kind ? next.kind : run.kind};
        else
            BLITREF_TRY(add_run(list, run, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_surface_finish(blitref_surface *surface, const blitref_image *texels,
                                      blitref_border border, blitref_error *err) {
    fill_border(texels, border);
    find_hull(surface, texels);
    surface->first_run = calloc((size_t)texels->height + 1, sizeof *surface->first_run);
    if (!surface->first_run)
        return blitref_fail_memory(err);
    run_list list = {0};
    blitref_status status = BLITREF_OK;
    for (int32_t y = 0; y < texels->height && status == BLITREF_OK; y++) {
        status = find_row_runs(row_of(texels, y), texels->width, &list, err);
        surface->first_run[y + 1] = (uint32_t)list.count;
    }
    surface->runs = list.runs;
    surface->opaque = list.count == (size_t)texels->height;
    for (size_t i = 0; i < list.count; i++)
        surface->opaque &=
            list.runs[i].kind == BLITREF_RUN_OPAQUE && list.runs[i].end - list.runs[i].start == texels->width;
    return status;
}

void blitref_surface_free(blitref_surface *surface) {
    free(surface->allocation);
    free(surface->runs);
    free(surface->first_run);
}
