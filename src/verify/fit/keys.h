/* The keys that a series is fitted to, and the names of the laws. */
#ifndef BLITREF_VERIFY_FIT_KEYS_H
#define BLITREF_VERIFY_FIT_KEYS_H

#include "blitref/fit.h"

/* From text such as "0:0,15:255". */
blitref_status blitref_fit_keys_parse(const char *text, blitref_fit_keys *keys, blitref_error *err);
/* From an element. `field` is alpha, x, y, scale_x, scale_y, rotate, red, green or blue; NULL: the one
 * that its keys change, which is an error if they change several. */
blitref_status blitref_fit_keys_of(const blitref_scene *scene, uint32_t element, const char *field,
                                   blitref_fit_keys *keys, blitref_error *err);
void blitref_fit_keys_free(blitref_fit_keys *keys);

/* "none", "linear", "hold" or "eased". */
const char *blitref_fit_law_name(blitref_fit_law law);

#endif
