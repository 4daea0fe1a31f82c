/* One picture against a recording: which of its frames shows the same. */
#ifndef BLITREF_VERIFY_ALIGN_PICTURE_SEARCH_H
#define BLITREF_VERIFY_ALIGN_PICTURE_SEARCH_H

#include "formats/source/frame_store.h"
#include "verify/check/picture_pair.h"

/* What a recording looks like on the whole, for finding its screen: the mean of frames from all over it.
 * Release it with blitref_picture_free, after a failure too. */
blitref_status blitref_mean_of_frames(blitref_frame_store *store, blitref_picture *mean, blitref_error *err);

/* Makes that frame the pair's screen on its side. `room` is RGBA of the frames' size, and is borrowed by the
 * pair. */
blitref_status blitref_show_frame(blitref_picture_pair *pair, blitref_side side, blitref_frame_store *store,
                                  int32_t frame, const blitref_image *room, blitref_error *err);

/* The other side's screen is set. Gives the frame that is nearest to it. `errors` is NULL, or receives each
 * frame's distance in levels. */
blitref_status blitref_find_nearest_frame(blitref_picture_pair *pair, blitref_side side,
                                          blitref_frame_store *store, const blitref_image *room,
                                          int32_t *nearest, float *errors, blitref_error *err);

#endif
