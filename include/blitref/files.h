/* Pictures and scenes from files, and frames to files. A file is known by its content, not its name.
 * A file that is written appears whole or not at all, and replaces only a file of its own kind. */
#ifndef BLITREF_FILES_H
#define BLITREF_FILES_H

#include "scene.h"

#include <stdio.h>

enum { BLITREF_MAX_JSON_VALUES = 1 << 22 }; /* in one JSON text; an empty array or object counts twice */

/* Reads PNG, BMP, JPEG and DDS; and, with the module that source.h describes, TGA, PCX, TIFF, PPM, QOI, WebP
 * and GIF. Decodes to straight RGBA, values as stored: no gamma and no colour profile. An indexed file keeps
 * its indices, and an EXIF orientation is applied. Release the picture with blitref_picture_free. */
BLITREF_API blitref_status blitref_picture_load(const char *path, blitref_picture *picture,
                                                blitref_error *err);
BLITREF_API blitref_status blitref_picture_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                                  blitref_error *err);

/* Writes a PNG: indexed if the picture has indices, else RGB, with alpha only if some pixel is not opaque. */
BLITREF_API blitref_status blitref_picture_save(const char *path, const blitref_picture *picture,
                                                blitref_error *err);

/* The bytes of an entry of an archive. */
typedef struct blitref_entry {
    uint8_t *data; /* unpacked */
    size_t size;
    bool wrong_checksum; /* one that no known reader checks */
} blitref_entry;

BLITREF_API void blitref_entry_free(blitref_entry *entry);

typedef struct blitref_load_options {
    blitref_engine engine;
    blitref_readings assume;
    blitref_d3d_contract contract;
    const char *names; /* a text file with names for archives' entries, one a line */
    int32_t hold;      /* ticks that a screen waits between its opening and its closing */
    bool at_rest;      /* for the still picture, at the time blitref_scene_describe(scene).rest */
    bool unchecked;    /* it will only be drawn, so a trace's render targets need no bounds */
    bool has_frame; /* of a trace, read only `frame`, as a scene with sprites that can be listed and saved */
    /* No time but `frame` will be asked for. A trace is then read no further, and has that frame's size;
     * every time shows that frame. */
    bool only_frame;
    int32_t frame;
    /* Zeros, or a screenshot's size. An OpenGL trace does not record its window's, and takes this where it
     * agrees with a viewport. */
    int32_t window_width, window_height;
} blitref_load_options;

/* Reads a scene file and its pictures, or a Project Sylpheed layout: a loose one, or one in an archive, as in
 * "GP_TITLE.pak+eng/ptscr00.prt" or "GP_TITLE.pak+12". Or an apitrace capture, whose file stays open. */
BLITREF_API blitref_status blitref_scene_load(const char *path, const blitref_load_options *options,
                                              blitref_scene **scene, blitref_error *err);

/* Writes a scene file that renders the same bytes; the pictures of "x.json" go into "x.sprites/". A state
 * that a scene file cannot say, and a path that is one of the scene's sources, are refused. `engine` may be
 * NULL. */
BLITREF_API blitref_status blitref_scene_save(const blitref_scene *scene, const char *path,
                                              const blitref_engine *engine, blitref_error *err);

typedef struct blitref_render_options {
    blitref_frames frames;
    blitref_engine engine;
    blitref_progress progress;
} blitref_render_options;

typedef struct blitref_render_result {
    int64_t frames;
    int64_t frozen; /* frames whose draw list showed no change, and so were not drawn again */
} blitref_render_result;

/* Renders to `x.png` (one frame) or to `dir/%04d.png` (a file for each frame, numbered by its time).
 * Missing folders are made. A video is `.mkv` or `.apng` (both lossless), `.mp4`, `.webm` or `.gif`, and
 * needs the module that source.h describes. A GIF keeps at most 50 frames of each second.
 * `options` and `result` may be NULL, and a path that is one of the scene's sources is refused. */
BLITREF_API blitref_status blitref_render(const blitref_scene *scene, const char *path,
                                          const blitref_render_options *options,
                                          blitref_render_result *result, blitref_error *err);

#endif
