/* Frames with no header, from a pipe or a file. */
#include "base/image.h"
#include "formats/source/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct raw {
    blitref_frame_reader reader;
    FILE *stream;
    bool owns_stream;
    blitref_image image;
} raw;

static size_t frame_bytes(const raw *r) {
    return (size_t)(blitref_image_stride(&r->image) * r->image.height);
}

static blitref_status next_frame(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                 blitref_error *err) {
    const raw *r = (raw *)reader;
    const size_t size = frame_bytes(r);
    const size_t got = fread(r->image.pixels, 1, size, r->stream);
    if (ferror(r->stream))
        return blitref_fail(err, BLITREF_ERR_IO, "cannot read: %s", strerror(errno));
    if (got == size)
        stored->frame.image = r->image;
    else
        reader->info.cut_off = got > 0;
    return BLITREF_OK;
}

static void close_raw(blitref_frame_reader *reader) {
    raw *r = (raw *)reader;
    if (r->owns_stream && r->stream)
        fclose(r->stream);
    blitref_image_free(&r->image);
    free(r);
}

blitref_status blitref_raw_open(FILE *stream, const char *path, const blitref_source_options *options,
                                blitref_frame_reader **reader, blitref_error *err) {
    if (!options->width)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "raw frames do not hold their size; give --size WxH");
    raw *r = malloc(sizeof *r);
    if (!r)
        return blitref_fail_memory(err);
    *r = (raw){{{.kind = BLITREF_SOURCE_RAW}, .next = next_frame, .close = close_raw},
               stream ? stream : fopen(path, "rb"),
               !stream};
    *reader = &r->reader;
    if (!r->stream)
        return blitref_fail(err, BLITREF_ERR_IO, "cannot open: %s", strerror(errno));
    BLITREF_TRY(blitref_image_create(options->width, options->height,
                                     options->raw_alpha ? options->format : BLITREF_RGB, &r->image, err));
    struct stat file;
    if (r->owns_stream && fstat(fileno(r->stream), &file) == 0 && S_ISREG(file.st_mode))
        r->reader.info.expected_frames = file.st_size / (int64_t)frame_bytes(r);
    return BLITREF_OK;
}
