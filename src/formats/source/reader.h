/* What each kind of source provides. source.c adds the counting, the timing and the checks. */
#ifndef BLITREF_FORMATS_SOURCE_READER_H
#define BLITREF_FORMATS_SOURCE_READER_H

#include "base/error.h"
#include "formats/source/color.h"

/* One 8-bit channel. */
typedef struct blitref_stored_plane {
    const uint8_t *data;
    ptrdiff_t stride;
    int32_t shift_x, shift_y; /* it has a sample for each 2^shift pixels */
} blitref_stored_plane;

/* A frame as it is stored. */
typedef struct blitref_stored_frame {
    blitref_frame frame;            /* its image has a size, but no pixels if they are in `planes` alone */
    blitref_stored_plane planes[3]; /* Y', Cb and Cr; or the G, B and R of 8-bit planar RGB; otherwise zero */
    blitref_color_coding coding;
    bool refresh; /* a key frame */
} blitref_stored_frame;

typedef struct blitref_frame_reader blitref_frame_reader;

/* The first member of each kind's own struct. */
struct blitref_frame_reader {
    blitref_source_info info;
    /* `stored` comes with its index, and its time by the rate. At the end its width stays 0. */
    blitref_status (*next)(blitref_frame_reader *reader, blitref_stored_frame *stored, blitref_error *err);
    /* Gives the pixels of a frame that came without. */
    blitref_status (*convert)(blitref_frame_reader *reader, blitref_color_coding coding, blitref_image *image,
                              blitref_error *err);
    void (*close)(blitref_frame_reader *reader);
    bool seeks;                 /* `next` gives the frame of whatever index it is asked for */
    const blitref_scene *scene; /* whose ticks the frames are, or NULL */
    bool timed;                 /* `next` times the frames; otherwise the user's rate overrules `info.rate` */
};

bool blitref_is_animated_png(const char *path);

/* Each sets `reader` first, so that it can be closed after a failure. */
blitref_status blitref_sequence_open(const char *path, bool is_folder, int32_t threads,
                                     blitref_frame_reader **reader, blitref_error *err);
/* With no stream, it opens `path`. */
blitref_status blitref_raw_open(FILE *stream, const char *path, const blitref_source_options *options,
                                blitref_frame_reader **reader, blitref_error *err);
blitref_status blitref_playback_open(const blitref_scene *scene, const blitref_source_options *options,
                                     blitref_frame_reader **reader, blitref_error *err);

#endif
