/* Drawing a list in a test, and holding an image against another or against the list's bounds. */
#ifndef BLITREF_TESTS_IMAGES_H
#define BLITREF_TESTS_IMAGES_H

#include "support/check.h"

blitref_image test_drawn(const blitref_draw_list *list, blitref_pixel_format format, blitref_engine engine);
void test_expect_same(const blitref_image *want, const blitref_image *got, uint64_t seed);

/* Draws a part into a target of any format, stride and alignment, whose surroundings must stay as they were.
 */
void test_check_part(const blitref_draw_list *list, const blitref_image *whole, blitref_cpu cpu,
                     uint64_t seed);

typedef struct test_misses {
    int32_t count;       /* of pixels */
    int32_t worst, x, y; /* levels, and where */
} test_misses;

test_misses test_outside_bounds(const blitref_draw_list *list, const blitref_image *image);

#endif
