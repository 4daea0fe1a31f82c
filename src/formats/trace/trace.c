#include "formats/trace/trace.h"

#include "base/box.h"
#include "formats/trace/doubts.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/frame/textures.h"
#include "formats/trace/names.h"
#include "formats/trace/player.h"
#include "scene/scene.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

enum { MAX_FRAMES = 1 << 22 };

typedef struct frame_slot {
    blitref_traced_image *image; /* NULL: not in the cache */
    int32_t width, height;
    bool has_caveats;
} frame_slot;

typedef struct trace {
    omp_lock_t lock; /* over all of it */
    FILE *file;
    blitref_scene *scene;
    blitref_replay replay;
    blitref_trace_player player;
    bool playing;
    blitref_draw_names names;
    frame_slot *frames;
    size_t count, capacity, cache_bytes;
    blitref_caveat cut; /* with no name if the trace is whole */
} trace;

static void stop(trace *t) {
    if (t->playing)
        blitref_trace_player_close(&t->player);
    t->playing = false;
}

static void start(trace *t) {
    stop(t);
    blitref_trace_player_open(&t->player, t->file, &t->replay);
    t->playing = true;
}

static void free_trace(void *context) {
    trace *t = context;
    stop(t);
    for (size_t i = 0; i < t->count; i++)
        blitref_drop(t->frames[i].image);
    free(t->frames);
    blitref_handles_free(&t->names.families);
    blitref_replay_free(&t->replay);
    omp_destroy_lock(&t->lock);
    fclose(t->file);
    free(t);
}

static bool is_full(const trace *t) {
    return blitref_heap_bytes(&t->replay.heap) > t->cache_bytes;
}

/* Frames are mostly asked for in order, so those farthest behind `wanted` go first. */
static void make_room(trace *t, size_t wanted) {
    for (size_t i = 0; i < wanted && is_full(t); i++)
        blitref_replace(&t->frames[i].image, NULL);
    for (size_t i = t->count - 1; i > wanted && is_full(t); i--)
        blitref_replace(&t->frames[i].image, NULL);
}

/* A frame of another size than the trace's is drawn in the corner, and cannot be checked. */
static void fit_to_canvas(trace *t, blitref_traced_image **frame) {
    const blitref_scene_desc *canvas = &t->scene->desc;
    if (!*frame || ((*frame)->width == canvas->width && (*frame)->height == canvas->height))
        return;
    const blitref_doubt doubt =
        blitref_replay_text(&t->replay, "a window of %dx%d in a trace of %dx%d", (*frame)->width,
                            (*frame)->height, canvas->width, canvas->height);
    (*frame)->width = canvas->width;
    (*frame)->height = canvas->height;
    t->replay.call = (*frame)->count ? (*frame)->draws[0].quad.call : 0;
    blitref_target_doubt(&t->replay, frame, BLITREF_EVERYWHERE, doubt);
    if (*frame && (*frame)->count)
        (*frame)->draws[(*frame)->count - 1].quad.element = 1;
}

/* Borrowed from the cache. NULL on failure. */
static blitref_traced_image *frame_at(trace *t, size_t wanted) {
    make_room(t, wanted);
    if (!t->frames[wanted].image && (!t->playing || (size_t)t->player.frames > wanted))
        start(t);
    while (!t->frames[wanted].image) {
        blitref_traced_image *frame = blitref_trace_player_next(&t->player);
        if (!frame) {
            blitref_error_set(blitref_heap_error(&t->replay.heap), BLITREF_ERR_IO,
                              "it changed while it was read");
            return NULL;
        }
        const size_t number = (size_t)t->player.frames - 1;
        if (!t->frames[number].image && (number == wanted || !is_full(t))) {
            blitref_name_draws(&t->replay, &t->names, t->scene, frame);
            t->frames[number].image = blitref_hold(frame);
        }
        blitref_drop(frame);
    }
    fit_to_canvas(t, &t->frames[wanted].image);
    return t->frames[wanted].image;
}

static blitref_status outcome(const trace *t, blitref_error *err) {
    const blitref_error *error = &t->replay.heap.error;
    return error->status == BLITREF_OK ? BLITREF_OK
                                       : blitref_fail(err, error->status, "%s: %s",
                                                      blitref_scene_source(t->scene, 0), error->message);
}

static blitref_status draw_list(void *context, int64_t number, blitref_draw_list *list, blitref_error *err) {
    trace *t = context;
    omp_set_lock(&t->lock);
    blitref_traced_image *frame = frame_at(t, (size_t)number);
    if (frame) {
        blitref_traced_image_list(&t->replay, frame, list);
        blitref_hold(frame);
        if (list->release)
            list->release(list->owner);
        list->owner = frame;
        list->release = blitref_drop;
    }
    const blitref_status status = outcome(t, err);
    omp_unset_lock(&t->lock);
    return status;
}

