/* Textures and their content. */
#include "formats/trace/opengl/context.h"

#include "formats/trace/frame/compressed.h"

/* Names of the default textures are kept apart from the program's. */
static const uint64_t DEFAULT_TEXTURES = (uint64_t)1 << 32;

static void destroy(void *block) {
    blitref_drop(((gl_texture *)block)->image);
}

gl_texture *blitref_gl_texture(gl_context *c, blitref_handles *objects, uint64_t name) {
    gl_texture *texture = blitref_handles_make(blitref_gl_heap(c), objects, name, sizeof *texture, destroy);
    if (texture && !texture->sampler.min_filter)
        *texture = (gl_texture){
            .max_level = 1000, .sampler = BLITREF_GL_DEFAULT_SAMPLER, .swizzle = BLITREF_SAME_CHANNELS};
    return texture;
}

static uint64_t bound_name(const gl_context *c, uint32_t unit, bool rectangle) {
    const uint32_t name = c->state.texture.units[unit].textures[rectangle];
    return name ? name : DEFAULT_TEXTURES + rectangle;
}

gl_texture *blitref_gl_unit_texture(const gl_context *c, uint32_t unit) {
    return blitref_handles_get(&c->shared->textures,
                               bound_name(c, unit % UNITS, unit >= BLITREF_RECTANGLE_UNITS));
}

/* NULL for a target that is not modelled. */
gl_texture *blitref_gl_bound_texture(gl_context *c, uint32_t target) {
    if (target == GL_TEXTURE_2D_MULTISAMPLE)
        return blitref_gl_texture(c, &c->shared->textures, c->multisample_texture);
    if (target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE)
        return NULL;
    return blitref_gl_texture(c, &c->shared->textures,
                              bound_name(c, c->state.texture.active, target == GL_TEXTURE_RECTANGLE));
}

static void bind(gl_context *c, const blitref_call *call) {
    const uint32_t target = blitref_arg_u32(call, 0), name = blitref_arg_u32(call, 1);
    const bool is_new = !blitref_handles_get(&c->shared->textures, name);
    c->multisample_texture = target == GL_TEXTURE_2D_MULTISAMPLE ? name : c->multisample_texture;
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE)
        c->state.texture.units[c->state.texture.active].textures[target == GL_TEXTURE_RECTANGLE] = name;
    gl_texture *texture = name ? blitref_gl_bound_texture(c, target) : NULL;
    if (texture && is_new && target == GL_TEXTURE_RECTANGLE)
        texture->sampler = (gl_sampler){GL_LINEAR, GL_LINEAR, {GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE}};
}

static void delete_textures(gl_context *c, const blitref_call *call) {
    blitref_gl_delete(c, &c->shared->textures, call);
    for (size_t i = 0; i < 2 * UNITS; i++) {
        uint32_t *name = &c->state.texture.units[i / 2].textures[i % 2];
        *name = blitref_handles_get(&c->shared->textures, *name) ? *name : 0;
    }
}

/* Higher units share the last, which no shader that is modelled may then rely on. */
static void choose_unit(gl_context *c, const blitref_call *call) {
    const uint32_t unit = blitref_arg_u32(call, 0) - GL_TEXTURE0;
    c->state.texture.active = unit < UNITS ? unit : UNITS - 1;
}

typedef struct internal_format {
    uint32_t first, last, base;
    uint8_t play; /* a driver may keep so few bits that a level is this far off */
    bool srgb, compresses;
} internal_format;

static internal_format find_format(uint32_t format) {
    static const internal_format formats[] = {
        {1, 1, GL_LUMINANCE},
        {2, 2, GL_LUMINANCE_ALPHA},
        {3, 3, GL_RGB},
        {4, 4, GL_RGBA},
        {GL_RED, GL_RED, GL_RED},
        {GL_RG, GL_RG, GL_RG},
        {GL_ALPHA, GL_ALPHA, GL_ALPHA},
        {GL_RGB, GL_RGB, GL_RGB},
        {GL_RGBA, GL_RGBA, GL_RGBA},
        {GL_BGRA, GL_BGRA, GL_RGBA},
        {GL_BGRA8_EXT, GL_BGRA8_EXT, GL_RGBA},
        {GL_LUMINANCE, GL_LUMINANCE, GL_LUMINANCE},
        {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA},
        {GL_ALPHA4, GL_ALPHA4, GL_ALPHA, 17},
        {GL_ALPHA8, GL_ALPHA16, GL_ALPHA},
        {GL_LUMINANCE4, GL_LUMINANCE4, GL_LUMINANCE, 17},
        {GL_LUMINANCE8, GL_LUMINANCE16, GL_LUMINANCE},
        {GL_LUMINANCE4_ALPHA4, GL_LUMINANCE4_ALPHA4, GL_LUMINANCE_ALPHA, 17},
        {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA},
        {GL_INTENSITY4, GL_INTENSITY4, GL_INTENSITY, 17},
        {GL_INTENSITY, GL_INTENSITY16, GL_INTENSITY},
        {GL_RGB4, GL_RGB4, GL_RGB, 17},
        {GL_RGB5, GL_RGB5, GL_RGB, 9},
        {GL_RGB565, GL_RGB565, GL_RGB, 9},
        {GL_RGB8, GL_RGB16, GL_RGB},
        {GL_RGBA4, GL_RGBA4, GL_RGBA, 17},
        {GL_RGB5_A1, GL_RGB5_A1, GL_RGBA, 9},
        {GL_RGBA8, GL_RGBA16, GL_RGBA},
        {GL_R8, GL_R16, GL_RED},
        {GL_RG8, GL_RG16, GL_RG},
        {GL_R16F, GL_R32F, GL_RED},
        {GL_RG16F, GL_RG32F, GL_RG},
        {GL_RGBA32F, GL_RGBA32F, GL_RGBA},
        {GL_RGB32F, GL_RGB32F, GL_RGB},
        {GL_RGBA16F, GL_RGBA16F, GL_RGBA},
        {GL_RGB16F, GL_RGB16F, GL_RGB},
        {GL_SRGB, GL_SRGB8, GL_RGB, 0, true},
        {GL_SRGB_ALPHA, GL_SRGB8_ALPHA8, GL_RGBA, 0, true},
        {GL_COMPRESSED_RGB, GL_COMPRESSED_RGBA, GL_RGBA, .compresses = true},
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_RGB, .compresses = true},
        {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_RGBA, .compresses = true}};
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++)
        if (format >= formats[i].first && format <= formats[i].last)
            return formats[i];
    return (internal_format){0};
}

