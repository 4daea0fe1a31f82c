/* The kinds of file that blitref_render chooses among. `options` is resolved. */
#ifndef BLITREF_FORMATS_RENDER_KINDS_H
#define BLITREF_FORMATS_RENDER_KINDS_H

#include "blitref/files.h"

blitref_status blitref_render_pngs(const blitref_scene *scene, const char *pattern,
                                   const blitref_render_options *options, blitref_render_result *result,
                                   blitref_error *err);
blitref_status blitref_render_video(const blitref_scene *scene, const char *path,
                                    const blitref_render_options *options, blitref_render_result *result,
                                    blitref_error *err);

#endif
