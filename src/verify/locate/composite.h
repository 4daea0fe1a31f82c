/* The sprites that are placed so far, and how far their picture is from the screenshot. Every trial is drawn
 * by the renderer itself. */
#ifndef BLITREF_VERIFY_LOCATE_COMPOSITE_H
#define BLITREF_VERIFY_LOCATE_COMPOSITE_H

#include "blitref/scene.h"
#include "verify/locate/match.h"

/* One draw of the scene that is being found. */
typedef struct blitref_instance {
    blitref_quad quad;
    uint32_t sprite;      /* 0 for a fill */
    uint32_t element;     /* the one of the rough scene that it corrects, or 0 */
    double size[2];       /* of the quad, before its transform */
    blitref_box box;      /* on the screen; blitref_composite_insert sets it */
    int64_t settled_cost; /* of its box when it was last improved */
    bool visited;         /* scratch space for a pass over the instances */
} blitref_instance;

enum { BLITREF_CANVASES = 4 };

typedef struct blitref_composite {
    blitref_image screenshot; /* RGBA and opaque; borrowed */
    int32_t tolerance;        /* levels by which a pixel that counts as right may be off */
    blitref_draw_list frame;  /* its quads are scratch space */
    blitref_instance *items;  /* back to front */
    size_t count, capacity;
    blitref_image canvases[BLITREF_CANVASES];
    int64_t work;          /* pixels drawn */
    blitref_status status; /* a failure sticks here, and nothing more is drawn */
    blitref_error *err;
} blitref_composite;

/* Release it after a failure too. */
blitref_status blitref_composite_create(const blitref_image *screenshot, int32_t tolerance,
                                        blitref_composite *composite, blitref_error *err);
void blitref_composite_free(blitref_composite *composite);

void blitref_composite_insert(blitref_composite *composite, size_t depth, const blitref_instance *instance);
blitref_instance blitref_composite_take(blitref_composite *composite, size_t depth);

/* An instance that is not in the composite, and where in the order it would go. */
typedef struct blitref_insertion {
    blitref_instance instance;
    size_t depth;
} blitref_insertion;

/* Rows of a box. A large box is judged by some bands of rows, which is as good for fitting and much faster.
 */
typedef struct blitref_sampling {
    blitref_box box;
    int32_t bands, rows;
} blitref_sampling;

blitref_sampling blitref_sampling_of(blitref_box box, bool every_row);
blitref_box blitref_sampling_band(const blitref_sampling *sampling, int32_t band);

/* Draws those rows onto a canvas, at their own place. `trial` may be NULL. */
void blitref_composite_draw(blitref_composite *composite, const blitref_insertion *trial,
                            const blitref_sampling *sampling, int32_t canvas);

/* The same for one quad on a plain colour. */
void blitref_composite_draw_alone(blitref_composite *composite, const blitref_quad *quad, uint8_t grey,
                                  blitref_box box, int32_t canvas);

/* Draws on canvas 0. The cost is 0 for the screenshot's own bytes. It rises steeply for the first levels of
 * error and then hardly at all, so that pixels which something else covers do not pull a fit. */
int64_t blitref_composite_cost(blitref_composite *composite, const blitref_insertion *trial,
                               const blitref_sampling *sampling);

/* The box of the quad on the screen, grown by `margin`. */
blitref_box blitref_composite_box(const blitref_composite *composite, const blitref_quad *quad,
                                  int32_t margin);

static inline bool blitref_instance_upright(const blitref_instance *instance) {
    return instance->quad.transform.xy == 0 && instance->quad.transform.yx == 0;
}

/* Of one that is turned, the extent says only where it lies. */
blitref_sprite_extent blitref_instance_extent(const blitref_instance *instance);
void blitref_instance_place(blitref_instance *instance, const blitref_sprite_extent *extent);

/* A sprite of the scene, untinted and at the origin. */
blitref_instance blitref_instance_of(const blitref_scene *scene, uint32_t sprite);

/* It lies on whole pixels, at a whole scale. */
bool blitref_instance_on_grid(const blitref_instance *instance);

#endif
