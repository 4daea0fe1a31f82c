/* Why two pictures differ, where no layers are known. */
#ifndef BLITREF_VERIFY_DIAGNOSE_PICTURE_DIAGNOSE_H
#define BLITREF_VERIFY_DIAGNOSE_PICTURE_DIAGNOSE_H

#include "verify/check/picture_pair.h"

/* The first leaves them as they are. */
enum { BLITREF_CHANNEL_ORDERS = 6 };

static inline const char *blitref_channel_order_name(int32_t order) {
    return (const char *const[]){"rgb", "bgr", "gbr", "brg", "grb", "rbg"}[order];
}

static inline int32_t blitref_channel_source(int32_t order, int32_t channel) {
    const char letter = blitref_channel_order_name(order)[channel];
    return letter == 'r' ? 0 : letter == 'g' ? 1 : 2;
}

/* whole.c. Finds the channel order, the tone curve and the depth of a pair whose screens are set, and puts
 * them into its `tones`. */
blitref_status blitref_diagnose_whole_picture(blitref_picture_pair *pair, blitref_causes *causes,
                                              blitref_error *err);

/* regions.c. Gives each region of a pair that has been checked a cause, or calls it unexplained. */
blitref_status blitref_diagnose_picture_regions(const blitref_picture_pair *pair, blitref_causes *causes,
                                                blitref_error *err);

/* Appends the cause in a group of its own, or of the last one. It takes over the sentence, which may be NULL
 * for lack of memory. */
blitref_status blitref_append_picture_cause(blitref_causes *causes, blitref_cause cause, bool same_pixels,
                                            blitref_error *err);

#endif
