#include "formats/source/source.h"

#include "base/engine.h"
#include "base/image.h"
#include "formats/av.h"
#include "formats/files/file.h"
#include "formats/files/kind.h"
#include "formats/files/numbered.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/picture/orientation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct blitref_source {
    blitref_frame_reader *reader;
    char *name;
    blitref_source_options options;
    blitref_stored_frame first; /* read at the start, to learn the size */
    bool first_waits, ended;
    int64_t index, end;
    double seconds;
    blitref_image upright[2]; /* room for the pixels, and for the planes, of a video that is stored turned */
};

typedef struct callback_reader {
    blitref_frame_reader reader;
    blitref_frame_callback next;
    void *context;
} callback_reader;

static blitref_status fail_too_long(blitref_error *err) {
    return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d frames",
                        BLITREF_MAX_SOURCE_FRAMES);
}

static blitref_status orient(blitref_source *source, blitref_grid *grid, size_t room, size_t part,
                             blitref_error *err) {
    const blitref_source_info *info = &source->reader->info;
    blitref_image *upright = &source->upright[room];
    if (!upright->pixels)
        BLITREF_TRY(blitref_image_create(info->width, info->height, BLITREF_RGBA, upright, err));
    *grid = blitref_orient(*grid, info->orientation,
                           upright->pixels + part * (size_t)info->width * (size_t)info->height);
    return BLITREF_OK;
}

static blitref_status orient_pixels(blitref_source *source, blitref_image *image, blitref_error *err) {
    if (source->reader->info.orientation < 2)
        return BLITREF_OK;
    blitref_grid grid = {image->pixels, blitref_image_stride(image), image->width, image->height,
                         blitref_pixel_bytes(image->format)};
    BLITREF_TRY(orient(source, &grid, 0, 0, err));
    *image = (blitref_image){source->upright[0].pixels, grid.width, grid.height, grid.stride, image->format};
    return BLITREF_OK;
}

static blitref_status orient_frame(blitref_source *source, blitref_stored_frame *stored, blitref_error *err) {
    const blitref_source_info *info = &source->reader->info;
    const bool transposes = blitref_orientation_transposes(info->orientation);
    blitref_image *image = &stored->frame.image;
    for (size_t i = 0; info->orientation >= 2 && i < 3 && stored->planes[i].data; i++) {
        const blitref_stored_plane plane = stored->planes[i];
        blitref_grid grid = {plane.data, plane.stride, ((image->width - 1) >> plane.shift_x) + 1,
                             ((image->height - 1) >> plane.shift_y) + 1, 1};
        BLITREF_TRY(orient(source, &grid, 1, i, err));
        stored->planes[i] =
            (blitref_stored_plane){grid.data, grid.stride, transposes ? plane.shift_y : plane.shift_x,
                                   transposes ? plane.shift_x : plane.shift_y};
    }
    if (image->pixels)
        return orient_pixels(source, image, err);
    image->width = info->width;
    image->height = info->height;
    return BLITREF_OK;
}

static blitref_status check_size(blitref_source *source, const blitref_image *stored, blitref_error *err) {
    blitref_source_info *info = &source->reader->info;
    const bool transposes = blitref_orientation_transposes(info->orientation);
    const int32_t width = transposes ? stored->height : stored->width,
                  height = transposes ? stored->width : stored->height;
    if (!info->width) {
        BLITREF_TRY(blitref_size_check(width, height, "frame", err));
        info->width = width;
        info->height = height;
    }
    if (width != info->width || height != info->height)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "frame %" PRId64 " is %dx%d, but the first is %dx%d",
                            source->index, width, height, info->width, info->height);
    return BLITREF_OK;
}

static blitref_status read_stored(blitref_source *source, blitref_stored_frame *stored, blitref_error *err) {
    blitref_frame_reader *reader = source->reader;
    blitref_source_info *info = &reader->info;
    *stored = (blitref_stored_frame){
        .frame = {.index = source->index, .seconds = (double)source->index / info->rate}};
    if (source->ended || source->index >= source->end)
        return BLITREF_OK;
    BLITREF_TRY(reader->next(reader, stored, err));
    const blitref_image *image = &stored->frame.image;
    source->ended = image->width == 0;
    if (source->ended)
        return BLITREF_OK;
    if (source->index >= BLITREF_MAX_SOURCE_FRAMES)
        return fail_too_long(err);
    BLITREF_TRY(check_size(source, image, err));
    BLITREF_TRY(orient_frame(source, stored, err));
    if (!isfinite(stored->frame.seconds) || stored->frame.seconds < source->seconds)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "frame %" PRId64 " is timed before the one that it follows", source->index);
    source->seconds = stored->frame.seconds;
    source->index++;
    return BLITREF_OK;
}

