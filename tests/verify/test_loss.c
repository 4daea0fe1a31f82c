/* The loss of a frame: what is measured as noise, and what each threshold then allows. */
#include "support/check.h"
#include "support/random.h"
#include "verify/check/observation.h"

#include <math.h>

enum { SIDE = 128 };

typedef struct pair {
    blitref_loss_model model;
    blitref_measured_frame frame, drawn;
} pair;

/* Both are flat grey. */
static void open_pair(pair *p, bool encoded, bool resampled) {
    blitref_error err;
    blitref_scope scope;
    assert_ok(blitref_scope_create(NULL, SIDE, SIDE, &scope, &err));
    assert_ok(blitref_loss_model_create(&p->model, &scope, 0, &err));
    p->model.encoded = encoded;
    p->model.resampled = resampled;
    assert_ok(blitref_measured_frame_create(&p->frame, &p->model, &err));
    assert_ok(blitref_measured_frame_create(&p->drawn, &p->model, &err));
    memset(p->frame.thumbnail, 100, p->model.layout.bytes);
    memset(p->drawn.thumbnail, 100, p->model.layout.bytes);
}

static void close_pair(pair *p) {
    free(p->frame.thumbnail);
    free(p->drawn.thumbnail);
    blitref_loss_model_free(&p->model);
}

/* That of the first block's brightness, with a cell in it that stands out by `contrast`. */
static int32_t allowance(bool encoded, bool resampled, double noise, int32_t contrast) {
    blitref_error err;
    pair p;
    open_pair(&p, encoded, resampled);
    p.frame.thumbnail[0] = (uint8_t)(100 + contrast);
    assert_ok(blitref_allow_noise(&p.frame, noise, &err));
    const int32_t levels = p.frame.allowance[blitref_block_plane(&p.model.layout, 0)];
    assert_in_range(p.frame.allowance[0], 2 * levels - 1, 2 * levels + 1);
    close_pair(&p);
    return levels;
}

TEST(a_block_is_allowed_rounding_noise_and_a_share_of_its_contrast) {
    assert_int_equal(allowance(false, false, 0, 0), 2);
    assert_int_equal(allowance(true, false, 0, 0), 4);
    assert_int_equal(allowance(true, false, 3, 0), 7);
    assert_int_equal(allowance(false, false, 0, 150), 2 + 7);
    assert_int_equal(allowance(false, true, 0, 150), 2 + 12);
    assert_int_equal(allowance(true, false, 4, 40), 8 + 11);
    assert_int_equal(allowance(true, false, 4, 150), 8 + 15 + 7);
}

/* The frame is the drawing times `gain`, plus noise that is even from -`spread` to `spread`. */
static double noise_of(double gain, int32_t spread) {
    test_rng rng = {1};
    pair p;
    open_pair(&p, true, false);
    for (size_t i = 0; i < p.model.layout.cells; i++) {
        p.drawn.thumbnail[i] = (uint8_t)test_between(&rng, 60, 160);
        p.frame.thumbnail[i] =
            (uint8_t)(lround(gain * p.drawn.thumbnail[i]) + test_between(&rng, -spread, spread));
    }
    const double noise = blitref_measure_noise(&p.frame, p.drawn.thumbnail);
    close_pair(&p);
    return noise;
}

TEST(noise_is_measured_up_to_a_limit_and_a_wrong_tone_is_none) {
    assert_true(fabs(noise_of(1, 3) - 2) < 0.2);
    assert_true(noise_of(0.7, 0) < 0.4);
    assert_true(noise_of(1, 10) == 4);
    assert_true(noise_of(1, 40) == 0);
}

/* With so many blocks off by `levels`, where 4 are allowed. */
static void judge(int32_t blocks, int32_t levels, bool passes, bool decisive) {
    blitref_error err;
    pair p;
    open_pair(&p, true, false);
    assert_ok(blitref_allow_noise(&p.frame, 0, &err));
    memset(p.drawn.thumbnail + blitref_block_plane(&p.model.layout, 0), 100 + levels, (size_t)blocks);
    const int64_t beyond = blitref_misfit_of(&p.frame, p.drawn.thumbnail, INT64_MAX).beyond;
    assert_int_equal(beyond <= blitref_strays_allowed(&p.frame), passes);
    assert_int_equal(blitref_is_decisive(&p.frame, p.drawn.thumbnail), decisive);
    close_pair(&p);
}

TEST(strays_pass_and_a_little_more_is_in_doubt) {
    judge(12, 5, true, false);
    judge(13, 5, false, false);
    judge(96, 5, false, false);
    judge(97, 5, false, true);
    judge(3, 9, false, false);
    judge(3, 10, false, true);
}

TEST(a_thumbnail_is_the_same_at_any_scale) {
    blitref_error err;
    test_rng rng = {2};
    pair p;
    open_pair(&p, false, false);
    blitref_image screen, large;
    assert_ok(blitref_image_create(SIDE, SIDE, BLITREF_RGBA, &screen, &err));
    assert_ok(blitref_image_create(3 * SIDE + 5, 2 * SIDE + 1, BLITREF_RGB, &large, &err));
    test_fill(&rng, screen.pixels, (size_t)4 * SIDE * SIDE);
    for (int32_t y = 0; y < 2 * SIDE; y++)
        for (int32_t x = 0; x < 3 * SIDE; x++)
            memcpy(blitref_image_at(&large, x + 5, y + 1), blitref_image_at(&screen, x / 3, y / 2), 3);
    const blitref_thumbnail_layout *layout = &p.model.layout;
    assert_ok(
        blitref_thumbnail_of_image(layout, &screen, blitref_image_box(&screen), p.drawn.thumbnail, &err));
    assert_ok(blitref_thumbnail_of_image(layout, &large, (blitref_box){5, 1, 3 * SIDE, 2 * SIDE},
                                         p.frame.thumbnail, &err));
    blitref_allow_levels(&p.frame, 1);
    assert_int_equal(blitref_misfit_of(&p.frame, p.drawn.thumbnail, INT64_MAX).beyond, 0);
    blitref_image_free(&screen);
    blitref_image_free(&large);
    close_pair(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_allowed_rounding_noise_and_a_share_of_its_contrast),
        cmocka_unit_test(noise_is_measured_up_to_a_limit_and_a_wrong_tone_is_none),
        cmocka_unit_test(strays_pass_and_a_little_more_is_in_doubt),
        cmocka_unit_test(a_thumbnail_is_the_same_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
