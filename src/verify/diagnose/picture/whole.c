/* What is true of the whole picture: the order of its channels, and a curve from the original's levels to the
 * port's. Curves are fitted by medians and judged by how many samples they put right, so local faults do not
 * pull them. */
#include "base/array.h"
#include "base/shrink.h"
#include "verify/diagnose/picture/diagnose.h"
#include "verify/median.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 6000, FEWEST_CHANGED = 24, BANDS = 32, PARTS = 4, PLAIN_LEVEL = 40 };
enum { MOST_ALIKE = 12, RECENT = 256 };

/* A curve is taken if it puts this share right of the samples that it changes, and a later, less usual one if
 * it leaves under this share of what the earlier leaves. */
static const double least_right = 0.75, clearly_better = 0.6;

typedef struct sample {
    uint8_t from[3], to[3];
    uint8_t part; /* of the screen, in a grid of PARTS by PARTS */
} sample;

typedef struct samples {
    sample items[MOST_SAMPLES];
    int32_t count, allowance;
    bool lossy; /* colour has bled, which is worst where a curve changes most */
    double scratch[3 * MOST_SAMPLES];
} samples;

typedef struct curve {
    blitref_cause_kind kind; /* BLITREF_CAUSE_UNEXPLAINED: the levels are left alone */
    int32_t form;
    double amounts[3];
    int32_t order; /* among the orders of the channels */
    uint8_t levels[3][256];
} curve;

/* A flat colour says one thing about a curve, however much of the screen it covers. */
static bool has_enough_like(const samples *s, const sample *taken) {
    int32_t alike = 0;
    for (int32_t i = s->count - 1; i >= blitref_max(s->count - RECENT, 0) && alike < MOST_ALIKE; i--)
        alike += s->items[i].part == taken->part && blitref_rgb_distance(s->items[i].from, taken->from) <= 1;
    return alike == MOST_ALIKE;
}

/* A lossy picture is sampled by the means of squares of `side`. Those on an edge are left out, since a curve
 * does not pass through a mean. */
static void take_samples(const blitref_picture_pair *pair, int32_t side, bool thinned, samples *s) {
    const blitref_box box = pair->scope.box;
    const int32_t step = blitref_max(side, (int32_t)sqrt((double)blitref_box_area(box) / MOST_SAMPLES) + 1);
    s->count = 0;
    s->lossy = side > 1;
    for (int32_t y = box.y; y + side <= box.y + box.height; y += step)
        for (int32_t x = box.x + y / step % (step - side + 1); x + side <= box.x + box.width; x += step) {
            const blitref_box square = {x, y, side, side};
            const blitref_color from = blitref_image_mean(&pair->screens[BLITREF_ORIGINAL], square),
                                to = blitref_image_mean(&pair->screens[BLITREF_PORT], square);
            const sample taken = {
                {from.r, from.g, from.b},
                {to.r, to.g, to.b},
                (uint8_t)((y - box.y) * PARTS / box.height * PARTS + (x - box.x) * PARTS / box.width)};
            bool flat = true;
            for (int32_t i = 0; side > 1 && i < side * side; i++)
                flat &= blitref_rgb_distance(
                            blitref_image_at(&pair->screens[BLITREF_ORIGINAL], x + i % side, y + i / side),
                            taken.from) <= 32;
            if (flat && s->count < MOST_SAMPLES && blitref_scope_sees(&pair->scope, x, y) &&
                !(thinned && has_enough_like(s, &taken)))
                s->items[s->count++] = taken;
        }
}

static double median_of(double *values, size_t count, double otherwise) {
    qsort(values, count, sizeof *values, blitref_ascending);
    return count ? values[count / 2] : otherwise;
}

/* Levels near either end say little, and may be clipped. */
static bool is_telling(const sample *p, int32_t from, int32_t c) {
    return p->from[from] >= 16 && p->from[from] <= 235 && p->to[c] >= 2 && p->to[c] <= 253;
}

