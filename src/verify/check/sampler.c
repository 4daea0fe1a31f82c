#include "verify/check/sampler.h"

#include "base/box.h"

#include <math.h>

/* Unlike the library's, it needs no call. */
static int32_t round_down(double value) {
    const int32_t whole = (int32_t)value;
    return whole - (whole > value);
}

static blitref_lanes times_alpha(blitref_lanes color) {
    const float alpha = color[BLITREF_ALPHA_LANE] * (1.0F / 255);
    return color * (blitref_lanes){alpha, alpha, alpha, 1};
}

static inline blitref_lanes tap(const blitref_texel_source *texels, int32_t x, int32_t y) {
    const blitref_plane *plane = texels->plane;
    if (texels->padded && (x >= plane->width || y < 0))
        return blitref_lanes_all(0);
    x = blitref_clamp(x, 0, plane->width - 1);
    y = blitref_clamp(y, 0, plane->height - 1);
    const blitref_lanes texel = blitref_lanes_of(plane->origin[(ptrdiff_t)y * plane->stride + x]);

    return texels->premultiplied ? times_alpha(texel) : texel;
}

static blitref_lanes finish(const blitref_texel_source *texels, blitref_lanes filtered) {
    filtered = blitref_lanes_saturate(filtered);
    return texels->premultiplied ? filtered : times_alpha(filtered);
}

static blitref_lanes mix(blitref_lanes from, blitref_lanes to, float share) {
    return from + (to - from) * share;
}

