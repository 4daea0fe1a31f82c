#include "formats/trace/shader/form.h"

#include <math.h>

enum { CONSTANT, AFFINE, OTHER, ALPHA = 3 };

/* A value that is a polynomial of this degree in the inputs, times these channels of the texel. */
typedef struct term {
    uint8_t degree, channels;
} term;

static term term_of(const blitref_instruction *in, const term *earlier) {
    const term a = earlier[in->args[0]], b = earlier[in->args[1]], other = {OTHER};
    switch (in->operation) {
    case BLITREF_DO_CONSTANT:
        return (term){CONSTANT};
    case BLITREF_DO_INPUT:
        return (term){AFFINE};
    case BLITREF_DO_TEXEL:
        return (term){CONSTANT, (uint8_t)(1U << in->index)};
    case BLITREF_DO_ADD:
    case BLITREF_DO_SUBTRACT:
        return a.channels != b.channels ? other : a.degree > b.degree ? a : b;
    case BLITREF_DO_MULTIPLY:
        return a.channels & b.channels || a.degree + b.degree >= OTHER
                   ? other
                   : (term){(uint8_t)(a.degree + b.degree), a.channels | b.channels};
    case BLITREF_DO_DIVIDE:
        return b.degree == CONSTANT && !b.channels ? a : other;
    default:
        return other;
    }
}

static bool is_plain_sample(const blitref_tape *tape, const blitref_instruction *in, const term *terms) {
    for (size_t i = 1; i <= 2; i++)
        if (terms[in->args[i]].degree == OTHER || terms[in->args[i]].channels)
            return false;
    return blitref_tape_is_constant(tape, in->args[0]) &&
           (in->index == BLITREF_SAMPLE_BIASED ? blitref_tape_is_constant(tape, in->args[3])
                                               : in->args[3] == BLITREF_NODE_ZERO);
}

/* Takes `alpha < k`, `alpha == k` and `!(k < alpha)`. */
static bool find_alpha_test(const blitref_tape *tape, blitref_fragment_form *form) {
    const blitref_instruction *in = &tape->code[tape->outputs[BLITREF_OUTPUT_DISCARD]];
    if (in->operation == BLITREF_DO_CONSTANT) {
        form->alpha_test = in->value != 0 ? BLITREF_COMPARE_NEVER : BLITREF_COMPARE_OFF;
        return true;
    }
    const bool negated = in->operation == BLITREF_DO_SUBTRACT && in->args[0] == BLITREF_NODE_ONE;
    in = negated ? &tape->code[in->args[1]] : in;
    if (in->operation == BLITREF_DO_LESS)
        form->alpha_test = negated ? BLITREF_COMPARE_GREATER : BLITREF_COMPARE_GREATER_EQUAL;
    else if (in->operation == BLITREF_DO_EQUAL && !negated)
        form->alpha_test = BLITREF_COMPARE_NOT_EQUAL;
    form->alpha_reference = blitref_tape_value(tape, in->args[!negated]);
    return form->alpha_test && in->args[negated] == tape->outputs[ALPHA] &&
           blitref_tape_is_constant(tape, in->args[!negated]) && form->alpha_reference >= 0 &&
           form->alpha_reference <= 1;
}

static bool find_swizzle(const blitref_tape *tape, const term *terms, blitref_fragment_form *form) {
    const uint32_t alpha = 1U << ALPHA;
    for (size_t c = 0; c < ALPHA; c++)
        form->premultiplied |=
            terms[tape->outputs[c]].channels & alpha && terms[tape->outputs[c]].channels != alpha;
    for (uint32_t c = 0; c <= ALPHA; c++) {
        const term output = terms[tape->outputs[c]];
        uint32_t channels = output.channels;
        form->swizzle[c] = (uint8_t)c;
        if (tape->outputs[c] == BLITREF_NODE_ZERO)
            continue;
        if (output.degree == OTHER || (form->premultiplied && !(channels & alpha)))
            return false;
        if (form->premultiplied && c == ALPHA && channels != alpha)
            return false;
        channels &= form->premultiplied && c < ALPHA ? ~alpha : ~0U;
        if (channels & (channels - 1))
            return false;
        form->swizzle[c] = channels ? (uint8_t)__builtin_ctz(channels) : BLITREF_SWIZZLE_ONE;
    }
    return true;
}

bool blitref_tape_form(const blitref_tape *tape, blitref_fragment_form *form) {
    term terms[BLITREF_MAX_PIXEL_TAPE];
    terms[BLITREF_NODE_ZERO] = (term){CONSTANT};
    *form = (blitref_fragment_form){0};
    for (blitref_node node = 1; node < tape->count; node++) {
        const blitref_instruction *in = &tape->code[node];
        terms[node] = term_of(in, terms);
        if (in->operation != BLITREF_DO_SAMPLE)
            continue;
        if (form->sample || !is_plain_sample(tape, in, terms))
            return false;
        form->sample = node;
    }
    return find_swizzle(tape, terms, form) && find_alpha_test(tape, form);
}

void blitref_state_set_alpha_test(blitref_state *state, blitref_compare test, double reference) {
    const double level = (float)(fmin(fmax(reference, 0), 1) * 255);
    state->alpha_test = test == BLITREF_COMPARE_ALWAYS ? BLITREF_COMPARE_OFF : test;
    if (test == BLITREF_COMPARE_GREATER || test == BLITREF_COMPARE_LESS_EQUAL)
        state->alpha_reference = (uint8_t)floor(level);
    else if (test == BLITREF_COMPARE_LESS || test == BLITREF_COMPARE_GREATER_EQUAL)
        state->alpha_reference = (uint8_t)ceil(level);
    else
        state->alpha_reference = state->alpha_test ? (uint8_t)round(level) : 0;
}
