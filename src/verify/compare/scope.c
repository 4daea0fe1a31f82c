#include "verify/compare/scope.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HALF_OPAQUE = 128 };

static bool partly_transparent(const blitref_image *mask) {
    const bool first_opaque = blitref_image_read(mask, 0, 0).a >= HALF_OPAQUE;
    for (int32_t y = 0; y < mask->height; y++)
        for (int32_t x = 0; x < mask->width; x++)
            if ((blitref_image_read(mask, x, y).a >= HALF_OPAQUE) != first_opaque)
                return true;
    return false;
}

static blitref_status apply_mask(blitref_scope *scope, const blitref_image *mask, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(mask, "mask", err));
    if (mask->width != scope->width || mask->height != scope->height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the mask is %dx%d, but the reference is %dx%d",
                            mask->width, mask->height, scope->width, scope->height);
    scope->seen = calloc((size_t)scope->width, (size_t)scope->height);
    if (!scope->seen)
        return blitref_fail_memory(err);
    const bool by_alpha = partly_transparent(mask);
    const blitref_box box = scope->box;
    scope->pixels = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        uint8_t *seen = scope->seen + (size_t)y * (size_t)scope->width;
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const blitref_color color = blitref_image_read(mask, x, y);
            const bool hidden = by_alpha ? color.a >= HALF_OPAQUE : blitref_color_rgb(color) != 0;
            seen[x] = hidden ? 0 : 255;
            scope->pixels += !hidden;
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_scope_create(const blitref_compare_options *options, int32_t width, int32_t height,
                                    blitref_scope *scope, blitref_error *err) {
    const blitref_compare_options given = options ? *options : (blitref_compare_options){0};
    *scope = (blitref_scope){.width = width,
                             .height = height,
                             .box = {0, 0, width, height},
                             .tolerance = given.tolerance,
                             .outliers = given.outliers,
                             .alpha = given.alpha};
    if (given.tolerance < 0 || given.tolerance > 255)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the tolerance is %d; allowed are 0 to 255",
                            given.tolerance);
    if (given.outliers < 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%" PRId64 " outliers; there cannot be fewer than 0",
                            given.outliers);
    const blitref_box crop = given.crop;
    if (blitref_box_given(crop)) {
        BLITREF_TRY(blitref_box_check(crop, "crop", width, height, "reference", err));
        scope->box = crop;
    }
    scope->pixels = blitref_box_area(scope->box);
    return given.mask.pixels ? apply_mask(scope, &given.mask, err) : BLITREF_OK;
}

void blitref_scope_free(blitref_scope *scope) {
    free(scope->seen);
    scope->seen = NULL;
}
