/* Extreme geometry: a seeded scene whose first quads take their transforms straight from the input, and a
 * seeded list whose vertices, source and tilt do. Every path must draw the same, and the bounds must be
 * computable. */
#include "fuzz/fuzz.h"
#include "raster/bounds/image.h"
#include "support/random_list.h"
#include "support/random_scene.h"

#include <stdlib.h>
#include <string.h>

static void draw_on_every_path(const blitref_draw_list *list) {
    const size_t bytes = 4 * (size_t)list->width * (size_t)list->height;
    const blitref_image want = {calloc(1, bytes), list->width, list->height},
                        got = {calloc(1, bytes), list->width, list->height};
    const bool drawn =
        blitref_draw(list, &want, &(blitref_draw_options){{BLITREF_CPU_SCALAR, 1}}, NULL) == BLITREF_OK;
    for (blitref_cpu cpu = BLITREF_CPU_SSE2; cpu <= BLITREF_CPU_NEON; cpu++)
        if (blitref_cpu_available(cpu) &&
            ((blitref_draw(list, &got, &(blitref_draw_options){{cpu, 1}}, NULL) == BLITREF_OK) != drawn ||
             memcmp(want.pixels, got.pixels, bytes) != 0))
            abort();
    if (drawn && blitref_list_bounds(list, &(blitref_engine){.threads = 1}, &want, &got, NULL) != BLITREF_OK)
        abort();
    free(want.pixels);
    free(got.pixels);
}

static void draw_scene(uint64_t seed, const uint8_t *data, size_t size) {
    blitref_scene *scene = test_random_scene(seed);
    blitref_draw_list list = {0};
    if (blitref_scene_draw_list(scene, 0, &list, NULL) != BLITREF_OK)
        abort();
    float m[6];
    for (size_t i = 0; i < list.count && (i + 1) * sizeof m <= size; i++) {
        memcpy(m, data + i * sizeof m, sizeof m);
        list.quads[i].transform = (blitref_transform){m[0], m[1], m[2], m[3], m[4], m[5]};
    }
    draw_on_every_path(&list);
    blitref_draw_list_free(&list);
    blitref_scene_free(scene);
}

/* Each five bytes name one number of the first quad, and give it as a float. */
static void draw_list(uint64_t seed, const uint8_t *data, size_t size) {
    test_list made;
    test_list_fill(&made, seed, false);
    blitref_quad *quad = made.quads;
    for (; size >= 5; data += 5, size -= 5) {
        blitref_vertex *vertex = &made.vertices[0][data[0] / 16 % 6];
        double *const numbers[] = {
            &vertex->x,          &vertex->y,           &vertex->u,        &vertex->v,    &quad->source.x,
            &quad->source.width, &quad->source.height, &quad->tilt_x,     &quad->tilt_y, &quad->width,
            &quad->transform.xx, &quad->transform.yx,  &quad->transform.y};
        float *const singles[] = {&vertex->w, &quad->mesh.size, &quad->state.sampler.lod_bias};
        float value;
        memcpy(&value, data + 1, sizeof value);
        if (data[0] % 16 < 13)
            *numbers[data[0] % 16] = value;
        else
            *singles[data[0] % 16 - 13] = value;
    }
    draw_on_every_path(&made.list);
    test_list_free(&made);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    draw_scene((uint64_t)data[0] << 8 | data[1], data + 2, size - 2);
    draw_list((uint64_t)data[0] << 8 | data[1], data + 2, size - 2);
    return 0;
}
