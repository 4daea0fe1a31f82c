#include "formats/trace/frame/target.h"

#include "base/image.h"
#include "formats/trace/frame/hidden.h"
#include "formats/trace/frame/pixel_shader.h"
#include "formats/trace/frame/textures.h"
#include "raster/state.h"
#include "scene/recorded.h"

#include <math.h>
#include <string.h>

enum {
    MOST_NESTED = 16,    /* an image that is sampled deeper than this is drawn at once */
    MOST_CARRIED = 4096, /* draws that a target which is never cleared takes into its next frame */
};

const char blitref_undefined_window[] = "what a window holds before it is cleared or covered";

blitref_box blitref_box_on_canvas(double left, double top, double right, double bottom) {
    return blitref_box_between((int32_t)floor(fmin(fmax(left, 0), BLITREF_MAX_SIDE)),
                               (int32_t)floor(fmin(fmax(top, 0), BLITREF_MAX_SIDE)),
                               (int32_t)ceil(fmax(fmin(right, BLITREF_MAX_SIDE), 0)),
                               (int32_t)ceil(fmax(fmin(bottom, BLITREF_MAX_SIDE), 0)));
}

uint8_t blitref_level_of(double value) {
    return (uint8_t)(value >= 1 ? 255 : value > 0 ? value * 255 + 0.5 : 0);
}

blitref_color blitref_color_of(const double channels[4]) {
    return (blitref_color){blitref_level_of(channels[0]), blitref_level_of(channels[1]),
                           blitref_level_of(channels[2]), blitref_level_of(channels[3])};
}

bool blitref_color_is_rounded(const double channels[4]) {
    bool rounded = false;
    for (size_t i = 0; i < 4; i++)
        rounded |= fabs(channels[i] * 255 - blitref_level_of(channels[i])) > 1.0 / 64;
    return rounded;
}

double blitref_srgb_of(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * (float)pow(linear, 1 / 2.4) - 0.055;
}

static blitref_traced_draw fill(const blitref_replay *replay, blitref_box box, blitref_color color) {
    return (blitref_traced_draw){{.width = box.width,
                                  .height = box.height,
                                  .transform = {1, 0, box.x, 0, 1, box.y},
                                  .color = color,
                                  .state.blend = BLITREF_NO_BLEND,
                                  .call = replay->call},
                                 .swizzle = BLITREF_SAME_CHANNELS};
}

static void count_in(blitref_traced_image *target, const blitref_traced_draw *draw) {
    target->doubtful |= draw->doubt != NULL;
    const blitref_traced_image *image;
    for (size_t i = 0; (image = blitref_sampled_by(draw, i)); i++) {
        target->nesting = blitref_max(target->nesting, image->nesting + 1);
        target->doubtful |= image->doubtful || image->doubt;
    }
}

void blitref_target_recount(blitref_traced_image *target) {
    target->nesting = 0;
    target->doubtful = false;
    for (size_t i = 0; i < target->count; i++)
        count_in(target, &target->draws[i]);
}

static void append(blitref_replay *replay, blitref_traced_image *target, const blitref_traced_draw *draw) {
    if (!blitref_block_own(&replay->heap, &target->draws, (target->count + 1) * sizeof *draw))
        return;
    target->draws[target->count++] = *draw;
    blitref_hold(draw->image);
    blitref_hold(draw->parts);
    blitref_traced_image *image;
    for (size_t i = 0; (image = blitref_sampled_by(draw, i)); i++) {
        if (image->nesting >= MOST_NESTED)
            blitref_traced_image_flatten(replay, image);
        blitref_traced_image_name(image);
    }
    count_in(target, draw);
}

static blitref_traced_draw unknown_draw(const blitref_replay *replay, blitref_box box, blitref_doubt doubt) {
    blitref_traced_draw draw = fill(replay, box, BLITREF_WHITE);
    draw.quad.shader = &blitref_unknown_shader;
    draw.doubt = doubt;
    return draw;
}

/* An image of the same kind with nothing drawn in it. */
static blitref_traced_image *blank_like(blitref_replay *replay, const blitref_traced_image *old) {
    blitref_traced_image *image =
        blitref_traced_image_create(replay, old->width, old->height, old->has_alpha);
    if (image) {
        image->bits = old->bits;
        image->generate_mipmaps = old->generate_mipmaps;
        image->drawn = true;
    }
    return image;
}

