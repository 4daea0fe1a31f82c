/* The parts of a capture. Saving is modelled forwards, screen -> scaler -> bars -> JPEG, and an expectation
 * is held against the file in the file's own terms: undoing the loss would only guess. */
#ifndef BLITREF_VERIFY_FRAMING_CAPTURE_H
#define BLITREF_VERIFY_FRAMING_CAPTURE_H

#include "verify/framing/jpeg/quantiser.h"
#include "verify/framing/scaler.h"
#include "verify/framing/viewport.h"

struct blitref_capture {
    blitref_image saved;              /* borrowed */
    const blitref_spectrum *spectrum; /* borrowed; NULL unless it is a JPEG */
    blitref_capture_traits traits;
    blitref_image screen;
    bool owns_screen; /* otherwise it is a view of `saved` */
};

blitref_status blitref_capture_desc_check(const blitref_capture_desc *desc, blitref_error *err);

/* blitref_capture_open for a desc that was checked, and whose viewport has been found. */
blitref_status blitref_capture_open_framed(const blitref_capture_desc *desc,
                                           const blitref_capture_traits *framed, blitref_capture **capture,
                                           blitref_error *err);

/* nearest.c: redraws the screen of a capture that is not exact as the RGBA `reference`, changed by what the
 * saved picture says against it. What the two share then has no ringing or blur. */
blitref_status blitref_capture_restore(const blitref_capture *capture, const blitref_image *reference,
                                       blitref_error *err);

#endif
