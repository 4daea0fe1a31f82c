/* Looking names up, and suggesting the one that was meant. */
#ifndef BLITREF_BASE_NAMES_H
#define BLITREF_BASE_NAMES_H

#include "base/error.h"

/* Offer it each known name; `best` is then the nearest to `typed`, or NULL if none was offered. */
typedef struct blitref_nearest {
    const char *typed;
    const char *best;
    size_t distance;
} blitref_nearest;

void blitref_nearest_offer(blitref_nearest *nearest, const char *known);

/* `best` is near enough that `typed` may well be a slip for it. */
bool blitref_nearest_is_close(const blitref_nearest *nearest);

/* Finds `typed` among `count` names, of which some may be NULL. Letter case, '_' and '-' do not count.
 * The error reads: unknown WHAT "typed"; did you mean "known"? */
blitref_status blitref_name_lookup(const char *typed, const char *const *names, size_t count,
                                   const char *what, size_t *index, blitref_error *err);

/* The error above, for a search that found nothing. Returns `status`. */
blitref_status blitref_fail_unknown(blitref_error *err, blitref_status status, const char *what,
                                    const blitref_nearest *nearest);

#endif
