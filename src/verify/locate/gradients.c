#include "verify/locate/gradients.h"

#include "blitref/draw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The coarsest level has at least this many windows: about 12 across. */
enum { FEWEST_WINDOWS = 144, NEARLY_CLEAR = 10 };

/* What lies behind a sprite is not known. It is taken for this brightness, give or take the second. */
static const double likely_backdrop = 96, backdrop_doubt = 60;

/* A weaker gradient could be rounding. */
static const double least_strength = 1.5;

/* Between two columns or rows of a table, with the weight of each. */
typedef struct place {
    ptrdiff_t offset;
    uint32_t first, second;
} place;

static inline place place_within(double at, int32_t size, int32_t bits, ptrdiff_t pitch) {
    const double end = size << bits, scaled = at * (1 << bits) + 0.5;
    const int32_t fixed = (int32_t)(scaled < 0 ? 0 : scaled > end ? end : scaled);
    const int32_t whole = blitref_min(fixed >> bits, size - 1), fraction = fixed - (whole << bits);
    return (place){whole * pitch, (uint32_t)((1 << bits) - fraction), (uint32_t)fraction};
}

static inline uint32_t sum_up_to(const blitref_summed_area *table, place x, place y) {
    const uint32_t *above = table->sums + y.offset + x.offset, *below = above + table->width + 1;
    return (above[0] * x.first + above[1] * x.second) * y.first +
           (below[0] * x.first + below[1] * x.second) * y.second;
}

/* The usual case: the window lies on whole pixels, inside the table. */
static inline blitref_edge_slope whole_gradient(const blitref_summed_area *table, int32_t x, int32_t y,
                                                int32_t reach) {
    const ptrdiff_t pitch = table->width + 1, down = reach * pitch;
    const uint32_t *s = table->sums + y * pitch + x;
    const uint32_t across = s[down + reach] - s[-down - reach], up = s[down - reach] - s[reach - down];
    const double share = 0.5 / ((double)reach * reach * BLITREF_QUARTERS);
    return (blitref_edge_slope){(int32_t)(across + up - 2 * (s[down] - s[-down])) * share,
                                (int32_t)(across - up - 2 * (s[reach] - s[-reach])) * share};
}

/* The sums wrap around. Places have so few bits of fraction that the gradient itself does not. */
blitref_edge_slope blitref_gradient_at(const blitref_summed_area *table, double x, double y, double reach_x,
                                       double reach_y) {
    if (reach_x == reach_y && x >= reach_x && y >= reach_x && x + reach_x <= table->width &&
        y + reach_x <= table->height && x == (int32_t)x && y == (int32_t)y && reach_x == (int32_t)reach_x)
        return whole_gradient(table, (int32_t)x, (int32_t)y, (int32_t)reach_x);
    const uint32_t reach = (uint32_t)(reach_x > reach_y ? reach_x : reach_y) | 1;
    const int32_t bits = blitref_max(__builtin_clz(reach) - 23, 0), width = table->width,
                  height = table->height;
    const place left = place_within(x - reach_x, width, bits, 1), middle = place_within(x, width, bits, 1),
                right = place_within(x + reach_x, width, bits, 1);
    const place top = place_within(y - reach_y, height, bits, width + 1),
                center = place_within(y, height, bits, width + 1),
                bottom = place_within(y + reach_y, height, bits, width + 1);
    const uint32_t a = sum_up_to(table, left, top), b = sum_up_to(table, right, top),
                   c = sum_up_to(table, left, bottom), d = sum_up_to(table, right, bottom);
    const double share = 0.5 / (reach_x * reach_y * (BLITREF_QUARTERS << 2 * bits));
    return (blitref_edge_slope){
        (int32_t)(d - b + c - a - 2 * (sum_up_to(table, middle, bottom) - sum_up_to(table, middle, top))) *
            share,
        (int32_t)(d - c + b - a - 2 * (sum_up_to(table, right, center) - sum_up_to(table, left, center))) *
            share};
}

typedef struct sprite_tables {
    blitref_summed_area brightness, alpha; /* the brightness is multiplied by alpha */
} sprite_tables;

/* Drawing the sprite on black and on white leaves its key and its palette to the renderer. */
static blitref_status fill_tables(const blitref_texture *texture, const sprite_tables *tables,
                                  const blitref_image *image, blitref_error *err) {
    blitref_quad quad = {.texture = texture, .transform = {.xx = 1, .yy = 1}, .color = {255, 255, 255, 255}};
    blitref_draw_list list = {image->width, image->height, .quads = &quad, .count = 1};
    const blitref_draw_options options = {.engine.threads = 1};
    BLITREF_TRY(blitref_draw(&list, image, &options, err));
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++)
            blitref_summed_area_row(&tables->brightness, y)[x] =
                blitref_luma_quarters(blitref_image_at(image, x, y));
    list.background = quad.color;
    BLITREF_TRY(blitref_draw(&list, image, &options, err));
    for (int32_t y = 0; y < image->height; y++) {
        const uint32_t *on_black = blitref_summed_area_row(&tables->brightness, y);
        uint32_t *alpha = blitref_summed_area_row(&tables->alpha, y);
        for (int32_t x = 0; x < image->width; x++)
            alpha[x] =
                255 * BLITREF_QUARTERS + on_black[x] - blitref_luma_quarters(blitref_image_at(image, x, y));
        blitref_summed_area_add_row(&tables->brightness, y);
        blitref_summed_area_add_row(&tables->alpha, y);
    }
    return BLITREF_OK;
}

