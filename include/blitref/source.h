/* One source of frames for everything that moves. It streams: memory does not grow with length.
 * Videos need the module libblitref-av, which is loaded on first need from beside the library or the
 * program. It opens local files only, and silences libav's log for the whole process. */
#ifndef BLITREF_SOURCE_H
#define BLITREF_SOURCE_H

#include "files.h"

enum {
    BLITREF_MAX_FRAME_RATE = 10000,      /* frames a second */
    BLITREF_MAX_SOURCE_FRAMES = 1 << 24, /* frames read from one source: 77 hours at 60 a second */
};

typedef struct blitref_source blitref_source;

typedef enum blitref_source_kind {
    BLITREF_SOURCE_SCENE,
    BLITREF_SOURCE_SEQUENCE, /* numbered pictures */
    BLITREF_SOURCE_VIDEO,
    BLITREF_SOURCE_RAW,
    BLITREF_SOURCE_CALLBACK,
} blitref_source_kind;

typedef struct blitref_source_options {
    double rate;                 /* frames a second of a source with no timestamps, such as raw H.264 */
    double assumed_rate;         /* the same, used and reported as a guess if `rate` is 0; 0: 60 */
    int32_t width, height;       /* of raw frames */
    bool raw_alpha;              /* raw frames have four bytes a pixel, not RGB's three... */
    blitref_pixel_format format; /* ...in this order */
    blitref_frames frames;       /* only these, counted from 0; a count of 0: to the end */
    blitref_engine engine;
} blitref_source_options;

/* Opens a video, a folder or a pattern of numbered pictures (in numeric order), or "-": raw frames on
 * standard input. A source with no frame is an error. */
BLITREF_API blitref_status blitref_source_open(const char *path, const blitref_source_options *options,
                                               blitref_source **source, blitref_error *err);

typedef struct blitref_frame {
    blitref_image image; /* its alpha is ignored; `pixels` is NULL after the last frame */
    int64_t index;       /* from 0, frames that `frames` skipped included */
    double seconds;      /* from the frame with index 0 */
} blitref_frame;

/* Frames from memory. `next` sets the image, which must stay until the next call, or leaves it zero at the
 * end. It may change `seconds`, which comes set by the rate. */
typedef blitref_status (*blitref_frame_callback)(void *context, blitref_frame *frame, blitref_error *err);
BLITREF_API blitref_status blitref_source_from_callback(blitref_frame_callback next, void *context,
                                                        const blitref_source_options *options,
                                                        blitref_source **source, blitref_error *err);

BLITREF_API void blitref_source_free(blitref_source *source);

/* The next frame, whose pixels last until the next call. All frames have one size. */
BLITREF_API blitref_status blitref_source_read(blitref_source *source, blitref_frame *frame,
                                               blitref_error *err);

/* The matrices that have no number in their names. */
enum { BLITREF_MATRIX_FCC = 4, BLITREF_MATRIX_YCGCO = 8 };

/* What is said of a video's pixels holds for its first frame. A later one is converted by its own tags. */
typedef struct blitref_source_info {
    blitref_source_kind kind;
    int32_t width, height;
    double rate; /* frames a second: a video's nominal rate, whatever its timestamps */
    bool rate_assumed;
    int64_t expected_frames; /* for progress; 0: not known */
    bool lossy;              /* its values are not the ones that were drawn: YUV, a palette or noise */
    bool noisy;              /* an encoder may have changed a picture that stood still */
    char encoding[48];       /* such as "h264 yuv420p"; empty but for a video */
    int32_t matrix;          /* of YUV: 601, 709, 2020, 240 or a BLITREF_MATRIX_; else 0 */
    bool full_range;
    bool matrix_assumed; /* the stream has no tag for it */
    bool cut_off;        /* it ends in the middle or has damaged frames; known once it has been read */
    bool paletted;       /* a frame has at most 256 colours */
    int32_t depth;       /* bits of a stored sample; frames are always given with 8 */
    double pixel_aspect; /* the width at which a pixel is meant to be shown, for a height of 1 */
    int32_t orientation; /* the turn or mirroring that the file asks for and that has been applied, by EXIF's
                            numbers; 0 or 1: none */
} blitref_source_info;

#endif
