/* Every threshold that bears on how a capture is framed, on the loss that it is allowed, and on how a
 * recording's timing is judged. Those of a diagnosis are in diagnose/thresholds.h. Sizes of buffers and
 * bounds on work stand beside their code: they can leave something unexplained, but pass or fail nothing.
 * tests/cli/test_thresholds.py and tests/verify/test_loss.c hold cases on each side of them. */
#ifndef BLITREF_VERIFY_THRESHOLDS_H
#define BLITREF_VERIFY_THRESHOLDS_H

/* ---- Framing ---- */

/* The correlation with the reference from which a place is taken to show the screen. */
#define BLITREF_RESEMBLANCE 0.5
/* The same for a place that nothing but this correlation speaks for: a window, or a changed shape. */
#define BLITREF_CLOSE_RESEMBLANCE 0.8
/* The same for a place that has no side to be seen, against a usual one. */
#define BLITREF_SAME_GEOMETRY 0.99
/* The same for a frame that settles the viewport of a whole recording. */
#define BLITREF_SAME_PICTURE 0.95
/* A less usual place must leave under this share of the variance that a more usual one leaves. */
#define BLITREF_CLEARLY_BETTER 0.5
/* A side of a place that is not seen moves by a pixel only if that leaves under this share, and BT.709 is
 * assumed for a stream with no tag only if it leaves under this share of the error. */
#define BLITREF_SLIGHTLY_BETTER 0.9
/* The share by which a screen's shape may change, as when its size is rounded to whole macroblocks. */
#define BLITREF_SHAPE_PLAY 0.02

/* ---- Loss: levels by which the mean of 8x8 pixels may be off. A mean of 4x4 may be off twice as far. ----
 */

/* A GPU's rounding, and that of Y'CbCr. */
#define BLITREF_ROUNDING_LEVELS 2
/* What even a fine encoder leaves in a block that it skips during a fade. */
#define BLITREF_SKIPPED_LEVELS 2
/* An encoder puts its noise where there is contrast: this share of the contrast for each level of noise... */
#define BLITREF_NOISE_SHARE 0.06
/* ...up to this contrast, from which its step is the limit. */
#define BLITREF_FULL_CONTRAST 64
/* The share of the contrast that a scaler, or subsampled colour, moves from one block into the next.
 * A scaler and subsampling together move twice that. */
#define BLITREF_LEAK_SHARE 0.04
/* More noise than this is not put down to the saving: it would excuse a sprite that is out of place. */
#define BLITREF_MOST_NOISE 4.0
/* So much is rare in a saving, but is what a shift of half a pixel leaves in a detailed picture. */
#define BLITREF_SUSPECT_NOISE 3.5
/* An encoder's rare strays: a frame passes if all that lies beyond the allowance adds up to no more than this
 * many times the allowance of a flat block. */
#define BLITREF_STRAYS 3
/* A lossy frame fails the port if one sample is off by this many times its allowance, or all by this many
 * times that of a flat block. A smaller difference that lasts is undetermined, unless a mistake of time
 * accounts for it. */
#define BLITREF_DECISIVE_RATIO 2.5
#define BLITREF_DECISIVE_STRAYS 24
/* An encoder that is short of bits may be that far off for less than a hiccup in all, but not this many
 * times. */
#define BLITREF_GLARING_RATIO 5
/* A recording is looked at more closely if this share of its frames have suspect noise, or would fail so at
 * half their allowance... */
#define BLITREF_STRAINED_SHARE 0.33
/* ...and a cause is then stated if it leaves under this share of what lies beyond that half. One that leaves
 * under the second makes the verdict undetermined. */
#define BLITREF_STRAIN_LEFT 0.1
#define BLITREF_STRAIN_LEFT_IN_DOUBT 0.25
/* A shift of half a pixel is tried there if it leaves under this share of one frame's error. */
#define BLITREF_SHIFT_LEAVES 0.8

/* A still that fails in this many regions, or in this share of its pixels, may have lost more than its file
 * says. */
#define BLITREF_SCATTERED_REGIONS 4
#define BLITREF_SCATTERED_SHARE 0.01

/* The share of its noise that a frame hands on to the next: an encoder's noise outlasts the frame that showed
 * it. */
