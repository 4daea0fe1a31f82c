/* A scene's fonts, and looking up their glyphs. */
#ifndef BLITREF_SCENE_FONT_H
#define BLITREF_SCENE_FONT_H

#include "blitref/scene.h"

typedef struct blitref_scene_font {
    blitref_font_desc desc;           /* owns its name, its glyphs and its kerning */
    struct blitref_font_entry *index; /* of both, in order */
} blitref_scene_font;

void blitref_scene_font_release(const blitref_scene_font *font);

/* The character's glyph, else the one for missing characters, else NULL. */
const blitref_font_glyph *blitref_font_find(const blitref_scene_font *font, uint32_t character);

double blitref_font_kerning(const blitref_scene_font *font, uint32_t first, uint32_t second);

#endif
