#include "formats/sylpheed/guesses.h"

#include "formats/sylpheed/assumptions.h"
#include "scene/scene.h"

enum { UNKNOWN_STATUS_BITS = 0x0D00, GREEN_AND_BLUE = 0xFFFF };

static blitref_status note(blitref_scene *scene, blitref_assumption_id id, uint32_t element,
                           blitref_error *err) {
    const blitref_caveat caveat = blitref_assumed(&scene->desc.assume, id, element);
    return blitref_scene_add_caveat(scene, &caveat, err);
}

static blitref_status note_if(blitref_scene *scene, bool applies, blitref_sylpheed_assumption own,
                              uint32_t element, blitref_error *err) {
    return applies ? note(scene, blitref_sylpheed_id(own), element, err) : BLITREF_OK;
}

static blitref_status note_resource(blitref_scene *scene, const blitref_resource *resource, uint32_t id,
                                    blitref_error *err) {
    const blitref_bitmap *bitmap = &resource->bitmap;
    BLITREF_TRY(note_if(scene, bitmap->status & UNKNOWN_STATUS_BITS, BLITREF_SYLPHEED_STATUS_BITS, id, err));
    BLITREF_TRY(note_if(scene, bitmap->placement, BLITREF_SYLPHEED_PLACEMENT, id, err));
    BLITREF_TRY(note_if(scene, bitmap->widened, BLITREF_SYLPHEED_WIDENING, id, err));
    BLITREF_TRY(note_if(scene, bitmap->variant, BLITREF_SYLPHEED_VARIANTS, id, err));
    BLITREF_TRY(note_if(scene, resource->layout.variant, BLITREF_SYLPHEED_VARIANTS, id, err));
    return note_if(scene, resource->wrong_checksum, BLITREF_SYLPHEED_CHECKSUM, id, err);
}

blitref_status blitref_note_object(blitref_scene *scene, const blitref_placed *placed, bool resized,
                                   blitref_error *err) {
    const blitref_layout_object *object = placed->object;
    const uint32_t id = placed->id;
    BLITREF_TRY(note_if(scene, resized, BLITREF_SYLPHEED_STANDARD_SIZE, id, err));
    BLITREF_TRY(note_if(scene, placed->stray, BLITREF_SYLPHEED_STRAY_PARENT, id, err));
    if (!blitref_placed_is_drawable(placed))
        return BLITREF_OK;
    BLITREF_TRY(note_if(scene, object->button != -1, BLITREF_SYLPHEED_BUTTONS, id, err));
    BLITREF_TRY(note_if(scene, object->master != -1 || (object->state & ~(uint32_t)BLITREF_LOOP_BIT),
                        BLITREF_SYLPHEED_OBJECT_BITS, id, err));
    blitref_caveat lookup =
        blitref_assumed(&scene->desc.assume, blitref_sylpheed_id(BLITREF_SYLPHEED_LOOKUP), id);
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
        caveat = blitref_assumed(&scene->desc.assume, blitref_sylpheed_id(BLITREF_SYLPHEED_PRM), placed->id);
        if (blitref_sylpheed_reads(&scene->desc.assume, BLITREF_SYLPHEED_PRM, "skip"))
            caveat.kind = BLITREF_CAVEAT_UNKNOWN;
    } else if (placed->resource) {
        caveat.name = "unreadable";
        caveat.text = "not drawn: its resource is neither a sprite nor a layout";
    }
    return blitref_scene_add_caveat(scene, &caveat, err);
}

/* What some key of a screen does. */
typedef struct key_uses {
    bool green_blue, angles, roll, transform;
} key_uses;

static void add_uses(const blitref_layout_object *object, key_uses *uses) {
    for (size_t i = 0; i < object->key_count; i++) {
        const blitref_layout_key *key = &object->keys[i];
        uses->green_blue |= ((key->diffuse ^ object->keys->diffuse) & GREEN_AND_BLUE) != 0;
        uses->angles |= key->roll || key->yaw || key->pitch;
        uses->roll |= key->roll != 0;
        uses->transform |=
            key->roll || key->stretch_x != BLITREF_FULL_STRETCH || key->stretch_y != BLITREF_FULL_STRETCH;
    }
}

/* A screen's name tells the folder in which its resources are sought first. */
static blitref_status note_lost_name(blitref_scene *scene, const blitref_screen_source *source,
                                     blitref_error *err) {
    const blitref_container *archive = source->container;
    if (!archive || archive->names[source->entry] || archive->naming_fault.status == BLITREF_OK)
        return BLITREF_OK;
    blitref_caveat lookup =
        blitref_assumed(&scene->desc.assume, blitref_sylpheed_id(BLITREF_SYLPHEED_LOOKUP), 0);
    lookup.text = archive->naming_fault.message;
    return blitref_scene_add_caveat(scene, &lookup, err);
}

blitref_status blitref_note_screen(blitref_scene *scene, const blitref_resources *resources,
                                   blitref_error *err) {
    key_uses uses = {0};
    for (size_t r = 0; r < resources->count; r++)
        for (size_t i = 0; i < resources->items[r]->layout.object_count; i++)
            add_uses(&resources->items[r]->layout.objects[i], &uses);
    const struct {
        bool applies;
        blitref_assumption_id id;
    } possible[] = {{true, blitref_sylpheed_id(BLITREF_SYLPHEED_ORDER)},
                    {uses.green_blue, blitref_sylpheed_id(BLITREF_SYLPHEED_GREEN_BLUE)},
                    {uses.angles, blitref_sylpheed_id(BLITREF_SYLPHEED_ANGLES)},
                    {uses.roll, blitref_sylpheed_id(BLITREF_SYLPHEED_ROLL)},
                    {uses.transform, blitref_sylpheed_id(BLITREF_SYLPHEED_TRANSFORM)},
                    {true, blitref_sylpheed_id(BLITREF_SYLPHEED_FILTER)},
                    {true, blitref_sylpheed_id(BLITREF_SYLPHEED_ROUNDING)},
                    {true, blitref_sylpheed_id(BLITREF_SYLPHEED_CLOSING)},
                    {true, blitref_sylpheed_id(BLITREF_SYLPHEED_REST)}};
    for (size_t i = 0; i < BLITREF_COUNT(possible); i++)
        if (possible[i].applies)
            BLITREF_TRY(note(scene, possible[i].id, 0, err));
    BLITREF_TRY(note_lost_name(scene, resources->source, err));
    return note_resource(scene, resources->items[0], 0, err);
}
