/* A picture to be opened as a capture, and what is known of its screen. */
#ifndef BLITREF_VERIFY_FRAMING_CAPTURE_DESC_H
#define BLITREF_VERIFY_FRAMING_CAPTURE_DESC_H

#include "blitref/capture.h"

typedef struct blitref_capture_desc {
    const blitref_picture *picture; /* of any pixel format; borrowed until the capture is freed */
    int32_t width, height;          /* the scene's */
    /* May be NULL. What the screen should look like, at least roughly. It settles what the picture alone
     * cannot: where bars end on a screen with black edges, and which filter scaled it. */
    const blitref_image *reference;
    blitref_capture_options options;
    int32_t noise; /* for a frame of lossy video: the levels by which black may be off */
} blitref_capture_desc;

#endif
