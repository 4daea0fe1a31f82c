/* A screen in small: the mean brightness of each cell of 4x4 pixels, and the mean brightness and colour of
 * each block of 2x2 cells. Scaling leaves such means almost as they were, and most of an encoder's noise
 * cancels in them. So any capture can be held against any drawing through their thumbnails. */
#ifndef BLITREF_VERIFY_FRAMING_THUMBNAIL_H
#define BLITREF_VERIFY_FRAMING_THUMBNAIL_H

#include "base/image.h"
#include "formats/source/reader.h"

enum { BLITREF_CELL = 4, BLITREF_BLOCK = 2 * BLITREF_CELL };

/* A thumbnail is `bytes` long: the cells' Y', then the blocks' Y', Cb and Cr, all in full range. */
typedef struct blitref_thumbnail_layout {
    int32_t width, height; /* of the screen */
    int32_t columns, rows; /* of cells */
    int32_t block_columns, block_rows;
    size_t cells, blocks, bytes;
    int32_t matrix; /* as in blitref_source_info */
} blitref_thumbnail_layout;

/* A matrix of 0 is BT.601. */
blitref_thumbnail_layout blitref_thumbnail_layout_of(int32_t width, int32_t height, int32_t matrix);

/* Where the blocks' Y' (0), Cb (1) or Cr (2) starts. */
static inline size_t blitref_block_plane(const blitref_thumbnail_layout *layout, int32_t channel) {
    return layout->cells + (size_t)channel * layout->blocks;
}

enum { BLITREF_BLOCK_SAMPLES = 7 };

/* Where a block's three samples and its four cells are. On the screen's edge a cell may be listed twice. */
static inline void blitref_block_samples(const blitref_thumbnail_layout *layout, int32_t column, int32_t row,
                                         size_t samples[BLITREF_BLOCK_SAMPLES]) {
    for (int32_t i = 0; i < BLITREF_BLOCK_SAMPLES; i++)
        samples[i] = i < 3 ? blitref_block_plane(layout, i) + (size_t)(row * layout->block_columns + column)
                           : (size_t)(blitref_min(2 * row + (i - 3) / 2, layout->rows - 1) * layout->columns +
                                      blitref_min(2 * column + (i - 3) % 2, layout->columns - 1));
}

/* Of the screen that fills `viewport`, at whatever size. */
blitref_status blitref_thumbnail_of_image(const blitref_thumbnail_layout *layout, const blitref_image *image,
                                          blitref_box viewport, uint8_t *thumbnail, blitref_error *err);

/* Brings the thumbnail of an image of the screen's size up to date, after a change inside `box`. */
blitref_status blitref_thumbnail_update(const blitref_thumbnail_layout *layout, const blitref_image *image,
                                        blitref_box box, uint8_t *thumbnail, blitref_error *err);

/* As blitref_thumbnail_of_image, for a frame whose planes have the layout's matrix. */
blitref_status blitref_thumbnail_of_planes(const blitref_thumbnail_layout *layout,
                                           const blitref_stored_frame *frame, blitref_box viewport,
                                           uint8_t *thumbnail, blitref_error *err);

/* How well the brightness of two thumbnails goes together, whatever their levels: up to 1, and 0 if either is
 * flat. */
double blitref_thumbnail_correlation(const blitref_thumbnail_layout *layout, const uint8_t *a,
                                     const uint8_t *b);

/* Whether the blocks are of one colour, give or take `noise` levels. */
bool blitref_thumbnail_flat(const blitref_thumbnail_layout *layout, const uint8_t *thumbnail, int32_t noise);

#endif
