/* Putting a mistake into words. */
#ifndef BLITREF_VERIFY_SENTENCE_H
#define BLITREF_VERIFY_SENTENCE_H

#include "verify/experiment/draft.h"

/* Fills in a zeroed cause but for its group, share and box. The draft lacks the mistake. */
blitref_status blitref_describe_mistake(blitref_draft *draft, const blitref_mistake *mistake,
                                        blitref_cause *cause, blitref_error *err);

/* Likewise for wrong pixels that no mistake explains. */
blitref_status blitref_describe_unexplained(const blitref_draft *draft, blitref_box box, int64_t pixels,
                                            blitref_cause *cause, blitref_error *err);

#endif
