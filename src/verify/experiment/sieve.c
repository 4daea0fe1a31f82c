#include "verify/experiment/sieve.h"

#include <string.h>

typedef uint8_t four_pixels __attribute__((vector_size(16)));

enum { DISTANCE_CAP = 12 };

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

static bool sixteen_equal(const uint8_t *a, const uint8_t *b) {
    return !any(((load(a) ^ load(b)) | (load(a + 16) ^ load(b + 16)) | (load(a + 32) ^ load(b + 32)) |
                 (load(a + 48) ^ load(b + 48))) &
                COLORS);
}

static bool sees(const blitref_sieve *sieve, int32_t x, int32_t y) {
    return !sieve->scan->scope->seen ||
           blitref_scope_sees(sieve->scan->scope, sieve->band.x + x, sieve->band.y + y);
}

static int32_t slack(const blitref_sieve *sieve, int32_t x, int32_t y) {
    return blitref_scan_slack(sieve->scan, sieve->band.x + x, sieve->band.y + y);
}

bool blitref_sieve_fill(blitref_sieve *sieve) {
    const int32_t width = sieve->band.width;
    bool differs = false;
    size_t count = 0;
    for (int32_t y = 0; y < sieve->band.height; y++) {
        const uint8_t *seen = blitref_image_at(&sieve->seen, 0, y);
        const uint8_t *drawn = blitref_image_at(&sieve->drawn, 0, y);
        for (int32_t start = 0; start < width; start += 16) {
            const int32_t end = blitref_min(start + 16, width);
            if (end == start + 16 && sixteen_equal(seen + 4 * start, drawn + 4 * start))
                continue;
            for (int32_t x = start; x < end; x++) {
                const int32_t levels =
                    sees(sieve, x, y) ? blitref_pixel_distance(seen + 4 * x, drawn + 4 * x) : 0;
                differs |= levels > 0;
                sieve->doubtful[count] = (uint32_t)y << 16 | (uint32_t)x;
                count += levels > slack(sieve, x, y);
            }
        }
    }
    sieve->count = count;
    return differs;
}

void blitref_sieve_again(blitref_sieve *sieve) {
    size_t kept = 0;
    for (size_t i = 0; i < sieve->count; i++) {
        const blitref_point p = blitref_sieve_point(sieve, i);
        sieve->doubtful[kept] = sieve->doubtful[i];
        kept += blitref_pixel_distance(blitref_image_at(&sieve->seen, p.x, p.y),
                                       blitref_image_at(&sieve->drawn, p.x, p.y)) > slack(sieve, p.x, p.y);
    }
    sieve->count = kept;
}

int64_t blitref_sieve_distance(const blitref_sieve *sieve) {
    int64_t sum = 0;
    for (int32_t y = 0; y < sieve->band.height; y++) {
        const uint8_t *seen = blitref_image_at(&sieve->seen, 0, y);
        const uint8_t *drawn = blitref_image_at(&sieve->drawn, 0, y);
        for (int32_t x = 0; x < sieve->band.width; x++)
            for (int32_t channel = 0; channel < 3 && sees(sieve, x, y); channel++) {
                const int32_t levels =
                    blitref_min(abs(seen[4 * x + channel] - drawn[4 * x + channel]), DISTANCE_CAP);
                sum += levels * levels;
            }
    }
    return sum;
}
