/* Saving a scene that was built in memory. */
#include "support/check.h"

#include "base/error.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scene_is_saved_whole_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
