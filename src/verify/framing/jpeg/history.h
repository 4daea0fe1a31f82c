/* Whether a lossless picture was once a JPEG. */
#ifndef BLITREF_VERIFY_FRAMING_JPEG_HISTORY_H
#define BLITREF_VERIFY_FRAMING_JPEG_HISTORY_H

#include "base/image.h"

/* The reference has the viewport's size, and `wrong` is a box of it in which the two differ. */
blitref_status blitref_was_jpeg(const blitref_image *saved, blitref_box viewport,
                                const blitref_image *reference, blitref_box wrong, bool *was,
                                blitref_error *err);

#endif
