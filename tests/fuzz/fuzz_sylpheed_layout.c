/* From a layout's bytes, through what it embeds, to poses and caveats. */
#include "fuzz.h"

#include "formats/sylpheed/screen.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_entry content = {malloc(size + 1), size};
    if (!content.data)
        return 0;
    memcpy(content.data, data, size);
    blitref_error err;
    blitref_built_screen screen;
    blitref_caveats caveats;
    if (blitref_screen_build(&(blitref_screen_source){.content = &content, .outline = true},
                             &(blitref_load_options){.at_rest = true}, &screen, &err) == BLITREF_OK) {
        const double rest = blitref_scene_describe(screen.scene).rest;
        if (blitref_scene_caveats(screen.scene, (blitref_frames){rest - 0.5, 2},
                                  &(blitref_caveat_scope){.box = {0, 0, 64, 64}}, &caveats,
                                  &err) == BLITREF_OK)
            blitref_caveats_free(&caveats);
        blitref_scene_free(screen.scene);
        free(screen.origins);
    }
    blitref_entry_free(&content);
    return 0;
}