static void fit_gamma(samples *s, curve *made) {
    size_t count = 0;
    for (const sample *p = s->items; p < s->items + s->count; p++)
        for (int32_t c = 0, from; c < 3; c++)
            if (is_telling(p, from = blitref_channel_source(made->order, c), c) && p->from[from] < 200)
                s->scratch[count++] = log(p->to[c] / 255.0) / log(p->from[from] / 255.0);
    made->amounts[0] = round(100 * median_of(s->scratch, count, 1)) / 100;
    for (int32_t i = 0; i < 3 * 256; i++)
        made->levels[i / 256][i % 256] = (uint8_t)lround(255 * pow(i % 256 / 255.0, made->amounts[0]));
}

static void fit_gains(samples *s, curve *made) {
    for (int32_t c = 0; c < 3; c++) {
        const int32_t from = blitref_channel_source(made->order, c);
        size_t count = 0;
        for (const sample *p = s->items; p < s->items + s->count; p++)
            if (p->from[from] >= 32 && p->to[c] <= 253)
                s->scratch[count++] = (double)p->to[c] / p->from[from];
        made->amounts[c] = median_of(s->scratch, count, 1);
        for (int32_t level = 0; level < 256; level++)
            made->levels[c][level] = (uint8_t)blitref_clamp(lround(level * made->amounts[c]), 0, 255);
    }
}

/* The median change in each band of levels, joined by straight lines. One curve serves all channels. */
static void fit_any_curve(samples *s, curve *made) {
    double knots[BANDS + 2][2] = {{0}};
    int32_t knot = 1;
    for (int32_t band = 0; band < BANDS; band++) {
        size_t count = 0;
        double sum = 0;
        for (const sample *p = s->items; p < s->items + s->count; p++)
            for (int32_t c = 0, from; c < 3; c++)
                if ((from = p->from[blitref_channel_source(made->order, c)]) * BANDS / 256 == band) {
                    s->scratch[count++] = p->to[c] - from;
                    sum += from;
                }
        if (count < FEWEST_CHANGED)
            continue;
        knots[knot][0] = sum / (double)count;
        knots[knot++][1] = median_of(s->scratch, count, 0);
    }
    knots[0][0] = -1;
    knots[0][1] = knots[1][1];
    knots[knot][0] = 256;
    knots[knot][1] = knots[knot - 1][1];
    for (int32_t level = 0, k = 0; level < 256; level++) {
        while (knots[k + 1][0] < level)
            k++;
        const double share = (level - knots[k][0]) / (knots[k + 1][0] - knots[k][0]);
        const long value = level + lround(knots[k][1] + share * (knots[k + 1][1] - knots[k][1]));
        made->levels[0][level] = made->levels[1][level] = made->levels[2][level] =
            (uint8_t)blitref_clamp(value, 0, 255);
    }
}

static const struct {
    blitref_cause_kind kind;
    void (*fit)(samples *s, curve *made);
} forms[] = {{BLITREF_CAUSE_UNEXPLAINED},     {BLITREF_CAUSE_LIMITED_RANGE},
             {BLITREF_CAUSE_LIMITED_RANGE},   {BLITREF_CAUSE_GAMMA, fit_gamma},
             {BLITREF_CAUSE_TINT, fit_gains}, {BLITREF_CAUSE_GAMMA, fit_any_curve}};
enum { SQUEEZED = 1, STRETCHED, ANY_CURVE = 5 };

static curve make_curve(samples *s, int32_t order, int32_t form) {
    curve made = {forms[form].kind, form, .order = order};
    for (int32_t i = 0; i < 3 * 256; i++) {
        const double level = i % 256;
        const double value = form == SQUEEZED    ? 16 + level * 219 / 255
                             : form == STRETCHED ? (level - 16) * 255 / 219
                                                 : level;
        made.levels[i / 256][i % 256] = (uint8_t)blitref_clamp(lround(value), 0, 255);
    }
    if (forms[form].fit)
        forms[form].fit(s, &made);
    return made;
}

