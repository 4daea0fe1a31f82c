/* Reading a tone curve off the frame: what each level of the drawing is shown as. */
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/thresholds.h"

#include <stdlib.h>

typedef struct level {
    int64_t sum, count;
} level;

static void count_levels(blitref_residual *residual, level levels[256]) {
    const blitref_scope *scope = residual->scan.scope;
    blitref_image drawn = {0};
    residual->status = blitref_image_create(scope->width, scope->height, BLITREF_RGBA, &drawn, residual->err);
    if (residual->status == BLITREF_OK)
        residual->status = blitref_scanner_draw(&residual->checker->scanner, residual->trial_scene,
                                                scope->box, &drawn, residual->err);
    for (int32_t y = 0; y < scope->height && residual->status == BLITREF_OK; y++)
        for (int32_t x = 0; x < scope->width; x++) {
            if (!blitref_box_contains(scope->box, (blitref_box){x, y, 1, 1}) ||
                !blitref_scope_sees(scope, x, y))
                continue;
            const blitref_color seen = blitref_image_read(&residual->scan.frame->image, x, y);
            const uint8_t shown[] = {seen.r, seen.g, seen.b}, *own = blitref_image_at(&drawn, x, y);
            for (size_t channel = 0; channel < 3; channel++) {
                levels[own[channel]].sum += shown[channel];
                levels[own[channel]].count++;
            }
        }
    blitref_image_free(&drawn);
}

bool blitref_fit_tones(blitref_residual *residual, blitref_mistake *mistake) {
    level levels[256] = {{0}};
    if (residual->trial_scene->display.altered || residual->status != BLITREF_OK)
        return false;
    count_levels(residual, levels);
    int32_t last = -1, shown = 0, known = 0, rises = 0, bend = 0;
    for (int32_t drawn = 0; drawn < 256; drawn++) {
        const int64_t count = levels[drawn].count;
        if (count == 0 && drawn < 255)
            continue;
        const int32_t next =
            blitref_max(count ? (int32_t)((levels[drawn].sum + count / 2) / count) : 255, shown);
        for (int32_t between = last + 1; between <= drawn; between++) {
            const uint8_t value = (uint8_t)(shown + (next - shown) * (between - last) / (drawn - last));
            mistake->palette[between] = (blitref_color){value, value, value, between == drawn && count > 0};
        }
        known++;
        rises += next > shown;
        bend = blitref_max(bend, abs(next - drawn));
        last = drawn;
        shown = next;
    }
    /* A staircase is a loss of depth, and a curve that is nearly straight is rounding. */
    return rises >= BLITREF_FEWEST_TONES && 3 * rises >= known && bend > 3;
}
