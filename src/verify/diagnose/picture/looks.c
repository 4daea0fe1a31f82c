/* Whether what a region shows has stayed in its place, and is tinted, fainter, gone, new or something else.
 */
#include "verify/diagnose/picture/diagnose.h"
#include "verify/diagnose/picture/region.h"
#include "verify/median.h"

enum { SHORTEST_OUTLINE = 16, SMALLEST_LOSSY = 10 };

/* Under this gain, a sprite's edges are gone. */
static const double faintest = 0.075;
/* Under this likeness, the edges of the two pictures have nothing to do with each other. */
static const double unlike = 0.2;

static float brightest(blitref_lanes gains) {
    return fmaxf(fmaxf(gains[0], gains[1]), gains[2]);
}

typedef struct color_law {
    blitref_lanes gains; /* from the original to the port */
    double share;        /* of the evidence that it accounts for */
} color_law;

/* The port's pixels are the original's times a gain for each channel, as under an opaque sprite's tint. The
 * pixels that are most wrong weigh most, since those on a soft edge are only partly the sprite's. */
static color_law fit_pixel_gains(const blitref_region_evidence *e) {
    color_law law = {{1, 1, 1}};
    for (int32_t pass = 0; pass < 4; pass++) {
        blitref_lanes squares = {1, 1, 1, 1}, products = squares;
        double all = 1e-9, removed = 0;
        for (const blitref_wrong_pixel *p = e->pixels; p < e->pixels + e->pixel_count; p++) {
            const blitref_lanes from = blitref_color_as_shown(e->pair, p->in[0]),
                                to = blitref_color_as_shown(e->pair, p->in[1]);
            const float close = blitref_pixel_law_closeness(e->pair, &(blitref_pixel_law){law.gains}, p);
            const float weight = p->error * (pass ? close + 0.02F : 1);
            squares += from * from * weight;
            products += from * to * weight;
            all += p->error * p->error;
            removed += p->error * p->error * close;
        }
        law = (color_law){products / squares, removed / all};
    }
    return law;
}

/* The edges that are stronger in one picture are those of the other times a gain: one for all channels, as
 * under another alpha, or one for each. The gains are from that picture to the other. */
static color_law fit_edge_gains(const blitref_region_evidence *e, blitref_side stronger, bool each) {
    color_law law = {{0}};
    for (int32_t pass = 0; pass < 4; pass++) {
        blitref_lanes squares = {1e-6F, 1e-6F, 1e-6F, 1}, products = squares;
        double all = 1e-9, removed = 0;
        for (const blitref_changed_edge *edge = e->edges; edge < e->edges + e->edge_count; edge++) {
            if (!each && edge->stronger != stronger)
                continue;
            const blitref_color_gradient from = {blitref_color_as_shown(e->pair, edge->in[stronger].x),
                                                 blitref_color_as_shown(e->pair, edge->in[stronger].y)},
                                         to = {blitref_color_as_shown(e->pair, edge->in[!stronger].x),
                                               blitref_color_as_shown(e->pair, edge->in[!stronger].y)};
            const float change = blitref_gradient_energy(blitref_gradient_less(edge->in[0], edge->in[1]));
            const float miss = blitref_gradient_energy(
                (blitref_color_gradient){blitref_color_as_compared(e->pair, from.x * law.gains - to.x),
                                         blitref_color_as_compared(e->pair, from.y * law.gains - to.y)});
            const float close = blitref_closeness(miss, 0.2F * change),
                        weight = (pass ? close + 0.05F : 1) / sqrtf(change);
            squares += (from.x * from.x + from.y * from.y) * weight;
            products += (from.x * to.x + from.y * to.y) * weight;
            all += sqrtf(change);
            removed += sqrtf(change) * close;
        }
        const float one = (products[0] + products[1] + products[2]) / (squares[0] + squares[1] + squares[2]);
        law = (color_law){each ? products / squares : blitref_lanes_all(one), removed / all};
    }
    return law;
}

typedef struct looks {
    const blitref_region_evidence *evidence;
    blitref_region_outline outline;
    blitref_side stronger; /* the picture that has more of the changed edges... */
    double lead_share;     /* ...and its share of them */
    double brighter;       /* from -1, if the port is darker all over, to 1 */
    double likeness;       /* the median cosine between the two pictures' changed edges */
    color_law tint, fade, shift;
} looks;

