#include "scene/player.h"

#include "raster/placement.h"
#include "scene/scene.h"

blitref_status blitref_player_create(const blitref_scene *scene, blitref_pixel_format format,
                                     const blitref_engine *engine, blitref_player *player,
                                     blitref_error *err) {
    *player = (blitref_player){.scene = scene};
    BLITREF_TRY(blitref_image_create(scene->desc.width, scene->desc.height, format, &player->frame, err));
    return blitref_painter_create(&player->frame, engine, &player->painter, err);
}

void blitref_player_free(blitref_player *player) {
    blitref_painter_free(player->painter);
    blitref_draw_list_free(&player->list);
    blitref_image_free(&player->frame);
    *player = (blitref_player){0};
}

/* The painter knows quads by number; a user knows elements by name. */
static void name_the_element(const blitref_player *player, blitref_error *err) {
    for (size_t i = 0; i < player->list.count; i++) {
        const blitref_quad *quad = &player->list.quads[i];
        blitref_placement placement;
        if (blitref_place(&player->list, quad, &placement, err) != BLITREF_OK) {
            blitref_error_prefix(err, "element \"%s\"",
                                 blitref_scene_element(player->scene, quad->element)->name);
            return;
        }
    }
}

blitref_status blitref_player_show(blitref_player *player, double t, blitref_error *err) {
    const blitref_scene *scene = player->scene;
    blitref_status status = blitref_scene_draw_list(scene, t, &player->list, err);
    if (status == BLITREF_OK)
        status = blitref_paint(player->painter, &player->list, &player->redrawn, err);
    if (status == BLITREF_ERR_LIMIT)
        name_the_element(player, err);
    return blitref_locate(err, status, "%s: tick %.15g", scene->source_count ? scene->sources[0] : "scene",
                          t);
}
