/* A picture is a timeline too: one opaque quad. */
#include "base/image.h"
#include "formats/picture/picture.h"
#include "scene/scene.h"

static blitref_status build(blitref_scene *scene, const blitref_picture *picture, const char *path,
                            blitref_error *err) {
    for (int64_t i = 0; i < blitref_box_area(blitref_image_box(&picture->image)); i++)
        picture->image.pixels[4 * i + 3] = 255;
    scene->is_picture = true;
    scene->lossy_picture = picture->lossy || picture->storage != BLITREF_STORED_EXACT;
    const blitref_sprite_desc sprite = {"picture", {&(blitref_picture){.image = picture->image}}};
    BLITREF_TRY(blitref_scene_add_sprite(scene, &sprite, NULL, err));
    BLITREF_TRY(blitref_scene_add_element(scene, &(blitref_element_desc){"picture", .sprite = 1}, NULL, err));
    return blitref_scene_add_source(scene, path, err);
}

blitref_status blitref_picture_as_scene(const char *path, const blitref_picture *picture,
                                        blitref_scene **scene, blitref_error *err) {
    const blitref_scene_desc desc = {picture->image.width, picture->image.height};
    BLITREF_TRY(blitref_scene_create(&desc, scene, err));
    const blitref_status status = build(*scene, picture, path, err);
    if (status != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}
