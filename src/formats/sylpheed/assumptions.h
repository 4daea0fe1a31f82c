/* What is not known about the game and its files. */
#ifndef BLITREF_FORMATS_SYLPHEED_ASSUMPTIONS_H
#define BLITREF_FORMATS_SYLPHEED_ASSUMPTIONS_H

#include "formats/sylpheed/format.h"

typedef enum blitref_sylpheed_assumption {
    BLITREF_SYLPHEED_GREEN_BLUE,
    BLITREF_SYLPHEED_ANGLES,
    BLITREF_SYLPHEED_TILT,
    BLITREF_SYLPHEED_ROUNDING,
    BLITREF_SYLPHEED_CLOSING,
    BLITREF_SYLPHEED_REST,
    BLITREF_SYLPHEED_ORDER,
    BLITREF_SYLPHEED_ROLL,
    BLITREF_SYLPHEED_TRANSFORM,
    BLITREF_SYLPHEED_FILTER,
    BLITREF_SYLPHEED_STATUS_BITS,
    BLITREF_SYLPHEED_PLACEMENT,
    BLITREF_SYLPHEED_STANDARD_SIZE,
    BLITREF_SYLPHEED_PRM,
    BLITREF_SYLPHEED_BUTTONS,
    BLITREF_SYLPHEED_OBJECT_BITS,
    BLITREF_SYLPHEED_STRAY_PARENT,
    BLITREF_SYLPHEED_LOOKUP,
    BLITREF_SYLPHEED_VARIANTS,
    BLITREF_SYLPHEED_WIDENING,
    BLITREF_SYLPHEED_GLYPHS,
    BLITREF_SYLPHEED_CHECKSUM,
    BLITREF_SYLPHEED_ASSUMPTIONS,
} blitref_sylpheed_assumption;

extern const blitref_assumption_row blitref_sylpheed_assumptions[BLITREF_SYLPHEED_ASSUMPTIONS];

static inline blitref_assumption_id blitref_sylpheed_id(blitref_sylpheed_assumption own) {
    return blitref_format_assumption(&blitref_sylpheed_format, own);
}

static inline bool blitref_sylpheed_reads(const blitref_readings *assume, blitref_sylpheed_assumption own,
                                          const char *value) {
    return blitref_reading_is(assume, blitref_sylpheed_id(own), value);
}

#endif
