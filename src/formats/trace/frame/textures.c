#include "formats/trace/frame/textures.h"

#include "base/array.h"
#include "base/image.h"
#include "base/wide.h"
#include "formats/trace/frame/pixel_shader.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/shader/form.h"

/* What stands in for unknown pixels. Those that differ between the last two are the unknown ones. */
typedef enum stand_in { AS_UNKNOWN, AS_BLACK, AS_WHITE } stand_in;

/* A block. */
struct blitref_image_view {
    struct blitref_image_view *next;
    blitref_swizzle swizzle;
    stand_in unknowns;
    blitref_texture *texture;
};

static void destroy_view(void *block) {
    struct blitref_image_view *view = block;
    blitref_texture_free(view->texture);
    blitref_drop(view->next);
}

/* Each channel of a word becomes the bits of `masks` from its place in `shifts`, or else those of `ones`. */
BLITREF_WIDE void move_channels(const uint32_t *from, uint32_t *restrict to, size_t count,
                                const uint32_t *restrict shifts, const uint32_t *restrict masks,
                                uint32_t ones) {
    for (size_t i = 0; i < count; i++)
        to[i] = (from[i] >> shifts[0] & masks[0]) | (from[i] >> shifts[1] & masks[1]) << 8 |
                (from[i] >> shifts[2] & masks[2]) << 16 | (from[i] >> shifts[3] & masks[3]) << 24 | ones;
}

/* A block with the texels of `from` (NULL: zeros) in another order, each moved by `shift`. */
static uint8_t *rearranged(blitref_replay *replay, const uint8_t *from, blitref_box box, bool has_alpha,
                           blitref_swizzle swizzle, int32_t shift) {
    const size_t count = (size_t)blitref_box_area(box);
    uint8_t *zeros = from ? NULL : blitref_block(&replay->heap, 4 * count, NULL);
    uint8_t *to = from || zeros ? blitref_block(&replay->heap, 4 * count, NULL) : NULL;
    uint32_t shifts[4], masks[4], ones = 0;
    for (size_t c = 0; c < 4; c++) {
        const uint32_t channel = swizzle.from[c] == 3 && !has_alpha ? BLITREF_SWIZZLE_ONE : swizzle.from[c];
        shifts[c] = 8 * (channel % 4);
        masks[c] = channel < 4 ? 255 : 0;
        ones |= channel == BLITREF_SWIZZLE_ONE ? 255U << 8 * c : 0;
    }
    if (to)
        move_channels((const uint32_t *)(from ? from : zeros), (uint32_t *)to, count, shifts, masks, ones);
    for (size_t at = 0; to && from && shift && at < 4 * count; at++)
        to[at] = masks[at % 4] ? (uint8_t)blitref_clamp(to[at] + shift, 0, 255) : to[at];
    blitref_drop(zeros);
    return to;
}

static void make_from_texels(blitref_replay *replay, blitref_traced_image *image,
                             struct blitref_image_view *view) {
    enum { LOW = BLITREF_IMAGE_LEVELS, HIGH };
    blitref_image planes[HIGH + 1] = {0};
    const bool same = memcmp(view->swizzle.from, BLITREF_SAME_CHANNELS.from, 4) == 0;
    int32_t count = 0;
    for (; count < BLITREF_IMAGE_LEVELS && (count == 0 || (image->levels[count] && !image->generate_mipmaps));
         count++) {
        const blitref_box box = blitref_traced_level_box(image, count);
        uint8_t *level = image->levels[count];
        const bool as_it_is =
            same && level &&
            (image->has_alpha || (count == 0 && blitref_traced_texels_are_opaque(image, box)));
        planes[count] =
            (blitref_image){as_it_is ? blitref_hold(level)
                                     : rearranged(replay, level, box, image->has_alpha, view->swizzle, 0),
                            box.width, box.height};
    }
    for (size_t side = LOW; image->play && side <= HIGH; side++) {
        planes[side] = planes[0];
        planes[side].pixels =
            rearranged(replay, image->levels[0], blitref_image_box(&planes[0]), image->has_alpha,
                       view->swizzle, side == LOW ? -image->play : image->play);
    }
    const blitref_texture_desc desc = {.picture = &(blitref_picture){planes[0]},
                                       .mipmaps = planes + 1,
                                       .mipmap_count = count - 1,
                                       .generate_mipmaps = image->generate_mipmaps,
                                       .low = image->play ? &planes[LOW] : NULL,
                                       .high = image->play ? &planes[HIGH] : NULL};
    if (!blitref_heap_failed(&replay->heap))
        blitref_texture_create(&desc, &view->texture, &replay->heap.error);
    for (size_t i = 0; i <= HIGH; i++)
        blitref_drop(planes[i].pixels);
}

