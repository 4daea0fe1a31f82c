/* A scene's textures as a mistaken port would load them, each made once. */
#ifndef BLITREF_VERIFY_DIAGNOSE_TEXTURE_CACHE_H
#define BLITREF_VERIFY_DIAGNOSE_TEXTURE_CACHE_H

#include "blitref/picture.h"

typedef enum blitref_alteration {
    BLITREF_ALTER_WRAP,
    BLITREF_ALTER_KEY_BY_COLOR,
    BLITREF_ALTER_PALETTE,
    BLITREF_ALTER_PREMULTIPLY,
    BLITREF_ALTER_DOUBLE_ALPHA,
    BLITREF_ALTER_DROP_ALPHA,
    BLITREF_ALTER_SWAP_RED_BLUE,
    BLITREF_ALTER_PROFILE, /* from the colours that its file declares to sRGB */
    BLITREF_ALTER_4444,
    BLITREF_ALTER_4444_SHIFTED,
    BLITREF_ALTER_565,
    BLITREF_ALTER_565_AS_555,
    BLITREF_ALTER_555_AS_565,
    BLITREF_ALTER_COMPRESS, /* keeps the texels, and gives each the range that an encoder may move it in */
} blitref_alteration;

/* Starts zeroed. */
typedef struct blitref_texture_cache {
    struct blitref_altered *items;
    size_t count, capacity;
    bool failed; /* for want of memory; this sticks */
} blitref_texture_cache;

/* Gives `texture` itself, which may be NULL, where the alteration would change nothing or has failed.
 * `palette` has 256 colours, and is for BLITREF_ALTER_PALETTE alone. */
const blitref_texture *blitref_texture_cache_alter(blitref_texture_cache *texture_cache,
                                                   const blitref_texture *texture,
                                                   blitref_alteration alteration,
                                                   const blitref_color *palette);

/* The key is an index, and another index has its colour. */
bool blitref_key_color_recurs(const blitref_texture *texture);

/* Leaves it empty, and fit to use again. */
void blitref_texture_cache_free(blitref_texture_cache *texture_cache);

#endif
