#include "formats/render/render.h"

#include "base/engine.h"
#include "formats/files/file.h"
#include "formats/files/path.h"
#include "scene/player.h"

#include <math.h>
#include <string.h>

blitref_status blitref_render_resolve(const blitref_scene *scene, const blitref_render_options *options,
                                      blitref_render_options *resolved, blitref_error *err) {
    *resolved = options ? *options : (blitref_render_options){0};
    blitref_frames *frames = &resolved->frames;
    if (frames->count == 0)
        *frames = (blitref_frames){0, blitref_scene_describe(scene).length};
    if (frames->count < 0 || !(fabs(frames->first) <= BLITREF_MAX_TICK) ||
        frames->first + (double)frames->count - 1 > BLITREF_MAX_TICK)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the frames must lie within %d ticks of 0",
                            BLITREF_MAX_TICK);
    return blitref_engine_resolve(options ? &options->engine : NULL, &resolved->engine, err);
}

blitref_status blitref_render_check_output(const blitref_scene *scene, const char *path, blitref_error *err) {
    for (size_t i = 0; blitref_scene_source(scene, i); i++)
        BLITREF_TRY(blitref_output_check(path, blitref_scene_source(scene, i), err));
    return BLITREF_OK;
}

blitref_status blitref_render(const blitref_scene *scene, const char *path,
                              const blitref_render_options *options, blitref_render_result *result,
                              blitref_error *err) {
    blitref_render_options resolved;
    blitref_render_result unused;
    BLITREF_TRY(blitref_render_resolve(scene, options, &resolved, err));
    if (blitref_path_has_extension(path, ".png"))
        return blitref_render_pngs(scene, path, &resolved, result ? result : &unused, err);
    if (blitref_is_video_output(path))
        return blitref_render_video(scene, path, &resolved, result ? result : &unused, err);
    return blitref_fail(
        err, BLITREF_ERR_ARGUMENT,
        "%s: unknown kind of output; write x.png, dir/%%04d.png for numbered frames, or a video: "
        ".mkv, .mp4, .webm, .gif or .apng",
        path);
}

blitref_status blitref_render_raw(const blitref_scene *scene, FILE *stream,
                                  const blitref_render_options *options, blitref_render_result *result,
                                  blitref_error *err) {
    blitref_render_options resolved;
    BLITREF_TRY(blitref_render_resolve(scene, options, &resolved, err));
    blitref_render_result done = {0};
    blitref_player player;
    blitref_status status = blitref_player_create(scene, BLITREF_RGB, &resolved.engine, &player, err);
    const size_t size = (size_t)(player.frame.stride * player.frame.height);
    while (status == BLITREF_OK && done.frames < resolved.frames.count) {
        status = blitref_player_show(&player, resolved.frames.first + (double)done.frames, err);
        if (status == BLITREF_OK && fwrite(player.frame.pixels, 1, size, stream) != size)
            status = blitref_fail_errno(err, "raw output", "write");
        done.frozen += player.redrawn.width == 0;
        if (status == BLITREF_OK)
            status = blitref_progress_report(&resolved.progress, ++done.frames, resolved.frames.count, err);
    }
    blitref_player_free(&player);
    if (result)
        *result = done;
    return status;
}
