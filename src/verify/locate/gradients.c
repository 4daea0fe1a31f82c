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

blitref_status blitref_area_table_create(int32_t width, int32_t height, blitref_area_table *table,
                                         blitref_error *err) {
    *table = (blitref_area_table){calloc((size_t)(width + 1) * (size_t)(height + 1), sizeof(double)), width,
                                  height};
    return table->sums ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_area_table_sum_row(const blitref_area_table *table, int32_t y) {
    double *row = blitref_area_table_row(table, y), sum = 0;
    const double *above = row - (table->width + 1);
    for (int32_t x = 0; x < table->width; x++) {
        sum += row[x];
        row[x] = above[x] + sum;
    }
}

typedef struct place {
    int32_t whole;
    double fraction;
} place;

static inline place place_within(double at, int32_t size) {
    at = at < 0 ? 0 : at > size ? size : at;
    const int32_t whole = blitref_min((int32_t)at, size - 1);
    return (place){whole, at - whole};
}

static inline double sum_up_to(const blitref_area_table *table, place x, place y) {
    const double *above = table->sums + (size_t)y.whole * (size_t)(table->width + 1) + x.whole;
    const double *below = above + table->width + 1;
    const double upper = above[0] + (above[1] - above[0]) * x.fraction;
    return upper + (below[0] + (below[1] - below[0]) * x.fraction - upper) * y.fraction;
}

blitref_edge_slope blitref_gradient_at(const blitref_area_table *table, double x, double y, double reach_x,
                                       double reach_y) {
    const place left = place_within(x - reach_x, table->width), middle = place_within(x, table->width),
                right = place_within(x + reach_x, table->width);
    const place top = place_within(y - reach_y, table->height), center = place_within(y, table->height),
                bottom = place_within(y + reach_y, table->height);
    const double a = sum_up_to(table, left, top), b = sum_up_to(table, right, top),
                 c = sum_up_to(table, left, bottom), d = sum_up_to(table, right, bottom);
    const double share = 0.5 / (reach_x * reach_y);
    return (blitref_edge_slope){
        (d - b + c - a - 2 * (sum_up_to(table, middle, bottom) - sum_up_to(table, middle, top))) * share,
        (d - c + b - a - 2 * (sum_up_to(table, right, center) - sum_up_to(table, left, center))) * share};
}

typedef struct sprite_tables {
    blitref_area_table brightness, alpha; /* the brightness is multiplied by alpha */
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
            blitref_area_table_row(&tables->brightness, y)[x] =
                blitref_rgb_luma(blitref_image_at(image, x, y));
    list.background = quad.color;
    BLITREF_TRY(blitref_draw(&list, image, &options, err));
    for (int32_t y = 0; y < image->height; y++) {
        const double *on_black = blitref_area_table_row(&tables->brightness, y);
        double *alpha = blitref_area_table_row(&tables->alpha, y);
        for (int32_t x = 0; x < image->width; x++)
            alpha[x] = 255 + on_black[x] - blitref_rgb_luma(blitref_image_at(image, x, y));
        blitref_area_table_sum_row(&tables->brightness, y);
        blitref_area_table_sum_row(&tables->alpha, y);
    }
    return BLITREF_OK;
}

static blitref_box visible_box(const blitref_area_table *alpha) {
    blitref_box box = {0};
    for (int32_t y = 0; y < alpha->height; y++)
        for (int32_t x = 0; x < alpha->width; x++)
            if (blitref_table_sum(alpha, (blitref_box){x, y, 1, 1}) >= NEARLY_CLEAR)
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
        status = blitref_area_table_create(width, height, &tables.brightness, err);
    if (status == BLITREF_OK)
        status = blitref_area_table_create(width, height, &tables.alpha, err);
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
