/* Faults that change each pixel by its own colour alone. One that is found in a region can be put into any
 * other, however small, with nothing more to fit. */
#include "verify/diagnose/picture/diagnose.h"
#include "verify/diagnose/picture/region.h"
#include "verify/median.h"

static blitref_lanes predict(const blitref_picture_pair *pair, const blitref_pixel_law *law,
                             const blitref_wrong_pixel *p) {
    const blitref_lanes from = blitref_color_as_shown(pair, p->in[BLITREF_ORIGINAL]);
    const blitref_lanes ordered = {from[blitref_channel_source(law->order, 0)],
                                   from[blitref_channel_source(law->order, 1)],
                                   from[blitref_channel_source(law->order, 2)]};
    const blitref_lanes changed =
        blitref_color_as_compared(pair, blitref_lanes_saturate(ordered * law->gains));
    const float clear = blitref_color_dot(p->in[BLITREF_PORT] - changed, law->behind) /
                        (blitref_color_dot(law->behind, law->behind) + 1e-6F);
    return changed + law->behind * fminf(fmaxf(clear, 0), 1);
}

float blitref_pixel_law_closeness(const blitref_picture_pair *pair, const blitref_pixel_law *law,
                                  const blitref_wrong_pixel *p) {
    const float miss = blitref_color_distance(predict(pair, law, p), p->in[BLITREF_PORT]);
    return blitref_closeness(miss - p->allowance / 2, 0.4F * p->error);
}

double blitref_pixel_law_share(const blitref_region_evidence *e, const blitref_pixel_law *law) {
    double all = 1e-9, removed = 0;
    for (const blitref_wrong_pixel *p = e->pixels; p < e->pixels + e->pixel_count; p++) {
        all += p->error;
        removed += p->error * blitref_pixel_law_closeness(e->pair, law, p);
    }
    return removed / all;
}

bool blitref_test_channel_order(const blitref_region_evidence *evidence, blitref_region_findings *findings) {
    for (int32_t order = 1; order < BLITREF_CHANNEL_ORDERS; order++) {
        const blitref_pixel_law law = {{1, 1, 1}, .order = order};
        if (blitref_pixel_law_share(evidence, &law) < BLITREF_PIXEL_LAW_HOLDS)
            continue;
        findings->law = law;
        blitref_add_finding(findings,
                            (blitref_cause){BLITREF_CAUSE_CHANNEL_SWAP,
                                            .hint = "Check RGBA against BGRA in its texture and its tint."},
                            "has the original's channels in the order %s", blitref_channel_order_name(order));
        return true;
    }
    return false;
}

static blitref_lanes usual_color(const blitref_region_evidence *e, blitref_side side) {
    double levels[BLITREF_EVIDENCE_SAMPLES];
    blitref_lanes usual = {0};
    for (int32_t c = 0; c < 3; c++) {
        for (int32_t i = 0; i < e->pixel_count; i++)
            levels[i] = e->pixels[i].in[side][c];
        usual[c] = (float)blitref_median(levels, (size_t)e->pixel_count);
    }
    return usual;
}

static int32_t borders_touched(const blitref_region_evidence *e) {
    const blitref_box own = e->box, all = e->pair->scope.box;
    return (own.x <= all.x) + (own.y <= all.y) + (own.x + own.width >= all.x + all.width) +
           (own.y + own.height >= all.y + all.height);
}

static uint32_t packed(const blitref_picture_pair *pair, blitref_lanes color) {
    const blitref_lanes shown = blitref_lanes_saturate(blitref_color_as_shown(pair, color));
    return (uint32_t)(lroundf(shown[0]) << 16 | lroundf(shown[1]) << 8 | lroundf(shown[2]));
}

bool blitref_test_background(const blitref_region_evidence *e, blitref_region_findings *findings) {
    if (borders_touched(e) < 3)
        return false;
    const blitref_lanes was = usual_color(e, BLITREF_ORIGINAL), is = usual_color(e, BLITREF_PORT);
    const blitref_pixel_law law = {{1, 1, 1}, is - was};
    int32_t flat = 0;
    for (const blitref_wrong_pixel *p = e->pixels; p < e->pixels + e->pixel_count; p++)
        flat += fmaxf(blitref_color_distance(p->in[BLITREF_ORIGINAL], was),
                      blitref_color_distance(p->in[BLITREF_PORT], is)) <= p->allowance / 2;
    if (2 * flat < e->pixel_count || blitref_pixel_law_share(e, &law) < BLITREF_PIXEL_LAW_HOLDS)
        return false;
    findings->law = law;
    blitref_add_finding(
        findings,
        (blitref_cause){BLITREF_CAUSE_BACKGROUND,
                        .hint = "Check the colour that the screen is cleared to or filled with."},
        "has the flat colour #%06x behind it in the port, and #%06x in the original", packed(e->pair, is),
        packed(e->pair, was));
    return true;
}
