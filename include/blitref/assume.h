/* Named assumptions: questions that no evidence has settled, each with the readings that blitref can draw.
 * A result names those that touched it (see blitref_scene_caveats). */
#ifndef BLITREF_ASSUME_H
#define BLITREF_ASSUME_H

#include "base.h"

enum { BLITREF_MAX_ASSUMPTIONS = 48, BLITREF_MAX_READINGS = 6 };

typedef struct blitref_assumption {
    const char *name;
    const char *readings[BLITREF_MAX_READINGS]; /* the default first; NULL after the last */
    const char *text;                           /* what is not known, and what would settle it */
    bool on_reading; /* it acts as game files are read, so a scene file cannot be drawn by another reading */
} blitref_assumption;

/* Every assumption, of which libblitref-core has only those that are no game's own: NULL once `index` is past
 * the last. */
BLITREF_API const blitref_assumption *blitref_assumption_at(size_t index);

/* A choice of readings. All zeros: none was chosen, and each default holds. */
typedef struct blitref_readings {
    uint8_t chosen[BLITREF_MAX_ASSUMPTIONS]; /* for each assumption 0, or 1 + the index of a reading */
} blitref_readings;

/* Chooses a reading. For an unknown name or value the error suggests the nearest. */
BLITREF_API blitref_status blitref_readings_choose(blitref_readings *readings, const char *name,
                                                   const char *value, blitref_error *err);

/* The same from "NAME=VALUE". */
BLITREF_API blitref_status blitref_readings_parse(blitref_readings *readings, const char *text,
                                                  blitref_error *err);

#endif
