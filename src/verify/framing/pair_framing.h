/* Where the screen lies in each of two pictures, neither of which is known to be bare. */
#ifndef BLITREF_VERIFY_FRAMING_PAIR_FRAMING_H
#define BLITREF_VERIFY_FRAMING_PAIR_FRAMING_H

#include "base/error.h"
#include "blitref/verify.h"

typedef enum blitref_side { BLITREF_ORIGINAL, BLITREF_PORT, BLITREF_SIDES } blitref_side;

typedef struct blitref_pair_framing {
    blitref_pair_terms terms;
    blitref_capture_traits traits; /* of the larger */
} blitref_pair_framing;

/* `lossy` says that either has been through an encoder. */
blitref_status blitref_frame_pair_of_pictures(const blitref_picture *original, const blitref_picture *port,
                                              bool lossy, blitref_capture_options options,
                                              blitref_pair_framing *framing, blitref_error *err);

static inline blitref_box blitref_viewport_of(const blitref_pair_framing *framing, blitref_side side) {
    return framing->terms.original_framed == (side == BLITREF_ORIGINAL) ? framing->traits.viewport
                                                                        : framing->terms.screen;
}

/* The cause of a pair whose traits say that it is reshaped. */
blitref_cause blitref_pair_aspect_cause(const blitref_pair_framing *framing);

#endif
