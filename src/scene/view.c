/* A scene drawn at another size. */
#include "base/image.h"
#include "scene/scene.h"

#include <stdlib.h>

blitref_status blitref_scene_at_size(const blitref_scene *scene, int32_t width, int32_t height,
                                     blitref_scene **view, blitref_error *err) {
    *view = NULL;
    BLITREF_TRY(blitref_size_check(width, height, "canvas", err));
    *view = malloc(sizeof **view);
    if (!*view)
        return blitref_fail_memory(err);
    **view = *scene;
    (*view)->original = scene->original ? scene->original : scene;
    (*view)->desc.width = width;
    (*view)->desc.height = height;
    return BLITREF_OK;
}

blitref_transform blitref_scene_root(const blitref_scene *scene) {
    const blitref_scene_desc *own = &scene->desc, *declared = scene->original ? &scene->original->desc : own;
    return (blitref_transform){.xx = (double)own->width / declared->width,
                               .yy = (double)own->height / declared->height};
}

blitref_status blitref_scene_check_editable(const blitref_scene *scene, blitref_error *err) {
    if (scene->original)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "this is a view of a scene at another size; use the scene itself");
    return BLITREF_OK;
}
