/* Where in a saved picture the screen lies, and how it was enlarged. */
#ifndef BLITREF_VERIFY_CAPTURE_FRAMING_H
#define BLITREF_VERIFY_CAPTURE_FRAMING_H

#include "base/image.h"
#include "blitref/capture.h"

#include <stdlib.h>

/* Shapes are judged by brightness, since JPEG smears colour over its neighbours. */
static inline int32_t blitref_brightness(blitref_color color) {
    return (77 * color.r + 150 * color.g + 29 * color.b + 128) >> 8;
}

static inline int32_t blitref_brightness_gap(blitref_color a, blitref_color b) {
    return abs(blitref_brightness(a) - blitref_brightness(b));
}

/* Sets the viewport, the scale, `bars` and `assumed`. */
blitref_status blitref_framing_find(const blitref_capture_desc *desc, blitref_capture_traits *traits,
                                    blitref_error *err);

/* How many times that size the viewport is, or 0 if that is no whole number. */
int32_t blitref_whole_scale(blitref_box viewport, int32_t width, int32_t height);

/* Whether the viewport looks like pixels that were each repeated `scale` times. */
bool blitref_looks_repeated(const blitref_image *saved, blitref_box viewport, int32_t scale);

#endif
