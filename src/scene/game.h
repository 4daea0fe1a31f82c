/* What a game decides about a scene: how its clock runs, where it rests, and what its named assumptions make
 * of the keys. The core holds the numbers and asks these rules, which come from the table of formats. */
#ifndef BLITREF_SCENE_GAME_H
#define BLITREF_SCENE_GAME_H

#include "blitref/scene.h"

/* How yaw and pitch are drawn where an element has no `perspective`. */
typedef enum blitref_tilt_view {
    BLITREF_TILT_FLAT,
    BLITREF_TILT_PERSPECTIVE, /* from one canvas width away */
    BLITREF_TILT_HIDDEN,
} blitref_tilt_view;

/* All zeros are what a scene has with no game. */
typedef struct blitref_game_motion {
    uint8_t held_channels; /* BLITREF_CHANNEL_ bits of the tint that keep a key's value until the next */
    bool shortest_turn;
    blitref_tilt_view tilt;
} blitref_game_motion;

typedef struct blitref_game_rules {
    /* These three go by the scene's readings. */
    blitref_arithmetic (*arithmetic)(const blitref_scene_desc *scene);
    blitref_game_motion (*motion)(const blitref_scene_desc *scene);
    blitref_caveat (*tilt_caveat)(const blitref_scene_desc *scene, uint32_t element);

    /* The loop or the main counter of a clock that has an `end`, at the scene's time `elapsed`. */
    double (*read_clock)(const blitref_scene_desc *scene, const blitref_clock *clock, bool loop,
                         double elapsed);

    /* In a scene that is `at_rest`, may replace what the element's keys give. */
    void (*rest_key)(const blitref_scene *scene, uint32_t id, blitref_key *key);
    /* As blitref_scene_rest_disputed, for an element of a scene that has a clock. */
    bool (*rest_disputed)(const blitref_scene *scene, uint32_t id, const blitref_posed *posed);
} blitref_game_rules;

/* The rules that a new scene has. The table of formats defines this; in libblitref-core, alone/formats.c
 * gives NULL. */
const blitref_game_rules *blitref_rules_of_formats(void);

#endif
