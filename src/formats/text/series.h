/* Reading a measured series. */
#ifndef BLITREF_FORMATS_TEXT_SERIES_H
#define BLITREF_FORMATS_TEXT_SERIES_H

#include "blitref/fit.h"

/* Reads numbers split by spaces, commas or lines, or one column of a table (commas, semicolons or tabs).
 * `column` is a heading, or a number from 1; NULL is an error for a table with a choice of columns.
 * Title lines and # comments are skipped. The path "-" is standard input. */
blitref_status blitref_series_parse(const char *text, size_t size, const char *column, blitref_series *series,
                                    blitref_error *err);
blitref_status blitref_series_load(const char *path, const char *column, blitref_series *series,
                                   blitref_error *err);
void blitref_series_free(blitref_series *series);

#endif
