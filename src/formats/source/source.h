/* A source's frames as they are stored, for work that can do without RGB. */
#ifndef BLITREF_FORMATS_SOURCE_SOURCE_H
#define BLITREF_FORMATS_SOURCE_SOURCE_H

#include "formats/source/reader.h"

/* Whether `path` is one that blitref_source_open takes: "-", a folder, a pattern such as dir/%04d.png, an
 * animated PNG or GIF, or a file with the name or the first bytes of a video. */
bool blitref_path_moves(const char *path);

/* Whether two paths are compared as recordings. Unless `folders_move`, two folders hold pairs of stills. */
bool blitref_pair_moves(const char *a, const char *b, bool folders_move);

/* Raw frames with no header, rows from the top. The stream is borrowed until the source is freed. */
blitref_status blitref_source_from_stream(FILE *stream, const blitref_source_options *options,
                                          blitref_source **source, blitref_error *err);

/* A frame for each tick. The scene is borrowed until the source is freed. */
blitref_status blitref_source_from_scene(const blitref_scene *scene, const blitref_source_options *options,
                                         blitref_source **source, blitref_error *err);

blitref_source_info blitref_source_describe(const blitref_source *source);

/* The frame has planes or pixels; after the last its width is 0. */
blitref_status blitref_source_next(blitref_source *source, blitref_stored_frame *stored, blitref_error *err);

/* Gives pixels to the frame that was read last, if it has none, by `stored->coding`. */
blitref_status blitref_source_pixels(blitref_source *source, blitref_stored_frame *stored,
                                     blitref_error *err);

/* Starts a video file again, to be read by another matrix. False, with nothing changed, if that cannot be
 * done. */
bool blitref_source_restart(blitref_source *source, int32_t matrix);

/* Whether the user has asked for some of its frames only. */
bool blitref_source_is_narrowed(const blitref_source *source);

/* What a scene's source has yet to give. */
typedef struct blitref_unread_ticks {
    const blitref_scene *scene;
    blitref_frames frames; /* here a count of 0 is none */
    blitref_engine engine;
} blitref_unread_ticks;

/* Ends a scene's source, for a caller who draws the rest itself. */
blitref_unread_ticks blitref_source_take_ticks(blitref_source *source);

/* For messages. */
const char *blitref_source_name(const blitref_source *source);

#endif
