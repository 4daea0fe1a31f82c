#include "verify/framing/references.h"

#include "base/box.h"
#include "scene/player.h"

#include <math.h>
#include <stdlib.h>

static blitref_status make_room(blitref_references *references, int32_t width, int32_t height, size_t count,
                                blitref_error *err) {
    *references = (blitref_references){blitref_thumbnail_layout_of(width, height, 0)};
    references->thumbnails = malloc(count * references->layout.bytes);
    return references->thumbnails ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status add(blitref_references *references, const blitref_image *image, blitref_error *err) {
    return blitref_thumbnail_of_image(&references->layout, image, blitref_image_box(image),
                                      references->thumbnails + references->count++ * references->layout.bytes,
                                      err);
}

blitref_status blitref_references_of_image(blitref_references *references, const blitref_image *image,
                                           blitref_error *err) {
    BLITREF_TRY(make_room(references, image->width, image->height, 1, err));
    return add(references, image, err);
}

static blitref_status add_ticks(blitref_references *references, const blitref_scene *scene, double first,
                                double last, blitref_error *err) {
    const int32_t count = blitref_clamp((int64_t)(last - first) + 1, 1, BLITREF_SPREAD_REFERENCES);
    blitref_player player;
    blitref_status status = blitref_player_create(scene, BLITREF_RGBA, &references->engine, &player, err);
    for (int32_t i = 0; i < count && status == BLITREF_OK; i++) {
        const double t = first + round(i * (last - first) / blitref_max(count - 1, 1));
        references->ticks[references->count] = t;
        status = blitref_player_show(&player, t, err);
        if (status == BLITREF_OK && (i == 0 || !blitref_box_empty(player.redrawn)))
            status = add(references, &player.frame, err);
    }
    blitref_player_free(&player);
    return status;
}

blitref_status blitref_references_of_scene(blitref_references *references, const blitref_scene *scene,
                                           const double *t, const blitref_engine *engine,
                                           blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const double last = (double)desc.length - 1;
    BLITREF_TRY(make_room(references, desc.width, desc.height, t ? 1 : BLITREF_MAX_REFERENCES, err));
    references->engine = *engine;
    references->scene = t ? NULL : scene;
    references->spacing = ceil(last / (BLITREF_SPREAD_REFERENCES - 1));
    return add_ticks(references, scene, t ? *t : 0, t ? *t : last, err);
}

blitref_status blitref_references_add_around(blitref_references *references, size_t index,
                                             blitref_error *err) {
    const double t = references->ticks[index], reach = references->spacing;
    return references->scene && reach > 1
               ? add_ticks(references, references->scene, fmax(t - reach, 0), t + reach, err)
               : BLITREF_OK;
}