/* How far a level moves when what goes into the curve is off by a GPU's rounding. */
static int32_t steepness(const curve *made, int32_t c, int32_t level) {
    const uint8_t *levels = made->levels[c];
    return blitref_max(abs(levels[blitref_min(level + 2, 255)] - levels[level]),
                       abs(levels[level] - levels[blitref_max(level - 2, 0)])) *
           2 / 3;
}

/* A free curve can turn any one colour into any other, and by falling it could repaint a whole sprite. */
static bool is_tone_curve(const samples *s, const curve *made) {
    const uint8_t *levels = made->levels[0];
    for (int32_t level = 0, highest = 0; level < 256; level++) {
        highest = blitref_max(highest, levels[level]);
        if (levels[level] < highest - s->allowance)
            return false;
    }
    const uint8_t *first = NULL;
    for (const sample *p = s->items; p < s->items + s->count; p++) {
        if (blitref_rgb_distance(p->from, p->to) <= s->allowance + 1)
            continue;
        first = first ? first : p->from;
        if (blitref_rgb_distance(first, p->from) > s->allowance)
            return true;
    }
    return false;
}

/* The samples that it leaves wrong; or all of them, unless it puts right most that it changes, in most parts
 * of the screen where it changes any. */
static int32_t misses_of(const samples *s, const curve *made) {
    int32_t misses = 0, changed[PARTS * PARTS] = {0}, mended[PARTS * PARTS] = {0};
    for (const sample *p = s->items; p < s->items + s->count; p++) {
        bool right = true;
        uint8_t ordered[3], mapped[3];
        for (int32_t c = 0; c < 3; c++) {
            ordered[c] = p->from[blitref_channel_source(made->order, c)];
            mapped[c] = made->levels[c][ordered[c]];
        }
        const int32_t bleeding = s->lossy ? blitref_min(blitref_rgb_distance(ordered, p->from),
                                                        blitref_rgb_distance(mapped, p->from)) /
                                                5
                                          : 0;
        for (int32_t c = 0; c < 3; c++)
            right &=
                abs(mapped[c] - p->to[c]) <= s->allowance - 1 + steepness(made, c, ordered[c]) + bleeding;
        misses += !right;
        if (blitref_rgb_distance(mapped, p->from) <= s->allowance + 1 ||
            (made->form && blitref_rgb_distance(mapped, ordered) <= s->allowance + 1))
            continue;
        changed[p->part]++;
        /* To turn a plain colour black says nothing for a curve: what had it may be gone. */
        const uint8_t black[3] = {0};
        mended[p->part] += right && (blitref_rgb_distance(mapped, black) > 1 ||
                                     blitref_rgb_distance(p->from, black) < PLAIN_LEVEL);
    }
    int32_t all_changed = 0, all_mended = 0, parts = 0;
    for (int32_t part = 0; part < PARTS * PARTS; part++) {
        all_changed += changed[part];
        all_mended += mended[part];
        parts += 2 * mended[part] > changed[part];
    }
    const bool unchanged = made->order == 0 && made->form == 0;
    const int32_t fewest =
        made->form == ANY_CURVE ? blitref_max(s->count / 10, FEWEST_CHANGED) : FEWEST_CHANGED;
    return unchanged || (all_changed >= fewest && all_mended >= least_right * all_changed && parts >= PARTS)
               ? misses
               : s->count;
}

/* Some curve would make any picture into a blank one. */
static bool is_port_blank(const samples *s) {
    int32_t apart = 0;
    for (const sample *p = s->items; p < s->items + s->count; p++)
        apart += blitref_rgb_distance(p->to, s->items[s->count / 2].to) > s->allowance;
    return apart < FEWEST_CHANGED;
}

