/* A port that shows whole ticks at a wrong speed skips or repeats them to a steady beat, which a capture's
 * own drops and repeats only add to. This looks for that beat. */
#ifndef BLITREF_VERIFY_RECORDING_BEAT_H
#define BLITREF_VERIFY_RECORDING_BEAT_H

#include <stddef.h>

enum { BLITREF_BEAT_CHANGES = 256 };

/* A change of picture: the frame at which it comes, and the tick that it shows. */
typedef struct blitref_beat_change {
    double frame, tick;
} blitref_beat_change;

typedef struct blitref_beat {
    double speed; /* ticks a frame */
    double bits;  /* by which the slips are told more shortly with it, after paying for its speed and phase */
    double slips; /* that it accounts for */
} blitref_beat;

/* The best beat, or one of no bits. `count` is at most BLITREF_BEAT_CHANGES. */
blitref_beat blitref_find_beat(const blitref_beat_change *changes, size_t count);

#endif
