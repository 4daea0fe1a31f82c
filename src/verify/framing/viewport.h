/* Where in a capture the screen lies.
 *
 * The screen is never slid freely until it fits, since that would hide a port that draws in the wrong place.
 * Only places that the capture itself suggests are tried: where programs put a screen between black bars, and
 * rectangles along the picture's long straight edges, such as those of a window. The one that looks most like
 * the reference is taken, and a less usual place must look clearly more like it. */
#ifndef BLITREF_VERIFY_FRAMING_VIEWPORT_H
#define BLITREF_VERIFY_FRAMING_VIEWPORT_H

#include "verify/framing/capture_desc.h"
#include "verify/framing/resemblance.h"

typedef struct blitref_framing {
    blitref_capture_traits traits; /* only the size, the viewport and what is said of it */
    blitref_resemblance resemblance;
} blitref_framing;

/* Whether there is anything to search for. If not, blitref_find_viewport needs no references. */
bool blitref_viewport_in_doubt(const blitref_capture_desc *desc, int32_t width, int32_t height);

/* The desc's own reference is not read. With no references only whole-number scales are found, unless the
 * options ask for resizing. A pixel is `pixel_aspect` times as wide as it is high. Finding no screen is
 * BLITREF_ERR_FORMAT. */
blitref_status blitref_find_viewport(const blitref_capture_desc *desc, blitref_references *references,
                                     double pixel_aspect, blitref_framing *framing, blitref_error *err);

/* How many times that size the viewport is, or 0 if that is no whole number. */
int32_t blitref_whole_scale(blitref_box viewport, int32_t width, int32_t height);

/* Whether the viewport looks like pixels that were each repeated `scale` times. */
bool blitref_looks_repeated(const blitref_image *saved, blitref_box viewport, int32_t scale);

#endif
