#include "verify/align/tick_cache.h"

#include "base/array.h"
#include "base/box.h"
#include "blitref/recording.h"
#include "raster/state.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_BYTES = 48 << 20, FEWEST_SLOTS = 32, MOST_SLOTS = 1024 };
/* In pixels that could be drawn instead. */
enum { QUAD_WORK = 512, DRAWING_WORK = 32768 };

blitref_status blitref_tick_cache_create(blitref_tick_cache *cache, blitref_checker *checker,
                                         const blitref_thumbnail_layout *layout, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(checker->scene);
    *cache = (blitref_tick_cache){checker, layout, desc.length, desc.rate, .err = err};
    cache->room = blitref_clamp(CACHE_BYTES / (int64_t)layout->bytes, FEWEST_SLOTS, MOST_SLOTS);
    cache->thumbnails = calloc((size_t)cache->room + 2, layout->bytes);
    cache->held = calloc((size_t)cache->room, sizeof *cache->held);
    if (!cache->thumbnails || !cache->held)
        return blitref_fail_memory(err);
    cache->latest = cache->thumbnails + ((size_t)cache->room + 1) * layout->bytes;
    cache->redrawn = (blitref_box){0, 0, layout->width, layout->height};
    BLITREF_TRY(BLITREF_RESERVE(cache->firsts, cache->picture_capacity, 1, err));
    blitref_tick_cache_assume(cache, NULL, 0);
    const blitref_engine engine = {checker->scanner.engine.cpu, 1};
    return blitref_player_create(checker->scene, BLITREF_RGBA, &engine, &cache->player, err);
}

void blitref_tick_cache_free(blitref_tick_cache *cache) {
    blitref_player_free(&cache->player);
    blitref_image_free(&cache->canvas);
    blitref_draw_list_free(&cache->lists[0]);
    blitref_draw_list_free(&cache->lists[1]);
    free(cache->firsts);
    free(cache->thumbnails);
    free(cache->held);
}

void blitref_tick_cache_assume(blitref_tick_cache *cache, const blitref_cause *causes, size_t count) {
    cache->causes = causes;
    cache->cause_count = count;
    cache->edited = false;
    for (const blitref_cause *cause = causes; count > 0 && cause < causes + count; cause++) {
        const blitref_subject subject = cause->mistake->subject;
        if (!cause->mistake->form->time || subject.reach > BLITREF_REACH_ALL || cache->edited)
            continue;
        cache->edit = (blitref_edit){subject.reach == BLITREF_REACH_ELEMENT ? subject.id : 0};
        cause->mistake->form->time(cause->mistake, &cache->edit);
        cache->edited = true;
    }
    cache->firsts[0] = 0;
    cache->picture_count = 1;
    cache->known = 0;
    cache->between = NAN;
    for (int64_t slot = 0; slot < cache->room; slot++)
        cache->held[slot] = -1;
}

static blitref_status list_time(const blitref_tick_cache *cache, double t, blitref_draw_list *list) {
    const blitref_scene *scene = cache->checker->scene;
    return cache->edited ? blitref_scene_draw_list_edited(scene, t, &cache->edit, 1, list, cache->err)
                         : blitref_scene_draw_list(scene, t, list, cache->err);
}

/* Ticks are told apart by their draw lists, so none is drawn for this. */
static blitref_status list_up_to(blitref_tick_cache *cache, int64_t tick) {
    const blitref_recorder *recorder = &cache->checker->scene->recorder;
    for (; cache->known <= tick; cache->known++) {
        if (!recorder->repeats)
            BLITREF_TRY(list_time(cache, (double)cache->known, &cache->lists[cache->known % 2]));
        cache->work += QUAD_WORK * (int64_t)cache->lists[cache->known % 2].count;
        if (cache->known == 0 ||
            (recorder->repeats ? recorder->repeats(recorder->context, cache->known)
                               : blitref_lists_alike(&cache->lists[0], &cache->lists[1])))
            continue;
        BLITREF_TRY(
            BLITREF_RESERVE(cache->firsts, cache->picture_capacity, cache->picture_count + 1, cache->err));
        cache->firsts[cache->picture_count++] = (int32_t)cache->known;
    }
    return BLITREF_OK;
}

