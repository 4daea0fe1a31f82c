/* Whether what a region shows has stayed in its place, and is softer, tinted, fainter, gone, new or something
 * else. */
#include "verify/diagnose/picture/region.h"

#include <math.h>
#include <stdio.h>

enum { LOOKED_AT = 20000, OUTSIDE = 2 };

/* A colour law is stated if it removes this share of the error. */
static const double least_explained = 0.85;

/* Something is gone if under this share of its edges remains, and its border is under this share of what it
 * was. */
static const double most_remaining = 0.1, most_border = 0.3;

typedef struct edge_sums {
    double expected, port, both; /* products of the gradients, over the pixels that are wrong */
    double count;
} edge_sums;

static edge_sums sum_edges(const blitref_pair_regions *regions, blitref_box box, double reach) {
    const blitref_picture_pair *pair = regions->pair;
    const int32_t step = blitref_region_step(box, LOOKED_AT), margin = (int32_t)ceil(reach);
    edge_sums sums = {1e-9, 1e-9};
    for (int32_t y = box.y; y < box.y + box.height; y += step)
        for (int32_t x = box.x; x < box.x + box.width; x += step) {
            if (!blitref_pair_error(pair, x, y) ||
                !blitref_box_contains(blitref_image_box(&pair->port),
                                      (blitref_box){x - margin, y - margin, 2 * margin + 1, 2 * margin + 1}))
                continue;
            const blitref_edge_slope a = blitref_gradient_at(&regions->expected, x + 0.5, y + 0.5, reach,
                                                             reach),
                                     b = blitref_gradient_at(&regions->port, x + 0.5, y + 0.5, reach, reach);
            sums.expected += a.x * a.x + a.y * a.y;
            sums.port += b.x * b.x + b.y * b.y;
            sums.count++;
            sums.both += a.x * b.x + a.y * b.y;
        }
    return sums;
}

static double change_of(edge_sums sums) {
    return sums.expected + sums.port - 2 * sums.both + 1e-9;
}

/* The mean squared gradient of what lies around the box. */
static double detail_around(const blitref_pair_regions *regions, blitref_box box) {
    enum { MARGIN = 12 };
    const blitref_box screen = blitref_image_box(&regions->pair->port);
    const blitref_box outer = blitref_box_intersect(
        (blitref_box){box.x - MARGIN, box.y - MARGIN, box.width + 2 * MARGIN, box.height + 2 * MARGIN},
        (blitref_box){2, 2, screen.width - 4, screen.height - 4});
    const int32_t step = blitref_region_step(outer, LOOKED_AT);
    double sum = 0, count = 1;
    for (int32_t y = outer.y; y < outer.y + outer.height; y += step)
        for (int32_t x = outer.x; x < outer.x + outer.width; x += step) {
            if (blitref_box_contains((blitref_box){box.x - 2, box.y - 2, box.width + 4, box.height + 4},
                                     (blitref_box){x, y, 1, 1}))
                continue;
            const blitref_edge_slope g = blitref_gradient_at(&regions->port, x + 0.5, y + 0.5, 1.5, 1.5);
            sum += g.x * g.x + g.y * g.y;
            count++;
        }
    return sum / count;
}

static double mean_at(const blitref_area_table *table, int32_t x, int32_t y, int32_t reach) {
    const blitref_box box =
        blitref_box_intersect((blitref_box){x - reach, y - reach, 2 * reach + 1, 2 * reach + 1},
                              (blitref_box){0, 0, table->width, table->height});
    return blitref_table_sum(table, box) / (double)blitref_box_area(box);
}

