/* Finding the amounts of a mistake. */
#ifndef BLITREF_VERIFY_DIAGNOSE_FITTING_H
#define BLITREF_VERIFY_DIAGNOSE_FITTING_H

#include "verify/diagnose/residual.h"
#include "verify/diagnose/thresholds.h"

typedef enum blitref_effort {
    BLITREF_EFFORT_REFINE, /* start from the mistake's own amounts alone */
    BLITREF_EFFORT_USUAL,
    BLITREF_EFFORT_WIDE,
} blitref_effort;

/* Sets the amounts that suit the samples best, in the roundest numbers that do as well. */
blitref_score blitref_fit_amounts(blitref_residual *residual, const blitref_samples *samples,
                                  blitref_mistake *mistake, blitref_effort effort);

/* Moves one amount to the next round value, up or down. False if there is none. */
bool blitref_step_amount(blitref_mistake *mistake, size_t index, bool down);

/* Where the bounds admit several round amounts, moves to those whose drawing is nearest to the frame. */
void blitref_polish_amounts(blitref_residual *residual, blitref_mistake *mistake,
                            blitref_trial_result *trial);

/* Leaves the amounts no more precise than the pixels that the trial touched support: round, or else `vague`.
 */
void blitref_measure_amounts(blitref_residual *residual, blitref_mistake *mistake,
                             const blitref_trial_result *trial);

/* Whether the amounts are so near to changing nothing that they could only widen bounds or turn ties over. */
bool blitref_amounts_are_idle(const blitref_mistake *mistake);

/* Whole pixels, degrees, levels or ticks, or hundredths of a factor. */
bool blitref_amounts_are_round(const blitref_mistake *mistake);

/* How much the amounts were free to bend to the frame: 0 for none, more for a less likely coincidence. */
int32_t blitref_mistake_freedom(const blitref_mistake *mistake);

/* How much it asks one to believe: something for being a mistake at all, and its freedom. */
static inline int32_t blitref_mistake_complexity(const blitref_mistake *mistake) {
    return 10 + blitref_mistake_freedom(mistake);
}

/* The pixels that it must put right to be stated, if it leaves none wrong. */
static inline int32_t blitref_mistake_fewest_fixed(const blitref_mistake *mistake) {
    const int32_t freedom = blitref_mistake_freedom(mistake);
    return freedom > 0 ? BLITREF_FEWEST_FIXED + freedom : 1;
}

/* start_values.c: calls `offer` with each start that is worth a look. */
typedef struct blitref_start_sink {
    void (*offer)(void *context, double first, double second, double third);
    void *context;
} blitref_start_sink;

void blitref_offer_start_values(const blitref_residual *residual, const blitref_mistake *mistake, bool wide,
                                const blitref_start_sink *sink);

/* palette.c: sets the palette that an element's pixels show. False if it has none. */
bool blitref_fit_palette(blitref_residual *residual, blitref_mistake *mistake);

/* tones.c: sets the rising curve that the frame shows. False if it shows none. */
bool blitref_fit_tones(blitref_residual *residual, blitref_mistake *mistake);

#endif
