/* An instance's blend, alpha and tint. Drawn in black and in white, it gives two pictures of which any other
 * alpha and tint is a weighted sum; the weights are found by robust least squares. */
#include "verify/locate/fit.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 256, SAMPLES_IN_A_START = 8, REWEIGHTINGS = 5, MOST_STEPS = 8 };
enum { WITHOUT, IN_BLACK, IN_WHITE };

/* Each channel: seen = alpha * hiding + alpha * tint * light, all as differences from the picture without. */
typedef struct sample {
    float seen[3], hiding[3], light[3];
} sample;

typedef struct samples {
    sample items[2 * MOST_SAMPLES];
    int32_t count;
    bool adds;
} samples;

typedef struct weights {
    double alpha, light[3];
} weights;

static void add_sample(const blitref_composite *composite, int32_t x, int32_t y, samples *found) {
    const uint8_t *seen = blitref_image_at(&composite->screenshot, x, y),
                  *without = blitref_image_at(&composite->canvases[WITHOUT], x, y),
                  *black = found->adds ? without : blitref_image_at(&composite->canvases[IN_BLACK], x, y),
                  *white = blitref_image_at(&composite->canvases[IN_WHITE], x, y);
    if (blitref_rgb_distance(white, black) < 6 && blitref_rgb_distance(black, without) < 6)
        return;
    sample *s = &found->items[found->count++];
    for (int32_t c = 0; c < 3; c++) {
        const bool clipped = found->adds && (white[c] == 255 || seen[c] == 255);
        s->seen[c] = clipped ? 0.0F : (float)(seen[c] - without[c]);
        s->hiding[c] = (float)(black[c] - without[c]);
        s->light[c] = clipped ? 0.0F : (float)(white[c] - black[c]);
    }
}

static void gather(const blitref_instance_fit *fit, samples *found) {
    const blitref_sampling *sampling = &fit->sampling;
    const int64_t pixels = (int64_t)sampling->bands * sampling->rows * sampling->box.width;
    /* A sparse sprite needs a closer look. */
    for (int64_t step = (pixels / MOST_SAMPLES) | 1;; step = (step / 4) | 1) {
        found->count = 0;
        int64_t x = 0;
        for (int32_t band = 0; band < sampling->bands; band++) {
            const blitref_box box = blitref_sampling_band(sampling, band);
            for (int32_t y = box.y; y < box.y + box.height; y++, x -= box.width)
                for (; x < box.width && found->count < (int32_t)BLITREF_COUNT(found->items); x += step)
                    add_sample(fit->composite, box.x + (int32_t)x, y, found);
        }
        if (step == 1 || found->count >= MOST_SAMPLES / 4)
            return;
    }
}

static double squared_miss(const sample *s, const weights *w) {
    double sum = 0;
    for (int32_t c = 0; c < 3; c++) {
        const double miss = s->seen[c] - w->alpha * s->hiding[c] - w->light[c] * s->light[c];
        sum += miss * miss;
    }
    return sum;
}

/* With `near`, samples that are more than `spread` levels from it hardly count. */
static weights solve(const sample *items, int32_t count, const weights *near, double spread) {
    double hh = 0, hs = 0, hl[3] = {0}, ll[3] = {0}, ls[3] = {0};
    for (const sample *s = items; s < items + count; s++) {
        const double fall = near ? 1 + squared_miss(s, near) / (spread * spread) : 1,
                     trust = 1 / (fall * fall);
        for (int32_t c = 0; c < 3; c++) {
            hh += trust * s->hiding[c] * s->hiding[c];
            hs += trust * s->hiding[c] * s->seen[c];
            hl[c] += trust * s->hiding[c] * s->light[c];
            ll[c] += trust * s->light[c] * s->light[c];
            ls[c] += trust * s->light[c] * s->seen[c];
        }
    }
    const double all_hiding = hh;
    for (int32_t c = 0; c < 3; c++) {
        hh -= ll[c] > 0 ? hl[c] * hl[c] / ll[c] : 0;
        hs -= ll[c] > 0 ? hl[c] * ls[c] / ll[c] : 0;
    }
    /* On black, or where a flat sprite lies on a flat colour, any alpha has a tint that goes with it. */
    weights found = {hh > 1e-4 * all_hiding ? fmin(fmax(hs / hh, 0), 1) : 1};
    for (int32_t c = 0; c < 3; c++)
        found.light[c] = ll[c] > 0 ? fmin(fmax((ls[c] - found.alpha * hl[c]) / ll[c], 0), 1) : -1;
    const double brightest = fmax(fmax(found.light[0], found.light[1]), found.light[2]);
    for (int32_t c = 0; c < 3; c++) /* a channel that the sprite lacks is left untinted */
        found.light[c] = found.light[c] >= 0 ? found.light[c] : brightest >= 0 ? brightest : found.alpha;
    return found;
}

