/* A scene's player: as many of its frames as fit, and each element's declared curves. */
#include "report/page/page.h"

#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/files/guard.h"
#include "formats/render/frames.h"
#include "raster/state.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BATCH = 8, MAX_PICTURES = 4096, MAX_SCANNED_FRAMES = 1 << 18 };

/* Frames that are drawn alike. */
typedef struct stretch {
    int64_t first, last;
    int64_t view; /* -1: its picture is not kept */
    bool chosen;
} stretch;

typedef struct player {
    blitref_page *page;
    const blitref_scene *scene;
    blitref_frames frames;
    blitref_engine engine;
    stretch *stretches;
    size_t count, capacity;
    size_t *order; /* the stretches, those that matter most first */
    size_t ordered;
    blitref_image base;   /* what the other pictures are stored against */
    size_t kept, exact;   /* the first so many of `order` have a view, and one that is no preview */
    bool previews;        /* views are now made as previews */
    size_t preview_bytes; /* the room that is left for each */
    size_t batch_start;
    json_t *batch[BATCH];
} player;

/* On a very long timeline only some frames are looked at, and each of those is a stretch of its own. */
static blitref_status find_stretches(player *p, blitref_draw_list lists[2], blitref_error *err) {
    const int64_t step = 1 + (p->frames.count - 1) / MAX_SCANNED_FRAMES;
    for (int64_t frame = 0, n = 0; n == 0 || frame < p->frames.count; frame += step, n++) {
        BLITREF_TRY(blitref_scene_draw_list(p->scene, p->frames.first + (double)frame, &lists[n % 2], err));
        if (p->count && step == 1 && blitref_lists_alike(&lists[0], &lists[1])) {
            p->stretches[p->count - 1].last = frame;
            continue;
        }
        BLITREF_TRY(BLITREF_RESERVE(p->stretches, p->capacity, p->count + 1, err));
        p->stretches[p->count++] = (stretch){frame, frame, -1};
    }
    return BLITREF_OK;
}

static void choose(player *p, size_t index) {
    if (!p->stretches[index].chosen && p->ordered < MAX_PICTURES)
        p->order[p->ordered++] = index;
    p->stretches[index].chosen = true;
}

/* The middle, which is the base; the ends; the long holds; then the rest, ever closer together. */
static void put_in_order(player *p) {
    enum { LONG_HOLD_SHARE = 32 };
    choose(p, p->count / 2);
    choose(p, 0);
    choose(p, p->count - 1);
    for (size_t i = 0; i < p->count; i++)
        if ((p->stretches[i].last - p->stretches[i].first) * LONG_HOLD_SHARE > p->frames.count)
            choose(p, i);
    for (size_t gap = MAX_SCANNED_FRAMES; gap; gap /= 2) {
        /* Within one spacing, go round the timeline several times: running out of room then leaves it even.
         */
        static const size_t rounds[] = {0, 4, 2, 6, 1, 5, 3, 7};
        for (size_t round = 0; round < BLITREF_COUNT(rounds); round++)
            for (size_t i = (2 * rounds[round] + 1) * gap; i < p->count; i += 2 * BLITREF_COUNT(rounds) * gap)
                choose(p, i);
    }
}

static blitref_status draw_stretch(const player *p, size_t index, blitref_draw_list *list,
                                   blitref_image *image, blitref_error *err) {
    BLITREF_TRY(
        blitref_scene_draw_list(p->scene, p->frames.first + (double)p->stretches[index].first, list, err));
    BLITREF_TRY(blitref_image_create(list->width, list->height, BLITREF_RGBA, image, err));
    return blitref_draw(list, image, &(blitref_draw_options){.engine = {p->engine.cpu, 1}}, err);
}

