/* Plain bars across the screen. They are no sprites, but what is drawn on one cannot be confirmed without it.
 */
#include "verify/locate/fit.h"
#include "verify/locate/search.h"

enum { THINNEST = 4 };

typedef struct line {
    blitref_color color; /* of most of its pixels, if any is */
    bool mostly, wholly;
} line;

static blitref_box lines_box(const blitref_image *screen, bool rows, int32_t first, int32_t count) {
    return rows ? (blitref_box){0, first, screen->width, count}
                : (blitref_box){first, 0, count, screen->height};
}

static line read_line(const blitref_image *screen, bool rows, int32_t at) {
    const int32_t length = rows ? screen->width : screen->height;
    blitref_color leader = {0};
    int32_t lead = 0, count = 0;
    for (int32_t i = 0; i < length; i++) {
        const blitref_color color = blitref_image_read(screen, rows ? i : at, rows ? at : i);
        leader = lead ? leader : color;
        lead += blitref_color_equal(color, leader) ? 1 : -1;
    }
    for (int32_t i = 0; i < length; i++)
        count += blitref_color_equal(blitref_image_read(screen, rows ? i : at, rows ? at : i), leader);
    return (line){leader, 3 * count > length, 10 * count > 9 * length};
}

static bool try_bar(blitref_sprite_search *search, blitref_box box, blitref_color color) {
    blitref_composite *composite = &search->composite;
    if (blitref_box_sum(&search->remainder.wrong, box) <= blitref_box_area(box) / 2)
        return false;
    const blitref_instance bar = {{.width = box.width,
                                   .height = box.height,
                                   .transform = {.xx = 1, .yy = 1, .x = box.x, .y = box.y},
                                   .color = color},
                                  .size = {box.width, box.height}};
    blitref_instance_fit fit =
        blitref_instance_fit_start(composite, &(blitref_insertion){bar, composite->count}, 0);
    blitref_fit_depth(&fit);
    if (2 * fit.cost >= blitref_composite_cost(composite, NULL, &fit.sampling))
        return false;
    blitref_composite_insert(composite, fit.best.depth, &bar);
    return true;
}

/* A bar starts and ends with a line that is all of its colour, or at the screen's edge. */
bool blitref_fit_bars(blitref_sprite_search *search) {
    const blitref_image *screen = &search->composite.screenshot;
    for (int32_t rows = 0; rows < 2; rows++) {
        const int32_t count = rows ? screen->height : screen->width;
        for (int32_t first = 0, last = 0; first < count; first = ++last) {
            const line start = read_line(screen, rows, first);
            if (!start.wholly && !(start.mostly && first == 0))
                continue;
            for (int32_t at = first + 1; at < count; at++) {
                const line next = read_line(screen, rows, at);
                if (!next.mostly || !blitref_color_equal(next.color, start.color))
                    break;
                last = next.wholly || (start.wholly && at + 1 == count) ? at : last;
            }
            if (last - first + 1 >= THINNEST &&
                try_bar(search, lines_box(screen, rows, first, last - first + 1), start.color))
                return true;
        }
    }
    return false;
}
