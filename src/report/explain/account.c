#include "base/box.h"
#include "blitref/files.h"
#include "formats/load.h"
#include "raster/shape.h"
#include "report/explain/explain.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

const char *const blitref_outcome_names[] = {"blended", "dropped by the key", "dropped by the alpha test",
                                             "dropped by the depth test", "dropped by the shader"};

bool blitref_quad_withheld(const blitref_scene *scene, const blitref_quad *quad) {
    return scene->elements[quad->element - 1].withheld;
}

static blitref_status replay(blitref_account *account, blitref_error *err) {
    BLITREF_TRY(blitref_scene_draw_list(account->scene, account->t, &account->list, err));
    return blitref_explain(&account->list, account->x, account->y, &account->explanation, err);
}

static blitref_status add_reading(void *context, const blitref_scene *scene, const char *label,
                                  blitref_error *err) {
    blitref_account *account = context, rival = {scene, account->t, account->x, account->y};
    const blitref_status status = replay(&rival, err);
    const blitref_color result = rival.explanation.result;
    blitref_account_free(&rival);
    BLITREF_TRY(status);
    BLITREF_TRY(
        BLITREF_RESERVE(account->readings, account->reading_capacity, account->reading_count + 1, err));
    char *assume = strdup(label);
    if (!assume)
        return blitref_fail_memory(err);
    account->readings[account->reading_count++] = (blitref_pixel_reading){assume, result};
    return BLITREF_OK;
}

static blitref_status find_clipped(blitref_account *account, blitref_error *err) {
    const blitref_box pixel = {account->x, account->y, 1, 1};
    blitref_draw_list alone = account->list;
    for (size_t i = 0; i < account->list.count; i++) {
        blitref_quad quad = account->list.quads[i];
        if (!quad.clipped || blitref_box_contains(blitref_quad_window(&alone, &quad), pixel))
            continue;
        quad.clipped = false;
        alone.quads = &quad;
        alone.count = 1;
        blitref_explanation unclipped;
        BLITREF_TRY(blitref_explain(&alone, pixel.x, pixel.y, &unclipped, err));
        const bool covers = unclipped.count > 0;
        blitref_explanation_free(&unclipped);
        BLITREF_TRY(
            BLITREF_RESERVE(account->clipped, account->clipped_capacity, account->clipped_count + 1, err));
        account->clipped[account->clipped_count] = i;
        account->clipped_count += covers;
    }
    return BLITREF_OK;
}

blitref_status blitref_account_fill(blitref_account *account, blitref_error *err) {
    BLITREF_TRY(replay(account, err));
    BLITREF_TRY(find_clipped(account, err));
    account->known = true;
    for (size_t i = 0; i < account->explanation.count; i++)
        account->known &= !blitref_quad_withheld(
            account->scene, &account->list.quads[account->explanation.fragments[i].quad]);
    if (account->known)
        return BLITREF_OK;
    return blitref_scene_each_reading(account->scene, (blitref_frames){account->t, 1},
                                      &(blitref_reading_visitor){add_reading, account}, err);
}

void blitref_account_free(blitref_account *account) {
    for (size_t i = 0; i < account->reading_count; i++)
        free(account->readings[i].assume);
    free(account->readings);
    free(account->clipped);
    blitref_explanation_free(&account->explanation);
    blitref_draw_list_free(&account->list);
}
