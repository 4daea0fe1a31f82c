/* The named assumptions: first the core's, which are the Direct3D contract's, and then each format's. */
#ifndef BLITREF_SCENE_ASSUMPTIONS_H
#define BLITREF_SCENE_ASSUMPTIONS_H

#include "blitref/assume.h"
#include "blitref/scene.h"

typedef enum blitref_assumption_id {
    BLITREF_ASSUME_ALPHA_PALETTE_KEY,
    BLITREF_ASSUME_ALPHA_PALETTE_MODULATE,
    BLITREF_ASSUME_DX5_PALETTE_ALPHA,
    BLITREF_ASSUME_KEY_X_BITS,
    BLITREF_ASSUME_ALPHA_OP_DISABLED,
    BLITREF_ASSUME_D3D8_DOT3_ALPHA,
    BLITREF_ASSUME_TEXEL_WIDENING,
    BLITREF_ASSUME_KEY_FILTERING,
    BLITREF_ASSUME_DITHER,
    BLITREF_CORE_ASSUMPTIONS,
    BLITREF_NO_ASSUMPTION = BLITREF_MAX_ASSUMPTIONS,
} blitref_assumption_id;

/* When a caveat of an assumption touches a result; see caveats/touch.c. */
typedef enum blitref_touch_rule {
    BLITREF_TOUCHES_SEEN,        /* its element is seen */
    BLITREF_TOUCHES_POSED,       /* its element, or one that follows it, is */
    BLITREF_TOUCHES_TURNED,      /* an element is seen turned, or would be if turned the other way */
    BLITREF_TOUCHES_TRANSFORMED, /* one is seen scaled or turned */
    BLITREF_TOUCHES_TILTED,
    BLITREF_TOUCHES_RESAMPLED, /* a sprite is not drawn texel to pixel */
    BLITREF_TOUCHES_ORDER,     /* another paint order gives other pixels */
    BLITREF_TOUCHES_ROUNDING,  /* the other arithmetic does */
    BLITREF_TOUCHES_POSES,     /* another reading gives other poses */
    BLITREF_TOUCHES_REST,      /* the same, in the still picture */
    BLITREF_TOUCHES_RIVAL,     /* the scene that `make_rival` leaves gives other poses */
} blitref_touch_rule;

typedef struct blitref_assumption_row {
    blitref_assumption about;
    blitref_touch_rule rule;
    bool in_census, in_export; /* what `info` counts of a screen, or what `export` writes, rests on it too */
    bool (*make_rival)(blitref_scene_desc *scene, double t); /* false if there is none at that time */
} blitref_assumption_row;

/* NULL once `index` is past the last. */
const blitref_assumption_row *blitref_assumption_row_at(size_t index);

/* The same for the formats' alone. The table of formats defines this, and in libblitref-core alone/formats.c.
 */
const blitref_assumption_row *blitref_assumption_of_formats(size_t index);

/* BLITREF_NO_ASSUMPTION if no assumption has exactly that name. */
blitref_assumption_id blitref_assumption_named(const char *name);

/* The index of the reading in force: 0 for the default. */
size_t blitref_reading_index(const blitref_readings *readings, blitref_assumption_id id);

const char *blitref_reading(const blitref_readings *readings, blitref_assumption_id id);
bool blitref_reading_is(const blitref_readings *readings, blitref_assumption_id id, const char *value);

/* The caveat which says that `element` (0: any element) is drawn by the reading in force. */
blitref_caveat blitref_assumed(const blitref_readings *readings, blitref_assumption_id id, uint32_t element);

/* A rule of the Direct3D contract asks it, so its caveats follow from an element's states. */
static inline bool blitref_assumption_is_direct3d(blitref_assumption_id id) {
    return id < BLITREF_CORE_ASSUMPTIONS;
}

#endif
