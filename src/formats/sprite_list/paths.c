/* The paths in a scene document, which have to follow it when it is written somewhere else. */
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/sprite_list/sprite_list.h"
#include "formats/text/json_values.h"

#include <stdlib.h>

typedef blitref_status (*path_change)(const char *from, const char *written, json_t **changed,
                                      blitref_error *err);

/* Frees `path`. */
static blitref_status to_json(char *path, json_t **text, blitref_error *err) {
    *text = path ? json_string(path) : NULL;
    blitref_status status = BLITREF_OK;
    if (!*text)
        status = path && !blitref_is_utf8(path)
                     ? blitref_fail(err, BLITREF_ERR_FORMAT,
                                    "%s: a scene file cannot name a path that is not UTF-8", path)
                     : blitref_fail_memory(err);
    free(path);
    return status;
}

blitref_status blitref_absolute_path_json(const char *from, const char *written, json_t **absolute,
                                          blitref_error *err) {
    char *path = NULL;
    *absolute = NULL;
    BLITREF_TRY(blitref_path_resolve(from, written, &path, err));
    const blitref_status status = to_json(blitref_path_canonical(path), absolute, err);
    free(path);
    return status;
}

static blitref_status relative(const char *from, const char *written, json_t **changed, blitref_error *err) {
    return to_json(blitref_path_relative(from, written), changed, err);
}

static blitref_status change_paths(json_t *document, const char *path, path_change change,
                                   blitref_error *err) {
    static const char *const places[][2] = {{"sprites", "file"}, {"sprites", "palette"}, {"fonts", "file"}};
    for (size_t i = 0; i < BLITREF_COUNT(places); i++) {
        json_t *owners = json_object_get(document, places[i][0]);
        for (void *at = json_object_iter(owners); at; at = json_object_iter_next(owners, at)) {
            json_t *owner = json_object_iter_value(at), *changed = NULL;
            const char *written = json_string_value(json_object_get(owner, places[i][1]));
            if (!written)
                continue;
            BLITREF_TRY(change(path, written, &changed, err));
            if (json_object_set_new(owner, places[i][1], changed) != 0)
                return blitref_fail_memory(err);
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_document_resolve_paths(json_t *document, const char *path, blitref_error *err) {
    return change_paths(document, path, blitref_absolute_path_json, err);
}

blitref_status blitref_document_relate_paths(json_t *document, const char *path, blitref_error *err) {
    return change_paths(document, path, relative, err);
}
