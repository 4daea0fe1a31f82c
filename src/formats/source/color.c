#include "formats/source/color.h"

#include "base/error.h"

typedef struct matrix_row {
    int32_t matrix;
    const char *name;
    double red, blue; /* their shares of the luma, from ITU-T H.273 */
} matrix_row;

static const matrix_row matrices[] = {
    {601, "BT.601", 0.299, 0.114},           {709, "BT.709", 0.2126, 0.0722},
    {2020, "BT.2020", 0.2627, 0.0593},       {240, "SMPTE 240M", 0.212, 0.087},
    {BLITREF_MATRIX_FCC, "FCC", 0.30, 0.11}, {BLITREF_MATRIX_YCGCO, "YCgCo", 0.25, 0.25},
};

static const matrix_row *row_of(int32_t matrix) {
    for (size_t i = 0; i < BLITREF_COUNT(matrices); i++)
        if (matrices[i].matrix == matrix)
            return &matrices[i];
    return matrices;
}

const char *blitref_matrix_name(int32_t matrix) {
    return row_of(matrix)->name;
}

static double plane_gain(blitref_color_coding coding, int plane) {
    return coding.full_range ? 1 : (plane ? 224 : 219) / 255.0;
}

static double plane_zero(blitref_color_coding coding, int plane) {
    return plane ? 128 : coding.full_range ? 0 : 16;
}

blitref_color_transform blitref_to_ycbcr(blitref_color_coding coding) {
    const double r = row_of(coding.matrix)->red, b = row_of(coding.matrix)->blue, g = 1 - r - b;
    const double ycbcr[3][3] = {
        {r, g, b}, {-r / (2 - 2 * b), -g / (2 - 2 * b), 0.5}, {0.5, -g / (2 - 2 * r), -b / (2 - 2 * r)}};
    const double ycgco[3][3] = {{r, g, b}, {-0.25, 0.5, -0.25}, {0.5, 0, -0.5}};
    blitref_color_transform transform;
    for (int plane = 0; plane < 3; plane++) {
        const double *weights = coding.matrix == BLITREF_MATRIX_YCGCO ? ycgco[plane] : ycbcr[plane];
        for (int channel = 0; channel < 3; channel++)
            transform.m[plane][channel] = (float)(weights[channel] * plane_gain(coding, plane));
        transform.m[plane][3] = (float)plane_zero(coding, plane);
    }
    return transform;
}

blitref_color_transform blitref_to_rgb(blitref_color_coding coding) {
    const double r = row_of(coding.matrix)->red, b = row_of(coding.matrix)->blue, g = 1 - r - b;
    const double ycbcr[3][3] = {
        {1, 0, 2 - 2 * r}, {1, -b * (2 - 2 * b) / g, -r * (2 - 2 * r) / g}, {1, 2 - 2 * b, 0}};
    const double ycgco[3][3] = {{1, -1, 1}, {1, 1, 0}, {1, -1, -1}};
    blitref_color_transform transform;
    for (int channel = 0; channel < 3; channel++) {
        const double *weights = coding.matrix == BLITREF_MATRIX_YCGCO ? ycgco[channel] : ycbcr[channel];
        double offset = 0;
        for (int plane = 0; plane < 3; plane++) {
            const double weight = weights[plane] / plane_gain(coding, plane);
            transform.m[channel][plane] = (float)weight;
            offset -= weight * plane_zero(coding, plane);
        }
        transform.m[channel][3] = (float)offset;
    }
    return transform;
}
