/* Frames to a video file. */
#include "base/box.h"
#include "base/engine.h"
#include "formats/av.h"
#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/render/render.h"
#include "scene/player.h"

#include <string.h>

bool blitref_is_video_output(const char *path) {
    static const char *const extensions[] = {".mkv", ".mp4", ".webm", ".gif", ".apng"};
    for (size_t i = 0; i < BLITREF_COUNT(extensions); i++)
        if (blitref_path_has_extension(path, extensions[i]))
            return true;
    return false;
}

char *blitref_screen_output(const char *pattern, const char *name) {
    const char *place = NULL;
    for (const char *found = pattern; (found = strstr(found, "%s")); found++)
        place = found;
    if (place)
        return blitref_format("%.*s%s%s", (int)(place - pattern), pattern, name, place + 2);
    const bool named = blitref_is_video_output(pattern) || blitref_path_has_extension(pattern, ".png");
    const char *extension = named ? strrchr(pattern, '.') : ".mkv";
    const int folder = (int)(named ? (size_t)(extension - pattern) : strlen(pattern));
    return blitref_format("%.*s%s%s%s", folder, pattern, folder == 0 || pattern[folder - 1] == '/' ? "" : "/",
                          name, extension);
}

static blitref_status encode_frames(const blitref_av *av, blitref_encoder *encoder, blitref_player *player,
                                    const char *path, const blitref_render_options *options,
                                    blitref_render_result *result, blitref_error *err) {
    blitref_status status = BLITREF_OK;
    for (*result = (blitref_render_result){0};
         status == BLITREF_OK && result->frames < options->frames.count;) {
        BLITREF_TRY(blitref_player_show(player, options->frames.first + (double)result->frames, err));
        result->frozen += blitref_box_empty(player->redrawn);
        BLITREF_TRY(
            blitref_progress_report(&options->progress, ++result->frames, options->frames.count, err));
        status = av->encode(encoder, &player->frame, err);
    }
    if (status == BLITREF_OK)
        status = av->encode(encoder, NULL, err);
    return blitref_locate(err, status, "%s", path);
}

blitref_status blitref_render_video(const blitref_scene *scene, const char *path,
                                    const blitref_render_options *options, blitref_render_result *result,
                                    blitref_error *err) {
    BLITREF_TRY(blitref_render_check_output(scene, path, err));
    const blitref_av *av = NULL;
    blitref_status status = blitref_av_load(&av, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", path));
    blitref_output output;
    BLITREF_TRY(blitref_output_open(path, &output, err));
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    const blitref_encoder_desc desc = {output.stream, strrchr(path, '.'), canvas.width, canvas.height,
                                       canvas.rate};
    blitref_encoder *encoder = NULL;
    blitref_player player = {0};
    status = av->open_encoder(&desc, &encoder, err);
    status = blitref_locate(err, status, "%s", path);
    /* The encoder has the threads: drawing is a small part of the work. */
    if (status == BLITREF_OK)
        status = blitref_player_create(scene, BLITREF_BGRA, &(blitref_engine){options->engine.cpu, 1},
                                       &player, err);
    if (status == BLITREF_OK)
        status = encode_frames(av, encoder, &player, path, options, result, err);
    blitref_player_free(&player);
    av->close_encoder(encoder);
    return blitref_output_close(&output, status, err);
}
