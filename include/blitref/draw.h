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

typedef struct blitref_vertex {
    double x, y;         /* before the quad's transform */
    double u, v;         /* 0 to 1 spans the texture, or the quad's `source`; v = 0 is the top row */
    float w;             /* for perspective: x and y are already divided by it; 0 counts as 1 */
    blitref_color color; /* multiplied by the quad's */
} blitref_vertex;

typedef enum blitref_primitive {
    BLITREF_TRIANGLES, /* three vertices each, in either winding */
    BLITREF_LINES,     /* two each; the last pixel is left out */
    BLITREF_POINTS,
} blitref_primitive;

enum { BLITREF_MESH_VERTICES = 1 << 20 }; /* the most in one mesh; more is BLITREF_ERR_LIMIT */

/* A list never owns vertices. Like textures, they belong to whatever filled it. */
typedef struct blitref_mesh {
    const blitref_vertex *vertices; /* borrowed; NULL: no mesh */
    uint32_t count;
    blitref_primitive primitive;
    float size; /* a line's width or a point's side, in canvas pixels; 0 counts as 1 */
} blitref_mesh;

/* A part of a texture, in texels. It may reach outside, and a negative size flips it. */
typedef struct blitref_source_rect {
    double x, y, width, height;
} blitref_source_rect;

/* One draw. With zeros after `state`, it is a whole texture under one transform, in one colour. */
typedef struct blitref_quad {
    const blitref_texture *texture; /* borrowed; NULL: the vertex colour alone */
    double width, height; /* of a quad with no texture, or with a `source`; else the texture's count */
    blitref_transform transform;
    blitref_color color; /* tint and alpha */
    float z;             /* for the depth test; the depth buffer starts at 1 */
    uint32_t element;    /* the scene element that it came from, or 0; drawing ignores it */
    blitref_state state;

    /* `element` and `part` are the draw's identity, which lasts from frame to frame wherever it stands in
     * the list. Drawing ignores these two as well. */
    uint32_t part; /* which of the element's draws it is: a glyph, a slice */
    uint64_t call; /* the number of the traced call that drew it, or 0 */

    /* Stretched over `width` and `height`. The filter reads past it, as in an atlas. Zeros: all of it. */
    blitref_source_rect source;
    /* Perspective: w = 1 + tilt_x * u + tilt_y * v at the quad's point (u, v), which must be above 0, and
     * the point lands at ((xx * u + xy * v) / w + x, (yx * u + yy * v) / w + y). */
    double tilt_x, tilt_y;
    bool clipped, shaded;
    /* These three widen only what a correct GPU may draw. */
    bool soft_edges;      /* a pixel that an edge crosses may get any share of it, as under multisampling */
    bool rounded_color;   /* `color` was rounded from finer values */
    bool either_diagonal; /* its two triangles (a mesh's: 0, 1, 2 and 2, 1, 3) may meet along the other one */
    blitref_box clip;     /* if `clipped`: the only canvas pixels that it may touch */
    /* If `shaded`: the top-left, top-right, bottom-left and bottom-right colours, multiplied by `color`.
     * The two triangles meet between top-right and bottom-left. */
    blitref_color corners[4];
    blitref_mesh mesh;                   /* drawn in place of the rectangle */
    const struct blitref_shader *shader; /* borrowed; NULL, or see shader.h */
} blitref_quad;

typedef enum blitref_arithmetic {
    BLITREF_TRUNCATE, /* each division rounds down: the reference */
    BLITREF_ROUND,    /* each product rounds to nearest: closer to hardware */
} blitref_arithmetic;

/* One frame. It is plain data: build one by hand, or edit one that a scene made. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): released fields keep their order */
typedef struct blitref_draw_list {
    int32_t width, height;
    blitref_color background; /* its alpha counts only with `target_alpha` */
    bool target_alpha;        /* the canvas stores alpha; otherwise that reads, and is written, as 255 */
    blitref_arithmetic arithmetic;
    blitref_quad *quads; /* back to front */
    size_t count;
    size_t capacity; /* of `quads` where the library allocated it; else 0 */
    /* How many bits the canvas stores of each channel, such as {5, 6, 5}; 0 counts as 8. Each result is
     * rounded to that, and read with its bits repeated. */
    blitref_color bits;
    bool rounded_background; /* as a quad's `rounded_color` */
    /* NULL, or how blitref_draw_list_free lets go of what holds the textures of a recorded frame. */
    void (*release)(void *owner);
    void *owner;
} blitref_draw_list;

/* Releases a list that the library filled, and zeroes it. */
BLITREF_API void blitref_draw_list_free(blitref_draw_list *list);

/* A box that holds every pixel of the list's canvas that `quad` covers. */
BLITREF_API blitref_box blitref_quad_box(const blitref_draw_list *list, const blitref_quad *quad);

typedef struct blitref_draw_options {
    blitref_engine engine;
    int32_t x, y; /* the canvas pixel at the target's top-left corner */
    bool keep;    /* start from the target's pixels, not the background; they must be opaque
                   * unless the list has `target_alpha`, and fit its `bits` */
} blitref_draw_options;

/* Draws the canvas, or the part of it that `target` spans, which must lie inside it.
 * A part has the same bytes as that part of the whole. After a failure `target` is untouched. */
BLITREF_API blitref_status blitref_draw(const blitref_draw_list *list, const blitref_image *target,
                                        const blitref_draw_options *options, blitref_error *err);

typedef struct blitref_pass_options {
    blitref_engine engine;
    bool generate_mipmaps;
    /* Also works out what a correct GPU may leave in each texel, which takes far longer than drawing.
     * A check of a list that samples the texture needs it. */
    bool bounds;
} blitref_pass_options;

/* A render target: draws `list` into a new texture, for a later list to sample. `options` may be NULL. */
BLITREF_API blitref_status blitref_draw_pass(const blitref_draw_list *list,
                                             const blitref_pass_options *options, blitref_texture **texture,
                                             blitref_error *err);

/* Draws frame after frame into one target, and redraws only what the changed quads touch. */
typedef struct blitref_painter blitref_painter;

/* The target's pixels are borrowed until the painter is freed, and only the painter may write them.
 * Textures are told apart by address, so free none that the last frame used. Meshes are told apart
 * by value, and may be changed or freed between frames. A quad with a shader is always drawn again.
 * `engine` may be NULL. */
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
    BLITREF_DROPPED_BY_SHADER,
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
    uint32_t primitive;  /* which of the quad's triangles, lines or points */
    blitref_color color; /* the vertex colour here */
    double lod;          /* the level of detail, where the sampler uses one; 0 is the full size */
    float light[4];      /* into an sRGB target: the blender's source, from 0 to 1 */
} blitref_fragment;

typedef struct blitref_explanation {
    blitref_fragment *fragments; /* one for each quad or primitive that covers the pixel, in order */
    size_t count;
    blitref_color result;
} blitref_explanation;

/* Replays the list for one pixel, through the plain pipeline. */
BLITREF_API blitref_status blitref_explain(const blitref_draw_list *list, int32_t x, int32_t y,
                                           blitref_explanation *explanation, blitref_error *err);
BLITREF_API void blitref_explanation_free(blitref_explanation *explanation);

#endif
