/* What a screen may look like, for finding it in a capture: thumbnails of one picture, or of ticks from all
 * over a timeline. */
#ifndef BLITREF_VERIFY_FRAMING_REFERENCES_H
#define BLITREF_VERIFY_FRAMING_REFERENCES_H

#include "blitref/scene.h"
#include "verify/framing/thumbnail.h"

enum { BLITREF_SPREAD_REFERENCES = 24, BLITREF_MAX_REFERENCES = 3 * BLITREF_SPREAD_REFERENCES };

typedef struct blitref_references {
    blitref_thumbnail_layout layout;
    uint8_t *thumbnails; /* one after another; release with free(), after a failure too */
    size_t count;
    /* Of a whole timeline, which is borrowed; else NULL. */
    const blitref_scene *scene;
    blitref_engine engine;
    double ticks[BLITREF_MAX_REFERENCES], spacing;
} blitref_references;

blitref_status blitref_references_of_image(blitref_references *references, const blitref_image *image,
                                           blitref_error *err);

/* With `t` NULL, of the whole timeline. */
blitref_status blitref_references_of_scene(blitref_references *references, const blitref_scene *scene,
                                           const double *t, const blitref_engine *engine, blitref_error *err);

/* Adds ticks from around that of one reference, at most BLITREF_SPREAD_REFERENCES. Set `count` back to forget
 * them. */
blitref_status blitref_references_add_around(blitref_references *references, size_t index,
                                             blitref_error *err);

#endif
