/* A user's program: renders tick 150 of SCENE to a PNG and a video, then verifies that PNG and CAPTURE. */
#include <blitref.h>

static const double tick = 150;

static blitref_status print_verdict(const blitref_scene *scene, const char *path, blitref_error *err) {
    blitref_picture picture;
    blitref_verification result;
    if (blitref_picture_load(path, &picture, err) != BLITREF_OK)
        return err->status;
    const blitref_status status = blitref_verify(scene, &picture, &tick, NULL, &result, err);
    if (status == BLITREF_OK) {
        puts(result.causes.count ? blitref_cause_name(result.causes.items[0].kind)
                                 : blitref_verdict_name(result.verdict));
        blitref_verification_free(&result);
    }
    blitref_picture_free(&picture);
    return status;
}

int main(int argc, char **argv) {
    blitref_error err = {.message = "usage: consumer SCENE CAPTURE"};
    blitref_scene *scene = NULL;
    const blitref_render_options one = {.frames = {tick, 1}}, three = {.frames = {tick, 3}};
    const bool failed = argc != 3 || blitref_scene_load(argv[1], NULL, &scene, &err) ||
                        blitref_render(scene, "frame.png", &one, NULL, &err) ||
                        blitref_render(scene, "video.mkv", &three, NULL, &err) ||
                        print_verdict(scene, "frame.png", &err) || print_verdict(scene, argv[2], &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    blitref_scene_free(scene);
    return failed;
}
