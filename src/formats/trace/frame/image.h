/* A texture, a render target or a frame, as the calls have left it: texels, or draws that have not been
 * carried out yet. An image that something else holds never changes; a writer gets a copy. So a frame is
 * read at the cost of its vertices, and only the frames that are asked for are drawn. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_IMAGE_H
#define BLITREF_FORMATS_TRACE_FRAME_IMAGE_H

#include "formats/trace/frame/replay.h"

enum { BLITREF_IMAGE_LEVELS = 15 };

/* What is not modelled, as the subject of a sentence: "lighting". NULL: there is no doubt. */
typedef const char *blitref_doubt;

typedef struct blitref_swizzle {
    uint8_t from[4]; /* a channel, BLITREF_SWIZZLE_ZERO or BLITREF_SWIZZLE_ONE */
} blitref_swizzle;

#define BLITREF_SAME_CHANNELS ((blitref_swizzle){{0, 1, 2, 3}})

typedef struct blitref_traced_draw {
    blitref_quad quad;                  /* with no texture yet */
    struct blitref_traced_image *image; /* held; NULL: untextured */
    blitref_swizzle swizzle;
    void *parts; /* held: the mesh's vertices, or with a shader its blitref_pixel_shader */
    blitref_doubt doubt;
    uint64_t assumed; /* a bit for each named assumption that it rests on */
} blitref_traced_draw;

/* The depth buffer is followed only as far as flat layers need it. */
typedef struct blitref_depths {
    float low, high;     /* it holds nothing outside these, but in `unknown` */
    blitref_box unknown; /* where what it holds is not known */
    bool forgotten;      /* hidden draws that wrote to it were dropped, so only `low` and `high` are known */
} blitref_depths;

/* A block. */
typedef struct blitref_traced_image {
    int32_t width, height;
    bool has_alpha;
    blitref_color bits;  /* as in blitref_draw_list */
    blitref_doubt doubt; /* about all of its content */
    uint32_t name;       /* from the texels that it had when first sampled; 0 until then */

    uint8_t *levels[BLITREF_IMAGE_LEVELS]; /* held: packed RGBA; a first level of NULL is all zeros */
    bool generate_mipmaps;
    bool sampled;       /* by a draw that was skipped */
    bool patched;       /* a part was written after it had been sampled */
    blitref_box opaque; /* texels that were found to be so */
    blitref_box whole;  /* of a part: where the image that it was cut from lies */
    uint8_t play;       /* a driver may keep each channel this far off */

    bool drawn; /* its content is the next four, not `levels` */
    blitref_color background;
    bool rounded_background;
    blitref_traced_draw *draws;
    size_t count;
    blitref_depths depths;
    int32_t nesting; /* of drawn images that sample drawn images */
    bool doubtful;   /* some draw in it, or in what it samples, has a doubt */

    blitref_texture *ready;           /* replaces `levels` and `draws` */
    struct blitref_image_view *views; /* the textures made of it so far */
    blitref_handles parts;            /* the images cut from it so far */
} blitref_traced_image;

/* All zeros. NULL on failure, as for a size past the limits. */
blitref_traced_image *blitref_traced_image_create(blitref_replay *replay, int64_t width, int64_t height,
                                                  bool has_alpha);

/* Makes the image at `slot` one that may be changed. NULL if there is none, or on failure. */
blitref_traced_image *blitref_traced_image_edit(blitref_replay *replay, blitref_traced_image **slot);

blitref_box blitref_traced_level_box(const blitref_traced_image *image, int32_t level);

/* Stores packed RGBA texels in `box`, which lies inside the level. */
void blitref_traced_image_write(blitref_replay *replay, blitref_traced_image **slot, int32_t level,
                                blitref_box box, const uint8_t *texels);

/* The same from a block, which it may keep in place of a copy. NULL writes nothing. */
void blitref_traced_image_take(blitref_replay *replay, blitref_traced_image **slot, int32_t level,
                               blitref_box box, uint8_t *texels);

/* Of a box inside the first level, which has texels. */
bool blitref_traced_texels_are_opaque(blitref_traced_image *image, blitref_box box);

uint32_t blitref_traced_image_name(blitref_traced_image *image);
void blitref_traced_image_drop_draws(blitref_traced_image *image);

#endif
