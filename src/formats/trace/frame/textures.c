#include "formats/trace/frame/textures.h"

#include "base/array.h"
#include "base/image.h"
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

/* A block with the texels of `from` (NULL: zeros) in another order, each moved by `shift`. */
static uint8_t *rearranged(blitref_replay *replay, const uint8_t *from, blitref_box box, bool has_alpha,
                           blitref_swizzle swizzle, int32_t shift) {
    const size_t size = (size_t)blitref_box_area(box) * sizeof(blitref_color);
    uint8_t *to = blitref_block(&replay->heap, size, NULL), texel[] = {0, 0, 0, has_alpha ? 0 : 255, 0, 255};
    for (size_t at = 0; to && at < size; at += 4) {
        for (size_t c = 0; from && c < 3U + has_alpha; c++)
            texel[c] = (uint8_t)blitref_clamp(from[at + c] + shift, 0, 255);
        for (size_t c = 0; c < 4; c++)
            to[at + c] = texel[swizzle.from[c]];
    }
    return to;
}

static void make_from_texels(blitref_replay *replay, const blitref_traced_image *image,
                             struct blitref_image_view *view) {
    enum { LOW = BLITREF_IMAGE_LEVELS, HIGH };
    blitref_image planes[HIGH + 1] = {0};
    const bool same = image->has_alpha && memcmp(view->swizzle.from, BLITREF_SAME_CHANNELS.from, 4) == 0;
    int32_t count = 0;
    for (; count < BLITREF_IMAGE_LEVELS && (count == 0 || (image->levels[count] && !image->generate_mipmaps));
         count++) {
        const blitref_box box = blitref_traced_level_box(image, count);
        uint8_t *level = image->levels[count];
        planes[count] = (blitref_image){
            same && level ? blitref_hold(level)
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

const blitref_texture *blitref_traced_texture(blitref_replay *replay, blitref_traced_image *image,
                                              blitref_swizzle swizzle) {
    return texture_of(replay, image, swizzle, AS_UNKNOWN);
}

static blitref_quad quad_of(blitref_replay *replay, const blitref_traced_draw *draw, stand_in unknowns) {
    blitref_quad quad = draw->quad;
    blitref_pixel_shader *shader = blitref_pixel_shader_of(draw);
    bool unknown = draw->doubt || (draw->image && draw->image->doubt);
    for (size_t i = 0; shader && i < shader->binding_count; i++) {
        blitref_traced_image *image = shader->bindings[i].image;
        if (!shader->textures[i])
            shader->textures[i] = blitref_traced_texture(replay, image, BLITREF_SAME_CHANNELS);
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

const blitref_traced_draw *blitref_traced_image_first_doubt(const blitref_traced_image *image) {
    for (size_t i = 0; image->doubtful && i < image->count; i++) {
        const blitref_traced_draw *draw = &image->draws[i];
        if (draw->doubt || (draw->image && draw->image->doubt))
            return draw;
        if (draw->image && draw->image->doubtful)
            return blitref_traced_image_first_doubt(draw->image);
    }
    return NULL;
}

void blitref_traced_image_flatten(blitref_replay *replay, blitref_traced_image *image) {
    const bool unknown = blitref_traced_image_unknown(replay, image, BLITREF_EVERYWHERE) > 0;
    const blitref_traced_draw *first = blitref_traced_image_first_doubt(image);
    const blitref_texture *texture = blitref_traced_texture(replay, image, BLITREF_SAME_CHANNELS);
    for (struct blitref_image_view *view = image->views; texture && view; view = view->next) {
        if (view->texture != texture)
            continue;
        image->ready = view->texture;
        view->texture = NULL;
        if (unknown)
            image->doubt = first && first->doubt ? first->doubt : "an earlier draw into a texture";
        blitref_traced_image_drop_draws(image);
    }
}
