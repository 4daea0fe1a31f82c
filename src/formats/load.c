/* A path to a scene, in whichever format its content is. */
#include "formats/address.h"
#include "formats/files/numbered.h"
#include "formats/files/walk.h"
#include "formats/format.h"
#include "formats/picture/picture.h"
#include "formats/source/frame_store.h"
#include "formats/source/source.h"

#include <stdlib.h>

static blitref_status fail_no_screen(const blitref_address *at, blitref_item_kind kind, blitref_error *err) {
    const blitref_container_type *archive = at->container ? NULL : blitref_container_type_of(at->file);
    if (kind == BLITREF_ITEM_SPRITE)
        blitref_error_set(err, BLITREF_ERR_FORMAT,
                          "this is a sprite, not a screen; `blitref export` writes it as a PNG");
    else if (kind == BLITREF_ITEM_FONT)
        blitref_error_set(err, BLITREF_ERR_FORMAT,
                          "this is a font, not a screen; a scene can set text in it");
    else if (archive)
        blitref_error_set(err, BLITREF_ERR_FORMAT,
                          "this is an archive; name one screen, as in NAME%s+12 (`blitref info` lists them)",
                          archive->extension);
    else
        blitref_error_set(err, BLITREF_ERR_FORMAT,
                          "byte 0: this starts neither as a scene file nor as a layout");
    return blitref_address_locate(at, BLITREF_ERR_FORMAT, err);
}

static bool is_screen(blitref_item_kind kind) {
    return kind == BLITREF_ITEM_LAYOUT || kind == BLITREF_ITEM_SCENE;
}

static blitref_status open_picture(const blitref_address *at, const blitref_entry *content,
                                   blitref_built_screen *screen, blitref_error *err) {
    blitref_picture picture;
    blitref_status status =
        blitref_content_decode(&(blitref_content){content->data, content->size, at->file}, &picture, err);
    if (status == BLITREF_OK)
        status = blitref_picture_as_scene(at->file, &picture, &screen->scene, err);
    blitref_picture_free(&picture);
    return blitref_address_locate(at, status, err);
}

/* A plain file is left for its format to read, which may stream it. Anything else can be read only once. */
static blitref_status open_screen(const blitref_address *at, const blitref_load_options *options,
                                  blitref_entry *content, blitref_built_screen *screen, blitref_error *err) {
    blitref_item_kind kind = BLITREF_ITEM_OTHER;
    const blitref_format_row *format =
        !at->container && blitref_is_plain_file(at->file) ? blitref_format_of_file(at->file, &kind) : NULL;
    const bool whole = !format || !is_screen(kind);
    if (whole) {
        BLITREF_TRY(blitref_address_read(at, content, err));
        format = blitref_format_of(
            &(blitref_content){content->data, content->size, at->container ? NULL : at->file}, &kind);
    }
    if (format && kind == BLITREF_ITEM_PICTURE)
        return open_picture(at, content, screen, err);
    if (!format || !is_screen(kind))
        return fail_no_screen(at, kind, err);
    BLITREF_TRY(blitref_address_name(at, options->names, err));
    return format->open(&(blitref_screen_source){at->container, at->entry, at->file, whole ? content : NULL},
                        options, screen, err);
}

blitref_status blitref_scene_load(const char *path, const blitref_load_options *options,
                                  blitref_scene **scene, blitref_error *err) {
    /* A scene may come through a pipe, which must not be read twice. */
    if ((blitref_is_plain_file(path) || blitref_is_folder(path) || blitref_is_pattern(path)) &&
        blitref_path_moves(path))
        return blitref_recording_as_scene(path, scene, err);
    blitref_address at;
    blitref_entry content = {0};
    blitref_built_screen screen = {0};
    blitref_status status = blitref_address_open(NULL, NULL, path, &at, err);
    if (status == BLITREF_OK)
        status = open_screen(&at, options ? options : &(blitref_load_options){0}, &content, &screen, err);
    *scene = screen.scene;
    free(screen.origins);
    blitref_entry_free(&content);
    blitref_address_free(&at);
    return status;
}
