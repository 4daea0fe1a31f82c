/* The sampler and the colour key. States are resolved. */
#ifndef BLITREF_RASTER_SAMPLE_H
#define BLITREF_RASTER_SAMPLE_H

#include "raster/piece.h"

enum {
    BLITREF_LOD_STEPS = 256, /* a level of detail is counted in these parts of a level */
    BLITREF_LOG_BEND = 89,   /* log2(1 + f) is about f + f * (1 - f) * this / 256 */
};

/* The level of detail can change a sample. */
static inline bool blitref_uses_lod(const blitref_quad *quad) {
    const blitref_sampler_state *sampler = &quad->state.sampler;
    return (sampler->min_filter && sampler->min_filter != quad->state.filter) ||
           (sampler->mip_filter && quad->texture->mipmap_count);
}

/* The base-2 logarithm of a value above 0, in BLITREF_LOD_STEPS. */
static inline int32_t blitref_log2(uint64_t value) {
    const int32_t zeros = __builtin_clzll(value), fraction = (int32_t)(value << zeros >> 55) & 255;
    return (63 - zeros) * BLITREF_LOD_STEPS + fraction +
           (fraction * (256 - fraction) * BLITREF_LOG_BEND >> 16);
}

static inline int32_t blitref_lod_bias(const blitref_sampler_state *sampler) {
    return (int32_t)(sampler->lod_bias * BLITREF_LOD_STEPS);
}

/* The logarithm of the longer of the two steps that a pixel makes in the texture, with the bias. */
int32_t blitref_ramps_lod(const blitref_sampler_state *sampler, const blitref_ramp *u, const blitref_ramp *v);

/* What a level of detail comes to. */
typedef struct blitref_detail {
    bool nearest;
    int32_t level;
    int32_t next_share; /* of the level after it, in BLITREF_LOD_STEPS */
} blitref_detail;

blitref_detail blitref_detail_at(const blitref_texture *texture, const blitref_state *state, int32_t lod);

/* The texel that stands at `coordinate`, which may be any; -1 for the border colour. */
int32_t blitref_wrap_texel(int64_t coordinate, int32_t size, blitref_wrap_mode wrap, blitref_border border);

/* The texel, in BLITREF_LIGHT_ONE. */
void blitref_sample_light(const blitref_texture *texture, const blitref_state *state,
                          const blitref_interpolated *at, int32_t light[4]);

/* The same, and sets the fragment's u, v, lod, index, is_key and texel. */
void blitref_sample(const blitref_texture *texture, const blitref_state *state,
                    const blitref_interpolated *at, blitref_fragment *fragment, int32_t light[4]);

#endif
