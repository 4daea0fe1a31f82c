/* The rows of the one table of assumptions. */
#ifndef BLITREF_SCENE_ASSUMPTIONS_H
#define BLITREF_SCENE_ASSUMPTIONS_H

#include "blitref/assume.h"
#include "blitref/scene.h"

typedef enum blitref_assumption_id {
    BLITREF_ASSUME_ORDER,
    BLITREF_ASSUME_GREEN_BLUE,
    BLITREF_ASSUME_ANGLES,
    BLITREF_ASSUME_ROLL,
    BLITREF_ASSUME_TILT,
    BLITREF_ASSUME_TRANSFORM,
    BLITREF_ASSUME_FILTER,
    BLITREF_ASSUME_ROUNDING,
    BLITREF_ASSUME_STATUS_BITS,
    BLITREF_ASSUME_PLACEMENT,
    BLITREF_ASSUME_STANDARD_SIZE,
    BLITREF_ASSUME_PRM,
    BLITREF_ASSUME_BUTTONS,
    BLITREF_ASSUME_OBJECT_BITS,
    BLITREF_ASSUME_STRAY_PARENT,
    BLITREF_ASSUME_CLOSING,
    BLITREF_ASSUME_REST,
    BLITREF_ASSUME_LOOKUP,
    BLITREF_ASSUME_VARIANTS,
    BLITREF_ASSUME_WIDENING,
    BLITREF_ASSUME_GLYPHS,
    BLITREF_ASSUME_CHECKSUM,
    BLITREF_ASSUME_ALPHA_PALETTE_KEY,
    BLITREF_ASSUME_ALPHA_PALETTE_MODULATE,
    BLITREF_ASSUME_DX5_PALETTE_ALPHA,
    BLITREF_ASSUME_KEY_X_BITS,
    BLITREF_ASSUME_ALPHA_OP_DISABLED,
    BLITREF_ASSUME_D3D8_DOT3_ALPHA,
    BLITREF_ASSUME_TEXEL_WIDENING,
    BLITREF_ASSUME_KEY_FILTERING,
    BLITREF_ASSUME_DITHER,
    BLITREF_ASSUMPTION_COUNT,
} blitref_assumption_id;

/* BLITREF_ASSUMPTION_COUNT if no assumption has exactly that name. */
blitref_assumption_id blitref_assumption_named(const char *name);

/* The index of the reading in force: 0 for the default. */
size_t blitref_reading_index(const blitref_readings *readings, blitref_assumption_id id);

const char *blitref_reading(const blitref_readings *readings, blitref_assumption_id id);
bool blitref_reading_is(const blitref_readings *readings, blitref_assumption_id id, const char *value);

/* The caveat which says that `element` (0: any element) is drawn by the reading in force. */
blitref_caveat blitref_assumed(const blitref_readings *readings, blitref_assumption_id id, uint32_t element);

/* A rule of the Direct3D contract asks it, so its caveats follow from an element's states. */
static inline bool blitref_assumption_is_direct3d(blitref_assumption_id id) {
    return id >= BLITREF_ASSUME_ALPHA_PALETTE_KEY && id < BLITREF_ASSUMPTION_COUNT;
}

#endif
