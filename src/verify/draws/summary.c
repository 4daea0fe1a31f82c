#include "verify/draws/summary.h"

#include "base/image.h"
#include "raster/shape.h"
#include "raster/state.h"
#include "scene/recorded.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What an element showed in the frame before, whose textures are still alive. */
typedef struct content {
    const blitref_texture *texture;
    blitref_box rect;
    int64_t frame;
    uint64_t hash;
    blitref_color color; /* if it has only one */
} content;

static void read_content(content *c) {
    const blitref_texture_desc desc = blitref_texture_describe(c->texture);
    const blitref_image *image = &desc.picture->image;
    bool solid = !desc.key.kind;
    c->color = blitref_image_read(image, c->rect.x, c->rect.y);
    c->hash = (uint64_t)c->rect.width << 32 | (uint32_t)c->rect.height;
    for (int32_t y = 0; y < c->rect.height; y++) {
        for (int32_t x = 0; x < c->rect.width; x++) {
            const blitref_color texel = blitref_image_read(image, c->rect.x + x, c->rect.y + y);
            solid &= blitref_color_equal(texel, c->color);
            c->hash = (c->hash ^ c->hash >> 32 ^ (texel.a ? blitref_color_rgb(texel) << 8 | texel.a : 0)) *
                      0x9e3779b97f4a7c15U;
        }
    }
    c->hash = solid ? 0 : c->hash | 1;
    c->color = solid ? c->color : (blitref_color){255, 255, 255, 255};
}

static uint8_t times(uint8_t a, uint8_t b) {
    return (uint8_t)((a * b + 127) / 255);
}

static blitref_color modulated(blitref_color a, blitref_color b) {
    return (blitref_color){times(a.r, b.r), times(a.g, b.g), times(a.b, b.b), times(a.a, b.a)};
}

/* False if the part that is drawn is not a rectangle of whole texels inside the texture. */
static bool find_content(const blitref_quad *quad, int64_t frame, content *known) {
    const blitref_box whole = blitref_image_box(&blitref_texture_describe(quad->texture).picture->image);
    const blitref_source_rect s =
        blitref_quad_has_source(quad) ? quad->source : (blitref_source_rect){0, 0, whole.width, whole.height};
    const double left = fmin(s.x, s.x + s.width), top = fmin(s.y, s.y + s.height);
    if (!(left >= 0 && top >= 0 && left + fabs(s.width) <= whole.width &&
          top + fabs(s.height) <= whole.height))
        return false;
    const blitref_box rect =
        blitref_box_between((int32_t)left, (int32_t)top, (int32_t)ceil(left + fabs(s.width)),
                            (int32_t)ceil(top + fabs(s.height)));
    if (blitref_box_empty(rect))
        return false;
    if (known->texture != quad->texture || known->frame < frame - 1 ||
        memcmp(&known->rect, &rect, sizeof rect) != 0) {
        *known = (content){quad->texture, rect};
        read_content(known);
    }
    known->frame = frame;
    return !known->hash || (rect.width == fabs(s.width) && rect.height == fabs(s.height));
}

static void place(const blitref_quad *quad, blitref_color texel, blitref_draw_summary *s) {
    const blitref_size size = blitref_quad_size(quad);
    const blitref_transform *t = &quad->transform;
    size_t flip = (size_t)(quad->source.width < 0) | (size_t)(quad->source.height < 0) << 1;
    if (!s->content) /* a plain colour has no way up */
        flip = (size_t)(t->xx < 0) | (size_t)(t->yy < 0) << 1;
    for (size_t i = 0; i < 4; i++) {
        const double u = (i ^ flip) & 1 ? size.width : 0, v = (i ^ flip) & 2 ? size.height : 0;
        s->colors[i] =
            modulated(texel, quad->shaded ? modulated(quad->color, quad->corners[i ^ flip]) : quad->color);
        if (i == 3)
            break;
        s->corners[i][0] = (float)(t->xx * u + t->xy * v + t->x);
        s->corners[i][1] = (float)(t->yx * u + t->yy * v + t->y);
    }
}

