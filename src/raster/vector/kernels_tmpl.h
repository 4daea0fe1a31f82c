/* The kernels of one instruction set, as KERNELS: a quad's rows, each sampled by its route and then
 * combined by its variant. */
#include "base/image.h"
#include "raster/arithmetic.h"
#include "raster/sample.h"
#include "raster/shader.h"
#include "raster/stages.h"
#include "raster/state.h"
#include "raster/visible.h"

#include <stdlib.h>

#include "raster/vector/channels_tmpl.h"

#include "raster/vector/combine_tmpl.h"
#include "raster/vector/sample_tmpl.h"

#include "raster/vector/direct_tmpl.h"
#include "raster/vector/stages_tmpl.h"

#include "raster/vector/batch_tmpl.h"
#include "raster/vector/taps_tmpl.h"

#include "raster/vector/light_tmpl.h"
#include "raster/vector/pieces_tmpl.h"

static const blitref_hull_sides all_visible = {0};

INLINE texel_rows sampled_rows(const blitref_item *item, const blitref_tile *tile) {
    return (texel_rows){
        (const blitref_color *)scratch_row(tile, ROW_TEXELS),
        (const blitref_color *)scratch_row(tile, item->drops_members ? ROW_UNKEYED : ROW_TEXELS)};
}

/* Samples row `y` into the scratch rows, and gives the pixels that they stand for. */
static blitref_span sample_row(const blitref_item *item, const blitref_tile *tile, upright *rows,
                               const blitref_hull_sides *sides, blitref_span within, int32_t y) {
    if (item->route == BLITREF_ROUTE_UPRIGHT) {
        sample_upright(rows, y);
        return within;
    }
    blitref_span span = blitref_covered_span(&item->placement, y);
    span = (blitref_span){blitref_max(span.start, within.start), blitref_min(span.end, within.end)};
    if (item->route == BLITREF_ROUTE_SOLID || span.end <= span.start)
        return span;
    span = blitref_visible_span(sides, y, span);
    sample_affine(item, &item->surface->plane, tile, y, span, scratch_row(tile, ROW_TEXELS));
    if (item->drops_members)
        sample_affine(item, &item->quad.texture->unkeyed->plane, tile, y, span,
                      scratch_row(tile, ROW_UNKEYED));
    return span;
}

/* Through the scratch rows. */
INLINE void draw_sampled(const blitref_item *item, const blitref_tile *tile, blitref_box box,
                         const combiner *c, variant v) {
    const texel_rows in = sampled_rows(item, tile);
    blitref_span within = {box.x, box.x + box.width};
    upright rows = {0};
    blitref_hull_sides sides = all_visible;
    if (item->route == BLITREF_ROUTE_SOLID) {
        fill_row((uint8_t *)scratch_row(tile, ROW_TEXELS), box.width + LANES, item->quad.color);
    } else if (item->route == BLITREF_ROUTE_UPRIGHT) {
        within = v.operation == ANY_BLEND ? within : blitref_visible_columns(item, box);
        if (within.end <= within.start)
            return;
        rows = start_upright(item, tile, box.y, within);
    } else if (item->route == BLITREF_ROUTE_AFFINE && v.operation != ANY_BLEND) {
        sides = blitref_visible_sides(item);
    }
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const blitref_span span = sample_row(item, tile, &rows, &sides, within, y);
        if (span.end > span.start && copies_opaque(v) && item->replaces)
            combine_row(canvas_at(tile, span.start, y), in.texels, in.texels, span.end - span.start, c,
                        (variant){COPY});
        else if (span.end > span.start)
            combine_row(canvas_at(tile, span.start, y), in.texels, in.unkeyed, span.end - span.start, c, v);
    }
}

/* A quad with no texture has its colour as its texels, and so nothing to be modulated by. */
INLINE blitref_color modulating_color(const blitref_item *item) {
    return item->surface ? item->quad.color : white;
}

INLINE void draw_variant(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                         blitref_box box, variant v) {
    combiner c;
    if (v.operation == ANY_BLEND)
        set_any_blend(&c, list, item, tile, window_of(&item->quad.state));
    set_canvas(&c, tile, modulating_color(item));
    if (item->route == BLITREF_ROUTE_DIRECT)
        draw_direct(item, tile, box, &c, v);
    else
        draw_sampled(item, tile, box, &c, v);
}

