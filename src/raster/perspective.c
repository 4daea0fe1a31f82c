#include "raster/perspective.h"

#include "base/box.h"
#include "raster/sample.h"

#include <math.h>

enum { STEP_BITS = 14 };

/* Where the ramps of one shape lie. */
typedef struct frame {
    const blitref_weights *weights;
    blitref_box box;
    blitref_corner_values nearness; /* 1 over w, as a share of the nearest corner's */
} frame;

static blitref_slope over_w(const frame *f, blitref_corner_values values) {
    return blitref_slope_through(f->weights, values.at[0] * f->nearness.at[0],
                                 values.at[1] * f->nearness.at[1], values.at[2] * f->nearness.at[2]);
}

/* Rounds, and keeps the low 48 bits, which are all that is read. Beside a sliver a value is far larger. */
static uint64_t wrapped(double value) {
    const double low = value - (double)(int64_t)(value * 0x1p-48) * 0x1p48;
    return (uint64_t)(int64_t)(low + (low < 0 ? -0.5 : 0.5));
}

static blitref_ramp scaled_ramp(blitref_box box, blitref_slope slope, double scale) {
    const uint64_t per_x = wrapped(slope.per_x * scale), per_y = wrapped(slope.per_y * scale);
    return (blitref_ramp){wrapped(slope.at_box * scale) - (uint64_t)box.x * per_x - (uint64_t)box.y * per_y,
                          per_x, per_y};
}

/* For values from 0 to 2 to the `bits`. */
static blitref_ramp dividend_of(const frame *f, blitref_corner_values values, int32_t bits) {
    return scaled_ramp(f->box, over_w(f, values), (double)((int64_t)1 << (BLITREF_DIVISOR_BITS + 16 - bits)));
}

/* Takes `least` off the texels. */
static void set_position(const frame *f, blitref_corner_values *texels, blitref_position_ramp *ramp) {
    double *at = texels->at;
    ramp->least = (int64_t)floor(fmin(at[0], fmin(at[1], at[2])) * 65536);
    int32_t bits = BLITREF_SHARE_BITS - 16;
    for (size_t i = 0; i < 3; i++) {
        at[i] -= (double)ramp->least / 65536;
        while (at[i] > (1 << bits))
            bits++;
    }
    ramp->shift = bits + 16 - BLITREF_SHARE_BITS;
    ramp->dividend = dividend_of(f, *texels, bits);
}

/* By the quotient rule, the step of P / Q is (P' Q - P Q') / Q². */
static void set_steps(const frame *f, const blitref_corner_values texels[2],
                      const blitref_sampler_state *sampler, blitref_perspective *perspective) {
    const blitref_slope q = over_w(f, (blitref_corner_values){{1, 1, 1}});
    blitref_slope steps[4];
    double most = 0x1p-100;
    for (size_t k = 0; k < 2; k++) {
        const blitref_slope p = over_w(f, texels[k]);
        const double twist = p.per_x * q.per_y - p.per_y * q.per_x;
        steps[k] = (blitref_slope){p.per_x * q.at_box - p.at_box * q.per_x, 0, twist};
        steps[2 + k] = (blitref_slope){p.per_y * q.at_box - p.at_box * q.per_y, -twist, 0};
        for (size_t i = 0; i < 3; i++)
            most = fmax(most, f->nearness.at[i] * fmax(fabs(p.per_x - texels[k].at[i] * q.per_x),
                                                       fabs(p.per_y - texels[k].at[i] * q.per_y)));
    }
    int exponent;
    (void)frexp(most, &exponent);
    const double scale = ldexp(1, STEP_BITS + 16 - exponent);
    for (size_t i = 0; i < 4; i++) {
        const blitref_ramp ramp = scaled_ramp(f->box, steps[i], scale);
        perspective->steps[i] =
            (blitref_gradient){(uint32_t)ramp.at_origin, (uint32_t)ramp.per_x, (uint32_t)ramp.per_y};
    }
    perspective->lod = (2 * BLITREF_DIVISOR_BITS + exponent - STEP_BITS) * BLITREF_LOD_STEPS +
                       BLITREF_LOD_STEPS / 2 + blitref_lod_bias(sampler);
}

void blitref_perspective_make(const blitref_shape *shape, const blitref_weights *weights, blitref_box box,
                              const blitref_corner_values *colors, const blitref_sampler_state *sampler,
                              blitref_perspective *perspective) {
    const blitref_corner *c = shape->corners;
    const double nearest = fmin(c[0].w, fmin(c[1].w, c[2].w));
    const frame f = {weights, box, {{nearest / c[0].w, nearest / c[1].w, nearest / c[2].w}}};
    blitref_corner_values texels[2] = {{{c[0].u, c[1].u, c[2].u}}, {{c[0].v, c[1].v, c[2].v}}};
    perspective->divisor = dividend_of(&f, (blitref_corner_values){{1, 1, 1}}, 0);
    set_position(&f, &texels[0], &perspective->u);
    set_position(&f, &texels[1], &perspective->v);
    for (size_t i = 0; colors && i < 4; i++) {
        const double *at = colors[i].at;
        perspective->colors[i] =
            dividend_of(&f, (blitref_corner_values){{at[0] + 0.5, at[1] + 0.5, at[2] + 0.5}}, 8);
    }
    if (sampler)
        set_steps(&f, texels, sampler, perspective);
}

static int32_t read_ramp(const blitref_ramp *ramp, int32_t x, int32_t y, int32_t most) {
    return blitref_clamp((int32_t)(blitref_ramp_at(ramp, x, y) >> 16), 0, most);
}

static int32_t divisor_at(const blitref_perspective *perspective, int32_t x, int32_t y) {
    return read_ramp(&perspective->divisor, x, y, BLITREF_MOST_DIVISOR) | 1;
}

static int64_t quotient_at(const blitref_ramp *dividend, int32_t divisor, int32_t x, int32_t y) {
    return ((int64_t)read_ramp(dividend, x, y, divisor - 1) << BLITREF_SHARE_BITS) / divisor;
}

int64_t blitref_perspective_position(const blitref_perspective *perspective,
                                     const blitref_position_ramp *ramp, int32_t x, int32_t y) {
    const int64_t quotient = quotient_at(&ramp->dividend, divisor_at(perspective, x, y), x, y);
    return (ramp->least + (quotient << ramp->shift)) * 65536;
}

blitref_color blitref_perspective_color(const blitref_perspective *perspective, int32_t x, int32_t y) {
    const int32_t divisor = divisor_at(perspective, x, y);
    uint8_t color[4];
    for (size_t i = 0; i < 4; i++)
        color[i] = (uint8_t)(quotient_at(&perspective->colors[i], divisor, x, y) >> (BLITREF_SHARE_BITS - 8));
    return (blitref_color){color[0], color[1], color[2], color[3]};
}

int32_t blitref_perspective_lod(const blitref_perspective *perspective, int32_t x, int32_t y) {
    const uint32_t along_x = blitref_half_square(perspective->steps, x, y),
                   along_y = blitref_half_square(perspective->steps + 2, x, y);
    return (blitref_log2(along_x > along_y ? along_x : along_y) >> 1) -
           2 * blitref_log2((uint32_t)divisor_at(perspective, x, y)) + perspective->lod;
}
