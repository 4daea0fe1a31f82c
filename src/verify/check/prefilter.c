#include "verify/check/prefilter.h"

#include <string.h>

typedef uint8_t four_pixels __attribute__((vector_size(16)));

typedef uint32_t four_words __attribute__((vector_size(16)));

enum { RUN = 16, DISTANCE_CAP = 12 };

static four_pixels load(const uint8_t *bytes) {
    four_pixels pixels;
    memcpy(&pixels, bytes, sizeof pixels);
    return pixels;
}

static bool any(four_pixels bytes) {
    uint64_t halves[2];
    memcpy(halves, &bytes, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

static const four_pixels COLORS = {255, 255, 255, 0, 255, 255, 255, 0, 255, 255, 255, 0, 255, 255, 255, 0};

static inline bool sixteen_equal(const uint8_t *a, const uint8_t *b) {
    return !any(((load(a) ^ load(b)) | (load(a + 16) ^ load(b + 16)) | (load(a + 32) ^ load(b + 32)) |
                 (load(a + 48) ^ load(b + 48))) &
                COLORS);
}

static bool sees(const blitref_prefilter *prefilter, int32_t x, int32_t y) {
    return !prefilter->scan->scope->seen ||
           blitref_scope_sees(prefilter->scan->scope, prefilter->band.x + x, prefilter->band.y + y);
}

static int32_t slack(const blitref_prefilter *prefilter, int32_t x, int32_t y) {
    return blitref_scan_slack(prefilter->scan, prefilter->band.x + x, prefilter->band.y + y);
}

static bool some_seen_differs(const blitref_prefilter *prefilter, const uint8_t *seen, const uint8_t *drawn,
                              int32_t start, int32_t y) {
    const int32_t end = blitref_min(start + RUN, prefilter->band.width);
    for (int32_t x = start; x < end; x++)
        if (blitref_pixel_distance(seen + 4 * x, drawn + 4 * x) > 0 && sees(prefilter, x, y))
            return true;
    return false;
}

static inline bool run_differs(const blitref_prefilter *prefilter, const uint8_t *seen, const uint8_t *drawn,
                               int32_t start, int32_t y) {
    const bool whole = start + RUN <= prefilter->band.width;
    if (whole && sixteen_equal(seen + 4 * start, drawn + 4 * start))
        return false;
    return (whole && !prefilter->scan->scope->seen) || some_seen_differs(prefilter, seen, drawn, start, y);
}

size_t blitref_prefilter_trim(blitref_prefilter *prefilter, bool counts) {
    const int32_t width = prefilter->band.width;
    int32_t left = width, right = 0;
    size_t runs = 0;
    for (int32_t y = 0; y < prefilter->band.height; y++) {
        const uint8_t *seen = blitref_image_at(&prefilter->seen, 0, y);
        const uint8_t *drawn = blitref_image_at(&prefilter->drawn, 0, y);
        for (int32_t start = 0; start < width;
             start = !counts && start + RUN >= left ? blitref_max(start + RUN, right) : start + RUN)
            if (run_differs(prefilter, seen, drawn, start, y)) {
                runs++;
                left = blitref_min(left, start);
                right = blitref_max(right, start + RUN);
            }
    }
    const blitref_box kept = blitref_box_between(left, 0, blitref_min(right, width), prefilter->band.height);
    prefilter->seen = blitref_image_part(&prefilter->seen, kept);
    prefilter->drawn = blitref_image_part(&prefilter->drawn, kept);
    prefilter->band = (blitref_box){prefilter->band.x + kept.x, prefilter->band.y, kept.width, kept.height};
    return runs;
}

/* A bit for each of 16 pixels that differs by more than `flat`, and by one more where it is rounded. */
static uint32_t sixteen_beyond(const uint8_t *seen, const uint8_t *drawn, const uint8_t *rounded,
                               uint8_t flat) {
    four_words bits = {0};
    for (int32_t i = 0; i < RUN; i += 4) {
        const four_pixels a = load(seen + 4 * i), b = load(drawn + 4 * i);
        const four_pixels below = (four_pixels)(a < b);
        const four_pixels apart = (((a - b) ^ below) - below) & COLORS;
        const four_pixels extra =
            rounded ? (four_pixels)((four_words)(load(rounded + 4 * i) & COLORS) != 0) : (four_pixels){0};
        bits |= (four_words)((four_words)(apart > flat - extra) != 0) & (four_words){1, 2, 4, 8} << i;
    }
    return bits[0] | bits[1] | bits[2] | bits[3];
}

size_t blitref_prefilter_fill(blitref_prefilter *prefilter, const blitref_image *rounded) {
    const int32_t width = prefilter->band.width;
    const uint8_t flat =
        (uint8_t)blitref_min(prefilter->scan->scope->tolerance + prefilter->scan->frame->noise, 254);
    const bool evenly = flat < 254 && !prefilter->scan->frame->noise_map && !prefilter->scan->scope->seen;
    size_t runs = 0, count = 0;
    for (int32_t y = 0; y < prefilter->band.height; y++) {
        const uint8_t *seen = blitref_image_at(&prefilter->seen, 0, y);
        const uint8_t *drawn = blitref_image_at(&prefilter->drawn, 0, y);
        const uint8_t *marks = rounded ? blitref_image_at(rounded, 0, y) : NULL;
        for (int32_t start = 0; start < width; start += RUN) {
            if (!run_differs(prefilter, seen, drawn, start, y))
                continue;
            runs++;
            uint32_t bits = start + RUN > width ? (1U << (width - start)) - 1
                                                : sixteen_beyond(seen + 4 * start, drawn + 4 * start,
                                                                 marks ? marks + 4 * start : NULL, flat);
            const bool settled = evenly && start + RUN <= width;
            for (; bits; bits &= bits - 1) {
                const int32_t x = start + __builtin_ctz(bits);
                prefilter->doubtful[count] = (uint32_t)y << 16 | (uint32_t)x;
                count +=
                    settled || (sees(prefilter, x, y) &&
                                blitref_pixel_distance(seen + 4 * x, drawn + 4 * x) >
                                    slack(prefilter, x, y) + (marks && !blitref_pixel_black(marks + 4 * x)));
            }
        }
    }
    prefilter->count = count;
    return runs;
}

void blitref_prefilter_list_all(blitref_prefilter *prefilter) {
    prefilter->count = 0;
    for (int32_t y = 0; y < prefilter->band.height; y++)
        for (int32_t x = 0; x < prefilter->band.width; x++)
            if (sees(prefilter, x, y))
                prefilter->doubtful[prefilter->count++] = (uint32_t)y << 16 | (uint32_t)x;
}

void blitref_prefilter_again(blitref_prefilter *prefilter) {
    size_t kept = 0;
    for (size_t i = 0; i < prefilter->count; i++) {
        const blitref_point p = blitref_prefilter_point(prefilter, i);
        prefilter->doubtful[kept] = prefilter->doubtful[i];
        kept += blitref_pixel_distance(blitref_image_at(&prefilter->seen, p.x, p.y),
                                       blitref_image_at(&prefilter->drawn, p.x, p.y)) >
                slack(prefilter, p.x, p.y);
    }
    prefilter->count = kept;
}

int64_t blitref_prefilter_distance(const blitref_prefilter *prefilter) {
    int64_t sum = 0;
    for (int32_t y = 0; y < prefilter->band.height; y++) {
        const uint8_t *seen = blitref_image_at(&prefilter->seen, 0, y);
        const uint8_t *drawn = blitref_image_at(&prefilter->drawn, 0, y);
        for (int32_t x = 0; x < prefilter->band.width; x++)
            for (int32_t channel = 0; channel < 3 && sees(prefilter, x, y); channel++) {
                const int32_t levels =
                    blitref_min(abs(seen[4 * x + channel] - drawn[4 * x + channel]), DISTANCE_CAP);
                sum += levels * levels;
            }
    }
    return sum;
}
