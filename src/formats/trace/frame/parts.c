#include "formats/trace/frame/parts.h"

#include "base/box.h"
#include "formats/trace/frame/target.h"

#include <math.h>
#include <string.h>

enum {
    MARGIN = 3,              /* texels: past the filter and its play */
    FEWEST_TEXELS = 1 << 16, /* a smaller texture is cheap to copy */
    MOST_TEXELS = 1 << 24,   /* a larger one is dear even once */
    LEAST_SAVING = 16,
};

static blitref_traced_image *cut(blitref_replay *replay, blitref_traced_image *image, blitref_box box) {
    blitref_traced_image *part = blitref_traced_image_create(replay, box.width, box.height, image->has_alpha);
    const size_t row = (size_t)box.width * sizeof(blitref_color);
    if (!part || !blitref_block_own(&replay->heap, &part->levels[0], row * (size_t)box.height))
        return part;
    for (int32_t y = 0; y < box.height; y++)
        memcpy(part->levels[0] + (size_t)y * row,
               (const blitref_color *)image->levels[0] + (size_t)(box.y + y) * (size_t)image->width + box.x,
               row);
    part->name = blitref_traced_image_name(image);
    part->play = image->play;
    part->whole = (blitref_box){-box.x, -box.y, image->width, image->height};
    return part;
}

blitref_traced_image *blitref_traced_image_part(blitref_replay *replay, blitref_traced_image *image,
                                                const blitref_sampler_state *sampler,
                                                blitref_vertex *vertices, size_t count) {
    const blitref_box whole = blitref_traced_level_box(image, 0);
    if (blitref_box_area(whole) < (image->patched ? FEWEST_TEXELS : MOST_TEXELS) || !image->levels[0] ||
        image->drawn || image->ready || sampler->mip_filter)
        return image;
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        left = fmin(left, vertices[i].u - MARGIN);
        right = fmax(right, vertices[i].u + MARGIN);
        top = fmin(top, vertices[i].v - MARGIN);
        bottom = fmax(bottom, vertices[i].v + MARGIN);
    }
    const bool wraps = (sampler->wrap_u == BLITREF_WRAP_REPEAT || sampler->wrap_u == BLITREF_WRAP_MIRROR ||
                        sampler->wrap_v == BLITREF_WRAP_REPEAT || sampler->wrap_v == BLITREF_WRAP_MIRROR) &&
                       (left < 0 || top < 0 || right > whole.width || bottom > whole.height);
    const blitref_box box = blitref_box_intersect(blitref_box_on_canvas(left, top, right, bottom), whole);
    if (wraps || blitref_box_empty(box) || blitref_box_area(box) > blitref_box_area(whole) / LEAST_SAVING)
        return image;
    for (size_t i = 0; i < count; i++) {
        vertices[i].u -= box.x;
        vertices[i].v -= box.y;
    }
    const uint64_t key =
        (uint64_t)box.x << 48 | (uint64_t)box.y << 32 | (uint64_t)box.width << 16 | (uint64_t)box.height;
    blitref_traced_image *part = blitref_handles_get(&image->parts, key);
    return part ? part : blitref_handles_put(&replay->heap, &image->parts, key, cut(replay, image, box));
}
