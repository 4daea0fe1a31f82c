#include "raster/surface.h"

#include "base/image.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_TEXELS = 16 }; /* a cache line, and the widest vector */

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
        if (y >= 0 && y < texels->height && first <= last)
            surface->extents[y] = (blitref_extent){(uint16_t)blitref_max(first, 0), (uint16_t)(last + 1)};
        const int32_t low[4] = {first, y, first + y, first - y}, high[4] = {last, y, last + y, last - y};
        for (size_t i = 0; i < 4 && first <= last; i++) {
            surface->hull_low[i] = blitref_min(surface->hull_low[i], low[i]);
            surface->hull_high[i] = blitref_max(surface->hull_high[i], high[i]);
        }
    }
}

enum { BYTE_TEXELS = 8 * BLITREF_MARK_TEXELS };

/* Sets one byte of each map, from at most BYTE_TEXELS. */
static inline void mark_texels(blitref_surface *surface, const blitref_color *texels, int32_t count,
                               size_t at) {
    uint32_t any = 0, all = UINT32_MAX, word;
    for (int32_t i = 0; i < count; i++) {
        memcpy(&word, texels + i, sizeof word);
        any |= word;
        all &= word;
    }
    blitref_color some, every;
    memcpy(&some, &any, sizeof some);
    memcpy(&every, &all, sizeof every);
    const bool uniform = some.a == every.a;
    uint32_t shown = uniform && some.a ? 255 : 0, sheer = uniform && some.a != 255 ? 255 : 0,
             between = (uint8_t)(some.a + 1) >> 1;
    for (int32_t i = 0; i < count && !uniform; i++) {
        const uint32_t bit = 1U << i / BLITREF_MARK_TEXELS;
        shown |= texels[i].a != 0 ? bit : 0;
        sheer |= texels[i].a != 255 ? bit : 0;
        between |= (uint8_t)(texels[i].a + 1) >> 1;
    }
    surface->shown[at] = (uint8_t)shown;
    surface->sheer[at] = (uint8_t)sheer;
    surface->opaque &= !sheer;
    surface->cutout &= !between;
}

static void judge_maps(blitref_surface *surface) {
    int64_t bytes = 0, clear_halves = 0, opaque = 0;
    for (int32_t y = 0; y < surface->plane.height; y++) {
        const blitref_extent extent = surface->extents[y];
        const size_t map = (size_t)y * surface->map_stride;
        for (size_t at = map + extent.start / BYTE_TEXELS + 1; at < map + extent.end / BYTE_TEXELS;
             at++, bytes++) {
            clear_halves += !(surface->shown[at] & 15) + !(surface->shown[at] >> 4);
            opaque += !surface->sheer[at];
        }
    }
    surface->sparse = 4 * clear_halves > bytes;
    surface->solid = 4 * opaque > bytes;
}

blitref_status blitref_surface_finish(blitref_surface *surface, const blitref_image *texels,
                                      blitref_border border, blitref_error *err) {
    const size_t height = (size_t)texels->height;
    surface->map_stride = (size_t)(texels->width + BYTE_TEXELS - 1) / BYTE_TEXELS;
    surface->shown = calloc(2 * height * surface->map_stride + sizeof(uint64_t), 1);
    surface->extents = calloc(height, sizeof *surface->extents);
    if (!surface->shown || !surface->extents)
        return blitref_fail_memory(err);
    surface->sheer = surface->shown + height * surface->map_stride;
    surface->opaque = surface->cutout = true;
    fill_border(texels, border);
    find_hull(surface, texels);
    for (int32_t y = 0; y < texels->height; y++) {
        size_t at = (size_t)y * surface->map_stride;
        int32_t x = 0;
        for (; x + BYTE_TEXELS <= texels->width; x += BYTE_TEXELS)
            mark_texels(surface, row_of(texels, y) + x, BYTE_TEXELS, at++);
        if (x < texels->width)
            mark_texels(surface, row_of(texels, y) + x, texels->width - x, at);
    }
    judge_maps(surface);
    return BLITREF_OK;
}

blitref_status blitref_surface_copy(const blitref_image *from, blitref_border border,
                                    blitref_surface *surface, blitref_image *view, blitref_error *err) {
    BLITREF_TRY(blitref_surface_create(from->width, from->height, surface, view, err));
    blitref_image_convert(view, from);
    return blitref_surface_finish(surface, view, border, err);
}

bool blitref_row_opaque(const blitref_surface *surface, int32_t y, int32_t start, int32_t end) {
    const blitref_color *row = surface->plane.origin + y * surface->plane.stride;
    const uint8_t *sheer = surface->sheer + (size_t)y * surface->map_stride;
    for (int32_t x = start; x < end; x++) {
        if (!sheer[x / BYTE_TEXELS])
            x |= BYTE_TEXELS - 1;
        else if (row[x].a != 255)
            return false;
    }
    return true;
}

void blitref_surface_free(blitref_surface *surface) {
    free(surface->allocation);
    free(surface->shown);
    free(surface->extents);
}
