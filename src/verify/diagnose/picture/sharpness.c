/* Whether a region is only softer or sharper: blurring both pictures takes the difference away, and one of
 * them has less fine detail. */
#include "verify/diagnose/picture/region.h"

enum { SAMPLES = 512, REACH = 4 };

/* The share of the error's energy that may be left after blurring, and the most that the softer picture may
 * have of the other's fine detail. */
static const double most_left = 0.08, most_left_if_lossy = 0.21, most_detail = 0.8;

static blitref_lanes blurred_difference(const blitref_picture_pair *pair, int32_t x, int32_t y) {
    blitref_lanes sum = {0};
    for (int32_t v = -REACH; v <= REACH; v++)
        for (int32_t u = -REACH; u <= REACH; u++)
            sum += (blitref_color_at(&pair->compared[0], x + u, y + v) -
                    blitref_color_at(&pair->compared[1], x + u, y + v)) *
                   (float)((REACH + 1 - abs(u)) * (REACH + 1 - abs(v)));
    return sum / (float)((REACH + 1) * (REACH + 1) * (REACH + 1) * (REACH + 1));
}

/* Around a pixel, since a picture that is only shifted has its detail beside the other's. */
static double fine_detail(const blitref_image *image, int32_t x, int32_t y) {
    double sum = 0;
    for (int32_t i = 0; i < 9; i++) {
        const int32_t u = x + i % 3 - 1, v = y + i / 3 - 1;
        const blitref_lanes twice = blitref_color_at(image, u, v) * 2;
        const blitref_lanes across =
                                twice - blitref_color_at(image, u - 1, v) - blitref_color_at(image, u + 1, v),
                            down =
                                twice - blitref_color_at(image, u, v - 1) - blitref_color_at(image, u, v + 1);
        sum += blitref_color_dot(across, across) + blitref_color_dot(down, down);
    }
    return sum;
}

bool blitref_test_sharpness(const blitref_region_evidence *evidence, blitref_region_findings *findings) {
    const blitref_picture_pair *pair = evidence->pair;
    double error = 1e-9, left = 0, detail[BLITREF_SIDES] = {1e-9, 1e-9};
    for (int32_t i = 0; i < blitref_min(evidence->pixel_count, SAMPLES); i++) {
        const blitref_wrong_pixel *pixel = &evidence->pixels[i];
        const int32_t x = (int32_t)pixel->at[0], y = (int32_t)pixel->at[1];
        const blitref_lanes sharp = pixel->in[0] - pixel->in[1], blurred = blurred_difference(pair, x, y);
        error += blitref_color_dot(sharp, sharp);
        left += blitref_color_dot(blurred, blurred);
        const double own[] = {fine_detail(&pair->compared[0], x, y), fine_detail(&pair->compared[1], x, y)};
        for (blitref_side side = 0; side < BLITREF_SIDES; side++)
            detail[side] += own[side] / (own[0] + own[1] + 1);
    }
    const bool softer = detail[BLITREF_PORT] < detail[BLITREF_ORIGINAL];
    if (left > (pair->framing.terms.lossy ? most_left_if_lossy : most_left) * error ||
        detail[softer] > most_detail * detail[!softer])
        return false;
    blitref_add_finding(
        findings,
        (blitref_cause){BLITREF_CAUSE_FILTER, .hint = "Check the sampler's filter, the texture's size, and "
                                                      "whether the sprite lies on whole pixels."},
        "is %s in the port", softer ? "softer" : "sharper");
    return true;
}
