/* One font of a scene file, while it is read. */
#ifndef BLITREF_FORMATS_SCENE_FILE_FONT_READER_H
#define BLITREF_FORMATS_SCENE_FILE_FONT_READER_H

#include "formats/font/font.h"
#include "formats/scene_file/read.h"

typedef struct blitref_font_reader {
    const blitref_scene_reader *reader;
    const blitref_node *node;
    const uint8_t *used; /* for each character, whether some text of the scene has it */
    size_t *bytes;       /* in the files of all the fonts so far */
    blitref_address at;  /* of its "file" */
    bool is_picture;     /* that file is no more than a picture */
    blitref_font_file font;
} blitref_font_reader;

/* Cuts the glyphs' sprites from the pages, and adds the font to the scene. */
blitref_status blitref_add_glyphs(blitref_font_reader *font, blitref_error *err);

#endif
