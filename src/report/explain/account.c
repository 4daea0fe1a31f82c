#include "blitref/files.h"
#include "formats/load.h"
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

blitref_status blitref_account_fill(blitref_account *account, blitref_error *err) {
    BLITREF_TRY(replay(account, err));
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
    blitref_explanation_free(&account->explanation);
    blitref_draw_list_free(&account->list);
}
