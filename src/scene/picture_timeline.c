#include "scene/picture_timeline.h"

#include "base/array.h"
#include "base/image.h"
#include "scene/scene.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { KEPT = 4 };

/* The cache holds it, and so does each list that shows it. */
typedef struct shared_texture {
    blitref_texture *texture;
    int32_t picture;
    atomic_int holders;
} shared_texture;

typedef struct player {
    blitref_picture_timeline timeline;
    omp_lock_t lock; /* over the rest */
    blitref_image image;
    shared_texture *kept[KEPT];
    size_t oldest;
} player;

static void let_go(void *owner) {
    shared_texture *shared = owner;
    if (!shared || atomic_fetch_sub(&shared->holders, 1) > 1)
        return;
    blitref_texture_free(shared->texture);
    free(shared);
}

static void free_player(void *context) {
    player *p = context;
    for (size_t i = 0; i < KEPT; i++)
        let_go(p->kept[i]);
    if (p->timeline.free)
        p->timeline.free(p->timeline.context);
    blitref_image_free(&p->image);
    omp_destroy_lock(&p->lock);
    free(p);
}

static blitref_status find_texture(player *p, int32_t picture, shared_texture **found, blitref_error *err) {
    for (size_t i = 0; i < KEPT; i++)
        if ((*found = p->kept[i]) && (*found)->picture == picture)
            return BLITREF_OK;
    BLITREF_TRY(p->timeline.draw(p->timeline.context, picture, &p->image, err));
    blitref_texture *texture = NULL;
    BLITREF_TRY(blitref_texture_create(&(blitref_texture_desc){&(blitref_picture){.image = p->image}},
                                       &texture, err));
    if (!(*found = malloc(sizeof **found))) {
        blitref_texture_free(texture);
        return blitref_fail_memory(err);
    }
    (*found)->texture = texture;
    (*found)->picture = picture;
    atomic_init(&(*found)->holders, 1);
    let_go(p->kept[p->oldest]);
    p->kept[p->oldest] = *found;
    p->oldest = (p->oldest + 1) % KEPT;
    return BLITREF_OK;
}

static blitref_status draw_list(void *context, const blitref_readings *assume, int64_t frame,
                                blitref_draw_list *list, blitref_error *err) {
    (void)assume;
    player *p = context;
    blitref_draw_list made = {.count = 1, .release = let_go};
    BLITREF_TRY(BLITREF_RESERVE(made.quads, made.capacity, 1, err));
    shared_texture *shared = NULL;
    omp_set_lock(&p->lock);
    const blitref_status status = find_texture(p, p->timeline.pictures[frame], &shared, err);
    if (status == BLITREF_OK) {
        atomic_fetch_add(&shared->holders, 1);
        made.owner = shared;
        made.quads[0] = (blitref_quad){shared->texture, .transform = {.xx = 1, .yy = 1},
                                       .color = {255, 255, 255, 255}, .element = 1};
    }
    omp_unset_lock(&p->lock);
    blitref_draw_list_free(status == BLITREF_OK ? list : &made);
    *list = status == BLITREF_OK ? made : *list;
    return status;
}

static blitref_status no_caveats(void *context, const blitref_readings *assume, int64_t first, int64_t count,
                                 blitref_box box, blitref_caveats *caveats, blitref_error *err) {
    (void)context, (void)assume, (void)first, (void)count, (void)box, (void)err;
    *caveats = (blitref_caveats){0};
    return BLITREF_OK;
}

static bool repeats(const void *context, int64_t frame) {
    const blitref_picture_timeline *timeline = &((const player *)context)->timeline;
    return frame >= timeline->desc.length || timeline->pictures[frame] == timeline->pictures[frame - 1];
}

blitref_status blitref_scene_of_pictures(const blitref_picture_timeline *timeline, blitref_scene **scene,
                                         blitref_error *err) {
    const blitref_scene_desc *desc = &timeline->desc;
    *scene = NULL;
    player *p = calloc(1, sizeof *p);
    if (!p) {
        if (timeline->free)
            timeline->free(timeline->context);
        return blitref_fail_memory(err);
    }
    p->timeline = *timeline;
    omp_init_lock(&p->lock);
    blitref_status status = blitref_scene_create(desc, scene, err);
    if (status == BLITREF_OK)
        status = blitref_image_create(desc->width, desc->height, BLITREF_RGBA, &p->image, err);
    const blitref_element_desc element = {"picture", BLITREF_ELEMENT_FILL, .width = desc->width,
                                          .height = desc->height};
    if (status == BLITREF_OK)
        status = blitref_scene_add_element(*scene, &element, NULL, err);
    if (status != BLITREF_OK) {
        free_player(p);
        blitref_scene_free(*scene);
        *scene = NULL;
        return status;
    }
    (*scene)->recorder = (blitref_recorder){draw_list, no_caveats, free_player, p, repeats};
    return BLITREF_OK;
}
