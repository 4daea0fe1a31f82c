/* What the text, the JSON and the page must say alike. */
#ifndef BLITREF_REPORT_WORDS_H
#define BLITREF_REPORT_WORDS_H

#include "base/array.h"
#include "blitref/motion.h"
#include "blitref/verify.h"
#include "verify/motion/stretches.h"

/* "over", "add", or the factors, as in "DESTCOLOR, ZERO". */
typedef struct blitref_blend_label {
    char text[96];
} blitref_blend_label;
blitref_blend_label blitref_blend_label_of(const blitref_blend *blend);

/* The readings that remain for a rule, ending with NULL; none if it has no assumption. */
const char *const *blitref_d3d_rule_readings(const blitref_d3d_rule *rule);

/* A capture does not match a reading of an unknown cell: it "agrees". */
const char *blitref_reading_verdict_word(blitref_verdict verdict);

/* JPEG or a scaler lost some of the screen, so a match is "within the loss of saving". */
bool blitref_lost_in_saving(const blitref_capture_traits *traits);

/* A cause's share of the error, rounded down to a tenth, so that 100 is said only of all of it. */
double blitref_cause_percent(const blitref_cause *cause);

typedef struct blitref_stretches_summary {
    blitref_verdict verdict;
    const char *holds, *ramps; /* as in "the holds are right" and "the ramps lack states" */
} blitref_stretches_summary;
blitref_stretches_summary blitref_stretches_summarise(const blitref_stretches *stretches);

/* Their names as --accept takes them, and the words that lead up to that option. */
void blitref_append_conventions(blitref_buffer *text, blitref_cause_set set);
const char *blitref_accept_advice(const blitref_causes *causes);

/* What a comparison of two pictures allowed, and what that could hide. */
typedef struct blitref_allowance_words {
    char text[240];
} blitref_allowance_words;

blitref_allowance_words blitref_pair_allowance(const blitref_pair_terms *pair);

#endif
