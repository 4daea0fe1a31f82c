/* How a unit's texture is sampled. */
#include "formats/trace/opengl/context.h"

#include "formats/trace/shader/form.h"

#include <math.h>

enum { ZERO = BLITREF_SWIZZLE_ZERO, ONE = BLITREF_SWIZZLE_ONE };

/* DEFAULT for a value that is none, which is an error and changes nothing. */
static blitref_wrap_mode wrap_of(uint32_t wrap) {
    return wrap == GL_REPEAT            ? BLITREF_WRAP_REPEAT
           : wrap == GL_CLAMP_TO_EDGE   ? BLITREF_WRAP_CLAMP
           : wrap == GL_MIRRORED_REPEAT ? BLITREF_WRAP_MIRROR
           : wrap == GL_CLAMP_TO_BORDER ? BLITREF_WRAP_BORDER
           : wrap == GL_CLAMP           ? BLITREF_WRAP_LEGACY_CLAMP
                                        : BLITREF_WRAP_DEFAULT;
}

static void set_parameter(gl_sampler *sampler, const blitref_call *call) {
    double values[4] = {0};
    blitref_arg_numbers(call, 2, values, 4);
    const uint32_t name = blitref_arg_u32(call, 1), value = blitref_arg_u32(call, 2);
    const bool plain = value == GL_NEAREST || value == GL_LINEAR;
    if (name == GL_TEXTURE_MIN_FILTER &&
        (plain || (value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR)))
        sampler->min_filter = value;
    else if (name == GL_TEXTURE_MAG_FILTER && plain)
        sampler->mag_filter = value;
    else if ((name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T) &&
             (wrap_of(value) || value == GL_MIRROR_CLAMP_TO_EDGE))
        sampler->wrap[name == GL_TEXTURE_WRAP_T] = value;
    else if (name == GL_TEXTURE_BORDER_COLOR)
        sampler->border = blitref_color_of(values);
    else if (name == GL_TEXTURE_LOD_BIAS)
        sampler->lod_bias = values[0];
    else if (name == GL_TEXTURE_MAX_ANISOTROPY)
        sampler->anisotropy = values[0];
    else if (name == GL_TEXTURE_SRGB_DECODE_EXT)
        sampler->skips_decoding = value == GL_SKIP_DECODE_EXT;
    else if (name == GL_TEXTURE_MIN_LOD || name == GL_TEXTURE_MAX_LOD)
        sampler->limits_lod |= name == GL_TEXTURE_MIN_LOD ? values[0] > 0 : values[0] < BLITREF_IMAGE_LEVELS;
}

void blitref_gl_texture_parameter(gl_context *c, const blitref_call *call) {
    gl_texture *texture = blitref_gl_bound_texture(c, blitref_arg_u32(call, 0));
    const uint32_t name = blitref_arg_u32(call, 1), value = blitref_arg_u32(call, 2);
    if (!texture)
        return;
    set_parameter(&texture->sampler, call);
    texture->base_level = name == GL_TEXTURE_BASE_LEVEL ? value : texture->base_level;
    texture->max_level = name == GL_TEXTURE_MAX_LEVEL ? value : texture->max_level;
    texture->generates_mipmaps = name == GL_GENERATE_MIPMAP ? value != 0 : texture->generates_mipmaps;
    for (uint32_t i = 0; i < 4; i++) {
        const bool all = name == GL_TEXTURE_SWIZZLE_RGBA;
        const int64_t from = all ? blitref_integer(blitref_item(blitref_arg(call, 2), i)) : value;
        if (all || name == GL_TEXTURE_SWIZZLE_R + i)
            texture->swizzle.from[i] = (uint8_t)(from >= GL_RED && from <= GL_ALPHA ? from - GL_RED
                                                 : from == GL_ZERO                  ? ZERO
                                                                                    : ONE);
    }
}