static blitref_status read_first(blitref_source *source, const blitref_source_options *options,
                                 blitref_error *err) {
    blitref_source_info *info = &source->reader->info;
    info->depth = 8;
    info->pixel_aspect = 1;
    if (info->rate == 0 || (options->rate > 0 && !source->reader->timed)) {
        info->rate_assumed = options->rate == 0;
        info->rate = options->rate > 0           ? options->rate
                     : options->assumed_rate > 0 ? options->assumed_rate
                                                 : 60;
    }
    const int64_t first = (int64_t)options->frames.first, count = options->frames.count;
    source->end = count ? first + count : INT64_MAX;
    source->index = source->reader->seeks ? first : 0;
    /* A video's count is only what its header says. */
    if (info->kind != BLITREF_SOURCE_VIDEO && info->expected_frames > BLITREF_MAX_SOURCE_FRAMES &&
        source->end > BLITREF_MAX_SOURCE_FRAMES)
        return fail_too_long(err);
    if (info->expected_frames > first)
        info->expected_frames =
            (info->expected_frames < source->end ? info->expected_frames : source->end) - first;
    do
        BLITREF_TRY(read_stored(source, &source->first, err));
    while (!source->ended && source->index <= first);
    source->first_waits = true;
    if (source->ended && first > 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "it ends before frame %" PRId64, first);
    if (source->ended)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "holds no whole frame");
    return BLITREF_OK;
}

static void free_parts(blitref_source *source) {
    for (size_t i = 0; i < BLITREF_COUNT(source->upright); i++)
        blitref_image_free(&source->upright[i]);
    free(source->name);
    free(source);
}

static blitref_status adopt(blitref_frame_reader *reader, const char *name,
                            const blitref_source_options *options, blitref_source **result,
                            blitref_error *err) {
    blitref_source *source = malloc(sizeof *source);
    if (!source)
        return blitref_fail_memory(err);
    *source = (blitref_source){reader, strdup(name), *options};
    const blitref_status status = source->name ? read_first(source, options, err) : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        *result = source;
    else
        free_parts(source);
    return status;
}

/* Takes over `reader`, which `status` says was opened or not. */
static blitref_status start(blitref_status status, blitref_frame_reader *reader, const char *name,
                            const blitref_source_options *options, blitref_source **result,
                            blitref_error *err) {
    *result = NULL;
    if (status == BLITREF_OK)
        status = adopt(reader, name, options, result, err);
    if (status != BLITREF_OK && reader)
        reader->close(reader);
    return blitref_locate(err, status, "%s", name);
}

static blitref_status resolve(const blitref_source_options *given, blitref_source_options *options,
                              blitref_error *err) {
    *options = given ? *given : (blitref_source_options){0};
    if (!(options->rate == 0 ||
          (options->rate >= 1.0 / BLITREF_MAX_FRAME_RATE && options->rate <= BLITREF_MAX_FRAME_RATE)))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a rate of %g frames a second is not allowed",
                            options->rate);
    const blitref_frames frames = options->frames;
    if (!(frames.first >= 0 && frames.first <= BLITREF_MAX_TICK) || frames.first != floor(frames.first) ||
        frames.count < 0 || frames.count > BLITREF_MAX_TICK + 1)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a source's frames are whole numbers from 0 to %d",
                            BLITREF_MAX_TICK);
    return blitref_engine_resolve(given ? &given->engine : NULL, &options->engine, err);
}

/* NULL lets libav guess. It takes an animated PNG for a still, and a JPEG stream may look like MPEG to it. */
static const char *demuxer_of(const char *path) {
    uint8_t head[2] = {0};
    blitref_file_head(path, head, sizeof head);
    const bool named_video = blitref_kind_by_name(path) == BLITREF_NAMED_VIDEO;
    return blitref_is_animated_png(path)                       ? "apng"
           : named_video && head[0] == 0xff && head[1] == 0xd8 ? "mjpeg"
                                                               : NULL;
}

blitref_status blitref_source_open(const char *path, const blitref_source_options *options,
                                   blitref_source **source, blitref_error *err) {
    if (strcmp(path, "-") == 0)
        return blitref_source_from_stream(stdin, options, source, err);
    blitref_source_options resolved;
    BLITREF_TRY(resolve(options, &resolved, err));
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    if (!exists && !blitref_is_pattern(path))
        return blitref_fail_errno(err, path, "open");
    blitref_frame_reader *reader = NULL;
    const blitref_av *av = NULL;
    blitref_status status;
    if (!exists || S_ISDIR(info.st_mode))
        status = blitref_sequence_open(path, exists, resolved.engine.threads, &reader, err);
    else if (blitref_kind_by_name(path) == BLITREF_NAMED_RAW_FRAMES)
        status = blitref_raw_open(NULL, path, &resolved, &reader, err);
    else if ((status = blitref_av_load(&av, err)) == BLITREF_OK)
        status = av->open_video(path, demuxer_of(path), resolved.engine.threads, &reader, err);
    return start(status, reader, path, &resolved, source, err);
}

