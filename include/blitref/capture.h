/* Captures as people save them: scaled, between black bars, in a window, or as JPEG. A blitref_capture undoes
 * that, and gives pixels of the scene's size. */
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

/* "nearest", "bilinear", "bicubic", "lanczos", "area" or "unknown". */
BLITREF_API const char *blitref_scaler_name(blitref_scaler scaler);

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

typedef struct blitref_capture blitref_capture;

typedef struct blitref_capture_desc {
    const blitref_picture *picture; /* of any pixel format; borrowed until the capture is freed */
    int32_t width, height;          /* the scene's */
    /* May be NULL. What the screen should look like, at least roughly. It settles what the picture alone
     * cannot: where bars end on a screen with black edges, and which filter scaled it. */
    const blitref_image *reference;
    blitref_capture_options options;
    int32_t noise; /* for a frame of lossy video: the levels by which black may be off */
} blitref_capture_desc;

/* A picture in which no screen of the scene's shape is found is BLITREF_ERR_FORMAT. The message gives both
 * sizes and the option that would crop or stretch it. With no reference, only a whole-number upscale between
 * bars can be found. */
BLITREF_API blitref_status blitref_capture_open(const blitref_capture_desc *desc, blitref_capture **capture,
                                                blitref_error *err);
BLITREF_API void blitref_capture_free(blitref_capture *capture);

BLITREF_API blitref_capture_traits blitref_capture_describe(const blitref_capture *capture);

/* The screen at the scene's size, as RGBA whose alpha is the picture's. It lives as long as the capture. Of a
 * capture that is not exact it is the best guess, with no ringing or blur in what it shares with the
 * reference. */
BLITREF_API const blitref_image *blitref_capture_image(const blitref_capture *capture);

/* Whether that image is all there is to know. It is not after JPEG or a smoothing scaler, which many screens
 * would have left the same: then judge by blitref_capture_nearest. */
BLITREF_API bool blitref_capture_exact(const blitref_capture *capture);

/* Of all the screens that would have been saved as this picture, writes the one nearest to `expected` into
 * `box` of `nearest`. So where `expected` is right it comes back unchanged, with no trace of the loss, and
 * what differs is an error that the loss cannot account for. For an exact capture this is a plain copy. Both
 * images are RGBA, of the scene's size and apart in memory. `expected` is read in the reach of `box`. */
BLITREF_API blitref_status blitref_capture_nearest(const blitref_capture *capture,
                                                   const blitref_image *expected, blitref_box box,
                                                   const blitref_image *nearest, blitref_error *err);

/* The same for an expectation that is a range, `low` to `high` in each channel: a pixel of `nearest` leaves
 * its range only if no screen inside the ranges would have been saved as this picture. */
BLITREF_API blitref_status blitref_capture_nearest_within(const blitref_capture *capture,
                                                          const blitref_image *low, const blitref_image *high,
                                                          blitref_box box, const blitref_image *nearest,
                                                          blitref_error *err);

/* `box`, grown by the pixels that were mixed with it on saving: JPEG's blocks and a scaler's taps. A change
 * to `expected` inside `box` changes `nearest` only inside the reach. */
BLITREF_API blitref_box blitref_capture_reach(const blitref_capture *capture, blitref_box box);

/* For the other frames of a recording: cuts the viewport out of `saved`, which has the size in `traits`, and
 * scales it to the size of `screen`, each pixel the mean of those that it had become. Any formats. */
BLITREF_API blitref_status blitref_capture_undo(const blitref_capture_traits *traits,
                                                const blitref_image *saved, const blitref_image *screen,
                                                blitref_error *err);

#endif
