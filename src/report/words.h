/* Names that several listings share. */
#ifndef BLITREF_REPORT_WORDS_H
#define BLITREF_REPORT_WORDS_H

#include "blitref/direct3d.h"
#include "blitref/state.h"

/* "over", "add", or the factors, as in "DESTCOLOR, ZERO". */
typedef struct blitref_blend_label {
    char text[96];
} blitref_blend_label;
blitref_blend_label blitref_blend_label_of(const blitref_blend *blend);

/* The readings that remain for a rule, ending with NULL; none if it has no assumption. */
const char *const *blitref_d3d_rule_readings(const blitref_d3d_rule *rule);

#endif