static blitref_status make_view(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    player *p = context;
    blitref_draw_list list = {0};
    blitref_image image = {0};
    blitref_status status = draw_stretch(p, p->order[p->batch_start + index], &list, &image, err);
    if (status == BLITREF_OK) {
        p->batch[index] =
            blitref_json_set(blitref_draws_json(p->scene, &list), "reference",
                             p->previews ? blitref_preview_json(&image, p->preview_bytes)
                                         : blitref_picture_json(&image, blitref_image_box(&image), &p->base));
        status = p->batch[index] ? BLITREF_OK : blitref_fail_memory(err);
    }
    blitref_image_free(&image);
    blitref_draw_list_free(&list);
    return status;
}

static blitref_status add_views(player *p, const blitref_progress *progress, blitref_error *err) {
    size_t room = blitref_page_room(p->page);
    for (p->batch_start = p->kept; p->batch_start < p->ordered && p->kept == p->batch_start;
         p->batch_start += BATCH) {
        BLITREF_TRY(blitref_progress_report(progress, (int64_t)p->kept, (int64_t)p->ordered, err));
        p->preview_bytes = room / (p->ordered - p->kept + BATCH);
        const size_t size = p->ordered - p->kept < BATCH ? p->ordered - p->kept : BATCH;
        const blitref_status status = blitref_parallel_for(size, p->engine.threads, make_view, p, NULL, err);
        for (size_t i = 0; i < size; i++) {
            const size_t cost = blitref_page_cost(p->batch[i]);
            if (status == BLITREF_OK && p->kept == p->batch_start + i && (cost <= room || p->kept == 0)) {
                room -= cost <= room ? cost : room;
                blitref_page_push(p->page, "views", json_incref(p->batch[i]));
                p->stretches[p->order[p->kept]].view = (int64_t)p->kept;
                p->kept++;
            }
            json_decref(p->batch[i]);
            p->batch[i] = NULL;
        }
        BLITREF_TRY(status);
    }
    return BLITREF_OK;
}

/* Where exact pictures of every frame do not fit, most give way to previews if those are much smaller. */
static blitref_status add_previews(player *p, const blitref_progress *progress, blitref_error *err) {
    enum { EXACT_SHARE = 4 };
    json_t *views = json_object_get(p->page->data, "views");
    p->exact = p->kept;
    if (p->kept == p->ordered)
        return BLITREF_OK;
    json_t *sample = blitref_preview_json(&p->base, SIZE_MAX);
    p->previews = sample && 2 * blitref_page_cost(sample) * p->kept < blitref_page_cost(views);
    json_decref(sample);
    if (!p->previews)
        return BLITREF_OK;
    for (p->exact = 1 + p->kept / EXACT_SHARE; p->kept > p->exact;) {
        json_array_remove(views, --p->kept);
        p->stretches[p->order[p->kept]].view = -1;
    }
    return add_views(p, progress, err);
}

static void add_timeline(const player *p) {
    const double first = p->frames.first, last = first + (double)(p->frames.count - 1);
    json_t *kept = json_array(), *holds = blitref_marks_json("Hold", "hold"),
           *marks = blitref_marks_json("Exact picture", "kept");
    for (const stretch *s = p->stretches; s < p->stretches + p->count; s++) {
        const double from = first + (double)s->first, to = first + (double)s->last;
        if (s->view >= 0)
            kept = blitref_json_push(kept, json_pack("[ooI]", blitref_number_json(from),
                                                     blitref_number_json(to), (json_int_t)s->view));
        if (s->view >= 0 && (size_t)s->view < p->exact && p->exact < p->count)
            blitref_marks_add(p->page, marks, from, to);
        if (s->view >= 0 && to > from)
            blitref_marks_add(p->page, holds, from, to);
    }
    json_t *note =
        p->exact == p->count ? json_null()
        : p->kept == p->count
            ? blitref_phrase("To keep this file small, only the %zu pictures marked below are exact, and the "
                             "rest are JPEG previews. A shorter span, given with --frames, keeps more.",
                             p->exact)
            : blitref_phrase("To keep this file small it holds %zu of the scene's %zu pictures%s, and those "
                             "marked below exactly. A shorter span, given with --frames, keeps more.",
                             p->kept, p->count, p->kept > p->exact ? ", most as JPEG previews" : "");
    /* clang-format off */
    blitref_page_set(p->page, "timeline", json_pack("{so so so sf so so s[{ss ss si s[] s[oo]}]}",
        "first", blitref_number_json(first),
        "last", blitref_number_json(last),
        "start", blitref_number_json(first + (double)p->stretches[p->order[0]].first),
        "rate", blitref_scene_describe(p->scene).rate,
        "kept", kept,
        "note", note,
        "charts", "title", "Timeline", "unit", "tick", "height", 70, "series", "marks", holds, marks));
    /* clang-format on */
}

