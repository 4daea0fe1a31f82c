/* A path to a scene. */
#include "formats/scene_file/read.h"
#include "scene/scene.h"

blitref_status blitref_scene_load(const char *path, const blitref_load_options *options,
                                  blitref_scene **scene, blitref_error *err) {
    const blitref_load_options defaults = {0};
    *scene = NULL;
    json_t *root;
    BLITREF_TRY(blitref_json_load(path, &root, err));
    const blitref_status status =
        blitref_scene_from_json(root, path, options ? options : &defaults, scene, err);
    json_decref(root);
    return blitref_locate(err, status, "%s", path);
}

const char *blitref_scene_source(const blitref_scene *scene, size_t index) {
    return index < scene->source_count ? scene->sources[index] : NULL;
}