static blitref_box visible_box(const blitref_summed_area *alpha) {
    blitref_box box = {0};
    for (int32_t y = 0; y < alpha->height; y++)
        for (int32_t x = 0; x < alpha->width; x++)
            if (blitref_box_sum(alpha, (blitref_box){x, y, 1, 1}) >= NEARLY_CLEAR * BLITREF_QUARTERS)
                box = blitref_box_union(box, (blitref_box){x, y, 1, 1});
    return box;
}

static void keep_stronger(blitref_sprite_point *best, int32_t u, int32_t v, blitref_edge_slope g,
                          double doubt) {
    const double length = sqrt(g.x * g.x + g.y * g.y);
    const double worth = (length - doubt) / (1 + doubt / 4);
    if (length - doubt >= least_strength && worth > best->worth)
        *best = (blitref_sprite_point){
            (float)u, (float)v, (float)(g.x / length), (float)(g.y / length), (float)length, (float)worth};
}

/* For each signal, the strongest point of one cell. Windows are `step` apart. */
static void search_cell(const sprite_tables *tables, blitref_box cell, int32_t reach, int32_t step,
                        blitref_sprite_point best[BLITREF_SIGNALS]) {
    for (int32_t v = cell.y; v < cell.y + cell.height; v += step)
        for (int32_t u = cell.x; u < cell.x + cell.width; u += step) {
            const blitref_edge_slope own = blitref_gradient_at(&tables->brightness, u, v, reach, reach),
                                     alpha = blitref_gradient_at(&tables->alpha, u, v, reach, reach);
            const double behind = likely_backdrop / 255;
            const blitref_edge_slope seen = {own.x - behind * alpha.x, own.y - behind * alpha.y};
            const double doubt = backdrop_doubt / 255 * sqrt(alpha.x * alpha.x + alpha.y * alpha.y);
            keep_stronger(&best[BLITREF_SIGNAL_BRIGHTNESS], u, v, seen, doubt);
            keep_stronger(&best[BLITREF_SIGNAL_ADDED], u, v, own, 0);
            keep_stronger(&best[BLITREF_SIGNAL_OUTLINE], u, v, alpha, 0);
        }
}

static int by_worth(const void *first, const void *second) {
    const blitref_sprite_point *a = first, *b = second;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    return a->v != b->v ? (a->v < b->v ? -1 : 1) : (a->u > b->u) - (a->u < b->u);
}

static blitref_status find_level(const sprite_tables *tables, int32_t level, blitref_sprite_points *points,
                                 blitref_error *err) {
    const int32_t reach = 1 << level, width = points->width + 1, height = points->height + 1;
    int32_t side = reach;
    while (((width + side - 1) / side) * ((height + side - 1) / side) > BLITREF_MAX_POINTS)
        side += reach;
    const size_t cells = (size_t)((width + side - 1) / side) * (size_t)((height + side - 1) / side);
    for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++)
        if (!(points->lists[signal][level].items = malloc(cells * sizeof(blitref_sprite_point))))
            return blitref_fail_memory(err);
    for (int32_t y = 0; y < height; y += side)
        for (int32_t x = 0; x < width; x += side) {
            blitref_sprite_point best[BLITREF_SIGNALS] = {{0}};
            const blitref_box cell =
                blitref_box_between(x, y, blitref_min(x + side, width), blitref_min(y + side, height));
            search_cell(tables, cell, reach, blitref_max(reach, side / 4), best);
            for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++) {
                blitref_point_list *list = &points->lists[signal][level];
                if (best[signal].worth > 0)
                    list->items[list->count++] = best[signal];
            }
        }
    for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++) {
        blitref_point_list *list = &points->lists[signal][level];
        qsort(list->items, (size_t)list->count, sizeof *list->items, by_worth);
    }
    return BLITREF_OK;
}

blitref_status blitref_sprite_points_find(const blitref_texture *texture, blitref_sprite_points *points,
                                          blitref_error *err) {
    const blitref_image *texels = &blitref_texture_describe(texture).picture->image;
    const int32_t width = texels->width, height = texels->height;
    *points = (blitref_sprite_points){width, height};
    for (int32_t next = 2;
         (width / next) * (height / next) >= FEWEST_WINDOWS && blitref_min(width, height) >= 3 * next &&
         points->coarsest + 3 < BLITREF_POINT_LEVELS;
         next *= 2)
        points->coarsest++;

    sprite_tables tables = {0};
    blitref_image image = {0};
    blitref_status status = blitref_image_create(width, height, BLITREF_RGBA, &image, err);
    if (status == BLITREF_OK)
        status = blitref_summed_area_create(width, height, &tables.brightness, err);
    if (status == BLITREF_OK)
        status = blitref_summed_area_create(width, height, &tables.alpha, err);
    if (status == BLITREF_OK)
        status = fill_tables(texture, &tables, &image, err);
    if (status == BLITREF_OK)
        points->visible = visible_box(&tables.alpha);
    /* Two more levels serve a sprite that is drawn smaller. */
    for (int32_t level = 0; status == BLITREF_OK && level <= points->coarsest + 2; level++)
        status = find_level(&tables, level, points, err);
    blitref_image_free(&image);
    free(tables.brightness.sums);
    free(tables.alpha.sums);
    return status;
}

void blitref_sprite_points_free(blitref_sprite_points *points) {
    for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++)
        for (int32_t level = 0; level < BLITREF_POINT_LEVELS; level++)
            free(points->lists[signal][level].items);
    *points = (blitref_sprite_points){0};
}