static blitref_status add_summary(const player *p, const char *name, blitref_error *err) {
    const blitref_scene_desc scene = blitref_scene_describe(p->scene);
    blitref_page_set(p->page, "headline", blitref_text_json(name ? name : "Scene"));
    blitref_page_set(p->page, "detail",
                     blitref_phrase("%d×%d pixels; %" PRId64 " frames at %g a second, %.2f s", scene.width,
                                    scene.height, p->frames.count, scene.rate,
                                    (double)p->frames.count / scene.rate));
    blitref_page_set(p->page, "size", json_pack("[ii]", scene.width, scene.height));
    blitref_page_set(p->page, "labels", json_pack("[s]", "Reference"));
    blitref_page_add_elements(p->page, p->scene);
    blitref_page_set(p->page, "elements_note", json_string("Choose one to outline it and see its keys."));
    BLITREF_TRY(blitref_page_add_curves(p->page, &(blitref_curves_desc){p->scene, p->frames}, err));
    blitref_caveats caveats;
    BLITREF_TRY(blitref_scene_caveats(p->scene, p->frames, NULL, &caveats, err));
    blitref_page_set(p->page, "caveats", blitref_caveats_json(p->scene, &caveats));
    blitref_page_link_findings(p->page, NULL, NULL, &caveats);
    blitref_caveats_free(&caveats);
    return BLITREF_OK;
}

static blitref_status build(player *p, blitref_draw_list lists[2], const char *name,
                            const blitref_progress *progress, blitref_error *err) {
    BLITREF_TRY(add_summary(p, name, err));
    BLITREF_TRY(find_stretches(p, lists, err));
    p->order = calloc(MAX_PICTURES, sizeof *p->order);
    if (!p->order)
        return blitref_fail_memory(err);
    put_in_order(p);
    BLITREF_TRY(draw_stretch(p, p->order[0], lists, &p->base, err));
    blitref_page_set(p->page, "base", blitref_picture_json(&p->base, blitref_image_box(&p->base), NULL));
    BLITREF_TRY(add_views(p, progress, err));
    BLITREF_TRY(add_previews(p, progress, err));
    add_timeline(p);
    return BLITREF_OK;
}

blitref_status blitref_render_player(const blitref_scene *scene, const char *name, const char *path,
                                     const blitref_render_options *options, blitref_render_result *result,
                                     blitref_error *err) {
    blitref_render_options given;
    BLITREF_TRY(blitref_render_resolve(scene, options, &given, err));
    BLITREF_TRY(blitref_output_check_scene(path, scene, err));
    blitref_page page = blitref_page_start("player");
    player p = {&page, scene, given.frames, given.engine};
    blitref_draw_list lists[2] = {{0}, {0}};
    const blitref_status status = build(&p, lists, name, &given.progress, err);
    if (result) {
        *result = (blitref_render_result){.frames = p.frames.count};
        for (size_t i = 0; i < p.count; i++)
            result->frozen += p.stretches[i].last - p.stretches[i].first;
    }
    blitref_draw_list_free(&lists[0]);
    blitref_draw_list_free(&lists[1]);
    blitref_image_free(&p.base);
    free(p.stretches);
    free(p.order);
    return blitref_page_write(&page, status, path, err);
}