/* The difference is the one's fine detail, or blurring both takes it away and one has much less detail. */
bool blitref_find_other_sharpness(const blitref_pair_regions *regions, blitref_box box, bool in_place,
                                  blitref_region_finding *finding) {
    const int32_t step = blitref_region_step(box, LOOKED_AT);
    double sharp = 1e-9, blurred = 0, detail[2] = {1e-9, 1e-9}, shared = 0, lost[2] = {0};
    for (int32_t y = box.y; y < box.y + box.height; y += step)
        for (int32_t x = box.x; x < box.x + box.width; x += step) {
            if (!blitref_pair_error(regions->pair, x, y))
                continue;
            const double a = mean_at(&regions->expected, x, y, 0), b = mean_at(&regions->port, x, y, 0);
            const double fine_a = a - mean_at(&regions->expected, x, y, 1),
                         fine_b = b - mean_at(&regions->port, x, y, 1);
            const double rest = mean_at(&regions->expected, x, y, 3) - mean_at(&regions->port, x, y, 3);
            sharp += (a - b) * (a - b);
            blurred += rest * rest;
            detail[0] += fine_a * fine_a;
            detail[1] += fine_b * fine_b;
            shared += fine_a * fine_b;
            lost[0] += (a - b) * fine_a;
            lost[1] += (b - a) * fine_b;
        }
    const edge_sums coarse = sum_edges(regions, box, 4);
    const double ratio = fmin(detail[0], detail[1]) / fmax(detail[0], detail[1]);
    const bool alike = blurred <= 0.08 * sharp && shared >= 0.3 * sqrt(detail[0] * detail[1]) &&
                       change_of(coarse) <= 0.12 * fmax(coarse.expected, coarse.port);
    const int32_t finer = detail[1] > detail[0];
    const bool blurs = lost[finer] > 0.35 * sqrt(sharp * detail[finer]) && ratio < 0.95 &&
                       change_of(coarse) <= 0.01 * coarse.expected;
    if (in_place ? ratio > 0.8 : !alike || (ratio > 0.6 && !blurs))
        return false;
    finding->cause = (blitref_cause){
        BLITREF_CAUSE_FILTER,
        .hint =
            "Check the sampler's filter, the texture's size, and whether the sprite lies on whole pixels."};
    snprintf(finding->what, sizeof finding->what, "is %s in the port",
             detail[1] < detail[0] ? "softer" : "sharper");
    return true;
}

/* Each channel of the port is gain * the original's + lift. */
typedef struct color_law {
    double gain[3], lift[3];
    double miss; /* the mean, in levels, with the worst cut off */
} color_law;

/* A tint has a gain for each channel and no lift. Alpha has one gain, and lifts towards what lies behind. */
static bool fit_law(const blitref_picture_pair *pair, blitref_box box, bool tint, color_law *law) {
    const int32_t step = blitref_region_step(box, LOOKED_AT);
    double explained = 0, all = 1;
    for (int32_t pass = 0; pass < 4; pass++) {
        double n = 1e-9, a[3] = {0}, b[3] = {0}, aa[3] = {0}, ab[3] = {0}, spread = 1e-9, together = 0;
        explained = 0, all = 1, law->miss = 0;
        for (int32_t y = box.y; y < box.y + box.height; y += step)
            for (int32_t x = box.x; x < box.x + box.width; x += step) {
                const int32_t error = blitref_pair_error(pair, x, y);
                const uint8_t *from = blitref_image_at(&pair->expected, x, y),
                              *to = blitref_image_at(&pair->port, x, y);
                double miss = 0;
                for (int32_t c = 0; error && pass && c < 3; c++)
                    miss = fmax(miss, fabs(fmin(law->gain[c] * from[c] + law->lift[c], 255) - to[c]));
                const double allowed = pair->terms.lossy ? pair->terms.allowance + 0.3 * error
                                                         : fmax(pair->terms.allowance, 0.2 * error);
                const double weight = error / (1 + 4 * miss * miss / (allowed * allowed + 1));
                all += error;
                explained += miss <= allowed ? error : 0;
                law->miss += error * fmin(miss, allowed);
                n += weight;
                for (int32_t c = 0; error && c < 3; c++) {
                    a[c] += weight * from[c];
                    b[c] += weight * to[c];
                    aa[c] += weight * from[c] * from[c];
                    ab[c] += weight * from[c] * to[c];
                }
            }
        for (int32_t c = 0; c < 3; c++) {
            spread += aa[c] - a[c] * a[c] / n;
            together += ab[c] - a[c] * b[c] / n;
        }
        for (int32_t c = 0; c < 3; c++) {
            law->gain[c] = !tint ? together / spread : aa[c] > 16 * n ? ab[c] / aa[c] : 1;
            law->lift[c] = tint ? 0 : (b[c] - law->gain[c] * a[c]) / n;
        }
        if (!tint && spread < 100 * n) /* in one flat colour any gain has its lift */
            return false;
    }
    law->miss /= all;
    return explained >= least_explained * all;
}

/* How abruptly each picture changes from just inside the region's outline to just outside it. */
typedef struct outline {
    double expected, port, error; /* means, in levels; the last is the error just inside */
    int32_t count;
} outline;

