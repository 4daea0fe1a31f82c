/* Comparing two images in memory: what `diff` does, and what `verify` builds on. */
#ifndef BLITREF_COMPARE_H
#define BLITREF_COMPARE_H

#include "picture.h"

/* What a comparison looks at and what it excuses. All zeros: every pixel, exactly. */
typedef struct blitref_compare_options {
    int32_t tolerance; /* a pixel differs when a channel is off by more than this; 0 to 255 */
    int64_t outliers;  /* this many pixels may differ */
    /* Pixels to leave out, in an image of the reference's size: those that are not black. In a mask that is
     * partly transparent they are the opaque ones. No `pixels`: no mask. */
    blitref_image mask;
    blitref_box crop; /* look only here; all zeros: everywhere. Results keep the reference's coordinates */
    bool alpha;       /* compare alpha as a fourth channel; otherwise it is ignored */
    /* For verify: the conventions that are no difference, as BLITREF_CAUSE_BITs (see verify.h). */
    uint64_t accept;
} blitref_compare_options;

/* RMSE is weighted by area, so a faint wash and one wrong sprite can score alike. This tells them apart. */
typedef enum blitref_spread {
    BLITREF_SPREAD_NONE,   /* no pixel differs */
    BLITREF_SPREAD_SLIGHT, /* faint, in under 1% of the pixels */
    BLITREF_SPREAD_BROAD,  /* faint, in more of them */
    BLITREF_SPREAD_DEEP,   /* errors of BLITREF_DEEP_ERROR or more hold most of the squared error */
    BLITREF_SPREAD_BOTH,   /* deep, and half of the pixels or more differ */
} blitref_spread;

enum { BLITREF_DEEP_ERROR = 16, BLITREF_MAX_REGIONS = 16 };

/* Differing pixels that lie close together: in touching cells of a grid of 8x8 pixels. */
typedef struct blitref_region {
    blitref_box box;
    int64_t pixels;
    int32_t max_error;
    int64_t squared_error;
} blitref_region;

/* Plain data: there is nothing to release. */
typedef struct blitref_difference {
    blitref_verdict verdict;  /* undetermined if no capture could have failed under the options */
    int64_t compared_pixels;  /* inside the crop and not under the mask */
    int64_t differing_pixels; /* off by more than the tolerance */
    int64_t tolerated_pixels; /* off, but by no more than that */
    /* These four cover every compared pixel, whatever the tolerance. */
    int32_t max_error;
    int64_t squared_error; /* summed over the channels */
    double rmse;           /* of one channel, in levels of 0 to 255 */
    double psnr;           /* decibels; infinite when no pixel is off */
    blitref_spread spread;
    int64_t total_regions;
    size_t region_count;
    blitref_region regions[BLITREF_MAX_REGIONS]; /* those with the most squared error, worst first */
} blitref_difference;

/* The images have any formats and one size; two sizes are BLITREF_ERR_ARGUMENT. */
BLITREF_API blitref_status blitref_compare_images(const blitref_image *reference,
                                                  const blitref_image *capture,
                                                  const blitref_compare_options *options,
                                                  blitref_difference *difference, blitref_error *err);

#endif
