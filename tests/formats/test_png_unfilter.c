/* PNG's row filters, against the standard's own wording. */
#include "formats/picture/png_unfilter.h"
#include "support/check.h"
#include "support/random.h"

#include <stdlib.h>

enum { MOST_WIDTH = 40, MOST_HEIGHT = 14 };

static int32_t predicted(int32_t filter, int32_t a, int32_t b, int32_t c) {
    const int32_t p = a + b - c, pa = abs(p - a), pb = abs(p - b), pc = abs(p - c);
    return (const int32_t[]){0, a, b, (a + b) / 2, pa <= pb && pa <= pc ? a : pb <= pc ? b : c}[filter];
}

TEST(any_mix_of_filters_is_undone_in_place) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        test_rng rng = {seed};
        const int32_t width = test_between(&rng, 1, MOST_WIDTH), height = test_between(&rng, 1, MOST_HEIGHT),
                      channels = 3 + (int32_t)(seed % 2);
        uint8_t want[1 + MOST_HEIGHT][1 + MOST_WIDTH][4] = {0};
        uint8_t *memory = test_calloc((size_t)(4 * width + 1), (size_t)(height + BLITREF_UNFILTER_ROWS + 1));
        uint8_t *rows = memory + (4 * width + 1) * (height + BLITREF_UNFILTER_ROWS) -
                        (1 + channels * width) * height,
                *next = rows;
        for (int32_t y = 1; y <= height; y++) {
            const int32_t filter = *next++ = test_one_in(&rng, 2) ? 4 : (uint8_t)test_between(&rng, 0, 4);
            for (int32_t x = 1; x <= width; x++) {
                want[y][x][3] = 255;
                for (int32_t c = 0; c < channels; c++) {
                    want[y][x][c] = seed % 3 ? test_byte(&rng) : (uint8_t)test_between(&rng, 0, 6);
                    *next++ = (uint8_t)(want[y][x][c] - predicted(filter, want[y][x - 1][c],
                                                                  want[y - 1][x][c], want[y - 1][x - 1][c]));
                }
            }
        }
        assert_true(blitref_png_unfilter(rows, (size_t)channels, &(blitref_image){memory, width, height}));
        for (int32_t y = 0; y < height; y++)
            assert_memory_equal(memory + 4 * width * y, want[y + 1][1], 4 * (size_t)width);
        test_free(memory);
    }
}

TEST(an_unknown_filter_is_refused) {
    const uint8_t rows[] = {4, 0, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0};
    assert_false(blitref_png_unfilter(rows, 3, &(blitref_image){(uint8_t[16]){0}, 1, 4}));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_mix_of_filters_is_undone_in_place),
                                       cmocka_unit_test(an_unknown_filter_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