INLINE void draw_tuned(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                       blitref_box box, operation op, bool round) {
    const blitref_color color = modulating_color(item);
    if (blitref_color_rgb(color) != 0xffffff)
        draw_variant(list, item, tile, box, (variant){op, ALPHA_AND_TINT, round});
    else if (color.a != 255)
        draw_variant(list, item, tile, box, (variant){op, ALPHA_ONLY, round});
    else
        draw_variant(list, item, tile, box, (variant){op, UNMODULATED, round});
}

INLINE void draw_rounded(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                         blitref_box box, bool round) {
    if (item->kind == BLITREF_BLEND_OVER)
        draw_tuned(list, item, tile, box, OVER, round);
    else if (item->kind == BLITREF_BLEND_ADD)
        draw_tuned(list, item, tile, box, ADD, round);
    else
        draw_variant(list, item, tile, box, (variant){ANY_BLEND, ALPHA_AND_TINT, round});
}

/* Each row goes through the stages and the tests in scratch rows, and is then combined like any other. */
static void draw_staged(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                        blitref_box box) {
    const blitref_quad *quad = &item->quad;
    const bool round = list->arithmetic == BLITREF_ROUND;
    const combiner c = staged_combiner(list, item, tile);
    const blitref_span columns = {box.x, box.x + box.width};
    blitref_color *marked = (blitref_color *)scratch_row(tile, ROW_MARKED);
    upright rows =
        item->route == BLITREF_ROUTE_UPRIGHT ? start_upright(item, tile, box.y, columns) : (upright){0};
    if (item->route == BLITREF_ROUTE_SOLID)
        fill_row((uint8_t *)scratch_row(tile, ROW_TEXELS), box.width + LANES, white);
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const bool direct = item->route == BLITREF_ROUTE_DIRECT;
        const blitref_span span = direct ? columns : sample_row(item, tile, &rows, &all_visible, columns, y);
        const int32_t count = span.end - span.start;
        if (count <= 0)
            continue;
        const texel_rows in = direct ? direct_rows(item, box.x, y) : sampled_rows(item, tile);
        const blitref_color *sources =
            shade_row(quad, in.texels, NULL, (blitref_color *)scratch_row(tile, ROW_SHADED), count, round);
        float *depth = quad->state.depth_test ? depth_at(tile, span.start, y) : NULL;
        test_row(quad, in.texels, in.unkeyed, sources, depth, count, item->blend != BLITREF_BLEND_OTHER,
                 marked);
        blend_staged(item->blend, canvas_at(tile, span.start, y), sources, marked, count, &c, round);
    }
}

static void draw(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                 blitref_box box) {
    if (item->route == BLITREF_ROUTE_PIECES)
        draw_pieces(list, item, tile, box);
    else if (item->staged)
        draw_staged(list, item, tile, box);
    else if (list->arithmetic == BLITREF_ROUND)
        draw_rounded(list, item, tile, box, true);
    else
        draw_rounded(list, item, tile, box, false);
}

static void fill(const blitref_image *image, blitref_color color) {
    for (int32_t y = 0; y < image->height; y++)
        fill_row(blitref_image_at(image, 0, y), image->width, in_order_of(image, color));
}

static void pack_row(uint8_t *out, const uint8_t *in, int32_t width) {
    int32_t i = 0;
    for (; 3 * i + 4 * LANES <= 3 * width; i += LANES)
        store_rgb(out + 3 * i, load(in + 4 * i));
    for (; i < width; i += LANES) {
        uint8_t packed[4 * LANES];
        store_rgb(packed, load_some(in + 4 * i, width - i));
        memcpy(out + 3 * i, packed, 3 * (size_t)blitref_min(width - i, LANES));
    }
}

static void unpack_row(uint8_t *out, const uint8_t *in, int32_t width) {
    int32_t i = 0;
    for (; 3 * i + 4 * LANES <= 3 * width; i += LANES)
        store(out + 4 * i, load_rgb(in + 3 * i));
    for (; i < width; i += LANES) {
        uint8_t packed[4 * LANES] = {0};
        memcpy(packed, in + 3 * i, 3 * (size_t)blitref_min(width - i, LANES));
        store_some(out + 4 * i, load_rgb(packed), width - i);
    }
}

static void convert(const blitref_image *to, const blitref_image *from) {
    for (int32_t y = 0; y < to->height; y++)
        (to->format == BLITREF_RGB ? pack_row : unpack_row)(blitref_image_at(to, 0, y),
                                                            blitref_image_at(from, 0, y), to->width);
}

const blitref_kernels KERNELS = {draw, fill, convert};
