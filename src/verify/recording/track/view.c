#include "verify/recording/track/view.h"

#include "verify/time/blocks.h"

#include <math.h>
#include <stdlib.h>

enum { PROBE_PIXELS = 20000, FINE_PROBE_PIXELS = 240000 };

/* The shortest side of an element that moves, before it is scaled. */
static double smallest_mover(const blitref_scene *scene) {
    double least = INFINITY;
    for (uint32_t id = 1; id <= blitref_scene_element_count(scene); id++) {
        const blitref_element_desc *element = blitref_scene_element(scene, id);
        if (element->key_count < 2 || element->kind == BLITREF_ELEMENT_GROUP)
            continue;
        const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
        const blitref_image *image = sprite ? &sprite->texture.picture->image : NULL;
        least = fmin(least, image ? blitref_min(image->width, image->height)
                                  : fmin(element->width, element->height));
    }
    return least;
}

/* Finer, up to a point, where a mover could fall between the pixels. Odd, so that the centre of a probe's
 * pixel is the centre of one of the canvas's. */
int32_t blitref_probe_pitch(const blitref_scene *scene) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const double mover = smallest_mover(scene);
    int32_t pitch = 1;
    while ((desc.width / pitch) * (desc.height / pitch) >
               (pitch + 2 > mover ? FINE_PROBE_PIXELS : PROBE_PIXELS) &&
           pitch + 2 <= blitref_min(desc.width, desc.height))
        pitch += 2;
    return pitch;
}

static blitref_quad shrunk(blitref_quad quad, double pitch) {
    const blitref_transform m = quad.transform;
    quad.transform =
        (blitref_transform){m.xx / pitch, m.xy / pitch, m.x / pitch, m.yx / pitch, m.yy / pitch, m.y / pitch};
    return quad;
}

/* Sets the slot of each element that may move to 1, and gathers those into runs. */
static void find_movers(blitref_view *view) {
    for (uint32_t id = 1; id <= blitref_scene_element_count(view->scene); id++) {
        const blitref_element_desc *element = blitref_scene_element(view->scene, id);
        view->slots[id] = element->key_count > 1 || element->on_loop_clock || element->follows ||
                          view->slots[element->parent];
        if (view->slots[id] && !view->slots[id - 1])
            view->movers[view->mover_count++].first = id;
        if (view->slots[id])
            view->movers[view->mover_count - 1].end = id + 1;
    }
}

/* Most of a screen stands still, and a search paints thousands of times, so that part is posed once. */
static blitref_status list_quads(blitref_view *view, blitref_error *err) {
    const size_t ids = blitref_scene_element_count(view->scene) + 1;
    view->slots = calloc(ids, sizeof *view->slots);
    view->movers = calloc(ids, sizeof *view->movers);
    if (!view->slots || !view->movers)
        return blitref_fail_memory(err);
    find_movers(view);
    blitref_draw_list *list = &view->list;
    BLITREF_TRY(blitref_scene_draw_list(view->scene, 0, list, err));
    list->width = view->image.width;
    list->height = view->image.height;
    uint32_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad quad = shrunk(list->quads[i], view->pitch);
        if (view->slots[quad.element])
            view->slots[quad.element] = kept + 1;
        else if (view->pitch > 1 && blitref_box_empty(blitref_quad_box(list, &quad)))
            continue;
        list->quads[kept++] = quad;
    }
    list->count = kept;
    return BLITREF_OK;
}

blitref_status blitref_view_open(blitref_view *view, const blitref_scene *scene, int32_t pitch,
                                 const blitref_engine *engine, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    *view = (blitref_view){scene, pitch};
    BLITREF_TRY(
        blitref_image_create(desc.width / pitch, desc.height / pitch, BLITREF_RGBA, &view->image, err));
    BLITREF_TRY(list_quads(view, err));
    if (desc.target_alpha)
        BLITREF_TRY(
            blitref_image_create(view->image.width, view->image.height, BLITREF_RGBA, &view->canvas, err));
    return blitref_painter_create(desc.target_alpha ? &view->canvas : &view->image,
                                  &(blitref_engine){engine->cpu, 1}, &view->painter, err);
}

void blitref_view_close(blitref_view *view) {
    blitref_painter_free(view->painter);
    blitref_draw_list_free(&view->list);
    blitref_image_free(&view->image);
    blitref_image_free(&view->canvas);
    free(view->slots);
    free(view->movers);
}

static void move_quad(void *context, const blitref_posed *posed, const blitref_quad *quad) {
    (void)posed;
    blitref_view *view = context;
    if (blitref_scene_element(view->scene, quad->element)->kind != BLITREF_ELEMENT_GROUP)
        view->list.quads[view->slots[quad->element] - 1] = shrunk(*quad, view->pitch);
}

blitref_status blitref_view_paint(blitref_view *view, double t, const blitref_edit *edit,
                                  blitref_error *err) {
    for (size_t i = 0; i < view->mover_count; i++) {
        const blitref_pose_visitor visitor = {view->movers[i].first, view->movers[i].end, move_quad, view};
        BLITREF_TRY(blitref_scene_visit(view->scene, t, edit, edit != NULL, &visitor, err));
    }
    BLITREF_TRY(blitref_paint(view->painter, &view->list, &view->redrawn, err));
    if (!view->canvas.pixels || blitref_box_empty(view->redrawn))
        return BLITREF_OK;
    blitref_image shown = blitref_image_part(&view->image, view->redrawn);
    const blitref_image painted = blitref_image_part(&view->canvas, view->redrawn);
    return blitref_sample_frame(&shown, &painted, 1, err);
}

blitref_status blitref_sample_frame(blitref_image *to, const blitref_image *frame, int32_t pitch,
                                    blitref_error *err) {
    if (!to->pixels)
        BLITREF_TRY(blitref_image_create(frame->width / pitch, frame->height / pitch, BLITREF_RGBA, to, err));
    const blitref_pixel_format format = frame->format;
    const size_t width = (size_t)to->width, step = (size_t)pitch * blitref_pixel_bytes(format);
    for (int32_t y = 0; y < to->height; y++) {
        uint8_t *out = blitref_image_at(to, 0, y);
        const uint8_t *in = blitref_image_at(frame, pitch / 2, y * pitch + pitch / 2);
        if (pitch == 1) {
            blitref_opaque_row(out, in, width, format);
            continue;
        }
        for (size_t x = 0; x < width; x++) {
            blitref_color color = blitref_pixel_read(in + x * step, format);
            color.a = 255;
            blitref_pixel_write(out + 4 * x, BLITREF_RGBA, color);
        }
    }
    return BLITREF_OK;
}