blitref_status blitref_source_from_stream(FILE *stream, const blitref_source_options *options,
                                          blitref_source **source, blitref_error *err) {
    blitref_source_options resolved;
    BLITREF_TRY(resolve(options, &resolved, err));
    blitref_frame_reader *reader = NULL;
    const blitref_status status = blitref_raw_open(stream, NULL, &resolved, &reader, err);
    return start(status, reader, stream == stdin ? "standard input" : "raw frames", &resolved, source, err);
}

blitref_status blitref_source_from_scene(const blitref_scene *scene, const blitref_source_options *options,
                                         blitref_source **source, blitref_error *err) {
    blitref_source_options resolved;
    BLITREF_TRY(resolve(options, &resolved, err));
    blitref_frame_reader *reader = NULL;
    const blitref_status status = blitref_playback_open(scene, &resolved, &reader, err);
    return start(status, reader, "the scene", &resolved, source, err);
}

static blitref_status next_from_callback(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                         blitref_error *err) {
    const callback_reader *callback = (callback_reader *)reader;
    BLITREF_TRY(callback->next(callback->context, &stored->frame, err));
    return stored->frame.image.width ? blitref_image_check(&stored->frame.image, "frame", err) : BLITREF_OK;
}

static void close_callback(blitref_frame_reader *reader) {
    free(reader);
}

blitref_status blitref_source_from_callback(blitref_frame_callback next, void *context,
                                            const blitref_source_options *options, blitref_source **source,
                                            blitref_error *err) {
    blitref_source_options resolved;
    BLITREF_TRY(resolve(options, &resolved, err));
    callback_reader *callback = malloc(sizeof *callback);
    if (!callback)
        return blitref_fail_memory(err);
    *callback = (callback_reader){
        {{.kind = BLITREF_SOURCE_CALLBACK}, .next = next_from_callback, .close = close_callback},
        next,
        context};
    return start(BLITREF_OK, &callback->reader, "frames in memory", &resolved, source, err);
}

void blitref_source_free(blitref_source *source) {
    if (!source)
        return;
    source->reader->close(source->reader);
    free_parts(source);
}

blitref_status blitref_source_pixels(blitref_source *source, blitref_stored_frame *stored,
                                     blitref_error *err) {
    if (!stored->frame.image.width || stored->frame.image.pixels)
        return BLITREF_OK;
    blitref_status status =
        source->reader->convert(source->reader, stored->coding, &stored->frame.image, err);
    if (status == BLITREF_OK)
        status = orient_pixels(source, &stored->frame.image, err);
    return blitref_locate(err, status, "%s", source->name);
}

blitref_status blitref_source_next(blitref_source *source, blitref_stored_frame *stored, blitref_error *err) {
    *stored = source->first;
    const blitref_status status = source->first_waits ? BLITREF_OK : read_stored(source, stored, err);
    source->first_waits = false;
    if (status == BLITREF_OK && !stored->planes[0].data)
        return blitref_source_pixels(source, stored, err);
    return blitref_locate(err, status, "%s", source->name);
}

blitref_status blitref_source_read(blitref_source *source, blitref_frame *frame, blitref_error *err) {
    blitref_stored_frame stored;
    BLITREF_TRY(blitref_source_next(source, &stored, err));
    BLITREF_TRY(blitref_source_pixels(source, &stored, err));
    *frame = stored.frame;
    return BLITREF_OK;
}

blitref_source_info blitref_source_describe(const blitref_source *source) {
    return source->reader->info;
}

bool blitref_source_restart(blitref_source *source, int32_t matrix) {
    blitref_source *again = NULL;
    if (source->reader->info.kind != BLITREF_SOURCE_VIDEO || !blitref_is_plain_file(source->name) ||
        blitref_source_open(source->name, &source->options, &again, NULL) != BLITREF_OK)
        return false;
    const blitref_source spent = *source;
    *source = *again;
    *again = spent;
    blitref_source_free(again);
    source->reader->info.matrix = source->first.coding.matrix = matrix;
    return true;
}

bool blitref_source_is_narrowed(const blitref_source *source) {
    return source->options.frames.first > 0 || source->options.frames.count > 0;
}

blitref_unread_ticks blitref_source_take_ticks(blitref_source *source) {
    const blitref_scene *scene = source->reader->scene;
    const int64_t length = blitref_scene_describe(scene).length, first = source->index - source->first_waits,
                  end = source->ended          ? first
                        : source->end < length ? source->end
                                               : length;
    source->ended = true;
    source->first_waits = false;
    return (blitref_unread_ticks){scene, {(double)first, end - first}, source->options.engine};
}

const char *blitref_source_name(const blitref_source *source) {
    return source->name;
}