/* Starts from the run of neighbouring samples that suits the most others: some run is not covered. */
static weights solve_robustly(const samples *found, double tolerance) {
    weights best = solve(found->items, found->count, NULL, 0);
    double best_support = 0;
    const int32_t stride = blitref_max(SAMPLES_IN_A_START, found->count / 12);
    for (int32_t first = -stride; first + SAMPLES_IN_A_START <= found->count; first += stride) {
        const weights start = first < 0 ? best : solve(found->items + first, SAMPLES_IN_A_START, NULL, 0);
        double support = 0;
        for (int32_t i = 0; i < found->count; i += 2)
            support += 1 / (1 + squared_miss(&found->items[i], &start) / (9 * tolerance * tolerance));
        if (support > best_support) {
            best = start;
            best_support = support;
        }
    }
    for (int32_t round = REWEIGHTINGS; round > 0; round--)
        best = solve(found->items, found->count, &best, tolerance * (1 + round));
    return best;
}

static uint8_t to_level(double share) {
    return (uint8_t)blitref_clamp(lround(255 * share), 0, 255);
}

static void fit_blend(blitref_instance_fit *fit, size_t depth, bool adds) {
    blitref_composite *composite = fit->composite;
    blitref_insertion trial = {fit->best.instance, depth};
    blitref_quad *quad = &trial.instance.quad;
    quad->state.blend = adds ? blitref_blend_add() : blitref_blend_over();
    quad->color = (blitref_color){0, 0, 0, 255};
    blitref_composite_draw(composite, NULL, &fit->sampling, WITHOUT);
    if (!adds)
        blitref_composite_draw(composite, &trial, &fit->sampling, IN_BLACK);
    quad->color = (blitref_color){255, 255, 255, 255};
    blitref_composite_draw(composite, &trial, &fit->sampling, IN_WHITE);
    samples found;
    found.adds = adds;
    gather(fit, &found);
    blitref_instance_fit_offer(fit, &trial, false);
    if (found.count == 0 || fit->cost == 0)
        return;
    const weights w = solve_robustly(&found, composite->tolerance);
    const double brightest = fmax(fmax(w.light[0], w.light[1]), w.light[2]);
    const double alpha = adds ? brightest : fmax(w.alpha, brightest);
    if (alpha < 1.0 / 255)
        return;
    quad->color = (blitref_color){to_level(w.light[0] / alpha), to_level(w.light[1] / alpha),
                                  to_level(w.light[2] / alpha), to_level(alpha)};
    blitref_instance_fit_offer(fit, &trial, false);
    composite->work += 200 * (int64_t)found.count;
}

void blitref_fit_color(blitref_instance_fit *fit) {
    const blitref_composite *composite = fit->composite;
    if (blitref_blend_classify(&fit->best.instance.quad.state.blend) == BLITREF_BLEND_OTHER)
        return;
    const size_t own = fit->best.depth;
    bool above = false, below = false;
    for (size_t i = 0; i < composite->count; i++)
        if (blitref_boxes_overlap(composite->items[i].box, fit->sampling.box))
            *(i < own ? &below : &above) = true;
    for (int32_t adds = 0; adds < 2; adds++) {
        if (fit->cost > 0)
            fit_blend(fit, own, adds);
        if (fit->cost > 0 && above)
            fit_blend(fit, composite->count, adds);
        if (fit->cost > 0 && below && !adds)
            fit_blend(fit, 0, adds);
    }
}

