/* Images to textures and draw lists: where the drawing that was put off is done. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_TEXTURES_H
#define BLITREF_FORMATS_TRACE_FRAME_TEXTURES_H

#include "formats/trace/frame/image.h"

/* Fills `list` with a drawn image's draws. Its textures live as long as the image stays as it is. */
void blitref_traced_image_list(blitref_replay *replay, blitref_traced_image *image, blitref_draw_list *list);

/* How many pixels of `box` depend on something that is not modelled. */
int64_t blitref_traced_image_unknown(blitref_replay *replay, blitref_traced_image *image, blitref_box box);

/* Carries out the draws and lets them go. Those who hold the image see no change. */
void blitref_traced_image_flatten(blitref_replay *replay, blitref_traced_image *image);

/* A new image with the colours that a drawn one comes to, and no bounds. It is clear where they are unknown.
 */
blitref_traced_image *blitref_traced_image_snapshot(blitref_replay *replay, blitref_traced_image *image);

/* The first doubt that a draw has itself or from what it samples, and the call that it comes from. */
blitref_doubt blitref_traced_draw_doubt(const blitref_traced_draw *draw, uint64_t *call);

#endif
