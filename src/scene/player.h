/* A scene's frames, one after another, in an image of its own. */
#ifndef BLITREF_SCENE_PLAYER_H
#define BLITREF_SCENE_PLAYER_H

#include "base/error.h"
#include "blitref/scene.h"

typedef struct blitref_player {
    const blitref_scene *scene;
    blitref_image frame; /* packed */
    blitref_box redrawn; /* by the last blitref_player_show; empty for a frozen frame */
    blitref_draw_list list;
    blitref_painter *painter;
} blitref_player;

/* Free the player after a failure too. */
blitref_status blitref_player_create(const blitref_scene *scene, blitref_pixel_format format,
                                     const blitref_engine *engine, blitref_player *player,
                                     blitref_error *err);
void blitref_player_free(blitref_player *player);

/* An error names the scene's file, the time and the element. */
blitref_status blitref_player_show(blitref_player *player, double t, blitref_error *err);

#endif
