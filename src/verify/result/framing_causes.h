/* What the framing of a capture has against the port. */
#ifndef BLITREF_VERIFY_RESULT_FRAMING_CAUSES_H
#define BLITREF_VERIFY_RESULT_FRAMING_CAUSES_H

#include "base/error.h"
#include "blitref/verify.h"

/* Adds `cause` as a group of its own, after the first of every other group that is not unexplained. It takes
 * over the sentence, which is NULL if that could not be allocated. Gives the place in `at`. */
blitref_status blitref_add_cause(blitref_causes *causes, blitref_cause cause, size_t *at, blitref_error *err);

/* The cause of a capture whose traits say that it is reshaped. */
blitref_cause blitref_aspect_cause(const blitref_scene *scene, const blitref_capture_traits *traits);

/* Whether these causes of a capture that was taken to be reshaped may only make up for a wrong viewport. It
 * is then undetermined, for this reason. */
bool blitref_may_be_cropped(const blitref_causes *causes);
extern const char blitref_shape_in_doubt[];

bool blitref_has_unexplained(const blitref_causes *causes);

/* It fits a loss or a wrong framing as well as it does a fault of the port. */
static inline bool blitref_cause_is_loose(blitref_cause_kind kind) {
    return kind == BLITREF_CAUSE_UNEXPLAINED || kind == BLITREF_CAUSE_REPLACED ||
           kind == BLITREF_CAUSE_EXTRA || kind == BLITREF_CAUSE_TEXTURE_COMPRESSION;
}

#endif