static bool offer_color(blitref_instance_fit *fit, blitref_color color, bool simpler) {
    blitref_insertion trial = fit->best;
    trial.instance.quad.color = color;
    return !blitref_color_equal(color, fit->best.instance.quad.color) &&
           blitref_instance_fit_offer(fit, &trial, simpler);
}

static void climb(blitref_instance_fit *fit, bool alpha_alone) {
    static const int8_t steps[][4] = {{0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0},
                                      {0, 0, 1, 0}, {1, 1, 1, 0}, {1, 1, 1, -1}};
    for (int32_t round = 0, moved = 1; moved && round < MOST_STEPS; round++) {
        moved = 0;
        for (size_t i = 0; i < 2 * (alpha_alone ? 1 : BLITREF_COUNT(steps)); i++) {
            const blitref_color now = fit->best.instance.quad.color;
            const int8_t *step = steps[i / 2];
            const int32_t by = i % 2 ? -1 : 1;
            moved |= offer_color(fit,
                                 (blitref_color){(uint8_t)blitref_clamp(now.r + by * step[0], 0, 255),
                                                 (uint8_t)blitref_clamp(now.g + by * step[1], 0, 255),
                                                 (uint8_t)blitref_clamp(now.b + by * step[2], 0, 255),
                                                 (uint8_t)blitref_clamp(now.a + by * step[3], 0, 255)},
                                 false);
        }
    }
}

/* Over what is nearly black, a few pixels may be all that tells the blend, and alpha from tint. */
static void share_out(blitref_instance_fit *fit) {
    const blitref_insertion start = fit->best;
    const blitref_color c = start.instance.quad.color;
    const int32_t brightest = blitref_max(blitref_max(c.r, c.g), blitref_max(c.b, 1));
    for (int32_t adds = 0; adds < 2; adds++) {
        blitref_instance_fit other = {fit->composite, fit->sampling, start};
        other.best.instance.quad.state.blend = adds ? blitref_blend_add() : blitref_blend_over();
        other.best.instance.quad.color =
            (blitref_color){to_level((double)c.r / brightest), to_level((double)c.g / brightest),
                            to_level((double)c.b / brightest), to_level(brightest * c.a / 65025.0)};
        other.cost = blitref_composite_cost(fit->composite, &other.best, &fit->sampling);
        if (other.cost > 4 * fit->cost)
            continue;
        climb(&other, false);
        blitref_instance_fit_offer(fit, &other.best, false);
    }
}

void blitref_polish_color(blitref_instance_fit *fit) {
    const blitref_color white = {255, 255, 255, 255};
    const blitref_color *color = &fit->best.instance.quad.color;
    if (blitref_color_equal(*color, white) ||
        blitref_blend_classify(&fit->best.instance.quad.state.blend) == BLITREF_BLEND_OTHER)
        return;
    climb(fit, false);
    share_out(fit);
    /* Plainer colours that do as well: none, an alpha alone, a tint alone, a grey. */
    if (offer_color(fit, white, true))
        return;
    blitref_instance_fit faded = *fit;
    faded.best.instance.quad.color =
        (blitref_color){255, 255, 255, (uint8_t)((color->r + color->g + color->b) * color->a / 765)};
    faded.cost = blitref_composite_cost(fit->composite, &faded.best, &fit->sampling);
    climb(&faded, true);
    if (offer_color(fit, faded.best.instance.quad.color, true) || blitref_color_rgb(*color) == 0xffffff)
        return;
    offer_color(fit, (blitref_color){color->r, color->g, color->b, 255}, true);
    const uint8_t grey = (uint8_t)((color->r + color->g + color->b + 1) / 3);
    offer_color(fit, (blitref_color){grey, grey, grey, color->a}, true);
}
