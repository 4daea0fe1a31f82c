/* How the game plays a screen. A scene file's `clock`, `hold` and `assume` mean the same. */
#ifndef BLITREF_FORMATS_SYLPHEED_RULES_H
#define BLITREF_FORMATS_SYLPHEED_RULES_H

#include "scene/game.h"

extern const blitref_game_rules blitref_sylpheed_rules;

/* clock.c */
double blitref_sylpheed_read_clock(const blitref_scene_desc *scene, const blitref_clock *clock, bool loop,
                                   double elapsed);
/* Makes the screen wait for ever, if by `t` its closing has started at a time that nobody chose. */
bool blitref_sylpheed_never_close(blitref_scene_desc *scene, double t);

/* rest.c */
void blitref_sylpheed_rest_key(const blitref_scene *scene, uint32_t id, blitref_key *key);
bool blitref_sylpheed_rest_disputed(const blitref_scene *scene, uint32_t id, const blitref_posed *posed);

#endif
