/* Where the glyphs of a text go. */
#ifndef BLITREF_SCENE_TEXT_H
#define BLITREF_SCENE_TEXT_H

#include "scene/font.h"

typedef struct blitref_typesetter {
    const blitref_scene_font *font;
    const blitref_text_desc *text;
    bool kerns;
    const char *rest;
    size_t index; /* of the next character */
    double x, y;  /* the pen */
} blitref_typesetter;

typedef struct blitref_glyph_place {
    size_t index;
    uint32_t character, sprite;
    double x, y;
} blitref_glyph_place;

/* The font has a glyph for each character of the text, which is borrowed. */
blitref_typesetter blitref_typesetter_start(const blitref_scene *scene, const blitref_text_desc *text,
                                            bool kerns);

/* The next glyph that draws something; false at the end. */
bool blitref_next_glyph(blitref_typesetter *setter, blitref_glyph_place *place);

/* Some two neighbours in the text are a kerned pair. */
bool blitref_text_is_kerned(const blitref_scene *scene, const blitref_text_desc *text);

#endif
