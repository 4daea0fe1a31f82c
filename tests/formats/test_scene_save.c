/* Saving a scene that was built in memory. */
#include "support/check.h"

#include "formats/scene_file/read.h"
#include "support/scratch.h"

#include <stdio.h>
#include <unistd.h>

static blitref_status save_one_fill(const char *path, const blitref_state *fill_state, blitref_error *err) {
    blitref_scene *scene;
    BLITREF_TRY(blitref_scene_create(&(blitref_scene_desc){.width = 4, .height = 4}, &scene, err));
    blitref_status status = blitref_scene_add_element(
        scene,
        &(blitref_element_desc){"plate", BLITREF_ELEMENT_FILL, .width = 2, .height = 3, .state = *fill_state},
        NULL, err);
    if (status == BLITREF_OK)
        status = blitref_scene_save(scene, path, NULL, err);
    blitref_scene_free(scene);
    return status;
}

TEST(a_scene_is_saved_whole_or_refused) {
    static const char path[] = "saved_scene.json";
    blitref_error err;
    blitref_scene *scene;
    assert_ok(save_one_fill(path, &(blitref_state){.blend = blitref_blend_add()}, &err));
    assert_ok(blitref_scene_load(path, NULL, &scene, &err));
    assert_int_equal(blitref_blend_classify(&blitref_scene_element(scene, 1)->state.blend),
                     BLITREF_BLEND_ADD);
    assert_fails(blitref_scene_save(scene, path, NULL, &err), BLITREF_ERR_ARGUMENT, "this is an input");
    blitref_scene_free(scene);
    assert_int_equal(remove(path), 0);

    assert_fails(save_one_fill(path, &(blitref_state){.alpha_test = BLITREF_COMPARE_GREATER}, &err),
                 BLITREF_ERR_ARGUMENT, "cannot be written");
    assert_int_not_equal(access(path, F_OK), 0);
}

static blitref_image frame_of(const blitref_scene *scene, double t) {
    blitref_error err;
    blitref_draw_list list = {0};
    blitref_image image;
    assert_ok(blitref_scene_draw_list(scene, t, &list, &err));
    assert_ok(blitref_image_create(list.width, list.height, BLITREF_RGBA, &image, &err));
    assert_ok(blitref_draw(&list, &image, NULL, &err));
    blitref_draw_list_free(&list);
    return image;
}

TEST(what_was_typed_is_saved_and_draws_the_same) {
    blitref_error err;
    json_t *root;
    blitref_scene *typed, *saved;
    assert_ok(blitref_json_load(TEST_DATA "/fuzz/scene/features.json", &root, &err));
    assert_ok(blitref_scene_from_json(root, TEST_DATA "/captures/x.json", &(blitref_load_options){0}, &typed,
                                      &err));
    json_decref(root);
    assert_ok(blitref_scene_save(typed, "saved.json", NULL, &err));
    assert_ok(blitref_scene_load("saved.json", NULL, &saved, &err));
    const blitref_buffer text = test_read("saved.json");
    assert_non_null(strstr(text.data, "\"text\": \"ab c\\nd?\""));
    assert_non_null(strstr(text.data, "\"slices\": [2, 3, 0, 1]"));
    free(text.data);
    for (int64_t t = 0; t < blitref_scene_describe(typed).length; t++) {
        blitref_image want = frame_of(typed, (double)t), got = frame_of(saved, (double)t);
        assert_memory_equal(want.pixels, got.pixels, 4 * (size_t)want.width * (size_t)want.height);
        blitref_image_free(&want);
        blitref_image_free(&got);
    }
    blitref_scene_free(typed);
    blitref_scene_free(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scene_is_saved_whole_or_refused),
                                       cmocka_unit_test(what_was_typed_is_saved_and_draws_the_same)};
    return cmocka_run_group_tests(tests, test_scratch_enter, test_scratch_leave);
}
