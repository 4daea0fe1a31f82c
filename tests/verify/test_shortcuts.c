/* What makes verifying quick, each beside the plain way to the same answer. */
#include "support/check.h"
#include "support/random.h"
#include "support/random_scene.h"
#include "verify/check/checker.h"

enum { BOXES = 150, SCENES = 200 };

static blitref_box random_box(test_rng *rng, int32_t width, int32_t height) {
    blitref_box box;
    box.x = test_between(rng, 0, width - 1);
    box.y = test_between(rng, 0, height - 1);
    const int32_t longest = test_one_in(rng, 2) ? 9 : BLITREF_MAX_SIDE;
    box.width = test_between(rng, 0, blitref_min(width - box.x, longest));
    box.height = test_between(rng, 0, blitref_min(height - box.y, longest));
    return box;
}

static void assert_overlaps(const blitref_box_index *index, blitref_box box) {
    blitref_overlaps overlaps = blitref_overlaps_of(index, box);
    uint32_t found = 0;
    for (uint32_t id = 0; id < BOXES; id++)
        if (!blitref_box_empty(blitref_box_intersect(index->boxes[id], box))) {
            assert_true(blitref_overlaps_next(&overlaps, &found));
            assert_int_equal(found, id);
        }
    assert_false(blitref_overlaps_next(&overlaps, &found));
}

TEST(the_index_finds_just_the_boxes_that_overlap_while_they_move) {
    blitref_error err;
    test_rng rng = {1};
    const int32_t sides[] = {1, 7, 33, 720, BLITREF_MAX_SIDE};
    for (size_t i = 0; i < BLITREF_COUNT(sides); i++) {
        const int32_t width = sides[i], height = sides[(i + 2) % BLITREF_COUNT(sides)];
        blitref_box_index index;
        assert_ok(blitref_box_index_create(&index, BOXES, width, height, &err));
        for (int32_t round = 0; round < 1000; round++) {
            const uint32_t id = (uint32_t)test_between(&rng, 0, BOXES - 1);
            blitref_box_index_put(&index, id, random_box(&rng, width, height));
            blitref_box asked = random_box(&rng, width, height);
            asked.x -= round % 5;
            asked.height += round % 3;
            assert_overlaps(&index, asked);
        }
        blitref_box_index_free(&index);
    }
}

/* Scans ever noisier frames with and without the kept bounds, and counts the pixels that have one. */
static int32_t scan_both_ways(const blitref_scene *scene, test_rng *rng) {
    blitref_error err;
    blitref_checker *checker = NULL;
    blitref_observed frame = {.noise = 1};
    blitref_scan scan;
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const int32_t pixels = desc.width * desc.height;
    blitref_known_range *known = test_calloc((size_t)pixels, sizeof *known);
    assert_ok(blitref_checker_create(scene, NULL, &checker, &err));
    assert_ok(blitref_image_create(desc.width, desc.height, BLITREF_RGBA, &frame.image, &err));
    assert_ok(blitref_checker_scan(checker, &frame, &scan, &err));
    assert_ok(blitref_trial_scene_set(&checker->trial_scene, 3, NULL, 0, &err));
    assert_ok(blitref_draw_causes(scene, 3, NULL, 0, &frame.image, &err));
    for (int32_t round = 0; round < 3; round++) {
        for (int32_t i = 0; i < 4 * pixels; i++)
            frame.image.pixels[i] =
                (uint8_t)blitref_clamp(frame.image.pixels[i] + test_between(rng, -2, 2), 0, 255);
        blitref_tally plain, quick;
        scan.known = NULL;
        assert_ok(blitref_scan_run(&checker->scanner, &scan, &plain, &err));
        scan.known = known;
        assert_ok(blitref_scan_run(&checker->scanner, &scan, &quick, &err));
        assert_int_equal(quick.wrong, plain.wrong);
        assert_int_equal(quick.cost, plain.cost);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < pixels; i++)
        kept += known[i].high.a > 0;
    test_free(known);
    blitref_image_free(&frame.image);
    blitref_checker_free(checker);
    return kept;
}

TEST(bounds_that_are_kept_between_scans_change_no_tally) {
    test_rng rng = {2};
    int32_t kept = 0;
    for (uint64_t seed = 0; seed < SCENES / 4; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        kept += scan_both_ways(scene, &rng);
        blitref_scene_free(scene);
    }
    assert_true(kept > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_just_the_boxes_that_overlap_while_they_move),
        cmocka_unit_test(bounds_that_are_kept_between_scans_change_no_tally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
