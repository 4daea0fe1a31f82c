/* A list drawn into a texture. */
#include "base/error.h"
#include "raster/bounds/image.h"

static blitref_status draw_into(const blitref_draw_list *list, const blitref_pass_options *options,
                                blitref_picture *drawn, blitref_image *low, blitref_image *high,
                                blitref_error *err) {
    BLITREF_TRY(blitref_image_create(list->width, list->height, BLITREF_RGBA, &drawn->image, err));
    BLITREF_TRY(blitref_draw(list, &drawn->image, &(blitref_draw_options){options->engine}, err));
    if (!options->bounds)
        return BLITREF_OK;
    BLITREF_TRY(blitref_image_create(list->width, list->height, BLITREF_RGBA, low, err));
    BLITREF_TRY(blitref_image_create(list->width, list->height, BLITREF_RGBA, high, err));
    return blitref_list_bounds(list, &options->engine, low, high, err);
}

blitref_status blitref_draw_pass(const blitref_draw_list *list, const blitref_pass_options *options,
                                 blitref_texture **texture, blitref_error *err) {
    const blitref_pass_options given = options ? *options : (blitref_pass_options){0};
    blitref_picture drawn = {0};
    blitref_image low = {0}, high = {0};
    *texture = NULL;
    blitref_status status = draw_into(list, &given, &drawn, &low, &high, err);
    const blitref_texture_desc desc = {&drawn, .generate_mipmaps = given.generate_mipmaps,
                                       .low = given.bounds ? &low : NULL,
                                       .high = given.bounds ? &high : NULL};
    if (status == BLITREF_OK)
        status = blitref_texture_create(&desc, texture, err);
    blitref_image_free(&drawn.image);
    blitref_image_free(&low);
    blitref_image_free(&high);
    return status;
}
