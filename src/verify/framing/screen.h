/* A frame's viewport as pixels of the screen's size. */
#ifndef BLITREF_VERIFY_FRAMING_SCREEN_H
#define BLITREF_VERIFY_FRAMING_SCREEN_H

#include "base/image.h"
#include "formats/source/reader.h"

/* Each pixel of `screen` is the mean of those that it had become. Any formats. */
blitref_status blitref_screen_of_image(const blitref_image *saved, blitref_box viewport,
                                       const blitref_image *screen, blitref_error *err);

/* The same for a frame that has pixels, or planes of Y'CbCr. */
blitref_status blitref_screen_of_frame(const blitref_stored_frame *frame, blitref_box viewport,
                                       const blitref_image *screen, blitref_error *err);

/* Whether the viewport is a screen of that size with each pixel repeated, and nothing else. Alpha does not
 * count. */
bool blitref_only_repeated(const blitref_image *saved, blitref_box viewport, int32_t width, int32_t height);

#endif
