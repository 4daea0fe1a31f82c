/* The JSON form of what `verify` finds. */
#ifndef BLITREF_REPORT_VERIFY_H
#define BLITREF_REPORT_VERIFY_H

#include "blitref/verify.h"
#include "formats/text/json_values.h"

json_t *blitref_causes_json(const blitref_scene *scene, const blitref_causes *causes);
json_t *blitref_reading_verdicts_json(const blitref_reading_verdicts *readings);
json_t *blitref_blind_spots_json(const blitref_scene *scene, const blitref_blind_spots *spots);
json_t *blitref_verification_json(const blitref_scene *scene, const blitref_verification *result);

#endif
