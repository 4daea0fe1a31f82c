#include "formats/direct3d/dds_extras.h"

#include "base/image.h"
#include "formats/direct3d/dds.h"

static blitref_status read_levels(const uint8_t *data, size_t size, blitref_dds dds,
                                  blitref_dds_extras *extras, blitref_error *err) {
    while (extras->level_count + 1 < dds.levels && dds.texels.width * dds.texels.height > 1) {
        blitref_picture level;
        blitref_status status = blitref_dds_next_level(data, size, &dds, err);
        if (status == BLITREF_OK)
            status = blitref_dds_picture(&dds, &level, err);
        BLITREF_TRY(blitref_locate(err, status, "mipmap %d", extras->level_count + 1));
        extras->levels[extras->level_count++] = level.image;
        level.image.pixels = NULL;
        blitref_picture_free(&level);
    }
    return BLITREF_OK;
}

blitref_status blitref_dds_extras_read(const uint8_t *data, size_t size, const blitref_picture *picture,
                                       bool mipmaps, blitref_dds_extras *extras, blitref_error *err) {
    blitref_dds dds;
    if (blitref_dds_parse(data, size, &dds, NULL) != BLITREF_OK || dds.texels.format.index_bits)
        return BLITREF_OK;
    if (dds.dxt.kind)
        BLITREF_TRY(blitref_dxt_bounds(&dds.dxt, &picture->image, &extras->low, &extras->high, err));
    return mipmaps ? read_levels(data, size, dds, extras, err) : BLITREF_OK;
}

void blitref_dds_extras_apply(const blitref_dds_extras *extras, bool whole, blitref_texture_desc *texture) {
    if (texture->key.kind)
        return;
    texture->low = extras->low.pixels ? &extras->low : NULL;
    texture->high = extras->high.pixels ? &extras->high : NULL;
    if (whole && texture->generate_mipmaps && extras->level_count) {
        texture->mipmaps = extras->levels;
        texture->mipmap_count = extras->level_count;
        texture->generate_mipmaps = false;
    }
}

void blitref_dds_extras_free(blitref_dds_extras *extras) {
    while (extras->level_count)
        blitref_image_free(&extras->levels[--extras->level_count]);
    blitref_image_free(&extras->low);
    blitref_image_free(&extras->high);
}