static void follow_line(const blitref_picture_pair *pair, blitref_box box, int32_t line, int32_t side,
                        int32_t least, outline *found) {
    const int32_t dx = side == 0 ? 1 : side == 1 ? -1 : 0, dy = side == 2 ? 1 : side == 3 ? -1 : 0;
    int32_t x = dx ? (dx > 0 ? box.x : box.x + box.width - 1) : line,
            y = dy ? (dy > 0 ? box.y : box.y + box.height - 1) : line;
    while (blitref_box_contains(box, (blitref_box){x, y, 1, 1}) && blitref_pair_error(pair, x, y) < least)
        x += dx, y += dy;
    const blitref_box screen = blitref_image_box(&pair->port),
                      out = {x - OUTSIDE * dx, y - OUTSIDE * dy, 1, 1};
    if (!blitref_box_contains(box, (blitref_box){x, y, 1, 1}) || !blitref_box_contains(screen, out))
        return;
    if (blitref_box_contains(screen, (blitref_box){x + dx, y + dy, 1, 1}) &&
        blitref_pair_error(pair, x + dx, y + dy) > blitref_pair_error(pair, x, y))
        x += dx, y += dy;
    found->expected += blitref_rgb_distance(blitref_image_at(&pair->expected, x, y),
                                            blitref_image_at(&pair->expected, out.x, out.y));
    found->port += blitref_rgb_distance(blitref_image_at(&pair->port, x, y),
                                        blitref_image_at(&pair->port, out.x, out.y));
    found->error += blitref_pair_error(pair, x, y);
    found->count++;
}

static outline outline_of(const blitref_picture_pair *pair, blitref_box box, int32_t least) {
    outline found = {0};
    for (int32_t side = 0; side < 4; side++)
        for (int32_t i = 0; i < (side < 2 ? box.height : box.width); i++)
            follow_line(pair, box, (side < 2 ? box.y : box.x) + i, side, least, &found);
    const double count = blitref_max(found.count, 1);
    return (outline){found.expected / count, found.port / count, found.error / count, found.count};
}

typedef struct error_sums {
    double mean, brighter; /* the second from -1, all darker, to 1 */
} error_sums;

static error_sums sum_errors(const blitref_picture_pair *pair, blitref_box box) {
    const int32_t step = blitref_region_step(box, LOOKED_AT);
    double sum = 1e-9, squares = 0, signed_sum = 0, size = 1e-9;
    for (int32_t y = box.y; y < box.y + box.height; y += step)
        for (int32_t x = box.x; x < box.x + box.width; x += step) {
            const double error = blitref_pair_error(pair, x, y);
            sum += error;
            squares += error * error;
            for (int32_t c = 0; error > 0 && c < 3; c++) {
                const int32_t change =
                    blitref_image_at(&pair->port, x, y)[c] - blitref_image_at(&pair->expected, x, y)[c];
                signed_sum += change;
                size += abs(change);
            }
        }
    return (error_sums){squares / sum, signed_sum / size};
}

static size_t find_color_law(const blitref_picture_pair *pair, blitref_box box,
                             blitref_region_finding findings[2]) {
    size_t count = 0;
    color_law law = {{0}}, fade = law;
    const bool tinted =
        fit_law(pair, box, true, &law) && fmax(fmax(law.gain[0], law.gain[1]), law.gain[2]) > most_remaining;
    const bool faded = fit_law(pair, box, false, &fade) && fade.gain[0] > most_remaining &&
                       fabs(fade.gain[0] - 1) > most_remaining;
    if (tinted && (!faded || law.miss <= 1.25 * fade.miss + 0.5)) {
        blitref_cause *cause = &findings[0].cause;
        *cause =
            (blitref_cause){BLITREF_CAUSE_TINT, .hint = "Check the colour that the sprite is multiplied by."};
        cause->amount_count = fmax(fmax(law.gain[0], law.gain[1]), law.gain[2]) < 1.03 ? 3 : 0;
        for (int32_t c = 0; c < 3; c++)
            cause->amounts[c] = fmin(round(255 * law.gain[c]), 255);
        snprintf(findings[count++].what, sizeof findings->what,
                 "has its red, green and blue at %.0f%%, %.0f%% and %.0f%% in the port", 100 * law.gain[0],
                 100 * law.gain[1], 100 * law.gain[2]);
    }
    if (faded && (!tinted || fade.miss <= 1.25 * law.miss + 0.5)) {
        findings[count].cause =
            (blitref_cause){BLITREF_CAUSE_ALPHA, .hint = "Check the sprite's alpha, and its parents'."};
        snprintf(findings[count++].what, sizeof findings->what, "is %s in the port: about %.0f%% as opaque",
                 fade.gain[0] < 1 ? "fainter" : "stronger", 5 * round(20 * fade.gain[0]));
    }
    return count;
}

