/* A renderer that is timed on draw lists. Each gets its input prepared beforehand, in its own best form. */
#ifndef BLITREF_BENCH_PEER_H
#define BLITREF_BENCH_PEER_H

#include <blitref.h>

typedef struct bench_peer {
    const char *name;
    /* Makes what it needs for the quads of `list`, to draw into `canvas`, which is BGRA. */
    void (*prepare)(const blitref_draw_list *list, const blitref_image *canvas);
    /* Draws the same quads, in whatever pose, over what the canvas holds. */
    void (*draw)(const blitref_draw_list *list);
} bench_peer;

enum { BENCH_MAX_QUADS = 64 };

extern const bench_peer bench_pixman, bench_sdl;

/* Ends the program on a failure. */
void bench_require(blitref_status status, const blitref_error *err);

/* A new BGRA copy of a quad's texels, with the key as alpha 0. */
blitref_image bench_texels(const blitref_quad *quad, bool premultiply);

/* The quad lies unscaled on whole pixels. */
bool bench_is_one_to_one(const blitref_quad *quad);

#endif