/* Mitchell and Netravali's family of cubics. */
static float cubic(float distance, float b, float c) {
    const float x = fabsf(distance);
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x * x * x + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
    return ((-b - 6 * c) * x * x * x + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6;
}

static blitref_lanes bicubic(const blitref_texel_source *texels, blitref_kernel kernel, int32_t x, int32_t y,
                             float across, float down) {
    static const float shapes[][2] = {{0, 0.5F}, {1.0F / 3, 1.0F / 3}, {1, 0}, {0, 0.75F}};
    const float *shape = shapes[kernel - BLITREF_KERNEL_CATMULL_ROM];
    blitref_lanes sum = {0};
    for (int32_t row = -1; row <= 2; row++)
        for (int32_t column = -1; column <= 2; column++)
            sum += tap(texels, x + column, y + row) * cubic((float)column - across, shape[0], shape[1]) *
                   cubic((float)row - down, shape[0], shape[1]);
    return sum;
}

/* The diagonal runs from `beside` to `below`. */
static blitref_lanes three_point(blitref_lanes corner, blitref_lanes beside, blitref_lanes below,
                                 blitref_lanes opposite, float across, float down) {
    if (across + down <= 1)
        return corner + (beside - corner) * across + (below - corner) * down;
    return opposite + (below - opposite) * (1 - across) + (beside - opposite) * (1 - down);
}

static inline blitref_lanes filter(const blitref_texel_source *texels, blitref_kernel kernel, double u,
                                   double v) {
    if (kernel == BLITREF_KERNEL_NEAREST)
        return tap(texels, round_down(u), round_down(v));
    const int32_t x = round_down(u - 0.5), y = round_down(v - 0.5);
    const float across = (float)(u - 0.5 - x), down = (float)(v - 0.5 - y);
    if (kernel >= BLITREF_KERNEL_CATMULL_ROM)
        return bicubic(texels, kernel, x, y, across, down);
    const blitref_lanes a = tap(texels, x, y), b = tap(texels, x + 1, y);
    const blitref_lanes c = tap(texels, x, y + 1), d = tap(texels, x + 1, y + 1);
    if (kernel == BLITREF_KERNEL_THREE_POINT)
        return three_point(a, b, c, d, across, down);
    if (kernel == BLITREF_KERNEL_THREE_POINT_OTHER)
        return three_point(b, a, d, c, 1 - across, down);
    return mix(mix(a, b, across), mix(c, d, across), down);
}

blitref_lanes blitref_sample_kernel(const blitref_texel_source *texels, blitref_kernel kernel, double u,
                                    double v) {
    return finish(texels, filter(texels, kernel, u, v));
}

void blitref_sample_hull(const blitref_texel_source *texels, blitref_kernel kernel, const blitref_stops *us,
                         const blitref_stops *vs, blitref_lanes samples[4]) {
    blitref_range hull = blitref_range_empty();
    for (size_t row = 0; row < vs->count; row++)
        for (size_t column = 0; column < us->count; column++) {
            const blitref_lanes color = filter(texels, kernel, us->at[column], vs->at[row]);
            hull = blitref_range_hull(hull, (blitref_range){color, color});
        }
    for (size_t i = 0; i < 4; i++) {
        blitref_lanes color = i % 2 ? hull.high : hull.low;
        color[BLITREF_ALPHA_LANE] = (i / 2 ? hull.high : hull.low)[BLITREF_ALPHA_LANE];
        samples[i] = finish(texels, color);
    }
}

blitref_stops blitref_stops_of(double at, double play) {
    blitref_stops stops = {{at - play, at + play}, play > 0 ? 2 : 1};
    const int32_t stride = 1 + (int32_t)(2 * play / (BLITREF_MAX_STOPS - 2));
    for (int32_t texel = round_down(at - play + 0.5);
         stops.count < BLITREF_MAX_STOPS && texel + 0.5 < at + play; texel += stride)
        stops.at[stops.count++] = texel + 0.5;
    return stops;
}

static double overlap(double start, double length, double other, double other_length) {
    const double end = start + length < other + other_length ? start + length : other + other_length;
    return end - (start > other ? start : other);
}

/* Of a large box only this many rows and columns are read, so that the cost of a pixel is bounded. */
enum { MOST_TAPS_ACROSS = 16 };

static blitref_lanes mean(const blitref_texel_source *texels, double left, double top, double width,
                          double height) {
    const int32_t step_x = 1 + (int32_t)(width / (MOST_TAPS_ACROSS + 1));
    const int32_t step_y = 1 + (int32_t)(height / (MOST_TAPS_ACROSS + 1));
    blitref_lanes sum = {0};
    for (int32_t y = round_down(top); y < top + height; y += step_y) {
        const double rows = overlap(y, step_y, top, height);
        for (int32_t x = round_down(left); x < left + width; x += step_x)
            sum +=
                tap(texels, x + step_x / 2, y + step_y / 2) * (float)(rows * overlap(x, step_x, left, width));
    }
    return sum / (float)(width * height);
}

blitref_lanes blitref_sample_area(const blitref_texel_source *texels, double u, double v, double width,
                                  double height) {
    return finish(texels, mean(texels, u - width / 2, v - height / 2, width, height));
}

void blitref_sample_level(const blitref_texel_source *texels, blitref_mip_level mip, double u, double v,
                          float play, blitref_lanes samples[4]) {
    const int32_t columns = blitref_mip_size(mip, texels->plane->width);
    const int32_t rows = blitref_mip_size(mip, texels->plane->height);
    const double width = (double)texels->plane->width / columns,
                 height = (double)texels->plane->height / rows;
    const bool resampled = mip.rounded_up && mip.level == 1;
    const double tap_width = resampled ? 1 : width, tap_height = resampled ? 1 : height;
    const double x = u / width - 0.5, y = v / height - 0.5;
    blitref_lanes taps[4];
    for (int32_t i = 0; i < 4; i++)
        taps[i] =
            mean(texels, (blitref_clamp(round_down(x) + i % 2, 0, columns - 1) + 0.5) * width - tap_width / 2,
                 (blitref_clamp(round_down(y) + i / 2, 0, rows - 1) + 0.5) * height - tap_height / 2,
                 tap_width, tap_height);
    for (int32_t i = 0; i < 4; i++) {
        const float across = (float)(x - round_down(x)) + (i % 2 ? play : -play);
        const float down = (float)(y - round_down(y)) + (i / 2 ? play : -play);
        samples[i] = finish(texels, mix(mix(taps[0], taps[1], across), mix(taps[2], taps[3], across), down));
    }
}
