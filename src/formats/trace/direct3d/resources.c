/* Surfaces and textures: raw texels, and the images that are made of them. */
#include "formats/trace/direct3d/device.h"

#include "base/image.h"
#include "formats/trace/frame/compressed.h"
#include "scene/direct3d/texels.h"

static void destroy(void *block) {
    d3d_resource *resource = block;
    for (size_t i = 0; i < BLITREF_IMAGE_LEVELS; i++)
        blitref_drop(resource->levels[i]);
    blitref_drop(resource->image);
    blitref_drop(resource->image_palette);
}

/* `format` is a D3DFORMAT. */
static void set_format(d3d_resource *resource, uint32_t format) {
    enum { DXT = 0x545844, L8 = 50 };
    static const blitref_texel_format formats[] = {[20] = {24, 0, {0xff0000, 0xff00, 0xff}},
                                                   {32, 0, {0xff0000, 0xff00, 0xff, 0xff000000}},
                                                   {32, 0, {0xff0000, 0xff00, 0xff}},
                                                   {16, 0, {0xf800, 0x7e0, 0x1f}},
                                                   {16, 0, {0x7c00, 0x3e0, 0x1f}},
                                                   {16, 0, {0x7c00, 0x3e0, 0x1f, 0x8000}},
                                                   {16, 0, {0xf00, 0xf0, 0xf, 0xf000}},
                                                   [28] = {8, 0, {0, 0, 0, 0xff}},
                                                   [30] = {16, 0, {0xf00, 0xf0, 0xf}},
                                                   [32] = {32, 0, {0xff, 0xff00, 0xff0000, 0xff000000}},
                                                   {32, 0, {0xff, 0xff00, 0xff0000}},
                                                   [40] = {16, 8, {0, 0, 0, 0xff00}},
                                                   {8, 8},
                                                   [L8] = {8, 0, {0xff, 0xff, 0xff}},
                                                   {16, 0, {0xff, 0xff, 0xff, 0xff00}},
                                                   {8, 0, {0xf, 0xf, 0xf, 0xf0}}};
    const uint32_t digit = (format >> 24) - '0';
    resource->format = format < BLITREF_COUNT(formats) ? formats[format] : (blitref_texel_format){0};
    resource->dxt = (format & 0xffffff) == DXT && digit >= 1 && digit <= 5 ? (int32_t)(digit | 1) : 0;
}

/* A buffer has no size. NULL on failure. */
d3d_resource *blitref_d3d_new_resource(blitref_d3d *d, int64_t width, int64_t height, uint32_t format) {
    if ((width || height) &&
        blitref_size_check(width, height, "surface", blitref_heap_error(&d->replay->heap)) != BLITREF_OK)
        return NULL;
    d3d_resource *resource = blitref_block(&d->replay->heap, sizeof *resource, destroy);
    if (resource) {
        *resource = (d3d_resource){(int32_t)width, (int32_t)height, 1};
        set_format(resource, format);
    }
    return resource;
}

blitref_box blitref_d3d_level_box(const d3d_resource *resource, int32_t level) {
    return (blitref_box){0, 0, blitref_max(resource->width >> level, 1),
                         blitref_max(resource->height >> level, 1)};
}

/* Empty for what is no surface. */
blitref_box blitref_d3d_whole(const d3d_object *surface) {
    return surface && surface->resource && surface->resource->width
               ? blitref_d3d_level_box(surface->resource, surface->level)
               : (blitref_box){0};
}

/* Of a row of texels or, for DXT, of blocks. */
size_t blitref_d3d_row_bytes(const d3d_resource *resource, int32_t width) {
    return resource->dxt ? (size_t)(width + 3) / 4 * (resource->dxt == 1 ? 8 : 16)
                         : ((size_t)width * resource->format.bits + 7) / 8;
}

static size_t level_bytes(const d3d_resource *resource, int32_t level) {
    const blitref_box box = blitref_d3d_level_box(resource, level);
    return blitref_d3d_row_bytes(resource, box.width) * (size_t)blitref_d3d_rows(resource, box.height);
}

/* The level's texels, to be changed. NULL on failure. */
uint8_t *blitref_d3d_edit(blitref_d3d *d, d3d_resource *resource, int32_t level) {
    if (!resource->drawn)
        blitref_replace(&resource->image, NULL);
    return blitref_block_own(&d->replay->heap, &resource->levels[level], level_bytes(resource, level))
               ? resource->levels[level]
               : NULL;
}

