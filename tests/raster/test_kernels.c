/* Each vector kernel against the plain pipeline: for every value, and at every length and alignment. */
#include "base/error.h"
#include "support/paths.h"
#include "support/random.h"

static blitref_error err;

/* Draws one quad over `before` on every path, and compares all the bytes, margins included. */
static void expect_paths_agree(blitref_draw_list list, blitref_quad quad, const uint8_t *before, size_t size,
                               size_t offset) {
    uint8_t *want = malloc(size), *got = malloc(size);
    list.quads = &quad;
    list.count = 1;
    for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++) {
        if (!blitref_cpu_available(cpu))
            continue;
        uint8_t *pixels = memcpy(cpu == BLITREF_CPU_SCALAR ? want : got, before, size);
        assert_ok(blitref_draw(&list, &(blitref_image){pixels + offset, list.width, list.height},
                               &(blitref_draw_options){{cpu, 1}, .keep = true}, &err));
        if (memcmp(want, pixels, size) != 0)
            test_fail("%s differs: width %d, offset %zu, alpha %d, first byte %d", blitref_cpu_name(cpu),
                      list.width, offset, quad.color.a, before[offset]);
    }
    free(want);
    free(got);
}

static blitref_texture *texture_of(blitref_image image) {
    blitref_texture *texture;
    assert_ok(blitref_texture_create(&(blitref_texture_desc){&(blitref_picture){image}}, &texture, &err));
    return texture;
}

/* Across, every source value in red, green or blue; down, every alpha. */
enum { ACROSS = 86, DOWN = 256, BYTES = 4 * ACROSS * DOWN };

static blitref_texture *every_source_and_alpha(void) {
    static uint8_t texels[DOWN][ACROSS][4];
    for (int32_t y = 0; y < DOWN; y++)
        for (int32_t x = 0; x < ACROSS; x++)
            for (int32_t channel = 0; channel < 4; channel++)
                texels[y][x][channel] = (uint8_t)(channel == 3 ? y : 3 * x + channel);
    return texture_of((blitref_image){&texels[0][0][0], ACROSS, DOWN});
}

static void sweep(bool destination) {
    static uint8_t before[BYTES];
    blitref_texture *texture = every_source_and_alpha();
    for (int32_t value = 0; value < 256; value++) {
        memset(before, destination ? value : 1, sizeof before);
        for (int32_t i = 0; i < (destination ? 4 : 2); i++) {
            /* On a canvas of 1, `add` shows each modulated value as it is. */
            const uint8_t tint = (uint8_t)(value % 2 || destination ? 255 : value),
                          other = (uint8_t)(tint == 255 ? 255 : tint + 1);
            const blitref_draw_list list = {ACROSS, DOWN, .target_alpha = true,
                                            .arithmetic = i % 2 ? BLITREF_ROUND : BLITREF_TRUNCATE};
            const blitref_quad quad = {texture, .transform = {.xx = 1, .yy = 1},
                                       .color = {tint, other, tint, (uint8_t)(destination ? 255 : value)},
                                       .state.blend = i / 2 ? blitref_blend_over() : blitref_blend_add()};
            expect_paths_agree(list, quad, before, sizeof before, 0);
        }
    }
    blitref_texture_free(texture);
}

TEST(every_source_alpha_and_destination) {
    sweep(true);
}

TEST(every_tint_and_fade) {
    sweep(false);
}

TEST(every_length_and_alignment) {
    enum { LONGEST = 70, MARGIN = 64, SIZE = 4 * LONGEST + 3 * MARGIN };
    test_rng rng = {1};
    uint8_t texels[3][4 * LONGEST], before[SIZE];
    test_fill(&rng, &texels[0][0], sizeof texels);
    blitref_texture *texture = texture_of((blitref_image){&texels[0][0], LONGEST, 3});
    const blitref_transform routes[] = {
        {1, 0, 0, 0, 1, -1}, {1.3, 0, 0, 0, 1, -0.7}, {1.1, 0.1, -1, 0.01, 1, -1}};
    const blitref_blend blends[] = {
        blitref_blend_over(), blitref_blend_add(), {{BLITREF_FACTOR_DEST_COLOR, BLITREF_FACTOR_SRC_ALPHA}}};
    for (int32_t length = 1; length <= LONGEST; length++) {
        for (size_t offset = MARGIN; offset < 2 * MARGIN; offset++) {
            test_fill(&rng, before, sizeof before);
            for (size_t i = 0; i < BLITREF_COUNT(routes) * BLITREF_COUNT(blends); i++) {
                const blitref_quad quad = {
                    texture, .transform = routes[i / 3],
                    .color = {255, offset % 3 ? 255 : 90, 255, offset % 5 ? 255 : 200},
                    .state = {.filter = offset % 2 ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR,
                              .blend = blends[i % 3]}};
                expect_paths_agree((blitref_draw_list){length, 1, .target_alpha = true}, quad, before,
                                   sizeof before, offset);
            }
        }
    }
    blitref_texture_free(texture);
}

/* The positions' low bits add up over a row; at the widest canvas they must still not overflow. */
TEST(the_widest_row) {
    enum { WIDTH = BLITREF_MAX_SIDE };
    static uint8_t texels[2][4 * WIDTH], before[4 * WIDTH];
    test_fill(&(test_rng){2}, &texels[0][0], sizeof texels);
    blitref_texture *texture = texture_of((blitref_image){&texels[0][0], WIDTH, 2});
    const blitref_transform poses[] = {{1.0000001, 0, 0, 0, 1, -0.5},
                                       {-1.0003, 0.001, WIDTH, 0.00001, 1, -0.5}};
    for (size_t i = 0; i < BLITREF_COUNT(poses); i++)
        expect_paths_agree((blitref_draw_list){WIDTH, 1, .target_alpha = true},
                           (blitref_quad){texture, .transform = poses[i], .color = {255, 255, 255, 255}},
                           before, sizeof before, 0);
    blitref_texture_free(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_source_alpha_and_destination),
        cmocka_unit_test(every_tint_and_fade),
        cmocka_unit_test(every_length_and_alignment),
        cmocka_unit_test(the_widest_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
