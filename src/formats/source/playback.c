/* A scene's frames, one for each tick. */
#include "formats/source/reader.h"
#include "scene/player.h"

#include <stdlib.h>

typedef struct playback {
    blitref_frame_reader reader;
    blitref_player player;
} playback;

static blitref_status next_frame(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                 blitref_error *err) {
    blitref_player *player = &((playback *)reader)->player;
    if (stored->frame.index >= blitref_scene_describe(player->scene).length)
        return BLITREF_OK;
    BLITREF_TRY(blitref_player_show(player, (double)stored->frame.index, err));
    stored->frame.image = player->frame;
    return BLITREF_OK;
}

static void close_playback(blitref_frame_reader *reader) {
    blitref_player_free(&((playback *)reader)->player);
    free(reader);
}

blitref_status blitref_playback_open(const blitref_scene *scene, const blitref_source_options *options,
                                     blitref_frame_reader **reader, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    playback *p = malloc(sizeof *p);
    if (!p)
        return blitref_fail_memory(err);
    const blitref_source_info info = {BLITREF_SOURCE_SCENE, .rate = desc.rate,
                                      .expected_frames = desc.length};
    *p = (playback){
        {info, .next = next_frame, .close = close_playback, .seeks = true, .scene = scene, .timed = true}};
    *reader = &p->reader;
    return blitref_player_create(scene, BLITREF_RGBA, &options->engine, &p->player, err);
}
