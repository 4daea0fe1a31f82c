/* The work that has a vector form, chosen at run time. */
#ifndef BLITREF_RASTER_KERNELS_H
#define BLITREF_RASTER_KERNELS_H

#include "raster/plan.h"

enum {
    BLITREF_WIDEST_VECTOR = 16, /* pixels */
    BLITREF_MOST_TILE_ROWS = 64,
    BLITREF_SCRATCH_ROWS = 11,
};

/* A part of the canvas that one thread is drawing. */
typedef struct blitref_tile {
    blitref_box box;       /* on the canvas */
    blitref_image image;   /* its pixels, RGBA or BGRA, with a stride that is not 0 */
    float *depth;          /* in packed rows, if the plan uses depth */
    uint32_t *scratch;     /* BLITREF_SCRATCH_ROWS rows, aligned for vectors */
    size_t scratch_stride; /* at least a vector more than the box is wide */
} blitref_tile;

typedef struct blitref_kernels {
    /* Draws an item whose route is not PLAIN, within `box`, which lies in both its box and the tile's. */
    void (*draw)(const blitref_draw_list *list, const blitref_item *item, const blitref_tile *tile,
                 blitref_box box);
    void (*fill)(const blitref_image *image, blitref_color color);
    /* blitref_image_convert, from RGBA to RGB or back. */
    void (*convert)(const blitref_image *to, const blitref_image *from);
} blitref_kernels;

/* `cpu` is available and not AUTO. For SCALAR, `draw` is NULL. */
const blitref_kernels *blitref_kernels_for(blitref_cpu cpu);

extern const blitref_kernels blitref_kernels_sse2, blitref_kernels_avx2, blitref_kernels_avx512,
    blitref_kernels_neon;

#endif
