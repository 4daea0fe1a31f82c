/* Two pictures of one screen, brought to one size, and which of their pixels differ by more than two right
 * renderers and the way that they were saved can account for. */
#ifndef BLITREF_VERIFY_DIAGNOSE_PICTURE_PAIR_H
#define BLITREF_VERIFY_DIAGNOSE_PICTURE_PAIR_H

#include "verify/framing/loss.h"
#include "verify/locate/gradients.h"

/* Levels by which two right GPUs may differ where no layers are known. docs/pictures.md has the measurement.
 */
enum { BLITREF_TWO_GPUS = 4 };

typedef struct blitref_picture_pair {
    blitref_image original, port;  /* RGBA, of the smaller screen's size */
    blitref_image expected;        /* the original, with what is true of the whole picture put in */
    blitref_image judged;          /* the port where it differs, and elsewhere what is expected */
    uint8_t slack[256];            /* levels that a steep curve adds to the allowance, by expected value */
    blitref_capture_traits traits; /* of the larger picture */
    blitref_pair_terms terms;
    blitref_scope scope;
    bool exact; /* nothing is allowed for */
} blitref_picture_pair;

/* `original` is a scene that was loaded from a picture. Free the pair after a failure too. */
blitref_status blitref_picture_pair_open(blitref_picture_pair *pair, const blitref_scene *original,
                                         const blitref_picture *port, const blitref_verify_options *options,
                                         blitref_error *err);
void blitref_picture_pair_free(blitref_picture_pair *pair);

/* Fills `judged` and the rest of `terms`, and compares it with what is expected. */
blitref_status blitref_picture_pair_judge(blitref_picture_pair *pair, blitref_difference *difference,
                                          blitref_error *err);

/* whole.c. Finds the channel order, the tone curve and the depth, and puts them into `expected`. */
blitref_status blitref_diagnose_whole_picture(blitref_picture_pair *pair, blitref_causes *causes,
                                              blitref_error *err);

/* regions.c. Gives each region of `difference` a cause, or calls it unexplained. */
blitref_status blitref_diagnose_picture_regions(const blitref_picture_pair *pair,
                                                const blitref_difference *difference, blitref_causes *causes,
                                                blitref_error *err);

/* verify.c. blitref_verify, for a scene that was loaded from a picture. */
blitref_status blitref_verify_pictures(const blitref_scene *original, const blitref_picture *port,
                                       const blitref_verify_options *options, blitref_verification *result,
                                       blitref_error *err);

/* Appends the cause in a group of its own, or of the last one. It takes over the sentence, which may be NULL
 * for lack of memory. */
blitref_status blitref_append_picture_cause(blitref_causes *causes, blitref_cause cause, bool same_pixels,
                                            blitref_error *err);

#endif
