/* DirectDraw Surface files that are not compressed. Only the top mipmap is read. */
#ifndef BLITREF_FORMATS_DIRECT3D_DDS_H
#define BLITREF_FORMATS_DIRECT3D_DDS_H

#include "base/array.h"
#include "blitref/direct3d.h"

/* `texels` then points into `data`. An indexed file need not hold a palette. */
blitref_status blitref_dds_parse(const uint8_t *data, size_t size, blitref_texels *texels,
                                 blitref_error *err);

/* A palette in the file is read as an ordinary one. */
blitref_status blitref_dds_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err);

/* For a picture with raw texels or indices. */
blitref_status blitref_dds_write(const char *path, const blitref_picture *picture, blitref_error *err);

#endif
