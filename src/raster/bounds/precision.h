/* What a correct GPU may do. Every allowance follows from these, and from rounding or truncating each
 * product. docs/drawing.md states them for users. */
#ifndef BLITREF_RASTER_BOUNDS_PRECISION_H
#define BLITREF_RASTER_BOUNDS_PRECISION_H

/* Pixels. Snapping moves a corner by half of this, in the reference and in a GPU. */
#define BLITREF_CORNER_PLAY (1.0 / 256)
/* Of a coordinate's size, for a few operations in single precision. */
#define BLITREF_FLOAT_PLAY (1.0 / (1 << 21))
/* Texels: a filter's weights have eight bits. */
#define BLITREF_WEIGHT_PLAY (1.0 / 256)
/* Mipmap levels: GPUs take the logarithm as straight between powers of two, which is 0.09 off. */
#define BLITREF_LOD_PLAY 0.125
/* Of the texels that a line passes for each pixel of its longer axis. A GPU may take the step along x and y
 * of a value that is constant across the line, which at 45 degrees is half of that. */
#define BLITREF_LINE_STEP_PLAY 0.5
/* Texels, or pixels where those are larger. An anisotropic filter's shape is the driver's own; Mesa's blurs
 * even at full size. */
#define BLITREF_ANISOTROPIC_PLAY 0.95
/* Pixels: a soft edge may show in every pixel that it crosses. */
#define BLITREF_SOFT_EDGE_PLAY 0.5
/* Levels of a byte: a vertex colour may have been a float before it was rounded. */
#define BLITREF_COLOR_PLAY 0.5F
/* Steps of sRGB, in decoding: Direct3D 10's tolerance is 0.6. */
#define BLITREF_SRGB_PLAY 0.6F
/* Pixels. OpenGL's diamond-exit rule moves a line's end by up to half a pixel, and lets a driver be one pixel
 * from that rule. Only slanted lines are given the second. */
#define BLITREF_LINE_END_PLAY 0.5
#define BLITREF_SLANTED_LINE_PLAY 1.0

#endif
