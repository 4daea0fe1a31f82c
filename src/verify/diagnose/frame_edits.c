/* Mistakes of the whole frame. */
#include "base/box.h"
#include "verify/diagnose/edits.h"

#include <math.h>

void blitref_edit_channels(const blitref_mistake *mistake, blitref_display *display) {
    for (size_t channel = 0; channel < 3; channel++)
        display->sources[channel] = (uint8_t)mistake->amounts[channel];
}

void blitref_edit_frame_flip(const blitref_mistake *mistake, blitref_display *display) {
    display->flip_x ^= mistake->amounts[0] != 0;
    display->flip_y ^= mistake->amounts[1] != 0;
}

static uint8_t level(double value) {
    return (uint8_t)blitref_clamp((int64_t)value, 0, 255);
}

/* `curve` maps 0..1 to 0..1, and a port may round its result either way. */
static void bend(blitref_display *display, double (*curve)(double value, double amount), double amount) {
    blitref_shown curves[3][256];
    for (size_t drawn = 0; drawn < 256; drawn++) {
        const double shown = 255 * curve((double)drawn / 255, amount);
        curves[0][drawn] = curves[1][drawn] = curves[2][drawn] =
            (blitref_shown){level(shown + 1e-6), level(shown + 0.5), level(ceil(shown - 1e-6))};
    }
    blitref_display_bend(display, curves, false);
}

void blitref_edit_frame_tint(const blitref_mistake *mistake, blitref_display *display) {
    blitref_shown curves[3][256];
    for (size_t channel = 0; channel < 3; channel++)
        for (int32_t drawn = 0; drawn < 256; drawn++) {
            /* The port's factor need not be a whole level. */
            const double shown = drawn * mistake->amounts[channel] / 255, play = drawn / 510.0;
            curves[channel][drawn] =
                (blitref_shown){level(shown - play), level(shown + 0.5), level(ceil(shown + play))};
        }
    blitref_display_bend(display, curves, false);
}

/* A positive direction squeezes into 16..235; a negative one stretches that. */
static double video_range(double value, double direction) {
    return direction > 0 ? (16 + 219 * value) / 255 : (255 * value - 16) / 219;
}

/* From 0..1 to 0..1. A positive direction encodes light; a negative one decodes. */
static double srgb_curve(double value, double direction) {
    if (direction > 0)
        return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

void blitref_edit_range(const blitref_mistake *mistake, blitref_display *display) {
    bend(display, video_range, mistake->amounts[0]);
}

void blitref_edit_gamma(const blitref_mistake *mistake, blitref_display *display) {
    bend(display, pow, mistake->amounts[0]);
}

void blitref_edit_srgb(const blitref_mistake *mistake, blitref_display *display) {
    bend(display, srgb_curve, mistake->amounts[0]);
}

static int32_t repeat_bits(int32_t value, int32_t bits) {
    int32_t wide = value << (8 - bits);
    for (int32_t filled = bits; filled < 8; filled *= 2)
        wide |= wide >> filled;
    return wide;
}

static blitref_shown narrow(int32_t drawn, int32_t bits, bool shifted) {
    const int32_t lost = 8 - bits;
    const int32_t most = (1 << bits) - 1;
    /* A port may cut, scale or round its way to fewer bits. */
    const int32_t cut = drawn >> lost;
    const int32_t low = blitref_min(cut, drawn * most / 255);
    const int32_t high =
        blitref_min(most, blitref_max((drawn * most + 127) / 255, (drawn + (1 << lost) / 2) >> lost));
    if (shifted)
        return (blitref_shown){level(low << lost), level(cut << lost), level(high << lost)};
    /* Repeating the top bits lies between scaling down and scaling to nearest, or a level above. */
    const int32_t repeated = repeat_bits(cut, bits);
    return (blitref_shown){level(blitref_min(low * 255 / most, repeat_bits(low, bits))), level(repeated),
                           level(blitref_max((high * 255 + most / 2) / most, repeat_bits(high, bits)))};
}

/* The amounts: the bits of red, green and blue as three digits, widening by a shift, and blending in 16 bits
 * too. */
void blitref_edit_16_bit(const blitref_mistake *mistake, blitref_display *display) {
    const int32_t digits = (int32_t)mistake->amounts[0];
    const int32_t bits[] = {digits / 100, digits / 10 % 10, digits % 10};
    blitref_shown curves[3][256];
    for (size_t channel = 0; channel < 3; channel++)
        for (int32_t drawn = 0; drawn < 256; drawn++)
            curves[channel][drawn] = narrow(drawn, bits[channel], mistake->amounts[1] != 0);
    blitref_display_bend(display, curves, true);
    display->coarseness = mistake->amounts[2] != 0 ? 8 : 0;
}

/* The amounts: what is decoded, and the exponent of the curve or 0 for sRGB's. */
void blitref_edit_light(const blitref_mistake *mistake, blitref_display *display) {
    const int32_t decodes = (int32_t)mistake->amounts[0];
    const double exponent = mistake->amounts[1];
    blitref_light *light = &display->light;
    for (size_t stored = 0; stored < 256; stored++) {
        const double value = (double)stored / 255;
        light->curve[stored] = (float)(255 * (exponent > 0 ? pow(value, exponent) : srgb_curve(value, -1)));
    }
    blitref_light_finish(light);
    light->decodes_taps = decodes & BLITREF_DECODES_TAPS;
    light->decodes_samples = decodes & BLITREF_DECODES_SAMPLES;
    light->decodes_tint = decodes & BLITREF_DECODES_TINT;
    light->decodes_background = decodes & BLITREF_DECODES_BACKGROUND;
    display->in_light = true;
}

void blitref_edit_background(const blitref_mistake *mistake, blitref_display *display) {
    const double *rgb = mistake->amounts;
    display->clears_otherwise = true;
    display->background = (blitref_color){level(rgb[0]), level(rgb[1]), level(rgb[2])};
}

/* Each entry of the palette holds what that level is shown as, in each channel. */
void blitref_edit_tones(const blitref_mistake *mistake, blitref_display *display) {
    blitref_shown curves[3][256];
    for (size_t drawn = 0; drawn < 256; drawn++) {
        const blitref_color shown = mistake->palette[drawn];
        const int32_t levels[] = {shown.r, shown.g, shown.b};
        for (size_t channel = 0; channel < 3; channel++)
            curves[channel][drawn] = (blitref_shown){level(levels[channel] - 1), level(levels[channel]),
                                                     level(levels[channel] + 1)};
    }
    blitref_display_bend(display, curves, false);
}
