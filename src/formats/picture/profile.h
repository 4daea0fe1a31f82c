/* What a file says its colours mean, reduced to a blitref_color_profile. One that is sRGB, is damaged, or is
 * not of curves and a matrix gives a zeroed profile: engines show such a picture as stored, or nearly. */
#ifndef BLITREF_FORMATS_PICTURE_PROFILE_H
#define BLITREF_FORMATS_PICTURE_PROFILE_H

#include "blitref/picture.h"

#include <stddef.h>

/* As a PNG gives it: light is the stored value to the power 1 / gamma. */
void blitref_profile_of_gamma(double gamma, blitref_color_profile *profile);

/* Needs Little CMS, which is loaded on first need. Without it the profile is zeroed. */
void blitref_profile_of_icc(const uint8_t *data, size_t size, blitref_color_profile *profile);

blitref_color blitref_profile_to_srgb(const blitref_color_profile *profile, blitref_color stored);

#endif
