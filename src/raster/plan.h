/* A draw list made ready to draw: checked, resolved, placed, and with a route chosen for each quad. */
#ifndef BLITREF_RASTER_PLAN_H
#define BLITREF_RASTER_PLAN_H

#include "raster/piece.h"
#include "raster/srgb.h"

/* How a quad's texels reach its pixels. */
typedef enum blitref_route {
    BLITREF_ROUTE_PLAIN,   /* one fragment at a time */
    BLITREF_ROUTE_SOLID,   /* no texture */
    BLITREF_ROUTE_DIRECT,  /* texel for pixel, along rows */
    BLITREF_ROUTE_UPRIGHT, /* u depends on x alone and v on y alone */
    BLITREF_ROUTE_AFFINE,
    BLITREF_ROUTE_SHRUNK, /* as AFFINE, with steps too long for a vector's lanes */
    BLITREF_ROUTE_PIECES, /* anything else: the pixels of its pieces, in batches */
} blitref_route;

typedef struct blitref_item {
    blitref_quad quad;           /* its state is resolved, and it has no mesh */
    blitref_placement placement; /* for PLAIN and PIECES, only the box */
    const blitref_piece *pieces; /* for those two */
    const blitref_box *piece_boxes;
    size_t piece_count;
    blitref_route route;
    /* The rest is for the routes other than PLAIN. */
    blitref_blend_kind blend;       /* OTHER also for `over` or `add` that treat alpha in their own way */
    blitref_blend_kind kind;        /* the same, but OTHER if it is staged or has an alpha test */
    const blitref_surface *surface; /* NULL for SOLID */
    const blitref_srgb_encoder *encoder; /* for PIECES into an sRGB target */
    bool staged;                         /* it has a depth test, or stages that do more than modulate */
    bool drops_members;                  /* key members must be left out, since alpha 0 would show */
    bool replaces;                       /* every covered pixel's result is its source colour */
} blitref_item;

/* Starts zeroed; can be filled again and again. */
typedef struct blitref_plan {
    blitref_draw_list list; /* without its quads */
    blitref_item *items;    /* one for each quad; not set where the box is empty */
    blitref_box *boxes;     /* outside its box an item changes nothing; apart, as every tile scans them */
    size_t count, item_capacity, box_capacity;
    blitref_piece *pieces;    /* of all items, in order */
    blitref_box *piece_boxes; /* within the area and the clip */
    size_t piece_count, piece_capacity, piece_box_capacity;
    blitref_srgb_encoder *encoder; /* made when first needed */
    bool uses_depth;
} blitref_plan;

/* Quads that lie outside `area` get an empty box. With `plain`, every route is PLAIN and no quad is skipped
 * for being invisible, so that the result owes nothing to a shortcut. */
blitref_status blitref_plan_fill(blitref_plan *plan, const blitref_draw_list *list, blitref_box area,
                                 bool plain, blitref_error *err);
void blitref_plan_free(blitref_plan *plan);

#endif