static curve best_curve(samples *s, int32_t *misses) {
    curve best = make_curve(s, 0, 0);
    *misses = misses_of(s, &best);
    if (is_port_blank(s))
        return best;
    for (int32_t form = 0; form < (int32_t)BLITREF_COUNT(forms) && *misses >= FEWEST_CHANGED; form++)
        for (int32_t order = 0; order < (form == ANY_CURVE ? 1 : BLITREF_CHANNEL_ORDERS); order++) {
            const curve made = make_curve(s, form == ANY_CURVE ? best.order : order, form);
            const int32_t own = misses_of(s, &made);
            if (own + 4 < clearly_better * *misses / (form == ANY_CURVE && best.form ? 3 : 1) &&
                (form != ANY_CURVE || is_tone_curve(s, &made))) {
                best = made;
                *misses = own;
            }
        }
    return best;
}

static void put_in(blitref_tone_map *tones, const curve *made) {
    *tones = (blitref_tone_map){true};
    memcpy(tones->levels, made->levels, sizeof tones->levels);
    for (int32_t c = 0; c < 3; c++)
        tones->sources[c] = (uint8_t)blitref_channel_source(made->order, c);
    for (int32_t i = 0; made->form && i < 3 * 256; i++) {
        uint8_t *slack = &tones->slack[made->levels[i / 256][i % 256]];
        *slack = (uint8_t)blitref_max(*slack, blitref_min(2 * steepness(made, i / 256, i % 256), 255));
    }
}

static blitref_cause describe(const curve *made) {
    const double *amounts = made->amounts;
    blitref_cause cause = {made->kind};
    if (made->kind == BLITREF_CAUSE_LIMITED_RANGE) {
        cause.sentence =
            blitref_format(made->form == SQUEEZED ? "The port's levels are squeezed into 16 to 235."
                                                  : "The port's levels are stretched from 16 to 235.");
        cause.hint =
            "Set the output and the capture to full-range RGB. The original may be the one that is limited.";
    } else if (made->kind == BLITREF_CAUSE_TINT) {
        cause.sentence =
            blitref_format("The port's red, green and blue are %.2f, %.2f and %.2f times the original's.",
                           amounts[0], amounts[1], amounts[2]);
        cause.hint = "Look for a fade, an overlay or a brightness setting.";
        cause.amount_count = fmax(fmax(amounts[0], amounts[1]), amounts[2]) < 1.01 ? 3 : 0;
        for (int32_t c = 0; c < 3; c++)
            cause.amounts[c] = fmin(round(255 * amounts[c]), 255);
    } else {
        cause.sentence =
            made->form == ANY_CURVE
                ? blitref_format(
                      "The port has another tone curve: 32 becomes %d, 128 becomes %d, and 224 becomes %d.",
                      made->levels[0][32], made->levels[0][128], made->levels[0][224])
                : blitref_format("The port's levels are the original's to the power of %g.", amounts[0]);
        cause.hint =
            "Show and save values as stored, and look for a gamma ramp or a display setting in either.";
        cause.amounts[0] = amounts[0];
        cause.amount_count = made->form != ANY_CURVE;
    }
    return cause;
}

static blitref_status add_curve(const blitref_picture_pair *pair, const curve *made, bool same_pixels,
                                blitref_causes *causes, blitref_error *err) {
    blitref_cause cause = describe(made);
    cause.box = pair->scope.box;
    return blitref_append_picture_cause(causes, cause, same_pixels, err);
}

/* The share of the samples whose red and blue are among the 32 levels of 5 bits, widened either way. */
static double share_of_five_bits(const samples *s, bool port, int32_t *kinds) {
    bool seen[256] = {false};
    int32_t coarse = 0;
    *kinds = 0;
    for (const sample *p = s->items; p < s->items + s->count; p++)
        for (int32_t c = 0; c < 3; c += 2) {
            const uint8_t level = port ? p->to[c] : p->from[c];
            const int32_t bits = level >> 3;
            coarse +=
                level == bits << 3 || level == (bits << 3 | bits >> 2) || level == (bits * 255 + 15) / 31;
            *kinds += !seen[level];
            seen[level] = true;
        }
    return coarse / (2.0 * s->count);
}

