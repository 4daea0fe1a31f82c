/* Whether a lossless picture was once a JPEG. */
#ifndef BLITREF_VERIFY_FRAMING_JPEG_HISTORY_H
#define BLITREF_VERIFY_FRAMING_JPEG_HISTORY_H

#include "base/image.h"

/* An encoder sets small cosine coefficients to 0, in its own blocks alone. Blur and a port's mistakes weaken
 * them in any block. The reference has the viewport's size. */
bool blitref_was_jpeg(const blitref_image *saved, blitref_box viewport, const blitref_image *reference);

#endif
