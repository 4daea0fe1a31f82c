/* Linked into libblitref-core alone, which has no formats. */
#include "scene/assumptions.h"
#include "scene/game.h"

const blitref_assumption_row *blitref_assumption_of_formats(size_t index) {
    (void)index;
    return NULL;
}

const blitref_game_rules *blitref_rules_of_formats(void) {
    return NULL;
}
