/* What is inside a checker. */
#ifndef BLITREF_VERIFY_CHECK_CHECKER_H
#define BLITREF_VERIFY_CHECK_CHECKER_H

#include "verify/check/scan.h"

struct blitref_checker {
    const blitref_scene *scene;
    bool exact;
    blitref_scope scope;
    blitref_texture_cache texture_cache;
    blitref_trial_scene trial_scene;
    blitref_scanner scanner;
    blitref_layer_stack point; /* for one pixel at a time */
};

/* Checks the frame, and gives a scan of all of it against the checker's trial scene. */
blitref_status blitref_checker_scan(const blitref_checker *checker, const blitref_observed *frame,
                                    blitref_scan *scan, blitref_error *err);

/* Checks that an image is sound and has the scene's size. `what` names it in the message. */
blitref_status blitref_checker_fits(const blitref_checker *checker, const blitref_image *image,
                                    const char *what, blitref_error *err);

/* Sets the trial scene to the scene at `t`, with the mistakes of the causes, or only of the first of each
 * group. */
blitref_status blitref_checker_set(blitref_checker *checker, double t, const blitref_cause *causes,
                                   size_t count, bool first_of_groups, blitref_error *err);

#endif
