/* Mistakes that need something made first: other places for glyphs, or another texture. */
#ifndef BLITREF_VERIFY_COVERAGE_SUBSTITUTE_H
#define BLITREF_VERIFY_COVERAGE_SUBSTITUTE_H

#include "scene/text.h"
#include "verify/diagnose/edits.h"
#include "verify/diagnose/trial_scene.h"

/* Starts zeroed but for the mistake, whose edit is blitref_edit_substitute. */
typedef struct blitref_substitute {
    blitref_mistake mistake;
    blitref_glyph_place *places; /* of each glyph of a text */
    blitref_texture *texture;
} blitref_substitute;

/* Fills in one of the two, for the element as `trial_scene` now draws it. */
typedef blitref_status blitref_substitute_maker(const blitref_trial_scene *trial_scene,
                                                blitref_substitute *substitute, blitref_error *err);

/* For the second, the mistake's amount is a blitref_text_part. */
blitref_substitute_maker blitref_cut_out_sprite, blitref_set_text_without;

typedef enum blitref_text_part {
    BLITREF_TEXT_ALIGNMENT,
    BLITREF_TEXT_KERNING,
    BLITREF_TEXT_SPACING,
    BLITREF_TEXT_LINE_HEIGHT,
} blitref_text_part;

blitref_quad_edit blitref_edit_substitute;

void blitref_substitute_free(blitref_substitute *substitute);

#endif
