/* The comparison behind blitref_compare_images, for callers that hold a scope. */
#ifndef BLITREF_VERIFY_COMPARE_H
#define BLITREF_VERIFY_COMPARE_H

#include "verify/compare/scope.h"

/* "none", "slight", "broad", "deep" or "broad and deep". */
const char *blitref_spread_name(blitref_spread spread);

/* Shows where they differ, in a new RGBA image for blitref_image_free: the reference in dim grey, differing
 * pixels from violet (1 level) through orange (16) to pale yellow (128), tolerated ones in dark blue, and
 * stripes over what was not compared. */
blitref_status blitref_heat_map(const blitref_image *reference, const blitref_image *capture,
                                const blitref_compare_options *options, blitref_image *map,
                                blitref_error *err);

/* Whether it shows some error, and holds only the colours that a heat map has. */
bool blitref_is_heat_map(const blitref_image *image);

/* Sound images of the scope's size. A channel's error is its distance from the range `low` to `high`; for a
 * plain comparison both are the reference. */
typedef struct blitref_comparison {
    const blitref_scope *scope;
    const blitref_image *low, *high, *capture;
} blitref_comparison;

blitref_status blitref_comparison_measure(const blitref_comparison *comparison,
                                          blitref_difference *difference, blitref_error *err);

/* As blitref_heat_map, over `low`. */
blitref_status blitref_comparison_heat_map(const blitref_comparison *comparison, blitref_image *map,
                                           blitref_error *err);

/* Checks the arguments of a public call on two images, and makes their scope. */
blitref_status blitref_scope_for_pair(const blitref_image *reference, const blitref_image *capture,
                                      const blitref_compare_options *options, blitref_scope *scope,
                                      blitref_error *err);

/* One row of the scope's box. Pixels under the mask have no error. */
typedef struct blitref_error_row {
    uint8_t *worst;    /* for each pixel, its largest error of a channel */
    uint32_t *squared; /* and the sum of its channels' squared errors */
    uint8_t *scratch;
} blitref_error_row;

/* The arrays are padded with zeros to a multiple of 8 pixels. */
blitref_status blitref_error_row_create(const blitref_scope *scope, blitref_error_row *row,
                                        blitref_error *err);
void blitref_error_row_free(blitref_error_row *row);

/* False if the row has no error; the arrays are then not to be read. */
bool blitref_error_row_fill(const blitref_comparison *comparison, int32_t y, const blitref_error_row *row);

#endif
