/* Frames to PNG files. Encoding is nearly all the work, so each thread takes whole frames. */
#include "formats/picture/png.h"
#include "base/box.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/files/file.h"
#include "formats/files/guard.h"
#include "formats/files/numbered.h"
#include "formats/render/kinds.h"
#include "raster/state.h"
#include "scene/player.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A hold is encoded once, by the job of its first frame. A long one is cut so that it can be stopped. */
enum { LONGEST_HOLD = 1024 };

typedef struct worker {
    blitref_player player;
    blitref_draw_list lists[2];
    blitref_buffer png;
    int64_t frozen;
} worker;

typedef struct png_job {
    const blitref_scene *scene;
    blitref_frames frames;
    blitref_numbered names;
    blitref_engine engine; /* for one frame */
    worker *workers;
} png_job;

static bool hidden(const blitref_draw_list *list, const blitref_quad *quad) {
    return blitref_quad_invisible(quad) || blitref_box_empty(blitref_quad_box(list, quad));
}

static blitref_status repeats_last(const png_job *job, worker *w, int64_t frame, bool *repeats,
                                   blitref_error *err) {
    *repeats = frame > 0 && frame < job->frames.count;
    for (int64_t back = 0; back < 2 && *repeats; back++)
        BLITREF_TRY(blitref_scene_draw_list(job->scene, job->frames.first + (double)(frame - back),
                                            &w->lists[back], err));
    *repeats = *repeats && w->lists[0].count == w->lists[1].count &&
               blitref_color_equal(w->lists[0].background, w->lists[1].background);
    for (size_t i = 0; *repeats && i < w->lists[0].count; i++) {
        const blitref_quad *now = &w->lists[0].quads[i], *before = &w->lists[1].quads[i];
        *repeats = blitref_quad_equal(now, before) || (hidden(w->lists, now) && hidden(w->lists, before));
    }
    return BLITREF_OK;
}

static char *path_of(const png_job *job, int64_t frame) {
    return blitref_numbered_path(&job->names, (int64_t)floor(job->frames.first) + frame);
}

static blitref_status check_paths(const png_job *job, blitref_error *err) {
    json_t *inputs = json_object();
    blitref_status status = blitref_guard_add_sources(inputs, job->scene, err);
    for (int64_t frame = 0; status == BLITREF_OK && frame < job->frames.count; frame++) {
        char *path = path_of(job, frame);
        status = path ? blitref_guard_check(inputs, path, err) : blitref_fail_memory(err);
        free(path);
    }
    json_decref(inputs);
    return status;
}

static blitref_status write_frame(const png_job *job, int64_t frame, const blitref_buffer *png,
                                  blitref_error *err) {
    char *path = path_of(job, frame);
    const blitref_status status =
        path ? blitref_file_write(path, png->data, png->size, err) : blitref_fail_memory(err);
    free(path);
    return status;
}

static blitref_status render_frame(void *context, size_t index, int32_t thread, blitref_error *err) {
    const png_job *job = context;
    worker *w = &job->workers[thread];
    int64_t frame = (int64_t)index;
    bool repeats = false;
    BLITREF_TRY(repeats_last(job, w, frame, &repeats, err));
    w->frozen += repeats;
    if (repeats && frame % LONGEST_HOLD != 0)
        return BLITREF_OK;
    if (!w->player.painter)
        BLITREF_TRY(blitref_player_create(job->scene, BLITREF_RGB, &job->engine, &w->player, err));
    BLITREF_TRY(blitref_player_show(&w->player, job->frames.first + (double)frame, err));
    if (!blitref_box_empty(w->player.redrawn))
        BLITREF_TRY(blitref_png_encode(&(blitref_picture){.image = w->player.frame}, &w->png, err));
    do {
        BLITREF_TRY(write_frame(job, frame++, &w->png, err));
        BLITREF_TRY(repeats_last(job, w, frame, &repeats, err));
    } while (repeats && frame % LONGEST_HOLD != 0);
    return BLITREF_OK;
}

blitref_status blitref_render_pngs(const blitref_scene *scene, const char *pattern,
                                   const blitref_render_options *options, blitref_render_result *result,
                                   blitref_error *err) {
    png_job job = {scene, options->frames, blitref_numbered_parse(pattern), options->engine};
    if (!job.names.number && job.frames.count > 1)
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "%s: one file cannot hold %" PRId64
            " frames; choose one with -t, number them as in frames/%%04d.png, or ask for a --sheet",
            pattern, job.frames.count);
    BLITREF_TRY(check_paths(&job, err));
    const int32_t threads = options->engine.threads;
    job.engine.threads = job.frames.count == 1 ? threads : 1;
    job.workers = calloc((size_t)threads, sizeof *job.workers);
    if (!job.workers)
        return blitref_fail_memory(err);
    const blitref_status status =
        blitref_parallel_for((size_t)job.frames.count, threads, render_frame, &job, &options->progress, err);
    *result = (blitref_render_result){.frames = job.frames.count};
    for (worker *w = job.workers; w < job.workers + threads; w++) {
        result->frozen += w->frozen;
        blitref_player_free(&w->player);
        blitref_draw_list_free(&w->lists[0]);
        blitref_draw_list_free(&w->lists[1]);
        free(w->png.data);
    }
    free(job.workers);
    return status;
}
