#include "base/array.h"
#include "formats/sprite_list/sprite_list.h"

#include <stdlib.h>

bool blitref_is_atlas(const json_t *root) {
    return json_object_get(root, "frames") && json_is_object(json_object_get(root, "meta"));
}

/* A frame that is stored turned would have to be drawn turned back, which no search tries. */
static blitref_status skip_turned(blitref_sprite_list *list, const char *path, const char *name,
                                  blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(list->skipped.lines, list->skipped_capacity, list->skipped.count + 1, err));
    char *line = blitref_format("%s: \"%s\" is stored rotated; pack the atlas without rotation", path, name);
    if (!line)
        return blitref_fail_memory(err);
    list->skipped.lines[list->skipped.count++] = line;
    return BLITREF_OK;
}

static blitref_status add_frame(blitref_sprite_list *list, const blitref_node *frame, json_t *image,
                                const char *path, blitref_error *err) {
    static const char *const sides[] = {"x", "y", "w", "h"};
    const char *name = frame->field ? frame->field : "frame";
    bool turned = false;
    BLITREF_TRY(blitref_node_require(frame, "frame", err));
    BLITREF_TRY(BLITREF_FIELD(string, frame, "filename", &name, err));
    BLITREF_TRY(BLITREF_FIELD(bool, frame, "rotated", &turned, err));
    const blitref_node box = blitref_node_field(frame, "frame");
    int64_t rect[4] = {0};
    for (size_t i = 0; i < BLITREF_COUNT(sides); i++) {
        BLITREF_TRY(blitref_node_require(&box, sides[i], err));
        BLITREF_TRY(BLITREF_FIELD(integer, &box, sides[i], 0, BLITREF_MAX_SIDE, &rect[i], err));
    }
    if (turned)
        return skip_turned(list, path, name, err);
    if (rect[2] == 0 || rect[3] == 0)
        return BLITREF_OK;
    return blitref_sprite_list_put(list, name,
                                   json_pack("{sO s[iiii]}", "file", image, "rect", (int)rect[0],
                                             (int)rect[1], (int)rect[2], (int)rect[3]),
                                   err);
}

blitref_status blitref_atlas_list(blitref_sprite_list *list, json_t *root, const char *path,
                                  blitref_error *err) {
    const blitref_node top = {.value = root}, meta = blitref_node_field(&top, "meta"),
                       frames = blitref_node_field(&top, "frames");
    const char *written = NULL;
    BLITREF_TRY(blitref_node_require(&meta, "image", err));
    BLITREF_TRY(BLITREF_FIELD(string, &meta, "image", &written, err));
    if (!json_is_array(frames.value) && !json_is_object(frames.value))
        return blitref_node_expected(&frames, "an object or an array", err);
    json_t *image = NULL;
    blitref_status status = blitref_absolute_path_json(path, written, &image, err);
    void *at = json_object_iter(frames.value);
    for (size_t i = 0; status == BLITREF_OK && (at || i < json_array_size(frames.value));
         i++, at = json_object_iter_next(frames.value, at)) {
        const blitref_node frame =
            at ? blitref_node_field(&frames, json_object_iter_key(at)) : blitref_node_item(&frames, i);
        status = add_frame(list, &frame, image, path, err);
    }
    json_decref(image);
    return status;
}
