/* The numbers on which a convention's bounds or the statement of a cause depend, each with its reason. */
#ifndef BLITREF_VERIFY_DIAGNOSE_THRESHOLDS_H
#define BLITREF_VERIFY_DIAGNOSE_THRESHOLDS_H

/* Levels. A software engine rounds the premultiplied texel, the filter's result and the blend. */
#define BLITREF_ENGINE_LEVEL_PLAY 1.5F
/* Texels, under `rounding`. Skia's bilinear filter keeps four bits of each weight. */
#define BLITREF_COARSE_WEIGHT_PLAY (1.0 / 16)
/* Pixels, under `smooth-edges`. Coverage is found on a grid of at least 4 by 4, and across a slanted edge it
 * is not quite linear. */
#define BLITREF_UPRIGHT_COVER_PLAY 0.13
#define BLITREF_SLANTED_COVER_PLAY 0.3
/* Pixels, under `whole-pixels`. SDL turns a sprite into a new picture, and snaps its centre and its place. */
#define BLITREF_SNAPPED_TURN_PLAY 1.5

/* Levels, under `texture-compression`. The ends of a block's line have five bits of red and of blue. */
#define BLITREF_BLOCK_LEVEL_PLAY 8

#define BLITREF_CONVENTION_SHARE 0.06
/* While something stays wrong, at most one in this many of the pixels that a convention mends may lie next to
 * it. Wider bounds mend the fringe of any mistake. */
#define BLITREF_CONVENTION_CLEARANCE 8

#define BLITREF_FEWEST_FIXED 4
#define BLITREF_FEWEST_FIXED_IN_DOUBT 12
#define BLITREF_MOST_DISTANCE_GROWTH 1.25
#define BLITREF_CONVENTION_POINTS 192
#define BLITREF_CONVENTION_REACH 2
#define BLITREF_LEAST_SCALE_CHANGE 0.0005
#define BLITREF_LEAST_LEVEL_CHANGE 0.015
#define BLITREF_NEARLY_MENDED 16
#define BLITREF_MOST_DISTANCE_AFTER_TURN 0.9
/* Pixels. Fewer have no shape or content to judge a region or a convention by. */
#define BLITREF_FEWEST_DESCRIBED 48
/* An element is itself wrong if this share of the pixels where it shows are. */
#define BLITREF_WRONG_ELEMENT_DENSITY 0.4
/* A picture that is tinted, faded or filtered otherwise still correlates with the declared one. */
#define BLITREF_UNRELATED_CORRELATION 0.35
/* A resampled picture keeps its layout, and its mean colour to within this share of the typical miss. */
#define BLITREF_RESAMPLED_CORRELATION 0.9
#define BLITREF_RESAMPLED_BIAS 0.6
/* Where more than this share of an element's pixels show what lies behind it, it has moved or is cut. */
#define BLITREF_MOST_ABSENT 0.25
/* Levels, root mean square. A fainter patch may be rounding or loss, and is not called a drawing. */
#define BLITREF_EXTRA_LEVELS 12
/* A tone curve or a compression is free to fit a few pixels, or a few colours, whatever is wrong with them.
 */
#define BLITREF_FEWEST_FOR_LAST_RESORT 256
#define BLITREF_FEWEST_TONES 24
/* A mistake is given as a lead if it mends one part in this many of what is wrong. */
#define BLITREF_LEAD_SHARE 8
/* Levels. A fitted colour that is no surer than this in some channel is given as ranges. */
#define BLITREF_SURE_LEVELS 16
#define BLITREF_SURE_STEPS 4

/* Work, in bounds of one layer at one pixel. It is counted and not timed, so that the answer is the same on
 * every machine. A unit takes about 45 ns. */
#define BLITREF_WORK_FOR_SEARCH 10000000
#define BLITREF_WORK_AFTER_PROGRESS 24000000 /* once one mistake has mended a third of the error */
#define BLITREF_WORK_FOR_ALTERNATIVES 2000000
#define BLITREF_WORK_FOR_SNAPPING 3000000
#define BLITREF_WORK_FOR_CONVENTION 1000000
/* One trial is given up after the work of a search and this much for each pixel, which a usual frame needs.
 */
#define BLITREF_TRIAL_WORK_A_PIXEL 8

#endif
