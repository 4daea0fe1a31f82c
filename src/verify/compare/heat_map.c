#include "verify/compare/compare.h"

#include <math.h>
#include <string.h>

enum { STRIPE_WIDTH = 4, STRIPE_LEVELS = 32, BRIGHTEST_GREY = 255 / 4 + STRIPE_LEVELS };

/* Brightness rises with the error, so the map reads without colour vision too. */
static void fill_ramp(int32_t tolerance, blitref_color ramp[256]) {
    static const blitref_color tolerated = {24, 56, 120, 255};
    static const double stops[][3] = {{128, 48, 208}, {160, 48, 192}, {208, 56, 152}, {240, 88, 96},
                                      {255, 136, 32}, {255, 184, 24}, {255, 228, 72}, {255, 255, 200}};
    const size_t last = BLITREF_COUNT(stops) - 1;
    for (int32_t error = 1; error < 256; error++) {
        const double place = fmin(log2(error), (double)last);
        const size_t from = (size_t)place, to = from < last ? from + 1 : last;
        uint8_t rgb[3];
        for (size_t c = 0; c < 3; c++)
            rgb[c] =
                (uint8_t)lround(stops[from][c] + (stops[to][c] - stops[from][c]) * (place - (double)from));
        ramp[error] = error <= tolerance ? tolerated : (blitref_color){rgb[0], rgb[1], rgb[2], 255};
    }
}

static void paint_backdrop(const blitref_comparison *comparison, const blitref_image *map) {
    const blitref_image *reference = comparison->low;
    for (int32_t y = 0; y < map->height; y++) {
        for (int32_t x = 0; x < map->width; x++) {
            const blitref_color color = blitref_image_read(reference, x, y);
            const bool striped = (x + y) / STRIPE_WIDTH % 2 && !blitref_scope_sees(comparison->scope, x, y);
            const uint8_t grey =
                (uint8_t)((color.r + 2 * color.g + color.b) / 16 + (striped ? STRIPE_LEVELS : 0));
            blitref_pixel_write(blitref_image_at(map, x, y), BLITREF_RGBA,
                                (blitref_color){grey, grey, grey, 255});
        }
    }
}

static void paint_errors(const blitref_comparison *comparison, const blitref_error_row *row,
                         const blitref_image *map) {
    blitref_color ramp[256];
    fill_ramp(comparison->scope->tolerance, ramp);
    const blitref_box box = comparison->scope->box;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        if (!blitref_error_row_fill(comparison, y, row))
            continue;
        for (int32_t x = 0; x < box.width; x++)
            if (row->worst[x])
                blitref_pixel_write(blitref_image_at(map, box.x + x, y), BLITREF_RGBA, ramp[row->worst[x]]);
    }
}

blitref_status blitref_comparison_heat_map(const blitref_comparison *comparison, blitref_image *map,
                                           blitref_error *err) {
    const blitref_scope *scope = comparison->scope;
    blitref_error_row row;
    BLITREF_TRY(blitref_error_row_create(scope, &row, err));
    const blitref_status status = blitref_image_create(scope->width, scope->height, BLITREF_RGBA, map, err);
    if (status == BLITREF_OK) {
        paint_backdrop(comparison, map);
        paint_errors(comparison, &row, map);
    }
    blitref_error_row_free(&row);
    return status;
}

blitref_status blitref_heat_map(const blitref_image *reference, const blitref_image *capture,
                                const blitref_compare_options *options, blitref_image *map,
                                blitref_error *err) {
    *map = (blitref_image){0};
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_for_pair(reference, capture, options, &scope, err));
    const blitref_status status =
        blitref_comparison_heat_map(&(blitref_comparison){&scope, reference, reference, capture}, map, err);
    blitref_scope_free(&scope);
    return status;
}

bool blitref_is_heat_map(const blitref_image *image) {
    blitref_color ramp[256], tolerated[256];
    fill_ramp(0, ramp);
    fill_ramp(1, tolerated);
    ramp[0] = tolerated[1];
    bool marked = false;
    for (int32_t y = 0; y < image->height; y++) {
        for (int32_t x = 0; x < image->width; x++) {
            const blitref_color color = blitref_image_read(image, x, y);
            if (color.r == color.g && color.g == color.b && color.r <= BRIGHTEST_GREY && color.a == 255)
                continue;
            size_t error = 0;
            while (error < BLITREF_COUNT(ramp) && memcmp(&ramp[error], &color, sizeof color) != 0)
                error++;
            if (error == BLITREF_COUNT(ramp))
                return false;
            marked = true;
        }
    }
    return marked;
}
