/* Properties that hold for any list of meshes, samplers and targets. A failure prints its seed. */
#include "base/image.h"
#include "support/images.h"
#include "support/random_list.h"

static uint64_t list_count(uint64_t usual) {
    const char *more = getenv("BLITREF_TEST_SCENES");
    return more ? strtoull(more, NULL, 10) : usual;
}

/* A change to this number is a change to what blitref draws. */
TEST(checksum_is_pinned) {
    assert_int_equal(test_list_checksum(BLITREF_CPU_AUTO), TEST_LIST_CHECKSUM);
}

TEST(every_path_draws_any_part_as_the_plain_pipeline_does) {
    for (uint64_t seed = 100000; seed < 100000 + list_count(1500); seed++) {
        test_list made;
        test_list_fill(&made, seed, false);
        blitref_image want = test_drawn(&made.list, BLITREF_RGBA, (blitref_engine){BLITREF_CPU_SCALAR});
        for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++)
            if (blitref_cpu_available(cpu))
                test_check_part(&made.list, &want, cpu, seed);
        blitref_explanation explanation;
        blitref_error err;
        assert_ok(blitref_explain(&made.list, want.width / 3, want.height / 3, &explanation, &err));
        assert_memory_equal(&explanation.result, blitref_image_at(&want, want.width / 3, want.height / 3), 4);
        blitref_explanation_free(&explanation);
        blitref_image_free(&want);
        test_list_free(&made);
    }
}

static void expect_within_bounds(uint64_t seed) {
    test_list made;
    test_list_fill(&made, seed, false);
    blitref_image drawn = test_drawn(&made.list, BLITREF_RGBA, (blitref_engine){0});
    const test_misses misses = test_outside_bounds(&made.list, &drawn);
    if (misses.count)
        test_fail("seed %d: pixel %d,%d is %d outside", (int)seed, misses.x, misses.y, misses.worst);
    blitref_image_free(&drawn);
    test_list_free(&made);
}

TEST(both_arithmetics_lie_within_the_bounds) {
    for (uint64_t seed = 200000; seed < 200000 + list_count(600); seed++)
        expect_within_bounds(seed);
    expect_within_bounds(212633); /* a colour times its own complement, in linear light */
}

/* One thing changes in each frame, and a mesh changes where it lies in memory. */
static void change(test_list *made, int32_t frame) {
    blitref_quad *quad = &made->quads[0];
    made->vertices[0][1].x += frame == 1 ? 3 : 0;
    made->vertices[0][0].u += frame == 2 ? 0.25 : 0;
    made->vertices[0][0].color.g ^= frame == 3 ? 128 : 0;
    quad->clip.x += frame == 4;
    quad->corners[1].r ^= frame == 5 ? 128 : 0;
    quad->source.x += frame == 6;
    quad->state.unwritten ^= frame == 7;
    quad->state.sampler.wrap_u = frame == 8 ? BLITREF_WRAP_MIRROR : quad->state.sampler.wrap_u;
    quad->state.srgb.target ^= frame == 9;
    made->list.bits.g = frame == 10 ? 3 : made->list.bits.g;
}

TEST(the_painter_sees_every_change) {
    blitref_error err;
    for (uint64_t seed = 300000; seed < 300150; seed++) {
        test_list made;
        test_list_fill(&made, seed, false);
        blitref_image target;
        blitref_painter *painter;
        assert_ok(blitref_image_create(made.list.width, made.list.height, (blitref_pixel_format)(seed % 3),
                                       &target, &err));
        assert_ok(blitref_painter_create(&target, NULL, &painter, &err));
        for (int32_t frame = 0; frame < 12; frame++) {
            blitref_box redrawn;
            change(&made, frame);
            assert_ok(blitref_paint(painter, &made.list, &redrawn, &err));
            blitref_image want = test_drawn(&made.list, BLITREF_RGBA, (blitref_engine){0});
            test_expect_same(&want, &target, seed);
            blitref_image_free(&want);
            if (frame == 11 && made.list.count == 1 && !made.quads[0].shader)
                assert_true(blitref_box_empty(redrawn));
        }
        blitref_painter_free(painter);
        blitref_image_free(&target);
        test_list_free(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checksum_is_pinned),
        cmocka_unit_test(every_path_draws_any_part_as_the_plain_pipeline_does),
        cmocka_unit_test(both_arithmetics_lie_within_the_bounds),
        cmocka_unit_test(the_painter_sees_every_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
