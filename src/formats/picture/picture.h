/* Telling pictures from other files. */
#ifndef BLITREF_FORMATS_PICTURE_PICTURE_H
#define BLITREF_FORMATS_PICTURE_PICTURE_H

#include "formats/files/replace.h"
#include "formats/format.h"

/* The row of the usual picture files in the table of formats. */
extern const blitref_format_row blitref_picture_format;

/* The file can be read, and starts as some picture format does. */
bool blitref_is_picture_file(const char *path);

/* Width times height, found without decoding; 0 for a file whose header is bad. */
int64_t blitref_picture_pixels(const uint8_t *data, size_t size);

/* As a PNG. */
blitref_status blitref_picture_put(const char *path, const blitref_picture *picture, blitref_put_mode mode,
                                   blitref_error *err);

/* as_scene.c. The picture, which was read from `path`, is made opaque. */
blitref_status blitref_picture_as_scene(const char *path, const blitref_picture *picture,
                                        blitref_scene **scene, blitref_error *err);

#endif
