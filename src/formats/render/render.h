/* What every kind of rendered output shares. */
#ifndef BLITREF_FORMATS_RENDER_RENDER_H
#define BLITREF_FORMATS_RENDER_RENDER_H

#include "base/error.h"
#include "blitref/files.h"

/* Checks `options` (may be NULL) and fills in the frames and the engine. */
blitref_status blitref_render_resolve(const blitref_scene *scene, const blitref_render_options *options,
                                      blitref_render_options *resolved, blitref_error *err);

/* An error if writing `path` would replace one of the scene's sources. */
blitref_status blitref_render_check_output(const blitref_scene *scene, const char *path, blitref_error *err);

/* Where one of many screens goes: `pattern` with the name for its last %s. With none it is a folder, of .mkv
 * files or, if it ends with a video's extension, of those. The caller frees it; NULL without memory. */
char *blitref_screen_output(const char *pattern, const char *name);

/* png.c; `options` is resolved. */
blitref_status blitref_render_pngs(const blitref_scene *scene, const char *pattern,
                                   const blitref_render_options *options, blitref_render_result *result,
                                   blitref_error *err);

/* video.c, likewise. */
bool blitref_is_video_output(const char *path);
blitref_status blitref_render_video(const blitref_scene *scene, const char *path,
                                    const blitref_render_options *options, blitref_render_result *result,
                                    blitref_error *err);

#endif
