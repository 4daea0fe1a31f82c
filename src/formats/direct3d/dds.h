/* DirectDraw Surface files. */
#ifndef BLITREF_FORMATS_DIRECT3D_DDS_H
#define BLITREF_FORMATS_DIRECT3D_DDS_H

#include "base/array.h"
#include "blitref/direct3d.h"
#include "formats/direct3d/dxt.h"

/* The full-size level of a file, into whose data it points. */
typedef struct blitref_dds {
    blitref_texels texels; /* an indexed file need not hold a palette; of a compressed one, the size alone */
    blitref_dxt dxt;       /* its `kind` is 0 unless the file is compressed */
    int32_t levels;        /* as the header states them */
    size_t end;            /* where the next level starts */
} blitref_dds;

blitref_status blitref_dds_parse(const uint8_t *data, size_t size, blitref_dds *dds, blitref_error *err);

/* Moves on to the next smaller level. */
blitref_status blitref_dds_next_level(const uint8_t *data, size_t size, blitref_dds *dds, blitref_error *err);
blitref_status blitref_dds_picture(const blitref_dds *dds, blitref_picture *picture, blitref_error *err);

/* 0 for a bad file. */
int64_t blitref_dds_pixels(const uint8_t *data, size_t size);

/* A palette in the file is read as an ordinary one. */
blitref_status blitref_dds_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err);

/* For a picture with raw texels or indices. The caller frees the bytes, which may have failed. */
blitref_buffer blitref_dds_encode(const blitref_picture *picture);

#endif
