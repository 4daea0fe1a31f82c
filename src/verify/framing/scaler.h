/* Enlarging or shrinking a screen as other programs do. */
#ifndef BLITREF_VERIFY_FRAMING_SCALER_H
#define BLITREF_VERIFY_FRAMING_SCALER_H

#include "base/image.h"
#include "blitref/capture.h"

/* "nearest", "bilinear", "bicubic", "lanczos", "area" or "unknown". */
const char *blitref_scaler_name(blitref_scaler scaler);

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

#endif
