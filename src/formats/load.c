/* A path to a scene: a scene file or a layout, known by its content. */
#include "formats/scene_file/read.h"
#include "formats/sylpheed/address.h"
#include "formats/sylpheed/magic.h"

#include <stdlib.h>

static blitref_status load_layout(const blitref_address *at, const blitref_entry *content,
                                  const blitref_load_options *options, blitref_scene **scene,
                                  blitref_error *err) {
    blitref_built_screen screen;
    BLITREF_TRY(blitref_address_name(at, options->names, err));
    BLITREF_TRY(blitref_screen_build(&(blitref_screen_source){at->archive, at->entry, at->file, content},
                                     options, &screen, err));
    free(screen.origins);
    *scene = screen.scene;
    return BLITREF_OK;
}

/* NULL for what should be parsed as JSON, where the error has a line and a column. */
static const char *why_no_scene(const blitref_address *at, const uint8_t *data, size_t size) {
    if (blitref_is_archive(data, size))
        return "this is an archive; name one screen, as in NAME.pak+12 (`blitref info` lists them)";
    if (blitref_is_bitmap(data, size))
        return "this is a sprite, not a screen; `blitref export` writes it as a PNG";
    if (blitref_is_font(data, size))
        return "this is a font, not a screen; `blitref export` writes it as a sheet";
    if (at->archive || !blitref_meant_as_json(at->file, data, size))
        return "byte 0: this starts neither as a scene file nor as a layout";
    return NULL;
}

static blitref_status load_scene_file(const blitref_address *at, const blitref_entry *content,
                                      const blitref_load_options *options, blitref_scene **scene,
                                      blitref_error *err) {
    const char *reason = why_no_scene(at, content->data, content->size);
    if (reason)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", reason);
    if (content->size > BLITREF_MAX_JSON_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "larger than the limit of %d MiB",
                            BLITREF_MAX_JSON_BYTES >> 20);
    json_t *root;
    BLITREF_TRY(blitref_json_parse((const char *)content->data, content->size, &root, err));
    const blitref_status status = blitref_scene_from_json(root, at->file, options, scene, err);
    json_decref(root);
    return status;
}

blitref_status blitref_scene_load(const char *path, const blitref_load_options *options,
                                  blitref_scene **scene, blitref_error *err) {
    const blitref_load_options defaults = {0};
    options = options ? options : &defaults;
    *scene = NULL;
    blitref_address at;
    blitref_entry content;
    blitref_status status = blitref_address_fetch(path, &at, &content, err);
    if (status == BLITREF_OK)
        status = blitref_is_layout(content.data, content.size)
                     ? load_layout(&at, &content, options, scene, err)
                     : blitref_address_locate(&at, load_scene_file(&at, &content, options, scene, err), err);
    blitref_entry_free(&content);
    blitref_address_free(&at);
    return status;
}