static blitref_status find_depth(blitref_picture_pair *pair, samples *s, blitref_causes *causes,
                                 blitref_error *err) {
    enum { STEP = 8 };
    int32_t near = 0, kinds[2];
    for (const sample *p = s->items; p < s->items + s->count; p++)
        near += blitref_rgb_distance(p->from, p->to) <= STEP + 2;
    const double shares[2] = {share_of_five_bits(s, false, &kinds[0]),
                              share_of_five_bits(s, true, &kinds[1])};
    const bool port = shares[1] > shares[0];
    if (shares[port] < 0.999 || kinds[port] < 4 || shares[!port] > 0.9 || near < least_right * s->count)
        return BLITREF_OK;
    const curve unchanged = make_curve(s, 0, 0);
    put_in(&pair->tones, &unchanged);
    memset(pair->tones.slack, STEP, sizeof pair->tones.slack);
    return blitref_append_picture_cause(
        causes,
        (blitref_cause){
            BLITREF_CAUSE_16_BIT, .box = pair->scope.box,
            .sentence = blitref_format("The %s has only the levels of 16-bit colour, and the %s has more.",
                                       port ? "port" : "original", port ? "original" : "port"),
            .hint = "Give both the same depth, in the target and the swap chain."},
        false, err);
}

static blitref_status diagnose(blitref_picture_pair *pair, samples *s, blitref_causes *causes,
                               blitref_error *err) {
    s->allowance = (pair->exact ? 1 : 3) + pair->scope.tolerance;
    if (!pair->framing.terms.lossy) {
        const size_t before = causes->count;
        take_samples(pair, 1, false, s);
        if (s->count > 0)
            BLITREF_TRY(find_depth(pair, s, causes, err));
        if (causes->count > before)
            return BLITREF_OK;
    }
    take_samples(pair, 1, true, s);
    int32_t misses = s->count;
    curve best = pair->framing.terms.lossy ? make_curve(s, 0, 0) : best_curve(s, &misses);
    if (4 * misses > s->count && !pair->exact) { /* it may be lossy, whatever its file says */
        take_samples(pair, 4, true, s);
        s->allowance += 2;
        best = best_curve(s, &misses);
    }
    if (best.order == 0 && best.form == 0)
        return BLITREF_OK;
    put_in(&pair->tones, &best);
    if (best.order)
        BLITREF_TRY(blitref_append_picture_cause(
            causes,
            (blitref_cause){BLITREF_CAUSE_CHANNEL_SWAP, .box = pair->scope.box,
                            .sentence =
                                blitref_format("The port has the original's channels in the order %s.",
                                               blitref_channel_order_name(best.order)),
                            .hint = "Check RGBA against BGRA in textures, the target and the read-back."},
            false, err));
    if (best.form == 0)
        return BLITREF_OK;
    BLITREF_TRY(add_curve(pair, &best, false, causes, err));
    /* Over a narrow range of levels, several curves give the same. */
    for (int32_t form = best.form + 1; form < ANY_CURVE; form++) {
        const curve rival = make_curve(s, best.order, form);
        if (rival.kind != best.kind && misses_of(s, &rival) <= misses)
            BLITREF_TRY(add_curve(pair, &rival, true, causes, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_diagnose_whole_picture(blitref_picture_pair *pair, blitref_causes *causes,
                                              blitref_error *err) {
    samples *s = malloc(sizeof *s);
    const blitref_status status = s ? diagnose(pair, s, causes, err) : blitref_fail_memory(err);
    free(s);
    return status;
}
