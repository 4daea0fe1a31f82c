#include "formats/trace/frame/image.h"

#include "base/image.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/frame/textures.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void blitref_traced_image_drop_draws(blitref_traced_image *image) {
    for (size_t i = 0; i < image->count; i++) {
        blitref_drop(image->draws[i].image);
        blitref_drop(image->draws[i].parts);
    }
    blitref_replace(&image->draws, NULL);
    image->count = 0;
    image->nesting = 0;
    image->doubtful = false;
}

static void destroy(void *block) {
    blitref_traced_image *image = block;
    blitref_traced_image_drop_draws(image);
    for (size_t level = 0; level < BLITREF_IMAGE_LEVELS; level++)
        blitref_drop(image->levels[level]);
    blitref_texture_free(image->ready);
    blitref_drop(image->views);
    blitref_handles_free(&image->parts);
}

blitref_traced_image *blitref_traced_image_create(blitref_replay *replay, int64_t width, int64_t height,
                                                  bool has_alpha) {
    if (blitref_size_check(width, height, "texture or window", blitref_heap_error(&replay->heap)) !=
        BLITREF_OK)
        return NULL;
    blitref_traced_image *image = blitref_block(&replay->heap, sizeof *image, destroy);
    if (image)
        *image = (blitref_traced_image){(int32_t)width, (int32_t)height, has_alpha,
                                        .depths.unknown = BLITREF_EVERYWHERE};
    return image;
}

static blitref_traced_image *duplicate(blitref_replay *replay, blitref_traced_image *old) {
    blitref_traced_image *image = blitref_block(&replay->heap, sizeof *image, destroy);
    blitref_traced_draw *draws = blitref_block(&replay->heap, old->count * sizeof *draws, NULL);
    if (!image || !draws) {
        blitref_drop(image);
        blitref_drop(draws);
        return NULL;
    }
    *image = *old;
    image->draws = draws;
    image->ready = NULL;
    image->views = NULL;
    image->parts = (blitref_handles){0};
    for (size_t level = 0; level < BLITREF_IMAGE_LEVELS; level++)
        blitref_hold(image->levels[level]);
    for (size_t i = 0; i < old->count; i++) {
        draws[i] = old->draws[i];
        blitref_hold(draws[i].image);
        blitref_hold(draws[i].parts);
    }
    return image;
}

blitref_traced_image *blitref_traced_image_edit(blitref_replay *replay, blitref_traced_image **slot) {
    if (*slot && (*slot)->ready)
        return blitref_target_restart(replay, slot);
    if (*slot && blitref_block_is_shared(*slot))
        blitref_replace(slot, duplicate(replay, *slot));
    if (*slot) {
        blitref_replace(&(*slot)->views, NULL);
        blitref_handles_free(&(*slot)->parts);
        (*slot)->opaque = (blitref_box){0};
    }
    return *slot;
}

blitref_box blitref_traced_level_box(const blitref_traced_image *image, int32_t level) {
    return (blitref_box){0, 0, blitref_max(image->width >> level, 1), blitref_max(image->height >> level, 1)};
}

static void write_by_drawing(blitref_replay *replay, blitref_traced_image **slot, blitref_box box,
                             const uint8_t *texels) {
    blitref_traced_image *part = blitref_traced_image_create(replay, box.width, box.height, true);
    blitref_traced_image_write(replay, &part, 0, (blitref_box){0, 0, box.width, box.height}, texels);
    blitref_target_copy(
        replay, slot, &(blitref_copy){part, {0, 0, box.width, box.height}, box, .clip = BLITREF_EVERYWHERE});
    blitref_drop(part);
}

/* `block` is NULL, or the block that `texels` is. */
static void store(blitref_replay *replay, blitref_traced_image **slot, int32_t level, blitref_box box,
                  const uint8_t *texels, uint8_t *block) {
    blitref_traced_image *image = blitref_traced_image_edit(replay, slot);
    if (!image)
        return;
    const blitref_box whole = blitref_traced_level_box(image, level);
    if (image->sampled && !blitref_box_contains(box, whole))
        blitref_traced_image_name(image);
    if (level == 0 && blitref_box_contains(box, whole)) {
        blitref_traced_image_drop_draws(image);
        blitref_replace(&image->levels[0], NULL);
        image->drawn = false;
        image->doubt = NULL;
        image->name = 0;
        image->sampled = false;
    }
    image->patched = image->name != 0;
    if (level == 0 && image->drawn) {
        write_by_drawing(replay, slot, box, texels);
        return;
    }
    if (block && blitref_box_contains(box, whole)) {
        blitref_replace(&image->levels[level], blitref_hold(block));
        return;
    }
    const size_t row = (size_t)box.width * sizeof(blitref_color);
    if (!blitref_block_own(&replay->heap, &image->levels[level],
                           (uint64_t)blitref_box_area(whole) * sizeof(blitref_color)))
        return;
    const blitref_image to = {image->levels[level], whole.width, whole.height};
    for (int32_t y = 0; y < box.height; y++)
        memcpy(blitref_image_at(&to, box.x, box.y + y), texels + (size_t)y * row, row);
}

void blitref_traced_image_write(blitref_replay *replay, blitref_traced_image **slot, int32_t level,
                                blitref_box box, const uint8_t *texels) {
    store(replay, slot, level, box, texels, NULL);
}

void blitref_traced_image_take(blitref_replay *replay, blitref_traced_image **slot, int32_t level,
                               blitref_box box, uint8_t *texels) {
    if (texels)
        store(replay, slot, level, box, texels, texels);
}

bool blitref_traced_texels_are_opaque(blitref_traced_image *image, blitref_box box) {
    if (blitref_box_contains(image->opaque, box))
        return true;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const blitref_color *row = (const blitref_color *)image->levels[0] + (size_t)y * (size_t)image->width;
        uint8_t all = 255;
        for (int32_t x = box.x; x < box.x + box.width; x++)
            all &= row[x].a;
        if (all != 255)
            return false;
    }
    image->opaque = blitref_box_area(box) > blitref_box_area(image->opaque) ? box : image->opaque;
    return true;
}

uint32_t blitref_traced_image_name(blitref_traced_image *image) {
    if (!image->name) {
        const uint8_t *texels = image->drawn ? NULL : image->levels[0];
        const uint64_t size = (uint64_t)image->width << 32 | (uint32_t)image->height;
        image->name =
            (uint32_t)(texels ? XXH64(texels, sizeof(blitref_color) * (size_t)(image->width * image->height),
                                      size)
                              : XXH64(&size, sizeof size, 0)) |
            1U << 31;
    }
    return image->name;
}
