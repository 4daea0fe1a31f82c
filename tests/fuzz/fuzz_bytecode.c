/* Direct3D's shader bytecode, as either stage. A tape that comes of it is specialised and run. */
#include "formats/trace/direct3d/device.h"
#include "formats/trace/shader/form.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static double uniform(const void *context, uint32_t index) {
    (void)context;
    return index % 5 * 0.5 - 0.5;
}

static void run(const blitref_tape *tape) {
    const double inputs[BLITREF_MAX_TAPE_INPUTS] = {0.25, -3, 1e30, 1};
    double *values = malloc(tape->count * sizeof *values);
    blitref_interval *ranges = malloc(tape->count * sizeof *ranges);
    blitref_tape_run(tape, inputs, values);
    blitref_tape_bound(tape, values, ranges);
    if (tape->output_count == BLITREF_FRAGMENT_OUTPUTS && tape->count <= BLITREF_MAX_PIXEL_TAPE)
        blitref_tape_form(tape, &(blitref_fragment_form){0});
    free(ranges);
    free(values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = memcpy(malloc(size + !size), data, size);
    const blitref_value code = {BLITREF_VALUE_BYTES, (uint32_t)size, .bytes = bytes};
    blitref_replay replay = {0};
    for (int32_t stage = 0; stage < 2 && (stage || blitref_heap_create(&replay.heap, NULL) == BLITREF_OK);
         stage++) {
        blitref_tape tape = {0}, special = {0};
        blitref_d3d_translate(&replay, &code, stage == 0, &tape);
        blitref_tape_specialize(&tape, &(blitref_knowledge){uniform}, &special);
        if (!special.doubt)
            run(&special);
        blitref_tape_free(&special);
        blitref_tape_free(&tape);
    }
    blitref_replay_free(&replay);
    free(bytes);
    return 0;
}
