/* Pixels in memory: images (the caller's), pictures (decoded files) and textures (ready to draw). */
#ifndef BLITREF_PICTURE_H
#define BLITREF_PICTURE_H

#include "base.h"

/* The order of a pixel's bytes in memory. */
typedef enum blitref_pixel_format {
    BLITREF_RGBA,
    BLITREF_BGRA, /* Direct3D's A8R8G8B8 and X8R8G8B8 */
    BLITREF_RGB,
} blitref_pixel_format;

/* A view of pixels that someone else owns. They need no alignment. */
typedef struct blitref_image {
    uint8_t *pixels; /* the top-left pixel */
    int32_t width, height;
    ptrdiff_t stride; /* bytes from a row to the next; 0: packed; negative: stored bottom-up */
    blitref_pixel_format format;
} blitref_image;

/* Allocates a packed image of zeros, to be released with blitref_image_free. */
BLITREF_API blitref_status blitref_image_create(int32_t width, int32_t height, blitref_pixel_format format,
                                                blitref_image *image, blitref_error *err);
BLITREF_API void blitref_image_free(blitref_image *image);

/* Copies between two images of one size and any formats. Alpha that `from` lacks is 255. */
BLITREF_API blitref_status blitref_image_copy(const blitref_image *to, const blitref_image *from,
                                              blitref_error *err);

/* How a Direct3D surface stores a texel (blitref/direct3d.h). */
typedef struct blitref_texel_format {
    uint32_t bits;       /* of the whole texel */
    uint32_t index_bits; /* the lowest bits, which index a palette; 0: true colour */
    uint32_t masks[4];   /* red, green, blue and alpha; 0 for one that is not stored */
} blitref_texel_format;

/* What saving a picture in its file's format may have done to it. */
typedef enum blitref_storage {
    BLITREF_STORED_EXACT,
    BLITREF_STORED_PALETTE, /* GIF: cut to 256 colours */
    BLITREF_STORED_LOSSY,   /* JPEG and lossy WebP */
} blitref_storage;

/* What a PNG's iCCP or gAMA chunk says that its colours mean. Drawing never applies it; a check can allow an
 * engine to. */
typedef struct blitref_color_profile {
    bool present;           /* false: there is none, or it is sRGB's */
    uint16_t light[3][256]; /* of each stored level of red, green and blue; 65535 is all */
    float to_srgb[3][3];    /* each row gives the light of one of sRGB's primaries from those three */
} blitref_color_profile;

/* An image together with what its file said beyond the colours. */
typedef struct blitref_picture {
    blitref_image image; /* from blitref_picture_load: packed, straight RGBA */
    uint8_t *indices;    /* NULL, or the palette index of each pixel, in packed rows */
    int32_t palette_size;
    blitref_color palette[256];
    struct blitref_spectrum *lossy; /* NULL, or what a JPEG file stored, for blitref_verify */
    /* These five are for a Direct3D surface, and zero in other pictures. */
    uint32_t *raw; /* each texel as stored, in packed rows */
    blitref_texel_format texel_format;
    bool palette_alpha; /* the palette is declared to have alpha, even if every entry is opaque */
    bool raw_palette;   /* `fourth_bytes` holds each entry's fourth byte, alpha or not */
    uint8_t fourth_bytes[256];
    blitref_color_profile profile;
    blitref_storage storage;
} blitref_picture;

/* Releases a picture that the library filled, and zeroes it. */
BLITREF_API void blitref_picture_free(blitref_picture *picture);

typedef enum blitref_key_kind {
    BLITREF_KEY_NONE,
    BLITREF_KEY_INDEX, /* texels with this palette index; another index of the same colour is drawn */
    BLITREF_KEY_COLOR, /* texels with this 0xRRGGBB, whatever their alpha */
    BLITREF_KEY_RAW,   /* texels stored as this value; without `raw`, as 0xAARRGGBB, or 0xRRGGBB if all are
                          opaque */
} blitref_key_kind;

typedef struct blitref_color_key {
    blitref_key_kind kind;
    uint32_t value;
    uint32_t ignored; /* bits of a raw texel that are not compared */
} blitref_color_key;

/* What a bilinear sample finds beyond a texture's edge. */
typedef enum blitref_border {
    BLITREF_BORDER_CLAMP,
    BLITREF_BORDER_WRAP,
} blitref_border;

typedef struct blitref_texture_desc {
    const blitref_picture *picture; /* of any pixel format; only `image` need be set */
    blitref_box rect;               /* the part of an atlas; all zeros: the whole picture */
    blitref_color_key key;
    blitref_border border;
    /* Mipmaps, from level 1 on. Each is half the last, rounded down and at least 1. They have no key;
     * generated ones take keyed texels as clear. */
    const blitref_image *mipmaps;
    int32_t mipmap_count;
    bool generate_mipmaps; /* makes those that are not given, down to 1x1 */
    /* Both or neither, of the picture's size: on a correct GPU each texel may be anything between the two.
     * They change no drawn byte, only what a check allows. */
    const blitref_image *low, *high;
} blitref_texture_desc;

/* An unchanging copy of a picture's texels. Key membership is a bit of its own, apart from alpha. */
typedef struct blitref_texture blitref_texture;

BLITREF_API blitref_status blitref_texture_create(const blitref_texture_desc *desc, blitref_texture **texture,
                                                  blitref_error *err);
BLITREF_API void blitref_texture_free(blitref_texture *texture);

/* A desc that makes the same texture again, but for `low` and `high`. Its picture is already cut to `rect`,
 * keeps its indices, and lives as long as `texture`. */
BLITREF_API blitref_texture_desc blitref_texture_describe(const blitref_texture *texture);

#endif
