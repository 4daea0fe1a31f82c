/* A hash of each of a scene's frames, for telling them apart. */
#ifndef BLITREF_VERIFY_MOTION_TICK_HASHES_H
#define BLITREF_VERIFY_MOTION_TICK_HASHES_H

#include "formats/source/source.h"

/* Fills `hashes`, one for each tick, from the colours in `region`. `progress` counts ticks. */
blitref_status blitref_hash_ticks(const blitref_unread_ticks *ticks, blitref_box region,
                                  const blitref_progress *progress, uint64_t *hashes, blitref_error *err);

#endif
