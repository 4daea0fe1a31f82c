/* Captures as people save them: scaled, between black bars, in a window, or as JPEG. A check undoes that. */
#ifndef BLITREF_CAPTURE_H
#define BLITREF_CAPTURE_H

#include "picture.h"

typedef struct blitref_capture_options {
    blitref_box viewport; /* where the screen lies in the picture; all zeros: find it */
    bool resize;          /* accept a screen that has not the scene's shape */
} blitref_capture_options;

typedef enum blitref_scaler {
    BLITREF_SCALER_NEAREST, /* each pixel repeated; also for a screen that was not scaled */
    BLITREF_SCALER_BILINEAR,
    BLITREF_SCALER_BICUBIC,
    BLITREF_SCALER_LANCZOS,
    BLITREF_SCALER_AREA,
    BLITREF_SCALER_UNKNOWN, /* what it did is measured from the pictures */
} blitref_scaler;

/* What had been done to a capture. Plain data. */
typedef struct blitref_capture_traits {
    int32_t width, height; /* of the picture as it was saved */
    blitref_box viewport;  /* the screen in it */
    int32_t scale;         /* the whole-number upscale; 1: none; 0: resized by some other factor */
    blitref_scaler scaler;
    bool bars;       /* black bars were found around the viewport */
    bool assumed;    /* the screen's own edges are black, so it could lie elsewhere between those bars */
    bool lossy;      /* the fields below are set */
    int32_t quality; /* the JPEG quality, 1 to 100, whose tables are nearest to the file's */
    int32_t chroma_x, chroma_y; /* pixels to one chroma sample: 2 and 2 for 4:2:0 */
    bool plain_encoder;         /* it has libjpeg's tables; other encoders are allowed more */
    double noise;               /* levels of RMS error in brightness that the file's quantisation allows */
    bool window;                /* something other than black lies around the viewport that was found */
    bool reshaped; /* the viewport has not the scene's shape, nor exactly twice its width or height */
    bool exact;    /* it holds every pixel of the screen as it was drawn */
    bool native;   /* it was drawn at the viewport's size, and not scaled; so was the reference */
} blitref_capture_traits;

#endif
