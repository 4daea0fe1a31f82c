/* Filters that engines have and the reference has not, in floats. Coordinates are in texels. */
#ifndef BLITREF_VERIFY_CHECK_SAMPLER_H
#define BLITREF_VERIFY_CHECK_SAMPLER_H

#include "raster/bounds/lanes.h"
#include "raster/texture.h"

typedef enum blitref_kernel {
    BLITREF_KERNEL_DECLARED, /* for a trial element: whatever its state says */
    BLITREF_KERNEL_NEAREST,
    BLITREF_KERNEL_BILINEAR,
    BLITREF_KERNEL_THREE_POINT,       /* the Nintendo 64's: the nearer triangle of the four texels */
    BLITREF_KERNEL_THREE_POINT_OTHER, /* cut along the other diagonal */
    BLITREF_KERNEL_CATMULL_ROM,
    BLITREF_KERNEL_MITCHELL,
    BLITREF_KERNEL_B_SPLINE,
    BLITREF_KERNEL_KEYS, /* a = -0.75, as in OpenCV */
} blitref_kernel;

typedef struct blitref_texel_source {
    const blitref_plane *plane; /* taps are clamped to it */
    bool premultiplied;         /* before the filter; else after it */
    bool padded;                /* but those to the right of it or above it are clear */
} blitref_texel_source;

/* Each gives a premultiplied colour. */
blitref_lanes blitref_sample_kernel(const blitref_texel_source *texels, blitref_kernel kernel, double u,
                                    double v);

enum { BLITREF_MAX_STOPS = 12 };

/* The ends of a coordinate's play and, since a filter has a corner at each, texels' centres between them. */
typedef struct blitref_stops {
    double at[BLITREF_MAX_STOPS];
    size_t count;
} blitref_stops;

blitref_stops blitref_stops_of(double at, double play);

/* The least and the greatest colour at any of the stops, each with the least and the greatest alpha. That
 * holds whatever mix of them an engine makes. */
void blitref_sample_hull(const blitref_texel_source *texels, blitref_kernel kernel, const blitref_stops *us,
                         const blitref_stops *vs, blitref_lanes samples[4]);

/* The mean over a box of that size around (u, v). */
blitref_lanes blitref_sample_area(const blitref_texel_source *texels, double u, double v, double width,
                                  double height);

/* A level of a mipmap. Where a size does not halve evenly, OpenGL rounds it down and averages. Chromium
 * rounds it up and resamples, which for the first level takes one bilinear sample. */
typedef struct blitref_mip_level {
    int32_t level;
    bool rounded_up;
} blitref_mip_level;

static inline int32_t blitref_mip_size(blitref_mip_level mip, int32_t size) {
    return mip.rounded_up ? ((size - 1) >> mip.level) + 1 : size >> mip.level ? size >> mip.level : 1;
}

/* Bilinear in that level: the four results with weights that are off by `play`. */
void blitref_sample_level(const blitref_texel_source *texels, blitref_mip_level mip, double u, double v,
                          float play, blitref_lanes samples[4]);

#endif