static size_t find(blitref_region_finding *finding, blitref_cause_kind kind, const char *lead,
                   const char *what, const char *hint) {
    finding->cause = (blitref_cause){kind, .hint = hint, .lead = lead};
    snprintf(finding->what, sizeof finding->what, "%s", what);
    return 1;
}

size_t blitref_find_other_look(const blitref_pair_regions *regions, blitref_box box, bool may_have_moved,
                               blitref_region_finding findings[2]) {
    static const char to_prove[] = "With the scene or a trace of the original, verify can prove a cause; "
                                   "`blitref locate` builds a scene.";
    const blitref_picture_pair *pair = regions->pair;
    const error_sums errors = sum_errors(pair, box);
    const outline border =
        outline_of(pair, box, blitref_max((int32_t)(errors.mean / 5), pair->terms.allowance + 1));
    const edge_sums edges = sum_edges(regions, box, 1.5);
    /* Of the edges that changed, the share that the port still has, and that the original had already. */
    const double remaining = (edges.both - edges.port) / change_of(edges),
                 present = (edges.both - edges.expected) / change_of(edges);
    const bool sized = border.count >= 16 && blitref_min(box.width, box.height) >= 3;
    /* What is left where something is gone looks like its surroundings. */
    const double around = 2 * detail_around(regions, box) * edges.count;
    const bool port_bare = edges.port < around + 0.02 * edges.expected,
               original_bare = edges.expected < around + 0.02 * edges.port;
    if (sized && port_bare && remaining < most_remaining && border.port < most_border * border.expected)
        return find(findings, BLITREF_CAUSE_MISSING, NULL,
                    "has something in the original that the port lacks",
                    "Check that its picture loads, and that it is not culled, clipped or covered.");
    if (sized && original_bare && present < most_remaining && border.expected < most_border * border.port)
        return find(findings, BLITREF_CAUSE_EXTRA, NULL, "has something in the port that the original lacks",
                    "Look for a draw too many, or one that should be hidden.");
    const size_t laws = sized ? find_color_law(pair, box, findings) : 0;
    if (laws)
        return laws;
    if (sized && fabs(errors.brighter) > 0.9 && border.error < 0.45 * errors.mean)
        return find(findings, BLITREF_CAUSE_UNEXPLAINED, "blend",
                    errors.brighter > 0 ? "has a glow that is brighter in the port"
                                        : "has a glow that is darker in the port",
                    to_prove);
    /* Two sprites may well share an outline. */
    const int32_t inset = blitref_min(box.width, box.height) >= 16 ? 3 : 0;
    const edge_sums within = sum_edges(
        regions, (blitref_box){box.x + inset, box.y + inset, box.width - 2 * inset, box.height - 2 * inset},
        1.5);
    const double likeness = within.both / sqrt(within.expected * within.port);
    if (sized && !may_have_moved && blitref_min(box.width, box.height) >= 8 && likeness < 0.5 &&
        fmax(remaining, present) < -0.12 &&
        fmin(border.expected, border.port) > 0.45 * fmax(border.expected, border.port))
        return find(findings, BLITREF_CAUSE_REPLACED, NULL,
                    "shows one thing in the original and another in the port",
                    "Check which picture, frame or glyph is drawn there, and how it is turned.");
    const bool fainter = remaining > present;
    if (sized && fmin(border.expected, border.port) < 0.45 * fmax(border.expected, border.port))
        return border.port < border.expected ? find(findings, BLITREF_CAUSE_UNEXPLAINED, "missing",
                                                    "lacks an outline that the original has", to_prove)
                                             : find(findings, BLITREF_CAUSE_UNEXPLAINED, "extra",
                                                    "has an outline that the original lacks", to_prove);
    if (fmax(remaining, present) > most_remaining)
        return find(findings, BLITREF_CAUSE_UNEXPLAINED, "alpha",
                    fainter ? "is fainter in the port" : "is stronger in the port", to_prove);
    return find(findings, BLITREF_CAUSE_UNEXPLAINED, NULL, "differs in a way that no test accounts for",
                to_prove);
}
