/* gles-lists FIRST COUNT: draws seeded lists with the driver and holds each against its bounds. It prints a
 * line for each that falls outside, and a summary as JSON. GALLIUM_DRIVER chooses among Mesa's drivers. */
#include "list.h"

#include "base/image.h"
#include "support/images.h"
#include "support/random_list.h"

#include <stdio.h>

/* softpipe departs from the specification in where it puts points and wide lines, and in its bilinear filter
 * on mirrored texel centres. */
static void spare_softpipe(test_list *made) {
    for (blitref_quad *quad = made->quads; quad < made->quads + made->list.count; quad++) {
        blitref_sampler_state *sampler = &quad->state.sampler;
        quad->mesh.size = 0;
        if (quad->mesh.primitive == BLITREF_POINTS)
            quad->mesh.primitive = BLITREF_TRIANGLES;
        if (!quad->mesh.vertices && sampler->wrap_u == BLITREF_WRAP_MIRROR)
            sampler->wrap_u = BLITREF_WRAP_REPEAT;
        if (!quad->mesh.vertices && sampler->wrap_v == BLITREF_WRAP_MIRROR)
            sampler->wrap_v = BLITREF_WRAP_REPEAT;
    }
}

/* Everything is moved by an eighth of a pixel, to show that the bounds can fail. */
static bool nudge_is_caught(test_list *made, const blitref_image *drawn) {
    for (size_t i = 0; i < made->list.count; i++)
        made->quads[i].transform.x += 0.125;
    return test_outside_bounds(&made->list, drawn).count > 0;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    const uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
    port_context_open(false);
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    int32_t outside = 0, caught = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        static uint8_t pixels[4 * TEST_LIST_SIDE * TEST_LIST_SIDE];
        test_list made;
        test_list_fill(&made, seed, true);
        if (strstr(renderer, "softpipe"))
            spare_softpipe(&made);
        const blitref_image drawn = {pixels, made.list.width, made.list.height};
        port_list *on_gpu = port_list_create(&made.list, seed % 2);
        port_list_draw(on_gpu);
        port_list_read(on_gpu, &drawn);
        port_list_free(on_gpu);
        const test_misses misses = test_outside_bounds(&made.list, &drawn);
        if (misses.count)
            fprintf(stderr, "seed %d: %d pixels, by up to %d at %d,%d\n", (int)seed, misses.count,
                    misses.worst, misses.x, misses.y);
        outside += misses.count > 0;
        caught += nudge_is_caught(&made, &drawn);
        test_list_free(&made);
    }
    printf("{\"renderer\": \"%s\", \"outside\": %d, \"nudges_caught\": %d}\n", renderer, outside, caught);
    return 0;
}