static void measure(looks *l) {
    const blitref_region_evidence *e = l->evidence;
    double weights[BLITREF_SIDES] = {1e-9, 1e-9}, sum = 0, size = 1e-9;
    for (const blitref_changed_edge *edge = e->edges; edge < e->edges + e->edge_count; edge++)
        weights[edge->stronger] +=
            sqrtf(blitref_gradient_energy(blitref_gradient_less(edge->in[0], edge->in[1])));
    l->stronger = weights[BLITREF_PORT] > weights[BLITREF_ORIGINAL] ? BLITREF_PORT : BLITREF_ORIGINAL;
    l->lead_share = weights[l->stronger] / (weights[0] + weights[1]);
    for (const blitref_wrong_pixel *p = e->pixels; p < e->pixels + e->pixel_count; p++) {
        sum += blitref_color_dot(p->in[1] - p->in[0], blitref_lanes_all(1));
        size += blitref_color_dot(blitref_lanes_abs(p->in[1] - p->in[0]), blitref_lanes_all(1));
    }
    l->brighter = sum / size;
    double cosines[BLITREF_EVIDENCE_SAMPLES] = {0};
    for (int32_t i = 0; i < e->edge_count; i++) {
        const blitref_color_gradient *in = e->edges[i].in;
        cosines[i] = blitref_gradient_dot(in[0], in[1]) /
                     sqrtf(blitref_gradient_energy(in[0]) * blitref_gradient_energy(in[1]) + 1);
    }
    l->likeness = blitref_median(cosines, (size_t)blitref_max(e->edge_count, 1));
    l->tint = fit_pixel_gains(e);
    l->fade = fit_edge_gains(e, l->stronger, false);
    l->shift = fit_edge_gains(e, l->stronger, true);
}

static void add_presence(blitref_side has_it, blitref_region_findings *findings) {
    if (has_it == BLITREF_ORIGINAL)
        blitref_add_finding(
            findings,
            (blitref_cause){
                BLITREF_CAUSE_MISSING,
                .hint = "Check that its picture loads, and that it is not culled, clipped or covered."},
            "has something in the original that the port lacks");
    else
        blitref_add_finding(
            findings,
            (blitref_cause){BLITREF_CAUSE_EXTRA,
                            .hint = "Look for a draw too many, or one that should be hidden."},
            "has something in the port that the original lacks");
}

static void add_replaced(blitref_region_findings *findings) {
    blitref_add_finding(
        findings,
        (blitref_cause){BLITREF_CAUSE_REPLACED,
                        .hint = "Check which picture, frame or glyph is drawn there, and how it is turned."},
        "shows one thing in the original and another in the port");
}

static void add_tint(blitref_lanes gains, blitref_region_findings *findings) {
    blitref_cause cause = {BLITREF_CAUSE_TINT, .hint = "Check the colour that the sprite is multiplied by."};
    cause.amount_count = brightest(gains) < 1.03F ? 3 : 0;
    for (int32_t c = 0; c < 3; c++)
        cause.amounts[c] = blitref_clamp(lroundf(255 * gains[c]), 0, 255);
    findings->law.gains = findings->count ? findings->law.gains : gains;
    blitref_add_finding(findings, cause,
                        "has its red, green and blue at %.0f%%, %.0f%% and %.0f%% in the port",
                        100.0 * gains[0], 100.0 * gains[1], 100.0 * gains[2]);
}

static void add_alpha(const looks *l, blitref_region_findings *findings) {
    const bool fainter = l->stronger == BLITREF_ORIGINAL;
    const float gain = fainter ? l->fade.gains[0] : 1 / l->fade.gains[0];
    findings->law.gains = findings->count ? findings->law.gains : blitref_lanes_all(gain);
    blitref_add_finding(
        findings, (blitref_cause){BLITREF_CAUSE_ALPHA, .hint = "Check the sprite's alpha, and its parents'."},
        "is %s in the port: about %.0f%% as opaque", fainter ? "fainter" : "stronger",
        5 * round(20.0 * gain));
}

/* The picture that has a step all along the outline where the other has none, or BLITREF_SIDES. */
static blitref_side only_outlined(const blitref_region_outline *o) {
    for (blitref_side side = 0; side < BLITREF_SIDES; side++)
        if (o->smooth[!side] >= 0.9 && o->angle_share >= 0.85 &&
            fabs(o->angle - (side == BLITREF_PORT ? M_PI / 2 : 0)) < 0.04)
            return side;
    return BLITREF_SIDES;
}

/* The whole screen has no outline. One picture of it may be blank. */
static bool test_blankness(const looks *l, blitref_region_findings *findings) {
    const double *inside = l->outline.inside;
    if (l->outline.samples > 0 || l->lead_share < 0.98 || l->fade.share < 0.9 ||
        l->fade.gains[0] > faintest || 20 * inside[!l->stronger] > inside[l->stronger])
        return false;
    add_presence(l->stronger, findings);
    return true;
}

/* Only one picture has something there: the other has none of its edges, goes on as it was across the
 * outline, and has no more detail inside than around. */