/* Texels that a program never writes are taken for zeros, as drivers leave them. */
void blitref_gl_allocate(gl_context *c, gl_texture *texture, uint32_t format, int64_t width, int64_t height) {
    const internal_format found = find_format(format);
    const bool has_alpha =
        found.base == GL_RGBA || found.base == GL_ALPHA || found.base == GL_LUMINANCE_ALPHA;
    const bool exists = width > 0 && height > 0 && width <= BLITREF_MAX_SIDE && height <= BLITREF_MAX_SIDE;
    const bool fits = exists && width * height <= BLITREF_MAX_PIXELS;
    blitref_traced_image *old = texture->image,
                         *image =
                             fits ? blitref_traced_image_create(c->replay, width, height, has_alpha) : NULL;
    const bool keeps_levels =
        old && image && old->width == width && old->height == height && texture->format == format;
    for (size_t level = 1; keeps_levels && level < BLITREF_IMAGE_LEVELS; level++)
        image->levels[level] = blitref_hold(old->levels[level]);
    blitref_replace(&texture->image, image);
    texture->levels = keeps_levels ? texture->levels : 1;
    texture->format = format;
    texture->base_format = found.base;
    texture->srgb = found.srgb;
    texture->doubt = exists && !fits ? "a texture of that size"
                     : found.base    ? NULL
                                     : blitref_replay_text(c->replay, "the texture format 0x%04x", format);
    if (image)
        image->play = found.play;
}

/* Defines a level. False if it is not one that can be written. */
static bool define_level(gl_context *c, gl_texture *texture, int32_t level, uint32_t format,
                         blitref_box box) {
    if (texture && level == 0)
        blitref_gl_allocate(c, texture, format, box.width, box.height);
    if (!texture || level < 0 || level >= BLITREF_IMAGE_LEVELS || blitref_box_empty(box))
        return false;
    const blitref_box wanted =
        texture->image ? blitref_traced_level_box(texture->image, level) : (blitref_box){0};
    if (box.width != wanted.width || box.height != wanted.height) {
        texture->doubt =
            texture->doubt || texture->image ? texture->doubt : "a mipmap that comes before its texture";
        return false;
    }
    texture->levels |= 1U << level;
    return true;
}

static bool holds(const gl_texture *texture, int32_t level, blitref_box box) {
    return texture && texture->image && level >= 0 && level < BLITREF_IMAGE_LEVELS &&
           !blitref_box_empty(box) &&
           blitref_box_contains(blitref_traced_level_box(texture->image, level), box);
}

static void generate(gl_context *c, gl_texture *texture) {
    if (texture && texture->image && !texture->image->generate_mipmaps &&
        blitref_traced_image_edit(c->replay, &texture->image)) {
        texture->image->generate_mipmaps = true;
        texture->levels = UINT32_MAX;
    }
}

static void after_writing(gl_context *c, gl_texture *texture, blitref_doubt doubt) {
    if (texture->generates_mipmaps)
        generate(c, texture);
    if (doubt && blitref_traced_image_edit(c->replay, &texture->image))
        texture->image->doubt = doubt;
}

static blitref_box box_in(const blitref_call *call, bool part, size_t size_at) {
    return (blitref_box){part ? blitref_arg_i32(call, 2) : 0, part ? blitref_arg_i32(call, 3) : 0,
                         blitref_arg_i32(call, size_at), blitref_arg_i32(call, size_at + 1)};
}

