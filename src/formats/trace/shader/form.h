/* Whether a fragment tape comes to what the pipeline draws by itself: one texel times a vertex colour. */
#ifndef BLITREF_FORMATS_TRACE_SHADER_FORM_H
#define BLITREF_FORMATS_TRACE_SHADER_FORM_H

#include "blitref/state.h"
#include "formats/trace/shader/tape.h"

enum { BLITREF_MAX_PIXEL_TAPE = 4096 }; /* instructions that are left of a fragment shader at a draw */

/* After the channels 0 to 3. */
enum { BLITREF_SWIZZLE_ZERO = 4, BLITREF_SWIZZLE_ONE };

/* The vertex colours and the texture's positions are what blitref_tape_run gives at the vertices. */
typedef struct blitref_fragment_form {
    blitref_node sample; /* 0: it reads no texture */
    uint8_t swizzle[4];  /* the texel's channel that multiplies each of the colour's */
    bool premultiplied;  /* the texel's alpha multiplies red, green and blue as well */
    blitref_compare alpha_test;
    double alpha_reference;
} blitref_fragment_form;

/* For a pruned tape of at most BLITREF_MAX_PIXEL_TAPE instructions. */
bool blitref_tape_form(const blitref_tape *tape, blitref_fragment_form *form);

/* Sets the test in whole levels, for a reference from 0 to 1. */
void blitref_state_set_alpha_test(blitref_state *state, blitref_compare test, double reference);

#endif
