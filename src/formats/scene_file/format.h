/* The scene file's row in the table of formats. */
#ifndef BLITREF_FORMATS_SCENE_FILE_FORMAT_H
#define BLITREF_FORMATS_SCENE_FILE_FORMAT_H

#include "formats/format.h"

extern const blitref_format_row blitref_scene_file_format;

#endif
