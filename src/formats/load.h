/* More ways to read files than blitref/files.h offers. */
#ifndef BLITREF_FORMATS_LOAD_H
#define BLITREF_FORMATS_LOAD_H

#include "blitref/files.h"

/* Reads a .pal file: RIFF, JASC-PAL text, or bare entries of 3 or 4 bytes. A missing fourth byte is 255. */
blitref_status blitref_palette_decode(const uint8_t *data, size_t size, blitref_palette *palette,
                                      blitref_error *err);

/* Whether the file is an apitrace capture: by its content, or else by a name that ends in ".trace", so that a
 * damaged one gets a fitting error. */
bool blitref_is_trace(const char *path);

typedef struct blitref_reading_visitor {
    /* `label` names the readings, as in "alpha-palette-key=drop". A failure ends the search. */
    blitref_status (*visit)(void *context, const blitref_scene *scene, const char *label, blitref_error *err);
    void *context;
} blitref_reading_visitor;

/* Reads the scene's file again, and visits it, for each way to settle the unknown Direct3D cells that touch
 * `frames`. With no such cell, or for a scene that was built in memory, there is no visit. */
blitref_status blitref_scene_each_reading(const blitref_scene *scene, blitref_frames frames,
                                          const blitref_reading_visitor *visitor, blitref_error *err);

#endif