/* All that it holds becomes unknown, until it is written again. */
void blitref_d3d_forget(d3d_resource *resource, blitref_doubt doubt) {
    blitref_replace(&resource->image, NULL);
    resource->drawn = false;
    resource->doubt = doubt;
}

static bool is_in_contract(const blitref_texel_format *format) {
    const uint32_t *masks = format->masks;
    return format->index_bits || (masks[0] && masks[0] != masks[1]);
}

/* Luminance and alpha alone, which the contract does not have. */
static void write_plain(blitref_replay *replay, const d3d_resource *resource, const blitref_texels *texels,
                        blitref_box box, int32_t level, blitref_traced_image **image) {
    blitref_color *colors =
        blitref_block(&replay->heap, (uint64_t)blitref_box_area(box) * sizeof *colors, NULL);
    const blitref_channels channels = blitref_texel_channels(&resource->format);
    const size_t bytes = resource->format.bits / 8;
    for (size_t i = 0; colors && i < (size_t)blitref_box_area(box); i++) {
        uint32_t raw = 0;
        memcpy(&raw, texels->bytes + i / (size_t)box.width * texels->pitch + i % (size_t)box.width * bytes,
               bytes);
        colors[i] = blitref_channels_unpack(&channels, raw);
    }
    if (colors)
        blitref_traced_image_write(replay, image, level, box, (const uint8_t *)colors);
    blitref_drop(colors);
}

static blitref_doubt write_by_contract(blitref_d3d *d, d3d_resource *resource, const blitref_texels *texels,
                                       blitref_box box, int32_t level, blitref_traced_image **image) {
    blitref_scene_desc rules = d->replay->rules;
    rules.api = d->api;
    blitref_picture picture = {0};
    blitref_texture *texture = NULL;
    blitref_error error = {0};
    const bool keyed = resource->key.kind && level == 0 && !resource->drawn;
    blitref_d3d_facts facts;
    if (blitref_picture_from_texels(texels, &picture, &error) == BLITREF_OK &&
        blitref_d3d_texture_create(
            &rules, &(blitref_texture_desc){&picture, .key = keyed ? resource->key : (blitref_color_key){0}},
            &texture, &facts, &error) == BLITREF_OK) {
        blitref_image_convert(&picture.image, &blitref_texture_describe(texture).picture->image);
        blitref_traced_image_write(d->replay, image, level, box, picture.image.pixels);
        resource->facts = level == 0 ? facts : resource->facts;
    }
    bool known = true;
    for (int64_t i = 0; picture.indices && resource->image_palette && i < blitref_box_area(box); i++)
        known &= resource->image_palette->known[picture.indices[i]];
    blitref_picture_free(&picture);
    if (keyed && *image &&
        blitref_block_charge(&d->replay->heap, *image, 16 * (uint64_t)blitref_box_area(box)))
        (*image)->ready = texture;
    else
        blitref_texture_free(texture);
    if (error.status == BLITREF_ERR_MEMORY)
        (void)blitref_fail_memory(blitref_heap_error(&d->replay->heap));
    return error.status != BLITREF_OK ? "a texel format or a key that the contract lacks"
           : known                    ? NULL
                                      : "a palette entry that the trace does not hold";
}

/* Puts a part of a level's texels into the resource's image. */
static blitref_doubt write_level(blitref_d3d *d, d3d_resource *resource, int32_t level, blitref_box box) {
    const d3d_palette *palette = resource->image_palette;
    const size_t pitch = blitref_d3d_row_bytes(resource, blitref_d3d_level_box(resource, level).width);
    if (resource->dxt)
        return blitref_traced_image_write_dxt(d->replay, &resource->image, level, box, resource->dxt,
                                              resource->levels[level],
                                              blitref_block_size(resource->levels[level]));
    if (!resource->format.bits || !resource->levels[level] || (resource->format.index_bits && !palette))
        return resource->format.bits ? "a palette that the trace does not hold" : "a surface in that format";
    const blitref_texels texels = {resource->levels[level] + (size_t)box.y * pitch +
                                       blitref_d3d_row_bytes(resource, box.x),
                                   box.width,
                                   box.height,
                                   pitch,
                                   resource->format,
                                   palette ? palette->entries : NULL,
                                   palette ? 1 << resource->format.index_bits : 0,
                                   palette && palette->has_alpha};
    if (is_in_contract(&resource->format))
        return write_by_contract(d, resource, &texels, box, level, &resource->image);
    write_plain(d->replay, resource, &texels, box, level, &resource->image);
    return NULL;
}

