#include "verify/check/display.h"

#include "base/image.h"

#include <stdlib.h>
#include <string.h>

void blitref_display_reset(blitref_display *display) {
    display->altered = display->flip_x = display->flip_y = display->curved = display->in_light = false;
    display->coarseness = 0;
    display->clears_otherwise = false;
    for (uint8_t channel = 0; channel < 3; channel++)
        display->sources[channel] = channel;
}

static void measure_grid(const blitref_shown curve[256], uint8_t off_grid[256]) {
    memset(off_grid, 255, 256);
    for (int32_t level = 0; level < 256; level++)
        off_grid[curve[level].low] = off_grid[curve[level].usual] = off_grid[curve[level].high] = 0;
    for (int32_t level = 1; level < 256; level++)
        off_grid[level] = (uint8_t)blitref_min(off_grid[level], off_grid[level - 1] + 1);
    for (int32_t level = 254; level >= 0; level--)
        off_grid[level] = (uint8_t)blitref_min(off_grid[level], off_grid[level + 1] + 1);
}

void blitref_display_bend(blitref_display *display, blitref_shown curves[3][256], bool sparse) {
    for (size_t channel = 0; channel < 3; channel++) {
        const blitref_shown *next = curves[channel];
        blitref_shown *curve = display->curves[channel];
        for (size_t level = 0; level < 256; level++) {
            const blitref_shown old = curve[level];
            curve[level] = display->curved ? (blitref_shown){next[old.low].low, next[old.usual].usual,
                                                             next[old.high].high}
                                           : next[level];
        }
        if (sparse)
            measure_grid(curve, display->off_grid[channel]);
        else
            memset(display->off_grid[channel], 0, 256);
    }
    display->curved = true;
}

blitref_box blitref_display_box(const blitref_display *display, const blitref_draw_list *list,
                                blitref_box box) {
    if (display->flip_x)
        box.x = list->width - box.x - box.width;
    if (display->flip_y)
        box.y = list->height - box.y - box.height;
    return box;
}

static void swap_pixels(uint8_t *a, uint8_t *b) {
    uint8_t held[4];
    memcpy(held, a, 4);
    memcpy(a, b, 4);
    memcpy(b, held, 4);
}

static uint8_t show_channel(const blitref_display *display, const uint8_t drawn[3], size_t channel) {
    const uint8_t source = display->sources[channel];
    return display->curved ? display->curves[source][drawn[source]].usual : drawn[source];
}

void blitref_display_show(const blitref_display *display, const blitref_image *image) {
    if (!display->altered)
        return;
    for (int32_t y = 0; y < image->height; y++) {
        uint8_t *row = blitref_image_at(image, 0, y);
        for (int32_t x = 0; display->flip_y && y < image->height / 2 && x < image->width; x++)
            swap_pixels(row + 4 * x, blitref_image_at(image, x, image->height - 1 - y));
        for (int32_t x = 0; display->flip_x && x < image->width / 2; x++)
            swap_pixels(row + 4 * x, row + 4 * (image->width - 1 - x));
        for (int32_t x = 0; x < image->width; x++) {
            const blitref_color color = blitref_pixel_read(row + 4 * x, image->format);
            const uint8_t drawn[3] = {color.r, color.g, color.b};
            blitref_pixel_write(row + 4 * x, image->format,
                                (blitref_color){show_channel(display, drawn, 0),
                                                show_channel(display, drawn, 1),
                                                show_channel(display, drawn, 2), color.a});
        }
    }
}

blitref_range blitref_display_range(const blitref_display *display, blitref_range drawn) {
    blitref_range shown = drawn;
    for (int32_t channel = 0; channel < 3; channel++) {
        const uint8_t source = display->sources[channel];
        const float low = drawn.low[source];
        const float high = drawn.high[source];
        shown.low[channel] = display->curved ? (float)display->curves[source][(int32_t)low].low : low;
        shown.high[channel] = display->curved ? (float)display->curves[source][(int32_t)high].high : high;
    }
    return shown;
}

blitref_miss blitref_display_miss(const blitref_display *display, const blitref_bounds *bounds,
                                  blitref_color shown) {
    const blitref_lanes seen = blitref_lanes_of(shown);
    blitref_miss nearest = {.levels = INT32_MAX};
    for (int32_t i = 0; i < bounds->count; i++) {
        const blitref_range range =
            display->altered ? blitref_display_range(display, bounds->ranges[i]) : bounds->ranges[i];
        const int32_t levels = blitref_range_miss(range, shown);
        if (levels < nearest.levels)
            nearest = (blitref_miss){levels, blitref_lanes_abs(seen - (range.low + range.high) * 0.5F)};
    }
    const uint8_t levels[3] = {shown.r, shown.g, shown.b};
    for (size_t channel = 0; display->curved && channel < 3; channel++)
        nearest.levels =
            blitref_max(nearest.levels, display->off_grid[display->sources[channel]][levels[channel]]);
    return nearest;
}
