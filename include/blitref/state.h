/* The pipeline state of one quad. A fragment passes, in order: the sampler and the colour key, two
 * texture stages, the alpha test, the depth test, the blender. Enums carry Direct3D's own numbers. */
#ifndef BLITREF_STATE_H
#define BLITREF_STATE_H

#include "base.h"

typedef enum blitref_filter {
    BLITREF_FILTER_DEFAULT, /* nearest for a texture with a key, else bilinear */
    BLITREF_FILTER_NEAREST,
    BLITREF_FILTER_BILINEAR,
} blitref_filter;

/* What lies beyond a texture's edge, along one axis. */
typedef enum blitref_wrap_mode {
    BLITREF_WRAP_DEFAULT, /* the position is clamped, and the texture's own `border` serves the filter */
    BLITREF_WRAP_CLAMP,
    BLITREF_WRAP_REPEAT,
    BLITREF_WRAP_MIRROR,
    BLITREF_WRAP_BORDER,       /* `border_color` */
    BLITREF_WRAP_LEGACY_CLAMP, /* GL_CLAMP: the position is clamped, and the filter finds `border_color` */
} blitref_wrap_mode;

typedef enum blitref_mip_filter {
    BLITREF_MIP_NONE,
    BLITREF_MIP_NEAREST,
    BLITREF_MIP_LINEAR,
} blitref_mip_filter;

/* The rest of the sampler, beside the state's `filter`. */
typedef struct blitref_sampler_state {
    blitref_wrap_mode wrap_u, wrap_v;
    blitref_color border_color;
    blitref_filter min_filter; /* where the texture is shrunk; DEFAULT: the same as `filter` */
    blitref_mip_filter mip_filter;
    float lod_bias; /* added to the level of detail; from -16 to 16 */
    /* Above 1, a correct GPU may filter over a texel more each way. The reference draws as without it. */
    int32_t anisotropy;
} blitref_sampler_state;

/* Which values are sRGB and are worked on in linear light. All three: "blending in linear light".
 * Stages other than the default ones then work on bytes of light, which is coarse in the dark. */
typedef struct blitref_srgb {
    bool texture; /* texels are decoded before they are filtered */
    bool color;   /* the vertex colour is decoded, after it is interpolated */
    bool target;  /* the canvas is decoded for the blender, and the result encoded */
} blitref_srgb;

/* Bits of a state's `unwritten`. */
enum {
    BLITREF_CHANNEL_RED = 1,
    BLITREF_CHANNEL_GREEN = 2,
    BLITREF_CHANNEL_BLUE = 4,
    BLITREF_CHANNEL_ALPHA = 8
};

/* What a texel that matches the texture's key does. */
typedef enum blitref_keying {
    BLITREF_KEYING_DROP, /* no colour and no depth; under the bilinear filter, as ZERO */
    BLITREF_KEYING_ZERO, /* alpha 0 with its own colour */
    BLITREF_KEYING_IGNORE,
} blitref_keying;

typedef enum blitref_stage_op {
    BLITREF_STAGE_DEFAULT, /* stage 0: texel times vertex colour, alpha too; stage 1: disabled */
    BLITREF_STAGE_DISABLE = 1,
    BLITREF_STAGE_SELECT_ARG1,
    BLITREF_STAGE_SELECT_ARG2,
    BLITREF_STAGE_MODULATE,
    BLITREF_STAGE_MODULATE_2X,
    BLITREF_STAGE_MODULATE_4X,
    BLITREF_STAGE_ADD,
    BLITREF_STAGE_ADD_SIGNED,
    BLITREF_STAGE_ADD_SIGNED_2X,
    BLITREF_STAGE_SUBTRACT,
    BLITREF_STAGE_ADD_SMOOTH,
    BLITREF_STAGE_BLEND_DIFFUSE_ALPHA,
    BLITREF_STAGE_BLEND_TEXTURE_ALPHA,
    BLITREF_STAGE_BLEND_FACTOR_ALPHA,
    BLITREF_STAGE_BLEND_TEXTURE_ALPHA_PM,
    BLITREF_STAGE_BLEND_CURRENT_ALPHA,
    BLITREF_STAGE_MODULATE_ALPHA_ADD_COLOR = 18,
    BLITREF_STAGE_MODULATE_COLOR_ADD_ALPHA,
    BLITREF_STAGE_MODULATE_INV_ALPHA_ADD_COLOR,
    BLITREF_STAGE_MODULATE_INV_COLOR_ADD_ALPHA,
    BLITREF_STAGE_DOT_PRODUCT3 = 24,
    BLITREF_STAGE_MULTIPLY_ADD,
    BLITREF_STAGE_LERP,
    /* Not Direct3D's numbers, but its legacy modes: ARG1, or ARG1 times ARG2, where the low bit of the
     * texel's alpha is set, and ARG2 elsewhere. */
    BLITREF_STAGE_DECAL_MASK,
    BLITREF_STAGE_MODULATE_MASK,
} blitref_stage_op;

