/* Which frames an output holds, and drawing them in order. */
#ifndef BLITREF_FORMATS_RENDER_FRAMES_H
#define BLITREF_FORMATS_RENDER_FRAMES_H

#include "base/error.h"
#include "blitref/files.h"

/* Writes each frame to `stream` as packed RGB rows, top to bottom, with no header. */
blitref_status blitref_render_raw(const blitref_scene *scene, FILE *stream,
                                  const blitref_render_options *options, blitref_render_result *result,
                                  blitref_error *err);

/* Writes one PNG of `cells` small frames (0: 12), evenly spread and labelled with their times. */
blitref_status blitref_render_sheet(const blitref_scene *scene, const char *path, int32_t cells,
                                    const blitref_render_options *options, blitref_render_result *result,
                                    blitref_error *err);

/* Checks `options` (may be NULL) and fills in the frames and the engine. */
blitref_status blitref_render_resolve(const blitref_scene *scene, const blitref_render_options *options,
                                      blitref_render_options *resolved, blitref_error *err);

typedef struct blitref_frame_sink {
    blitref_pixel_format format; /* of the frames, which are packed */
    blitref_status (*take)(void *context, const blitref_image *frame, blitref_error *err);
    void *context;
} blitref_frame_sink;

/* `options` is resolved. */
blitref_status blitref_render_in_order(const blitref_scene *scene, const blitref_render_options *options,
                                       const blitref_frame_sink *sink, blitref_render_result *result,
                                       blitref_error *err);

#endif
