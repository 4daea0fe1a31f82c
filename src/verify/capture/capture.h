/* The parts of a capture. Saving is modelled forwards, screen -> scaler -> bars -> JPEG, and an expectation
 * is held against the file in the file's own terms: undoing the loss would only guess. */
#ifndef BLITREF_VERIFY_CAPTURE_CAPTURE_H
#define BLITREF_VERIFY_CAPTURE_CAPTURE_H

#include "base/image.h"
#include "blitref/capture.h"
#include "formats/picture/jpeg.h"

#include <stdlib.h>

struct blitref_capture {
    blitref_image saved;              /* borrowed */
    const blitref_spectrum *spectrum; /* borrowed; NULL unless it is a JPEG */
    blitref_capture_traits traits;
    blitref_image screen;
    bool owns_screen; /* otherwise it is a view of `saved` */
    bool exact;
};

/* Values that the pixels of a box of the saved picture may have: two packed RGBA images of the box's size. */
typedef struct blitref_range {
    blitref_box box;
    blitref_image low, high;
} blitref_range;

/* For one pixel, how far R, G and B lie above (or, negative, below) their range. */
typedef struct blitref_excess {
    int16_t rgb[3];
} blitref_excess;

/* Shapes are judged by brightness, since JPEG smears colour over its neighbours. */
static inline int32_t blitref_brightness(blitref_color color) {
    return (77 * color.r + 150 * color.g + 29 * color.b + 128) >> 8;
}

static inline int32_t blitref_brightness_gap(blitref_color a, blitref_color b) {
    return abs(blitref_brightness(a) - blitref_brightness(b));
}

/* framing.c: sets the viewport, the scale, `bars` and `assumed`. */
blitref_status blitref_framing_find(const blitref_capture_desc *desc, blitref_capture_traits *traits,
                                    blitref_error *err);

/* How many times that size the viewport is, or 0 if that is no whole number. */
int32_t blitref_whole_scale(blitref_box viewport, int32_t width, int32_t height);

/* Whether the viewport looks like pixels that were each repeated `scale` times. */
bool blitref_looks_repeated(const blitref_image *saved, blitref_box viewport, int32_t scale);

/* scaler.c */

/* The pixels of `to_width` by `to_height` that `box`, in `from_width` by `from_height`, overlaps. */
blitref_box blitref_box_rescale(blitref_box box, int32_t from_width, int32_t from_height, int32_t to_width,
                                int32_t to_height);

/* How many pixels to each side of those that it overlaps a scaled pixel is made from. */
int32_t blitref_scaler_reach(blitref_scaler scaler, int32_t from, int32_t to);

/* Levels by which programs with one smooth filter differ, as they round and clip between the two passes. */
int32_t blitref_scaler_slack(blitref_scaler scaler);

/* Programs differ within one filter: `nearest` may take either pixel where a centre falls between two, and
 * the sharpening filters come in several strengths. So a scaled pixel is a range, with these two ends. */
typedef enum blitref_end { BLITREF_END_LOW = -1, BLITREF_END_NEITHER, BLITREF_END_HIGH } blitref_end;

typedef struct blitref_scaling {
    blitref_scaler scaler;
    int32_t width, height; /* of the whole result */
    int32_t x, y;          /* of the part that is wanted */
    blitref_end end;
} blitref_scaling;

/* Writes that part of the scaled image into `part`. Both images have four bytes a pixel, in one order. */
blitref_status blitref_scale(const blitref_image *image, const blitref_scaling *scaling,
                             const blitref_image *part, blitref_error *err);

/* What an excess leads to: the nearest screen that fits the saved picture, or the likeliest. */
typedef enum blitref_aim { BLITREF_AIM_NEAREST, BLITREF_AIM_LIKELIEST } blitref_aim;

/* nearest.c: redraws the screen of a capture that is not exact as the RGBA `reference`, changed by what the
 * saved picture says against it. What the two share then has no ringing or blur. */
blitref_status blitref_capture_restore(const blitref_capture *capture, const blitref_image *reference,
                                       blitref_error *err);

/* quantiser.c: the change that would make pixels inside the range give the stored coefficients. The range's
 * box holds whole units of the spectrum, cut only by the picture's edges. `excess` has an item for each of
 * its pixels, and starts zeroed. */
void blitref_spectrum_excess(const blitref_spectrum *spectrum, const blitref_range *range, blitref_aim aim,
                             blitref_excess *excess);

/* The RMS error, in levels, that the first plane's steps allow. */
double blitref_spectrum_noise(const blitref_spectrum *spectrum);

#endif
