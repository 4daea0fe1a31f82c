#include "verify/framing/screen.h"

#include "base/box.h"
#include "verify/framing/area.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_screen_of_image(const blitref_image *saved, blitref_box viewport,
                                       const blitref_image *screen, blitref_error *err) {
    blitref_image view = blitref_image_part(saved, viewport);
    if (view.width == screen->width && view.height == screen->height) {
        blitref_image_convert(screen, &view);
        return BLITREF_OK;
    }
    const blitref_sample_rows from = {saved->pixels, blitref_image_stride(saved),
                                      (int32_t)blitref_pixel_bytes(saved->format)};
    BLITREF_TRY(blitref_image_create(screen->width, screen->height, saved->format, &view, err));
    const blitref_status status = blitref_area_means(
        from, blitref_intervals_of(viewport.x, viewport.width, screen->width, 1, 0),
        blitref_intervals_of(viewport.y, viewport.height, screen->height, 1, 0), view.pixels, err);
    if (status == BLITREF_OK)
        blitref_image_convert(screen, &view);
    blitref_image_free(&view);
    return status;
}

static void planes_to_pixels(const uint8_t *planes, blitref_color_coding coding,
                             const blitref_image *screen) {
    const blitref_color_transform to_rgb = blitref_to_rgb(coding);
    const size_t area = (size_t)screen->width * (size_t)screen->height;
    for (int32_t y = 0; y < screen->height; y++)
        for (int32_t x = 0; x < screen->width; x++, planes++) {
            uint8_t rgb[3];
            for (int32_t c = 0; c < 3; c++) {
                const float *row = to_rgb.m[c];
                const float level = row[0] * (float)planes[0] + row[1] * (float)planes[area] +
                                    row[2] * (float)planes[2 * area] + row[3];
                rgb[c] = (uint8_t)blitref_clamp((int32_t)(level + 0.499F), 0, 255);
            }
            blitref_pixel_write(blitref_image_at(screen, x, y), screen->format,
                                (blitref_color){rgb[0], rgb[1], rgb[2], 255});
        }
}

blitref_status blitref_screen_of_frame(const blitref_stored_frame *frame, blitref_box viewport,
                                       const blitref_image *screen, blitref_error *err) {
    if (!frame->coding.matrix)
        return blitref_screen_of_image(&frame->frame.image, viewport, screen, err);
    const size_t area = (size_t)screen->width * (size_t)screen->height;
    uint8_t *planes = malloc(3 * area);
    if (!planes)
        return blitref_fail_memory(err);
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; i < 3 && status == BLITREF_OK; i++) {
        const blitref_stored_plane *plane = &frame->planes[i];
        status = blitref_area_means(
            (blitref_sample_rows){plane->data, plane->stride, 1},
            blitref_intervals_of(viewport.x, viewport.width, screen->width, 1, plane->shift_x),
            blitref_intervals_of(viewport.y, viewport.height, screen->height, 1, plane->shift_y),
            planes + i * area, err);
    }
    if (status == BLITREF_OK)
        planes_to_pixels(planes, frame->coding, screen);
    free(planes);
    return status;
}

bool blitref_only_repeated(const blitref_image *saved, blitref_box viewport, int32_t width, int32_t height) {
    if (viewport.width % width || viewport.height % height)
        return false;
    const blitref_image view = blitref_image_part(saved, viewport);
    const int32_t across = view.width / width, down = view.height / height;
    const size_t bytes = blitref_pixel_bytes(view.format);
    for (int32_t y = 0; y < view.height && across * down > 1; y++) {
        const uint8_t *first = blitref_image_at(&view, 0, y / down * down),
                      *copy = blitref_image_at(&view, 0, y);
        for (int32_t x = 0; x < width; x++, first += (size_t)across * bytes)
            for (int32_t i = 0; i < across; i++, copy += bytes)
                if (memcmp(first, copy, 3) != 0)
                    return false;
    }
    return true;
}