void blitref_gl_sampler_call(gl_context *c, const blitref_call *call) {
    if (blitref_gl_named(call, "Delete")) {
        blitref_gl_delete(c, &c->shared->samplers, call);
        return;
    }
    const bool binds = blitref_gl_named(call, "Bind");
    const uint32_t name = blitref_arg_u32(call, binds);
    gl_sampler *sampler =
        name ? blitref_handles_make(blitref_gl_heap(c), &c->shared->samplers, name, sizeof *sampler, NULL)
             : NULL;
    if (sampler && !sampler->min_filter)
        *sampler = BLITREF_GL_DEFAULT_SAMPLER;
    if (binds && blitref_arg_u32(call, 0) < UNITS)
        c->state.texture.units[blitref_arg_u32(call, 0)].sampler = name;
    else if (sampler && !binds)
        set_parameter(sampler, call);
}

/* The texture's own swizzle, after that of its base format. */
static blitref_swizzle swizzle_of(const gl_texture *texture) {
    static const struct {
        uint32_t format;
        uint8_t from[4];
    } formats[] = {{GL_ALPHA, {ZERO, ZERO, ZERO, 3}},  {GL_LUMINANCE, {0, 0, 0, ONE}},
                   {GL_LUMINANCE_ALPHA, {0, 0, 0, 3}}, {GL_INTENSITY, {0, 0, 0, 0}},
                   {GL_RED, {0, ZERO, ZERO, ONE}},     {GL_RG, {0, 1, ZERO, ONE}}};
    blitref_swizzle swizzle = texture->swizzle;
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++)
        for (size_t c = 0; formats[i].format == texture->base_format && c < 4; c++)
            swizzle.from[c] = swizzle.from[c] < 4 ? formats[i].from[swizzle.from[c]] : swizzle.from[c];
    return swizzle;
}

/* The last level that mipmapping reads. */
static uint32_t last_level(const gl_texture *texture) {
    uint32_t last = 0;
    while (last < texture->max_level && last + 1 != texture->stored_levels &&
           (texture->image->width | texture->image->height) >> (last + 1))
        last++;
    return last;
}

void blitref_gl_bind_unit(const gl_context *c, uint32_t unit, blitref_binding *binding) {
    const gl_texture *texture = blitref_gl_unit_texture(c, unit);
    const gl_unit *state = &c->state.texture.units[unit % UNITS];
    binding->doubt = texture ? texture->doubt : NULL;
    if (!texture || !texture->image)
        return;
    const gl_sampler *sampler = blitref_handles_get(&c->shared->samplers, state->sampler);
    sampler = sampler ? sampler : &texture->sampler;
    const uint32_t last = sampler->min_filter > GL_LINEAR ? last_level(texture) : 0,
                   needed = (2U << last) - 1;
    if ((texture->levels & needed) != needed && !texture->base_level)
        return;
    const blitref_filter shrinking =
        sampler->min_filter & 1 ? BLITREF_FILTER_BILINEAR : BLITREF_FILTER_NEAREST;
    binding->image = texture->image;
    binding->swizzle = swizzle_of(texture);
    binding->filter = sampler->mag_filter == GL_LINEAR ? BLITREF_FILTER_BILINEAR : BLITREF_FILTER_NEAREST;
    binding->sampler =
        (blitref_sampler_state){wrap_of(sampler->wrap[0]),
                                wrap_of(sampler->wrap[1]),
                                sampler->border,
                                shrinking == binding->filter ? BLITREF_FILTER_DEFAULT : shrinking,
                                !last                                             ? BLITREF_MIP_NONE
                                : sampler->min_filter >= GL_NEAREST_MIPMAP_LINEAR ? BLITREF_MIP_LINEAR
                                                                                  : BLITREF_MIP_NEAREST,
                                (float)fmin(fmax(sampler->lod_bias + state->lod_bias, -16), 16)};
    binding->sampler.border_color.a = texture->image->has_alpha ? sampler->border.a : 255;
    binding->srgb = texture->srgb && !sampler->skips_decoding;
    binding->sampler.anisotropy = (int32_t)fmin(fmax(ceil(sampler->anisotropy), 0), 16);
    if (!binding->doubt && (texture->base_level || (last && sampler->limits_lod)))
        binding->doubt = "a limit on the level of detail";
    if (!binding->doubt && (!binding->sampler.wrap_u || !binding->sampler.wrap_v))
        binding->doubt = "a texture that is mirrored once";
}
