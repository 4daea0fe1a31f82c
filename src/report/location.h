/* What `locate` found, as text and as JSON. */
#ifndef BLITREF_REPORT_LOCATION_H
#define BLITREF_REPORT_LOCATION_H

#include "base/array.h"
#include "verify/locate/locate.h"

#include <jansson.h>

/* `list` is the result's scene at its time. `output` may be NULL. */
void blitref_say_location(blitref_buffer *text, const blitref_location *result, const blitref_draw_list *list,
                          const char *output);
json_t *blitref_location_json(const blitref_location *result, const blitref_draw_list *list,
                              const char *output);

static inline const char *blitref_correction_name(blitref_correction_kind kind) {
    return kind == BLITREF_CORRECTION_CHANGED ? "changed"
           : kind == BLITREF_CORRECTION_ADDED ? "added"
                                              : "removed";
}

/* Rounded down, so that only all of the pixels are 1. */
static inline double blitref_share_reproduced(const blitref_difference *difference) {
    const int64_t all = difference->compared_pixels;
    const int64_t parts = all ? (all - difference->differing_pixels) * 10000 / all : 0;
    return (double)parts / 10000;
}

#endif
