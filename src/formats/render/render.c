/* The kind of output, by its name. */
#include "base/array.h"
#include "blitref/catalog.h"
#include "formats/catalog/screens.h"
#include "formats/files/path.h"
#include "formats/render/frames.h"
#include "formats/render/kinds.h"

#include <string.h>

static bool is_video(const char *path) {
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
    const bool named = is_video(pattern) || blitref_path_has_extension(pattern, ".png");
    const char *extension = named ? strrchr(pattern, '.') : ".mkv";
    const int folder = (int)(named ? (size_t)(extension - pattern) : strlen(pattern));
    return blitref_format("%.*s%s%s%s", folder, pattern, folder == 0 || pattern[folder - 1] == '/' ? "" : "/",
                          name, extension);
}

blitref_status blitref_render(const blitref_scene *scene, const char *path,
                              const blitref_render_options *options, blitref_render_result *result,
                              blitref_error *err) {
    blitref_render_options resolved;
    blitref_render_result unused;
    BLITREF_TRY(blitref_render_resolve(scene, options, &resolved, err));
    if (blitref_path_has_extension(path, ".png"))
        return blitref_render_pngs(scene, path, &resolved, result ? result : &unused, err);
    if (is_video(path))
        return blitref_render_video(scene, path, &resolved, result ? result : &unused, err);
    return blitref_fail(
        err, BLITREF_ERR_ARGUMENT,
        "%s: unknown kind of output; write x.png, dir/%%04d.png for numbered frames, or a video: "
        ".mkv, .mp4, .webm, .gif or .apng",
        path);
}
