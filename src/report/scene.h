/* A scene's blends and caveats, as results name them. */
#ifndef BLITREF_REPORT_SCENE_H
#define BLITREF_REPORT_SCENE_H

#include "blitref/scene.h"
#include "formats/text/json_values.h"

/* "over", "add", or the factors, as in "DESTCOLOR, ZERO". */
typedef struct blitref_blend_label {
    char text[96];
} blitref_blend_label;
blitref_blend_label blitref_blend_label_of(const blitref_blend *blend);

json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats);

#endif
