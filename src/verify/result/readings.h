/* Holding a capture against each reading of the unknown Direct3D cells that a scene reaches. */
#ifndef BLITREF_VERIFY_RESULT_READINGS_H
#define BLITREF_VERIFY_RESULT_READINGS_H

#include "base/error.h"
#include "blitref/files.h"
#include "blitref/recording.h"
#include "blitref/verify.h"

/* For a recording that did not match a scene with unknown Direct3D cells: opens `path` again for each
 * reading, and adds their verdicts to the result. A pipe cannot be read again, and gets none. */
blitref_status blitref_verify_recording_readings(const blitref_scene *scene, const char *path,
                                                 const blitref_source_options *source_options,
                                                 const blitref_recording_options *options,
                                                 blitref_recording *recording, blitref_error *err);

typedef struct blitref_reading_judge {
    /* Verifies the capture against the scene as one reading draws it. */
    blitref_status (*judge)(void *context, const blitref_scene *scene, blitref_verdict *verdict,
                            blitref_error *err);
    void *context;
} blitref_reading_judge;

/* The parts of a result that the readings bear on. */
typedef struct blitref_judged {
    blitref_verdict *verdict;
    const char **doubt;
    blitref_causes *causes;
    blitref_reading_verdicts *readings;
} blitref_judged;

/* For a result that is not a match, fills its readings. Where one of them explains the capture, nothing is
 * known to be wrong: the result becomes undetermined, and loses its causes. */
blitref_status blitref_judge_readings(const blitref_scene *scene, blitref_frames frames,
                                      blitref_reading_judge judge, blitref_judged result, blitref_error *err);

#endif
