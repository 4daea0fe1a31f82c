#include "formats/container.h"

#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/format.h"
#include "scene/scene.h"

#include <stdlib.h>

const blitref_container_type *blitref_container_type_of(const char *path) {
    uint8_t head[BLITREF_HEAD_BYTES];
    const size_t size = blitref_file_head(path, head, sizeof head);
    const blitref_container_type *named = NULL;
    const blitref_format_row *format;
    for (size_t i = 0; (format = blitref_format_at(i)); i++) {
        const blitref_container_type *type = format->container;
        if (type && type->recognise(head, size))
            return type;
        named = !named && type && blitref_path_has_extension(path, type->extension) ? type : named;
    }
    return named;
}

bool blitref_is_container_part(const char *path) {
    const blitref_format_row *format;
    for (size_t i = 0; (format = blitref_format_at(i)); i++)
        if (format->container && format->container->is_part && format->container->is_part(path))
            return true;
    return false;
}

char *blitref_entry_path(const blitref_container *container, size_t entry) {
    const char *name = container->names[entry];
    return name ? blitref_format("%s+%s", container->path, name)
                : blitref_format("%s+%zu", container->path, entry);
}

blitref_status blitref_container_add_sources(const blitref_container *container, blitref_scene *scene,
                                             blitref_error *err) {
    for (size_t i = 0; i < container->part_count; i++)
        if (container->parts[i] && blitref_is_plain_file(container->parts[i]))
            BLITREF_TRY(blitref_scene_add_source(scene, container->parts[i], err));
    return blitref_scene_add_source(scene, container->path, err);
}

void blitref_entry_free(blitref_entry *entry) {
    if (!entry)
        return;
    free(entry->data);
    *entry = (blitref_entry){0};
}
