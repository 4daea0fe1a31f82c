/* Nine-slice panels: the corners keep their size, and the edges and the centre stretch. */
#include "base/array.h"
#include "scene/parts.h"

#include <stdlib.h>

enum { SLICES = 9 };

static const char *const suffixes[SLICES] = {".top-left",    ".top",    ".top-right",
                                             ".left",        ".center", ".right",
                                             ".bottom-left", ".bottom", ".bottom-right"};

/* Where the margins do not fit they shrink in proportion, as in CSS. */
static void place_along(double before, double after, double size, int32_t third, double *start,
                        double *length) {
    const double margins = before + after;
    const double first = size < margins ? before * size / margins : before;
    const double edges[4] = {0, first, size < margins ? first : size - after, size};
    *start = edges[third];
    *length = edges[third + 1] - edges[third];
}

void blitref_slice_place(const int32_t margins[4], double width, double height, int32_t slice,
                         double place[4]) {
    place_along(margins[0], margins[2], width, slice % 3, &place[0], &place[2]);
    place_along(margins[1], margins[3], height, slice / 3, &place[1], &place[3]);
}

static blitref_status check_panel(const blitref_scene *scene, const blitref_element_desc *desc,
                                  const int32_t margins[4], blitref_error *err) {
    if (!blitref_scene_sprite(scene, desc->sprite))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a panel needs one of the scene's sprites");
    if (desc->shaded)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a panel takes no corner colours");
    const blitref_box box = scene->sprites[desc->sprite - 1].box;
    if ((margins[0] | margins[1] | margins[2] | margins[3]) < 0 || margins[0] >= box.width - margins[2] ||
        margins[1] >= box.height - margins[3])
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the slices [%d, %d, %d, %d] leave no centre in a sprite of %dx%d", margins[0],
                            margins[1], margins[2], margins[3], box.width, box.height);
    return BLITREF_OK;
}

static blitref_status cut_slice(blitref_scene *scene, uint32_t whole, const double place[4], int32_t slice,
                                uint32_t *id, blitref_error *err) {
    blitref_sprite_desc desc = scene->sprites[whole - 1].desc;
    char *name = blitref_format("%s%s", desc.name, suffixes[slice]);
    desc.name = name;
    desc.same_texture_as = desc.bleed ? whole : 0;
    desc.texture.rect =
        (blitref_box){desc.texture.rect.x + (int32_t)place[0], desc.texture.rect.y + (int32_t)place[1],
                      (int32_t)place[2], (int32_t)place[3]};
    desc.texture.generate_mipmaps = blitref_sprite_has_mipmaps(&scene->sprites[whole - 1]);
    desc.texture.mipmap_count = 0;
    const blitref_status status =
        name ? blitref_scene_add_sprite(scene, &desc, id, err) : blitref_fail_memory(err);
    free(name);
    if (status == BLITREF_OK)
        scene->sprites[*id - 1].is_slice = true;
    return status;
}

/* The first child of the latest panel that was cut in the same way, or 0. */
static uint32_t find_twin(const blitref_scene *scene, uint32_t sprite, const int32_t margins[4]) {
    const uint32_t twin = scene->sprites[sprite - 1].last_panel;
    return twin && memcmp(scene->elements[twin - 1].margins, margins, 4 * sizeof *margins) == 0 ? twin + 1
                                                                                                : 0;
}

static void add_slices(blitref_parts *parts, const int32_t margins[4], const double size[2]) {
    blitref_scene *scene = parts->scene;
    uint32_t twin = find_twin(scene, parts->whole.sprite, margins);
    for (int32_t slice = 0; slice < SLICES && parts->status == BLITREF_OK; slice++) {
        double place[4];
        blitref_slice_place(margins, size[0], size[1], slice, place);
        if (place[2] == 0 || place[3] == 0)
            continue;
        uint32_t sprite = twin ? scene->elements[twin++ - 1].desc.sprite : 0;
        if (!sprite)
            parts->status = cut_slice(scene, parts->whole.sprite, place, slice, &sprite, parts->err);
        blitref_parts_add(parts, suffixes[slice], sprite, 0, 0);
        if (parts->status == BLITREF_OK)
            scene->elements[scene->element_count - 1].slice = slice + 1;
    }
}

blitref_status blitref_scene_add_panel(blitref_scene *scene, const blitref_element_desc *desc,
                                       const int32_t margins[4], uint32_t *id, blitref_error *err) {
    BLITREF_TRY(check_panel(scene, desc, margins, err));
    const blitref_box box = scene->sprites[desc->sprite - 1].box;
    const double size[2] = {box.width, box.height};
    blitref_parts parts = blitref_parts_begin(scene, desc, size, err);
    add_slices(&parts, margins, size);
    BLITREF_TRY(blitref_parts_end(&parts, id));
    blitref_element *panel = &scene->elements[parts.group - 1];
    panel->panel_sprite = parts.whole.sprite;
    memcpy(panel->margins, margins, sizeof panel->margins);
    scene->sprites[parts.whole.sprite - 1].last_panel = parts.group;
    return BLITREF_OK;
}
