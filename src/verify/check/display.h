/* What a mistaken port does to the whole frame: how it blends, and how it shows what it drew. */
#ifndef BLITREF_VERIFY_CHECK_DISPLAY_H
#define BLITREF_VERIFY_CHECK_DISPLAY_H

#include "base/box.h"
#include "raster/bounds/bounds.h"

/* What one drawn level may be shown as. */
typedef struct blitref_shown {
    uint8_t low, usual, high;
} blitref_shown;

typedef struct blitref_display {
    bool altered; /* false: the frame is shown as drawn */
    bool flip_x, flip_y;
    uint8_t sources[3]; /* the drawn channel that each shown one takes */
    bool curved;        /* the two tables are set */
    blitref_shown curves[3][256];
    uint8_t off_grid[3][256]; /* how far a shown level is from any that can occur */
    bool in_light;
    blitref_light light;
    float coarseness;
    bool clears_otherwise;
    blitref_color background; /* in that case */
} blitref_display;

void blitref_display_reset(blitref_display *display);

/* Puts `curves` after those that are there. With `sparse`, only the levels that they list can occur. */
void blitref_display_bend(blitref_display *display, blitref_shown curves[3][256], bool sparse);

/* From the canvas to the shown frame, and back. */
blitref_box blitref_display_box(const blitref_display *display, const blitref_draw_list *list,
                                blitref_box box);

/* In place, for an image of four bytes a pixel that holds blitref_display_box of some part of the frame. */
void blitref_display_show(const blitref_display *display, const blitref_image *image);

blitref_range blitref_display_range(const blitref_display *display, blitref_range drawn);

/* How a shown colour lies to a drawn pixel's bounds. */
typedef struct blitref_miss {
    int32_t levels;            /* outside them, in the worst channel */
    blitref_lanes from_middle; /* of the nearest reading, in each channel */
} blitref_miss;

blitref_miss blitref_display_miss(const blitref_display *display, const blitref_bounds *bounds,
                                  blitref_color shown);

/* By how many levels a colour lies outside a range, in its worst channel. Alpha does not count. */
static inline int32_t blitref_range_miss(blitref_range range, blitref_color color) {
    const blitref_lanes seen = blitref_lanes_of(color);
    const blitref_whole_lanes outside =
        __builtin_convertvector(blitref_lanes_max(range.low - seen, seen - range.high), blitref_whole_lanes);
    return blitref_max(blitref_max(outside[0], outside[1]), blitref_max(outside[2], 0));
}

#endif
