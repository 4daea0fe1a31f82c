#include "formats/files/guard.h"

#include "blitref/files.h"
#include "formats/files/file.h"

#include <inttypes.h>
#include <sys/stat.h>

typedef struct identity {
    char text[48];
} identity;

static bool identify(const char *path, identity *file) {
    struct stat info;
    if (!path || stat(path, &info) != 0)
        return false;
    snprintf(file->text, sizeof file->text, "%" PRIu64 ":%" PRIu64, (uint64_t)info.st_dev,
             (uint64_t)info.st_ino);
    return true;
}

blitref_status blitref_guard_add(json_t *inputs, const char *path, blitref_error *err) {
    identity file;
    if (identify(path, &file) && json_object_set_new(inputs, file.text, json_string_nocheck(path)) != 0)
        return blitref_fail_memory(err);
    return BLITREF_OK;
}

blitref_status blitref_guard_add_sources(json_t *inputs, const blitref_scene *scene, blitref_error *err) {
    for (size_t i = 0; blitref_scene_source(scene, i); i++)
        BLITREF_TRY(blitref_guard_add(inputs, blitref_scene_source(scene, i), err));
    return BLITREF_OK;
}

blitref_status blitref_guard_check(const json_t *inputs, const char *output, blitref_error *err) {
    identity file;
    const char *input =
        identify(output, &file) ? json_string_value(json_object_get(inputs, file.text)) : NULL;
    return input ? blitref_output_check(output, input, err) : BLITREF_OK;
}

blitref_status blitref_output_check_scene(const char *output, const blitref_scene *scene,
                                          blitref_error *err) {
    for (size_t i = 0; blitref_scene_source(scene, i); i++)
        BLITREF_TRY(blitref_output_check(output, blitref_scene_source(scene, i), err));
    return BLITREF_OK;
}