static blitref_status find_caveats(void *context, int64_t first, int64_t count, blitref_box box,
                                   blitref_caveats *caveats, blitref_error *err) {
    trace *t = context;
    blitref_doubts doubts = {0};
    *caveats = (blitref_caveats){0};
    omp_set_lock(&t->lock);
    for (int64_t number = first; number < first + count && !blitref_heap_failed(&t->replay.heap); number++) {
        const frame_slot *slot = &t->frames[number];
        const bool resized = slot->width != t->scene->desc.width || slot->height != t->scene->desc.height;
        blitref_traced_image *frame = slot->has_caveats || resized ? frame_at(t, (size_t)number) : NULL;
        if (frame)
            blitref_doubts_gather(&t->replay, &doubts, frame, number, box);
    }
    blitref_status status = outcome(t, err);
    if (status == BLITREF_OK)
        status = blitref_doubts_as_caveats(&t->replay, &doubts, t->cut.name ? &t->cut : NULL, caveats, err);
    omp_unset_lock(&t->lock);
    return status;
}

static blitref_status index_frame(trace *t, blitref_traced_image *frame) {
    blitref_error *err = blitref_heap_error(&t->replay.heap);
    if (t->count == MAX_FRAMES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d frames", MAX_FRAMES);
    BLITREF_TRY(BLITREF_RESERVE(t->frames, t->capacity, t->count + 1, err));
    blitref_name_draws(&t->replay, &t->names, t->scene, frame);
    frame_slot *slot = &t->frames[t->count++];
    *slot =
        (frame_slot){is_full(t) ? NULL : blitref_hold(frame), frame->width, frame->height, frame->doubtful};
    for (size_t i = 0; i < frame->count; i++)
        slot->has_caveats |= frame->draws[i].assumed != 0;
    return BLITREF_OK;
}

/* The size that the window kept for longest; of equals, the later. */
static void choose_canvas(trace *t) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < t->count; i++) {
        const frame_slot *slot = &t->frames[i];
        run = i > 0 && slot->width == slot[-1].width && slot->height == slot[-1].height ? run + 1 : 1;
        if (run < longest)
            continue;
        longest = run;
        t->scene->desc.width = slot->width;
        t->scene->desc.height = slot->height;
    }
    t->scene->desc.length = (int64_t)t->count;
}

/* Reads the whole trace once, for its length and the names of its draws. */
static blitref_status survey(trace *t, blitref_error *err) {
    BLITREF_TRY(blitref_heap_create(&t->replay.heap, err));
    start(t);
    for (blitref_traced_image *frame; (frame = blitref_trace_player_next(&t->player));) {
        index_frame(t, frame);
        blitref_drop(frame);
    }
    const bool cut = t->player.parser.cut;
    const uint64_t calls = t->player.parser.calls;
    stop(t);
    if (cut)
        t->cut = (blitref_caveat){BLITREF_CAVEAT_ASSUMPTION, "cut-off", "whole-frames",
                                  blitref_replay_text(&t->replay,
                                                      "the trace is cut off after %" PRIu64
                                                      " calls; its %zu whole frame%s read",
                                                      calls, t->count, t->count == 1 ? " was" : "s were")};
    if (t->count == 0)
        blitref_error_set(blitref_heap_error(&t->replay.heap), BLITREF_ERR_FORMAT,
                          "%s %" PRIu64
                          " calls, and presents no frame of OpenGL, Direct3D 7 to 9 or DirectDraw",
                          cut ? "the trace is cut off after" : "the trace has", calls);
    choose_canvas(t);
    BLITREF_TRY(outcome(t, err));
    if (blitref_scene_element_count(t->scene) == 0)
        BLITREF_TRY(blitref_scene_add_element(
            t->scene, &(blitref_element_desc){"unknown", BLITREF_ELEMENT_FILL}, NULL, err));
    return cut ? blitref_scene_add_caveat(t->scene, &t->cut, err) : BLITREF_OK;
}

blitref_status blitref_trace_read(FILE *file, const char *path, const blitref_load_options *options,
                                  size_t cache_bytes, blitref_scene **scene, blitref_error *err) {
    const blitref_scene_desc desc = {1, 1, .arithmetic = BLITREF_ROUND, .assume = options->assume,
                                     .contract = options->contract};
    *scene = NULL;
    trace *t = calloc(1, sizeof *t);
    blitref_status status = t ? blitref_scene_create(&desc, scene, err) : blitref_fail_memory(err);
    if (status != BLITREF_OK) {
        fclose(file);
        free(t);
        return status;
    }
    omp_init_lock(&t->lock);
    t->file = file;
    t->scene = *scene;
    t->cache_bytes = cache_bytes;
    t->replay =
        (blitref_replay){.rules = (*scene)->desc, .engine = options->engine, .unchecked = options->unchecked};
    (*scene)->recorder = (blitref_recorder){draw_list, find_caveats, free_trace, t};
    status = blitref_scene_add_source(*scene, path, err);
    if (status == BLITREF_OK)
        status = survey(t, err);
    if (status != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}
