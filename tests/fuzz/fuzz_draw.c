/* Extreme poses: a seeded scene whose first quads take their transforms straight from the input. */
#include "fuzz/fuzz.h"
#include "support/random_scene.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    blitref_scene *scene = test_random_scene((uint64_t)data[0] << 8 | data[1]);
    blitref_draw_list list = {0};
    if (blitref_scene_draw_list(scene, 0, &list, NULL) != BLITREF_OK)
        abort();
    float m[6];
    for (size_t i = 0; i < list.count && 2 + (i + 1) * sizeof m <= size; i++) {
        memcpy(m, data + 2 + i * sizeof m, sizeof m);
        list.quads[i].transform = (blitref_transform){m[0], m[1], m[2], m[3], m[4], m[5]};
    }
    const size_t bytes = 4 * (size_t)list.width * (size_t)list.height;
    uint8_t *want = calloc(1, bytes), *got = calloc(1, bytes);
    for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++) {
        uint8_t *pixels = cpu == BLITREF_CPU_SCALAR ? want : got;
        if (blitref_draw(&list, &(blitref_image){pixels, list.width, list.height},
                         &(blitref_draw_options){{cpu, 1}}, NULL) == BLITREF_OK &&
            memcmp(want, pixels, bytes) != 0)
            abort();
    }
    free(want);
    free(got);
    blitref_draw_list_free(&list);
    blitref_scene_free(scene);
    return 0;
}
