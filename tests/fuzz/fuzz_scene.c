/* The scene file, and drawing whatever poses it holds: the vector path must equal the plain one. */
#include "base/box.h"
#include "formats/scene_file/read.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 48 };

static void draw_both_ways(const blitref_scene *scene, double t) {
    static uint8_t pixels[2][4 * SIDE * SIDE];
    blitref_draw_list list = {0};
    if (blitref_scene_draw_list(scene, t, &list, NULL) == BLITREF_OK) {
        memset(pixels, 0, sizeof pixels);
        for (blitref_cpu cpu = BLITREF_CPU_AUTO; cpu <= BLITREF_CPU_SCALAR; cpu++)
            blitref_draw(
                &list,
                &(blitref_image){pixels[cpu], blitref_min(list.width, SIDE), blitref_min(list.height, SIDE)},
                &(blitref_draw_options){{cpu, 1}}, NULL);
        if (memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0)
            abort();
    }
    blitref_draw_list_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *root;
    blitref_scene *scene;
    if (blitref_json_parse((const char *)data, size, &root, NULL) != BLITREF_OK)
        return 0;
    if (blitref_scene_from_json(root, TEST_DATA "/captures/fuzzed.json",
                                &(blitref_load_options){.engine.threads = 1}, &scene, NULL) == BLITREF_OK) {
        draw_both_ways(scene, 0);
        draw_both_ways(scene, 17.5);
        blitref_scene_free(scene);
    }
    json_decref(root);
    return 0;
}
