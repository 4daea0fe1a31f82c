/* A port against a picture or a recording of the original, whose layers are not known. */
#ifndef BLITREF_VERIFY_RESULT_PICTURE_PAIR_H
#define BLITREF_VERIFY_RESULT_PICTURE_PAIR_H

#include "blitref/recording.h"
#include "formats/source/frame_store.h"
#include "verify/check/picture_pair.h"

/* ---- picture_pair.c ---- */

/* blitref_verify, for a scene that was loaded from a picture or a recording. */
blitref_status blitref_verify_pictures(const blitref_scene *original, const blitref_picture *port,
                                       const double *t, const blitref_verify_options *options,
                                       blitref_verification *result, blitref_error *err);

/* Frames the two pictures, which are borrowed, and sets their screens. Free the pair after a failure too. */
blitref_status blitref_open_picture_pair(blitref_picture_pair *pair, const blitref_picture *original,
                                         const blitref_picture *port, bool lossy,
                                         const blitref_verify_options *options, blitref_error *err);

/* Checks and diagnoses such a pair. The result starts zeroed. */
blitref_status blitref_judge_picture_pair(blitref_picture_pair *pair, bool resize,
                                          blitref_verification *result, blitref_error *err);

/* ---- recorded_pair.c ---- */

/* blitref_verify_recording, for the same scenes. The options have been checked, and the result starts zeroed.
 */
blitref_status blitref_verify_recorded_pair(const blitref_scene *original, blitref_source *source,
                                            const blitref_recording_options *options,
                                            blitref_recording *result, blitref_error *err);

/* ---- picture_in_recording.c: in the first the original is the recording, and in the second the port is ----
 */

blitref_status blitref_find_still_in_recording(const blitref_scene *original, const blitref_picture *port,
                                               bool lossy, const double *t,
                                               const blitref_verify_options *options,
                                               blitref_verification *result, blitref_error *err);
blitref_status blitref_find_picture_in_recording(const blitref_scene *original, blitref_frame_store *port,
                                                 const blitref_recording_options *options,
                                                 blitref_recording *result, blitref_error *err);

#endif
