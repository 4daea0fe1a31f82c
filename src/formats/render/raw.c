/* Frames to a stream, as bare pixels. */
#include "formats/files/file.h"
#include "formats/render/frames.h"

static blitref_status write_frame(void *stream, const blitref_image *frame, blitref_error *err) {
    const size_t size = (size_t)(frame->stride * frame->height);
    return fwrite(frame->pixels, 1, size, stream) == size ? BLITREF_OK
                                                          : blitref_fail_errno(err, "raw output", "write");
}

blitref_status blitref_render_raw(const blitref_scene *scene, FILE *stream,
                                  const blitref_render_options *options, blitref_render_result *result,
                                  blitref_error *err) {
    blitref_render_options resolved;
    blitref_render_result unused;
    BLITREF_TRY(blitref_render_resolve(scene, options, &resolved, err));
    return blitref_render_in_order(scene, &resolved, &(blitref_frame_sink){BLITREF_RGB, write_frame, stream},
                                   result ? result : &unused, err);
}
