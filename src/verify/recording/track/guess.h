/* Inside the tracker: trying times on the frame at hand (guess.c), and choosing one (locate.c). */
#ifndef BLITREF_VERIFY_RECORDING_GUESS_H
#define BLITREF_VERIFY_RECORDING_GUESS_H

#include "verify/recording/track/track.h"

/* An encoder's blur is easily taken for that of a sprite which is this far from a whole tick. */
#define BLITREF_BLUR_TICKS 0.25

/* Timestamps are not exact, and a hair before a tick is another picture than on it. */
double blitref_snap_time(double t);

/* Leaves `whole` at that time. */
blitref_status blitref_guess_show(blitref_tracker *k, double t, blitref_error *err);

/* Draws only a time that is new to this frame, and compares only the rows that were drawn again. */
blitref_status blitref_guess_misfit(blitref_tracker *k, double t, blitref_misfit *misfit, blitref_error *err);

/* Sets the guess's cost. */
blitref_status blitref_guess_weigh(blitref_tracker *k, blitref_guess *g, blitref_error *err);

/* Replaces `best` if this time fits better. */
blitref_status blitref_guess_offer(blitref_tracker *k, double clock, double t, blitref_guess *best,
                                   blitref_error *err);

blitref_status blitref_guess_check(blitref_tracker *k, blitref_guess g, bool *passed, blitref_error *err);

/* Moves by whole ticks for as long as that fits better. */
blitref_status blitref_guess_climb(blitref_tracker *k, blitref_guess *best, blitref_error *err);

/* From a whole tick down to a share of one, for a port that draws between ticks. */
blitref_status blitref_guess_settle(blitref_tracker *k, blitref_guess *best, bool *passed,
                                    blitref_error *err);

/* For a lossy frame that fails at its best time: a broad fade that the encoder has bent may have pulled that
 * a tick or two from one at which it passes. */
blitref_status blitref_guess_beside(blitref_tracker *k, blitref_guess *best, bool *passed,
                                    blitref_error *err);

/* Looks ever further from `best`: nearby and, now and then while frames keep failing, everywhere. */
blitref_status blitref_guess_search(blitref_tracker *k, double hint, blitref_guess *best, bool *passed,
                                    blitref_error *err);

/* `same` says that the frame is the one before it again; `hint` is as in blitref_track. */
blitref_status blitref_guess_locate(blitref_tracker *k, double seconds, double hint, bool same,
                                    blitref_guess *best, bool *passed, blitref_error *err);

#endif
