/* The scene file, and drawing whatever poses it holds: the vector path must equal the plain one, and
 * a check must pass what was drawn. */
#include "base/box.h"
#include "formats/scene_file/read.h"
#include "fuzz/fuzz.h"

#include <blitref.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 48 };

static uint8_t pixels[2][4 * SIDE * SIDE];

static bool draw_both_ways(const blitref_scene *scene, double t) {
    blitref_draw_list list = {0};
    bool drawn = blitref_scene_draw_list(scene, t, &list, NULL) == BLITREF_OK;
    memset(pixels, 0, sizeof pixels);
    for (blitref_cpu cpu = BLITREF_CPU_AUTO; drawn && cpu <= BLITREF_CPU_SCALAR; cpu++)
        drawn = blitref_draw(&list,
                             &(blitref_image){pixels[cpu], blitref_min(list.width, SIDE),
                                              blitref_min(list.height, SIDE)},
                             &(blitref_draw_options){{cpu, 1}}, NULL) == BLITREF_OK;
    if (memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0)
        abort();
    blitref_draw_list_free(&list);
    return drawn;
}

/* A spoiled frame sends its pixels through the bounds and, now and then, the diagnosis. */
static void check_drawing(const blitref_scene *scene, double t, size_t chance) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const blitref_observed frame = {{pixels[0], desc.width, desc.height}};
    blitref_checker *checker = NULL;
    blitref_check check;
    blitref_blind_spots spots = {0};
    blitref_causes causes = {0};
    if (blitref_checker_create(scene, &(blitref_verify_options){.engine.threads = 1}, &checker, NULL) !=
            BLITREF_OK ||
        blitref_check_frame(checker, &frame, t, &check, NULL) != BLITREF_OK || !check.passed)
        abort();
    for (size_t i = 0; i < sizeof pixels[0]; i += 20)
        pixels[0][i] ^= 8;
    blitref_check_frame(checker, &frame, t, &check, NULL);
    if (chance % 16 == 0)
        blitref_find_blind_spots(checker, NULL, t, &spots, NULL);
    if (chance % 512 == 0)
        blitref_diagnose(checker, &frame, t, &causes, NULL);
    blitref_blind_spots_free(&spots);
    blitref_causes_free(&causes);
    blitref_checker_free(checker);
}

static void examine(const blitref_scene *scene, double t, size_t chance) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    if (draw_both_ways(scene, t) && desc.width <= SIDE && desc.height <= SIDE)
        check_drawing(scene, t, chance);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *root;
    blitref_scene *scene;
    if (blitref_json_parse((const char *)data, size, &root, NULL) != BLITREF_OK)
        return 0;
    if (blitref_scene_from_json(root, TEST_DATA "/captures/fuzzed.json",
                                &(blitref_load_options){.engine.threads = 1}, &scene, NULL) == BLITREF_OK) {
        examine(scene, 0, 1);
        examine(scene, 17.5, size);
        blitref_scene_free(scene);
    }
    json_decref(root);
    return 0;
}
