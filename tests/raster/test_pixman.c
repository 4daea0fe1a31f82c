/* pixman as an independent renderer. It premultiplies in 8 bits and rounds each step to nearest. */
#include "base/image.h"
#include "support/check.h"
#include "support/random.h"

#include <pixman.h>

enum { SIDE = 128, COUNT = SIDE * SIDE };

static blitref_error err;
static blitref_color texels[COUNT], premultiplied[COUNT], ours[COUNT], theirs[COUNT];

static void draw_with_pixman(bool add, uint8_t alpha) {
    for (size_t i = 0; i < COUNT; i++) {
        const blitref_color t = texels[i];
        premultiplied[i] =
            (blitref_color){(uint8_t)((t.r * t.a + 127) / 255), (uint8_t)((t.g * t.a + 127) / 255),
                            (uint8_t)((t.b * t.a + 127) / 255), t.a};
    }
    pixman_image_t *source =
        pixman_image_create_bits(PIXMAN_a8b8g8r8, SIDE, SIDE, (uint32_t *)premultiplied, 4 * SIDE);
    pixman_image_t *canvas =
        pixman_image_create_bits(PIXMAN_a8b8g8r8, SIDE, SIDE, (uint32_t *)theirs, 4 * SIDE);
    pixman_image_t *mask =
        pixman_image_create_solid_fill(&(pixman_color_t){.alpha = (uint16_t)(alpha * 257)});
    pixman_image_composite32(add ? PIXMAN_OP_ADD : PIXMAN_OP_OVER, source, mask, canvas, 0, 0, 0, 0, 5, -3,
                             SIDE, SIDE);
    pixman_image_unref(source);
    pixman_image_unref(canvas);
    pixman_image_unref(mask);
}

static int32_t largest_difference(bool add, uint8_t alpha, blitref_arithmetic arithmetic) {
    test_rng rng = {alpha};
    test_fill(&rng, (uint8_t *)texels, sizeof texels);
    test_fill(&rng, (uint8_t *)ours, sizeof ours);
    for (size_t i = 0; i < COUNT; i++)
        ours[i].a = 255;
    memcpy(theirs, ours, sizeof ours);
    draw_with_pixman(add, alpha);

    blitref_texture *texture;
    assert_ok(blitref_texture_create(
        &(blitref_texture_desc){&(blitref_picture){{(uint8_t *)texels, SIDE, SIDE}}}, &texture, &err));
    blitref_quad quad = {texture, .transform = {1, 0, 5, 0, 1, -3}, .color = {255, 255, 255, alpha},
                         .state.blend = add ? blitref_blend_add() : blitref_blend_over()};
    const blitref_draw_list list = {SIDE, SIDE, .arithmetic = arithmetic, .quads = &quad, .count = 1};
    assert_ok(blitref_draw(&list, &(blitref_image){(uint8_t *)ours, SIDE, SIDE},
                           &(blitref_draw_options){.keep = true}, &err));
    blitref_texture_free(texture);
    int32_t largest = 0;
    for (size_t i = 0; i < sizeof ours; i++)
        largest = blitref_max(largest, abs(((const uint8_t *)ours)[i] - ((const uint8_t *)theirs)[i]));
    return largest;
}

TEST(pixman_agrees_within_its_rounding) {
    for (int32_t add = 0; add < 2; add++) {
        assert_int_equal(largest_difference(add, 255, BLITREF_ROUND), 0);
        assert_in_range(largest_difference(add, 255, BLITREF_TRUNCATE), 1, 1);
        for (int32_t alpha = 1; alpha < 255; alpha += 23) {
            assert_in_range(largest_difference(add, (uint8_t)alpha, BLITREF_ROUND), 0, 1);
            assert_in_range(largest_difference(add, (uint8_t)alpha, BLITREF_TRUNCATE), 0, 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pixman_agrees_within_its_rounding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
