#include "raster/srgb.h"

#include "base/error.h"
#include "raster/arithmetic.h"

/* IEC 61966-2-1, rounded. It is a table because pow() differs between C libraries. */
const uint16_t blitref_srgb_light[258] = {
    0,     10,    20,    30,    40,    50,    59,    69,    79,    89,    99,    109,   120,   131,   143,
    156,   169,   183,   197,   213,   228,   245,   262,   280,   298,   317,   337,   358,   379,   401,
    424,   447,   471,   496,   522,   549,   576,   604,   633,   662,   693,   724,   756,   789,   822,
    857,   892,   928,   965,   1002,  1041,  1081,  1121,  1162,  1204,  1247,  1291,  1335,  1381,  1428,
    1475,  1523,  1572,  1622,  1673,  1725,  1778,  1832,  1887,  1942,  1999,  2057,  2115,  2175,  2235,
    2297,  2359,  2422,  2487,  2552,  2618,  2686,  2754,  2823,  2894,  2965,  3037,  3111,  3185,  3261,
    3337,  3415,  3493,  3573,  3653,  3735,  3818,  3902,  3987,  4073,  4160,  4248,  4337,  4427,  4518,
    4611,  4704,  4799,  4895,  4992,  5089,  5188,  5289,  5390,  5492,  5596,  5700,  5806,  5913,  6021,
    6130,  6241,  6352,  6465,  6579,  6694,  6810,  6927,  7046,  7165,  7286,  7408,  7531,  7656,  7781,
    7908,  8036,  8165,  8296,  8427,  8560,  8694,  8829,  8965,  9103,  9242,  9382,  9523,  9666,  9810,
    9955,  10101, 10249, 10397, 10547, 10699, 10851, 11005, 11160, 11316, 11474, 11633, 11793, 11954, 12117,
    12281, 12446, 12613, 12781, 12950, 13121, 13292, 13465, 13640, 13815, 13992, 14171, 14350, 14531, 14714,
    14897, 15082, 15268, 15456, 15645, 15835, 16027, 16220, 16414, 16610, 16807, 17005, 17205, 17406, 17609,
    17812, 18018, 18224, 18432, 18642, 18852, 19064, 19278, 19493, 19709, 19927, 20146, 20366, 20588, 20811,
    21036, 21262, 21489, 21718, 21949, 22180, 22413, 22648, 22884, 23121, 23360, 23601, 23842, 24085, 24330,
    24576, 24824, 25072, 25323, 25575, 25828, 26083, 26339, 26597, 26856, 27116, 27378, 27642, 27907, 28173,
    28441, 28711, 28982, 29254, 29528, 29804, 30080, 30359, 30639, 30920, 31203, 31487, 31773, 32061, 32350,
    32640};

uint8_t blitref_srgb_encode(int32_t light) {
    int32_t stored = 0;
    for (int32_t step = 128; step > 0; step /= 2)
        if (2 * light > blitref_srgb_light[stored + step - 1] + blitref_srgb_light[stored + step])
            stored += step;
    return (uint8_t)stored;
}

void blitref_srgb_encoder_fill(blitref_srgb_encoder *encoder) {
    int32_t stored = 0;
    for (int32_t cell = 0; cell < (int32_t)BLITREF_COUNT(encoder->cells); cell++) {
        const int32_t next =
            stored < 255 ? (blitref_srgb_light[stored] + blitref_srgb_light[stored + 1]) / 2 + 1 : INT32_MAX;
        const bool steps = next < 8 * cell + 8;
        encoder->cells[cell] = 8 * stored + (steps ? 8 * cell + 8 - next : 0);
        stored += steps;
    }
}

void blitref_to_light(blitref_color color, bool srgb, int32_t light[4]) {
    for (size_t i = 0; i < 4; i++) {
        const uint8_t stored = blitref_channel(color, i);
        light[i] = srgb && i < 3 ? blitref_srgb_light[stored] : stored * BLITREF_LIGHT_A_LEVEL;
    }
}
