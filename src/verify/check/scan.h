/* Holding a frame against a trial scene. Nearly every pixel of a correct frame is what the fast renderer
 * draws, or a level from that where a GPU rounds; only the rest have their bounds worked out. */
#ifndef BLITREF_VERIFY_CHECK_SCAN_H
#define BLITREF_VERIFY_CHECK_SCAN_H

#include "verify/check/trial_renderer.h"

typedef struct blitref_scanner {
    blitref_engine engine;
    const blitref_scene *scene;
    blitref_trial_renderer *renderers; /* one for each thread, filled on first use */
    blitref_image lossy[3];            /* canvases for a lossy frame, likewise */
} blitref_scanner;

/* The engine is resolved. Release the scanner after a failure too. */
blitref_status blitref_scanner_create(blitref_scanner *scanner, const blitref_scene *scene,
                                      blitref_engine engine, blitref_error *err);
void blitref_scanner_free(blitref_scanner *scanner);

blitref_status blitref_scan_run(blitref_scanner *scanner, const blitref_scan *scan, blitref_tally *tally,
                                blitref_error *err);

/* The squared distance of the box from the trial scene as drawn, under the arithmetic that comes nearer. It
 * tells apart trial scenes whose bounds all hold the frame. Of a large box only some rows count. */
blitref_status blitref_scan_distance(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                     blitref_error *err);

/* The same for a frame with a loss: only what the loss cannot account for counts, which is far less noisy. */
blitref_status blitref_scan_residue(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                    blitref_error *err);

/* Draws that box of `target`, which has the canvas's size and four bytes a pixel. */
blitref_status blitref_scanner_draw(blitref_scanner *scanner, const blitref_trial_scene *trial_scene,
                                    blitref_box box, const blitref_image *target, blitref_error *err);

/* The pixels whose verdict can change when those of `box` do. */
blitref_box blitref_scan_reach(const blitref_scan *scan, blitref_box box);

#endif
