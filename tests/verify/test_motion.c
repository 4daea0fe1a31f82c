/* A scene's motion, which threads measure from the rows that they redraw, is that of its frames. */
#include "formats/source/source.h"
#include "support/check.h"
#include "support/random_scene.h"

static blitref_error err;

static blitref_status pass_on(void *source, blitref_frame *frame, blitref_error *error) {
    return blitref_source_read(source, frame, error);
}

static blitref_motion motion_of(const blitref_scene *scene, uint64_t seed, bool frame_by_frame) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    const blitref_source_options options = {.frames = {(double)(seed % 3), seed % 4 ? 0 : 6},
                                            .engine.threads = 1 + (int32_t)(seed % 2)};
    const blitref_box region = {canvas.width / 4, canvas.height / 3, canvas.width / 2 + 1,
                                canvas.height / 2 + 1};
    blitref_source *source, *frames = NULL;
    assert_ok(blitref_source_from_scene(scene, &options, &source, &err));
    if (seed % 5 == 0)
        assert_ok(blitref_source_read(source, &(blitref_frame){.index = 0}, &err));
    if (frame_by_frame)
        assert_ok(blitref_source_from_callback(
            pass_on, source, &(blitref_source_options){.rate = canvas.rate}, &frames, &err));
    blitref_motion motion;
    assert_ok(blitref_measure_motion(frames ? frames : source,
                                     &(blitref_motion_options){seed % 7 < 3 ? region : (blitref_box){0}},
                                     &motion, &err));
    assert_fails(blitref_measure_motion(source, NULL, &(blitref_motion){.frames = 0}, &err),
                 BLITREF_ERR_ARGUMENT, "its end");
    blitref_source_free(frames);
    blitref_source_free(source);
    return motion;
}

TEST(a_scene_moves_as_its_frames_do) {
    int64_t moving = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        blitref_motion want = motion_of(scene, seed, true), got = motion_of(scene, seed, false);
        assert_int_equal(got.first_index, want.first_index);
        assert_int_equal(got.frames, want.frames);
        assert_memory_equal(got.each, want.each, (size_t)want.frames * sizeof *want.each);
        moving += got.distinct_states > 1;
        blitref_motion_free(&want);
        blitref_motion_free(&got);
        blitref_scene_free(scene);
    }
    assert_in_range(moving, 40, 390);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scene_moves_as_its_frames_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