blitref_traced_image *blitref_target_restart(blitref_replay *replay, blitref_traced_image **slot) {
    blitref_traced_image *old = *slot, *image = blank_like(replay, old);
    const blitref_box whole = {0, 0, old->width, old->height};
    if (image && (old->doubt || old->drawn || old->ready || old->levels[0])) {
        blitref_traced_draw draw = fill(replay, whole, BLITREF_WHITE);
        draw.image = old;
        draw.quad.state.filter = BLITREF_FILTER_NEAREST;
        draw.quad.state.keying = BLITREF_KEYING_IGNORE;
        draw = old->doubt ? unknown_draw(replay, BLITREF_EVERYWHERE, old->doubt) : draw;
        append(replay, image, &draw);
    }
    blitref_replace(slot, image);
    return image;
}

static blitref_traced_image *open_target(blitref_replay *replay, blitref_traced_image **slot) {
    if (*slot && (!(*slot)->drawn || (*slot)->doubt ||
                  (blitref_block_is_shared(*slot) && (*slot)->count > MOST_CARRIED)))
        return blitref_target_restart(replay, slot);
    return blitref_traced_image_edit(replay, slot);
}

static bool is_whole(double value) {
    return value == floor(value);
}

static bool is_target_alpha(blitref_factor factor) {
    return factor == BLITREF_FACTOR_DEST_ALPHA || factor == BLITREF_FACTOR_INV_DEST_ALPHA ||
           factor == BLITREF_FACTOR_SRC_ALPHA_SAT;
}

bool blitref_reads_target_alpha(const blitref_equation *equation) {
    return is_target_alpha(equation->source) || is_target_alpha(equation->destination);
}

/* Whether the draws of `from` give the same colours when they are carried out in `target`. */
static bool can_move(const blitref_traced_image *from, const blitref_traced_image *target) {
    if (!from->drawn || from->ready || from->doubt || (target->has_alpha && !from->has_alpha) ||
        !blitref_color_equal(from->bits, target->bits) || from->count + target->count > 16 * MOST_CARRIED)
        return false;
    for (size_t i = 0; i < from->count; i++) {
        const blitref_state *state = &from->draws[i].quad.state;
        if (state->depth_test && state->depth_test != BLITREF_COMPARE_ALWAYS)
            return false;
        if (from->has_alpha != target->has_alpha && blitref_reads_target_alpha(&state->blend.color))
            return false;
    }
    return true;
}

/* Whether the draw only puts texels of a drawn image on pixels, one for one, perhaps upside down. `place`
 * then leads from the image to the target. */
static bool is_plain_copy(const blitref_traced_draw *draw, blitref_transform *place, blitref_box *box) {
    const blitref_quad *q = &draw->quad;
    const blitref_state *state = &q->state;
    const blitref_blend blend = blitref_blend_resolve(state->blend);
    const blitref_source_rect *source = &q->source;
    if (!draw->image || !draw->image->drawn || q->mesh.vertices || q->shaded || q->shader || q->soft_edges ||
        source->width <= 0 || source->height <= 0 ||
        memcmp(draw->swizzle.from, BLITREF_SAME_CHANNELS.from, 4) != 0 ||
        !blitref_color_equal(q->color, BLITREF_WHITE) || state->alpha_test || state->depth_test ||
        state->unwritten || state->stages[0].color.op || state->srgb.texture != state->srgb.target)
        return false;
    const bool replaces =
        blend.color.source == BLITREF_FACTOR_ONE && blend.alpha.source == BLITREF_FACTOR_ONE &&
        blend.color.destination == BLITREF_FACTOR_ZERO && blend.alpha.destination == BLITREF_FACTOR_ZERO &&
        blend.color.op == BLITREF_OP_ADD && blend.alpha.op == BLITREF_OP_ADD && !blend.premultiply;
    if (!replaces && (draw->image->has_alpha || blitref_blend_classify(&blend) != BLITREF_BLEND_OVER))
        return false;
    const blitref_transform *t = &q->transform;
    const double across = t->xx * q->width, down = t->yy * q->height;
    *place = (blitref_transform){1, 0, t->x - source->x, 0, down < 0 ? -1 : 1};
    place->y = t->y - place->yy * source->y;
    *box = blitref_box_on_canvas(t->x, fmin(t->y, t->y + down), t->x + across, fmax(t->y, t->y + down));
    *box = q->clipped ? blitref_box_intersect(*box, q->clip) : *box;
    return t->xy == 0 && t->yx == 0 && across == source->width && fabs(down) == source->height &&
           is_whole(t->x) && is_whole(t->y) && is_whole(across) && is_whole(down) && is_whole(place->x) &&
           is_whole(place->y) && source->x >= 0 && source->y >= 0 &&
           source->x + source->width <= draw->image->width &&
           source->y + source->height <= draw->image->height;
}

