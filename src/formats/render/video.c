/* Frames to a video file. */
#include "formats/av.h"
#include "formats/files/file.h"
#include "formats/files/guard.h"
#include "formats/render/frames.h"
#include "formats/render/kinds.h"

#include <string.h>

typedef struct video {
    const char *path;
    const blitref_av *av;
    blitref_encoder *encoder;
} video;

static blitref_status encode(void *context, const blitref_image *frame, blitref_error *err) {
    const video *v = context;
    const blitref_status status = v->av->encode(v->encoder, frame, err);
    return blitref_locate(err, status, "%s", v->path);
}

static blitref_status write_video(video *v, FILE *stream, const blitref_scene *scene,
                                  blitref_render_options options, blitref_render_result *result,
                                  blitref_error *err) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    const blitref_encoder_desc desc = {stream, strrchr(v->path, '.'), canvas.width, canvas.height,
                                       canvas.rate};
    const blitref_status status = v->av->open_encoder(&desc, &v->encoder, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", v->path));
    options.engine.threads = 1; /* the encoder has the threads: drawing is a small part of the work */
    BLITREF_TRY(blitref_render_in_order(scene, &options, &(blitref_frame_sink){BLITREF_BGRA, encode, v},
                                        result, err));
    return encode(v, NULL, err);
}

blitref_status blitref_render_video(const blitref_scene *scene, const char *path,
                                    const blitref_render_options *options, blitref_render_result *result,
                                    blitref_error *err) {
    BLITREF_TRY(blitref_output_check_scene(path, scene, err));
    video v = {path};
    blitref_status status = blitref_av_load(&v.av, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", path));
    blitref_output output;
    BLITREF_TRY(blitref_output_open(path, &output, err));
    status = write_video(&v, output.stream, scene, *options, result, err);
    v.av->close_encoder(v.encoder);
    return blitref_output_close(&output, status, err);
}
