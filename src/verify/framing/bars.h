/* Black bars around a screen. The screen holds everything that is lit, so where its own edges are lit, that
 * fixes it. Where they are black it could slide, and sliding it to fit would hide a port's offset: then only
 * the places where programs put a screen are tried. */
#ifndef BLITREF_VERIFY_FRAMING_BARS_H
#define BLITREF_VERIFY_FRAMING_BARS_H

#include "base/image.h"
#include "verify/framing/capture_desc.h"

enum { BLITREF_MAX_USUAL_PLACES = 16 };

/* Shapes are judged by brightness, since JPEG smears colour over its neighbours. */
static inline int32_t blitref_brightness(blitref_color color) {
    return (77 * color.r + 150 * color.g + 29 * color.b + 128) >> 8;
}

/* The part of a picture that is not black. */
typedef struct blitref_lit_part {
    blitref_box picture;
    blitref_box lit; /* must lie in the screen */
    blitref_box dim; /* may be ringing, and so may lie up to `spill` pixels outside it */
    int32_t spill;
    int32_t black; /* levels by which black may be off */
} blitref_lit_part;

blitref_lit_part blitref_find_lit_part(const blitref_capture_desc *desc);

/* Whether all is black around the viewport. */
bool blitref_bars_around(const blitref_lit_part *part, blitref_box viewport);

/* Whether a screen of that size could lie in several places between bars. */
bool blitref_could_slide(const blitref_lit_part *part, int32_t width, int32_t height);

/* Where programs put a screen of that size between bars, the centre first. Gives their number. */
size_t blitref_usual_places(const blitref_lit_part *part, int32_t width, int32_t height,
                            blitref_box places[BLITREF_MAX_USUAL_PLACES]);

#endif