int64_t blitref_picture_at(blitref_tick_cache *cache, double t) {
    const int64_t tick = blitref_tick_at(fmax(0, fmin(t, BLITREF_MAX_RECORDED_TICKS)));
    if (cache->status == BLITREF_OK)
        cache->status = list_up_to(cache, (tick > cache->length - 1 ? tick : cache->length - 1) + 1);
    size_t low = 0, high = cache->picture_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(cache->firsts[middle] <= tick ? &low : &high) = middle;
    }
    return (int64_t)low;
}

blitref_run blitref_run_of(blitref_tick_cache *cache, int64_t picture) {
    const bool last = (size_t)picture + 1 >= cache->picture_count;
    return (blitref_run){cache->firsts[picture], (last ? cache->known : cache->firsts[picture + 1]) - 1};
}

static bool needs_trial_scene(const blitref_tick_cache *cache) {
    return cache->cause_count > (cache->edited ? 1U : 0U);
}

static blitref_status draw(blitref_tick_cache *cache, double t) {
    blitref_checker *checker = cache->checker;
    blitref_player *player = &cache->player;
    if (!needs_trial_scene(cache)) {
        BLITREF_TRY(cache->edited ? list_time(cache, t, &player->list)
                                  : blitref_player_show(player, t, cache->err));
        if (cache->edited)
            BLITREF_TRY(blitref_paint(player->painter, &player->list, &player->redrawn, cache->err));
        cache->redrawn = blitref_box_union(cache->redrawn, player->redrawn);
        cache->work +=
            DRAWING_WORK + blitref_box_area(player->redrawn) + QUAD_WORK * (int64_t)player->list.count;
        return BLITREF_OK;
    }
    if (!cache->canvas.pixels)
        BLITREF_TRY(blitref_image_create(player->frame.width, player->frame.height, BLITREF_RGBA,
                                         &cache->canvas, cache->err));
    BLITREF_TRY(blitref_checker_set(checker, t, cache->causes, cache->cause_count, false, cache->err));
    return blitref_scanner_draw(&checker->scanner, &checker->trial_scene, blitref_image_box(&cache->canvas),
                                &cache->canvas, cache->err);
}

const blitref_image *blitref_draw_time(blitref_tick_cache *cache, double t) {
    if (cache->status == BLITREF_OK)
        cache->status = draw(cache, t);
    return needs_trial_scene(cache) && cache->status == BLITREF_OK ? &cache->canvas : &cache->player.frame;
}

static const uint8_t *fill_slot(blitref_tick_cache *cache, int64_t slot, double t) {
    uint8_t *thumbnail = cache->thumbnails + (size_t)slot * cache->layout->bytes;
    const blitref_image *image = blitref_draw_time(cache, t);
    if (cache->status != BLITREF_OK)
        return thumbnail;
    if (image == &cache->canvas) {
        cache->status =
            blitref_thumbnail_of_image(cache->layout, image, blitref_image_box(image), thumbnail, cache->err);
        return thumbnail;
    }
    cache->status = blitref_thumbnail_update(cache->layout, image, cache->redrawn, cache->latest, cache->err);
    cache->redrawn = (blitref_box){0};
    return memcpy(thumbnail, cache->latest, cache->layout->bytes);
}

const uint8_t *blitref_time_thumbnail(blitref_tick_cache *cache, double t) {
    if (t == floor(t))
        return blitref_picture_thumbnail(cache, blitref_picture_at(cache, t));
    if (t == cache->between)
        return cache->thumbnails + (size_t)cache->room * cache->layout->bytes;
    cache->between = t;
    return fill_slot(cache, cache->room, t);
}

const uint8_t *blitref_picture_thumbnail(blitref_tick_cache *cache, int64_t picture) {
    const int64_t slot = picture % cache->room;
    if (cache->held[slot] == picture)
        return cache->thumbnails + (size_t)slot * cache->layout->bytes;
    cache->held[slot] = picture;
    return fill_slot(cache, slot, cache->firsts[picture]);
}
