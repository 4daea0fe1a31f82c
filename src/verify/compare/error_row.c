/* The inner loops of a comparison, shaped so that compilers vectorise them. */
#include "verify/compare/compare.h"

#include <stdlib.h>
#include <string.h>

enum { SCRATCH_ROWS = 4 }; /* low, high, capture, and the channels' errors */

blitref_status blitref_error_row_create(const blitref_scope *scope, blitref_error_row *row,
                                        blitref_error *err) {
    const size_t padded = ((size_t)scope->box.width + 7) / 8 * 8;
    *row = (blitref_error_row){calloc(padded, 1), calloc(padded, sizeof *row->squared),
                               malloc(padded * 4 * SCRATCH_ROWS)};
    if (row->worst && row->squared && row->scratch)
        return BLITREF_OK;
    blitref_error_row_free(row);
    return blitref_fail_memory(err);
}

void blitref_error_row_free(blitref_error_row *row) {
    free(row->worst);
    free(row->squared);
    free(row->scratch);
    *row = (blitref_error_row){0};
}

static const uint8_t *rgba_row(const blitref_image *image, blitref_box line, uint8_t *scratch) {
    const blitref_image part = blitref_image_part(image, line);
    if (image->format == BLITREF_RGBA)
        return part.pixels;
    blitref_image_convert(&(blitref_image){.pixels = scratch, .width = line.width, .height = 1}, &part);
    return scratch;
}

static inline uint8_t larger(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

static void channel_errors(const uint8_t *low, const uint8_t *high, const uint8_t *capture, size_t bytes,
                           uint8_t *restrict errors) {
    for (size_t i = 0; i < bytes; i++)
        errors[i] =
            (uint8_t)((larger(low[i], capture[i]) - capture[i]) | (larger(capture[i], high[i]) - high[i]));
}

static bool any_error(const uint8_t *errors, size_t count, uint8_t alpha_bits) {
    uint32_t any = 0, wanted;
    memcpy(&wanted, &(blitref_color){255, 255, 255, alpha_bits}, 4);
    for (size_t x = 0; x < count; x++) {
        uint32_t pixel;
        memcpy(&pixel, errors + 4 * x, 4);
        any |= pixel;
    }
    return any & wanted;
}

static void pixel_errors(const uint8_t *errors, size_t count, uint8_t alpha_bits, uint8_t *restrict worst,
                         uint32_t *restrict squared) {
    for (size_t x = 0; x < count; x++) {
        const uint8_t r = errors[4 * x], g = errors[4 * x + 1], b = errors[4 * x + 2];
        const uint8_t a = errors[4 * x + 3] & alpha_bits;
        worst[x] = larger(larger(r, g), larger(b, a));
        squared[x] = (uint32_t)(uint16_t)(r * r) + (uint16_t)(g * g) + (uint16_t)(b * b) + (uint16_t)(a * a);
    }
}

static void hide(const uint8_t *seen, size_t count, uint8_t *restrict worst, uint32_t *restrict squared) {
    for (size_t x = 0; x < count; x++) {
        worst[x] &= seen[x];
        squared[x] *= seen[x] & 1U;
    }
}

bool blitref_error_row_fill(const blitref_comparison *comparison, int32_t y, const blitref_error_row *row) {
    const blitref_scope *scope = comparison->scope;
    const blitref_box line = {scope->box.x, y, scope->box.width, 1};
    const size_t count = (size_t)line.width, bytes = 4 * count;
    const uint8_t *low = rgba_row(comparison->low, line, row->scratch);
    const uint8_t *capture = rgba_row(comparison->capture, line, row->scratch + bytes);
    if (memcmp(low, capture, bytes) == 0)
        return false;
    const uint8_t *high = comparison->high == comparison->low
                              ? low
                              : rgba_row(comparison->high, line, row->scratch + 2 * bytes);
    uint8_t *errors = row->scratch + 3 * bytes;
    const uint8_t alpha_bits = scope->alpha ? 255 : 0;
    channel_errors(low, high, capture, bytes, errors);
    if (!any_error(errors, count, alpha_bits))
        return false;
    pixel_errors(errors, count, alpha_bits, row->worst, row->squared);
    if (scope->seen)
        hide(scope->seen + (size_t)y * (size_t)scope->width + line.x, count, row->worst, row->squared);
    return true;
}
