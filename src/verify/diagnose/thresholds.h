/* The numbers on which a convention's bounds or the statement of a cause depend, each with its reason.
 * tests/cli/test_cause_thresholds.py holds a case on each side of each. The limits of work are in work.h. */
#ifndef BLITREF_VERIFY_DIAGNOSE_THRESHOLDS_H
#define BLITREF_VERIFY_DIAGNOSE_THRESHOLDS_H

/* ---- The bounds of conventions, and of compressed textures ---- */

/* Levels. A software engine rounds the premultiplied texel, the filter's result and the blend. */
#define BLITREF_ENGINE_LEVEL_PLAY 1.5F
/* Texels, under `rounding`. Skia's bilinear filter keeps four bits of each weight. */
#define BLITREF_COARSE_WEIGHT_PLAY (1.0 / 16)
/* Pixels, under `smooth-edges`. Coverage is found on a grid of at least 4 by 4, and across a slanted edge it
 * is not quite linear. */
#define BLITREF_UPRIGHT_COVER_PLAY 0.13
#define BLITREF_SLANTED_COVER_PLAY 0.3
/* Pixels, under `whole-pixels`. SDL turns a sprite into a new picture, and cuts its size, its centre and its
 * place. So it lands within the play of a place that is up and to the left by the shift. */
#define BLITREF_SNAPPED_TURN_PLAY 1.75
#define BLITREF_SNAPPED_TURN_SHIFT 0.6
/* Levels, under `texture-compression`. The ends of a block's line have five bits of red and of blue. */
#define BLITREF_BLOCK_LEVEL_PLAY 8

/* ---- Naming a convention while something else is wrong ---- */

/* The share of the wrong pixels that conventions must mend. Wider bounds mend a few of any mistake's. */
#define BLITREF_CONVENTION_SHARE 0.06
/* They mend its fringe too. So at most one in this many of the mended pixels may lie beside a wrong one... */
#define BLITREF_CONVENTION_CLEARANCE 8
/* ...which is within this many pixels: as far as snapping or a mipmap moves a colour. */
#define BLITREF_CONVENTION_REACH 2

/* ---- Naming a mistake ---- */

/* Pixels that a mistake with fitted amounts must mend, beyond their freedom: an amount fits any few. */
#define BLITREF_FEWEST_FIXED 4
/* The same for any mistake while something stays wrong, or where a convention's bounds may be what is off. */
#define BLITREF_FEWEST_FIXED_IN_DOUBT 12
/* A smaller change of scale moves no edge of a screen by half a pixel, and only turns ties over. */
#define BLITREF_LEAST_SCALE_CHANGE 0.0005
/* A smaller change of a factor or an exponent moves levels by no more than rounding and its wider bounds. */
#define BLITREF_LEAST_LEVEL_CHANGE 0.015
/* A tone curve or a compression is free to fit a few pixels, or a few levels, whatever is wrong with them. */
#define BLITREF_FEWEST_FOR_LAST_RESORT 256
#define BLITREF_FEWEST_TONES 24
/* A compression's error hardly correlates with a picture's detail. A blur's does below the first of these,
 * and a sharpening's above the second. Encoders that push a block's ends apart sharpen a little. */
#define BLITREF_BLURRED_CORRELATION (-0.25)
#define BLITREF_SHARPENED_CORRELATION 0.5
/* A fitted amount is given as a range if more than this many levels or hundredths fit, or this many pixels or
 * degrees: one value would send the user to look for a number that the port does not have. */
#define BLITREF_SURE_LEVELS 16
#define BLITREF_SURE_STEPS 4

/* ---- Describing what is left ---- */

/* Pixels. Fewer have no shape or content to judge a region or a convention by. */
#define BLITREF_FEWEST_DESCRIBED 48
/* An element is itself wrong if this share of the pixels where it shows are. Less may be something over it.
 */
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
/* A lead must mend one part in this many of what is wrong. Some mistake mends less of nearly anything. */
#define BLITREF_LEAD_SHARE 8

#endif
