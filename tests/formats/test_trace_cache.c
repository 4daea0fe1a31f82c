/* A trace that does not fit its cache is read again, and gives the same frames in any order. */
#include "formats/trace/trace.h"
#include "support/check.h"

static const char path[] = TEST_DATA "/traces/sprites-d3d8.trace";

static blitref_scene *open_with(size_t cache_bytes) {
    blitref_scene *scene = NULL;
    assert_int_equal(
        blitref_trace_read(fopen(path, "rb"), path, &(blitref_load_options){0}, cache_bytes, &scene, NULL),
        BLITREF_OK);
    return scene;
}

static blitref_image drawn(const blitref_draw_list *list) {
    blitref_image image;
    assert_int_equal(blitref_image_create(list->width, list->height, BLITREF_RGBA, &image, NULL), BLITREF_OK);
    assert_int_equal(blitref_draw(list, &image, NULL, NULL), BLITREF_OK);
    return image;
}

TEST(frames_come_in_any_order_and_outlive_the_cache) {
    static const double times[] = {30, 7, 45};
    blitref_scene *kept = open_with(SIZE_MAX), *streamed = open_with(0);
    blitref_draw_list expected = {0}, lists[BLITREF_COUNT(times)] = {0};
    for (size_t i = 0; i < BLITREF_COUNT(times); i++)
        assert_int_equal(blitref_scene_draw_list(streamed, times[i], &lists[i], NULL), BLITREF_OK);
    blitref_scene_free(streamed);
    for (size_t i = 0; i < BLITREF_COUNT(times); i++) {
        assert_int_equal(blitref_scene_draw_list(kept, times[i], &expected, NULL), BLITREF_OK);
        assert_int_equal(lists[i].count, expected.count);
        for (size_t k = 0; k < expected.count; k++)
            assert_int_equal(lists[i].quads[k].element, expected.quads[k].element);
        blitref_image a = drawn(&expected), b = drawn(&lists[i]);
        assert_memory_equal(a.pixels, b.pixels, 4 * (size_t)(a.width * a.height));
        blitref_image_free(&a);
        blitref_image_free(&b);
        blitref_draw_list_free(&lists[i]);
    }
    blitref_draw_list_free(&expected);
    blitref_scene_free(kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(frames_come_in_any_order_and_outlive_the_cache)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
