#include "formats/picture/profile.h"

#include "base/box.h"
#include "formats/platform.h"
#include "raster/srgb.h"

#include <math.h>
#include <stdlib.h>

typedef struct lcms_calls {
    void *(*open)(const void *data, uint32_t size);
    int (*close)(void *icc);
    const void *(*read_tag)(void *icc, uint32_t signature);
    uint16_t (*evaluate)(const void *curve, uint16_t value);
} lcms_calls;

static const blitref_color_profile WITH_SRGB_PRIMARIES = {true, .to_srgb = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

blitref_color blitref_profile_to_srgb(const blitref_color_profile *profile, blitref_color stored) {
    const float light[] = {profile->light[0][stored.r], profile->light[1][stored.g],
                           profile->light[2][stored.b]};
    uint8_t shown[3];
    for (size_t i = 0; i < 3; i++) {
        const float *row = profile->to_srgb[i];
        const float sum = (row[0] * light[0] + row[1] * light[1] + row[2] * light[2]) / UINT16_MAX;
        shown[i] = blitref_srgb_encode((int32_t)(fminf(fmaxf(sum, 0), 1) * BLITREF_LIGHT_ONE + 0.5F));
    }
    return (blitref_color){shown[0], shown[1], shown[2], stored.a};
}

/* Editors embed sRGB's own profile in much of what they save, and it is rounded by up to a level. */
static void drop_if_srgb(blitref_color_profile *profile) {
    for (int32_t i = 0; i < 3 * 256; i++) {
        const uint8_t level = (uint8_t)(i / 3);
        const blitref_color stored = {i % 3 == 0 ? level : 0, i % 3 == 1 ? level : 0, i % 3 == 2 ? level : 0};
        const blitref_color shown = blitref_profile_to_srgb(profile, stored);
        if (abs(shown.r - stored.r) > 1 || abs(shown.g - stored.g) > 1 || abs(shown.b - stored.b) > 1)
            return;
    }
    *profile = (blitref_color_profile){0};
}

void blitref_profile_of_gamma(double gamma, blitref_color_profile *profile) {
    *profile = gamma > 0 ? WITH_SRGB_PRIMARIES : (blitref_color_profile){0};
    for (size_t level = 0; level < 256 && gamma > 0; level++)
        profile->light[0][level] = profile->light[1][level] = profile->light[2][level] =
            (uint16_t)lround(UINT16_MAX * pow((double)level / 255, 1 / gamma));
}

static uint32_t signature(char channel, const char *rest) {
    return (uint32_t)channel << 24 | (uint32_t)rest[0] << 16 | (uint32_t)rest[1] << 8 | (uint32_t)rest[2];
}

static bool read_channel(const lcms_calls *lcms, void *icc, size_t channel, blitref_color_profile *profile) {
    /* From XYZ under D50, which is what ICC gives primaries in. */
    static const double to_srgb[3][3] = {
        {3.134112, -1.617392, -0.490633}, {-0.978787, 1.916280, 0.033455}, {0.071983, -0.228986, 1.405385}};
    const void *grey = lcms->read_tag(icc, signature('k', "TRC"));
    const void *curve = grey ? grey : lcms->read_tag(icc, signature("rgb"[channel], "TRC"));
    const double *primary = lcms->read_tag(icc, signature("rgb"[channel], "XYZ"));
    if (!curve || (!grey && !primary))
        return false;
    for (size_t level = 0; level < 256; level++)
        profile->light[channel][level] = lcms->evaluate(curve, (uint16_t)(257 * level));
    for (size_t i = 0; i < 3 && !grey; i++)
        profile->to_srgb[i][channel] =
            (float)(to_srgb[i][0] * primary[0] + to_srgb[i][1] * primary[1] + to_srgb[i][2] * primary[2]);
    return true;
}

void blitref_profile_of_icc(const uint8_t *data, size_t size, blitref_color_profile *profile) {
    static const char *const names[] = {"cmsOpenProfileFromMem", "cmsCloseProfile", "cmsReadTag",
                                        "cmsEvalToneCurve16"};
    union {
        const void *symbols[BLITREF_COUNT(names)];
        lcms_calls calls;
    } lcms;
    *profile = (blitref_color_profile){0};
    for (size_t i = 0; i < BLITREF_COUNT(names); i++)
        if (blitref_module_symbol(BLITREF_SHARED_LIBRARY("lcms2", 2), names[i], &lcms.symbols[i], NULL) !=
            BLITREF_OK)
            return;
    void *icc = lcms.calls.open(data, (uint32_t)size);
    if (!icc)
        return;
    blitref_color_profile read = WITH_SRGB_PRIMARIES;
    if (read_channel(&lcms.calls, icc, 0, &read) && read_channel(&lcms.calls, icc, 1, &read) &&
        read_channel(&lcms.calls, icc, 2, &read)) {
        *profile = read;
        drop_if_srgb(profile);
    }
    lcms.calls.close(icc);
}
