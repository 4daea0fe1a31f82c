/* What files hold, what a search of them found, and what an export wrote. */
#ifndef BLITREF_REPORT_CENSUS_H
#define BLITREF_REPORT_CENSUS_H

#include "base/array.h"
#include "blitref/catalog.h"
#include "formats/text/json_values.h"

/* One object with "files", "totals", "assumptions" and "problems"; with `hits`, "found" in place of "files".
 * The censuses of several paths go into one, so `into` is NULL or an earlier result, which is taken over. */
json_t *blitref_census_json(json_t *into, const blitref_census *census, const blitref_hits *hits);

/* The fields of the one layout, font or table of a census, under the names that the game's tools give them;
 * else null. */
json_t *blitref_census_fields_json(const blitref_census *census);
json_t *blitref_bitmap_fields_json(const blitref_bitmap *bitmap);

json_t *blitref_export_json(const blitref_export_result *result);

/* Every assumption; or, with `readings`, those that are chosen there. */
json_t *blitref_assumptions_json(const blitref_readings *readings);

void blitref_census_text(const blitref_census *census, blitref_buffer *text);
void blitref_hits_text(const blitref_hits *hits, blitref_buffer *text);

#endif