/* Adds the draws of `from` themselves, so that a fault in one of them can be named. */
static void move_draws(blitref_replay *replay, blitref_traced_image *target, const blitref_traced_image *from,
                       const blitref_transform *place, blitref_box box) {
    const blitref_box whole = {0, 0, target->width, target->height};
    for (size_t i = 0; i < from->count; i++) {
        blitref_traced_draw draw = from->draws[i];
        blitref_quad *q = &draw.quad;
        blitref_box clip = box;
        if (q->clipped) {
            const double top = place->y + place->yy * q->clip.y, bottom = top + place->yy * q->clip.height;
            clip = blitref_box_intersect(box, blitref_box_on_canvas(place->x + q->clip.x, fmin(top, bottom),
                                                                    place->x + q->clip.x + q->clip.width,
                                                                    fmax(top, bottom)));
        }
        q->clipped = !blitref_box_contains(clip, whole);
        q->clip = q->clipped ? clip : (blitref_box){0};
        /* Adding zero turns -0 into 0. */
        q->transform.yx = q->transform.yx * place->yy + 0.0;
        q->transform.yy = q->transform.yy * place->yy + 0.0;
        q->transform.x += place->x;
        q->transform.y = q->transform.y * place->yy + place->y;
        if (!blitref_box_empty(clip))
            append(replay, target, &draw);
    }
}

void blitref_target_add(blitref_replay *replay, blitref_traced_image **slot,
                        const blitref_traced_draw *draw) {
    blitref_drop_hidden_draws(draw->image, replay->first_call);
    blitref_hold(draw->image); /* it may be the target, which must then be copied */
    blitref_transform place;
    blitref_box box;
    const bool moves = *slot && is_plain_copy(draw, &place, &box) && can_move(draw->image, *slot);
    if (moves)
        blitref_target_clear(replay, slot,
                             &(blitref_clear){box, 0, draw->image->background,
                                              .rounded_color = draw->image->rounded_background});
    blitref_traced_image *target = open_target(replay, slot);
    const size_t before = target ? target->count : 0;
    if (target && moves)
        move_draws(replay, target, draw->image, &place, box);
    else if (target)
        append(replay, target, draw);
    for (size_t i = before; target && moves && i < target->count; i++) {
        target->draws[i].quad.state.depth_test = BLITREF_COMPARE_OFF;
        target->draws[i].quad.state.depth_write = false;
    }
    blitref_drop(draw->image);
}

void blitref_target_add_draws(blitref_replay *replay, blitref_traced_image **slot,
                              const blitref_traced_image *from, size_t first, size_t end) {
    blitref_traced_image *target = blitref_traced_image_edit(replay, slot);
    for (size_t i = first; target && i < end; i++)
        append(replay, target, &from->draws[i]);
}

void blitref_target_doubt(blitref_replay *replay, blitref_traced_image **slot, blitref_box box,
                          blitref_doubt doubt) {
    const blitref_traced_draw *last = *slot && (*slot)->count ? &(*slot)->draws[(*slot)->count - 1] : NULL;
    if (last && last->doubt == doubt && !last->quad.mesh.vertices && !last->quad.clipped &&
        last->quad.transform.yy > 0 &&
        blitref_box_contains((blitref_box){(int32_t)last->quad.transform.x, (int32_t)last->quad.transform.y,
                                           (int32_t)last->quad.width, (int32_t)last->quad.height},
                             box))
        return;
    const blitref_traced_draw draw = unknown_draw(replay, box, doubt);
    if (!blitref_box_empty(box))
        blitref_target_add(replay, slot, &draw);
}

