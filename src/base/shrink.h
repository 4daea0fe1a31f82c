/* Making pictures smaller. */
#ifndef BLITREF_BASE_SHRINK_H
#define BLITREF_BASE_SHRINK_H

#include "blitref/picture.h"

/* Rounded to nearest. The box is not empty. */
blitref_color blitref_image_mean(const blitref_image *image, blitref_box box);

/* Makes each pixel of `to` the mean of its part of `from`, which is no smaller. The result is opaque. */
void blitref_image_shrink(const blitref_image *to, const blitref_image *from);

#endif
