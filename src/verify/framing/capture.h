/* The parts of a capture. Saving is modelled forwards, screen -> scaler -> bars -> JPEG, and an expectation
 * is held against the file in the file's own terms: undoing the loss would only guess. */
#ifndef BLITREF_VERIFY_FRAMING_CAPTURE_H
#define BLITREF_VERIFY_FRAMING_CAPTURE_H

#include "verify/framing/jpeg/quantiser.h"
#include "verify/framing/scaler.h"
#include "verify/framing/viewport.h"

typedef struct blitref_capture blitref_capture;

/* A picture in which no screen of the scene's shape is found is BLITREF_ERR_FORMAT. The message gives both
 * sizes and the option that would crop or stretch it. With no reference, only a whole-number upscale between
 * bars can be found. */
blitref_status blitref_capture_open(const blitref_capture_desc *desc, blitref_capture **capture,
                                    blitref_error *err);
void blitref_capture_free(blitref_capture *capture);

blitref_capture_traits blitref_capture_describe(const blitref_capture *capture);

/* The screen at the scene's size, as RGBA whose alpha is the picture's. It lives as long as the capture. Of a
 * capture that is not exact it is the best guess, with no ringing or blur in what it shares with the
 * reference. */
const blitref_image *blitref_capture_image(const blitref_capture *capture);

/* Whether that image is all there is to know. It is not after JPEG or a smoothing scaler, which many screens
 * would have left the same: then judge by blitref_capture_nearest. */
bool blitref_capture_exact(const blitref_capture *capture);

/* Of all the screens that would have been saved as this picture, writes the one nearest to `expected` into
 * `box` of `nearest`. So where `expected` is right it comes back unchanged, with no trace of the loss, and
 * what differs is an error that the loss cannot account for. For an exact capture this is a plain copy. Both
 * images are RGBA, of the scene's size and apart in memory. `expected` is read in the reach of `box`. */
blitref_status blitref_capture_nearest(const blitref_capture *capture, const blitref_image *expected,
                                       blitref_box box, const blitref_image *nearest, blitref_error *err);

/* The same for an expectation that is a range, `low` to `high` in each channel: a pixel of `nearest` leaves
 * its range only if no screen inside the ranges would have been saved as this picture. */
blitref_status blitref_capture_nearest_within(const blitref_capture *capture, const blitref_image *low,
                                              const blitref_image *high, blitref_box box,
                                              const blitref_image *nearest, blitref_error *err);

/* `box`, grown by the pixels that were mixed with it on saving: JPEG's blocks and a scaler's taps. A change
 * to `expected` inside `box` changes `nearest` only inside the reach. */
blitref_box blitref_capture_reach(const blitref_capture *capture, blitref_box box);

/* For the other frames of a recording: cuts the viewport out of `saved`, which has the size in `traits`, and
 * scales it to the size of `screen`, each pixel the mean of those that it had become. Any formats. */
blitref_status blitref_capture_undo(const blitref_capture_traits *traits, const blitref_image *saved,
                                    const blitref_image *screen, blitref_error *err);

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
