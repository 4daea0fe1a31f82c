/* Pictures as a page holds them: PNG, so that the values under the pointer are the ones that were compared.
 */
#include "report/page/page.h"

#include "base/image.h"
#include "base/shrink.h"
#include "formats/picture/jpeg.h"
#include "formats/picture/png.h"

#include <stdlib.h>

enum { THUMBNAIL_WIDTH = 128, THUMBNAIL_HEIGHT = 72 };

static json_t *base64_json(const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    char *text = malloc(size / 3 * 4 + 4), *end = text;
    for (size_t i = 0; text && i < size; i += 3) {
        const bool second = i + 1 < size, third = i + 2 < size;
        const int32_t group = bytes[i] << 16 | (second ? bytes[i + 1] << 8 : 0) | (third ? bytes[i + 2] : 0);
        *end++ = digits[group >> 18];
        *end++ = digits[group >> 12 & 63];
        *end++ = digits[second ? group >> 6 & 63 : 64];
        *end++ = digits[third ? group & 63 : 64];
    }
    json_t *string = text ? json_stringn_nocheck(text, (size_t)(end - text)) : NULL;
    free(text);
    return string;
}

/* Releases the image. */
static json_t *png_json(blitref_image *image) {
    blitref_buffer png = {0};
    const bool encoded = blitref_png_encode(&(blitref_picture){.image = *image}, &png, NULL) == BLITREF_OK;
    json_t *text = encoded ? base64_json((const uint8_t *)png.data, png.size) : NULL;
    free(png.data);
    blitref_image_free(image);
    return text;
}

static blitref_color opaque_at(const blitref_image *image, int32_t x, int32_t y) {
    blitref_color color = blitref_image_read(image, x, y);
    color.a = 255;
    return color;
}

static bool same_at(const blitref_image *a, const blitref_image *b, int32_t x, int32_t y) {
    return blitref_color_equal(opaque_at(a, x, y), opaque_at(b, x, y));
}

static blitref_box changed_box(const blitref_image *image, blitref_box box, const blitref_image *under,
                               int64_t *changed) {
    blitref_box found = {0};
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        int32_t left = INT32_MAX, right = 0;
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            if (same_at(image, under, x, y))
                continue;
            left = blitref_min(left, x);
            right = x + 1;
            ++*changed;
        }
        found = blitref_box_union(found, blitref_box_between(left, y, right, y + 1));
    }
    return found;
}

json_t *blitref_picture_json(const blitref_image *image, blitref_box box, const blitref_image *under) {
    int64_t changed = 0;
    if (under)
        box = changed_box(image, box, under, &changed);
    if (blitref_box_empty(box))
        return json_object();
    /* Holes pay only where they are many: scattered ones make a PNG larger. */
    const bool holes = under && changed < blitref_box_area(box) / 2;
    blitref_image part;
    if (blitref_image_create(box.width, box.height, holes ? BLITREF_RGBA : BLITREF_RGB, &part, NULL) !=
        BLITREF_OK)
        return NULL;
    for (int32_t y = box.y; holes && y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            if (!same_at(image, under, x, y))
                blitref_pixel_write(blitref_image_at(&part, x - box.x, y - box.y), BLITREF_RGBA,
                                    opaque_at(image, x, y));
    if (!holes)
        blitref_image_convert(&part, (const blitref_image[]){blitref_image_part(image, box)});
    return json_pack("{so si si}", "png", png_json(&part), "x", box.x, "y", box.y);
}

json_t *blitref_alpha_json(const blitref_image *image, blitref_box box) {
    blitref_image grey;
    if (blitref_image_create(box.width, box.height, BLITREF_RGB, &grey, NULL) != BLITREF_OK)
        return NULL;
    for (int32_t y = 0; y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++)
            memset(blitref_image_at(&grey, x, y), blitref_image_read(image, box.x + x, box.y + y).a, 3);
    return json_pack("{so si si}", "png", png_json(&grey), "x", box.x, "y", box.y);
}

static json_t *jpeg_json(const blitref_image *image, int32_t quality, int32_t shrink) {
    blitref_image small = {0};
    if (shrink > 1) {
        if (blitref_image_create(1 + (image->width - 1) / shrink, 1 + (image->height - 1) / shrink,
                                 BLITREF_RGB, &small, NULL) != BLITREF_OK)
            return NULL;
        blitref_image_shrink(&small, image);
    }
    blitref_buffer jpeg;
    const bool encoded = blitref_jpeg_encode(shrink > 1 ? &small : image, quality, &jpeg, NULL) == BLITREF_OK;
    json_t *text = encoded ? base64_json((const uint8_t *)jpeg.data, jpeg.size) : NULL;
    free(jpeg.data);
    blitref_image_free(&small);
    return json_pack("{so si si si}", "jpeg", text, "x", 0, "y", 0, "enlarge", shrink);
}

json_t *blitref_preview_json(const blitref_image *image, size_t bytes) {
    static const struct { int32_t quality, shrink; } grades[] = {{80, 1}, {60, 1}, {40, 1}, {65, 2}};
    for (size_t i = 0;; i++) {
        json_t *preview = jpeg_json(image, grades[i].quality, grades[i].shrink);
        if (!preview || i + 1 == BLITREF_COUNT(grades) || blitref_page_cost(preview) <= bytes)
            return preview;
        json_decref(preview);
    }
}

static void keep_peaks(const blitref_image *small, const blitref_image *image, int32_t side) {
    for (int32_t y = 0; y < image->height; y++) {
        for (int32_t x = 0; x < image->width; x++) {
            const blitref_color color = opaque_at(image, x, y), peak = opaque_at(small, x / side, y / side);
            if (color.r + color.g + color.b > peak.r + peak.g + peak.b)
                blitref_pixel_write(blitref_image_at(small, x / side, y / side), small->format, color);
        }
    }
}

json_t *blitref_thumbnail_json(const blitref_image *image, const char *label, bool peaks) {
    const int32_t side =
        1 + blitref_max((image->width - 1) / THUMBNAIL_WIDTH, (image->height - 1) / THUMBNAIL_HEIGHT);
    blitref_image small;
    if (blitref_image_create(1 + (image->width - 1) / side, 1 + (image->height - 1) / side, BLITREF_RGB,
                             &small, NULL) != BLITREF_OK)
        return NULL;
    if (peaks)
        keep_peaks(&small, image, side);
    else
        blitref_image_shrink(&small, image);
    return json_pack("{so ss}", "png", png_json(&small), "label", label);
}
