#include "formats/sylpheed/rules.h"

#include "formats/sylpheed/assumptions.h"

static blitref_arithmetic arithmetic_of(const blitref_scene_desc *scene) {
    if (!scene->assume.chosen[blitref_sylpheed_id(BLITREF_SYLPHEED_ROUNDING)])
        return scene->arithmetic;
    return blitref_sylpheed_reads(&scene->assume, BLITREF_SYLPHEED_ROUNDING, "round") ? BLITREF_ROUND
                                                                                      : BLITREF_TRUNCATE;
}

static blitref_game_motion motion_of(const blitref_scene_desc *scene) {
    const blitref_readings *assume = &scene->assume;
    blitref_game_motion motion = {0};
    if (blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_TILT, "perspective"))
        motion.tilt = BLITREF_TILT_PERSPECTIVE;
    else if (blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_TILT, "skip"))
        motion.tilt = BLITREF_TILT_HIDDEN;
    if (scene->interpolation != BLITREF_INTERPOLATE_FLOAT)
        return motion;
    if (blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_GREEN_BLUE, "hold"))
        motion.held_channels = BLITREF_CHANNEL_GREEN | BLITREF_CHANNEL_BLUE;
    motion.shortest_turn = blitref_sylpheed_reads(assume, BLITREF_SYLPHEED_ANGLES, "shortest");
    return motion;
}

static blitref_caveat tilt_caveat(const blitref_scene_desc *scene, uint32_t element) {
    blitref_caveat caveat =
        blitref_assumed(&scene->assume, blitref_sylpheed_id(BLITREF_SYLPHEED_TILT), element);
    if (motion_of(scene).tilt == BLITREF_TILT_HIDDEN)
        caveat.kind = BLITREF_CAVEAT_UNKNOWN;
    return caveat;
}

const blitref_game_rules blitref_sylpheed_rules = {
    .arithmetic = arithmetic_of,
    .motion = motion_of,
    .tilt_caveat = tilt_caveat,
    .read_clock = blitref_sylpheed_read_clock,
    .rest_key = blitref_sylpheed_rest_key,
    .rest_disputed = blitref_sylpheed_rest_disputed,
};
