#include "verify/recording/track/distance.h"

#include "base/wide.h"

#include <stdlib.h>

enum { BEYOND_NOISE_WEIGHT = 32 };

BLITREF_WIDE int64_t sum_apart(const blitref_image *a, const blitref_image *b) {
    int64_t sum = 0;
    for (int32_t y = 0; y < a->height; y++) {
        const uint8_t *p = blitref_image_at(a, 0, y), *q = blitref_image_at(b, 0, y);
        int32_t row = 0;
        for (int32_t i = 0; i < 4 * a->width; i++)
            row += abs(p[i] - q[i]);
        sum += row;
    }
    return sum;
}

int64_t blitref_apart(const blitref_image *a, const blitref_image *b) {
    return sum_apart(a, b);
}

BLITREF_WIDE blitref_misfit sum_misfit(const blitref_image *a, const blitref_image *b, int32_t y,
                                       uint8_t noise) {
    const uint8_t *p = blitref_image_at(a, 0, y), *q = blitref_image_at(b, 0, y);
    int32_t apart = 0, beyond = 0;
    for (int32_t i = 0; i < 4 * a->width; i++) {
        const uint8_t size = blitref_levels_apart(p[i], q[i]), within = size < noise ? size : noise;
        apart += abs(p[i] - q[i]);
        beyond += abs(size - within);
    }
    return (blitref_misfit){apart + BEYOND_NOISE_WEIGHT * (int64_t)beyond, apart};
}

blitref_misfit blitref_row_misfit(const blitref_image *a, const blitref_image *b, int32_t y, uint8_t noise) {
    return sum_misfit(a, b, y, noise);
}

BLITREF_WIDE blitref_votes count_votes(const blitref_image *frame, const blitref_image *first,
                                       const blitref_image *second, int clearly) {
    int32_t for_first = 0, for_second = 0;
    const uint8_t *seen = frame->pixels, *a = first->pixels, *b = second->pixels;
    const int32_t bytes = 4 * frame->width * frame->height;
    for (int32_t i = 0; i < bytes; i++) {
        const int16_t lead = (int16_t)(abs(seen[i] - b[i]) - abs(seen[i] - a[i]));
        for_first += lead >= clearly;
        for_second += lead <= -clearly;
    }
    return (blitref_votes){for_first, for_second};
}

blitref_votes blitref_vote(const blitref_image *frame, const blitref_image *first,
                           const blitref_image *second, int clearly) {
    return count_votes(frame, first, second, clearly);
}

blitref_votes blitref_count_right(const blitref_image *frame, const blitref_image *first,
                                  const blitref_image *second, uint8_t noise) {
    int32_t in_first = 0, in_second = 0;
    const uint8_t *seen = frame->pixels, *a = first->pixels, *b = second->pixels;
    const int16_t near = noise, far = (int16_t)(2 * noise + 4);
    const int32_t bytes = 4 * frame->width * frame->height;
    for (int32_t i = 0; i < bytes; i++) {
        const int16_t from_a = (int16_t)abs(seen[i] - a[i]), from_b = (int16_t)abs(seen[i] - b[i]);
        in_first += (from_a <= near) & (from_b > far);
        in_second += (from_b <= near) & (from_a > far);
    }
    return (blitref_votes){in_first, in_second};
}
