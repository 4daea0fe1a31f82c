/* Sprites to textures: the palette and the key are resolved at load, as most ports do. */
#include "port.h"

#include <stdlib.h>
#include <string.h>

static uint32_t rgb_of(blitref_color color) {
    return (uint32_t)(color.r << 16 | color.g << 8 | color.b);
}

static blitref_color look_up(const blitref_picture *picture, uint8_t index, const port_mistake *palette) {
    const blitref_color c = picture->palette[index];
    if (!palette)
        return c;
    if (port_says(palette, "swapped"))
        return (blitref_color){c.b, c.g, c.r, c.a};
    if (port_says(palette, "opaque"))
        return (blitref_color){c.r, c.g, c.b, 255};
    if (port_says(palette, "6-bit"))
        return (blitref_color){c.r >> 2, c.g >> 2, c.b >> 2, c.a};
    return picture->palette[(uint8_t)(index + (int)palette->amounts[0])];
}

static blitref_color texel_at(const blitref_texture_desc *texture, int32_t x, int32_t y,
                              const port_faults *faults) {
    const blitref_picture *picture = texture->picture;
    const blitref_image *image = &picture->image;
    blitref_color texel;
    memcpy(&texel, image->pixels + y * (image->stride ? image->stride : 4 * image->width) + 4 * x, 4);
    bool keyed = texture->key.kind == BLITREF_KEY_COLOR && rgb_of(texel) == texture->key.value;
    if (picture->indices) {
        const uint8_t index = picture->indices[y * image->width + x];
        if (texture->key.kind == BLITREF_KEY_INDEX)
            keyed = faults->of[CAUSE_KEY_BY_COLOR]
                        ? rgb_of(texel) == rgb_of(picture->palette[texture->key.value])
                        : index == texture->key.value;
        texel = look_up(picture, index, faults->of[CAUSE_PALETTE]);
    }
    if (keyed && !faults->of[CAUSE_KEY_IGNORED])
        texel.a = 0;
    if (port_says(faults->of[CAUSE_ALPHA_128], "texture"))
        texel.a = texel.a >= 128 ? 255 : (uint8_t)(texel.a * 255 / 128);
    return texel;
}

static GLuint upload(const blitref_color *texels, int32_t width, int32_t height, const port_faults *faults) {
    const GLint wrap = faults->of[CAUSE_WRAP] ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    glTexImage2D(GL_TEXTURE_2D, 0, faults->of[CAUSE_LINEAR_LIGHT] ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height,
                 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return name;
}

GLuint port_texture_create(const blitref_sprite_desc *sprite, const port_faults *faults) {
    if (!sprite)
        return upload(&(blitref_color){255, 255, 255, 255}, 1, 1, faults);
    const blitref_image *image = &sprite->texture.picture->image;
    const blitref_box rect =
        sprite->texture.rect.width ? sprite->texture.rect : (blitref_box){0, 0, image->width, image->height};
    blitref_color *texels = port_allocate((size_t)rect.width * (size_t)rect.height, sizeof *texels);
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t x = 0; x < rect.width; x++)
            texels[y * rect.width + x] = texel_at(&sprite->texture, rect.x + x, rect.y + y, faults);
    const GLuint name = upload(texels, rect.width, rect.height, faults);
    free(texels);
    return name;
}