static blitref_draw_summary summarize(const blitref_draw_list *list, const blitref_quad *quad, int64_t frame,
                                      content *known) {
    blitref_quad bare = *quad;
    bare.clipped = false;
    blitref_state_resolve(&bare.state, quad->texture);
    const blitref_state *state = &bare.state;
    blitref_draw_summary s = {quad->element, -1, quad->call, .blend = state->blend,
                              .unclipped = blitref_quad_box(list, &bare)};
    s.box = quad->clipped ? blitref_box_intersect(s.unclipped, quad->clip) : s.unclipped;
    s.visible = !blitref_box_empty(s.box) && !blitref_quad_invisible(&bare) && !blitref_quad_is_unknown(quad);
    s.plain = !quad->mesh.vertices && !quad->shader && quad->tilt_x == 0 && quad->tilt_y == 0 &&
              !state->unwritten && !state->depth_test && !state->srgb.target && !state->srgb.texture &&
              blitref_state_modulates(state) &&
              (!quad->texture ||
               (!blitref_texture_describe(quad->texture).key.kind && find_content(quad, frame, known)));
    s.content = s.plain && quad->texture ? known->hash : 0;
    place(quad, s.plain && quad->texture ? known->color : (blitref_color){255, 255, 255, 255}, &s);
    const float(*c)[2] = (const float(*)[2])s.corners;
    const bool texel_for_pixel = fabsf(c[1][0] - c[0][0]) == (float)known->rect.width &&
                                 fabsf(c[2][1] - c[0][1]) == (float)known->rect.height &&
                                 c[0][0] == floorf(c[0][0]) && c[0][1] == floorf(c[0][1]) &&
                                 c[1][1] == c[0][1];
    s.filter = s.content && !texel_for_pixel ? state->filter : BLITREF_FILTER_DEFAULT;
    const bool drops_only_clear = state->alpha_reference == 0 && state->alpha_test != BLITREF_COMPARE_NEVER &&
                                  blitref_blend_classify(&state->blend) != BLITREF_BLEND_OTHER;
    s.alpha_test =
        (uint16_t)(!state->alpha_test || drops_only_clear ? 0
                                                          : state->alpha_test << 8 | state->alpha_reference);
    return s;
}

static blitref_status summarize_frames(const blitref_scene *scene, blitref_frames frames, content *contents,
                                       blitref_draw_list lists[2], blitref_timeline_summary *summary,
                                       blitref_error *err) {
    for (size_t total = 0; summary->count < frames.count;) {
        const int64_t number = summary->count;
        blitref_draw_list *list = &lists[number % 2];
        BLITREF_TRY(blitref_scene_draw_list(scene, frames.first + (double)number, list, err));
        total += list->count + 1;
        if (total > BLITREF_MAX_COMPARED_DRAWS)
            return blitref_fail(
                err, BLITREF_ERR_LIMIT,
                "more than the limit of %d draws to compare; narrow it with --frames, or trim the trace",
                BLITREF_MAX_COMPARED_DRAWS);
        blitref_frame_summary *frame = &summary->frames[summary->count++];
        *frame = (blitref_frame_summary){calloc(list->count + 1, sizeof *frame->draws), 0, list->background};
        if (!frame->draws)
            return blitref_fail_memory(err);
        for (const blitref_quad *quad = list->quads; frame->count < list->count; quad++)
            frame->draws[frame->count++] = summarize(list, quad, number, &contents[quad->element]);
    }
    return BLITREF_OK;
}

blitref_status blitref_summarize(const blitref_scene *scene, blitref_frames frames,
                                 blitref_timeline_summary *summary, blitref_error *err) {
    const size_t room =
        (size_t)(frames.count < BLITREF_MAX_COMPARED_DRAWS ? frames.count : BLITREF_MAX_COMPARED_DRAWS);
    *summary = (blitref_timeline_summary){calloc(room + 1, sizeof *summary->frames)};
    content *contents = calloc((size_t)blitref_scene_element_count(scene) + 1, sizeof *contents);
    blitref_draw_list lists[2] = {0};
    const blitref_status status = summary->frames && contents
                                      ? summarize_frames(scene, frames, contents, lists, summary, err)
                                      : blitref_fail_memory(err);
    blitref_draw_list_free(&lists[0]);
    blitref_draw_list_free(&lists[1]);
    free(contents);
    return status;
}

void blitref_timeline_summary_free(blitref_timeline_summary *summary) {
    for (int64_t i = 0; i < summary->count; i++)
        free(summary->frames[i].draws);
    free(summary->frames);
    *summary = (blitref_timeline_summary){0};
}
