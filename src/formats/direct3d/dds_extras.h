/* What a DDS file gives a texture besides its picture. */
#ifndef BLITREF_FORMATS_DIRECT3D_DDS_EXTRAS_H
#define BLITREF_FORMATS_DIRECT3D_DDS_EXTRAS_H

#include "blitref/picture.h"

typedef struct blitref_dds_extras {
    blitref_image levels[14]; /* its own mipmaps: as many as BLITREF_MAX_SIDE can be halved */
    int32_t level_count;
    blitref_image low, high; /* of a compressed one: what a GPU's decoder may give */
} blitref_dds_extras;

/* Fills zeroed `extras`, and leaves them so for a file of another format. Release them after a failure too.
 */
blitref_status blitref_dds_extras_read(const uint8_t *data, size_t size, const blitref_picture *picture,
                                       bool mipmaps, blitref_dds_extras *extras, blitref_error *err);

/* `texture` then borrows them. The file's mipmaps replace generated ones, if it is the `whole` picture. */
void blitref_dds_extras_apply(const blitref_dds_extras *extras, bool whole, blitref_texture_desc *texture);
void blitref_dds_extras_free(blitref_dds_extras *extras);

#endif
