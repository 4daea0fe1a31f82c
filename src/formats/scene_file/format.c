#include "formats/scene_file/format.h"

#include "formats/files/file.h"
#include "formats/scene_file/read.h"

#include <stdlib.h>

/* Whatever was meant as JSON is taken, since the parser's error has a line and a column. */
static blitref_item_kind recognise(const blitref_content *content) {
    return content->path && blitref_meant_as_json(content->path, content->data, content->size)
               ? BLITREF_ITEM_SCENE
               : BLITREF_ITEM_OTHER;
}

static blitref_status parse(const char *text, size_t size, const char *path,
                            const blitref_load_options *options, blitref_scene **scene, blitref_error *err) {
    if (size > BLITREF_MAX_JSON_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "larger than the limit of %d MiB",
                            BLITREF_MAX_JSON_BYTES >> 20);
    json_t *root;
    BLITREF_TRY(blitref_json_parse(text, size, &root, err));
    const blitref_status status = blitref_scene_from_json(root, path, options, scene, err);
    json_decref(root);
    return status;
}

static blitref_status open_file(const blitref_screen_source *source, const blitref_load_options *options,
                                blitref_built_screen *built, blitref_error *err) {
    const blitref_entry *content = source->content;
    blitref_buffer file = {0};
    *built = (blitref_built_screen){0};
    if (!content)
        BLITREF_TRY(blitref_file_read(source->path, BLITREF_MAX_JSON_BYTES, &file, err));
    const blitref_status status =
        parse(content ? (const char *)content->data : file.data, content ? content->size : file.size,
              source->path, options, &built->scene, err);
    free(file.data);
    return blitref_locate(err, status, "%s", source->path);
}

const blitref_format_row blitref_scene_file_format = {recognise, .open = open_file};
