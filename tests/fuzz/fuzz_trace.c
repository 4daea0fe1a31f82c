/* A trace's container and its calls. The samples are Snappy literals, so a changed byte reaches the calls. */
#include "formats/trace/trace.h"
#include "fuzz/fuzz.h"

#include <blitref.h>
#include <stdlib.h>

enum { CORNER = 16, MOST_PIXELS = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    void *copy = memcpy(malloc(size + 1), data, size);
    FILE *file = size ? fmemopen(copy, size, "rb") : NULL;
    blitref_scene *scene = NULL;
    blitref_load_options options = {.engine.threads = 1, .only_frame = size % 3 == 0, .frame = 1};
    if (size % 2)
        blitref_readings_parse(&options.assume, "back-buffer=kept", NULL);
    blitref_draw_list list = {0};
    if (file && blitref_trace_read(file, "fuzz", &options, 0, &scene, NULL) == BLITREF_OK) {
        const blitref_scene_desc desc = blitref_scene_describe(scene);
        uint8_t pixels[CORNER * CORNER * 4];
        const blitref_image corner = {pixels, desc.width < CORNER ? desc.width : CORNER,
                                      desc.height < CORNER ? desc.height : CORNER};
        if (desc.width * desc.height <= MOST_PIXELS &&
            blitref_scene_draw_list(scene, (double)desc.length, &list, NULL) == BLITREF_OK)
            blitref_draw(&list, &corner, &(blitref_draw_options){options.engine}, NULL);
    }
    blitref_draw_list_free(&list);
    blitref_scene_free(scene);
    free(copy);
    return 0;
}