static void fill_list(blitref_replay *replay, blitref_traced_image *image, stand_in unknowns,
                      blitref_draw_list *list);

static void make_from_draws(blitref_replay *replay, blitref_traced_image *image,
                            struct blitref_image_view *view) {
    blitref_draw_list list = {0};
    fill_list(replay, image, view->unknowns, &list);
    const blitref_pass_options options = {replay->engine, image->generate_mipmaps,
                                          view->unknowns == AS_UNKNOWN && !replay->unchecked};
    if (!blitref_heap_failed(&replay->heap))
        blitref_draw_pass(&list, &options, &view->texture, &replay->heap.error);
    blitref_draw_list_free(&list);
}

static const blitref_texture *texture_of(blitref_replay *replay, blitref_traced_image *image,
                                         blitref_swizzle swizzle, stand_in unknowns) {
    if (image->ready)
        return image->ready;
    unknowns = image->doubtful ? unknowns : AS_UNKNOWN;
    struct blitref_image_view *view = image->views;
    while (view && (view->unknowns != unknowns || memcmp(view->swizzle.from, swizzle.from, 4) != 0))
        view = view->next;
    if (view)
        return view->texture;
    const uint64_t planes = image->drawn || image->play ? 3 : 1;
    view = blitref_block(&replay->heap, sizeof *view, destroy_view);
    if (view &&
        blitref_block_charge(&replay->heap, view,
                             planes * sizeof(blitref_color) * (uint64_t)(image->width * image->height))) {
        *view = (struct blitref_image_view){NULL, swizzle, unknowns};
        if (image->drawn)
            make_from_draws(replay, image, view);
        else
            make_from_texels(replay, image, view);
    }
    if (!view || !view->texture) {
        blitref_drop(view);
        return NULL;
    }
    view->next = image->views;
    image->views = view;
    return view->texture;
}

/* The texture of an image, for as long as the image stays as it is. NULL on failure. */
static const blitref_texture *traced_texture(blitref_replay *replay, blitref_traced_image *image) {
    return texture_of(replay, image, BLITREF_SAME_CHANNELS, AS_UNKNOWN);
}

static blitref_quad quad_of(blitref_replay *replay, const blitref_traced_draw *draw, stand_in unknowns) {
    blitref_quad quad = draw->quad;
    blitref_pixel_shader *shader = blitref_pixel_shader_of(draw);
    bool unknown = draw->doubt || (draw->image && draw->image->doubt);
    for (size_t i = 0; shader && i < shader->binding_count; i++) {
        blitref_traced_image *image = shader->bindings[i].image;
        if (!shader->textures[i])
            shader->textures[i] = traced_texture(replay, image);
        unknown |= unknowns &&
                   (image->doubt ||
                    (image->doubtful && blitref_traced_image_unknown(replay, image, BLITREF_EVERYWHERE)));
    }
    if (draw->image)
        quad.texture = texture_of(replay, draw->image, draw->swizzle, unknowns);
    if (unknown && unknowns) {
        quad.texture = NULL;
        quad.shader = NULL;
        quad.shaded = false;
        quad.color = unknowns == AS_WHITE ? BLITREF_WHITE : (blitref_color){0};
        quad.state = (blitref_state){.blend = BLITREF_NO_BLEND};
    }
    return quad;
}

static void fill_list(blitref_replay *replay, blitref_traced_image *image, stand_in unknowns,
                      blitref_draw_list *list) {
    list->count = 0;
    list->quads = list->capacity ? list->quads : NULL;
    list->width = image->width;
    list->height = image->height;
    list->background = image->background;
    list->rounded_background = image->rounded_background;
    list->target_alpha = image->has_alpha;
    list->bits = image->bits;
    list->arithmetic = replay->rules.arithmetic;
    if (BLITREF_RESERVE(list->quads, list->capacity, image->count + 1, blitref_heap_error(&replay->heap)) !=
        BLITREF_OK)
        return;
    bool tests_depth = false;
    for (size_t i = 0; i < image->count; i++) {
        const blitref_compare test = image->draws[i].quad.state.depth_test;
        tests_depth |= test && test != BLITREF_COMPARE_ALWAYS;
    }
    for (size_t i = 0; i < image->count && !blitref_heap_failed(&replay->heap); i++) {
        blitref_quad quad = quad_of(replay, &image->draws[i], unknowns);
        if (!tests_depth) {
            quad.state.depth_test = BLITREF_COMPARE_OFF;
            quad.state.depth_write = false;
            quad.z = 0;
        }
        if (tests_depth || quad.state.unwritten != BLITREF_ALL_CHANNELS)
            list->quads[list->count++] = quad;
    }
}