static bool test_presence(const looks *l, blitref_region_findings *findings) {
    const blitref_region_outline *o = &l->outline;
    const blitref_side bare = !l->stronger;
    if (l->fade.share < 0.65 || l->fade.gains[0] > faintest || l->lead_share < 0.85 ||
        o->smooth[bare] < 0.75 || o->smooth[l->stronger] > 0.1 || o->inside[bare] > 1.25 * o->around + 3)
        return false;
    add_presence(l->stronger, findings);
    /* A tile of a backdrop that is tinted gains an outline too. */
    const float gain = brightest(l->tint.gains);
    if (l->stronger == BLITREF_PORT && l->tint.share >= 0.95 && gain > faintest && gain <= 1)
        add_tint(l->tint.gains, findings);
    if (l->fade.share < 0.85)
        add_replaced(findings);
    return true;
}

/* An alpha makes all of a sprite's edges weaker by one gain, its outline too. On black a grey tint does the
 * same, and so does any tint of a sprite that has one colour, nearly. */
static bool test_tint_and_alpha(const looks *l, blitref_region_findings *findings) {
    const blitref_region_outline *o = &l->outline;
    const bool lossy = l->evidence->pair->framing.terms.lossy;
    const double gain = l->fade.gains[0],
                 angle = l->stronger == BLITREF_ORIGINAL ? o->angle : M_PI / 2 - o->angle;
    const bool outline_agrees = o->angle_share >= 0.6 && fabs(angle - atan(gain)) < 0.1;
    const bool faded = gain > (outline_agrees ? faintest : 2 * faintest) && gain < 0.93 &&
                       l->lead_share >= 0.7 &&
                       l->fade.share >= (outline_agrees ? (lossy ? 0.45 : 0.28) : 0.7) &&
                       l->fade.share >= l->shift.share - (lossy ? 0.2 : 0.1);
    const blitref_lanes gains = l->tint.gains;
    const bool recoloured =
        l->likeness >= 0.9 && fmax(o->smooth[0], o->smooth[1]) < 0.7 &&
        blitref_color_distance(gains, (blitref_lanes){gains[1], gains[2], gains[0]}) > 0.2F;
    const bool tinted = l->tint.share >= (faded                   ? fmax(0.75, l->fade.share - 0.1)
                                          : recoloured            ? 0.8
                                          : l->shift.share >= 0.6 ? 0.85
                                                                  : 0.9) &&
                        brightest(gains) > faintest && (l->fade.share < 0.5 || gain > faintest);
    const bool alpha_first = faded && l->fade.share >= fmax(l->shift.share - 0.02, l->tint.share - 0.3);
    /* What lies under something translucent is fainter too. */
    if (faded && only_outlined(o) == !l->stronger)
        add_presence(!l->stronger, findings);
    if (alpha_first)
        add_alpha(l, findings);
    if (tinted)
        add_tint(gains, findings);
    if (faded && !alpha_first)
        add_alpha(l, findings);
    /* Some gains turn any flat colour into any other. */
    if (tinted && !faded && l->likeness < unlike)
        add_replaced(findings);
    return faded || tinted;
}

/* The edges of one picture are not in the other, and no move brings them there. With no layers, a sprite that
 * is replaced gives the pixels of one that is gone from a busy backdrop, or that covers one. The likeliest is
 * first. */
static bool test_unlikeness(const looks *l, blitref_region_findings *findings) {
    const blitref_region_outline *o = &l->outline;
    const bool unrelated =
        o->samples > 0 && l->likeness < unlike && fmin(o->inside[0], o->inside[1]) > 2 * o->around + 3;
    const bool gone = l->fade.share >= 0.45 && l->fade.gains[0] < 0.12;
    if (!(unrelated || gone) || (l->tint.share >= 0.75 && l->fade.share < 0.7))
        return false;
    const blitref_side bare =
        o->smooth[BLITREF_PORT] > o->smooth[BLITREF_ORIGINAL] ? BLITREF_PORT : BLITREF_ORIGINAL;
    const bool one_sided =
        gone && o->smooth[bare] > 4 * o->smooth[!bare] && o->inside[bare] < 1.25 * o->around + 3;
    if (one_sided)
        add_presence(!bare, findings);
    add_replaced(findings);
    if (o->samples > 0 && o->smooth[bare] < 0.1)
        return true;
    if (!one_sided)
        add_presence(!bare, findings);
    if (o->smooth[bare] < 0.9)
        add_presence(bare, findings);
    return true;
}

