/* The view of a port against a picture of the original. Its heat map shows what is left once the causes of
 * the whole picture are put in. */
#include "report/page/frame_budget.h"
#include "verify/diagnose/picture/diagnose.h"

#include <string.h>

static bool has_cause_of_the_whole(const blitref_causes *causes, blitref_box screen) {
    bool found = false;
    for (size_t i = 0; i < causes->count; i++)
        found |= blitref_box_contains(causes->items[i].box, screen) &&
                 causes->items[i].kind != BLITREF_CAUSE_CLOCK;
    return found;
}

/* The port where it is wrong, and elsewhere what is expected. */
static void draw_judged(const blitref_picture_pair *pair, const blitref_image *judged) {
    blitref_image_convert(judged, &pair->expected);
    for (const blitref_region *region = pair->regions; region < pair->regions + pair->region_count; region++)
        for (int32_t y = region->box.y; y < region->box.y + region->box.height; y++)
            for (int32_t x = region->box.x; x < region->box.x + region->box.width; x++)
                if (pair->errors[blitref_pair_index(pair, x, y)])
                    memcpy(blitref_image_at(judged, x, y),
                           blitref_image_at(&pair->screens[BLITREF_PORT], x, y), 3);
}

static blitref_status check(const blitref_pair_view_desc *desc, const blitref_image *original,
                            blitref_picture_pair *pair, blitref_error *err) {
    const blitref_pair_framing framing = {*desc->terms, *desc->traits};
    const blitref_image *pictures[BLITREF_SIDES] = {original, desc->port};
    BLITREF_TRY(blitref_picture_pair_create(pair, &framing, desc->compare, desc->exact, err));
    for (blitref_side side = 0; side < BLITREF_SIDES; side++)
        BLITREF_TRY(
            blitref_picture_pair_set(pair, side, pictures[side], blitref_viewport_of(&framing, side), err));
    blitref_causes whole = {0};
    const blitref_status status = has_cause_of_the_whole(desc->causes, pair->scope.box)
                                      ? blitref_diagnose_whole_picture(pair, &whole, err)
                                      : BLITREF_OK;
    blitref_causes_free(&whole);
    return status == BLITREF_OK ? blitref_picture_pair_check(pair, err) : status;
}

blitref_status blitref_pair_view_make(const blitref_pair_view_desc *desc, json_t **view, json_t *thumbnails,
                                      blitref_error *err) {
    const blitref_scene_desc size = blitref_scene_describe(desc->original);
    const blitref_box screen = desc->terms->screen;
    blitref_image original = {0}, judged = {0};
    blitref_picture_pair pair = {0};
    blitref_status status = blitref_image_create(size.width, size.height, BLITREF_RGBA, &original, err);
    if (status == BLITREF_OK)
        status = blitref_image_create(screen.width, screen.height, BLITREF_RGBA, &judged, err);
    if (status == BLITREF_OK)
        status = blitref_draw_causes(desc->original, desc->t, NULL, 0, &original, err);
    if (status == BLITREF_OK)
        status = check(desc, &original, &pair, err);
    if (status == BLITREF_OK) {
        draw_judged(&pair, &judged);
        const blitref_box first = desc->causes->count ? desc->causes->items->box : (blitref_box){0};
        const blitref_view_desc shown = {&pair.screens[BLITREF_ORIGINAL],
                                         &pair.screens[BLITREF_PORT],
                                         &pair.expected,
                                         &pair.expected,
                                         &judged,
                                         desc->compare,
                                         desc->windowed ? blitref_frame_budget_window(&judged, first)
                                                        : (blitref_box){0}};
        status = blitref_view_make(&shown, view, thumbnails, err);
    }
    blitref_picture_pair_free(&pair);
    blitref_image_free(&original);
    blitref_image_free(&judged);
    return status;
}
