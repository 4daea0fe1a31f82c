#include "peer.h"

#include "base/image.h"
#include "raster/texture.h"

#include <math.h>
#include <stdlib.h>

void bench_require(blitref_status status, const blitref_error *err) {
    if (status == BLITREF_OK)
        return;
    fprintf(stderr, "%s\n", err->message);
    exit(2);
}

blitref_image bench_texels(const blitref_quad *quad, bool premultiply) {
    const blitref_plane *plane =
        quad->texture->members ? &quad->texture->keyed.plane : &quad->texture->plain.plane;
    blitref_image image;
    blitref_error err;
    bench_require(blitref_image_create(plane->width, plane->height, BLITREF_BGRA, &image, &err), &err);
    for (int32_t y = 0; y < plane->height; y++) {
        for (int32_t x = 0; x < plane->width; x++) {
            const blitref_color c = plane->origin[y * plane->stride + x];
            const int32_t a = premultiply ? c.a : 255;
            blitref_pixel_write(blitref_image_at(&image, x, y), BLITREF_BGRA,
                                (blitref_color){(uint8_t)(c.r * a / 255), (uint8_t)(c.g * a / 255),
                                                (uint8_t)(c.b * a / 255), c.a});
        }
    }
    return image;
}

bool bench_is_one_to_one(const blitref_quad *quad) {
    const blitref_transform *m = &quad->transform;
    return m->xx == 1 && m->yy == 1 && m->xy == 0 && m->yx == 0 && m->x == floor(m->x) && m->y == floor(m->y);
}
