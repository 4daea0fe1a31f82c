/* The JSON form of a comparison, and of what had been done to a capture. */
#ifndef BLITREF_REPORT_COMPARE_H
#define BLITREF_REPORT_COMPARE_H

#include "blitref/capture.h"
#include "blitref/compare.h"
#include "formats/text/json_values.h"

/* An object with `verdict`, `differing_pixels`, `max_error`, `rmse`, `psnr`, `spread`, `regions` and more. */
json_t *blitref_difference_json(const blitref_difference *difference);

json_t *blitref_capture_traits_json(const blitref_capture_traits *traits);

#endif
