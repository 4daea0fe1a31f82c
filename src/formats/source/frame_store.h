/* A recording that can be read in any order. Its frames lie in a temporary file, and a band of rows that is
 * as in the frame before lies there only once. */
#ifndef BLITREF_FORMATS_SOURCE_FRAME_STORE_H
#define BLITREF_FORMATS_SOURCE_FRAME_STORE_H

#include "base/error.h"
#include "blitref/scene.h"
#include "blitref/source.h"

#include <omp.h>

enum { BLITREF_MAX_STORED_FRAMES = 1 << 16, BLITREF_MAX_STORED_GIB = 16 };

typedef struct blitref_kept_picture {
    double seconds;  /* from the first frame */
    int32_t picture; /* the first of the frames, in a row, that have these pixels */
} blitref_kept_picture;

typedef struct blitref_frame_store {
    blitref_source_info info;
    int64_t first_index;
    blitref_kept_picture *frames;
    int32_t count;

    FILE *file;
    omp_lock_t lock;  /* over the file */
    int64_t *offsets; /* for each frame, of each of its bands */
    size_t frame_capacity, offset_capacity;
} blitref_frame_store;

/* Reads the source to its end. `progress` may be NULL. */
blitref_status blitref_frame_store_create(blitref_source *source, const blitref_progress *progress,
                                          blitref_frame_store **store, blitref_error *err);
void blitref_frame_store_free(blitref_frame_store *store);

/* Into packed RGBA of the frames' size, which is left opaque. Threads may share a store. */
blitref_status blitref_frame_store_read(blitref_frame_store *store, int32_t frame, const blitref_image *image,
                                        blitref_error *err);

/* For each tick at the nominal rate, the `picture` of the frame that is shown then. Release it with free().
 */
blitref_status blitref_frame_store_ticks(const blitref_frame_store *store, int32_t **pictures,
                                         int64_t *length, blitref_error *err);

/* as_scene.c. The path is as blitref_source_open takes it. */
blitref_status blitref_recording_as_scene(const char *path, blitref_scene **scene, blitref_error *err);

#endif
