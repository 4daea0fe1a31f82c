/* The same text as both stages of a program. */
#include "formats/trace/glsl/program.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *source = memcpy(calloc(size + 1, 1), data, size);
    blitref_replay replay = {0};
    blitref_glsl_program program = {0};
    for (int32_t stage = 0; stage < 2 && (stage || blitref_heap_create(&replay.heap, NULL) == BLITREF_OK);
         stage++)
        blitref_glsl_compile(&replay, &program, stage == 0, false, (const char *[]){source}, 1);
    blitref_glsl_program_free(&program);
    blitref_replay_free(&replay);
    free(source);
    return 0;
}
