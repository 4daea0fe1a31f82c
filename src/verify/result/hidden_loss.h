/* A still that fails may have lost more than its file says: it was saved twice, or is a JPEG that was turned
 * into a PNG, or was scaled by a filter that is not known. */
#ifndef BLITREF_VERIFY_RESULT_HIDDEN_LOSS_H
#define BLITREF_VERIFY_RESULT_HIDDEN_LOSS_H

#include "base/error.h"
#include "blitref/verify.h"

/* For a result that fails, and has its moment, check, causes, difference and traits. If there are signs of
 * such a loss, it is measured as that of a recording is. Where it accounts for the difference, the result
 * loses its causes and gets a doubt; where it does not, it gets the causes that show through the loss. */
blitref_status blitref_allow_for_hidden_loss(blitref_checker *checker, const blitref_picture *picture,
                                             const blitref_image *reference, blitref_verification *result,
                                             blitref_error *err);

#endif