/* What is drawn on top of a sprite stays when the sprite goes, so the outline alone may have to tell. */
static bool test_outline(const looks *l, blitref_region_findings *findings) {
    const blitref_side side = only_outlined(&l->outline);
    if (side == BLITREF_SIDES)
        return false;
    add_presence(side, findings);
    add_replaced(findings);
    return true;
}

static void add_unexplained(const char *lead, const char *what, blitref_region_findings *findings) {
    const blitref_cause cause = {BLITREF_CAUSE_UNEXPLAINED, .lead = lead,
                                 .hint =
                                     "With the scene or a trace of the original, verify can prove a cause; "
                                     "`blitref locate` builds a scene."};
    blitref_add_finding(findings, cause, "%s", what);
}

/* It is brighter or darker all over, and fades out towards its outline. */
static bool is_a_glow(const looks *l) {
    return fabs(l->brighter) > 0.9 && l->outline.samples > 0 &&
           l->outline.step < 0.5 * l->evidence->usual_error;
}

static void add_lead(const looks *l, const blitref_region_move *move, blitref_region_findings *findings) {
    const blitref_region_outline *o = &l->outline;
    if (move)
        add_unexplained(blitref_cause_name(move->kind),
                        "has something that is only partly accounted for by a move", findings);
    else if (is_a_glow(l))
        add_unexplained("blend",
                        l->brighter > 0 ? "has a glow that is brighter in the port"
                                        : "has a glow that is darker in the port",
                        findings);
    else if (l->tint.share >= 0.5 && fabs(l->brighter) > 0.9)
        add_unexplained("tint", l->brighter > 0 ? "is brighter in the port" : "is darker in the port",
                        findings);
    else if (l->lead_share >= 0.7 && l->fade.gains[0] > faintest)
        add_unexplained(
            "alpha", l->stronger == BLITREF_ORIGINAL ? "is fainter in the port" : "is stronger in the port",
            findings);
    else if (fabs(l->brighter) > 0.9 && l->likeness > 0.5)
        add_unexplained("blend", l->brighter > 0 ? "is brighter in the port" : "is darker in the port",
                        findings);
    else if (o->smooth[BLITREF_PORT] > 0.5)
        add_unexplained("missing", "lacks an outline that the original has", findings);
    else if (o->smooth[BLITREF_ORIGINAL] > 0.5)
        add_unexplained("extra", "has an outline that the original lacks", findings);
    else
        add_unexplained(l->likeness < unlike && l->evidence->edge_count >= SHORTEST_OUTLINE ? "replaced"
                                                                                            : NULL,
                        "differs in a way that no test accounts for", findings);
}

blitref_status blitref_test_looks(const blitref_region_evidence *evidence, const blitref_region_move *lead,
                                  blitref_region_findings *findings, blitref_error *err) {
    looks l = {evidence};
    BLITREF_TRY(blitref_measure_outline(evidence, &l.outline, err));
    measure(&l);
    const blitref_picture_pair *pair = evidence->pair;
    const blitref_box box = evidence->box;
    const bool everywhere = blitref_box_area(box) == blitref_box_area(pair->scope.box);
    const bool sized = (everywhere || l.outline.samples >= SHORTEST_OUTLINE) &&
                       evidence->edge_count >= SHORTEST_OUTLINE &&
                       (!pair->framing.terms.lossy || blitref_max(box.width, box.height) >= SMALLEST_LOSSY);
    if (sized && (test_blankness(&l, findings) || test_presence(&l, findings)))
        return BLITREF_OK;
    if (blitref_test_background(evidence, findings) ||
        (sized && blitref_test_channel_order(evidence, findings))) {
        test_tint_and_alpha(&l, findings);
        return BLITREF_OK;
    }
    /* A filter moves light about, and neither adds nor takes any. */
    if (sized && fabs(l.brighter) < 0.8 && l.fade.share < 0.85 && l.likeness > 0.5 &&
        fmax(l.outline.smooth[0], l.outline.smooth[1]) < 0.85 && blitref_test_sharpness(evidence, findings))
        return BLITREF_OK;
    if (evidence->reach > 1 && is_a_glow(&l) && l.tint.share < 0.85) {
        add_lead(&l, NULL, findings);
        return BLITREF_OK;
    }
    /* A move that accounts for a part leaves only the plainest of the other causes standing. */
    const bool plain = fmax(l.tint.share, l.fade.share) >= 0.92;
    if (sized && (!lead || plain) && test_tint_and_alpha(&l, findings))
        return BLITREF_OK;
    if (sized && (!lead || (plain && fmax(l.outline.smooth[0], l.outline.smooth[1]) >= 0.95)) &&
        (test_unlikeness(&l, findings) || test_outline(&l, findings)))
        return BLITREF_OK;
    add_lead(&l, lead, findings);
    return BLITREF_OK;
}