static void upload(gl_context *c, const blitref_call *call) {
    gl_texture *texture = blitref_gl_bound_texture(c, blitref_arg_u32(call, 0));
    const bool part = blitref_gl_named(call, "Sub");
    const int32_t level = blitref_arg_i32(call, 1);
    const blitref_box box = box_in(call, part, part ? 4 : 3);
    const blitref_value *pixels = blitref_arg(call, 8);
    if (!(part ? holds(texture, level, box) : define_level(c, texture, level, blitref_arg_u32(call, 2), box)))
        return;
    blitref_doubt doubt = !part && blitref_arg_u32(call, 5) ? "a texture with a border" : NULL;
    const bool given =
        pixels->kind == BLITREF_VALUE_BYTES || blitref_gl_bound_buffer(c, GL_PIXEL_UNPACK_BUFFER);
    if (given && find_format(texture->format).compresses)
        doubt = "a texture that the driver compresses";
    uint8_t *texels =
        given && !doubt && !texture->doubt
            ? blitref_gl_unpack(c, box, blitref_arg_u32(call, 6), blitref_arg_u32(call, 7), pixels, &doubt)
            : NULL;
    for (int64_t i = 0; texels && texture->format == GL_RGB5_A1 && i < blitref_box_area(box); i++)
        doubt = texels[4 * i + 3] % 255 ? "an alpha that the driver may cut to one bit" : doubt;
    blitref_traced_image_take(c->replay, &texture->image, level, box, texels);
    blitref_drop(texels);
    after_writing(c, texture, doubt);
}

static void upload_compressed(gl_context *c, const blitref_call *call) {
    gl_texture *texture = blitref_gl_bound_texture(c, blitref_arg_u32(call, 0));
    const bool part = blitref_gl_named(call, "Sub");
    const int32_t level = blitref_arg_i32(call, 1);
    const blitref_box box = box_in(call, part, part ? 4 : 3);
    const blitref_value *data = blitref_arg(call, call->count - 1);
    if (!(part ? holds(texture, level, box)
               : define_level(c, texture, level, blitref_arg_u32(call, 2), box)) ||
        texture->doubt)
        return;
    const int32_t kind = texture->format == GL_COMPRESSED_RGBA_S3TC_DXT5_EXT   ? 5
                         : texture->format == GL_COMPRESSED_RGBA_S3TC_DXT3_EXT ? 3
                                                                               : 1;
    after_writing(c, texture,
                  blitref_traced_image_write_dxt(c->replay, &texture->image, level, box, kind,
                                                 data->kind == BLITREF_VALUE_BYTES ? data->bytes : NULL,
                                                 data->count));
}

static void copy_from_target(gl_context *c, const blitref_call *call) {
    gl_texture *texture = blitref_gl_bound_texture(c, blitref_arg_u32(call, 0));
    const gl_texture *from = blitref_gl_read_target(c);
    const bool part = blitref_gl_named(call, "Sub");
    const size_t at = part ? 4 : 3;
    const int32_t level = blitref_arg_i32(call, 1);
    const blitref_box box = box_in(call, part, at + 2);
    blitref_traced_image *source = from && level == 0 ? blitref_hold(from->image) : NULL;
    if (part ? holds(texture, level, box) : define_level(c, texture, level, blitref_arg_u32(call, 2), box)) {
        const blitref_source_rect rect = {(int16_t)blitref_arg_i32(call, at),
                                          (int16_t)blitref_arg_i32(call, at + 1), box.width, box.height};
        blitref_target_copy(c->replay, &texture->image,
                            &(blitref_copy){source, rect, box, BLITREF_EVERYWHERE});
        after_writing(c, texture, source ? NULL : "a copy from that buffer");
    }
    blitref_drop(source);
}

static void allocate_levels(gl_context *c, const blitref_call *call) {
    gl_texture *texture = blitref_gl_bound_texture(c, blitref_arg_u32(call, 0));
    if (!texture)
        return;
    blitref_gl_allocate(c, texture, blitref_arg_u32(call, 2), blitref_arg_i32(call, 3),
                        blitref_arg_i32(call, 4));
    texture->multisampled = blitref_gl_named(call, "Multisample");
    texture->levels = UINT32_MAX;
    texture->stored_levels = blitref_arg_u32(call, 1);
}

static void generate_mipmaps(gl_context *c, const blitref_call *call) {
    generate(c, blitref_gl_bound_texture(c, blitref_arg_u32(call, 0)));
}

const gl_function blitref_gl_texture_functions[] = {
    {"glBindTexture", bind},
    {"glDeleteTextures", delete_textures, UNLISTED},
    {"glActiveTexture", choose_unit},
    {"glTexImage2D glTexSubImage2D", upload},
    {"glCompressedTexImage2D glCompressedTexSubImage2D", upload_compressed},
    {"glCopyTexImage2D glCopyTexSubImage2D", copy_from_target},
    {"glTexStorage2D glTexStorage2DMultisample glTexImage2DMultisample", allocate_levels, UNLISTED},
    {"glGenerateMipmap", generate_mipmaps, UNLISTED},
    {"glTexParameter glTexParameterI", blitref_gl_texture_parameter, TYPED},
    {"glSamplerParameter glSamplerParameterI glBindSampler glDeleteSamplers", blitref_gl_sampler_call,
     TYPED | UNLISTED},
    {0}};
