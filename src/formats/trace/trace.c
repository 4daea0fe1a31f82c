#include "formats/trace/trace.h"

#include "base/box.h"
#include "formats/trace/doubts.h"
#include "formats/trace/frame/pixel_shader.h"
#include "formats/trace/frame/target.h"
#include "formats/trace/frame/textures.h"
#include "formats/trace/kept.h"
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
    bool has_caveats, builds_on_last, undrawn;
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
    int64_t only; /* the one frame that is wanted, or -1 */
    blitref_kept kept;
    blitref_traced_image *kept_frame; /* held: NULL, or the frame that follows those in `kept`, over them */
    blitref_caveat cut;               /* with no name if the trace is whole */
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
    blitref_drop(t->kept.picture);
    blitref_drop(t->kept_frame);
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
    if (t->only >= 0)
        return t->frames[0].image;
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

static void keep_frames_before(trace *t, int64_t wanted) {
    blitref_replace(&t->kept_frame, NULL);
    if (t->only >= 0)
        start(t);
    int64_t first = t->only >= 0 ? 0 : wanted;
    while (first > 0 && t->frames[first].builds_on_last && first != t->kept.frames)
        first--;
    if (first != t->kept.frames) {
        blitref_drop(t->kept.picture);
        t->kept = (blitref_kept){.frames = first};
    }
    for (blitref_traced_image *frame; t->kept.frames < wanted; blitref_drop(frame)) {
        frame = t->only >= 0 ? blitref_trace_player_next(&t->player)
                             : blitref_hold(frame_at(t, (size_t)t->kept.frames));
        if (!frame)
            break;
        blitref_kept_add(&t->replay, &t->kept, frame);
    }
}

/* As frame_at, under either reading of the back buffer. */
static blitref_traced_image *frame_as_read(trace *t, int64_t wanted, bool kept) {
    if (!kept || !t->frames[t->only >= 0 ? 0 : wanted].builds_on_last)
        return frame_at(t, (size_t)wanted);
    wanted = t->only >= 0 ? t->only : wanted;
    if (!t->kept_frame || t->kept.frames != wanted) {
        keep_frames_before(t, wanted);
        blitref_traced_image *frame = frame_at(t, (size_t)wanted);
        const uint64_t assumed = (uint64_t)1 << blitref_trace_assumption_id(BLITREF_TRACE_BACK_BUFFER);
        t->kept_frame = frame ? blitref_kept_under(&t->replay, &t->kept, frame, assumed) : NULL;
    }
    return t->kept_frame;
}

static bool reads_as_kept(const blitref_readings *assume) {
    return blitref_reading_is(assume, blitref_trace_assumption_id(BLITREF_TRACE_BACK_BUFFER), "kept");
}

static blitref_status outcome(const trace *t, blitref_error *err) {
    const blitref_error *error = &t->replay.heap.error;
    return error->status == BLITREF_OK ? BLITREF_OK
                                       : blitref_fail(err, error->status, "%s: %s",
                                                      blitref_scene_source(t->scene, 0), error->message);
}

static blitref_status draw_list(void *context, const blitref_readings *assume, int64_t number,
                                blitref_draw_list *list, blitref_error *err) {
    trace *t = context;
    omp_set_lock(&t->lock);
    blitref_traced_image *frame = frame_as_read(t, number, reads_as_kept(assume));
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

static bool is_resized(const trace *t, const frame_slot *slot) {
    return slot->width != t->scene->desc.width || slot->height != t->scene->desc.height;
}

static bool is_void(void *context, int64_t number) {
    const trace *t = context;
    return t->only < 0 && (t->frames[number].undrawn || is_resized(t, &t->frames[number]));
}

static bool other_reading(void *context, int64_t number, blitref_readings *assume) {
    const trace *t = context;
    const blitref_assumption_id id = blitref_trace_assumption_id(BLITREF_TRACE_BACK_BUFFER);
    return t->frames[t->only >= 0 ? 0 : number].builds_on_last && !assume->chosen[id] &&
           blitref_readings_choose(assume, blitref_assumption_at(id)->name, "kept", NULL) == BLITREF_OK;
}

static blitref_status find_caveats(void *context, const blitref_readings *assume, int64_t first,
                                   int64_t count, blitref_box box, blitref_caveats *caveats,
                                   blitref_error *err) {
    trace *t = context;
    blitref_doubts doubts = {0};
    *caveats = (blitref_caveats){0};
    omp_set_lock(&t->lock);
    for (int64_t number = first; number < first + count && !blitref_heap_failed(&t->replay.heap); number++) {
        const frame_slot *slot = &t->frames[t->only >= 0 ? 0 : number];
        blitref_traced_image *frame =
            slot->has_caveats || is_resized(t, slot) ? frame_as_read(t, number, reads_as_kept(assume)) : NULL;
        if (frame)
            blitref_doubts_gather(&t->replay, &doubts, frame, number, box);
    }
    blitref_status status = outcome(t, err);
    if (status == BLITREF_OK)
        status = blitref_doubts_as_caveats(&t->replay, &doubts, assume, t->cut.name ? &t->cut : NULL, caveats,
                                           err);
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
    if (t->count > 1 && slot[-1].image)
        blitref_share_shaders(frame, slot[-1].image);
    *slot = (frame_slot){t->only < 0 && is_full(t) ? NULL : blitref_hold(frame), frame->width, frame->height,
                         frame->doubtful};
    slot->builds_on_last = blitref_frame_builds_on_last(frame);
    slot->undrawn = slot->builds_on_last && frame->count == 1;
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
}

static void read_all(trace *t) {
    start(t);
    for (blitref_traced_image *frame; (frame = blitref_trace_player_next(&t->player));) {
        index_frame(t, frame);
        blitref_drop(frame);
    }
}

/* Reads as far as the only frame that is wanted. The last frame stands for any after it. */
static void read_only(trace *t, bool skips) {
    blitref_replay *replay = &t->replay;
    blitref_traced_image *frame = NULL;
    start(t);
    for (bool more = true; more && t->player.frames <= t->only && !replay->needs_window;) {
        replay->skips_window = skips && t->player.frames < t->only;
        blitref_replace(&frame, NULL); /* what it holds would be copied when the program writes to it */
        frame = blitref_trace_player_next(&t->player);
        more = frame != NULL;
    }
    const bool again =
        !blitref_heap_failed(&replay->heap) && t->player.frames > 0 && (!frame || replay->needs_window);
    if (frame && !again)
        index_frame(t, frame);
    blitref_drop(frame);
    if (!again)
        return;
    t->only = frame ? t->only : t->player.frames - 1;
    read_only(t, skips && !replay->needs_window);
}

/* Reads the trace once, for its length and the names of its draws. */
static blitref_status survey(trace *t, blitref_error *err) {
    BLITREF_TRY(blitref_heap_create(&t->replay.heap, err));
    if (t->only < 0)
        read_all(t);
    else
        read_only(t, true);
    t->scene->desc.length = t->player.frames;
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
    t->only = options->has_frame || options->only_frame ? blitref_max(options->frame, 0) : -1;
    t->replay = (blitref_replay){.rules = (*scene)->desc,
                                 .engine = options->engine,
                                 .unchecked = options->unchecked,
                                 .window_hint = {options->window_width, options->window_height}};
    (*scene)->recorder = (blitref_recorder){draw_list, find_caveats,       free_trace,
                                            t,         .is_void = is_void, .other_reading = other_reading};
    status = blitref_scene_add_source(*scene, path, err);
    if (status == BLITREF_OK)
        status = survey(t, err);
    if (status != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}
