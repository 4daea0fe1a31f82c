/* The draw list, and its way to pixels. The bytes are the same on every CPU and for any number of threads. */
#ifndef BLITREF_DRAW_H
#define BLITREF_DRAW_H

#include "picture.h"
#include "state.h"

/* A point (u, v) of a quad lands on the canvas at (xx * u + xy * v + x, yx * u + yy * v + y). */
typedef struct blitref_transform {
    double xx, xy, x;
    double yx, yy, y;
} blitref_transform;

typedef struct blitref_quad {
    const blitref_texture *texture; /* borrowed; NULL: the vertex colour alone */
    double width, height;           /* of a quad with no texture; otherwise the texture's size counts */
    blitref_transform transform;
    blitref_color color; /* tint and alpha, the same at all four corners */
    float z;             /* for the depth test; the depth buffer starts at 1 */
    uint32_t element;    /* the scene element that it came from, or 0; drawing ignores it */
    blitref_state state;
} blitref_quad;

typedef enum blitref_arithmetic {
    BLITREF_TRUNCATE, /* each division rounds down: the reference */
    BLITREF_ROUND,    /* each product rounds to nearest: closer to hardware */
} blitref_arithmetic;

/* One frame. It is plain data: build one by hand, or edit one that a scene made. */
typedef struct blitref_draw_list {
    int32_t width, height;
    blitref_color background; /* its alpha counts only with `target_alpha` */
    bool target_alpha;        /* the canvas stores alpha; otherwise that reads, and is written, as 255 */
    blitref_arithmetic arithmetic;
    blitref_quad *quads; /* back to front */
    size_t count;
    size_t capacity; /* of `quads` where the library allocated it; else 0 */
} blitref_draw_list;

/* Releases a list that the library filled, and zeroes it. */
BLITREF_API void blitref_draw_list_free(blitref_draw_list *list);

/* A box that holds every pixel of the list's canvas that `quad` covers. */
BLITREF_API blitref_box blitref_quad_box(const blitref_draw_list *list, const blitref_quad *quad);

typedef struct blitref_draw_options {
    blitref_engine engine;
    int32_t x, y; /* the canvas pixel at the target's top-left corner */
    bool keep;    /* start from the target's pixels, not the background; they must be opaque
                   * unless the list has `target_alpha` */
} blitref_draw_options;

/* Draws the canvas, or the part of it that `target` spans, which must lie inside it.
 * A part has the same bytes as that part of the whole. After a failure `target` is untouched. */
BLITREF_API blitref_status blitref_draw(const blitref_draw_list *list, const blitref_image *target,
                                        const blitref_draw_options *options, blitref_error *err);

/* Draws frame after frame into one target, and redraws only what the changed quads touch. */
typedef struct blitref_painter blitref_painter;

/* The target's pixels are borrowed until the painter is freed, and only the painter may write them.
 * Textures are told apart by address, so free none that the last frame used. `engine` may be NULL. */
BLITREF_API blitref_status blitref_painter_create(const blitref_image *target, const blitref_engine *engine,
                                                  blitref_painter **painter, blitref_error *err);
BLITREF_API void blitref_painter_free(blitref_painter *painter);

/* Leaves in the target what blitref_draw would. The list's canvas must have the target's size.
 * `redrawn` (may be NULL) receives a box around what was drawn again: empty for a frozen frame. */
BLITREF_API blitref_status blitref_paint(blitref_painter *painter, const blitref_draw_list *list,
                                         blitref_box *redrawn, blitref_error *err);

typedef enum blitref_outcome {
    BLITREF_BLENDED,
    BLITREF_DROPPED_BY_KEY,
    BLITREF_DROPPED_BY_ALPHA_TEST,
    BLITREF_DROPPED_BY_DEPTH_TEST,
} blitref_outcome;

/* One quad's way through the pipeline at one pixel. Fields past the step that dropped it are zero. */
typedef struct blitref_fragment {
    size_t quad;             /* index in the draw list */
    double u, v;             /* where the pixel's centre lies in the texture */
    int32_t index;           /* palette index of the texel under (u, v), or -1 */
    bool is_key;             /* that texel matches the key */
    blitref_color texel;     /* as sampled; white with no texture */
    blitref_color stages[2]; /* after each stage; the second is the blender's source */
    blitref_color source_factor, destination_factor;
    blitref_outcome outcome;
    blitref_color before, after; /* the canvas; always set */
    float depth_before, depth_after;
    bool depth_written;
} blitref_fragment;

typedef struct blitref_explanation {
    blitref_fragment *fragments; /* one for each quad that covers the pixel, in order */
    size_t count;
    blitref_color result;
} blitref_explanation;

/* Replays the list for one pixel, through the plain pipeline. */
BLITREF_API blitref_status blitref_explain(const blitref_draw_list *list, int32_t x, int32_t y,
                                           blitref_explanation *explanation, blitref_error *err);
BLITREF_API void blitref_explanation_free(blitref_explanation *explanation);

#endif
