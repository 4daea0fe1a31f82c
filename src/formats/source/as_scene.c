/* A recording is a timeline too. */
#include "formats/source/frame_store.h"
#include "scene/picture_timeline.h"
#include "scene/scene.h"

#include <stdlib.h>

typedef struct recording {
    blitref_frame_store *store;
    int32_t *pictures;
} recording;

static blitref_status draw(void *context, int32_t picture, const blitref_image *image, blitref_error *err) {
    return blitref_frame_store_read(((recording *)context)->store, picture, image, err);
}

static void free_recording(void *context) {
    recording *r = context;
    blitref_frame_store_free(r->store);
    free(r->pictures);
    free(r);
}

static blitref_status read_frames(const char *path, recording *r, int64_t *length, blitref_error *err) {
    blitref_source *source = NULL;
    BLITREF_TRY(blitref_source_open(path, NULL, &source, err));
    const blitref_status status = blitref_frame_store_create(source, NULL, &r->store, err);
    blitref_source_free(source);
    BLITREF_TRY(status);
    return blitref_locate(err, blitref_frame_store_ticks(r->store, &r->pictures, length, err), "%s", path);
}

blitref_status blitref_recording_as_scene(const char *path, blitref_scene **scene, blitref_error *err) {
    *scene = NULL;
    recording *r = calloc(1, sizeof *r);
    if (!r)
        return blitref_fail_memory(err);
    int64_t length = 0;
    blitref_status status = read_frames(path, r, &length, err);
    if (status != BLITREF_OK) {
        free_recording(r);
        return status;
    }
    const blitref_source_info info = r->store->info;
    const blitref_picture_timeline timeline = {
        {info.width, info.height, .rate = info.rate, .length = length}, r->pictures, draw, free_recording, r};
    BLITREF_TRY(blitref_locate(err, blitref_scene_of_pictures(&timeline, scene, err), "%s", path));
    (*scene)->is_picture = true;
    (*scene)->lossy_picture = info.lossy;
    (*scene)->frames = r->store;
    if ((status = blitref_scene_add_source(*scene, path, err)) != BLITREF_OK) {
        blitref_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}