void blitref_target_clear(blitref_replay *replay, blitref_traced_image **slot, const blitref_clear *clear) {
    if (!*slot || blitref_box_empty(clear->box))
        return;
    const bool whole = blitref_box_contains(clear->box, (blitref_box){0, 0, (*slot)->width, (*slot)->height});
    const uint8_t unwritten =
        clear->unwritten &
        ((*slot)->has_alpha ? BLITREF_ALL_CHANNELS : BLITREF_ALL_CHANNELS - BLITREF_CHANNEL_ALPHA);
    blitref_depths depths = (*slot)->depths;
    if (clear->clears_depth)
        depths = whole ? (blitref_depths){clear->depth, clear->depth}
                       : (blitref_depths){fminf(depths.low, clear->depth), fmaxf(depths.high, clear->depth),
                                          depths.unknown, depths.forgotten};
    blitref_traced_draw draw = fill(replay, whole ? BLITREF_EVERYWHERE : clear->box, clear->color);
    draw.quad.rounded_color = clear->rounded_color;
    draw.quad.state.unwritten = unwritten ? clear->unwritten : 0;
    draw.quad.state.depth_write = clear->clears_depth;
    draw.quad.z = clear->clears_depth ? clear->depth : 0;
    bool needed = clear->clears_depth || clear->unwritten != BLITREF_ALL_CHANNELS;
    if (whole && !unwritten) { /* the draws so far go, and with them any depths that are not all alike */
        blitref_replace(slot, blank_like(replay, *slot));
        if (*slot) {
            (*slot)->background = clear->color;
            (*slot)->rounded_background = clear->rounded_color;
        }
        depths.unknown = depths.low == depths.high ? depths.unknown : BLITREF_EVERYWHERE;
        needed = draw.quad.state.depth_write =
            depths.low != 1 && !blitref_box_contains(depths.unknown, BLITREF_EVERYWHERE);
        draw.quad.state.unwritten = BLITREF_ALL_CHANNELS;
        draw.quad.z = depths.low;
    }
    draw.quad.state.depth_test = draw.quad.state.depth_write ? BLITREF_COMPARE_ALWAYS : BLITREF_COMPARE_OFF;
    blitref_traced_image *target = open_target(replay, slot);
    if (target && needed)
        append(replay, target, &draw);
    if (target)
        target->depths = depths;
}

void blitref_target_copy(blitref_replay *replay, blitref_traced_image **slot, const blitref_copy *copy) {
    const blitref_box box = blitref_box_intersect(copy->to, copy->clip);
    if (!copy->from || blitref_box_empty(box) || copy->source.width == 0 || copy->source.height == 0)
        return;
    if (copy->from->doubt) {
        blitref_target_doubt(replay, slot, box, copy->from->doubt);
        return;
    }
    blitref_traced_draw draw = fill(replay, copy->to, BLITREF_WHITE);
    blitref_quad *q = &draw.quad;
    const blitref_source_rect *s = &copy->source;
    draw.image = copy->from;
    q->source = (blitref_source_rect){fmin(s->x, s->x + s->width), fmin(s->y, s->y + s->height),
                                      fabs(s->width), fabs(s->height)};
    if (s->width < 0)
        q->transform = (blitref_transform){-1, 0, q->transform.x + q->width, 0, 1, q->transform.y};
    if (s->height < 0) {
        q->transform.yy = -1;
        q->transform.y += q->height;
    }
    q->clipped = !blitref_box_contains(copy->clip, copy->to);
    q->clip = q->clipped ? box : (blitref_box){0};
    q->state.filter = copy->filter ? copy->filter : BLITREF_FILTER_NEAREST;
    q->state.keying = copy->keyed ? BLITREF_KEYING_DROP : BLITREF_KEYING_IGNORE;
    q->state.sampler.wrap_u = q->state.sampler.wrap_v = BLITREF_WRAP_CLAMP;
    blitref_target_add(replay, slot, &draw);
}

void blitref_target_present(blitref_replay *replay, blitref_traced_image *image, bool bottom_up) {
    blitref_drop_hidden_draws(image, replay->first_call);
    blitref_hold(image);
    if (image && (!image->drawn || image->ready || image->doubt))
        blitref_target_restart(replay, &image);
    blitref_traced_image *frame = image ? blank_like(replay, image) : NULL;
    if (frame) {
        frame->background = image->background;
        frame->rounded_background = image->rounded_background;
        frame->has_alpha = image->has_alpha;
        const blitref_transform place = {1, 0, 0, 0, bottom_up ? -1 : 1, bottom_up ? image->height : 0};
        blitref_block_own(&replay->heap, &frame->draws, image->count * sizeof *frame->draws);
        move_draws(replay, frame, image, &place, (blitref_box){0, 0, image->width, image->height});
    }
    blitref_replace(&replay->presented, frame);
    blitref_drop(image);
    replay->steps = 0;
    replay->first_call = replay->call + 1;
}