/* A stage argument is one source, with either modifier or both added. */
enum {
    BLITREF_ARG_DIFFUSE,
    BLITREF_ARG_CURRENT,
    BLITREF_ARG_TEXTURE,
    BLITREF_ARG_TFACTOR,
    BLITREF_ARG_SPECULAR,
    BLITREF_ARG_COMPLEMENT = 0x10,
    BLITREF_ARG_ALPHA_REPLICATE = 0x20,
};

typedef struct blitref_combiner {
    blitref_stage_op op;
    uint8_t args[3]; /* ARG0, ARG1, ARG2 */
} blitref_combiner;

/* Only stage 0 has a texture. A combiner that asks for a texture that is not there passes CURRENT on. */
typedef struct blitref_stage {
    blitref_combiner color, alpha;
} blitref_stage;

/* The incoming value is on the left. */
typedef enum blitref_compare {
    BLITREF_COMPARE_OFF,
    BLITREF_COMPARE_NEVER,
    BLITREF_COMPARE_LESS,
    BLITREF_COMPARE_EQUAL,
    BLITREF_COMPARE_LESS_EQUAL,
    BLITREF_COMPARE_GREATER,
    BLITREF_COMPARE_NOT_EQUAL,
    BLITREF_COMPARE_GREATER_EQUAL,
    BLITREF_COMPARE_ALWAYS,
} blitref_compare;

typedef enum blitref_factor {
    BLITREF_FACTOR_DEFAULT,
    BLITREF_FACTOR_ZERO,
    BLITREF_FACTOR_ONE,
    BLITREF_FACTOR_SRC_COLOR,
    BLITREF_FACTOR_INV_SRC_COLOR,
    BLITREF_FACTOR_SRC_ALPHA,
    BLITREF_FACTOR_INV_SRC_ALPHA,
    BLITREF_FACTOR_DEST_ALPHA,
    BLITREF_FACTOR_INV_DEST_ALPHA,
    BLITREF_FACTOR_DEST_COLOR,
    BLITREF_FACTOR_INV_DEST_COLOR,
    BLITREF_FACTOR_SRC_ALPHA_SAT,
    BLITREF_FACTOR_BOTH_SRC_ALPHA,     /* as the source factor, sets both: SRC_ALPHA, INV_SRC_ALPHA */
    BLITREF_FACTOR_BOTH_INV_SRC_ALPHA, /* likewise: INV_SRC_ALPHA, SRC_ALPHA */
    BLITREF_FACTOR_CONSTANT,
    BLITREF_FACTOR_INV_CONSTANT,
    BLITREF_FACTOR_CONSTANT_ALPHA, /* these two are the Xbox 360's alone */
    BLITREF_FACTOR_INV_CONSTANT_ALPHA,
} blitref_factor;

typedef enum blitref_blend_op {
    BLITREF_OP_DEFAULT, /* ADD */
    BLITREF_OP_ADD,
    BLITREF_OP_SUBTRACT, /* source minus destination */
    BLITREF_OP_REV_SUBTRACT,
    BLITREF_OP_MIN, /* MIN and MAX take no factors */
    BLITREF_OP_MAX,
} blitref_blend_op;

typedef struct blitref_equation {
    blitref_factor source, destination;
    blitref_blend_op op;
} blitref_equation;

/* With no colour factors this is `over`. With no alpha factors, alpha uses the colour's equation. */
typedef struct blitref_blend {
    blitref_equation color, alpha;
    bool premultiply;       /* the shader multiplies colour by alpha before the blender */
    blitref_color constant; /* for the CONSTANT factors */
} blitref_blend;

/* All zeros: texel times vertex colour, blended `over`, with no test. */
typedef struct blitref_state {
    blitref_filter filter;
    blitref_keying keying;
    blitref_stage stages[2];
    blitref_color texture_factor, specular;
    blitref_compare alpha_test, depth_test;
    uint8_t alpha_reference;
    bool depth_write; /* has an effect only with a depth test, which may be ALWAYS */
    blitref_blend blend;
    blitref_sampler_state sampler;
    blitref_srgb srgb;
    uint8_t unwritten; /* the channels that keep their value: the complement of a colour write mask */
} blitref_state;

/* (sc * sa + dc * (255 - sa)) / 255: the Xbox 360 blend word 0x07010701 behind a premultiplying shader. */
BLITREF_API blitref_blend blitref_blend_over(void);

/* min(255, dc + sc * sa / 255): the word 0x01010101 behind a premultiplying shader. */
BLITREF_API blitref_blend blitref_blend_add(void);

/* Decodes an Xbox 360 RB_BLENDCONTROL word. `premultiply` is set for the two words above and no other.
 * The six unused bits do not count. A field with no known meaning is BLITREF_ERR_ARGUMENT. */
BLITREF_API blitref_status blitref_blend_from_word(uint32_t word, blitref_blend *blend, blitref_error *err);

typedef enum blitref_blend_kind {
    BLITREF_BLEND_OVER,
    BLITREF_BLEND_ADD,
    BLITREF_BLEND_OTHER,
} blitref_blend_kind;

/* What a blend does to colour, however it is spelt: SRC_ALPHA, INV_SRC_ALPHA is `over` too. */
BLITREF_API blitref_blend_kind blitref_blend_classify(const blitref_blend *blend);

#endif
