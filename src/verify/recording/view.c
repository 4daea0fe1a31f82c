#include "verify/recording/view.h"

#include "verify/time/blocks.h"

#include <math.h>
#include <stdlib.h>

enum { PROBE_PIXELS = 20000, FINE_PROBE_PIXELS = 240000, BEYOND_NOISE_WEIGHT = 32 };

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

blitref_status blitref_view_open(blitref_view *view, const blitref_scene *scene, int32_t pitch,
                                 const blitref_engine *engine, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    *view = (blitref_view){scene, pitch};
    BLITREF_TRY(
        blitref_image_create(desc.width / pitch, desc.height / pitch, BLITREF_RGBA, &view->image, err));
    return blitref_painter_create(&view->image, &(blitref_engine){engine->cpu, 1}, &view->painter, err);
}

void blitref_view_close(blitref_view *view) {
    blitref_painter_free(view->painter);
    blitref_draw_list_free(&view->list);
    blitref_image_free(&view->image);
}

blitref_status blitref_view_paint(blitref_view *view, double t, const blitref_edit *edit,
                                  blitref_error *err) {
    blitref_draw_list *list = &view->list;
    BLITREF_TRY(blitref_scene_draw_list_edited(view->scene, t, edit, edit != NULL, list, err));
    list->width = view->image.width;
    list->height = view->image.height;
    const double pitch = view->pitch;
    for (size_t i = 0; i < list->count && pitch > 1; i++) {
        blitref_transform *m = &list->quads[i].transform;
        *m = (blitref_transform){m->xx / pitch, m->xy / pitch, m->x / pitch,
                                 m->yx / pitch, m->yy / pitch, m->y / pitch};
    }
    return blitref_paint(view->painter, list, &view->redrawn, err);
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

static int32_t row_apart(const uint8_t *a, const uint8_t *b, int32_t bytes) {
    int32_t sum = 0;
    for (int32_t i = 0; i < bytes; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}

int64_t blitref_apart(const blitref_image *a, const blitref_image *b) {
    int64_t sum = 0;
    for (int32_t y = 0; y < a->height; y++)
        sum += row_apart(blitref_image_at(a, 0, y), blitref_image_at(b, 0, y), 4 * a->width);
    return sum;
}

int64_t blitref_row_misfit(const blitref_image *a, const blitref_image *b, int32_t y, uint8_t noise) {
    const uint8_t *p = blitref_image_at(a, 0, y), *q = blitref_image_at(b, 0, y);
    const int32_t bytes = 4 * a->width, apart = row_apart(p, q, bytes);
    if (apart <= noise)
        return apart;
    int32_t beyond = 0;
    for (int32_t i = 0; i < bytes; i++) {
        const uint8_t size = (uint8_t)((p[i] > q[i] ? p[i] : q[i]) - (p[i] < q[i] ? p[i] : q[i]));
        const uint8_t within = size < noise ? size : noise;
        beyond += abs(size - within);
    }
    return apart + BEYOND_NOISE_WEIGHT * (int64_t)beyond;
}

blitref_votes blitref_vote(const blitref_image *frame, const blitref_image *first,
                           const blitref_image *second, int clearly) {
    int32_t for_first = 0, for_second = 0;
    const uint8_t *seen = frame->pixels, *a = first->pixels, *b = second->pixels;
    const int32_t bytes = 4 * frame->width * frame->height;
    for (int32_t i = 0; i < bytes; i++) {
        const int16_t lead = (int16_t)(abs(seen[i] - b[i]) - abs(seen[i] - a[i]));
        for_first += lead >= clearly;
        for_second += lead <= -clearly;
    }
    return (blitref_votes){for_first, for_second};
}

blitref_votes blitref_count_right(const blitref_image *frame, const blitref_image *first,
                                  const blitref_image *second, uint8_t noise) {
    int32_t in_first = 0, in_second = 0;
    const uint8_t *seen = frame->pixels, *a = first->pixels, *b = second->pixels;
    const int16_t near = noise, far = (int16_t)(2 * noise + 4);
    const int32_t bytes = 4 * frame->width * frame->height;
    for (int32_t i = 0; i < bytes; i++) {
        const int16_t from_a = (int16_t)abs(seen[i] - a[i]), from_b = (int16_t)abs(seen[i] - b[i]);
        in_first += (from_a <= near) & (from_b > far);
        in_second += (from_b <= near) & (from_a > far);
    }
    return (blitref_votes){in_first, in_second};
}
