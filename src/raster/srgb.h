/* Linear light, which needs more than a byte: the darkest step of sRGB is a thirteenth of a level. */
#ifndef BLITREF_RASTER_SRGB_H
#define BLITREF_RASTER_SRGB_H

#include "blitref/state.h"

/* A sum of two products of these fits 31 bits. */
enum { BLITREF_LIGHT_A_LEVEL = 128, BLITREF_LIGHT_ONE = 255 * BLITREF_LIGHT_A_LEVEL };

/* The light of each sRGB byte. The last two entries are spare, since vectors read ahead. */
extern const uint16_t blitref_srgb_light[258];

static inline bool blitref_uses_srgb(const blitref_state *state) {
    return state->srgb.texture || state->srgb.color || state->srgb.target;
}

/* The sRGB byte whose light is nearest. */
uint8_t blitref_srgb_encode(int32_t light);

/* The same from a table. Steps of sRGB are over 8 apart, so each 8 values of light hold at most one. */
typedef struct blitref_srgb_encoder {
    int32_t
        cells[BLITREF_LIGHT_ONE / 8 + 2]; /* the byte is (cells[light / 8] + light % 8) / 8; one is spare */
} blitref_srgb_encoder;

void blitref_srgb_encoder_fill(blitref_srgb_encoder *encoder);

/* With `srgb` the colour goes through the curve. Alpha never does. */
void blitref_to_light(blitref_color color, bool srgb, int32_t light[4]);

/* Rounds to bytes, with no curve. */
static inline blitref_color blitref_light_bytes(const int32_t light[4]) {
    uint8_t bytes[4];
    for (size_t i = 0; i < 4; i++)
        bytes[i] = (uint8_t)((uint32_t)(light[i] + BLITREF_LIGHT_A_LEVEL / 2) / BLITREF_LIGHT_A_LEVEL);
    return (blitref_color){bytes[0], bytes[1], bytes[2], bytes[3]};
}

#endif