#define BLITREF_NOISE_DECAY 0.9

/* ---- Aligning: what a path pays. Only the order of these prices matters. ---- */

/* For a frame that cannot be at its tick. It is more than leaping away and back, so a path goes where a frame
 * fits. */
#define BLITREF_MISFIT_PRICE 3
/* The share of that for a frame that is wrong at every tick. It is less than a slip, so that a wrong element
 * cannot hold the clock where it fits best. */
#define BLITREF_WRONG_FRAME_WEIGHT 0.03
/* For a slip; more for each doubling of its size; and more if it goes back. */
#define BLITREF_SLIP_PRICE 0.1
#define BLITREF_DOUBLING_PRICE 0.04
#define BLITREF_BACKWARD_PRICE 0.15
/* For a slip of under a tick, which only corrects the clock's phase. */
#define BLITREF_PHASE_PRICE 0.02
/* For standing on, where a path may go back, so that a stall is one event and not many small steps back. */
#define BLITREF_STANDING_PRICE 0.002
/* A path that has paid this much more than the best is given up. */
#define BLITREF_BEAM_PRICE 4

/* ---- Timing ---- */

/* A recorder may lose or double frames for less than this, and never make them up. */
#define BLITREF_HICCUP_SECONDS 0.2
/* It may freeze for this long if it then catches up. Its slips may add up to this much... */
#define BLITREF_FREEZE_SECONDS 0.5
/* ...or to this share of the recording, if that is more. So a speed that is this far off is never a match,
 * even unproved. */
#define BLITREF_DRIFT_SHARE 0.15
/* Frames that a recorder may double at the very end, or bring out of order. */
#define BLITREF_STRAY_FRAMES 2
/* Besides those, this share of a long recording's frames may seem to step back, as an encoder's strays do. */
#define BLITREF_OUT_OF_ORDER_SHARE 0.01
/* So many slips within so many frames are a reason to try other laws of motion. */
#define BLITREF_WAVER_SLIPS 4
#define BLITREF_WAVER_FRAMES 32
/* A picture that stands for no more frames than this is a slow ramp's rounding, and no hold. */
#define BLITREF_SHORTEST_HOLD 3
/* A hold may be off by this many frames or this share, whichever is more, but not by a hiccup. */
#define BLITREF_HOLD_FRAMES 6
#define BLITREF_HOLD_SHARE 0.08
/* Bits by which another speed must shorten the account of the slips: to fail the port, and to be mentioned.
 */
#define BLITREF_SURE_BITS 13
#define BLITREF_SUSPECT_BITS 6
/* Displays and recorders whose rates are nominally equal differ by less than this share. */
#define BLITREF_RATE_PLAY 0.03

/* ---- Motion in a lossy video: levels by which the mean of 16x16 samples changes. Their cases are in
 * tests/cli/test_motion_noise.py. ---- */

/* Noise in a mean of 8x8 samples is this much larger. */
#define BLITREF_SMALL_BLOCK_NOISE 2.5F
/* A smaller change is never a step: encoders retouch a held picture by that much all the time. */
#define BLITREF_LEAST_CHANGE 0.3
/* Steps may take this many frames to add up to more than the noise. It sets the slowest fade that is seen. */
#define BLITREF_DRIFT_FRAMES 16
/* A held picture strays by this many times the change that this share of its frames stay under... */
#define BLITREF_DRIFT_TIMES 4
#define BLITREF_RESTING_SHARE 0.95
/* ...but by at least a level each way, from rounding. More than the most is never put down to the encoder. */
#define BLITREF_LEAST_DRIFT 2
#define BLITREF_MOST_DRIFT 6
/* A key frame that changes a held picture by more than this is a cut. Otherwise the encoder takes this many
 * frames to mend it. */
#define BLITREF_MOST_REFRESH 12
#define BLITREF_SETTLING_FRAMES 2
/* A change under this share of the step next to it only finishes that step. */
#define BLITREF_STEP_SHARE 0.33
/* A picture has returned if it is nearer to an earlier one than this share of its own step, and than this
 * many times the noise. */
#define BLITREF_RETURN_SHARE 0.6
#define BLITREF_RETURN_TIMES 3

#endif
