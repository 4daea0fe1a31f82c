/* The JSON form of the results about things that move. */
#ifndef BLITREF_REPORT_TIME_H
#define BLITREF_REPORT_TIME_H

#include "blitref/fit.h"
#include "blitref/motion.h"
#include "blitref/recording.h"
#include "formats/text/json_values.h"

json_t *blitref_source_json(const blitref_source_info *source);

/* `stretches` may be NULL. */
json_t *blitref_motion_json(const blitref_motion *motion, const blitref_stretches *stretches);

json_t *blitref_fit_json(const blitref_fit *fit);

json_t *blitref_recording_difference_json(const blitref_recording_difference *difference);

json_t *blitref_recording_json(const blitref_scene *scene, const blitref_recording *recording);

/* A row for each frame and element, as CSV or as an array of objects. */
blitref_status blitref_write_recovery(const blitref_scene *scene, const blitref_recovery *recovery, bool json,
                                      FILE *stream, blitref_error *err);

#endif
