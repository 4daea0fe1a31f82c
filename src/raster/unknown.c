#include "raster/unknown.h"

static void run_unknown(const void *context, const blitref_shader_input *input,
                        blitref_shader_output *output) {
    (void)context;
    (void)input;
    *output = (blitref_shader_output){{.high = {1, 1, 1, 1}}, .discard = true, .may_differ = true};
}

const blitref_shader blitref_unknown_shader = {run_unknown};
