/* A summed-area table, which gives the sum of any box at once; and from that of a picture's brightness, the
 * picture's long straight edges. */
#ifndef BLITREF_VERIFY_FRAMING_SUMMED_AREA_H
#define BLITREF_VERIFY_FRAMING_SUMMED_AREA_H

#include "base/box.h"
#include "base/image.h"

enum { BLITREF_MAX_EDGES = 14 };

typedef struct blitref_summed_area {
    int32_t width, height;
    uint32_t *sums; /* one more each way; they wrap around, which a difference undoes. Release with free() */
} blitref_summed_area;

blitref_status blitref_summed_area_create(int32_t width, int32_t height, blitref_summed_area *table,
                                          blitref_error *err);

/* Rows are put in from the top: write a row's values here, then call blitref_summed_area_add_row. */
static inline uint32_t *blitref_summed_area_row(const blitref_summed_area *table, int32_t y) {
    return table->sums + (size_t)(y + 1) * (size_t)(table->width + 1) + 1;
}
void blitref_summed_area_add_row(const blitref_summed_area *table, int32_t y);

/* Makes the table and fills it. */
blitref_status blitref_summed_brightness(blitref_summed_area *table, const blitref_image *image,
                                         blitref_error *err);

/* Of the pixels from (left, top) to before (right, bottom). */
static inline uint32_t blitref_area_sum(const blitref_summed_area *table, int32_t left, int32_t top,
                                        int32_t right, int32_t bottom) {
    const uint32_t *above = table->sums + (ptrdiff_t)top * (table->width + 1);
    const uint32_t *below = table->sums + (ptrdiff_t)bottom * (table->width + 1);
    return below[right] - below[left] - above[right] + above[left];
}

/* The box may leave the table. */
static inline uint32_t blitref_box_sum(const blitref_summed_area *table, blitref_box box) {
    box = blitref_box_intersect(box, (blitref_box){0, 0, table->width, table->height});
    return blitref_area_sum(table, box.x, box.y, box.x + box.width, box.y + box.height);
}

/* The mean, for edges that lie between pixels' edges, inside the picture. */
float blitref_area_mean(const blitref_summed_area *table, float left, float top, float right, float bottom);

/* Places along one axis: the picture's two ends, then its longest straight edges across that axis. */
typedef struct blitref_edges {
    int32_t at[BLITREF_MAX_EDGES];
    size_t count;
} blitref_edges;

/* A step of `noise` levels or less is no edge. */
blitref_edges blitref_find_edges(const blitref_summed_area *table, bool vertical, int32_t noise);

/* Whether the brightness steps across that line, along at least half of it from `from` to `to`. The picture's
 * own ends count as edges. */
bool blitref_is_edge(const blitref_summed_area *table, bool vertical, int32_t at, int32_t from, int32_t to);

#endif
