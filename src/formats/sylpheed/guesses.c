#include "formats/sylpheed/guesses.h"

#include "scene/assumptions.h"
#include "scene/scene.h"

enum { UNKNOWN_STATUS_BITS = 0x0D00, GREEN_AND_BLUE = 0xFFFF };

static blitref_status note_if(blitref_scene *scene, bool applies, blitref_assumption_id id, uint32_t element,
                              blitref_error *err) {
    const blitref_caveat caveat = blitref_assumed(&scene->desc.assume, id, element);
    return applies ? blitref_scene_add_caveat(scene, &caveat, err) : BLITREF_OK;
}

blitref_status blitref_bitmap_add_caveats(const blitref_bitmap *bitmap, blitref_scene *scene,
                                          uint32_t element, blitref_error *err) {
    BLITREF_TRY(note_if(scene, bitmap->widened, BLITREF_ASSUME_WIDENING, element, err));
    return note_if(scene, bitmap->variant, BLITREF_ASSUME_VARIANTS, element, err);
}

static blitref_status note_resource(blitref_scene *scene, const blitref_resource *resource, uint32_t id,
                                    blitref_error *err) {
    const blitref_bitmap *bitmap = &resource->bitmap;
    BLITREF_TRY(note_if(scene, bitmap->status & UNKNOWN_STATUS_BITS, BLITREF_ASSUME_STATUS_BITS, id, err));
    BLITREF_TRY(note_if(scene, bitmap->placement, BLITREF_ASSUME_PLACEMENT, id, err));
    BLITREF_TRY(blitref_bitmap_add_caveats(bitmap, scene, id, err));
    BLITREF_TRY(note_if(scene, resource->layout.variant, BLITREF_ASSUME_VARIANTS, id, err));
    return note_if(scene, resource->wrong_checksum, BLITREF_ASSUME_CHECKSUM, id, err);
}

blitref_status blitref_note_object(blitref_scene *scene, const blitref_placed *placed, bool resized,
                                   blitref_error *err) {
    const blitref_layout_object *object = placed->object;
    const uint32_t id = placed->id;
    BLITREF_TRY(note_if(scene, resized, BLITREF_ASSUME_STANDARD_SIZE, id, err));
    BLITREF_TRY(note_if(scene, placed->stray, BLITREF_ASSUME_STRAY_PARENT, id, err));
    if (!blitref_placed_is_drawable(placed))
        return BLITREF_OK;
    BLITREF_TRY(note_if(scene, object->button != -1, BLITREF_ASSUME_BUTTONS, id, err));
    BLITREF_TRY(note_if(scene, object->master != -1 || (object->state & ~(uint32_t)BLITREF_LOOP_BIT),
                        BLITREF_ASSUME_OBJECT_BITS, id, err));
    blitref_caveat lookup = blitref_assumed(&scene->desc.assume, BLITREF_ASSUME_LOOKUP, id);
    if (placed->found_by == BLITREF_FOUND_GUESSED)
        lookup.text = "the screen has no name, so the first language that has this resource was taken; "
                      "--names would settle it";
    if (placed->found_by != BLITREF_FOUND_OWN)
        BLITREF_TRY(blitref_scene_add_caveat(scene, &lookup, err));
    return note_resource(scene, placed->resource, id, err);
}

blitref_status blitref_note_undrawable(blitref_scene *scene, const blitref_placed *placed,
                                       blitref_error *err) {
    blitref_caveat caveat = {BLITREF_CAVEAT_UNKNOWN, "unresolved", NULL,
                             "not drawn: no resource of this name was found", placed->id};
    if (blitref_placed_is_prm(placed)) {
        caveat = blitref_assumed(&scene->desc.assume, BLITREF_ASSUME_PRM, placed->id);
        if (blitref_reading_is(&scene->desc.assume, BLITREF_ASSUME_PRM, "skip"))
            caveat.kind = BLITREF_CAVEAT_UNKNOWN;
    } else if (placed->resource) {
        caveat.name = "unreadable";
        caveat.text = "not drawn: its resource is neither a sprite nor a layout";
    }
    return blitref_scene_add_caveat(scene, &caveat, err);
}

static void add_possible(const blitref_layout_object *object, bool possible[BLITREF_ASSUMPTION_COUNT]) {
    for (size_t i = 0; i < object->key_count; i++) {
        const blitref_layout_key *key = &object->keys[i];
        possible[BLITREF_ASSUME_GREEN_BLUE] |= ((key->diffuse ^ object->keys->diffuse) & GREEN_AND_BLUE) != 0;
        possible[BLITREF_ASSUME_ANGLES] |= key->roll || key->yaw || key->pitch;
        possible[BLITREF_ASSUME_ROLL] |= key->roll != 0;
        possible[BLITREF_ASSUME_TRANSFORM] |=
            key->roll || key->stretch_x != BLITREF_FULL_STRETCH || key->stretch_y != BLITREF_FULL_STRETCH;
    }
}

/* A screen's name tells the folder in which its resources are sought first. */
static blitref_status note_lost_name(blitref_scene *scene, const blitref_screen_source *source,
                                     blitref_error *err) {
    const blitref_archive *archive = source->archive;
    if (!archive || archive->names[source->entry] || archive->tables_fault.status == BLITREF_OK)
        return BLITREF_OK;
    blitref_caveat lookup = blitref_assumed(&scene->desc.assume, BLITREF_ASSUME_LOOKUP, 0);
    lookup.text = archive->tables_fault.message;
    return blitref_scene_add_caveat(scene, &lookup, err);
}

blitref_status blitref_note_screen(blitref_scene *scene, const blitref_resources *resources,
                                   blitref_error *err) {
    bool possible[BLITREF_ASSUMPTION_COUNT] = {[BLITREF_ASSUME_ORDER] = true,
                                               [BLITREF_ASSUME_FILTER] = true,
                                               [BLITREF_ASSUME_ROUNDING] = true,
                                               [BLITREF_ASSUME_CLOSING] = true,
                                               [BLITREF_ASSUME_REST] = true};
    for (size_t r = 0; r < resources->count; r++)
        for (size_t i = 0; i < resources->items[r]->layout.object_count; i++)
            add_possible(&resources->items[r]->layout.objects[i], possible);
    for (blitref_assumption_id id = 0; id < BLITREF_ASSUMPTION_COUNT; id++)
        BLITREF_TRY(note_if(scene, possible[id], id, 0, err));
    BLITREF_TRY(note_lost_name(scene, resources->source, err));
    return note_resource(scene, resources->items[0], 0, err);
}