static uint8_t bits_in(uint32_t mask) {
    return (uint8_t)(__builtin_popcount(mask) < 8 ? __builtin_popcount(mask) : 0);
}

static void make_image(blitref_d3d *d, d3d_resource *resource) {
    const uint32_t *masks = resource->format.masks;
    const bool has_alpha = masks[BLITREF_ALPHA_MASK] || resource->dxt ||
                           (resource->image_palette && resource->image_palette->has_alpha);
    blitref_replace(&resource->image,
                    blitref_traced_image_create(d->replay, resource->width, resource->height, has_alpha));
    resource->facts = (blitref_d3d_facts){.own_alpha = has_alpha};
    blitref_doubt doubt = resource->doubt;
    /* The first level comes last, since with a key it makes the texture. */
    for (int32_t level = resource->level_count; !doubt && resource->image && level-- > 0;) {
        if (!resource->levels[level] &&
            !blitref_block_own(&d->replay->heap, &resource->levels[level], level_bytes(resource, level)))
            return;
        doubt = write_level(d, resource, level, blitref_d3d_level_box(resource, level));
    }
    if (!resource->image)
        return;
    resource->image->doubt = doubt;
    resource->image->generate_mipmaps = resource->generates_mipmaps;
    resource->image->bits =
        (blitref_color){bits_in(masks[0]), bits_in(masks[1]), bits_in(masks[2]), bits_in(masks[3])};
}

/* Borrowed; NULL for what is no surface, or on failure. */
blitref_traced_image *blitref_d3d_image(blitref_d3d *d, const d3d_object *object) {
    d3d_resource *resource = object ? object->resource : NULL;
    if (!resource || !resource->width)
        return NULL;
    d3d_palette *palette = !resource->format.index_bits ? NULL
                           : object->palette
                               ? object->palette->entries
                               : blitref_handles_get(&d->palettes, blitref_d3d_number(d, AT_PALETTE));
    if (!resource->image || (!resource->drawn && palette != resource->image_palette)) {
        blitref_replace(&resource->image_palette, blitref_hold(palette));
        make_image(d, resource);
    }
    return resource->image;
}

/* Where the draws into a surface go. NULL if they cannot be followed, and the surface is then unknown. */
blitref_traced_image **blitref_d3d_draw_into(blitref_d3d *d, const d3d_object *object) {
    d3d_resource *resource = object ? object->resource : NULL;
    if (resource &&
        (object->level || resource->format.index_bits || !resource->format.bits || resource->key.kind)) {
        blitref_d3d_forget(resource, "a draw into a mipmap, or into a surface with a key or in that format,");
        return NULL;
    }
    if (!blitref_d3d_image(d, object))
        return NULL;
    resource->drawn = true;
    resource->doubt = NULL;
    return &resource->image;
}

/* After texels were written into `box` of the first level. */
void blitref_d3d_show_written(blitref_d3d *d, d3d_resource *resource, blitref_box box) {
    if (blitref_box_contains(box, blitref_d3d_level_box(resource, 0)))
        blitref_d3d_forget(resource, NULL);
    const blitref_doubt doubt = resource->drawn && !resource->dxt ? write_level(d, resource, 0, box) : NULL;
    if (doubt)
        blitref_target_doubt(d->replay, &resource->image, box, doubt);
}

void blitref_d3d_present(blitref_d3d *d, const d3d_object *surface) {
    blitref_traced_image *image = blitref_hold(blitref_d3d_image(d, surface));
    const blitref_doubt doubt = d->doubt ? d->doubt
                                : image  ? NULL
                                         : "a surface that the trace does not describe";
    image = image ? image : blitref_traced_image_create(d->replay, 1, 1, false);
    if (doubt)
        blitref_target_doubt(d->replay, &image, BLITREF_EVERYWHERE, doubt);
    blitref_target_present(d->replay, image, false);
    blitref_drop(image);
}
