#include "formats/render/frames.h"

#include "base/box.h"
#include "base/engine.h"
#include "scene/player.h"
#include "scene/scene.h"

#include <math.h>

blitref_status blitref_render_resolve(const blitref_scene *scene, const blitref_render_options *options,
                                      blitref_render_options *resolved, blitref_error *err) {
    *resolved = options ? *options : (blitref_render_options){0};
    blitref_frames *frames = &resolved->frames;
    *frames = blitref_frames_resolve(scene, *frames);
    if (frames->count < 0 || !(fabs(frames->first) <= BLITREF_MAX_TICK) ||
        frames->first + (double)frames->count - 1 > BLITREF_MAX_TICK)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the frames must lie within %d ticks of 0",
                            BLITREF_MAX_TICK);
    return blitref_engine_resolve(options ? &options->engine : NULL, &resolved->engine, err);
}

static blitref_status play(blitref_player *player, const blitref_render_options *options,
                           const blitref_frame_sink *sink, blitref_render_result *result,
                           blitref_error *err) {
    while (result->frames < options->frames.count) {
        BLITREF_TRY(blitref_player_show(player, options->frames.first + (double)result->frames, err));
        BLITREF_TRY(sink->take(sink->context, &player->frame, err));
        result->frozen += blitref_box_empty(player->redrawn);
        BLITREF_TRY(
            blitref_progress_report(&options->progress, ++result->frames, options->frames.count, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_render_in_order(const blitref_scene *scene, const blitref_render_options *options,
                                       const blitref_frame_sink *sink, blitref_render_result *result,
                                       blitref_error *err) {
    *result = (blitref_render_result){0};
    blitref_player player;
    blitref_status status = blitref_player_create(scene, sink->format, &options->engine, &player, err);
    if (status == BLITREF_OK)
        status = play(&player, options, sink, result, err);
    blitref_player_free(&player);
    return status;
}