void blitref_traced_image_list(blitref_replay *replay, blitref_traced_image *image, blitref_draw_list *list) {
    fill_list(replay, image, AS_UNKNOWN, list);
}

static void draw_with(blitref_replay *replay, blitref_traced_image *image, stand_in unknowns, blitref_box box,
                      blitref_image *pixels) {
    blitref_draw_list list = {0};
    blitref_image_create(box.width, box.height, BLITREF_RGBA, pixels, blitref_heap_error(&replay->heap));
    fill_list(replay, image, unknowns, &list);
    if (!blitref_heap_failed(&replay->heap))
        blitref_draw(&list, pixels, &(blitref_draw_options){replay->engine, box.x, box.y},
                     &replay->heap.error);
    blitref_draw_list_free(&list);
}

int64_t blitref_traced_image_unknown(blitref_replay *replay, blitref_traced_image *image, blitref_box box) {
    box = blitref_box_intersect(box, blitref_traced_level_box(image, 0));
    if (!image->doubtful || blitref_box_empty(box))
        return 0;
    blitref_image black = {0}, white = {0};
    draw_with(replay, image, AS_BLACK, box, &black);
    draw_with(replay, image, AS_WHITE, box, &white);
    int64_t unknown = 0;
    for (int64_t i = 0; !blitref_heap_failed(&replay->heap) && i < blitref_box_area(box); i++)
        unknown += memcmp(black.pixels + 4 * i, white.pixels + 4 * i, 4) != 0;
    blitref_image_free(&black);
    blitref_image_free(&white);
    return unknown;
}

blitref_traced_image *blitref_traced_image_snapshot(blitref_replay *replay, blitref_traced_image *image) {
    const blitref_box box = blitref_traced_level_box(image, 0);
    blitref_image black = {0}, white = {0};
    draw_with(replay, image, AS_BLACK, box, &black);
    draw_with(replay, image, AS_WHITE, box, &white);
    blitref_traced_image *snapshot = blitref_heap_failed(&replay->heap)
                                         ? NULL
                                         : blitref_traced_image_create(replay, box.width, box.height, true);
    for (int64_t i = 0; snapshot && i < blitref_box_area(box); i++)
        black.pixels[4 * i + 3] = memcmp(black.pixels + 4 * i, white.pixels + 4 * i, 3) == 0 ? 255 : 0;
    blitref_traced_image_write(replay, &snapshot, 0, box, black.pixels);
    blitref_image_free(&black);
    blitref_image_free(&white);
    return snapshot;
}

blitref_doubt blitref_traced_draw_doubt(const blitref_traced_draw *draw, uint64_t *call) {
    *call = draw->quad.call;
    blitref_doubt doubt = draw->doubt;
    const blitref_traced_image *image;
    for (size_t i = 0; !doubt && (image = blitref_sampled_by(draw, i)); i++) {
        doubt = image->doubt;
        for (size_t k = 0; !doubt && image->doubtful && k < image->count; k++)
            doubt = blitref_traced_draw_doubt(&image->draws[k], call);
    }
    return doubt;
}

void blitref_traced_image_flatten(blitref_replay *replay, blitref_traced_image *image) {
    const bool unknown = blitref_traced_image_unknown(replay, image, BLITREF_EVERYWHERE) > 0;
    blitref_doubt doubt = NULL;
    for (size_t i = 0; unknown && !doubt && i < image->count; i++)
        doubt = blitref_traced_draw_doubt(&image->draws[i], &(uint64_t){0});
    const blitref_texture *texture = traced_texture(replay, image);
    for (struct blitref_image_view *view = image->views; texture && view; view = view->next) {
        if (view->texture != texture)
            continue;
        image->ready = view->texture;
        view->texture = NULL;
        image->doubt = doubt ? doubt : image->doubt;
        blitref_traced_image_drop_draws(image);
    }
}
